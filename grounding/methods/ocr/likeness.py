"""How well each element's own text or icon answers to a phrase."""

import re
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist

from sic.grounding.boxes import Floats
from sic.grounding.encoder import TextEncoder
from sic.grounding.language.lexicon import SMALL_WORDS
from sic.grounding.language.words import as_read
from sic.grounding.methods.direct.features import ScreenText
from sic.grounding.methods.direct.matching import Knowledge
from sic.grounding.screen import Screen

Phrase = tuple[str, ...]


@dataclass(frozen=True)
class Likeness:
    score: Floats
    """For each element, from 0 to 1."""
    found: Floats
    """For each word and element, how nearly the word is in the element's text."""
    weights: Floats
    precision: Floats
    """The share of each element's words that the phrase has."""


class Comparer:
    def __init__(self, screen: Screen, encoder: TextEncoder, knowledge: Knowledge) -> None:
        self._encoder, self._knowledge = encoder, knowledge
        self._text = ScreenText(screen.elements, encoder)
        self._words = [as_read(word) for word in self._text.words]
        self._intents = knowledge.meanings.of_labels(self._text.wholes)
        self._has_digits = np.array([bool(re.search(r"\d", text)) for text in self._text.squashed])
        self._icon_odds = knowledge.icons.odds(screen.elements) ** 0.2

    def __call__(self, phrases: list[Phrase], names: set[str]) -> dict[Phrase, Likeness]:
        """`names` are the words that quotes or capitals mark as being on the screen."""
        embedded = self._encoder.embed([list(phrase) for phrase in phrases])
        return {p: self._likeness(p, e.whole.astype(np.float32), names) for p, e in zip(phrases, embedded, strict=True)}

    def _likeness(self, phrase: Phrase, vector: Floats, names: set[str]) -> Likeness:
        text, words = self._text, [as_read(word) for word in phrase]
        letters = cdist(words, self._words, scorer=Indel.normalized_similarity, score_cutoff=0.76, dtype=np.float32)
        numbers = np.array([word[0].isdigit() for word in words])
        letters[numbers] = letters[numbers] == 1
        found = np.maximum.reduceat(letters, text.starts, axis=1)
        weights = np.array([0.25 if word in SMALL_WORDS else 1 for word in phrase], np.float32) * (1 + 2 * numbers)
        weights = (weights / weights.sum()).astype(np.float32)
        recall, precision = weights @ found, np.add.reduceat(letters.max(0), text.starts) / text.counts
        # Texts that each have a word that the other lacks are often siblings, not synonyms.
        siblings = (recall > 0.2) & (recall < 0.85) & (precision < 0.85)
        lexical = recall**1.6 * (0.68 + 0.32 * precision) * (1 - 0.3 * siblings)
        squashed = cdist(["".join(words)], text.squashed, scorer=Indel.normalized_similarity, score_cutoff=0.91)[0]
        squashed = squashed**2 * ((squashed == 1) | (not numbers.any()))
        intent = self._intents @ self._knowledge.meanings.of_prompts(vector)
        meaning = (0.22 + 0.3 * text.wholes @ vector + 0.55 * intent - 0.25 * siblings).clip(max=0.85) * text.has_text
        meaning *= found[numbers].all(0) | ~self._has_digits
        is_name = np.array([word in names for word in phrase])
        has_names = np.where(found[is_name].all(0), 1, 0.72)
        icons = self._knowledge.icons
        concepts = icons.best_by_concept(icons.vectors @ vector)
        pictured = ((concepts - 0.12) * 1.05).clip(0) * np.exp(concepts - concepts.max())
        by_icon = (pictured[:, None] * self._icon_odds).max(0) * np.where(text.has_text, 0.7, 1)
        written = np.maximum(lexical * has_names, squashed)
        # Where the very words are on the screen, a likeness of meaning counts for less.
        score = np.maximum(written, np.maximum(meaning * has_names, by_icon) * (0.85 if written.max() > 0.88 else 1))
        return Likeness(score.astype(np.float32), found, weights, precision)
