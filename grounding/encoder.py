"""Embeds words with all-MiniLM-L6-v2."""

from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from sic.grounding.boxes import Floats
from sic.grounding.cache import BatchCache
from sic.grounding.runtime import Model

WIDTH = 384
MAX_TOKENS = 64


@dataclass(frozen=True)
class Embedded:
    """Unit vectors, kept at half precision."""

    whole: np.ndarray
    words: np.ndarray
    """One for each word, in its context."""


class TextEncoder:
    def __init__(self, model: Path, tokenizer: Path) -> None:
        self._model = Model(model)
        self._tokenizer = Tokenizer.from_file(str(tokenizer)).compile()
        self._start, self._end = self._tokenizer.encode("", padding=None).ids
        self.known = BatchCache[Embedded](8_000)

    def embed(self, texts: list[list[str]]) -> list[Embedded]:
        """Embeds texts that `words_of` has split."""
        return self.known.get([[word.lower() for word in text] for text in texts], tuple, self._embed)

    def _tokens(self, words: list[str]) -> list[tuple[int, int]]:
        """Each token, with the number of the word that it is part of."""
        pieces = (self._tokenizer.encode(word, add_special_tokens=False, padding=None).ids for word in words)
        tokens = [(token, number) for number, ids in enumerate(pieces) for token in ids]
        return [(self._start, -1), *tokens[: MAX_TOKENS - 2], (self._end, -1)]

    def _embed(self, texts: list[list[str]]) -> list[Embedded]:
        encodings = [self._tokens(text) for text in texts]
        results: dict[int, Embedded] = {}
        # Texts of one length run together, so that nothing is spent on padding.
        order = sorted(range(len(texts)), key=lambda i: len(encodings[i]))
        for _, group in groupby(order, key=lambda i: len(encodings[i])):
            members = list(group)
            ids = np.array([[token for token, _ in encodings[i]] for i in members], np.int64)
            (states,) = self._model(ids, np.ones_like(ids), np.zeros_like(ids))
            for i, tokens in zip(members, states, strict=True):
                owners = np.array([word for _, word in encodings[i]])
                membership = (np.arange(len(texts[i]))[:, None] == owners).astype(np.float32)
                whole, words = unit(tokens.mean(0)), unit(membership @ tokens)
                results[i] = Embedded(whole.astype(np.float16), words.astype(np.float16))
        return [results[i] for i in range(len(texts))]


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-6), np.float32)
