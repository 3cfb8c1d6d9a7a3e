"""Something is absent only when the whole page, at rest, lacks it."""

import pytest
from contract.checks import SPACE, denied, refused


def test_frames_closed_roots_and_canvases_count(at_rest, site):
    agent = at_rest(f"""<iframe src={site.add("Framed error", host="localhost")}></iframe><p id=h></p>{SPACE}<canvas id=c></canvas><script>
        h.attachShadow({{mode: 'closed'}}).innerHTML = 'Shadow error'
        const pen = c.getContext('2d'); pen.font = '18px sans-serif'; pen.fillText('Drawn error', 20, 40)</script>""")
    for text in ("Framed error", "Shadow error", "Drawn error"):
        agent.expect(f'"{text}" is visible')
        denied(agent, f'"{text}" is not visible', 500)
    agent.expect('"Fatal mistake" is not visible')


@pytest.mark.parametrize(
    "request_",
    ["fetch(url).then(show)", "const x = new XMLHttpRequest(); x.onload = show; x.open(`GET`, url); x.send()"],
    ids=["fetch", "xhr"],
)
def test_a_slow_answer_is_waited_for(on, site, request_):
    agent = on(f"""<button onclick='{request_}'>Pay</button>
        <script>url = "{site.add("x", delay=1)}"; show = () => document.body.append("Card declined")</script>""")
    agent.do("click Pay")
    denied(agent, '"Card declined" is not visible', 1500)


def test_a_slow_page_is_waited_for(on, site):
    agent = on(f"<a href={site.add('Card declined', delay=0.8)}>Pay</a>")
    agent.do("click Pay")
    denied(agent, '"Card declined" is not visible', 1300)


def test_what_goes_away_is_waited_for(on):
    agent = on("<p id=p>Loading</p><button onclick='setTimeout(() => p.remove(), 500)'>Start</button>")
    agent.do('click Start and wait until "Loading" is not visible')


@pytest.mark.parametrize(
    "script",
    [
        "setInterval(() => clock.textContent = Date.now(), 50)",
        "setInterval(() => clock.innerHTML = `<b>${Date.now()}</b>`, 200)",
        "setInterval(() => fetch(location.href), 150)",
        "clock.animate({opacity: [0, 1]}, {duration: 300, iterations: Infinity})",
    ],
    ids=["ticker", "slow ticker", "poll", "spinner"],
)
def test_a_page_that_never_rests_can_still_be_judged(on, script):
    on(f"<p id=clock>Live</p><script>{script}</script>").expect('"Error" is not visible', timeout=5000)


def test_a_toast_that_has_gone_still_counts_but_removed_text_does_not(on, tab):
    agent = on("""<p id=item>Old item</p><p id=toast></p><button onclick='item.className="leaving"; toast.textContent="Item removed"
        setTimeout(() => { item.remove(); toast.remove() }, 200)'>Remove</button>""")
    agent.do("click Remove")
    tab.wait_for_selector("#toast", state="detached")
    agent.expect('"Item removed" is visible')
    denied(agent, '"Old item" is visible')


def test_the_outline_still_serves_after_a_canvas_was_read(on):
    agent = on("""<canvas id=c width=400 height=80></canvas><p><button><i class=fa-cog></i></button> <a href=#help>Help</a>
        <script>x = c.getContext('2d'); x.font = '16px sans-serif'; ['Sales', 'Costs', 'Profit'].forEach((t, n) => x.fillText(t, 9 + n * 120, 30))</script>""")
    assert "Nothing on the page" in refused(agent, "click the thing that prints", 1500)
