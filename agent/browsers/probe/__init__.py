"""The page probe: all of the agent's DOM logic, as one script that a back end injects once for each document."""

from functools import cache
from pathlib import Path

from sic.recorder import probe

# These declare what the others use as they load.
FIRST = ("handles", "activity", "roles", "fields", "outline", "aiming", "scrolling", "grids", "calls")
ENTRY = 'globalThis[Symbol.for("sic.probe")]'


@cache
def installer() -> str:
    """An expression that installs the probe unless it is there, and gives its `call(name, args)`."""
    folder = Path(__file__).parent
    parts = [*FIRST, *sorted(path.stem for path in folder.glob("*.js") if path.stem not in FIRST)]
    own = "\n".join((folder / f"{part}.js").read_text(encoding="utf-8") for part in parts)
    return f"({ENTRY} ??= (() => {{\n{probe.source()}\n{own}\nreturn call;\n}})())"
