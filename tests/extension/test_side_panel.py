"""The real side panel, in a headed browser on a virtual screen, worked by real keys."""

import os
import shutil
import subprocess

import pytest
from extension.pages import LOGIN
from playwright.sync_api import expect
from support import TOKEN, Panel

pytestmark = pytest.mark.skipif(not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool")


@pytest.fixture
def screen():
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as xvfb:
        yield os.environ | {"DISPLAY": f":{xvfb.stdout.readline().strip()}"}
        xvfb.terminate()


def test_typing_reaches_the_pages_field_though_the_panel_has_the_focus(playwright, screen, server, site):
    def xdotool(*arguments):
        subprocess.run(["xdotool", *arguments], env=screen, check=True)

    with Panel.launched(playwright, ["--window-position=0,0"], headless=False, env=screen) as panel:
        panel.pair(server.url, TOKEN)
        expect(panel.status).to_have_text("Connected")
        panel.page.evaluate("chrome.windows.getCurrent().then(({id}) => chrome.sidePanel.open({windowId: id}))")
        tab = panel.page
        tab.goto(site.add(LOGIN))
        tab.wait_for_function("innerWidth < 500")
        tab.focus("#u")
        tab.wait_for_timeout(2000)
        xdotool("mousemove", "620", "215", "click", "1")
        xdotool("type", "type Ada, then tick Remember me and click Log in\n")
        expect(tab.locator("#out")).to_have_text("Hello Ada 0 true North")
