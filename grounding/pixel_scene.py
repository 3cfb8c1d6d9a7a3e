"""The scene that a screenshot's elements make, so that words are matched on pixels as they are on a page."""

from statistics import median

from sic.grounding.boxes import Box, centre, holds, scaled
from sic.grounding.categories import CONTROLS, FIELDS, TOGGLES
from sic.grounding.scene import Node, Scene
from sic.grounding.screen import Element

ROLES = {
    "text_field": "field", "text_area": "textarea", "list": "select", "progress_bar": "progress",
    "menu_bar": "navigation",
}  # fmt: skip
# A glyph that the detector did not also take for a control scores less than this.
LEAST_ICON_BUTTON = 0.4
SURE_DIALOG = 0.7
# Lines of one type differ this much in height, by the letters that they hold.
SAME_SIZE = 1.25
TYPE_PER_LINE = 0.85


def scene_of(elements: list[Element], size: tuple[int, int], scale: float = 1) -> Scene:
    """Its boxes are those of the elements, divided by `scale`."""
    return PixelScene(elements, size, scale).scene


class PixelScene:
    def __init__(self, elements: list[Element], size: tuple[int, int], scale: float = 1) -> None:
        self._elements, self._scale = {element.id: element for element in elements}, scale
        self._line = median([_height(e.content or e.box) for e in elements if e.text] or [17 * scale])
        kept = [e for e in elements if e.category not in ("toolbar", "menu_bar", "dialog")]
        self.nodes = {element.id: self._node(element) for element in kept}
        """By the id of its element."""
        view = scaled((0, 0, *size), 1 / scale)
        root = Node("page", view, states=("pixels",))
        tops = self._outermost(kept)
        dialogs = [e for e in elements if e.category == "dialog" and e.score > SURE_DIALOG]
        for dialog in sorted(dialogs, key=lambda e: _height(e.box)):
            frame = Node("dialog", scaled(dialog.box, 1 / scale))
            frame.children = [node for node in tops if holds(frame.box, node.point)]
            tops = [*(node for node in tops if not holds(frame.box, node.point)), frame]
        root.children = tops
        self.scene = Scene(_flattened(root), view)

    def _node(self, element: Element) -> Node:
        role = ROLES.get(element.category, element.category)
        if role == "icon" and element.score > LEAST_ICON_BUTTON:
            role = "button"
        node = Node(role, scaled(element.box, 1 / self._scale), piece=element.text, shape=role)
        node.colour, node.icons = element.colour, element.looks
        height = _height(element.content or element.box) if element.category not in FIELDS else self._line
        is_usual = not element.text or height < self._line * SAME_SIZE or element.category not in ("text", "link")
        node.size = round((self._line if is_usual else height) * TYPE_PER_LINE / self._scale)
        if element.label in self._elements:
            node.label = self._elements[element.label].text
        if element.category in TOGGLES:
            node.states = ("checked" if element.checked > 0.5 else "unchecked",)
        if element.category in FIELDS:
            # Pixels do not tell a placeholder from a value.
            node.value, node.names = element.text, (element.text,) if element.text else ()
        return node

    def _outermost(self, elements: list[Element]) -> list[Node]:
        """Lines that a control holds, and that are listed on their own too, become its parts."""
        holders = [e for e in elements if e.category in CONTROLS and e.text]
        tops = []
        for element in elements:
            inside = (h for h in holders if element.text in h.text and holds(h.box, centre(element.box)))
            holder = next(inside, None) if element.category == "text" else None
            if holder:
                self.nodes[holder.id].piece = ""
                self.nodes[holder.id].children.append(self.nodes[element.id])
            else:
                tops.append(self.nodes[element.id])
        return tops


def _height(box: Box) -> float:
    return box[3] - box[1]


def _flattened(node: Node, depth: int = 0) -> list[Node]:
    """It and all that it holds, in reading order."""
    node.depth = depth
    ordered: list[Node] = []
    for line in lines_of(node.children):
        for before, child in zip([None, *line], line, strict=False):
            child.gap = " " if before and child.box[0] - before.box[2] < min(child.height, before.height) else "\n"
            ordered += _flattened(child, depth + 1)
    return [node, *ordered]


def lines_of(nodes: list[Node]) -> list[list[Node]]:
    lines: list[list[Node]] = []
    for node in sorted(nodes, key=lambda node: node.point[1]):
        if lines and min(lines[-1], key=lambda other: other.height).in_line_with(node):
            lines[-1].append(node)
        else:
            lines.append([node])
    return [sorted(line, key=lambda node: node.box[0]) for line in lines]
