"""Grounding with recording: what the server offers, and what an agent uses in its own process.

Many steps need neither a model nor the database, so each is imported when it is first used.
"""

import threading
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from sic.grounding.boxes import Box
from sic.grounding.language.instruction import Instruction
from sic.grounding.screen import Answer, Element, Proposal
from sic.grounding.settings import Method, Settings

if TYPE_CHECKING:
    from sic.grounding.grounder import Grounder
    from sic.recorder.store.records import Capture, Store


class Service:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._grounder: Grounder | None = None
        self._store: Store | None = None
        self._loading, self._opening = threading.Lock(), threading.Lock()

    @cached_property
    def model(self) -> str:
        from sic.grounding.bundle import Bundle

        return Bundle(self.settings.bundle).version

    @property
    def grounder(self) -> Grounder:
        from sic.grounding.grounder import Grounder

        with self._loading:
            self._grounder = self._grounder or Grounder(self.settings)
            return self._grounder

    @property
    def store(self) -> Store:
        from sic.recorder.store.records import Store

        with self._opening:
            self._store = self._store or Store(self.settings)
            return self._store

    def ground(
        self,
        capture: Capture,
        instruction: Instruction,
        within: Box | None = None,
        acting: bool = True,
        method: Method | None = None,
        proposals: Sequence[Proposal] = (),
    ) -> Answer:
        return self.grounder.ground(capture.image, instruction, method, capture.scale, within, acting, proposals)

    def read(self, capture: Capture) -> list[Element]:
        return self.grounder.screen(capture.image, capture.scale).elements

    def record(self, capture: Capture, instruction: Instruction, answer: Answer, verified: bool = False) -> int | None:
        """`verified` says that the words were exactly the target's name, and that the step worked."""
        if not self.settings.record:
            return None
        from sic.recorder.store.records import predicted
        from sic.recorder.store.tables import Status

        record = predicted(instruction, answer, self.settings.vlm_model if answer.method == "vlm" else self.model)
        if verified and answer.target:
            record.status = Status.VERIFIED
        return self.store.add_prediction(capture, record)
