"""Imports labelled sets and ScreenSpot's annotation files, wholly or not at all."""

import json
import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from pydantic import BaseModel, ValidationError

from sic.grounding.datasets.labelled import Row, numbered_lines, read_rows
from sic.grounding.errors import SicError, first_problem
from sic.grounding.images import decode
from sic.recorder.store.records import Capture, Store, check_box, known
from sic.recorder.store.tables import Status


class ScreenSpotEntry(BaseModel):
    img_filename: str
    instruction: str
    bbox: tuple[float, float, float, float]
    """x, y, width, height."""
    data_type: str = ""


def import_file(store: Store, path: Path, images: Path | None = None) -> tuple[int, int]:
    """How many rows were read, and how many of them were new."""
    is_list = next(numbered_lines(path), (0, ""))[1].startswith("[")
    rows = _screenspot_rows(path, images) if is_list else read_rows(path)
    read = added = 0
    with store.database.writing() as session:
        for image, group in groupby(rows, lambda pair: pair[1].image_path(path)):
            numbered = list(group)
            number = numbered[0][0]
            try:
                data = image.read_bytes()
                height, width = decode(data).shape[:2]
                for number, row in numbered:  # noqa: B007 - the error names the line
                    check_box(row.bbox, (width, height))
            except (SicError, OSError) as error:
                raise SicError("bad_file", f"{path}, line {number}: {error}") from None
            records = [known(row.instruction, row.bbox, row.category, Status.IMPORTED) for _, row in numbered]
            read += len(records)
            added += store.insert(session, Capture(data, "import"), records)
    return read, added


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
            )  # fmt: skip
        except ValidationError as error:
            problem = f"read as ScreenSpot's list, {first_problem(error)}"
            raise SicError("bad_file", f"{path}, line {line}: {problem}") from None
