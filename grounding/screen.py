"""What a screenshot shows, and the answers that a grounder gives about it."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from sic.grounding.boxes import Box, Point, centre


@dataclass(frozen=True)
class Element:
    id: int
    category: str
    text: str
    """The words inside the box."""
    box: Box
    score: float = 1.0
    """How sure the detector is that something is there."""
    odds: dict[str, float] = field(default_factory=dict)
    """The probability of each category that it might be."""
    icon: dict[int, float] = field(default_factory=dict)
    """The likeliest icon concepts, if a glyph is drawn in it."""
    checked: float = 0.0
    colour: tuple[int, int, int] = (255, 255, 255)
    contrast: float = 1.0
    """From darkest to lightest pixel, 0 to 1. Low behind a backdrop, or when disabled."""
    drawn: float = 0.0
    """The share of its edges that lie on a drawn outline. The others are guesses."""
    content: Box | None = None
    """Around the words or the glyph that it holds."""
    word_spans: tuple[tuple[float, float], ...] = ()
    """Where each word starts and ends, if they are several on one line."""
    label: int | None = None
    """The element that names this one from outside."""
    header: int | None = None
    """The heading of its table column."""
    looks: tuple[str, ...] = ()
    """The names of the icon concepts that its glyph confidently shows."""

    def as_json(self) -> dict[str, Any]:
        told = {name: getattr(self, name) for name in ("id", "category", "text", "label", "header", "looks", "colour")}
        odds = {"score": round(self.score, 3), "checked": round(self.checked, 3)}
        return told | odds | {"bbox": self.box, "content": self.content}

    @classmethod
    def from_json(cls, told: dict[str, Any]) -> Element:
        fields: dict[str, Any] = {key: tuple(v) if isinstance(v, list) else v for key, v in told.items()}
        return cls(box=fields.pop("bbox"), **fields)


@dataclass(frozen=True)
class Proposal:
    """An element that a page's DOM proposes, in pixels of the image."""

    category: str
    text: str
    box: Box


# Compared by identity, so that it can key caches of what is derived from it.
@dataclass(frozen=True, eq=False)
class Screen:
    size: tuple[int, int]
    elements: list[Element]
    line_height: float
    """Of the usual text, in pixels: the unit for distances."""

    def name_of(self, element: Element) -> str:
        return element.text if element.label is None else self.elements[element.label].text

    def only(self, kept: list[Element]) -> Screen:
        """A screen of just these elements, numbered afresh."""
        ids: dict[int | None, int] = {element.id: number for number, element in enumerate(kept)}
        elements = [replace(e, id=ids[e.id], label=ids.get(e.label), header=ids.get(e.header)) for e in kept]
        return replace(self, elements=elements)


@dataclass(frozen=True)
class Target:
    """Where to act, in pixels of the image."""

    bbox: Box
    confidence: float
    category: str
    text: str = ""

    @property
    def point(self) -> Point:
        return centre(self.bbox)

    def __str__(self) -> str:
        x, y = self.point
        name = f' "{self.text}"' if self.text else ""
        return f"{self.category}{name} at ({x:.0f}, {y:.0f}), confidence {self.confidence:.2f}"

    def as_json(self) -> dict[str, Any]:
        return {
            "bbox": list(self.bbox),
            "point": [round(value, 1) for value in self.point],
            "confidence": round(self.confidence, 4),
            "category": self.category,
            "text": self.text,
        }


@dataclass(frozen=True)
class Answer:
    method: str
    candidates: list[Target]
    """Best first. Unless there is a `refusal`, the first is the target."""
    refusal: Literal["absent", "ambiguous"] | None = None
    doubt: str = ""
    """Why the policy would not act on the first candidate, as what is said of it: `lacks "1048"`."""

    @property
    def target(self) -> Target | None:
        return None if self.refusal else self.candidates[0]

    def as_json(self) -> dict[str, Any]:
        if self.target:
            return {"found": True, **self.target.as_json(), "method": self.method}
        return {
            "found": False,
            "bbox": None,
            "point": None,
            "reason": self.refusal,
            "candidates": [candidate.as_json() for candidate in self.candidates],
            "method": self.method,
        }
