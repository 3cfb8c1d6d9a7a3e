"""Serves the review page on loopback. Everything but the empty page needs the token."""

import json
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from sic.grounding.errors import SicError, first_problem
from sic.recorder.review.desk import Change, Desk, Query
from sic.recorder.store.home import is_token
from sic.recorder.store.records import Store

PAGES = {
    "/": ("index.html", "text/html"),
    "/review.js": ("review.js", "text/javascript"),
    "/review.css": ("review.css", "text/css"),
}
POLICY = "default-src 'self'; img-src blob: data:; frame-ancestors 'none'"
MAX_BODY = 16_384


class ReviewServer(ThreadingHTTPServer):
    def __init__(self, store: Store, token: str, port: int = 0) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.desk, self.token = Desk(store), token


class _Handler(BaseHTTPRequestHandler):
    server: ReviewServer
    timeout = 30

    def do_GET(self) -> None:
        if self.path in PAGES:
            name, kind = PAGES[self.path]
            self._send(HTTPStatus.OK, Path(__file__).with_name(name).read_bytes(), f"{kind}; charset=utf-8")
        else:
            self.do_POST()

    def do_POST(self) -> None:
        if not is_token(self.headers.get("X-Token"), self.server.token):
            self._send_json({"message": "Open the address that `sic review` printed."}, HTTPStatus.UNAUTHORIZED)
            return
        try:
            self._answer(self.rfile.read(min(max(int(self.headers.get("Content-Length", 0)), 0), MAX_BODY)))
        except ValidationError as error:
            self._send_json({"message": first_problem(error)}, HTTPStatus.BAD_REQUEST)
        except (SicError, ValueError) as error:
            self._send_json({"message": str(error)}, HTTPStatus.BAD_REQUEST)

    def _answer(self, body: bytes) -> None:
        desk = self.server.desk
        match self.command, self.path.split("/")[1:]:
            case "POST", ["records"]:
                self._send_json(desk.records(Query.model_validate_json(body)))
            case "POST", ["change"]:
                self._send_json(desk.change(Change.model_validate_json(body)))
            case "POST", ["undo"]:
                self._send_json(desk.undo())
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
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """A line for each key pressed would only be noise."""
