"""Says in plain words how a sentence is read. No value that it would type is shown."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from sic.agent.runners.lines import Line
from sic.grounding.language import claims, steps
from sic.grounding.language.claims import Claim, Expected
from sic.grounding.language.kinds import NOUNS, Kind
from sic.grounding.language.lexicon import Relation
from sic.grounding.language.phrases import Phrase, Qualifier, Reference, phrase_of
from sic.grounding.language.steps import Step

AS_A_LABEL = "(If the page has these words as one label, it is taken as that.)"
_COMPARISONS = {
    "is": "is",
    "tells": "says, in any words,",
    "holds": "contains",
    "starts": "starts with",
    "ends": "ends with",
    "matches": "matches the pattern",
    ">": "is more than",
    "<": "is less than",
    ">=": "is at least",
    "<=": "is at most",
}
_RELATIONS = {Relation.OF: "that belongs to", Relation.HOLDING: "that holds"}
_RANKS = {0: "first", 1: "second", 2: "third", -1: "last"}


def explain_line(line: Line, reading: Sequence[Step]) -> list[str]:
    if line.rows is not None:
        count = f"just {len(line.rows)} {'row' if len(line.rows) == 1 else 'rows'}"
        columns = ", ".join(f'"{heading}"' for heading in line.rows[0]) if line.rows else ""
        given = f", with the cells that are given under {columns}" if columns else ""
        return [f"Check that {described(phrase_of(line.sentence))} has {count}{given}."]
    if line.within:
        return [f"In {described(phrase_of(line.within))}:", *_indented(explain(reading))]
    return explain(reading)


def explain(reading: Sequence[Step]) -> list[str]:
    return [line for step in reading for line in _lines(step)]


def _indented(lines: list[str]) -> list[str]:
    return [f"  {line}" for line in lines]


def _lines(step: Step) -> Iterator[str]:
    if isinstance(step, steps.If):
        yield f"Only if {_claim(step.claim)}:"
        yield from _indented(explain(step.steps))
    elif isinstance(step, steps.Either):
        yield from _alternatives(step)
    else:
        yield f"{_action(step)}."


def _alternatives(step: steps.Either) -> Iterator[str]:
    """Only the likeliest is spelt out: another may take a typed value for a label, and so show it."""
    readings = [reading for reading in step.readings if not _is_goal(reading[0])] or list(step.readings)
    likeliest = min(readings, key=lambda reading: (not isinstance(reading[0], steps.Choose), _cost(reading)))
    first, *more = explain(likeliest)
    yield from (first, *(line for line in more if line != AS_A_LABEL))
    is_open = isinstance(likeliest[0], steps.Type) and likeliest[0].value.may_describe and not likeliest[0].target
    if is_open or min(map(len, readings)) < len(likeliest):
        yield AS_A_LABEL


def _is_goal(step: Step) -> bool:
    return isinstance(step, steps.Click) and all(phrase.is_goal for phrase in step.target.readings)


def _cost(reading: Sequence[Step]) -> float:
    cost = 0.0
    for step in reading:
        if isinstance(step, steps.Either):
            cost += min(map(_cost, step.readings))
            continue
        target = steps.target_of(step)
        cost += min(map(_unlikeliness, target.readings if target else ()), default=0)
        cost += sum(0.1 * len(value.text.split()) for value in steps.values_of(step))
    return cost


def _action(step: Step) -> str:
    target = steps.target_of(step)
    it = described(target) if target else "the field that has the focus"
    match step:
        case steps.Open():
            return f"Open the address {step.address}"
        case steps.Travel():
            return "Reload the page" if step.way == "reload" else f"Go {step.way} a page"
        case steps.SwitchTab():
            return "Close the browser tab" if step.which == "close" else f"Switch to the {step.which} browser tab"
        case steps.AnswerDialog():
            return f"{'Accept' if step.accept else 'Dismiss'} the dialog{' with a value' if step.value else ''}"
        case steps.Pause():
            return f"Wait for {step.seconds:g} s"
        case steps.AwaitDownload():
            return f'Wait for the download of "{step.name}"' if step.name else "Wait for a download"
        case steps.Click():
            return f"{'Right-click' if step.button == 'right' else 'Double-click' if step.count > 1 else 'Click'} {it}"
        case steps.Hover():
            return f"Move the mouse over {it}"
        case steps.Focus():
            return f"Put the cursor in {it}"
        case steps.Type():
            return f"Type a value {'at the end of' if step.appends else 'into'} {it}"
        case steps.Clear():
            return f"Empty {it}"
        case steps.Replace():
            return f"Replace some text with a value in {it}"
        case steps.Set():
            return f"Set {it} to a value"
        case steps.Press():
            return f"Press the key {step.chord}{f' in {it}' if target else ''}"
        case steps.Tick():
            return f"Turn {it} {'the other way' if step.on is None else 'on' if step.on else 'off'}"
        case steps.Select():
            return f"Select {it}"
        case steps.Choose():
            return f"Choose {' and '.join(map(described, step.options[0]))} from {it}"
        case steps.Expand():
            return f"{'Expand' if step.on else 'Collapse'} {it}"
        case steps.Close():
            return f"Close {it}"
        case steps.Sort():
            return f"Sort by {it}{_order(step.descending)}"
        case steps.Scroll():
            way = f"to the {step.way}" if step.way in ("top", "bottom", "end", "start") else step.way
            return f"Scroll {it if target else 'the page'} {way}"
        case steps.Reveal():
            return f"Scroll to {it}"
        case steps.Drag():
            return f"Drag {it}, and drop it {step.side or 'on'} {described(step.destination)}"
        case steps.Upload():
            return f"Upload {' and '.join(step.files)} to {it if target else 'the one control that takes files'}"
        case steps.Remember():
            return f"Read {it}, and keep it as {{{step.name}}}"
        case steps.Expect():
            return f"Check that {_claim(step.claim)}"
    return step.said.capitalize()


def _order(descending: bool | None) -> str:
    return "" if descending is None else f", in {'descending' if descending else 'ascending'} order"


def _claim(claim: Claim, denied: bool = False) -> str:
    match claim:
        case claims.Not():
            return _claim(claim.claim, not denied)
        case claims.Readings():
            return _claim(claim.claims[0], denied)
        case claims.Stated():
            if claim.claim:
                return _claim(claim.claim, denied)
            return f'a row or a list of details {"denies" if denied else "bears out"} "{claim.said}"'
        case claims.Joined():
            joint = ", and that " if claim.needs_all != denied else ", or that "
            return joint.join(_claim(part, denied) for part in claim.claims)
        case claims.Visible():
            subject, predicate = described(claim.subject), "is visible"
        case claims.Says():
            subject, predicate = described(claim.subject), _compared(claim.expected)
        case claims.InState():
            subject, predicate = described(claim.subject), f"is {claim.state}"
        case claims.Counts():
            subject = f"the number of {_counted(claim.subject)}"
            predicate = f"{_COMPARISONS[claim.expected.how]} {claim.expected.text}"
        case claims.Sorted():
            subject, predicate = "the list", f"is sorted by {described(claim.column)}{_order(claim.descending)}"
        case claims.Precedes():
            subject, predicate = described(claim.first), f"comes before {described(claim.second)}"
        case claims.PageFact():
            subject, predicate = f"the page's {claim.fact}", _compared(claim.expected)
    verb, _, rest = predicate.partition(" ")
    if denied:
        verb = "is not" if verb == "is" else f"does not {'match' if verb == 'matches' else verb.removesuffix('s')}"
    return f"{subject} {verb} {rest}"


def _counted(subject: Reference) -> str:
    phrase = min(subject.readings, key=_unlikeliness)
    if phrase.kind and not phrase.name:
        return _plural(_noun(phrase.kind, subject.text)) + _placed(phrase.qualifiers)
    return f"matches for {described(subject)}"


def _plural(noun: str) -> str:
    return f"{noun[:-1]}ies" if noun.endswith("ry") else f"{noun}es" if noun.endswith(("x", "ch")) else f"{noun}s"


def _compared(expected: Expected) -> str:
    return f'{_COMPARISONS[expected.how]} "{expected.text}"'


def described(reference: Reference) -> str:
    """Such as `the button "Save" in the row "Kettle"`. The page may still favour another reading of the words."""
    if all(phrase.is_goal for phrase in reference.readings):
        return f"the control for '{reference.text}'{_placed(reference.scopes)}"
    phrase = min((phrase for phrase in reference.readings if not phrase.is_goal), key=_unlikeliness)
    if phrase.is_pronoun:
        return "what the step before was about"
    rank = [] if phrase.ordinal is None else [_RANKS.get(phrase.ordinal, "")]
    noun = _noun(phrase.kind, reference.text) if phrase.kind else ""
    places = sorted(phrase.places, key=lambda place: place in ("left", "right"))
    words = [word for word in (*rank, *places, phrase.colour, noun) if word]
    words += [f'"{phrase.name.text}"'] if phrase.name else [] if noun else ["part of the page"]
    text = " ".join(words) if words[0].startswith('"') else f"the {' '.join(words)}"
    if phrase.ordinal is not None and phrase.ordinal not in _RANKS:
        text += f" number {phrase.ordinal + 1}" if phrase.ordinal > 0 else f" number {-phrase.ordinal} from the end"
    return text + _placed(phrase.qualifiers)


def _noun(kind: Kind, text: str) -> str:
    """The tester's own word for it."""
    nouns = (" ".join(words) for words, kinds in NOUNS.items() if kind in kinds)
    return max((noun for noun in nouns if f" {noun}" in f" {text.lower()}"), key=len, default=kind.name)


def _placed(qualifiers: Sequence[Qualifier]) -> str:
    return "".join(f" {_RELATIONS.get(q.relation, q.relation)} {described(q.anchor)}" for q in qualifiers)


@lru_cache(5000)
def _unlikeliness(phrase: Phrase) -> float:
    """Words are shown as grammar where they look like it, so "Add to cart" stays a name."""
    cost = phrase.doubt + 0.1 * len(phrase.name.text.split())
    if phrase.name.quotation and phrase.name.text == phrase.name.quotation:
        cost = phrase.doubt + 0.1
    for qualifier in phrase.qualifiers:
        anchor = min(qualifier.anchor.readings, key=_unlikeliness)
        is_thing = anchor.is_definite or anchor.name.quotation or anchor.is_pronoun or phrase.kind or phrase.is_definite
        is_place = qualifier.relation not in _RELATIONS and not qualifier.anchor.text[0].islower()
        cost += _unlikeliness(anchor) + (0 if is_thing or is_place else 0.5)
    return cost
