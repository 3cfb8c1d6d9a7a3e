"""What clients may send. docs/protocol.md describes each message."""

import base64
import binascii
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, FiniteFloat, TypeAdapter, field_validator

from sic.grounding.categories import CATEGORIES
from sic.grounding.errors import SicError
from sic.grounding.settings import Method

PROTOCOL = 1
MOST_PROPOSALS = 5000
FiniteBox = tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat]


def _image_bytes(value: object) -> bytes:
    if not isinstance(value, str):
        raise ValueError("must be a base64 string")
    encoded = value.partition(",")[2] if value.startswith("data:") else value
    try:
        return base64.b64decode("".join(encoded.split()), validate=True)
    except binascii.Error, ValueError:
        raise SicError("bad_image", "The image is not valid base64, or is cut short.") from None


class OnScreenshot(BaseModel):
    model_config = ConfigDict(extra="ignore")

    image: Annotated[bytes, BeforeValidator(_image_bytes)]
    scale: Annotated[float, Field(ge=0.2, le=8)] | None = None


class Proposed(BaseModel):
    category: str
    text: Annotated[str, Field(max_length=1000)] = ""
    bbox: FiniteBox

    @field_validator("category")
    @classmethod
    def _is_known(cls, category: str) -> str:
        if category not in CATEGORIES:
            raise ValueError(f"must be one of {', '.join(CATEGORIES)}")
        return category


class Ground(OnScreenshot):
    type: Literal["ground"]
    instruction: str
    method: Method | None = None
    url: Annotated[str, Field(max_length=8000)] | None = None
    within: FiniteBox | None = None
    acting: bool = True
    record: bool = True
    proposals: Annotated[list[Proposed], Field(max_length=MOST_PROPOSALS)] = []


class Read(OnScreenshot):
    type: Literal["read"]


class Keep(OnScreenshot):
    """Records an answer that was given earlier, as the agent does for a step's last look."""

    type: Literal["record"]
    instruction: str
    url: Annotated[str, Field(max_length=8000)] | None = None
    bbox: FiniteBox | None
    category: Annotated[str, Field(max_length=40)] | None = None
    confidence: Annotated[float, Field(ge=0, le=1)]
    reason: Literal["absent", "ambiguous"] | None = None
    method: Method | Literal["page"]
    """The last where the page's own names decided, and no model ran."""
    verified: bool = False


class Judge(BaseModel):
    type: Literal["judge"]
    record: int
    status: Literal["confirmed", "corrected", "rejected"]
    bbox: FiniteBox | None = None
    instruction: str | None = None


Request = Ground | Read | Keep | Judge
REQUESTS = TypeAdapter[Request](Annotated[Request, Field(discriminator="type")])
