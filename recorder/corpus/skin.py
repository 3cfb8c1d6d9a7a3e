"""Invents a design system: colours, density, and the look of each control."""

import colorsys
import random
from urllib.parse import quote

from sic.recorder.corpus.views import random_font


def colour(hue: float, light: float, saturation: float) -> str:
    return "#" + bytes(round(c * 255) for c in colorsys.hls_to_rgb(hue, light, saturation)).hex()


def _picture(path: str, stroke: str, fill: str = "none") -> str:
    svg = (
        f"<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'><path d='{path}' "
        f"fill='{fill}' stroke='{stroke}' stroke-width='2'/></svg>"
    )
    return f'url("data:image/svg+xml,{quote(svg)}")'


class Skin:
    def __init__(self, rng: random.Random, for_library: bool) -> None:
        self.rng, self.pick = rng, rng.choice
        self.for_library = for_library
        self.dark = not for_library and rng.random() < 0.24
        self.hue = self.pick([rng.uniform(0.53, 0.66), rng.random()])
        self.size = self.pick([11, 12, 13, 13, 13, 14, 14, 14, 15, 16, 16, 16, 18])
        self.radius = self.pick([0, 0, 2, 3, 4, 4, 6, 8, 10])
        self.gap = self.pick([4, 6, 8, 10, 12, 16, 20])
        self.height = round(self.size * rng.uniform(1.65, 2.9))
        self.paper = self.shade(self.pick([0, 0, 0, 0, 0.02, 0.04]))
        self.panel = self.shade(rng.uniform(0.025, 0.09))
        self.line = self.shade(self.pick([0.12, 0.16, 0.2, 0.25, 0.35, 0.55]))
        self.ink = self.shade(rng.uniform(0.68, 1))
        self.accent = colour(self.hue, rng.uniform(0.3, 0.58), rng.uniform(0.4, 1))
        self.link = colour(self.hue, rng.uniform(0.28, 0.45) + 0.35 * self.dark, rng.uniform(0.35, 1))

    def shade(self, depth: float) -> str:
        """From the paper's colour (0) to the ink's (1)."""
        light = self.rng.uniform(0.06, 0.12) + depth * 0.87 if self.dark else 1 - depth
        return colour(self.hue, light, self.pick([0, 0, 0.1, 0.25]))

    def bar(self) -> str:
        """Colours for a header or side bar, and for the links and icons on it."""
        deep = colour(self.pick([self.hue, self.rng.random()]), self.rng.uniform(0.1, 0.4), self.rng.random())
        if self.rng.random() < 0.4:
            return f"background:{deep};color:{self.pick(['#fff', '#ddd'])};--link:{self.pick(['#fff', '#fe9'])}"
        return f"background:{self.pick([self.paper, self.panel])};color:{self.ink}"

    def css(self) -> str:
        parts = self._layout, self._fields, self._buttons, self._toggles, self._navigation, self._tables
        return ("" if self.for_library else self._page()) + "".join(part() for part in parts)

    def _page(self) -> str:
        pick = self.pick
        family, faces = random_font(self.rng)
        return f"""{faces}
        :root{{color-scheme:{"dark" if self.dark else "light"}}}
        body{{font:{self.size}px/{pick(["normal", 1.3, 1.5, 1.6])} '{family}';
          background:{self.paper};color:{self.ink};--link:{self.link}}}
        a{{color:var(--link);text-decoration:{pick(["none", "none", "underline"])};
          font-weight:{pick(["inherit", "inherit", 600])}}}
        h1,h2,h3,h4{{margin:{self.gap}px 0;font-weight:{pick([300, 400, 600, 700, 700])};
          color:{pick(["inherit", "inherit", self.link])}}}
        h3{{{
            pick(
                [
                    "",
                    "",
                    "",
                    f"background:{self.accent};color:#fff;padding:6px 10px;font-size:1em",
                    f"border-bottom:1px solid {self.line}",
                    "text-transform:uppercase;font-size:.9em",
                ]
            )
        }}}"""

    def _layout(self) -> str:
        pick, gap = self.pick, self.gap
        frame = pick([f"border:1px solid {self.line}", "box-shadow:0 1px 4px #0004", "background:#8881"])
        return f"""
        *{{box-sizing:border-box}} body{{margin:0!important;max-width:none!important;padding:0!important}}
        .z-row,.z-inline{{display:flex;gap:{gap}px;align-items:center}} .z-row{{flex-wrap:wrap}}
        .z-inline{{display:inline-flex;gap:6px}} .z-stack{{display:flex;flex-direction:column;gap:{gap}px}}
        .z-columns{{display:flex;gap:{gap * 2}px;align-items:flex-start}} .z-columns>*{{flex:1;min-width:0}}
        .z-card{{padding:{gap + 4}px;border-radius:{self.radius}px;{frame}}}
        .z-float{{position:fixed;z-index:50;background:Canvas;box-shadow:0 3px 14px #0006;
          {"" if self.for_library else f"background:{self.paper};"}padding:{gap + 6}px;border-radius:{self.radius}px}}
        .z-label{{font-weight:{pick([400, 400, 600, 700])};font-size:{pick([1, 1, 0.9])}em}}
        .z-hint{{font-size:.85em;opacity:.7}}
        .z-badge{{padding:1px 8px;border-radius:{pick([3, 12])}px;background:#8883;font-size:.85em}}
        .z-glyph{{display:inline-block;vertical-align:middle;flex:none;line-height:0}}
        .z-glyph svg{{width:100%;height:100%}}
        .z-icon{{display:inline-flex;align-items:center;justify-content:center;flex:none;cursor:pointer}}"""

    def _fields(self) -> str:
        pick, line = self.pick, self.line
        if self.rng.random() < 0.14:
            return f".z-field{{{pick(['', 'font:inherit', 'padding:3px'])}}}"
        outline = f"border:1px solid {line};background:{pick([self.paper, self.shade(0), self.panel])}"
        look = pick([
            *[outline] * 6,
            *[f"border:0;background:{self.shade(self.rng.uniform(0.05, 0.12))}"] * 2,
            f"border:0;border-bottom:1px solid {self.shade(0.4)};background:{pick(['none', self.panel])};border-radius:0",
            f"{outline};box-shadow:inset 0 1px 3px #0002",
            f"border:2px solid {pick([line, self.ink, self.accent])};background:{self.paper}",
            f"{outline};border-radius:{self.height // 2}px",
        ])  # fmt: skip
        arrow = pick([_picture("M3 6l5 5 5-5", self.ink), _picture("M3 6h10l-5 6z", "none", self.ink)])
        drawn = (
            f"appearance:none;background-image:{arrow};background-repeat:no-repeat;"
            f"background-position:right {pick([6, 10, 14])}px center;background-size:{pick([11, 14, 16])}px;padding-right:32px"
        )
        return f"""
        .z-field{{font:inherit;color:{self.ink};height:{self.height}px;padding:0 {pick([3, 6, 10, 12])}px;
          border-radius:{self.radius}px;{look}}}
        textarea.z-field,select.z-field[size]{{height:auto;padding:6px;border-radius:{self.radius}px;resize:{pick(["both", "none"])}}}
        select.z-field:not([size]){{{pick(["", drawn])}}} .z-field:disabled{{opacity:.6}}
        .z-field:focus{{outline:{pick([1, 2])}px solid {self.accent}}}"""

    def _buttons(self) -> str:
        pick = self.pick
        if self.rng.random() < 0.1:
            return ""
        quiet = pick([
            f"background:{self.paper};border:1px solid {self.line};color:{self.ink}",
            f"background:{self.shade(0.12)};border:0;color:{self.ink}",
            f"background:none;border:{pick([1, 2])}px solid {self.link};color:{self.link}",
            f"background:linear-gradient({self.shade(0)},{self.shade(0.14)});border:1px solid {self.line};color:{self.ink}",
            f"background:{self.accent};border:0;color:#fff",
        ])  # fmt: skip
        tones = {"primary": self.accent, "danger": "#d33", "success": "#2a9d4b", "warning": "#e8861a"}
        return f"""
        .z-button{{font:inherit;font-weight:{pick([400, 500, 700])};white-space:nowrap;
          height:{self.height + pick([-3, 0, 0, 6])}px;padding:0 {pick([6, 10, 14, 18, 28])}px;
          border-radius:{pick([self.radius] * 4 + [30])}px;{quiet};
          {pick(["", "", "", "text-transform:uppercase;font-size:.88em", "box-shadow:0 1px 3px #0005"])}}}
        .z-button:disabled{{opacity:.5}} .z-button.z-ghost{{background:none;border:0;box-shadow:none;color:{self.link}}}
        """ + "".join(f".z-button.z-{name}{{background:{tone};border:0;color:#fff}}" for name, tone in tones.items())

    def _toggles(self) -> str:
        pick, accent = self.pick, self.accent
        side, track = pick([13, 14, 16, 16, 18, 20, 24]), pick([14, 16, 18, 20, 24])
        edge = f"{pick([1, 1, 2])}px solid {self.shade(pick([0.22, 0.3, 0.45, 0.7]))}"
        tick = pick(
            [f"{accent} {_picture('M3 8l3.5 4L13 4', '#fff')};border-color:{accent}"] * 3
            + [_picture("M3 8l3.5 4L13 4", self.link)]
        )
        dot = pick([
            f"border:{side * 0.3}px solid {accent};background:#fff",
            f"border-color:{accent};background:radial-gradient(circle,{accent} 42%,transparent 48%)",
        ])  # fmt: skip
        drawn = f"""
        .z-choice input{{appearance:none;width:{side}px;height:{side}px;border:{edge};
          border-radius:{min(self.radius, 4)}px;background:{pick([self.paper, self.paper, self.panel])}}}
        .z-choice input:checked{{background:{tick}}} .z-choice input[type=radio]{{border-radius:50%}}
        .z-choice input[type=radio]:checked{{{dot}}}"""
        native = pick(["", "", f".z-choice input{{accent-color:{accent};width:{side}px;height:{side}px}}"])
        knob = f"radial-gradient(circle closest-side,#fff {pick([65, 80])}%,transparent 88%) no-repeat"
        return f"""{pick([drawn, native])}
        .z-choice{{display:inline-flex;align-items:center;gap:{pick([3, 5, 8, 8, 12])}px}}
        .z-choice input{{flex:none;margin:0}} .z-choice span:empty{{display:none}}
        .z-choice input.z-switch{{appearance:none;border:0;height:{track}px;width:{round(track * 1.9)}px;
          border-radius:{track}px;background:{knob} 0/{track}px {self.shade(0.28)}}}
        .z-choice input.z-switch:checked{{background:{knob} 100%/{track}px {accent}}}"""

    def _navigation(self) -> str:
        pick, accent = self.pick, self.accent
        tab, active = pick([
            ("", f"box-shadow:0 2px {accent};color:{self.link}"),
            ("", f"box-shadow:0 3px {accent};font-weight:700"),
            (f"border-radius:{self.radius}px", f"background:{accent};color:#fff"),
            (f"border:1px solid {self.line};background:#8882", "background:none;border-bottom-color:transparent"),
        ])  # fmt: skip
        return f"""
        .z-tabs{{display:flex;flex-wrap:wrap;gap:{pick([0, 2, 8, 16])}px;border-bottom:{pick([0, 1])}px solid #8885}}
        .z-tab{{padding:{pick([4, 8, 10])}px {pick([6, 12, 16])}px;color:inherit;text-decoration:none;{tab}}}
        .z-tab.z-active{{{active}}}
        .z-top a.z-entry{{padding:{pick([0, 4, 8, 12, 18])}px {pick([0, 6, 10, 16])}px;
          {pick(["", "", "font-weight:600", "text-transform:uppercase;font-size:.9em;letter-spacing:.5px"])}}}
        a.z-entry{{color:{pick(["inherit", "inherit", "var(--link,inherit)"])};text-decoration:none;
          display:flex;gap:8px;align-items:center;white-space:nowrap}}
        .z-side a.z-entry{{padding:{pick([2, 4, 6, 8, 11])}px {pick([8, 14])}px;
          {pick(["", "", "border-bottom:1px solid #8883", f"border-radius:{self.radius}px"])}}}
        a.z-entry.z-active{{{pick(["background:#8883", f"background:{accent};color:#fff", "font-weight:700"])}}}"""

    def _tables(self) -> str:
        pick = self.pick
        return f"""
        .z-table{{border-collapse:collapse}}
        .z-table :is(td,th){{padding:{pick([1, 3, 5, 8, 11])}px {pick([4, 8, 12])}px;text-align:left;
          {pick(["border-bottom", "border-bottom", "border"])}:{pick([1, 1, 0])}px solid #8885}}
        .z-table th{{{pick(["", "background:#8882", "text-transform:uppercase;font-size:.85em;background:#8881"])}}}
        .z-table tr:nth-child(even){{{pick(["", "background:#8881"])}}}"""
