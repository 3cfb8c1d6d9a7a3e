"""Sets a slider, by its value where it is the browser's own and by its keys where it is not."""

from collections.abc import Callable

from sic.agent.errors import StepError
from sic.agent.steps.stage import Stage
from sic.grounding.language.words import numbers_in
from sic.grounding.scene import Node

UNREACHABLE = "The slider cannot take that value."


def slide(stage: Stage, node: Node, text: str) -> None:
    if len(numbers := numbers_in(text)) != 1:
        raise StepError("A slider takes one number.")
    page, goal = stage.page, numbers[0]
    stage.reach(node)
    stage.looks.forget()
    if "native" in node.states:
        if not page.set_value(node, f"{goal:g}"):
            raise StepError(UNREACHABLE)
        return
    page.focus(node)
    value: Callable[[], float] = (lambda: float(page.facts(node).value or "nan")) if node.value else _shown_value(stage)
    passed: set[float] = set()
    while (now := value()) != goal:
        if now in passed or stage.timer.left < 0:
            raise StepError(UNREACHABLE if now in passed else "The slider is too long for the step's timeout.")
        passed.add(now)
        _nudge(stage, "ArrowRight" if now < goal else "ArrowLeft")
        if value() == now:
            stage.timer.pause(0.1)


def _nudge(stage: Stage, key: str) -> None:
    stage.page.backend.press(key)
    stage.looks.forget()


def _shown_value(stage: Stage) -> Callable[[], float]:
    """A slider that does not say its value shows it as the one number that changes when it moves."""

    def numbers() -> list[float]:
        return numbers_in(stage.looks.now().scene.text())

    before = numbers()
    for key in ("ArrowLeft", "ArrowRight"):
        _nudge(stage, key)
        changed = [at for at, (old, new) in enumerate(zip(before, numbers(), strict=False)) if old != new]
        if len(changed) == 1:
            return lambda: numbers()[changed[0]]
    raise StepError("The page does not say what value the slider has.")
