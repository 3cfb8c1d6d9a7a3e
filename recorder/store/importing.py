"""Imports labelled sets and ScreenSpot's annotation files, wholly or not at all."""

import json
import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from pydantic import BaseModel, ConfigDict, ValidationError

from sic.grounding.datasets.labelled import Row, numbered_lines, read_rows
from sic.grounding.errors import SicError, first_problem
from sic.grounding.images import decode
from sic.recorder.store.records import Capture, Store, check_box
from sic.recorder.store.tables import Record, Status


class ScreenSpotEntry(BaseModel):
    model_config = ConfigDict(extra="allow")

    img_filename: str
    instruction: str
    bbox: tuple[float, float, float, float]
    """x, y, width, height."""
    data_type: str = ""


def import_file(store: Store, path: Path, images: Path | None = None) -> tuple[int, int]:
    """How many rows were read, and how many of them were new."""
    # Checked beforehand, since other writers wait for as long as the import writes.
    for image, numbered in _by_image(path, images):
        number = numbered[0][0]
        try:
            height, width = decode(image.read_bytes()).shape[:2]
            for number, row in numbered:  # noqa: B007 - the error names the line
                check_box(row.bbox, (width, height))
        except (SicError, OSError) as error:
            raise SicError("bad_file", f"{path}, line {number}: {error}") from None
    read = added = 0
    with store.database.writing() as session:
        for image, numbered in _by_image(path, images):
            read += len(numbered)
            added += store.insert(session, Capture(image.read_bytes(), "import"), [_record(row) for _, row in numbered])
    return read, added


def _by_image(path: Path, images: Path | None) -> Iterator[tuple[Path, list[tuple[int, Row]]]]:
    is_list = next(numbered_lines(path), (0, ""))[1].startswith("[")
    rows = _screenspot_rows(path, images) if is_list else read_rows(path)
    return ((image, list(group)) for image, group in groupby(rows, lambda pair: pair[1].image_path(path)))


def _record(row: Row) -> Record:
    """The sentence is kept as written: the file is the user's own, and its words are the label."""
    extra = row.model_dump(mode="json", exclude_unset=True, exclude={"image", "instruction", "bbox", "category"})
    return Record(
        instruction=row.instruction, category=row.category or None, status=Status.IMPORTED, extra=extra or None
    ).with_box(row.bbox)


def _screenspot_rows(path: Path, images: Path | None) -> Iterator[tuple[int, Row]]:
    beside = path.with_name("screenspot_imgs")
    folder = (images or (beside if beside.is_dir() else path.parent)).resolve()
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    try:
        entries = json.loads(text)
    except json.JSONDecodeError as error:
        raise SicError("bad_file", f"{path}, line {error.lineno}: {error.msg}") from None
    position, line = text.index("[") + 1, 1
    counted = 0
    for value in entries:
        start = next(re.compile(r"[^\s,]").finditer(text, position)).start()
        line, counted = line + text.count("\n", counted, start), start
        position = json.JSONDecoder().raw_decode(text, start)[1]
        try:
            entry = ScreenSpotEntry.model_validate(value)
            x, y, width, height = entry.bbox
            yield line, Row(
                image=str(folder / entry.img_filename),
                instruction=entry.instruction,
                bbox=(x, y, x + width, y + height),
                category="icon" if entry.data_type == "icon" else None,
                **entry.model_dump(exclude_unset=True, exclude={"img_filename", *Row.model_fields}),
            )  # fmt: skip
        except ValidationError as error:
            problem = f"read as ScreenSpot's list, {first_problem(error)}"
            raise SicError("bad_file", f"{path}, line {line}: {problem}") from None
