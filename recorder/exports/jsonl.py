"""Labelled sets: train.jsonl, val.jsonl and test.jsonl, with images/."""

import json
from pathlib import Path
from typing import Any

from sic.recorder.exports.source import Source, save_image, split_files, split_for
from sic.recorder.store.tables import REVIEWED, Record


def write(source: Source, folder: Path) -> str:
    rows = 0
    with split_files(folder, "{}.jsonl") as files:
        for labelled in source:
            image = f"images/{save_image(labelled.screenshot, folder / 'images').name}"
            for record in labelled.records:
                print(json.dumps(_row(image, record), ensure_ascii=False), file=files[split_for(labelled.screenshot)])
            rows += len(labelled.records)
    return f"Exported {rows} records." + " Unreviewed predictions need --all." * (not rows)


def _row(image: str, record: Record) -> dict[str, Any]:
    label = {"image": image, "instruction": record.instruction, "bbox": record.bbox, "category": record.category or ""}
    verdict = {"status": record.status} if record.status in REVIEWED else {}
    return label | record.details | (record.extra or {}) | verdict
