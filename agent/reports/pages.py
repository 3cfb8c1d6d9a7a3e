"""Self-contained HTML pages, and the pictures in them."""

import base64
import io
from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader
from PIL import Image, ImageDraw, ImageFont

from sic.grounding.boxes import Box
from sic.grounding.screen import Answer

FOUND, CANDIDATE, TRUTH = "#d6336c", "#e8890c", "#12a150"
TEMPLATES = Path(__file__).with_name("templates")
Mark = tuple[Box, str, str]


def marks_for(answer: Answer) -> list[Mark]:
    if answer.target:
        return [(answer.target.bbox, FOUND, "")]
    return [(c.bbox, CANDIDATE, str(number)) for number, c in enumerate(answer.candidates, 1)]


def draw(image: bytes, marks: Sequence[Mark]) -> Image.Image:
    from sic.grounding.images import decode  # a run's report draws nothing, and need not wait for OpenCV

    picture = Image.fromarray(decode(image))
    pen, line = ImageDraw.Draw(picture), max(round(picture.width / 450), 2)
    font = ImageFont.load_default(line * 5)
    for (x1, y1, x2, y2), colour, caption in marks:
        pen.rectangle((x1 - line, y1 - line, max(x1, x2) + line, max(y1, y2) + line), outline=colour, width=line)
        if caption:
            corner = x2 + line * 3, y1
            pen.rectangle(pen.textbbox(corner, caption, font, stroke_width=line), colour)
            pen.text(corner, caption, "white", font)
    return picture


def data_url(picture: Image.Image) -> str:
    picture.thumbnail((1400, 1400))
    buffer = io.BytesIO()
    picture.save(buffer, "JPEG", quality=70)
    return f"data:image/jpeg;base64,{base64.b64encode(buffer.getvalue()).decode()}"


def write_page(path: Path, template: str, **values: object) -> None:
    environment = Environment(loader=FileSystemLoader(TEMPLATES), autoescape=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    environment.get_template(template).stream(values).dump(str(path), "utf-8", "replace")
