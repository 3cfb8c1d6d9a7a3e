"""Whole generated pages: bars, a body of blocks, overlays, and sometimes a browser around it."""

import random
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from html import escape
from pathlib import Path

from sic.grounding.datasets.annotated import split_of
from sic.grounding.training import npm
from sic.recorder.corpus import blocks
from sic.recorder.corpus.blocks import box, some
from sic.recorder.corpus.context_blocks import CONTEXT_BLOCKS
from sic.recorder.corpus.rare_blocks import RARE_BLOCKS
from sic.recorder.corpus.skin import Skin
from sic.recorder.corpus.views import random_window
from sic.recorder.corpus.widgets import Widgets, kits
from sic.recorder.harvest.harvester import Harvested, Harvester

LIBRARY_SHARE = 0.36
# Pages from these seeds on are mostly made of rare blocks, and of blocks that need their context.
FIRST_RARE, FIRST_CONTEXT = 2100, 2600
HEADER_ICONS = [
    "search",
    "bell",
    "user",
    "user circle",
    "gear",
    "help",
    "cart",
    "globe",
    "moon",
    "sun",
    "kebab",
    "mail",
    "menu",
    "heart",
    "app launcher",
    "log out",
    "home",
    "contrast",
]
SOCIAL_ICONS = [
    "facebook",
    "twitter",
    "x logo",
    "instagram",
    "linkedin",
    "youtube",
    "github",
    "rss",
    "mail",
    "print",
    "share",
]
FILL = ".z-fill :is(input,select,textarea,.select){width:100%!important;margin:0}.z-left input{padding-left:34px!important}"


@dataclass(frozen=True)
class GeneratedPage:
    seed: int

    @property
    def name(self) -> str:
        return f"generated{self.seed}"

    def harvest(self, harvester: Harvester) -> Iterator[Harvested]:
        rng = random.Random(self.seed)
        libraries = [name for name, kit in kits().items() if kit["css"]] + ["bootswatch"] * 5
        library = rng.choice(libraries) if rng.random() < LIBRARY_SHARE else None
        source = library or self.name
        width, height, scale = random_window(rng)
        harvester.resize(width, height, scale)
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch, "page.html")
            special = CONTEXT_BLOCKS if self.seed >= FIRST_CONTEXT else RARE_BLOCKS * (self.seed >= FIRST_RARE)
            path.write_text(page(rng, library, split_of(source) != "train", width, special), encoding="utf-8")
            harvester.page.goto(path.as_uri())
            harvester.scroll_to(0)
            yield harvester.capture(source, still=True)
            if harvester.scroll_to(height * 0.95) > height * 0.6:
                yield harvester.capture(source, still=True)


def page(
    rng: random.Random, library: str | None, held_out: bool, width: int, special: list[Callable[[Widgets], str]]
) -> str:
    kit = kits()[library or "plain"]
    w = Widgets(rng, kit, Skin(rng, bool(library)), held_out)
    sheet = ""
    if library:
        path = rng.choice(sorted(npm.package(library).glob(rng.choice(kit["css"]))))
        sheet = f'<link rel="stylesheet" href="{path.as_uri()}">'
    wide = width > 900
    make_overlay = rng.choices([dialog, dropdown, banner, None], [10, 7, 4, 79])[0]
    overlay = make_overlay(w) if make_overlay else ""
    columns = rng.choice([1, 1, 2, 2, 3 if width > 1600 else 1]) if wide else 1

    def block() -> str:
        return box("cell", [rng.choice(special)(w)]) if special and w.chance(0.8) else blocks.random_block(w)

    stacks = [
        box("stack", some(w, 7, 8, block) if special else some(w, 3, 4, block), "gap:18px") for _ in range(columns)
    ]
    limit = rng.choice(["none", "none", "1100px", "720px" if columns == 1 else "1200px"])
    main = box(
        "stack",
        [blocks.heading(w, 1) * w.chance(0.4), box("columns", stacks)],
        f"flex:1;min-width:0;padding:16px;margin:0 auto;max-width:{limit}",
    )
    if w.chance(0.05):
        main = box(
            "card", [blocks.form(w, 4)], f"width:{rng.randint(300, 520)}px;margin:{rng.randint(20, 140)}px auto 300px"
        )
    middle = [side_bar(w) * (wide and w.chance(0.45)), main, side_panel(w) * (wide and w.chance(0.15))]
    body = (
        top_bar(w) * w.chance(0.8)
        + menu_bar(w) * w.chance(0.2)
        + box("cell", middle, "display:flex")
        + footer(w)
        + overlay
    )
    if wide and w.chance(0.04):
        body = in_browser(w, body)
    still = "*{transition:none!important;animation:none!important;caret-color:transparent}"
    return f'<!doctype html><meta charset="utf-8">{sheet}<style>{w.skin.css()}{FILL}{still}</style><body class="{kit["root"]}">{body}'


def _entries(w: Widgets, fewest: int, most: int, before: float = 0, after: float = 0) -> list[str]:
    glyphs, arrow = w.chance(before), w.glyph(w.rng.choice(["chevron down", "caret down"]), 12)

    def entry() -> str:
        text = f"{w.glyph() if glyphs else ''}{escape(w.content.label('tab', 'tab'))}{arrow * w.chance(after)}"
        return f'<a href="#" class="z-entry {"z-active" * w.chance(0.12)}">{text}</a>'

    return some(w, fewest, most, entry)


def top_bar(w: Widgets) -> str:
    pick = w.rng.choice
    logo = f'<b style="font-size:{pick([1.2, 1.6, 2])}em">{w.glyph(side=28) * w.chance(0.5)} {w.content.words(1, 1).title()}</b>'
    entries = box(
        "row z-top",
        _entries(w, 3, 7, 0.15, pick([0, 0, 0.6])),
        f"gap:0 {pick([10, 16, 28])}px;justify-content:start",
        "nav",
    )
    tools = [
        w.search() * w.chance(0.35),
        w.icons(w.rng.sample(pick([HEADER_ICONS, HEADER_ICONS, SOCIAL_ICONS]), w.rng.randint(0, 5))),
        *some(w, 0, 2, pick([w.button, w.link])),
    ]
    below = w.chance(0.3)
    parts = [w.icons(["menu"]) * w.chance(0.25), logo, entries * (not below), '<span style="flex:1"></span>', *tools]
    top = box("row", parts, f"padding:{pick([4, 8, 14])}px {pick([12, 40])}px;gap:16px;{w.skin.bar()}")
    return top + box("cell", [entries], f"padding:4px 20px;{w.skin.bar()}") * below


def menu_bar(w: Widgets) -> str:
    names = w.rng.sample(
        ["File", "Edit", "View", "Insert", "Format", "Tools", "Window", "Help", "Data", "Go"], w.rng.randint(4, 8)
    )
    items = (f'<span role="menuitem" style="padding:3px 8px">{name}</span>' for name in names)
    return box("row", items, "gap:0;border-bottom:1px solid #8885", extra='role="menubar"') + blocks.toolbar(w)


def side_bar(w: Widgets) -> str:
    style = f"flex:none;padding:{w.rng.choice([0, 8, 14])}px;gap:0;border-right:1px solid #8884;{w.skin.bar()}"
    if w.chance(0.15):
        rail = w.icons(list(dict.fromkeys(some(w, 4, 9, w.concept))), 14)
        return box("stack", [rail.replace('style="gap', 'style="flex-direction:column;padding:8px;gap', 1)], style)
    groups = some(w, 1, 3, lambda: blocks.heading(w, 4) * w.chance(0.5) + "".join(_entries(w, 3, 7, 0.55, 0.1)))
    return box(
        "stack z-side",
        groups,
        f"width:{w.rng.randint(170, 290)}px;overflow:hidden;justify-content:start;{style}",
        "nav",
    )


def side_panel(w: Widgets) -> str:
    parts = some(w, 2, 4, lambda: w.rng.choice([blocks.options, blocks.options, blocks.listing, blocks.filters])(w))
    return box("stack", parts, f"flex:none;width:260px;padding:12px;background:#8881;order:{w.rng.choice([-1, 1])}")


def footer(w: Widgets) -> str:
    social = w.icons(w.rng.sample(SOCIAL_ICONS, w.rng.randint(2, 6)))
    return box("stack", [blocks.links(w), social], f"padding:20px;{w.skin.bar()}", "footer")


def dialog(w: Widgets) -> str:
    title = box("row", [blocks.heading(w), w.icons(["close"]) * w.chance(0.8)], "justify-content:space-between")
    body = w.rng.choice([blocks.form(w, 4), blocks.options(w), f"<p>{w.content.sentence()}</p>"])
    answers = box(
        "row", [w.button("Cancel"), w.button(w.rng.choice(["OK", "Save", "Confirm", ""]))], "justify-content:end"
    )
    place = f"left:50%;top:{w.rng.randint(8, 28)}%;translate:-50%;width:{w.rng.randint(320, 640)}px"
    backdrop = f'<div style="position:fixed;inset:0;z-index:40;background:#000{w.rng.randint(4, 11):x}"></div>'
    return (
        backdrop
        + box("float z-stack", [title, body, answers], place, extra='role="dialog"')
        + "<style>body{height:100vh;overflow:hidden}</style>"
    )


def dropdown(w: Widgets) -> str:
    shortcuts, padding = w.chance(0.3), w.rng.choice([2, 4, 8])

    def item() -> str:
        keys = f'<span class="z-hint">Ctrl+{w.rng.choice("ABCKNSZ")}</span>' * (shortcuts and w.chance(0.5))
        style = f"padding:{padding}px 14px;gap:30px;justify-content:space-between;{'background:#8883' * w.chance(0.12)}"
        return box("row", [escape(w.content.label("button", "radio")), keys], style, extra='role="menuitem"')

    place = (
        f"position:absolute;left:{w.rng.randint(2, 70)}%;top:{w.rng.randint(30, 300)}px;padding:4px 0;min-width:180px"
    )
    return box("float", some(w, 3, 11, item), place)


def banner(w: Widgets) -> str:
    parts = [f"<span>{w.content.sentence()} {w.link()}</span>", blocks.buttons(w), w.icons(["close"])]
    return box(
        "float z-row",
        parts,
        w.rng.choice(["inset:auto 0 0", "inset:auto 20px 20px auto;width:380px"]),
        extra='role="dialog"',
    )


def in_browser(w: Widgets, body: str) -> str:
    address = f'<input value="https://{w.content.words(1, 1)}.example/{w.content.words(1, 1)}" style="flex:1;border:0;border-radius:14px;padding:5px 12px;background:#fff;color:#333;height:auto;margin:0">'
    tab = f'<span role="tab" style="background:#fff;padding:6px 30px 6px 12px;border-radius:8px 8px 0 0">{w.content.title()}</span>'
    controls = box("row", [w.icons(["arrow left", "arrow right", "refresh"]), address, w.icons(["star", "kebab"])])
    frame = box(
        "cell",
        [box("row", [tab, w.icons(["plus"])]), controls],
        "background:#dee1e6;color:#333;padding:5px;font:13px sans-serif",
    )
    window = box(
        "float",
        [frame, body],
        f"inset:{w.rng.randint(0, 50)}px {w.rng.randint(0, 110)}px;padding:0;overflow:hidden;contain:paint",
    )
    return f'<div style="position:fixed;inset:0;background:url({w.photo_address()}) center/cover"></div>{window}'
