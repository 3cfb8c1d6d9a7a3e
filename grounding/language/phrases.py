"""The words that name something on a page, as every reading that they allow."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import islice, product

from sic.grounding.language import lexicon
from sic.grounding.language.kinds import CONTROLS, KINDS, NOUNS, Kind
from sic.grounding.language.lexicon import Relation
from sic.grounding.language.patterns import after, fits, is_purpose, openings
from sic.grounding.language.tokens import Span, Token
from sic.grounding.language.words import keys_of, root, singular

MAX_READINGS, MAX_QUALIFIERS, MAX_RELATION_WORDS = 400, 3, 7
# A longer phrase is taken only as a name.
MAX_WORDS = 26
_NTH = re.compile(r"(\d{1,5})(?:st|nd|rd|th)")
_POSSESSIVE = re.compile(r"(.*)['’]s|(.+s)['’]")
_COMPOUNDED = {*lexicon.PLACES, *lexicon.PLACE_FILLERS, *"down off out you only last select click time box bar".split()}
_PUNCTUATION = frozenset(",.;:")
_AFTERTHOUGHTS = frozenset({"again", "too", "now", "instead", "please", "anymore", "itself"}) | _PUNCTUATION


@dataclass(frozen=True)
class Name:
    """The words that something is called by."""

    text: str = ""
    marked: frozenset[str] = frozenset()
    """Those that quotation marks, capitals or digits mark as copied from the page. They are never paraphrase."""
    quotation: str = ""
    """The quoted part, if there is just one."""

    @classmethod
    def of(cls, tokens: tuple[Token, ...]) -> Name:
        copied = [t for t in tokens if t.is_literal or _is_coded(t.text) or _is_capitalised(t)]
        literals = [token.bare for token in tokens if token.is_literal]
        text = "".join(" " * (at > 0 and t.start > tokens[at - 1].end) + t.bare for at, t in enumerate(tokens))
        marked = frozenset(key for token in copied for key in keys_of(token.bare))
        return cls(text, marked, literals[0] if len(literals) == 1 else "")

    def __bool__(self) -> bool:
        return bool(self.text)

    @cached_property
    def keys(self) -> tuple[str, ...]:
        return keys_of(self.text)

    @cached_property
    def head(self) -> frozenset[str]:
        """The words for the thing itself, where others say whose it is: "price" in "the Kettle's price in euros"."""
        keys = self.keys[self.keys.index("s") + 1 :] if "s" in self.keys[1:-1] else self.keys
        end = next((at for at, key in enumerate(keys) if at and key in lexicon.PLACING), len(keys))
        return frozenset(keys[:end]) - lexicon.SMALL_WORDS

    @cached_property
    def telling(self) -> frozenset[str]:
        """Its keys, less the small words."""
        return (frozenset(self.keys) - lexicon.SMALL_WORDS) or frozenset(self.keys)


def _is_coded(text: str) -> bool:
    """Such as `v2`, `user_id` and `price-forecast`, but not `drop-down` or `right-hand`."""
    parts = text.split("-")
    is_compound = len(parts) > 1 and all(len(part) > 2 and part not in _COMPOUNDED for part in parts)
    return is_compound or bool(re.search(r"\d|\w[_@/=]\w|^/\w", text))


def _is_capitalised(token: Token) -> bool:
    return not token.text.islower() and any(map(str.isalpha, token.text))


@dataclass(frozen=True)
class Qualifier:
    relation: Relation
    anchor: Reference
    is_optional: bool = False
    """It only chooses between equals, as "the file" does in "save the file with the disk icon"."""


@dataclass(frozen=True)
class Phrase:
    """One reading."""

    name: Name = Name()
    kind: Kind | None = None
    ordinal: int | None = None
    """From 0, or from -1 for the last."""
    places: frozenset[str] = frozenset()
    colour: str = ""
    qualifiers: tuple[Qualifier, ...] = ()
    is_pronoun: bool = False
    is_definite: bool = False
    """With an article, so that a last word may be a noun for the thing, as in "the Kettle product"."""
    is_at_hand: bool = False
    """As "this order" is: the page is about it."""
    is_plural: bool = False
    is_goal: bool = False
    """It says what a control does, and not what it is called."""
    doubt: float = 0
    """What this reading costs, against the literal one."""


@dataclass(frozen=True, eq=False)
class Reference:
    text: str
    readings: tuple[Phrase, ...] = field(repr=False)

    def qualified(self, *qualifiers: Qualifier) -> Reference:
        readings = (replace(phrase, qualifiers=phrase.qualifiers + qualifiers) for phrase in self.readings)
        return Reference(self.text, tuple(readings)) if qualifiers else self

    def filled(self, fill: Callable[[str], str], done: dict[Reference, Reference] | None = None) -> Reference:
        """With each {name} put in. What is put in is text to look for, never grammar."""
        done = {} if done is None else done
        if self not in done and any("{" in text for text in self.texts):
            done[self] = Reference(self.text, tuple(_filled(phrase, fill, done) for phrase in self.readings))
        return done.get(self, self)

    @cached_property
    def texts(self) -> frozenset[str]:
        """Its own words, and those of whatever it is placed by."""
        return frozenset(phrase.name.text for phrase in self._phrases)

    @cached_property
    def is_marked(self) -> bool:
        """Whether every reading holds words that were copied from the page."""
        return all(p.name.marked or any(q.anchor.is_marked for q in p.qualifiers) for p in self.readings)

    @cached_property
    def has_marks(self) -> bool:
        return any(phrase.name.marked for phrase in self._phrases)

    @property
    def is_worded(self) -> bool:
        """Whether its own name was copied from the page, so that no icon can be meant."""
        is_icon = any(phrase.kind and phrase.kind.name == "icon" for phrase in self.readings)
        return not is_icon and all(phrase.name.marked for phrase in self.readings)

    @property
    def is_pronoun(self) -> bool:
        return any(phrase.is_pronoun for phrase in self.readings)

    @cached_property
    def is_ranked(self) -> bool:
        return any(phrase.ordinal is not None for phrase in self._phrases)

    @property
    def counts_from_end(self) -> bool:
        return any((phrase.ordinal or 0) < 0 for phrase in self._phrases)

    @cached_property
    def highest_ordinal(self) -> int:
        return max((abs(phrase.ordinal or 0) for phrase in self._phrases), default=0)

    @cached_property
    def scopes(self) -> tuple[Qualifier, ...]:
        """The qualifiers that the rest of the sentence gave to all its readings."""
        first = self.readings[0].qualifiers if self.readings else ()
        return tuple(
            q for q in first if all(q in p.qualifiers for p in self.readings) and q.anchor.text not in self.text
        )

    @property
    def spoken(self) -> str:
        return " ".join([self.text, *(f"{q.relation} {q.anchor.spoken}" for q in self.scopes if not q.is_optional)])

    @cached_property
    def _phrases(self) -> tuple[Phrase, ...]:
        """Its readings, and those of whatever it is placed by."""
        anchors = dict.fromkeys(qualifier.anchor for phrase in self.readings for qualifier in phrase.qualifiers)
        return (*self.readings, *(phrase for anchor in anchors for phrase in anchor._phrases))


def _filled(phrase: Phrase, fill: Callable[[str], str], done: dict[Reference, Reference]) -> Phrase:
    name, text = phrase.name, fill(phrase.name.text)
    return replace(
        phrase,
        name=Name(text, name.marked | (set(keys_of(text)) - set(name.keys)), fill(name.quotation)),
        qualifiers=tuple(replace(q, anchor=q.anchor.filled(fill, done)) for q in phrase.qualifiers),
    )


def named(text: str, kind: str | None = None) -> Reference:
    """Exactly these words, as if they had been quoted."""
    name = Name(text, frozenset(keys_of(text)), text)
    return Reference(text, (Phrase(name, KINDS[kind] if kind else None),))


def phrase_of(text: str) -> Reference:
    return reference(Span.of(text))


@lru_cache(2000)
def reference(span: Span) -> Reference:
    readings = dict.fromkeys(islice(_readings(span), MAX_READINGS))
    return Reference(span.without(trailing=_PUNCTUATION).text, tuple(readings))


def _readings(span: Span) -> Iterator[Phrase]:
    if len(span) > MAX_WORDS:
        yield Phrase(Name.of(span.tokens))
        return
    for core, doubt, asides in _cores(span.without(trailing=_PUNCTUATION)):
        links = list(islice(_links(core), MAX_RELATION_WORDS * 2))
        for chain in _chains(links):
            ends = [*(start for start, _, _ in chain), len(core)]
            anchors = [core[end:stop] for (_, end, _), stop in zip(chain, ends[1:], strict=True)]
            choices = [relations for _, _, relations in chain]
            for relations, head in product(product(*choices), _heads(core[: ends[0]])):
                qualifiers = tuple(Qualifier(r, reference(a)) for r, a in zip(relations, anchors, strict=True))
                yield replace(head, qualifiers=head.qualifiers + qualifiers + asides, doubt=head.doubt + doubt)


def _cores(span: Span) -> Iterator[tuple[Span, float, tuple[Qualifier, ...]]]:
    """The span, and the span less what only comments on it."""
    words = span.words
    if words[-3:] == ("from", "the", "top") and any(ordinal_of(word) is not None for word in words[:2]):
        span, words = span[:-3], words[:-3]
    yield span, 0, ()
    for parts in fits("the {which:word} [one] of the [two|three|four|{n:number}] {things}", span)[:1]:
        if ordinal_of(words[1]) is not None or words[1] in lexicon.PLACES:
            yield Span(span.sentence, span.tokens[:2] + parts["things"].tokens), 0.02, ()
    if len(own := after("the (value|text|contents|content|list|overview|page|number) (of|for)", span)) < len(span):
        yield own, 0.2, ()
    if len(plain := span.without(trailing=_AFTERTHOUGHTS)) < len(span):
        yield plain, 0.02, ()
    for at in range(1, len(words) - 1):
        appears = openings("(that|which) [just] (appears|opens|appeared|opened|pops up|comes up)", span[at:])
        if is_purpose(span[at:]) or len(words) - at in appears:
            yield span[:at].without(trailing=_AFTERTHOUGHTS), 0.02, ()
        elif not span.tokens[at].text.istitle() and fits(lexicon.COMMENTS, span[at:]):
            yield span[:at].without(trailing=_AFTERTHOUGHTS), 0.25, ()
    if "(" in words[1:] and ")" in words[(start := words.index("(", 1)) + 2 :]:
        end = words.index(")", start + 2)
        aside = span[start + 1 : end]
        if not any(map(str.isdigit, aside.text)):
            rest = Span(span.sentence, span.tokens[:start] + span.tokens[end + 1 :])
            yield rest, 0.05, (Qualifier(Relation.OF, reference(aside), is_optional=True),)
            yield aside, 0.6, ()


_Link = tuple[int, int, tuple[Relation, ...]]


def _links(span: Span) -> Iterator[_Link]:
    """Where a relation may start and end, and what it may mean."""
    for start in range(1, len(span) - 1):
        meanings: dict[int, list[Relation]] = {}
        for relation, rule in lexicon.RELATIONS.items():
            for length in openings(f"{lexicon.BEFORE_RELATIONS} ({rule})", span[start:]):
                meanings.setdefault(start + length, []).append(relation)
        word, before = span.words[start], span.words[:start]
        if word == "between" or (word == "and" and "between" in before):
            meanings[start + 1] = [Relation.BESIDE, Relation.BELOW if word == "between" else Relation.ABOVE]
        if word in ("that", "which", "who") and openings("{state:participle}", span[start + 1 :]):
            meanings.setdefault(start + 1, [Relation.HOLDING])
        if word == "," and len(span) > start + 1 and _places(span[start + 1 :]):
            meanings.setdefault(start + 1, [Relation.IN])
        yield from ((start, end, tuple(found)) for end, found in meanings.items() if end < len(span))


def _chains(links: list[_Link], start: int = 0, room: int = MAX_QUALIFIERS) -> list[tuple[_Link, ...]]:
    """Each choice of links that do not overlap, the shortest first."""
    chains: list[tuple[_Link, ...]] = [()]
    for link in links if room else []:
        if link[0] > start:
            chains += [(link, *rest) for rest in _chains(links, link[1], room - 1)]
    return sorted(chains, key=len)


def _places(span: Span) -> frozenset[str]:
    """Where the span is nothing but a place, such as "the top right-hand corner"."""
    parts = [part for word in span.words for part in word.split("-") if part not in lexicon.ARTICLES]
    if not all(part in lexicon.PLACES or part in lexicon.PLACE_FILLERS for part in parts):
        return frozenset()
    places = frozenset(lexicon.PLACES[part] for part in parts if part in lexicon.PLACES)
    return places or frozenset({"corner"} & set(parts))


def ordinal_of(word: str) -> int | None:
    nth = _NTH.fullmatch(word)
    return int(nth[1]) - 1 if nth and int(nth[1]) else lexicon.ORDINALS.get(word)


@lru_cache(2000)
def _heads(span: Span) -> tuple[Phrase, ...]:
    """The readings of a phrase that has no relation in it, or whose relations are part of a name."""
    span = span.without(trailing=frozenset(","))
    if len(span) == 1 and span.words[0] in lexicon.PRONOUNS and span.text.islower():
        return (Phrase(is_pronoun=True),)
    heads = [Phrase(Name.of(span.tokens))] if span.words[0] not in ("the", "a", "an") or span.text[0].isupper() else []
    rest = after("[all [of]] [" + "|".join(sorted(lexicon.ARTICLES)) + "]", span)
    is_at_hand = span.words[0] in ("this", "that") or rest.words[0] in ("open", "current", "opened")
    start = Phrase(is_definite=len(rest) < len(span), is_at_hand=is_at_hand)
    if span.words[0] in ("its", "their", "his", "her") and len(span) > 1:
        start = replace(start, qualifiers=(Qualifier(Relation.OF, _IT, is_optional=True),))
    if places := _places(rest):
        heads.append(Phrase(places=places))
    for phrase, left in _modified(start, rest):
        heads += _with_nouns(phrase, left)
    for at, token in enumerate(span.tokens[:-1]):
        if owner := _POSSESSIVE.fullmatch(token.text) if token.word else None:
            name = owner[1] or owner[2]
            last = (Token(name, name.lower(), token.start, token.start + len(name)),) if name else ()
            if (tokens := span.tokens[:at] + last) and not any(t.text in lexicon.PLACING for t in tokens):
                of = Qualifier(Relation.OF, reference(Span(span.sentence, tokens)))
                heads += [replace(head, qualifiers=(*head.qualifiers, of)) for head in _heads(span[at + 1 :])]
    return tuple(dict.fromkeys(heads))


_IT = Reference("it", (Phrase(is_pronoun=True),))


def _modified(phrase: Phrase, span: Span) -> Iterator[tuple[Phrase, Span]]:
    """Each way to take ordinals, places and looks off the front."""
    yield phrase, span
    if len(span) < 2:
        return
    word, rest, doubt = span.words[0], span[1:], phrase.doubt + 0.02
    is_plain = span.tokens[0].text == word or span.tokens[0].start == 0 or word[:1].isdigit()
    if not is_plain:
        return
    if (rank := ordinal_of(word)) is not None and phrase.ordinal is None:
        from_end = after("[to|from] last", rest)
        rank, rest = (-rank - 1, from_end) if len(from_end) < len(rest) else (rank, rest)
        yield from _modified(replace(phrase, ordinal=rank, doubt=doubt), rest)
    elif (places := _places(span[:1])) and word not in ("start", "end", "beginning"):
        yield from _modified(replace(phrase, places=phrase.places | places, doubt=doubt), rest)
    elif word in lexicon.COLOURS:
        yield from _modified(replace(phrase, colour=word, doubt=doubt), rest)
    elif word in lexicon.DESCRIPTIONS or (phrase.places and word in lexicon.PLACE_FILLERS):
        yield from _modified(replace(phrase, doubt=doubt + 0.1), rest)


def _kinds(span: Span) -> list[tuple[Kind, bool]]:
    """What the span is a noun for, and whether in the plural."""
    words = span.words
    found = [(kind, False) for kind in NOUNS.get(words, [])]
    one = (*words[:-1], singular(words[-1]))
    return found + [(kind, True) for kind in NOUNS.get(one, []) if one != words and kind.name != "page"]


def _with_nouns(phrase: Phrase, span: Span) -> Iterator[Phrase]:
    yield replace(phrase, name=Name.of(span.tokens))
    for length in range(1, min(len(span), 3) + 1):
        noun = span[-length:]
        # "Add Row" is a name, where "the Kettle row" has a noun.
        doubt = phrase.doubt + (0.3 if _is_capitalised(noun.tokens[-1]) and noun.tokens[-1].start else 0.01)
        for kind, is_plural in _kinds(noun):
            if len(span) > length or phrase.is_definite or phrase.ordinal is not None or noun.text.islower():
                called = Name.of(span.tokens[:-length])
                is_unlikely = span.words == ("list",) and kind.extent == "point"
                yield replace(phrase, name=called, kind=kind, is_plural=is_plural, doubt=doubt + 0.6 * is_unlikely)
    for at in range(1, len(span)):
        name = after(f"[,] ({lexicon.NAMING})", span[at:])
        is_named = len(name) < len(span) - at
        if is_named or name.is_literal or (at < 3 and _kinds(span[:at])):
            yield from _noun_then_name(phrase, span[:at], name, is_named or name.is_literal)


def _noun_then_name(phrase: Phrase, noun: Span, name: Span, is_sure: bool) -> Iterator[Phrase]:
    """Such as `the button labelled Save`, `the error message "Declined"` and `row 3`."""
    called = Name.of(name.tokens)
    if is_sure:
        called = replace(called, marked=frozenset(called.keys), quotation=name.bare if name.is_literal else "")
    for length in range(1, min(len(noun), 3) + 1):
        for kind in (kind for kind, is_plural in _kinds(noun[-length:]) if is_sure or not is_plural):
            if length == len(noun):
                yield replace(phrase, name=called, kind=kind, doubt=phrase.doubt + (0.01 if is_sure else 0.2))
                if kind.extent == "item" and name.text.isascii() and name.text.isdigit() and int(name.text[:9]):
                    yield replace(phrase, kind=kind, ordinal=int(name.text[:9]) - 1, doubt=phrase.doubt + 0.2)
            elif is_sure:
                both = replace(called, text=f"{noun[:-length].text} {called.text}")
                yield replace(phrase, name=both, kind=kind, doubt=phrase.doubt + 0.01)
    if is_sure:
        both = replace(called, text=f"{noun.text} {called.text}")
        yield replace(phrase, name=both, is_definite=True, doubt=phrase.doubt + 0.01)


@lru_cache(500)
def goal(span: Span) -> Reference:
    """The control that does what the span says, such as "add the Kettle to the cart"."""
    span = span.without(trailing=_AFTERTHOUGHTS)
    first = span.tokens[0]
    if first.word in lexicon.DEEDS:
        span = Span(span.sentence, (replace(first, text=first.word), *span.tokens[1:]))
    readings = list(reference(span).readings)
    if len(rest := after("<light>", span)) < len(span):
        readings += [replace(phrase, doubt=phrase.doubt + 0.3) for phrase in reference(rest).readings]
    for parts in fits("make the {thing} {how:word}", span)[:1]:
        about = Qualifier(Relation.OF, reference(parts["thing"]), not Name.of(parts["thing"].tokens).marked)
        readings.append(Phrase(Name.of(parts["how"].tokens), qualifiers=(about,), doubt=0.3))
    for parts in fits("(add|create) (a|an|another|one more) [new|second|third|further|extra] {thing}", span)[:1]:
        if not Name.of(parts["thing"].tokens).marked:
            readings += [Phrase(Name.of(span.tokens[:1] + parts["thing"].tokens), doubt=0.1)]
    for core, doubt, _ in _cores(span):
        readings += [replace(phrase, doubt=phrase.doubt + doubt) for phrase in _verb_and_object(core)]
    goals = (replace(phrase, is_goal=True) for phrase in readings if phrase.name and phrase.ordinal is None)
    return Reference(span.text, tuple(dict.fromkeys(goals)))


def _verb_and_object(span: Span) -> Iterator[Phrase]:
    words = span.words
    if words[1:2] == ("all",) and len(words) > 2 and not Name.of(span.tokens[2:]).marked:
        yield Phrase(Name.of(span.tokens[:2]), doubt=0.2)
    if fits("(continue|proceed) [on] to {place}", span) and not Name.of(span.tokens[1:]).marked:
        yield Phrase(Name("continue"), doubt=0.3)
    for length in (1, 2) if words[1:2] and words[1] in ("in", "out", "up", "off", "down", "on") else (1,):
        verb, rest = span.tokens[:length], after("just | only", span[length:])
        # Without an article or a name, "delete account" is a label and has no object.
        if not rest or not (rest.words[0] in lexicon.ARTICLES | lexicon.PRONOUNS or Name.of(rest.tokens[:2]).marked):
            continue
        # "Open the Sort dropdown" is about that dropdown, and not about some Open button.
        if words[0] in ("open", "show", "view") and any(
            p.kind and p.kind.roles & CONTROLS for p in reference(rest).readings[:4]
        ):
            continue
        yield Phrase(Name.of(verb), qualifiers=(Qualifier(Relation.OF, reference(rest)),), doubt=0.1)
        if words[0] == "confirm" and len(deed := rest.without(lexicon.ARTICLES)) == 1:
            # The button that confirms a deletion says Delete.
            names = (command for command in lexicon.COMMANDS if root(command) == root(deed.words[0]))
            yield from (Phrase(Name(name), KINDS["button"], doubt=0.2) for name in (*names, "confirm"))
        for at, word in enumerate(rest.words[1:], 1):
            if word in ("to", "as", "from", "in", "into", "up", "down", "out", "off"):
                called = Name.of(verb + tuple(t for t in rest.tokens[at:] if t.word not in lexicon.ARTICLES))
                yield Phrase(called, qualifiers=(Qualifier(Relation.OF, reference(rest[:at])),), doubt=0.05)
        # "Delete the user Ada" may be the button "Delete user" in Ada's row.
        noun = rest.without(lexicon.ARTICLES)
        for thing, owner in ((noun[:1], noun[1:]), (noun[-1:], noun[:-1])) if len(noun) > 1 else ():
            if thing.text.islower() and owner.words[-1] not in lexicon.SMALL_WORDS:
                of = Qualifier(Relation.OF, reference(owner))
                yield Phrase(Name.of(verb + thing.tokens), qualifiers=(of,), doubt=0.1)
