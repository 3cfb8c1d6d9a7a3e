"""The DOM logic that harvesting needs, as one script. The agent's probe builds on it."""

from functools import cache
from pathlib import Path

# In order of need: each part uses the ones before it.
PARTS = ("tree", "visibility", "text", "controls", "names", "survey")


@cache
def source() -> str:
    folder = Path(__file__).parent
    return "\n".join((folder / f"{part}.js").read_text(encoding="utf-8") for part in PARTS)


def probe(expression: str) -> str:
    """A JavaScript function of `args` that evaluates `expression` beside the probe's functions."""
    return f"(...args) => {{\n{source()}\nreturn {expression};\n}}"
