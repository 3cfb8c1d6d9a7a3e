"""The Playwright back end. The same code drives the sync and the async API."""

import base64
import json
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal
from weakref import WeakKeyDictionary, WeakSet

from playwright.sync_api import Error as PlaywrightError

from sic.agent.browsers.backend import Button
from sic.agent.browsers.calls import AsyncCalls, SyncCalls
from sic.agent.browsers.probe import ENTRY, installer
from sic.agent.browsers.traffic import Traffic
from sic.agent.errors import DialogOpen, NotYet, StepError
from sic.grounding.boxes import Point
from sic.recorder.probe.closed_roots import reveal_closed_roots

# A test's own listener has this long to answer a dialog, before the dialog is left for the next step.
LISTENER_SECONDS = 0.12
_CALL = f"([name, args]) => {ENTRY}?.(name, JSON.parse(args))"
_followed: WeakKeyDictionary[Any, tuple[Traffic, list[str]]] = WeakKeyDictionary()
_prepared: WeakSet[Any] = WeakSet()


def _follow(page: Any) -> tuple[Traffic, list[str]]:
    """Once for each page, however many agents drive it."""
    if page not in _followed:
        traffic, downloads = _followed[page] = Traffic(), list[str]()

        def started(request: Any) -> None:
            is_navigation = request.is_navigation_request() and not request.frame.parent_frame
            traffic.started(request, request.resource_type, request.url, is_navigation)

        page.on("request", started)
        page.on("requestfinished", lambda request: traffic.ended(request))
        page.on("requestfailed", lambda request: traffic.ended(request))
        page.on("domcontentloaded", lambda _: traffic.arrived())
        page.on("download", lambda download: downloads.append(download.suggested_filename))
    return _followed[page]


class PlaywrightBackend:
    origin = "agent"

    def __init__(self, page: Any, calls: SyncCalls | AsyncCalls) -> None:
        self.page, self._calls = page, calls
        self.traffic, self.downloads = _follow(page)
        self.deadline = 0.0
        self._earlier_pages: list[Any] = []
        self._known_pages = list(page.context.pages)
        self._dialog: Any = None
        self._sessions: dict[Any, Any] = {}

    def call(self, call: Callable[[], Any], seconds: float = 0) -> Any:
        if self._dialog and self._is_frozen():
            raise DialogOpen(self._dialog.message)
        try:
            return self._calls(call, max(self.deadline, time.monotonic() + seconds))
        except PlaywrightError as error:
            problem = StepError if self.page.is_closed() else NotYet
            raise problem(
                error.message.splitlines()[0].partition("evaluate: ")[2].removeprefix("Error: ")
                or error.message.splitlines()[0]
            ) from None

    def _is_frozen(self) -> bool:
        """The test's own code may have answered the dialog."""
        dialog = self._dialog
        with suppress(PlaywrightError, StepError):
            self._calls(lambda: (dialog.page or self.page).evaluate("0"), 0)
            self._dialog = None if self._dialog is dialog else self._dialog
        return self._dialog is not None

    @contextmanager
    def working(self) -> Iterator[None]:
        def opened(dialog: Any) -> None:
            # The page's own listeners run after this one, so it must return.
            self._dialog = dialog
            self._calls.interrupt(
                LISTENER_SECONDS, lambda: DialogOpen(dialog.message) if self._dialog is dialog else None
            )

        # Only during a sentence: with a listener, Playwright stops dismissing dialogs by itself.
        context = self.page.context
        self._calls(lambda: context.on("dialog", opened), 0)
        try:
            yield
        finally:
            with suppress(StepError):
                self._calls(lambda: context.remove_listener("dialog", opened), 0)

    def devtools(self, target: Any) -> Callable[[str, dict[str, Any]], Any] | None:
        """For a page, or a frame in a process of its own. None in Firefox and WebKit."""
        if target not in self._sessions:
            try:
                self._sessions[target] = self.call(lambda: self.page.context.new_cdp_session(target))
            except NotYet:
                self._sessions[target] = None
        session = self._sessions[target]
        return (lambda method, params: self.call(lambda: session.send(method, params))) if session else None

    def main_frame(self) -> PlaywrightFrame:
        return PlaywrightFrame(self, self.page.main_frame)

    def prepare(self) -> None:
        """Has each new document start with the probe, so that it sees the document's changes from the first."""
        if self.page not in _prepared:
            _prepared.add(self.page)
            self.call(lambda: self.page.add_init_script(f"void {installer()}"))

    def together[Result](self, works: Sequence[Callable[[], Result]]) -> list[Result]:
        return self._calls.together(works, lambda: self.page.wait_for_timeout(1)) if works else []

    def screenshot(self) -> bytes:
        # Playwright's own waits for fonts and edits every frame, which takes twice as long.
        if send := self.devtools(self.page):
            return base64.b64decode(send("Page.captureScreenshot", {"optimizeForSpeed": True})["data"])
        return bytes(self.call(lambda: self.page.screenshot(type="png", caret="initial")))

    def move(self, point: Point) -> None:
        self.call(lambda: self.page.mouse.move(*point))

    def click(self, point: Point, button: Button = "left", count: int = 1) -> None:
        self.call(lambda: self.page.mouse.click(*point, button=button, click_count=count), 5)

    def drag(self, path: Iterable[Point]) -> None:
        points = iter(path)
        self.move(next(points))
        self.call(self.page.mouse.down)
        try:
            for point in points:
                self.move(point)
                self.pause(0.02)
        finally:
            self.call(self.page.mouse.up)

    def type(self, text: str) -> None:
        self.call(lambda: self.page.keyboard.type(text), 5)

    def insert(self, text: str) -> None:
        self.call(lambda: self.page.keyboard.insert_text(text), 5)

    def press(self, chord: str) -> None:
        self.call(lambda: self.page.keyboard.press(chord), 5)

    def open(self, url: str, seconds: float) -> None:
        self.prepare()
        self.call(lambda: self.page.goto(url, timeout=seconds * 1000), seconds + 1)

    def travel(self, way: Literal["back", "forward", "reload"], seconds: float) -> None:
        go = {"back": self.page.go_back, "forward": self.page.go_forward, "reload": self.page.reload}[way]
        before = self.page.url
        went = self.call(lambda: go(timeout=seconds * 1000), seconds + 1)
        if went is None and way != "reload" and self.page.url == before:
            raise StepError(f"There is no page to go {way} to.")

    def answer_dialog(self, accept: bool, text: str | None) -> bool:
        dialog, self._dialog = self._dialog, None
        if not dialog:
            return False
        reply = dialog.default_value if text is None else text
        try:
            self.call(lambda: dialog.accept(reply) if accept else dialog.dismiss())
        except DialogOpen:
            return True  # the answer opened another
        except NotYet:
            return False  # the test's own code answered it
        return True

    def require_no_dialog(self) -> None:
        self.call(lambda: None)

    def dismiss_foreign_dialog(self) -> bool:
        return bool(self._dialog and self._dialog.page != self.page and self.answer_dialog(False, None))

    def switch_tab(self, which: Literal["new", "previous", "close"]) -> bool:
        if which == "new":
            fresh = [page for page in self.page.context.pages if page not in self._known_pages]
            if not fresh:
                return False
            self._known_pages += fresh
            self._earlier_pages.append(self.page)
            self.page = fresh[-1]
        elif not self._earlier_pages:
            return False
        else:
            left, self.page = self.page, self._earlier_pages.pop()
            self._known_pages.remove(left)
            if which == "close":
                self._dialog = None
                self.call(left.close)
        self.traffic, self.downloads = self._calls(lambda: _follow(self.page), 0)
        with suppress(DialogOpen):
            self.call(self.page.wait_for_load_state)
            self.call(self.page.bring_to_front)
        return True

    def pause(self, seconds: float) -> None:
        # Unlike time.sleep, this lets Playwright deliver its events.
        with suppress(DialogOpen, PlaywrightError):
            self._calls(lambda: self.page.wait_for_timeout(seconds * 1000), time.monotonic() + seconds + 1)

    def element_of(self, locator: Any) -> tuple[str, int] | None:
        """The document and handle of what a locator matches. None while it matches nothing."""
        count = self.call(locator.count)
        if count > 1:
            raise StepError(f"`within` matches {count} elements, and must match one.")
        if not count:
            return None
        script = f"element => {installer()}('keep', [element])"
        document, handle = json.loads(self.call(lambda: locator.evaluate(script, timeout=1000)))
        return document, handle


@dataclass(frozen=True)
class PlaywrightFrame:
    _backend: PlaywrightBackend
    _frame: Any

    def call(self, name: str, *args: Any) -> Any:
        # One string crosses far faster than Playwright's encoding of each value.
        given = [name, json.dumps(args)]
        reply = self._backend.call(lambda: self._frame.evaluate(_CALL, given))
        if reply is None:
            self._backend.prepare()
            script = f"([name, args]) => {installer()}(name, JSON.parse(args))"
            reply = self._backend.call(lambda: self._frame.evaluate(script, given))
        return json.loads(reply)

    def _element(self, handle: int) -> Any:
        return self._backend.call(lambda: self._frame.evaluate_handle(_CALL, ["element", f"[{handle}]"])).as_element()

    def child(self, handle: int) -> PlaywrightFrame | None:
        element = self._element(handle)
        frame = element and self._backend.call(element.content_frame)
        # A lazy frame that has not begun to load has nothing to evaluate in.
        return PlaywrightFrame(self._backend, frame) if frame and frame.url else None

    def open_closed_roots(self) -> bool | None:
        backend = self._backend
        if (page_wide := backend.devtools(backend.page)) is None:
            return None
        # A frame in its parent's process has no session, and is covered by its parent's.
        return reveal_closed_roots((self._frame.parent_frame and backend.devtools(self._frame)) or page_wide)

    def set_files(self, handle: int, paths: list[Path]) -> None:
        element = self._element(handle)
        self._backend.call(lambda: element.set_input_files(paths), 5)
