"""A failure says what was tried, and what would work."""

import re
import time

import pytest
from contract.checks import denied, refused
from support import stored

from sic.agent import StepError

SHOP = """<p>Payment unsuccessful. Total <b>118</b>.49<p><button id=draft>Delete draft</button><button id=ship>Ship order</button>
<table><tr><th>Product<th><tr><td>Kettle<td><button id=kettle>Edit</button><tr><td>Mug<td><button id=mug>Edit</button></table>
<section><h2>Billing</h2><label>City <input id=billing></label></section>
<section><h2>Delivery</h2><label>City <input id=delivery></label></section>
<p><button id=one>Pin</button><button id=two>Pin</button>"""


@pytest.mark.parametrize("sentence", ["click Delete account", '"Thank you" is visible'])
def test_it_gives_the_address_and_the_real_time_waited(at_rest, tab, sentence):
    agent = at_rest(SHOP)
    refused(agent, sentence)  # any model is loaded by now
    start = time.monotonic()
    message = refused(agent, sentence, 600)
    assert 0.6 <= float(re.search(r"Waited ([\d.]+) s", message)[1]) <= time.monotonic() - start + 0.05
    assert (message.startswith(sentence), tab.url in message) == (True, True)


@pytest.mark.parametrize(
    ("sentence", "reason"),
    [
        ("click Delete account", r'"Delete draft" .*\b(draft|account)\b'),
        ("click Edit in the Teapot row", r'"Edit" .*Teapot'),
        ("click Edit", r'"Edit" fits as well as another'),
        ("type 4 into Ship order", r'"Ship order" .*(not a field|take|typ)'),
        ("click the Ship order checkbox", r'"Ship order" is not a checkbox'),
    ],
)
def test_it_says_why_each_candidate_was_turned_down(at_rest, sentence, reason):
    assert re.search(rf"\n +1\. .*{reason}", refused(at_rest(SHOP), sentence, 400))


@pytest.mark.parametrize(
    ("sentence", "reached"),
    [
        ("click Edit", ["kettle", "mug"]),
        ("click Edit in the Teapot row", ["kettle", "mug"]),
        ("click Delete account", ["draft"]),
        ("click Shipp ordr", ["ship"]),
        ("click Pin", ["one", "two"]),
        ("type Lima into City", ["billing", "delivery"]),
        ("in the Teapot row, click Edit", ["kettle", "mug"]),
        ("edit the Teapot", ["kettle", "mug"]),
    ],
)
def test_what_it_suggests_then_works(on, at_rest, tab, sentence, reached):
    suggestions = re.findall(r"Did you mean: (.+)", refused(at_rest(SHOP), sentence, 400))
    agent, focused = on(SHOP, secrets={"value": "Lima"}), []
    for suggestion in suggestions:
        agent.do(suggestion, timeout=3000)
        focused.append(tab.evaluate("document.activeElement.id"))
    assert focused[: len(reached)] == reached


def test_the_error_carries_the_candidates(at_rest):
    with pytest.raises(StepError) as failure:
        at_rest(SHOP).do("click Edit", timeout=0)
    assert [(c.text, c.category) for c in failure.value.candidates] == [("Edit", "button")] * 2


@pytest.mark.parametrize(
    ("claim", "actual"),
    [
        ('"Total 118.40" is visible', 'nearest text is "Payment unsuccessful. Total 118.49"'),
        ("the table has 5 rows", "There are 2."),
        ('the Mug row contains "Kettle"', '"Mug Edit"'),
    ],
)
def test_a_claim_shows_what_is_there(at_rest, claim, actual):
    assert actual in denied(at_rest(SHOP), claim)


def test_a_sentence_that_is_not_understood_does_nothing(at_rest, tab):
    with pytest.raises(StepError, match="not understood"):
        at_rest(SHOP).do("click Ship order, then tpye 4 into City", timeout=0)
    assert tab.evaluate("clicks") == []


def test_a_step_is_recorded_once_and_verified_only_if_it_was_exact_and_worked(window, on, home):
    agent = on(f"""{SHOP}<p id=clock></p><label><input type=checkbox onclick='return false'> Agree</label><script>setInterval(() => clock.textContent = Date.now(), 50)
        setTimeout(() => clock.insertAdjacentHTML('afterend', '<button>Start</button>'), 600)</script>""")
    agent.do("click Start, then click Ship")
    refused(agent, "click Pin")
    refused(agent, "check Agree", 300)
    records = {r.instruction: (r.origin, r.status == "verified", r.refusal) for r in stored(home)}
    origin = window.backend.origin
    assert records.pop("check Agree", (origin, False, None))[1] is False
    assert records == {
        "click Start": (origin, True, None),
        "click Ship": (origin, False, None),
        "click Pin": (origin, False, "ambiguous"),
    }
    assert len({r.instruction for r in stored(home)}) == len(stored(home))
