"""Scores a method on a labelled set: the paper's CPV and mIoU, and how well it refuses."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

from sic.grounding.boxes import Box, centre, holds, iou
from sic.grounding.datasets.labelled import Row
from sic.grounding.errors import SicError
from sic.grounding.grounder import Grounder
from sic.grounding.language.instruction import Instruction
from sic.grounding.screen import Answer, Element
from sic.grounding.settings import Method

SURE = 0.9


@dataclass(frozen=True)
class Outcome:
    image: Path
    row: Row
    answer: Answer
    """The best guess."""
    acted: Answer
    """What the policy made of it."""
    seconds: float
    new_screen: bool
    seen: Element | None
    """What perception found in the labelled box."""

    @property
    def acting(self) -> Outcome:
        return replace(self, answer=self.acted)

    @property
    def hit(self) -> bool:
        target = self.answer.target
        return bool(target and self.row.bbox and holds(self.row.bbox, target.point))

    @property
    def wrong(self) -> bool:
        return self.answer.target is not None and not self.hit

    @property
    def right(self) -> bool:
        return self.hit if self.row.bbox else not self.wrong

    @property
    def iou(self) -> float:
        target = self.answer.target
        return iou(target.bbox, self.row.bbox) if target and self.row.bbox else 0.0


def evaluate(grounder: Grounder, rows: Iterable[tuple[Path, list[Row]]], method: Method) -> list[Outcome]:
    outcomes = []
    for image, its_rows in rows:
        data = image.read_bytes()
        for number, row in enumerate(its_rows):
            start = time.perf_counter()
            try:
                instruction = Instruction.parse(row.instruction)
                guess = grounder.ground(data, instruction, method, acting=False)
                acted = grounder.judged(guess, data, instruction)
            except SicError as error:
                raise SicError(error.code, f"{image}: {error}") from error
            seconds, elements = time.perf_counter() - start, grounder.screen(data).elements
            outcomes.append(Outcome(image, row, guess, acted, seconds, number == 0, _element_in(row.bbox, elements)))
    return outcomes


def _element_in(box: Box | None, elements: list[Element]) -> Element | None:
    inside = [(iou(box, element.box), element) for element in elements if box and holds(box, centre(element.box))]
    return max(inside, key=lambda pair: pair[0])[1] if inside else None


def _mean(values: Iterable[float]) -> float | None:
    listed = list(values)
    return fmean(listed) if listed else None


Figure = Callable[[list[Outcome]], float | None]


def cpv(outcomes: list[Outcome]) -> float | None:
    return _mean(o.hit for o in outcomes if o.row.bbox)


def miou(outcomes: list[Outcome]) -> float | None:
    """None for a method that gives only points."""
    return _mean(o.iou for o in outcomes if o.row.bbox and o.answer.method != "vlm")


def refused(outcomes: list[Outcome]) -> float | None:
    return _mean(not o.wrong for o in outcomes if not o.row.bbox)


def wrong(outcomes: list[Outcome]) -> float | None:
    return _mean(o.wrong for o in outcomes)


def right(outcomes: list[Outcome]) -> float | None:
    return _mean(o.right for o in outcomes)


def sure_share(outcomes: list[Outcome]) -> float | None:
    return _mean(o.answer.target.confidence >= SURE for o in outcomes if o.answer.target)


def sure_precision(outcomes: list[Outcome]) -> float | None:
    return _mean(o.hit for o in outcomes if o.answer.target and o.answer.target.confidence >= SURE)
