"""Every test here runs on each back end. Opening a tab costs more than most tests do, so they share one."""

import re
from contextlib import ExitStack

import pytest
from contract.browsers import Extension, Playwright, firefox

# Steps that should work get this long, so that a busy machine fails none of them.
PATIENT = 15_000
# What Playwright cannot do in a stock Firefox, which it drives over WebDriver BiDi. docs/running.md lists these.
NOT_IN_FIREFOX = re.compile(
    "dialog_|alert_in|closed_roots|moving_between|going_back|download|the_pointer|dragging_to|phone"
)


class Window:
    def __init__(self, backend, site):
        self.backend, self._site, self._stack = backend, site, ExitStack()
        self._tab = self._resting = None

    @property
    def tab(self):
        return self._tab or self.new_tab()

    def new_tab(self, **device):
        self.close()
        self._tab = self._stack.enter_context(self.backend.tab(**device))
        return self._tab

    def close(self):
        self._stack.close()
        self._tab = self._resting = None

    def open(self, html, **options):
        self._resting = None
        self.tab.goto(self._site.add(html))
        return self.backend.agent(self.tab, **{"timeout": PATIENT} | options)

    def at_rest(self, html):
        if self._resting != html:
            self.open(html).expect('the title is not "Quite another page"')
            self._resting = html
        self.tab.evaluate("clicks.length = 0")
        return self.backend.agent(self.tab, timeout=PATIENT)


@pytest.fixture(scope="package", params=["playwright", "extension", "firefox"])
def window(request, playwright, site):
    with ExitStack() as stack:
        if request.param == "playwright":
            backend = Playwright(request.getfixturevalue("browser"))
        elif request.param == "firefox":
            backend = Playwright(stack.enter_context(firefox(playwright)))
        else:
            backend = stack.enter_context(Extension.launched(playwright))
        opened = Window(backend, site)
        stack.callback(opened.close)
        yield opened


@pytest.fixture(autouse=True)
def _within_what_firefox_can_do(request):
    if "[firefox" in request.node.name and NOT_IN_FIREFOX.search(request.node.originalname):
        pytest.skip("Playwright cannot do this in a stock Firefox")


@pytest.fixture
def tab(window):
    """The page, for a test to see what really happened."""
    return window.tab


@pytest.fixture
def own_tab(window):
    """For a test that needs a new tab, or leaves one unfit for others."""
    yield window.new_tab()
    window.close()


@pytest.fixture
def on(window):
    """Opens a page of this HTML, and returns an agent on it."""
    return window.open


@pytest.fixture
def at_rest(window):
    """As `on`, for tests that leave the page as it is.

    The page has been quiet for long enough that a claim is judged at once, so a short timeout hides no false pass.
    """
    return window.at_rest


@pytest.fixture
def project(tmp_path, monkeypatch):
    """Gives the agents that follow these settings."""

    def configure(toml):
        (tmp_path / "pyproject.toml").write_text(toml, encoding="utf-8")
        monkeypatch.chdir(tmp_path)

    return configure
