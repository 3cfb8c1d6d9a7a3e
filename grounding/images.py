"""Decodes screenshots."""

import io

import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from sic.grounding.errors import SicError
from sic.grounding.perception.ink import Pixels

FORMATS = ("PNG", "JPEG", "WEBP")
MAX_PIXELS = 21_000_000  # a full page 1280 wide and MAX_SIDE long
MAX_SIDE = 16_384
QUARTER_TURNS = (5, 6, 7, 8)  # EXIF orientations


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


def upright_size(image: Image.Image) -> tuple[int, int]:
    """The size as a viewer shows it, which is what boxes refer to."""
    return (image.height, image.width) if _orientation(image) in QUARTER_TURNS else image.size


def decode(data: bytes) -> Pixels:
    """The image in RGB as a viewer shows it: upright, and on white where it is transparent."""
    image = open_image(data)
    is_turned = _orientation(image) != 1
    try:
        image.load()
        if is_turned:
            ImageOps.exif_transpose(image, in_place=True)
    except (OSError, SyntaxError, ValueError) as error:
        raise _damaged(error) from error
    if image.mode == "I;16":  # Pillow would clip these to 255
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return np.asarray(image if image.mode == "RGB" else image.convert("RGB"))


def _orientation(image: Image.Image) -> object:
    try:
        # The base class reads the header alone, where a PNG's own method unpacks every pixel.
        return Image.Image.getexif(image).get(ExifTags.Base.Orientation, 1)
    except (OSError, SyntaxError, ValueError) as error:
        raise _damaged(error) from error


def _damaged(error: Exception) -> SicError:
    return SicError("bad_image", f"The image is cut short or damaged: {error}")
