"""Writes the records out as a data set. A failed export leaves nothing behind."""

import tempfile
from pathlib import Path

from sic.grounding.errors import SicError
from sic.recorder.exports import coco, jsonl, yolo
from sic.recorder.exports.source import Source
from sic.recorder.store.records import Store
from sic.recorder.store.tables import TRUSTED, Status

WRITERS = {"jsonl": jsonl.write, "coco": coco.write, "yolo": yolo.write}


def export(store: Store, folder: Path, format_: str, predictions: bool = False) -> str:
    """Returns a line that says what was written."""
    folder = folder.resolve()
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise SicError("bad_file", f"{folder} is not empty. Export to a new folder.")
    folder.parent.mkdir(parents=True, exist_ok=True)
    source = Source(store.database, [*TRUSTED, Status.PREDICTED] if predictions else list(TRUSTED))
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".sic-") as scratch:
        draft = Path(scratch, "export")
        draft.mkdir(mode=0o700)
        summary = WRITERS[format_](source, draft)
        if folder.exists():
            for entry in draft.iterdir():
                entry.rename(folder / entry.name)
        else:
            draft.rename(folder)
    if source.ambiguous:
        summary += f" Left out {source.ambiguous} ambiguous refusals, which would read as absent targets."
    return summary
