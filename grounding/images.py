"""Decodes screenshots."""

import io

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from sic.grounding.errors import SicError
from sic.grounding.perception.ink import Pixels

FORMATS = ("PNG", "JPEG", "WEBP")
MAX_PIXELS = 16_000_000  # a 5K display has 14.7 million
MAX_SIDE = 16_384


def open_image(data: bytes) -> Image.Image:
    """Reads the header alone, so that an oversized image is refused before it is unpacked."""
    if not data:
        raise SicError("bad_image", "The image is empty.")
    limit = f"The limit is {MAX_PIXELS:,} pixels, and {MAX_SIDE:,} on a side."
    try:
        image = Image.open(io.BytesIO(data), formats=FORMATS)
    except Image.DecompressionBombError:
        raise SicError("image_too_large", f"The image is too large. {limit}") from None
    except UnidentifiedImageError:
        raise SicError("bad_image", "The image is not a PNG, JPEG or WebP file.") from None
    except (OSError, ValueError) as error:
        raise _damaged(error) from error
    if image.width * image.height > MAX_PIXELS or max(image.size) > MAX_SIDE:
        raise SicError("image_too_large", f"The image is {image.width}x{image.height}. {limit}")
    return image


def decode(data: bytes) -> Pixels:
    """The image in RGB as a viewer shows it: upright, and on white where it is transparent."""
    image = open_image(data)
    try:
        image.load()
        ImageOps.exif_transpose(image, in_place=True)
    except (OSError, SyntaxError, ValueError) as error:
        raise _damaged(error) from error
    if image.mode == "I;16":  # Pillow would clip these to 255
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return np.asarray(image if image.mode == "RGB" else image.convert("RGB"))


def _damaged(error: Exception) -> SicError:
    return SicError("bad_image", f"The image is cut short or damaged: {error}")
