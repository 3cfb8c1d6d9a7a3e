"""What the side panel asks to have done in a tab: a sentence, a correction, a lesson or a harvest."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Annotated, Literal

from pydantic import BaseModel, Field, FiniteFloat, TypeAdapter

from sic.agent.browsers.devtools import DevtoolsBackend
from sic.agent.errors import StepError
from sic.agent.finding.service import Service
from sic.agent.server.correcting import Corrector
from sic.agent.server.harvesting import harvest
from sic.agent.server.lending import Lent
from sic.agent.server.relay import WebsocketRelay
from sic.agent.server.requests import Message
from sic.agent.server.teaching import Teacher
from sic.agent.steps import actions
from sic.agent.steps.loop import Loop
from sic.agent.steps.results import StepResult
from sic.grounding.language import steps
from sic.grounding.language.phrases import Reference
from sic.grounding.matching import needs
from sic.grounding.scene import Node

# Someone is watching, and would rather be asked than wait.
TIMEOUT_MS = 2500


class Do(BaseModel):
    type: Literal["do"]
    id: int
    sentence: str
    preview: bool = False
    secrets: dict[str, str] = {}
    files: dict[str, str] = {}
    """The content of each, in base64, under the name that the sentence gives it."""


class Pick(BaseModel):
    type: Literal["pick"]
    id: int
    step: str
    candidate: Annotated[int, Field(ge=0)] | None = None
    shares: tuple[FiniteFloat, FiniteFloat] | None = None
    """A point of the step's screenshot, from 0 to 1. With neither, the user points at the page."""


class Picture(BaseModel):
    type: Literal["picture"]
    step: str


class Watch(BaseModel):
    type: Literal["teach", "harvest"]
    id: int


Job = Do | Pick | Picture | Watch
JOBS = TypeAdapter[Job](Annotated[Job, Field(discriminator="type")])


class Jobs:
    def __init__(self, service: Service, relay: WebsocketRelay, post: Callable[[Message], None]) -> None:
        self._service, self._post = service, post
        self._backend = DevtoolsBackend(relay)
        self._loop = Loop(self._backend, service, {})
        self._lent = Lent(self._loop.values)
        self._loop.stage.files = self._lent.file
        self._corrector = Corrector(self._loop, self._backend, service)

    def run(self, job: Job) -> Message:
        loop = self._loop
        if isinstance(job, Picture):
            return self._corrector.picture(job.step)
        if isinstance(job, Pick) and job.shares:
            return self._corrector.on_screenshot(job.step, job.shares)
        if isinstance(job, Do) and not job.preview:
            self._lent.take(job.secrets, job.files)
            if lacking := self._lent.lacking(job.sentence, loop.stage.wording):
                return {"needs": lacking}
        loop.listen(lambda result: self._report(job.id, result))
        with loop.sentence(timeout=TIMEOUT_MS):
            if isinstance(job, Pick):
                return self._corrector.on_page(job.step, job.candidate)
            if isinstance(job, Do):
                self._preview(job.sentence) if job.preview else loop.do(job.sentence)
            elif job.type == "harvest":
                return harvest(loop.stage, self._service)
            else:
                Teacher(
                    loop.stage, self._backend, self._service, lambda said: self._post(said | {"id": job.id})
                ).watch()
        return {}

    def _preview(self, sentence: str) -> None:
        loop, stage = self._loop, self._loop.stage
        waiting, found = list(stage.wording.parse(sentence)), list[Node]()

        def show(step: steps.Step, target: Reference) -> None:
            wanted = stage.wanted(
                target, needs.need_of(step), "click {}" if isinstance(step, steps.Click) else "find {}"
            )
            found.append(stage.timer.retry(lambda: stage.find(wanted))[0].node)
            stage.note(stage.page.aim(found[-1]) if found[-1].handle else None)
            stage.page.release(found[-1])

        loop.undone = []
        while waiting:
            if isinstance(step := waiting.pop(0), steps.Either):
                stage.begin()
                waiting[:0] = actions.reading_of(stage, step)
            elif target := steps.target_of(step):
                loop.step(step.said, partial(show, step, target), is_done=False)
        if not found:
            raise StepError("This sentence names nothing to show.")
        self._corrector.mark(found, "preview")

    def _report(self, job: int, result: StepResult) -> None:
        shown = self._corrector.remember(result)
        with suppress(StepError):
            self._corrector.mark(shown.nodes, "choices" if result.error else "done")
        self._post({"type": "step", "id": job, **shown.message})
