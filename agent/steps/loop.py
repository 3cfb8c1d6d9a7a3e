"""The one loop: parse, find, act or judge, and record. It runs over any browser back end."""

import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace

from sic.agent.browsers.backend import Backend
from sic.agent.browsers.page import Request
from sic.agent.errors import DialogOpen, NotYet, StepError
from sic.agent.finding import advice
from sic.agent.finding.camera import Picture
from sic.agent.finding.finder import Sighting
from sic.agent.finding.grounding import Grounding
from sic.agent.finding.looks import Within
from sic.agent.finding.timer import DEFAULT_SECONDS
from sic.agent.secrets import Values
from sic.agent.steps import actions, assertions, planner
from sic.agent.steps.results import StepResult
from sic.agent.steps.stage import Stage
from sic.grounding.boxes import Point, scaled, shifted
from sic.grounding.errors import SicError
from sic.grounding.language import steps
from sic.grounding.language.instruction import Instruction
from sic.grounding.language.sentences import NotUnderstood, parse_claim
from sic.grounding.language.steps import Step
from sic.grounding.policy import Undecided
from sic.grounding.screen import Answer, Target

log = logging.getLogger("sic")


class Loop:
    def __init__(self, backend: Backend, grounding: Grounding, secrets: Mapping[str, str]) -> None:
        self.grounding, self.values = grounding, Values(secrets, grounding.settings.reveal_values)
        self.stage = Stage(backend, grounding, self.values)
        self.undone: list[Step] = []
        """What is left of the sentence, from the step in hand on."""
        self.last: Sighting | None = None
        """What the last step looked for."""
        self.results: list[StepResult] = []
        """Those of the sentence in hand."""
        self._on_step: Callable[[StepResult], None] | None = None
        self._is_begun = False

    def listen(self, on_step: Callable[[StepResult], None] | None) -> None:
        self._on_step = on_step
        self.stage.takes_pictures = bool(on_step) or self.grounding.settings.record

    @contextmanager
    def sentence(self, within: Within = None, timeout: float | None = None) -> Iterator[None]:
        stage = self.stage
        stage.looks.within, self.results = within, []
        stage.timer.seconds = DEFAULT_SECONDS if timeout is None else timeout / 1000
        stage.timer.begin()
        with stage.page.backend.working():
            yield

    def do(self, sentence: str) -> list[StepResult]:
        try:
            parsed = self.stage.wording.parse(sentence)
        except SicError as error:
            if not (isinstance(error, NotUnderstood) and self.grounding.settings.llm_url):
                # Any of its odd words may have been meant for a password field, and pytest will list the source.
                for word in sentence.split()[1:]:
                    self.values.note_typed("" if word.strip(".,").isalpha() else word.strip("\"'"))
                self._refuse(error)
            parsed = ()
        if self.grounding.settings.llm_url and planner.is_goal(self.stage, parsed):
            planner.pursue(self.stage, self.grounding, sentence, self.run)
        else:
            self.run(parsed)
        return self.results

    def expect(self, claim: str) -> None:
        try:
            step = parse_claim(claim)
        except SicError as error:
            self._refuse(error)
        self.run((step,))

    def _refuse(self, error: SicError) -> None:
        def fail() -> None:
            raise error

        self.step("", fail)

    def run(self, parsed: tuple[Step, ...]) -> None:
        self.undone = list(parsed)
        while self.undone:
            step, rest = self.undone[0], self.undone[1:]
            if isinstance(step, steps.Either):
                self.undone = [*self._choose(step), *rest]
            elif isinstance(step, steps.If):
                holds = self.step(step.said, lambda step=step: assertions.decide(self.stage, step.claim))  # type: ignore[misc]
                self.undone = [*(step.steps if holds else ()), *rest]
            else:
                self.step(step.said, lambda step=step: self._perform(step))  # type: ignore[misc]
                self.undone = rest

    def _choose(self, either: steps.Either) -> tuple[Step, ...]:
        """Choosing is part of the step that is chosen, and counts towards its time."""
        if not self._is_begun:
            self.stage.begin()
        self._is_begun = True
        with suppress(StepError):
            return actions.reading_of(self.stage, either)
        return either.readings[0]

    def _perform(self, step: Step) -> None:
        if not isinstance(step, steps.SwitchTab | steps.AnswerDialog):
            self.stage.page.backend.dismiss_foreign_dialog()
        try:
            if isinstance(step, steps.Expect):
                assertions.expect(self.stage, step.claim)
            else:
                actions.ACTIONS[type(step)](self.stage, step)
        except DialogOpen:
            if self.stage.trace or not self.stage.page.backend.dismiss_foreign_dialog():
                raise
            self._perform(step)

    def step[Result](self, said: str, work: Callable[[], Result], is_done: bool = True) -> Result:
        """Times and records a step, and turns its failure into one that is safe to show. A preview is not done."""
        __tracebackhide__ = True
        stage = self.stage
        if not self._is_begun:
            stage.begin()
        self._is_begun = False
        try:
            outcome = work()
        except (StepError, SicError) as error:
            result = self._failed(said, error)
        else:
            trace = stage.trace
            self.last = trace.sighting if trace else None
            result = StepResult(self.values.scrub(said), stage.timer.waited, url=self.values.scrub(stage.page.url))
            if trace:
                record = self._record(trace.sighting, trace.picture, [trace.target], is_done)
                result = replace(result, target=trace.target, picture=trace.picture, record=record)
            self._tell(result)
            return outcome
        self._tell(result)
        # Outside the handler, so that the first error and its secrets are not chained to it.
        raise StepError(result.error or "", result.candidates)

    def note_failure(self, message: str) -> None:
        """For a failure that is not a step's."""
        self.stage.begin()
        picture, _ = self._parting_picture(None)
        self._tell(
            StepResult("", 0, None, self.values.scrub(message), (), self.values.scrub(self.stage.page.url), picture)
        )

    def _tell(self, result: StepResult) -> None:
        self.results.append(result)
        if self._on_step:
            self._on_step(result)

    def _failed(self, said: str, error: StepError | SicError) -> StepResult:
        stage, seconds = self.stage, self.stage.timer.waited
        sighting = self.last = getattr(error, "sighting", None)
        nearest, candidates = advice.explained(sighting, said, self.values) if sighting else ("", [])
        picture, shift = (None, (0, 0)) if isinstance(error, DialogOpen) else self._parting_picture(sighting)
        candidates = [replace(c, bbox=shifted(c.bbox, shift)) for c in candidates]
        lines = [
            f"{said}: " * bool(said) + str(error) + f" Waited {seconds:.1f} s." * isinstance(error, NotYet),
            nearest,
        ]
        lines.append(f"The page: {stage.page.url}" * bool(stage.page.url and said))
        message = self.values.scrub("\n".join(filter(None, lines)))
        record = self._record(sighting, picture, candidates) if sighting and sighting.wanted.acts else None
        words, url = self.values.scrub(said), self.values.scrub(stage.page.url)
        return StepResult(words, seconds, None, message, candidates, url, picture, record)

    def _parting_picture(self, sighting: Sighting | None) -> tuple[Picture | None, Point]:
        """A fresh one, scrolled to the nearest element, and how far that moved it."""
        stage, shift = self.stage, (0.0, 0.0)
        stage.timer.renew()
        nearest = [c.node for c in advice.nearest(sighting)] if sighting else []
        with suppress(StepError):
            stage.page.address()
            if not stage.takes_pictures:
                return None, shift
            if sighting and nearest and nearest[0].handle and not any(map(sighting.look.scene.is_in_view, nearest)):
                box = stage.page.aim(nearest[0], is_centred=True).box
                shift = box[0] - nearest[0].box[0], box[1] - nearest[0].box[1]
            return stage.camera.picture(stage.page.outline(Request()), is_fresh=True), shift
        return None, shift

    def _record(
        self, sighting: Sighting, picture: Picture | None, targets: list[Target], worked: bool = False
    ) -> int | None:
        sentence, settings = sighting.wanted.sentence, self.grounding.settings
        # Words that hold a typed value or a name in braces would teach a model nothing true.
        if (
            not picture
            or not settings.record
            or self.values.scrub_all(sentence) != sentence
            or sighting.wanted.is_filled
            or sighting.is_corrected
        ):
            return None
        chosen, lookup = sighting.chosen, sighting.lookup
        refusal = None if chosen else "ambiguous" if isinstance(lookup, Undecided) and lookup.equals else "absent"
        width, height = sighting.look.scene.view[2:]
        boxes = [
            (max(x1, 0), max(y1, 0), min(x2, width), min(y2, height)) for x1, y1, x2, y2 in (t.bbox for t in targets)
        ]
        candidates = [replace(t, bbox=scaled(box, picture.scale)) for t, box in zip(targets, boxes, strict=True)]
        is_modelled = bool(chosen and chosen.confidence is not None)
        answer = Answer(settings.method if is_modelled else "page", candidates, refusal)  # type: ignore[arg-type]
        is_verified = bool(worked and chosen and sighting.is_plain and chosen.node.handle and not is_modelled)
        try:
            return self.grounding.record(picture.safe, Instruction.parse(sentence), answer, is_verified)
        except SicError as error:
            # The step has been done, and must not be reported as failed.
            log.warning("The step was not recorded: %s", error)
            return None
