"""SICocr with the local matcher: list the components, read the request, match the two."""

import re
from functools import cached_property, lru_cache

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist

from sic.grounding.answers import answer_from
from sic.grounding.boxes import Floats
from sic.grounding.categories import CONTROLS, FIELDS, REGIONS, TOGGLES
from sic.grounding.direct import proposals
from sic.grounding.direct.features import ScreenText, as_read
from sic.grounding.encoder import TextEncoder
from sic.grounding.icons import IconPhrases
from sic.grounding.instruction import Instruction
from sic.grounding.screen import Answer, Screen
from sic.grounding.sicocr.request import ARTICLES, Request, readings
from sic.grounding.sicocr.space import Space

# Chosen on the validation split: the score of "nothing here", and how sharply scores decide.
ABSENT_SCORE, SHARPNESS, THRESHOLD = 0.45, 30.0, 0.4
SMALL_WORDS = ARTICLES | set("of to for and or in on at by with me i is s".split())


class LocalMatcher:
    def __init__(self, encoder: TextEncoder, icons: IconPhrases) -> None:
        self._components = lru_cache(2)(lambda screen: Components(screen, encoder, icons))

    def __call__(self, screen: Screen, instruction: Instruction) -> Answer:
        if not screen.elements:
            return Answer("ocr", [], "absent")
        screen = proposals(screen, instruction.query)
        scores = self._components(screen).scores(readings(instruction))
        odds = np.exp(SHARPNESS * (np.append(scores, ABSENT_SCORE) - 1))
        return answer_from("ocr", screen, screen.elements, (odds / odds.sum())[:-1], THRESHOLD)


class Components:
    """Step 1, the screen's components, and step 3, how well each fits a request."""

    def __init__(self, screen: Screen, encoder: TextEncoder, icons: IconPhrases) -> None:
        self._elements, self._encoder, self._icons = screen.elements, encoder, icons
        self._text = ScreenText(screen.elements, encoder)
        self._space = Space(screen)
        self._category = np.array([element.category for element in screen.elements])
        self._labels = np.array([-1 if e.label is None else e.label for e in screen.elements])
        self._headers = np.array([-1 if e.header is None else e.header for e in screen.elements])
        self._is_control = np.isin(self._category, FIELDS + TOGGLES)

    def scores(self, requests: list[Request]) -> Floats:
        phrases = list({phrase for r in requests for phrase in (r.role, r.anchor) if phrase})
        vectors = (embedded.whole.astype(np.float32) for embedded in self._encoder.embed(list(map(list, phrases))))
        likeness = {phrase: self._likeness(phrase, vector) for phrase, vector in zip(phrases, vectors, strict=True)}
        nothing = np.zeros(len(self._elements), np.float32)
        return np.stack([nothing, *(self._score(request, likeness) for request in requests)]).max(0).astype(np.float32)

    def _score(self, request: Request, likeness: dict[tuple[str, ...], Floats]) -> Floats:
        fit: np.ndarray = self._type_fit(request.types) * self._space.prominence * request.weight
        if request.role:
            fit = fit * self._role_fit(likeness[request.role], bool(request.anchor) or request.rank is not None)
        else:
            fit = (
                fit
                * np.isin(self._category, request.types[:1] if request.types[0] not in FIELDS else request.types)
                * 0.85
            )
        if request.anchor:
            fit = fit * self._space.anchor_fit(request.relation, likeness[request.anchor], fit)
        if request.places:
            fit = fit * self._space.place_fit(request.places)
        if request.rank is not None:
            fit = fit * self._space.rank_fit(request.rank, fit, request.relation == "row")
        return np.asarray(fit, np.float32)

    def _role_fit(self, likeness: Floats, in_table: bool) -> Floats:
        by_label = np.where(self._labels >= 0, likeness[self._labels], 0)
        by_header = np.where(self._headers >= 0, likeness[self._headers], 0) * (0.9 if in_table else 0)
        # A label stands for its control, and what a field holds counts for less than its label.
        own = likeness * np.where(self._labels >= 0, 0.88, 1)
        labels = self._labels[self._labels >= 0]
        own[labels] *= np.where(self._category[labels] == "text", 0.85, 1)
        by_label *= np.where(self._category[self._labels] == "text", 1, 0.93)
        return np.asarray(np.maximum.reduce([own, by_label, by_header]), np.float32)

    def _type_fit(self, types: tuple[str, ...]) -> Floats:
        if not types:
            worth = dict.fromkeys(CONTROLS, 1.0) | {"text": 0.84}
        else:
            # The detector often takes a link or a tab for text, but seldom a field or a checkbox.
            strict = types[0] in FIELDS + TOGGLES and not {"link", "tab"} & set(types)
            others = dict.fromkeys((*CONTROLS, "text"), 0.42 if strict else 0.6)
            others |= {"text": 0.35 if strict else 0.84}
            if types[0] in TOGGLES:
                others |= dict.fromkeys(TOGGLES, 0.9)
            if types[0] in FIELDS:
                others |= dict.fromkeys(FIELDS, 0.85) | ({"button": 0.75, "tab": 0.7} if types[0] == "list" else {})
            worth = others | {name: 1 - 0.035 * place for place, name in enumerate(types)}
        return np.array(
            [
                sum(worth.get(name, 0) * odds for name, odds in e.odds.items())
                / sum(e.odds.values())
                * (0.94 + 0.06 * e.score)
                if e.category not in REGIONS or e.category in types
                else 0
                for e in self._elements
            ],
            np.float32,
        )

    def _likeness(self, phrase: tuple[str, ...], vector: Floats) -> Floats:
        """How well each element's own text or icon answers to the phrase, from 0 to 1."""
        text, words = self._text, [as_read(word) for word in phrase]
        letters = cdist(words, self._words, scorer=Indel.normalized_similarity, score_cutoff=0.76, dtype=np.float32)
        numbers = np.array([bool(re.search(r"\d", word)) for word in words])
        letters[numbers] = letters[numbers] == 1
        weights = np.array([0.25 if word in SMALL_WORDS else 1 for word in phrase]) * (1 + 2 * numbers)
        found = np.maximum.reduceat(letters, text.starts, axis=1)
        recall = weights @ found / weights.sum()
        precision = np.add.reduceat(letters.max(0), text.starts) / text.counts
        squashed = cdist(["".join(words)], text.squashed, scorer=Indel.normalized_similarity, score_cutoff=0.87)[0]
        lexical = np.maximum(recall**1.6 * (0.68 + 0.32 * precision), squashed**2 * (~numbers.any() | (squashed == 1)))
        # Texts that each have a word that the other lacks are often siblings, not synonyms.
        siblings = (recall > 0.2) & (recall < 0.85) & (precision < 0.85)
        lexical = lexical * (1 - 0.3 * siblings)
        meaning = (0.17 + 0.72 * text.wholes @ vector) * text.has_text * found[numbers].all(0)
        concepts = self._icons.best_by_concept(self._icons.vectors @ vector)
        pictured = ((concepts - 0.12) * 1.05).clip(0) * np.exp(concepts - concepts.max())
        by_icon = (pictured[:, None] * self._icon_odds).max(0) * np.where(text.has_text, 0.7, 1)
        return np.asarray(np.maximum.reduce([lexical, meaning - 0.3 * siblings, by_icon]), np.float32)

    @cached_property
    def _words(self) -> list[str]:
        return [as_read(word) for word in self._text.words]

    @cached_property
    def _icon_odds(self) -> Floats:
        odds = np.zeros((len(self._icons), len(self._elements)), np.float32)
        for element in self._elements:
            odds[list(element.icon), element.id] = list(element.icon.values())
        return odds**0.2
