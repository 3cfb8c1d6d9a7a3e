"""Reads the whole of a table, or fails: never a silent part."""

from dataclasses import dataclass

from sic.agent.errors import NotYet
from sic.agent.finding.sweeping import Sweep
from sic.agent.steps.stage import Stage
from sic.grounding.boxes import centre, holds
from sic.grounding.scene import Node


@dataclass(frozen=True)
class Table:
    headings: list[str]
    rows: list[list[str]]


def read_table(stage: Stage, node: Node, with_text: bool = True) -> Table:
    page = stage.page
    columns: dict[int, str] = {}
    rows: dict[int, dict[int, str]] = {}

    def gather() -> int | None:
        grid = page.grid(node, with_text)
        columns.update(grid.columns)
        for key, cells in grid.rows:
            rows.setdefault(key, {}).update(cells)
        return grid.declared

    declared = gather()
    own = [s for s in page.scrollers() if holds(s.box, node.point) or holds(node.box, centre(s.box))]
    sweep = Sweep(page, stage.timer, [s for s in own if s.is_virtual or (s.is_wide and with_text)])
    for _ in sweep:
        declared = gather()
    if not sweep.is_whole:
        total = f" of about {declared}" * bool(declared)
        raise NotYet(f"Only {len(rows)}{total} rows could be read in the time. Give the step a longer timeout.")
    places = sorted(columns)
    return Table([columns[p] for p in places], [[rows[key].get(p, "") for p in places] for key in sorted(rows)])
