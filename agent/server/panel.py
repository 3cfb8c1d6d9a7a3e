"""One side panel's connection: its jobs run in turn, on a thread of their own."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property

from sic.agent.errors import StepError
from sic.agent.finding.service import Service
from sic.agent.server import scripts
from sic.agent.server.jobs import JOBS, Jobs
from sic.agent.server.relay import Stopped, WebsocketRelay
from sic.agent.server.requests import Message, error, error_for

SIGNALS = ("reply", "event", "stop")
PANEL_MESSAGES = (*SIGNALS, "ping", "script", "do", "pick", "picture", "teach", "harvest")
MAX_JOBS = 32


class Panel:
    def __init__(self, service: Service, send: Callable[[Message], Awaitable[None]]) -> None:
        self._service, self._send = service, send
        self._event_loop = asyncio.get_running_loop()
        self._relay = WebsocketRelay(self._post)
        self._thread = ThreadPoolExecutor(1, "sic-panel")
        self._waiting: set[asyncio.Future[None]] = set()
        self._stops = 0

    @cached_property
    def _jobs(self) -> Jobs:
        return Jobs(self._service, self._relay, self._post)

    async def receive(self, message: Message) -> None:
        if message["type"] in SIGNALS:
            self._stops += message["type"] == "stop"
            self._relay.receive(message)
        elif message["type"] in ("ping", "script"):
            await self._send(self._at_once(message) | {"id": message.get("id")})
        elif len(self._waiting) >= MAX_JOBS:
            await self._send(error("busy", "Too many steps are waiting.") | {"id": message.get("id")})
        else:
            job = self._event_loop.run_in_executor(self._thread, self._run, message, self._stops)
            self._waiting.add(job)
            job.add_done_callback(self._waiting.discard)

    def _at_once(self, message: Message) -> Message:
        """These need no tab, so they need not wait for the job in hand."""
        try:
            return {"type": "pong"} if message["type"] == "ping" else scripts.answer(message, self._service.settings)
        except Exception as problem:
            return error_for(problem)

    async def close(self) -> None:
        await self.receive({"type": "stop"})
        await asyncio.gather(*self._waiting, return_exceptions=True)
        self._thread.shutdown(wait=False)

    def _post(self, message: Message) -> None:
        asyncio.run_coroutine_threadsafe(self._send(message), self._event_loop)  # type: ignore[arg-type]

    def _run(self, message: Message, stops_before: int) -> None:
        # Stop ends the jobs that were waiting too, but not those asked for since.
        self._relay.stopped = False
        self._relay.stopped |= self._stops != stops_before
        try:
            reply = {"type": "finished", **self._jobs.run(JOBS.validate_python(message))}
        except Stopped:
            reply = error("stopped", "Stopped.")
        except StepError as problem:
            reply = error("step_failed", str(problem))
        except Exception as problem:
            reply = error_for(problem)
        self._post(reply | {"id": message.get("id")})
