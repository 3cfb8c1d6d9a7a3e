"""Turns a probability for each element into an answer or a refusal."""

import numpy as np

from sic.grounding.boxes import centre, holds
from sic.grounding.categories import REGIONS
from sic.grounding.screen import Answer, Element, Screen, Target

CANDIDATES = 5
# A runner-up with this share of the best one's probability makes the instruction ambiguous.
RIVAL_SHARE = 0.8
# The same, for a runner-up that has the same words and category.
TWIN_SHARE = 0.3


def answer_from(method: str, screen: Screen, elements: list[Element], odds: np.ndarray, threshold: float) -> Answer:
    """`odds` sums to one less the probability that the target is absent."""
    pooled: list[tuple[Element, float]] = []
    for index in np.argsort(-odds, kind="stable")[: CANDIDATES * 3]:
        element, share = elements[index], float(odds[index])
        at = next((i for i, (other, _) in enumerate(pooled) if _same_spot(other, element)), None)
        if at is None:
            pooled.append((element, share))
        else:
            pooled[at] = pooled[at][0], pooled[at][1] + share
    pooled.sort(key=lambda pair: -pair[1])
    targets = [
        Target(element.box, min(share, 1.0), element.category, screen.name_of(element))
        for element, share in pooled[:CANDIDATES]
    ]
    best, second = [*(target.confidence for target in targets), 0.0, 0.0][:2]
    are_twins = len({(target.category, target.text) for target in targets[:2]}) == 1 and targets[0].text
    if second > best * (TWIN_SHARE if are_twins else RIVAL_SHARE) and odds.sum() > 0.5:
        return Answer(method, targets, "ambiguous" if odds.sum() > 0.9 else "absent")
    return Answer(method, targets, None if best >= threshold else "absent")


def _same_spot(chosen: Element, other: Element) -> bool:
    """Whether acting on the one would act on the other, as with a button and its own text."""
    return other.category not in REGIONS and holds(other.box, centre(chosen.box))
