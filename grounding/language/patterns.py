"""The grammar's rules, and a parser over tokens that finds every way in which a rule fits.

A rule is written as words, `(one|of them)`, `[optional|words]`, a `<class>` of the lexicon, and `{slots}`. A slot
takes one token or more, or with `{slot:shape}` just those of that shape. Classes and slots are captured by name.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice

from sic.grounding.language import lexicon
from sic.grounding.language.tokens import Span

MAX_FITS = 12
_ASIDES = frozenset("which since as because just so it's it".split())
Captures = dict[str, Span]


def number_of(word: str) -> int | None:
    digits = word.replace(",", "")
    return int(digits) if digits.isascii() and digits.isdigit() and len(digits) < 10 else lexicon.NUMBERS.get(word)


def is_purpose(span: Span) -> bool:
    """Such as "to save the file": it says why, and names nothing."""
    span = span.without(frozenset(","))
    words = span.words
    if words[:3] == ("in", "order", "to") or (words[0] in ("so", "because") and len(words) > 2):
        return True
    if len(words) < 2 or words[0] != "to" or not span.tokens[1].text.islower():
        return False
    has_object = len(words) > 3 and words[1] not in lexicon.ARTICLES and words[2] in lexicon.ARTICLES - {"that"}
    return has_object or words[1].removeprefix("re-") in (lexicon.DEEDS if len(words) > 2 else lexicon.BARE_PURPOSES)


SHAPES: dict[str, Callable[[Span], bool]] = {
    "literal": lambda span: span.is_literal,
    "word": lambda span: len(span) == 1,
    "number": lambda span: len(span) == 1 and number_of(span.words[0]) is not None,
    "participle": lambda span: (
        len(span) == 1 and span.text.islower() and span.text.endswith("ed") and len(span.text) > 4
    ),
    "verb": lambda span: len(span) == 1 and span.text.islower() and span.text.endswith("s") and len(span.text) > 3,
    "aside": lambda span: (
        len(span) == 1 and span.text.islower() and (span.text.endswith("ing") or span.text in _ASIDES)
    ),
    "purpose": is_purpose,
}


@dataclass(frozen=True)
class _Slot:
    name: str
    shape: str


@dataclass(frozen=True)
class _Choice:
    options: tuple[tuple[_Part, ...], ...]
    name: str = ""


_Part = str | _Slot | _Choice


@cache
def _compiled(rule: str) -> tuple[tuple[_Part, ...], ...]:
    return _options(iter(re.findall(r"[()\[\]|]|[^\s()\[\]|]+", rule)))


def _options(symbols: Iterator[str]) -> tuple[tuple[_Part, ...], ...]:
    options: list[list[_Part]] = [[]]
    for symbol in symbols:
        if symbol in ")]":
            break
        if symbol == "|":
            options.append([])
        elif symbol in "([":
            options[-1].append(_Choice(_options(symbols) + ((),) * (symbol == "[")))
        elif symbol[0] == "<":
            options[-1].append(_Choice(_compiled(lexicon.CLASSES[symbol[1:-1]]), symbol[1:-1]))
        elif symbol[0] == "{":
            name, _, shape = symbol[1:-1].partition(":")
            options[-1].append(_Slot(name, shape))
        else:
            options[-1].append(symbol)
    return tuple(map(tuple, options))


_Found = tuple[tuple[str, int, int], ...]


def _ends(parts: tuple[_Part, ...], span: Span, at: int, found: _Found) -> Iterator[tuple[int, _Found]]:
    if not parts:
        yield at, found
        return
    part, rest, words = parts[0], parts[1:], span.words
    if isinstance(part, str):
        if at < len(words) and words[at] == part:
            yield from _ends(rest, span, at + 1, found)
    elif isinstance(part, _Choice):
        word = words[at] if at < len(words) else None
        for option in part.options:
            if option and isinstance(option[0], str) and option[0] != word:
                continue
            for end, more in _ends(option, span, at, found):
                yield from _ends(rest, span, end, (*more, (part.name, at, end)) if part.name else more)
    else:
        longest = len(words) if part.shape in ("", "purpose") else min(at + 1, len(words))
        for end in range(len(words) if part.shape == "purpose" else at + 1, longest + 1):
            if end > at and (not part.shape or SHAPES[part.shape](span[at:end])):
                yield from _ends(rest, span, end, (*found, (part.name, at, end)))


def fits(rule: str, span: Span) -> list[Captures]:
    """Each way in which the rule covers the whole span, those with the shortest early slots first."""
    whole = (found for end, found in _ends((_Choice(_compiled(rule)),), span, 0, ()) if end == len(span))
    return [{name: span[start:end] for name, start, end in found} for found in dict.fromkeys(islice(whole, MAX_FITS))]


def openings(rule: str, span: Span) -> list[int]:
    """The lengths of the span's beginnings that the rule covers, longest first."""
    return sorted({end for end, _ in _ends((_Choice(_compiled(rule)),), span, 0, ())}, reverse=True)


def after(rule: str, span: Span) -> Span:
    """The span less the longest beginning that the rule covers, if anything is then left."""
    return span[next((end for end in openings(rule, span) if end < len(span)), 0) :]
