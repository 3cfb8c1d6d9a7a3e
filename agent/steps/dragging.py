"""Drags one thing to another."""

from sic.agent.errors import NotYet
from sic.agent.finding.looks import Look
from sic.agent.steps.pointing import handle_of
from sic.agent.steps.stage import Stage
from sic.grounding.language import steps
from sic.grounding.matching import needs
from sic.grounding.policy import Candidate

MOVES = 10


def drag(stage: Stage, step: steps.Drag) -> None:
    destination = stage.wanted(step.destination, needs.THING)
    stage.looks.mind([destination.reference])

    def carry(found: Candidate, look: Look) -> None:
        start = stage.reach(handle_of(found, look))
        end, _ = stage.find(destination)
        aim = stage.page.aim(end.node) if end.node.handle else None
        if aim and aim.has_scrolled:
            raise NotYet("The two must be in view together.")
        x, y = aim.point if aim else end.node.point
        y += {"before": -0.4, "after": 0.4, "": 0}[step.side] * end.node.height
        (x0, y0), shares = start.point, [move / MOVES for move in range(MOVES + 1)]
        stage.looks.forget()
        stage.page.backend.drag([*((x0 + (x - x0) * s, y0 + (y - y0) * s) for s in shares), (x, y)])

    stage.act(stage.wanted(step.target, needs.THING), carry)
