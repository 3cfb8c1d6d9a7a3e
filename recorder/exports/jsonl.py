"""Labelled sets: train.jsonl, val.jsonl and test.jsonl, with images/."""

from pathlib import Path
from typing import Any

from sic.grounding.datasets.labelled import Row
from sic.recorder.exports.source import Source, save_image, split_files, split_for

DETAILS = ("status", "origin", "url", "scale", "method", "model", "confidence")


def write(source: Source, folder: Path) -> str:
    rows = 0
    with split_files(folder, "{}.jsonl") as files:
        for screenshot, records in source:
            image = f"images/{save_image(screenshot, folder / 'images').name}"
            for record in records:
                # Readers infer one schema from the first rows, so a detail is never null.
                details: dict[str, Any] = {
                    name: getattr(record, name) or (1.0 if name == "scale" else "") for name in DETAILS
                }
                details["confidence"] = record.confidence
                row = Row.model_construct(
                    image=image,
                    instruction=record.instruction,
                    bbox=record.bbox,
                    category=record.category or "",
                    **details,
                )
                files[split_for(screenshot)].write(row.as_line())
            rows += len(records)
    return f"Exported {rows} records." + " Unreviewed predictions need --all." * (not rows)
