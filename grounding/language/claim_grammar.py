"""Parses claims."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice, pairwise

from sic.grounding.language import lexicon
from sic.grounding.language.claims import (
    Claim,
    Comparison,
    Counts,
    Expected,
    InState,
    Joined,
    Not,
    PageFact,
    Precedes,
    Readings,
    Says,
    Sorted,
    Stated,
    Visible,
)
from sic.grounding.language.kinds import NOUNS
from sic.grounding.language.lexicon import Relation
from sic.grounding.language.patterns import Captures, after, fits, number_of, openings
from sic.grounding.language.phrases import Qualifier, Reference, named, reference
from sic.grounding.language.statements import comparison_of, statement_of
from sic.grounding.language.tokens import Span, Token

MAX_READINGS, MAX_JOINTS = 24, 8
_ADVERBS = "[<still>] [<not>] [<still>]"
IS = (
    f"((is|are|was|were|becomes|stays|remains|gets|am) {_ADVERBS}"
    f" | [<still>] (should|must|will|can|to|does|do) {_ADVERBS} (be|become|stay|remain)"
    f" | [<not>] to (be|become) | (has|have) {_ADVERBS} been)"
)
DOES = f"[<still>] [does|do|did|should|must|will|can|to|is|are|has|have] {_ADVERBS}"
WHERE = "[(in|on|at|inside|within|under|from|among|for|below|above|next to|beside) {place}]"
_PAGE = "(the|this) [current] (page|screen|app|site)"
_IT = f"([the] [page|browser|document|tab|browser tab|window] title | [the] title of {_PAGE})"
_URL = "[the] [page|current|browser] (url|page address|address bar)"
_HOW = "(<hold> | (start|starts|begin|begins|end|ends) (with|in) | (match|matches) [the pattern] | equal | equals)"
_AFTERTHOUGHTS = frozenset({".", ",", "!", "anymore", "now", "again", "yet", "anywhere", "too", "correctly", "longer"})
_FINITE = frozenset("is are was were should must does do not been".split())
_CONTROL_NOUNS = frozenset(
    "button link field input box checkbox dropdown tab icon heading switch toggle option see visible".split()
)
_TELLING = "{subject} <tell> that"
_MARKS = '"“”„'


@dataclass(frozen=True)
class _Fit:
    """One way in which a rule fits, and the scope that the sentence opened with."""

    parts: Captures
    scope: tuple[Qualifier, ...]
    span: Span

    def reference(self, slot: str, *more: Qualifier) -> Reference:
        return reference(self.parts[slot]).qualified(*more, *self.place, *self.scope)

    @property
    def place(self) -> tuple[Qualifier, ...]:
        if not (place := self.parts.get("place")):
            return ()
        word = self.span.words[self.span.tokens.index(place.tokens[0]) - 1]
        relations = {"under": Relation.BELOW, "below": Relation.BELOW, "above": Relation.ABOVE, "for": Relation.OF}
        relation = Relation.BESIDE if word in ("to", "beside") else relations.get(word, Relation.IN)
        return (Qualifier(relation, reference(place)),)

    def expected(self, how: Comparison = "is", slot: str = "expected") -> Expected:
        span = after(
            "[exactly|only|just] [[the] (text|value|words|word|number|message|string) [of|:]]", self.parts[slot]
        )
        return Expected(span.bare, how, span.is_literal)

    @property
    def amount(self) -> Expected:
        number = self.parts["n"]
        counted = number_of(number.words[0])
        return Expected(number.bare if counted is None else str(counted), self.comparison)

    @property
    def comparison(self) -> Comparison:
        return comparison_of(self.parts["compare"].words) if "compare" in self.parts else "is"

    @property
    def how(self) -> Comparison:
        """What the verb before the expected text asks."""
        if "hold" in self.parts:
            return "holds"
        before = self.span.words[: self.span.tokens.index(self.parts["expected"].tokens[0])]
        verbs: dict[str, Comparison] = {"start": "starts", "begin": "starts", "end": "ends", "matche": "matches"}
        verbs["match"] = "matches"
        return next((verbs[stem] for word in before[-3:] if (stem := word.removesuffix("s")) in verbs), "is")


def _items(span: Span) -> tuple[list[Span], bool]:
    """The entries of `"a", "b" and "c"`, and whether they are joined by "and"."""
    cuts = [-1, *(at for at, word in enumerate(span.words) if word in (",", "and", "or", "nor")), len(span)]
    pieces = [span[a + 1 : b] for a, b in pairwise(cuts) if b > a + 1]
    return pieces, not {"or", "nor"} & set(span.words)


def _listed(fit: _Fit, slot: str, span: Span, make: Callable[[_Fit], Claim], denied: bool) -> Iterator[Claim]:
    def about(part: Span) -> Claim:
        return make(replace(fit, parts=fit.parts | {slot: part}))

    items, is_all = _items(span)
    if len(items) < 2 or not all(items):
        yield Not(about(span)) if denied else about(span)
        return
    # In `the Save and Cancel buttons`, the noun is each entry's.
    noun = items[-1].tokens[-1:] if items[-1].text.endswith("s") and any(
        phrase.is_plural and phrase.name for phrase in reference(items[-1]).readings
    ) else ()  # fmt: skip
    claims = tuple(about(Span(item.sentence, item.tokens + noun * (item is not items[-1]))) for item in items)
    # "A and B are not visible" denies each, as "I do not see A or B" does.
    each = Not(Joined(claims, False)) if denied else Joined(claims, is_all)
    if any(token.is_literal for token in span.tokens):
        yield each
    elif denied:
        yield Not(Joined((about(span), *claims), False))
    else:
        yield Joined((about(span), each), False)


def _visible(fit: _Fit) -> Iterator[Claim]:
    subject = fit.parts["subject"]
    denied = ("not" in fit.parts) != bool({"gone", "vanish"} & set(fit.parts))
    if subject.words[0] == "no" and len(subject) > 1 and (subject.text.startswith("no") or not subject.place[0]):
        subject, denied = subject[1:], not denied
    elif subject.words[0] == "neither":
        denied = not denied
    if fits("[only|exactly|just|<compare>] {n:number} {rest}", subject) and subject.words[-1].endswith("s"):
        for parts in fits("[<compare>] {n:number} {subject}", subject)[:1]:
            yield from _counted(replace(fit, parts=fit.parts | parts))
    if subject.words[0] != "only" and not (subject.text[0].islower() and fits("<compare> {n:number} {rest}", subject)):
        subject = after("both | either | neither", subject)
        yield from _listed(fit, "subject", subject, lambda one: Visible(one.reference("subject")), denied)


def _holds_thing(fit: _Fit, may_quote: bool = False) -> Iterator[Claim]:
    """`the toolbar has a Save button`."""
    if may_quote or not fit.parts["subject"].is_literal:
        yield from _visible(replace(fit, scope=(Qualifier(Relation.IN, fit.reference("owner")),)))


def _denied(fit: _Fit, claim: Claim, is_opposite: bool = False) -> Claim:
    return Not(claim) if ("not" in fit.parts) != is_opposite else claim


def _counted(fit: _Fit) -> Iterator[Claim]:
    if fit.parts["n"].words == ("no",) and "not" not in fit.parts:
        if not any(phrase.is_plural for phrase in reference(fit.parts["subject"]).readings):
            denial = replace(fit, parts=fit.parts | {"not": fit.parts["n"]})
            yield from _holds_thing(denial, True) if "owner" in fit.parts else _visible(denial)
            return
    owner = (Qualifier(Relation.IN, reference(fit.parts["owner"])),) if "owner" in fit.parts else ()
    yield _denied(fit, Counts(fit.reference("subject", *owner), fit.amount), "gone" in fit.parts)


def _in_state(name: str) -> Callable[[_Fit], Iterator[Claim]]:
    def build(fit: _Fit) -> Iterator[Claim]:
        state, subject = name.removeprefix("not "), after("both", fit.parts["subject"])

        def make(one: _Fit) -> Claim:
            claim = InState(one.reference("subject"), state)
            return Not(claim) if ("not" in fit.parts) != (state != name) else claim

        items, is_all = _items(subject)
        yield make(replace(fit, parts=fit.parts | {"subject": subject}))
        if len(items) > 1:
            yield Joined(tuple(make(replace(fit, parts=fit.parts | {"subject": item})) for item in items), is_all)

    return build


def _says(fit: _Fit) -> Iterator[Claim]:
    how, expected = fit.how, fit.parts["expected"]
    if expected.words[0] in ("no", "only") and how == "holds" and len(expected) > 1:
        return
    if any(token.is_literal for token in expected.tokens) and not _is_list_of_literals(fit):
        return

    def make(one: _Fit) -> Claim:
        return Says(one.reference("subject"), one.expected(how))

    if how == "holds" or any(token.is_literal for token in expected.tokens):
        yield from _listed(fit, "expected", after("both | either", expected), make, "not" in fit.parts)
    else:
        yield _denied(fit, make(fit))


def _says_there(fit: _Fit) -> Iterator[Claim]:
    """In `the sidebar shows "Saved" under Status`, the place is the quotation's."""
    if not fit.place:
        yield from _says(fit)
        return
    inside = Qualifier(Relation.IN, reference(fit.parts["subject"]))
    yield _denied(fit, Visible(fit.reference("expected", inside)))
    yield from _says(fit)


def _is_list_of_literals(fit: _Fit) -> bool:
    items, _ = _items(after("both | either", fit.parts["expected"]))
    return all(replace(fit, parts={"expected": item}).expected().is_quoted for item in items)


def _property(fit: _Fit) -> Iterator[Claim]:
    """`the Kettle row has the status Paid`."""
    name, value = fit.parts["property"], fit.parts["expected"]
    is_one_name = name.place[1] + 1 == value.place[0] and name.tokens[-1].text.istitle() and value.text.istitle()
    if value.text in _CONTROL_NOUNS | {"tag", "column", "row"}:
        return
    is_prose = {"says", "reads"} & set(fit.span.words) and name.text[0].isupper() and value.text.islower()
    if (
        name.words[0] not in ("no", "not")
        and not name.is_literal
        and not is_prose
        and not (is_one_name and len(name) == 1)
    ):
        subject = reference(fit.parts["property"]).qualified(Qualifier(Relation.OF, fit.reference("subject")))
        yield _denied(fit, Says(subject, fit.expected()))


def _compared(fit: _Fit) -> Iterator[Claim]:
    if any(map(str.isdigit, fit.amount.text)) or fit.parts["n"].is_literal:
        yield _denied(fit, Says(fit.reference("subject"), fit.amount))


def _sorted(fit: _Fit) -> Iterator[Claim]:
    direction = fit.parts.get("direction")
    owner = (Qualifier(Relation.IN, reference(fit.parts["owner"]), True),) if "owner" in fit.parts else ()
    descending = direction.words[0] in lexicon.DESCENDING if direction else None
    yield _denied(fit, Sorted(fit.reference("column", *owner), descending))


def _ordered(is_before: bool) -> Callable[[_Fit], Iterator[Claim]]:
    def build(fit: _Fit) -> Iterator[Claim]:
        pair = fit.reference("subject"), fit.reference("other")
        yield _denied(fit, Precedes(*(pair if is_before else pair[::-1])))

    return build


def _title(fit: _Fit) -> Iterator[Claim]:
    is_tab = bool({"browser", "tab", "document", "window"} & set(fit.span.words[:3]))
    if not fit.scope or is_tab:
        yield _denied(fit, PageFact("title", fit.expected(fit.how)))


def _url(fit: _Fit) -> Iterator[Claim]:
    yield _denied(fit, PageFact("URL", fit.expected(fit.how)))


def _on_page(fit: _Fit) -> Iterator[Claim]:
    yield _denied(fit, Visible(named(fit.parts["subject"].without(lexicon.ARTICLES).bare, "heading")))


def _chosen(fit: _Fit) -> Iterator[Claim]:
    yield _denied(fit, Says(fit.reference("subject"), fit.expected("holds")))


def _called(fit: _Fit) -> Iterator[Claim]:
    """`the project is called "Apollo"`, where the page is about that project."""
    if fit.parts["noun"].words not in NOUNS:
        yield _denied(fit, Visible(named(fit.parts["expected"].bare, "heading").qualified(*fit.scope)))


def _told(fit: _Fit) -> Iterator[Claim]:
    """`a banner says that the record was created`: the gist of a message, in other words than its own."""
    told, verb = fit.parts["told"], fit.parts.get("tell")
    subject = fit.reference("subject") if verb else reference(Span.of("the page"))
    is_message = any(p.kind and p.kind.name in _SPEAKERS and not p.qualifiers for p in subject.readings)
    is_reported = (
        fit.span.words[-len(told) - 1] == "that"
        or told.words[0] == "there"
        or (is_message and not (verb and verb.words == ("shows",)))
    )
    is_prose = sum(token.text.islower() and token.word not in lexicon.ARTICLES for token in told.tokens) > 1
    if is_reported and is_prose and not any(token.is_literal for token in told.tokens[:2]):
        yield _denied(fit, Says(subject, Expected(told.text, "tells", False)))


_SPEAKERS = ("message", "dialog", "tooltip", "page")
_Build = Callable[[_Fit], Iterator[Claim]]
_SORTED = "(sorted|ordered) [in] [<direction>] [order] by {column} [,] [in|from] [<direction>] [order]"
_FOUND = "[<shown>|left|remaining|returned|open]"
_COMES = f"({IS} [<shown>] | {DOES} (<appear>|come|comes))"
_MARKED = "[with (a|an) {mark}] [by default]"
_STATE_RULES: list[tuple[str, _Build]] = [
    (
        f"{{subject}} {IS} [marked|shown|flagged] [as] [a|an] ({words}) [field|one] {WHERE} {_MARKED}",
        _in_state(name),
    )
    for name, words in lexicon.STATES.items()
]
# The first group with a rule that fits gives all the readings, so that "is not visible" is never a value.
_GROUPS: list[list[tuple[str, _Build]]] = [
    [
        (f"{_IT} ({IS} | {DOES} {_HOW}) {{expected}}", _title),
        (f"{_URL} ({IS} | {DOES} {_HOW}) {{expected}}", _url),
    ],
    [
        ("{subject} [<still>] <tell> [me|us|you|the user] [that|to|about|for] {told}", _told),
        (f"(i|we|you|the user) {IS} (told|asked|warned|informed|prompted) [that|to|about|for] {{told}}", _told),
    ],
    [(f"(the|this) {{noun:word}} {IS} (titled|named|called|headed) {{expected:literal}}", _called)],
    [
        (f"{{owner}} {IS} {_SORTED}", _sorted),
        (f"{{column}} {IS} (sorted|ordered) [in|from] [<direction>] [order]", _sorted),
        (f"{{column}} {IS} in <direction> order", _sorted),
        (f"{{subject}} ({IS} <shown> | {DOES} <appear>) [<compare>] {{n:number}} [time|times] {WHERE}", _counted),
        (f"[the] (number|count) of {{subject}} ({IS} | {DOES} (equal|equals)) [<compare>] {{n:number}}", _counted),
    ],
    [
        (f"{{subject}} {_COMES} (before|above|ahead of) {{other}} [in {{place}}]", _ordered(True)),
        (f"{{subject}} ({IS} listed | {DOES} (come|comes)) below {{other}} [in {{place}}]", _ordered(False)),
        (f"{{subject}} {_COMES} after {{other}} [in {{place}}]", _ordered(False)),
        (f"{{subject}} {IS} <compare> {{n:word}}", _compared),
    ],
    [
        (f"there {IS} [<compare>] {{n:number}} {{subject}} {_FOUND} {WHERE}", _counted),
        (f"there {IS} {{subject}} [<shown>] {WHERE}", _visible),
        (f"[i|we|you|the user|user] {DOES} (see|sees) {{subject}} [<shown>] {WHERE}", _visible),
        (f"(i|we|you|the user) {IS} on {{subject}} (page|screen)", _on_page),
    ],
    [
        (f"{{expected}} {IS} (selected|chosen) (in|for|as|from) {{subject}}", _chosen),
        *_STATE_RULES,
        ("{subject} can [<still>] [<not>] [<still>] be (clicked|pressed|used)", _in_state("enabled")),
        ("{subject} can [<still>] [<not>] [<still>] be (edited|changed)", _in_state("editable")),
        (f"{{subject}} {DOES} (has|have) [the] [keyboard] focus", _in_state("focused")),
        (f"{{subject}} {DOES} (has|have) no (value|text)", _in_state("empty")),
        (f"{{subject}} {DOES} (has|have|shows) {{expected}} (selected|chosen)", _chosen),
        (f"{{subject}} {IS} (<shown>|<gone>) {WHERE}", _visible),
        (f"{{subject}} {DOES} (<appear>|<vanish>) {WHERE}", _visible),
        (f"{{subject}} (has|have) [<still>] <gone> [away] {WHERE}", _visible),
        (f"{{subject}} {IS} (in|on|among|inside|under) {{place}}", _visible),
        (f"{{subject}} {IS} (open|opened|loaded|added|created|attached|defined|left) {WHERE}", _visible),
    ],
    [
        (f"({_PAGE}|it) {DOES} <hold> [<compare>] {{n:number}} {{subject}} {WHERE}", _counted),
        (f"({_PAGE}|it) {DOES} <hold> [that] {{subject}}", _visible),
    ],
    [
        (f"{{subject}} {DOES} <hold> [the|a] value [of] {{expected}}", lambda fit: _says(_as_equality(fit))),
        (f"{{subject}} {DOES} <hold> (the|a) (count|number|figure|total) [of] {{expected:number}}", _chosen),
        (f"{{subject}} {DOES} (default|defaults) to {{expected}}", _says),
        (
            f"{{subject}} ({IS} (set to|equal to|filled with|prefilled with) | {DOES} (equal|equals)) {{expected}}",
            _says,
        ),
    ],
    [
        (f"{{owner}} {DOES} <hold> [<compare>] {{n:number}} {{subject}} {_FOUND}", _counted),
        (
            "{source} (returned|returns|found|finds|matched|matches|gave|yields) [<compare>] {n:number} {subject}",
            _counted,
        ),
        (f"{{subject}} {DOES} <hold> <compare> {{n:word}}", _compared),
        (f"{{subject}} {DOES} <hold> [that] {{expected:literal}} {WHERE}", _says_there),
        (f"{{subject}} {DOES} <hold> {{expected}} (as|in|for|under) {{property}}", _property),
        (f"{{subject}} {DOES} <hold> {{property}} (of|as|set to|is|:) {{expected}}", _property),
        (f"{{subject}} {DOES} <hold> {{property}} {{expected:word}}", _property),
        (f"{{owner}} {DOES} <hold> {{subject}}", _holds_thing),
        (f"{{subject}} {DOES} {_HOW} [that] {{expected}}", _says),
        (f"{{subject}} ({IS} <shown> | {DOES} <appear>) with {{property}} [of] {{expected:word}}", _property),
        (f"{{subject}} ({IS} (<shown>|marked) | {DOES} <appear>) (as|with) [a|an] {{expected}} {WHERE}", _chosen),
        (f"no {{subject}} {IS} (entered|chosen|selected|set|given|filled in) [yet]", _in_state("empty")),
        (f"{{subject}} {IS} (titled|named|called|labelled|labeled|headed) {{expected}}", _chosen),
        (f"{{subject}} {IS} {{property:word}} (to|by) {{expected}}", _property),
        (f"{{subject}} {IS} (from|by|for|about) {{expected}}", _chosen),
        (f"{{subject}} {IS} {{expected}}", _says),
        (f"{{subject}} {IS} (a|an) {{expected}}", _says),
        (f"{{expected}} {IS} the {{subject}}", _says),
    ],
]


def _as_equality(fit: _Fit) -> _Fit:
    return replace(fit, parts={name: span for name, span in fit.parts.items() if name != "hold"})


def _is_sound(parts: Captures) -> bool:
    """A phrase holds no verb of the claim's, and no stray quotation mark."""
    for slot, span in parts.items():
        if slot in ("subject", "owner", "place", "other", "column", "property", "expected"):
            plain = [token.text for token in span.tokens if token.word]
            is_relative = bool({"that", "which", "whose", "where"} & set(plain))
            if slot != "expected" and {"has", "have"} & set(plain[1:-1]) and not is_relative:
                return False
            if slot != "expected" and _FINITE & set(plain) and not is_relative:
                return False
            if (slot == "expected" and plain[:1] in (["not"], ["be"])) or span.text.endswith(" no longer"):
                return False
            if span.text.lower().endswith((" now", " still")) or (len(span) == 1 and span.words[0] in ("the", "a")):
                return False
            if any(text[0] in _MARKS or (text[-1] in _MARKS and not text[0].isdigit()) for text in plain):
                return False
    return True


def _simple(span: Span, scope: tuple[Qualifier, ...]) -> Claim | None:
    for group in _GROUPS:
        found = (
            claim
            for rule, build in group
            for parts in sorted(fits(rule, span), key=lambda parts: sum(map(len, _slots(parts))))
            if _is_sound(parts)
            for claim in build(_Fit(parts, scope, span))
        )
        if claims := tuple(islice(dict.fromkeys(found), MAX_READINGS)):
            claim = claims[0] if len(claims) == 1 else Readings(claims)
            return claim if scope or group in _GROUPS[:4] else stated(span, claim)
    return None


def stated(span: Span, claim: Claim | None = None) -> Claim | None:
    """With its reading as a statement about a record, unless it is plainly about a control."""
    first = claim.claims[0] if isinstance(claim, Readings) else claim
    is_state = isinstance(first.claim if isinstance(first, Not) else first, InState) and len(span) < 8
    is_about_control = is_state or any(token.text in _CONTROL_NOUNS for token in span.tokens)
    statement = None if is_about_control else statement_of(span)
    return Stated(statement, claim, span.text) if statement else claim


def _slots(parts: Captures) -> Iterator[Span]:
    """The open ones. The reading that leaves the fewest words in them comes first."""
    return (span for name, span in parts.items() if name not in lexicon.CLASSES)


@lru_cache(500)
def claim_of(span: Span, scope: tuple[Qualifier, ...] = ()) -> Claim | None:
    span = after("[<courtesy> [,]] [<courtesy> [,]] [<verify>|<wait>]", span) if _has_lead(span) else span
    span = span.without(trailing=_AFTERTHOUGHTS - {"longer"})
    for parts in fits("according to {place} , {rest} | {rest} [,] according to {place}", span)[:1]:
        return claim_of(parts["rest"], (*scope, Qualifier(Relation.IN, reference(parts["place"]))))
    span = after("(one|any) of", span)
    for parts in fits(f"{{subject}} {IS} the only {{noun:word}} [<shown>|left|remaining] [{{rest}}]", span)[:1]:
        if "not" not in parts and not scope:
            only = span.tokens[span.words.index("only")]
            place = parts["rest"].tokens if "rest" in parts else ()
            return stated(Span(span.sentence, (only, *parts["subject"].tokens, *place)))
    if span.words[-2:] == ("any", "more") and len(span) > 2:
        span = span[:-2]
    for parts in fits("(in|on|inside|within|under|for|at) {place} , {rest}", span)[: 2 * (len(scope) < 3)]:
        if claim := claim_of(parts["rest"], scope + _Fit(parts, (), span).place):
            return claim
    for joint, needs_all in (("or", False), ("and", True), ("but", True)) if not openings(_TELLING, span) else ():
        for at in [at for at, word in enumerate(span.words[:-1]) if word == joint and at][:MAX_JOINTS]:
            first = (
                _simple(span[:at].without(trailing=_AFTERTHOUGHTS), scope) if needs_all else claim_of(span[:at], scope)
            )
            rest = span[at + 1 :]
            if openings("is | are | should | does | has | shows | contains", rest):
                rest = Span(span.sentence, _subject_of(span) + rest.tokens)
            elif openings("no | not", rest) and (verb := openings("{owner} <hold>", span[:at])):
                rest = Span(span.sentence, span.tokens[: verb[-1]] + rest.tokens)
            if first and (second := claim_of(rest, scope)):
                return Joined((first, second), needs_all)
    return _simple(span, scope)


def _has_lead(span: Span) -> bool:
    """ "Check out is visible" and "Next is disabled" begin with a label, not with a request."""
    rest = after("[<courtesy> [,]] [<courtesy> [,]] [<verify>|<wait>]", span)
    if rest.words[0] in _FINITE - {"should", "do"} or (span.words[0] == "see" and not _FINITE & set(rest.words)):
        return False
    lead = span.words[: len(span) - len(rest)]
    is_label = lead in (("first",), ("next",), ("confirm",), ("note",), ("notice",), ("check",), ("see",))
    if lead in (("i",), ("we",), ("you",)) or lead[-1:] == ("see",):
        return False
    return not (is_label and rest.words[0] not in lexicon.ARTICLES | {"there"} and rest.tokens[0].text.islower())


def _subject_of(span: Span) -> tuple[Token, ...]:
    verbs = (at for at in range(1, len(span)) if openings("is | are | should | does | <hold>", span[at:]))
    return span.tokens[: next(verbs, 0)]
