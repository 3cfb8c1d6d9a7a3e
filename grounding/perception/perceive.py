"""From pixels to a Screen: detect, read, recognise icons, and join."""

from dataclasses import replace

import numpy as np

from sic.grounding.boxes import Box, Floats, areas, around, pairwise_inside, stack, unstack
from sic.grounding.categories import CONTROLS, FIELDS, MARKS, REGIONS, TOGGLES
from sic.grounding.perception.detector import Detections, Detector
from sic.grounding.perception.icons import IconClassifier
from sic.grounding.perception.ink import Pixels, crop, crop_glyph, crop_line
from sic.grounding.perception.layout import join
from sic.grounding.perception.lines import Line, around_its_words, lines_in
from sic.grounding.perception.ocr import Ocr
from sic.grounding.screen import Element, Screen

USUAL_LINE_HEIGHT = 17.0
# Line heights, in the detector's pixels, at which it works well.
READABLE = (11.0, 27.0)
# Text that is too small to read is still boxed up to this tall.
INFLATED = 15.0
SURE_ICON = 0.8
UNFRAMED = ("link", "tab")


class Perception:
    def __init__(self, detector: Detector, ocr: Ocr, icons: IconClassifier) -> None:
        self._detector, self._ocr, self._icons = detector, ocr, icons

    def __call__(self, pixels: Pixels, scale: float | None = None) -> Screen:
        """`scale` is the device pixel ratio, if known. It saves time and is otherwise found."""
        marks, controls, regions = self.detect(pixels, scale)
        is_line = marks.classes.argmax(1) == MARKS.index("text")
        lines, glyphs = marks[is_line], marks[~is_line]
        line_height = _line_height(lines.boxes, 50) or USUAL_LINE_HEIGHT
        found, loose_lines = self._read(pixels, lines, _elements(controls, CONTROLS))
        found, loose_glyphs = self._recognise(pixels, glyphs, found)
        # A link or tab is its words or its picture. With neither, it is a false alarm.
        found = [element for element in found if element.text or element.icon or element.category not in UNFRAMED]
        found += loose_lines + loose_glyphs + _elements(regions, REGIONS)
        found.sort(key=lambda element: (element.box[1], element.box[0]))
        elements = [_with_looks(element, number, pixels) for number, element in enumerate(found)]
        return Screen((pixels.shape[1], pixels.shape[0]), join(elements, line_height), line_height)

    def detect(self, pixels: Pixels, scale: float | None = None) -> list[Detections]:
        """Detects at the size where text is as tall as on an ordinary screen."""
        height, width = pixels.shape[:2]
        guess = scale or (2 if width >= 2200 or (height > 1600 and 1.7 < height / width < 2.4) else 1)
        guess = guess if guess > 1.4 else 1
        layers = self._detector(pixels, guess)
        small = _small_line_height(layers)
        if not scale and guess > 1 and small / guess < INFLATED:
            # A large screen at 1x looks like a dense one at 2x, until it is seen at full size.
            unshrunk = self._detector(pixels, 1)
            return unshrunk if _small_line_height(unshrunk) < USUAL_LINE_HEIGHT * guess**0.5 else layers
        if READABLE[0] <= small / guess <= READABLE[1]:
            return layers
        better = min(max(round(small / USUAL_LINE_HEIGHT), 1), 4) if small / guess > READABLE[1] else 1
        return layers if better == guess else self._detector(pixels, better)

    def _read(
        self, pixels: Pixels, detected: Detections, controls: list[Element]
    ) -> tuple[list[Element], list[Element]]:
        """The controls with their text, and the lines that stand on their own."""
        scored = lines_in(pixels, [unstack(box) for box in detected.boxes], detected.scores.tolist())
        lines = [line for line, _ in scored]
        boxes = [line.box for line in lines]
        controls = _with_links_by_colour(lines, controls)
        outlines = stack([control.box for control in controls])
        inside = pairwise_inside(stack(boxes), outlines) * [control.category not in TOGGLES for control in controls]
        owners = _smallest_holder(inside > 0.72, outlines)
        holders = owners.tolist()
        # A line that runs through controls is also read in parts, one for each of them.
        for line, number in np.argwhere((inside > 0) & (owners < 0)[:, None]).tolist():
            part = lines[line].words_within(controls[number].box)
            if part and controls[number].category != "icon" and number not in owners:
                if controls[number].category == "link" and number not in holders:
                    controls[number] = replace(controls[number], box=part)
                boxes.append(part)
                lines.append(Line(pixels, part))
                holders.append(number)
        readings = self._ocr.read([crop_line(pixels, box) for box in boxes])
        held: dict[int, list[int]] = {}
        for index in sorted(range(len(boxes)), key=lambda i: _reading_order(boxes[i])):
            if readings[index].text:
                held.setdefault(holders[index], []).append(index)
        read, loose = [], held.get(-1, [])
        for number, control in enumerate(controls):
            own = held.get(number, [])
            is_guessed = own and control.category in UNFRAMED
            if not (box := around_its_words(control.box, [boxes[i] for i in own]) if is_guessed else control.box):
                loose += own
                continue
            text, content = " ".join(readings[i].text for i in own), around([boxes[i] for i in own]) if own else None
            spans = lines[own[0]].spans_of(text) if is_guessed and len(own) == 1 else ()
            read.append(replace(control, box=box, text=text, content=content, word_spans=spans))
            # What a doubtful or many-lined control holds may be wanted on its own.
            if len(own) > (control.score > 0.6) + (control.category not in FIELDS):
                loose += own
        return read, [
            Element(0, "text", text, boxes[i], scored[i][1], {"text": 1.0}, word_spans=lines[i].spans_of(text))
            for i in loose
            if i < len(scored) and (text := readings[i].text)
        ]

    def _recognise(
        self, pixels: Pixels, glyphs: Detections, controls: list[Element]
    ) -> tuple[list[Element], list[Element]]:
        """The controls with their icons, and the glyphs that stand on their own."""
        outlines = stack([control.box for control in controls])
        owners = _smallest_holder(pairwise_inside(glyphs.boxes, outlines) > 0.6, outlines)
        boxes, holders = [unstack(box) for box in glyphs.boxes], owners.tolist()
        for number, control in enumerate(controls):
            if control.category == "icon" and number not in holders and not control.text:
                boxes.append(_middle_square(control.box))
                holders.append(number)
        guesses = self._icons([crop_glyph(pixels, box) for box in boxes])
        # A page number or a day of the month is the size and shape of a glyph.
        doubted = [i for i, guess in enumerate(guesses) if max(guess.values(), default=0) < SURE_ICON]
        readings = self._ocr.glance([crop_line(pixels, boxes[i]) for i in doubted])
        numbers = {i: text for i, (text, sure) in zip(doubted, readings, strict=True) if text.isdigit() and sure > 0.9}
        # Of several in one control, the leftmost wins.
        own = {holders[i]: i for i in sorted(range(len(boxes)), key=lambda i: -boxes[i][0])}
        loose = [
            Element(0, "icon", numbers.get(i, ""), boxes[i], float(score) * 0.4, {"icon": 0.5}, guesses[i])
            for i, (score, owner) in enumerate(zip(glyphs.scores, owners, strict=True))
            if owner < 0 or controls[owner].category in ("text_field", "text_area")
        ]
        pictured = list(controls)
        for number, i in own.items():
            if number >= 0:
                control = controls[number]
                text, content = control.text or numbers.get(i, ""), control.content or boxes[i]
                pictured[number] = replace(control, text=text, icon=guesses[i], content=content)
        return pictured, loose


def _with_links_by_colour(lines: list[Line], controls: list[Element]) -> list[Element]:
    """Within a line, a change of colour marks a link's ends better than the detector does."""
    parts = [part for line in lines for part in line.coloured_parts()]
    holds = pairwise_inside(stack(parts), stack([control.box for control in controls])) > 0.4
    is_link = np.array([control.category == "link" for control in controls], bool)
    scores = (holds * [control.score for control in controls]).max(1, initial=0.5)
    is_free = ~holds[:, ~is_link].any(1)
    is_replaced = holds[is_free].sum(0) > 0
    return [control for control, replaced in zip(controls, is_replaced, strict=True) if not replaced] + [
        Element(0, "link", "", parts[at], float(scores[at]), {"link": 1.0}) for at in np.flatnonzero(is_free)
    ]


def _elements(layer: Detections, categories: tuple[str, ...]) -> list[Element]:
    return [
        Element(
            0, categories[odds.argmax()], "", unstack(box), float(score),
            dict(zip(categories, odds.tolist(), strict=True)), checked=float(checked), drawn=float(drawn),
        )
        for box, score, odds, checked, drawn in zip(
            layer.boxes, layer.scores, layer.classes, layer.checked, layer.drawn, strict=True
        )
    ]  # fmt: skip


def _with_looks(element: Element, number: int, pixels: Pixels) -> Element:
    patch = crop(pixels, element.box)
    sample = patch[:: max(len(patch) // 12, 1), :: max(patch.shape[1] // 48, 1)].reshape(-1, 3)
    lightness = sample.sum(1, dtype=np.int32)
    order = lightness.argsort(kind="stable")
    red, green, blue = sample[order[len(order) // 2]].tolist()
    contrast = float(lightness[order[-1]] - lightness[order[0]]) / 765
    return replace(element, id=number, colour=(red, green, blue), contrast=contrast)


def _smallest_holder(holds: np.ndarray, boxes: Floats) -> np.ndarray:
    """For each row, the smallest box that holds it, or -1."""
    sizes = np.where(holds, areas(boxes), np.inf)
    return np.asarray(np.hstack([np.full((len(holds), 1), 1e12), sizes]).argmin(1) - 1)


def _middle_square(box: Box) -> Box:
    x, y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
    side = min(box[2] - box[0], box[3] - box[1])
    half = max(side * 0.6, min(side, 18)) / 2
    return x - half, y - half, x + half, y + half


def _reading_order(box: Box) -> float:
    # Boxes on one line differ by a pixel or two in height, which must not reorder them.
    return (box[1] + box[3]) / 2 + box[0] * 0.08


def _small_line_height(layers: list[Detections]) -> float:
    marks = layers[0]
    return _line_height(marks.boxes[marks.classes.argmax(1) == MARKS.index("text")], 30)


def _line_height(lines: Floats, percentile: int) -> float:
    return float(np.percentile(lines[:, 3] - lines[:, 1], percentile)) if len(lines) else 0.0
