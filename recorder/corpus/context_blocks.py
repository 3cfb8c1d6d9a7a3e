"""Blocks in which a control's own words are not enough, and its surroundings say which is meant."""

from collections.abc import Callable
from html import escape

from sic.recorder.corpus import blocks
from sic.recorder.corpus.blocks import box, some
from sic.recorder.corpus.skin import colour
from sic.recorder.corpus.widgets import Widgets

ASKING = ["Do you want to {}?", "Would you like to {}?", "Should we {}?", "Will you {}?", "{}", "{}:"]
ONWARD = ["More", "Read more", "Details", "Learn more", "View", "Edit", "Change", "Download", "Show all", "Open"]


def questionnaire(w: Widgets) -> str:
    answers = w.rng.choice([["Yes", "No"]] * 3 + [["Yes", "No", "Not sure"], w.content.question()[1]])
    beside = w.chance(0.3)

    def question() -> str:
        subject = w.rng.choice([w.content.label("check"), w.content.entry("check").goals[0]])
        text = w.rng.choice(ASKING).format(subject[0].lower() + subject[1:])
        asked = f'<div class="z-label" role="heading" style="{"width:50%" * beside}">{escape(text[0].upper() + text[1:])}</div>'
        return box("row" if beside else "stack", [asked, blocks.choices(w, "radio", answers)], "gap:5px")

    return box("stack", some(w, 2, 4, question))


def contacts(w: Widgets) -> str:
    pictured, named, tabled = w.chance(0.5), w.chance(0.6), w.chance(0.3)
    ways = w.rng.sample([("phone", w.content.phone), ("mail", w.content.email), ("globe", w.content.site)], 2)

    def entry() -> str:
        who = escape(w.rng.choice([w.content.person, w.content.title, w.content.heading])())
        lines = [
            f"{w.glyph(concept) * pictured} {f'{escape(w.content.title())}:' * (named and not tabled)} {w.link(make())}"
            for concept, make in ways
        ]
        if tabled:
            return "<tr>" + "".join(f"<td>{cell}" for cell in (who, *lines))
        return box("cell", [f"<h4>{who}</h4>", *(f"<div>{line}</div>" for line in lines)], tag="article")

    if tabled:
        return f'<table class="{w.kit["table"]}">{"".join(some(w, 2, 6, entry))}</table>'
    return box("columns", some(w, 1, 3, entry))


def chips(w: Widgets) -> str:
    look = w.rng.choice(["background:#8883", "border:1px solid #8888", f"background:{w.skin.accent};color:#fff"])
    style = f"padding:{w.rng.randint(2, 8)}px 12px;border-radius:{w.rng.choice([2, 6, 20])}px;{look}"

    def chip() -> str:
        return box("cell", [escape(w.content.label("tab", "radio"))], style, "span", 'role="button"')

    return box("cell", some(w, 1, 2, lambda: box("cell", [blocks.heading(w, 4), box("row", some(w, 3, 8, chip))])))


def filtered_table(w: Widgets) -> str:
    """A row of fields that only their column's heading names."""
    columns = [w.content.key_column(), *(w.content.column() for _ in range(w.rng.randint(2, 4)))]
    field = f'<td><div class="z-fill" style="min-width:70px">{w.blank_input()}</div>'
    rows = some(w, 2, 6, lambda: "<tr>" + "".join(f"<td>{cell()}" for _, cell in columns))
    head = "<tr>" + "".join(f"<th>{escape(name)}" for name, _ in columns) + "<tr>" + field * len(columns)
    return f'<table class="{w.kit["table"]}" style="width:100%">{head}{"".join(rows)}</table>'


def settings_table(w: Widgets) -> str:
    """Long labels far from small controls, which sit on tinted cells."""
    tint = w.rng.choice(["", f"background:{colour(w.rng.random(), 0.2 if w.skin.dark else 0.88, 0.7)}"])
    native, keyed = "all:revert;" * w.chance(0.6), w.chance(0.4)

    def row() -> str:
        entry, id_ = w.content.entry("check", "check", "field", "select"), w.new_id()
        control = {
            "check": f'<input type="checkbox" id="{id_}" style="{native}" {"checked" * w.chance(0.4)}>',
            "field": f'<input id="{id_}" class="z-field" style="{native}width:{w.rng.choice([60, 180, 300])}px" value="{escape(entry.extra[0])}">',
        }.get(entry.kind) or w.field(entry, id_, "200px")
        key = f'<div class="z-hint" style="font-size:.7em">{w.content.words(1, 2).replace(" ", "_")}</div>' * keyed
        label = f'<label for="{id_}">{escape(entry.label)}{f" ({w.content.words(1, 5)})" * w.chance(0.3)}</label>'
        return f'<tr><td style="width:50%">{key}{label}<td><div style="{tint * w.chance(0.8)}">{control}</div>'

    return f'<table class="z-table" style="width:100%">{"".join(some(w, 3, 9, row))}</table>'


def teasers(w: Widgets) -> str:
    """Sections that all end in the same link or button."""
    text, linked = w.rng.choice(ONWARD), w.chance(0.5)
    onward = w.rng.choice([w.link(text), w.link(text.upper()), w.button(text)])
    inline, side = w.chance(0.35), w.rng.choice(["start", "start", "end"])

    def teaser() -> str:
        title = w.rng.choice([w.content.title(), w.content.heading(), w.content.sentence()[:-1]])
        words = " ".join(some(w, 0, 3, w.content.sentence))
        rest = f"<p>{words} {onward}</p>" if inline else f'<p>{words}</p><div style="text-align:{side}">{onward}</div>'
        return box("cell", [f"<h4>{w.link(title) if linked else escape(title)}</h4>", rest], tag="article")

    return box(w.rng.choice(["stack", "columns"]), some(w, 2, 4, teaser))


def repeated_tiles(w: Widgets) -> str:
    names, side = some(w, 1, 3, lambda: w.content.label("tab", "button")), w.rng.randint(80, 120)
    style = f"width:{side}px;height:{side}px;align-items:center;justify-content:center;text-align:center;padding:4px"
    tiles = [box("card z-stack", [w.glyph(side=36), escape(name)], style, extra='role="button"') for name in names]

    def group() -> str:
        return box(
            "cell", [f"<h4>{w.glyph(side=24) * w.chance(0.5)} {escape(w.content.heading())}</h4>", box("row", tiles)]
        )

    return box("cell", some(w, 2, 3, group))


def opposites(w: Widgets) -> str:
    """Buttons of one dialog in the bank, which share their words and differ in what they do."""
    entries = w.content.siblings("button")
    return box("card z-stack", [f"<p>{w.content.sentence()}</p>", box("row", (w.button(e.label) for e in entries))])


CONTEXT_BLOCKS: list[Callable[[Widgets], str]] = [
    questionnaire, questionnaire, contacts, chips, filtered_table, settings_table, settings_table, teasers, teasers,
    repeated_tiles, opposites,
]  # fmt: skip
