"""Follows one test's agent, and adds what it did to pytest's reports, with nothing secret left in them."""

import inspect
import os
import traceback
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import pytest
from playwright import async_api, sync_api

from sic.agent.agents import Agent, AsyncAgent
from sic.agent.reports.pictures import Album
from sic.agent.reports.results import Step
from sic.agent.runners.pytest_report import message_of
from sic.agent.runners.tracing import name_groups
from sic.agent.secrets import MASK, Values, from_environment
from sic.agent.steps.results import StepResult
from sic.agent.steps.wording import Wording
from sic.grounding.settings import Settings

Scrub = Callable[[str], str]


class Watch:
    def __init__(
        self, page: Any, secrets: Mapping[str, str], base_url: str | None, album: Album | None, is_traced: bool
    ) -> None:
        __tracebackhide__ = True
        self._page, self._album, self._secrets = page, album, Values(from_environment())
        for secret in secrets.values():
            self._secrets.hide(str(secret))
        self._steps: list[Step] = []
        kind = AsyncAgent if isinstance(page, async_api.Page) else Agent
        self.agent: Agent | AsyncAgent = kind(page, secrets, base_url=base_url, on_step=self._note if album else None)
        if is_traced:
            name_groups(self.agent, Wording(Settings.load()))

    def _note(self, result: StepResult) -> None:
        assert self._album
        self._steps.append(self._album.step(result))

    def _scrub(self, text: str) -> str:
        """`sic_secrets` may have been overridden, and the agent then knows none of the environment's."""
        return self.agent.scrub(self._secrets.scrub(text))

    def add_to(self, report: Any, item: pytest.Item, error: BaseException | None) -> None:
        scrub = self._scrub
        report.longrepr, report.sections = _scrubbed(report.longrepr, scrub), _scrubbed(report.sections, scrub)
        # In pytest's own output a name loses only its secrets, so that it is the same however far the test got.
        report.sic = {"name": _name(item, scrub), "public_name": _name(item, self._secrets.scrub)}
        if not self._album:
            return
        if error and (report.failed or hasattr(report, "wasxfail")):
            report.sic["place"] = _place(error, item.config.rootpath)
            report.sic["failed_step"] = self._failed_step(error, message_of(report), report.when != "teardown")
        report.sic |= {"model": self.agent.model, "steps": self._steps, "shots": self._album.take()}
        self._steps = []

    def _failed_step(self, error: BaseException, message: str, has_page: bool) -> Step | None:
        last = self._steps[-1] if self._steps else None
        if last and last["error"] and last["error"] in str(error):
            return last
        if has_page:
            # The page may have gone with the failure, which must still be the one that is reported.
            with suppress(Exception):
                self._wait_for(_locator_of(error).first.scroll_into_view_if_needed(timeout=500))
            with suppress(Exception):
                self._wait_for(self.agent.note_failure(message))
        return self._steps[-1] if self._steps and self._steps[-1] is not last else None

    def _wait_for(self, result: Any) -> None:
        """Between a test and its teardown, the event loop of an async page stands still."""
        if inspect.isawaitable(result):
            self._page._loop.run_until_complete(result)


def _locator_of(error: BaseException) -> Any:
    """That of a failed `expect`, which Playwright names only in words. Raises StopIteration if there is none."""
    owners = (frame.f_locals.get("self") for frame, _ in traceback.walk_tb(error.__traceback__))
    assertions = next(owner for owner in owners if hasattr(getattr(owner, "_impl_obj", None), "_actual_locator"))
    api = async_api if isinstance(assertions, async_api.LocatorAssertions) else sync_api
    return api.Locator(assertions._impl_obj._actual_locator)


def _place(error: BaseException, root: Path) -> str:
    """The last line of the project's own code on the way to the error."""
    frames = [(Path(frame.f_code.co_filename), line) for frame, line in traceback.walk_tb(error.__traceback__)]
    own = [(path, line) for path, line in frames if path.is_relative_to(root) and "site-packages" not in path.parts]
    return f"{os.path.relpath(own[-1][0], root)}, line {own[-1][1]}" if own else ""


def _name(item: pytest.Item, scrub: Scrub) -> str:
    start, bracket, parameters = item.nodeid.partition("[")
    for value in item.callspec.params.values() if hasattr(item, "callspec") else ():
        if isinstance(value, str) and not value.isascii() and scrub(value) != value:
            parameters = parameters.replace(value.encode("unicode_escape").decode(), MASK)
    return start + bracket + scrub(parameters)


def _scrubbed(part: Any, scrub: Scrub) -> Any:
    """pytest's account of a failure is a tree of small objects, whose shape its other plugins rely on."""
    if isinstance(part, str):
        return scrub(part)
    if type(part) in (list, tuple):
        return type(part)(_scrubbed(inner, scrub) for inner in part)
    if type(part).__module__.startswith("_pytest.") and hasattr(part, "toterminal"):
        for name, inner in vars(part).items():
            if name not in ("path", "style"):
                setattr(part, name, _scrubbed(inner, scrub))
    return part
