"""Reads text lines: with the quick reader, then with a full OCR engine where that is unsure."""

import hashlib
from collections.abc import Callable
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from sic.grounding.cache import BatchCache
from sic.grounding.errors import SicError
from sic.grounding.perception.ink import Pixels, grey, resize
from sic.grounding.perception.reader import UNKNOWN, QuickReader, Reading, decode
from sic.grounding.runtime import Model

SURE = 0.55
# The engine takes twenty times as long as the quick reader. Lengths are in line heights.
MOST_DOUBTED, LONGEST_DOUBTED = 3, 10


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
        try:
            self._reader = easyocr.Reader(["en"], detector=False, verbose=False)
        except OSError as error:
            advice = "Run `sic fetch` once where there is a network."
            raise SicError("no_model", f"EasyOCR's model could not be fetched: {error}. {advice}") from error

    def __call__(self, line: Pixels) -> Reading:
        ((_, text, confidence),) = self._reader.recognize(grey(line))
        return Reading(text.strip(), float(confidence))


class Ocr:
    def __init__(self, quick: QuickReader, load_engine: Callable[[], Callable[[Pixels], Reading]]) -> None:
        self._quick = quick
        self._load_engine = load_engine
        self._first_readings = BatchCache[Reading](20_000)
        self._second_readings = BatchCache[Reading](5_000)

    @cached_property
    def _engine(self) -> Callable[[Pixels], Reading]:
        return self._load_engine()

    def glance(self, lines: list[Pixels]) -> list[Reading]:
        """With the quick reader alone."""
        return self._first_readings.get(lines, pixel_key, lambda new: self._quick.read(list(map(grey, new))))

    def read(self, lines: list[Pixels]) -> list[Reading]:
        readings = [
            Reading(reading.text, 0.0) if _is_partly_selected(line) else reading
            for line, reading in zip(lines, self.glance(lines), strict=True)
        ]
        doubted = _worth_a_second_look(lines, readings)
        seconds = self._second_readings.get(
            [lines[i] for i in doubted], pixel_key, lambda new: list(map(self._engine, new))
        )
        for index, second in zip(doubted, seconds, strict=True):
            first = readings[index]
            if second.text and (second.confidence > first.confidence or _is_foreign(lines[index], first.text)):
                readings[index] = second
        return [Reading(_cleaned(text), confidence) for text, confidence in readings]


def _cleaned(text: str) -> str:
    """A dashed or dotted border reads as a long row of marks, and says nothing."""
    is_rule = len(text) > 15 and sum(map(str.isalnum, text)) < len(text) / 10
    return "" if is_rule else " ".join(text.replace(UNKNOWN, " ").split())


def _is_partly_selected(line: Pixels) -> bool:
    """The quick reader takes a line to have one colour of paper."""
    rims = np.sort(line[[0, -1], :, 0], 1)
    fifth = rims.shape[1] // 5
    return bool((rims[:, -1 - fifth] - rims[:, fifth]).min() > 100)


def _worth_a_second_look(lines: list[Pixels], readings: list[Reading]) -> list[int]:
    """Every line in another script, and the most doubtful short ones of the rest."""
    foreign, doubtful = [], []
    for index, (line, (text, confidence)) in enumerate(zip(lines, readings, strict=True)):
        if _is_foreign(line, text):
            foreign.append(index)
        elif confidence < SURE and line.shape[1] < LONGEST_DOUBTED * line.shape[0] and any(map(str.isalnum, text)):
            doubtful.append(index)
    return foreign + sorted(doubtful, key=lambda index: readings[index].confidence)[:MOST_DOUBTED]


def _is_foreign(line: Pixels, text: str) -> bool:
    """Latin text has about two letters to each line height. Of other scripts, far fewer are made out."""
    length, letters = line.shape[1] / line.shape[0], sum(map(str.isalnum, text))
    expected = length + 3 * text.count(UNKNOWN) - 3 if UNKNOWN in text else length * 0.7
    is_garbled = UNKNOWN in text or letters * 2 < len(text)
    return bool(length > 1.6 and (letters if is_garbled else len(text)) < expected)


def pixel_key(pixels: Pixels) -> tuple[tuple[int, ...], bytes]:
    return pixels.shape, hashlib.sha256(np.ascontiguousarray(pixels).data).digest()
