"""Finds a step's target by its pixels: waiting for it, scrolling for it, and refusing in doubt."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Protocol

from sic.agent.browser import Browser, Frame, frames_from
from sic.agent.errors import NotYet
from sic.agent.secrets import Values
from sic.agent.sight import Spot, View, inspect, look, shifted
from sic.agent.wording import Fit, fit_of, is_bare_name, name_of, names_its_kind
from sic.grounding.boxes import Box, Point
from sic.grounding.language.instruction import Instruction
from sic.grounding.screen import Answer, Element, Target
from sic.grounding.settings import Settings
from sic.recorder.store.records import Capture

MAX_STOPS = 24
# An inexact match waits this long, in case the exact one is still on its way.
PATIENCE_SECONDS = 1.0
LEAST_CONFIDENCE = {Fit.EXACT: 0.7, Fit.PARTIAL: 0.7, Fit.LOOSE: 0.93, Fit.CONTRARY: 2.0}


class Grounding(Protocol):
    settings: Settings
    model: str

    def ground(self, capture: Capture, instruction: Instruction, within: Box | None = None) -> Answer: ...

    def read(self, capture: Capture) -> list[Element]: ...

    def record(self, capture: Capture, instruction: Instruction, answer: Answer) -> int | None: ...


@dataclass(frozen=True)
class Wanted:
    phrase: str
    instruction: Instruction
    suits: Callable[[Spot], bool] = lambda _: True
    """Whether the step could be done to this kind of element."""
    least_fit: Fit = Fit.LOOSE


@dataclass(frozen=True)
class Sighting:
    wanted: Wanted
    view: View
    answer: Answer
    spot: Spot | None = None
    fit: Fit = Fit.CONTRARY

    @property
    def rank(self) -> tuple[bool, Fit, float]:
        return self.spot is not None, self.fit, self.answer.candidates[0].confidence if self.answer.candidates else 0


class Finder:
    def __init__(self, browser: Browser, grounding: Grounding, values: Values) -> None:
        self._browser, self._grounding, self._values = browser, grounding, values
        self.scope: Frame | None = None
        """The frame whose probe holds the element that the step is limited to."""
        self.last: Sighting | None = None
        self.pointed: dict[str, Point] = {}
        """Where the user has said that a phrase's element is."""
        self._first_asked = 0.0

    def begin(self) -> None:
        self.last, self._first_asked = None, time.monotonic()

    def frames(self) -> list[Frame]:
        """Those that the step may look in."""
        return [frame for frame, _ in frames_from(self.scope or self._browser.main_frame())]

    def find(self, wanted: Wanted, scroll: bool = True) -> Spot:
        """One attempt. Raises NotYet unless the target is found, sure and at rest."""
        if wanted.phrase in self.pointed:
            return inspect(self._browser, self.pointed[wanted.phrase])
        best = self.last = self._sight(wanted)
        if best.fit < Fit.EXACT and best.answer.refusal != "ambiguous" and scroll:
            best = self.last = self._scroll_for(wanted, best)
        if not best.spot:
            problem = "Several elements fit" if best.answer.refusal == "ambiguous" else "Nothing on the page fits"
            raise NotYet(f'{problem} "{wanted.phrase}".', best.answer.candidates)
        if best.fit < Fit.EXACT and time.monotonic() - self._first_asked < PATIENCE_SECONDS:
            raise NotYet(f'Nothing on the page fits "{wanted.phrase}" exactly.', best.answer.candidates)
        return self._at_rest(best)

    def _at_rest(self, first: Sighting) -> Spot:
        """The DOM was asked after the screenshot, so the two must be shown to agree."""
        assert first.spot
        if first.view.looks_like(self._browser.screenshot()):
            return first.spot
        second = self.last = self._sight(first.wanted)
        if not second.spot or not second.spot.is_same(first.spot) or second.fit < first.fit:
            raise NotYet(f'"{first.wanted.phrase}" keeps moving.', first.answer.candidates)
        return second.spot

    def _scroll_for(self, wanted: Wanted, best: Sighting) -> Sighting:
        frames, best_stop, moved = self.frames(), None, False
        for stop in self._stops(frames):
            moved = True
            stop()
            sighting = self._sight(wanted)
            if sighting.fit == Fit.EXACT:
                return sighting
            if sighting.answer.refusal == "ambiguous" and not best.spot:
                return sighting
            if sighting.rank > best.rank:
                best, best_stop = sighting, stop
        if not moved:
            return best
        for frame in frames:
            frame.probe("scrollHome()")
        if best_stop:
            best_stop()
        return self._sight(wanted)

    def _stops(self, frames: list[Frame]) -> Iterator[Callable[[], Any]]:
        """Ways to scroll, nearest first, taking turns between the areas so that a long one starves none."""
        areas = [
            (frame, index, count) for frame in frames for index, count in enumerate(frame.probe("listScrollers()"))
        ]
        stops = [(stop, frame, index) for frame, index, count in areas for stop in range(count)]
        for stop, frame, index in sorted(stops, key=lambda entry: entry[0])[:MAX_STOPS]:
            yield lambda frame=frame, index=index, stop=stop: frame.probe("scrollToStop(...args)", index, stop)  # type: ignore[misc]

    def _sight(self, wanted: Wanted) -> Sighting:
        view = look(self._browser, self._values)
        settings = self._grounding.settings
        is_local = settings.method == "direct" or (settings.method == "ocr" and settings.matcher == "local")
        instruction = wanted.instruction if is_local else Instruction.parse(self._values.scrub(wanted.instruction.text))
        answer = self._grounding.ground(view.raw if is_local else view.safe, instruction, self._scope_box(view))
        spots: list[tuple[Target, Spot]] = []
        # The likeliest goes last, and so stays the probe's target.
        for target in reversed(answer.candidates):
            if target.confidence >= 0.002 or target.text.lower() == answer.candidates[0].text.lower():
                with suppress(NotYet):
                    spots.insert(0, (target, inspect(self._browser, view.to_page(target.point))))
        judged: list[tuple[Target, Spot, Fit]] = []
        for target, spot in spots:
            if spot["tag"] == "canvas" or not any(spot.is_same(other) for _, other, _ in judged):
                judged.append((target, spot, fit_of(wanted.phrase, spot, target)))
        chosen, refusal = _choose(wanted, answer, judged)
        if not chosen:
            return Sighting(wanted, view, replace(answer, refusal=refusal))
        spot, fit = next((spot, fit) for candidate, spot, fit in judged if candidate is chosen)
        labelled = replace(chosen, category=spot["category"]) if spot["is_control"] else chosen
        spot = spot if chosen is answer.candidates[0] else inspect(self._browser, spot.point)
        answer = Answer(answer.method, [labelled, *(c for c in answer.candidates if c is not chosen)])
        return Sighting(wanted, view, answer, spot, fit)

    def _scope_box(self, view: View) -> Box | None:
        if not self.scope:
            return None
        for frame, origin in frames_from(self._browser.main_frame(), everywhere=True):
            if box := frame.probe("scopeBox()"):
                return view.to_image(shifted(box, origin))
        raise NotYet("The element given as `within` is not on the page.")


def _choose(wanted: Wanted, answer: Answer, judged: list[tuple[Target, Spot, Fit]]) -> tuple[Target | None, Any]:
    """The candidate to act on, once the DOM has had its say, or why there is none."""
    suitable = [
        entry for entry in judged if wanted.suits(entry[1]) and entry[1]["in_scope"] and entry[2] >= wanted.least_fit
    ]
    namesakes = [
        (target, spot)
        for target, spot, fit in suitable
        if fit == Fit.EXACT
        and is_bare_name(wanted.phrase, name_of(spot, target))
        and names_its_kind(wanted.phrase, spot, loosely=True)
    ]
    for narrower in (
        lambda target, spot: not spot["covered_by"],
        lambda target, spot: names_its_kind(wanted.phrase, spot),
        lambda target, spot: bool(name_of(spot, target)) and name_of(spot, target) in wanted.phrase,
    ):
        namesakes = [pair for pair in namesakes if narrower(*pair)] or namesakes  # type: ignore[no-untyped-call]
    if len({spot["href"] or spot.point for _, spot in namesakes}) > 1:
        return None, "ambiguous"
    if namesakes:
        return namesakes[0][0], None
    if suitable:
        target, _, fit = suitable[0]
        # With the step's very words on it, what was given to elements that cannot be meant is no doubt about it.
        ruled_out = sum(other.confidence for other, spot, _ in judged if fit == Fit.EXACT and not wanted.suits(spot))
        if target.confidence >= LEAST_CONFIDENCE[fit] * max(1 - ruled_out, 0.2):
            return target, None
    is_tie = answer.refusal == "ambiguous" and sum(fit >= Fit.PARTIAL for _, _, fit in suitable) > 1
    return None, "ambiguous" if is_tie else "absent"
