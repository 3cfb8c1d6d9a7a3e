"""Draws lines of made-up text in many fonts, for the quick reader."""

import io
import random
import re
import string
from functools import cache, lru_cache, partial
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from sic.grounding.perception.ink import Pixels, crop_line
from sic.grounding.perception.reader import ALPHABET, UNKNOWN
from sic.grounding.training import npm
from sic.grounding.training.vocabulary import random_word

SYSTEM_FONTS = Path("/usr/share/fonts")
SYSTEM_FAMILIES = r"Liberation|DejaVuS|Roboto-|OpenSans-|Lato-|Inter-|Carlito|Caladea|NotoSans-"
OTHER_SCRIPTS = "бвгджзийклмптфцчшщыэюяБГДЖЗИЛПФЦЧШЯαβγδεζηθλμξπστφψωابتجدرسصعفقلمنهوłşğčřž✓★▾"
NUMBER_SHAPES = [
    *("9", "99", "999", "9999", "99999", "#9999", "9,999", "99.99", "$99.99", "€9,999.99", "99%"),
    *("2099-99-99", "99/99/2099", "99:99", "(999) 999-9999", "AA-9999", "v9.9.99", "(9)", "A9A9"),
]


@cache
def _fonts() -> tuple[list[Path], list[Path]]:
    system = [p for p in sorted(SYSTEM_FONTS.rglob("*.?tf")) if re.match(SYSTEM_FAMILIES, p.name)]
    common = [p for p in system if not re.search("Hair|Thin|Black|Light|Heavy", p.name)]
    upright = [p for p in common if not re.search("Italic|Oblique", p.name)]
    arial = [p for p in upright if p.name.startswith("LiberationSans-")]
    web = [path for family in npm.names("@fontsource/") for path in npm.font_files(family)]
    return [*common, *upright * 3, *arial * 20, *web], [p for p in common if "DejaVuSans." in p.name]


@lru_cache(6000)
def _font(path: Path, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)


def _token(rng: random.Random) -> str:
    word = partial(random_word, rng)

    roll = rng.random()
    if roll < 0.14:
        pools = {"9": string.digits, "A": string.ascii_uppercase}
        return "".join(rng.choice(pools.get(mark, mark)) for mark in rng.choice(NUMBER_SHAPES))
    if roll < 0.21:
        pool = rng.choice([string.ascii_letters, string.ascii_letters, ALPHABET[3:-2]])
        return "".join(rng.choices(pool, k=rng.randint(1, 7)))
    if roll < 0.26:
        return word() + rng.choice("@._/-") + rng.choice([word(), word().title()])
    if roll < 0.36:
        return rng.choice(["{}:", "{},", "{}.", "({})", "{} *", "{}?", "{}...", "{}'s", "& {}"]).format(word())
    return word()


def draw_line(rng: random.Random) -> tuple[Pixels, str]:
    """A grey crop as the detector might cut it, and its text."""
    fonts, wide_fonts = _fonts()
    text = " ".join(_token(rng) for _ in range(rng.choice([1, 1, 2, 2, 3])))
    text = rng.choice([text, text, text.title(), text[0].upper() + text[1:], text.upper()])
    if rng.random() < 0.03:
        fonts = wide_fonts
        text = "".join(rng.choices(OTHER_SCRIPTS + "→← aeo", k=rng.randint(1, 8))).strip() or "→"
    size = rng.choice([10, 11, 12, 12, 13, 13, 14, 14, 15, 16, 16, 18, 22, 28])
    font = _font(rng.choice(fonts), size)
    tracking = size * rng.uniform(0.04, 0.22) * (rng.random() < (0.25 if text.isupper() else 0.03))
    width, baseline = font.getlength(text) + tracking * (len(text) - 1), round(size * 1.5)
    paper = rng.randrange(256)
    colour = (paper + rng.randint(70, 186)) % 256
    canvas = Image.new("L", (round(width) + 2 * size, round(size * 2.2)), paper)
    pen = ImageDraw.Draw(canvas)
    for at, piece in enumerate(text if tracking else [text]):
        pen.text((size + font.getlength(text[:at]) + at * tracking, baseline), piece, colour, font, anchor="ls")
    if rng.random() < 0.1:
        pen.line((size, baseline + 1 + size // 15, size + width, baseline + 1 + size // 15), colour)
    if rng.random() < 0.08:
        buffer = io.BytesIO()
        canvas.save(buffer, "JPEG", quality=rng.randint(50, 90))
        canvas = Image.open(buffer).convert("L")
    left, right = size * rng.uniform(0.8, 1.15), size * rng.uniform(0.85, 1.2) + width
    box = left, baseline - size * rng.uniform(0.8, 1.15), right, baseline + size * rng.uniform(0.15, 0.4)
    return crop_line(np.asarray(canvas), box), text


def spell(text: str) -> list[int]:
    """The reader's symbols for `text`, with typographic marks made plain."""
    plain = text.translate(str.maketrans("‘’“”–—−·", "''\"\"---•"))
    known = re.sub(f"[^{re.escape(ALPHABET[2:])}]+", UNKNOWN, plain)
    return [ALPHABET.index(character) for character in known]
