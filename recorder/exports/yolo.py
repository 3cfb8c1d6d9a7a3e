"""YOLO's layout: images/SPLIT, labels/SPLIT and data.yaml."""

import json
from pathlib import Path

from sic.grounding.categories import CATEGORIES
from sic.grounding.datasets.annotated import SPLITS, AnnotatedScreen
from sic.grounding.errors import SicError
from sic.recorder.exports.source import Source, save_image, split_for


def write(source: Source, folder: Path) -> str:
    for split in SPLITS:
        (folder / "images" / split).mkdir(parents=True)
        (folder / "labels" / split).mkdir(parents=True)
    written = left_out = 0
    for labelled in source:
        # A detector would learn that whatever is unlabelled is background.
        if not labelled.screen:
            left_out += 1
            continue
        split = split_for(labelled.screenshot, validation=0.1)
        image = save_image(labelled.screenshot, folder / "images" / split)
        (folder / "labels" / split / f"{image.stem}.txt").write_text(_labels(labelled.screen), encoding="utf-8")
        written += 1
    if not written:
        advice = "Label some with `sic harvest URL`, or with the extension's Harvest button."
        raise SicError("nothing_to_export", f"None of the {left_out} screens has every element labelled. {advice}")
    for split in ("train", "val"):
        _fill(folder, split)
    places = {split: "train" if (split, written) == ("val", 1) else split for split in SPLITS}
    listed = "".join(f"{split}: images/{place}\n" for split, place in places.items())
    (folder / "data.yaml").write_text(f"{listed}names: {json.dumps(CATEGORIES)}\n", encoding="utf-8")
    summary = f"Exported {written} screens. Left out {left_out} on which not every element is labelled."
    return summary + " The one screen serves as both train and val." * (written == 1)


def _fill(folder: Path, needed: str) -> None:
    """YOLO cannot train with an empty `train` or `val`, so such a split takes a screen that another can spare."""
    images = {split: sorted((folder / "images" / split).iterdir()) for split in SPLITS}
    spare = images["test"] + images["train"][1:] + images["val"]
    if spare and not images[needed]:
        image = spare[0]
        for file in (image, folder / "labels" / image.parent.name / f"{image.stem}.txt"):
            file.rename(file.parent.with_name(needed) / file.name)


def _labels(screen: AnnotatedScreen) -> str:
    width, height = screen.size
    lines = []
    for item in screen.items:
        if item.category in CATEGORIES:
            x1, y1, x2, y2 = (
                min(max(edge / side, 0), 1) for edge, side in zip(item.box, (width, height) * 2, strict=True)
            )
            lines.append(
                f"{CATEGORIES.index(item.category)} {(x1 + x2) / 2:.6f} {(y1 + y2) / 2:.6f} "
                f"{x2 - x1:.6f} {y2 - y1:.6f}\n"
            )
    return "".join(lines)
