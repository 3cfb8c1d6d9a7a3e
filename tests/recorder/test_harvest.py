import random

import pytest
from support import DEMO_PAGE, sic, stored

from sic.recorder.corpus import generated
from sic.recorder.corpus.context_blocks import CONTEXT_BLOCKS
from sic.recorder.corpus.rare_blocks import RARE_BLOCKS
from sic.recorder.harvest import sites
from sic.recorder.harvest.expressions import anchored, write_rows
from sic.recorder.harvest.expressions.scene import Scene
from sic.recorder.harvest.expressions.sentences import Sentences
from sic.recorder.harvest.harvester import Harvester


@pytest.fixture
def harvest(page, site):
    def harvested(html):
        return next(sites.screens_of(Harvester(page), site.add(html), 1)).screen

    return harvested


def named(screen, *categories):
    return {item.name: item for item in screen.items if item.category in categories}


def test_controls_get_their_category_and_name(harvest):
    screen = harvest("""<nav><a href=#>Docs</a></nav><label>City <input></label><input placeholder=Zip>
        <label>Notes<textarea></textarea></label><label>Size<select><option>M</select></label>
        <label><input type=radio> Post</label><input type=submit value=Send><p><a href=#>Terms</a>
        <button aria-label=Close><svg width=16 height=16><path d='M0 0L16 16' stroke=red /></svg></button>""")
    found = {item.name: item.category for item in screen.items if item.category not in ("text", "glyph", "menu_bar")}
    assert found == {
        "Docs": "tab", "City": "text_field", "Zip": "text_field", "Notes": "text_area", "Size": "list",
        "Post": "radio", "Send": "button", "Terms": "link", "Close": "icon",
    }  # fmt: skip


def test_only_what_is_really_visible(harvest):
    screen = harvest("""<button>Shown</button><button hidden>A</button><button style=opacity:0>B</button>
        <button style=visibility:hidden>C</button><div style='height:0;overflow:hidden'><button>D</button></div>
        <details><summary></summary><button>E</button></details><button style='position:absolute;left:-999px'>F</button>
        <div style=position:relative><button>G</button><div style='position:absolute;inset:0;background:#eee'></div></div>""")
    assert set(named(screen, "button", "text")) == {"Shown"}


@pytest.mark.parametrize(
    "drawn",
    [
        "<i style='position:absolute;left:0;top:0;width:18px;height:18px;background:teal'></i>",
        "<style>label::before{content:'';position:absolute;left:0;top:0;width:18px;height:18px;background:teal}</style>",
    ],
)
def test_a_styled_checkbox_is_its_picture(harvest, drawn):
    screen = harvest(
        f"<label style='position:absolute;left:50px;top:60px;padding-left:30px'><input type=checkbox hidden checked>{drawn}Agree</label>"
    )
    box = named(screen, "checkbox")["Agree"]
    assert (box.box, box.checked) == ((50, 60, 68, 78), True)


def test_a_wrapped_link_has_a_box_for_each_line(harvest):
    screen = harvest("<p style=width:170px>Please do read <a href=#>our long policy</a> now")
    first, second = (item.box for item in screen.items if item.category == "link")
    assert first[3] <= second[1]
    assert second[2] <= first[0]


def test_frames_and_shadow_roots(harvest, site):
    inner = site.add("<button>Framed</button>", host="localhost")
    screen = harvest(f"""<iframe src={inner} style='margin:40px;border:5px solid'></iframe><p id=a></p><p id=b></p><script>
        a.attachShadow({{mode:'open'}}).innerHTML='<button>Open</button>'
        b.attachShadow({{mode:'closed'}}).innerHTML='<button>Closed</button>'</script>""")
    buttons = named(screen, "button")
    assert set(buttons) == {"Framed", "Open", "Closed"}
    assert buttons["Framed"].box[:2] == (24 + 40 + 5 + 24 + 5,) * 2  # the margins and borders on the way in


def test_typed_values_are_not_labels(harvest):
    assert (
        "hunter2"
        not in harvest("<label>Code <input value=hunter2></label><textarea>hunter2</textarea>").model_dump_json()
    )


def test_no_instruction_picks_one_of_two_alike_by_name_alone(harvest):
    screen = harvest(
        "<table><tr><td>Apples<td><button>Edit</button><tr><td>Pears<td><button>Edit</button></table><button>Save</button>"
    )
    rows = write_rows(screen, "x.png", every_control=True)
    assert rows == write_rows(screen, "x.png", every_control=True)
    assert {row.bbox for row in rows} >= {item.box for item in screen.items if item.category == "button"}
    assert {row.bbox for row in rows if row.kind == "label" and row.category == "button"} == {
        named(screen, "button")["Save"].box
    }


def test_a_few_words_of_a_question_point_at_its_own_answers(harvest):
    questions = {"parking": "Would you like parking at the venue?", "dinner": "Would you like dinner on Friday?"}
    answers = "<label><input type=radio> Yes</label> <label><input type=radio> No</label>"
    screen = harvest("".join(f"<fieldset><legend>{text}</legend>{answers}</fieldset>" for text in questions.values()))
    scene, say = Scene(screen), Sentences(random.Random(0), [])
    sentences = [(anchored.by_anchor(scene, say, thing) or "", thing) for thing in scene.controls * 40]
    for word, question in questions.items():
        assert {thing.item.section for sentence, thing in sentences if word in sentence} == {question}


def test_a_part_of_the_page_is_called_what_its_markup_calls_it(harvest):
    screen = harvest("<nav aria-label='Quick links'><a href=#>Help</a></nav><footer><p><a href=#>Help</a></footer>")
    assert [item.landmark for item in screen.items if item.category in ("link", "tab")] == ["quick links", "footer"]


def test_the_command_stores_once_and_reports_what_failed(home, site):
    missing = site.add("x") + "-missing"
    first = sic("harvest", DEMO_PAGE, missing)
    assert (first.returncode, "404" in first.stderr) == (1, True)
    records = stored(home)
    assert {(record.status, record.origin) for record in records} == {("harvested", "harvest")}
    assert sic("harvest", DEMO_PAGE).returncode == 0
    assert len(stored(home)) == len(records)


def test_generated_pages_repeat_and_are_labelled(page):
    first, second = (
        generated.page(random.Random(5), None, False, 1280, RARE_BLOCKS + CONTEXT_BLOCKS) for _ in range(2)
    )
    assert first == second
    screen = next(generated.GeneratedPage(0).harvest(Harvester(page))).screen
    assert {"text", "button"} <= {item.category for item in screen.items}
