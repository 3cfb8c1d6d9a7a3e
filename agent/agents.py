"""Agent and AsyncAgent: Playwright pages driven by plain sentences."""

import asyncio
from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any, TypeVar

from playwright import async_api, sync_api

from sic.agent.errors import StepError
from sic.agent.finder import Grounding
from sic.agent.loop import Done, Loop
from sic.agent.playwright_browser import AsyncRunner, PlaywrightBrowser, SyncRunner
from sic.grounding.screen import Target
from sic.grounding.settings import Settings

__all__ = ["Agent", "AsyncAgent", "StepError", "Target"]
Result = TypeVar("Result")


@cache
def grounding_for(settings: Settings) -> Grounding:
    """Agents with the same settings share their models, or their connection."""
    if settings.server:
        from sic.agent.finding.remote import RemoteService

        return RemoteService(settings)
    from sic.agent.finding.service import Service

    return Service(settings)


class _Driver:
    """What both agents do, blocking."""

    def __init__(
        self,
        browser: PlaywrightBrowser,
        secrets: Mapping[str, str] | None,
        base_url: str | None,
        timeout: float | None,
        on_step: Callable[[Done], None] | None,
    ) -> None:
        self.browser, self._timeout = browser, timeout
        self.loop = Loop(browser, grounding_for(Settings.load()), secrets or {}, base_url)
        self.loop.on_done = on_step

    def run(
        self, work: Callable[[], Result], within: Any, timeout: float | None, failure: type[Exception] = StepError
    ) -> Result:
        __tracebackhide__ = True  # pytest would print the arguments, and with them typed values
        scope = within if within is None or isinstance(within, str) else partial(self.browser.scope_to, within)
        try:
            with self.loop.sentence(scope, self._timeout if timeout is None else timeout):
                return work()
        except StepError as error:
            problem = StepError(str(error), error.candidates) if failure is StepError else failure(str(error))
        raise problem

    def as_step(self, verb: str, work: Callable[[str], Result], phrase: str) -> Result:
        with self.loop.step(f"{verb} {phrase}"):
            return work(phrase)


class Agent:
    """Drives a page of Playwright's sync API.

    `secrets` fill {name} in steps, and are kept out of errors, reports and records. Timeouts are
    in milliseconds, for each step. `within` is a locator, or a phrase such as a row's words.
    """

    def __init__(
        self,
        page: sync_api.Page,
        secrets: Mapping[str, str] | None = None,
        *,
        base_url: str | None = None,
        timeout: float | None = None,
        on_step: Callable[[Done], None] | None = None,
    ) -> None:
        self._driver = _Driver(PlaywrightBrowser(page, SyncRunner()), secrets, base_url, timeout, on_step)
        self.model = self._driver.loop.grounding.model

    @property
    def page(self) -> sync_api.Page:
        """The tab being driven, which changes with "switch to the new tab"."""
        page: sync_api.Page = self._driver.browser.page
        return page

    def do(self, sentence: str, *, within: sync_api.Locator | str | None = None, timeout: float | None = None) -> None:
        """Does each action of the sentence. Raises StepError."""
        __tracebackhide__ = True
        self._driver.run(partial(self._driver.loop.do, sentence), within, timeout)

    def expect(self, claim: str, *, within: sync_api.Locator | str | None = None, timeout: float | None = None) -> None:
        """Waits for the claim to be true. Raises AssertionError."""
        __tracebackhide__ = True
        self._driver.run(partial(self._driver.loop.expect, claim), within, timeout, AssertionError)

    def read(self, phrase: str, *, within: sync_api.Locator | str | None = None, timeout: float | None = None) -> str:
        """A field's value, or an element's text."""
        __tracebackhide__ = True
        return self._driver.run(partial(self._driver.as_step, "read", self._driver.loop.read, phrase), within, timeout)

    def locate(
        self, phrase: str, *, within: sync_api.Locator | str | None = None, timeout: float | None = None
    ) -> Target:
        """Where an element is, in the CSS pixels that Playwright's mouse takes."""
        __tracebackhide__ = True
        return self._driver.run(
            partial(self._driver.as_step, "locate", self._driver.loop.locate, phrase), within, timeout
        )


class AsyncAgent:
    """Agent for Playwright's async API. Steps run in a thread, so the event loop stays free."""

    def __init__(
        self,
        page: async_api.Page,
        secrets: Mapping[str, str] | None = None,
        *,
        base_url: str | None = None,
        timeout: float | None = None,
        on_step: Callable[[Done], None] | None = None,
    ) -> None:
        self._runner, self._turn = AsyncRunner(), asyncio.Lock()
        self._driver = _Driver(PlaywrightBrowser(page, self._runner), secrets, base_url, timeout, on_step)
        self.model = self._driver.loop.grounding.model

    @property
    def page(self) -> async_api.Page:
        page: async_api.Page = self._driver.browser.page
        return page

    async def do(
        self, sentence: str, *, within: async_api.Locator | str | None = None, timeout: float | None = None
    ) -> None:
        __tracebackhide__ = True
        await self._run(partial(self._driver.loop.do, sentence), within, timeout)

    async def expect(
        self, claim: str, *, within: async_api.Locator | str | None = None, timeout: float | None = None
    ) -> None:
        __tracebackhide__ = True
        await self._run(partial(self._driver.loop.expect, claim), within, timeout, AssertionError)

    async def read(
        self, phrase: str, *, within: async_api.Locator | str | None = None, timeout: float | None = None
    ) -> str:
        __tracebackhide__ = True
        return await self._run(partial(self._driver.as_step, "read", self._driver.loop.read, phrase), within, timeout)

    async def locate(
        self, phrase: str, *, within: async_api.Locator | str | None = None, timeout: float | None = None
    ) -> Target:
        __tracebackhide__ = True
        return await self._run(
            partial(self._driver.as_step, "locate", self._driver.loop.locate, phrase), within, timeout
        )

    async def _run(
        self, work: Callable[[], Result], within: Any, timeout: float | None, failure: type[Exception] = StepError
    ) -> Result:
        __tracebackhide__ = True
        async with self._turn:
            self._runner.loop, self._runner.cancelled = asyncio.get_running_loop(), False
            running = asyncio.ensure_future(asyncio.to_thread(self._driver.run, work, within, timeout, failure))
            try:
                return await asyncio.shield(running)
            except asyncio.CancelledError:
                self._runner.cancelled = True
                await asyncio.gather(running, return_exceptions=True)
                raise
            except (StepError, AssertionError) as error:
                raise error.with_traceback(None) from None
