"""The records to export, a screenshot at a time."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import TextIO

from sqlmodel import Session, col, select

from sic.grounding.datasets.annotated import SPLITS, split_of
from sic.recorder.store.tables import Record, Screenshot, Status


@dataclass(frozen=True)
class Source:
    session: Session
    statuses: list[Status]

    def __iter__(self) -> Iterator[tuple[Screenshot, list[Record]]]:
        query = select(Record).where(col(Record.status).in_(self.statuses)).order_by(Record.screenshot, col(Record.id))
        records = self.session.exec(query.execution_options(yield_per=500))
        for sha256, group in groupby(records, lambda record: record.screenshot):
            yield self.session.get_one(Screenshot, sha256), list(group)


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
