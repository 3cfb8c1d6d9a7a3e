"""A project's own words: its names for targets, and its named steps."""

import re
from dataclasses import replace

from sic.agent.finding.corrections import key_of
from sic.grounding.errors import SicError
from sic.grounding.language import lexicon
from sic.grounding.language.patterns import after
from sic.grounding.language.phrases import Phrase, Reference, phrase_of
from sic.grounding.language.sentences import joints_of, parse, span_of
from sic.grounding.language.steps import Step
from sic.grounding.language.tokens import NAMED_VALUE, Span, quoted
from sic.grounding.settings import Settings

MAX_NESTING = 8


class Wording:
    def __init__(self, settings: Settings) -> None:
        self._names = {key_of(name): phrase_of(phrase) for name, phrase in settings.names}
        self._steps = [(_pattern(name), sentences) for name, sentences in settings.steps]

    def parse(self, sentence: str, depth: int = 0) -> tuple[Step, ...]:
        if depth > MAX_NESTING:
            raise SicError("bad_setting", "The named steps in the project's settings call each other without end.")
        span = span_of(sentence)
        cuts = joints_of(span) if self._steps else []
        # A parameter ends where another step begins.
        for end, start in (
            cut for cut in cuts if _starts_step(span[cut[0] : cut[1]], span[cut[1] :]) or self._named(span[cut[1] :])
        ):
            if self._named(span[:end]) or any(self._named(span[later:]) for _, later in cuts if later >= start):
                return (*self.parse(span[:end].text, depth), *self.parse(span[start:].text, depth))
        if lines := self._named(span):
            return tuple(step for line in lines for step in self.parse(line, depth + 1))
        return parse(sentence)

    def _named(self, span: Span) -> list[str]:
        for pattern, sentences in self._steps:
            if match := pattern.fullmatch(span.text) or pattern.fullmatch(after("<courtesy> [<courtesy>]", span).text):
                return [_given(line, match) for line in sentences]
        return []

    def meant(self, reference: Reference, done: dict[Reference, Reference] | None = None) -> Reference:
        """With what each of the project's names stands for, in its place."""
        done = {} if done is None else done
        if not self._names or reference in done:
            return done.get(reference, reference)
        if known := self._names.get(key_of(reference.text)):
            scopes = (replace(q, anchor=self.meant(q.anchor, done)) for q in reference.scopes)
            return done.setdefault(reference, known.qualified(*scopes))
        readings: list[Phrase] = []
        for phrase in reference.readings:
            qualifiers = tuple(replace(q, anchor=self.meant(q.anchor, done)) for q in phrase.qualifiers)
            known = self._names.get(key_of(phrase.name.text)) if phrase.name and not phrase.kind else None
            readings += known.qualified(*qualifiers).readings if known else [replace(phrase, qualifiers=qualifiers)]
        return done.setdefault(reference, Reference(reference.text, tuple(readings)))


def _starts_step(joint: Span, rest: Span) -> bool:
    return "then" in joint.words or (rest.words[0] in lexicon.STEP_VERBS and rest.text[0].islower())


def _pattern(name: str) -> re.Pattern[str]:
    parts = re.split(r"\{([^\W\d]\w*)\}", " ".join(name.split()))
    if len(set(parts[1::2])) < len(parts[1::2]):
        raise SicError("bad_setting", f'The named step "{name}" has a parameter twice.')
    return re.compile("".join(f"(?P<{p}>.+?)" if at % 2 else re.escape(p) for at, p in enumerate(parts)), re.IGNORECASE)


def _given(line: str, match: re.Match[str]) -> str:
    """Each parameter's value goes in as text, and never as grammar."""

    def value_of(name: re.Match[str]) -> str:
        if name[1] not in match.groupdict():
            return name[0]
        given = Span.of(match[name[1]])
        is_in_quotation = any(t.is_quoted and t.start < name.start() < t.end for t in Span.of(line).tokens)
        return given.bare if is_in_quotation else given.text if given.is_literal else quoted(given.text)

    return NAMED_VALUE.sub(value_of, line)
