import subprocess

import pytest
from playwright.sync_api import expect
from support import SIC, plain_png, stored, stored_images

from sic.recorder.store.records import Capture, known
from sic.recorder.store.tables import Status

BOX = (10, 10, 60, 30)
MARKUP = "click <img src=x onerror=alert(1)>"


@pytest.fixture
def review(store, page):
    for shade, (sentence, confidence, host) in enumerate(
        [("click Sure", 0.9, "a"), (MARKUP, 0.2, "a"), ("click Middling", 0.5, "b")]
    ):
        record = known(sentence, BOX, "button", Status.PREDICTED)
        record.confidence = confidence
        store.add(Capture(plain_png(shade), "agent", f"http://{host}.test/"), [record])
    with subprocess.Popen([SIC, "review", "--no-open"], stdout=subprocess.PIPE, text=True) as process:
        try:
            page.goto(process.stdout.readline().split()[-1])
            expect(page.get_by_label("Instruction")).to_have_value(MARKUP)
            yield page
        finally:
            process.kill()


def press(page, keys, until):
    for key in keys.split():
        page.keyboard.press(key)
    expect(page.get_by_role("status")).to_contain_text(until)


def states(home):
    return {record.id: (record.status, record.bbox) for record in stored(home)}


def test_judging_from_the_keyboard_least_certain_first(review, home):
    press(review, "c a r", "#1 rejected")
    assert states(home) == {2: ("confirmed", BOX), 3: ("corrected", None), 1: ("rejected", BOX)}
    press(review, "u u u", "#2 restored")
    assert set(states(home).values()) == {("predicted", BOX)}


def test_redrawing_and_rewording(review, home):
    press(review, "b ArrowRight Control+ArrowDown Shift+ArrowRight Enter", "#2 corrected")
    corner = review.locator("#screenshot").bounding_box()
    review.mouse.move(corner["x"] + 100, corner["y"] + 50)
    review.mouse.down()
    review.mouse.move(corner["x"] + 150, corner["y"] + 80)
    review.mouse.up()
    press(review, "", "#3 corrected")
    review.keyboard.press("w")
    expect(review.get_by_label("Instruction")).to_be_focused()
    review.keyboard.type("type hunter2 into Code")
    press(review, "Enter", "#1 corrected")
    assert states(home)[2] == ("corrected", (14, 50, 68, 70))
    assert states(home)[3][1] == pytest.approx((100, 50, 150, 80), abs=1)
    assert stored(home)[0].instruction == "type {value} into Code"


def test_deleting_takes_the_screenshot_and_can_be_undone(review, home):
    press(review, "d", "#2 deleted")
    assert plain_png(1) not in stored_images(home)
    press(review, "u", "#2 restored")
    assert (len(stored(home)), plain_png(1) in stored_images(home)) == (3, True)


def test_filters_and_the_distribution(review):
    expect(review.locator("#distribution tr")).to_have_text(["button3100.00"])
    review.get_by_label("Site").select_option("b.test")
    expect(review.locator("#records li")).to_have_text(["0.50 click Middling"])


def test_nothing_is_served_without_the_token(review, home):
    digest = stored(home)[0].screenshot
    for path in ("summary", f"screenshot/{digest}"):
        assert review.request.get(review.url + path).status == 401
    assert review.request.post(review.url + "change", data={"id": 1, "action": "delete"}).status == 401
