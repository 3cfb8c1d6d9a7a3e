"""Finds a Chromium to drive."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Playwright, sync_playwright
from playwright.sync_api import Error as BrowserError

from sic.grounding.errors import SicError

# Chromium otherwise calls its maker's servers when it starts.
QUIET_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge")


def chosen_chromium() -> str | None:
    """SIC_CHROMIUM, else one on PATH. None means Playwright's own."""
    return os.environ.get("SIC_CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)


def launch(playwright: Playwright, headed: bool = False) -> Browser:
    try:
        return playwright.chromium.launch(executable_path=chosen_chromium(), headless=not headed, args=QUIET_FLAGS)
    except BrowserError as error:
        advice = "Install Chromium, run `playwright install chromium`, or set SIC_CHROMIUM to its path."
        raise SicError("no_browser", f"{error.message.splitlines()[0]}\n{advice}") from None


def login_state(path: Path | None) -> Any:
    """Playwright's storage state, read from a file."""
    try:
        state = json.loads(path.read_bytes()) if path else None
    except ValueError:
        state = []
    if not isinstance(state, dict | None):
        raise SicError("bad_file", f"{path} is not a saved login. Make one with `sic run --save-state`.")
    return state


def install(playwright: Playwright) -> None:
    """Installs a Chromium unless there is one: the system's where we may, else Playwright's."""
    if chosen_chromium() or Path(playwright.chromium.executable_path).exists():
        return
    if shutil.which("apt-get") and os.geteuid() == 0:
        subprocess.run(["apt-get", "update", "-qq"], check=True)
        subprocess.run(["apt-get", "install", "-y", "-qq", "chromium"], check=True)
    else:
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)


if __name__ == "__main__":
    with sync_playwright() as started:
        install(started)
