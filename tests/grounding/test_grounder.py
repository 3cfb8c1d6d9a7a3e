import io
import random
import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image, ImageDraw
from support import DEMO_PAGE, encoded, plain_png

from sic.grounding.boxes import holds, iou
from sic.grounding.errors import SicError
from sic.grounding.grounder import Grounder
from sic.grounding.language.instruction import Instruction
from sic.grounding.settings import Settings

METHODS = pytest.mark.parametrize("method", ["direct", "ocr"])
NAME = Instruction.parse("type john in the name field")


@METHODS
@pytest.mark.parametrize(
    ("sentence", "selector", "category"),
    [
        ("type john in the name field", "#name", "text_field"),
        ("type Name into Email", "#email", "text_field"),
        ("open the Country dropdown", "#country", "list"),
        ("tick Send me the newsletter", "#news", "checkbox"),
        ("check the second checkbox", "#terms", "checkbox"),
        ("click Send request", "form button", "button"),
        ("click Remove in the Runner bean row", "tr:nth-child(3) button", "button"),
    ],
)
def test_finds_the_element(grounder, demo, method, sentence, selector, category):
    image, boxes = demo
    answer = grounder.ground(image, Instruction.parse(sentence), method)
    assert (answer.method, answer.target.category) == (method, category)
    assert iou(answer.target.bbox, boxes[selector]) > 0.5


@METHODS
@pytest.mark.parametrize(
    ("sentence", "reason"),
    [
        ("click Download invoice", "absent"),
        ("click Remove in the Tomato row", "absent"),
        ("click the Remove button", "ambiguous"),
    ],
)
def test_refuses_with_candidates(grounder, demo, method, sentence, reason):
    answer = grounder.ground(demo[0], Instruction.parse(sentence), method)
    assert (answer.target, answer.refusal) == (None, reason)
    assert answer.candidates


@METHODS
@pytest.mark.parametrize("size", [(1, 1), (3, 900), (640, 400)])
def test_a_blank_image_has_nothing(grounder, method, size):
    assert grounder.ground(plain_png(size=size), NAME, method).refusal == "absent"


@pytest.mark.parametrize(
    ("mode", "format_"),
    [
        ("RGBA", "PNG"),
        ("P", "PNG"),
        ("L", "PNG"),
        ("LA", "PNG"),
        ("I;16", "PNG"),
        ("RGB", "JPEG"),
        ("CMYK", "JPEG"),
        ("RGB", "WEBP"),
    ],
)
def test_takes_any_format_and_colour_mode(grounder, demo, mode, format_):
    picture = Image.open(io.BytesIO(demo[0]))
    if mode == "I;16":
        picture = Image.fromarray(np.asarray(picture.convert("L"), np.uint16) * 257)
    assert holds(demo[1]["#name"], grounder.ground(encoded(picture.convert(mode), format_), NAME).target.point)


@pytest.mark.parametrize(
    ("width", "height", "scale"), [(1280, 720, 2), (640, 400, 2), (390, 844, 3), (1000, 600, 1.25), (3840, 2160, 1)]
)
def test_finds_at_any_size_without_a_hint(grounder, browser, width, height, scale):
    with browser.new_page(viewport={"width": width, "height": height}, device_scale_factor=scale) as page:
        page.goto(DEMO_PAGE.as_uri())
        page.mouse.click(*(value / scale for value in grounder.ground(page.screenshot(), NAME).target.point))
        assert page.evaluate("document.activeElement.id") == "name"


def test_finds_in_a_window_on_a_desktop(grounder, demo):
    desktop = Image.linear_gradient("L").resize((1400, 900)).convert("RGB")
    ImageDraw.Draw(desktop).rectangle((150, 120, 1150, 200), "#dee1e6")
    desktop.paste(Image.open(io.BytesIO(demo[0])), (150, 200))
    x, y = grounder.ground(encoded(desktop), NAME).target.point
    assert holds(demo[1]["#name"], (x - 150, y - 200))


@METHODS
def test_a_crowded_screen_is_searched_whole(grounder, page, method):
    rows = "".join(
        f"<tr><td>Order {1000 + n}<td>Paid<td>{n} kg<td><a href=# id=o{1000 + n}>Edit</a>" for n in range(130)
    )
    page.set_viewport_size({"width": 700, "height": 3600})
    page.set_content(f"<table cellpadding=4 style='font:14px sans-serif;width:600px'>{rows}</table>")
    target = grounder.ground(page.screenshot(), Instruction.parse("click Edit for order 1118"), method).target
    assert page.evaluate("([x, y]) => document.elementFromPoint(x, y).id", target.point) == "o1118"


@METHODS
@pytest.mark.skipif(not subprocess.getoutput("fc-list :lang=zh 2>/dev/null"), reason="needs a Chinese font")
def test_other_scripts_match_by_their_words(grounder, page, method):
    page.set_content(
        "<p style='font:18px sans-serif;margin:40px'>"
        + " &nbsp; ".join(
            f"<button style='font:inherit;padding:6px 16px'>{t}</button>" for t in ("保存设置", "联系我们", "取消订单")
        )
    )
    target = grounder.ground(page.screenshot(), Instruction.parse("click 联系我们"), method).target
    assert page.evaluate("([x, y]) => document.elementFromPoint(x, y).textContent", target.point) == "联系我们"


def test_acting_needs_numbers_and_quoted_words_to_agree(grounder, demo):
    for sentence in ['click "Send requests now"', "click Send request 1048"]:
        assert grounder.ground(demo[0], Instruction.parse(sentence), acting=True).target is None
    assert grounder.ground(demo[0], Instruction.parse('click "Send request"'), acting=True).target


def test_caches_never_change_an_answer(grounder, demo):
    rng = random.Random(1)
    for _ in range(3):
        picture = Image.open(io.BytesIO(demo[0])).convert("RGB")
        ImageDraw.Draw(picture).text(
            (rng.randrange(50, 300), rng.randrange(150, 400)), "typed words", "black", font_size=15
        )
        grounder.ground(demo[0], NAME)
        cold = Grounder()
        assert grounder.screen(encoded(picture)).elements == cold.screen(encoded(picture)).elements
        warm_target, cold_target = (g.ground(encoded(picture), NAME).candidates[0] for g in (grounder, cold))
        assert warm_target.bbox == cold_target.bbox
        assert warm_target.confidence == pytest.approx(cold_target.confidence, abs=1e-3)


def test_a_bundle_with_a_foreign_part_is_refused(grounder, demo, tmp_path):
    shutil.copytree(grounder.bundle.folder, tmp_path / "mixed")
    shutil.copy(tmp_path / "mixed/icons.onnx", tmp_path / "mixed/detector.onnx")
    with pytest.raises(SicError, match=r"detector\.onnx is not the file"):
        Grounder(Settings(bundle=tmp_path / "mixed")).ground(demo[0], NAME)


def test_a_project_chooses_its_bundle(tmp_path, monkeypatch):
    (tmp_path / "pyproject.toml").write_text('[tool.sic]\nbundle = "models/ours"\nmethod = "ocr"')
    (tmp_path / "tests").mkdir()
    monkeypatch.chdir(tmp_path / "tests")
    monkeypatch.setenv("SIC_METHOD", "direct")
    assert (Settings.load().bundle, Settings.load().method) == (tmp_path / "models/ours", "direct")
    (tmp_path / "pyproject.toml").write_text('[tool.sic]\nbundel = "x"')
    with pytest.raises(SicError, match="bundel"):
        Settings.load()


def test_shipped_weights_fit_their_budget(grounder):
    assert sum(path.stat().st_size for path in grounder.bundle.folder.iterdir()) < 30e6


def test_a_link_that_looks_like_its_sentence_is_found_by_its_words(grounder, page):
    page.set_content(
        "<p style='font:16px sans-serif;margin:60px'>Orders ship within a week. By ordering you accept our "
        "<a href=# style='color:inherit;text-decoration:none'>returns policy</a>."
    )
    rect = page.locator("a").bounding_box()
    target = grounder.ground(page.screenshot(), Instruction.parse("click the returns policy link")).target
    assert iou(target.bbox, (rect["x"], rect["y"], rect["x"] + rect["width"], rect["y"] + rect["height"])) > 0.6


def test_the_days_of_a_calendar_are_read(grounder, page):
    days = "".join(f"<span style='width:32px;line-height:32px;text-align:center'>{day}</span>" for day in range(1, 29))
    page.set_content(f"<div style='font:14px sans-serif;display:flex;flex-wrap:wrap;width:224px;margin:40px'>{days}")
    read = {element.text for element in grounder.screen(page.screenshot()).elements}
    assert len(read & set(map(str, range(1, 29)))) >= 26
