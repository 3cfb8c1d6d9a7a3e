import os
import tempfile

# Two test workers share the cores, and no test may touch the developer's own data or settings.
for name in [name for name in os.environ if name.startswith("SIC_") and name != "SIC_CHROMIUM"]:
    del os.environ[name]
_home = tempfile.TemporaryDirectory()
os.environ.update(SIC_THREADS="1", OMP_NUM_THREADS="1", SIC_HOME=_home.name)

import pytest  # noqa: E402
from hypothesis import settings as property_settings  # noqa: E402
from support import DEMO_PAGE, Site, sic_server  # noqa: E402

from sic.grounding.grounder import Grounder  # noqa: E402
from sic.grounding.settings import Settings  # noqa: E402
from sic.recorder.harvest.chromium import QUIET_FLAGS, chosen_chromium  # noqa: E402
from sic.recorder.store.records import Store  # noqa: E402

property_settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
property_settings.load_profile("seeded")


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args):
    return browser_type_launch_args | {"executable_path": chosen_chromium(), "args": QUIET_FLAGS}


@pytest.fixture(scope="session")
def browser_context_args(browser_context_args):
    return browser_context_args | {"viewport": {"width": 800, "height": 500}}


@pytest.fixture(scope="session")
def site():
    with Site() as running:
        yield running


@pytest.fixture(scope="session")
def grounder():
    return Grounder()


@pytest.fixture(scope="session")
def demo(browser):
    """The demo page's screenshot, and the box of each element that tests ask for."""
    with browser.new_page(viewport={"width": 1000, "height": 520}) as page:
        page.goto(DEMO_PAGE.as_uri())
        selectors = [
            "#name",
            "#email",
            "#country",
            "#news",
            "#terms",
            "form button",
            "tr:nth-child(3) button",
            "[href='#orders']",
        ]
        rects = {selector: page.locator(selector).bounding_box() for selector in selectors}
        return page.screenshot(), {
            s: (r["x"], r["y"], r["x"] + r["width"], r["y"] + r["height"]) for s, r in rects.items()
        }


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("SIC_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def store(home):
    opened = Store(Settings.load())
    yield opened
    opened.database.close()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with sic_server(tmp_path_factory.mktemp("server")) as running:
        yield running
