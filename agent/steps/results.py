"""What a step leaves behind. Nothing in it is secret."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from sic.agent.finding.camera import Picture
from sic.grounding.screen import Target


@dataclass(frozen=True)
class StepResult:
    words: str
    """With a placeholder for any typed value."""
    seconds: float
    target: Target | None = None
    """In CSS pixels of the window."""
    error: str | None = None
    candidates: Sequence[Target] = ()
    """The nearest elements, if the step failed."""
    url: str = ""
    picture: Picture | None = field(default=None, repr=False)
    """Steps on an unchanged page share one. A claim that holds has none."""
    record: int | None = None
