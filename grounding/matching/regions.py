"""The rows, cards, dialogs and sections that a name and a noun may mean."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from sic.grounding.language import lexicon
from sic.grounding.language.kinds import Kind
from sic.grounding.language.phrases import Phrase, ordinal_of
from sic.grounding.language.words import keys_of, root
from sic.grounding.matching import relations
from sic.grounding.matching.heads import Heads
from sic.grounding.matching.names import Names
from sic.grounding.matching.needs import ANYTHING, Need
from sic.grounding.matching.structure import CHROME, Structure
from sic.grounding.policy import Area, Candidate, Fit
from sic.grounding.scene import Node

# There is seldom more than one of these, so a word before the noun only describes it.
DESCRIBED = frozenset("dialog menu navigation sidebar toolbar header footer table list form calendar pager".split())
ANY_ITEM = frozenset("item entry record row result thing one".split())
TITLED = frozenset({"section", "card", "form", "list", "column", "menu"})


class Regions:
    def __init__(self, heads: Heads, names: Names, structure: Structure) -> None:
        self._heads, self._names, self._structure, self._scene = heads, names, structure, structure.scene

    def named(self, phrase: Phrase, need: Need) -> list[Candidate]:
        kind = phrase.kind
        if not kind or need.region_cost is None:
            return []
        if kind.extent == "region" and need.region_cost > 0.4 and kind.name not in ("message", "column"):
            return []  # a step acts on a control of a region, never on the whole of it
        if phrase.name and not phrase.is_definite and phrase.doubt >= 0.2 and need.region_cost > 0.4:
            return []  # "Alumni Cards" is a label
        if not phrase.name:
            found = [self._whole(node, Fit.EXACT, cost) for node, cost in self._all(kind)]
        else:
            found = list(self._items(phrase, kind) if kind.extent == "item" else self._titled(phrase, kind))
            found += self._titled(phrase, kind) if kind.name == "card" else []
        # "The One tab" is the tab itself before it is what the tab shows.
        extra = 0.3 * (kind.name == "section" and need is not ANYTHING)
        return [candidate.dearer(need.region_cost + extra) for candidate in found]

    def _whole(self, node: Node, fit: Fit, cost: float, title: Node | None = None) -> Candidate:
        areas = tuple(Area(part.index, part.end) for part in self._structure.parts_of(node))
        return Candidate(node, fit, cost, title=title, areas=areas)

    def _all(self, kind: Kind) -> list[tuple[Node, float]]:
        structure = self._structure
        if kind.extent == "item":
            hinted = [(node, cost) for node, cost in structure.of_kind(kind) if kind.name == "card" and cost < 0.3]
            listed = [(n, self._item_cost(n, kind)) for items in self.collections for n in items]
            return [(node, 0.0) for node, _ in hinted if structure.has_likes(node)] or listed or hinted
        if kind.name == "table":
            return [(table, 0.3 * (not structure.headers_of(table))) for table in structure.tables]
        if kind.name == "list":
            holders = {self.holder_of(items) for items in self.collections}
            has_list = any(n.role == "list" and n.height > 60 and not n.enclosing(*CHROME) for n in holders)
            return [(n, 0.4 * bool(n.enclosing(*CHROME)) + 0.45 * (has_list and n.role != "list")) for n in holders] + [
                (node, cost + 0.1) for node, cost in structure.of_kind(kind) if node not in holders
            ]
        if kind.name == "calendar":
            days = " ".join(map(str, range(1, 29)))
            return structure.of_kind(kind) or [(t, 0) for t in structure.tables if days in self._scene.words(t)]
        if kind.name in ("header", "footer"):
            edge = {"top" if kind.name == "header" else "bottom"}
            return [(n, cost + relations.place_cost(n, edge, self._scene.root)) for n, cost in structure.of_kind(kind)]
        return structure.of_kind(kind)

    @cached_property
    def collections(self) -> list[list[Node]]:
        return self._structure.collections()

    def holder_of(self, items: list[Node]) -> Node:
        return (self._structure.table_of(items[0]) if items[0].role == "row" else items[0].parent) or items[0]

    def _item_cost(self, node: Node, kind: Kind) -> float:
        is_data = node.role == "row" and bool(self._structure.headers_of(self._structure.table_of(node) or node))
        return 0.5 * bool(node.enclosing(*CHROME)) + (0 if is_data else 0.3 if kind.name == "row" else 0.1)

    def grouped(self, peers: list[Candidate]) -> list[list[Candidate]]:
        """By the table or list that they are in. One that dwarfs the others is the one meant."""
        groups: dict[Node, list[Candidate]] = {}
        for peer in peers:
            item = peer.node.enclosing("row") or peer.node
            groups.setdefault(self.holder_of([item]), []).append(peer)
        outer = [g for holder, g in groups.items() if not any(p.node.holds(holder) for p in peers if p not in g)]
        sizes = [sum(c.node.width * c.node.height for c in group) for group in outer]
        return [group for group, size in zip(outer, sizes, strict=True) if size * 2.5 > max(sizes)]

    def called(self, phrase: Phrase, need: Need) -> list[Candidate]:
        """The things that a noun of the application's own means, such as "ticket" or "email"."""
        if need.region_cost is None:
            return []
        found = []
        for items in self.collections:
            if (cost := self.aboutness(items, phrase.name.telling)) is not None:
                found += [self._whole(node, Fit.LOOSE, need.region_cost + cost) for node in items]
        return found

    def aboutness(self, items: list[Node], words: frozenset[str]) -> float | None:
        """What it costs to call these things by these words. None if nothing says that they are such."""
        roots, holder = {root(key) for key in words - lexicon.THINGS}, self.holder_of(items)
        if holder.enclosing(*CHROME) or (not roots and not words & ANY_ITEM):
            return None
        headers = [key for header in self._structure.headers_of(holder) for key in keys_of(self._scene.words(header))]
        own = {root(key) for key in (*headers, *items[0].hint_keys, *holder.hint_keys)}
        is_table = bool(headers)
        if roots <= own:
            return 0.5 + 0.1 * (not is_table)
        if roots <= own | self._names.keys_around(holder, is_near=False):
            return 0.7 + 0.3 * (not is_table)
        return 1.0 + 0.3 * (not is_table) if roots <= own | self._names.page_keys else None

    def _items(self, phrase: Phrase, kind: Kind) -> Iterator[Candidate]:
        structure, known = self._structure, set[Node]()
        for text in self._heads.worded(replace(phrase, kind=None)):
            node = text.node
            item = (node.enclosing("row") if kind.name == "row" else None) or self._item_around(node, kind)
            if text.objection and item and text.fit == Fit.CONTRARY and len(known) < 5:
                yield replace(text, node=item, title=node)
            if (
                text.objection
                or node.enclosing("columnheader")
                or (text.cost > 0.35 and text.fit == Fit.EXACT and not self._is_own(phrase, node))
            ):
                continue
            if item:
                known.add(item)
                is_row = item.role == "row" or kind.name != "row"
                cost = text.cost + 0.3 * (not is_row) + 0.5 * bool(item.enclosing(*CHROME))
                yield self._whole(structure.parts_of(item)[0], text.fit, cost, node)
            else:
                areas = [a for a in structure.areas_of(node) if kind.name == "card" or self._is_low(a, node)]
                yield replace(text, cost=text.cost + 0.5, title=node, areas=tuple(areas) if node.handle else ())
        if not known and len(phrase.name.keys) == len(phrase.name.telling) > 1 and not phrase.name.quotation:
            # "Order 17" may be the 17 under Order, and "Ada Lovelace" two cells.
            for row in (node for items in self.collections for node in items):
                own = {key for part in structure.parts_of(row) for key in keys_of(self._scene.words(part))}
                if (
                    rest := phrase.name.telling - own
                ) != phrase.name.telling and not rest & phrase.name.marked - self._header_keys(row):
                    if rest <= self._header_keys(row) | lexicon.THINGS:
                        yield self._whole(row, Fit.EXACT, 0.6)

    def _is_own(self, phrase: Phrase, node: Node) -> bool:
        """Whether the marked words are the node's own, and not just those of its row."""
        return bool(phrase.name.marked & self._names.own_keys(node)) or not phrase.name.marked

    def _header_keys(self, row: Node) -> set[str]:
        table = self._structure.table_of(row)
        return {k for h in (self._structure.headers_of(table) if table else []) for k in keys_of(self._scene.words(h))}

    def _item_around(self, node: Node, kind: Kind) -> Node | None:
        if kind.name == "card":
            cards = [card for card, cost in self._structure.of_kind(kind) if cost < 0.3 and card.holds(node)]
            framed = next((n for n in node.lineage() if "framed" in n.states and n.children[1:]), None)
            return cards[-1] if cards else self._structure.item_of(node) or framed
        return self._structure.item_of(node)

    def _is_low(self, area: Area, node: Node) -> bool:
        inner = self._scene.nodes[area.start : area.end]
        return max(n.box[3] for n in inner) - min(n.box[1] for n in inner) < max(node.height * 4, 70)

    def _titled(self, phrase: Phrase, kind: Kind) -> Iterator[Candidate]:
        scene, name = self._scene, phrase.name
        regions, words = self._all(kind) if kind.extent == "region" else [], {root(key) for key in name.telling}
        for title in self._heads.worded(replace(phrase, kind=None)):
            if not title.objection and (
                title.cost < 0.35 or title.fit != Fit.EXACT or self._is_own(phrase, title.node)
            ):
                yield from self._under_title(title, kind, regions)
        is_description = name.head == name.telling and all(ordinal_of(key) is None for key in name.keys)
        for node, cost in regions if is_description or name.marked >= name.telling else []:
            own = [keys_of(text) for text in (node.label, *node.names)]
            text = {root(key) for key in keys_of(scene.text(node.index, min(node.end, node.index + 150)))}
            plain = {root(key) for key in name.telling - name.marked - set(keys_of(name.quotation))}
            tone = next((tone for tone, keys in lexicon.TONES.items() if keys & name.telling - name.marked), "")
            if any(name.telling <= set(keys) for keys in own):
                yield self._whole(node, Fit.EXACT, cost + 0.3 * all(name.telling != set(keys) for keys in own))
            elif kind.name == "message" and tone and relations.tone_of(node, scene) not in ("", tone):
                continue
            elif (
                kind.name == "message"
                and tone
                and relations.tone_of(node, scene)
                and words - text <= {root(k) for k in lexicon.TONES[tone]}
            ):
                yield self._whole(node, Fit.EXACT, cost + 0.1)
            elif words <= {root(key) for key in node.hint_keys}:
                yield self._whole(node, Fit.EXACT, cost + 0.4)
            elif kind.name in ("dialog", "message", "tooltip", "form", "menu") and words <= text | {
                root(key) for key in node.hint_keys
            }:
                yield self._whole(node, Fit.EXACT, cost + 0.7)
            elif kind.name in DESCRIBED and words <= self._names.keys_around(node, False) | self._keys_of_columns(node):
                yield self._whole(node, Fit.EXACT, cost + 0.8)
            elif kind.name in ("table", "list", "form") and words <= self._names.page_keys:
                yield self._whole(node, Fit.EXACT, cost + 1.0)
            elif kind.name in DESCRIBED | {"message"} and words - text <= plain:
                yield self._whole(node, Fit.LOOSE, cost + 1.4)

    def _keys_of_columns(self, table: Node) -> set[str]:
        return {root(key) for key in self._header_keys(table)} if table.role == "table" else set()

    def _under_title(self, title: Candidate, kind: Kind, regions: list[tuple[Node, float]]) -> Iterator[Candidate]:
        structure, node = self._structure, title.node
        if header := node.enclosing("columnheader"):
            if kind.name == "column":
                cells = [header, *structure.column_of(header)]
                yield replace(title, node=header, title=node, areas=tuple(Area(c.index, c.end) for c in cells))
            return
        if node.control and kind.name in ("menu", "list", "calendar", "dialog"):
            # The menu that a control has opened.
            is_open = "expanded" in node.control.states or "focused" in node.control.states
            opened = [popup for popup in structure.popups if not popup.holds(node) and is_open]
            yield from (self._whole(popup, title.fit, title.cost + 0.1, node) for popup in opened)
        if node.control and node.control.role == "tab" and "selected" in node.control.states and kind.name == "section":
            panels = [n for n in self._scene.nodes[node.index :] if "tabpanel" in n.states]
            yield from (self._whole(panel, title.fit, title.cost + 0.25, node) for panel in panels[:1])
        is_title = structure.is_title(node) or bool(
            node.control and {"expanded", "collapsed"} & set(node.control.states)
        )
        doubt = title.cost + (0 if node.enclosing("heading") else 0.15 if is_title else 0.4)
        areas = structure.areas_of(node.enclosing("heading") or node)
        for region, cost in regions if kind.name != "section" else []:
            first = next((n for n in self._scene.within(region) if n.piece), None)
            if region.holds(node) and first and (first.in_line_with(node) or kind.name == "message"):
                yield self._whole(region, title.fit, doubt + cost, node)
            elif (
                region.index > node.index
                and (is_title or region.box[1] - node.box[3] < 50)
                and not node.enclosing(*CHROME)
            ) and (level := next((area.cost for area in areas if area.holds(region)), None)) is not None:
                yield self._whole(region, title.fit, doubt + cost + level + (region.box[1] - node.box[3]) / 2000, node)
        if kind.name in TITLED and (areas[-1].end > areas[0].end or not node.handle):
            is_link = node.control is not None and (not is_title or node.control.role == "tab")
            extra = 0.4 * (kind.name not in ("section", "card", "column")) + 0.4 * is_link
            yield replace(title, cost=doubt + extra, title=node, areas=areas if node.handle else ())
