"""What a page holds, as a tree of nodes. The DOM and the pixels both propose them."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate

from sic.grounding.boxes import Box, Point, centre
from sic.grounding.language.kinds import CONTROLS
from sic.grounding.language.words import keys_of_code

Identity = tuple[str, int]


@dataclass(eq=False)
class Node:
    role: str
    box: Box
    """In CSS pixels of the window, or in pixels of a screenshot that came without a page."""
    depth: int = 0
    handle: int = 0
    """Its number in its document's probe. 0 for what only pixels show."""
    piece: str = ""
    """The text that it draws itself."""
    gap: str = "\n"
    """What parts that text from the text before it."""
    drawn: str = ""
    """The piece in the case that it is drawn in, if that differs."""
    label: str = ""
    names: Sequence[str] = ()
    """From aria-label, title, placeholder and alt."""
    hints: str = ""
    """The page's own code for it: classes, id, name and the end of its address."""
    shape: str = ""
    """Equal for elements that one template made."""
    states: Sequence[str] = ()
    value: str | None = field(default=None, repr=False)
    options: Sequence[str] = ()
    """Those of a native list that have any of the step's words."""
    effect: str = ""
    """Equal for controls that do the same, such as links to one address."""
    size: float = 0
    """Of its type."""
    colour: Sequence[int] = ()
    icons: Sequence[str] = ()
    """The concepts that its pixels look like."""
    document: str = ""
    index: int = 0
    end: int = 0
    """Its descendants are the nodes after it, up to this index."""
    parent: Node | None = field(default=None, repr=False)
    children: list[Node] = field(default_factory=list, repr=False)
    control: Node | None = field(default=None, repr=False)
    """The nearest control that it is, or is part of."""

    @property
    def identity(self) -> Identity:
        return self.document, self.handle

    @property
    def point(self) -> Point:
        return centre(self.box)

    @property
    def width(self) -> float:
        return self.box[2] - self.box[0]

    @property
    def height(self) -> float:
        return self.box[3] - self.box[1]

    @cached_property
    def hint_keys(self) -> frozenset[str]:
        return frozenset(keys_of_code(self.hints))

    def holds(self, other: Node) -> bool:
        return self.index <= other.index < self.end

    def lineage(self) -> Iterator[Node]:
        """Itself, and then outwards."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent

    def enclosing(self, *roles: str) -> Node | None:
        return next((node for node in self.lineage() if node.role in roles), None)

    def in_line_with(self, other: Node) -> bool:
        shared = min(self.box[3], other.box[3]) - max(self.box[1], other.box[1])
        return shared > 0.45 * min(self.height, other.height)

    def in_column_with(self, other: Node) -> bool:
        shared = min(self.box[2], other.box[2]) - max(self.box[0], other.box[0])
        return shared > 0.45 * min(self.width, other.width)


class Scene:
    def __init__(self, nodes: list[Node], view: Box, title: str = "", url: str = "") -> None:
        """`nodes` are in document order, each after its parent and one deeper. The first is the page."""
        self.nodes, self.view, self.title, self.url = nodes, view, title, url
        self.root = nodes[0]
        path: list[Node] = []
        for index, node in enumerate(nodes):
            for closed in path[node.depth :]:
                closed.end = index
            del path[node.depth :]
            node.index, node.children = index, []
            node.parent = parent = path[-1] if path else None
            node.control = node if node.role in CONTROLS else parent.control if parent else None
            if parent:
                parent.children.append(node)
            path.append(node)
        for closed in path:
            closed.end = len(nodes)

    @cached_property
    def _offsets(self) -> list[int]:
        return [0, *accumulate(len(node.piece) + len(node.gap) if node.piece else 0 for node in self.nodes)]

    @cached_property
    def _text(self) -> str:
        return "".join(node.gap + node.piece for node in self.nodes if node.piece)

    def text(self, start: int = 0, end: int | None = None) -> str:
        """Of a run of nodes, with a line for each block."""
        return self._text[self._offsets[start] : self._offsets[len(self.nodes) if end is None else end]].strip()

    def texts(self, start: int, end: int) -> list[str]:
        """As written, and as drawn."""
        written, nodes = self.text(start, end), self.nodes[start:end]
        drawn = any(node.drawn for node in nodes) and "".join(n.gap + (n.drawn or n.piece) for n in nodes if n.piece)
        return [unicodedata.normalize("NFC", text) for text in (written, drawn) if text]

    def words(self, node: Node) -> str:
        """All its text, on one line."""
        return " ".join(self.text(node.index, node.end).split())

    def within(self, node: Node) -> list[Node]:
        return self.nodes[node.index : node.end]

    @cached_property
    def leaves(self) -> list[Node]:
        return [node for node in self.nodes if node.piece]

    @cached_property
    def controls(self) -> list[Node]:
        return [node for node in self.nodes if node.control is node]

    def with_role(self, *roles: str) -> list[Node]:
        return [node for node in self.nodes if node.role in roles]

    def by_identity(self, identity: Identity) -> Node | None:
        return next((node for node in self.nodes if node.handle and node.identity == identity), None)

    def is_in_view(self, node: Node) -> bool:
        x, y = node.point
        return self.view[0] <= x <= self.view[2] and self.view[1] <= y <= self.view[3] and "scrolled" not in node.states
