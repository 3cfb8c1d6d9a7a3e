"""SICdirect: one trained model from a screen and an instruction to a box."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from sic.grounding.boxes import Floats, stack, unstack
from sic.grounding.encoder import TextEncoder
from sic.grounding.language.instruction import Instruction
from sic.grounding.language.words import as_read, words_of
from sic.grounding.methods.answers import answer_from
from sic.grounding.methods.direct.features import ScreenFeatures
from sic.grounding.methods.direct.matching import Knowledge, Prompts, network_inputs, prompt_words
from sic.grounding.methods.direct.spans import named_part
from sic.grounding.runtime import Model
from sic.grounding.screen import Answer, Screen

# Memory grows with the square of this.
MAX_PROPOSALS = 400


class SicDirect:
    def __init__(self, model: Model, encoder: TextEncoder, knowledge: Knowledge) -> None:
        self._model, self._encoder, self._knowledge = model, encoder, knowledge
        self._threshold = float(model.metadata["threshold"])
        self._temperature = float(model.metadata["temperature"])
        self._features = lru_cache(2)(lambda screen: ScreenFeatures(screen, encoder))

    def __call__(self, screen: Screen, instruction: Instruction) -> Answer:
        if not screen.elements:
            return Answer("direct", [], "absent")
        part = proposals(screen, instruction.query)
        features = self._features(part)
        prompts = Prompts([instruction.query], self._encoder)
        inputs = network_inputs(features, prompts, self._knowledge)
        (logits,), (shifts,), (parts,) = self._model(*inputs)
        odds = np.exp((logits - logits.max()) / self._temperature)
        boxes = refined(features.boxes, shifts * features.is_guessed[:, None]).clip(0, screen.size * 2)
        for at in np.flatnonzero(parts > 0):
            boxes[at] = named_part(part.elements[at], prompts.words) or boxes[at]
        elements = [replace(e, box=unstack(box)) for e, box in zip(part.elements, boxes, strict=True)]
        return answer_from("direct", part, elements, (odds / odds.sum())[:-1], self._threshold)


def refined(boxes: Floats, shifts: Floats) -> Floats:
    """Edges move in units of the box's shorter side, and never so far in that they meet."""
    shifts = shifts.clip([-1.5, -1.5, -0.4, -0.4], [0.4, 0.4, 1.5, 1.5])
    return np.asarray(boxes + shifts * (boxes[:, 2:] - boxes[:, :2]).min(1, keepdims=True), np.float32)


def proposals(screen: Screen, query: str) -> Screen:
    """The screen, or on a crowded one the elements in line with the instruction's rarest words."""
    if len(screen.elements) <= MAX_PROPOSALS:
        return screen
    texts = [set(map(as_read, words_of(element.text))) for element in screen.elements]
    holds = np.array([[as_read(word) in text for text in texts] for word in prompt_words(query)])
    pull = (holds / holds.sum(1, keepdims=True).clip(1)).sum(0)
    boxes = stack([element.box for element in screen.elements]) / screen.line_height
    x, y = ((boxes[:, :2] + boxes[:, 2:]) / 2).T
    anchors = np.argsort(-pull, kind="stable")[:50]
    nearness = pull[anchors] / (1 + np.abs(y[:, None] - y[anchors]) + np.abs(x[:, None] - x[anchors]) / 30)
    keep = nearness.max(1) + [0.002 * (element.category != "text") for element in screen.elements]
    chosen = np.sort(np.argsort(-keep, kind="stable")[:MAX_PROPOSALS])
    return screen.only([screen.elements[index] for index in chosen])
