"""What is known of a scenario before it runs: how its lines are read, and what they would type."""

import re
from collections.abc import Mapping

from sic.agent.runners.lines import Line
from sic.agent.runners.scenarios import Scenario
from sic.agent.secrets import Values
from sic.agent.steps.wording import Wording
from sic.grounding.errors import SicError
from sic.grounding.language.steps import Step, every_step, values_of
from sic.grounding.language.tokens import NAMED_VALUE


class Preview:
    def __init__(self, scenario: Scenario, wording: Wording, secrets: Mapping[str, str]) -> None:
        self.scenario = scenario
        self.readings = [(line, _read(line, wording)) for line in scenario.steps]
        self._typed = [line.text for line in scenario.steps if line.text]
        for line, reading in self.readings:
            if isinstance(reading, SicError):
                self._typed.append(line.sentence)
            else:
                self._typed += [value.text for step in every_step(reading) for value in values_of(step)]
        self._values = Values(secrets)
        for text in self._typed:
            if not NAMED_VALUE.fullmatch(text):
                self._values.note_typed(text)

    def scrub(self, text: str) -> str:
        return self._values.scrub(text)

    @property
    def problems(self) -> list[str]:
        unread = [(line, reading) for line, reading in self.readings if isinstance(reading, SicError)]
        # The first line says what is wrong, and the others are examples.
        parts = [(line, *str(error).partition("\n")) for line, error in unread]
        return [f"{self.scenario.place(line)}: {self.scrub(first)}{gap}{rest}" for line, first, gap, rest in parts]

    @property
    def name(self) -> str:
        """An outline's title gets its example's values, but for those that are typed."""
        scenario = self.scenario
        if scenario.line is None:
            return str(scenario.path)

        def shown(match: re.Match[str]) -> str:
            value = scenario.example.get(match[1], "")
            return value if value and not any(value in text for text in self._typed) else match[0]

        return f"{scenario.path}:{scenario.line}: {self.scrub(re.sub(r'<([^<>]+)>', shown, scenario.title))}"


def _read(line: Line, wording: Wording) -> tuple[Step, ...] | SicError:
    try:
        return () if line.rows is not None else tuple(wording.parse(line.sentence))
    except SicError as error:
        return error
