"""Controls that everyday pages have few of, and that a detector so needs extra practice on."""

from collections.abc import Callable
from html import escape

from sic.recorder.corpus import blocks
from sic.recorder.corpus.blocks import box, some
from sic.recorder.corpus.skin import colour
from sic.recorder.corpus.widgets import Widgets


def tiles(w: Widgets) -> str:
    side, look = w.rng.randint(70, 120), w.rng.choice(["card", "card", "cell"])
    style = f"width:{side}px;min-height:{side * 0.9}px;padding:6px;align-items:center;justify-content:center;text-align:center;gap:6px"
    glyph_side = w.rng.choice([20, 28, 40, 48])

    def tile() -> str:
        face = f'<span style="color:{colour(w.rng.random(), 0.45, 0.6)}">{w.glyph(side=glyph_side)}</span>'
        return box(f"{look} z-stack", [face, escape(w.content.label("tab", "button"))], style, extra='role="button"')

    return box("row", some(w, 3, 7, tile))


def wide_buttons(w: Widgets) -> str:
    return box("stack", some(w, 1, 3, w.button), f"max-width:{w.rng.choice([260, 400, 700, 1400])}px")


def tight_choices(w: Widgets) -> str:
    """The browser's own controls, set close as older applications do."""
    kind, answers, gap = w.rng.choice(["radio", "checkbox"]), w.content.question()[1], w.rng.choice(["", " "])
    key, margin = w.content.key_column()[1], w.rng.choice(["0", "0 2px", "3px 3px 0 5px"])

    def row() -> str:
        own = f"all:revert;margin:{margin};vertical-align:middle"
        toggles = (
            f'<label style="display:inline"><input type="{kind}" style="{own}" {"checked" * w.chance(0.3)}>{gap}{escape(a)}</label> '
            for a in answers
        )
        return f'<tr><td style="padding:1px 8px">{escape(key())}<td style="padding:1px 8px">{"".join(toggles)}'

    return f'<table class="z-table" style="font-size:{w.rng.randint(11, 14)}px">{"".join(some(w, 1, 6, row))}</table>'


def described_options(w: Widgets) -> str:
    kind = w.rng.choice(["checkbox", "checkbox", "switch"])

    def option() -> str:
        if w.chance(0.3):
            entry, id_ = w.content.entry("field", "select"), w.new_id()
            label = f'<label for="{id_}" class="z-label">{escape(entry.label)}</label>'
            return box("cell", [label, f"<div>{w.content.sentence()}</div>", w.field(entry, id_, "240px")])
        return box("cell", [w.toggle(kind, w.content.label("check")), f"<div>{w.content.sentence()}</div>"])

    return box("stack", some(w, 2, 5, option))


def compound_fields(w: Widgets) -> str:
    """A list with chips, a number with steppers, and a field with an icon at its end."""

    def one() -> str:
        entry, id_ = w.content.entry("select"), w.new_id()
        label = f'<div id="{id_}" class="z-label">{escape(entry.label)}</div>'
        frame = f"display:flex;align-items:center;gap:6px;height:auto;min-height:{w.skin.height}px"
        chips = (
            f'<span class="z-badge" style="background:{w.skin.accent};color:#fff">{escape(o)} {w.glyph("close", 10)}</span>'
            for o in entry.extra[:2]
        )
        shown = "".join(chips) if w.chance(0.4) else escape(entry.extra[0])
        arrow = w.glyph(w.rng.choice(["chevron down", "caret down", "up down chevrons"]))
        if w.chance(0.55):
            return label + box(
                "field",
                [shown, '<span style="flex:1"></span>', arrow],
                frame,
                extra=f'role="combobox" aria-labelledby="{id_}"',
            )
        bare = f'<input aria-labelledby="{id_}" value="{w.rng.randrange(200)}" style="all:unset;flex:1;min-width:0">'
        return label + box(
            "field", [bare, w.icons(w.rng.choice([["minus", "plus"], ["eye"], ["close"], ["calendar"]]))], frame
        )

    return box("stack", some(w, 1, 3, lambda: box("cell", [one()])), f"max-width:{w.rng.choice([300, 500, 900])}px")


def long_text(w: Widgets) -> str:
    id_, lines = w.new_id(), some(w, 0, 9, w.content.sentence)
    font = w.rng.choice(["", "font-family:monospace"])
    area = f'<textarea id="{id_}" class="z-field" rows="{w.rng.randint(3, 14)}" style="width:100%;{font}">{chr(10).join(lines)}</textarea>'
    return f'<label for="{id_}" class="z-label">{escape(w.content.label("area"))}</label>{blocks.toolbar(w) * w.chance(0.4)}{area}'


def link_line(w: Widgets) -> str:
    def link() -> str:
        text, glyph = (
            escape(w.content.label("link", "tab")),
            w.glyph(w.rng.choice(["", "arrow right", "chevron right"])),
        )
        return f'<a href="#">{w.rng.choice([text] * 4 + [f"{glyph} {text}", f"{text} {glyph}"])}</a>'

    look = w.rng.choice(
        ["", "text-transform:uppercase;font-size:.8em;letter-spacing:.5px", "font-size:.85em", "font-weight:700"]
    )
    line = w.rng.choice([" / ", " | ", " › ", " · ", ", "]).join(some(w, 2, 6, link))
    return box("cell", [f"{w.content.person()} " * w.chance(0.3), line], f"padding:8px;{look};{w.skin.bar()}", "p")


def tree(w: Widgets) -> str:
    key, padding = w.content.key_column()[1], w.rng.choice([1, 3, 5])

    def item() -> str:
        parts = [w.glyph(w.rng.choice(["folder", "file", "chevron right", "caret down", "text file"])), escape(key())]
        style = f"display:flex;padding:{padding}px;padding-left:{w.rng.choice([4, 4, 20])}px;{'background:#8883' * w.chance(0.1)}"
        return box("inline", parts, style, extra='role="treeitem"')

    return box("cell", some(w, 3, 9, item), "max-width:320px")


def icon_strips(w: Widgets) -> str:
    def strip() -> str:
        icons = w.icons(list(dict.fromkeys(some(w, 2, 6, w.concept))))
        return icons.replace('style="gap', 'style="flex-direction:column;gap', 1) if w.chance(0.5) else icons

    faint = f"opacity:{w.rng.choice([1, 1, 0.6, 0.35])};justify-content:space-between"
    return box("row", some(w, 2, 4, strip), faint)


def coloured_band(w: Widgets) -> str:
    light = w.rng.uniform(0.15, 0.9)
    paint = f"padding:{w.rng.randint(8, 30)}px;background:{colour(w.rng.random(), light, w.rng.random())};color:{'#fff' if light < 0.55 else '#111'}"
    large = f'<div style="zoom:{w.rng.choice([1, 1.2, 1.4])}">{w.rng.choice([blocks.filters, blocks.buttons, blocks.form])(w)}</div>'
    return box("cell", [large], paint)


RARE_BLOCKS: list[Callable[[Widgets], str]] = [
    tiles, wide_buttons, tight_choices, tight_choices, described_options, compound_fields, compound_fields,
    long_text, link_line, link_line, tree, icon_strips, coloured_band, coloured_band,
]  # fmt: skip
