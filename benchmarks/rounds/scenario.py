"""The form of a scenario: a tester's sentences, each with its truth in Playwright's terms.

A scenario is a module with `install(home)`, a context manager `serve(home, scratch)` that yields the address of a
freshly seeded application, and a list `STEPS`. This file knows nothing of SIC. Run it to check the truths alone:

python benchmarks/rounds/scenario.py SCENARIO.py...
"""

import importlib.util
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Error, sync_playwright

APPLICATIONS = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "sic" / "applications"
VIEWPORT = {"width": 1280, "height": 800}


@dataclass
class Setup:
    """Not scored: opens an address, or waits for something, with `replay(page)`."""

    replay: Callable


@dataclass
class Act:
    """`replay(page)` does it by locators. `done(page)` is false before, and true only after this very action."""

    sentence: str
    replay: Callable
    done: Callable


@dataclass
class Absent:
    """An action whose target is nowhere on the page. `missing(page)` is true."""

    sentence: str
    missing: Callable


@dataclass
class Claim:
    """`truth(page)` equals `holds`."""

    sentence: str
    holds: bool
    truth: Callable


@dataclass
class Read:
    """`value(page)` is the text that the phrase asks for."""

    sentence: str
    value: Callable


def load(path):
    sys.modules.setdefault("scenario", sys.modules[__name__])
    spec = importlib.util.spec_from_file_location(f"scenario_{path.stem}", path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@contextmanager
def opened(module, browser):
    """A page whose base address is a fresh copy of the application."""
    home = APPLICATIONS / Path(module.__file__).stem
    if not (home / "installed").exists():
        home.mkdir(parents=True, exist_ok=True)
        module.install(home)
        (home / "installed").touch()
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        module.serve(home, Path(scratch)) as address,
        browser.new_context(base_url=address, viewport=VIEWPORT) as context,
    ):
        page = context.new_page()
        page.set_default_timeout(20_000)
        yield page, address


def comes_true(test, page, seconds=15):
    deadline = time.monotonic() + seconds
    while True:
        with suppress(Error):
            if test(page):
                return True
        if time.monotonic() > deadline:
            return False
        page.wait_for_timeout(50)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def process(command, port, **options):
    """Runs a server, from when it listens on `port` until the block ends."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "stdin": subprocess.DEVNULL}
    with subprocess.Popen(list(map(str, command)), start_new_session=True, **quiet | options) as server:
        try:
            for _ in range(1800):
                with socket.socket() as attempt:
                    if attempt.connect_ex(("127.0.0.1", port)) == 0 or server.poll() is not None:
                        break
                time.sleep(0.1)
            yield server
        finally:
            with suppress(ProcessLookupError):
                os.killpg(server.pid, 9)


def by_locators(step, page):
    """Does the step without SIC, and says what is wrong with its truth, if anything."""
    match step:
        case Setup():
            step.replay(page)
        case Act():
            if comes_true(step.done, page, 0):
                return "`done` is true before the action"
            step.replay(page)
            if not comes_true(step.done, page):
                return "`done` is false after the action"
        case Absent() if not comes_true(step.missing, page):
            return "the target is there"
        case Claim() if not comes_true(lambda page: bool(step.truth(page)) == step.holds, page):
            return "`truth` differs from `holds`"
        case Read() if not isinstance(step.value(page), str):
            return "the value is no string"
    return None


def main(paths):
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        for path in paths:
            module = load(path)
            with opened(module, browser) as (page, _):
                for step in module.STEPS:
                    if problem := by_locators(step, page):
                        sys.exit(f"{path}: {step.sentence}: {problem}")
            print(f"{path}: {sum(not isinstance(step, Setup) for step in module.STEPS)} steps hold")


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
