"""Cuts text lines and glyphs out of a screenshot, the same way in training and in use."""

import cv2
import numpy as np
from numpy.typing import NDArray

from sic.grounding.boxes import Box, Floats, centre

Pixels = NDArray[np.uint8]

LINE_HEIGHT = 20
MAX_LINE_WIDTH = 4000
GLYPH_SIDE = 24


def crop(pixels: Pixels, box: Box) -> Pixels:
    """The part of the image in `box`: always at least one pixel."""
    height, width = pixels.shape[:2]
    x1, y1 = min(max(round(box[0]), 0), width - 1), min(max(round(box[1]), 0), height - 1)
    return pixels[y1 : max(round(box[3]), y1 + 1), x1 : max(round(box[2]), x1 + 1)]


def crop_line(pixels: Pixels, box: Box) -> Pixels:
    margin = (box[3] - box[1]) * 0.18
    return crop(pixels, (box[0] - margin, box[1], box[2] + margin, box[3]))


def crop_glyph(pixels: Pixels, box: Box) -> Pixels:
    x, y = centre(box)
    half = max(box[2] - box[0], box[3] - box[1]) * 0.58
    return crop(pixels, (x - half, y - half, x + half, y + half))


def resize(pixels: Pixels, width: int, height: int) -> Pixels:
    method = cv2.INTER_AREA if height < pixels.shape[0] else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(pixels, (width, height), interpolation=method), np.uint8)


def grey(rgb: Pixels) -> Pixels:
    return np.asarray(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), np.uint8)


def line_ink(line: Pixels) -> Floats:
    width = round(line.shape[1] * LINE_HEIGHT / line.shape[0] / 2) * 2
    return _ink(resize(line, min(max(width, 4), MAX_LINE_WIDTH), LINE_HEIGHT))


def glyph_ink(glyph: Pixels) -> Floats:
    return _ink(resize(glyph, GLYPH_SIDE, GLYPH_SIDE))


def _ink(patch: Pixels) -> Floats:
    """Paper becomes 0 and ink 1, so that themes and contrast need not be learnt."""
    rim = np.concatenate([patch[0], patch[-1], patch[:, 0], patch[:, -1]])
    ink = patch.astype(np.float32) - np.float32(np.sort(rim)[len(rim) // 2])
    sign = 1 if ink.sum() >= 0 else -1
    return np.asarray(ink * (sign / max(float(np.abs(ink).max()), 16)), np.float32)
