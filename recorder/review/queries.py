"""What the review page reads from the database."""

import hashlib
from typing import Annotated, Any

from pydantic import BaseModel, Field
from sqlalchemy import case
from sqlmodel import Session, col, func, select

from sic.recorder.store.records import Filter
from sic.recorder.store.tables import TRUSTED, Record, Status

PAGE_SIZE = 50
RecordId = Annotated[int, Field(gt=0, lt=2**31)]

# Records without a host are filtered by these in its place. No host or category ends in a colon.
SAVED_PAGES, IMPORTS, NONE = "file:", "import:", "none:"
_IS_SAVED_PAGE = col(Record.url).startswith(SAVED_PAGES)
_PLACE = case(
    (_IS_SAVED_PAGE, col(Record.url)),
    (col(Record.site).is_not(None), col(Record.site)),
    (col(Record.origin) == "import", IMPORTS),
    else_=NONE,
)


class Query(BaseModel):
    site: str | None = None
    """A host, the address of a saved page, SAVED_PAGES, IMPORTS or NONE."""
    status: str | None = None
    category: str | None = None

    def conditions(self) -> list[Any]:
        conditions = Filter(status=self.status).conditions()
        if self.site == SAVED_PAGES:
            conditions.append(_IS_SAVED_PAGE)
        elif self.site:
            conditions.append(self.site == _PLACE)
        if self.category:
            conditions.append(func.coalesce(Record.category, NONE) == self.category)
        return conditions


def queued_ids(session: Session, query: Query) -> list[int]:
    """The least certain first. The page keeps this order, so its count and its place do not shift."""
    wanted = select(Record.id).where(*query.conditions()).order_by(col(Record.confidence), col(Record.id))
    return list(session.connection().scalars(wanted).all())


def entries(session: Session, ids: list[int]) -> list[dict[str, Any]]:
    return [entry(record) for record in session.exec(select(Record).where(col(Record.id).in_(ids)))]


def entry(record: Record) -> dict[str, Any]:
    fields = {"id", "screenshot", "instruction", "category", "confidence", "status", "origin", "url", "refusal"}
    return record.model_dump(include=fields) | {"bbox": record.bbox, "version": version(record)}


def version(record: Record) -> str:
    """Differs once any column does."""
    return hashlib.sha256(repr(sorted(record.model_dump().items())).encode()).hexdigest()[:16]


def summary(session: Session) -> dict[str, Any]:
    trusted = col(Record.status).in_(TRUSTED)
    counts = select(Record.category, func.count(), func.count().filter(trusted)).group_by(col(Record.category))
    return {
        "categories": [list(row) for row in session.exec(counts)],
        "sites": sorted(session.exec(select(_PLACE).distinct())),
        "statuses": list(Status),
    }
