"""Adds, changes and deletes records."""

import hashlib
import logging
import math
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from PIL.Image import Image
from sqlmodel import Session, col, delete, func, select

from sic.grounding.boxes import Box, iou
from sic.grounding.datasets.annotated import AnnotatedScreen
from sic.grounding.errors import SicError
from sic.grounding.images import open_image, upright_size
from sic.grounding.language.instruction import Instruction
from sic.grounding.screen import Answer
from sic.grounding.settings import Settings
from sic.recorder.store.database import Database, DiskFull
from sic.recorder.store.repeats import repeat_key, repeats
from sic.recorder.store.tables import REVIEWED, Record, Screenshot, Status

# A step waits for its record, so it is less patient with a locked database than an import is.
ANSWER_WAIT_SECONDS, BRIEF_WAIT_SECONDS = 10, 0.2
MOST_DELETED_AT_ONCE = 256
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
        self._said_full = self._last_answer_failed = False

    def add_prediction(self, capture: Capture, record: Record) -> int | None:
        """Adds a predicted or verified record. Returns its id, that of the one it repeats, or None at the quota."""
        # Otherwise each of a queue of requests would wait its own full time for the same lock.
        wait_seconds = BRIEF_WAIT_SECONDS if self._last_answer_failed else ANSWER_WAIT_SECONDS
        try:
            with self.database.writing(wait_seconds) as session:
                self._last_answer_failed = False
                if time.monotonic() - self._measured_at > QUOTA_RECHECK_SECONDS:
                    self._used, self._measured_at = usage(session)[1], time.monotonic()
                if self._used < self._quota:
                    self.insert(session, capture, [record])
                    return record.id
        except SicError as error:
            self._last_answer_failed = error.code == "storage"
            raise
        if not self._said_full:
            log.warning("Predictions are not being recorded: the store is at `quota_mb`. See `sic data delete`.")
        self._said_full = True
        return None

    def knows(self, url: str | None, size: tuple[int, int], instruction: str, box: Box) -> int | None:
        """The id of the record that a found step would repeat, whatever its screenshot shows. Writes nothing.

        `size` and `box` are in the screenshot's pixels, and `instruction` is as stored, with no typed value.
        """
        if not (page := _address(url)[2]):
            return None
        step = Record(instruction=instruction, status=Status.VERIFIED).with_box(box)
        key = repeat_key(page, (size[0], size[1]), instruction)
        # A locked database is reported when the record is added, and need not be waited for twice.
        with suppress(SicError), self.database.reading(BRIEF_WAIT_SECONDS) as session:
            if twin := _twin(step, list(session.exec(select(Record).where(Record.repeat_key == key)))):
                return twin.id
        return None

    def add(self, capture: Capture, records: list[Record]) -> int:
        with self.database.writing() as session:
            return self.insert(session, capture, records)

    def insert(self, session: Session, capture: Capture, records: list[Record]) -> int:
        """Gives each record an id, and returns how many were new."""
        image, sha256 = open_image(capture.image), hashlib.sha256(capture.image).hexdigest()
        size, (url, site, page) = upright_size(image), _address(capture.url)
        for record in records:
            check_box(record.bbox, size)
            record.screenshot, record.origin, record.scale = sha256, capture.origin, capture.scale
            record.url, record.site = url, site
            record.viewport_width, record.viewport_height = (round(side / (capture.scale or 1)) for side in size)
            record.repeat_key = repeat_key(page or sha256, size, record.instruction)
        peers = _peers(session, records, sha256, size)
        fresh, repeated = [], []
        for record in records:
            if twin := _twin(record, peers[record.repeat_key]):
                repeated.append((record, twin))
            else:
                peers[record.repeat_key].append(record)
                fresh.append(record)
        if fresh:
            # Without the labels that review overruled on an earlier screenshot, this one is not fully labelled.
            is_partial = any(twin.screenshot != sha256 for _, twin in repeated)
            self._keep_screenshot(session, replace(capture, annotation=None) if is_partial else capture, image, sha256)
            session.add_all(fresh)
            session.flush()
        for record, twin in repeated:
            record.id = twin.id
            if (twin.status, record.status, twin.screenshot) == (Status.PREDICTED, Status.VERIFIED, sha256):
                twin.status = Status.VERIFIED
        return len(fresh)

    def _keep_screenshot(self, session: Session, capture: Capture, image: Image, sha256: str) -> None:
        stored = session.exec(select(Screenshot.sha256).where(Screenshot.sha256 == sha256)).first()
        if stored and not capture.annotation:
            return
        width, height = upright_size(image)
        screenshot = Screenshot(
            sha256=sha256,
            width=width,
            height=height,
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
                record.first_box = record.first_box or (list(record.bbox) if record.bbox else None)
                record.extra = _without_refusal_keys(record.extra)
                record.with_box(box).refusal = None if box else "absent"
            record.status = status
            return record

    def delete(self, *conditions: Any) -> int:
        """Deletes the records that meet the conditions, and the screenshots that nothing else needs."""
        with self.database.reading() as session:
            shown = list(session.exec(select(Record.screenshot).where(*conditions).distinct()))
        count, batch = 0, 1
        # The journal needs as much room as is deleted, so each batch makes room for the next.
        while True:
            change = partial(_delete_on, shown[:batch], conditions)
            try:
                if batch == 1:
                    count += self.database.write_even_if_full(change)
                else:
                    with self.database.writing() as session:
                        deleted = change(session)
                    count += deleted
            except DiskFull:
                if batch == 1:
                    raise
                batch = 1
            else:
                shown, batch = shown[batch:], min(batch * 2, MOST_DELETED_AT_ONCE)
                self._measured_at = -math.inf
                if not shown:
                    return count


def _delete_on(screenshots: list[str], conditions: tuple[Any, ...], session: Session) -> int:
    count = session.exec(delete(Record).where(col(Record.screenshot).in_(screenshots), *conditions)).rowcount
    needed = select(Record.id).where(Record.screenshot == Screenshot.sha256).exists()
    session.exec(delete(Screenshot).where(col(Screenshot.sha256).in_(screenshots), ~needed))
    return count


def _peers(session: Session, records: list[Record], sha256: str, size: tuple[int, int]) -> dict[str, list[Record]]:
    """By repeat key, the stored records with the same words on this page or this screenshot."""
    by_words = {record.instruction: record.repeat_key for record in records}
    # Version 1 keyed labels by their screenshot, and only predictions by their page.
    by_key = {repeat_key(sha256, size, words, by_page=False): key for words, key in by_words.items()}
    by_key |= {key: key for key in by_words.values()}
    peers = defaultdict(list)
    for old in session.exec(select(Record).where(col(Record.repeat_key).in_(by_key) | (Record.screenshot == sha256))):
        for key in {by_key.get(old.repeat_key), by_words.get(old.instruction)}:
            if key:
                peers[key].append(old)
    return peers


def _twin(record: Record, peers: list[Record]) -> Record | None:
    """The record that this one repeats: first one on its own screenshot, then one that was reviewed."""
    twins = (old for old in peers if repeats(record, old))
    return max(twins, key=lambda old: (old.screenshot == record.screenshot, old.status in REVIEWED), default=None)


def _without_refusal_keys(extra: dict[str, Any] | None) -> dict[str, Any] | None:
    """An imported row's account of why it had no box is untrue once the row is corrected."""
    stale = ("equals", "kind") if extra and extra.get("kind") in ("absent", "ambiguous") else ("equals",)
    return {key: value for key, value in (extra or {}).items() if key not in stale} or None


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
