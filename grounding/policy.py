"""The one decision: from a phrase's ranked candidates to Found, Absent or Undecided.

A wrong click is worse than a refusal, and a false pass is worst.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum

from sic.grounding.scene import Node

# Candidates whose costs differ by less than this fit equally.
MARGIN = 0.099
# A model's runner-up with this share of the best one's confidence is a rival.
RIVAL_SHARE = 0.3


class Fit(IntEnum):
    CONTRARY = 0
    """Says something else, as "Delete draft" does to "Delete account"."""
    UNRELATED = 1
    """Has none of the phrase's words. Only a model can say that it means the same."""
    LOOSE = 2
    """Answers to them by a synonym, an icon, or what stands around it."""
    PARTIAL = 3
    """Has the phrase's words, and more."""
    EXACT = 4


# What a model's confidence must reach, where the words alone do not decide.
LEAST_CONFIDENCE = {Fit.EXACT: 0.5, Fit.PARTIAL: 0.7, Fit.LOOSE: 0.7, Fit.UNRELATED: 0.93}
NEAR_CONFIDENCE = 0.3


@dataclass(frozen=True)
class Area:
    """A run of nodes that belongs to something, and how loosely."""

    start: int
    end: int
    cost: float = 0

    def holds(self, node: Node) -> bool:
        return self.start <= node.index < self.end


@dataclass(frozen=True)
class Candidate:
    node: Node
    fit: Fit
    cost: float = 0
    """0 where the phrase is just its name. Each liberty taken with the words adds to it."""
    objection: str = ""
    """Why it cannot be meant."""
    confidence: float | None = None
    """A model's, where a model ranked the screen."""
    title: Node | None = field(default=None, repr=False)
    """The text by which a row, a region or a value was known."""
    areas: tuple[Area, ...] = field(default=(), repr=False)
    text: str | None = field(default=None, repr=False)
    """Its value, where that is only part of its text."""
    is_short_of_words: bool = False
    """Some of the phrase's words are not in its name, but only around it."""

    def dearer(self, cost: float, fit: Fit = Fit.EXACT) -> Candidate:
        return replace(self, cost=self.cost + cost, fit=min(fit, self.fit)) if cost or fit < self.fit else self


@dataclass(frozen=True)
class Found:
    chosen: Candidate
    others: Sequence[Candidate] = ()


@dataclass(frozen=True)
class Absent:
    """The whole page was searched, and nothing is near."""

    others: Sequence[Candidate] = ()


@dataclass(frozen=True)
class Undecided:
    reason: str
    others: Sequence[Candidate] = ()
    equals: Sequence[Candidate] = ()
    """Those that fit equally, if that is the reason."""


Lookup = Found | Absent | Undecided


def decide(candidates: Sequence[Candidate], is_whole: bool = True) -> Lookup:
    """`is_whole` says that they come from a search of everything that the page holds."""
    ranked = sorted(candidates, key=lambda c: (bool(c.objection), -(c.confidence or 0), c.cost, c.node.index))
    viable = [c for c in ranked if not c.objection and c.fit > Fit.CONTRARY]
    is_modelled = any(c.confidence is not None for c in candidates)
    best = _likeliest(viable) if is_modelled else _cheapest(viable)
    if len({c.node.effect or id(c.node) for c in best}) == 1:
        return Found(best[0], [c for c in ranked if c is not best[0]])
    if best:
        in_order = sorted(best, key=lambda c: c.node.index)
        return Undecided("ambiguous", [*in_order, *(c for c in ranked if not any(c is b for b in best))], in_order)
    if any(c.fit > Fit.UNRELATED or (c.confidence or 0) > NEAR_CONFIDENCE for c in viable):
        return Undecided("doubtful", ranked)
    return Absent(ranked) if is_whole else Undecided("partial", ranked)


def _cheapest(viable: list[Candidate]) -> list[Candidate]:
    worded = [c for c in viable if c.fit > Fit.UNRELATED]
    return [c for c in worded if c.cost < worded[0].cost + MARGIN]


def _likeliest(viable: list[Candidate]) -> list[Candidate]:
    if not viable:
        return []
    first, sure = viable[0], viable[0].confidence or 0
    rivals = [c for c in viable if (c.confidence or 0) > max(sure * RIVAL_SHARE, 0.05) and c.fit >= first.fit]
    if len(rivals) > 1:
        is_likely = sum(c.confidence or 0 for c in rivals) >= LEAST_CONFIDENCE[first.fit]
        return rivals if first.fit > Fit.UNRELATED and is_likely else []
    # The model's choice must not pass over an element that has the phrase's very words.
    is_outdone = first.fit == Fit.UNRELATED and any(c.fit == Fit.EXACT and c.node.control for c in viable)
    return [first] if sure >= LEAST_CONFIDENCE[first.fit] and not is_outdone else []
