"""Grounds and records through a running `sic serve`."""

import base64
import json
import threading
import time
import weakref
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING, Any

from websockets import ConnectionClosed, WebSocketException
from websockets.sync.client import ClientConnection, connect

from sic.grounding.boxes import Box
from sic.grounding.errors import SicError
from sic.grounding.language.instruction import Instruction
from sic.grounding.screen import Answer, Element, Proposal, Target
from sic.grounding.settings import Method, Settings
from sic.recorder.store.home import token

if TYPE_CHECKING:
    from sic.recorder.store.records import Capture

REPLY_SECONDS, ATTEMPTS = 120, 5


class RemoteService:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._lock = threading.Lock()
        self._connection = ExitStack()
        weakref.finalize(self, self._connection.close)
        self._socket = self._connect()

    def ground(
        self,
        capture: Capture,
        instruction: Instruction,
        within: Box | None = None,
        acting: bool = True,
        method: Method | None = None,
        proposals: Sequence[Proposal] = (),
    ) -> Answer:
        reply = self._ask(
            "ground",
            capture,
            instruction=instruction.query,
            within=within,
            acting=acting,
            record=False,
            method=method or self.settings.method,
            proposals=[{"category": one.category, "text": one.text[:1000], "bbox": one.box} for one in proposals],
        )
        candidates = [Target(tuple(c["bbox"]), c["confidence"], c["category"], c["text"]) for c in reply["candidates"]]
        return Answer(reply["method"], candidates, reply.get("reason"))

    def read(self, capture: Capture) -> list[Element]:
        return [Element.from_json(element) for element in self._ask("read", capture)["elements"]]

    def record(self, capture: Capture, instruction: Instruction, answer: Answer, verified: bool = False) -> int | None:
        if not self.settings.record:
            return None
        given = {"confidence": answer.candidates[0].confidence if answer.candidates else 0} | answer.as_json()
        reply = self._ask("record", capture, instruction=instruction.text, url=capture.url, verified=verified, **given)
        record: int | None = reply["record"]
        return record

    def _connect(self) -> ClientConnection:
        self._connection.close()
        try:
            socket = self._connection.enter_context(
                connect(str(self.settings.server), compression=None, max_size=None, proxy=None, ping_interval=None)
            )
            socket.send(json.dumps({"type": "hello", "token": token(self.settings)}))
            self.model: str = _checked(json.loads(socket.recv(REPLY_SECONDS)))["model"]
        except (OSError, WebSocketException) as error:
            raise SicError(
                "no_server", f"Cannot reach {self.settings.server}: {error}. Is `sic serve` running?"
            ) from None
        return socket

    def _ask(self, kind: str, capture: Capture, **fields: Any) -> Any:
        image = base64.b64encode(capture.image).decode()
        request = json.dumps({"type": kind, "image": image, "scale": capture.scale, **fields})
        with self._lock:
            for attempt in range(ATTEMPTS):
                with suppress(ConnectionClosed, TimeoutError):
                    self._socket.send(request)
                    reply = json.loads(self._socket.recv(REPLY_SECONDS))
                    if reply.get("code") != "busy":
                        return _checked(reply)
                    time.sleep(0.2 * 2**attempt)
                    continue
                self._socket = self._connect()
        raise SicError("busy", f"{self.settings.server} is too busy to answer.")


def _checked(reply: Any) -> Any:
    if reply["type"] == "error":
        raise SicError(reply["code"], reply["message"])
    return reply
