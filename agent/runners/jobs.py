"""What `sic run` and its workers tell each other."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sic.agent.reports.results import Failure, Shot, Step
from sic.agent.runners.scenarios import Scenario


@dataclass(frozen=True)
class Options:
    base_url: str | None
    timeout: float | None
    browser: str
    device: str | None
    headed: bool
    state: Any = field(repr=False)
    saves_state: bool


@dataclass(frozen=True)
class Job:
    """One try at a scenario."""

    number: int
    name: str
    scenario: Scenario
    trace: Path | None


@dataclass
class Ending:
    failure: Failure | None = None
    is_error: bool = False
    """The fault is the browser's or SIC's, and no step's."""
    seconds: float = 0
    model: str = ""
    state: Any = field(default=None, repr=False)


@dataclass(frozen=True)
class Stop:
    """No scenario can run."""

    code: str
    message: str


@dataclass(frozen=True)
class News:
    event: Step | Ending | Stop
    shots: dict[str, Shot] = field(default_factory=dict)
