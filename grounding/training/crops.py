"""Crops of annotated screens at their native scale, and what each cell should predict."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from sic.grounding.boxes import Floats, stack
from sic.grounding.categories import LAYERS
from sic.grounding.datasets.annotated import AnnotatedScreen
from sic.grounding.images import decode
from sic.grounding.perception.detector import STRIDE
from sic.grounding.perception.ink import Pixels

# In smaller crops, the space between two rules cannot be told from the inside of a long field.
CROP_WIDTH, CROP_HEIGHT = 672, 256
CROPS_PER_VISIT = 4
# Crops that are placed anywhere teach what empty space looks like.
ANYWHERE = 0.2
# How much a crop is drawn to each kind of thing.
APPEAL = {
    "text": 0.25, "glyph": 0.5, "link": 1.2, "tab": 0.8, "icon": 0.8, "button": 1.5,
    "checkbox": 1.2, "radio": 1.2, "text_field": 3, "list": 3, "text_area": 4,
}  # fmt: skip
# Channels of a layer's targets.
PRESENT, WEIGHT, DISTANCES, CLASS, STATE = 0, 1, slice(2, 6), 6, 7
PLACES = {name: (layer, i) for layer, names in enumerate(LAYERS) for i, name in enumerate(names)}
HIGHLIGHTED = [PLACES[name][1] for name in ("checkbox", "radio", "list")]


@dataclass(frozen=True)
class Example:
    """An annotated screen, less its words."""

    image: Path
    scale: float
    boxes: Floats
    places: np.ndarray
    """For each box: layer, class, and checked (1), unchecked (0) or neither (-1)."""
    appeal: np.ndarray

    @classmethod
    def of(cls, image: Path, screen: AnnotatedScreen) -> Example:
        items = screen.items
        places = [(*PLACES[i.category], -1 if i.checked is None else i.checked) for i in items]
        appeal = np.array([APPEAL.get(item.category, 0.5) * (0.3 if item.covered else 1) for item in items])
        return cls(image, screen.scale, stack([i.box for i in items]), np.array(places), appeal / appeal.sum())


def random_crops(example: Example, rng: np.random.Generator) -> list[tuple[Pixels, Floats]]:
    pixels = decode(example.image.read_bytes())
    return [_crop(pixels, example, rng) for _ in range(CROPS_PER_VISIT)]


def _crop(pixels: Pixels, example: Example, rng: np.random.Generator) -> tuple[Pixels, Floats]:
    shrink = example.scale if example.scale > 1.4 else 1.0
    if rng.random() < 0.15:
        shrink *= rng.uniform(0.75, 1.25)
    window = np.round(np.array([CROP_WIDTH, CROP_HEIGHT]) * shrink).astype(int)
    box = example.boxes[rng.choice(len(example.boxes), p=example.appeal)]
    corner = box[:2] + (box[2:] - box[:2]) * rng.random(2) - window * rng.uniform(0.1, 0.9, 2)
    room = np.maximum(np.array(pixels.shape[1::-1]) - window, 0)
    x, y = (room * rng.random(2) if rng.random() < ANYWHERE else corner).astype(int).clip(0, room)
    patch = pixels[y : y + window[1], x : x + window[0]]
    missing = window[::-1] - patch.shape[:2]
    padded = cv2.copyMakeBorder(patch, 0, missing[0], 0, missing[1], cv2.BORDER_REPLICATE)
    method = cv2.INTER_AREA if shrink > 1 else cv2.INTER_LINEAR
    patch = np.asarray(cv2.resize(padded, (CROP_WIDTH, CROP_HEIGHT), interpolation=method), np.uint8)
    boxes = ((example.boxes - [x, y, x, y]) / shrink).astype(np.float32)
    if rng.random() < 0.15:
        patch = _highlight(patch, boxes[np.isin(example.places[:, 1], HIGHLIGHTED) & (example.places[:, 0] == 1)], rng)
    return _recolour(patch, rng), cell_targets(boxes, example.places, CROP_WIDTH, CROP_HEIGHT)


def _highlight(patch: Pixels, boxes: Floats, rng: np.random.Generator) -> Pixels:
    """Tints a strip behind each box, as highlighted rows do. Such a strip is not a field."""
    mask = np.zeros(patch.shape[:2], bool)
    before, around, length = rng.integers(0, 12), rng.integers(0, 9), rng.integers(60, 500)
    for x1, y1, x2, y2 in np.add(boxes, [-before, -around, length, around]).clip(0).astype(int):
        mask[y1:y2, x1:x2] = True
    tint = rng.uniform(130, 255, 3) if patch.mean() > 128 else rng.uniform(40, 140, 3)
    tinted = patch.copy()
    # The control keeps its own colours.
    for x1, y1, x2, y2 in boxes.clip(0).astype(int):
        mask[y1:y2, x1:x2] = False
    strength = rng.uniform(0.1, 0.45)
    tinted[mask] = patch[mask] * (1 - strength) + tint * strength
    return tinted


def _recolour(patch: Pixels, rng: np.random.Generator) -> Pixels:
    if rng.random() < 0.3:
        patch = np.ascontiguousarray(patch[..., rng.permutation(3)])
    if rng.random() < 0.12:
        patch = 255 - patch
    if rng.random() < 0.06:
        _, jpeg = cv2.imencode(".jpg", patch, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(45, 92))])
        patch = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR), np.uint8)
    return patch


def cell_targets(boxes: Floats, places: np.ndarray, width: int, height: int) -> Floats:
    xs, ys = (np.arange(STRIDE / 2, side, STRIDE) for side in (width, height))
    targets = np.zeros((len(LAYERS), STATE + 1, len(ys), len(xs)), np.float32)
    boxes = boxes.clip(0, [width, height, width, height])
    sides = boxes[:, 2:] - boxes[:, :2]
    shown = np.flatnonzero(sides.min(1) >= 3)
    # Small boxes go last, so that they keep their cells.
    for index in shown[np.argsort(-sides[shown].prod(1))]:
        (x1, y1, x2, y2), (layer, kind, state) = boxes[index], places[index]
        columns, rows = _span(x1, x2, len(xs)), _span(y1, y2, len(ys))
        x, y = xs[None, columns], ys[rows, None]
        distances = np.stack(np.broadcast_arrays(x - x1, y - y1, x2 - x, y2 - y))
        # Cells fade towards the rim, where they could as well belong to a neighbour.
        depth = np.minimum(distances[:2], distances[2:])
        full = np.minimum(depth.max((1, 2), keepdims=True), 4)
        present = ((depth - full) / 4 + 1).clip(0, 1).prod(0)
        cells = targets[layer, :, rows, columns]
        cells[PRESENT] = present
        # A checkbox has two cells and a text area hundreds, yet each is one thing to find.
        cells[WEIGHT] = (present + 0.15) / (present + 0.15).sum() ** 0.7
        cells[DISTANCES], cells[CLASS], cells[STATE] = distances, kind, state
    return targets


def _span(start: float, end: float, cells: int) -> slice:
    """The cells whose centres lie between the two, or else the nearest cell."""
    first, last = round(start / STRIDE), round(end / STRIDE)
    if last > first:
        return slice(first, last)
    nearest = min(int((start + end) / 2 / STRIDE), cells - 1)
    return slice(nearest, nearest + 1)
