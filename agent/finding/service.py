"""Grounding with recording: what the server offers, and what an agent uses in its own process."""

import threading
from functools import cached_property

from sic.grounding.boxes import Box
from sic.grounding.grounder import Grounder
from sic.grounding.language.instruction import Instruction
from sic.grounding.screen import Answer, Element
from sic.grounding.settings import Method, Settings
from sic.recorder.store.records import Capture, Store, predicted


class Service:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.grounder = Grounder(settings)
        self.model = self.grounder.bundle.version
        self._opening = threading.Lock()

    @cached_property
    def store(self) -> Store:
        with self._opening:
            return Store(self.settings)

    def ground(
        self,
        capture: Capture,
        instruction: Instruction,
        within: Box | None = None,
        acting: bool = False,
        method: Method | None = None,
    ) -> Answer:
        return self.grounder.ground(capture.image, instruction, method, capture.scale, within, acting)

    def read(self, capture: Capture) -> list[Element]:
        return self.grounder.screen(capture.image, capture.scale).elements

    def record(self, capture: Capture, instruction: Instruction, answer: Answer) -> int | None:
        if not self.settings.record:
            return None
        model = self.settings.vlm_model if answer.method == "vlm" else self.model
        return self.store.add_prediction(capture, predicted(instruction, answer, model))
