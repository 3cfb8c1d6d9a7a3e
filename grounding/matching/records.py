"""A page as records: its rows, its cards and its own list of details, each with labelled values."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sic.grounding.language import lexicon
from sic.grounding.language.kinds import TOGGLES, VALUED
from sic.grounding.language.phrases import Name
from sic.grounding.language.words import keys_of, root
from sic.grounding.matching.matcher import Matcher
from sic.grounding.matching.names import Names
from sic.grounding.matching.structure import CELLS, CHROME
from sic.grounding.matching.values import is_figure, value_beside, value_within
from sic.grounding.scene import Node

LONGEST_LABEL = 4


@dataclass(frozen=True)
class Field:
    label: str
    text: str
    node: Node


@dataclass(frozen=True)
class Record:
    fields: tuple[Field, ...]
    holder: Node
    """Its table or list, or the page."""


class Records:
    def __init__(self, matcher: Matcher, roots: frozenset[str]) -> None:
        """Outside tables, only labels with one of these roots are looked for."""
        self._matcher, self._roots = matcher, roots
        self._scene, self._structure = matcher.scene, matcher.structure

    def lists(self) -> Iterator[list[Record]]:
        for items in self._matcher.regions.collections:
            holder = self._matcher.regions.holder_of(items)
            items = [item for item in items if self._is_in_play(item) and item.role not in ("option", "menuitem")]
            items = list(filter(self._is_one_record, items))
            if items and not holder.enclosing(*CHROME):
                yield [Record(tuple(self._fields(item)), holder) for item in items]

    def _is_one_record(self, item: Node) -> bool:
        """The sections of a page are alike too, but what stands in one need not belong together."""
        inner = self._scene.within(item)[1:]
        return not any(n.role in ("table", "row") for n in inner) and (item.role == "row" or len(inner) < 50)

    def sections(self) -> Iterator[Record]:
        """What stands under each heading, and then the page's own details."""
        for heading in filter(self._is_in_play, self._scene.with_role("heading")):
            if self._roots & {root(key) for key in keys_of(self._scene.words(heading))}:
                area = self._structure.areas_of(heading)[-1]
                title = Field("", self._scene.words(heading), heading)
                yield Record((title, *self._pairs(self._scene.nodes[area.start : area.end])), heading)

    def details(self) -> Record:
        return Record(tuple(self._pairs([n for n in self._scene.nodes if self._is_in_play(n)])), self._scene.root)

    def _is_in_play(self, node: Node) -> bool:
        return self._matcher.in_scope(node) and not self._structure.is_behind(node)

    def _fields(self, item: Node) -> Iterator[Field]:
        nodes = [node for part in self._structure.parts_of(item) for node in self._scene.within(part)]
        cells = [node for node in nodes if node.role in CELLS and node.enclosing("row") is not None]
        if item.role == "row" and self._structure.headers_of(self._structure.table_of(item) or item):
            for cell in cells:
                header = self._structure.header_of(cell)
                yield Field(self._scene.words(header) if header else "", self._held_by(cell), cell)
        else:
            yield from (Field("", n.piece, n) for n in nodes if n.piece and not _is_command(n) and not _is_title(n))
            yield from self._pairs(nodes)

    def _held_by(self, node: Node) -> str:
        inner = self._scene.within(node)
        if (chosen := chosen_in(inner, self._matcher.names)) is not None:
            return chosen
        if words := " ".join(
            "".join(n.gap + (n.drawn or n.piece) for n in inner if n.piece and not _is_command(n)).split()
        ):
            return words
        if toggles := [n for n in inner if n.role in TOGGLES]:
            return str("checked" in toggles[0].states).lower()
        shown = (n.value or "" for n in inner if n.role in VALUED and not {"secret", "private"} & set(n.states))
        named = (name for n in inner if n.role in ("icon", "image") and not n.control for name in n.names)
        return next(shown, next(named, ""))

    def _pairs(self, nodes: Sequence[Node]) -> Iterator[Field]:
        for node in nodes:
            keys = keys_of(node.piece)
            if not self._roots.intersection(map(root, keys)) or node.enclosing("columnheader", *CHROME):
                continue
            if self._structure.header_of(node) or _is_command(node) or (node.control and node.control.role in VALUED):
                continue
            label, colon, rest = node.piece.partition(": ")
            if colon and len(keys_of(label)) <= LONGEST_LABEL and (text := value_within(Name(label), node.piece)):
                yield Field(label, text, node)
            elif not rest and len(keys) <= LONGEST_LABEL and (beside := value_beside(node, self._structure)):
                if _is_label(node) or (not node.control and is_figure(self._scene.words(beside[0]))):
                    yield Field(node.piece, beside[1] or self._held_by(beside[0]), beside[0])


def chosen_in(nodes: Sequence[Node], names: Names) -> str | None:
    """What a group of radio buttons or checkboxes holds is the checked ones, and not all their labels."""
    toggles = [node for node in nodes if node.role in TOGGLES]
    return ", ".join(names.shown(n) for n in toggles if "checked" in n.states) if len(toggles) > 1 else None


def _is_command(node: Node) -> bool:
    """What a button offers to do is no fact about its row."""
    keys = keys_of(node.piece)
    return bool(
        node.control and keys and keys[0] in lexicon.COMMANDS and len(keys) < 5 and node.control.role != "select"
    )


def _is_title(node: Node) -> bool:
    return node.piece.endswith(":") or bool(node.enclosing("term", "columnheader"))


def _is_label(node: Node) -> bool:
    cell = node.enclosing(*CELLS)
    is_first_of_two = bool(cell and cell.parent and len(cell.parent.children) == 2 and cell.parent.children[0] is cell)
    return node.piece.endswith(":") or is_first_of_two or bool(node.enclosing("term", "rowheader", "label"))
