"""Sorts a table by a column, and tells whether it is sorted."""

from contextlib import suppress
from datetime import datetime

from sic.agent.errors import NotYet, StepError
from sic.agent.finding.looks import Look
from sic.agent.steps.pointing import handle_of
from sic.agent.steps.stage import Stage
from sic.agent.steps.tables import read_table
from sic.grounding.language import dates, steps
from sic.grounding.language.words import NUMBER, fold, numbers_in
from sic.grounding.matching import needs
from sic.grounding.scene import Node


def column_texts(stage: Stage, header: Node, look: Look) -> list[str]:
    node = look.matcher.structure.table_of(header)
    table = read_table(stage, node) if node else None
    name = look.scene.words(header)
    places = [at for at, heading in enumerate(table.headings if table else []) if name and heading.startswith(name)]
    if not places and table and (above := look.matcher.structure.headers_of(node or header)):
        groups = [h for h in above if h.in_column_with(header) and h.box[1] < header.box[1]]
        whole = " ".join(look.scene.words(h) for h in (*groups, header))
        places = [at for at, heading in enumerate(table.headings) if heading == whole]
    if not table or not places:
        raise NotYet("The column's cells could not be read.")
    return [row[min(places, key=lambda at: len(table.headings[at]))] for row in table.rows]


def directions(texts: list[str]) -> set[bool]:
    """True if they descend, and False if they ascend. Both if they are all equal."""
    texts = [text for text in texts if text]
    orders: list[list[object]] = []
    if all(len(numbers_in(text)) == 1 and len(NUMBER.sub("", text)) < 5 for text in texts):
        orders.append([numbers_in(text)[0] for text in texts])
    for form in dates.FORMS:
        with suppress(ValueError):
            orders.append([datetime.strptime(text, form) for text in texts])
    orders = orders or [list(texts), [fold(text) for text in texts]]
    return {way for keys in orders for way in (False, True) if keys == sorted(keys, reverse=way)}  # type: ignore[type-var]


def sort(stage: Stage, step: steps.Sort) -> None:
    wanted = stage.wanted(step.target, needs.COLUMN, "click {}")

    def is_right() -> bool:
        stage.settled()
        found, look = stage.find(wanted)
        if said := {"ascending", "descending"} & set(found.node.states):
            return ("descending" in said) == step.descending
        return step.descending in directions(column_texts(stage, found.node, look))

    for clicks in range(4):
        if step.descending is not None and stage.timer.retry(is_right):
            return stage.note()
        if clicks < 3:
            stage.act(wanted, lambda found, look: stage.click(handle_of(found, look)))
            stage.timer.begin()
        if step.descending is None:
            return
    raise StepError("Clicking the column's heading did not sort it that way.")
