"""Puts a miss of `sic eval` into plain words."""

from dataclasses import dataclass

from sic.agent.reports import pages
from sic.grounding.boxes import holds
from sic.grounding.datasets.metrics import Outcome

PLACES = ("first", "second", "third", "fourth", "fifth")


@dataclass(frozen=True)
class Miss:
    outcome: Outcome

    @property
    def verdict(self) -> str:
        return "Wrong" if self.outcome.acting.wrong else "Refused" if self.outcome.row.bbox else "Wrong guess"

    @property
    def right(self) -> str:
        row, seen = self.outcome.row, self.outcome.seen
        if row.bbox:
            return f"{_called(row.category or 'element', seen.text if seen else '')}, in the green box."
        return f"A refusal, since {'several things fit equally' if row.equals else 'the target is not on the screen'}."

    @property
    def answered(self) -> str:
        guess, acted = self.outcome.answer.target, self.outcome.acted
        if not guess:
            return "A refusal."
        named = f"{_called(guess.category, guess.text)} in the pink box, with a confidence of {guess.confidence:.2f}"
        if acted.target:
            return f"{named}. SIC would act on it."
        return f"{named}, as the best guess. SIC would not act on it, because it {acted.doubt}."

    @property
    def why(self) -> str:
        outcome, answer, box = self.outcome, self.outcome.answer, self.outcome.row.bbox
        if not box:
            return "It chose one of the equals." if outcome.row.equals else "It took something else for the target."
        if outcome.hit:
            return "The best guess was right, but a refusal is safer than a doubtful click."
        for place, candidate in zip(PLACES, answer.candidates, strict=False):
            if holds(box, candidate.point):
                ranked = f"The right element was its {place} choice, with a confidence of {candidate.confidence:.2f}"
                if answer.refusal == "ambiguous":
                    return f"{ranked}, and two choices were too close to tell apart."
                return f"{ranked}, which is too low." if place == PLACES[0] else f"{ranked}."
        if answer.method == "vlm":
            return "The vision model did not point at it."
        if not outcome.seen:
            return "SIC saw no element in the green box, so it could not choose it."
        return "SIC saw the right element, but did not connect the instruction with it."

    @property
    def picture(self) -> str:
        row = self.outcome.row
        truths = [(box, pages.TRUTH, "") for box in ([row.bbox] if row.bbox else row.equals)]
        marks = [*pages.marks_for(self.outcome.answer), *truths]
        return pages.data_url(pages.draw(self.outcome.image.read_bytes(), marks))


def _called(category: str, text: str) -> str:
    return f"The {category.replace('_', ' ')}" + (f' "{text}"' if text else "")
