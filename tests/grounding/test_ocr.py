from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from sic.grounding.perception.ink import grey
from sic.grounding.perception.lines import Line, around_its_words
from sic.grounding.perception.ocr import EasyOcr, RapidOcr, rapidocr_recogniser
from sic.grounding.perception.reader import QuickReader

FONT = ImageFont.load_default(16)


def line(text, ink="black", paper="white"):
    picture = Image.new("RGB", (round(FONT.getlength(text)) + 8, 20), paper)
    ImageDraw.Draw(picture).text((4, 0), text, ink, FONT)
    return np.asarray(picture)


def test_the_quick_reader_reads_each_line_as_it_would_alone(grounder):
    reader, texts = QuickReader(grounder.bundle.model("reader")), ["Order 1048", "Save and close", "$118.40"]
    lines = [grey(line(texts[0])), grey(line(texts[1], "white", "navy")), grey(line(texts[2], "#999"))]
    together = reader.read(lines)
    assert [reading.text for reading in together] == texts
    assert [reader.read([one])[0].confidence for one in lines] == pytest.approx(
        [r.confidence for r in together], abs=1e-4
    )


def test_rapidocr():
    assert RapidOcr(rapidocr_recogniser())(line("Order 1048")).text == "Order 1048"


def test_easyocr(tmp_path, monkeypatch):
    # EasyOCR would download its weights. For this test they come from a package.
    (tmp_path / "model").symlink_to(Path(find_spec("easyocr_en_models").origin).with_name("models"))
    monkeypatch.setattr("easyocr.easyocr.MODULE_PATH", str(tmp_path))
    assert EasyOcr()(line("Order 1048")).text == "Order 1048"


def test_a_box_that_cuts_a_word_is_widened_to_it():
    pixels = np.pad(line("Remember   me"), ((0, 0), (40, 40), (0, 0)), constant_values=255)
    x1, _, x2, _ = Line(pixels, (58, 0, 110, 20)).box
    assert (x1, x2) == pytest.approx((45, 44 + FONT.getlength("Remember")), abs=2)


def test_a_link_in_prose_is_found_by_its_colour():
    parts = [line("Please read our"), line("privacy notice", "blue"), line("before you go on")]
    pixels = np.pad(np.hstack(parts), ((0, 0), (40, 40), (0, 0)), constant_values=255)
    ((x1, _, x2, _),) = Line(pixels, (42, 0, pixels.shape[1] - 42, 20)).coloured_parts()
    assert (x1, x2) == pytest.approx((44 + parts[0].shape[1], 36 + parts[0].shape[1] + parts[1].shape[1]), abs=3)


def test_a_guessed_box_is_centred_on_its_words_and_never_spans_two_labels():
    assert around_its_words((0, 0, 100, 70), [(10, 5, 90, 21)]) == (0, 0, 100, 26)
    assert around_its_words((0, 0, 100, 70), [(10, 5, 90, 21), (10, 45, 90, 61)]) is None
