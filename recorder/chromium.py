"""Finds a Chromium to drive."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import Browser, Playwright

# Chromium otherwise calls its maker's servers when it starts.
QUIET_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge")


def chosen_chromium() -> str | None:
    """SIC_CHROMIUM, else one on PATH. None means Playwright's own."""
    return os.environ.get("SIC_CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)


def launch(playwright: Playwright, headed: bool = False) -> Browser:
    return playwright.chromium.launch(
        executable_path=chosen_chromium(), headless=not headed, args=QUIET_FLAGS
    )


def install(playwright: Playwright) -> None:
    """Installs a Chromium unless there is one: the system's where we may, else Playwright's."""
    if chosen_chromium() or Path(playwright.chromium.executable_path).exists():
        return
    if shutil.which("apt-get") and os.geteuid() == 0:
        subprocess.run(["apt-get", "update", "-qq"], check=True)
        subprocess.run(["apt-get", "install", "-y", "-qq", "chromium"], check=True)
    else:
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
