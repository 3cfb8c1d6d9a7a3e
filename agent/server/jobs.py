"""What the side panel asks for: do a sentence, or save a script."""

from collections.abc import Callable
from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter

from sic.agent.browsers.devtools import DevtoolsBackend
from sic.agent.finding.service import Service
from sic.agent.server.relay import WebsocketRelay
from sic.agent.server.requests import Message
from sic.agent.server.scripts import script
from sic.agent.steps.loop import Loop
from sic.agent.steps.results import StepResult

# Someone is watching, and would rather be asked than wait.
TIMEOUT_MS = 2500


class Do(BaseModel):
    type: Literal["do"]
    id: int
    sentence: str


class Script(BaseModel):
    type: Literal["script"]
    format: Literal["steps", "pytest"]
    steps: list[str]


Job = Do | Script
JOBS = TypeAdapter[Job](Annotated[Job, Field(discriminator="type")])


class Jobs:
    def __init__(self, service: Service, relay: WebsocketRelay, post: Callable[[Message], None]) -> None:
        self._post = post
        self._loop = Loop(DevtoolsBackend(relay), service, {})

    def run(self, job: Job) -> Message:
        if isinstance(job, Script):
            return {"text": script(job.steps, job.format)}
        self._loop.listen(lambda result: self._report(job.id, result))
        with self._loop.sentence(timeout=TIMEOUT_MS):
            self._loop.do(job.sentence)
        return {}

    def _report(self, job: int, result: StepResult) -> None:
        target = result.target and result.target.as_json()
        step = {"text": result.words, "error": result.error, "record": result.record, "target": target}
        self._post({"type": "step", "id": job, "candidates": [], **step})
