"""Trains one part of a bundle, and writes it there."""

import gc
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import nn

from sic.grounding.bundle import Bundle
from sic.grounding.datasets.annotated import AnnotatedScreen, annotated_images, split_of
from sic.grounding.errors import SicError
from sic.grounding.grounder import Grounder
from sic.grounding.perception.ink import GLYPH_SIDE, LINE_HEIGHT
from sic.grounding.settings import Settings
from sic.grounding.training import crops, direct
from sic.grounding.training.direct_net import DirectNet
from sic.grounding.training.examples import Example, load_examples
from sic.grounding.training.export import export, export_icon_phrases, seal, start_bundle
from sic.grounding.training.loop import Run

# Refusals start below this confidence. Chosen on the corpus's validation split.
THRESHOLD = 0.3
VALIDATION_SCREENS = 200


@dataclass(frozen=True)
class Job:
    settings: Settings
    out: Path
    run: Run
    from_scratch: bool

    def starting(self, model: nn.Module, name: str) -> None:
        if not self.from_scratch:
            model.load_state_dict(torch.load(self.grounder().bundle.file(f"{name}.pt")))

    def grounder(self) -> Grounder:
        """With the parts trained into `out` so far."""
        start_bundle(Bundle(self.settings.bundle).folder, self.out)
        return Grounder(self.settings.model_copy(update={"bundle": self.out}))

    def finish(self, write: Callable[[], None]) -> None:
        name = self.grounder().bundle.manifest.name if self.out.samefile(self.settings.bundle) else self.out.name
        write()
        seal(self.out, name, self.settings.encoder)


def training_screens(folder: Path) -> list[tuple[Path, AnnotatedScreen]]:
    """The training split, or all of a folder that was harvested from one application."""
    screens = [(image, AnnotatedScreen.load(image)) for image in annotated_images(folder)]
    if not screens:
        raise SicError("bad_file", f"{folder} has no annotated screens. Run `sic train corpus` or `sic harvest --out`.")
    return [pair for pair in screens if split_of(pair[1].source) == "train"] or screens


def detector(job: Job, groups: list[list[tuple[Path, AnnotatedScreen]]]) -> None:
    from sic.grounding.training.detector import DetectorNet, train_detector

    job.starting(model := DetectorNet(), "detector")
    train_detector(model, [[crops.Example.of(*pair) for pair in group if pair[1].items] for group in groups], job.run)
    example = {"image": torch.zeros(1, 64, 64, 3, dtype=torch.uint8)}
    job.finish(lambda: export(model, job.out / "detector", example, {"image": [1, 2]}))


def reader(job: Job, folder: Path) -> None:
    from sic.grounding.training.reader import ReaderNet, train_reader
    from sic.grounding.training.real_lines import RealLines

    job.starting(model := ReaderNet(), "reader")
    train_reader(model, RealLines([image for image, _ in training_screens(folder)]), job.run)
    job.finish(lambda: export(model, job.out / "reader", {"strip": torch.zeros(1, 1, LINE_HEIGHT, 64)}, {"strip": [3]}))


def icons(job: Job) -> None:
    from sic.grounding.training.icon_sets import drawings
    from sic.grounding.training.icons import IconNet, train_icons

    job.starting(model := IconNet(len(drawings())), "icons")
    train_icons(model, job.run)
    encoder = job.grounder().encoder

    def write() -> None:
        export(model, job.out / "icons", {"glyphs": torch.zeros(2, 1, GLYPH_SIDE, GLYPH_SIDE)}, {"glyphs": [0]})
        export_icon_phrases(job.out, encoder)

    job.finish(write)


def meanings(job: Job) -> None:
    from sic.grounding.training.meanings import train_meanings

    encoder = job.grounder().encoder
    job.finish(lambda: train_meanings(encoder, job.out / "meanings.npz"))


def fusion(job: Job, groups: list[list[Path]], validation: list[Path], cache: Path) -> None:
    """`groups` are lists of labelled sets, and share the steps equally."""
    grounder = job.grounder()
    examples = [load_examples(group, grounder, cache) for group in groups]
    if not all(examples):
        raise SicError("bad_file", "A labelled set to train on has no rows.")
    held_out = load_examples(validation, grounder, cache, VALIDATION_SCREENS)
    gc.freeze()  # the collector would walk millions of cached objects again and again
    job.starting(model := DirectNet(), "direct")
    direct.train_direct(model, examples, grounder, job.run)
    temperature = direct.calibrate(model, held_out, grounder) if held_out else 1.0
    job.finish(lambda: export_fusion(model, job.out, examples[0][0], grounder, temperature))


def export_fusion(model: DirectNet, folder: Path, example: Example, grounder: Grounder, temperature: float) -> None:
    inputs = direct.make_batch(example, [0], grounder, np.random.default_rng(0)).inputs
    axes = {"pairs": [1, 2], "membership": [1], "word_matches": [0, 1], "whole_matches": [1]}
    export(
        model,
        folder / "direct",
        {name: torch.from_numpy(values) for name, values in inputs._asdict().items()},
        {name: axes.get(name, [0]) for name in inputs._fields},
        {"threshold": str(THRESHOLD), "temperature": str(temperature)},
    )
