"""What a sentence may claim about a page."""

from dataclasses import dataclass, field
from typing import Literal

from sic.grounding.language.phrases import Reference

Comparison = Literal["is", "holds", "tells", "starts", "ends", "matches", ">", "<", ">=", "<="]


@dataclass(frozen=True)
class Expected:
    text: str = field(repr=False)
    how: Comparison = "is"
    is_quoted: bool = True
    """A quotation must be in the page's own case."""


@dataclass(frozen=True)
class Visible:
    subject: Reference


@dataclass(frozen=True)
class Says:
    subject: Reference
    expected: Expected


@dataclass(frozen=True)
class InState:
    subject: Reference
    state: str


@dataclass(frozen=True)
class Counts:
    subject: Reference
    expected: Expected


@dataclass(frozen=True)
class Sorted:
    column: Reference
    descending: bool | None


@dataclass(frozen=True)
class Precedes:
    first: Reference
    second: Reference


@dataclass(frozen=True)
class PageFact:
    fact: Literal["title", "URL"]
    expected: Expected


@dataclass(frozen=True)
class Term:
    text: str
    is_marked: bool
    """It was copied from the page."""
    how: Comparison | None = None
    is_predicate: bool = False
    """It follows "is", so it must be a value, or the label of one that says yes."""
    may_be_idle: bool = False
    """It is the subject's noun, or a verb that only leads to a value, as in "is based in Leeds"."""
    is_quoted: bool = False
    may_be_name: bool = False
    is_lacking: bool = False
    """It follows "no" or "nobody is", so it is the label of an empty value."""


@dataclass(frozen=True)
class Statement:
    terms: tuple[Term, ...]
    rank: int | None = None
    quantifier: Literal["", "every", "only"] = ""
    is_denied: bool = False


@dataclass(frozen=True)
class Stated:
    """What the page's records say to the statement, or else what it says to the claim."""

    statement: Statement
    claim: Claim | None
    said: str


@dataclass(frozen=True)
class Not:
    claim: Claim


@dataclass(frozen=True)
class Joined:
    claims: tuple[Claim, ...]
    needs_all: bool


@dataclass(frozen=True)
class Readings:
    """The first of these that the page can decide is the one that was meant."""

    claims: tuple[Claim, ...]


Claim = Visible | Says | InState | Counts | Sorted | Precedes | PageFact | Not | Joined | Readings | Stated
