"""Agent and AsyncAgent: Playwright pages driven by plain sentences."""

import asyncio
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, cast

from playwright import async_api, sync_api

from sic.agent.browsers.calls import AsyncCalls, SyncCalls
from sic.agent.browsers.playwright import PlaywrightBackend
from sic.agent.errors import StepError
from sic.agent.finding.grounding import grounding_for
from sic.agent.steps import extracting, models, reading
from sic.agent.steps.loop import Loop
from sic.agent.steps.results import StepResult
from sic.agent.steps.stage import Stage
from sic.grounding.errors import SicError
from sic.grounding.language.phrases import Reference, phrase_of
from sic.grounding.screen import Target
from sic.grounding.settings import Settings

__all__ = ["Agent", "AsyncAgent", "StepError", "StepResult", "Target"]
OnStep = Callable[[StepResult], None] | None
SyncScope = sync_api.Locator | str | None
AsyncScope = async_api.Locator | str | None
Rows = list[dict[str, str]]


class _Driver:
    """What both agents do, blocking."""

    def __init__(
        self,
        backend: PlaywrightBackend,
        secrets: Mapping[str, str] | None,
        base_url: str | None,
        timeout: float | None,
        on_step: OnStep,
    ) -> None:
        self.backend, self._timeout = backend, timeout
        self.loop = Loop(backend, grounding_for(Settings.load()), secrets or {})
        self.loop.stage.base_url = base_url
        self.loop.listen(on_step)

    def run[Result](
        self, work: Callable[[], Result], within: Any, timeout: float | None, fails: bool = False
    ) -> Result:
        """With `fails`, a failure is an AssertionError."""
        __tracebackhide__ = True  # pytest would print the arguments, and with them typed values
        try:
            scope = within if within is None else self._scope(within)
            with self.loop.sentence(scope, self._timeout if timeout is None else timeout):
                return work()
        except (StepError, SicError) as error:
            problem = AssertionError(str(error)) if fails else StepError(str(error), getattr(error, "candidates", ()))
        raise problem

    def _scope(self, within: Any) -> Any:
        if isinstance(within, str):
            return self.loop.stage.wording.meant(phrase_of(within)).filled(self.loop.values.fill)
        return partial(self.backend.element_of, within)

    def do(self, sentence: str, text: str | None) -> Callable[[], list[StepResult]]:
        if text is not None:
            self.loop.values.remember("text", text)
        return partial(self.loop.do, sentence)

    def extracting(self, shape: object) -> Callable[[], Any]:
        return partial(self.loop.step, "extract", partial(models.extract, self.loop.stage, shape))

    def asking[Result](self, verb: str, ask: Callable[[Stage, Reference], Result], phrase: str) -> Callable[[], Result]:
        return partial(self.loop.step, f"{verb} {phrase}", lambda: ask(self.loop.stage, reading.subject_of(phrase)))


class _Agent:
    _driver: _Driver

    @property
    def model(self) -> str:
        return self._driver.loop.grounding.model

    def scrub(self, text: str) -> str:
        """The text without secrets or typed values."""
        return self._driver.loop.values.scrub(text)


class Agent(_Agent):
    """Drives a page of Playwright's sync API.

    `secrets` fill {name} in steps, and are kept out of errors, reports and records. Timeouts are
    in milliseconds, for each step. `within` is a locator, or a phrase for a row or region.
    """

    def __init__(
        self,
        page: sync_api.Page,
        secrets: Mapping[str, str] | None = None,
        *,
        base_url: str | None = None,
        timeout: float | None = None,
        on_step: OnStep = None,
    ) -> None:
        self._driver = _Driver(PlaywrightBackend(page, SyncCalls()), secrets, base_url, timeout, on_step)

    @property
    def page(self) -> sync_api.Page:
        """The tab being driven, which changes with "switch to the new tab"."""
        page: sync_api.Page = self._driver.backend.page
        return page

    def do(
        self, sentence: str, *, within: SyncScope = None, timeout: float | None = None, text: str | None = None
    ) -> list[StepResult]:
        """Does each step of the sentence. `text` fills {text}. Raises StepError."""
        __tracebackhide__ = True
        return self._driver.run(self._driver.do(sentence, text), within, timeout)

    def expect(self, claim: str, *, within: SyncScope = None, timeout: float | None = None) -> None:
        """Waits for the claim to be true. Raises AssertionError."""
        __tracebackhide__ = True
        self._driver.run(partial(self._driver.loop.expect, claim), within, timeout, fails=True)

    def read(self, phrase: str, *, within: SyncScope = None, timeout: float | None = None) -> str:
        """A field's value, the value beside a label, a cell, or a region's text."""
        __tracebackhide__ = True
        return self._driver.run(self._driver.asking("read", reading.read, phrase), within, timeout)

    def read_all(self, phrase: str, *, within: SyncScope = None, timeout: float | None = None) -> list[str]:
        """The text of each thing that the phrase means, in page order."""
        __tracebackhide__ = True
        return self._driver.run(self._driver.asking("read", extracting.read_all, phrase), within, timeout)

    def table(self, phrase: str = "the table", *, within: SyncScope = None, timeout: float | None = None) -> Rows:
        """Each row, by column heading."""
        __tracebackhide__ = True
        return self._driver.run(self._driver.asking("read", extracting.table, phrase), within, timeout)

    def expect_table(self, phrase: str, rows: Rows, *, within: SyncScope = None, timeout: float | None = None) -> None:
        """Waits for the table to have just these rows in these columns. Raises AssertionError."""
        __tracebackhide__ = True
        work = self._driver.asking("check", partial(extracting.expect_table, rows=rows), phrase)
        self._driver.run(work, within, timeout, fails=True)

    def extract[Shape](self, shape: type[Shape], *, within: SyncScope = None, timeout: float | None = None) -> Shape:
        """A pydantic model, or a list of them. Each field's description, or else its name, is a phrase."""
        __tracebackhide__ = True
        return cast(Shape, self._driver.run(self._driver.extracting(shape), within, timeout))

    def locate(self, phrase: str, *, within: SyncScope = None, timeout: float | None = None) -> Target:
        """Where an element is, in the CSS pixels that Playwright's mouse takes."""
        __tracebackhide__ = True
        return self._driver.run(self._driver.asking("locate", reading.locate, phrase), within, timeout)

    def note_failure(self, message: str) -> None:
        """Adds a failure that was not a step's to the report, with a picture of the page."""
        self._driver.run(partial(self._driver.loop.note_failure, message), None, 1000)


class AsyncAgent(_Agent):
    """Agent for Playwright's async API. Steps run in a thread, so the event loop stays free."""

    def __init__(
        self,
        page: async_api.Page,
        secrets: Mapping[str, str] | None = None,
        *,
        base_url: str | None = None,
        timeout: float | None = None,
        on_step: OnStep = None,
    ) -> None:
        self._calls, self._turn = AsyncCalls(), asyncio.Lock()
        self._driver = _Driver(PlaywrightBackend(page, self._calls), secrets, base_url, timeout, on_step)

    @property
    def page(self) -> async_api.Page:
        page: async_api.Page = self._driver.backend.page
        return page

    async def do(
        self, sentence: str, *, within: AsyncScope = None, timeout: float | None = None, text: str | None = None
    ) -> list[StepResult]:
        __tracebackhide__ = True
        return await self._run(self._driver.do(sentence, text), within, timeout)

    async def expect(self, claim: str, *, within: AsyncScope = None, timeout: float | None = None) -> None:
        __tracebackhide__ = True
        await self._run(partial(self._driver.loop.expect, claim), within, timeout, fails=True)

    async def read(self, phrase: str, *, within: AsyncScope = None, timeout: float | None = None) -> str:
        __tracebackhide__ = True
        return await self._run(self._driver.asking("read", reading.read, phrase), within, timeout)

    async def read_all(self, phrase: str, *, within: AsyncScope = None, timeout: float | None = None) -> list[str]:
        __tracebackhide__ = True
        return await self._run(self._driver.asking("read", extracting.read_all, phrase), within, timeout)

    async def table(
        self, phrase: str = "the table", *, within: AsyncScope = None, timeout: float | None = None
    ) -> Rows:
        __tracebackhide__ = True
        return await self._run(self._driver.asking("read", extracting.table, phrase), within, timeout)

    async def expect_table(
        self, phrase: str, rows: Rows, *, within: AsyncScope = None, timeout: float | None = None
    ) -> None:
        __tracebackhide__ = True
        work = self._driver.asking("check", partial(extracting.expect_table, rows=rows), phrase)
        await self._run(work, within, timeout, fails=True)

    async def extract[Shape](
        self, shape: type[Shape], *, within: AsyncScope = None, timeout: float | None = None
    ) -> Shape:
        __tracebackhide__ = True
        return cast(Shape, await self._run(self._driver.extracting(shape), within, timeout))

    async def locate(self, phrase: str, *, within: AsyncScope = None, timeout: float | None = None) -> Target:
        __tracebackhide__ = True
        return await self._run(self._driver.asking("locate", reading.locate, phrase), within, timeout)

    async def note_failure(self, message: str) -> None:
        await self._run(partial(self._driver.loop.note_failure, message), None, 1000)

    async def _run[Result](
        self, work: Callable[[], Result], within: Any, timeout: float | None, fails: bool = False
    ) -> Result:
        __tracebackhide__ = True
        async with self._turn:
            self._calls.loop, self._calls.cancelled = asyncio.get_running_loop(), False
            running = asyncio.ensure_future(asyncio.to_thread(self._driver.run, work, within, timeout, fails))
            try:
                return await asyncio.shield(running)
            except asyncio.CancelledError:
                self._calls.cancelled = True
                await asyncio.gather(running, return_exceptions=True)
                raise
            except (StepError, AssertionError) as error:
                raise error.with_traceback(None) from None
