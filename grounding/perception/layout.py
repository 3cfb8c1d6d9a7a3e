"""Joins text to controls: labels beside and above, and the headings of table columns."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from sic.grounding.boxes import Floats, stack
from sic.grounding.categories import FIELDS, REGIONS, TOGGLES
from sic.grounding.screen import Element

FAR = 1e6
# Pairs take memory, so a long page is joined a band at a time. These count elements.
BAND, BAND_MARGIN = 1500, 200


class Geometry:
    """How each box (rows) lies to each other box (columns), in line heights."""

    def __init__(self, boxes: Floats, line_height: float) -> None:
        self.boxes = boxes = boxes / np.float32(line_height)
        x1, y1, x2, y2 = boxes.T
        self.width, self.height = x2 - x1, y2 - y1
        self.x, self.y = (x1 + x2) / 2, (y1 + y2) / 2
        # The empty space up to a box on that side; negative if it is not on that side.
        self.gap_right, self.gap_below = x1[None] - x2[:, None], y1[None] - y2[:, None]
        self.gap_left, self.gap_above = self.gap_right.T, self.gap_below.T
        self.same_row = _shared(y1, y2) > 0.45
        self.same_column = _shared(x1, x2) > 0.45
        self.indent = np.abs(x1[None] - x1[:, None])

    def distances(self, side: str) -> Floats:
        """The gap to each box in line on that side, and FAR to the others."""
        gap: Floats = getattr(self, f"gap_{side}")
        in_line = self.same_row if side in ("left", "right") else self.same_column
        return np.where(in_line & (gap > -0.45) & ~np.eye(len(gap), dtype=bool), gap, FAR).astype(np.float32)

    def nearest(self, side: str) -> np.ndarray:
        distances = self.distances(side)
        return np.asarray((distances < FAR) & (distances <= distances.min(1, keepdims=True) + 0.05))


def _shared(starts: Floats, ends: Floats) -> Floats:
    """The overlap of each pair of spans, as a share of the shorter."""
    overlap = np.minimum(ends[:, None], ends[None]) - np.maximum(starts[:, None], starts[None])
    lengths = ends - starts
    return np.asarray(overlap / (np.minimum(lengths[:, None], lengths[None]) + 1e-6), np.float32)


def join(elements: list[Element], line_height: float) -> list[Element]:
    """Fills in `label` and `header`. Regions are left alone."""
    parts = [e for e in elements if e.category not in REGIONS]
    if not parts:
        return elements
    boxes = stack([e.box for e in parts])
    labels: dict[int, int] = {}
    cells_above = np.full(len(parts), -1)
    for band, is_own in _bands(boxes):
        geometry = Geometry(boxes[band], line_height)
        pairs = _labels([parts[index] for index in band], geometry)
        labels |= {int(band[control]): int(band[text]) for control, text in pairs.items() if is_own[control]}
        above = _cells_above(geometry)
        cells_above[band[is_own]] = np.where(above < 0, -1, band[above])[is_own]
    headers = _headers(parts, boxes, cells_above)
    ids = {index: element.id for index, element in enumerate(parts)}
    joined = {
        e.id: replace(e, label=ids.get(labels.get(i, -1)), header=ids.get(headers.get(i, -1)))
        for i, e in enumerate(parts)
    }
    return [joined.get(element.id, element) for element in elements]


def _bands(boxes: Floats) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """From the top down: the indices in each band and its margins, and which of them are in the band itself."""
    rank = boxes[:, 1].argsort(kind="stable").argsort()
    for start in range(0, len(boxes), BAND):
        band = np.flatnonzero((rank >= start - BAND_MARGIN) & (rank < start + BAND + BAND_MARGIN))
        yield band, rank[band] // BAND == start // BAND


def _labels(parts: list[Element], g: Geometry) -> dict[int, int]:
    """Pairs controls with texts, cheapest pair first, so that each text names one control."""
    category = np.array([e.category for e in parts])
    worded = np.array([any(map(str.isalnum, e.text)) for e in parts])
    is_field, is_toggle = np.isin(category, FIELDS)[:, None], np.isin(category, TOGGLES)[:, None]
    blocks = worded | np.isin(category, FIELDS + TOGGLES)

    def adjacent(side: str) -> Floats:
        distances = np.where(blocks, g.distances(side), FAR)
        return np.where(distances <= distances.min(1, keepdims=True) + 1.5 * (side == "left"), distances, FAR)

    left, right, above = adjacent("left"), adjacent("right"), adjacent("above")
    # Of a label and the hint under it, the label is the upper one.
    below_top = (g.y[None] - g.boxes[:, 1, None]).clip(0, 6)
    astride = g.same_column & (np.abs(g.y[None] - g.boxes[:, 1, None]) < 0.4) & (g.indent < 1.5)
    field_costs = np.minimum.reduce([
        0.5 + np.sqrt(left.clip(0)) * 0.28 + below_top * 0.1,
        0.55 + above.clip(0) * 0.75 + g.indent.clip(max=4) * 0.3,
        np.where(astride, 0.3, FAR),
        2.2 + right,
    ])  # fmt: skip
    toggle_costs = np.minimum.reduce([
        np.where(right < 1.6, 0.2 + right.clip(0) * 0.2, 1.5 + right * 0.2),
        0.9 + np.sqrt(left.clip(0)) * 0.2,
        1.3 + above.clip(0) + g.indent.clip(max=4) * 0.3,
    ])  # fmt: skip
    costs = np.where(is_field, field_costs, np.where(is_toggle, toggle_costs, FAR))
    doubt = np.array(
        [0 if e.category == "text" else e.score * (0.6 if e.category in ("link", "tab") else 3) for e in parts]
    )
    costs = np.where(worded & ~np.isin(category, FIELDS + TOGGLES), costs + doubt, FAR)
    labels: dict[int, int] = {}
    pairs = np.argwhere(costs < 3)
    for control, text in pairs[np.argsort(costs[costs < 3], kind="stable")].tolist():
        if control not in labels and text not in labels.values():
            labels[control] = text
    return labels


def _cells_above(g: Geometry) -> np.ndarray:
    """For each box in a row of several, the one just above it in another such row, or -1."""
    distances = g.distances("above")
    nearest, in_table = distances.argmin(1), g.same_row.sum(1) >= 2
    return np.where((distances.min(1) < 4.5) & in_table & in_table[nearest], nearest, -1)


def _headers(parts: list[Element], boxes: Floats, cells_above: np.ndarray) -> dict[int, int]:
    """Follows each column up through rows of like shape to the first text that ends it."""
    headers: dict[int, int] = {}
    for cell in np.argsort(boxes[:, 1] + boxes[:, 3]).tolist():
        if (upper := int(cells_above[cell])) < 0:
            continue
        alike = parts[upper].category == parts[cell].category
        is_heading = parts[upper].text and parts[upper].category in ("text", "link", "tab")
        if upper in headers and (alike or not is_heading):
            headers[cell] = headers[upper]
        elif is_heading:
            headers[cell] = upper
    return headers
