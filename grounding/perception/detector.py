"""Finds text lines, glyphs, controls and regions in a screenshot.

Every 8 px cell predicts, for each layer, whether it lies in a box, the box's class, its distance
to the four edges and how sure it is of each. Neighbouring cells that agree are joined. A field
1200 px wide so gets each end from the cells beside that end, which no single cell could judge.
"""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from sic.grounding.boxes import Floats, areas, pairwise_inside, pairwise_iou, unstack
from sic.grounding.categories import FIELDS, LAYERS, TOGGLES
from sic.grounding.perception.ink import Pixels
from sic.grounding.perception.outlines import outlined
from sic.grounding.runtime import Model

STRIDE = 8
SIZE_MULTIPLE = 32
# A layer's channels. The class scores come last.
PRESENCE, EDGES, SPREADS, CHECKED, CLASSES = 0, slice(1, 5), slice(5, 9), 9, 10
LAYER_CHANNELS = [CLASSES + len(classes) for classes in LAYERS]
# Edges are predicted as log(distance + EDGE_SHIFT): near ones exactly, far ones roughly.
EDGE_SHIFT = 8.0
# An end that is less sure than this many pixels was not seen.
OPEN_END = 9
FRAMED = ("button", *FIELDS, *TOGGLES)
# A box with an outline all round needs only this share of the usual score.
OUTLINED_SHARE = 0.6
# In one layer. Boxes are compared in pairs, so memory grows with the square of this.
MOST_BOXES = 5000


class Limits(NamedTuple):
    presence: float
    doubt: float
    """In pixels: a box whose surer end is this uncertain loses a third of its score."""
    score: float


# For each layer, chosen on the validation split.
LIMITS = (Limits(0.35, 10, 0.3), Limits(0.3, 4.5, 0.4), Limits(0.5, 8, 0.5))


@dataclass(frozen=True)
class Detections:
    """The boxes of one layer."""

    boxes: Floats
    scores: Floats
    classes: Floats
    """For each box, the probability of each of the layer's classes."""
    checked: Floats
    doubts: Floats
    """For each edge, the expected error in pixels of the cell that is surest of it."""
    drawn: Floats
    """The share of each box's edges that lie on a drawn outline."""

    def __getitem__(self, chosen: np.ndarray) -> Detections:
        return Detections(*(values[chosen] for values in vars(self).values()))


class Detector:
    def __init__(self, model: Model) -> None:
        self._model = model

    def __call__(self, pixels: Pixels, scale: float = 1.0) -> list[Detections]:
        """One result for each layer. The image is first shrunk by `scale`, its pixel ratio."""
        height, width = pixels.shape[:2]
        original = pixels
        if scale != 1:
            size = max(round(width / scale), 1), max(round(height / scale), 1)
            method = cv2.INTER_AREA if scale > 1 else cv2.INTER_LINEAR
            pixels = np.asarray(cv2.resize(pixels, size, interpolation=method), np.uint8)
        below, right = (-side % SIZE_MULTIPLE for side in pixels.shape[:2])
        padded = cv2.copyMakeBorder(pixels, 0, below, 0, right, cv2.BORDER_REPLICATE)
        (cells,) = self._model(padded[None])
        cells = cells[0, :, : -(-pixels.shape[0] // STRIDE), : -(-pixels.shape[1] // STRIDE)]
        layers = []
        for maps, limits, classes in zip(np.split(cells, np.cumsum(LAYER_CHANNELS)[:-1]), LIMITS, LAYERS, strict=True):
            found = _with_halves_joined(join_cells(maps, limits.presence))
            # Empty space between two rules looks like a field all along, but has no ends.
            ends = np.sort(found.doubts[:, ::2], 1) / [limits.doubt, limits.doubt * 12]
            found.scores[:] = found.scores / np.sqrt(1 + (ends**2).sum(1))
            found.boxes[:] = (found.boxes * scale).clip(0, [width, height, width, height])
            is_box = (found.boxes[:, 2:] - found.boxes[:, :2]).min(1) >= 2
            found = found[is_box & (found.scores >= limits.score * OUTLINED_SHARE)]
            if "icon" in classes:
                # A field is judged mostly by its right end, where it may hold an icon.
                sides = found.boxes[:, 2:] - found.boxes[:, :2]
                found.classes[sides[:, 0] > sides[:, 1] * 3, classes.index("icon")] *= 0.02
                found.classes[:] /= found.classes.sum(1, keepdims=True)
            for index, category in enumerate(classes[kind] for kind in found.classes.argmax(1)):
                if category in FRAMED:
                    box = unstack(found.boxes[index])
                    found.boxes[index], found.drawn[index] = outlined(original, box, category in TOGGLES)
            layers.append(_without_repeats(found[(found.scores >= limits.score) | (found.drawn == 1)]))
        return layers


def join_cells(maps: Floats, min_presence: float) -> Detections:
    present = maps[PRESENCE] > np.log(min_presence / (1 - min_presence))
    rows, columns = np.nonzero(present)
    cells = maps[:, rows, columns].T
    centres = (np.stack([columns, rows, columns, rows], 1) + 0.5) * STRIDE
    reach = np.exp(cells[:, EDGES].clip(max=9))
    boxes = centres + (reach - EDGE_SHIFT) * [-1, -1, 1, 1]
    groups = _agreeing_groups(present, boxes, centres[:, :2])

    def totals(values: np.ndarray) -> Floats:
        return np.stack([np.bincount(groups, column) for column in values.T], 1).astype(np.float32)

    presence = _sigmoid(cells[:, PRESENCE])[:, None]
    errors = reach * np.exp(cells[:, SPREADS])
    trust = presence**2 / errors**2
    odds = np.exp(cells[:, CLASSES:] - cells[:, CLASSES:].max(1, keepdims=True))
    traits = np.hstack([odds / odds.sum(1, keepdims=True), _sigmoid(cells[:, CHECKED, None])])
    # Only the cells near a list's arrow can tell it from a field.
    say = presence**2 * (1 + 12 * (reach[:, 2:3] < 40))
    traits = totals(traits * say) / totals(say)
    doubts = np.full((len(traits), 4), np.inf, np.float32)
    np.minimum.at(doubts, groups, errors / presence)
    scores = (totals(presence**3) / totals(presence**2))[:, 0]
    boxes = totals(boxes * trust) / totals(trust)
    return Detections(boxes, scores, traits[:, :-1], traits[:, -1], doubts, np.zeros_like(scores))


def _agreeing_groups(present: np.ndarray, boxes: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """A group number for each present cell. Links are drawn between cells on a doubled grid."""
    rows, columns = np.nonzero(present)
    index = np.full(np.add(present.shape, 1), -1)
    index[rows, columns] = np.arange(len(rows))
    canvas = np.zeros(np.multiply(present.shape, 2), np.uint8)
    canvas[rows * 2, columns * 2] = 1
    # Cells differ most about far edges, which say nothing of whether they share a box.
    near = boxes.clip(np.tile(centres - 40, 2), np.tile(centres + 40, 2))
    for down, across in ((0, 1), (1, 0)):
        second = index[rows + down, columns + across]
        first, second = np.flatnonzero(second >= 0), second[second >= 0]
        a, b = near[first], near[second]
        shared = np.minimum(a[:, 2:], b[:, 2:]) - np.maximum(a[:, :2], b[:, :2])
        spanned = np.maximum(a[:, 2:], b[:, 2:]) - np.minimum(a[:, :2], b[:, :2])
        linked = first[(shared > spanned * [0.5, 0.68]).all(1)]
        canvas[rows[linked] * 2 + down, columns[linked] * 2 + across] = 1
    return np.asarray(cv2.connectedComponents(canvas, connectivity=4)[1][rows * 2, columns * 2] - 1)


def _with_halves_joined(found: Detections) -> Detections:
    """A long box with a featureless middle comes as pieces, each unsure of its inner end."""
    boxes, doubts, kept = found.boxes, found.doubts, np.ones(len(found.boxes), bool)
    for left in np.argsort(boxes[:, 0], kind="stable"):
        while kept[left] and doubts[left, 2] > OPEN_END:
            is_level = np.abs(boxes[:, 1::2] - boxes[left, 1::2]).max(1) < 2 + (boxes[left, 3] - boxes[left, 1]) * 0.12
            is_close = boxes[:, 0] - boxes[left, 2] < 3 * (doubts[:, 0] + doubts[left, 2])
            rest = np.flatnonzero(
                kept & is_level & is_close & (doubts[:, 0] > OPEN_END) & (boxes[:, 0] > boxes[left, 0])
            )
            if not len(rest):
                break
            right = rest[boxes[rest, 0].argmin()]
            boxes[left, 2], doubts[left, 2], kept[right] = boxes[right, 2], doubts[right, 2], False
            found.scores[left] = max(found.scores[left], found.scores[right])
            # A list shows itself only by the arrow at its right end.
            found.classes[left] = (found.classes[left] + found.classes[right] * 1.1) / 2.1
    return found[kept]


def _without_repeats(found: Detections) -> Detections:
    """Drops boxes that repeat a surer one, or are a stray piece of it."""
    found = found[np.argsort(-found.scores, kind="stable")[:MOST_BOXES]]
    kind, size = found.classes.argmax(1), areas(found.boxes)
    inside = pairwise_inside(found.boxes, found.boxes)
    alike = (kind[:, None] == kind[None]) | (size[:, None] > size[None] * 0.4)
    repeats = (pairwise_iou(found.boxes, found.boxes) > 0.45) | ((inside > 0.7) & alike)
    kept = np.ones(len(kind), bool)
    for index in np.flatnonzero(np.tril(repeats, -1).any(1)):
        kept[index] = not (repeats[index, :index] & kept[:index]).any()
    return found[kept]


def _sigmoid(logits: np.ndarray) -> np.ndarray:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))
