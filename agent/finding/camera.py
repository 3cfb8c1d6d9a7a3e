"""Pictures of the page, and the one masker through which they leave."""

import io
import struct
import threading
from bisect import bisect_right
from collections.abc import Callable
from itertools import accumulate

from sic.agent.browsers.page import Outline, Page, Request, is_skimmed
from sic.agent.finding.grounding import Grounding
from sic.agent.secrets import Values
from sic.grounding.boxes import Box, centre, holds, scaled
from sic.grounding.language.kinds import TYPED, VALUED
from sic.grounding.scene import Node, Scene
from sic.recorder.store.records import Capture

HIDDEN_FIELDS = frozenset({"typed", "secret", "private"})
# A smaller picture has no room for a line of text.
LEAST_LEGIBLE = 60, 12


class Picture:
    def __init__(self, raw: Capture, hidden: Callable[[], list[Box]]) -> None:
        self.raw, self.scale, self._hidden = raw, raw.scale or 1, hidden
        self._masked: bytes | None = None
        self._lock = threading.Lock()

    def masked(self) -> bytes:
        with self._lock:
            self._masked = self._masked or _painted_over(self.raw.image, self._hidden())
            return self._masked

    @property
    def safe(self) -> Capture:
        """The only form to store, or to show a model service."""
        return Capture(self.masked(), self.raw.origin, self.raw.url, self.scale)


class Camera:
    def __init__(self, page: Page, values: Values, grounding: Grounding) -> None:
        self._page, self._values, self._grounding = page, values, grounding
        self._last: tuple[object, Picture] | None = None

    def picture(self, outline: Outline, is_fresh: bool = False, has_scrolled: bool = False) -> Picture:
        """The last one is used again while the page's layout and text are the same."""
        scene = outline.scene
        likeness = scene.url, self._values.secrets, [(n.box, n.role in VALUED or n.piece) for n in scene.nodes]
        if self._last and self._last[0] == likeness and not (is_fresh or has_scrolled):
            return self._last[1]
        picture = self._take(outline, has_scrolled)
        self._last = None if has_scrolled else (likeness, picture)
        return picture

    def _take(self, outline: Outline, has_scrolled: bool) -> Picture:
        page, values, scenes = self._page, self._values, [outline.scene]
        image = page.backend.screenshot()
        if values.secrets or any(_is_hidden(node, values) for node in outline.scene.controls):
            # The page may have moved since it was outlined, so what is hidden is masked in both places.
            has_frames = len(outline.pulses) > 1 or is_skimmed(outline.scene)
            if has_scrolled or has_frames or page.pulse().moment != outline.pulses[0].moment:
                scenes = [*scenes[has_scrolled:], page.outline(Request()).scene]
        scale = struct.unpack(">I", image[16:20])[0] / outline.scene.view[2]
        raw = Capture(image, page.backend.origin, values.scrub_all(outline.scene.url), scale)
        boxes = [scaled(box, scale) for scene in scenes for box in _exposed(scene, values)]
        drawn = [scaled(box, scale) for scene in scenes for box in _legible_pictures(scene) if values.secrets]
        return Picture(raw, lambda: boxes + (self._drawn_secrets(raw, drawn) if drawn else []))

    def _drawn_secrets(self, raw: Capture, pictures: list[Box]) -> list[Box]:
        drawn = (e for e in self._grounding.read(raw) if any(holds(picture, centre(e.box)) for picture in pictures))
        return [e.box for e in drawn if self._values.resembles_secret(e.text)]


def _legible_pictures(scene: Scene) -> list[Box]:
    pictures = (node for node in scene.with_role("canvas", "image") if node.box[3] > 0 and node.box[1] < scene.view[3])
    return [node.box for node in pictures if node.width >= LEAST_LEGIBLE[0] and node.height >= LEAST_LEGIBLE[1]]


def _is_hidden(field: Node, values: Values) -> bool:
    """A field that the browser or the page has filled again is known only by its value."""
    return bool(HIDDEN_FIELDS.intersection(field.states)) or (field.role in TYPED and values.was_typed(field.value))


def _exposed(scene: Scene, values: Values) -> list[Box]:
    fields = [node for node in scene.controls if node.value]
    boxes = [n.box for n in fields if _is_hidden(n, values) or any(values.secrets_in(n.value or ""))]
    if values.secrets:
        texts = [leaf.gap + leaf.piece for leaf in scene.leaves]
        ends = list(accumulate(map(len, texts)))
        for start, end in values.secrets_in("".join(texts)):
            boxes += [leaf.box for leaf in scene.leaves[bisect_right(ends, start) : bisect_right(ends, end - 1) + 1]]
    return boxes


def _painted_over(image: bytes, boxes: list[Box]) -> bytes:
    if not boxes:
        return image
    from PIL import Image, ImageDraw

    picture = Image.open(io.BytesIO(image)).convert("RGB")
    for x1, y1, x2, y2 in boxes:
        ImageDraw.Draw(picture).rectangle((x1 - 2, y1 - 2, max(x1, x2) + 2, max(y1, y2) + 2), "#555555")
    buffer = io.BytesIO()
    picture.save(buffer, "PNG", compress_level=1)
    return buffer.getvalue()
