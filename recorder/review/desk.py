"""Carries out what the review page asks of the store."""

import threading
from typing import Any, Literal

from pydantic import BaseModel, FiniteFloat

from sic.grounding.errors import SicError
from sic.grounding.language.instruction import Instruction
from sic.recorder.review import queries
from sic.recorder.review.history import Edit, History
from sic.recorder.review.queries import PAGE_SIZE, Query, RecordId
from sic.recorder.store.records import Store
from sic.recorder.store.tables import Record, Screenshot, Status


class Change(BaseModel):
    id: RecordId
    action: Literal["confirm", "absent", "reject", "delete"]
    version: str | None = None
    """That of the record which the reviewer saw."""
    bbox: tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat] | None = None
    instruction: str | None = None
    """The box and the words to confirm, where they were edited."""


class Desk:
    def __init__(self, store: Store) -> None:
        self._store, self._reading = store, store.database.reading
        self._history = History(store.database)
        self._lock = threading.Lock()

    def records(self, query: Query) -> dict[str, Any]:
        """The ids of the whole queue, and its first page."""
        with self._reading() as session:
            ids = queries.queued_ids(session, query)
            return {"ids": ids, "entries": queries.entries(session, ids[:PAGE_SIZE])}

    def entries(self, ids: list[int]) -> list[dict[str, Any]]:
        with self._reading() as session:
            return queries.entries(session, ids)

    def summary(self) -> dict[str, Any]:
        with self._reading() as session:
            return queries.summary(session)

    def screenshot(self, sha256: str) -> Screenshot | None:
        with self._reading() as session:
            return session.get(Screenshot, sha256)

    def change(self, *changes: Change, tab: str = "") -> list[dict[str, Any]]:
        """Makes the changes as one step of the tab's undo. One that is refused does not hold up the rest."""
        edits: list[Edit] = []
        problems: dict[int, str | None] = {}
        with self._lock:
            try:
                for change in changes:
                    try:
                        edits.append(self._apply(change))
                        problems[change.id] = None
                    except SicError as error:
                        if error.code == "storage":
                            raise
                        problems[change.id] = str(error)
            finally:
                self._history.remember(tab, edits)
            return self._outcomes(problems)

    def undo(self, tab: str = "") -> list[dict[str, Any]]:
        with self._lock:
            return self._outcomes(self._history.undo(tab))

    def _outcomes(self, problems: dict[int, str | None]) -> list[dict[str, Any]]:
        """Each record as it now stands, which is None once it is deleted."""
        now = {entry["id"]: entry for entry in self.entries(list(problems))}
        return [{"id": id_, "entry": now.get(id_), "problem": problem} for id_, problem in problems.items()]

    def _apply(self, change: Change) -> Edit:
        record = self._record(change.id)
        if change.version not in (None, queries.version(record)):
            raise SicError("changed", "It was changed elsewhere, so look at it again.")
        if change.action == "delete":
            screenshot = self.screenshot(record.screenshot)
            self._store.delete(Record.id == change.id)
            return Edit(record.model_dump(), None, screenshot.model_dump() if screenshot else None)
        if change.action == "reject":
            self._store.judge(change.id, Status.REJECTED)
        else:
            self._trust(record, change)
        return Edit(record.model_dump(), queries.version(self._record(change.id)))

    def _trust(self, record: Record, change: Change) -> None:
        """The words are checked first and the box is saved first, so that a refusal of either saves neither."""
        is_reworded = (
            change.instruction is not None and Instruction.parse(change.instruction).text != record.instruction
        )
        box = None if change.action == "absent" else change.bbox or record.bbox
        if box is None and record.refusal == "ambiguous" and change.action != "absent":
            raise SicError("bad_box", "Several elements fit. Draw the right box, mark it absent or reject it.")
        is_redrawn = box != record.bbox or (box is None and record.refusal == "ambiguous")
        if is_redrawn:
            self._store.judge(change.id, Status.CORRECTED, box)
        if is_reworded:
            self._store.judge(change.id, Status.CORRECTED, instruction=change.instruction)
        if not (is_redrawn or is_reworded or record.status == Status.CORRECTED):
            self._store.judge(change.id, Status.CONFIRMED)

    def _record(self, id_: int) -> Record:
        with self._reading() as session:
            if record := session.get(Record, id_):
                return record
        raise SicError("no_record", "It was deleted elsewhere.")
