"""The extension's back end: a tab at the other end of the websocket, driven by DevTools commands."""

import base64
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Protocol

from sic.agent.browser import Button
from sic.agent.errors import DialogOpen, NotYet, StepError
from sic.agent.keys import CODES
from sic.grounding.boxes import Point
from sic.recorder.probe import probe
from sic.recorder.probe.closed_roots import reveal_closed_roots

# The probe runs in a JavaScript world of its own, out of the page's reach.
WORLD = "sic"
MODIFIER_BITS = {"Alt": 1, "Control": 2, "Meta": 4, "Shift": 8}
AUTO_ATTACH = {"autoAttach": True, "flatten": True, "waitForDebuggerOnStart": False, "filter": [{"type": "iframe"}]}
# The probe stays in each document as this function, so that it is sent and parsed only once.
RUNNER = "(expression, args) => (lookAfresh(), eval(expression))"
GONE = re.compile("Cannot find context|Could not find object")
Command = tuple[str, dict[str, Any]]


class Relay(Protocol):
    dialog: dict[str, Any] | None
    answered: bool | None
    """Whether the last dialog was accepted."""
    stopped: bool
    sessions: dict[str, str]
    """The session of each frame that has a process of its own."""
    attachments: int
    """Grows each time that the extension attaches to a tab afresh."""

    def send(self, commands: list[Command], session: str | None = None) -> Any:
        """Runs the commands in order, and returns the last one's result."""

    def pause(self, seconds: float) -> None: ...


class DevtoolsBrowser:
    origin = "extension"

    def __init__(self, relay: Relay) -> None:
        self.relay = relay
        self._attachment, self._main_id = -1, ""
        self._prepared: set[str | None] = set()
        self._is_marked = False
        self.runners: dict[str, str] = {}
        """For each frame, the handle of its RUNNER."""

    def send(self, method: str, params: dict[str, Any] | None = None, session: str | None = None) -> Any:
        return self.relay.send([(method, params or {})], session)

    @contextmanager
    def working(self) -> Iterator[None]:
        self.send("Tab.attach")
        if not self.relay.dialog:
            self.main_frame()
        yield

    def main_frame(self) -> "DevtoolsFrame":
        if self._attachment != self.relay.attachments:
            self._prepared, self.runners = set(), {}
            self._main_id = self.send("Page.getFrameTree")["frameTree"]["frame"]["id"]
            self._attachment = self.relay.attachments
        frame = self.frame(self._main_id, None)
        if self._is_marked:
            # Every look at the page starts here, so no mark is ever seen or read.
            self._is_marked = False
            frame.probe("clearMarks()")
        return frame

    def frame(self, frame_id: str, session: str | None) -> "DevtoolsFrame":
        if session not in self._prepared:
            self.relay.send([("Page.enable", {}), ("Target.setAutoAttach", AUTO_ATTACH)], session)
            self._prepared.add(session)
        return DevtoolsFrame(self, frame_id, session)

    def world(self, frame: "DevtoolsFrame") -> int:
        # Asked each time: after a navigation, the old number may belong to another context.
        made = self.send("Page.createIsolatedWorld", {"frameId": frame.id, "worldName": WORLD}, frame.session)
        return int(made["executionContextId"])

    def mark(self, expression: str, *args: Any) -> "DevtoolsFrame":
        """Draws on the page, until it is next looked at."""
        frame = self.main_frame()
        self._is_marked = True
        frame.probe(expression, *args)
        return frame

    def screenshot(self) -> bytes:
        self.main_frame()
        return base64.b64decode(self.send("Page.captureScreenshot", {"optimizeForSpeed": True})["data"])

    def move(self, point: Point, steps: int = 1) -> None:
        self.relay.send([_mouse("mouseMoved", point)])

    def click(self, point: Point, button: Button = "left", count: int = 1) -> None:
        presses = (
            _mouse(kind, point, button=button, clickCount=number)
            for number in range(1, count + 1)
            for kind in ("mousePressed", "mouseReleased")
        )
        self.relay.send([_mouse("mouseMoved", point), *presses])

    def drag(self, start: Point, end: Point) -> None:
        path = [
            (start[0] + (end[0] - start[0]) * n / 12, start[1] + (end[1] - start[1]) * n / 12) for n in range(1, 13)
        ]
        self.relay.send([_mouse("mouseMoved", start), _mouse("mousePressed", start, button="left", clickCount=1)])
        for point in path:
            self.relay.send([_mouse("mouseMoved", point, button="left", buttons=1)])
        self.relay.send([_mouse("mouseReleased", end, button="left", clickCount=1)])

    def type(self, text: str) -> None:
        if len(text) <= 200 and text.isascii() and text.isprintable():
            self.relay.send([event for character in text for event in _keystroke(character, 0)])
        else:
            self.send("Input.insertText", {"text": text})

    def press(self, chord: str) -> None:
        *held, key = chord.replace("++", "+\0").split("+")
        self.relay.send(_keystroke(key.replace("\0", "+"), sum(MODIFIER_BITS[name] for name in held)))

    def open(self, url: str, seconds: float) -> None:
        if problem := self.send("Page.navigate", {"url": url}).get("errorText"):
            raise StepError(f"The page did not open: {problem}")
        self._await_load(seconds)

    def travel(self, way: Literal["back", "forward", "reload"], seconds: float) -> None:
        before = self.main_frame().probe("[performance.timeOrigin, location.href]")
        if way == "reload":
            self.send("Page.reload")
        else:
            history = self.send("Page.getNavigationHistory")
            index = history["currentIndex"] + (1 if way == "forward" else -1)
            if not 0 <= index < len(history["entries"]):
                raise StepError(f"There is no page to go {way} to.")
            self.send("Page.navigateToHistoryEntry", {"entryId": history["entries"][index]["id"]})
        self._await_load(seconds, before)

    def _await_load(self, seconds: float, left: object = None) -> None:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            with suppress(NotYet):
                if self.main_frame().probe("[performance.timeOrigin, location.href]") != left and not self.is_loading():
                    return
            self.pause(0.05)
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

    def is_loading(self) -> bool:
        return bool(self.main_frame().probe("document.readyState") != "complete")

    def pause(self, seconds: float) -> None:
        self.relay.pause(seconds)


@dataclass(frozen=True)
class DevtoolsFrame:
    browser: DevtoolsBrowser
    id: str
    session: str | None

    def _send(self, method: str, params: dict[str, Any]) -> Any:
        return self.browser.send(method, params, self.session)

    def _evaluate(self, expression: str, args: tuple[Any, ...], by_value: bool) -> Any:
        call = {
            "functionDeclaration": "function (...given) { return this(...given) }",
            "arguments": [{"value": expression}, {"value": args}],
            "returnByValue": by_value,
        }
        try:
            outcome = self._send("Runtime.callFunctionOn", call | {"objectId": self._runner()})
        except NotYet as problem:
            if not (GONE.search(str(problem)) and self.browser.runners.pop(self.id, None)):
                raise
            outcome = self._send("Runtime.callFunctionOn", call | {"objectId": self._runner()})
        return self._result(outcome).get("value" if by_value else "objectId")

    def _runner(self) -> str:
        if self.id not in self.browser.runners:
            request = {"expression": f"({probe(RUNNER)})()", "contextId": self.browser.world(self)}
            self.browser.runners[self.id] = self._result(self._send("Runtime.evaluate", request))["objectId"]
        return self.browser.runners[self.id]

    @staticmethod
    def _result(outcome: dict[str, Any]) -> Any:
        if "exceptionDetails" in outcome:
            raise NotYet(outcome["result"].get("description", "The page changed.").splitlines()[0])
        return outcome["result"]

    def probe(self, expression: str, *args: Any) -> Any:
        return self._evaluate(expression, args, by_value=True)

    def child(self, expression: str, *args: Any) -> "DevtoolsFrame | None":
        handle = self._evaluate(expression, args, by_value=False)
        frame_id = handle and self._send("DOM.describeNode", {"objectId": handle})["node"].get("frameId")
        return (
            self.browser.frame(frame_id, self.browser.relay.sessions.get(frame_id, self.session)) if frame_id else None
        )

    def open_closed_roots(self) -> bool:
        return reveal_closed_roots(self._send, self.browser.world(self))

    def set_files(self, expression: str, paths: list[Path]) -> None:
        handle = self._evaluate(expression, (), by_value=False)
        try:
            self._send("DOM.setFileInputFiles", {"objectId": handle, "files": list(map(str, paths))})
        except NotYet as refusal:
            raise StepError(
                f'{refusal}. Uploads need "Allow access to file URLs" in the extension\'s details.'
            ) from None


def _mouse(kind: str, point: Point, **more: Any) -> Command:
    return "Input.dispatchMouseEvent", {"type": kind, "x": point[0], "y": point[1], **more}


def _keystroke(key: str, modifiers: int) -> list[Command]:
    text = {"Enter": "\r", "Space": " "}.get(key, key if len(key) == 1 else "")
    if modifiers & ~MODIFIER_BITS["Shift"]:
        text = ""
    elif modifiers:
        text = text.upper()
    code = CODES.get(key, ord(key.upper()[0]) if key.isascii() and key.isalnum() else 0)
    event = {"key": " " if key == "Space" else key, "windowsVirtualKeyCode": code, "modifiers": modifiers}
    down = {"type": "keyDown", "text": text} if text else {"type": "rawKeyDown"}
    return [("Input.dispatchKeyEvent", event | down), ("Input.dispatchKeyEvent", event | {"type": "keyUp"})]
