"""What Teach saves does again what was done."""

import os
import random

import pytest
from extension.pages import LOGIN, newest
from playwright.sync_api import expect
from support import sic

from sic.agent import Agent

WORKSHOP = """<script>log = []</script>
<p><label>Title <input id=title></label> <label>Notes <textarea id=notes></textarea></label>
<label>Size <select id=size><option>Small<option>Large<option>Huge</select></label>
<p><label><input type=checkbox id=gift> Gift wrap</label> <label>Volume <input type=range id=volume></label>
<label><input type=radio name=way id=sea> Sea</label> <label><input type=radio name=way id=air> Air</label>
<table><tr><td>Kettle<td><button id=kettle onclick=log.push(id)>Add</button><tr><td>Mug<td><button id=mug onclick=log.push(id)>Add</button></table>
<div id=plain>Show more</div><p id=twice ondblclick=log.push(id)>Rename me</p>
<p><span id=parcel onmousedown='held = 1'>Parcel</span> <span id=van style=margin-left:150px onmouseup='window.held && log.push(id)'>Van</span>
<script>plain.addEventListener('click', () => log.push('plain')); addEventListener('keydown', e => e.key == 'Escape' && log.push(e.key));
addEventListener('mouseup', () => held = 0)</script>"""
STATE = "[log, ...[...document.querySelectorAll('input, select, textarea')].map(field => [field.value, field.checked])]"


def typed(tab, selector, text):
    tab.click(selector)
    tab.keyboard.press("Control+a")
    tab.keyboard.type(text)


DEEDS = [
    lambda tab: typed(tab, "#title", 'A "big" {day} and more'),
    lambda tab: typed(tab, "#notes", "one\n\ntwo"),
    lambda tab: tab.select_option("#size", "Huge"),
    lambda tab: tab.click("text=Gift wrap"),
    lambda tab: tab.press("#gift", "Space"),
    lambda tab: tab.click("#volume", position={"x": 20, "y": 6}),
    lambda tab: tab.click("#air"),
    lambda tab: tab.click("#mug"),
    lambda tab: tab.press("#kettle", "Enter"),
    lambda tab: tab.click("#plain", position={"x": 20, "y": 9}),
    lambda tab: tab.dblclick("#twice", position={"x": 20, "y": 9}),
    lambda tab: tab.drag_and_drop("#parcel", "#van"),
    lambda tab: tab.keyboard.press("Escape"),
]


class Lesson:
    def __init__(self, panel, url):
        self.panel, self.tab = panel, panel.open(url)
        self.inputs = panel.page.locator("#lesson input")
        panel.button("Teach").click()
        expect(self.inputs).to_have_count(1)

    def do(self, deed, steps=1):
        """At a person's pace."""
        before = self.inputs.count()
        deed(self.tab)
        expect(self.inputs).to_have_count(before + steps)
        self.tab.wait_for_timeout(500)

    def saved(self, button="Save as steps"):
        with self.panel.page.expect_download() as download:
            self.panel.button(button).click()
        return download.value.path().read_text()


@pytest.mark.parametrize("seed", [1, 2])
def test_random_runs_of_actions_replay_to_the_same_state(panel, site, page, seed):
    lesson = Lesson(panel, site.add(WORKSHOP))
    for deed in random.Random(seed).sample(DEEDS, len(DEEDS)):
        lesson.do(deed)
    steps = lesson.saved().splitlines()
    agent = Agent(page)
    for step in steps:
        agent.do(step)
    assert page.evaluate(STATE) == lesson.tab.evaluate(STATE), steps
    assert sorted(page.evaluate("log")) == ["Escape", "kettle", "mug", "plain", "twice", "van"]


def test_a_taught_flow_with_a_check_and_an_edit_runs_as_a_file(panel, site, server, tmp_path):
    lesson = Lesson(panel, site.add(LOGIN))
    lesson.do(lambda tab: tab.fill("#u", "ann"))
    lesson.do(lambda tab: tab.fill("#p", "password"))
    lesson.do(lambda tab: tab.click("text=Log in"))
    assert newest(server).status == "confirmed"
    panel.button("Add a check").click()
    lesson.tab.wait_for_timeout(700)
    lesson.do(lambda tab: tab.click("#out", position={"x": 20, "y": 9}))
    lesson.inputs.nth(3).fill("clik Log in")
    lesson.inputs.nth(3).press("Escape")
    expect(panel.button("Stop teaching")).to_be_visible()
    panel.button("Save as steps").click()
    expect(panel.page.get_by_text('"clik ..." is not understood')).to_be_visible()
    lesson.inputs.nth(3).fill("press Log in")
    text = lesson.saved()
    assert text.splitlines()[3:] == [
        'type {password} into the "Password" field',
        "press Log in",
        '"Hello ann 8 false North" is visible',
    ]
    assert newest(server).status == "rejected"
    (tmp_path / "taught.txt").write_text(text)
    done = sic("run", "taught.txt", cwd=tmp_path, env=os.environ | {"SIC_SECRET_PASSWORD": "hunter22"})
    assert done.returncode == 0, done.stdout
    assert "    sic.do('press Log in')" in lesson.saved("Save as pytest")


def test_each_secret_has_its_own_name_even_when_revealed(panel, site):
    lesson = Lesson(panel, site.add("""<p><label>Email for password reset <input id=e></label>
    <p><label>Kennwort <input id=a type=password></label><button onclick="a.type = 'text'">Zeigen</button>
    <p><label>Kennwort <input id=b type=password></label>"""))  # fmt: skip
    lesson.do(lambda tab: tab.fill("#e", "ann@example.com"))
    lesson.do(lambda tab: tab.click("button"))
    lesson.do(lambda tab: typed(tab, "#a", "hunter2"))
    lesson.do(lambda tab: typed(tab, "#b", "hunter3"))
    text = lesson.saved()
    assert all(part in text for part in ("ann@example.com", "{kennwort} ", "{kennwort_2} ")) and "hunter" not in text


def test_the_browsers_own_moves_are_taught(panel, site, tmp_path):
    (tmp_path / "cv.txt").write_text("Ada")
    last, other = site.add("<label>Resume <input type=file></label>"), site.add("Terms")
    lesson = Lesson(panel, site.add(f"""<a href={other}>Next</a> <a href={other} target=_blank>Terms</a>
    <button onclick="document.title = prompt('Name?')">Rename</button>"""))  # fmt: skip
    lesson.tab.on("dialog", lambda dialog: dialog.accept("Ada"))
    lesson.do(lambda tab: tab.click("text=Next"))
    lesson.do(lambda tab: tab.go_back())
    lesson.do(lambda tab: tab.click("text=Rename"), 2)
    lesson.do(lambda tab: tab.click("text=Terms"), 2)
    lesson.do(lambda tab: tab.context.pages[-1].close())
    lesson.do(lambda tab: tab.goto(last))
    lesson.do(lambda tab: tab.reload())
    lesson.do(lambda tab: tab.set_input_files("input", tmp_path / "cv.txt"))
    assert lesson.saved().splitlines()[1:] == [
        "click Next", "go back", "click Rename", 'accept the dialog with "Ada"', "click Terms", "switch to the new tab",
        "close the tab", f"open {last}", "reload", 'upload "cv.txt" to the "Resume" field',
    ]  # fmt: skip


def test_unsaved_steps_survive_teaching_again_until_they_are_discarded(panel, site):
    lesson = Lesson(panel, site.add(LOGIN))
    lesson.do(lambda tab: tab.fill("#u", "ann"))
    panel.button("Stop teaching").click()
    lesson.do(lambda _: panel.button("Teach").click())
    panel.button("Stop teaching").click()
    panel.button("Close lesson").click()
    expect(lesson.inputs).to_have_count(3)
    panel.button("Discard the unsaved steps").click()
    expect(lesson.inputs).to_have_count(0)
