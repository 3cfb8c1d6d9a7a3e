"""The parts of a page's body: forms, tables, cards, toolbars and prose."""

from collections.abc import Callable, Iterable
from functools import partial
from html import escape
from typing import Any

from sic.grounding.language.icons import written_concepts
from sic.recorder.corpus.widgets import Widgets

ROW_ICONS = ["pencil", "trash", "eye", "copy", "download", "kebab", "ellipsis", "star", "close", "gear", "info", "plus"]
ROW_VERBS = ["Edit", "Delete", "View", "Remove", "Details", "Open", "Approve", "Download", "Select", "Change", "Add"]


def box(kind: str, parts: Iterable[str], style: str = "", tag: str = "div", extra: str = "") -> str:
    return f'<{tag} class="z-{kind}" style="{style}" {extra}>{"".join(parts)}</{tag}>'


def some(w: Widgets, fewest: int, most: int, make: Callable[[], str]) -> list[str]:
    return [make() for _ in range(w.rng.randint(fewest, most))]


def heading(w: Widgets, level: int = 3) -> str:
    return f"<h{level}>{escape(w.content.heading())}</h{level}>"


def buttons(w: Widgets) -> str:
    parts = some(w, 1, 4, lambda: w.link() if w.chance(0.15) else w.button())
    return box("row", parts, f"justify-content:{w.rng.choice(['start', 'start', 'end', 'space-between'])}")


def choices(w: Widgets, kind: str, labels: list[str]) -> str:
    chosen = w.rng.randint(0, len(labels))
    toggles = (
        f"<div>{w.toggle(kind, label, i == chosen if kind == 'radio' else None)}</div>"
        for i, label in enumerate(labels)
    )
    if w.chance(0.4):
        return box("row", toggles, f"column-gap:{w.rng.randint(8, 28)}px")
    return box("stack", toggles, f"gap:{w.rng.choice([0, 2, 6, 10])}px")


def form(w: Widgets, most: int = 8) -> str:
    """A form, now and then twice over under two headings, as with two addresses."""
    pick = w.rng.choice
    layout = pick(["above"] * 5 + ["left"] * 4 + ["right", "right", "far", "inside", "flow", "floating"])
    kinds = ["field"] * 6 + ["select"] * 3 + ["check"] * 3 + ["radio", "radio", "area"]
    entries = [w.content.entry(pick(kinds)) for _ in range(w.rng.randint(2, most))]
    widths = pick([["100%"], ["100%"], ["260px"], ["400px"], ["90px", "180px", "300px", "420px"]])
    label_width = pick(["45%", "60%"]) if layout == "far" else pick(["130px", "170px", "220px"])
    suffix, hints, ruled = pick(["", "", ":"]), pick([0, 0, 0.3, 0.8]), w.chance(0.25)
    level = pick(["center", "baseline", "start"])
    toggle_kind, toggle_after = pick(["checkbox"] * 3 + ["switch"]), layout == "far" or w.chance(0.3)

    def labelled(text: str, id_: str, control: str) -> str:
        star = ' <span style="color:#d33">*</span>' * w.chance(0.12)
        name = f'class="z-label" for="{id_}"' if id_ else 'class="z-label" role="heading"'
        label = f"<label {name}>{escape(text)}{suffix}{star}</label>" if text else ""
        hint = f'<div class="z-hint">{w.content.sentence()}</div>' * w.chance(hints)
        rule = "border-bottom:1px solid #8884;padding-bottom:8px" * ruled
        if layout in ("left", "right", "far"):
            align = f"width:{label_width};max-width:60%;flex:none;text-align:{'right' if layout == 'right' else 'left'}"
            return box(
                "inline",
                [box("cell", [label], align), box("cell", [control, hint], "flex:1;min-width:0")],
                f"gap:12px;align-items:{level};{rule}",
            )
        if layout == "flow":
            return box("inline", [label, control])
        if layout == "floating" and id_ and "z-fill" in control:
            notch = "position:absolute;z-index:1;left:8px;top:-.8em;font-size:.8em;padding:0 4px;background:"
            return box(
                "cell", [box("cell", [label], notch + w.skin.paper), control], "position:relative;margin-top:8px"
            )
        return box("stack", [label, control, hint], f"gap:{w.skin.gap // 3}px;{rule}")

    def rows() -> Iterable[str]:
        for entry in entries:
            id_ = w.new_id()
            if entry.kind == "radio":
                question, answers = w.content.question()
                yield labelled(question, "", choices(w, "radio", answers))
            elif entry.kind == "check" and toggle_after and layout in ("left", "right", "far"):
                yield labelled(entry.label, id_, w.toggle(toggle_kind, id_=id_))
            elif entry.kind == "check":
                yield labelled("", "", w.toggle(toggle_kind, entry.label))
            elif layout == "inside":
                yield w.field(entry, id_, pick(widths), entry.label)
            else:
                yield labelled(entry.label, id_, w.field(entry, id_, "160px" if layout == "flow" else pick(widths)))

    columns = pick([1, 1, 2, 3]) if layout in ("above", "inside", "floating") else 1
    grid = f"display:grid;grid-template-columns:repeat({columns},minmax(0,1fr));column-gap:20px"

    def body() -> str:
        return box("row", rows()) if layout == "flow" else box("stack", rows(), grid)

    if len(entries) < 5 and w.chance(0.3):
        twins = (box("cell", [heading(w), body()]) for _ in range(2))
        return box("columns" if layout == "above" else "stack", twins)
    if w.chance(0.15):
        legend = f"<legend>{escape(w.content.heading())}</legend>"
        return f"<fieldset>{legend}{body()}</fieldset>{buttons(w)}"
    return box("stack", [heading(w) * w.chance(0.6), body(), buttons(w) * w.chance(0.7)])


def options(w: Widgets) -> str:
    if w.chance(0.45):
        title, labels = w.content.question()
        return f"<div><h4>{escape(title)}</h4>{choices(w, 'radio', labels)}</div>"
    entry = w.content.entry("select")
    labels = list(entry.extra) if w.chance(0.4) else some(w, 2, 7, partial(w.content.label, "check"))
    if w.chance(0.2):
        labels = [f"{label} ({w.rng.randrange(200)})" for label in labels]
    return f"<div><h4>{escape(entry.label)}</h4>{choices(w, w.rng.choice(['checkbox'] * 5 + ['switch']), labels)}</div>"


def row_actions(w: Widgets) -> str:
    """The same markup goes into every row."""
    verbs = w.rng.sample([*ROW_VERBS, w.content.label("button")], w.rng.randint(1, 2))
    return w.rng.choice([
        w.icons(w.rng.sample(ROW_ICONS, w.rng.randint(1, 3))),
        box("inline", map(w.button, verbs)),
        w.rng.choice([" ", " | ", " &nbsp; "]).join(map(w.link, verbs)),
    ])  # fmt: skip


def table(w: Widgets) -> str:
    pick, content = w.rng.choice, w.content
    title, key = content.key_column()
    linked = w.chance(0.5)
    columns: list[tuple[str, Any]] = [(title, lambda: w.link(key()) if linked else escape(key()))]
    for _ in range(w.rng.randint(1, 4)):
        name, value = content.column()
        entry = content.entry(pick(["field", "select"]))
        columns.append(pick([
            *[(name, value)] * 6,
            (name, lambda value=value: f'<span class="z-badge">{value()}</span>'),
            (name, lambda value=value: w.link(value())),
            (entry.label, partial(w.field, entry, width=pick(["70px", "130px"]))),
            (content.label("tab"), partial(w.toggle, pick(["checkbox", "switch"]))),
            (name, partial(w.glyph, pick(["check circle", "check", "close circle"]))),
        ]))  # fmt: skip
    if w.chance(0.18):
        kind = pick(["checkbox", "radio"])
        columns[1:] = [(name, partial(w.toggle, kind)) for name in content.question()[1]]
    elif w.chance(0.5):
        columns.insert(0, ("", partial(w.toggle, pick(["checkbox"] * 5 + ["radio"]))))
    if w.chance(0.65):
        actions = row_actions(w)
        columns.append((pick(["Actions", " "]), lambda: actions))
    sortable = w.chance(0.3)
    head = "".join(f"<th>{(w.link(n) if sortable and n.strip() else escape(n)) or cell()}</th>" for n, cell in columns)
    rows = some(w, 3, 12, lambda: "<tr>" + "".join(f"<td>{cell()}</td>" for _, cell in columns))
    style = f"white-space:nowrap;width:{pick(['100%', '100%', 'auto'])}"
    grid = f'<table class="{w.kit["table"]}" style="{style}"><tr>{head}</tr>{"".join(rows)}</table>'
    return box("stack", [filters(w) * w.chance(0.4), box("cell", [grid], "overflow:hidden"), pages(w) * w.chance(0.4)])


def filters(w: Widgets) -> str:
    def dropdown() -> str:
        entry = w.content.entry("select")
        if w.chance(0.3):
            inner = f"{escape(entry.label)} {w.glyph(w.rng.choice(['chevron down', 'caret down']))}"
            return box(
                "field z-inline",
                [inner],
                "justify-content:space-between;min-width:130px;border:1px solid #8888;padding:4px 8px",
                extra='role="combobox"',
            )
        if w.chance(0.5):
            return w.field(entry, placeholder=entry.label, width="170px")
        id_ = w.new_id()
        return box("inline", [f'<label for="{id_}">{escape(entry.label)}:</label>', w.field(entry, id_, "140px")])

    return box("row", [w.search() * w.chance(0.6), *some(w, 0, 3, dropdown), *some(w, 0, 2, w.button)])


def pages(w: Widgets) -> str:
    make: Any = w.rng.choice([w.link, partial(w.button, tone=w.kit["tones"][0])])
    ends = [w.icons([f"chevron {side}"]) for side in ("left", "right")]
    before, after = ends if w.chance(0.5) else (make("Previous"), make("Next"))
    return box("row", [before, *(make(str(n)) for n in range(1, w.rng.randint(3, 8))), after])


def cards(w: Widgets) -> str:
    key, detail, actions = w.content.key_column()[1], w.content.column()[1], row_actions(w)
    pictured, linked, across = w.chance(0.4), w.chance(0.6), w.chance(0.5)

    def card() -> str:
        title = f"<h4>{w.link(key()) if linked else escape(key())}</h4>"
        text = box(
            "cell", [title, f"<div>{detail()}</div>", f'<div class="z-hint">{w.content.sentence()}</div>'], "flex:1"
        )
        photo = w.photo("100%" if across else "70px", 110 if across else 60) * pictured
        return box(f"card z-{'stack' if across else 'row'}", [photo, text, f"<div>{actions}</div>"], tag="article")

    return box("columns" if across else "stack", some(w, 2, 4, card))


def listing(w: Widgets) -> str:
    key, actions = w.content.key_column()[1], row_actions(w) * w.chance(0.7)
    lead: Any = w.rng.choice(
        [partial(w.toggle, "checkbox"), lambda text: f"{w.glyph()} {w.link(text)}", w.link, escape]
    )
    style = (
        f"padding:{w.skin.gap // 2}px;justify-content:space-between;border-bottom:{w.rng.randrange(2)}px solid #8884"
    )
    rows = some(w, 3, 8, lambda: box("row", [f"<span>{lead(key())}</span><span>{actions}</span>"], style, "li"))
    return box("cell", [heading(w), *rows])


def toolbar(w: Widgets) -> str:
    names = [concept.name for concept in written_concepts()]
    # Neighbours in the bank go together, like the buttons of an editor or a player.
    start = w.rng.randrange(len(names) - 16)
    related = w.rng.sample(names[start : start + 16], w.rng.randint(3, 12))
    concepts = dict.fromkeys([*related, *some(w, 1, 5, w.concept)])
    extra = w.field(w.content.entry("select"), width="120px") * w.chance(0.25) + w.button() * w.chance(0.25)
    style = w.rng.choice(["", "background:#8882;padding:3px", "border:1px solid #8885;padding:2px"])
    return box("row", [w.icons(list(concepts)), extra], f"overflow:hidden;{style}", extra='role="toolbar"')


def editor(w: Widgets) -> str:
    return box("stack", [toolbar(w), w.field(w.content.entry("area"), width="100%"), buttons(w)], "gap:4px")


def prose(w: Widgets) -> str:
    def paragraph() -> str:
        return f"<p>{' '.join(some(w, 2, 6, lambda: w.link() if w.chance(0.3) else w.content.sentence()))}</p>"

    code = f'<pre style="background:#8882;padding:8px">{w.content.words(2, 4).replace(" ", "_")} = {{"{w.content.words(1, 1)}": 42}}</pre>'
    return box("cell", [heading(w, 2), *some(w, 1, 2, paragraph), code * w.chance(0.2)])


def links(w: Widgets) -> str:
    def group() -> str:
        items = some(w, 2, 6, lambda: f"<li>{w.link(w.content.label('link', 'tab'))}</li>")
        return f'<div>{heading(w, 4)}<ul style="{w.rng.choice(["", "list-style:none;padding:0"])}">{"".join(items)}</ul></div>'

    if w.chance(0.3):
        return f"<p>{w.rng.choice([' | ', ' / ', ' · ', ' › ', ' &nbsp; ']).join(some(w, 2, 6, w.link))}</p>"
    return box("columns", some(w, 1, 4, group))


def accordion(w: Widgets) -> str:
    arrow = w.glyph(w.rng.choice(["chevron down", "chevron right", "plus"]))
    style = "justify-content:space-between;padding:8px;border:1px solid #8886"
    bars = some(w, 2, 4, lambda: box("row", [escape(w.content.label("tab")), arrow], style, extra='role="button"'))
    return box("stack", bars)


def figures(w: Widgets) -> str:
    def figure() -> str:
        name, value = w.content.column()
        bar = w.rng.choice([
            f'<progress value="{w.rng.random()}" style="width:100%"></progress>',
            f'<div role="progressbar" style="height:9px;border-radius:5px;background:linear-gradient(90deg,{w.skin.accent} {w.rng.randrange(90)}%,#8883 0)"></div>',
            '<input type="range">', w.glyph(side=32), "",
        ])  # fmt: skip
        return box(
            "card", [f'<div class="z-hint">{escape(name)}</div><div style="font-size:1.6em">{value()}</div>{bar}']
        )

    return box("columns", some(w, 2, 4, figure))


def notice(w: Widgets) -> str:
    tint = f"justify-content:space-between;padding:10px;background:{w.rng.choice(['#f003', '#0a03', '#08f3', '#fc04'])}"
    return box("row", [f"<span>{w.content.sentence()} {w.link() * w.chance(0.5)}</span>", w.icons(["close"])], tint)


def hero(w: Widgets) -> str:
    shade = f"#000{w.rng.randint(2, 8)}"
    style = f"padding:40px;color:#fff;--link:#fff;background:linear-gradient({shade},{shade}),url({w.photo_address()}) center/cover"
    title = f'<div style="font-size:{w.rng.randint(26, 64)}px;line-height:1.15">{w.content.title()}</div>'
    return box("stack", [title, w.content.sentence(), w.rng.choice([buttons, filters])(w)], style)


BLOCKS: dict[Callable[[Widgets], str], float] = {
    form: 9, options: 3.5, table: 4.5, cards: 1.5, listing: 1.5, toolbar: 1.5, editor: 1, prose: 1.5,
    links: 1.2, Widgets.tabs: 2, filters: 1.5, buttons: 1, accordion: 0.5, figures: 0.6,
    notice: 0.5, hero: 0.6,
}  # fmt: skip


def random_block(w: Widgets) -> str:
    (make,) = w.rng.choices(list(BLOCKS), list(BLOCKS.values()))
    return box("card" if w.chance(0.25) else "cell", [make(w)])
