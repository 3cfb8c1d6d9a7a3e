"""The one way through: screenshot, Screen, method, Answer."""

import hashlib
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

from sic.grounding.acting import decided
from sic.grounding.boxes import Box, centre, holds
from sic.grounding.bundle import Bundle, encoder_files
from sic.grounding.cache import BatchCache
from sic.grounding.encoder import TextEncoder
from sic.grounding.images import decode
from sic.grounding.language.instruction import Instruction
from sic.grounding.methods.direct import SicDirect
from sic.grounding.methods.direct.matching import Knowledge
from sic.grounding.methods.direct.meanings import Meanings
from sic.grounding.methods.ocr import LocalMatcher
from sic.grounding.perception.detector import Detector
from sic.grounding.perception.icons import IconClassifier, IconPhrases
from sic.grounding.perception.ocr import EasyOcr, Ocr, RapidOcr, rapidocr_recogniser
from sic.grounding.perception.perceive import Perception
from sic.grounding.perception.reader import QuickReader
from sic.grounding.proposals import with_proposals
from sic.grounding.screen import Answer, Proposal, Screen
from sic.grounding.settings import Method, Settings


class Grounder:
    """Loads each model when first needed. Safe to call from several threads."""

    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = settings or Settings.load()
        self.bundle = Bundle(self.settings.bundle)
        self._screens = BatchCache[Screen](64)
        self._lock = threading.RLock()

    def ground(
        self,
        image: bytes,
        instruction: Instruction,
        method: Method | None = None,
        scale: float | None = None,
        within: Box | None = None,
        acting: bool = True,
        proposals: Sequence[Proposal] = (),
    ) -> Answer:
        """Finds the target, and refuses whatever is not sure enough to click. Without `acting`, guesses."""
        method = method or self.settings.method
        if method == "vlm":
            from sic.grounding.methods.vlm import ask_vlm

            answer = ask_vlm(self.settings, image, instruction)
        elif method == "ocr" and self.settings.matcher == "llm":
            from sic.grounding.methods.ocr.llm import match_with_llm

            answer = match_with_llm(self.settings, self._searched(image, scale, within, proposals), instruction)
        else:
            screen = self._searched(image, scale, within, proposals)
            with self._lock:
                answer = (self._direct if method == "direct" else self._local)(screen, instruction)
        return self.judged(answer, image, instruction, scale, within, proposals) if acting else answer

    def judged(
        self,
        guess: Answer,
        image: bytes,
        instruction: Instruction,
        scale: float | None = None,
        within: Box | None = None,
        proposals: Sequence[Proposal] = (),
    ) -> Answer:
        """What the policy makes of a best guess."""
        is_score = guess.method == "ocr" and self.settings.matcher == "local"
        return decided(guess, self._searched(image, scale, within, proposals), instruction, is_score)

    def _searched(self, image: bytes, scale: float | None, within: Box | None, proposals: Sequence[Proposal]) -> Screen:
        screen = self.screen(image, scale)
        if proposals:
            screen = with_proposals(screen, tuple(proposals))
        return screen.only([e for e in screen.elements if holds(within, centre(e.box))]) if within else screen

    def screen(self, image: bytes, scale: float | None = None) -> Screen:
        with self._lock:
            (screen,) = self._screens.get(
                [image],
                lambda data: (hashlib.sha256(data).digest(), scale),
                lambda _: [self._with_looks(self.perception(decode(image), scale))],
            )
        return screen

    def _with_looks(self, screen: Screen) -> Screen:
        return replace(screen, elements=[replace(e, looks=self.icon_phrases.looks(e)) for e in screen.elements])

    def load(self) -> None:
        """Loads what the default method needs, so that the first request does not wait."""
        with self._lock:
            _ = self.perception, self._direct

    @cached_property
    def perception(self) -> Perception:
        def engine() -> RapidOcr | EasyOcr:
            if self.settings.ocr == "easyocr":
                return EasyOcr()
            return RapidOcr(self.bundle.borrow(rapidocr_recogniser()))

        return Perception(
            Detector(self.bundle.model("detector")),
            Ocr(QuickReader(self.bundle.model("reader")), engine),
            IconClassifier(self.bundle.model("icons")),
        )

    @cached_property
    def encoder(self) -> TextEncoder:
        model, tokenizer = map(self.bundle.borrow, encoder_files(self.settings.encoder))
        return TextEncoder(model, tokenizer)

    @cached_property
    def icon_phrases(self) -> IconPhrases:
        return IconPhrases(self.bundle.file("icon-phrases.npz"))

    @cached_property
    def knowledge(self) -> Knowledge:
        return Knowledge(self.icon_phrases, Meanings(self.bundle.file("meanings.npz")))

    @cached_property
    def _direct(self) -> Callable[[Screen, Instruction], Answer]:
        return SicDirect(self.bundle.model("direct"), self.encoder, self.knowledge)

    @cached_property
    def _local(self) -> Callable[[Screen, Instruction], Answer]:
        return LocalMatcher(self.encoder, self.knowledge)
