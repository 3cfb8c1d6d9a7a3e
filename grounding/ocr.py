"""Reads text lines: with the quick reader, then with a full OCR engine where that is unsure."""

import hashlib
from collections.abc import Callable
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from sic.grounding.cache import BatchCache
from sic.grounding.errors import SicError
from sic.grounding.ink import Pixels, grey, resize
from sic.grounding.reader import UNKNOWN, QuickReader, Reading, decode
from sic.grounding.runtime import Model

SURE = 0.6
# A doubtful letter matters less in a line of prose, and costs most to read again.
PROSE_LENGTH = 36


def rapidocr_recogniser() -> Path:
    """Found without importing rapidocr, whose line finder and start-up time are not needed."""
    spec = find_spec("rapidocr")
    assert spec and spec.origin
    return Path(spec.origin).with_name("models") / "PP-OCRv6_rec_small.onnx"


class RapidOcr:
    HEIGHT = 48
    # Screen text reads as well at this share of its width, in that share of the time.
    SQUEEZE = 0.75

    def __init__(self, recogniser: Path) -> None:
        self._model = Model(recogniser)
        self._alphabet = ["\0", *self._model.metadata["character"].splitlines(), " "]

    def __call__(self, line: Pixels) -> Reading:
        # One line a run: in a batch, padding makes a reading depend on the other lines.
        width = round(line.shape[1] * self.HEIGHT / line.shape[0] * self.SQUEEZE)
        bgr = resize(line, min(max(width, 16), 2400), self.HEIGHT)[..., ::-1]
        (frames,) = self._model(bgr.transpose(2, 0, 1)[None].astype(np.float32) / 127.5 - 1)
        return decode(frames[0], self._alphabet)


class EasyOcr:
    def __init__(self) -> None:
        try:
            import easyocr
        except ImportError:
            raise SicError("bad_setting", 'ocr = "easyocr" needs the extra [easyocr].') from None
        self._reader = easyocr.Reader(["en"], detector=False, verbose=False)

    def __call__(self, line: Pixels) -> Reading:
        ((_, text, confidence),) = self._reader.recognize(grey(line))
        return Reading(text.strip(), float(confidence))


class Ocr:
    def __init__(self, quick: QuickReader, load_engine: Callable[[], Callable[[Pixels], Reading]]) -> None:
        self._quick = quick
        self._load_engine = load_engine
        self._readings = BatchCache[Reading](20_000)

    @cached_property
    def _engine(self) -> Callable[[Pixels], Reading]:
        return self._load_engine()

    def read(self, lines: list[Pixels]) -> list[Reading]:
        return self._readings.get(lines, pixel_key, self._read_afresh)

    def _read_afresh(self, lines: list[Pixels]) -> list[Reading]:
        quick = self._quick.read([grey(line) for line in lines])
        return [self._second_look(line, reading) for line, reading in zip(lines, quick, strict=True)]

    def _second_look(self, line: Pixels, first: Reading) -> Reading:
        is_prose = len(first.text) > PROSE_LENGTH and first.text.count(UNKNOWN) < 2
        if first.confidence < SURE and not is_prose:
            second = self._engine(line)
            if second.confidence > first.confidence:
                return second
        return Reading(first.text.replace(UNKNOWN, "").strip(), first.confidence)


def pixel_key(pixels: Pixels) -> tuple[tuple[int, ...], bytes]:
    return pixels.shape, hashlib.sha256(np.ascontiguousarray(pixels).data).digest()
