"""What only the Playwright back end has: locators, the async API, and a test's own code beside the agent."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.async_api import async_playwright
from support import TOKEN, FakeModel, stored

from sic.agent import AsyncAgent, StepError
from sic.recorder.harvest.chromium import chosen_chromium

FORM = """<p><label>Name <input id=n value=old></label> <label><input type=checkbox> Eggs</label>
<p><button id=save>Save</button><button onclick='document.title=confirm("Really?")'>Delete</button>"""


def test_within_a_locator(on, page):
    agent = on("""<section id=cart><h3>Basket</h3><button id=a>Edit</button></section>
        <section><h3>Wish list</h3><button id=b>Edit</button></section>""")
    agent.do("click Edit", within=page.locator("#cart"))
    assert page.evaluate("clicks") == ["a"]
    with pytest.raises(StepError, match="matches 2 elements"):
        agent.do("click Edit", within=page.locator("section"))
    with pytest.raises(AssertionError, match="matches nothing"):
        agent.expect('"Edit" is not visible', within=page.locator("#none"), timeout=500)


@pytest.mark.parametrize("on_context", [False, True], ids=["page", "context"])
def test_a_test_s_own_dialog_listener_is_called(on, page, on_context):
    agent, heard = on(FORM), []
    (page.context if on_context else page).on("dialog", lambda dialog: (heard.append(dialog.message), dialog.accept()))
    agent.do("click Delete and click Save")
    assert (heard, page.title(), page.evaluate("clicks.at(-1)")) == (["Really?"], "true", "save")


def test_a_dialog_between_steps_is_dismissed_as_playwright_would(on, page):
    on(FORM).do("click Delete and accept the dialog")
    page.click("text=Delete")
    assert page.title() == "false"


def test_an_alert_in_a_popup_of_the_same_process_hangs_nothing(on, page, site):
    popup = site.add("<script>setTimeout(() => alert('From the popup'), 200)</script>")
    agent = on(f"""<button onclick='window.open("{popup}")'>Open report</button>{FORM}""")
    agent.do('click Open report. "Error" is not visible. Click Save')
    assert page.evaluate("clicks.at(-1)") == "save"


def test_the_agent_s_page_follows_the_tab(on, page, site):
    agent = on(f"<a href={site.add(FORM)} target=_blank>Open report</a>")
    agent.do("click Open report and switch to the new tab and click Save")
    assert (agent.page is not page, agent.page.evaluate("clicks")) == (True, ["save"])
    agent.do("close the tab")
    assert (agent.page, page.context.pages) == (page, [page])


def test_the_async_agent(site):
    async def scenario():
        async with async_playwright() as playwright:
            page = await (await playwright.chromium.launch(executable_path=chosen_chromium())).new_page()
            await page.goto(site.add(f"{FORM}<iframe src={site.add('Framed', host='localhost')}></iframe>"))
            agent = AsyncAgent(page)
            await agent.do("type Ada into Name and click Delete")
            await agent.do("accept the dialog")
            await agent.expect('the title is "true" and "Framed" is visible')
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
