"""A step acts on the element that was meant, or on none."""

import pytest
from contract.checks import SPACE, denied, refused

ROWS = "".join(f"<tr><td>Row {n}<td><button id=r{n}>Edit</button>" for n in range(1000))
CALENDAR = "<table role=grid aria-label=March><tr>" + "".join(
    f"<td><button id={'right' if n == 18 else 'day'}>{n}</button>" + "<tr>" * (n % 7 == 0) for n in range(1, 29)
)
MODAL = "<div style='position:fixed;inset:0;background:#0006'><div style='margin:90px;padding:20px;background:#fff'>{}</div></div>"
RIGHT_ONES = {
    "below": ("click Save changes", f"{SPACE}<button id=right>Save changes</button>"),
    "in a panel": (
        "click Save changes",
        f"<div style='height:200px;overflow:auto'>{SPACE}<button id=right>Save changes</button></div>",
    ),
    "exact further down": (
        "click Save changes",
        f"<button>Save</button><button>Save changes as draft</button>{SPACE}<button id=right>Save changes</button>",
    ),
    "late": (
        "click Save changes",
        "<button id=weak>Save</button><script>setTimeout(() => weak.insertAdjacentHTML('afterend', '<button id=right>Save changes</button>'), 700)</script>",
    ),
    "moving": (
        "click Save",
        "<style>@keyframes slide{from{translate:400px}}</style><button id=right style='animation:slide 1s linear'>Save</button>",
    ),
    "enabled late": (
        "click Save",
        "<button id=right disabled>Save</button><script>setTimeout(() => right.disabled = false, 700)</script>",
    ),
    "case": ("click Save changes", "<button>save changes</button><button id=right>Save changes</button>"),
    "heading": ("click Save changes", "<h3>Save changes</h3><button id=right>Save changes</button>"),
    "links in a line": ("click Help", "<a id=right>Help</a> <a>Support</a>"),
    "links with addresses": (
        "click Help",
        "<a href=#s>Support</a> <a href=#h id=right>Help</a> <a href=#c>Contact</a>",
    ),
    "links to one address": ("click Help", f"<a href=#h id=right>Help</a>{SPACE}<a href=#h id=right>Help</a>"),
    "ordinal": (
        "click the third button",
        f"<button>A</button><a href=#>B</a><button>C</button>{SPACE}<button id=right>D</button>",
    ),
    "last": (
        "click the last Edit button",
        f"<button>Edit</button><button>Edit</button>{SPACE}<button id=right>Edit</button>",
    ),
    "neighbour": (
        "click Edit next to Bob",
        "<p>Ada <button>Edit</button><p>Bob <button id=right>Edit</button><p>Cy <button>Edit</button>",
    ),
    "icon": (
        "click the gear icon",
        "<style>i{display:block;width:16px;height:16px;background:#333}</style><button><i class=fa-trash></i></button><button id=right><i class=fa-cog style=pointer-events:none></i></button>",
    ),
    "aria-label": (
        "click Notifications",
        "<button aria-label=Search>?</button><button id=right aria-label=Notifications>!</button>",
    ),
    "another script": ("click 保存", "<button>取消</button><button id=right>保存</button><button>保存并关闭</button>"),
    "described dialog": (
        "click Cancel in the warning dialog",
        "<button>Cancel</button><div role=dialog style='border:1px solid'><p>Unsaved changes will be lost.</p><button id=right>Cancel</button></div>",
    ),
    "described product": (
        "open the Kettle product",
        "<ul><li><a href=#m>Mug</a> $6<li><a href=#k id=right>Kettle</a> $40</ul>",
    ),
    "calendar": ("click 18 in the calendar", CALENDAR),
    "menu in a line": (
        "click Edit",
        "<nav><span onclick=0>File</span> <span id=right onclick=0>Edit</span> <span onclick=0>View</span></nav>",
    ),
    "below 1,000 rows": ("click Save", f"<table>{ROWS}</table><button id=right>Save</button>"),
    "among 1,000 rows": ("click Edit in the Row 731 row", f"<table>{ROWS.replace('r731', 'right')}</table>"),
    "modal dialog": (
        "click Delete",
        "<button>Delete</button><dialog id=d>Sure? <button id=right>Delete</button></dialog><script>d.showModal()</script>",
    ),
    "dialog with no role": (
        "click Delete",
        f"<button>Delete</button>{SPACE}<button>Delete</button>"
        + MODAL.format("Sure? <button id=right>Delete</button>"),
    ),
    "open menu": (
        "click Rename",
        "<button>Rename</button><div role=menu style='position:absolute;z-index:9;top:120px;background:#fff;box-shadow:0 2px 6px'><div role=menuitem>Copy</div><div role=menuitem id=right>Rename</div></div>",
    ),
    "hidden twin": (
        "click Save",
        "<button hidden>Save</button><button style=visibility:hidden>Save</button><button id=right>Save</button>",
    ),
}


@pytest.mark.parametrize("case", RIGHT_ONES)
def test_the_right_one_is_clicked_once(on, tab, case):
    sentence, html = RIGHT_ONES[case]
    on(html).do(sentence, timeout=6000)
    assert tab.evaluate("clicks") == ["right"]


REFUSALS = {
    "under a clear layer": (
        "click Pay now",
        'covered by <div id="veil">',
        "<button>Pay now</button><div id=veil style='position:fixed;inset:0'></div>",
    ),
    "under a shade": (
        "click Pay now",
        "covered",
        "<button>Pay now</button><div style='position:fixed;inset:0;background:#0004'></div>",
    ),
    "disabled": ("click Pay now", "disabled", "<button disabled>Pay now</button>"),
    "aria-disabled": ("click Pay now", "disabled", "<button aria-disabled=true>Pay now</button>"),
    "deaf to the pointer": ("click Pay now", "disabled", "<button style=pointer-events:none>Pay now</button>"),
    "another word": ("click Delete account", "Delete draft", "<button>Delete draft</button>"),
    "another number": ("click Order 1048", "Order 1043", "<a href=#>Order 1043</a>"),
    "another row": ("click Edit in the 1048 row", "Nothing", "<table><tr><td>1043<td><button>Edit</button></table>"),
    "the opposite": ("click Subscribe", "Nothing", "<button>Unsubscribe</button>"),
    "nothing like it": ("click Publish", "Nothing", "<h1>Weather</h1><button>Celsius</button>"),
    "too few": (
        "click the third button",
        "Nothing",
        f"<button>One</button><button>Two</button>{SPACE}<footer><a href=#>Terms</a></footer>",
    ),
    "twins": ("click Edit", "Several", "<button>Edit</button><button>Edit</button><button>Edit</button>"),
    "a twin out of view": ("click Edit", "Several", f"<p>Ada <button>Edit</button>{SPACE}<p>Bob <button>Edit</button>"),
    "a twin 1,000 rows down": (
        "click Pin",
        "Several",
        f"<table>{ROWS.replace('r2>Edit', 'r2>Pin').replace('r700>Edit', 'r700>Pin')}</table>",
    ),
    "read-only": ("type Ada into Name", "read-only", "<label>Name <input readonly></label>"),
    "a field for a button": ("click the Next button", "Nothing", "<label>Next <input></label>"),
    "a button for a field": ("type Ada into Email", "Nothing", "<button>Email</button>"),
    "one of two lists": (
        'select "Peru"',
        "",
        "<select><option>Chile<option>Peru</select><select><option>Chile<option>Peru</select>",
    ),
}


@pytest.mark.parametrize("case", REFUSALS)
def test_it_fails_without_acting(at_rest, tab, case):
    sentence, cause, html = REFUSALS[case]
    assert cause in refused(at_rest(html), sentence, 400)
    assert tab.evaluate("clicks") == []


def test_a_page_that_jumps_under_the_pointer_gets_no_stray_click(own_tab, on):
    agent = on("""<div id=row><button id=right>Archive</button></div><script>
        right.addEventListener('mousemove', () => row.insertAdjacentHTML('beforebegin', '<div><button onclick="document.title=1">Destroy all</button></div>'), {once: true})
        right.onclick = () => document.title += 'right'</script>""")
    agent.do("click Archive")
    assert own_tab.title() == "right"


VIRTUAL = """<div id=box style='height:300px;overflow:auto'><div id=all style='height:3600px;position:relative'></div></div><script>
(box.onscroll = () => { const top = Math.floor(box.scrollTop / 40)
  all.innerHTML = Array.from({length: Math.min(9, 90 - top)}, (_, at) => top + at).map(n =>
    `<div role=row style="position:absolute;top:${n * 40}px">Order ${1000 + n} <button id=o${n}>Open</button></div>`).join('') })()</script>"""
LAZY = """<ul id=all></ul><script>let n = 0
const more = () => { for (let at = 0; at < 30 && n < 90; at++, n++) all.insertAdjacentHTML('beforeend', `<li>Order ${1000 + n} <button id=o${n}>Open</button>`) }
more(); onscroll = () => innerHeight + scrollY > document.body.scrollHeight - 40 && fetch(location.href).then(more)</script>"""


@pytest.mark.parametrize("html", [VIRTUAL, LAZY], ids=["virtual", "lazy"])
def test_a_list_that_draws_as_it_scrolls_is_searched(on, tab, html):
    on(html).do("click Open in the Order 1077 row")
    assert tab.evaluate("clicks") == ["o77"]
    denied(on(html), '"Order 1077" is not visible', 2000)
    agent = on(html)
    agent.expect('"Order 1077" is visible')
    agent.expect('"Order 1200" is not visible')


def test_a_list_without_end_is_never_said_to_lack_something(on):
    agent = on(LAZY.replace("n < 90", "true"))
    denied(agent, '"Order 7" is not visible', 1500)


HOVERING = {
    "display": "<style>li button{display:none}li:hover button{display:inline}</style>",
    "opacity": "<style>li button{opacity:0;transition:opacity .1s}li:hover button{opacity:1}</style>",
    "script": """<script>onmouseover = e => { for (const b of document.querySelectorAll('li button'))
        b.style.visibility = b.parentNode.contains(e.target) ? '' : 'hidden' }; onload = () => onmouseover({target: document})</script>""",
}


@pytest.mark.parametrize("way", HOVERING)
def test_a_control_that_shows_only_on_hover(on, tab, way):
    items = "".join(
        f"<li style=height:50px>{text} <button id={text[:3]} aria-label=Delete>×</button>"
        for text in ("Buy milk", "Pay rent", "Call Ada")
    )
    agent = on(f"{HOVERING[way]}<h1>To do</h1><ul>{items}</ul>")
    agent.do('delete the "Pay rent" item')
    agent.do("click Delete in the Call Ada row")
    assert tab.evaluate("clicks") == ["Pay", "Cal"]


@pytest.mark.parametrize("scale", [1.25, 3])
def test_clicks_land_at_any_device_scale_after_scrolling(window, request, scale):
    tab = window.new_tab(device_scale_factor=scale)
    request.addfinalizer(window.close)
    agent = window.open(
        f"{SPACE}<p><label><input type=checkbox id=a> Daily</label><p><label><input type=checkbox id=b> Weekly</label>{SPACE}"
    )
    tab.evaluate("scrollTo(0, 1100)")
    agent.do("check Weekly")
    assert tab.evaluate("[a.checked, b.checked]") == [False, True]
    assert (
        tab.evaluate("([x, y]) => document.elementFromPoint(x, y).id", agent.locate("the Daily checkbox").point) == "a"
    )


def test_a_phone_page_that_is_wider_than_its_screen(window, request, grounder):
    tab = window.new_tab(viewport={"width": 393, "height": 727}, device_scale_factor=2.75, is_mobile=True)
    request.addfinalizer(window.close)
    agent = window.open(
        f"""<meta name=viewport content='width=device-width, initial-scale=1'><div style=width:620px>A wide map</div>{SPACE}
        <label>Nickname <input id=nick></label><p><a href=#archive>Archive</a><p><a href=#about>About</a><p><a href=#privacy>Privacy</a>"""
    )
    *_, last = agent.do("type rambler into Nickname and click Privacy")
    assert tab.evaluate("[nick.value, location.hash]") == ["rambler", "#privacy"]
    read = " ".join(element.text for element in grounder.screen(last.picture.masked(), last.picture.scale).elements)
    # The extension sees only the real window of a viewport that another tool emulates.
    assert ("Nickname" in read or window.backend.origin == "extension", "rambler" in read) == (True, False)


def test_by_pixels_alone(on, tab, project):
    project('[tool.sic]\nsight = "pixels"')
    agent = on(f"""<p><label>Name <input id=n></label><p><label><input type=checkbox id=k> Remember me</label>
        <p><button id=cancel aria-label=Abandon>Cancel</button>{SPACE}<button id=save>Save changes</button>""")
    results = agent.do("type Ada into Name, check Remember me and click Save changes", timeout=30_000)
    assert tab.evaluate("[n.value, k.checked, clicks.at(-1)]") == ["Ada", True, "save"]
    assert all(0.5 < result.target.confidence <= 1 for result in results)
    agent.expect("Remember me is checked")
    refused(agent, "click Delete account", 1000)
    assert tab.evaluate("clicks.at(-1)") == "save"
