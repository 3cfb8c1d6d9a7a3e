"""Single controls, in one library's markup."""

import random
import tomllib
from functools import cache
from html import escape
from itertools import count
from pathlib import Path
from typing import Any

from sic.grounding.language.icons import written_concepts
from sic.grounding.training import npm
from sic.grounding.training.icon_sets import HELD_OUT_SETS, Drawing, drawings
from sic.grounding.training.vocabulary import Entry
from sic.recorder.corpus.content import Content
from sic.recorder.corpus.skin import Skin, colour

Kit = dict[str, Any]


@cache
def kits() -> dict[str, Kit]:
    resolved: dict[str, Kit] = {}
    for name, kit in tomllib.loads(Path(__file__).with_name("kits.toml").read_text()).items():
        resolved[name] = resolved.get(kit.get("base"), {}) | kit
    return resolved


@cache
def _drawings(held_out: bool) -> dict[str, list[Drawing]]:
    """Falls back on the other sets where none of a split's own draws a concept."""
    return {
        concept.name: [d for d in found if (d.icon_set in HELD_OUT_SETS) == held_out] or found
        for concept, found in drawings().items()
    }


@cache
def _photos() -> list[Path]:
    return [p for name in ("admin-lte", "gentelella") for p in sorted(npm.package(name).rglob("*.jpg"))]


class Widgets:
    def __init__(self, rng: random.Random, kit: Kit, skin: Skin, held_out: bool) -> None:
        self.rng, self.kit, self.skin = rng, kit, skin
        self.content = Content(rng, held_out)
        self._drawings = _drawings(held_out)
        self._icon_set = rng.choice(self._drawings["search"]).icon_set
        if not held_out and rng.random() < 0.1:
            self._icon_set = "silk"
        self._ids = (f"c{number}" for number in count())
        self._filled = rng.choice([0, 0.2, 0.5, 0.9])

    def chance(self, odds: float) -> bool:
        return self.rng.random() < odds

    def new_id(self) -> str:
        return next(self._ids)

    def concept(self) -> str:
        """An icon's concept. Those early in the bank are the commonest on real pages."""
        if self.chance(0.06):
            return self.rng.choice(list(self._drawings))
        return written_concepts()[int(self.rng.random() ** 1.5 * len(written_concepts()))].name

    def glyph(self, concept: str = "", side: int = 0) -> str:
        concept, side = concept or self.concept(), side or self.skin.size + 2
        found = self._drawings[concept]
        drawing = self.rng.choice([d for d in found if d.icon_set == self._icon_set] or found)
        svg = drawing.svg.replace("<svg", f'<svg data-icon="{concept}"', 1)
        return f'<span class="z-glyph" style="width:{side}px;height:{side}px">{svg}</span>'

    def icons(self, concepts: list[str], gap: int | None = None) -> str:
        """A row of icon buttons of one look."""
        pick, skin = self.rng.choice, self.skin
        side = pick([12, 14, 16, 16, 16, 18, 20, 20, 24, 28])
        outer = side + pick([0, 4, 6, 8, 12, 16])
        plate = pick([
            "border:1px solid #8887", "background:#8883",
            f"background:{skin.accent};color:#fff", "background:#8883;border-radius:50%",
        ])  # fmt: skip
        tint = pick(["", "", "opacity:.7", f"color:{colour(self.rng.random(), 0.45, 0.7)}"])
        look = plate if outer > side + 5 and self.chance(0.4) else tint
        style = f"width:{outer}px;height:{outer}px;border-radius:{skin.radius}px;{look}"
        buttons = (
            f'<span role="button" class="z-icon" style="{style}">{self.glyph(concept, side)}</span>'
            for concept in concepts
        )
        gap = pick([0, 2, 4, 8, 14]) + 5 * (outer == side) if gap is None else gap
        return f'<span class="z-inline" style="gap:{gap}px">{"".join(buttons)}</span>'

    def button(self, text: str = "", tone: str | None = None) -> str:
        text = escape(text or self.content.label("button"))
        if self.chance(0.15):
            text = f"{self.glyph()} {text}"
        tone = self.rng.choice(self.kit["tones"]) if tone is None else tone
        return self._markup("button", text=text, tone=tone, attrs="disabled" * self.chance(0.04))

    def link(self, text: str = "") -> str:
        return f'<a href="#">{escape(text or self.content.label("link"))}</a>'

    def toggle(self, kind: str, text: str = "", checked: bool | None = None, id_: str = "") -> str:
        id_ = id_ or self.new_id()
        state = "checked" * (self.chance(0.35) if checked is None else checked)
        attrs = f'id="{id_}" {state} {"disabled" * self.chance(0.04)}'
        return self._markup(kind, text=escape(text), id=id_, attrs=attrs, checked=state)

    def field(self, entry: Entry, id_: str = "", width: str = "", placeholder: str = "") -> str:
        pick = self.rng.choice
        value = escape(pick(entry.extra)) if not placeholder and self.chance(self._filled) else ""
        hint = placeholder or (pick(entry.extra) if self.chance(0.15) else "")
        attrs = f'id="{id_ or self.new_id()}" placeholder="{escape(hint)}" {"disabled" * self.chance(0.05)}'
        attrs += " autofocus" * self.chance(0.02)
        if entry.kind == "select":
            first = placeholder or pick([*entry.extra * 2, "Select...", "Choose one", "All", "--", ""])
            options = "".join(f"<option>{escape(option)}</option>" for option in (first, *entry.extra))
            size = f' size="{self.rng.randint(3, 6)}"' * (not placeholder and self.chance(0.05))
            control = self._markup("select", attrs=attrs + size, text=options)
        elif entry.kind == "area":
            control = self._markup("area", attrs=f'{attrs} rows="{self.rng.randint(2, 9)}"', text=value)
        else:
            kind = "text" if placeholder else pick(["text"] * 20 + ["password", "date", "number"])
            value = str(self.rng.randrange(500)) if kind == "number" else value
            control = self._markup("input", attrs=f'type="{kind}" value="{value}" {attrs}')
        if not width:
            return control
        adornment = ""
        if entry.kind == "field" and self.chance(0.12):
            icon = self.icons([pick(["eye", "eye off", "calendar", "search", "close", "clock", "help"])])
            adornment = (
                f'<span style="position:absolute;right:6px;top:50%;translate:0 -50%;line-height:0">{icon}</span>'
            )
        return f'<div class="z-fill" style="position:relative;width:{width};max-width:100%">{control}{adornment}</div>'

    def blank_input(self) -> str:
        return self._markup("input", attrs='type="text"')

    def search(self) -> str:
        pick = self.rng.choice
        hint = pick(["Search", "Search...", f"Search {self.content.label('tab').lower()}", "Filter", "Keyword", " "])
        box = self._markup("input", attrs=f'type="text" aria-label="Search" placeholder="{escape(hint)}"')
        side = pick(["left", "right", "", ""])
        inner = self.glyph("search") if side == "left" else self.icons(["search"])
        glass = f'<span style="position:absolute;{side}:8px;top:50%;translate:0 -50%;line-height:0;color:#777">{inner}</span>'
        after = "" if side else pick([self.icons(["search"]), self.button(pick(["Search", "Go", "Find"])), ""])
        return (
            f'<span class="z-inline"><span class="z-fill z-{side}" style="position:relative;'
            f'width:{pick([150, 200, 260, 380])}px">{box}{glass * bool(side)}</span>{after}</span>'
        )

    def tabs(self) -> str:
        total = self.rng.randint(2, 6)
        active = self.rng.randrange(total)
        tabs = (
            self._markup("tab", text=escape(self.content.label("tab")), active=self.kit["active"] * (i == active))
            for i in range(total)
        )
        return self._markup("tabs", text="".join(tabs))

    def photo(self, width: str, height: int) -> str:
        style = f"width:{width};height:{height}px;object-fit:cover;filter:hue-rotate({self.rng.randrange(360)}deg)"
        return f'<img src="{self.photo_address()}" style="{style}">'

    def photo_address(self) -> str:
        return self.rng.choice(_photos()).as_uri()

    def _markup(self, part: str, **values: str) -> str:
        return str(self.kit[part].format(**values))
