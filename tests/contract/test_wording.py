"""Steps as people put them."""

import pytest
from contract.checks import lines, refused

from sic.agent import StepError

APP = """<header><a href=#home id=home>Home</a> <button id=login>Log in</button></header>
<aside><a href=#side id=side>Settings</a></aside><main><a href=#main id=main>Settings</a>
<p><label>Name <input id=n value='Ada Byron'></label> <label>Password <input id=p type=password></label>
<label>City <input id=city></label> <label>Country <select id=c><option>Chile<option>Peru</select></label>
<label><input type=checkbox id=dark checked> Dark mode</label> <input type=search id=q placeholder=Search>
<button id=save>Save</button>
<table><thead><tr><th id=byname aria-sort=none onclick='this.ariaSort="ascending"'>Product<th id=byprice aria-sort=none onclick='this.ariaSort="ascending"'>Price<th>
<tbody><tr><td>Kettle<td>40<td><button id=kettle>Add to cart</button><tr><td>Mug<td>6<td><button id=mug>Add to cart</button></table>
<ul><li><input type=checkbox id=donemilk> Buy milk <button id=milk>Delete</button>
<li><input type=checkbox id=donerent> Pay rent <button id=rent>Delete</button></ul>
<details id=billing><summary>Billing</summary>Invoices</details></main>"""


@pytest.mark.parametrize(
    "case",
    lines("""
    sort by price  =>  clicks == 'byprice'
    add the Kettle to the cart  =>  clicks == 'kettle'
    add Mug to cart  =>  clicks == 'mug'
    delete the "Pay rent" item  =>  clicks == 'rent'
    mark "Pay rent" as done  =>  donerent.checked && !donemilk.checked
    hover over Buy milk and mark it as done  =>  donemilk.checked && !donerent.checked
    expand Billing and expand Billing  =>  billing.open
    expand Billing, then collapse Billing  =>  !billing.open && clicks.length == 2
    log in  =>  clicks == 'login'
    in the sidebar, click Settings  =>  clicks == 'side'
    In the Mug row click Add to cart  =>  clicks == 'mug'
    click Save to save the file  =>  clicks == 'save'
    click the Home link to go back to the start  =>  clicks == 'home'
    replace "Byron" with "Lovelace" in Name  =>  n.value == 'Ada Lovelace'
    replace the Name with Bob  =>  n.value == 'Bob'
    fill Name with Ann and City with Lima  =>  n.value + city.value == 'AnnLima'
    set Name to Ann, City to Lima and Country to Peru  =>  n.value + city.value + c.value == 'AnnLimaPeru'
    select "Peru"  =>  c.value == 'Peru'
    search for shoes  =>  q.value == 'shoes'
    turn Dark mode off  =>  !dark.checked
    type ann into Name and log in  =>  n.value == 'ann' && clicks.at(-1) == 'login'
    type ann into Name and paste x into Password  =>  n.value + p.value == 'annx'
    click Log in and change Password to x  =>  clicks[0] == 'login' && p.value == 'x'
    fill Name with Ada.  =>  n.value == 'Ada'
    type "Ada." into Name.  =>  n.value == 'Ada.'
    type {{name}} into Name  =>  n.value == '{name}'
    1. click Save  =>  clicks == 'save'
    - Click Save.  =>  clicks == 'save'
    When I click the Save button  =>  clicks == 'save'
    check that Dark mode is on  =>  dark.checked && !clicks.length
    if "Billing" is visible, click Save  =>  clicks == 'save'
    if the cookie banner is visible, click Save  =>  !clicks.length
    if "Accept cookies" is visible, click Accept cookies  =>  !clicks.length
    """),
)
def test_what_a_sentence_does(on, tab, case):
    sentence, truth = case.split("  =>  ")
    on(APP).do(sentence, timeout=4000)
    assert tab.evaluate(truth), tab.evaluate("clicks")


@pytest.mark.parametrize(
    "sentence",
    [
        "check that Dark mode is off",
        "add the Toaster to the cart",
        'delete the "Pay tax" item',
        "sort by weight",
        "log out",
        "add to cart",
        "in the footer, click Settings",
    ],
)
def test_what_the_page_does_not_offer_is_not_done(at_rest, tab, sentence):
    refused(at_rest(APP), sentence, 400)
    assert tab.evaluate("clicks") == []


@pytest.mark.parametrize(
    "closer",
    ["<button aria-label=Close onclick=d.close()>×</button>", "<button onclick=d.close()>Cancel</button>", ""],
    ids=["cross", "Cancel", "Escape"],
)
def test_closing_the_dialog(on, tab, closer):
    on(f"""<button onclick=document.title=1>Close</button><dialog id=d>Sure? <button onclick=document.title=1>Delete</button>{closer}</dialog>
        <script>d.showModal()</script>""").do("close the dialog")
    assert tab.evaluate("[d.open, document.title]") == [False, ""]


def test_a_banner_that_comes_with_the_page_s_data_is_waited_for(on, tab, site):
    agent = on(f"""<h1>News</h1><script>onload = () => fetch("{site.add("x", delay=0.5)}").then(() =>
        document.body.insertAdjacentHTML('beforeend', '<div>We use cookies <button id=ok>Accept</button></div>'))</script>""")
    agent.do('if "We use cookies" is visible, click Accept')
    assert tab.evaluate("clicks") == ["ok"]


OWN_WORDS = """
[tool.sic.names]
"the kettle buyer" = "Add to cart in the Kettle row"
"side settings" = "the Settings link in the sidebar"
"user box" = "the Name field"

[tool.sic.steps]
"log in as {user}" = ["type {user} into the user box", "type {password} into Password", "click Log in"]
"shop as {user}" = ["log in as {user}", "click the kettle buyer"]
"go round" = ["go round"]
"""


def test_a_project_s_own_names(on, tab, project):
    project(OWN_WORDS)
    agent = on(APP)
    agent.do("click the kettle buyer and click Side Settings")
    assert tab.evaluate("clicks") == ["kettle", "side"]
    agent.expect('the user box has the value "Ada Byron"')
    assert agent.read("the user box") == "Ada Byron"


@pytest.mark.parametrize(
    ("sentence", "name", "clicks"),
    [
        ("log in as ann", "ann", ["login"]),
        ('Given I log in as "Ann and click Save".', "Ann and click Save", ["login"]),
        ("shop as {password}", "hunter2", ["login", "kettle"]),
        ("log in as ann, then click Save", "ann", ["login", "save"]),
        ("click Home and log in as ann", "ann", ["home", "login"]),
    ],
)
def test_a_project_s_named_steps(on, tab, project, sentence, name, clicks):
    project(OWN_WORDS)
    on(APP, secrets={"password": "hunter2"}).do(sentence, timeout=4000)
    assert tab.evaluate("[n.value, p.value, clicks]") == [name, "hunter2", clicks]


def test_a_named_step_that_calls_itself_is_an_error(at_rest, project):
    project(OWN_WORDS)
    with pytest.raises(StepError, match="without end"):
        at_rest(APP).do("go round")
