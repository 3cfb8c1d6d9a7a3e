"""Two learnt linear maps that bring a step's intent closer to the label that serves it."""

import zlib
from pathlib import Path

import numpy as np

from sic.grounding.boxes import Floats
from sic.grounding.encoder import unit

FOLDS = 4


def fold_of(squashed_label: str) -> int:
    return 1 + zlib.crc32(squashed_label.encode()) % FOLDS


class Meanings:
    """Pair 0 was trained on the whole phrase bank, and each other pair without one fold of its labels.

    SICdirect trains on that same bank, so there it gets each label through the pair that never saw
    it. It would otherwise learn to trust the maps far more than they deserve on new labels.
    """

    def __init__(self, path: Path) -> None:
        with np.load(path) as stored:
            self._prompts, self._labels = (stored[name].astype(np.float32) for name in ("prompts", "labels"))

    def of_prompts(self, vectors: Floats, fold: int = 0) -> Floats:
        return unit(vectors @ self._prompts[fold])

    def of_labels(self, vectors: Floats, fold: int = 0) -> Floats:
        return unit(vectors @ self._labels[fold])

    def cosines(self, prompts: Floats, labels: Floats, folds: np.ndarray) -> Floats:
        cosines = np.zeros((len(prompts), len(labels)), np.float32)
        for fold in np.unique(folds):
            cosines[:, folds == fold] = self.of_prompts(prompts, fold) @ self.of_labels(labels[folds == fold], fold).T
        return cosines
