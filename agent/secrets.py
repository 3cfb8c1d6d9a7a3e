"""Named values for steps, and keeping the secret ones out of everything that is stored or shown."""

import io
import os
import re
from collections.abc import Mapping
from urllib.parse import quote, quote_plus

from PIL import Image, ImageDraw

from sic.agent.errors import StepError
from sic.grounding.boxes import Box
from sic.grounding.images import decode

MASK = "•••"
Line = tuple[str, Box]


class Values:
    def __init__(self, secrets: Mapping[str, str]) -> None:
        self._named = {name: str(value) for name, value in secrets.items()}
        self.secrets = {value for value in self._named.values() if value.strip()}

    def remember(self, name: str, value: str) -> None:
        self._named[name] = value

    def hide(self, value: str) -> None:
        if value.strip():
            self.secrets.add(value)

    def fill(self, text: str) -> str:
        """Puts in each {name}. Doubled braces stand for themselves."""

        def value_of(match: re.Match[str]) -> str:
            if match[1] is None:
                return match[0][1:-1]
            if match[1] not in self._named:
                known = ", ".join(self._named) or "none"
                raise StepError(f"There is no secret or value named {match[0]}. Known names: {known}.")
            return self._named[match[1]]

        return re.sub(r"\{\{\w+\}\}|\{([^\W\d]\w*)\}", value_of, text)

    def scrub(self, text: str) -> str:
        forms = {
            form for s in self.secrets for form in (s, " ".join(s.split()), quote(s), quote(s, safe=""), quote_plus(s))
        }
        pattern = "|".join(map(re.escape, sorted(forms, key=len, reverse=True)))
        return re.sub(pattern, MASK, text, flags=re.IGNORECASE) if forms else text

    def exposed(self, lines: list[Line]) -> list[Box]:
        """The lines that show a secret, or a part of one that wraps."""
        squeezed = ["".join(text.lower().split()) for text, _ in lines]
        owners = [index for index, text in enumerate(squeezed) for _ in text]
        page = "".join(squeezed)
        spans = (m.span() for s in self.secrets for m in re.finditer(re.escape("".join(s.lower().split())), page))
        return [lines[index][1] for index in sorted({i for start, end in spans for i in owners[start:end]})]


def from_environment() -> dict[str, str]:
    """SIC_SECRET_PASSWORD is {password}."""
    prefix = "SIC_SECRET_"
    return {name.removeprefix(prefix).lower(): value for name, value in os.environ.items() if name.startswith(prefix)}


def masked(image: bytes, boxes: list[Box]) -> bytes:
    if not boxes:
        return image
    picture = Image.fromarray(decode(image))
    for x1, y1, x2, y2 in boxes:
        margin = max(y2 - y1, 0) * 0.2
        ImageDraw.Draw(picture).rectangle(
            (x1 - margin, y1 - margin, max(x1, x2) + margin, max(y1, y2) + margin), "#555555"
        )
    buffer = io.BytesIO()
    picture.save(buffer, "PNG", compress_level=1)
    return buffer.getvalue()
