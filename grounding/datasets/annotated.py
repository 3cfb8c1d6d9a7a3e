"""Screenshots whose every element is labelled: NAME.png beside NAME.json."""

import hashlib
from pathlib import Path

from pydantic import BaseModel

from sic.grounding.boxes import Box

SPLITS = ("train", "val", "test")


class Item(BaseModel):
    """One thing on the screen, as the DOM describes it."""

    category: str
    box: Box
    name: str = ""
    """What a person would call it: its own words, its label, or an accessible name."""
    name_shown: bool = True
    """False when the name is not on the screen, or not in full."""
    value: str = ""
    """The placeholder of an empty field, or the chosen option of a list."""
    icon: str = ""
    """The page's own hints at which icon is drawn, such as class names."""
    row: list[str] = []
    column: str = ""
    section: str = ""
    landmark: str = ""
    """What the page itself calls the part that holds it, such as "footer"."""
    colour: tuple[int, int, int] | None = None
    checked: bool | None = None
    covered: bool = False
    """Seen through a dialog's backdrop."""
    owned: bool = False
    """Text that names a control."""


class AnnotatedScreen(BaseModel):
    source: str
    size: tuple[int, int]
    scale: float
    items: list[Item]

    @classmethod
    def load(cls, image: Path) -> AnnotatedScreen:
        return cls.model_validate_json(image.with_suffix(".json").read_bytes())


def annotated_images(folder: Path) -> list[Path]:
    return [path.with_suffix(".png") for path in sorted(folder.glob("*.json"))]


def split_of(key: str, validation: float = 0.1) -> str:
    """A stable split: 80% train, then `validation`, and the rest test."""
    share = int.from_bytes(hashlib.sha256(key.encode()).digest()[16:20]) / 2**32
    return "train" if share < 0.8 else "val" if share < 0.8 + validation else "test"
