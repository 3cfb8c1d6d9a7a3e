"""Recognises icons, and knows the phrases that people use for each."""

from functools import cached_property
from pathlib import Path

import numpy as np

from sic.grounding.boxes import Floats
from sic.grounding.language.words import words_of
from sic.grounding.perception.ink import Pixels, glyph_ink, grey
from sic.grounding.runtime import Model
from sic.grounding.screen import Element

GUESSES = 4
# Look-alikes, such as a chevron and a caret, share the probability.
LEAST_LOOK = 0.25


class IconClassifier:
    def __init__(self, model: Model) -> None:
        self._model = model

    def __call__(self, glyphs: list[Pixels]) -> list[dict[int, float]]:
        """For each glyph, its likeliest concepts and their probabilities."""
        if not glyphs:
            return []
        (odds,) = self._model(np.stack([glyph_ink(grey(glyph)) for glyph in glyphs])[:, None])
        return [{int(i): float(row[i]) for i in np.argsort(-row)[:GUESSES] if row[i] > 0.01} for row in odds]


class IconPhrases:
    """Each concept's looks and functions, as words and in the text encoder's space."""

    def __init__(self, path: Path) -> None:
        with np.load(path) as stored:
            self.texts: list[str] = stored["texts"].tolist()
            self.vectors: Floats = stored["vectors"].astype(np.float32)
            self.concepts: np.ndarray = stored["concepts"]
        self._starts = np.flatnonzero(np.diff(self.concepts, prepend=-1))

    def __len__(self) -> int:
        return len(self._starts)

    def name(self, concept: int) -> str:
        return self.texts[int(self._starts[concept])]

    def looks(self, element: Element) -> tuple[str, ...]:
        return tuple(self.name(concept) for concept, odds in element.icon.items() if odds >= LEAST_LOOK)

    def odds(self, elements: list[Element]) -> Floats:
        """The probability of each concept (rows) in each element (columns)."""
        odds = np.zeros((len(self), len(elements)), np.float32)
        for column, element in enumerate(elements):
            odds[list(element.icon), column] = list(element.icon.values())
        return odds

    def best_by_concept(self, scores: Floats) -> Floats:
        """Reduces the last axis from phrases to concepts."""
        return np.maximum.reduceat(scores, self._starts, axis=-1)

    @cached_property
    def with_word(self) -> dict[str, list[int]]:
        """The phrases in which each word occurs."""
        found: dict[str, list[int]] = {}
        for phrase, text in enumerate(self.texts):
            for word in set(words_of(text.lower())):
                found.setdefault(word, []).append(phrase)
        return found
