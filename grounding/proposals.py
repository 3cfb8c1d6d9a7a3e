"""Puts the elements that a page proposes on the screen that its pixels show."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from sic.grounding.boxes import Box, pairwise_inside, pairwise_iou, stack
from sic.grounding.categories import FIELDS, REGIONS, TOGGLES
from sic.grounding.language.words import keys_of
from sic.grounding.perception.layout import join
from sic.grounding.screen import Element, Proposal, Screen

SAME_OVERLAP, MOSTLY_INSIDE = 0.4, 0.7
# What the detector gives a control that it sees plainly.
PLAIN_SCORE, PLAIN_CONTRAST = 0.9, 0.7


@lru_cache(2)
def with_proposals(screen: Screen, proposals: tuple[Proposal, ...]) -> Screen:
    """A proposal corrects the element that it coincides with, or else is added."""
    cut = (replace(one, box=_cut_to(one.box, screen.size)) for one in proposals)
    shown = [one for one in dict.fromkeys(cut) if one.box[0] < one.box[2] and one.box[1] < one.box[3]]
    pairs = _pairs(shown, screen.elements)
    taken = set(pairs.values())
    elements = [(e, e.text) for e in screen.elements if e.id not in taken]
    for number, one in enumerate(shown):
        unseen = Element(0, one.category, "", one.box, PLAIN_SCORE, contrast=PLAIN_CONTRAST)
        seen = screen.elements[pairs[number]] if number in pairs else unseen
        elements.append((_corrected(seen, one), seen.text))
    elements.sort(key=lambda pair: (pair[0].box[1], pair[0].box[0]))
    joined = join([replace(e, id=number) for number, (e, _) in enumerate(elements)], screen.line_height)
    # The model knows a field by the label beside it, and takes its own text for what it holds.
    named = [
        replace(e, text=read) if e.label is not None and keys_of(joined[e.label].text) == keys_of(e.text) else e
        for e, (_, read) in zip(joined, elements, strict=True)
    ]
    return replace(screen, elements=named)


def _cut_to(box: Box, size: tuple[int, int]) -> Box:
    return max(box[0], 0), max(box[1], 0), min(box[2], size[0]), min(box[3], size[1])


def _corrected(seen: Element, proposal: Proposal) -> Element:
    return replace(
        seen,
        category=proposal.category,
        text=proposal.text or seen.text,
        box=proposal.box,
        score=max(seen.score, PLAIN_SCORE),
        odds={proposal.category: 1.0},
        drawn=1.0,  # so that no method moves its edges
        content=seen.content or (seen.box if seen.category in ("text", "icon") else None),
        word_spans=(),
    )


def _pairs(proposals: list[Proposal], elements: list[Element]) -> dict[int, int]:
    """For each proposal, the id of the element that is the same thing. The closest pairs are made first."""
    proposed, seen = stack([one.box for one in proposals]), stack([e.box for e in elements])
    overlap, inside = pairwise_iou(proposed, seen), pairwise_inside(seen, proposed).T
    near = np.argwhere((overlap > SAME_OVERLAP) | (inside > MOSTLY_INSIDE)).tolist()
    ranked = sorted(near, key=lambda at: -overlap[at[0], at[1]] + (elements[at[1]].category == "text"))
    pairs: dict[int, int] = {}
    taken: set[int] = set()
    for number, id_ in ranked:
        is_free = number not in pairs and id_ not in taken
        if is_free and _coincide(proposals[number], elements[id_], overlap[number, id_] > SAME_OVERLAP):
            pairs[number] = id_
            taken.add(id_)
    return pairs


def _coincide(proposal: Proposal, element: Element, is_same_box: bool) -> bool:
    """A control's padding is often not drawn, so what lies inside it may be all that is seen of it."""
    if proposal.category in REGIONS or element.category in REGIONS:
        return is_same_box and proposal.category == element.category
    if is_same_box or proposal.category == element.category != "text":
        return True
    if proposal.category in FIELDS + TOGGLES:
        return False
    return keys_of(element.text) == keys_of(proposal.text) if element.text else proposal.category == "icon"
