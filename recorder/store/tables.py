"""The stored data. A change here needs a migration."""

from datetime import UTC, datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import JSON, Column, DateTime, Index, LargeBinary
from sqlmodel import Field, SQLModel

from sic.grounding.boxes import Box


class Status(StrEnum):
    PREDICTED = "predicted"
    VERIFIED = "verified"
    """The step's words were exactly one element's name, and the step worked."""
    CONFIRMED = "confirmed"
    CORRECTED = "corrected"
    REJECTED = "rejected"
    HARVESTED = "harvested"
    IMPORTED = "imported"


# A model's guess is not truth.
TRUSTED = (Status.CONFIRMED, Status.CORRECTED, Status.HARVESTED, Status.IMPORTED, Status.VERIFIED)
# What running steps leave behind, which the quota limits.
ANSWERS = (Status.PREDICTED, Status.VERIFIED)
REVIEWED = (Status.CONFIRMED, Status.CORRECTED, Status.REJECTED)


class Screenshot(SQLModel, table=True):
    __tablename__ = "sic_screenshot"

    sha256: str = Field(primary_key=True)
    width: int
    height: int
    format: str
    size: int = Field(index=True)
    annotation: str | None = None
    """An AnnotatedScreen as JSON, where every element is labelled."""
    data: bytes = Field(sa_column=Column(LargeBinary, nullable=False))


class Record(SQLModel, table=True):
    __tablename__ = "sic_record"
    __table_args__ = (Index("sic_record_by_doubt", "status", "confidence", "id"), {"sqlite_autoincrement": True})

    id: int | None = Field(default=None, primary_key=True)
    created: datetime = Field(
        default_factory=lambda: datetime.now(UTC), sa_column=Column(DateTime(timezone=True), nullable=False)
    )
    screenshot: str = Field(default="", foreign_key="sic_screenshot.sha256", index=True)
    instruction: str
    x1: float | None = None
    y1: float | None = None
    x2: float | None = None
    y2: float | None = None
    category: str | None = None
    refusal: str | None = None
    method: str | None = None
    model: str | None = None
    confidence: float = 1.0
    """For a refusal, that of the best candidate."""
    status: str
    origin: str = ""
    url: str | None = None
    site: str | None = Field(default=None, index=True)
    viewport_width: int = 0
    viewport_height: int = 0
    scale: float | None = None
    repeat_key: str = Field(default="", index=True)
    """Equal for the same instruction on the same page. Rewording leaves it as it is."""
    first_box: list[float] | None = Field(default=None, sa_column=Column(JSON(none_as_null=True)))
    """The box that a correction replaced."""
    extra: dict[str, Any] | None = Field(default=None, sa_column=Column(JSON(none_as_null=True)))
    """The other keys of an imported row."""

    @property
    def bbox(self) -> Box | None:
        if self.x1 is None or self.y1 is None or self.x2 is None or self.y2 is None:
            return None
        return self.x1, self.y1, self.x2, self.y2

    @property
    def first_bbox(self) -> Box | None:
        if not self.first_box:
            return None
        x1, y1, x2, y2 = self.first_box
        return x1, y1, x2, y2

    @property
    def details(self) -> dict[str, Any]:
        """What an export adds to the label. Readers infer one schema from the first rows, so none is null."""
        texts = {name: getattr(self, name) or "" for name in ("status", "origin", "url", "method", "model")}
        return texts | {"scale": self.scale or 1.0, "confidence": self.confidence}

    def with_box(self, box: Box | None) -> Record:
        self.x1, self.y1, self.x2, self.y2 = box or (None,) * 4
        return self
