"""Follows one test's agent, and adds what it did to pytest's reports, with nothing secret left in them."""

import inspect
import os
import traceback
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import pytest
from playwright import async_api, sync_api

from sic.agent.agents import Agent, AsyncAgent
from sic.agent.reports.pictures import Album
from sic.agent.reports.results import Step
from sic.agent.runners.pytest_report import message_of
from sic.agent.runners.pytest_secrets import name_of, scrubbed, scrubber
from sic.agent.runners.tracing import name_groups
from sic.agent.steps.results import StepResult
from sic.agent.steps.wording import Wording
from sic.grounding.settings import Settings


class Watch:
    def __init__(
        self, page: Any, secrets: Mapping[str, str], base_url: str | None, album: Album | None, is_traced: bool
    ) -> None:
        __tracebackhide__ = True
        self._page, self._album, self._without_secrets = page, album, scrubber(secrets)
        self._steps: list[Step] = []
        kind = AsyncAgent if isinstance(page, async_api.Page) else Agent
        self.agent: Agent | AsyncAgent = kind(page, secrets, base_url=base_url, on_step=self._note if album else None)
        if is_traced:
            name_groups(self.agent, Wording(Settings.load()))

    def _note(self, result: StepResult) -> None:
        assert self._album
        self._steps.append(self._album.step(result))

    def _scrub(self, text: str) -> str:
        return self.agent.scrub(self._without_secrets(text))

    def add_to(self, report: Any, item: pytest.Item, error: BaseException | None) -> None:
        scrub = self._scrub
        report.longrepr, report.sections = scrubbed(report.longrepr, scrub), scrubbed(report.sections, scrub)
        # In pytest's own output a name loses only its secrets, so that it is the same however far the test got.
        report.sic = {"name": name_of(item, scrub), "public_name": name_of(item, self._without_secrets)}
        if not self._album:
            return
        if error and (report.failed or hasattr(report, "wasxfail")):
            report.sic["place"] = _place(error, item)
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
                if locator := _locator_of(error):
                    api = async_api if isinstance(self.agent, AsyncAgent) else sync_api
                    self._wait_for(api.Locator(locator).first.scroll_into_view_if_needed(timeout=500))
            with suppress(Exception):
                self._wait_for(self.agent.note_failure(message))
        return self._steps[-1] if self._steps and self._steps[-1] is not last else None

    def _wait_for(self, result: Any) -> None:
        """Between a test and its teardown, the event loop of an async page stands still."""
        if inspect.isawaitable(result):
            self._page._loop.run_until_complete(result)


def _locator_of(error: BaseException) -> Any:
    """Of a failed `expect`, whose error names it only in words."""
    for frame, _ in traceback.walk_tb(error.__traceback__):
        if locator := getattr(getattr(frame.f_locals.get("self"), "_impl_obj", None), "_actual_locator", None):
            return locator
    return None


def _place(error: BaseException, item: pytest.Item) -> str:
    """The last line of the project's own code on the way to the error, or else the test's first."""
    root = item.config.rootpath
    frames = [(Path(frame.f_code.co_filename), line) for frame, line in traceback.walk_tb(error.__traceback__)]
    own = [(path, line) for path, line in frames if path.is_relative_to(root) and "site-packages" not in path.parts]
    path, line = own[-1] if own else (item.path, (item.location[1] or 0) + 1)
    return f"{os.path.relpath(path, root)}, line {line}"
