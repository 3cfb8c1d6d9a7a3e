"""Makes Playwright's calls so that a dialog or a deadline can cut them short, on its sync and its async API."""

import asyncio
import inspect
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import greenlet

from sic.agent.errors import StepError

FROZEN = "The page does not answer: one of its scripts is still running, or it is still loading."


class SyncCalls:
    """Playwright's sync API runs its event loop in a greenlet, from which an error can be thrown into a caller's."""

    def __init__(self) -> None:
        self._callers: set[greenlet.greenlet] = set()

    def __call__(self, call: Callable[[], Any], deadline: float) -> Any:
        caller = greenlet.getcurrent()
        timer = self._throw_later(max(deadline - time.monotonic(), 0.25), caller, StepError(FROZEN))
        self._callers.add(caller)
        try:
            return call()
        finally:
            self._callers.discard(caller)
            timer.cancel()

    def _throw_later(self, seconds: float, caller: greenlet.greenlet, error: Exception) -> asyncio.TimerHandle:
        return asyncio.get_running_loop().call_later(seconds, lambda: caller in self._callers and caller.throw(error))

    def interrupt(self, seconds: float, error: Callable[[], Exception | None]) -> None:
        """After this long, ends the calls in flight with the error, if there is still one."""

        def throw() -> None:
            if problem := error():
                for caller in list(self._callers):
                    self._throw_later(0, caller, problem)

        asyncio.get_running_loop().call_later(seconds, throw)

    def together[Result](self, works: Sequence[Callable[[], Result]], tick: Callable[[], None]) -> list[Result]:
        outcomes: dict[int, Result | Exception] = {}

        def run(at: int) -> None:
            try:
                outcomes[at] = works[at]()
            except Exception as error:
                outcomes[at] = error

        # Started from the event loop, as Playwright starts its listeners, so that each returns to it.
        for at in range(1, len(works)):
            asyncio.get_running_loop().call_soon(lambda number: greenlet.greenlet(run).switch(number), at)
        run(0)
        while len(outcomes) < len(works):
            tick()
        return [_raised(outcomes[at]) for at in range(len(works))]


def _raised[Result](outcome: Result | Exception) -> Result:
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


class AsyncCalls:
    """Makes each call on the async API's event loop, from the thread that runs the step."""

    def __init__(self) -> None:
        self.loop: asyncio.AbstractEventLoop | None = None
        self.cancelled = False
        self._interruptions: set[asyncio.Future[Exception]] = set()

    def __call__(self, call: Callable[[], Any], deadline: float) -> Any:
        assert self.loop
        if self.cancelled:
            raise StepError("The step was cancelled.")
        return asyncio.run_coroutine_threadsafe(self._race(call, deadline), self.loop).result()

    async def _race(self, call: Callable[[], Any], deadline: float) -> Any:
        if not inspect.isawaitable(result := call()):
            return result
        task, interrupted = asyncio.ensure_future(result), asyncio.Future[Exception]()
        self._interruptions.add(interrupted)
        seconds = max(deadline - time.monotonic(), 0.25)
        await asyncio.wait([task, interrupted], timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
        self._interruptions.discard(interrupted)
        if task.done():
            return task.result()
        task.add_done_callback(lambda done: done.cancelled() or done.exception())
        raise interrupted.result() if interrupted.done() else StepError(FROZEN)

    def interrupt(self, seconds: float, error: Callable[[], Exception | None]) -> None:
        def throw() -> None:
            problem = error()
            for waiting in self._interruptions:
                if problem and not waiting.done():
                    waiting.set_result(problem)

        asyncio.get_running_loop().call_later(seconds, throw)

    def together[Result](self, works: Sequence[Callable[[], Result]], tick: Callable[[], None]) -> list[Result]:
        with ThreadPoolExecutor(min(len(works), 8)) as threads:
            return list(threads.map(lambda work: work(), works))
