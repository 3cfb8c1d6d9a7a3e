"""Writes a lesson as a file."""

from sic.grounding.language.tokens import NAMED_VALUE


def script(steps: list[str], format_: str) -> str:
    """The steps as a file for `sic run`, or as a pytest test."""
    steps = [" ".join(step.splitlines()) for step in steps if step.strip()]
    names = dict.fromkeys(filter(None, NAMED_VALUE.findall(" ".join(steps))))
    head = [f"# Set SIC_SECRET_{name.upper()} in the environment." for name in names]
    body = steps if format_ == "steps" else ["def test_taught_flow(sic):", *(f"    sic.do({step!r})" for step in steps)]
    return "\n".join([*head, *body]) + "\n"
