"""Starts the browser that a run asks for: Playwright's own build, or the one that the machine has."""

import difflib
import os
import shutil
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Playwright
from playwright.sync_api import Error as BrowserError

from sic.grounding.errors import SicError
from sic.recorder.harvest import chromium

_TOO_NEW = "This Playwright is too new for this Firefox. Run `playwright install firefox`, or install playwright<1.65."


def installed(name: str) -> dict[str, Any]:
    """The options that launch the machine's own browser, if it has one."""
    if name == "chromium" and (program := chromium.chosen_chromium()):
        return {"executable_path": program}
    firefox = os.environ.get("SIC_FIREFOX") or shutil.which("firefox-esr") or shutil.which("firefox")
    # Playwright's build speaks a protocol of its own. This channel speaks WebDriver BiDi, as any Firefox does.
    return {"channel": "moz-firefox", "executable_path": firefox} if name == "firefox" and firefox else {}


def launch(playwright: Playwright, name: str, headed: bool) -> Browser:
    if name == "chromium":
        return chromium.launch(playwright, headed)
    engine = playwright[name]
    has_own_build = Path(engine.executable_path).exists() and not os.environ.get("SIC_FIREFOX")
    try:
        return engine.launch(headless=not headed, **({} if has_own_build else installed(name)))
    except BrowserError as error:
        raise SicError("no_browser", f"{error.message.splitlines()[0]}\nRun `playwright install {name}`.") from None


def device_options(playwright: Playwright, device: str | None) -> dict[str, Any]:
    if device is None:
        return {}
    names = {name.lower(): name for name in playwright.devices}
    if device.lower() not in names:
        nearest = ", ".join(names[name] for name in difflib.get_close_matches(device.lower(), names, 5, 0))
        raise SicError("bad_option", f'Playwright has no device "{device}". The nearest: {nearest}.')
    return dict(playwright.devices[names[device.lower()]])


def refusal(error: BrowserError) -> SicError:
    """Why a browser that has started gives no context."""
    advice = f"\n{_TOO_NEW}" if "unknown command" in error.message else ""
    return SicError("no_browser", f"{error.message.splitlines()[0]}{advice}")
