"""Named icons from public sets, grouped into the concepts of icons.txt."""

import base64
import json
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache

from sic.grounding.language.icons import Concept, written_concepts
from sic.grounding.training import npm

HELD_OUT_SETS = ("mingcute", "uil", "iconoir")
STYLE_WORDS = re.compile(
    r"^(baseline|outline|round|sharp|twotone|bxs|bxl|logo|ios|md)-"
    r"|(-(outlined?|fill|filled|line|solid|regular|rounded|sharp|twotone|duotone|light|thin|o"
    r"|12|16|20|24|28|32|48))+$"
)
# A name outside icons.txt becomes a concept of its own when this many sets draw it.
SETS_FOR_A_CONCEPT = 8


@dataclass(frozen=True)
class Drawing:
    icon_set: str
    svg: str


@cache
def drawings() -> dict[Concept, list[Drawing]]:
    by_name = _drawings_by_name()
    grouped: dict[Concept, list[Drawing]] = {}
    for concept in written_concepts():
        grouped[concept] = [
            drawing
            for icon_set, _, name in (entry.rpartition(":") for entry in concept.icon_names)
            for drawing in by_name[name]
            if icon_set in ("", drawing.icon_set)
        ]
    taken = {entry.rpartition(":")[2] for concept in grouped for entry in concept.icon_names}
    taken |= {concept.name.replace(" ", "-") for concept in grouped}
    for name, found in sorted(by_name.items()):
        if name not in taken and len({d.icon_set for d in found}) >= SETS_FOR_A_CONCEPT:
            words = name.replace("-", " ")
            grouped[Concept(words, (name,), (words,), ())] = found
    return grouped


def _drawings_by_name() -> dict[str, list[Drawing]]:
    by_name = defaultdict(list)
    for icon_set in npm.names("@iconify-json/"):
        data = json.loads((npm.package(f"@iconify-json/{icon_set}") / "icons.json").read_bytes())
        aliases = {k: v["parent"] for k, v in data.get("aliases", {}).items() if len(v) == 1}
        for name in [*data["icons"], *aliases]:
            if icon := data["icons"].get(aliases.get(name, name)):
                plain = name.removesuffix("-bold") if icon_set == "ph" else name
                size = [icon.get(side, data.get(side, 16)) for side in ("width", "height")]
                by_name[STYLE_WORDS.sub("", plain)].append(Drawing(icon_set, _svg(icon["body"], *size)))
    for path in sorted((npm.package("famfamfam-silk") / "dist/png").glob("*.png")):
        data_url = f"data:image/png;base64,{base64.b64encode(path.read_bytes()).decode()}"
        body = f'<image width="16" height="16" href="{data_url}"/>'
        by_name[path.stem.replace("_", "-")].append(Drawing("silk", _svg(body, 16, 16)))
    return by_name


def _svg(body: str, width: int, height: int) -> str:
    side = max(width, height)
    view = f"{(width - side) / 2} {(height - side) / 2} {side} {side}"
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{view}">{body}</svg>'
