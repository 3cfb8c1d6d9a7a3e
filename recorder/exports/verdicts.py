"""Applies what reviewers decided to the other labels of the same screenshot."""

from sic.grounding.boxes import Box, pairwise_iou, stack
from sic.grounding.datasets.annotated import AnnotatedScreen, Item
from sic.recorder.store.repeats import SAME_BOX
from sic.recorder.store.tables import ANSWERS, Record, Screenshot, Status


def standing(records: list[Record]) -> list[Record]:
    """Leaves out a machine's label wherever a person has answered the same words."""
    answered = {record.instruction for record in records if record.status in (Status.CONFIRMED, Status.CORRECTED)}
    return [r for r in records if r.status not in (*ANSWERS, Status.HARVESTED) or r.instruction not in answered]


def reviewed_screen(screenshot: Screenshot, records: list[Record]) -> AnnotatedScreen | None:
    """The harvested elements, moved where they were redrawn, and without those whose every label was withdrawn."""
    if not screenshot.annotation:
        return None
    screen = AnnotatedScreen.model_validate_json(screenshot.annotation)
    withdrawn, vouched_for, redrawn = set(), set(), {}
    # A model's mistake says nothing against what the DOM reported.
    for record in (record for record in records if not record.method):
        index = _element_at(screen.items, record.first_bbox or record.bbox, record.category)
        if record.status == Status.REJECTED or record.bbox is None:
            withdrawn.add(index)
            continue
        vouched_for.add(index)
        # Redrawing onto another element corrects the sentence, and both elements stay where they are.
        if record.first_bbox and _element_at(screen.items, record.bbox, record.category) in (None, index):
            redrawn[index] = record.bbox
    items = [
        item.model_copy(update={"box": redrawn.get(index, item.box)})
        for index, item in enumerate(screen.items)
        if index in vouched_for or index not in withdrawn
    ]
    return screen.model_copy(update={"items": items})


def _element_at(items: list[Item], box: Box | None, category: str | None = None) -> int | None:
    if not box or not items:
        return None
    overlaps = pairwise_iou(stack([box]), stack([item.box for item in items]))[0]
    # A link and its own text have one box.
    best = int((overlaps + [0.01 * (item.category == category) for item in items]).argmax())
    return best if overlaps[best] > SAME_BOX else None
