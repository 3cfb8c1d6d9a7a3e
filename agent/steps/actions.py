"""Which function does each kind of step, and which reading of a sentence the page bears out."""

from collections.abc import Callable
from typing import Any

from sic.agent.errors import NotYet
from sic.agent.finding.finder import Sighting
from sic.agent.steps import browsing, choosing, dragging, pointing, reading, setting, sorting, typing
from sic.agent.steps.stage import Stage
from sic.grounding.language import steps
from sic.grounding.language.kinds import VALUED
from sic.grounding.language.steps import Step, target_of
from sic.grounding.matching.needs import need_of
from sic.grounding.policy import Fit

ACTIONS: dict[type[Step], Callable[[Stage, Any], None]] = {
    steps.Open: browsing.open_address,
    steps.Travel: browsing.travel,
    steps.SwitchTab: browsing.switch_tab,
    steps.AnswerDialog: browsing.answer_dialog,
    steps.Pause: browsing.pause,
    steps.AwaitDownload: browsing.await_download,
    steps.Click: pointing.click,
    steps.Hover: pointing.hover,
    steps.Tick: pointing.tick,
    steps.Expand: pointing.expand,
    steps.Close: pointing.close,
    steps.Scroll: pointing.scroll,
    steps.Reveal: pointing.reveal,
    steps.Upload: pointing.upload,
    steps.Focus: typing.focus,
    steps.Type: typing.type_,
    steps.Clear: typing.clear,
    steps.Replace: typing.replace,
    steps.Press: typing.press,
    steps.Select: choosing.select,
    steps.Choose: choosing.choose,
    steps.Set: setting.set_,
    steps.Sort: sorting.sort,
    steps.Drag: dragging.drag,
    steps.Remember: reading.remember,
}
Reading = tuple[Step, ...]
# What a reading costs that names no target, and so cannot be contradicted.
UNTARGETED_COST = 0.6


def reading_of(stage: Stage, either: steps.Either) -> Reading:
    """The one whose first target fits best. Of equals, the longer label: "Save and close" before "Save"."""
    readings = _flattened(either.readings)
    stage.looks.mind(t.filled(stage.values.fill) for one in readings if (t := target_of(one[0])))

    def sighting(one: Reading) -> Sighting | None:
        target = target_of(one[0])
        return stage.finder.glance(stage.wanted(target, need_of(one[0]), "click {}"), by_words=True) if target else None

    def cost(seen: Sighting | None, step: Step) -> tuple[float, int]:
        if not seen:
            return UNTARGETED_COST, 0
        if isinstance(step, steps.Choose) and seen.best and seen.best.node.role not in VALUED:
            return seen.best.cost + 0.3 * (seen.best.fit < Fit.EXACT), 0
        return (round(seen.best.cost / 0.25) * 0.25, -len(seen.wanted.reference.text)) if seen.best else (99, 0)

    def attempt() -> Reading:
        sightings = [sighting(one) for one in readings]
        costs = [cost(seen, one[0]) for seen, one in zip(sightings, readings, strict=True)]
        at = costs.index(min(costs))
        best, first = sightings[at], next(filter(None, sightings), None)
        is_typing_blind = not best and isinstance(readings[at][0], steps.Type)
        if best or (is_typing_blind and first and not typing.focused_field(first.look)):
            if not stage.finder.is_ready(best or first or sightings[0]):  # type: ignore[arg-type]
                raise NotYet("The page is still loading or changing.")
            if best and not best.best:
                at = _by_searching(stage, sightings)
        return readings[at]

    try:
        return stage.timer.retry(attempt)
    except NotYet:
        return readings[0]


def _by_searching(stage: Stage, sightings: list[Sighting | None]) -> int:
    for at, seen in enumerate(sightings[:4]):
        if seen and stage.finder.search(seen.wanted).best:
            return at
    raise NotYet("Nothing fits yet.")


def _flattened(readings: tuple[Reading, ...]) -> list[Reading]:
    return [
        whole
        for one in readings
        for whole in (
            [inner + one[1:] for inner in _flattened(one[0].readings)] if isinstance(one[0], steps.Either) else [one]
        )
    ]
