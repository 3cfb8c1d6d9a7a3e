"""Whether an element lies where a phrase says: in a row, beside a label, at the top."""

import math

from sic.grounding.language import lexicon
from sic.grounding.language.lexicon import Relation
from sic.grounding.matching.structure import STEP, Structure
from sic.grounding.policy import Area, Candidate
from sic.grounding.scene import Node, Scene

# Where a region usually is, for a page that has no markup for it.
USUAL_PLACES = {
    "header": {"top"}, "toolbar": {"top"}, "navigation": {"edge"}, "menu": {"edge"}, "footer": {"bottom"},
    "sidebar": {"side"},
}  # fmt: skip


def areas(anchor: Candidate, structure: Structure) -> tuple[Area, ...]:
    return anchor.areas or structure.areas_of(anchor.node)


def reach(node: Node, relation: Relation, anchor: Candidate, structure: Structure) -> float | None:
    """What it costs to say that the node is so related to the anchor. None if it is not."""
    other = anchor.node
    belongs = next((area.cost for area in areas(anchor, structure) if area.holds(node)), None)
    if relation == Relation.HOLDING:
        if node.holds(other) or any(part.holds(other) for part in structure.parts_of(node)):
            return 0
        return None if anchor.areas or belongs is None or node.children[1:] else belongs + 0.3
    if node.holds(other) and not anchor.areas:
        return 0.05 if node is not other and relation in (Relation.OF, Relation.IN) else None
    if structure.is_behind(node) != structure.is_behind(other) and relation != Relation.OF:
        return None
    is_flat = "pixels" in structure.scene.root.states or "painted" in node.states
    if relation in (Relation.IN, Relation.OF):
        if is_flat and belongs is None:
            return _least(_sideways(node, other), _vertical(node, other, structure.scene, True))
        if belongs is None and not anchor.areas and not _are_apart(node, other, structure):
            return _plus(_sideways(node, other), 0.6) if _gap(node, other) < 60 else None
        return belongs if belongs is None or anchor.areas else belongs + min(_gap(node, other) / 3000, 0.09)
    target = anchor.title if anchor.title and other.holds(node) else other
    sideways, is_apart = _sideways(node, target), _are_apart(node, target, structure)
    if relation == Relation.BESIDE:
        near = _plus(belongs, 0.7 + _gap(node, target) / 400) if _gap(node, target) < 120 else None
        is_far = belongs is None and _gap(node, target) > (40 if is_apart else 250) and not is_flat
        return _least(None if is_far else _plus(sideways, 0.5 * is_apart), near)
    if relation in (Relation.LEFT, Relation.RIGHT):
        is_right = node.point[0] > target.point[0]
        return sideways if is_right == (relation == Relation.RIGHT) else None
    if relation == Relation.BELOW and _is_under_another(node, target, structure.scene):
        return None
    if relation == Relation.BELOW and belongs is not None and node.point[1] >= target.box[1]:
        if structure.is_title(target) or anchor.areas or not is_apart:
            return min(belongs, 3 * STEP) + min(_gap(node, target) / 3000, 0.09)
    if relation == Relation.BELOW and structure.is_title(target) and not is_flat and _gap(node, target) > 60:
        return None
    return _vertical(node, target, structure.scene, relation == Relation.BELOW)


def _is_under_another(node: Node, title: Node, scene: Scene) -> bool:
    """Whether a title of the same make stands between the two."""

    def make(one: Node) -> object:
        return (
            one.shape or (one.parent and one.parent.shape),
            one.size,
            one.depth,
            one.control is None,
            round(one.box[0]),
        )

    between = scene.nodes[title.end : node.index] if title.piece and make(node) != make(title) else []
    is_alike = (n for n in between if n.piece and make(n) == make(title) and n.box[3] < node.point[1])
    return not title.control and not title.enclosing("row") and any(is_alike)


def _are_apart(node: Node, other: Node, structure: Structure) -> bool:
    """Each in a row or card of its own."""
    own, theirs = structure.item_of(node), structure.item_of(other)
    return bool(own and theirs and not own.holds(theirs) and not theirs.holds(own)) and (
        own not in structure.parts_of(theirs) if theirs else True
    )


def _gap(a: Node, b: Node) -> float:
    across = max(a.box[0] - b.box[2], b.box[0] - a.box[2], 0)
    return math.hypot(across, max(a.box[1] - b.box[3], b.box[1] - a.box[3], 0))


def _sideways(node: Node, other: Node) -> float | None:
    return 0.22 * math.log1p(_gap(node, other) / 12) if node.in_line_with(other) else None


def _vertical(node: Node, other: Node, scene: Scene, is_below: bool) -> float | None:
    upper, lower = (other, node) if is_below else (node, other)
    down, across = lower.box[1] - upper.box[3], max(node.box[0] - other.box[2], other.box[0] - node.box[2], 0)
    if down < -8 or down > scene.view[3] * 0.6 or across > scene.view[2] * 0.6:
        return None
    return 0.35 + 0.25 * math.log1p((max(down, 0) + across * 1.5) / 15)


def _plus(cost: float | None, more: float) -> float | None:
    return None if cost is None else cost + more


def _least(*costs: float | None) -> float | None:
    return min((cost for cost in costs if cost is not None), default=None)


def place_cost(node: Node, places: frozenset[str] | set[str], frame: Node) -> float:
    """From 0 at that edge of the frame to 1 at the opposite one."""
    x = min(max((node.point[0] - frame.box[0]) / max(frame.width, 1), 0), 1)
    y = min(max((node.point[1] - frame.box[1]) / max(frame.height, 1), 0), 1)
    costs = {
        "top": y, "bottom": 1 - y, "left": x, "right": 1 - x, "middle": math.hypot(x - 0.5, y - 0.5),
        "side": min(x, 1 - x) * 2, "edge": min(x, y) * 2, "corner": min(x, 1 - x) + min(y, 1 - y),
    }  # fmt: skip
    return sum(costs[place] for place in places) / len(places)


def colour_of(node: Node) -> str:
    if not node.colour:
        return ""
    red, green, blue = node.colour[:3]
    light, dark = max(red, green, blue), min(red, green, blue)
    if light - dark < 14 or (light - dark < 40 and light < 200):
        return "white" if light > 235 else "black" if light < 60 else "grey"
    hue = math.degrees(math.atan2(math.sqrt(3) * (green - blue), 2 * red - green - blue)) % 360
    limits = ((16, "red"), (42, "orange"), (68, "yellow"), (170, "green"), (255, "blue"), (310, "purple"))
    return next((name for limit, name in limits if hue < limit), "red")


def has_colour(node: Node, colour: str, scene: Scene) -> bool:
    name = {"gray": "grey", "pink": "red", "teal": "green"}.get(colour, colour)
    return any(colour_of(inner) == name for inner in scene.within(node)[:6])


def tone_of(node: Node, scene: Scene) -> str:
    """Whether a message looks like an error, a warning or a success."""
    inner = scene.within(node)[:8]
    code = frozenset().union(*(n.hint_keys for n in inner))
    for keys in (code, {colour_of(n) for n in inner}):
        if tone := next((tone for tone, words in lexicon.TONES.items() if words & keys), ""):
            return tone
    return ""
