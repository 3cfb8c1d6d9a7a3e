"""Generated pages and sentences, judged by the DOM."""

import random
from contextlib import suppress

import pytest

from sic.agent import Agent, StepError

NAMES = ["Kettle", "Copper kettle", "Mug", "Order 1043", "Order 1048", "Tea and milk", "Save", "Row 2"]
STATES = ["Paid", "Unpaid", "Not paid", "Sent"]
VERBS = ["Edit", "Delete", "Delete draft", "Archive"]
CLAIMS = [
    '"{name}" {is} visible',
    "{name} {is} shown",
    'the "{name}" row {contains} "{state}"',
    "{name} {is} {state}",
    "{name} {has} status {state}",
    "{name} {has} {count} in stock",
    'the {verb} button in the "{name}" row {is} visible',
    "the table {has} {count} rows",
]
FORMS = [
    {"is": "is", "contains": "contains", "has": "has"},
    {"is": "is not", "contains": "does not contain", "has": "does not have"},
]
STEPS = [
    'click {verb} in the "{name}" row',
    'click "{verb}" for "{name}"',
    'in the "{name}" row, press the "{verb}" button',
]


def generated(rng):
    rows = [(name, rng.choice(STATES), rng.randint(1, 5), rng.sample(VERBS, 2)) for name in rng.sample(NAMES, 4)]
    cells = (
        f"<tr><td>{name}<td>{state}<td>{count}<td>"
        + "".join(f"<button id='{verb}/{name}'>{verb}</button>" for verb in verbs)
        for name, state, count, verbs in rows
    )
    return f"<table><thead><tr><th>Name<th>Status<th>In stock<th><tbody>{''.join(cells)}</table>", rows


def words(rng):
    return {
        "name": rng.choice(NAMES),
        "state": rng.choice(STATES),
        "verb": rng.choice(VERBS),
        "count": rng.randint(1, 5),
    }


def passes(agent, claim):
    with suppress(AssertionError):
        agent.expect(claim, timeout=0)
        return True
    return False


@pytest.mark.parametrize("seed", range(4))
def test_a_claim_and_its_negation_never_both_pass_and_no_step_acts_on_another_element(page, site, seed):
    rng = random.Random(seed)
    html, rows = generated(rng)
    page.goto(site.add(html))
    agent = Agent(page)
    agent.expect('"Nowhere" is not visible')
    decided = 0
    for claim, said in ((rng.choice(CLAIMS), words(rng)) for _ in range(40)):
        verdicts = [passes(agent, claim.format(**said, **form)) for form in FORMS]
        assert verdicts != [True, True], claim.format(**said, **FORMS[0])
        own = next((row for row in rows if row[0] == said["name"]), None)
        if own and "in stock" in claim:
            assert verdicts == [own[2] == said["count"], own[2] != said["count"]], said
        decided += any(verdicts)
    assert decided > 12
    for step, said in ((rng.choice(STEPS), words(rng)) for _ in range(20)):
        page.evaluate("clicks.length = 0")
        with suppress(StepError):
            agent.do(step.format(**said), timeout=0)
        is_there = any(name == said["name"] and said["verb"] in verbs for name, _, _, verbs in rows)
        clicks = page.evaluate("clicks")
        # A name that only one element starts or ends with is a short form of it.
        is_short_form = bool(clicks) and all(part.lower() in clicks[0].lower() for part in (said["verb"], said["name"]))
        assert clicks == [f"{said['verb']}/{said['name']}"] if is_there else not clicks or is_short_form, said
