"""Grounds and records through a running `sic serve`."""

import base64
import json
import threading
import time
from contextlib import suppress
from typing import Any

from websockets import ConnectionClosed, WebSocketException
from websockets.sync.client import ClientConnection, connect

from sic.grounding.boxes import Box
from sic.grounding.errors import SicError
from sic.grounding.language.instruction import Instruction
from sic.grounding.screen import Answer, Element, Target
from sic.grounding.settings import Settings
from sic.recorder.store.home import token
from sic.recorder.store.records import Capture

REPLY_SECONDS, ATTEMPTS = 120, 5


class RemoteService:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._lock = threading.Lock()
        self._socket = self._connect()

    def ground(self, capture: Capture, instruction: Instruction, within: Box | None = None) -> Answer:
        reply = self._ask(
            "ground",
            capture,
            instruction=instruction.query,
            within=within,
            record=False,
            method=self.settings.method,
        )
        candidates = [Target(tuple(c["bbox"]), c["confidence"], c["category"], c["text"]) for c in reply["candidates"]]
        return Answer(reply["method"], candidates, reply.get("reason"))

    def read(self, capture: Capture) -> list[Element]:
        return [
            Element(e["id"], e["category"], e["text"], tuple(e["bbox"])) for e in self._ask("read", capture)["elements"]
        ]

    def record(self, capture: Capture, instruction: Instruction, answer: Answer) -> int | None:
        if not self.settings.record:
            return None
        given = {"confidence": answer.candidates[0].confidence if answer.candidates else 0} | answer.as_json()
        record: int | None = self._ask("record", capture, instruction=instruction.text, url=capture.url, **given)[
            "record"
        ]
        return record

    def _connect(self) -> ClientConnection:
        try:
            socket = connect(str(self.settings.server), compression=None, max_size=None, proxy=None, ping_interval=None)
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
                self._socket.close()
                self._socket = self._connect()
        raise SicError("busy", f"{self.settings.server} is too busy to answer.")


def _checked(reply: Any) -> Any:
    if reply["type"] == "error":
        raise SicError(reply["code"], reply["message"])
    return reply
