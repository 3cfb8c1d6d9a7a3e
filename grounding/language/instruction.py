"""A sentence as a grounder takes it: its target, and its words without the values to be typed."""

from contextlib import suppress
from dataclasses import dataclass, field

from sic.grounding.language import lexicon, steps
from sic.grounding.language.patterns import after, fits
from sic.grounding.language.phrases import Reference, goal
from sic.grounding.language.sentences import NotUnderstood, hide_values, parse, span_of
from sic.grounding.language.steps import Step, Value, every_step, first_reading, values_of
from sic.grounding.language.tokens import Span

_TELLS_SECRET = f"[{{lead}}] ({'|'.join(sorted(lexicon.SECRET_NOUNS))}) (is|:|=) {{value}}"


@dataclass(frozen=True)
class Instruction:
    text: str
    """With each value replaced by a placeholder: the only form to log, record or send on."""
    query: str = field(repr=False)
    """What local grounders see. It keeps a value that may be a description of the target."""
    value: str | None = field(default=None, repr=False)
    steps: tuple[Step, ...] = field(default=(), repr=False, compare=False)
    """The first step of each reading."""

    @classmethod
    def parse(cls, sentence: str) -> Instruction:
        whole, span = Span.of(sentence), span_of(sentence)
        parsed: tuple[Step, ...] = (steps.Click(goal(after("<courtesy>", span))),)
        with suppress(NotUnderstood):
            parsed = parse(sentence)
        every = every_step(parsed)
        if not any(map(values_of, every)):
            told = [parts["value"] for parts in fits(_TELLS_SECRET, span)[:1] if not _is_state(parts["value"])]
            every += [steps.Type(None, Value(value.bare, value.place, True)) for value in told]
        values = [value for step in (*first_reading(parsed), *every) for value in values_of(step)]
        sure = [step for step in every if not any(value.may_describe for value in values_of(step))]
        query = hide_values(whole, sure if values and not values[0].may_describe else [])
        return cls(hide_values(whole, every), query, values[0].text if values else None, tuple(_openers(parsed)))

    @property
    def targets(self) -> list[tuple[Step, Reference]]:
        return [(step, target) for step in self.steps if (target := steps.target_of(step))]


def _is_state(span: Span) -> bool:
    return bool(fits(f"[not] (<shown>|{'|'.join(lexicon.STATES.values())})", span))


def _openers(reading: tuple[Step, ...]) -> list[Step]:
    first = reading[0]
    return [step for one in first.readings for step in _openers(one)] if isinstance(first, steps.Either) else [first]
