"""Parses one clause into the steps that it may mean."""

import itertools
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby

from sic.grounding.language import lexicon, steps
from sic.grounding.language.icons import concept_called
from sic.grounding.language.keys import chord_of
from sic.grounding.language.kinds import KINDS
from sic.grounding.language.lexicon import Relation
from sic.grounding.language.patterns import Captures, after, fits, is_purpose, number_of
from sic.grounding.language.phrases import Name, Phrase, Qualifier, Reference, goal, reference
from sic.grounding.language.steps import Step, Value
from sic.grounding.language.tokens import Span

Reading = tuple[Step, ...]
MAX_ITEMS = 12
_ADDRESS = re.compile(
    r"(?:[a-z][\w+.-]*://|about:|\.{0,2}/|localhost\b|\{\w+\})\S*|[\w-]+(?:\.[\w-]+)+(?::\d+)?/\S*|www\.\S+"
    r"|[\w-]+(?:\.[\w-]+)*\.html?",
    re.IGNORECASE,
)
_FILE = re.compile(r".+\.\w{1,8}|\{\w+\}|.*[/\\].*")
_SEARCH_BOX = Reference("the search box", (Phrase(Name("search"), KINDS["field"], is_definite=True),))
WHY = "[again|once more] [{why:purpose}]"


@dataclass(frozen=True)
class _Fit:
    parts: Captures
    scope: tuple[Qualifier, ...]
    span: Span

    def reference(self, slot: str = "target") -> Reference:
        return reference(self.parts[slot]).qualified(*self.scope)

    @property
    def target(self) -> Reference | None:
        """In "in the Name field, type Ada" the scope is the target."""
        if "target" in self.parts:
            return self.reference()
        return self.scope[-1].anchor.qualified(*self.scope[:-1]) if self.scope else None

    def value(self, slot: str = "value", may_describe: bool = False) -> Value:
        span = self.parts[slot]
        rest = after("[the|a] [new] (text|value|word|words|number|string|phrase|query|term|expression) [:]", span)
        span = rest if rest.tokens[0].is_literal or rest.text[0].isdigit() else span
        if len(span) > 1 and span.tokens[0].is_literal and (is_purpose(span[1:]) or span.words[1:] == ("instead",)):
            span = span[:1]
        describes = not span.is_literal and (may_describe or (span.words[0] in lexicon.ARTICLES and len(span) > 1))
        return Value(span.bare, span.place, describes)

    def has(self, *words: str) -> bool:
        taken = {token for name, span in self.parts.items() if name not in lexicon.CLASSES for token in span.tokens}
        return any(token.word in words and token not in taken for token in self.span.tokens)


_Build = Callable[[_Fit], Iterator[Reading]]


def _one(make: Callable[[_Fit], Step | None]) -> _Build:
    def build(fit: _Fit) -> Iterator[Reading]:
        if step := make(fit):
            yield (step,)

    return build


def _cuts(span: Span) -> list[Span]:
    """The pieces between commas and "and"s."""
    cuts = (at for at, word in enumerate(span.words) if word in (",", "and") and "between" not in span.words[:at])
    joints = [-1, *cuts, len(span)]
    return [span[a + 1 : b] for a, b in itertools.pairwise(joints) if b > a + 1] or [span]


def _runs(span: Span, pieces: list[Span], first: int, last: int) -> Span:
    return span[span.tokens.index(pieces[first].tokens[0]) : span.tokens.index(pieces[last].tokens[-1]) + 1]


def _each(make: Callable[[Reference], Step], whole_first: bool = False) -> _Build:
    """A step for each entry of a list such as `Milk, Eggs and Tea`, where an entry may itself hold "and"."""

    def build(fit: _Fit) -> Iterator[Reading]:
        span = after("both", fit.parts["target"])
        pieces, verb = _cuts(span), fit.span[: fit.span.tokens.index(fit.parts["target"].tokens[0])].text

        @cache
        def starting(first: int) -> Reading:
            readings = []
            for last in range(first, len(pieces)):
                # After "click", lower-case words go on the same label: "Save and continue editing".
                following = pieces[last + 1].tokens[0] if last + 1 < len(pieces) else None
                goes_on = following and following.text.islower() and following.word not in lexicon.ARTICLES
                if not (goes_on and (whole_first or is_purpose(pieces[last + 1]))):
                    run = _runs(span, pieces, first, last)
                    step = replace(make(reference(run).qualified(*fit.scope)), said=f"{verb} {run.text}")
                    readings.append((step, *(starting(last + 1) if following else ())))
            return readings[0] if len(readings) == 1 else (steps.Either(tuple(readings)),)

        yield starting(0) if 1 < len(pieces) <= MAX_ITEMS else (make(fit.reference()),)

    return build


def _options(span: Span) -> tuple[tuple[Reference, ...], ...]:
    span = after("both", span)
    pieces = _cuts(span)

    def starting(first: int) -> Iterator[tuple[Reference, ...]]:
        for last in reversed(range(first, len(pieces))):
            head = reference(_runs(span, pieces, first, last))
            yield from ((head, *rest) for rest in (starting(last + 1) if last + 1 < len(pieces) else [()]))

    return tuple(starting(0)) if len(pieces) <= 6 else ((reference(span),), tuple(map(reference, pieces)))


def _open(fit: _Fit) -> Step | None:
    address = fit.parts["address"].bare
    return steps.Open(address) if _ADDRESS.fullmatch(address) else None


def _press(fit: _Fit) -> Step | None:
    chord = chord_of(fit.parts["keys"].bare, fit.has("key", "keys", "keyboard"))
    return steps.Press(fit.target, chord) if chord else None


def _pressed(fit: _Fit) -> Iterator[Reading]:
    times = number_of(fit.parts["n"].words[0]) if "n" in fit.parts else 1
    if (step := _press(fit)) and times and times <= 100:
        yield (step,) * times


def _pause(fit: _Fit) -> Step | None:
    amount = re.fullmatch(r"(\d{1,5}(?:\.\d+)?)(s|ms)?", fit.parts["n"].text)
    seconds = float(amount[1]) if amount else number_of(fit.parts["n"].words[0])
    unit = (amount and amount[2]) or ("ms" if fit.has("ms", "milliseconds") else fit.has("s", "second", "seconds"))
    return steps.Pause(seconds / (1000 if unit == "ms" else 1)) if unit and seconds is not None else None


def _typed(fit: _Fit) -> Iterator[Reading]:
    value, span = fit.parts["value"], fit.parts.get("target")
    if value.words[0] in ("in", "into", "inside") and (len(value) == 1 or value.words[1] in lexicon.ARTICLES):
        return
    if (span and value.words[0] == "in" and not fit.has("into", "with")) or (
        not span and fit.has("in") and fits("the [{name}] (field|box|input|bar|area)", value)
    ):
        return
    if not fit.has("into", "with") and fits("{value} in the [{name}] (field|box|input) [{more}]", value):
        return
    target, typed = fit.target, fit.value(may_describe=not span or fit.has("for", "under"))
    if span and (both := fits("both [of] [the] {target}", span)):
        readings = [phrase for phrase in reference(both[0]["target"]).qualified(*fit.scope).readings if phrase.kind]
        pair = (Reference(span.text, tuple(replace(r, ordinal=rank) for r in readings)) for rank in (0, 1))
        typed = Value(value[-1:].bare, value[-1:].place) if value.tokens[-1].is_literal else typed
        yield tuple(steps.Type(one, typed) for one in pair)
    elif len(value) > 1 and value.tokens[-1].is_literal and typed.place == value.place:
        # `enter the city "Lima"` names the field, unless another phrase does.
        literal = Value(value[-1:].bare, value[-1:].place)
        field = reference(value[:-1]).qualified(*fit.scope)
        is_several = bool(target and any(phrase.is_plural for phrase in target.readings))
        yield from [(steps.Type(target or field, literal),)] * (not is_several)
        if span:
            yield (steps.Type(field.qualified(Qualifier(Relation.IN, reference(span), is_several)), literal),)
    elif len(value) == 1 or typed.place != value.place or not value.tokens[0].is_quoted:
        yield (steps.Type(target, typed),)


def _put(fit: _Fit) -> Iterator[Reading]:
    """These verbs type only where the sentence names a field."""
    readings = fit.reference().readings
    is_field = any(phrase.kind and phrase.kind.name in ("field", "editor") for phrase in readings)
    if is_field or lexicon.SECRET_NOUNS & set(fit.parts["target"].words) or (fit.has("as") and not fit.has("add")):
        yield from [(steps.Type(fit.reference(), fit.value()),)] * (is_field and "into" in fit.parts)
        yield (steps.Set(fit.reference(), fit.value()),)
    elif (
        fit.has("put", "insert")
        and "into" in fit.parts
        and fit.parts["value"].words[0] not in lexicon.ARTICLES | lexicon.PRONOUNS
    ):
        yield (steps.Set(fit.reference(), fit.value()),)
        yield (steps.Click(goal(fit.span).qualified(*fit.scope)),)


def _set(fit: _Fit) -> Iterator[Reading]:
    if fit.parts["target"].words in (("back",), ("over",)):
        return
    if old := fit.parts.get("old"):
        # What it shows now may be all that it is known by.
        own = fit.reference()
        shown = (replace(p, doubt=p.doubt + 0.1) for p in reference(old).qualified(*fit.scope).readings)
        yield (steps.Set(Reference(own.text, (*own.readings, *shown)), fit.value(may_describe=True)),)
        return
    yield (steps.Set(fit.reference(), fit.value(may_describe=True)),)


def _labelled_value(fit: _Fit) -> Iterator[Reading]:
    """`Name: Ada`."""
    if len(fit.parts["target"]) <= 6 and fit.parts["target"].words[0] not in lexicon.STEP_VERBS - {"type"}:
        yield from _set(fit)


def _search(fit: _Fit) -> Iterator[Reading]:
    value = fit.value(may_describe=True)
    if len(fit.parts["value"]) > 1 and fit.parts["value"].tokens[0].is_quoted and value.may_describe:
        return
    place = fit.target if "target" in fit.parts or fit.scope else None
    around = [Qualifier(Relation.OF, reference(fit.parts["owner"]), True)] if "owner" in fit.parts else []
    box = _SEARCH_BOX
    if place:
        box = Reference(place.text, place.readings + box.qualified(Qualifier(Relation.IN, place)).readings)
    yield steps.Type(box.qualified(*around), value), steps.Press(None, "Enter", said="press Enter")


def _with_values(fit: _Fit) -> Iterator[Reading]:
    """`log in with username ann and password {password}`."""
    pairs = [fits("[the] {target} [:] {value:word}", piece)[:1] for piece in _cuts(fit.parts["pairs"])]
    if all(pairs) and any(lexicon.SECRET_NOUNS & set(pair[0]["target"].words) for pair in pairs):
        fitted = [replace(fit, parts=pair[0]) for pair in pairs]
        typing = [steps.Type(one.reference(), one.value(may_describe=True)) for one in fitted]
        user = [steps.Type(reference(Span.of("the username")), fit.value("user"))] if "user" in fit.parts else []
        yield *user, *typing, steps.Click(goal(fit.parts["goal"]), said=fit.parts["goal"].text)


def _with_credentials(fit: _Fit) -> Iterator[Reading]:
    """`log in with ann and {password}`."""
    if fits("(log|sign) (in|on) | login", fit.parts["goal"]):
        user, password = (reference(Span.of(name)) for name in ("the username", "the password"))
        submit = steps.Click(goal(fit.parts["goal"]), said=fit.parts["goal"].text)
        yield steps.Type(user, fit.value("user")), steps.Type(password, fit.value()), submit


def _choose(fit: _Fit) -> Iterator[Reading]:
    # "In the list, select Ada" is about a row, and not about a dropdown.
    scope = fit.scope[-1].anchor.text if fit.scope and "target" not in fit.parts else ""
    is_list = bool(re.match(r"(?i)the list\b", scope) or (scope and "from" in fit.parts["option"].words))
    is_control = fit.parts["option"].words[-1] in ("button", "checkbox", "link", "tab", "icon")
    if (target := fit.target) and not is_list and not (is_control and fit.parts["option"].words[0] == "the"):
        yield (steps.Choose(target, _options(fit.parts["option"])),)


def _upload(fit: _Fit) -> Step | None:
    names = after("[the] (file|files|image|document)", fit.parts["files"])
    files = tuple(piece.bare for piece in _cuts(names))
    if "target" not in fit.parts and {"to", "into", "as", "with", "using", "via"} & set(names.words):
        return None
    is_plain = "target" in fit.parts and not names.text.islower()
    return steps.Upload(fit.target, files) if is_plain or all(map(_FILE.fullmatch, files)) else None


def _by_means(fit: _Fit) -> Iterator[Reading]:
    """`close the dialog with the X button`: the means is the target, and the goal's object may say which."""
    aim, means = fit.parts["goal"], fit.reference()
    is_control = any(phrase.kind and phrase.kind.extent == "point" for phrase in means.readings)
    is_verb = aim.words[0] in lexicon.DEEDS or (len(aim) > 1 and aim.words[1] in lexicon.ARTICLES)
    if not is_verb or aim.words[0] in ("click", "press", "tap", "type", "enter", "fill", "replace", "set"):
        return
    is_control |= any(p.name.text in lexicon.SYMBOLS or concept_called(p.name.text) for p in means.readings)
    if fit.has("with", "using", "via", "through", "from") and not is_control and not fit.has("using", "via"):
        # "Apply the change with Update" names a button, and "sign in with Google" is one.
        if fit.has("with") and len(aim) > 2 and aim.words[1] in lexicon.ARTICLES and aim.words[0] in _FINISHING:
            yield (steps.Click(goal(fit.span).qualified(*fit.scope)),)
            yield from [(steps.Click(means),)] * fit.parts["target"].text[0].isupper()
        return
    if fit.has("from") and not {"button", "icon", "link"} & set(fit.parts["target"].words):
        return
    if fit.has("pressing", "hitting", "with", "using") and (key := chord_of(_key_name(fit.parts["target"]), False)):
        yield (steps.Press(None, key),)
        return
    if aim.words[0] in ("sort", "order") and "by" in aim.words and {"that", "its"} & set(fit.parts["target"].words):
        yield from readings_of(aim, fit.scope)
        return
    if len(aim) > 1:
        about = reference(after("{verb:word} [to|up|out|off|back to|by]", aim))
        is_optional = aim.words[0] in lexicon.BEGINNINGS or not (about.is_marked or about.is_ranked)
        is_optional &= not (about.is_marked and {"its", "their", "his", "her"} & set(fit.parts["target"].words))
        means = means.qualified(Qualifier(Relation.OF, about, is_optional))
    yield (steps.Click(means),)
    if aim.words[0] in ("close", "dismiss") and len(aim) > 1 and {"x", "×", "cross"} & set(fit.parts["target"].words):
        yield (steps.Close(reference(aim[1:]).qualified(*fit.scope)),)


def _by_doing(fit: _Fit) -> Iterator[Reading]:
    """`mark Ada as done by ticking her checkbox`: what follows "by" is the step."""
    doing, aim = fit.parts["doing"], fit.parts["goal"]
    if verb := _GERUNDS.get(doing.words[0]):
        first = replace(doing.tokens[0], text=verb, word=verb)
        refers_back = bool({"its", "their", "his", "her"} & set(doing.words))
        names = [span for span in _marked_runs(aim[1:]) if refers_back]
        scope = tuple(Qualifier(Relation.OF, reference(name)) for name in names[:1])
        yield from readings_of(Span(doing.sentence, (first, *doing.tokens[1:])), fit.scope + scope)


def _marked_runs(span: Span) -> list[Span]:
    """The runs of words that were copied from the page."""
    runs = groupby(span.tokens, key=lambda token: bool(Name.of((token,)).marked))
    return [Span(span.sentence, tuple(tokens)) for is_marked, tokens in runs if is_marked]


def _answered(fit: _Fit) -> Iterator[Reading]:
    """`rate the course 4` and `say Yes to cookies` name an option, and say loosely what it is for."""
    option = Phrase(Name.of(fit.parts["option"].tokens), KINDS["entry"], doubt=0.3)
    about = (Qualifier(Relation.OF, fit.reference(), is_optional=not fit.reference().has_marks),)
    if _marked_runs(fit.parts["option"]) == [fit.parts["option"]]:
        yield (steps.Select(Reference(fit.parts["option"].text, (replace(option, qualifiers=about),))),)


def _anything_into(fit: _Fit) -> Iterator[Reading]:
    """Whatever the verb, a quotation that goes in a field is typed."""
    is_field = any(p.kind and p.kind.name in ("field", "editor") for p in fit.reference().readings)
    if is_field and fit.span.words[0] not in lexicon.STEP_VERBS | lexicon.COMMANDS | lexicon.ARTICLES:
        yield (steps.Type(fit.reference(), fit.value()),)


def _named(fit: _Fit) -> Iterator[Reading]:
    """`name the project Apollo`."""
    about = Qualifier(Relation.OF, fit.reference(), is_optional=True)
    names = (f"{fit.parts['target'].without(lexicon.ARTICLES).text} name", "name", "title")
    phrases = (Phrase(Name(name), qualifiers=(about,) * bool(at), doubt=0.2 * at) for at, name in enumerate(names))
    yield (steps.Type(Reference("the name", tuple(phrases)), fit.value()),)


def _key_name(span: Span) -> str:
    return span.without(frozenset({"the"}), frozenset({"key"})).bare


def _or_goal(build: _Build) -> _Build:
    """The verb may be part of a label, as in "Select all" or "Clear filters"."""

    def both(fit: _Fit) -> Iterator[Reading]:
        yield from build(fit)
        yield (steps.Click(goal(fit.span).qualified(*fit.scope)),)

    return both


def _or_option(fit: _Fit) -> Iterator[Reading]:
    """`add Bergen to the selection`."""
    if {"selection", "filter", "filters"} & set(fit.parts["target"].words):
        yield from _or_goal(_answered)(fit)


def _visit(fit: _Fit) -> Iterator[Reading]:
    if "old" in fit.parts and "to" in fit.parts["old"].words:
        return
    own, whole = fit.reference(), goal(fit.span).qualified(*fit.scope)
    later = tuple(replace(phrase, doubt=phrase.doubt + 0.15) for phrase in whole.readings)
    yield (steps.Click(Reference(own.text, own.readings + later), opens=True),)


def _sort(fit: _Fit) -> Step:
    direction = fit.parts.get("direction")
    owner = [Qualifier(Relation.IN, reference(fit.parts["owner"]), True)] if "owner" in fit.parts else []
    return steps.Sort(
        fit.reference().qualified(*owner), direction.words[0] in lexicon.DESCENDING if direction else None
    )


def _drag(fit: _Fit) -> Step:
    if {"slider", "handle", "thumb", "knob"} & set(fit.parts["target"].words) and len(fit.parts["destination"]) == 1:
        if any(map(str.isdigit, fit.parts["destination"].text)):
            return steps.Set(fit.reference(), fit.value("destination"))
    side = "before" if fit.has("above", "before") else "after" if fit.has("below", "after") else ""
    return steps.Drag(fit.reference(), fit.reference("destination"), side)  # type: ignore[arg-type]


def _replace(fit: _Fit) -> Iterator[Reading]:
    old = fit.parts["old"]
    if not old.is_literal:
        whole = after("[the] [existing|current|whole] (text|value|content|contents) (in|of)", old)
        yield (steps.Set(reference(whole).qualified(*fit.scope), fit.value()),)
        if "target" in fit.parts:
            yield (steps.Set(fit.reference(), fit.value()),) if old.words[0] == "the" else ()
    if old.is_literal or old.words[0] != "the":
        yield (steps.Replace(fit.target, fit.value("old"), fit.value()),)


_GERUNDS = {
    "ticking": "tick", "checking": "check", "unticking": "untick", "unchecking": "uncheck", "entering": "enter",
    "typing": "type", "setting": "set", "dragging": "drag", "double-clicking": "double-click", "toggling": "toggle",
    "clearing": "clear", "picking": "pick", "choosing": "choose", "selecting": "select", "hovering": "hover",
    "right-clicking": "right-click", "opening": "open", "expanding": "expand", "searching": "search",
}  # fmt: skip
_FINISHING = frozenset("apply save confirm submit close dismiss finish cancel start run send stop".split())
_CLICKING = "by (clicking|pressing|tapping|hitting|using) [on]"
_PAGE = "[the|this] [current|whole] (page|screen|browser)"
_KEYS = "(press|hit) [the] {keys} [key|keys] [on the keyboard] [{n:number} [times]]"
_SORT = "(sort|order) [{owner}] [in] [<direction>] [order] by {target} [,] [in|from] [<direction>] [order]"
# The first group with a rule that fits gives all the readings.
_GROUPS: list[list[tuple[str, _Build]]] = [
    [
        (f"([go|navigate] back [a page|one page|to the previous page] [in the browser]) {WHY}",
         _one(lambda _: steps.Travel("back"))),
        ("(press|click|use|go back (with|using)) the (browser|browser's) back button",
         _one(lambda _: steps.Travel("back"))),
        (f"[go|navigate] forward {WHY}", _one(lambda _: steps.Travel("forward"))),
        (f"(reload [{_PAGE}] | refresh [{_PAGE}]) {WHY}", _one(lambda _: steps.Travel("reload"))),
        ("(open|go to|visit|navigate to|am on|browse to|load) [the] [url|page] {address}", _one(_open)),
        ("(switch to|follow|go to) the new <tab>", _one(lambda _: steps.SwitchTab("new"))),
        ("(switch|go) [back] to the (previous|original) <tab>", _one(lambda _: steps.SwitchTab("previous"))),
        ("close (the|this) [new|current|browser] tab", _one(lambda _: steps.SwitchTab("close"))),
        (f"(accept|confirm|ok|answer) <dialog> {WHY}", _one(lambda _: steps.AnswerDialog(True))),
        ("(accept|answer) <dialog> with {value}", _one(lambda fit: steps.AnswerDialog(True, fit.value()))),
        (f"(dismiss|cancel|close) <dialog> {WHY}", _one(lambda _: steps.AnswerDialog(False))),
        ("wait [for] {n:word} [s|second|seconds|ms|milliseconds]", _one(_pause)),
        ("wait for (the|a) download [of {file}] [to (finish|complete)] | wait for {file} to [be] (download|downloaded)"
         " | {file} (is|was|has been|should be) downloaded",
         _one(lambda fit: steps.AwaitDownload(_file_name(fit)))),
        (f"{_KEYS} [(in|on|inside) {{target}}] {WHY}", _pressed),
    ],
    [
        (f"scroll [{_PAGE}] [all the way] [down|up] [to [the]] <way> [of {_PAGE}] [a bit|a little] {WHY}",
         _one(lambda fit: steps.Scroll(fit.target, fit.parts["way"].words[0]))),
    ],
    [
        ("scroll [down|up] [to the] <way> (in|of|inside) {target} | scroll {target} [to the] <way>",
         _one(lambda fit: steps.Scroll(fit.target, fit.parts["way"].words[0]))),
    ],
    [
        ("scroll [down|up] to {target} | scroll {target} into view", _one(lambda fit: steps.Reveal(fit.reference()))),
        ("drag [and drop] {target} (onto|into|to|over|on|and drop it (on|onto|in|into)|above|before|below|after)"
         " {destination}", _one(_drag)),
        ("(upload|attach) {files} [(to|into|in|as|with|using|via) {target}]", _one(_upload)),
        ("(read|remember|store) {target} (into|as) {name:word}",
         _one(lambda fit: steps.Remember(fit.reference(), fit.parts["name"].bare.strip("{}")))),
        ("(double-click|double click|doubleclick) [on] {target}",
         _one(lambda fit: steps.Click(fit.reference(), count=2))),
        ("(right-click|right click|rightclick) [on] {target} | open the context menu (of|on|for) {target}",
         _one(lambda fit: steps.Click(fit.reference(), "right"))),
        ("(hover [the mouse] [over|on] | mouse over | move the (mouse|pointer|cursor) (over|to|onto)) {target}",
         _one(lambda fit: steps.Hover(fit.reference()))),
        ("(focus [on|in|into] | (put|place) the cursor (in|into)) {target}",
         _one(lambda fit: steps.Focus(fit.reference()))),
        ("(append|add) {value} (to|at) the end of {target} | append {value} to {target}",
         _one(lambda fit: steps.Type(fit.reference(), fit.value(), appends=True))),
    ],
    [("{goal} [,] by {doing}", _by_doing)],
    [
        ("(switch|go|move|flip) from {old} to {target}", _visit),
        ("(fill|populate|complete|overwrite) [in|out] {target} with {value}", _typed),
        ("(type|enter|write) (in|into) {target} (: {value}|{value:literal})", _typed),
        ("(replace|overwrite) {old} [in {target}] (with|by) {value} | replace {old} with {value} in {target}",
         _replace),
        ("search [in] [{owner}] for {value} (in|using|with|from|via) {target}", _search),
        ("search [in] [{owner}] for {value}", _search),
    ],
    [("<type> {value} (<into>|as) {target}", _typed)],
    [
        ("<type> {value} (for|under|on|to|at) {target}", _typed),
        ("<change> {target} [from {old}] [back] to {value}", _set),
        ("<put> {value} (<into>|as|for|under|on|to) {target}", _put),
        ("answer {target} with {value}", _set),
        ("give {owner} (the|a|an) {target} [of] {value:literal}", _set),
        ("filter [{owner}] (on|by) the {target} {value:word}", _or_goal(_set)),
        ("(name|call|title) {target} {value:word} | rename (the|this) {target:word} to {value}", _named),
        ("{goal} {value:literal} (in|into) {target}", _anything_into),
        ("(move|slide) {target} to {value:number}", _set),
        ("{goal} [as {user:word}] (with|using) {pairs}", _with_values),
        ("{goal} (with|using|as) {user:word} (and|/) {value:word}", _with_credentials),
    ],
    [(f"{{goal}} [,] ({_CLICKING}|using|via|through|with|from) {{target}}", _by_means)],
    [
        (f"{_SORT} {WHY}", _or_goal(_one(_sort))),
        ("(type|enter|write|fill|input) (in|into|out) {target}", _one(lambda fit: _named_field(fit))),
        ("(type|enter|input|write|paste|retype) [in] {value}", _or_goal(_typed)),
        ("(clear|empty|wipe|erase) [out] [the (text|value|contents|content) (in|of|from)] {target}",
         _or_goal(_each(steps.Clear))),
        (f"<off> {{target}} | (turn|switch|toggle) {{target}} [back] off {WHY}",
         _or_goal(_each(lambda target: steps.Tick(target, False)))),
        (f"<on> {{target}} | (turn|switch|toggle) {{target}} [back] on {WHY}",
         _or_goal(_each(lambda target: steps.Tick(target, True)))),
    ],
    [
        ("<choose> {target}", _or_goal(_each(steps.Select))),
        ("<choose> {option} (from|in|for|as|under|on) {target} | <choose> {option}", _choose),
        ("filter [{owner}] by {target} [:] {option:literal}", _choose),
        ("rate {target} [as|with] [a] {option:word} [stars] | (say|answer|vote) {option} (to|for|on) {target}",
         _or_goal(_answered)),
        ("(add|include) {option} (to|in) {target} [as well|too]", _or_option),
        ("(show|display) {option:number} {target} per page", _answered),
        ("mark {target} [as] (done|complete|completed|finished)",
         _or_goal(_one(lambda fit: steps.Tick(fit.reference(), True)))),
        ("(toggle|flip) {target}", _or_goal(_one(lambda fit: steps.Tick(fit.reference(), None)))),
        ("(expand|unfold) {target}", _or_goal(_one(lambda fit: steps.Expand(fit.reference(), True)))),
        ("(collapse|fold) {target}", _or_goal(_one(lambda fit: steps.Expand(fit.reference(), False)))),
        ("(close|dismiss) {target}", _or_goal(_one(lambda fit: steps.Close(fit.reference())))),
        ("{target} (-|–|—|,|:) (click|press|tap|open) [on] (it|that)", _one(lambda fit: steps.Click(fit.reference()))),
        ("<click> {target}", _each(steps.Click, whole_first=True)),
        ("<visit> {target}", _visit),
        ("(find|locate|where is) {target}", _or_goal(_one(lambda fit: steps.Reveal(fit.reference())))),
    ],
    [("{target} (:|=) {value}", _labelled_value)],
]  # fmt: skip


def _file_name(fit: _Fit) -> str:
    file = fit.parts.get("file")
    return file.bare if file and file.words != ("the", "file") else ""


def _named_field(fit: _Fit) -> Step | None:
    """`fill in the Name field` has no value, so it can only put the cursor there."""
    is_field = fit.parts["target"].words[0] in lexicon.ARTICLES or not fit.has("in")
    may_hold_value = len(fit.parts["target"]) > 2 and not any(phrase.kind for phrase in fit.reference().readings)
    return steps.Focus(fit.reference()) if is_field and not may_hold_value else None


def readings_of(span: Span, scope: tuple[Qualifier, ...]) -> list[Reading]:
    """Those that begin with a verb of the grammar's."""
    for group in _GROUPS:
        found = [
            reading
            for rule, build in group
            for parts in sorted(fits(rule, span), key=_likeliest_first)[: 1 if "<click>" in rule else None]
            for reading in build(_Fit(parts, scope, span))
            if reading
        ]
        if found:
            return found
    return []


def _likeliest_first(parts: Captures) -> tuple[int, ...]:
    """The fewest words left in slots. Then a value runs to the last "in", unless "the" opens a target sooner."""
    open_words = sum(len(span) for name, span in parts.items() if name not in lexicon.CLASSES and name != "why")
    value, target, joint = parts.get("value"), parts.get("target"), parts.get("into")
    if not (value and target and value.place < target.place):
        return (0, 0, 0, open_words)
    is_the = target.words[0] == "the"
    return not (joint and joint.words == ("into",)), not is_the, len(value) if is_the else -len(value), open_words
