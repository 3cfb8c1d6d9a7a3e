"""A small recogniser for Latin screen text, which says when it is unsure."""

import string
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sic.grounding.boxes import Floats
from sic.grounding.perception.ink import LINE_HEIGHT, Pixels, line_ink
from sic.grounding.runtime import Model

UNKNOWN = "\ufffd"
# Index 0 is CTC's blank.
ALPHABET = (
    f"\0{UNKNOWN} {string.ascii_letters}{string.digits}{string.punctuation}àáâãäåçèéêëíîïñóôõöøùúûüßÄÉÖÜ€£©®°×«»‹›…•→←"
)
PIXELS_PER_FRAME = 2
# Wider than the network sees, so that lines laid end to end cannot affect each other.
GAP = 24


class Reading(NamedTuple):
    text: str
    confidence: float


class QuickReader:
    def __init__(self, model: Model) -> None:
        self._model = model

    def read(self, lines: list[Pixels]) -> list[Reading]:
        """Reads grey crops of single lines, all in one pass and without padding."""
        if not lines:
            return []
        inks = [line_ink(line) for line in lines]
        gap = np.zeros((LINE_HEIGHT, GAP), np.float32)
        strip = np.hstack([gap, *(part for ink in inks for part in (ink, gap))])
        (frames,) = self._model(strip[None, None])
        widths = np.array([(ink.shape[1] + GAP) // PIXELS_PER_FRAME for ink in inks])
        ends = GAP // 2 // PIXELS_PER_FRAME + widths.cumsum()
        return [decode(frames[0, end - n : end], ALPHABET) for n, end in zip(widths, ends, strict=True)]


def decode(frames: Floats, alphabet: Sequence[str]) -> Reading:
    """Greedy CTC. The confidence is that of the least certain character."""
    best = frames.argmax(1)
    starts = np.flatnonzero(np.diff(best, prepend=-1))
    peaks = np.maximum.reduceat(frames.max(1), starts)
    symbols = best[starts]
    text = " ".join("".join(alphabet[symbol] for symbol in symbols if symbol).split())
    if not text or UNKNOWN in text:
        return Reading(text, 0.0)
    return Reading(text, float(peaks[[alphabet[symbol] != " " for symbol in symbols]].min()))
