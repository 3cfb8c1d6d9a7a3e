"""Corrects the detector's boxes by the words that are really drawn."""

from itertools import pairwise

import numpy as np

from sic.grounding.boxes import Box, around, stack
from sic.grounding.perception.ink import Pixels, crop

# How far apart, in levels of 255, the hues of two words must be for one of them to be a link.
OTHER_COLOUR = 45


class Line:
    """A text line's box, widened where an end cuts through a word."""

    def __init__(self, pixels: Pixels, box: Box) -> None:
        x1, y1, x2, y2 = box
        height = y2 - y1
        self._start = start = max(round(x1 - height * 2), 0)
        self._band = crop(pixels, (start, y1 + height * 0.25, x2 + height * 2, y2 - height * 0.27))
        light = self._band[..., 1].astype(np.int16)
        left, right = round(x1) - start, min(round(x2) - start, light.shape[1])
        self._words: list[tuple[int, int]] = []
        if (inside := light[:, left:right]).size:
            self._ink = np.abs(light - np.sort(inside, None)[inside.size // 2])
            columns = self._ink.max(0)
            inked = np.flatnonzero(columns > columns[left:right].max() * 0.35)
            # A word is a run of ink without a gap as wide as a space.
            breaks = np.flatnonzero(np.diff(inked) > height * 0.2 + 0.5)
            runs = (
                zip(inked[np.append(0, breaks + 1)], inked[np.append(breaks, -1)] + 1, strict=True)
                if len(inked)
                else ()
            )
            self._words = [
                (int(first), int(last))
                for first, last in runs
                if min(last, right) - max(first, left) > (last - first) * 0.4 and first > 0 and last < light.shape[1]
            ]
        if self._words:
            x1, x2 = min(x1, float(start + self._words[0][0])), max(x2, float(start + self._words[-1][1]))
        self.box = x1, y1, x2, y2

    def words_within(self, control: Box) -> Box | None:
        """Around the words that are mostly in `control`."""
        _, y1, _, y2 = self.box
        left, right = control[0] - self._start, control[2] - self._start
        held = [
            (first, last) for first, last in self._words if min(last, right) - max(first, left) > (last - first) / 2
        ]
        if not (held and control[1] < (y1 + y2) / 2 < control[3]):
            return None
        return float(self._start + held[0][0]), y1, float(self._start + held[-1][1]), y2

    def spans_of(self, text: str) -> tuple[tuple[float, float], ...]:
        """Where each word of the line's reading starts and ends."""
        lengths = np.array([len(word) for word in text.split()])
        if len(lengths) < 2 or not self._words:
            return ()
        runs = np.add(self._words, self._start)
        if len(runs) != len(lengths):
            # The letters are spread evenly, and each word goes to the nearest ends of ink.
            ends = (lengths + 1).cumsum() - 1
            even = runs[0, 0] + np.stack([ends - lengths, ends], 1) / ends[-1] * (runs[-1, 1] - runs[0, 0])
            nearest = np.take_along_axis(runs, np.abs(even[:, None] - runs).argmin(1), 0)
            is_close = (np.abs(nearest - even) < self.box[3] - self.box[1]).all(1) & (nearest[:, 0] < nearest[:, 1])
            runs = np.where(is_close[:, None], nearest, even)
        return tuple((float(start), float(end)) for start, end in runs)

    def coloured_parts(self) -> list[Box]:
        """Runs of words that are more colourful than the rest, as links in prose are."""
        _, y1, _, y2 = self.box
        if len(self._words) < 2:
            return []
        darkest = self._band[self._ink.argmax(0), np.arange(self._ink.shape[1])].astype(np.float32)
        weights = self._ink.max(0).astype(np.float32)[:, None] ** 3
        sums = np.cumsum(np.vstack([np.zeros(4), np.hstack([darkest * weights, weights])]), 0)
        firsts, lasts = np.array(self._words).T
        colours = sums[lasts] - sums[firsts]
        hues = np.diff(colours[:, :3] / colours[:, 3:], axis=1)
        cuts = np.flatnonzero(np.abs(np.diff(hues, axis=0)).sum(1) > OTHER_COLOUR) + 1
        runs = [(firsts[a], lasts[b - 1], np.abs(hues[a]).sum()) for a, b in pairwise([0, *cuts, len(hues)])]
        # A stroke or two has the colour of its fringes, and says nothing of the line's.
        plainest = min((hue for first, last, hue in runs if last - first > (y2 - y1) * 0.7), default=np.inf)
        return [
            (float(self._start + first), y1, float(self._start + last), y2)
            for first, last, hue in runs
            if len(runs) > 1 and hue > plainest + OTHER_COLOUR / 2 and last - first > y2 - y1
        ]


def lines_in(pixels: Pixels, boxes: list[Box], scores: list[float]) -> list[tuple[Line, float]]:
    """Pieces of one line that overlap are joined, or their shared word would be read twice."""
    pieces = [Line(pixels, box) for box in boxes]
    x1, y1, x2, y2 = stack([piece.box for piece in pieces]).T
    overlap = np.minimum(x2[:, None], x2) - np.maximum(x1[:, None], x1)
    is_level = np.abs(y1[:, None] - y1) + np.abs(y2[:, None] - y2) < (y2 - y1) * 0.4
    groups = np.arange(len(pieces))
    for first, second in np.argwhere(np.triu(is_level & (overlap > (y2 - y1) / 2), 1)):
        groups[groups == groups[second]] = groups[first]
    lines = []
    for members in (np.flatnonzero(groups == group) for group in np.unique(groups)):
        line = Line(pixels, around([pieces[i].box for i in members])) if len(members) > 1 else pieces[members[0]]
        lines.append((line, max(scores[i] for i in members)))
    return lines


def around_its_words(control: Box, lines: list[Box]) -> Box | None:
    """A link or tab has no drawn edge, so its box is a guess. Its centre must still be on its words.

    None where it spans lines that are too far apart to be one label.
    """
    top, bottom = min(line[1] for line in lines), max(line[3] for line in lines)
    ordered = sorted(lines, key=lambda line: line[1])
    if any(lower[1] - upper[3] > (upper[3] - upper[1]) * 0.6 for upper, lower in pairwise(ordered)):
        return None
    x1, y1, x2, y2 = control
    if not top + 3 < (y1 + y2) / 2 < bottom - 3:
        margin = max(min(top - y1, y2 - bottom), 0)
        y1, y2 = top - margin, bottom + margin
    return min(x1, *(line[0] for line in lines)), y1, max(x2, *(line[2] for line in lines)), y2
