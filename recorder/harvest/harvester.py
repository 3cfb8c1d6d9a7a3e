"""Turns what a page shows into an annotated screenshot."""

import base64
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from playwright.sync_api import Error as BrowserError
from playwright.sync_api import Frame, Page

from sic.grounding.categories import FIELDS, TOGGLES
from sic.grounding.datasets.annotated import AnnotatedScreen, Item
from sic.grounding.images import decode, open_image
from sic.grounding.perception.ink import Pixels, crop, grey
from sic.recorder.probe import probe
from sic.recorder.probe.closed_roots import reveal_closed_roots

# A page that never rests, with a video or a clock, is taken as it is after this many tries.
ATTEMPTS = 4
# Animations are run to their end, so that the labels and the picture show the same moment.
SETTLE = """async () => {
  for (const animation of document.getAnimations()) {
    try { animation.finish() } catch { animation.cancel() }
  }
  document.documentElement.getBoundingClientRect();
  await document.fonts.ready;
}"""


@dataclass(frozen=True)
class Harvested:
    png: bytes
    screen: AnnotatedScreen

    def save(self, image: Path) -> None:
        image.parent.mkdir(parents=True, exist_ok=True)
        image.write_bytes(self.png)
        # The labels go last and whole: they mark the screen as done.
        partial = image.with_suffix(".partial")
        partial.write_text(self.screen.model_dump_json(exclude_defaults=True), encoding="utf-8")
        partial.replace(image.with_suffix(".json"))


def annotate(png: bytes, source: str, items: list[dict[str, Any]], scale: float) -> Harvested:
    """Pairs a screenshot with the probe's survey of the same view."""
    pixels = decode(png)
    size = pixels.shape[1], pixels.shape[0]
    scaled = (Item(**item | {"box": [round(edge * scale, 1) for edge in item["box"]]}) for item in items)
    # The DOM can describe what was never painted, such as an icon whose font did not load.
    drawn = [item for item in scaled if item.category in FIELDS or _has_ink(pixels, item)]
    return Harvested(png, AnnotatedScreen(source=source, size=size, scale=scale, items=drawn))


def _has_ink(pixels: Pixels, item: Item) -> bool:
    x1, y1, x2, y2 = item.box
    rim = 2 if item.category in TOGGLES else 0
    return int(np.ptp(grey(crop(pixels, (x1 - rim, y1 - rim, x2 + rim, y2 + rim))))) > 10


class Harvester:
    def __init__(self, page: Page) -> None:
        self.page = page
        self._devtools = page.context.new_cdp_session(page)

    def resize(self, width: int, height: int, scale: float) -> None:
        """Sets the view's size in CSS pixels, and its device pixel ratio."""
        metrics = {"width": width, "height": height, "deviceScaleFactor": scale, "mobile": False}
        self._devtools.send("Emulation.setDeviceMetricsOverride", metrics)

    def capture(self, source: str, still: bool = False) -> Harvested:
        """Labels the current view. `still` says that nothing on the page can move."""
        self.page.evaluate(SETTLE)
        png = self._screenshot()
        for _ in range(ATTEMPTS):
            items = _survey(self.page.main_frame)
            before, png = png, png if still else self._screenshot()
            if png == before:
                break
        return annotate(png, source, items, open_image(png).width / self.page.evaluate("innerWidth"))

    def open_closed_roots(self) -> None:
        reveal_closed_roots(self._devtools.send)

    def _screenshot(self) -> bytes:
        shot = self._devtools.send("Page.captureScreenshot", {"optimizeForSpeed": True})
        return base64.b64decode(shot["data"])

    def scroll_to(self, y: float) -> float:
        """Scrolls the page, and returns where it ended up."""
        return float(self.page.evaluate("top => (scrollTo({top, behavior: 'instant'}), scrollY)", y))


def _survey(frame: Frame) -> list[dict[str, Any]]:
    # One string crosses to Python far faster than Playwright's encoding of each value.
    items: list[dict[str, Any]] = json.loads(frame.evaluate(probe("JSON.stringify(withEverythingHittable(survey))")))
    for child in frame.child_frames:
        try:
            holder = child.frame_element()
            if child.url and holder.is_visible():
                items += holder.evaluate(probe("placeFrameItems(...args)"), _survey(child))
        except BrowserError:
            continue  # the frame went away, as adverts do
    return items
