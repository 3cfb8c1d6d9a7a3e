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
    for screenshot, _ in source:
        # A detector would learn that whatever is unlabelled is background.
        if not screenshot.annotation:
            left_out += 1
            continue
        split = split_for(screenshot, validation=0.1)
        image = save_image(screenshot, folder / "images" / split)
        labels = _labels(AnnotatedScreen.model_validate_json(screenshot.annotation))
        (folder / "labels" / split / f"{image.stem}.txt").write_text(labels, encoding="utf-8")
        written += 1
    if not written:
        advice = "Label some with `sic harvest URL`, or with the extension's Harvest button."
        raise SicError("nothing_to_export", f"None of the {left_out} screens has every element labelled. {advice}")
    places = "".join(f"{split}: images/{split}\n" for split in SPLITS)
    (folder / "data.yaml").write_text(f"{places}names: {json.dumps(CATEGORIES)}\n", encoding="utf-8")
    return f"Exported {written} screens. Left out {left_out} on which not every element is labelled."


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
