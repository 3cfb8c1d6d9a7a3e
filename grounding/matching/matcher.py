"""Ranks a scene's nodes for a phrase. Every word must be accounted for."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

from rapidfuzz import fuzz

from sic.grounding.boxes import iou
from sic.grounding.language import lexicon
from sic.grounding.language.kinds import VALUED
from sic.grounding.language.lexicon import Relation
from sic.grounding.language.phrases import Phrase, Qualifier, Reference
from sic.grounding.language.words import root
from sic.grounding.matching import needs, relations
from sic.grounding.matching.heads import Heads
from sic.grounding.matching.names import Names
from sic.grounding.matching.needs import Need
from sic.grounding.matching.regions import Regions
from sic.grounding.matching.structure import CHROME, Structure
from sic.grounding.policy import Area, Candidate, Fit
from sic.grounding.scene import Node, Scene

MOST_ANCHORS = 60
# The object of one of these is never taken on trust.
RISKY = frozenset("delete remove destroy erase drop clear discard cancel pay buy add open edit go show view".split())
# If one of these is not found, it is not there. Any other unquoted place may be in the tester's own words.
FINDABLE = frozenset({"dialog", "row", "table", "menu", "sidebar", "header", "footer", "card", "tooltip"})


class Matcher:
    def __init__(self, scene: Scene, it: Node | None = None, areas: tuple[Area, ...] = ()) -> None:
        """`it` is what a pronoun means. With `areas`, nothing outside them counts."""
        self.scene, self._it, self.areas = scene, it, areas
        self.structure = Structure(scene)
        self.names = Names(self.structure)
        self.heads = Heads(self.names, self.structure)
        self.regions = Regions(self.heads, self.names, self.structure)
        self._ranked: dict[tuple[Reference, Need, bool], list[Candidate]] = {}
        self._heads: dict[tuple[Phrase, Need], list[Candidate]] = {}

    def rank(self, reference: Reference, need: Need, is_strict: bool = False) -> list[Candidate]:
        """The best reading for each node, cheapest first. `is_strict` takes no region on trust, as claims must not."""
        key = reference, need, is_strict
        if key not in self._ranked:
            best: dict[Node, Candidate] = {}
            for phrase in reference.readings:
                for candidate in self.for_phrase(phrase, needs.GOAL if phrase.is_goal else need, is_strict):
                    rival = best.get(candidate.node)
                    if not rival or _order(candidate) < _order(rival):
                        best[candidate.node] = candidate
            self._ranked[key] = _without_nested(sorted(_outshone(list(best.values())), key=_order))
        return self._ranked[key]

    def limited_to(self, areas: tuple[Area, ...]) -> Matcher:
        return Matcher(self.scene, self._it, areas)

    def spelt_like(self, reference: Reference, need: Need) -> list[Candidate]:
        """What a slip of the keys may have kept the reference from, the likeliest first."""
        said = [phrase.name.text.lower() for phrase in reference.readings if phrase.name]
        things = [n for n in self.names.things if need.cost_of(n) is not None and self.in_scope(n)][:3000]
        scores = ((max((fuzz.ratio(s, self.names.shown(n).lower()) for s in said), default=0), n) for n in things)
        near = sorted(((score, n) for score, n in scores if score > 60), key=lambda pair: -pair[0])
        return [Candidate(node, Fit.CONTRARY, objection="has other words") for _, node in near]

    def in_scope(self, node: Node) -> bool:
        return not self.areas or any(area.holds(node) for area in self.areas)

    def for_phrase(self, phrase: Phrase, need: Need, is_strict: bool = False) -> list[Candidate]:
        found = self._head(phrase, need)
        if phrase.qualifiers and phrase.name and not any(q.anchor.has_marks for q in phrase.qualifiers):
            # A vague place must not choose an element with half the words over one with all of them.
            least = min((c.cost for c in found if _is_viable(c) and c.fit == Fit.EXACT), default=9)
            found = [c.dearer(1.5 * (c.cost > least + 0.08 and c.is_short_of_words)) for c in found]
        for qualifier in phrase.qualifiers:
            if not found:
                break
            found = self.qualified(found, qualifier, phrase, need, is_strict)
        found = [c.dearer(phrase.doubt + self._standing(c, phrase, need)) for c in found]
        unplaced = found
        if phrase.places:
            found = self._placed(found, phrase.places, self.scene.root, is_firm=False)
        if phrase.colour:
            found = [c.dearer(0 if relations.has_colour(c.node, phrase.colour, self.scene) else 0.3) for c in found]
        rank = phrase.ordinal
        if rank is None and phrase.kind and phrase.kind.extent == "item" and not phrase.name.marked:
            rank = {frozenset({"top"}): 0, frozenset({"bottom"}): -1}.get(phrase.places)
            found = unplaced if rank is not None else found
        return found if rank is None else self._nth(found, rank, phrase)

    def _head(self, phrase: Phrase, need: Need) -> list[Candidate]:
        head = Phrase(phrase.name, phrase.kind, None, is_definite=phrase.is_definite, is_goal=phrase.is_goal)
        if phrase.is_pronoun:
            return [Candidate(self._it, Fit.EXACT)] if self._it else []
        if (head, need) not in self._heads:
            is_region = phrase.kind is not None and phrase.kind.extent != "point"
            found = self.regions.named(head, need) if is_region else self.heads.named(head, need)
            self._heads[head, need] = [c for c in found if self.in_scope(c.node) or self._is_around_scope(c, need)]
        found = self._heads[head, need]
        is_placed = phrase.ordinal is not None or phrase.places or any(not q.is_optional for q in phrase.qualifiers)
        # "The size of the Kettle" is never the Kettle's whole row.
        is_noun = len(phrase.name.telling) < 3 and (phrase.ordinal is not None or not need.wants_value)
        if is_placed and is_noun and not phrase.kind and phrase.name and not phrase.name.marked and not phrase.is_goal:
            called = [c for c in self.regions.called(phrase, need) if self.in_scope(c.node)]
            # "The last product" is a row, though the word Product heads a column.
            is_counted = phrase.ordinal is not None and sum(c.fit == Fit.EXACT for c in found) < 2
            found = called if called and is_counted else found + called
        return found

    def _is_around_scope(self, candidate: Candidate, need: Need) -> bool:
        return need is needs.ANYTHING and candidate.node.index <= self.areas[0].start < candidate.node.end

    def _standing(self, candidate: Candidate, phrase: Phrase, need: Need) -> float:
        node = candidate.node
        cost = 0 if node.role == "page" else self.structure.layer_cost(node)
        if need is needs.ANYTHING or need.wants_value:
            return min(cost, 0.6)
        # Someone who has just filled in a form means its own button, and a goal is a button's work.
        form = node.enclosing("form") if "submit" in node.states else None
        cost -= 0.15 * bool(form and self._focused and form.holds(self._focused))
        return cost + 0.12 * (phrase.is_goal and node.role != "button") + 0.12 * ("disabled" in node.states)

    @cached_property
    def _focused(self) -> Node | None:
        return next((node for node in self.scene.controls if "focused" in node.states), None)

    def anchors(self, reference: Reference, is_strict: bool = False) -> list[Candidate]:
        """What the reference may mean, as the place of something else."""
        viable = [c for c in self.rank(reference, needs.ANYTHING, is_strict) if _is_viable(c)]
        if not viable:
            return []
        # "Kettle" does not mean the Copper kettle where there is a Kettle.
        exact = {(c.title or c.node).shape for c in viable if c.fit == Fit.EXACT}
        close = [c for c in viable if c.fit == Fit.EXACT or (c.title or c.node).shape not in exact]
        # Nor does it mean another card of the same list, which only mentions the Kettle.
        lists = {self._list_of(c) for c in viable if c.fit == Fit.EXACT} - {None}
        close = [c for c in close if c.fit == Fit.EXACT or self._list_of(c) not in lists]
        reach = 0.45 if viable[0].areas and viable[0].fit == Fit.EXACT else 1.2
        return [c for c in close if c.cost < viable[0].cost + reach][:MOST_ANCHORS]

    def _list_of(self, candidate: Candidate) -> Node | None:
        item = self.structure.item_of(candidate.title or candidate.node)
        return item.parent if item else None

    def qualified(
        self, found: list[Candidate], qualifier: Qualifier, phrase: Phrase, need: Need, is_strict: bool
    ) -> list[Candidate]:
        readings = qualifier.anchor.readings
        if places := next((p for p in readings if p.places and not (p.name or p.kind)), None):
            frames = [c.node for q in places.qualifiers for c in self.anchors(q.anchor)[:1]]
            inside = found
            for inner in places.qualifiers:
                inside = self.qualified(inside, replace(inner, relation=Relation.IN), phrase, need, is_strict)
            frame = frames[0] if frames and frames[0].children[1:] else None
            return self._placed(inside, places.places, frame, is_firm=True)
        anchors, judged = self.anchors(qualifier.anchor, is_strict), []
        for candidate in found:
            options = [
                (cost + anchor.cost, anchor.fit)
                for anchor in anchors
                if (cost := self._reach(candidate, qualifier.relation, anchor, phrase)) is not None
            ]
            # Half a name and a place that is only taken on trust are too little together.
            is_half_named = candidate.fit == Fit.PARTIAL and not (
                phrase.is_definite or phrase.name.quotation or phrase.is_goal
            )
            if not options and not candidate.objection and not is_half_named:
                options = list(self._on_trust(candidate.node, qualifier, phrase, anchors, is_strict))
                options = options or list(self._if_vague(candidate, qualifier, phrase, anchors, need, is_strict))
            if options:
                cost, fit = min(options)
                judged.append(candidate.dearer(max(cost, 0) + 0.02, max(fit, Fit.LOOSE)))
            elif qualifier.is_optional:
                judged.append(candidate.dearer(2))
            elif phrase.name or len(found) < 12:
                where = f"is not {qualifier.relation} {qualifier.anchor.text}"
                judged.append(replace(candidate, objection=candidate.objection or where))
        return judged

    def _reach(self, candidate: Candidate, relation: Relation, anchor: Candidate, phrase: Phrase) -> float | None:
        node = candidate.node
        if candidate.areas and relation in (Relation.OF, Relation.HOLDING, Relation.IN) and not anchor.areas:
            # A region is "for" or "with" what it holds.
            holds = any(area.holds(anchor.node) for area in candidate.areas)
            if holds or relation == Relation.HOLDING or (phrase.kind and phrase.kind.extent == "item"):
                return 0 if holds else None
        if node is anchor.node and relation in (Relation.OF, Relation.HOLDING) and not candidate.areas:
            return 0.2
        costs = (relations.reach(n, relation, anchor, self.structure) for n in {node, candidate.title or node})
        if candidate.title and not candidate.areas and relation in (Relation.IN, Relation.OF):
            return relations.reach(node, relation, anchor, self.structure)
        return min((cost for cost in costs if cost is not None), default=None)

    def _is_alone(self, node: Node) -> bool:
        """In no row or card of many, whose own name a place would have to be."""
        item = self.structure.item_of(node)
        is_field = node.role in VALUED and bool(self.names.label(node))
        if item and item.role == "row" and not self.structure.header_of(node) and (is_field or "submit" in node.states):
            # A form may be laid out as a table, but then no other row has this control.
            label = self.names.label(node)
            return not any(n is not node and self.names.label(n) == label for n in self.scene.controls)
        return not item or (not node.enclosing("row") and (is_field or bool(node.enclosing(*CHROME, "list"))))

    def _if_vague(
        self,
        found: Candidate,
        qualifier: Qualifier,
        phrase: Phrase,
        anchors: list[Candidate],
        need: Need,
        is_strict: bool,
    ) -> Iterator[tuple[float, Fit]]:
        """A place that is in the tester's own words, and matches nothing, does not rule an exact name out."""
        anchor = qualifier.anchor
        is_findable = (
            anchor.has_marks
            or (anchor.is_ranked and anchor.text.lower()[:2] != "a ")
            or any(p.kind and p.kind.name in FINDABLE for p in anchor.readings)
        )
        if is_findable or qualifier.relation == Relation.HOLDING or not phrase.name or not self._is_alone(found.node):
            return
        is_exact = found.fit == Fit.EXACT and (found.cost < 0.45 or not is_strict)
        is_unknown = not any(c.areas and c.fit == Fit.EXACT and c.cost < 0.6 for c in anchors)
        is_named = is_exact and is_unknown and (need.wants_value or not is_strict)
        if phrase.is_goal:
            is_named = (
                found.node.role == "button" and _has_its_verb(found, self.scene) and phrase.name.keys[0] not in RISKY
            )
            is_named |= (
                phrase.name.text == "add" and is_exact and anchor.text.lower().startswith(("a ", "an ", "another "))
            )
        if is_named or (not anchors and any(p.is_at_hand for p in anchor.readings)):
            yield 1.4, Fit.LOOSE

    def _on_trust(
        self, node: Node, qualifier: Qualifier, phrase: Phrase, anchors: list[Candidate], is_strict: bool
    ) -> Iterator[tuple[float, Fit]]:
        """Ways in which a qualifier may only describe."""
        if qualifier.relation not in (Relation.IN, Relation.OF):
            return
        for reading in qualifier.anchor.readings:
            kind, words = reading.kind, {root(key) for key in reading.name.telling}
            if reading.ordinal is not None or any(not q.is_optional and q.anchor.is_marked for q in reading.qualifiers):
                continue
            if kind and kind.name in relations.USUAL_PLACES and not reading.name.marked:
                is_marked_up = any(c.fit == Fit.EXACT and c.cost < 0.25 for c in anchors) and kind.name == "sidebar"
                places = reading.places or relations.USUAL_PLACES[kind.name]
                off = relations.place_cost(node, places, self._window)
                if not is_marked_up and (off < 0.3 or (kind.name == "toolbar" and not is_strict and not anchors)):
                    yield 0.6 + off, Fit.EXACT
            elif kind and reading.places and kind.extent == "region" and not reading.name.marked:
                if (off := relations.place_cost(node, reading.places, self._window)) < 0.4 and not is_strict:
                    yield 0.6 + off, Fit.LOOSE
            elif reading.is_pronoun and not is_strict:
                yield 1.5, Fit.LOOSE
            elif not reading.name.marked and (not kind or kind.extent != "point") and not reading.qualifiers:
                words -= {root(word) for word in lexicon.THINGS}
                if words <= self.names.keys_around(node, is_near=False):
                    if (
                        words
                        or (not kind and reading.name and reading.name.text not in FINDABLE)
                        or (kind and kind.name in ("form", "section", "list") and not anchors and not is_strict)
                    ):
                        yield 0.9, Fit.LOOSE
                elif words <= self.names.keys_around(node, is_near=False) | self.names.page_keys:
                    if not kind and self._is_alone(node):
                        yield 1.3, Fit.LOOSE

    @cached_property
    def _window(self) -> Node:
        return Node("page", self.scene.view)

    def _placed(
        self, found: list[Candidate], places: frozenset[str], frame: Node | None, is_firm: bool
    ) -> list[Candidate]:
        """Of those that fit, the one furthest that way. A firm place also rules out the far side."""
        placed = []
        for candidate in found:
            node = candidate.node
            frames = [frame] if frame and frame.role != "page" else [self._window, self.scene.root]
            frames += [popup for popup in self.structure.popups if popup.holds(node) and popup is not node]
            off = min(relations.place_cost(node, places, one) for one in frames)
            worst = min(max(relations.place_cost(node, {place}, one) for place in places) for one in frames)
            if is_firm and worst > 0.6 and not frame and "corner" not in places:
                candidate = replace(candidate, objection=f"is not at the {' '.join(sorted(places))}")
            placed.append((off, candidate))
        viable = [(off, c) for off, c in placed if _is_viable(c)]
        least = min((c.cost for _, c in viable), default=0)
        nearest = min((off for off, c in viable if c.cost < least + 0.35), default=0)
        return [c.dearer(0.3 * off + 0.4 * (off > nearest + 0.012)) for off, c in placed]

    def _nth(self, found: list[Candidate], rank: int, phrase: Phrase) -> list[Candidate]:
        viable = _without_nested(sorted(filter(_is_viable, found), key=_order))
        if not viable:
            return found
        peers = [c for c in viable if c.cost < viable[0].cost + (0.29 if phrase.name else 0.25)]
        if viable[0].fit == Fit.PARTIAL:
            peers = [c for c in viable if c.fit == Fit.PARTIAL and c.node.shape == viable[0].node.shape]
        is_listed = viable[0].areas or viable[0].node.role in ("cell", "rowheader")
        groups = (
            self.regions.grouped(peers)
            if is_listed and (not phrase.kind or phrase.kind.extent != "region")
            else [peers]
        )
        chosen = []
        for group in groups:
            ordered = _in_reading_order(group)
            if -len(ordered) <= rank < len(ordered):
                chosen.append(replace(ordered[rank], cost=viable[0].cost))
        counted = f"is one of only {len(peers)}" if not chosen else "is at another place in the order"
        return chosen + [replace(c, objection=counted) for c in peers[:8] if not any(c.node is n.node for n in chosen)]


def _has_its_verb(found: Candidate, scene: Scene) -> bool:
    """By that word or a synonym, and not just by what its icon may be for."""
    return found.fit == Fit.EXACT or (found.fit == Fit.LOOSE and bool(scene.words(found.node)) and found.cost < 1.25)


def _is_viable(candidate: Candidate) -> bool:
    return not candidate.objection and candidate.fit > Fit.UNRELATED


def _outshone(candidates: list[Candidate]) -> list[Candidate]:
    """Where "Delete" is on the page, though perhaps not where it was said to be, "Delete all" is not meant."""
    exact = [
        c.node for c in candidates if c.fit == Fit.EXACT and c.node.control and c.objection.startswith("is not in")
    ]
    return [
        replace(c, objection="has more words than another")
        if exact and c.fit == Fit.PARTIAL and c.node.control and not c.areas and c.cost > 1.3
        else c
        for c in candidates
    ]


def _order(candidate: Candidate) -> tuple[bool, float, int]:
    return not _is_viable(candidate), round(candidate.cost, 3), -candidate.node.depth


def _without_nested(ranked: list[Candidate]) -> list[Candidate]:
    """A control and its own text are one candidate, as are a cell and the link that fills it."""
    kept: list[Candidate] = []
    taken: dict[Node, Candidate] = {}
    around: set[Node] = set()
    for candidate in ranked:
        node = candidate.node
        outer = next((taken[n] for n in node.lineage() if n in taken), None)
        holder = outer.node.control if outer and node.control is node else None
        is_own_control = holder and iou(node.box, holder.box) < 0.7
        if not _is_viable(candidate) or is_own_control or (not outer and node not in around):
            kept.append(candidate)
            if _is_viable(candidate):
                taken[node] = candidate
                around.update(node.lineage())
        elif candidate.areas and outer and outer.node.role == node.role:
            kept.append(candidate)
    return kept


def _in_reading_order(candidates: Iterable[Candidate]) -> list[Candidate]:
    lines: list[list[Candidate]] = []
    for candidate in sorted(candidates, key=lambda c: c.node.point[1]):
        if lines and lines[-1][0].node.in_line_with(candidate.node):
            lines[-1].append(candidate)
        else:
            lines.append([candidate])
    return [candidate for line in lines for candidate in sorted(line, key=lambda c: c.node.box[0])]
