"""Faults that users of similar tools report."""

import pytest
from support import stored, stored_images

from sic.agent import Agent, StepError

SPACE = "<div style=height:1300px></div>"


@pytest.mark.parametrize("scale", [1.25, 2, 3])
def test_clicks_land_at_any_device_scale_after_scrolling(new_context, site, scale):
    page = new_context(device_scale_factor=scale).new_page()
    page.goto(
        site.add(
            f"{SPACE}<p><label><input type=checkbox id=a> Daily</label><p><label><input type=checkbox id=b> Weekly</label>{SPACE}"
        )
    )
    page.evaluate("scrollTo(0, 1100)")
    agent = Agent(page)
    agent.do("check Weekly")
    assert page.evaluate("[a.checked, b.checked]") == [False, True]
    assert (
        page.evaluate("([x, y]) => document.elementFromPoint(x, y).id", agent.locate("the Daily checkbox").point) == "a"
    )


@pytest.mark.parametrize(
    "html",
    [
        f"{SPACE}<button id=right>Save changes</button>",
        f"<div style='height:200px;overflow:auto'>{SPACE}<button id=right>Save changes</button></div>",
        f"<button id=weak>Save</button><button id=other>Save changes as draft</button>{SPACE}<button id=right>Save changes</button>",
        "<button id=weak>Save</button><script>setTimeout(() => weak.insertAdjacentHTML('afterend', '<button id=right>Save changes</button>'), 700)</script>",
        "<style>@keyframes slide{from{translate:400px}}</style><button id=right style='animation:slide 1.2s linear'>Save changes</button>",
        "<button id=right disabled>Save changes</button><script>setTimeout(() => right.disabled = false, 700)</script>",
        "<button id=lower>save changes</button><button id=right>Save changes</button>",
        "<h3>Save changes</h3><button id=right>Save changes</button>",
    ],
    ids=["below", "in a panel", "exact further down", "late", "moving", "enabled late", "case", "heading"],
)
def test_the_right_one_is_clicked_once(on, page, html):
    on(html).do("click Save changes", timeout=15_000)
    assert page.evaluate("clicks") == ["right"]


def test_scrolling_a_frame_whose_scripts_are_off(on, page, site):
    inner = site.add(f"{SPACE}<label><input type=checkbox> Gift wrap</label>")
    on(f"<iframe sandbox src={inner} width=400 height=400></iframe>").do("check Gift wrap")
    assert page.frames[1].is_checked("input")


def test_a_page_that_jumps_under_the_pointer_gets_no_stray_click(on, page):
    agent = on("""<div id=row><button id=right>Archive</button></div><script>
        right.addEventListener('mousemove', () => row.insertAdjacentHTML('beforebegin', '<div><button onclick="document.title=1">Destroy all</button></div>'), {once: true})
        right.onclick = () => document.title += 'right'</script>""")
    agent.do("click Archive", timeout=15_000)
    assert page.title() == "right"


@pytest.mark.parametrize(
    ("html", "sentence", "cause"),
    [
        (
            "<button>Pay now</button><div id=veil style='position:fixed;inset:0'></div>",
            "click Pay now",
            'covered by <div id="veil">',
        ),
        (
            "<button>Pay now</button><div style='position:fixed;inset:0;background:#0004'></div>",
            "click Pay now",
            "covered",
        ),
        ("<button disabled>Pay now</button>", "click Pay now", "disabled"),
        ("<button aria-disabled=true>Pay now</button>", "click Pay now", "disabled"),
        ("<button style=pointer-events:none>Pay now</button>", "click Pay now", "disabled"),
        ("<button>Delete draft</button>", "click Delete account", "Delete draft"),
        ("<a href=#>Order 1043</a>", "click Order 1048", "Order 1043"),
        ("<table><tr><td>1043<td><button>Edit</button></table>", "click Edit in the 1048 row", "Nothing"),
        (
            "<button>Edit</button><button>Edit</button><button>Edit</button>",
            "click Edit",
            r'(?s)Several.*3\. button "Edit"',
        ),
        ("<label>Name <input readonly></label>", "type Ada into Name", "read-only"),
        ("<label>Next <input></label>", "click the Next button", "Nothing"),
        ("<button>Email</button>", "type Ada into Email", "Nothing"),
    ],
)
def test_it_fails_without_acting(on, page, html, sentence, cause):
    with pytest.raises(StepError, match=cause):
        on(html).do(sentence, timeout=300)
    assert page.evaluate("clicks") == []


def test_a_checkbox_that_ignores_the_click_fails_the_step(on):
    with pytest.raises(StepError, match="did not change"):
        on("<label><input type=checkbox onclick='return false'> Agree</label>").do("check Agree", timeout=300)


def test_frames_closed_roots_and_canvas(on, page, site):
    inner = site.add("<label>Card number <input id=card></label>", host="localhost")
    agent = on(f"""<iframe src={inner} width=500 height=100></iframe><p id=host></p><canvas id=c width=400 height=80></canvas><script>
        root = host.attachShadow({{mode: 'closed'}}); root.innerHTML = '<label><input type=checkbox> Gift wrap</label>'
        const pen = c.getContext('2d'); pen.font = '16px sans-serif'
        for (const [x, text] of [[10, 'New game'], [200, 'High scores']]) {{
          pen.fillStyle = '#26c'; pen.fillRect(x, 10, 130, 40); pen.fillStyle = '#fff'; pen.fillText(text, x + 22, 36) }}
        c.onclick = e => document.title = e.offsetX > 200 && e.offsetX < 330</script>""")
    agent.do("type 4242 into Card number and check Gift wrap and click High scores")
    assert page.frames[1].input_value("#card") == "4242"
    assert page.evaluate("[root.querySelector('input').checked, document.title]") == [True, "true"]


def test_secrets_are_in_no_error_record_or_screenshot(on, home, grounder, caplog):
    steps = []
    agent = on(
        """<p><label>Api key <input id=k></label><p><label>Password <input id=p type=password></label>
        <p><button onclick='echo.textContent = `Sent ${k.value} and ${p.value}`; history.pushState(0, 0, k.value)'>Reveal</button><p id=echo>""",
        secrets={"key": "marmalade"},
        on_step=steps.append,
    )
    agent.do("type {key} into Api key and type dandelion into Password and click Reveal")
    with pytest.raises(StepError) as failed_step:
        agent.do("click Sent parcels", timeout=0)
    with pytest.raises(AssertionError) as failed_claim:
        agent.expect('the Password field has the value "dandelions"', timeout=0)
    images = stored_images(home) + [step.image for step in steps]
    read = [element.text for image in images for element in grounder.screen(image).elements]
    assert "Reveal" in read
    kept = repr(
        [read, stored(home), [(s.text, s.error, s.answer) for s in steps], failed_step.value.candidates, caplog.text]
    )
    for secret in ("marmalade", "dandelion"):
        assert secret not in f"{kept}{failed_step.value}{failed_claim.value}"
    assert failed_step.value.__context__ is None


def test_only_a_steps_last_look_is_recorded(on, home):
    on(
        "<p id=clock></p><script>setInterval(() => clock.textContent = Date.now(), 50); setTimeout(() => clock.insertAdjacentHTML('afterend', '<button>Start</button>'), 900)</script>"
    ).do("click Start", timeout=15_000)
    assert [(record.instruction, record.origin, record.refusal) for record in stored(home)] == [
        ("click Start", "agent", None)
    ]
