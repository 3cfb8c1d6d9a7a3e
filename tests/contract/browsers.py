"""The two back ends, each with a tab that tests look into through Playwright."""

import asyncio
import queue
import shutil
import threading
from contextlib import contextmanager
from importlib.metadata import version

import pytest
from playwright.sync_api import expect
from support import TOKEN, Panel

from sic.agent import Agent
from sic.agent.agents import _Driver
from sic.agent.finding.service import Service
from sic.agent.runners.browsers import launch
from sic.agent.server.listener import Server
from sic.agent.steps.loop import Loop
from sic.grounding.settings import Settings

WINDOW = {"width": 800, "height": 500}
LENDING = "wait for the test"


class Playwright:
    origin = "agent"

    def __init__(self, browser):
        self._browser = browser

    @contextmanager
    def tab(self, **device):
        with self._browser.new_context(**{"viewport": WINDOW} | device) as context:
            yield context.new_page()

    def agent(self, tab, secrets=None, **options):
        return Agent(tab, secrets, **options)


def firefox(playwright):
    if not shutil.which("firefox-esr") or tuple(map(int, version("playwright").split(".")[:2])) >= (1, 65):
        pytest.skip("needs firefox-esr, and the older Playwright that `make test-others` installs")
    return launch(playwright, "firefox", headed=False)


class Extension:
    """The panel starts a job as a user would, and the job lends its back end to the test.

    So every command passes through the real server, socket and extension, and a test has all of the agent's calls.
    """

    origin = "extension"

    def __init__(self, panel):
        self._panel, self._lent, self._backends = panel, queue.Queue(), {}
        # With no listener, Playwright would dismiss each dialog before the extension could answer it.
        panel.page.context.on("dialog", lambda _: None)

    @classmethod
    @contextmanager
    def launched(cls, playwright):
        with _server() as url, Panel.launched(playwright) as panel, pytest.MonkeyPatch.context() as patch:
            extension, do = cls(panel), Loop.do
            patch.setattr(Loop, "do", lambda loop, s: extension._lend(loop) if s == LENDING else do(loop, s))
            panel.pair(url, TOKEN)
            expect(panel.status).to_have_text("Connected", timeout=30_000)
            yield extension

    def _lend(self, loop):
        returned = threading.Event()
        self._lent.put((loop.stage.page.backend, returned))
        returned.wait()
        return []

    @contextmanager
    def tab(self, viewport=WINDOW, device_scale_factor=1, is_mobile=False):
        context = self._panel.page.context
        tab = self._panel.open("data:text/html,")
        if is_mobile or device_scale_factor != 1:
            metrics = viewport | {"deviceScaleFactor": device_scale_factor, "mobile": is_mobile}
            context.new_cdp_session(tab).send("Emulation.setDeviceMetricsOverride", metrics)
        self._panel.do(LENDING)
        self._backends[tab], returned = self._lent.get(timeout=30)
        try:
            yield tab
        finally:
            returned.set()
            for page in context.pages:
                if page is not self._panel.page:
                    page.close()

    def agent(self, tab, secrets=None, base_url=None, timeout=None, on_step=None):
        agent = Agent.__new__(Agent)
        agent._driver = _Driver(self._backends[tab], secrets, base_url, timeout, on_step)
        return agent


@contextmanager
def _server():
    ports, loop = queue.Queue(), asyncio.new_event_loop()
    stop = asyncio.Event()

    async def serve():
        async with Server(Service(Settings.load()), TOKEN).running(0) as port:
            ports.put(port)
            await stop.wait()

    thread = threading.Thread(target=loop.run_until_complete, args=(serve(),), daemon=True)
    thread.start()
    try:
        yield f"ws://127.0.0.1:{ports.get(timeout=30)}"
    finally:
        loop.call_soon_threadsafe(stop.set)
        thread.join(10)
