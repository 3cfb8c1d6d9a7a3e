"""Text lines cut from annotated screens, for the quick reader."""

import random
from functools import cached_property
from pathlib import Path

from sic.grounding.datasets.annotated import AnnotatedScreen
from sic.grounding.images import decode
from sic.grounding.perception.ink import Pixels, crop, crop_line, grey

MARGIN = 8
LINES_PER_SCREEN = 45


class RealLines:
    def __init__(self, images: list[Path]) -> None:
        self._images = images

    @cached_property
    def _lines(self) -> list[tuple[Pixels, str]]:
        lines = []
        for image in self._images:
            screen, pixels = AnnotatedScreen.load(image), grey(decode(image.read_bytes()))
            whole = [i for i in screen.items if i.category == "text" and i.name_shown and len(i.name) < 45]
            for item in random.Random(image.name).sample(whole, min(len(whole), LINES_PER_SCREEN)):
                x1, y1, x2, y2 = item.box
                room = MARGIN + (y2 - y1) * 0.2
                if min(x1 - room, y1 - MARGIN, screen.size[0] - x2 - room, screen.size[1] - y2 - MARGIN) >= 0:
                    lines.append((crop(pixels, (x1 - room, y1 - MARGIN, x2 + room, y2 + MARGIN)).copy(), item.name))
        return lines

    def __call__(self, rng: random.Random) -> tuple[Pixels, str]:
        """A line, its box as far off as the detector's would be."""
        pixels, text = rng.choice(self._lines)
        height = len(pixels) - 2 * MARGIN
        room = MARGIN + height * 0.2
        left, right = (room + height * rng.gauss(0, 0.07) for _ in "lr")
        top, bottom = (MARGIN + height * rng.gauss(0, 0.06) for _ in "tb")
        return crop_line(pixels, (left, top, pixels.shape[1] - right, len(pixels) - bottom)), text
