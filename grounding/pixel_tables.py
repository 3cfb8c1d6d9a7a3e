"""Finds the tables among a screenshot's nodes: a line of headings, over rows that line up with it."""

from bisect import bisect
from itertools import pairwise, takewhile
from statistics import median

from sic.grounding.boxes import around, holds
from sic.grounding.scene import Node

FEWEST_COLUMNS, FEWEST_ROWS = 3, 3
# In line heights: how far an edge may stray from its column's, and a cell from its row's.
STRAY, UNEVEN = 0.7, 0.25
# From one row to the next, likewise.
SHORTEST_STEP, LONGEST_STEP = 1.4, 5.5
HEADINGS = ("text", "link", "tab")


def lines_of(nodes: list[Node]) -> list[list[Node]]:
    """From the top down, and each from the left."""
    lines: list[list[Node]] = []
    for node in sorted(nodes, key=lambda node: node.point[1]):
        if lines and min(lines[-1], key=lambda other: other.height).in_line_with(node):
            lines[-1].append(node)
        else:
            lines.append([node])
    return [sorted(line, key=lambda node: node.box[0]) for line in lines]


def with_tables(nodes: list[Node], line_height: float) -> list[Node]:
    """The nodes, with those of each table gathered into its rows and cells. A doubtful table is left as it is."""
    free, tables = set(nodes), []
    parts = [node for node in nodes if node.height < line_height * 3]
    for line in lines_of(parts):
        words = [node for node in line if node in free and node.role in HEADINGS and node.piece]
        if len(words) > 1 and not _has_numbers(words) and (table := _table_under(words, parts, line_height, free)):
            tables.append(table)
    return [node for node in nodes if node in free] + tables


def _table_under(headings: list[Node], parts: list[Node], line_height: float, free: set[Node]) -> Node | None:
    below = [node for node in parts if node.box[1] > headings[0].point[1] and node.role != "tab"]
    runs = [[node.point[1] for node in _run_under(top, below, line_height)] for top in headings]
    for middles in sorted((run for run in runs if len(run) >= FEWEST_ROWS), key=len, reverse=True):
        if sum(bool(run) and abs(run[0] - middles[0]) < line_height / 3 for run in runs) < 2:
            continue
        headed = [[top, *column] for top in headings if (column := _column(top, below, middles, line_height))]
        columns = headed + _unheaded(headed, below, middles, line_height)
        if len(headed) > 1 and len(columns) >= FEWEST_COLUMNS and not _is_data(headed):
            left, _, right, _ = around([column[0].box for column in columns])
            # A column that is mostly empty still parts its neighbours.
            sparse = [[top] for top in headings if left < top.point[0] < right and all(top is not c[0] for c in headed)]
            return _table(columns + sparse, [headed[0][0].point[1], *middles], free)
    return None


def _is_data(headed: list[list[Node]]) -> bool:
    """Whether the top line is just a row, as when the headings have scrolled away."""
    is_repeated = any(top.piece == cell.piece for top, *cells in headed for cell in cells)
    return is_repeated or _has_numbers([top for top, *_ in headed])


def _has_numbers(tops: list[Node]) -> bool:
    return sum(any(map(str.isdigit, top.piece)) for top in tops) * 4 >= len(tops)


def _lines_up(a: Node, b: Node, line_height: float) -> bool:
    offsets = a.box[0] - b.box[0], a.box[2] - b.box[2], a.point[0] - b.point[0]
    return min(map(abs, offsets)) < STRAY * line_height


def _run_under(top: Node, below: list[Node], line_height: float) -> list[Node]:
    """What follows it at even steps, which are wider than those of a paragraph."""
    run = sorted((node for node in below if _lines_up(top, node, line_height)), key=lambda node: node.point[1])
    steps = [(b.point[1] - a.point[1]) / line_height for a, b in pairwise([top, *run])]
    if len(steps) < 2 or not all(SHORTEST_STEP < step < LONGEST_STEP for step in steps[:2]):
        return []
    return run[: 1 + len(list(takewhile(lambda step: abs(step - steps[1]) < UNEVEN, steps[1:])))]


def _column(top: Node, below: list[Node], middles: list[float], line_height: float) -> list[Node]:
    """The cells that line up with it, if nearly every row has one at the same height."""
    lined = sorted((node for node in below if _lines_up(top, node, line_height)), key=lambda node: node.point[1])
    heights, reach = [node.point[1] for node in lined], line_height * 0.8
    firsts = ((bisect(heights, y - reach), y) for y in middles)
    found = [(lined[at], heights[at] - y) for at, y in firsts if at < len(lined) and heights[at] < y + reach]
    usual = median([offset for _, offset in found] or [0])
    cells = [node for node, offset in found if abs(offset - usual) < line_height * UNEVEN]
    return cells if len(cells) > len(middles) * 0.7 else []


def _unheaded(
    headed: list[list[Node]], below: list[Node], middles: list[float], line_height: float
) -> list[list[Node]]:
    """Columns of like controls, such as a checkbox or a button in each row."""
    columns = list(headed)
    for top in (node for node in below if node.role != "text" and abs(node.point[1] - middles[0]) < line_height):
        alike = _column(top, [node for node in below if node.piece == top.piece], middles, line_height)
        if alike and not any(top.in_column_with(node) for column in columns for node in column):
            columns.append(alike)
    return columns[len(headed) :]


def _table(columns: list[list[Node]], middles: list[float], free: set[Node]) -> Node:
    """Takes its nodes out of `free`. `middles` are those of the headings' line, and of each row."""
    spans = sorted(around([node.box for node in column])[::2] for column in columns)
    xs = [spans[0][0], *(max(b[0] - 4, min(a[1], b[0])) for a, b in pairwise(spans)), max(end for _, end in spans)]
    ys = [(a + b) / 2 for a, b in pairwise(middles)]
    ys = [2 * middles[0] - ys[0], *ys, 2 * middles[-1] - ys[-1]]
    table = Node("table", (xs[0], ys[0], xs[-1], ys[-1]))
    for top, bottom in pairwise(ys):
        row = Node("row", (xs[0], top, xs[-1], bottom), shape="row")
        own = [node for node in free if top <= node.point[1] <= bottom]
        for start, end in pairwise(xs):
            cell = Node("cell" if table.children else "columnheader", (start, top, end, bottom))
            cell.children = [node for node in own if node in free and holds(cell.box, node.point)]
            free.difference_update(cell.children)
            row.children.append(cell)
        table.children.append(row)
    return table
