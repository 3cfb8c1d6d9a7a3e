import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.async_api import async_playwright
from support import TOKEN, FakeModel, stored

from sic.agent import Agent, AsyncAgent, StepError
from sic.recorder.harvest.chromium import chosen_chromium

FORM = """<p><label>Name <input id=n value=old></label> <label>Born <input id=d type=date></label>
<p><label><input type=checkbox id=milk checked> Milk</label> <label><input type=checkbox id=eggs> Eggs</label>
<label><input type=checkbox id=terms> Terms and conditions</label>
<p><label><input type=radio name=r id=post> By post</label> <label><input type=radio name=r id=courier> Courier</label>
<p><label>Country <select id=c><option>Chile<option>Trinidad and Tobago<option disabled>Peru</select></label>
<label>Toppings <select id=t multiple><option>Olives<option>Basil<option>Onion</select></label>
<p><button id=save>Save</button><button id=both>Save and close</button>"""


def test_typing_replaces_and_clearing_empties(on, page):
    agent = on(FORM)
    agent.do("type fish and chips into Name and 2031-12-25 into Born")
    assert (agent.read("the Name field"), page.input_value("#d")) == ("fish and chips", "2031-12-25")
    agent.do("read the Name field into dish, clear Name")
    assert page.input_value("#n") == ""
    agent.do("type {dish}! into Name and press Control+A and press Backspace and type 日本")
    assert page.input_value("#n") == "日本"


def test_checking_sets_a_state(on, page):
    agent = on(FORM)
    agent.do("check Milk, Eggs and Terms and conditions and uncheck Eggs and uncheck Eggs and select Courier")
    assert page.eval_on_selector_all("input:checked", "all => all.map(e => e.id)") == ["milk", "terms", "courier"]


def test_native_lists(on, page):
    agent = on(FORM)
    agent.do("choose Trinidad and Tobago from Country and choose Olives and Onion from Toppings")
    assert page.evaluate("[c.value, ...[...t.selectedOptions].map(o => o.value)]") == [
        "Trinidad and Tobago",
        "Olives",
        "Onion",
    ]
    for option, cause in (("Peru", "is disabled"), ("Chil", "options are: Chile")):
        with pytest.raises(StepError, match=cause):
            agent.do(f"choose {option} from Country", timeout=0)


def test_a_custom_dropdown(on, page):
    agent = on("""<div id=l>Colour</div><div id=box role=combobox aria-labelledby=l onclick='menu.hidden=false'
        style='border:1px solid #888;padding:6px;width:200px'>Select... <span style=float:right>▾</span></div>
        <div id=menu hidden onclick='box.textContent=event.target.textContent;this.hidden=true' style='width:200px;padding:6px;box-shadow:0 2px 6px #888'>
        <div role=option>Red</div><div role=option>Dark green</div><div role=option>Green</div></div>""")
    agent.do("choose Green from the Colour dropdown")
    assert page.inner_text("#box") == "Green"


def test_a_label_with_and_is_one_target(on, page):
    on(FORM).do("click Save and close")
    assert page.evaluate("clicks") == ["both"]


def test_the_pointer_and_the_focus(on, page):
    agent = on("""<p ondblclick='log.push("double")' oncontextmenu='log.push("right");return false'>Quarterly report</p>
        <button onmouseenter='log.push("over")'>Preview</button><p><label>City <input onfocus='log.push("focus")'></label><script>log=[]</script>""")
    agent.do("double-click Quarterly report, right-click Quarterly report, hover over Preview and focus City")
    assert page.evaluate("log") == ["double", "right", "over", "focus"]


def test_drag_and_upload(on, page, tmp_path):
    (tmp_path / "cv.txt").write_text("hello")
    agent = on("""<p draggable=true style=width:120px>Write tests</p>
        <p ondragover='return false' ondrop='document.title="dropped"' style='margin:60px;padding:20px;border:1px dashed'>Finished</p>
        <div><button onclick=f.click()>Attach resume</button><input id=f type=file hidden></div>""")
    agent.do(f'drag Write tests to Finished and upload "{tmp_path}/cv.txt" to Attach resume')
    assert page.evaluate("[document.title, f.files[0].name]") == ["dropped", "cv.txt"]


DIALOGS = """<button onclick='document.title=confirm("Really?")'>Delete</button>
<button onclick='document.title=prompt("Name?")'>Rename</button>"""


def test_a_dialog_waits_for_the_next_step(on, page):
    agent = on(DIALOGS)
    agent.do("click Delete")
    agent.expect('"Really?" is visible')
    with pytest.raises(StepError, match="dialog is open"):
        agent.do("click Rename")
    agent.do("accept the dialog")
    assert page.title() == "true"
    agent.do("click Delete and dismiss the dialog")
    assert page.title() == "false"
    agent.do('click Rename and accept the prompt with "Ada"')
    assert page.title() == "Ada"
    page.click("text=Delete")
    assert page.title() == "false"


def test_moving_between_pages_and_tabs(page, site):
    second = site.add("<title>Second</title><button id=go>Continue</button>", delay=0.3)
    first = site.add(
        f"<title>First</title><a href={second}>Next page</a><p><a href={second} target=_blank>Open report</a>"
    )
    agent = Agent(page, base_url=first)
    agent.do(f"open /{first.rpartition('/')[2]} and click Next page and click Continue and go back and reload")
    agent.expect('the title is "First"')
    agent.do("click Open report and switch to the new tab and click Continue")
    assert (agent.page is not page, agent.page.evaluate("clicks")) == (True, ["go"])
    agent.do("close the tab")
    assert (agent.page, page.context.pages) == (page, [page])


def test_scrolling(on, page):
    agent = on(
        "<div id=p style='height:120px;overflow:auto;border:1px solid'>Changelog<div style=height:900px></div></div><div style=height:2000px></div>"
    )
    agent.do("scroll down in Changelog and scroll to the bottom")
    assert page.evaluate("p.scrollTop > 50 && scrollY > 1500")


CARTS = """<section id=cart><h3>Basket</h3><button id=a>Edit</button></section>
<section><h3>Wish list</h3><button id=b>Edit</button></section>"""


def test_within_a_locator_or_a_phrase(on, page):
    agent = on(CARTS)
    agent.do("click Edit", within=page.locator("#cart"))
    agent.do("click Edit", within="Wish list")
    assert page.evaluate("clicks") == ["a", "b"]
    agent.expect('"Basket" is not visible', within="Wish list")


def test_the_async_agent(site):
    async def scenario():
        async with async_playwright() as playwright:
            page = await (await playwright.chromium.launch(executable_path=chosen_chromium())).new_page()
            await page.goto(site.add(DIALOGS + FORM))
            agent = AsyncAgent(page)
            await agent.do("type Ada into Name and click Delete")
            await agent.do("accept the dialog")
            await agent.expect('the title is "true"')
            with pytest.raises(AssertionError):
                await agent.expect("Eggs is checked", timeout=0)
            return await agent.read("the Name field"), (await agent.locate("the Eggs checkbox")).category

    # The sync API of the other tests has this thread's event loop.
    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(asyncio.run, scenario()).result() == ("Ada", "checkbox")


def test_through_a_running_server(on, page, server, monkeypatch):
    monkeypatch.setenv("SIC_SERVER", server.url)
    monkeypatch.setenv("SIC_TOKEN", TOKEN)
    on(FORM).do("type Remote into Name")
    assert page.input_value("#n") == "Remote"
    assert [r.instruction for r in stored(server.home) if r.origin == "agent"] == ["type {value} into Name"]


def test_a_goal_is_planned_into_steps_without_its_values(on, page, monkeypatch):
    plans = [{"status": "next", "step": step} for step in ("type {text1} into Name", "click Save")]
    with FakeModel(*plans, {"status": "done", "step": ""}, {"status": "next", "step": "scroll down"}) as model:
        monkeypatch.setenv("SIC_LLM_URL", model.url)
        agent = on(FORM)
        agent.do('rename it to "Quixote"')
        assert page.evaluate("[n.value, clicks.at(-1)]") == ["Quixote", "save"]
        assert "Quixote" not in str(model.requests)
        with pytest.raises(StepError, match="not reached after 15 steps"):
            agent.do("wander about")
