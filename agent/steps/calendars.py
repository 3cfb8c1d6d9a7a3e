"""Picks a date in the calendar that a read-only field opens."""

import re
from calendar import month_abbr
from datetime import date

from sic.agent.errors import NotYet, StepError
from sic.agent.finding.looks import Look
from sic.agent.steps.stage import Stage
from sic.grounding.language.phrases import phrase_of
from sic.grounding.matching import needs
from sic.grounding.policy import Area, Found, decide
from sic.grounding.scene import Node

_MONTH = re.compile(rf"\b({'|'.join(month_abbr[1:])})[a-z]*\b", re.IGNORECASE)
_TURNERS = {
    True: tuple(map(phrase_of, ("next month", "next", "the right arrow"))),
    False: tuple(map(phrase_of, ("previous month", "previous", "the left arrow"))),
}
_DAYS = [str(day) for day in range(1, 29)]


def pick(stage: Stage, field: Node, day: date) -> None:
    stage.click(field)

    def turn() -> None:
        look = stage.looks.now()
        calendar, days = _calendar(look)
        year, month = _shown(calendar, look)
        if (year, month) == (day.year, day.month):
            return stage.click(days[day.day - 1])
        inside = look.matcher.limited_to((Area(calendar.index, calendar.end),))
        lookups = (decide(inside.rank(one, needs.CLICK)) for one in _TURNERS[(year, month) < (day.year, day.month)])
        if not (turner := next((lookup for lookup in lookups if isinstance(lookup, Found)), None)):
            raise StepError("The calendar has no button that turns to that month.")
        stage.click(turner.chosen.node)
        raise NotYet("The calendar has not reached that month. Give the step a longer timeout.")

    def took() -> None:
        if day.day not in map(int, re.findall(r"\d+", stage.page.facts(field).value or "")):
            raise NotYet("The day was clicked, but the field did not take it.")

    stage.confirm(turn)
    stage.confirm(took)


def _calendar(look: Look) -> tuple[Node, list[Node]]:
    """What holds a month's name and its days, and those days from the first on."""
    figures = [leaf for leaf in look.scene.leaves if leaf.piece.isdigit() and len(leaf.piece) < 3]
    pieces = [leaf.piece.lstrip("0") for leaf in figures]
    for start in (at for at in reversed(range(len(pieces))) if pieces[at : at + len(_DAYS)] == _DAYS):
        for outer in figures[start].lineage():
            if outer.holds(figures[start + 27]) and _MONTH.search(look.scene.words(outer)):
                return next((n for n in outer.lineage() if "floating" in n.states), outer), figures[start:]
    raise NotYet("The field is read-only, and opens no calendar.")


def _shown(calendar: Node, look: Look) -> tuple[int, int]:
    text = " ".join(node.value or node.piece for node in look.scene.within(calendar))
    month, year = _MONTH.search(text), re.search(r"\b\d{4}\b", text)
    if not (month and year):
        raise NotYet("The calendar does not say which month it shows.")
    return int(year[0]), list(month_abbr).index(month[1].title())
