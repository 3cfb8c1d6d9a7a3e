import pytest

PAGE = """<title>Orders</title><p>Payment unsuccessful. Total <b>118</b>.49 <span hidden>Hidden note</span>
<span style=opacity:0>Clear note</span><span style='position:absolute;left:-9999px'>Far note</span>
<p><label>City <input value=Lima></label> <label>Street <input></label>
<p><label><input type=checkbox checked> Insured</label> <label><input type=checkbox> Fragile</label>
<button>Ship</button><button disabled>Refund</button>
<table><tr><th>Order<th>State<tr><td>1043<td>Paid<tr><td>1048<td>Unpaid<tr><td>1050<td>Paid</table>
<div style=height:900px></div><p style=text-transform:uppercase>Footer text"""


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ('"118.49" is visible', '"118.49" is not visible'),
        ('"118.40" is not visible', '"118.40" is visible'),
        ('"successful" is not visible', '"successful" is visible'),
        ('"Hidden note" is not visible', '"Hidden note" is visible'),
        ('I should not see "Clear note"', 'I should see "Clear note"'),
        ('"Far note" is hidden', '"Far note" is shown'),
        ('"FOOTER TEXT" is visible', '"Footer text" is not visible'),
        ("the Ship button is visible", "the Ship button is not visible"),
        ("the Cancel button is not visible", "the Cancel button is visible"),
        ('the City field has the value "Lima"', 'the City field does not have the value "Lima"'),
        ('the City field does not have the value "Lim"', 'the City field has the value "Lim"'),
        ("Street is empty", "Street is not empty"),
        ("Insured is checked", "Insured is not checked"),
        ("Fragile is unchecked", "Fragile is checked"),
        ("the Ship button is enabled", "the Ship button is disabled"),
        ("the Refund button is disabled", "the Refund button is enabled"),
        ('the 1043 row contains "Paid"', 'the 1043 row does not contain "Paid"'),
        ('the row with "1048" does not contain "Paid"', 'the row with "1048" contains "Paid"'),
        ('"Paid" appears 2 times', '"Paid" does not appear 2 times'),
        ("the table has 3 rows", "the table has 4 rows"),
        ('the title is "Orders"', 'the title is not "Orders"'),
        ('the title is not "Order"', 'the title is "Order"'),
        ('the URL contains "127.0.0.1"', 'the URL does not contain "127.0.0.1"'),
    ],
)
def test_a_claim_and_its_negation(on, true, false):
    agent = on(PAGE)
    agent.expect(true)
    with pytest.raises(AssertionError):
        agent.expect(false, timeout=500)


@pytest.mark.parametrize(
    "claim",
    [
        "Express is {}checked",
        "the Country field is {}empty",
        '"payment unsuccessful" is {}visible',
        'the Paid row does {}contain "1043"',
    ],
)
def test_what_cannot_be_decided_fails_both_ways(on, claim):
    agent = on(PAGE)
    for word in ("", "not "):
        with pytest.raises(AssertionError):
            agent.expect(claim.format(word), timeout=500)


def test_a_failure_shows_what_is_there(on):
    with pytest.raises(AssertionError, match=r'nearest text is "Payment unsuccessful\. Total 118\.49"'):
        on(PAGE).expect('"Total 118.40" is visible', timeout=0)


def test_not_visible_covers_frames_closed_roots_and_canvas(on, site):
    agent = on(f"""<iframe src={site.add("Framed error", host="localhost")}></iframe><p id=h></p><div style=height:900px></div><canvas id=c></canvas><script>
        h.attachShadow({{mode: 'closed'}}).innerHTML = 'Shadow error'
        const pen = c.getContext('2d'); pen.font = '18px sans-serif'; pen.fillText('Drawn error', 20, 40)</script>""")
    for text in ("Framed error", "Shadow error", "Drawn error"):
        with pytest.raises(AssertionError):
            agent.expect(f'"{text}" is not visible', timeout=500)
        agent.expect(f'"{text}" is visible')
    agent.expect('"Fatal mistake" is not visible')


def test_not_visible_waits_for_a_slow_answer(on, site):
    agent = on(
        f"""<button onclick='fetch("{site.add("x", delay=1)}").then(() => document.body.append("Card declined"))'>Pay</button>"""
    )
    agent.do("click Pay")
    with pytest.raises(AssertionError):
        agent.expect('"Card declined" is not visible', timeout=2000)


def test_a_toast_that_has_gone_still_counts_but_removed_text_does_not(on, page):
    agent = on("""<p id=item>Old item</p><p id=toast></p><button onclick='item.className="leaving"; toast.textContent="Item removed"
        setTimeout(() => { item.remove(); toast.remove() }, 200)'>Remove</button>""")
    agent.do("click Remove")
    page.wait_for_selector("#toast", state="detached")
    agent.expect('"Item removed" is visible')
    with pytest.raises(AssertionError):
        agent.expect('"Old item" is visible', timeout=0)
