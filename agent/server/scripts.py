"""Checks a lesson's steps, and writes them as a file."""

from typing import Literal

from pydantic import BaseModel, Field

from sic.agent.runners.lines import is_comment
from sic.agent.server.requests import Message
from sic.agent.steps.wording import Wording
from sic.grounding.errors import SicError
from sic.grounding.language.tokens import NAMED_VALUE
from sic.grounding.settings import Settings


class Script(BaseModel):
    format: Literal["steps", "pytest"]
    steps: list[str] = Field(max_length=500)


def answer(message: Message, settings: Settings) -> Message:
    """The file's text, and for each step what is wrong with it, if anything."""
    asked, wording = Script.model_validate(message), Wording(settings)
    problems = [_problem(step, wording) for step in asked.steps]
    return {"type": "finished", "text": script(asked.steps, asked.format), "problems": problems}


def _problem(step: str, wording: Wording) -> str:
    try:
        if step.strip() and not is_comment(step):
            wording.parse(step)
    except SicError as error:
        return str(error).partition(" These forms are:")[0]
    return ""


def script(steps: list[str], format_: str) -> str:
    """The steps as a file for `sic run`, or as a pytest test."""
    steps = [" ".join(step.splitlines()) for step in steps if step.strip()]
    names = dict.fromkeys(filter(None, NAMED_VALUE.findall(" ".join(steps))))
    head = [f"# Set SIC_SECRET_{name.upper()} in the environment." for name in names]
    calls = (f"    {step.strip()}" if is_comment(step) else f"    sic.do({step!r})" for step in steps)
    body = steps if format_ == "steps" else ["def test_taught_flow(sic):", *calls]
    return "\n".join([*head, *body]) + "\n"
