"""sic ground, eval and fetch."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

app = typer.Typer()
ExistingFile = Annotated[Path, typer.Argument(exists=True, dir_okay=False)]


class Method(StrEnum):
    DIRECT = "direct"
    OCR = "ocr"
    VLM = "vlm"


@app.command()
def ground(
    image: ExistingFile,
    instruction: str,
    method: Annotated[Method | None, typer.Option(help="Default: direct.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the protocol's result.")] = False,
    draw: Annotated[Path | None, typer.Option(help="Save the image with the box drawn.")] = None,
    best_guess: Annotated[
        bool, typer.Option("--best-guess", help="Answer even where SIC is not sure enough to click.")
    ] = False,
) -> None:
    """Find where to act in a screenshot. Exits with 1 if the target is not found."""
    from sic.grounding.errors import SicError
    from sic.grounding.grounder import Grounder
    from sic.grounding.language.instruction import Instruction

    if draw and draw.suffix.lower() not in (".png", ".jpg", ".jpeg", ".webp"):
        raise SicError("bad_file", "--draw takes a name that ends in .png, .jpg or .webp.")
    data = image.read_bytes()
    chosen: Any = method.value if method else None
    answer = Grounder().ground(data, Instruction.parse(instruction), chosen, acting=not best_guess)
    if draw:
        from sic.agent.reports import pages

        pages.draw(data, pages.marks_for(answer)).save(draw)
    if as_json:
        print(json.dumps(answer.as_json()))
    else:
        nearest = [f"  {candidate}" for candidate in answer.candidates]
        doubt = f"\nThe best guess {answer.doubt}." if answer.doubt else ""
        print(answer.target or "\n".join([f"Not found: {answer.refusal}.{doubt}", *nearest]))
    raise typer.Exit(0 if answer.target else 1)


@app.command("eval")
def evaluate(
    labels: ExistingFile,
    method: Annotated[list[Method] | None, typer.Option(help="Repeat to compare methods.")] = None,
    misses: Annotated[Path | None, typer.Option(help="Write an HTML page of the misses.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")] = False,
) -> None:
    """Measure methods on a labelled set: their best guesses, and the answers that they would act on."""
    from rich.console import Console
    from rich.progress import track

    from sic.agent.reports import evaluation
    from sic.grounding.datasets import metrics
    from sic.grounding.datasets.labelled import rows_by_image
    from sic.grounding.errors import SicError
    from sic.grounding.grounder import Grounder
    from sic.grounding.settings import Settings

    settings, rows, progress = Settings.load(), rows_by_image(labels), Console(stderr=True)
    if not rows:
        raise SicError("bad_file", f"{labels} has no rows.")
    methods: list[Any] = [m.value for m in method] if method else [settings.method]
    results = {}
    for name in dict.fromkeys(methods):
        screens = track(rows.items(), name, console=progress, transient=True, disable=not progress.is_terminal)
        # A grounder each, so that no method is timed on another's cached readings.
        results[name] = metrics.evaluate(Grounder(settings), screens, name)
    if as_json:
        print(json.dumps({name: evaluation.figures(outcomes) for name, outcomes in results.items()}, indent=2))
    else:
        Console().print(*evaluation.tables(results))
    if misses:
        evaluation.write_misses(results, misses)


@app.command()
def fetch() -> None:
    """Download the models that the settings need now, so that nothing needs the network later."""
    from sic.grounding.grounder import Grounder
    from sic.grounding.perception.ocr import EasyOcr

    grounder = Grounder()
    grounder.load()
    if grounder.settings.ocr == "easyocr":
        EasyOcr()
    print(f"Ready: {grounder.bundle.version} runs without a network.")
