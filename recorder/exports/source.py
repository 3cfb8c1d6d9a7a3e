"""The records to export, a screenshot at a time."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from sqlmodel import col, select

from sic.grounding.datasets.annotated import SPLITS, AnnotatedScreen, split_of
from sic.recorder.exports.verdicts import reviewed_screen, standing
from sic.recorder.store.database import Database
from sic.recorder.store.tables import Record, Screenshot, Status


@dataclass(frozen=True)
class Labelled:
    screenshot: Screenshot
    records: list[Record]
    screen: AnnotatedScreen | None
    """Every element, where the screenshot was harvested."""


@dataclass
class Source:
    database: Database
    statuses: list[Status]
    ambiguous: int = 0
    """How many refusals were left out so far, because without their boxes they would read as "absent"."""

    def __iter__(self) -> Iterator[Labelled]:
        wanted = select(Record.screenshot).where(col(Record.status).in_(self.statuses))
        with self.database.reading() as session:
            hashes = sorted(session.exec(wanted.distinct()))
        for sha256 in hashes:
            # A short read for each, so that a long export holds up no writer.
            with self.database.reading() as session:
                stored = list(session.exec(select(Record).where(Record.screenshot == sha256).order_by(col(Record.id))))
                screenshot = session.get(Screenshot, sha256)
            chosen = [record for record in standing(stored) if record.status in self.statuses]
            records = [record for record in chosen if record.refusal != "ambiguous"]
            self.ambiguous += len(chosen) - len(records)
            if screenshot and records:
                yield Labelled(screenshot, records, reviewed_screen(screenshot, stored))


def split_for(screenshot: Screenshot, validation: float = 0.15) -> str:
    return split_of(screenshot.sha256, validation)


def save_image(screenshot: Screenshot, folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{screenshot.sha256[:20]}.{screenshot.format}"
    path.write_bytes(screenshot.data)
    return path


@contextmanager
def split_files(folder: Path, pattern: str) -> Iterator[dict[str, TextIO]]:
    with ExitStack() as stack:
        yield {s: stack.enter_context((folder / pattern.format(s)).open("w+", encoding="utf-8")) for s in SPLITS}
