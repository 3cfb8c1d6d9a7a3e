"""Moves the edges of a detected control onto the outline that is drawn around it."""

import numpy as np

from sic.grounding.boxes import Box
from sic.grounding.perception.ink import Pixels

# The least step, in levels of 255, that counts as an outline.
FAINTEST = 5
SAMPLES = 24
# How far an edge is looked for, as a share of the shorter side, and what each pixel of that costs.
REACH, PULL = 0.2, 0.45
# The share of an edge, at each end, that may curve away.
CORNER, ROUND_CORNER = 0.2, 0.38


def outlined(pixels: Pixels, box: Box, is_small: bool) -> tuple[Box, float]:
    """The box on its outline, and the share of its edges that have one. A small control may be a circle."""
    x1, y1, x2, y2 = box
    across, reach = np.swapaxes(pixels, 0, 1), max(min(x2 - x1, y2 - y1, 40) * REACH, 2.5)
    middle = _middle(x1, x2, ROUND_CORNER if is_small else CORNER)
    top, bottom = _edge(pixels[:, middle], y1, -1, reach), _edge(pixels[:, middle], y2, 1, reach)
    y1, y2 = top or y1, bottom or y2
    columns = across[:, _middle(y1, y2, ROUND_CORNER)]
    ends = []
    for x, outward in ((x1, -1), (x2, 1)):
        end = _edge(columns, x, outward, reach)
        # The detector judges a far end poorly, but the outline leads to it.
        if end is None and top and bottom and not is_small:
            corner = _corner(pixels, top, bottom, (x1 + x2) / 2, outward)
            if corner and abs(corner - x) > reach + (y2 - y1) * 0.4:
                end = _edge(columns, corner + outward * reach / 2, outward, reach * 1.5)
        ends.append(end)
    left, right = ends
    if min((right or x2) - (left or x1), y2 - y1) < 4:
        return box, 0
    return (left or x1, y1, right or x2, y2), sum(edge is not None for edge in (left, top, right, bottom)) / 4


def _middle(start: float, end: float, corner: float) -> slice:
    first, last = int(start + (end - start) * corner), int(end - (end - start) * corner)
    return slice(first, last + 1, (last - first) // SAMPLES + 1)


def _steps(rows: Pixels) -> np.ndarray:
    return np.asarray(np.abs(np.diff(rows.astype(np.int16), axis=0)).max(2))


def _edge(rows: Pixels, guess: float, outward: int, reach: float) -> int | None:
    """The boundary between two rows, near `guess`, at which the colour steps all the way along."""
    first = max(round(guess - reach) - 1, 0)
    band = rows[first : max(round(guess + reach) + 1, 0)]
    if len(band) < 2 or not band.size:
        return None
    steps = np.sort(_steps(band), 1)[:, int(band.shape[1] * 0.4)]
    places = np.arange(first + 1, first + len(band))
    best = int((np.log(steps.clip(1)) - np.abs(places - guess) * PULL).argmax())
    if steps[best] < FAINTEST:
        return None
    # A border has an inner and an outer side.
    beyond = [at for at in (best + outward, best + 2 * outward) if 0 <= at < len(steps) and steps[at] > steps[best] / 4]
    return int(places[[best, *beyond][-1]])


def _corner(pixels: Pixels, top: int, bottom: int, x: float, outward: int) -> int | None:
    """Where the upper and the lower outline both stop, going outward from `x`."""
    runs = [_steps(pixels[y - 1 : y + 1, int(x) :: outward])[0] >= FAINTEST for y in (top, bottom)]
    upper, lower = (int(run.argmin()) for run in runs)
    return int(x) + outward * upper if upper and abs(upper - lower) < 3 else None
