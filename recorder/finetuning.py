"""Fine-tunes on the user's trusted records, and keeps the result only if it is better."""

import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from sic.grounding.datasets import metrics
from sic.grounding.datasets.annotated import AnnotatedScreen
from sic.grounding.datasets.labelled import Row, rows_by_image
from sic.grounding.errors import SicError
from sic.grounding.grounder import Grounder
from sic.grounding.settings import Settings
from sic.grounding.training import parts
from sic.grounding.training.loop import Run
from sic.recorder.corpus import build
from sic.recorder.corpus.generated import FIRST_RARE, GeneratedPage
from sic.recorder.exports.source import Source, save_image
from sic.recorder.store.records import Store
from sic.recorder.store.tables import TRUSTED, Record, Status

FEWEST_SCREENS = 5
# Generated pages stand in for every other application: some are trained on, and some only measured.
GENERAL_PAGES = range(FIRST_RARE - 70, FIRST_RARE + 20)
MEASURED_SCREENS, MEASURED_ROWS = 30, 40
MOST_FORGOTTEN = 0.02
DETECTOR_RATE, FUSION_RATE = 4e-4, 4e-4


@dataclass(frozen=True)
class Verdict:
    """The share of rows answered rightly, before and after."""

    own: tuple[float, float]
    general: tuple[float, float]

    @property
    def wins(self) -> bool:
        return self.own[1] > self.own[0] and self.general[1] >= self.general[0] - MOST_FORGOTTEN

    def __str__(self) -> str:
        return (
            f"Right on your held-out screens: {self.own[0]:.1%} before, {self.own[1]:.1%} after.\n"
            f"Right on the general set: {self.general[0]:.1%} before, {self.general[1]:.1%} after."
        )


def finetune(settings: Settings, out: Path, steps: int, cache: Path) -> Verdict:
    if out.exists() and any(out.iterdir()):
        raise SicError("bad_file", f"{out} is not empty. Give --out a new folder.")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        annotated = _write_own_sets(Store(settings), scratch)
        general = cache / "general"
        build.build([GeneratedPage(seed) for seed in GENERAL_PAGES], general)
        build.write_labelled_sets(general)
        draft = scratch / "bundle" / out.resolve().name
        if annotated:
            job = parts.Job(settings, draft, Run(scratch / "detector", steps, DETECTOR_RATE), from_scratch=False)
            parts.detector(job, [annotated, parts.training_screens(general)])
        job = parts.Job(settings, draft, Run(scratch / "direct", steps * 2, FUSION_RATE), from_scratch=False)
        # A person's correction is worth many rows written from the DOM, so they get steps of their own.
        sets = [scratch / "train.jsonl", general / "train.jsonl", scratch / "corrected.jsonl"]
        parts.fusion(job, [[labels] for labels in sets if labels.stat().st_size], [], scratch / "features")
        before, after = Grounder(settings), job.grounder()
        own, other = (
            (_right(before, labels), _right(after, labels)) for labels in (scratch / "val.jsonl", general / "val.jsonl")
        )
        if (verdict := Verdict(own, other)).wins:
            shutil.copytree(draft, out, dirs_exist_ok=True)
    return verdict


def _write_own_sets(store: Store, folder: Path) -> list[tuple[Path, AnnotatedScreen]]:
    """Holds out a fifth of the screens. Returns the fully labelled ones of the rest."""
    screens, annotations = [], {}
    for labelled in Source(store.database, list(TRUSTED)):
        screens.append((image := save_image(labelled.screenshot, folder), labelled.records))
        if labelled.screen:
            annotations[image] = labelled.screen
    if len(screens) < FEWEST_SCREENS:
        advice = "Add some with `sic harvest`, or confirm predictions in `sic review`."
        raise SicError(
            "too_few_records",
            f"Fine-tuning needs trusted records on {FEWEST_SCREENS} screens, and there are {len(screens)}. {advice}",
        )
    # Corrections are too few to spare, so screens without one are held out first.
    screens.sort(key=lambda screen: bool(_corrections(screen[1])))
    cut = len(screens) // FEWEST_SCREENS
    sets = {"val": screens[:cut], "train": screens[cut:], "corrected": [(i, _corrections(r)) for i, r in screens[cut:]]}
    for name, members in sets.items():
        rows = (_row(image, record) for image, records in members for record in records)
        # Without the boxes that fit it, an ambiguous instruction would be learnt as an absent one.
        lines = (row.as_line() for row in rows if row.equals or row.kind != "ambiguous")
        (folder / f"{name}.jsonl").write_text("".join(lines), encoding="utf-8")
    return [(image, annotations[image]) for image, _ in screens[cut:] if image in annotations]


def _row(image: Path, record: Record) -> Row:
    return Row(
        image=image.name, instruction=record.instruction, bbox=record.bbox, category=record.category,
        **(record.extra or {}),
    )  # fmt: skip


def _corrections(records: list[Record]) -> list[Record]:
    return [record for record in records if record.status == Status.CORRECTED]


def _right(grounder: Grounder, labels: Path) -> float:
    screens = list(rows_by_image(labels).items())[:MEASURED_SCREENS]
    return (
        metrics.right(metrics.evaluate(grounder, [(image, rows[:MEASURED_ROWS]) for image, rows in screens], "direct"))
        or 0
    )
