"""Carries DevTools commands from a step's thread to the extension, and its replies and events back."""

import threading
from collections.abc import Callable
from itertools import count
from typing import Any

from sic.agent.devtools_browser import Command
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
        self.answered: bool | None = None
        self.attachments = 0
        self.stopped = False
        self._woken = False
        self._numbers = count(1)
        self._replies: dict[Any, Message | None] = {}
        self._changed = threading.Condition()

    def send(self, commands: list[Command], session: str | None = None) -> Any:
        needs_page = not commands[0][0].startswith("Tab.")
        number = next(self._numbers)
        with self._changed:
            self._check(needs_page)
            self._replies[number] = None
            self._post({"type": "call", "call": number, "commands": commands, "session": session})
            self._changed.wait_for(
                lambda: self._replies[number] or self.stopped or (self.dialog and needs_page), REPLY_SECONDS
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
                case {
                    "method": "Target.attachedToTarget",
                    "params": {"sessionId": str(session), "targetInfo": {"targetId": str(frame)}},
                }:
                    self.sessions[frame] = session
                case {"method": "Target.detachedFromTarget", "params": {"sessionId": str(gone)}}:
                    self.sessions = {frame: session for frame, session in self.sessions.items() if session != gone}
                case {"method": "Page.javascriptDialogOpening", "params": {"message": str()} as dialog}:
                    self.dialog = dialog
                case {"method": "Page.javascriptDialogClosed", "params": {"result": bool(accepted)}}:
                    self.dialog, self.answered = None, accepted
                case {"method": "Runtime.bindingCalled"}:
                    self._woken = True
            self._changed.notify_all()
