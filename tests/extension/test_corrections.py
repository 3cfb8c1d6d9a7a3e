"""Telling the panel which element was meant."""

import os
import tomllib

import pytest
from extension.pages import TWINS
from playwright.sync_api import expect
from support import sic, stored

ROWS = (
    "<table>"
    + "".join(
        f"<tr id=row{name}><td>{name}<td><button id={name}>Delete</button>" for name in ("Cup", "Jug", "Mug", "Pan")
    )
    + "</table>"
)


def corrected(server, url):
    return [record for record in stored(server.home) if record.status == "corrected" and record.url == url]


def test_when_unsure_it_asks_and_the_answer_is_learnt(panel, site, server):
    tab = panel.open(site.add(TWINS))
    panel.do("click Edit and click Publish")
    expect(tab.locator("sic-marks b").first).to_have_text("1")
    expect(panel.button("It is not there")).to_have_count(0)
    panel.button("Point at it").click()
    expect(tab.locator("sic-marks")).to_have_css("cursor", "crosshair")
    rect = tab.locator("#b").bounding_box()
    tab.mouse.click(rect["x"] + 10, rect["y"] + 10)
    expect(panel.page.get_by_text("Corrected")).to_be_visible()
    assert list(filter(None, tab.evaluate("clicks"))) == ["b", "c"]
    (record,) = corrected(server, tab.url)
    assert (record.instruction, record.y1) == ("click Edit", pytest.approx(rect["y"], abs=1))


def test_a_pick_follows_its_element_and_a_double_click_acts_once(panel, site):
    tab = panel.open(site.add(ROWS))
    panel.do("click Delete")
    expect(panel.button("4. Delete (Pan)")).to_be_visible()
    tab.evaluate("rowCup.remove()")
    panel.button("1. Delete (Cup)").click()
    expect(panel.page.get_by_text("The page has changed")).to_be_visible()
    panel.button("2. Delete (Jug)").dblclick()
    expect(panel.page.get_by_text("Corrected")).to_be_visible()
    assert tab.evaluate("clicks") == ["Jug"]


def test_a_correction_on_the_screenshot_counts_at_once_and_can_be_written_out(panel, site, server, tmp_path):
    url = site.add(f"<p><a href={site.add('Elsewhere')}>Help</a><p><button id=meant>Support</button>")
    tab = panel.open(url)
    rect, (width, _height) = tab.locator("#meant").bounding_box(), tab.evaluate("[innerWidth, innerHeight]")
    panel.do("click Help")
    expect(tab.get_by_text("Elsewhere")).to_be_visible()
    panel.button("Correct it").click()
    picture = panel.page.locator(".screenshot img")
    scale = picture.bounding_box()["width"] / width
    picture.click(position={"x": (rect["x"] + 9) * scale, "y": (rect["y"] + 9) * scale})
    expect(panel.page.get_by_text("Corrected")).to_be_visible()
    assert [record.y1 for record in corrected(server, url)] == [pytest.approx(rect["y"], abs=1)]
    tab.goto(url)
    panel.do("press the Help")
    expect(panel.page.locator(".passed")).to_have_count(2)
    assert tab.evaluate("clicks") == ["meant"]

    (tmp_path / "pyproject.toml").write_text('# Ours\n[project]\nname = "shop"\n')
    options = {"cwd": tmp_path, "env": os.environ | {"SIC_HOME": str(server.home)}}
    assert "127.0.0.1: Help -> Support" in sic("corrections", "--write", **options).stdout
    written = (tmp_path / "pyproject.toml").read_text()
    assert (written[:6], tomllib.loads(written)["tool"]["sic"]["names"]) == ("# Ours", {"Help": "Support"})
    assert "There are none" in sic("corrections", "--forget", "help", **options).stdout


def test_pointing_survives_a_double_click_and_ends_with_its_page(panel, site):
    tab = panel.open(site.add(ROWS))
    for sentence, deed in (
        ("click Discard", lambda: tab.dblclick("#Jug", force=True, delay=60)),
        ("click Refund", tab.reload),
    ):
        panel.do(sentence)
        panel.button("Point at it").click()
        expect(tab.locator("sic-marks")).to_have_css("cursor", "crosshair")
        deed()
        if sentence == "click Discard":
            expect(panel.page.get_by_text("Corrected")).to_be_visible()
            assert list(filter(None, tab.evaluate("clicks"))) == ["Jug"]
    expect(panel.page.get_by_text("Nothing was picked")).to_be_visible()


def test_teach_does_not_write_words_that_were_corrected_to_mean_another_element(panel, site, server):
    (server.home / "corrections.json").write_text('{"127.0.0.1": {"Help": "Support"}}')
    tab = panel.open(site.add("<button>Help</button><button>Support</button>"))
    panel.button("Teach").click()
    expect(panel.page.locator("#lesson input")).to_have_count(1)
    tab.click("text=Help")
    expect(panel.page.locator("#lesson input").nth(1)).to_have_value('click the "Help" button')
