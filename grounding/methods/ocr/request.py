"""Step 2 of SICocr: the target's type and role, from the instruction alone.

The parser gives every reading of a sentence. Each becomes a request, and the screen decides between them.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from sic.grounding.aims import aims_of
from sic.grounding.categories import FIELDS, TOGGLES
from sic.grounding.language import lexicon, steps
from sic.grounding.language.instruction import Instruction
from sic.grounding.language.kinds import Kind
from sic.grounding.language.lexicon import Relation
from sic.grounding.language.phrases import Name, Phrase, Qualifier, Reference
from sic.grounding.language.words import keys_of, words_of

MOST_REQUESTS = 120
PRESSED = ("button", "link", "tab", "icon")
TYPED = ("text_field", "text_area")
# The categories that each kind of step, and each kind of thing, may mean: likeliest first.
BY_STEP: dict[type, tuple[str, ...]] = {
    **dict.fromkeys((steps.Type, steps.Clear, steps.Replace, steps.Focus), FIELDS),
    steps.Set: (*FIELDS, "checkbox"),
    steps.Tick: TOGGLES,
    steps.Choose: ("list",),
}
BY_KIND = {
    "button": ("button", "icon", "tab", "link"),
    "link": ("link", "tab", "button"),
    "tab": ("tab", "link", "button"),
    "opener": ("tab", "link", "button", "list"),
    "icon": ("icon", "button"),
    "entry": ("tab", "radio", "link", "checkbox", "button"),
    "field": FIELDS,
    "editor": TYPED[::-1],
    "dropdown": ("list",),
    "checkbox": ("checkbox",),
    "switch": ("checkbox",),
    "radio": ("radio",),
    "image": ("image", "icon"),
    **dict.fromkeys(("control", "item", "row", "card", "tag"), (*PRESSED, *TOGGLES)),
    **dict.fromkeys(("text", "heading", "cell"), ("text",)),
    "column heading": ("text", "link"),
}
# Where a kind of region lies, in the terms of `Space`.
REGION_PLACES = {
    "header": "top", "toolbar": "top", "footer": "bottom", "sidebar": "left", "dialog": "dialog", "main": "middle",
}  # fmt: skip
# What is left of a request's weight for each qualifier, and for one that the screen cannot check.
QUALIFIED, UNCHECKED = 0.97, 0.96

# The same, where the noun is for what a component opens, or for the row that holds it.
BY_WAY_OF = 0.93

Words = tuple[str, ...]


@dataclass(frozen=True)
class Request:
    role: Words
    """The words that name the target."""
    types: tuple[str, ...] = ()
    """The categories that it may have, likeliest first. Empty for any."""
    anchors: tuple[tuple[Relation, Words], ...] = ()
    places: frozenset[str] = frozenset()
    rank: int | None = None
    is_ranked_by_row: bool = False
    weight: float = 1.0


def readings(instruction: Instruction) -> list[Request]:
    found: dict[Request, float] = {}
    for step, target in aims_of(instruction):
        for request in _of_step(step, target):
            plain = replace(request, weight=1)
            found[plain] = max(found.get(plain, 0), request.weight)
    likeliest = sorted(found.items(), key=lambda pair: -pair[1])[:MOST_REQUESTS]
    return [replace(request, weight=weight) for request, weight in likeliest]


def names_in(instruction: Instruction) -> set[str]:
    """The words that are marked as copied from the screen."""
    names = [name for _, target in aims_of(instruction) for name in _names(target)]
    marked = {word for name in names for word in _words(name) if name.marked.issuperset(keys_of(word))}
    return marked - lexicon.SMALL_WORDS


def _names(reference: Reference) -> set[Name]:
    anchors = {qualifier.anchor for phrase in reference.readings for qualifier in phrase.qualifiers}
    return {phrase.name for phrase in reference.readings}.union(*map(_names, anchors))


def _of_step(step: steps.Step, target: Reference) -> Iterator[Request]:
    yield from _of_reference(target, BY_STEP.get(type(step), ()))
    if isinstance(step, steps.Choose):
        # The option itself may be showing, as a radio button's is.
        for option in (options[0] for options in step.options):
            yield from _of_reference(option.qualified(Qualifier(Relation.OF, target)), ())


def _of_reference(reference: Reference, step_types: tuple[str, ...]) -> Iterator[Request]:
    for phrase in reference.readings:
        types = _types(phrase.kind, step_types)
        if types is None or not (_words(phrase.name) or types):
            continue
        weight = 1 - min(phrase.doubt, 1) * 0.2
        if phrase.kind and (phrase.kind.extent == "item" or phrase.kind.name == "opener"):
            weight *= BY_WAY_OF
        if not (phrase.name or phrase.qualifiers or phrase.is_definite or phrase.ordinal is not None):
            continue  # a bare "Tiles" is a name
        request = Request(_words(phrase.name), types, places=phrase.places, rank=phrase.ordinal, weight=weight)
        yield from _qualified(request, phrase.qualifiers)
        is_verb = phrase.is_goal and not phrase.kind and phrase.name.text.lower() in lexicon.DEEDS
        if is_verb and [qualifier.relation for qualifier in phrase.qualifiers] == [Relation.OF]:
            yield from _of_object(phrase)


def _of_object(goal: Phrase) -> Iterator[Request]:
    """As "read the terms" means Terms. "Delete the invoice" does not mean the invoice."""
    is_command, subject = goal.name.keys[0] in lexicon.COMMANDS, goal.qualifiers[0].anchor
    if not (is_command and subject.is_marked):
        named = (request for request in _of_reference(subject, ()) if request.role or not is_command)
        yield from (replace(request, weight=request.weight * (0.8 if is_command else 1)) for request in named)


def _types(kind: Kind | None, step_types: tuple[str, ...]) -> tuple[str, ...] | None:
    """None for a kind that is no component, such as a dialog."""
    if kind is None:
        return step_types
    types = BY_KIND.get(kind.name)
    if kind.extent == "item" and step_types[:1] in (FIELDS[:1], ("list",)):
        return None
    return types and (tuple(one for one in types if one in step_types) or types)


def _qualified(request: Request, qualifiers: tuple[Qualifier, ...]) -> Iterator[Request]:
    if not qualifiers:
        yield request
        return
    first, rest = qualifiers[0], qualifiers[1:]
    if first.is_optional:
        yield from _qualified(replace(request, weight=request.weight * UNCHECKED), rest)
    for anchor in first.anchor.readings:
        # What qualifies the anchor has a reading in which it qualifies the target.
        if not anchor.qualifiers or not anchor.name:
            placed = _placed(request, first.relation, anchor)
            yield from _qualified(placed, rest + anchor.qualifiers)


def _placed(request: Request, relation: Relation, anchor: Phrase) -> Request:
    request = replace(request, weight=request.weight * QUALIFIED * (1 - min(anchor.doubt, 1) * 0.1))
    if words := _words(anchor.name):
        return replace(request, anchors=(*request.anchors, (relation, words)))
    if anchor.kind and anchor.kind.extent == "item":
        rank = {frozenset({"top"}): 0, frozenset({"bottom"}): -1}.get(anchor.places, anchor.ordinal)
        return request if rank is None else replace(request, rank=rank, is_ranked_by_row=True)
    usual = REGION_PLACES.get(anchor.kind.name) if anchor.kind else None
    places = anchor.places or frozenset([usual] if usual else [])
    return replace(request, places=request.places | places, weight=request.weight * (1 if places else UNCHECKED))


def _words(name: Name) -> Words:
    words = [word.lower() for word in words_of(name.text)]
    return tuple(word for word in words if word not in lexicon.ARTICLES) or tuple(words)
