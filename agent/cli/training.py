"""sic train and sic finetune."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sic.grounding.errors import SicError

if TYPE_CHECKING:
    from sic.grounding.training.parts import Job

app = typer.Typer()
train = typer.Typer(
    help="Rebuild the corpus and the models. Run a stopped command again to resume it.", no_args_is_help=True
)
app.add_typer(train, name="train")

Out = Annotated[Path, typer.Option(help="The bundle to write.")]
Data = Annotated[Path | None, typer.Option(help="A folder of annotated screens. Default: the corpus.")]
Steps = Annotated[int, typer.Option(min=1)]
Scratch = Annotated[bool, typer.Option("--from-scratch", help="Do not start from the current model.")]
BUNDLE = Path("sic-bundle")


def cache(name: str) -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("sic") / name


def needs_training_extra() -> None:
    from importlib.util import find_spec

    if not all(map(find_spec, ("torch", "ultralytics", "onnx", "resvg_py", "threadpoolctl"))):
        raise SicError("bad_setting", 'Training needs the extra [train]: pip install ".[train]" in a clone.')


@contextmanager
def job(part: str, out: Path, steps: int, from_scratch: bool, *inputs: object) -> Iterator[Job]:
    """The same command line finds its own checkpoint, which goes once the bundle is written."""
    needs_training_extra()
    import hashlib

    from sic.grounding.settings import Settings
    from sic.grounding.training.loop import Run
    from sic.grounding.training.parts import Job

    key = hashlib.sha256(repr((out.resolve(), from_scratch, inputs)).encode()).hexdigest()[:10]
    run = Run(cache("runs") / f"{part}-{key}", steps, 3e-3 if from_scratch else 1e-3)
    yield Job(Settings.load(), out.resolve(), run, from_scratch)
    run.checkpoint.unlink(missing_ok=True)
    print(f'Wrote {out}. To use it, set bundle = "{out}" under [tool.sic] in pyproject.toml.')


@train.command()
def corpus(
    saved_pages: Annotated[
        Path | None, typer.Option(exists=True, file_okay=False, help="A folder of MHTML sites.")
    ] = None,
    generated: Annotated[int, typer.Option(min=0, help="How many pages to generate.")] = 2950,
    data: Data = None,
) -> None:
    """Harvest templates, generated pages and saved sites. Needs npm and Chromium."""
    from sic.recorder.corpus import build, real
    from sic.recorder.corpus.generated import GeneratedPage

    folder = data or cache("corpus")
    sites = real.saved_pages(saved_pages) if saved_pages else []
    build.build([*sites, *real.template_pages(), *map(GeneratedPage, range(generated))], folder)
    build.write_labelled_sets(folder)
    print(f"The corpus is in {folder}.")


@train.command()
def detector(data: Data = None, out: Out = BUNDLE, steps: Steps = 27_500, from_scratch: Scratch = False) -> None:
    """Train the YOLOv8 detector."""
    with job("detector", out, steps, from_scratch, data and data.resolve()) as started:
        from sic.grounding.training import parts

        parts.detector(started, [parts.training_screens(data or cache("corpus"))])


@train.command()
def reader(data: Data = None, out: Out = BUNDLE, steps: Steps = 13_000, from_scratch: Scratch = False) -> None:
    """Train the quick text reader."""
    with job("reader", out, steps, from_scratch, data and data.resolve()) as started:
        from sic.grounding.training import parts

        parts.reader(started, data or cache("corpus"))


@train.command()
def icons(out: Out = BUNDLE, steps: Steps = 6_000, from_scratch: Scratch = False) -> None:
    """Train the icon classifier."""
    with job("icons", out, steps, from_scratch) as started:
        from sic.grounding.training import parts

        parts.icons(started)


@train.command()
def meanings(out: Out = BUNDLE) -> None:
    """Train the maps from intents to labels, on the phrase bank."""
    with job("meanings", out, 1, True) as started:
        from sic.grounding.training import parts

        parts.meanings(started)


@train.command()
def direct(
    sets: Annotated[list[Path] | None, typer.Argument(exists=True, dir_okay=False, help="Default: the corpus.")] = None,
    val: Annotated[
        list[Path] | None, typer.Option(exists=True, dir_okay=False, help="Held-out sets, to calibrate on.")
    ] = None,
    out: Out = BUNDLE,
    steps: Steps = 35_000,
    from_scratch: Scratch = False,
) -> None:
    """Train SICdirect on labelled sets."""
    if not sets:
        sets, val = [cache("corpus") / "train.jsonl"], val or [cache("corpus") / "val.jsonl"]
        if not sets[0].exists():
            raise SicError("bad_file", "There is no corpus yet. Run `sic train corpus`, or name labelled sets.")
    with job("direct", out, steps, from_scratch, [path.resolve() for path in sets]) as started:
        from sic.grounding.training import parts

        parts.fusion(started, [sets], val or [], cache("features"))


@app.command()
def finetune(
    out: Out = BUNDLE,
    steps: Annotated[int, typer.Option(min=1, help="For the detector. SICdirect gets twice as many.")] = 500,
) -> None:
    """Train on your trusted records, and write a bundle if it wins without forgetting."""
    needs_training_extra()
    from sic.grounding.settings import Settings
    from sic.recorder import finetuning

    verdict = finetuning.finetune(Settings.load(), out, steps, cache(""))
    print(verdict)
    if not verdict.wins:
        print("Nothing was written: the new model must do better on your screens, and hold its ground on the others.")
        raise typer.Exit(1)
    print(f'Wrote {out}. To use it, set bundle = "{out}" under [tool.sic] in pyproject.toml.')
