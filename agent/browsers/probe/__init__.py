"""The page probe: all of the agent's DOM logic, as one script that a back end injects once for each document."""

from functools import cache
from pathlib import Path

from sic.recorder import probe

PARTS = (
    "handles",
    "activity",
    "roles",
    "fields",
    "outline",
    "aiming",
    "scrolling",
    "grids",
    "marks",
    "lessons",
    "calls",
)
ENTRY = 'globalThis[Symbol.for("sic.probe")]'


@cache
def installer() -> str:
    """An expression that installs the probe unless it is there, and gives its `call(name, args)`."""
    own = "\n".join((Path(__file__).parent / f"{part}.js").read_text(encoding="utf-8") for part in PARTS)
    return f"({ENTRY} ??= (() => {{\n{probe.source()}\n{own}\nreturn call;\n}})())"
