"""Plain sentences to actions in a browser."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sic.agent.agents import Agent, AsyncAgent
    from sic.agent.errors import StepError
    from sic.agent.steps.results import StepResult
    from sic.grounding.screen import Target

__all__ = ["Agent", "AsyncAgent", "StepError", "StepResult", "Target"]


def __getattr__(name: str) -> Any:
    # Loaded on first use: pytest and `sic --help` import this package, and must not wait for models.
    if name in __all__:
        return getattr(import_module("sic.agent.agents"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
