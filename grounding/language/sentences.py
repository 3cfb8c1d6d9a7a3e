"""Parses a whole sentence: cuts it into clauses, and tells claims from actions."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache
from itertools import islice

from rapidfuzz.distance import OSA

from sic.grounding.errors import SicError
from sic.grounding.language import lexicon, steps
from sic.grounding.language.claim_grammar import claim_of, stated
from sic.grounding.language.claims import Claim, Visible
from sic.grounding.language.lexicon import Relation
from sic.grounding.language.patterns import after, fits, openings
from sic.grounding.language.phrases import Qualifier, goal, reference
from sic.grounding.language.step_grammar import Reading, readings_of
from sic.grounding.language.steps import Step, every_step, values_of
from sic.grounding.language.tokens import PLACEHOLDER, Span

EXAMPLES = """  open https://example.com          go back          reload
  click Save          double-click, right-click, hover over or focus the Name field
  type "Ada" into the Name field          clear the Name field          press Control+A
  check Remember me          uncheck Newsletter          choose "Peru" from the Country dropdown
  scroll down          scroll to Prices          drag Task 1 to Done          upload cv.pdf to Resume
  accept the dialog          dismiss the dialog          switch to the new tab
  wait for "Saved"          read the Total field into total          "Welcome" is visible"""
CLAIM_EXAMPLES = """  "Saved" is visible          "Error" is not visible          the Save button is visible
  the Name field has the value "Ada"          the Name field is empty
  Remember me is checked          the Save button is enabled, or disabled
  the "Order 17" row contains "Paid"          "Paid" appears 3 times          the table has 5 rows
  the title is "Home"          the URL ends with "/cart"          the URL contains "page=2\""""
MAX_JOINED, MAX_JOINTS, MAX_SCOPES = 4, 24, 3
_LIST_MARK = re.compile(r"\s*(?:(?:step )?\d{1,3}[.):]|[-*•–—·]|\[[ x]?\])\s+", re.IGNORECASE)
_JOINT = "[,|;|.] [and] then [,] | [,] and | , | ; | ."
_SURELY_ACTS = (
    "(click|tap|hover|drag|scroll|double-click|right-click|double click|right click|untick|uncheck) {rest}"
    " | (type|enter|write|put|paste) {value} (in|into|as) {rest} | fill {target} with {rest}"
    " | (set|change) {target} to {rest} | wait for (the|a) download [{rest}] | {file} {is} downloaded"
    " | (press|hit|select|choose|pick|tick|open|expand|collapse|close|clear|delete|remove|sort|go to|switch to)"
    " (the|{rest:literal}) [{rest}]"
)
_PLACING = ("in", "into", "on", "inside", "within", "under", "for", "from", "at", "using", "as")
_SURELY_CLAIMS = frozenset("is are was were should must does isn't has have".split())


class NotUnderstood(SicError):
    def __init__(self, what: str, span: Span, examples: str) -> None:
        # It may be a misspelt "type", so no more is repeated than the word that is not known.
        start = span.tokens[0].text[:30] + " ..." * (len(span) > 1)
        super().__init__("bad_instruction", f'The {what} "{start}" is not understood. These forms are:\n{examples}')


def span_of(sentence: str) -> Span:
    """Less the number or bullet of a list, and the closing full stop."""
    span = Span.of(sentence)
    if mark := _LIST_MARK.match(span.sentence):
        span = span[sum(token.start < mark.end() for token in span.tokens) :]
    return span.without(trailing=frozenset(".;"))


@lru_cache(1000)
def parse(sentence: str) -> Reading:
    span = span_of(sentence)
    if len(joints_of(span)) > MAX_JOINTS:
        raise SicError("bad_instruction", f"A sentence may have {MAX_JOINTS} commas and joining words at most.")
    if not (reading := _sequence(span)):
        raise NotUnderstood("step", _plain(span), EXAMPLES)
    values = (value for step in every_step(reading) for value in values_of(step))
    return _without_values(reading, sorted({span.sentence[slice(*v.place)] for v in values}, key=len, reverse=True), {})


def _without_values(reading: Reading, values: list[str], done: dict[int, Step]) -> Reading:
    """What one reading would type is shown by no other, though that takes it for part of a name."""

    def hidden(step: Step) -> Step:
        said = step.said
        for value in values:
            said = re.sub(rf"(?<!\S){re.escape(value)}(?![^\s,.;])", PLACEHOLDER, said)
        if isinstance(step, steps.Either):
            return replace(step, readings=tuple(_without_values(one, values, done) for one in step.readings))
        if isinstance(step, steps.If):
            return replace(step, steps=_without_values(step.steps, values, done))
        is_label = said != step.said and not values_of(step) and " and " in said
        return replace(step, said=said) if is_label else step

    return (
        tuple(done.get(id(step)) or done.setdefault(id(step), hidden(step)) for step in reading) if values else reading
    )


def parse_claim(sentence: str) -> steps.Expect:
    span = span_of(sentence)
    if not (claim := _claim(span, ()) or (Visible(reference(span)) if span.is_literal else stated(span))):
        raise NotUnderstood("assertion", span, CLAIM_EXAMPLES)
    return steps.Expect(claim, said=span.text)


def _claim(span: Span, scope: tuple[Qualifier, ...]) -> Claim | None:
    if claim := claim_of(span, scope):
        return claim
    waited = not readings_of(span, scope) and fits("[<courtesy>] (wait for|expect) {subject}", span)
    if waited:
        return Visible(reference(waited[0]["subject"]).qualified(*scope))
    is_subject = span.words[0] in ("the", "this", "only", "every", "each", "all") and not scope
    return stated(span) if is_subject and not readings_of(span, scope) else None


def _plain(span: Span) -> Span:
    """Less "please" and the like, unless they may be the start of a label such as "Next page"."""
    while len(rest := after("<courtesy> [,] | the user", span)) < len(span):
        if span.words[0] in ("next", "first") and rest.words[0] not in lexicon.DEEDS and span.words[1] != ",":
            break
        span = rest
    return span.without(trailing=frozenset({"please", ","}))


def _without_lead(span: Span) -> Span:
    """A courtesy with "and" or a comma in it is no clause of its own."""
    return after("[<courtesy>] go ahead and | (next|first|then|now|finally|please) ,", span)


def _sequence(span: Span) -> Reading:
    span = span if fits("[<courtesy>] <verify> {rest}", span) else _without_lead(span)
    for parts in fits("[<courtesy>] if {claim} (, [then]|then) {rest}", span)[:3]:
        if parts["rest"].words[0] == "if":
            return ()
        if (claim := claim_of(parts["claim"])) and (rest := _sequence(parts["rest"])):
            return (steps.If(claim, rest, said=f"if {parts['claim'].text}"),)
    joints = joints_of(span)

    @cache
    def starting(start: int, verb: Span | None) -> Reading:
        """`verb` is that of the clause before, which "42 into Age" goes on with."""
        readings: list[Reading] = []
        later = [(end, then) for end, then in joints if end > start][:MAX_JOINED]
        hard = next((at for at, (end, then) in enumerate(later) if _is_hard(span[end:then], span[then:])), None)
        for end, following in [*later, (len(span), 0)] if hard is None else later[: hard + 1]:
            words = span[start:end]
            clause = Span(span.sentence, verb.tokens + words.tokens) if verb else words
            own = _clause(clause)
            if not own or (readings and not _may_be_one(own, span, start, end, joints)):
                continue
            if not following:
                readings.append(own)
            elif (_plain(clause).words[0] not in lexicon.DEEDS and _is_goal(own) and not clause[:1].text.islower()) or (
                _plain(clause).words[0] in (*_PLACING, "next")
                and (_is_goal(own) or _is_only_a_place(span[end:following], clause))
            ):
                continue
            elif (
                (shared := _shared_verb(clause, own, span[following:])) and (rest := starting(following, shared))
            ) or (_starts_clause(own, span[end:following], span[following:]) and (rest := starting(following, None))):
                readings.append(own + rest)
            if following and readings and any(map(values_of, every_step(readings[-1][len(own) :]))):
                break  # a longer clause would take a value for part of a name
        return _either(readings)

    return starting(0, None)


def _is_hard(joint: Span, rest: Span) -> bool:
    """No label goes on past this, so what follows is a step or is not understood."""
    is_entry = _is_slip(rest) or bool(
        fits("append {value} to {target} | use {value} as the {target} | search for {value}", rest)
    )
    return (len(joint) > 1 and "then" in joint.words) or (is_entry and rest.text[0].islower())


def _is_slip(span: Span) -> bool:
    word = span.words[0]
    is_near = word not in lexicon.DEEDS and any(OSA.distance(word, verb) == 1 for verb in _LONG_VERBS)
    return is_near and len(span) > (1 if len(word) > 3 and word not in _NO_SLIPS else 3)


def _is_only_a_place(joint: Span, clause: Span) -> bool:
    """As in "in the list on the left, ...", where "list" is no verb."""
    return joint.words == (",",) and not lexicon.STEP_VERBS.intersection(clause.words[2:])


def _is_goal(reading: Reading) -> bool:
    step = reading[0]
    return isinstance(step, steps.Click) and all(phrase.is_goal for phrase in step.target.readings)


def joints_of(span: Span) -> list[tuple[int, int]]:
    """Where a clause may end, and where the next would start."""
    joints: list[tuple[int, int]] = []
    for at in range(1, len(span) - 1):
        lengths = [length for length in openings(_JOINT, span[at:]) if at + length < len(span)]
        if lengths and not (joints and at < joints[-1][1]):
            joints.append((at, at + lengths[0]))
    return joints


def _may_be_one(own: Reading, span: Span, start: int, end: int, joints: list[tuple[int, int]]) -> bool:
    """A clause that could have ended sooner goes on only as a label with "and" in it: "Save and go back"."""
    inside = [span[a:b].words for a, b in joints if start < a < end]
    last = steps.first_reading(own)[-1]
    is_in_target = bool((target := steps.target_of(last)) and span[start:end].text.endswith(target.text))
    return is_in_target and inside[-1] == ("and",) and " and " in f"{target and target.text}"


def _shared_verb(clause: Span, own: Reading, rest: Span) -> Span | None:
    last = steps.first_reading(own)[-1]
    verb = openings("<type> | <change> | <choose> | put", clause := _plain(clause))
    if not (verb and isinstance(last, steps.Type | steps.Set | steps.Choose) and last.target):
        return None
    if rest.words[0] in lexicon.STEP_VERBS and (rest.text[0].islower() or len(readings_of(rest, ())) > 0):
        return None
    joint = next((word for word in ("into", "with", "to", "from", "in", "as") if word in clause.words[verb[0] :]), "")
    named = not joint and bool(fits("the {target} {value:literal} [{rest}]", rest))
    return clause[: verb[0]] if named or joint in rest.words[1:] else None


def _starts_clause(before: Reading, joint: Span, rest: Span) -> bool:
    rest, last = _plain(rest), steps.first_reading(before)[-1]
    word = rest.words[0]
    if isinstance(last, steps.Type) and not last.target and last.value.may_describe:
        return word in lexicon.STEP_VERBS and len(rest) > 1 and not _is_one_value(rest)
    if isinstance(last, steps.Expect):
        return (word in lexicon.STEP_VERBS and not claim_of(rest)) or joint.words != ("and",)
    is_new_sentence = joint.words == (".",) and (word in lexicon.ARTICLES or rest.tokens[0].is_quoted)
    if joint.words == (";",) or "then" in joint.words or is_new_sentence or _is_hard(joint, rest):
        return True
    if word in lexicon.STEP_VERBS and (len(rest) > 1 or word in ("reload", "refresh")):
        return not (isinstance(last, steps.Click) and word == "close" and rest.words[1] not in lexicon.ARTICLES)
    if _SURELY_CLAIMS & set(rest.words) and claim_of(rest):
        return True
    is_command = word in lexicon.COMMANDS and (rest.text[0].islower() or joint.words == (".",))
    has_object = len(rest) > 1 and rest.words[1] in lexicon.ARTICLES | lexicon.PRONOUNS
    ends_in_label = isinstance(last, steps.Click) and not last.target.text.endswith(('"', "”", "button", "link"))
    return is_command and (has_object or not ends_in_label)


def _is_one_value(rest: Span) -> bool:
    """In "type stop and click here into Notes", the second verb is part of the value."""
    return "into" in rest.words and not openings("<type> | <put>", rest)


def _either(readings: list[Reading]) -> Reading:
    if len(readings) < 2:
        return readings[0] if readings else ()
    return (steps.Either(tuple(readings)),)


def _clause(whole: Span, scope: tuple[Qualifier, ...] = (), said: Span | None = None) -> Reading:
    span = _plain(whole)
    said = said or span
    placed = list(islice(_placed(span, scope, said), 3 if len(scope) < MAX_SCOPES else 0))
    if reading := _either([one for is_parted, one in placed if is_parted][:1] or [one for _, one in placed][:3]):
        return reading
    # A label may begin like a verb, as in "Enable alerts is checked", which must not check it.
    if (
        not fits(f"{_SURELY_ACTS} | have a look at {{rest}}", span)
        and _may_claim(span)
        and (claim := _claim(whole, scope))
    ):
        return (steps.Expect(claim, said=said.text),)
    readings = readings_of(span, scope)
    if not readings and _may_be_goal(span):
        readings = [(steps.Click(goal(span).qualified(*scope)),)]
    hidden = hide_values(said, [step for reading in readings for step in every_step(reading)])
    return _either([tuple(step if step.said else replace(step, said=hidden) for step in one) for one in readings])


def _placed(span: Span, scope: tuple[Qualifier, ...], said: Span) -> Iterator[tuple[bool, Reading]]:
    """The readings of a clause that opens with its place, and whether a comma parts the two."""
    for parts in fits(f"({'|'.join(_PLACING)}|next to) {{place}} [,|:] {{rest}}", span):
        rest, is_parted = _plain(parts["rest"]), span.words[-len(parts["rest"]) - 1] in (",", ":")
        is_verb = rest.words[0] in (lexicon.DEEDS if is_parted else lexicon.STEP_VERBS) and rest.text[0].islower()
        if (
            is_verb
            and (is_parted or "," not in span.words)
            and parts["place"].words[-1] not in lexicon.ARTICLES | {","}
        ):
            relations = {"for": Relation.OF, "as": Relation.OF, "under": Relation.BELOW, "next": Relation.BESIDE}
            place = Qualifier(relations.get(span.words[0], Relation.IN), reference(parts["place"]))
            is_two_verbs = len(rest) > 1 and rest.tokens[1].text in lexicon.STEP_VERBS
            if not is_two_verbs and (reading := _clause(rest, (*scope, place), said)):
                yield is_parted, reading


def _may_claim(span: Span) -> bool:
    """ "Delete the shopping list" has no verb of a claim's, though "list" may be one elsewhere."""
    is_order = span.words[0] in lexicon.DEEDS - {"verify", "expect", "assert", "ensure", "wait", "see"}
    if span.words[0] in ("check", "confirm", "make") and span.words[1:2] in (
        ("that",),
        ("if",),
        ("sure",),
        ("whether",),
    ):
        return True
    purpose = next((at for at, word in enumerate(span.words) if word in ("so", "that", "which", "whose")), len(span))
    verbs = _SURELY_CLAIMS | {"contains", "shows", "appears", "says", "disappears", "displays", "reads", "equals"}
    return not is_order or bool(verbs & set(span.words[:purpose]))


def _may_be_goal(span: Span) -> bool:
    """A misspelt verb, or a claim that was not understood, must not be taken for a label."""
    word = span.words[0]
    has_value = any(token.is_literal for token in span.tokens) or (word in ("fill", "set") and len(span) > 3)
    if word in ("fill", "type", "enter", "paste", "search", "set") and has_value and span.words[1] not in ("up", "as"):
        return False
    if word in lexicon.COMMANDS:
        return True
    if word in ("verify", "expect", "assert", "ensure", "wait", "if", "drag", "scroll") or word in lexicon.ARTICLES:
        return False
    return not _is_slip(span) and not (_SURELY_CLAIMS | {"into"}) & set(span.words)


_NO_SLIPS = frozenset("file full all types over cover center closed opens clock".split())
_LONG_VERBS = (
    "click",
    "type",
    "press",
    "check",
    "uncheck",
    "select",
    "choose",
    "enter",
    "hover",
    "scroll",
    "open",
    "fill",
)


def hide_values(span: Span, parsed: list[Step]) -> str:
    """The span's text, with a placeholder for whatever any of these steps would enter."""
    places = sorted({value.place for step in parsed for value in values_of(step)})
    pieces: list[str] = []
    end = span.tokens[0].start
    for token in span.tokens:
        is_value = any(start <= token.start and token.end <= stop for start, stop in places)
        if not (is_value and pieces and pieces[-1].endswith(PLACEHOLDER)):
            pieces.append(" " * (token.start != end) + (PLACEHOLDER if is_value else token.text))
        end = token.end
    return "".join(pieces)
