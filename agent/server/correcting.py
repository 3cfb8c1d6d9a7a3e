"""Shows the side panel's user what a step found, and takes their word for what was meant."""

import base64
import hashlib
import secrets
from collections import OrderedDict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal

from sic.agent.browsers.devtools import DevtoolsBackend
from sic.agent.errors import NotYet, StepError
from sic.agent.finding import advice
from sic.agent.finding.camera import Picture
from sic.agent.finding.finder import Sighting
from sic.agent.finding.looks import Look
from sic.agent.finding.pixels import category_of
from sic.agent.finding.service import Service
from sic.agent.server.requests import Message
from sic.agent.steps.loop import Loop
from sic.agent.steps.results import StepResult
from sic.grounding.boxes import Point, holds, scaled, shifted
from sic.grounding.errors import SicError
from sic.grounding.language.steps import Step
from sic.grounding.matching.matcher import Matcher
from sic.grounding.scene import Node
from sic.recorder.store.records import existing, known
from sic.recorder.store.tables import Status

REMEMBERED_STEPS = 20
LONGEST_NAME = 40
MOVED_ON = "The page has changed since then. Point at the element instead."


@dataclass(frozen=True)
class Shown:
    """A step whose result the user may yet correct."""

    message: Message
    result: StepResult
    sighting: Sighting | None
    nodes: list[Node]
    """Its target, or else the candidates in page order."""
    shift: Point
    """How far the page was scrolled between its outline and its screenshot."""
    undone: tuple[Step, ...]


class Corrector:
    def __init__(self, loop: Loop, backend: DevtoolsBackend, service: Service) -> None:
        self._loop, self._stage, self._backend, self._service = loop, loop.stage, backend, service
        self._shown: OrderedDict[str, Shown] = OrderedDict()

    def remember(self, result: StepResult) -> Shown:
        sighting, token = self._loop.last, secrets.token_hex(8)
        sighting = sighting if sighting and sighting.wanted.acts else None
        found = [] if not sighting else [sighting.chosen] if sighting.chosen else advice.nearest(sighting)
        targets = [result.target] if result.target else result.candidates
        shift = (0.0, 0.0)
        if found and targets:
            shift = targets[0].bbox[0] - found[0].node.box[0], targets[0].bbox[1] - found[0].node.box[1]
        nodes = sorted((candidate.node for candidate in found), key=lambda node: node.index)
        offered = [_described(node, sighting.look.matcher) for node in nodes] if sighting and result.error else []
        message = {
            "step": token,
            "text": result.words,
            "error": result.error and result.error.partition("\nThe nearest:")[0].partition("\nThe page:")[0],
            "record": result.record,
            "grounded": bool(sighting and result.picture),
            "ambiguous": bool(sighting and getattr(sighting.lookup, "equals", None)),
            "target": result.target and result.target.as_json(),
            "candidates": [self._loop.values.scrub(name)[: 2 * LONGEST_NAME] for name in offered],
        }
        undone = tuple(self._loop.undone) if result.error else ()
        self._shown[token] = shown = Shown(message, result, sighting, nodes, shift, undone)
        while len(self._shown) > REMEMBERED_STEPS:
            self._shown.popitem(last=False)
        return shown

    def mark(self, nodes: Sequence[Node], style: Literal["done", "preview", "choices"]) -> None:
        frames = self._stage.page.frames()
        numbered = sorted(((n.document, number, n.handle) for number, n in enumerate(nodes, 1) if n.handle))
        self._backend.main_frame()
        for document, own in groupby(numbered, key=lambda entry: entry[0]):
            if document in frames:
                self._backend.mark(frames[document][0], "drawMarks", [entry[1:] for entry in own], style, document)

    def _recalled(self, step: str) -> tuple[Shown, Sighting, Picture]:
        shown = self._shown.get(step)
        if not (shown and shown.sighting and shown.result.picture):
            raise StepError("That step is too old to correct. Run it again.")
        return shown, shown.sighting, shown.result.picture

    def picture(self, step: str) -> Message:
        shown, sighting, picture = self._recalled(step)
        target, (_, _, width, height) = shown.result.target, sighting.look.scene.view
        shares = (target.point[0] / width, target.point[1] / height) if target else None
        return {"image": base64.b64encode(picture.masked()).decode(), "shares": shares}

    def on_screenshot(self, step: str, shares: Point) -> Message:
        """Nothing is done to the page, which may be another by now."""
        shown, sighting, picture = self._recalled(step)
        look, (dx, dy) = sighting.look, shown.shift
        node = _node_at(look, (shares[0] * look.scene.view[2] - dx, shares[1] * look.scene.view[3] - dy))
        return self._learn(shown, sighting, node, look, picture, shown.shift)

    def on_page(self, step: str, candidate: int | None) -> Message:
        """Takes a numbered candidate, or else has the user point, and goes on with the sentence."""
        shown, earlier, _ = self._recalled(step)
        stage, point = self._stage, self._asked_point() if candidate is None else None
        stage.begin()
        stage.looks.mind([earlier.wanted.reference])
        look = stage.timer.retry(stage.looks.now)
        if look.scene.url != earlier.look.scene.url:
            raise StepError("The tab has moved on to another page. Run the step again.")
        node = _node_at(look, point) if point else _still_there(shown.nodes[candidate:][:1], earlier, look)
        aim = stage.page.aim(node)
        stage.page.release(node)
        picture = stage.camera.picture(look.outline, has_scrolled=aim.has_scrolled)
        moved = (aim.box[0] - node.box[0], aim.box[1] - node.box[1]) if aim.has_scrolled else (0, 0)
        reply = self._learn(shown, earlier, node, look, picture, moved)
        self._shown[step] = replace(shown, undone=())
        stage.finder.pointed = {earlier.wanted.reference.text: node.identity}
        try:
            self._loop.run(shown.undone[:1])
        finally:
            stage.finder.pointed = {}
        self._loop.run(shown.undone[1:])
        return reply

    def _asked_point(self) -> Point:
        frame = self._backend.main_frame()
        self._backend.mark(frame, "askForPoint")
        point = None
        with suppress(NotYet):  # the user may have left the page
            while (point := frame.call("pointed")) is None:
                self._stage.timer.pause(0.08)
        if not point:
            raise StepError("Nothing was picked.")
        return point[0], point[1]

    def _learn(
        self, shown: Shown, earlier: Sighting, node: Node, look: Look, picture: Picture, shift: Point
    ) -> Message:
        wanted, scrub = earlier.wanted, self._loop.values.scrub_all
        if wanted.is_filled or scrub(wanted.sentence) != wanted.sentence:
            return {"record": None}
        phrase = advice.phrase_for(node, look.matcher, wanted.need)
        if phrase and scrub(phrase) == phrase:
            self._stage.finder.corrections.add(look.scene.url, wanted.reference.spoken, phrase)
        if not self._service.settings.record:
            return {"record": None}
        store, box, first = self._service.store, scaled(shifted(node.box, shift), picture.scale), shown.result.record
        with suppress(SicError), store.database.reading() as session:
            if first and existing(session, first).screenshot == hashlib.sha256(picture.masked()).hexdigest():
                return {"record": store.judge(first, Status.CORRECTED, box).id}
            if first:
                store.judge(first, Status.REJECTED)
        record = known(wanted.sentence, box, category_of(node, look.matcher), Status.CORRECTED)
        store.add(picture.safe, [record])
        return {"record": record.id}


def _described(node: Node, matcher: Matcher) -> str:
    """Its name, and that of its row."""
    item, scene = matcher.structure.item_of(node), matcher.scene
    others = (
        [n.piece for n in scene.within(item) if n.piece and not n.control and not node.holds(n)]
        if item and item is not node
        else []
    )
    name = matcher.names.shown(node) or category_of(node, matcher)
    return f"{name} ({' '.join(others[:2])})" if others else name


def _still_there(chosen: list[Node], earlier: Sighting, look: Look) -> Node:
    """A list may have given the element to another row meanwhile."""
    node = look.scene.by_identity(chosen[0].identity) if chosen else None
    if not node or _described(node, look.matcher) != _described(chosen[0], earlier.look.matcher):
        raise StepError(MOVED_ON)
    return node


def _node_at(look: Look, point: Point) -> Node:
    things = (n for n in look.matcher.names.things if "scrolled" not in n.states and holds(n.box, point))
    layer = look.matcher.structure.layer_cost
    node = min(things, key=lambda n: (layer(n), not n.control, n.width * n.height), default=None)
    if not node:
        raise StepError("There is no control or text at that point.")
    return node.control or node
