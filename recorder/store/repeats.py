"""Decides whether a new record says anything that a stored one does not."""

import hashlib

from sic.grounding.boxes import Box, iou
from sic.recorder.store.tables import ANSWERS, REVIEWED, Record, Status

SAME_BOX = 0.8


def repeat_key(place: str, size: tuple[int, int], instruction: str, by_page: bool = True) -> str:
    """`place` is the page, since its pixels change with its clock, or else the screenshot's hash.

    Stored keys cannot be worked out again once a record is reworded, so this form is fixed.
    """
    return hashlib.sha256(repr((place, size, instruction, by_page)).encode()).hexdigest()[:32]


def repeats(new: Record, old: Record) -> bool:
    """For two records that began with the same words, on one page or one screenshot."""
    same_image = new.screenshot == old.screenshot
    if new.status in REVIEWED:
        same_words = new.instruction == old.instruction
        return same_image and same_words and old.status in (new.status, Status.CORRECTED) and _near(new.bbox, old.bbox)
    if not same_image and (new.bbox is None or new.status == Status.IMPORTED):
        # Only a box shows that two screenshots of a page are of the same state.
        return False
    if old.status in REVIEWED:
        return _is_settled(new, old)
    if new.status in ANSWERS:
        return old.status in ANSWERS and _near(new.bbox, old.bbox)
    if new.status == Status.HARVESTED:
        return same_image and old.status == Status.HARVESTED and _near(new.bbox, old.bbox)
    same_label = (new.bbox, new.category) == (old.bbox, old.category)
    return old.status not in (Status.PREDICTED, Status.REJECTED) and same_label and _same_keys(new, old)


def _is_settled(new: Record, judged: Record) -> bool:
    """Whether someone has already given their verdict on this label."""
    if new.screenshot == judged.screenshot:
        return judged.status == Status.CORRECTED or _near(new.bbox, judged.bbox) or _was_first(new, judged)
    if new.status == Status.HARVESTED and judged.status == Status.CONFIRMED:
        return False
    return _near(new.bbox, judged.bbox) or _was_first(new, judged)


def _was_first(new: Record, judged: Record) -> bool:
    return judged.first_bbox is not None and _near(new.bbox, judged.first_bbox)


def _same_keys(new: Record, old: Record) -> bool:
    """An exported row has gained the record's details, and is still the same row."""
    return old.details | (new.extra or {}) == old.details | (old.extra or {})


def _near(a: Box | None, b: Box | None) -> bool:
    return iou(a, b) > SAME_BOX if a and b else a == b
