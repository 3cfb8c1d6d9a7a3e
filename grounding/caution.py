"""Acting asks more than answering: a wrong click is worse than a refusal."""

import re
from dataclasses import replace

from rapidfuzz import fuzz

from sic.grounding.boxes import centre, holds
from sic.grounding.categories import FIELDS, REGIONS
from sic.grounding.language.words import words_of
from sic.grounding.language.instruction import Instruction
from sic.grounding.language.tokens import quotations
from sic.grounding.language.words import as_read
from sic.grounding.screen import Answer, Screen, Target

ACTING_THRESHOLD = 0.7
# How far above an element its card's or section's heading may stand, in line heights.
HEADING_REACH = 12
_POSITION = re.compile(r"\b\d+(?:st|nd|rd|th)\b", re.IGNORECASE)


def cautious(answer: Answer, screen: Screen, instruction: Instruction) -> Answer:
    target = answer.target
    if target and (target.confidence < ACTING_THRESHOLD or not agrees(target, screen, instruction)):
        rivals = sum(candidate.confidence for candidate in answer.candidates[1:])
        return replace(answer, refusal="ambiguous" if rivals > 0.2 else "absent")
    return answer


def agrees(target: Target, screen: Screen, instruction: Instruction) -> bool:
    """Whether the step's quoted words and numbers are on the element, its row or its heading."""
    wording = instruction.target if instruction.target and target.category in FIELDS else instruction.query
    near = words_of(" ".join([target.text, *_texts_around(target, screen)]))
    numbers = {word for word in words_of(_POSITION.sub("", wording)) if word[0].isdigit()}
    if not numbers <= {*near, *re.findall(r"\d+", " ".join(near))}:
        return False
    if target.category == "icon" and len(quotations(wording)) == 1 and not numbers:
        return True  # an icon shows no words
    shown = [as_read(word) for word in near]
    quoted = [as_read(word) for quotation in quotations(wording) for word in words_of(quotation)]
    # Reading drops a space or a letter now and then.
    return all(word in "".join(shown) or any(fuzz.ratio(word, other) >= 85 for other in shown) for word in quoted)


def _texts_around(target: Target, screen: Screen) -> list[str]:
    x1, y1, x2, y2 = target.bbox
    unit = screen.line_height
    row = (0, y1 - unit * 0.3, screen.size[0], y2 + unit * 0.3)
    elements = [e for e in screen.elements if e.category not in REGIONS]
    texts = [e.text for e in elements if holds(row, centre(e.box))]
    own = [e for e in elements if holds(target.bbox, centre(e.box))]
    texts += [screen.elements[e.header].text for e in own if e.header is not None]
    # Upwards only as far as the target's twin: what stands above that belongs to the twin.
    above = (x1 - unit * 20, y1 - unit * HEADING_REACH, x2 + unit * 4, y1)
    higher = [e for e in elements if holds(above, centre(e.box))]
    twins = [e.box[3] for e in higher if (e.category, screen.name_of(e)) == (target.category, target.text)]
    return texts + [e.text for e in higher if centre(e.box)[1] > max(twins, default=0)]
