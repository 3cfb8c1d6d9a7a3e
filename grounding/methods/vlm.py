"""The paper's baseline: a vision model that answers with a point."""

import base64
import io
import math
import re

from PIL import Image

from sic.grounding.errors import SicError
from sic.grounding.images import decode
from sic.grounding.language.instruction import Instruction
from sic.grounding.methods.chat import complete
from sic.grounding.screen import Answer, Target
from sic.grounding.settings import Settings

PROMPT = (
    'In this screenshot, where would I act to do this: "{}"? '
    "Answer with one point, as (x, y), or with NONE if it is not there."
)
# Models that were tuned to point often use their own words for NONE.
NOT_THERE = re.compile(
    r"^\W*none\W*$|\bnot (found|visible|present|there)\b|\bno such\b|\b(cannot|can['’]t) find\b", re.IGNORECASE
)
PATCH = 28
# These models give neither a box nor a probability.
CONFIDENCE, HALF_SIDE = 0.8, 1


def ask_vlm(settings: Settings, image: bytes, instruction: Instruction) -> Answer:
    if not settings.vlm_url or not settings.vlm_coordinates:
        raise SicError("bad_setting", "The vlm method needs `vlm_url`, `vlm_model` and `vlm_coordinates`.")
    picture = Image.fromarray(decode(image))
    width, height = picture.size
    if settings.vlm_coordinates == "resized":
        # Sent at a size that the model's own resizing leaves alone, so that its pixels are known.
        picture = picture.resize(_patch_size(width, height, settings.vlm_max_pixels))
    buffer = io.BytesIO()
    picture.save(buffer, "PNG", compress_level=1)
    content = [
        {
            "type": "image_url",
            "image_url": {"url": f"data:image/png;base64,{base64.b64encode(buffer.getvalue()).decode()}"},
        },
        {"type": "text", "text": PROMPT.format(instruction.text)},
    ]
    reply = complete(
        settings.vlm_url, settings.vlm_key, settings.llm_timeout,
        model=settings.vlm_model, messages=[{"role": "user", "content": content}],
    )  # fmt: skip
    # Digits inside a name, as in "point_2d" or "x1", are not coordinates.
    numbers = [float(n) for n in re.findall(r"(?<![\w.])-?\d*\.?\d+(?![\w])", reply)]
    if len(numbers) not in (2, 4):
        if NOT_THERE.search(reply):
            return Answer("vlm", [], "absent")
        raise SicError("model_service", f"The model at {settings.vlm_url} gave no point, but said: {reply[:200]}")
    extent = {"thousandths": (1000, 1000), "fractions": (1, 1)}.get(settings.vlm_coordinates, picture.size)
    x, y = (sum(numbers[axis::2]) / len(numbers[axis::2]) / extent[axis] for axis in (0, 1))
    if not (0 <= x <= 1 and 0 <= y <= 1):
        raise SicError("model_service", f"The model's point {numbers} is off the image. Check `vlm_coordinates`.")
    x, y = x * width, y * height
    return Answer("vlm", [Target((x - HALF_SIDE, y - HALF_SIDE, x + HALF_SIDE, y + HALF_SIDE), CONFIDENCE, "point")])


def _patch_size(width: int, height: int, max_pixels: int) -> tuple[int, int]:
    shrink = min(math.sqrt(max_pixels / (width * height)), 1)
    return max(int(width * shrink / PATCH), 2) * PATCH, max(int(height * shrink / PATCH), 2) * PATCH
