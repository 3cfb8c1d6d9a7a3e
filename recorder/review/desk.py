"""What the review page asks of the store."""

import threading
from collections import deque
from typing import Any, Literal

from pydantic import BaseModel, FiniteFloat
from sqlalchemy import tuple_
from sqlmodel import col, func, select

from sic.grounding.errors import SicError
from sic.recorder.store.records import Filter, Store, existing
from sic.recorder.store.tables import TRUSTED, Record, Screenshot, Status

PAGE_SIZE, UNDO_DEPTH = 50, 100


class Query(BaseModel):
    site: str | None = None
    status: str | None = None
    category: str | None = None
    after: tuple[FiniteFloat, int] | None = None
    """The confidence and id of the last record already shown."""


class Change(BaseModel):
    id: int
    action: Literal["confirm", "reject", "redraw", "absent", "reword", "delete"]
    bbox: tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat] | None = None
    instruction: str = ""


class Desk:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._undo: deque[tuple[dict[str, Any], dict[str, Any] | None]] = deque(maxlen=UNDO_DEPTH)
        self._lock = threading.Lock()

    def records(self, query: Query) -> list[dict[str, Any]]:
        """The least certain first. Paging by position stays quick however deep it goes."""
        conditions = Filter(query.site, query.status, query.category).conditions()
        order = col(Record.confidence), col(Record.id)
        if query.after:
            conditions.append(tuple_(*order) > query.after)
        with self._store.database.reading() as session:
            return list(map(_shown, session.exec(select(Record).where(*conditions).order_by(*order).limit(PAGE_SIZE))))

    def summary(self) -> dict[str, Any]:
        trusted = col(Record.status).in_(TRUSTED)
        with self._store.database.reading() as session:
            counts = session.exec(
                select(Record.category, func.count(), func.count().filter(trusted)).group_by(col(Record.category))
            )
            sites = session.exec(select(Record.site).distinct().order_by(col(Record.site)))
            return {"categories": [list(row) for row in counts], "sites": list(filter(None, sites))}

    def screenshot(self, sha256: str) -> Screenshot | None:
        with self._store.database.reading() as session:
            return session.get(Screenshot, sha256)

    def change(self, change: Change) -> dict[str, Any] | None:
        """The record as it now stands, or None once deleted."""
        with self._lock:
            with self._store.database.reading() as session:
                before = existing(session, change.id).model_dump()
            if change.action == "delete":
                screenshot = self.screenshot(before["screenshot"])
                self._store.delete(Record.id == change.id)
                self._undo.append((before, screenshot.model_dump() if screenshot else None))
                return None
            if change.action == "redraw" and not change.bbox:
                raise SicError("bad_box", "Redrawing needs a box.")
            status = {"confirm": Status.CONFIRMED, "reject": Status.REJECTED}.get(change.action, Status.CORRECTED)
            box = change.bbox if change.action == "redraw" else None
            record = self._store.judge(
                change.id, status, box, change.instruction if change.action == "reword" else None
            )
            self._undo.append((before, None))
            return _shown(record)

    def undo(self) -> dict[str, Any] | None:
        with self._lock:
            if not self._undo:
                return None
            record, screenshot = self._undo[-1]
            with self._store.database.writing() as session:
                if screenshot:
                    session.merge(Screenshot(**screenshot))
                    session.flush()
                restored = session.merge(Record(**record))
            self._undo.pop()
            return _shown(restored)


def _shown(record: Record) -> dict[str, Any]:
    fields = {"id", "screenshot", "instruction", "category", "confidence", "status", "origin", "url", "refusal"}
    return record.model_dump(include=fields) | {"bbox": record.bbox}
