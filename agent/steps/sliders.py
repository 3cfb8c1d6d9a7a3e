"""Sets a slider, by its value where it is the browser's own and by its keys where it is not."""

from sic.agent.errors import StepError
from sic.agent.steps.stage import Stage
from sic.grounding.language.words import numbers_in
from sic.grounding.scene import Node


def slide(stage: Stage, node: Node, text: str) -> None:
    if len(numbers := numbers_in(text)) != 1:
        raise StepError("A slider takes one number.")
    page, goal = stage.page, numbers[0]
    stage.reach(node)
    stage.looks.forget()
    if "native" in node.states:
        if not page.set_value(node, f"{goal:g}"):
            raise StepError("The slider cannot take that value.")
        return
    page.focus(node)
    passed: set[float] = set()
    while (now := float(page.facts(node).value or "nan")) != goal:
        if now in passed or now != now or stage.timer.left < 0:
            raise StepError("The slider cannot take that value.")
        passed.add(now)
        page.backend.press("ArrowRight" if now < goal else "ArrowLeft")
        stage.timer.pause(0.005)
