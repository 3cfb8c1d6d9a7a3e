"""What pixels add to an outline: a canvas's words, the looks of unnamed icons, and a model's opinion."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace

from sic.agent.finding.camera import Camera, Picture
from sic.agent.finding.grounding import Grounding
from sic.agent.finding.looks import Look, Looks
from sic.agent.secrets import MASK, Values
from sic.grounding.boxes import Box, around, centre, holds, iou, scaled
from sic.grounding.language.instruction import Instruction
from sic.grounding.language.kinds import PRESSED
from sic.grounding.matching.matcher import Matcher
from sic.grounding.matching.needs import Need
from sic.grounding.policy import Candidate, Fit
from sic.grounding.scene import Node, Scene
from sic.grounding.screen import Answer, Proposal, Target

CATEGORIES = {
    "field": "text_field", "combobox": "text_field", "textarea": "text_area", "select": "list", "listbox": "list",
    "checkbox": "checkbox", "switch": "checkbox", "radio": "radio", "link": "link", "tab": "tab", "menuitem": "tab",
    "treeitem": "tab", "option": "tab", "button": "button", "clickable": "button", "file": "button", "slider": "button",
    "icon": "icon", "image": "image", "canvas": "image", "dialog": "dialog", "progress": "progress_bar",
    "toolbar": "toolbar", "navigation": "menu_bar",
}  # fmt: skip
LONGEST_NAME = 120


def category_of(node: Node, matcher: Matcher) -> str:
    is_icon = node.role in PRESSED and matcher.names.is_wordless(node) and not matcher.scene.words(node).isdigit()
    return "icon" if is_icon else CATEGORIES.get(node.role, "text")


def target_of(candidate: Candidate, matcher: Matcher, values: Values, box: Box | None = None) -> Target:
    """With nothing secret in it."""
    node = candidate.node
    text = values.scrub(matcher.names.shown(candidate.title or node))[:LONGEST_NAME]
    is_viable = not candidate.objection and candidate.fit > Fit.UNRELATED
    worded = max(1 - max(candidate.cost, 0) / 8, 0.7) if is_viable else 0
    confidence = worded if candidate.confidence is None else candidate.confidence
    return Target(box or node.box, confidence, category_of(node, matcher), text)


def canvases(look: Look) -> list[Node]:
    return [n for n in look.scene.nodes if "raster" in n.states and n.height > 12 and look.matcher.in_scope(n)]


def unknown_icons(look: Look) -> list[Node]:
    names, scene = look.matcher.names, look.scene
    pressed = (n for n in names.things if n.role in PRESSED | {"icon"} and scene.is_in_view(n) and n.width < 70)
    return [node for node in pressed if not scene.words(node) and not node.icons]


class Pixels:
    def __init__(self, camera: Camera, looks: Looks, grounding: Grounding, values: Values) -> None:
        self._camera, self._looks, self._grounding, self._values = camera, looks, grounding, values

    def enriched(self, look: Look, wants_icons: bool) -> Look:
        """With what is in view of its canvases and unnamed icons."""
        scene, icons = look.scene, unknown_icons(look) if wants_icons else []
        painted = [node for node in canvases(look) if node.box[3] > 0 and node.box[1] < scene.view[3]]
        if not icons and not painted:
            return look
        picture = self._camera.picture(look.outline, is_fresh=bool(painted))
        seen = [(scaled(e.box, 1 / picture.scale), e) for e in self._grounding.read(picture.raw)]
        for node in icons:
            node.icons = [name for box, element in seen if holds(node.box, centre(box)) for name in element.looks]
        others = [n.box for n in scene.leaves]
        drawn = [(box, e) for box, e in seen if e.text and not any(holds(other, centre(box)) for other in others)]
        nodes: list[Node] = []
        for node in scene.nodes:
            own = [(box, e) for box, e in drawn if holds(node.box, centre(box))] if node in painted else []
            drawn = [pair for pair in drawn if pair not in own]
            # A scene numbers its nodes, so the new one must not share them with the old.
            nodes += [copy(node), *(_painted(box, self._unless_misread(element.text), node) for box, element in own)]
        return self._looks.of(replace(look.outline, scene=Scene(nodes, scene.view, scene.title, scene.url)))

    def _unless_misread(self, text: str) -> str:
        """A secret with a slip in it would get past the scrubber."""
        return MASK if self._values.resembles_secret(self._values.masked(text)) else text

    def ask(self, look: Look, instruction: Instruction, with_proposals: bool) -> tuple[Answer, Picture]:
        """The model's answer for what is in view, in CSS pixels."""
        settings, matcher = self._grounding.settings, look.matcher
        picture = self._camera.picture(look.outline, is_fresh=not with_proposals)
        is_local = settings.method == "direct" or (settings.method == "ocr" and settings.matcher == "local")
        scope = [node.box for area in matcher.areas for node in look.scene.nodes[area.start : area.end]]
        answer = self._grounding.ground(
            picture.raw if is_local else picture.safe,
            instruction if is_local else Instruction.parse(self._values.scrub_all(instruction.text)),
            scaled(around(scope), picture.scale) if scope else None,
            not with_proposals,
            proposals=list(_proposals(look, picture.scale)) if with_proposals and is_local else (),
        )
        candidates = [replace(c, bbox=scaled(c.bbox, 1 / picture.scale)) for c in answer.candidates]
        return replace(answer, candidates=candidates), picture


def _painted(box: Box, text: str, canvas: Node) -> Node:
    return Node("text", box, canvas.depth + 1, piece=text, states=["painted"], document=canvas.document)


def _proposals(look: Look, scale: float) -> Iterator[Proposal]:
    scene, matcher = look.scene, look.matcher
    for node in scene.controls:
        if scene.is_in_view(node) and not matcher.structure.is_behind(node):
            yield Proposal(category_of(node, matcher), scene.words(node)[:LONGEST_NAME], scaled(node.box, scale))


def node_at(look: Look, target: Target, need: Need) -> Node | None:
    """The page's own element for what a model saw."""
    scene, matcher = look.scene, look.matcher
    things = (n for n in matcher.names.things if matcher.in_scope(n) and not matcher.structure.is_behind(n))
    there = [n for n in things if holds(n.box, target.point) and "scrolled" not in n.states]
    labelled = [n for n in scene.controls if n.label and n.label == target.text and matcher.in_scope(n)]
    suited = [
        n for n in (*there, *labelled[: len(labelled) == 1]) if need.cost_of(n) is not None or "raster" in n.states
    ]
    best = max(suited, key=lambda n: (n.control is n, iou(n.box, target.bbox)), default=None)
    return _painted(target.bbox, target.text, best) if best and "raster" in best.states else best


def judged(
    look: Look, answer: Answer, ranked: Sequence[Candidate], need: Need, may_paraphrase: bool
) -> list[Candidate]:
    """The words' candidates, with the model's confidence, and the model's own."""
    known = {candidate.node: replace(candidate, confidence=0) for candidate in ranked}
    for target in reversed(answer.candidates):
        if node := node_at(look, target, need):
            unworded = Candidate(node, Fit.UNRELATED, 3, "" if may_paraphrase else "has other words")
            known[node] = replace(known.get(node, unworded), confidence=target.confidence)
    return list(known.values())
