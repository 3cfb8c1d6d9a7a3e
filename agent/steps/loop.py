"""The one action loop: parse, find, check, act, record. It runs over any browser back end."""

import logging
import re
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import TypeVar

from sic.agent import claims
from sic.agent.actions import Actions
from sic.agent.assertions import Checker, occurrences
from sic.agent.browser import Browser, frames_from
from sic.agent.errors import DialogOpen, NotYet, StepError
from sic.agent.finder import Finder, Grounding, Sighting, Wanted
from sic.agent.secrets import Values
from sic.agent.sight import Spot, View, look
from sic.agent.steps import NotUnderstood, Step, items_of, parse
from sic.agent.wording import Fit
from sic.grounding.errors import SicError
from sic.grounding.language.instruction import Instruction, tidy
from sic.grounding.screen import Answer, Target

DEFAULT_TIMEOUT_MS = 5000
POLL_SECONDS = 0.05
TAKE_LISTS = ("click", "check", "uncheck", "select", "clear")
Result = TypeVar("Result")
# A phrase, or a function that makes an element the probe's scope and says whether it could.
Within = str | Callable[[], bool] | None
log = logging.getLogger("sic")


@dataclass(frozen=True)
class Done:
    """A step as it went. Nothing in it is secret."""

    text: str
    seconds: float
    error: str | None
    image: bytes | None
    answer: Answer | None
    record: int | None
    scale: float = 1


class Loop:
    def __init__(
        self, browser: Browser, grounding: Grounding, secrets: Mapping[str, str], base_url: str | None = None
    ) -> None:
        self.browser, self.grounding, self.base_url = browser, grounding, base_url
        self.values = Values(secrets)
        self.finder = Finder(browser, grounding, self.values)
        self.on_done: Callable[[Done], None] | None = None
        self.seconds = DEFAULT_TIMEOUT_MS / 1000
        self.undone: list[Step] = []
        """What is left of the sentence, from the step in hand on."""
        self._actions = Actions(self)
        self._within: Within = None
        self._deadline = 0.0

    @contextmanager
    def sentence(self, within: Within = None, timeout: float | None = None) -> Iterator[None]:
        self._within, self.seconds = within, (DEFAULT_TIMEOUT_MS if timeout is None else timeout) / 1000
        with self.browser.working():
            try:
                yield
            finally:
                self._lift_scope()

    def do(self, sentence: str) -> None:
        try:
            steps = parse(sentence, self.shows)
        except NotUnderstood:
            if not self.grounding.settings.llm_url:
                raise
            from sic.agent.planner import pursue

            pursue(self, sentence)
        else:
            self.run(steps)

    def run(self, steps: list[Step]) -> None:
        self.undone = list(steps)
        while self.undone:
            step = self.undone[0]
            targets = (
                items_of(step.target, self.shows, step.verb == "click") if step.verb in TAKE_LISTS else [step.target]
            )
            if len(targets) != 1:
                self.undone = [replace(step, target=t, said=f"{step.verb} {t}") for t in targets] + self.undone[1:]
                continue
            if step.claim:
                self._check(step.claim)
            else:
                with self.step(step.said):
                    if step.verb in ("scroll", "press"):
                        self.retry(lambda: None)  # sets the scope
                    self._actions.perform(step)
            self.undone = self.undone[1:]

    def expect(self, sentence: str) -> None:
        claim = claims.parse_claim(tidy(sentence)) if len(sentence) <= 1000 else None
        if not claim:
            raise StepError(f"The assertion is not understood. These forms are:\n{claims.EXAMPLES}")
        self._check(claim)

    def _check(self, claim: claims.Claim) -> None:
        with self.step(claim.said):
            self.retry(Checker(self, claim))

    def read(self, phrase: str) -> str:
        spot = self.find(phrase, "focus {}" if re.search(r"\b(field|box|input|dropdown)\b", phrase) else "find {}")
        if spot["tag"] == "canvas":
            return self.locate(phrase).text
        value = str(spot.frame.probe("targetValue()"))
        if spot["is_secret"]:
            self.values.hide(value)
        return value

    def locate(self, phrase: str) -> Target:
        """In CSS pixels of the window."""
        self.find(phrase, "find {}")
        sighting = self.finder.last
        assert sighting and sighting.answer.target
        x1, y1, x2, y2 = (edge / sighting.view.scale for edge in sighting.answer.target.bbox)
        return replace(sighting.answer.target, bbox=(x1, y1, x2, y2))

    def wanted(
        self, phrase: str, frame: str, suits: Callable[[Spot], bool] = lambda _: True, least_fit: Fit = Fit.LOOSE
    ) -> Wanted:
        """`frame` is the sentence that the grounder is asked, with {} for the phrase."""
        filled = self.values.fill(phrase)
        query = frame.replace("{}", filled)
        return Wanted(filled, Instruction(self.values.scrub(query), query), suits, least_fit)

    def find(self, phrase: str, frame: str, suits: Callable[[Spot], bool] = lambda _: True) -> Spot:
        return self.retry(lambda: self.finder.find(self.wanted(phrase, frame, suits)))

    def is_there(
        self, phrase: str, frame: str, suits: Callable[[Spot], bool] = lambda _: True, scroll: bool = False
    ) -> bool:
        try:
            self.finder.find(self.wanted(phrase, frame, suits, Fit.EXACT), scroll)
        except NotYet:
            return False
        return True

    def act(
        self,
        phrase: str,
        frame: str,
        action: Callable[[Spot], None],
        suits: Callable[[Spot], bool] = lambda _: True,
        may_be_disabled: bool = False,
        unscoped: bool = False,
    ) -> None:
        def attempt() -> None:
            if unscoped:
                self._lift_scope()
            spot = self.finder.find(self.wanted(phrase, frame, suits))
            if spot["is_disabled"] and not may_be_disabled:
                raise NotYet(f'"{phrase}" is disabled.')
            if spot["covered_by"]:
                raise NotYet(f'"{phrase}" is covered by {spot["covered_by"]}.')
            self.watch_text()
            action(spot)

        self.retry(attempt)

    def retry(self, attempt: Callable[[], Result]) -> Result:
        """Tries until the step's time is up, and once more if the last try began before then."""
        while True:
            is_last = time.monotonic() >= self._deadline
            try:
                self._set_scope()
                return attempt()
            except NotYet as problem:
                if is_last:
                    raise StepError(f"{problem} Waited {self.seconds:g} s.", problem.candidates) from None
            with suppress(DialogOpen, NotYet):
                self.browser.pause(POLL_SECONDS)

    def shows(self, phrase: str) -> bool:
        with suppress(StepError):
            # Compared here, since the phrase may hold a typed value that the page must not see.
            lines = (
                line for frame in self.finder.frames() for line in frame.probe("visibleText(document.body)").split("\n")
            )
            return any(occurrences(phrase, line, ignore_case=True) for line in lines)
        return False

    def watch_text(self) -> None:
        with suppress(NotYet):
            for frame, _ in frames_from(self.browser.main_frame(), everywhere=True):
                frame.probe("watchText()")

    def _set_scope(self) -> None:
        if not self._within or (self.finder.scope and self.finder.scope.probe("scopeBox()")):
            return
        self._lift_scope()
        if isinstance(self._within, str):
            self.finder.find(self.wanted(self._within, "find {}")).frame.probe("setScope(containerOfTarget())")
        elif not self._within():
            raise NotYet("The locator given as `within` matches nothing.")
        frames = (frame for frame, _ in frames_from(self.browser.main_frame(), everywhere=True))
        self.finder.scope = next((frame for frame in frames if frame.probe("scopeBox()")), None)
        if not self.finder.scope:
            raise NotYet("What `within` names holds nothing else.")

    def _lift_scope(self) -> None:
        scope, self.finder.scope = self.finder.scope, None
        if scope:
            with suppress(StepError):
                scope.probe("setScope(null)")

    @contextmanager
    def step(self, text: str) -> Iterator[None]:
        """Times and records a step, and turns its failure into one that is safe to show."""
        start = time.monotonic()
        self._deadline = start + self.seconds
        self.finder.begin()
        try:
            yield
        except (StepError, SicError) as error:
            candidates = [replace(c, text=self.values.scrub(c.text)) for c in getattr(error, "candidates", [])[:3]]
            listed = "".join(f"\n  {number}. {candidate}" for number, candidate in enumerate(candidates, 1))
            advice = (
                f"\nThe nearest:{listed}\nUse the element's exact words, name its row or section, or pass `within`."
            )
            message = self.values.scrub(f"{text}: {error}") + advice * bool(candidates)
            self._finish(text, start, message)
            failure = StepError(message, candidates)
        else:
            self._finish(text, start, None)
            return
        raise failure  # outside the handler, so that the first error and its secrets are not chained to it

    def _finish(self, text: str, start: float, error: str | None) -> None:
        seconds, sighting = time.monotonic() - start, self.finder.last
        view = sighting.view if sighting else self._parting_look()
        answer = sighting.answer if sighting else None
        if answer:
            answer = replace(answer, candidates=[replace(c, text=self.values.scrub(c.text)) for c in answer.candidates])
        record = self._record(sighting) if sighting else None
        if self.on_done:
            image = view.safe.image if view else None
            self.on_done(
                Done(self.values.scrub(text), seconds, error, image, answer, record, view.scale if view else 1)
            )

    def _parting_look(self) -> View | None:
        with suppress(StepError):
            return look(self.browser, self.values) if self.on_done else None
        return None

    def _record(self, sighting: Sighting) -> int | None:
        try:
            return self.grounding.record(sighting.view.safe, sighting.wanted.instruction, sighting.answer)
        except SicError as error:
            # The step has been done, and must not be reported as failed.
            log.warning("The step was not recorded: %s", error)
            return None
