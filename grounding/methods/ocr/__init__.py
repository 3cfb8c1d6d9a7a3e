"""SICocr with the local matcher: list the components, read the request, match the two."""

from functools import lru_cache

import numpy as np

from sic.grounding.boxes import Floats
from sic.grounding.categories import CONTROLS, FIELDS, REGIONS, TOGGLES
from sic.grounding.encoder import TextEncoder
from sic.grounding.language.instruction import Instruction
from sic.grounding.methods.answers import answer_from
from sic.grounding.methods.direct import proposals
from sic.grounding.methods.direct.matching import Knowledge
from sic.grounding.methods.ocr.likeness import Comparer, Likeness, Phrase
from sic.grounding.methods.ocr.request import Request, names_in, readings
from sic.grounding.methods.ocr.space import Space
from sic.grounding.screen import Answer, Screen

# Chosen on the validation split: the score of "nothing here", and how sharply scores decide.
ABSENT_SCORE, SHARPNESS, THRESHOLD = 0.45, 30.0, 0.4
# A small doubt about its category must not put one of several alike behind the others.
DECISIVE = 3


class LocalMatcher:
    def __init__(self, encoder: TextEncoder, knowledge: Knowledge) -> None:
        self._components = lru_cache(2)(lambda screen: Components(screen, encoder, knowledge))

    def __call__(self, screen: Screen, instruction: Instruction) -> Answer:
        if not screen.elements:
            return Answer("ocr", [], "absent")
        screen = proposals(screen, instruction.query)
        scores = self._components(screen).scores(instruction)
        odds = np.exp(SHARPNESS * (np.append(scores, np.float64(ABSENT_SCORE)) - 1))
        return answer_from("ocr", screen, screen.elements, (odds / odds.sum())[:-1], THRESHOLD)


class Components:
    """Step 1, the screen's components, and step 3, how well each fits a request."""

    def __init__(self, screen: Screen, encoder: TextEncoder, knowledge: Knowledge) -> None:
        self._elements = screen.elements
        self._compare = Comparer(screen, encoder, knowledge)
        self._space = Space(screen)
        self._category = np.array([element.category for element in screen.elements])
        self._sureness = np.array([element.score for element in screen.elements])
        self._labels = np.array([-1 if e.label is None else e.label for e in screen.elements])
        self._headers = np.array([-1 if e.header is None else e.header for e in screen.elements])

    def scores(self, instruction: Instruction) -> Floats:
        requests = readings(instruction)
        phrases = list({phrase for r in requests for phrase in (r.role, *(words for _, words in r.anchors)) if phrase})
        likeness = self._compare(phrases, names_in(instruction))
        nothing = np.zeros(len(self._elements), np.float32)
        return np.asarray(np.max([nothing, *(self._score(request, likeness) for request in requests)], 0), np.float32)

    def _score(self, request: Request, likeness: dict[Phrase, Likeness]) -> Floats:
        fit: np.ndarray = self._type_fit(request.types) * self._space.prominence * request.weight
        if request.role:
            fit = fit * self._role_fit(likeness[request.role], bool(request.anchors) or request.rank is not None)
        else:
            fit = (
                fit
                * np.isin(self._category, request.types[:1] if request.types[0] not in FIELDS else request.types)
                * 0.85
            )
        for relation, words in request.anchors:
            fit = fit * self._space.anchor_fit(relation, likeness[words].score, fit)
        if request.places:
            fit = fit * self._space.place_fit(request.places)
        if request.rank is not None:
            fit = fit * self._space.rank_fit(request.rank, fit, request.is_ranked_by_row)
        return np.asarray(fit, np.float32)

    def _role_fit(self, likeness: Likeness, in_table: bool) -> Floats:
        labels, has_label, score = self._labels, self._labels >= 0, likeness.score
        by_label = score[labels] * has_label * np.where(self._category[labels] == "text", 1, 0.93)
        by_header = score[self._headers] * (self._headers >= 0) * (0.9 if in_table else 0)
        # A label stands for its control, and what a field holds counts for less than its label.
        own = score * np.where(np.isin(self._category, FIELDS), 0.88, 1)
        is_named = has_label & (self._sureness > 0.7)
        own[labels[is_named]] *= np.where(self._category[labels[is_named]] == "text", 0.75, 1)
        # A phrase may run the name and its row or heading together, with no word to part them.
        names = np.where(has_label, labels, np.arange(len(labels)))
        around = (likeness.found[:, None] * self._space.closeness).max(2)
        covered = likeness.weights @ np.maximum(likeness.found[:, names], around)
        named = np.maximum(likeness.precision[names], likeness.precision[self._headers] * (self._headers >= 0))
        in_context = covered**1.6 * (named > 0.9) * np.isin(self._category, CONTROLS) * 0.97
        return np.asarray(np.maximum.reduce([own, by_label, by_header, in_context]), np.float32)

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
                sum(worth.get(name, 0) * odds**DECISIVE for name, odds in e.odds.items())
                / sum(odds**DECISIVE for odds in e.odds.values())
                * (0.94 + 0.06 * e.score)
                if e.category not in REGIONS or e.category in types
                else 0
                for e in self._elements
            ],
            np.float32,
        )
