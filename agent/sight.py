"""One look at the page: a screenshot, and what the DOM says of a point in it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import cv2
import numpy as np

from sic.agent.browser import Browser, Frame, frames_from
from sic.agent.errors import NotYet
from sic.agent.secrets import Line, Values, masked
from sic.grounding.boxes import Box, Point
from sic.grounding.images import decode, open_image
from sic.recorder.store.records import Capture

# In levels of 255, and in CSS pixels.
REPAINT_NOISE, CARET_WIDTH = 3, 2


@dataclass(frozen=True)
class View:
    image: bytes = field(repr=False)
    url: str
    origin: str
    scale: float
    """Pixels of the image to each CSS pixel."""
    secret_boxes: list[Box]
    moment: str
    """Equal while the tab shows the same document at the same scroll position."""

    @property
    def raw(self) -> Capture:
        return Capture(self.image, self.origin, self.url, self.scale)

    @cached_property
    def safe(self) -> Capture:
        """With secrets masked: the only form to store, or to show a model service."""
        return Capture(masked(self.image, self.secret_boxes), self.origin, self.url, self.scale)

    def looks_like(self, later: bytes) -> bool:
        """But for a blinking caret, and the faint differences that painting a page again leaves."""
        if later == self.image:
            return True
        first, second = decode(self.image), decode(later)
        if first.shape != second.shape:
            return False
        changed = np.flatnonzero((cv2.absdiff(first, second).max(0) > REPAINT_NOISE).any(1))
        return not len(changed) or bool(np.ptp(changed) < CARET_WIDTH * self.scale)

    def to_page(self, point: Point) -> Point:
        return point[0] / self.scale, point[1] / self.scale

    def to_image(self, box: Box) -> Box:
        return scaled(box, self.scale)


@dataclass(frozen=True)
class Spot:
    """The element at a point. It stays the probe's target in its frame until the next is inspected."""

    frame: Frame
    point: Point
    box: Box
    facts: dict[str, Any]

    def is_same(self, other: "Spot") -> bool:
        """The same element in the same place. Its surroundings may hold a clock."""
        return all(self[fact] == other[fact] for fact in ("tag", "name", "href")) and self.box == other.box

    def __getitem__(self, fact: str) -> Any:
        return self.facts.get(fact)


def scaled(box: Box, scale: float) -> Box:
    return box[0] * scale, box[1] * scale, box[2] * scale, box[3] * scale


def shifted(box: Box, origin: Point) -> Box:
    return box[0] + origin[0], box[1] + origin[1], box[2] + origin[0], box[3] + origin[1]


def look(browser: Browser, values: Values) -> View:
    facts = browser.main_frame().probe("pageFacts()")
    # Asked before and after, since the page may move in between.
    exposed = _exposed(browser, values)
    image = browser.screenshot()
    exposed += _exposed(browser, values)
    scale = open_image(image).width / facts["width"]
    return View(
        image,
        values.scrub(facts["url"]),
        browser.origin,
        scale,
        [scaled(box, scale) for box in exposed],
        facts["moment"],
    )


def _exposed(browser: Browser, values: Values) -> list[Box]:
    if not values.secrets:
        return []
    lines: list[Line] = []
    for frame, origin in frames_from(browser.main_frame(), everywhere=True):
        frame.open_closed_roots()
        lines += [(text, shifted(box, origin)) for text, box in frame.probe("linesInView()")]
    return values.exposed(lines)


def inspect(browser: Browser, point: Point) -> Spot:
    frame: Frame | None = browser.main_frame()
    origin = 0.0, 0.0
    while frame:
        local = point[0] - origin[0], point[1] - origin[1]
        facts = frame.probe("inspect(...args)", *local)
        # From outside, a closed shadow root looks like an empty element.
        if facts and "frame" not in facts and not facts["name"] and frame.open_closed_roots():
            facts = frame.probe("inspect(...args)", *local)
        if not facts:
            break
        if "frame" not in facts:
            return Spot(frame, point, shifted(facts["box"], origin), facts)
        origin = origin[0] + facts["frame"][0], origin[1] + facts["frame"][1]
        frame = frame.child("state.target")
    raise NotYet("Nothing is at that point of the page.")
