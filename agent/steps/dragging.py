"""Drags one thing to another."""

from collections.abc import Iterator

from sic.agent.finding.looks import Look
from sic.agent.steps.pointing import handle_of, inside
from sic.agent.steps.stage import Stage
from sic.grounding.boxes import Point, around, centre
from sic.grounding.language import steps
from sic.grounding.matching import needs
from sic.grounding.policy import Candidate
from sic.grounding.scene import Node

MOVES = 10
GRIPS = frozenset({"handle", "grip", "drag"})


def drag(stage: Stage, step: steps.Drag) -> None:
    source, destination = stage.wanted(step.target, needs.THING), stage.wanted(step.destination, needs.THING)
    stage.looks.mind([destination.reference])

    def carry() -> None:
        end, _ = stage.find(destination)
        found, look = stage.find(source)
        start = stage.reach(_grip(found, look)).point
        stage.page.release(found.node)
        stage.looks.forget()
        stage.page.backend.drag(_path(stage, start, end, look, step.side))

    stage.timer.retry(carry)


def _grip(found: Candidate, look: Look) -> Node:
    item = look.matcher.structure.item_of(found.node) or found.node
    grips = [n for n in look.scene.within(item)[1:12] if GRIPS & n.hint_keys and look.matcher.names.is_wordless(n)]
    return grips[0] if grips else handle_of(found, look)


def _path(stage: Stage, start: Point, end: Candidate, look: Look, side: str) -> Iterator[Point]:
    """The end is aimed at once the thing is held, since the page may have to scroll to it."""
    yield start
    yield start[0] + 6, start[1] + 6
    node = end.node
    box = stage.page.aim(node).box if node.handle else node.box
    whole = around([n.box for n in inside(end, look)]) if end.areas else node.box
    holder = look.matcher.structure.item_of(node) if side else None
    x, y = centre(holder.box if holder else whole)
    x, y = x + box[0] - node.box[0], y + box[1] - node.box[1]
    y += {"before": -0.4, "after": 0.4, "": 0}[side] * (holder or node).height
    y = min(max(y, 2), look.scene.view[3] - 2)
    for move in (*range(1, MOVES + 1), MOVES, MOVES):
        yield start[0] + (x - start[0]) * move / MOVES, start[1] + (y - start[1]) * move / MOVES
