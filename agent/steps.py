"""Parses a sentence into steps. It knows nothing of the page, bar which phrases it shows."""

import itertools
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from sic.agent.claims import Claim, parse_claim
from sic.agent.errors import StepError
from sic.agent.keys import chord_of
from sic.grounding.errors import SicError
from sic.grounding.language.instruction import PLACEHOLDER, Instruction, hide_quotations, tidy, unquote

EXAMPLES = """  open https://example.com          go back          reload
  click Save          double-click, right-click, hover over or focus the Name field
  type "Ada" into the Name field          clear the Name field          press Control+A
  check Remember me          uncheck Newsletter          choose "Peru" from the Country dropdown
  scroll down          scroll to Prices          drag Task 1 to Done          upload cv.pdf to Resume
  accept the dialog          dismiss the dialog          switch to the new tab
  wait for "Saved"          read the Total field into total          "Welcome" is visible"""

_VERBS = (
    r"(?:(?:double|right)[- ]?)?click|tap|press|hit|hover|focus|type|enter|fill|write|set|clear"
    r"|(?:un)?(?:check|tick)|select|deselect|choose|pick|turn|scroll|drag|upload|attach|accept|dismiss"
    r"|switch|follow|wait|read|open|go|visit|navigate|reload|refresh|close|expect|verify"
)
_BETWEEN_ACTIONS = re.compile(
    rf"(?:[,;.]? (?:and )?then,?|,? and|[,;.]) (?=(?:I )?(?:(?:{_VERBS}) \S|reload$))", re.IGNORECASE
)
_BETWEEN_ITEMS = re.compile(r",? and |, ")
_COURTESY = re.compile(r"^(?:(?:please|now|first|then|next|finally|I),? )+|,? please$", re.IGNORECASE)
_URL = r"(?P<value>\0+|(?:[a-z][\w+.-]*://|about:|\.{0,2}/|localhost\b|\{\w+\})\S*|[\w-]+(?:\.[\w-]+)+(?::\d+)?/\S*|www\.\S+)"
_DIALOG = r"(?:the )?(?:browser )?(?:dialog|alert|confirm|confirmation|prompt)(?: dialog| box)?"
_WAY = r"(?P<value>down|up|left|right|top|bottom)"
_TAB = r"(?:browser )?(?:tab|window|popup)"

# The first that fits the whole clause wins.
_FORMS = [
    (verb, re.compile(pattern, re.IGNORECASE))
    for verb, pattern in [
        ("back", r"(?:go |navigate )?back"),
        ("forward", r"(?:go |navigate )?forward"),
        ("reload", r"(?:reload|refresh)(?: the page)?"),
        ("open", rf"(?:open|go to|visit|navigate to|am on) {_URL}"),
        ("new tab", rf"(?:switch to|follow|go to) the new {_TAB}"),
        ("previous tab", rf"(?:switch|go)(?: back)? to the (?:previous|original) {_TAB}"),
        ("close tab", r"close (?:the|this) (?:new |current |browser )?tab"),
        ("accept", rf"(?:accept|confirm|ok|answer) {_DIALOG}(?: with (?P<value>.+))?"),
        ("dismiss", rf"(?:dismiss|cancel|close) {_DIALOG}"),
        (
            "scroll",
            rf"scroll (?:(?!to )(?P<target>.+?) )?(?:to (?:the )?)?{_WAY}(?: of the page)?",
        ),
        ("scroll", rf"scroll (?:to the )?{_WAY} (?:in|of) (?P<target>.+)"),
        ("reveal", r"scroll (?:down |up )?to (?P<target>.+)"),
        ("pause", r"wait (?:for )?(?P<value>\d{1,3}(?:\.\d+)?) ?(?:s|seconds?)"),
        ("drag", r"drag (?P<target>.+) (?:onto|into|and drop it on) (?P<other>.+)"),
        ("drag", r"drag (?P<target>.+?) to (?P<other>.+)"),
        ("upload", r"(?:upload|attach) (?P<value>.+?) (?:to|into|in|as|with|using) (?P<target>.+)"),
        ("read", r"(?:read|remember|store) (?P<target>.+) (?:into|as) \{?(?P<other>\w+)\}?"),
        ("clear", r"(?:clear|empty) (?P<target>.+)"),
        ("double-click", r"double[- ]?click (?:on )?(?P<target>.+)"),
        ("right-click", r"right[- ]?click (?:on )?(?P<target>.+)"),
        ("hover", r"(?:hover(?: over| on)?|mouse over) (?P<target>.+)"),
        ("focus", r"focus (?:on |in |into )?(?P<target>.+)"),
        ("uncheck", r"(?:uncheck|untick|deselect|(?:turn|switch) off|disable) (?P<target>.+)"),
        ("uncheck", r"(?:turn|switch) (?P<target>.+) off"),
        ("check", r"(?:check|tick|(?:turn|switch) on|enable) (?P<target>.+)"),
        ("check", r"(?:turn|switch) (?P<target>.+) on"),
        ("choose", r"(?:select|choose|pick) (?P<value>.+?) (?:from|in|for|as) (?P<target>the .+)"),
        ("choose", r"(?:select|choose|pick) (?P<value>.+) (?:from|in|for|as) (?P<target>.+)"),
        ("select", r"(?:select|choose|pick) (?P<target>.+)"),
        ("click", r"(?:click|tap|press|hit|push|follow|toggle|expand|open|go to|switch to)(?: on)? (?P<target>.+)"),
        ("click", r".+ by (?:clicking|pressing|tapping)(?: on)? (?P<target>.+)"),
    ]
]
_PRESS = re.compile(
    r"(?:press|hit) (?:the )?(?P<keys>.+?)(?P<named> keys?)?(?: (?:in|on) (?P<target>.+))?", re.IGNORECASE
)
_TYPES = re.compile(
    r"(?:re-?)?(?:type|enter|input|write|paste|put|fill|set|change|search for|in|into)\b", re.IGNORECASE
)
_SURELY_ACTS = re.compile(
    r"(?:(?:double|right)[- ]?)?(?:click|tap|hover|drag|scroll) |wait (?:for )?[\d.]+ ?s"
    r"|(?:type|enter|write|put|paste) .+ (?:in|into) |fill .+ with |set .+ to ",
    re.IGNORECASE,
)
_TYPING = re.compile(r"(?:type|enter|input|write|paste|put|fill(?: in| out)?) ", re.IGNORECASE)
_NAMED_VALUE = re.compile(r"(?P<target>the (?!text |value |words? |number )[^\0]+?) (?P<value>\0+|\{\w+\})")


@dataclass(frozen=True)
class Step:
    verb: str
    target: str = ""
    """The words that name what is acted on."""
    value: str | None = field(default=None, repr=False)
    other: str = ""
    """Where a drag ends, or the name to read into."""
    claim: Claim | None = None
    said: str = ""
    """The clause, with any typed value replaced by a placeholder."""


class NotUnderstood(StepError):
    def __init__(self, clause: str) -> None:
        # It may be a misspelt "type", so no more is repeated than the word that is not known.
        start = clause.split(" ")[0][:30] + " ..." * (" " in clause)
        super().__init__(f'The step "{start}" is not understood. These forms are:\n{EXAMPLES}')


def parse(sentence: str, shows: Callable[[str], bool] = lambda _: False) -> list[Step]:
    """`shows` says whether a phrase is on the page, which keeps "Save and go back" whole."""
    try:
        Instruction.parse(sentence)
    except SicError as error:
        raise StepError(str(error)) from None
    clauses: list[str] = []
    for joint, clause in _pieces(tidy(sentence), _BETWEEN_ACTIONS):
        if clauses and "and" in joint and shows(f"{clauses[-1].split()[-1]}{joint}{clause.rstrip('.')}"):
            clauses[-1] += joint + clause
        else:
            clauses.append(clause)
    return [step for clause in clauses for step in _clause(_COURTESY.sub("", clause))]


def _pieces(text: str, between: re.Pattern[str]) -> list[tuple[str, str]]:
    """The text split outside its quotations: each piece, after the joint that came before it."""
    cuts = [(0, 0), *(match.span() for match in between.finditer(hide_quotations(text))), (len(text), 0)]
    pieces = [(text[a:b], text[b:c]) for (a, b), (c, _) in itertools.pairwise(cuts)]
    return [(joint, piece) for joint, piece in pieces if piece.strip()] or [("", text)]


def _clause(clause: str) -> list[Step]:
    # A label may begin like a verb, as in "Enable alerts is checked", which must not check it.
    if not _SURELY_ACTS.match(hide_quotations(clause)) and (claim := parse_claim(clause)):
        return [Step("expect", claim=claim, said=claim.said)]
    if _TYPES.match(clause) and (steps := _typing(clause)):
        return steps
    clause = re.sub(r"(?<!\.)[.!]$", "", clause)
    hidden = hide_quotations(clause)
    if (keys := _PRESS.fullmatch(hidden)) and (
        chord := chord_of(unquote(_part(clause, keys, "keys")), bool(keys["named"]))
    ):
        return [Step("press", _part(clause, keys, "target"), chord, said=clause)]
    verb, match = next(((verb, m) for verb, form in _FORMS if (m := form.fullmatch(hidden))), ("", None))
    if not match:
        raise NotUnderstood(clause)
    value = _part(clause, match, "value") or None
    said = clause.replace(value, PLACEHOLDER) if value and verb == "accept" else clause
    value = unquote(value) if value and verb in ("open", "accept") else value
    return [Step(verb, _part(clause, match, "target"), value, _part(clause, match, "other"), said=said)]


def _part(clause: str, match: re.Match[str], name: str) -> str:
    return clause[slice(*match.span(name))] if match.groupdict().get(name) else ""


def _typing(clause: str) -> list[Step]:
    if (verb := _TYPING.match(clause)) and (steps := _several_values(verb[0], clause[verb.end() :])):
        return steps
    instruction = Instruction.parse(clause)
    if instruction.value is None:
        return []
    target = (instruction.target or "").removesuffix(".")
    if clause.lower().startswith("search for"):
        search = Step("type", target or "the search box", instruction.value, said=instruction.text)
        return [search, Step("press", value="Enter", said="press Enter")]
    step = Step(
        "set" if re.match("set|change", clause, re.IGNORECASE) else "type",
        target,
        instruction.value,
        said=instruction.text,
    )
    return _each_of_both(step)


def _several_values(verb: str, rest: str) -> list[Step]:
    """Such as `ann into Name and 42 into Age`, or `the name "Ann" and the age "42"`."""
    pieces = [piece for _, piece in _pieces(rest, _BETWEEN_ITEMS)]
    named = [_NAMED_VALUE.match(hide_quotations(piece)) for piece in pieces]
    if all(named):
        steps = []
        for piece, match in zip(pieces, filter(None, named), strict=True):
            # Where several values are named, "into the fields" says nothing about any one of them.
            place = re.sub(r"^ (?:into|in) |\.$", "", piece[match.end() :]) if len(pieces) == 1 else ""
            target = place or f"{_part(piece, match, 'target')} field"
            steps += _each_of_both(
                Step("type", target, unquote(_part(piece, match, "value")), said=f"type {PLACEHOLDER} into {target}")
            )
        return steps
    hidden = hide_quotations(rest)
    joint = next((word for word in (" into ", " with ", " in ") if word in hidden), None)
    pairs: list[str] = []
    for separator, piece in _pieces(rest, _BETWEEN_ITEMS) if joint else []:
        # A piece without the joint is part of a value, which comes last only in "fill ... with".
        is_whole = bool(pairs) and str(joint) in hide_quotations(pairs[-1])
        if is_whole and (joint != " with " or joint in hide_quotations(piece)):
            pairs.append(piece)
        else:
            pairs[-1:] = ["".join(pairs[-1:]) + separator + piece]
    if len(pairs) > 1 and all(str(joint) in hide_quotations(pair) for pair in pairs):
        return [step for pair in pairs for step in _typing(verb + pair)]
    return []


def _each_of_both(step: Step) -> list[Step]:
    if both := re.fullmatch(r"both (?:of )?(?:the )?(.+?)(?:(?<=x)e)?s", step.target, re.IGNORECASE):
        return [replace(step, target=f"the {rank} {both[1]}") for rank in ("first", "second")]
    return [step]


def items_of(phrase: str, shows: Callable[[str], bool], prefer_whole: bool = False) -> list[str]:
    """The entries of a list such as `Milk, Eggs and Tea`. What the page shows as one stays one."""
    if phrase.lower() in ("nothing", "none") and not shows(phrase):
        return []
    items: list[str] = []
    for joint, piece in _pieces(phrase, _BETWEEN_ITEMS):
        continues = prefer_whole and piece[0].islower() and not piece.startswith("the ") and "," not in phrase
        if items and (continues or shows(f"{items[-1].split()[-1]}{joint}{piece.split()[0]}")):
            items[-1] += joint + piece
        else:
            items.append(piece)
    return items
