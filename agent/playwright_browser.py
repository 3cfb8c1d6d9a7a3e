"""The Playwright back end. The same code drives the sync and the async API, through a runner."""

import asyncio
import inspect
import json
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import greenlet
from playwright.sync_api import Error as PlaywrightError

from sic.agent.browser import Button
from sic.agent.errors import DialogOpen, NotYet, StepError
from sic.grounding.boxes import Point
from sic.recorder.probe import probe
from sic.recorder.probe.closed_roots import reveal_closed_roots

# A request that stays open longer than this is taken to be a stream, not part of loading.
STREAM_SECONDS = 3
LONGEST_TYPED_BY_KEY = 200


class SyncRunner:
    """Makes a call of the sync API, which a dialog can cut short.

    Playwright's call does not return while a dialog is open. Its listeners run in greenlets of
    their own, so ours can raise into the caller's, and leave the dialog for the next step.
    """

    def __init__(self) -> None:
        self._caller: greenlet.greenlet | None = None

    def __call__(self, call: Callable[[], Any]) -> Any:
        self._caller = greenlet.getcurrent()
        try:
            return call()
        finally:
            self._caller = None

    def interrupt(self, error: Exception) -> None:
        if self._caller is not None:
            self._caller.throw(error)


class AsyncRunner:
    """Makes a call of the async API on its event loop, from the thread that runs the step."""

    def __init__(self) -> None:
        self.loop: asyncio.AbstractEventLoop | None = None
        self.cancelled = False
        self._interrupted: asyncio.Future[Exception] | None = None

    def __call__(self, call: Callable[[], Any]) -> Any:
        assert self.loop
        if self.cancelled:
            raise StepError("The step was cancelled.")
        return asyncio.run_coroutine_threadsafe(self._race(call), self.loop).result()

    async def _race(self, call: Callable[[], Any]) -> Any:
        if not inspect.isawaitable(result := call()):
            return result
        task, interrupted = asyncio.ensure_future(result), asyncio.Future[Exception]()
        self._interrupted = interrupted
        await asyncio.wait([task, interrupted], return_when=asyncio.FIRST_COMPLETED)
        if task.done():
            return task.result()
        task.add_done_callback(lambda done: done.cancelled() or done.exception())
        raise interrupted.result()

    def interrupt(self, error: Exception) -> None:
        if self._interrupted and not self._interrupted.done():
            self._interrupted.set_result(error)


class PlaywrightBrowser:
    origin = "agent"

    def __init__(self, page: Any, runner: SyncRunner | AsyncRunner) -> None:
        self.page, self._runner = page, runner
        self._earlier_pages: list[Any] = []
        self._known_pages = list(page.context.pages)
        self._dialog: Any = None
        self._requests: dict[Any, float] = {}
        self._sessions: dict[Any, Any] = {}
        self._follow(page)

    def _follow(self, page: Any) -> None:
        def started(request: Any) -> None:
            if request.resource_type in ("document", "xhr", "fetch", "script"):
                self._requests[request] = time.monotonic()

        def ended(request: Any) -> None:
            self._requests.pop(request, None)

        for event, listener in (("request", started), ("requestfinished", ended), ("requestfailed", ended)):
            page.on(event, listener)

    def call(self, call: Callable[[], Any]) -> Any:
        if self._dialog:
            raise DialogOpen(self._dialog.message)
        try:
            return self._runner(call)
        except PlaywrightError as error:
            problem = StepError if self.page.is_closed() else NotYet
            raise problem(error.message.splitlines()[0]) from None

    @contextmanager
    def working(self) -> Iterator[None]:
        def opened(dialog: Any) -> None:
            if dialog.page == self.page:
                self._dialog = dialog
                self._runner.interrupt(DialogOpen(dialog.message))

        if self._dialog:
            # The test's own code may have answered it since.
            with suppress(PlaywrightError):
                self._runner(lambda: self.page.wait_for_function("true", timeout=150))
                self._dialog = None
        # Only during a step: with a listener, Playwright stops dismissing dialogs by itself.
        context = self.page.context
        self._runner(lambda: context.on("dialog", opened))
        try:
            yield
        finally:
            with suppress(StepError):
                self._runner(lambda: context.remove_listener("dialog", opened))

    def devtools(self, target: Any) -> Callable[[str, dict[str, Any]], Any] | None:
        """For a page, or a frame in a process of its own. None in Firefox and WebKit."""
        if not self._sessions.get(target):
            try:
                self._sessions[target] = self.call(lambda: self.page.context.new_cdp_session(target))
            except NotYet:
                return None
        return lambda method, params: self.call(lambda: self._sessions[target].send(method, params))

    def main_frame(self) -> "PlaywrightFrame":
        return PlaywrightFrame(self, self.page.main_frame)

    def screenshot(self) -> bytes:
        return bytes(self.call(lambda: self.page.screenshot(type="png", timeout=10_000)))

    def move(self, point: Point, steps: int = 1) -> None:
        self.call(lambda: self.page.mouse.move(*point, steps=steps))

    def click(self, point: Point, button: Button = "left", count: int = 1) -> None:
        self.call(lambda: self.page.mouse.click(*point, button=button, click_count=count))

    def drag(self, start: Point, end: Point) -> None:
        self.move(start)
        self.call(self.page.mouse.down)
        self.move(end, steps=12)
        self.call(self.page.mouse.up)

    def type(self, text: str) -> None:
        keyboard = self.page.keyboard
        by_key = len(text) <= LONGEST_TYPED_BY_KEY and text.isprintable()
        self.call(lambda: keyboard.type(text) if by_key else keyboard.insert_text(text))

    def press(self, chord: str) -> None:
        self.call(lambda: self.page.keyboard.press(chord))

    def open(self, url: str, seconds: float) -> None:
        self.call(lambda: self.page.goto(url, timeout=seconds * 1000))

    def travel(self, way: Literal["back", "forward", "reload"], seconds: float) -> None:
        go = {"back": self.page.go_back, "forward": self.page.go_forward, "reload": self.page.reload}[way]
        before = self.page.url
        if self.call(lambda: go(timeout=seconds * 1000)) is None and way != "reload" and self.page.url == before:
            raise StepError(f"There is no page to go {way} to.")

    def answer_dialog(self, accept: bool, text: str | None) -> bool:
        dialog, self._dialog = self._dialog, None
        if dialog:
            with suppress(DialogOpen):
                self.call(
                    lambda: (
                        dialog.accept(dialog.default_value if text is None else text) if accept else dialog.dismiss()
                    )
                )
        return dialog is not None

    def switch_tab(self, which: Literal["new", "previous", "close"]) -> bool:
        if which == "new":
            fresh = [page for page in self.page.context.pages if page not in self._known_pages]
            if not fresh:
                return False
            self._known_pages += fresh
            self._earlier_pages.append(self.page)
            self.page = fresh[-1]
            self._follow(self.page)
            self.call(self.page.wait_for_load_state)
        elif not self._earlier_pages:
            return False
        else:
            left, self.page = self.page, self._earlier_pages.pop()
            self._known_pages.remove(left)
            if which == "close":
                self.call(left.close)
        self.call(self.page.bring_to_front)
        return True

    def is_loading(self) -> bool:
        self._requests = {
            r: since for r, since in self._requests.copy().items() if time.monotonic() - since < STREAM_SECONDS
        }
        return bool(self._requests)

    def pause(self, seconds: float) -> None:
        # Unlike time.sleep, this lets Playwright deliver its events.
        self.call(lambda: self.page.wait_for_timeout(seconds * 1000))

    def scope_to(self, locator: Any) -> bool:
        """False while the locator matches nothing."""
        count = self.call(locator.count)
        if count > 1:
            raise StepError(f"`within` matches {count} elements, and must match one.")
        if count:
            self.call(lambda: locator.evaluate(probe("setScope(args[0])"), timeout=1000))
        return bool(count)


@dataclass(frozen=True)
class PlaywrightFrame:
    _browser: PlaywrightBrowser
    _frame: Any

    def probe(self, expression: str, *args: Any) -> Any:
        script = f"(args) => JSON.stringify(({probe(expression)})(...args) ?? null)"
        return json.loads(self._browser.call(lambda: self._frame.evaluate(script, list(args))))

    def _element(self, expression: str, *args: Any) -> Any:
        script = f"(args) => ({probe(expression)})(...args)"
        return self._browser.call(lambda: self._frame.evaluate_handle(script, list(args))).as_element()

    def child(self, expression: str, *args: Any) -> "PlaywrightFrame | None":
        element = self._element(expression, *args)
        frame = element and self._browser.call(element.content_frame)
        # A lazy frame that has not begun to load has nothing to evaluate in.
        return PlaywrightFrame(self._browser, frame) if frame and frame.url else None

    def open_closed_roots(self) -> bool | None:
        browser = self._browser
        if browser.devtools(browser.page) is None:
            return None
        # A frame in its parent's process has no session, and is covered by its parent's.
        send = browser.devtools(self._frame if self._frame.parent_frame else browser.page)
        return reveal_closed_roots(send) if send else False

    def set_files(self, expression: str, paths: list[Path]) -> None:
        element = self._element(expression)
        self._browser.call(lambda: element.set_input_files(paths))
