"""Reads the whole of a table, or fails: never a silent part."""

from collections import Counter
from dataclasses import dataclass

from sic.agent.browsers.page import Grid
from sic.agent.errors import NotYet
from sic.agent.finding.sweeping import Sweep
from sic.agent.steps.stage import Stage
from sic.grounding.boxes import centre, holds
from sic.grounding.scene import Node


@dataclass(frozen=True)
class Table:
    headings: list[str]
    rows: list[list[str]]


def _drift(grid: Grid, known: dict[int, dict[int, str]]) -> int:
    """How far a virtual grid has moved the rows that were read before, as it does when it measures them anew."""
    texts = {key: tuple(cells.items()) for key, cells in known.items()}
    counts = Counter(texts.values())
    keys: dict[object, int] = {text: key for key, text in texts.items() if counts[text] == 1}
    drifts = Counter(key - keys[text] for key, cells in grid.rows if (text := tuple(map(tuple, cells))) in keys)
    return next((drift for drift, count in drifts.most_common(1) if count > 1), 0)


def read_table(stage: Stage, node: Node, with_text: bool = True) -> Table:
    page = stage.page
    columns: dict[int, str] = {}
    rows: dict[int, dict[int, str]] = {}

    def gather() -> int | None:
        grid = page.grid(node, with_text)
        columns.update(grid.columns)
        drift = _drift(grid, rows) if with_text else 0
        for key, cells in grid.rows:
            # Rows lie well over three pixels apart, and numbered rows do not drift.
            near = (k for k in range(key - drift - 2, key - drift + 3) if rows.get(k) == dict(cells))
            rows.setdefault(next(near, key - drift) if drift else key, {}).update(cells)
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
