"""What a sentence may ask to have done."""

from dataclasses import dataclass, field
from typing import Literal

from sic.grounding.language.claims import Claim
from sic.grounding.language.phrases import Reference


@dataclass(frozen=True)
class Value:
    """Text to enter. It may be a password, so it is in no `repr`."""

    text: str = field(repr=False)
    place: tuple[int, int] = (0, 0)
    """Where it stands in its sentence."""
    may_describe: bool = False
    """These words may as well name the target, as in "enter your postcode"."""


@dataclass(frozen=True, kw_only=True)
class Step:
    said: str = ""
    """Its words, with a placeholder for any value."""


@dataclass(frozen=True)
class Open(Step):
    address: str


@dataclass(frozen=True)
class Travel(Step):
    way: Literal["back", "forward", "reload"]


@dataclass(frozen=True)
class SwitchTab(Step):
    which: Literal["new", "previous", "close"]


@dataclass(frozen=True)
class AnswerDialog(Step):
    accept: bool
    value: Value | None = None


@dataclass(frozen=True)
class Pause(Step):
    seconds: float


@dataclass(frozen=True)
class AwaitDownload(Step):
    name: str = ""


@dataclass(frozen=True)
class Click(Step):
    target: Reference
    button: Literal["left", "right"] = "left"
    count: int = 1
    opens: bool = False
    """The verb was "open" or "go to", so a row means its link."""


@dataclass(frozen=True)
class Hover(Step):
    target: Reference


@dataclass(frozen=True)
class Focus(Step):
    target: Reference


@dataclass(frozen=True)
class Type(Step):
    target: Reference | None
    value: Value
    appends: bool = False


@dataclass(frozen=True)
class Clear(Step):
    target: Reference


@dataclass(frozen=True)
class Replace(Step):
    """Changes some of the text in a field."""

    target: Reference | None
    old: Value
    value: Value


@dataclass(frozen=True)
class Set(Step):
    """What this does depends on the kind of control."""

    target: Reference
    value: Value


@dataclass(frozen=True)
class Press(Step):
    target: Reference | None
    chord: str


@dataclass(frozen=True)
class Tick(Step):
    target: Reference
    on: bool | None
    """None turns it the other way."""


@dataclass(frozen=True)
class Select(Step):
    """An option, radio button or row, wherever it is."""

    target: Reference


@dataclass(frozen=True)
class Choose(Step):
    target: Reference
    options: tuple[tuple[Reference, ...], ...]
    """Each way to cut the words into options, as in "Trinidad and Tobago and Peru"."""


@dataclass(frozen=True)
class Expand(Step):
    target: Reference
    on: bool


@dataclass(frozen=True)
class Close(Step):
    target: Reference


@dataclass(frozen=True)
class Sort(Step):
    target: Reference
    descending: bool | None


@dataclass(frozen=True)
class Scroll(Step):
    target: Reference | None
    way: str


@dataclass(frozen=True)
class Reveal(Step):
    target: Reference


@dataclass(frozen=True)
class Drag(Step):
    target: Reference
    destination: Reference
    side: Literal["", "before", "after"] = ""


@dataclass(frozen=True)
class Upload(Step):
    target: Reference | None
    files: tuple[str, ...]


@dataclass(frozen=True)
class Remember(Step):
    target: Reference
    name: str


@dataclass(frozen=True)
class Expect(Step):
    claim: Claim


@dataclass(frozen=True)
class If(Step):
    claim: Claim
    steps: tuple[Step, ...]


@dataclass(frozen=True)
class Either(Step):
    """Readings of the same words, for the page to choose between. The first is taken if it cannot."""

    readings: tuple[tuple[Step, ...], ...]


def target_of(step: Step) -> Reference | None:
    target: Reference | None = getattr(step, "target", None)
    return target


def first_reading(steps: tuple[Step, ...]) -> list[Step]:
    """The steps as they are read without a page."""
    return [one for step in steps for one in (first_reading(step.readings[0]) if isinstance(step, Either) else [step])]


def every_step(steps: tuple[Step, ...], seen: dict[int, Step] | None = None) -> list[Step]:
    """Those of all readings."""
    seen = {} if seen is None else seen
    for step in steps:
        if id(step) not in seen:
            seen[id(step)] = step
            for inner in step.readings if isinstance(step, Either) else [step.steps] if isinstance(step, If) else []:
                every_step(inner, seen)
    return list(seen.values())


def values_of(step: Step) -> list[Value]:
    return [value for value in vars(step).values() if isinstance(value, Value)]
