"""The extension's back end: a tab at the other end of the websocket, driven by DevTools commands."""

import base64
import json
import mimetypes
import re
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Protocol

from sic.agent.browsers.backend import Button, Frame
from sic.agent.browsers.probe import installer
from sic.agent.browsers.traffic import Traffic
from sic.agent.errors import DialogOpen, NotYet, StepError
from sic.grounding.boxes import Point
from sic.grounding.language.keys import CODES, SHIFTED
from sic.recorder.probe.closed_roots import reveal_closed_roots

# The probe runs in a JavaScript world of its own, out of the page's reach.
WORLD = "sic"
MODIFIER_BITS = {"Alt": 1, "Control": 2, "Meta": 4, "Shift": 8}
AUTO_ATTACH = {"autoAttach": True, "flatten": True, "waitForDebuggerOnStart": False, "filter": [{"type": "iframe"}]}
GONE = re.compile("Cannot find context|Could not find object")
# The keys of a US keyboard that are neither letters nor digits: each one's `event.code` and virtual-key code.
PUNCTUATION = {
    "`": ("Backquote", 192), "-": ("Minus", 189), "=": ("Equal", 187), "[": ("BracketLeft", 219),
    "]": ("BracketRight", 221), "\\": ("Backslash", 220), ";": ("Semicolon", 186), "'": ("Quote", 222),
    ",": ("Comma", 188), ".": ("Period", 190), "/": ("Slash", 191), " ": ("Space", 32),
}  # fmt: skip
UNSHIFTED = {shifted: plain for plain, shifted in SHIFTED.items()}
# On macOS, the browser and not the page turns these keys into edits.
EDITS = {"a": "selectAll", "c": "copy", "v": "paste", "x": "cut", "z": "undo"}
Command = tuple[str, dict[str, Any]]


class Relay(Protocol):
    dialog: dict[str, Any] | None
    stopped: bool
    page_travelled: bool
    """The page, and not its user, has asked to reload or to go back or forward."""
    sessions: dict[str, str]
    """The session of each frame that has a process of its own."""
    attachments: int
    """Grows each time that the extension attaches to a tab afresh."""

    traffic: Traffic
    downloads: list[str]
    main_id: str

    def send(self, commands: list[Command], session: str | None = None, seconds: float = ...) -> Any:
        """Runs the commands in order, and returns the last one's result."""

    def pause(self, seconds: float) -> None: ...


class DevtoolsBackend:
    origin = "extension"

    def __init__(self, relay: Relay) -> None:
        self.relay = relay
        self.traffic, self.downloads = relay.traffic, relay.downloads
        self.deadline = 0.0
        self._attachment = -1
        self._prepared: set[str | None] = set()
        self._marked: list[Frame] = []
        self.runners: dict[str, str] = {}
        """For each frame, the handle of its probe."""

    def send(self, method: str, params: dict[str, Any] | None = None, session: str | None = None) -> Any:
        return self.relay.send([(method, params or {})], session, max(self.deadline - time.monotonic(), 0.5))

    @contextmanager
    def working(self) -> Iterator[None]:
        self.deadline = time.monotonic() + 20
        self.send("Tab.attach")
        if not self.relay.dialog:
            self.main_frame()
        yield

    def main_frame(self) -> DevtoolsFrame:
        if self._attachment != self.relay.attachments:
            self._prepared, self.runners = set(), {}
            self.relay.main_id = self.send("Page.getFrameTree")["frameTree"]["frame"]["id"]
            self._attachment = self.relay.attachments
        frame = self.frame(self.relay.main_id, None)
        # Every look at the page starts here, so no mark is ever seen or read.
        while self._marked:
            with suppress(NotYet):
                self._marked.pop().call("clearMarks")
        return frame

    def frame(self, frame_id: str, session: str | None) -> DevtoolsFrame:
        if session not in self._prepared:
            self.relay.send(
                [("Page.enable", {}), ("Network.enable", {}), ("Target.setAutoAttach", AUTO_ATTACH)], session
            )
            self._prepared.add(session)
        return DevtoolsFrame(self, frame_id, session)

    def world(self, frame: DevtoolsFrame) -> int:
        # Asked each time: after a navigation, the old number may belong to another context.
        made = self.send("Page.createIsolatedWorld", {"frameId": frame.id, "worldName": WORLD}, frame.session)
        return int(made["executionContextId"])

    def mark(self, frame: Frame, name: str, *args: Any) -> None:
        """Draws on the page, until it is next looked at."""
        self._marked.append(frame)
        frame.call(name, *args)

    def together[Result](self, works: Sequence[Callable[[], Result]]) -> list[Result]:
        return [work() for work in works]

    def screenshot(self) -> bytes:
        self.main_frame()
        return base64.b64decode(self.send("Page.captureScreenshot", {"optimizeForSpeed": True})["data"])

    def move(self, point: Point) -> None:
        self.relay.send([_mouse("mouseMoved", point)])

    def click(self, point: Point, button: Button = "left", count: int = 1, first: int = 1) -> None:
        """With `first` at 2, it is only the second half of a double click."""
        presses = (
            _mouse(kind, point, button=button, clickCount=number)
            for number in range(first, count + 1)
            for kind in ("mousePressed", "mouseReleased")
        )
        self.relay.send([_mouse("mouseMoved", point), *presses])

    def drag(self, path: Iterable[Point]) -> None:
        points = iter(path)
        point = next(points)
        self.relay.send([_mouse("mouseMoved", point), _mouse("mousePressed", point, button="left", clickCount=1)])
        try:
            for point in points:
                self.relay.send([_mouse("mouseMoved", point, button="left", buttons=1)])
                time.sleep(0.02)
        finally:
            self.relay.send([_mouse("mouseReleased", point, button="left", clickCount=1)])

    def type(self, text: str) -> None:
        strokes = (_keystroke(c, 0) if c.isascii() else [("Input.insertText", {"text": c})] for c in text)
        self.relay.send([event for stroke in strokes for event in stroke])

    def insert(self, text: str) -> None:
        self.relay.send([("Input.insertText", {"text": text})])

    def press(self, chord: str) -> None:
        *held, key = chord.replace("++", "+\0").split("+")
        self.relay.send(_keystroke(key.replace("\0", "+"), sum(MODIFIER_BITS[name] for name in held)))

    def open(self, url: str, seconds: float) -> None:
        self.deadline = time.monotonic() + seconds
        if problem := self.send("Page.navigate", {"url": url}).get("errorText"):
            raise StepError(f"The page did not open: {problem}")
        self._await_load(seconds)

    def travel(self, way: Literal["back", "forward", "reload"], seconds: float) -> None:
        self.deadline = time.monotonic() + seconds
        before = self._place()
        if way == "reload":
            self.send("Page.reload")
        else:
            history = self.send("Page.getNavigationHistory")
            index = history["currentIndex"] + (1 if way == "forward" else -1)
            if not 0 <= index < len(history["entries"]):
                raise StepError(f"There is no page to go {way} to.")
            self.send("Page.navigateToHistoryEntry", {"entryId": history["entries"][index]["id"]})
        self._await_load(seconds, before)

    def _place(self) -> tuple[str, str]:
        frame = self.main_frame()
        return frame.call("pulse")["moment"].partition(",")[0], frame.call("address")

    def _await_load(self, seconds: float, left: object = None) -> None:
        while time.monotonic() < self.deadline:
            with suppress(NotYet):
                if self._place() != left and self.main_frame().call("isComplete"):
                    return
            self.pause(0.03)
        raise StepError(f"The page did not load within {seconds:g} s.")

    def answer_dialog(self, accept: bool, text: str | None) -> bool:
        dialog, self.relay.dialog = self.relay.dialog, None
        if dialog:
            reply = dialog.get("defaultPrompt", "") if text is None else text
            with suppress(DialogOpen):
                self.send("Page.handleJavaScriptDialog", {"accept": accept, "promptText": reply})
        return dialog is not None

    def switch_tab(self, which: Literal["new", "previous", "close"]) -> bool:
        return bool(self.send("Tab.switch", {"which": which}))

    def require_no_dialog(self) -> None:
        if self.relay.dialog:
            raise DialogOpen(self.relay.dialog["message"])

    def dismiss_foreign_dialog(self) -> bool:
        """Another tab's dialog is the user's to answer."""
        return False

    def pause(self, seconds: float) -> None:
        self.relay.pause(seconds)


@dataclass(frozen=True)
class DevtoolsFrame:
    browser: DevtoolsBackend
    id: str
    session: str | None

    def _send(self, method: str, params: dict[str, Any]) -> Any:
        return self.browser.send(method, params, self.session)

    def _evaluate(self, name: str, args: tuple[Any, ...]) -> Any:
        call = {
            "functionDeclaration": "function (...given) { return this(...given) }",
            "arguments": [{"value": name}, {"value": args}],
        }
        try:
            outcome = self._send("Runtime.callFunctionOn", call | {"objectId": self._runner()})
        except NotYet as problem:
            if not (GONE.search(str(problem)) and self.browser.runners.pop(self.id, None)):
                raise
            outcome = self._send("Runtime.callFunctionOn", call | {"objectId": self._runner()})
        return self._result(outcome)

    def _runner(self) -> str:
        if self.id not in self.browser.runners:
            request = {"expression": installer(), "contextId": self.browser.world(self)}
            self.browser.runners[self.id] = self._result(self._send("Runtime.evaluate", request))["objectId"]
        return self.browser.runners[self.id]

    @staticmethod
    def _result(outcome: dict[str, Any]) -> Any:
        if "exceptionDetails" in outcome:
            raise NotYet(
                outcome["result"].get("description", "The page changed.").splitlines()[0].removeprefix("Error: ")
            )
        return outcome["result"]

    def call(self, name: str, *args: Any) -> Any:
        return json.loads(self._evaluate(name, args)["value"])

    def child(self, handle: int) -> DevtoolsFrame | None:
        element = self._evaluate("element", (handle,))["objectId"]
        frame_id = self._send("DOM.describeNode", {"objectId": element})["node"].get("frameId")
        return (
            self.browser.frame(frame_id, self.browser.relay.sessions.get(frame_id, self.session)) if frame_id else None
        )

    def open_closed_roots(self) -> bool:
        return reveal_closed_roots(self._send, self.browser.world(self))

    def set_files(self, handle: int, paths: list[Path]) -> None:
        """By their content, since the browser may be on another machine."""
        files = [
            (p.name, mimetypes.guess_type(p.name)[0] or "", base64.b64encode(p.read_bytes()).decode()) for p in paths
        ]
        self.call("giveFiles", handle, files)


def _mouse(kind: str, point: Point, **more: Any) -> Command:
    return "Input.dispatchMouseEvent", {"type": kind, "x": point[0], "y": point[1], **more}


def _keystroke(key: str, modifiers: int) -> list[Command]:
    text = {"Enter": "\r", "Space": " "}.get(key, key if len(key) == 1 else "")
    if modifiers & ~MODIFIER_BITS["Shift"]:
        text = ""
    plain = UNSHIFTED.get(key, key)
    if len(plain) == 1 and plain.isascii() and plain.isalnum():
        code, number = f"{'Digit' if plain.isdigit() else 'Key'}{plain.upper()}", ord(plain.upper())
    else:
        code, number = PUNCTUATION.get(plain, (key if key in CODES else "", CODES.get(key, 0)))
    event = {
        "key": " " if key == "Space" else key,
        "code": code,
        "windowsVirtualKeyCode": number,
        "modifiers": modifiers,
    }
    down: dict[str, Any] = {"type": "keyDown", "text": text} if text else {"type": "rawKeyDown"}
    if modifiers == MODIFIER_BITS["Meta"] and key in EDITS:
        down["commands"] = [EDITS[key]]
    return [("Input.dispatchKeyEvent", event | down), ("Input.dispatchKeyEvent", event | {"type": "keyUp"})]
