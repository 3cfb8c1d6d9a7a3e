"""Remembers what each browser tab changed, and takes it back."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import count
from typing import Any

from sqlmodel import Session

from sic.recorder.review.queries import version
from sic.recorder.store.database import Database
from sic.recorder.store.tables import Record, Screenshot


@dataclass(frozen=True)
class Edit:
    before: dict[str, Any]
    """Every column of the record."""
    version_after: str | None
    """None for a deletion."""
    screenshot: dict[str, Any] | None = None
    """A deletion may take the screenshot with it."""

    @property
    def id(self) -> int:
        return int(self.before["id"])


@dataclass(frozen=True)
class _Step:
    """The edits of one key press, which are undone together."""

    number: int
    edits: list[Edit]


class History:
    """It has no limit, since each step takes a key press and a limit would make a deletion final."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._steps: defaultdict[str, list[_Step]] = defaultdict(list)
        self._numbers = count()

    def remember(self, tab: str, edits: list[Edit]) -> None:
        if edits:
            self._steps[tab].append(_Step(next(self._numbers), edits))

    def undo(self, tab: str) -> dict[int, str | None]:
        """Takes back the tab's last step. For each of its records, gives None or why it was left alone."""
        if not self._steps[tab]:
            return {}
        step = self._steps[tab][-1]
        # Another tab's verdict stands even where it left every column as it was.
        judged_later = {
            edit.id
            for steps in self._steps.values()
            for other in steps
            if other.number > step.number
            for edit in other.edits
        }
        with self._database.writing() as session:
            problems = {edit.id: _restore(session, edit, edit.id in judged_later) for edit in step.edits}
        self._steps[tab].pop()
        return problems


def _restore(session: Session, edit: Edit, judged_later: bool) -> str | None:
    now = session.get(Record, edit.id)
    if now is None and edit.version_after:
        return "It has since been deleted."
    if judged_later or (now and version(now) != edit.version_after):
        return "It has since been changed elsewhere."
    if edit.screenshot and not session.get(Screenshot, edit.screenshot["sha256"]):
        session.add(Screenshot(**edit.screenshot))
        session.flush()
    session.merge(Record(**edit.before))
    return None
