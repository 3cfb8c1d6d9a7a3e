"""Each kind of step does what it says."""

import pytest
from contract.checks import SPACE, refused

FORM = """<p><label>Name <input id=n value=old></label> <label>Born <input id=d type=date></label>
<p><label><input type=checkbox id=milk checked> Milk</label> <label><input type=checkbox id=eggs> Eggs</label>
<label><input type=checkbox id=terms> Terms and conditions</label>
<p><label><input type=radio name=r id=post> By post</label> <label><input type=radio name=r id=courier> Courier</label>
<p><label>Country <select id=c><option>Chile<option>Trinidad and Tobago<option disabled>Peru</select></label>
<label>Toppings <select id=t multiple><option>Olives<option>Basil<option>Onion</select></label>
<p><button id=save>Save</button><button id=both>Save and close</button>"""


def test_typing_replaces_and_clearing_empties(on, tab):
    agent = on(FORM)
    agent.do("type fish and chips into Name and 2031-12-25 into Born")
    assert (agent.read("the Name field"), tab.input_value("#d")) == ("fish and chips", "2031-12-25")
    agent.do("read the Name field into dish, clear Name")
    assert tab.input_value("#n") == ""
    agent.do("type {dish}! into Name")
    assert tab.input_value("#n") == "fish and chips!"
    agent.do("press Control+A and press Backspace and type 日本")
    assert tab.input_value("#n") == "日本"


def test_checking_sets_a_state(on, tab):
    on(FORM).do("check Milk, Eggs and Terms and conditions and uncheck Eggs and uncheck Eggs and select Courier")
    assert tab.eval_on_selector_all("input:checked", "all => all.map(e => e.id)") == ["milk", "terms", "courier"]


def test_a_checkbox_that_ignores_the_click_fails_the_step(on):
    agent = on("<label><input type=checkbox onclick='return false'> Agree</label>")
    assert "did not change" in refused(agent, "check Agree", 500)


def test_native_lists(on, tab):
    agent = on(FORM)
    agent.do("choose Trinidad and Tobago from Country and choose Olives and Onion from Toppings")
    chosen = tab.evaluate("[c.value, ...[...t.selectedOptions].map(o => o.value)]")
    assert chosen == ["Trinidad and Tobago", "Olives", "Onion"]
    assert "is disabled" in refused(agent, "choose Peru from Country")
    assert "Chile" in refused(agent, "choose Chil from Country")


def test_a_custom_dropdown(on, tab):
    agent = on("""<div id=l>Colour</div><div id=box role=combobox aria-labelledby=l onclick='menu.hidden=false'
        style='border:1px solid #888;padding:6px;width:200px'>Select... <span style=float:right>▾</span></div>
        <div id=menu hidden onclick='box.textContent=event.target.textContent;this.hidden=true' style='width:200px;padding:6px;box-shadow:0 2px 6px #888'>
        <div role=option>Red</div><div role=option>Dark green</div><div role=option>Green</div></div>""")
    agent.do("choose Green from the Colour dropdown")
    assert tab.inner_text("#box") == "Green"


def test_a_label_with_and_is_one_target(on, tab):
    on(FORM).do("click Save and close")
    assert tab.evaluate("clicks") == ["both"]


def test_the_pointer_and_the_focus(on, tab):
    agent = on("""<p ondblclick='log.push("double")' oncontextmenu='log.push("right");return false'>Quarterly report</p>
        <button onmouseenter='log.push("over")'>Preview</button><p><label>City <input onfocus='log.push("focus")'></label><script>log=[]</script>""")
    tab.evaluate("log = []")
    agent.do("double-click Quarterly report, right-click Quarterly report, hover over Preview and focus City")
    assert tab.evaluate("log")[-4:] == ["double", "right", "over", "focus"]


@pytest.mark.parametrize(
    ("sentence", "event", "value"),
    [
        ("press Shift+A", ["A", "KeyA", "shift"], "A"),
        ("press shift+1", ["!", "Digit1", "shift"], "!"),
        ("press the b key", ["b", "KeyB"], "b"),
        ("press the / key", ["/", "Slash"], "/"),
        ("press Control+K", ["k", "KeyK", "ctrl"], ""),
        ("press Space", [" ", "Space"], " "),
        ("press Enter", ["Enter", "Enter"], "\n"),
        ("press the down arrow", ["ArrowDown", "ArrowDown"], ""),
        ("press Escape", ["Escape", "Escape"], ""),
        ("type Z into Notes", ["Z", "KeyZ"], "Z"),
    ],
)
def test_keys_arrive_as_a_keyboard_sends_them(on, tab, sentence, event, value):
    on("""<label>Notes <textarea id=t></textarea></label><script>t.focus(); t.onkeydown = e => {
        last = [e.key, e.code, e.shiftKey && e.key != 'Z' && 'shift', e.ctrlKey && 'ctrl'].filter(Boolean); return !e.ctrlKey }
        </script>""").do(sentence)
    assert tab.evaluate("[last, t.value]") == [event, value]


def test_dragging_to_what_a_word_describes(on, tab):
    agent = on("""<p draggable=true style=width:120px>a.txt</p><script>dropped = []</script>
        <div ondragover='return false' ondrop='dropped.push(event.target.textContent)'>
        <p style='padding:20px;border:1px dashed'>Archive</p><p style='padding:20px;border:1px dashed'>Reports</p></div>""")
    agent.do("drag a.txt to the Reports folder")
    assert tab.evaluate("dropped") == ["Reports"]


@pytest.mark.parametrize("sentence", ['upload "{}" to Attach resume', "upload {}"])
def test_uploading(on, tab, tmp_path, sentence):
    (tmp_path / "cv.txt").write_text("hello")
    agent = on("<div><button onclick=f.click()>Attach resume</button><input id=f type=file hidden></div>")
    agent.do(sentence.format(tmp_path / "cv.txt"))
    assert tab.evaluate("Promise.all([f.files[0].name, f.files[0].text()])") == ["cv.txt", "hello"]


def test_scrolling(on, tab):
    agent = on(
        f"<div id=p style='height:120px;overflow:auto;border:1px solid'>Changelog{SPACE}</div>{SPACE}<h2>Prices</h2>{SPACE}"
    )
    agent.do("scroll down in Changelog and scroll to the bottom")
    assert tab.evaluate("p.scrollTop > 50 && scrollY > 2200")
    agent.do("scroll to Prices")
    assert 0 < tab.locator("h2").bounding_box()["y"] < 450


def test_within_a_phrase(on, tab):
    agent = on("""<section><h3>Basket</h3><button id=a>Edit</button></section>
        <section><h3>Wish list</h3><button id=b>Edit</button></section>
        <table><tr><td><button id=c>Edit</button></table><table><tr><td><button id=d>Edit</button></table>""")
    agent.do("click Edit", within="Wish list")
    agent.do("click Edit", within="the second table")
    assert tab.evaluate("clicks") == ["b", "d"]
    agent.expect('"Basket" is not visible', within="Wish list")
    assert "within" in refused(agent, "click Edit", within="Saved for later")


def test_frames_closed_roots_and_canvases(on, tab, site):
    inner = site.add("<label>Card number <input id=card></label>", host="localhost")
    agent = on(f"""<iframe src={inner} width=500 height=100></iframe><p id=host></p><canvas id=c width=400 height=80></canvas><script>
        root = host.attachShadow({{mode: 'closed'}}); root.innerHTML = '<label><input type=checkbox> Gift wrap</label>'
        const pen = c.getContext('2d'); pen.font = '16px sans-serif'
        for (const [x, text] of [[10, 'New game'], [200, 'High scores']]) {{
          pen.fillStyle = '#26c'; pen.fillRect(x, 10, 130, 40); pen.fillStyle = '#fff'; pen.fillText(text, x + 22, 36) }}
        c.onclick = e => document.title = e.offsetX > 200 && e.offsetX < 330</script>""")
    agent.do("type 4242 into Card number and check Gift wrap and click High scores")
    assert tab.frame_locator("iframe").locator("#card").input_value() == "4242"
    assert tab.evaluate("[root.querySelector('input').checked, document.title]") == [True, "true"]


def test_scrolling_a_frame_whose_scripts_are_off(on, tab, site):
    inner = site.add(f"{SPACE}<label><input type=checkbox> Gift wrap</label>")
    on(f"<iframe sandbox src={inner} width=400 height=400></iframe>").do("check Gift wrap")
    assert tab.frame_locator("iframe").locator("input").is_checked()


def test_do_gives_a_result_for_each_step(on, tab):
    results = on(FORM).do('type Quixote into Name, click Save, and "Born" is visible')
    assert [result.words for result in results] == ["type {value} into Name", "click Save", '"Born" is visible']
    assert all(result.seconds > 0 and not result.error and result.url == tab.url for result in results)
    save, box = results[1].target, tab.locator("#save").bounding_box()
    assert (save.text, save.category, results[0].target.category) == ("Save", "button", "text_field")
    corners = [box["x"], box["y"], box["x"] + box["width"], box["y"] + box["height"]]
    assert list(save.bbox) == pytest.approx(corners, abs=1)


def test_submit_inputs_in_one_bordered_row_are_told_apart(on, tab):
    row = "<input type=submit id=save value=Save><input type=submit id=more value='Save and add another'>"
    on(f"<form onsubmit='return false'><div style='border:1px solid;padding:9px'>{row}</div></form>").do("click Save")
    assert tab.evaluate("clicks") == ["save"]


def test_a_quoted_value_that_is_introduced_by_a_noun_is_typed_alone(on, tab):
    agent = on("<label>Username <input id=a></label> <label>Password <input id=b></label>")
    agent.do('enter the code "17" into both text fields')
    assert tab.evaluate("[a.value, b.value]") == ["17", "17"]
    agent.do('enter the username "ann" and the password "x9" into the text fields')
    assert tab.evaluate("[a.value, b.value]") == ["ann", "x9"]
