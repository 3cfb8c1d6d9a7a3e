"""SICdirect's view of a screen: a token for each element, and how each pair lies."""

import re
from collections import Counter
from collections.abc import Hashable

import numpy as np

from sic.grounding.boxes import Floats, pairwise_inside, stack
from sic.grounding.categories import CATEGORIES
from sic.grounding.encoder import WIDTH, TextEncoder
from sic.grounding.language.words import as_read, words_of
from sic.grounding.perception.layout import Geometry
from sic.grounding.screen import Element, Screen

# Words past these are still matched by their letters, but not embedded.
EMBEDDED_WORDS = 10
APPEARANCE = slice(0, len(CATEGORIES) + 10)
ELEMENT_FEATURES, PAIR_FEATURES = 85, 29
SIDES = ("left", "right", "above", "below")
# What a text looks like, which its words do not say.
TEXT_SHAPES = {
    "date": re.compile(r"\d{4}-\d\d-\d\d|\b\d\d?/\d\d?/\d\d|\b[A-Z][a-z]{2,8} (\d\d?, )?(19|20)\d\d\b"),
    "phone": re.compile(r"\d{2}[ .)-]+\d{2,4}[ .-]+\d{3}|\b0\d{2,4} \d{6}"),
    "email": re.compile(r"\w@\w"),
    "site": re.compile(r"www\.|https?:"),
    "price": re.compile(r"[$€£] ?\d"),
}


class ScreenText:
    """The words of all elements in one list, each element's from its `starts` entry on."""

    def __init__(self, elements: list[Element], encoder: TextEncoder) -> None:
        texts = [words_of(element.text) for element in elements]
        self.has_text = np.array([bool(text) for text in texts])
        self.phrases = [" ".join(text) for text in texts]
        self.squashed = [as_read("".join(text)) for text in texts]
        self.words = [word for text in texts for word in text or [""]]
        self.counts = np.array([max(len(text), 1) for text in texts])
        self.starts = self.counts.cumsum() - self.counts
        self.wholes = np.zeros((len(texts), WIDTH), np.float32)
        self.vectors = np.zeros((len(self.words), WIDTH), np.float32)
        worded = np.flatnonzero(self.has_text)
        for i, embedded in zip(worded, encoder.embed([texts[i][:EMBEDDED_WORDS] for i in worded]), strict=True):
            self.wholes[i] = embedded.whole
            self.vectors[self.starts[i] : self.starts[i] + len(embedded.words)] = embedded.words


class ScreenFeatures:
    def __init__(self, screen: Screen, encoder: TextEncoder) -> None:
        self.elements = screen.elements
        self.text = ScreenText(screen.elements, encoder)
        self.boxes = stack([element.box for element in screen.elements])
        self.is_guessed = np.array([element.drawn < 1 for element in screen.elements])
        geometry = Geometry(self.boxes, screen.line_height)
        same_category = _equal([element.category for element in screen.elements])
        same_name = same_category & _equal([self._identity(screen, e) for e in screen.elements])
        # Reading order, in which a pixel or two of height does not start a new row.
        earlier = np.where(
            geometry.same_row, geometry.x[None] < geometry.x[:, None], geometry.y[None] < geometry.y[:, None]
        )
        groups = same_name, same_category & geometry.same_row, same_category & geometry.same_column
        self.tokens = np.hstack([
            np.array([_appearance(element) for element in screen.elements]),
            self._placement(screen, geometry),
            np.array([_shape_of_text(element) for element in screen.elements]),
            *(_rank(group, earlier) for group in groups),
            np.array([[bool(shape.search(e.text)) for shape in TEXT_SHAPES.values()] for e in screen.elements]),
            self._margins(geometry),
        ], dtype=np.float32)  # fmt: skip
        self.pairs = self._pairs(geometry, [same_name, same_category, earlier])

    @staticmethod
    def _identity(screen: Screen, element: Element) -> Hashable:
        return screen.name_of(element).lower() or max(element.icon, key=element.icon.__getitem__, default=-1)

    def _placement(self, screen: Screen, g: Geometry) -> Floats:
        size = np.array(screen.size * 2, np.float32)
        is_dialog = np.array([element.category == "dialog" for element in self.elements])
        in_dialog = (pairwise_inside(self.boxes, self.boxes[is_dialog]) > 0.9).any(1)
        others = [
            np.log(g.width) / 2,
            np.log(g.height) * 2,
            np.exp(-g.y / 5),
            in_dialog,
            np.full(len(g.x), is_dialog.any()),
        ]
        return np.hstack([self.boxes / size * 2 - 1, np.stack(others, 1)], dtype=np.float32)

    def _margins(self, g: Geometry) -> Floats:
        """The room inside and around each box, from which edges that are not drawn can be judged."""
        contents = stack([element.content or element.box for element in self.elements])
        inside = (contents - self.boxes) / (self.boxes[:, 2:] - self.boxes[:, :2]).min(1, keepdims=True)
        outside = [1 / (1 + g.distances(side).min(1).clip(0)) for side in SIDES]
        return np.column_stack([np.tanh(inside * 2), *outside, [element.drawn for element in self.elements]])

    def _pairs(self, g: Geometry, likenesses: list[np.ndarray]) -> Floats:
        """Channels first: how the element of each column lies to that of each row."""
        ids = np.array([element.id for element in self.elements])
        labels = np.array([-1 if e.label is None else e.label for e in self.elements])[:, None] == ids
        headers = np.array([-1 if e.header is None else e.header for e in self.elements])[:, None] == ids
        inside = pairwise_inside(self.boxes, self.boxes)
        dx, dy = g.x[None] - g.x[:, None], g.y[None] - g.y[:, None]
        gaps = [g.distances(side).clip(0, 400) for side in SIDES]
        return np.stack([
            np.arcsinh(dx) / 3, np.arcsinh(dy) / 2, np.log1p(np.abs(dx)) / 2, np.log1p(np.abs(dy)) / 1.5,
            1 / (1 + 4 * np.abs(dy)), 1 / (1 + 2 * g.indent), g.same_row, g.same_column,
            *(1 / (1 + gap / 1.5) for gap in gaps), *(gap < 400 for gap in gaps[:2]),
            *(g.nearest(side) for side in SIDES),
            np.log(g.height[None] / g.height[:, None]).clip(-1, 1), inside, inside.T,
            labels, labels.T, headers, np.eye(len(ids), dtype=bool), g.gap_above > -0.3, *likenesses,
        ], dtype=np.float32)  # fmt: skip


def _equal(values: list[Hashable]) -> np.ndarray:
    numbers = {value: number for number, value in enumerate(Counter(values))}
    codes = np.array([numbers[value] for value in values])
    return np.asarray(codes[:, None] == codes)


def _appearance(element: Element) -> list[float]:
    red, green, blue = (channel / 255 for channel in element.colour)
    return [
        *(element.odds.get(category, 0) for category in CATEGORIES),
        element.score, element.checked, element.contrast, max(element.icon.values(), default=0), bool(element.icon),
        (red + green + blue) / 3, 2 * (red - green), 2 * (green - blue), 2 * (blue - red),
        2 * (max(red, green, blue) - min(red, green, blue)),
    ]  # fmt: skip


def _shape_of_text(element: Element) -> list[float]:
    text = element.text
    return [
        bool(text), np.log1p(len(text)) / 3, text[:1].isupper(), text.endswith((":", "*")),
        any(map(str.isdigit, text)), element.label is not None, element.header is not None,
    ]  # fmt: skip


def _rank(group: np.ndarray, earlier: np.ndarray) -> np.ndarray:
    """Where each element stands in its group: first to seventh, last, and the group's size."""
    before, size = (group & earlier).sum(1), group.sum(1)
    return np.column_stack([before[:, None] == np.arange(7), before == size - 1, size == 1, np.log(size.clip(1)) / 2])
