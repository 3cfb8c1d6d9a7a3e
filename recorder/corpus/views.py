"""Window sizes, zooms and fonts that pages are seen with."""

import random

from sic.grounding.training import npm

WINDOWS = [(1280, 720)] * 5 + [(1366, 768), (1440, 900), (1440, 900), (1920, 1080), (1024, 768)]
PHONES = [(390, 844), (412, 780), (768, 1024)]
SCALES = [1.0] * 14 + [0.8, 0.9, 1.1, 1.25, 1.5, 2.0]
SYSTEM_FONTS = [
    *["Liberation Sans"] * 6, *["DejaVu Sans", "Roboto", "Noto Sans", "Open Sans"] * 2,
    "Lato", "Inter", "Carlito", "Cantarell", "Liberation Serif", "DejaVu Serif",
]  # fmt: skip


def random_window(rng: random.Random) -> tuple[int, int, float]:
    width, height = rng.choice(PHONES if rng.random() < 0.04 else WINDOWS)
    return width, height, rng.choice(SCALES) if width < 1900 else 1.0


def random_font(rng: random.Random) -> tuple[str, str]:
    """A family, and the CSS that loads it."""
    if rng.random() < 0.6:
        return rng.choice(SYSTEM_FONTS), ""
    family = rng.choice(npm.names("@fontsource/"))
    faces = (
        f"@font-face{{font-family:'{family}';font-weight:{path.stem.split('-')[-2]};src:url({path.as_uri()})}}"
        for path in npm.font_files(family)
        if "italic" not in path.name
    )
    return family, "".join(faces)
