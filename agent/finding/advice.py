"""Words for an element that are checked to reach it, and why a phrase reached none."""

from collections.abc import Callable, Iterator
from itertools import filterfalse

from sic.agent.finding.finder import Sighting
from sic.agent.finding.pixels import target_of
from sic.agent.secrets import Values
from sic.grounding.language import lexicon
from sic.grounding.language.kinds import VALUED
from sic.grounding.language.phrases import phrase_of
from sic.grounding.language.tokens import quoted
from sic.grounding.matching.matcher import Matcher
from sic.grounding.matching.needs import Need
from sic.grounding.policy import Candidate, Fit, Found, Undecided, decide
from sic.grounding.scene import Node
from sic.grounding.screen import Target

LISTED, LONGEST_NAME = 3, 60
NOUNS = {
    "button": "button", "link": "link", "tab": "tab", "field": "field", "combobox": "field", "textarea": "field",
    "select": "dropdown", "listbox": "dropdown", "checkbox": "checkbox", "switch": "switch", "radio": "radio button",
    "slider": "slider", "file": "field", "menuitem": "menu item", "option": "option", "heading": "heading",
    "image": "image",
    "columnheader": "column heading", "row": "row", "item": "item", "dialog": "dialog", "table": "table",
}  # fmt: skip
_ORDINALS = {rank: word for word, rank in lexicon.ORDINALS.items() if rank >= 0}


def phrase_for(
    node: Node, matcher: Matcher, need: Need, is_taken: Callable[[str], object] = lambda _: False
) -> str | None:
    """The plainest words that mean this element and no other."""
    for phrase in filterfalse(is_taken, _phrases(node, matcher)):
        lookup = decide(matcher.rank(phrase_of(phrase), need))
        if isinstance(lookup, Found) and (lookup.chosen.node is node or lookup.chosen.node.control is node):
            return phrase
    return None


def _phrases(node: Node, matcher: Matcher) -> Iterator[str]:
    names, structure, scene = matcher.names, matcher.structure, matcher.scene
    called = [c.text.strip(" :*") for c in names.of(node) if c.fit == Fit.EXACT and len(c.text) < LONGEST_NAME]
    name, noun = next(filter(None, called), ""), NOUNS.get(node.role, "")
    concepts = [] if name else names.concepts(node)
    plain = (
        f"the {concepts[0].looks[0]} icon"
        if concepts
        else f"the {quoted(name) * bool(name)} {noun or 'element' * (not name)}"
    )
    plain = " ".join(plain.split())
    if name and node.role not in VALUED:
        yield _said(name)
    yield plain
    short = _said(name) if name and node.role not in VALUED else plain
    if item := structure.item_of(node):
        texts = (n.piece for n in scene.within(item) if n.piece and not node.holds(n) and len(n.piece) < LONGEST_NAME)
        for text in list(texts)[:4]:
            yield f"{short} in the {_said(text)} {'row' if item.role == 'row' else 'item'}"
    for heading in reversed(structure.headings_over(node)):
        yield f"{short} under {quoted(scene.words(heading)[:LONGEST_NAME])}"
    for region in ("dialog", "menu", "header", "sidebar", "footer", "navigation", "toolbar", "table", "form"):
        if node.enclosing(region):
            yield f"{short} in the {region}"
    for word in _ORDINALS.values():
        yield plain.replace("the", f"the {word}", 1)


def _said(name: str) -> str:
    """One capitalised word needs no quotation marks."""
    return name if name.isalpha() and name.istitle() else quoted(name)


def nearest(sighting: Sighting) -> list[Candidate]:
    lookup, matcher, wanted = sighting.lookup, sighting.look.matcher, sighting.wanted
    if isinstance(lookup, Undecided) and lookup.equals:
        return list(lookup.equals)
    known = [c for c in lookup.others if c.confidence is None or c.confidence > 0.01 or c.fit != Fit.UNRELATED]
    near = known or matcher.spelt_like(wanted.reference, wanted.need)[: LISTED * 2]
    # A cell and its text are one thing to a reader.
    outer = (
        c for at, c in enumerate(near[: LISTED * 2]) if not any(_is_same(c.node, o.node, matcher) for o in near[:at])
    )
    return list(outer)[:LISTED]


def _is_same(one: Node, other: Node, matcher: Matcher) -> bool:
    return (one.holds(other) or other.holds(one)) and matcher.scene.words(one) == matcher.scene.words(other)


def explained(sighting: Sighting, said: str, values: Values) -> tuple[str, list[Target]]:
    """A line for each of the nearest elements, and those elements."""
    matcher, wanted, candidates = sighting.look.matcher, sighting.wanted, nearest(sighting)
    targets = [target_of(candidate, matcher, values) for candidate in candidates]
    lines = ["The nearest:"] if candidates else []
    for number, (candidate, target) in enumerate(zip(candidates[:LISTED], targets, strict=False), 1):
        is_equal = isinstance(sighting.lookup, Undecided) and sighting.lookup.equals
        why = candidate.objection or ("fits as well as another" if is_equal else "is not sure enough")
        name = f' "{target.text}"' if target.text else ""
        lines.append(f"  {number}. The {NOUNS.get(candidate.node.role, target.category)}{name} {why}.")
        if phrase := phrase_for(candidate.node, matcher, wanted.need):
            own = wanted.reference.text
            is_goal = own not in said or all(reading.is_goal for reading in wanted.reference.readings)
            meant = phrase if is_goal else phrase.join(said.rsplit(own, 1))
            if wanted.reference.scopes and not is_goal:
                meant = phrase.join(wanted.sentence.rsplit(wanted.reference.spoken, 1))
            lines.append(f"     Did you mean: {'click ' * (is_goal and own == said)}{meant}")
    more = [f"  And {len(candidates) - LISTED} more."] if len(candidates) > LISTED else []
    return "\n".join(lines + more), targets
