"""What an agent needs of the models and the records, in its own process or through a server."""

from collections.abc import Sequence
from functools import cache
from typing import Protocol

from sic.grounding.boxes import Box
from sic.grounding.language.instruction import Instruction
from sic.grounding.screen import Answer, Element, Proposal
from sic.grounding.settings import Settings
from sic.recorder.store.records import Capture


class Grounding(Protocol):
    settings: Settings

    @property
    def model(self) -> str: ...

    def ground(
        self,
        capture: Capture,
        instruction: Instruction,
        within: Box | None = None,
        acting: bool = True,
        *,
        proposals: Sequence[Proposal] = (),
    ) -> Answer: ...

    def read(self, capture: Capture) -> list[Element]: ...

    def record(
        self, capture: Capture, instruction: Instruction, answer: Answer, verified: bool = False
    ) -> int | None: ...


@cache
def grounding_for(settings: Settings) -> Grounding:
    """Agents with the same settings share their models, or their connection."""
    if settings.server:
        from sic.agent.finding.remote import RemoteService

        return RemoteService(settings)
    from sic.agent.finding.service import Service

    return Service(settings)
