"""The `sic` command. Each command imports what it needs when it runs, so that `--help` is quick."""

import io
import sys

import typer

from sic.agent.cli import corrections, data, grounding, running, scenarios, training
from sic.grounding.errors import SicError

# Tracebacks with locals would show typed values.
app = typer.Typer(
    help="Search Instruction Coordinates: finds where to act in a screenshot, given a sentence.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for module in (grounding, scenarios, running, corrections, data, training):
    app.add_typer(module.app)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Windows redirects output in its ANSI code page, which cannot hold every step's words.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app()
    except (SicError, OSError) as error:
        print(f"sic: {error}", file=sys.stderr)
        sys.exit(2)
