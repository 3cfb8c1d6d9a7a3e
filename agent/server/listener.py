"""The websocket server: who may connect, and how requests take turns."""

import asyncio
import json
import re
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from http import HTTPStatus
from typing import Any

from pydantic_core import from_json
from websockets import CloseCode, ConnectionClosed, Request, Response
from websockets.asyncio.server import ServerConnection, serve

from sic.agent.finding.service import Service
from sic.agent.server import requests
from sic.agent.server.messages import PROTOCOL
from sic.agent.server.panel import PANEL_MESSAGES, Panel
from sic.agent.server.requests import Message, error, error_for
from sic.grounding.errors import SicError
from sic.recorder.store.home import is_token

MAX_MESSAGE = 48 * 2**20
MAX_HELLO = 4096
MAX_CONNECTIONS = 128
MAX_WAITING = 48
MAX_WAITING_BYTES = 128 * 2**20
HELLO_SECONDS = SEND_SECONDS = 10
HEALTH_SECONDS = 1.5
EXTENSION_ORIGIN = re.compile(r"chrome-extension://[a-p]{32}")


class Server:
    def __init__(self, service: Service, token: str) -> None:
        self._service, self._token = service, token
        # The models use every core, so a second worker only covers the first one's waits for I/O.
        self._workers = ThreadPoolExecutor(2, "sic")
        # Requests that record have workers of their own, so that a locked database holds up no others.
        self._recording_workers = ThreadPoolExecutor(2, "sic-recording")
        self._store_check: asyncio.Task[bool] | None = None
        self._connections = self._waiting = self._waiting_bytes = 0
        self._stopping = False

    @asynccontextmanager
    async def running(self, port: int) -> AsyncIterator[int]:
        """Yields the port. On leaving, answers the requests in flight before it closes."""
        async with serve(
            self._converse,
            "127.0.0.1",
            port,
            process_request=self._screen,
            max_size=MAX_HELLO,
            max_queue=1,
            compression=None,
            # A client that sends ahead has its pongs queued behind its own requests.
            ping_timeout=None,
            close_timeout=2,
            server_header=None,
        ) as server:
            yield next(iter(server.sockets)).getsockname()[1]
            self._stopping = True
            while self._waiting:
                await asyncio.sleep(0.02)
        self._workers.shutdown()
        self._recording_workers.shutdown()

    async def _screen(self, connection: ServerConnection, request: Request) -> Response | None:
        if request.path == "/health":
            trouble = await self._trouble()
            return connection.respond(HTTPStatus.SERVICE_UNAVAILABLE if trouble else HTTPStatus.OK, trouble or "ok\n")
        if not all(EXTENSION_ORIGIN.fullmatch(origin) for origin in request.headers.get_all("Origin")):
            return connection.respond(HTTPStatus.FORBIDDEN, "Web pages may not connect. Send no Origin header.\n")
        if self._connections >= MAX_CONNECTIONS:
            return connection.respond(HTTPStatus.SERVICE_UNAVAILABLE, f"The limit is {MAX_CONNECTIONS} connections.\n")
        return None

    async def _trouble(self) -> str | None:
        if self._stopping:
            return "stopping\n"
        if not self._service.settings.record:
            return None
        # Callers need no token, so however many there are, they share one check.
        if not self._store_check or self._store_check.done():
            self._store_check = asyncio.create_task(asyncio.to_thread(self._can_record))
        done, _ = await asyncio.wait([self._store_check], timeout=HEALTH_SECONDS * 2)
        return None if done and done.pop().result() else "the database is locked or cannot be reached\n"

    def _can_record(self) -> bool:
        try:
            with self._service.store.database.writing(HEALTH_SECONDS):
                return True
        except SicError:
            return False

    async def _converse(self, connection: ServerConnection) -> None:
        async def send(message: Message) -> None:
            await asyncio.wait_for(connection.send(json.dumps(message)), SEND_SECONDS)

        self._connections += 1
        panel = Panel(self._service, send)
        try:
            with suppress(ConnectionClosed, TimeoutError):
                hello = _parse(await asyncio.wait_for(connection.recv(), HELLO_SECONDS))
                if (
                    isinstance(hello, str)
                    or hello.get("type") != "hello"
                    or not is_token(hello.get("token"), self._token)
                ):
                    await send(
                        error(
                            "unauthorized", 'Start with {"type": "hello", "token": ...}. `sic token` prints the token.'
                        )
                    )
                    await connection.close(CloseCode.POLICY_VIOLATION, "unauthorized")
                    return
                connection.protocol.max_message_size = MAX_MESSAGE
                await send({"type": "ready", "protocol": PROTOCOL, "model": self._service.model})
                # One request at a time from each client keeps the queue fair.
                async for text in connection:
                    await self._handle(text, send, panel)
        finally:
            self._connections -= 1
            await panel.close()

    async def _handle(self, text: str | bytes, send: Any, panel: Panel) -> None:
        message = _parse(text)
        if isinstance(message, str):
            await send(error("bad_json", message) | {"id": None})
            return
        tag = {"id": message.get("id")}
        if message.get("type") in PANEL_MESSAGES:
            await panel.receive(message)
        elif self._stopping or self._waiting >= MAX_WAITING or self._waiting_bytes + len(text) > MAX_WAITING_BYTES:
            await send(error("busy", "The server is busy or stopping. Try again shortly.") | tag)
        else:
            self._waiting, self._waiting_bytes = self._waiting + 1, self._waiting_bytes + len(text)
            workers = self._recording_workers if _may_record(message) else self._workers
            try:
                await send(await asyncio.wrap_future(workers.submit(self._answer, message)) | tag)
            finally:
                self._waiting, self._waiting_bytes = self._waiting - 1, self._waiting_bytes - len(text)

    def _answer(self, message: Message) -> Message:
        try:
            return requests.answer(self._service, message)
        except Exception as problem:
            return error_for(problem)


def _may_record(message: Message) -> bool:
    return message.get("type") != "read" and (message.get("type"), message.get("record")) != ("ground", False)


def _parse(text: str | bytes) -> Message | str:
    """The message, or what is wrong with it."""
    if isinstance(text, bytes):
        return "Messages are JSON text, with the image in base64. This one was binary."
    try:
        message = from_json(text, allow_inf_nan=False, cache_strings=False)
    except ValueError as problem:
        return f"The message is not valid JSON: {problem}"
    return message if isinstance(message, dict) else "The message must be a JSON object."
