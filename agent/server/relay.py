"""Carries DevTools commands from a step's thread to the extension, and its replies and events back."""

import threading
from collections.abc import Callable
from itertools import count
from typing import Any

from sic.agent.browsers.devtools import Command
from sic.agent.browsers.traffic import Traffic
from sic.agent.errors import DialogOpen, NotYet, StepError
from sic.agent.server.requests import Message

REPLY_SECONDS = 20


class Stopped(Exception):
    """The user pressed Stop, or the panel went away."""


class WebsocketRelay:
    def __init__(self, post: Callable[[Message], None]) -> None:
        self._post = post
        self.dialog: dict[str, Any] | None = None
        self.sessions: dict[str, str] = {}
        self.answers: list[tuple[bool, str | None]] = []
        """For each dialog that has closed, whether it was accepted, and what a prompt was told."""
        self.wants_check = self.page_travelled = False
        self.attachments = 0
        self.traffic, self.main_id = Traffic(), ""
        self.downloads: list[str] = []
        self.stopped = False
        self._woken = False
        self._numbers = count(1)
        self._replies: dict[Any, Message | None] = {}
        self._changed = threading.Condition()

    def send(self, commands: list[Command], session: str | None = None, seconds: float = REPLY_SECONDS) -> Any:
        needs_page = not commands[0][0].startswith("Tab.")
        number = next(self._numbers)
        with self._changed:
            self._check(needs_page)
            self._replies[number] = None
            self._post({"type": "call", "call": number, "commands": commands, "session": session})
            self._changed.wait_for(
                lambda: self._replies[number] or self.stopped or (self.dialog and needs_page), seconds
            )
            if not (reply := self._replies.pop(number)):
                self._check(needs_page)
                raise StepError("The tab does not answer. Bring it to the front, and try again.")
        if "error" in reply:
            raise (StepError if reply.get("final") else NotYet)(str(reply["error"]))
        return reply.get("result")

    def pause(self, seconds: float) -> None:
        """Ends early when the page calls for attention."""
        with self._changed:
            self._changed.wait_for(lambda: self.stopped or self._woken, seconds)
            self._woken = False
            self._check(needs_page=False)

    def _check(self, needs_page: bool) -> None:
        if self.stopped:
            raise Stopped
        if self.dialog and needs_page:
            raise DialogOpen(self.dialog["message"])

    def receive(self, message: Message) -> None:
        with self._changed:
            match message:
                case {"type": "reply", "call": int(number)} if number in self._replies:
                    self._replies[number] = message
                case {"type": "stop"}:
                    self.stopped = True
                case {"method": "Tab.attached"}:
                    self.attachments, self.sessions, self.dialog = self.attachments + 1, {}, None
                    self.traffic.forget()
                case {
                    "method": "Target.attachedToTarget",
                    "params": {"sessionId": str(session), "targetInfo": {"targetId": str(frame)}},
                }:
                    self.sessions[frame] = session
                case {"method": "Target.detachedFromTarget", "params": {"sessionId": str(gone)}}:
                    self.sessions = {frame: session for frame, session in self.sessions.items() if session != gone}
                case {"method": "Page.javascriptDialogOpening", "params": {"message": str()} as dialog}:
                    self.dialog = dialog
                case {"method": "Page.javascriptDialogClosed", "params": {"result": bool(accepted)} as closed}:
                    is_prompt = accepted and (self.dialog or {}).get("type") == "prompt"
                    self.answers = [
                        *self.answers[-9:],
                        (accepted, str(closed.get("userInput", "")) if is_prompt else None),
                    ]
                    self.dialog = None
                case {"method": "Teach.check", "params": {"on": bool(on)}}:
                    self.wants_check, self._woken = on, True
                case {"method": "Network.requestWillBeSent", "params": {"requestId": str(request)} as sent}:
                    kind = str(sent.get("type"))
                    is_navigation = kind == "Document" and sent.get("frameId") == self.main_id
                    self.traffic.started(request, kind, str(sent.get("url")), is_navigation)
                case {
                    "method": "Network.loadingFinished" | "Network.loadingFailed",
                    "params": {"requestId": str(request)},
                }:
                    self.traffic.ended(request)
                case {"method": "Page.domContentEventFired"}:
                    self.traffic.arrived()
                case {"method": "Page.downloadWillBegin", "params": {"suggestedFilename": str(name)}}:
                    self.downloads.append(name)
                case {"method": "Runtime.bindingCalled", "params": {"payload": payload}}:
                    self.page_travelled |= payload == "travel"
                    self._woken = True
            self._changed.notify_all()
