import pytest
from playwright.sync_api import expect
from support import TOKEN, Panel

expect.set_options(timeout=12_000)


@pytest.fixture(scope="package")
def paired(playwright, server):
    with Panel.launched(playwright) as panel:
        panel.pair(server.url, TOKEN)
        yield panel


@pytest.fixture
def panel(paired, server):
    paired.page.reload()
    expect(paired.status).to_have_text("Connected")
    yield paired
    for page in paired.page.context.pages:
        if page is not paired.page:
            page.close()
    (server.home / "corrections.json").unlink(missing_ok=True)
