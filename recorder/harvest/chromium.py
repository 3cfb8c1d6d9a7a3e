"""Finds a Chromium to drive."""

import json
import os
import platform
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
SNAP_CHROMIUM = "/snap/bin/chromium"


def chosen_chromium() -> str | None:
    """SIC_CHROMIUM, else one on PATH that is no snap. None means Playwright's own."""
    found = (path for path in map(shutil.which, NAMES) if path and not _is_snap(Path(path)))
    return os.environ.get("SIC_CHROMIUM") or next(found, None)


def _is_snap(program: Path) -> bool:
    """Ubuntu's package is a script that starts the snap, which may be missing and cannot read most folders."""
    if program.resolve().name == "snap":
        return True
    with program.open("rb") as file:
        start = file.read(4096)
    return start.startswith(b"#!") and (SNAP_CHROMIUM.encode() in start or b"snap install" in start)


def launch(playwright: Playwright, headed: bool = False) -> Browser:
    program = chosen_chromium()
    if not program and not Path(playwright.chromium.executable_path).exists():
        program = shutil.which(SNAP_CHROMIUM)
    try:
        return playwright.chromium.launch(executable_path=program, headless=not headed, args=QUIET_FLAGS)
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
    """Installs a Chromium unless there is one: Debian's where we may, else Playwright's."""
    if chosen_chromium() or Path(playwright.chromium.executable_path).exists():
        return
    may_use_apt = shutil.which("apt-get") and os.geteuid() == 0
    if may_use_apt and platform.freedesktop_os_release()["ID"] == "debian":
        subprocess.run(["apt-get", "update", "-qq"], check=True)
        subprocess.run(["apt-get", "install", "-y", "-qq", "chromium"], check=True)
    else:
        libraries = ["--with-deps"] if may_use_apt else []
        subprocess.run([sys.executable, "-m", "playwright", "install", *libraries, "chromium"], check=True)


if __name__ == "__main__":
    with sync_playwright() as started:
        install(started)
