"""Boxes as (x1, y1, x2, y2) in pixels of the image."""

import numpy as np
from numpy.typing import NDArray

Box = tuple[float, float, float, float]
Point = tuple[float, float]
Floats = NDArray[np.float32]


def centre(box: Box) -> Point:
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2


def holds(box: Box, point: Point) -> bool:
    return box[0] <= point[0] <= box[2] and box[1] <= point[1] <= box[3]


def shifted(box: Box, by: Point) -> Box:
    return box[0] + by[0], box[1] + by[1], box[2] + by[0], box[3] + by[1]


def scaled(box: Box, scale: float) -> Box:
    return box[0] * scale, box[1] * scale, box[2] * scale, box[3] * scale


def iou(a: Box, b: Box) -> float:
    return float(pairwise_iou(stack([a]), stack([b]))[0, 0])


def stack(boxes: list[Box]) -> Floats:
    return np.array(boxes, np.float32).reshape(-1, 4)


def unstack(row: Floats) -> Box:
    x1, y1, x2, y2 = (round(value, 1) for value in row.tolist())
    return x1, y1, x2, y2


def areas(boxes: Floats) -> Floats:
    return (boxes[:, 2] - boxes[:, 0]) * (boxes[:, 3] - boxes[:, 1])


def pairwise_overlap(a: Floats, b: Floats) -> Floats:
    sides = np.minimum(a[:, None, 2:], b[None, :, 2:]) - np.maximum(a[:, None, :2], b[None, :, :2])
    sides = sides.clip(min=0)
    return np.asarray(sides[..., 0] * sides[..., 1], np.float32)


def pairwise_iou(a: Floats, b: Floats) -> Floats:
    overlap = pairwise_overlap(a, b)
    return np.asarray(overlap / (areas(a)[:, None] + areas(b)[None] - overlap + 1e-6), np.float32)


def pairwise_inside(a: Floats, b: Floats) -> Floats:
    """The share of each box of `a` that lies inside each box of `b`."""
    return np.asarray(pairwise_overlap(a, b) / (areas(a)[:, None] + 1e-6), np.float32)


def around(boxes: list[Box]) -> Box:
    x1, y1, x2, y2 = zip(*boxes, strict=True)
    return min(x1), min(y1), max(x2), max(y2)
