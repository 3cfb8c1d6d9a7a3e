"""How the words of instructions match the elements of a screen, by letters and by meaning.

The words of a batch of instructions lie end to end, so that nothing is padded.
"""

from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel, Prefix
from rapidfuzz.process import cdist

from sic.grounding.boxes import Floats
from sic.grounding.encoder import TextEncoder
from sic.grounding.language.tokens import PLACEHOLDER, quotations
from sic.grounding.language.words import as_read, words_of
from sic.grounding.methods.direct.features import ScreenFeatures, ScreenText
from sic.grounding.methods.direct.meanings import Meanings, fold_of
from sic.grounding.perception.icons import IconPhrases

MAX_WORDS = 40
HIDDEN_PHRASES = 0.4
WORD_FEATURES, WORD_MATCHES, WHOLE_MATCHES = 6, 10, 15
# The last channels of both kinds of match come from icons, the others from reading.
ICON_WORD_MATCHES, ICON_WHOLE_MATCHES = 2, 3


class Inputs(NamedTuple):
    """The network's arguments, for B instructions of T words in all, and N elements."""

    tokens: Floats  # N, ELEMENT_FEATURES
    pairs: Floats  # PAIR_FEATURES, N, N
    texts: Floats  # N, WIDTH
    words: Floats  # T, WIDTH
    word_features: Floats  # T, WORD_FEATURES
    membership: Floats  # B, T
    word_matches: Floats  # T, N, WORD_MATCHES
    whole_matches: Floats  # B, N, WHOLE_MATCHES


def prompt_words(query: str) -> list[str]:
    return words_of(query.replace(PLACEHOLDER, "something"))[:MAX_WORDS] or ["?"]


class Prompts:
    def __init__(self, queries: list[str], encoder: TextEncoder) -> None:
        self.sentences = [prompt_words(query) for query in queries]
        self.quoted = [[words_of(quotation) for quotation in quotations(query)] for query in queries]
        self.words = [word for sentence in self.sentences for word in sentence]
        self.folded = [as_read(word) for word in self.words]
        lengths = np.array([len(sentence) for sentence in self.sentences])
        self.starts = lengths.cumsum() - lengths
        self.membership = np.repeat(np.eye(len(queries), dtype=np.float32), lengths, 1)
        embedded = encoder.embed(self.sentences)
        self.wholes = np.stack([e.whole for e in embedded], dtype=np.float32)
        self.vectors = np.concatenate([e.words for e in embedded], dtype=np.float32)

    def features(self) -> Floats:
        return np.array(
            [
                (
                    any(word in q for q in quoted),
                    word[0].isupper() and at > 0,
                    word[0].isdigit(),
                    at == 0,
                    at == len(sentence) - 1,
                    np.log(len(word)) / 2,
                )
                for sentence, quoted in zip(self.sentences, self.quoted, strict=True)
                for at, word in enumerate(sentence)
            ],
            np.float32,
        )


class Knowledge:
    """What matching knows of words, beyond the text encoder."""

    def __init__(self, icons: IconPhrases, meanings: Meanings) -> None:
        self.icons, self.meanings = icons, meanings
        self.icon_meanings = meanings.of_labels(icons.vectors)


def network_inputs(
    screen: ScreenFeatures, prompts: Prompts, knowledge: Knowledge, training: np.random.Generator | None = None
) -> Inputs:
    """In training, what the instructions were made from is partly hidden, as it will be for new ones."""
    text = screen.text
    by_word, whole = _reading_matches(text, prompts)
    folds = np.array([fold_of(label) if training else 0 for label in text.squashed])
    intents = knowledge.meanings.cosines(prompts.wholes, text.wholes, folds)
    whole += [intents * 3, _standing(intents, 12) * text.has_text]
    phrase_mask = training.random(len(knowledge.icons.texts)) > HIDDEN_PHRASES if training else np.True_
    icon_by_word, icon_whole = _icon_matches(screen, prompts, knowledge, np.asarray(phrase_mask))
    return Inputs(
        screen.tokens, screen.pairs, screen.text.wholes, prompts.vectors, prompts.features(), prompts.membership,
        np.stack([*by_word, *icon_by_word], -1, dtype=np.float32),
        np.stack([*whole, *icon_whole], -1, dtype=np.float32),
    )  # fmt: skip


def _reading_matches(text: ScreenText, prompts: Prompts) -> tuple[list[np.ndarray], list[np.ndarray]]:
    def best_in_element(scores: np.ndarray) -> np.ndarray:
        return np.maximum.reduceat(scores, text.starts, axis=1)

    def mean_in_element(scores: np.ndarray) -> np.ndarray:
        """How much of each element's text the instruction accounts for."""
        best = np.maximum.reduceat(scores, prompts.starts, axis=0)
        return np.asarray(np.add.reduceat(best, text.starts, axis=1) / text.counts)

    folded = [as_read(word) for word in text.words]
    letters = cdist(prompts.folded, folded, scorer=Indel.normalized_similarity, score_cutoff=0.5, dtype=np.float32)
    letters = (letters * 2 - 1).clip(0)
    stems = cdist(prompts.folded, folded, scorer=Prefix.similarity, score_cutoff=3, dtype=np.float32).clip(max=6) / 6
    meaning = prompts.vectors @ text.vectors.T
    joined = [
        as_read(word + following) if following else ""
        for sentence in prompts.sentences
        for word, following in zip(sentence, [*sentence[1:], ""], strict=True)
    ]
    runs_on = _found_in(joined, text.squashed)
    by_word = [
        best_in_element(letters) == 1,
        best_in_element(letters),
        best_in_element(stems),
        _found_in([f" {word} " for word in prompts.words], [f" {phrase} " for phrase in text.phrases]),
        _found_in([word if len(word) > 2 else "" for word in prompts.folded], text.squashed),
        runs_on | np.roll(runs_on, 1, 0),
        best_in_element(meaning),
        prompts.vectors @ text.wholes.T,
    ]
    sentences = [f" {' '.join(sentence)} " for sentence in prompts.sentences]
    within = _found_in(text.squashed, [as_read(sentence).replace(" ", "") for sentence in sentences]).T
    lengths = np.log1p([len(squashed) for squashed in text.squashed]) / 2.5
    cosines = prompts.wholes @ text.wholes.T
    quoted = [{as_read("".join(quotation)) for quotation in each} - {""} for each in prompts.quoted]
    whole = [
        mean_in_element(letters),
        mean_in_element(letters) == 1,
        mean_in_element(meaning),
        within,
        within * lengths,
        _found_in([f" {phrase} " for phrase in text.phrases], sentences).T,
        np.array([[squashed in each for squashed in text.squashed] for each in quoted]),
        np.array([[any(q in squashed for q in each) for squashed in text.squashed] for each in quoted]),
        cosines * 2,
        _standing(cosines, 10) * text.has_text,
    ]
    return by_word, whole


def _standing(cosines: Floats, sharpness: float) -> Floats:
    """1 for the best of each row, and falling away from there."""
    return np.asarray(np.exp((cosines - cosines.max(1, keepdims=True)) * sharpness), np.float32)


def _found_in(needles: list[str], haystacks: list[str]) -> np.ndarray:
    found = np.strings.find(np.array(haystacks)[None], np.array(needles)[:, None]) >= 0
    return np.asarray(found & np.array([bool(needle) for needle in needles])[:, None])


def _icon_matches(
    screen: ScreenFeatures, prompts: Prompts, knowledge: Knowledge, phrase_mask: np.ndarray
) -> tuple[list[np.ndarray], list[np.ndarray]]:
    icons = knowledge.icons
    odds = icons.odds(screen.elements)
    has_word = np.zeros((len(prompts.words), len(icons.texts)), np.float32)
    for row, word in enumerate(prompts.words):
        has_word[row, icons.with_word.get(word.lower(), [])] = 1
    # Word by word, only the phrases of concepts on this screen are worth comparing.
    shown = np.flatnonzero((odds.sum(1) > 0)[icons.concepts] * phrase_mask)
    starts = np.flatnonzero(np.diff(icons.concepts[shown], prepend=-1))
    shown_odds = odds[icons.concepts[shown][starts]]
    by_word = [
        np.maximum.reduceat(scores, starts, axis=1) @ shown_odds
        for scores in (has_word[:, shown], prompts.vectors @ icons.vectors[shown].T)
    ]
    cosines = icons.best_by_concept((prompts.wholes @ icons.vectors.T * phrase_mask).astype(np.float32))
    intents = icons.best_by_concept(
        knowledge.meanings.of_prompts(prompts.wholes) @ knowledge.icon_meanings.T * phrase_mask
    )
    return by_word, [cosines @ odds * 2, _standing(cosines, 8) @ np.sqrt(odds), _standing(intents, 10) @ np.sqrt(odds)]
