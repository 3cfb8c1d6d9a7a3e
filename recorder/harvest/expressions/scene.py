"""An annotated screen as the things that one could ask for, and how they stand to each other."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache

from sic.grounding.boxes import centre, holds, stack
from sic.grounding.categories import CONTROLS
from sic.grounding.datasets.annotated import AnnotatedScreen, Item
from sic.grounding.language.icons import Concept, written_concepts
from sic.grounding.language.words import words_of
from sic.grounding.perception.layout import Geometry

# People do not tell these apart reliably, so a noun never picks one from the others.
FAMILIES = {"link": "button", "tab": "button", "icon": "button", "text_area": "text_field"}


def key(text: str) -> str:
    return " ".join(words_of(text.lower()))


def family(category: str) -> str:
    return FAMILIES.get(category, category)


@cache
def _concepts() -> dict[str, Concept]:
    by_icon_name = {name: c for c in written_concepts() for name in c.icon_names}
    return by_icon_name | {c.name: c for c in written_concepts()}


def concept_named(hint: str) -> Concept | None:
    names = [hint, *re.findall(r"\b(?:fa|bi|icon|mdi|octicon|glyphicon)-([\w-]+)", hint)]
    return next((_concepts()[name] for name in names if name in _concepts()), None)


@dataclass(frozen=True, eq=False)
class Thing:
    index: int
    item: Item
    name: str
    concept: Concept | None

    @property
    def category(self) -> str:
        return self.item.category

    @property
    def identity(self) -> str:
        """Equal for things that the same words would name."""
        return f"icon {self.concept.name}" if self.concept else key(self.name)


class Scene:
    def __init__(self, screen: AnnotatedScreen) -> None:
        self.screen = screen
        items = [item for item in screen.items if not item.covered]
        self.lines = [i.name for i in items if i.category == "text" and i.name]
        self.words = {word for item in screen.items for word in key(item.name).split()}
        self.line_words = [set(key(line).split()) for line in self.lines]
        self.dialogs = [item.box for item in items if item.category == "dialog"]
        self.images = [item for item in items if item.category == "image"]
        self.logos = [item for item in self.images if "logo" in item.name.lower()]
        self.glyphs = {concept_named(item.icon) for item in screen.items if item.icon}
        placed = [i for i in items if i.category in CONTROLS or (i.category == "text" and not i.owned)]
        self._shown = f" {key(' '.join(self.lines))} "
        self._counts = Counter(map(key, self.lines))
        self.things = [self._thing(index, item) for index, item in enumerate(placed)]
        self.controls = [thing for thing in self.things if thing.category != "text"]
        self.geometry = Geometry(stack([item.box for item in placed]), 18 * screen.scale)
        self.identities = [thing.identity for thing in self.things]

    def _thing(self, index: int, item: Item) -> Thing:
        name = re.sub(r"\s*\(\d+\)$|^\W+(?=\w)|[\s:*.…›»>→]+$", "", item.name)
        is_readable = self.shows(name) or item.category == "icon" or key(name) == "search"
        concept = concept_named(item.icon) if item.category == "icon" else None
        return Thing(index, item, name if is_readable else "", concept)

    def shows(self, text: str) -> bool:
        return bool(key(text)) and f" {key(text)} " in self._shown

    def shows_once(self, text: str) -> bool:
        return self._counts[key(text)] == 1 and len(text) < 45 and bool(key(text))

    def twins(self, thing: Thing) -> list[Thing]:
        """The controls, this one included, that its name alone would fit."""
        identity = self.identities[thing.index]
        return [
            other
            for other in self.controls
            if self.identities[other.index] == identity and (identity or other.category == thing.category)
        ]

    def of_category(self, thing: Thing) -> list[Thing]:
        return [other for other in self.controls if other.category == thing.category]

    def places(self, thing: Thing) -> set[str]:
        point = centre(thing.item.box)
        if any(holds(dialog, point) for dialog in self.dialogs):
            return {"dialog"}
        x, y = point[0] / self.screen.size[0], point[1] / self.screen.size[1]
        level = "top" if y < 0.17 else "bottom" if y > 0.8 else ""
        side = "left" if x < 0.2 else "right" if x > 0.78 else ""
        return {level, side, f"{level} {side}".strip() or "middle"} - {""}
