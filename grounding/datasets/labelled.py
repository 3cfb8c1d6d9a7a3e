"""Labelled sets: JSON Lines of image, instruction and box."""

from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel, ConfigDict, FiniteFloat, ValidationError, field_validator

from sic.grounding.boxes import Box
from sic.grounding.errors import SicError, first_problem
from sic.grounding.language.instruction import Instruction


class Row(BaseModel):
    model_config = ConfigDict(extra="allow")

    image: str
    instruction: str
    bbox: tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat] | None
    """None when the right answer is a refusal."""
    category: str | None = None
    kind: str | None = None
    equals: list[Box] = []
    """For an ambiguous instruction, the boxes that fit it equally."""

    @field_validator("bbox")
    @classmethod
    def _has_area(cls, box: Box | None) -> Box | None:
        if box and (box[2] <= box[0] or box[3] <= box[1]):
            raise ValueError("must be [x1, y1, x2, y2], with x2 > x1 and y2 > y1")
        return box

    @field_validator("instruction")
    @classmethod
    def _is_usable(cls, instruction: str) -> str:
        try:
            Instruction.parse(instruction)
        except SicError as error:
            raise ValueError(str(error)) from None
        return instruction

    def image_path(self, labels: Path) -> Path:
        return labels.parent / self.image.replace("\\", "/")

    def as_line(self) -> str:
        return self.model_dump_json(exclude_defaults=True) + "\n"


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    """The lines of a text file that are not blank."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            yield from ((number, line.strip()) for number, line in enumerate(file, 1) if line.strip())
    except UnicodeDecodeError:
        raise SicError("bad_file", f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def read_rows(path: Path) -> Iterator[tuple[int, Row]]:
    """Each row with its line number. A bad row raises an error that names its line."""
    for number, line in numbered_lines(path):
        try:
            row = Row.model_validate_json(line)
        except ValidationError as error:
            raise SicError("bad_file", f"{path}, line {number}: {first_problem(error)}") from None
        if not row.image_path(path).is_file():
            raise SicError("bad_file", f"{path}, line {number}: there is no image {row.image}")
        yield number, row


def rows_by_image(path: Path) -> dict[Path, list[Row]]:
    grouped: dict[Path, list[Row]] = {}
    for _, row in read_rows(path):
        grouped.setdefault(row.image_path(path), []).append(row)
    return grouped
