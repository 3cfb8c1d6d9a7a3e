"""Adds, changes and deletes records."""

import hashlib
import logging
import math
import time
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from urllib.parse import urlsplit

from PIL.Image import Image
from sqlmodel import Session, col, delete, func, select

from sic.grounding.boxes import Box, iou
from sic.grounding.datasets.annotated import AnnotatedScreen
from sic.grounding.errors import SicError
from sic.grounding.images import open_image
from sic.grounding.language.instruction import Instruction
from sic.grounding.screen import Answer
from sic.grounding.settings import Settings
from sic.recorder.store.database import Database
from sic.recorder.store.tables import Record, Screenshot, Status

SAME_BOX = 0.8
QUOTA_RECHECK_SECONDS = 30
log = logging.getLogger("sic")


@dataclass(frozen=True)
class Capture:
    """A screenshot, and where it was taken."""

    image: bytes
    origin: str
    url: str | None = None
    scale: float | None = None
    annotation: AnnotatedScreen | None = None


@dataclass(frozen=True)
class Filter:
    site: str | None = None
    status: str | None = None
    category: str | None = None
    before: datetime | None = None

    def conditions(self) -> list[Any]:
        equal = ((Record.site, self.site), (Record.status, self.status), (Record.category, self.category))
        conditions: list[Any] = [column == value for column, value in equal if value]
        return [*conditions, Record.created < self.before] if self.before else conditions


def predicted(instruction: Instruction, answer: Answer, model: str) -> Record:
    target = answer.target
    return Record(
        instruction=instruction.text,
        category=target.category if target else None,
        refusal=answer.refusal,
        method=answer.method,
        model=model,
        confidence=answer.candidates[0].confidence if answer.candidates else 0,
        status=Status.PREDICTED,
    ).with_box(target.bbox if target else None)


def known(instruction: str, box: Box | None, category: str | None, status: Status) -> Record:
    return Record(instruction=Instruction.parse(instruction).text, category=category, status=status).with_box(box)


class Store:
    def __init__(self, settings: Settings) -> None:
        self.database = Database(settings)
        self._quota = settings.quota_mb * 1e6
        self._used, self._measured_at = 0, -math.inf
        self._said_full = False

    def add_prediction(self, capture: Capture, record: Record) -> int | None:
        """The record's id, or that of the one that it repeats. None when the quota is reached."""
        with self.database.writing() as session:
            if time.monotonic() - self._measured_at > QUOTA_RECHECK_SECONDS:
                self._used, self._measured_at = usage(session)[1], time.monotonic()
            if self._used < self._quota:
                self.insert(session, capture, [record])
                return record.id
        if not self._said_full:
            log.warning("Predictions are not being recorded: the store is at `quota_mb`. See `sic data delete`.")
        self._said_full = True
        return None

    def add(self, capture: Capture, records: list[Record]) -> int:
        with self.database.writing() as session:
            return self.insert(session, capture, records)

    def insert(self, session: Session, capture: Capture, records: list[Record]) -> int:
        """Gives each record an id, and returns how many were new."""
        image, sha256 = open_image(capture.image), hashlib.sha256(capture.image).hexdigest()
        url, site, page = _address(capture.url)
        for record in records:
            check_box(record.bbox, image.size)
            record.screenshot, record.origin, record.scale = sha256, capture.origin, capture.scale
            record.url, record.site = url, site
            record.viewport_width, record.viewport_height = (round(s / (capture.scale or 1)) for s in image.size)
            # A page's pixels change with its clock, so a prediction is known by the page's address.
            place = page if page and record.status == Status.PREDICTED else sha256
            key = repr((place, image.size, record.instruction, record.status == Status.PREDICTED))
            record.repeat_key = hashlib.sha256(key.encode()).hexdigest()[:32]
        earlier: dict[str, list[Record]] = {}
        for other in session.exec(select(Record).where(col(Record.repeat_key).in_({r.repeat_key for r in records}))):
            earlier.setdefault(other.repeat_key, []).append(other)
        fresh, repeats = [], []
        for record in records:
            peers = earlier.setdefault(record.repeat_key, [])
            if twin := next((other for other in peers if _same_box(other.bbox, record.bbox)), None):
                repeats.append((record, twin))
            else:
                peers.append(record)
                fresh.append(record)
        if fresh:
            self._keep_screenshot(session, capture, image, sha256)
            session.add_all(fresh)
            session.flush()
        for record, twin in repeats:
            record.id = twin.id
        return len(fresh)

    def _keep_screenshot(self, session: Session, capture: Capture, image: Image, sha256: str) -> None:
        stored = session.exec(select(Screenshot.sha256).where(Screenshot.sha256 == sha256)).first()
        if stored and not capture.annotation:
            return
        screenshot = Screenshot(
            sha256=sha256,
            width=image.width,
            height=image.height,
            format=str(image.format).lower(),
            size=len(capture.image),
            annotation=capture.annotation.model_dump_json(exclude_defaults=True) if capture.annotation else None,
            data=capture.image,
        )
        session.merge(screenshot) if stored else session.add(screenshot)
        session.flush()
        self._used += screenshot.size

    def judge(self, id_: int, status: Status, box: Box | None = None, instruction: str | None = None) -> Record:
        """Confirms or rejects a record, or corrects it to `box` (None for absent) or to new words."""
        with self.database.writing() as session:
            record = existing(session, id_)
            if instruction is not None:
                record.instruction = Instruction.parse(instruction).text
            elif status == Status.CORRECTED:
                size = select(Screenshot.width, Screenshot.height).where(Screenshot.sha256 == record.screenshot)
                check_box(box, session.exec(size).one())
                if not (box and record.bbox and iou(box, record.bbox) > 0.3):
                    record.category = None  # it described another element
                record.with_box(box).refusal = None if box else "absent"
            record.status = status
            return record

    def delete(self, *conditions: Any) -> int:
        """Deletes the records that meet the conditions, and the screenshots that nothing else needs."""
        with self.database.writing() as session:
            shown = list(session.exec(select(Record.screenshot).where(*conditions).distinct()))
            count = session.exec(delete(Record).where(*conditions)).rowcount
            needed = select(Record.id).where(Record.screenshot == Screenshot.sha256).exists()
            for start in range(0, len(shown), 500):
                session.exec(delete(Screenshot).where(col(Screenshot.sha256).in_(shown[start : start + 500]), ~needed))
        self.database.forget_deleted()
        self._measured_at = -math.inf
        return count


def existing(session: Session, id_: int) -> Record:
    record = session.get(Record, id_) if 0 < id_ < 2**31 else None
    if record is None:
        raise SicError("no_record", f"There is no record {id_}.")
    return record


def usage(session: Session) -> tuple[int, int]:
    """How many screenshots there are, and their bytes."""
    count, size = session.exec(select(func.count(), func.sum(Screenshot.size))).one()
    return count, int(size or 0)


def census(session: Session, *conditions: Any) -> list[tuple[str | None, str, int]]:
    """How many records each site has of each status."""
    groups = col(Record.site), col(Record.status)
    return list(session.exec(select(*groups, func.count()).where(*conditions).group_by(*groups).order_by(*groups)))


def check_box(box: Box | None, size: tuple[int, int]) -> None:
    if box and not (
        box[0] < box[2]
        and box[1] < box[3]
        and 0 <= (box[0] + box[2]) / 2 <= size[0]
        and 0 <= (box[1] + box[3]) / 2 <= size[1]
    ):
        raise SicError("bad_box", f"The box {list(box)} is not on the {size[0]}x{size[1]} image.")


def _same_box(a: Box | None, b: Box | None) -> bool:
    return iou(a, b) > SAME_BOX if a and b else a == b


def _address(url: str | None) -> tuple[str | None, str | None, str | None]:
    """The address without credentials, query or fragment; its site; and the page, whatever its port."""
    try:
        parts = urlsplit(url or "")
    except ValueError:
        return None, None, None
    if parts.scheme not in ("http", "https", "file"):
        page = parts.scheme and f"{parts.scheme}:"
        return page or None, None, page or None
    path = parts.path.partition(";")[0]  # Java puts the session's id there
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{path}", parts.hostname, f"{parts.hostname}{path}"
