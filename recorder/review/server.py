"""Serves the review page on loopback. Everything but the empty page needs the token."""

import json
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import unquote

from pydantic import BaseModel, Field, ValidationError

from sic.grounding.errors import SicError, first_problem
from sic.recorder.review.desk import Change, Desk
from sic.recorder.review.queries import PAGE_SIZE, Query, RecordId
from sic.recorder.store.home import is_token
from sic.recorder.store.records import Store

KINDS = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}
FOLDER = Path(__file__).parent
FILES = {"/": FOLDER / "index.html"} | {f"/{file.name}": file for file in FOLDER.iterdir() if file.suffix in KINDS}
POLICY = "default-src 'self'; img-src blob: data:; frame-ancestors 'none'"
MAX_BODY = 262_144


class FromTab(BaseModel):
    tab: str = Field(max_length=64)
    """Each browser tab has its own undo."""


class Changes(FromTab):
    changes: list[Change] = Field(max_length=PAGE_SIZE)


class Wanted(BaseModel):
    ids: Annotated[list[RecordId], Field(max_length=4 * PAGE_SIZE)]


class ReviewServer(ThreadingHTTPServer):
    request_queue_size = 64  # the page asks for all its modules at once

    def __init__(self, store: Store, token: str, port: int = 0) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.desk, self.token = Desk(store), token


class _Handler(BaseHTTPRequestHandler):
    server: ReviewServer
    timeout = 30

    def do_GET(self) -> None:
        if file := FILES.get(self.path.partition("?")[0]):
            self._send(HTTPStatus.OK, file.read_bytes(), f"{KINDS[file.suffix]}; charset=utf-8")
        else:
            self.do_POST()

    def do_POST(self) -> None:
        try:
            # Closing with the body unread would reset the connection, and lose the refusal.
            body = self.rfile.read(min(max(int(self.headers.get("Content-Length", 0)), 0), MAX_BODY))
            if is_token(unquote(self.headers.get("X-Token", "")), self.server.token):
                self._answer(body)
            else:
                self._send_json({"message": "Open the address that `sic review` printed."}, HTTPStatus.UNAUTHORIZED)
        except ValidationError as error:
            self._send_json({"message": first_problem(error)}, HTTPStatus.BAD_REQUEST)
        except (SicError, ValueError) as error:
            self._send_json({"message": str(error)}, HTTPStatus.BAD_REQUEST)

    def _answer(self, body: bytes) -> None:
        desk = self.server.desk
        match self.command, self.path.split("/")[1:]:
            case "POST", ["queue"]:
                self._send_json(desk.records(Query.model_validate_json(body)))
            case "POST", ["entries"]:
                self._send_json(desk.entries(Wanted.model_validate_json(body).ids))
            case "POST", ["change"]:
                asked = Changes.model_validate_json(body)
                self._send_json(desk.change(*asked.changes, tab=asked.tab))
            case "POST", ["undo"]:
                self._send_json(desk.undo(FromTab.model_validate_json(body).tab))
            case _, ["summary"]:
                self._send_json(desk.summary())
            case _, ["screenshot", sha256] if screenshot := desk.screenshot(sha256):
                self._send(HTTPStatus.OK, screenshot.data, f"image/{screenshot.format}")
            case _:
                self._send_json({"message": "Not found."}, HTTPStatus.NOT_FOUND)

    def _send_json(self, value: object, status: HTTPStatus = HTTPStatus.OK) -> None:
        self._send(status, json.dumps(value).encode(), "application/json")

    def _send(self, status: HTTPStatus, body: bytes, kind: str) -> None:
        self.send_response(status)
        headers = {
            "Content-Type": kind,
            "Content-Length": len(body),
            "Content-Security-Policy": POLICY,
            "Cache-Control": "no-store",
        }
        for name, value in headers.items():
            self.send_header(name, str(value))
        with suppress(ConnectionError):  # the tab was reloaded or closed
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """A line for each key pressed would only be noise."""
