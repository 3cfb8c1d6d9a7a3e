"""The scene that a screenshot's elements make, so that words are matched on pixels as they are on a page."""

from statistics import median

from sic.grounding.boxes import Box, holds, scaled
from sic.grounding.categories import FIELDS, TOGGLES
from sic.grounding.language.kinds import CONTROLS
from sic.grounding.pixel_tables import lines_of, with_tables
from sic.grounding.scene import Node, Scene
from sic.grounding.screen import Element

ROLES = {"text_field": "field", "text_area": "textarea", "list": "select", "progress_bar": "progress"}
# These hold other elements, and only a dialog is detected surely enough to group them.
FRAMES = ("dialog", "toolbar", "menu_bar")
USUAL_LINE = 17
# A glyph that the detector did not also take for a control scores less than this.
LEAST_ICON_BUTTON = 0.4
SURE_DIALOG = 0.7
# Lines of one type differ this much in height, by the letters that they hold.
SAME_SIZE = 1.25
TYPE_PER_LINE = 0.85


def scene_of(elements: list[Element], size: tuple[int, int], scale: float = 1) -> Scene:
    """Its boxes are those of the elements, divided by `scale`."""
    line_height = median([_height(e.content or e.box) for e in elements if e.text] or [USUAL_LINE * scale])
    texts = {element.id: element.text for element in elements}
    nodes = _outermost([_node(e, texts, line_height, scale) for e in elements if e.category not in FRAMES])
    dialogs = [e for e in elements if e.category == "dialog" and e.score > SURE_DIALOG]
    for dialog in sorted(dialogs, key=lambda e: _height(e.box)):
        box = scaled(dialog.box, 1 / scale)
        inner = with_tables([node for node in nodes if holds(box, node.point)], line_height / scale)
        nodes = [*(node for node in nodes if not holds(box, node.point)), Node("dialog", box, children=inner)]
    view = scaled((0, 0, *size), 1 / scale)
    root = Node("page", view, states=("pixels",), children=with_tables(nodes, line_height / scale))
    return Scene(_flattened(root), view)


def _node(element: Element, texts: dict[int, str], line_height: float, scale: float) -> Node:
    role = ROLES.get(element.category, element.category)
    if role == "icon" and element.score > LEAST_ICON_BUTTON:
        role = "button"
    node = Node(role, scaled(element.box, 1 / scale), piece=element.text, shape=role)
    node.colour, node.icons = element.colour, element.looks
    height = _height(element.content or element.box)
    is_large = role in ("text", "link") and height > line_height * SAME_SIZE
    node.size = round((height if is_large else line_height) * TYPE_PER_LINE / scale)
    if element.label is not None:
        node.label = texts.get(element.label, "")
    if element.category in TOGGLES:
        node.states = ("checked" if element.checked > 0.5 else "unchecked",)
    if element.category in FIELDS:
        # Pixels do not tell a placeholder from a value.
        node.value, node.names = element.text, (element.text,) if element.text else ()
    return node


def _outermost(nodes: list[Node]) -> list[Node]:
    """Lines that a control holds, and that are listed on their own too, become its parts."""
    lines, taken = [node for node in nodes if node.role == "text"], set[Node]()
    for holder in (node for node in nodes if node.role in CONTROLS and node.piece):
        parts = [n for n in lines if n.piece in holder.piece and holds(holder.box, n.point) and n not in taken]
        if parts and sum(len(part.piece) + 1 for part in parts) > len(holder.piece):
            holder.piece, holder.children = "", parts
            taken.update(parts)
    return [node for node in nodes if node not in taken]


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
