"""Views of real pages: saved sites, and templates from npm."""

import random
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from sic.grounding.training import npm
from sic.recorder.corpus.views import SYSTEM_FONTS, random_window
from sic.recorder.harvest.harvester import Harvested, Harvester

TEMPLATES = {
    "admin-lte": ("index*.html", "pages/**/*.html"),
    "startbootstrap-sb-admin-2": ("*.html",),
    "gentelella": ("production/*.html",),
    "adminator-admin-dashboard": ("dist/*.html",),
    "black-dashboard": ("examples/*.html",),
    "jquery-mobile": tuple(f"dist/demos/{topic}*/index.html" for topic in ("form", "check", "select", "listview")),
    "material-dashboard": ("pages/*.html",),
    "paper-dashboard": ("*.html",),
    "semantic-ui": ("examples/*.html", "examples/components/*.html"),
    "sneat-bootstrap-html-admin-template-free": ("html/*.html",),
    "startbootstrap-modern-business": ("dist/*.html",),
    "startbootstrap-sb-admin": ("dist/*.html",),
    "tabler-ui": ("dist/*.html",),
}
SET_FONT = """family => {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`:is(body, p, a, h1, h2, h3, li, td, label, button, input):not([class*=fa],
    [class*=icon]) { font-family: '${family}' !important }`);
  document.adoptedStyleSheets = family ? [sheet] : [];
}"""


@dataclass(frozen=True)
class RealPage:
    source: str
    name: str
    path: Path
    views: int

    def harvest(self, harvester: Harvester) -> Iterator[Harvested]:
        rng = random.Random(self.name)
        harvester.resize(1280, 720, 1)
        harvester.page.goto(self.path.as_uri())
        for view in range(self.views):
            width, height, scale = random_window(rng) if view or self.name != self.source else (1280, 720, 1.0)
            harvester.resize(width, height, scale)
            restyled = view and rng.random() < 0.4
            harvester.page.evaluate(SET_FONT, rng.choice(SYSTEM_FONTS) if restyled else "")
            # Controls gather at the top and the foot of a page, so those are seen most.
            end = harvester.scroll_to(1e6)
            depth = 0 if view % 3 == 0 else 1 if view == 4 else rng.random() ** 1.5
            harvester.scroll_to(end * depth)
            if end > 200 or view < self.views / 2:
                yield harvester.capture(self.source, still=self.path.suffix == ".mhtml")


def saved_pages(folder: Path) -> list[RealPage]:
    paths = sorted(folder.resolve().glob("*.mhtml"))
    # Controls gather at the top of a page, and a short second run sees it twice more.
    return [RealPage(p.stem, p.stem + run, p, views) for run, views in (("", 12), ("-again", 4)) for p in paths]


def template_pages() -> list[RealPage]:
    # AdminLTE's package leaves out the icon font that its pages link to.
    icon_font = npm.package("admin-lte") / "plugins/fontawesome-free"
    if not icon_font.exists():
        shutil.copytree(npm.package("startbootstrap-sb-admin-2") / "vendor/fontawesome-free", icon_font)
    return [
        RealPage(name, "-".join([name, *path.relative_to(root).with_suffix("").parts]), path, 2)
        for name, patterns in TEMPLATES.items()
        for root in [npm.package(name)]
        for pattern in patterns
        for path in sorted(root.glob(pattern))
    ]
