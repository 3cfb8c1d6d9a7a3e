"""What a run leaves for its reports. The dictionaries are plain data, so they can travel from a pytest-xdist worker."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, TypedDict, get_args

Verdict = Literal["failed", "error", "interrupted", "flaky", "xpassed", "xfailed", "skipped", "passed"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
"""In the order in which they are shown, the worst first."""
UNFINISHED = "This run has not finished: it is still going, or it was killed."


class Shot(TypedDict):
    """A picture as a data address, and the size of the window that it shows, in CSS pixels."""

    url: str
    width: int
    height: int


class Step(TypedDict):
    words: str
    seconds: float
    error: str | None
    url: str
    target: str | None
    box: list[float] | None
    candidates: list[list[float]]
    picture: str | None
    """The name of a shot."""


class Failure(TypedDict):
    place: str
    """The file and the line."""
    message: str
    details: str
    step: Step | None
    """The one that shows the page as it then was."""


@dataclass
class Attempt:
    steps: list[Step] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    trace: str | None = None


@dataclass
class Outcome:
    """Of one test or scenario."""

    name: str
    verdict: Verdict = "interrupted"
    seconds: float = 0
    reason: str = ""
    """Why it was skipped, or expected to fail."""
    attempts: list[Attempt] = field(default_factory=list)


@dataclass
class Run:
    outcomes: list[Outcome] = field(default_factory=list)
    """In the order of their files, however they were shared out."""
    shots: dict[str, Shot] = field(default_factory=dict)
    models: set[str] = field(default_factory=set)
    stopped: str = UNFINISHED
    """Why the run did not reach its end, if it did not."""
    started: datetime = field(default_factory=lambda: datetime.now().astimezone())

    @property
    def counts(self) -> dict[Verdict, int]:
        counted = Counter(outcome.verdict for outcome in self.outcomes)
        return {verdict: counted[verdict] for verdict in VERDICTS if counted[verdict]}
