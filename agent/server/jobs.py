"""What the side panel asks for: do a sentence, pick an element, teach, harvest, save a script."""

import hashlib
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, TypeAdapter

from sic.agent.browser import Frame
from sic.agent.devtools_browser import DevtoolsBrowser
from sic.agent.errors import StepError
from sic.agent.finder import Sighting
from sic.agent.finding.service import Service
from sic.agent.loop import Done, Loop
from sic.agent.secrets import from_environment
from sic.agent.server import teaching
from sic.agent.server.relay import WebsocketRelay
from sic.agent.server.requests import Message
from sic.agent.sight import inspect, look, scaled
from sic.agent.steps import Step, parse
from sic.grounding.boxes import holds
from sic.grounding.categories import CONTROLS
from sic.grounding.errors import SicError
from sic.recorder.harvest import sites
from sic.recorder.harvest.harvester import annotate
from sic.recorder.store.records import existing, known
from sic.recorder.store.tables import Status

# Someone is watching, and would rather be asked than wait.
TIMEOUT_MS = 2500
REMEMBERED_STEPS = 20


class Do(BaseModel):
    type: Literal["do"]
    id: int
    sentence: str
    preview: bool = False


class Pick(BaseModel):
    type: Literal["pick"]
    id: int
    step: int
    candidate: Annotated[int, Field(ge=0)] | None = None
    """None has the user point at the page."""


class Watch(BaseModel):
    type: Literal["teach", "harvest"]
    id: int


class Script(BaseModel):
    type: Literal["script"]
    format: Literal["steps", "pytest"]
    steps: list[str]


Job = Do | Pick | Watch | Script
JOBS = TypeAdapter[Job](Annotated[Job, Field(discriminator="type")])


@dataclass(frozen=True)
class Shown:
    """A step whose result the user may yet correct."""

    sighting: Sighting
    record: int | None
    undone: list[Step]


class Jobs:
    def __init__(self, service: Service, relay: WebsocketRelay, post: Callable[[Message], None]) -> None:
        self._service, self._post = service, post
        self._browser = DevtoolsBrowser(relay)
        self._loop = Loop(self._browser, service, from_environment())
        self._shown: OrderedDict[int, Shown] = OrderedDict()
        self._steps = 0

    def run(self, job: Job) -> Message:
        if isinstance(job, Script):
            return {"text": teaching.script(job.steps, job.format)}
        self._loop.on_done = lambda done: self._report(job.id, done)
        with self._loop.sentence(timeout=TIMEOUT_MS):
            if isinstance(job, Pick):
                return self._pick(job)
            if isinstance(job, Do):
                self._preview(job.sentence) if job.preview else self._loop.do(job.sentence)
                return {}
            if job.type == "harvest":
                return self._harvest()
            teaching.Teacher(self._loop, self._browser, self._service).watch(
                lambda sentence, record: self._post(
                    {"type": "taught", "id": job.id, "sentence": sentence, "record": record}
                )
            )
            return {}

    def _preview(self, sentence: str) -> None:
        steps = [step for step in parse(sentence, self._loop.shows) if step.target]
        if not steps:
            raise StepError("This sentence names nothing to show.")
        self._loop.undone = []
        for step in steps:
            with self._loop.step(step.said):
                self._loop.find(step.target, "focus {}" if step.verb in ("type", "clear") else "click {}")

    def _report(self, job: int, done: Done) -> None:
        self._steps += 1
        sighting, answer = self._loop.finder.last, done.answer
        offered = answer.candidates[:3] if answer and not answer.target else []
        if sighting and answer:
            self._shown[self._steps] = Shown(sighting, done.record, self._loop.undone if done.error else [])
            while len(self._shown) > REMEMBERED_STEPS:
                self._shown.popitem(last=False)
            boxes = [scaled(target.bbox, 1 / done.scale) for target in offered or answer.candidates[:1]]
            with suppress(StepError):
                self._browser.mark("drawMarks(args[0], args[1], args[2])", boxes, bool(offered), sighting.view.moment)
        self._post(
            {
                "type": "step",
                "id": job,
                "step": self._steps,
                "text": done.text,
                "error": done.error,
                "record": done.record,
                "grounded": bool(answer),
                "target": answer.target.as_json() if answer and answer.target else None,
                "candidates": [candidate.as_json() for candidate in offered],
            }
        )

    def _pick(self, job: Pick) -> Message:
        shown, browser = self._shown.get(job.step), self._browser
        if not shown:
            raise StepError("That step is too old to correct. Run it again.")
        earlier = shown.sighting
        if job.candidate is None:
            frame = browser.mark("askForPoint()")
            while (point := frame.probe("state.pointed")) is None:
                browser.pause(0.08)
            if not point:
                raise StepError("Nothing was picked.")
        elif (
            job.candidate >= len(earlier.answer.candidates)
            or browser.main_frame().probe("pageMoment()") != earlier.view.moment
        ):
            raise StepError("The page has moved on since then. Point at the element instead.")
        else:
            point = earlier.view.to_page(earlier.answer.candidates[job.candidate].point)
        view, spot = look(browser, self._loop.values), inspect(browser, point)
        # Plain text and canvases have no box of their own in the DOM that is worth learning.
        seen = [
            e.box for e in self._service.read(view.raw) if holds(e.box, (point[0] * view.scale, point[1] * view.scale))
        ]
        box = (
            view.to_image(spot.box)
            if spot["is_control"] or not seen
            else min(seen, key=lambda b: (b[2] - b[0]) * (b[3] - b[1]))
        )
        record = None
        if self._service.settings.record:
            store, digest = self._service.store, hashlib.sha256(view.safe.image).hexdigest()
            with suppress(SicError), store.database.reading() as session:
                if shown.record and existing(session, shown.record).screenshot == digest:
                    record = store.judge(shown.record, Status.CORRECTED, box).id
                elif shown.record:
                    store.judge(shown.record, Status.REJECTED)
            if not record:
                store.add(
                    view.safe,
                    [fresh := known(earlier.wanted.instruction.text, box, spot["category"], Status.CORRECTED)],
                )
                record = fresh.id
        self._shown[job.step] = Shown(earlier, record, [])
        self._loop.finder.pointed = {earlier.wanted.phrase: point}
        try:
            self._loop.run(shown.undone)
        finally:
            self._loop.finder.pointed = {}
        return {"record": record}

    def _harvest(self) -> Message:
        if not self._service.settings.record:
            raise SicError("no_record", "This server was started without recording.")
        view = look(self._browser, self._loop.values)
        items = _survey(self._browser.main_frame())
        items = [item for item in items if self._loop.values.scrub(str(item)) == str(item)]
        harvested = annotate(view.safe.image, "extension", items, view.scale)
        controls = sum(item.category in CONTROLS for item in harvested.screen.items)
        return {"controls": controls, "records": sites.keep(self._service.store, harvested, view.url, "extension")}


def _survey(frame: Frame) -> list[dict[str, Any]]:
    frame.open_closed_roots()
    items: list[dict[str, Any]] = frame.probe("withEverythingHittable(survey)")
    for index in range(frame.probe("shownFrames(true).length")):
        if child := frame.child("shownFrames(true)[args[0]]", index):
            items += frame.probe("placeFrameItems(shownFrames(true)[args[0]], args[1])", index, _survey(child))
    return items
