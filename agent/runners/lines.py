"""A line of a scenario, and how it is freed of its comment or joined with its table or doc string."""

import re
from dataclasses import dataclass, field

from sic.grounding.errors import SicError
from sic.grounding.language.kinds import NOUNS
from sic.grounding.language.patterns import Captures, after, fits
from sic.grounding.language.tokens import QUOTED, Span, quoted

TEXT = "{text}"
_MARK = re.compile(rf"{QUOTED.pattern}|(?P<gap>\s+)(?P<mark>#+|//)(?P<rest>\s*\S+)?", re.DOTALL)
# Next to one of these, a # is part of a label: "type 5 into the Invoice # field", "fill Order # with 5".
_BEFORE_LABEL = frozenset("the by into type click".split())
_AFTER_LABEL = frozenset("is are has contains shows with to in into from".split())
_NUMBERED_CLAIM = re.compile(r"#\d+ (is|isn't|appears|does|should|has|contains)\b")

_THESE = "[the|these|this] [following] [fields|values|details|data|rows|table] [as follows|below]"
_FILL = "(fill|fills|enter|enters|type|types|set|sets|complete|completes) [in|out]"
_FILLS = f"{_FILL} ({_THESE} [(in|into) {{place}}] | {{place}} [with] {_THESE})"
_SHOWS = (
    f"[<verify>] {{table}} (is|are|shows|has|lists|reads|matches|(should|must) (be|show|have|list|read|match)"
    f"|[should|must] (contain|contains) (exactly|only|just)) [exactly|only|just] {_THESE}"
    f" | [should] see {_THESE} in {{table}}"
)
_TABLE_FORMS = """A data table goes with one of these steps:
  I fill in:          I fill in the Billing form with:
  the Orders table shows:          the Orders table contains exactly:"""
_FIELD_HEADINGS = [[name, "value"] for name in ("field", "label", "key")]


@dataclass(frozen=True)
class Line:
    number: int
    sentence: str = field(repr=False)
    """With `rows`, it names the table that must have them."""
    text: str | None = field(default=None, repr=False)
    """What fills {text}."""
    within: str | None = None
    rows: list[dict[str, str]] | None = None


def is_comment(line: str) -> bool:
    return line.startswith(("#", "// ")) and not _NUMBERED_CLAIM.match(line)


def without_comment(line: str) -> str:
    for match in _MARK.finditer(line):
        if match["mark"] and _starts_comment(line[: match.start()], match["gap"], match["rest"] or ""):
            return line[: match.start()]
    return line


def _starts_comment(before: str, gap: str, rest: str) -> bool:
    word, last = rest.strip().lower(), before.split()[-1].lower()
    if last in _BEFORE_LABEL or (rest == word and word[:1].isdigit()):
        return False
    if gap != " ":
        return True
    is_apart = rest[:1].isspace()
    if before.endswith(('"', "”", ".")):
        return is_apart or not rest
    return is_apart and not (word[0].isdigit() or word in _AFTER_LABEL or (word,) in NOUNS)


def with_text(number: int, sentence: str, text: str) -> Line:
    if TEXT in sentence:
        return Line(number, sentence.removesuffix(":"), text)
    if not sentence.endswith((":", " with")):
        raise SicError("bad_file", f"Write {TEXT} where the doc string goes, or end the step with a colon.")
    return Line(number, f"{sentence.removesuffix(':')} {TEXT}", text)


def with_table(number: int, sentence: str, rows: list[tuple[int, list[str]]]) -> list[Line]:
    """`rows` are the table's cells, with the number of their line."""
    span = Span.of(sentence).without(trailing=frozenset(":."))
    while len(rest := after("<courtesy> | the user", span)) < len(span):
        span = rest
    if ":" in span.words:
        raise SicError("bad_file", _TABLE_FORMS)
    if fitted := fits(_FILLS, span):
        place = _shortest(fitted, "place")
        return _fillings(rows, None if place.lower() in ("", "form", "the form") else place)
    if fitted := fits(_SHOWS, span):
        headings = rows[0][1]
        if len(set(headings)) < len(headings) or not all(headings):
            raise SicError("bad_file", "The table's first row must name each column once.")
        expected = [dict(zip(headings, cells, strict=True)) for _, cells in rows[1:]]
        return [Line(number, _shortest(fitted, "table"), rows=expected)]
    raise SicError("bad_file", _TABLE_FORMS)


def _shortest(fitted: list[Captures], slot: str) -> str:
    """The reading that leaves the most words to the grammar."""
    spans = [parts.get(slot) for parts in fitted]
    return min((span.text if span else "" for span in spans), key=len)


def _fillings(rows: list[tuple[int, list[str]]], within: str | None) -> list[Line]:
    first = rows[0][1]
    if len(first) == 2:
        has_headings = [cell.lower() for cell in first] in _FIELD_HEADINGS
        pairs = [(number, name, value) for number, (name, value) in rows[has_headings:]]
    elif len(rows) == 2:
        pairs = [(rows[1][0], name, value) for name, value in zip(first, rows[1][1], strict=True)]
    else:
        pairs = []
    if not pairs or not all(name for _, name, _ in pairs):
        raise SicError("bad_file", "To fill in a form, give each field a row of two cells: its name and its value.")
    return [_filling(number, name, value, within) for number, name, value in pairs]


def _filling(number: int, name: str, value: str, within: str | None) -> Line:
    target = name if name.startswith("the ") or QUOTED.fullmatch(name) else quoted(name)
    if not value:
        return Line(number, f"clear {target}", within=within)
    if "\n" in value or len(value) > 500:
        return Line(number, f"set {target} to {TEXT}", value, within)
    # `quoted` doubles braces, but in a cell {name} is a secret's name, as it is in a sentence.
    said = re.sub(r"\{(\{\w+\})\}", r"\1", quoted(value))
    return Line(number, f"set {target} to {said}", within=within)
