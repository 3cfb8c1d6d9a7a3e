"""How steps fail."""

from collections.abc import Sequence

from sic.grounding.screen import Target


class StepError(Exception):
    """A step was not understood, or could not be done. `candidates` are the nearest elements."""

    def __init__(self, message: str, candidates: Sequence[Target] = ()) -> None:
        super().__init__(message)
        self.candidates = list(candidates)


class NotYet(StepError):
    """What stands in the way may pass, so the step tries again until its timeout."""


class DialogOpen(StepError):
    """The page is frozen by an alert, confirm or prompt."""

    def __init__(self, text: str) -> None:
        super().__init__(f'A browser dialog is open: "{text}". Say "accept the dialog" or "dismiss the dialog".')
        self.text = text
