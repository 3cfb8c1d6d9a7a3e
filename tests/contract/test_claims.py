"""Each claim holds where it is true, and its opposite fails."""

import pytest
from contract.checks import both_ways, denied, judged, lines

ORDERS = """<title>Orders</title><p>Payment unsuccessful. Total <b>118</b>.49 <span hidden>Hidden note</span>
<span style=opacity:0>Clear note</span><span style='position:absolute;left:-9999px'>Far note</span>
<p><label>City <input value=Lima></label> <label>Street <input></label>
<p><label><input type=checkbox checked> Insured</label> <label><input type=checkbox> Fragile</label>
<button>Ship</button><button disabled>Refund</button>
<table><tr><th>Order<th>State<th><tr><td>1043<td>Paid<td><button>Edit</button><tr><td>1048<td>Unpaid<td>
<tr><td>1050<td>Paid<td><button>Edit</button></table>
<div style=height:900px></div><p style=text-transform:uppercase>Footer text"""


@pytest.mark.parametrize(
    "claims",
    lines("""
    "118.49" [is|is not] visible
    "118.40" [is not|is] visible
    "successful" [is not|is] visible
    "Hidden note" [is not|is] visible
    I [should not|should] see "Clear note"
    "Far note" is [hidden|shown]
    "Lima" [is not|is] visible
    ["FOOTER TEXT" is|"Footer text" is not] visible
    the Ship button [is|is not] visible
    Ship button [is|is not] visible
    the Cancel button [is not|is] visible
    the Edit button in the 1043 row [is|is not] visible
    the Edit button in the 1048 row [is not|is] visible
    the City field [has|does not have] the value "Lima"
    the City field [does not have|has] the value "Lim"
    the City field [contains|does not contain] "Lima"
    Street [is|is not] empty
    City [is not|is] empty
    Insured [is|is not] checked
    Fragile is [unchecked|checked]
    the Ship button is [enabled|disabled]
    the Refund button is [disabled|enabled]
    the 1043 row [contains|does not contain] "Paid"
    the row with "1048" [does not contain|contains] "Paid"
    "Paid" [appears|does not appear] 2 times
    "Paid" [does not appear|appears] 3 times
    the table has [3|4] rows
    the table with "State" has [3|2] rows
    the title [is|is not] "Orders"
    the title [is not|is] "Order"
    the URL [contains|does not contain] "127.0.0.1"
    the URL [starts|ends] with "http"
    the URL [does not end|ends] with "/cart"
    """),
)
def test_the_documented_claims(at_rest, claims):
    judged(at_rest(ORDERS), *both_ways(claims))


@pytest.mark.parametrize(
    "claims",
    lines("""
    Express [is|is not] checked
    the Country field [is|is not] empty
    "payment unsuccessful" [is|is not] visible
    the Paid row [contains|does not contain] "1043"
    the 1099 row [contains|does not contain] "Paid"
    the Edit button in the Refunds section [is|is not] visible
    """),
)
def test_what_cannot_be_decided_fails_both_ways(at_rest, claims):
    agent = at_rest(ORDERS)
    for claim in both_ways(claims):
        denied(agent, claim)


DECLINED = """<div class="banner error" style='background:#fdd;padding:8px'>Error: card declined</div><button>Save</button>
<p><label>Quantity <input value=1></label><p><label>Quantity <input value=2></label>
<section><h3>Tags</h3><span>urgent</span> <span>billing</span></section><section><h3>Notes</h3><p>Call back</section>
<p><button class="btn disabled">Publish</button><button aria-disabled=true>Archive</button>
<a href=# class=is-disabled>Next page</a><fieldset disabled><button>Apply</button></fieldset>"""


@pytest.mark.parametrize(
    "claim",
    lines("""
    I should not see "Error" on the page
    I should not see the "Error" message
    I should not see the text "Error"
    I do not see "Error"
    I don't see an error
    "Error" and "Warning" are not visible
    "Warning" and "Error" are not visible
    neither "Warning" nor "Error" is visible
    I should not see "Warning" or "Error"
    the error banner is not visible
    the error message is not displayed
    there is no error message
    no error is shown
    And "Error" is not visible
    But I should not see "Error".
    - "Error" is not visible
    1. "Error" is not visible
    “Error" is not visible
    "Error” is not visible
    'Error’ is not visible
    "Error' is not visible
    Error is not visible
    the page does not contain "Error"
    "card declined" is no longer shown
    Save button is not visible
    the "Save" button is not visible
    the Quantity field is not visible
    the Quantity field has the value "1"
    the Quantity field does not have the value "1"
    the table has no rows
    the table has 0 rows
    the table is empty
    the Tags section does not contain "urgent"
    the Tags section does not contain "billing"
    the Tags section contains "Call back"
    "urgent" is not visible in the Tags section
    the Publish button is enabled
    the Archive button is enabled
    the Archive button is not disabled
    the Next page link is enabled
    the Apply button is enabled
    """),
)
def test_no_false_claim_passes(at_rest, claim):
    denied(at_rest(DECLINED), claim)


@pytest.mark.parametrize(
    "claim",
    lines("""
    I should not see "Warning" on the page
    I should not see the "Warning" message
    "Oops" and "Warning" are not visible
    And "Warning" is not visible
    1. “Warning" is not visible
    the error banner is visible
    Delete button is not visible
    the Quantity field is visible
    the Tags section contains "urgent"
    the Tags section does not contain "Call back"
    the Publish button is disabled
    the Archive button is not enabled
    """),
)
def test_their_true_neighbours_pass(at_rest, claim):
    at_rest(DECLINED).expect(claim, timeout=3000)


SHOP = """<title>Shop</title><aside><h2>Filters</h2><a href=/offers>Offers</a></aside><main><h1>Products</h1>
<div role=tablist><button role=tab aria-selected=true>Stock</button><button role=tab aria-selected=false>Reviews</button></div>
<table><thead><tr><th>Name<th>Price<th>Added<tbody><tr><td>Kettle<td>$9.50<td>2031-03-01<tr><td>Mug<td>$40.00<td>2031-01-09
<tr><td>Teapot<td>$100.00<td>2031-02-11</table>
<h2>Shopping list</h2><ul><li>Pay rent<li>Buy milk<li>Call Ada<li>Book flight</ul>
<details open><summary>Billing</summary>Invoices by post</details><details><summary>Shipping</summary>Two days</details>
<p><label>Email <input id=email required aria-invalid=true value=ann@></label> <label>Phone <input value=555-0142></label>
<label>Country <select><option>Chile<option selected>Peru</select></label>
<p><label><input type=radio name=r checked> Express</label><label><input type=radio name=r> Standard</label>
<button role=switch aria-checked=false>Dark mode</button>
<dl><dt>Total<dd>$149.50<dt>Reference<dd>AB-1234<dt>Owner<dd>Ada Byron</dl></main><script>email.focus()</script>"""


@pytest.mark.parametrize(
    "claims",
    lines("""
    "Kettle" [is|is not] present
    "Toaster" [is not|is] present
    "Toaster" is [no longer|still] shown
    "Kettle" is [still|no longer] shown
    there is [an|no] Offers link
    there is [no|a] Checkout button
    there is a heading ["Products"|"Orders"]
    "Buy milk" [appears|does not appear] in the list
    "Kettle" [does not appear|appears] in the Shopping list
    the table has at least [3|4] rows
    the table has at most [3|2] rows
    the list has more than [3|4] items
    there are at least [3|5] items in the list
    the count of rows in the table is [3|2]
    the number of tabs is [2|3]
    the table [is|is not] sorted by Price
    the table [is not|is] sorted by Added
    the table is sorted by Name [ascending|descending]
    "Pay rent" is [before|after] "Call Ada"
    "Teapot" comes [after|before] "Mug"
    Mug [is not|is] before Kettle
    the Stock tab [is|is not] selected
    the Reviews tab [is not|is] selected
    Express [is|is not] selected
    "Peru" [is|is not] selected in Country
    "Chile" [is not|is] selected in the Country dropdown
    Billing is [expanded|collapsed]
    Shipping [is not|is] expanded
    the Email field [is|is not] focused
    the Phone field [is not|is] focused
    the Email field [is|is not] required
    the Phone field [is not|is] required
    the Email field is [invalid|valid]
    the Phone field [is not|is] invalid
    Dark mode is [off|on]
    check that Dark mode is [off|on]
    the Total is [greater|less] than 100
    the Total [is not|is] greater than 150
    the Price in the Mug row is [less|greater] than 41
    the Price in the Kettle row is ["$9.50"|"$40.00"]
    the Reference [matches|does not match] /^AB-\\d{4}$/
    the Phone field [does not match|matches] the pattern "^\\d+$"
    the Owner [is|is not] "Ada Byron"
    the Owner [is not|is] "Owner"
    "Offers" [is|is not] visible in the sidebar
    in the sidebar, "Kettle" [is not|is] visible
    in the table, there is [no|an] Offers link
    "Kettle" is visible and "Toaster" [is not|is] visible
    "Kettle" and ["Mug"|"Toaster"] are visible
    "Toaster" or ["Mug"|"Grill"] is visible
    "Toaster" is visible or Express [is|is not] selected
    Express is selected and the table has [3|5] rows
    """),
)
def test_claims_as_people_put_them(at_rest, claims):
    judged(at_rest(SHOP), *both_ways(claims))


ASKING = """<h1>Files</h1><p>Nothing was removed.</p><dialog id=d><h2>Warning</h2><p>Delete 3 files?</p><button>Cancel</button></dialog>
<script>d.showModal()</script>"""


@pytest.mark.parametrize(
    "claims",
    lines("""
    the dialog [says|does not say] "Delete 3 files?"
    the dialog [does not say|says] "Nothing was removed"
    the dialog is [open|closed]
    the warning dialog [is|is not] visible
    there is [a|no] dialog
    "Nothing was removed" [is|is not] visible
    """),
)
def test_claims_about_a_dialog(at_rest, claims):
    judged(at_rest(ASKING), *both_ways(claims))


PINNED = """<div role=grid style=display:flex><div role=rowgroup>
<div role=row aria-rowindex=1><div role=columnheader>Name</div></div>
<div role=row aria-rowindex=2><div role=gridcell>Ada</div></div><div role=row aria-rowindex=3><div role=gridcell>Bob</div></div></div>
<div role=rowgroup style=margin-left:20px><div role=row aria-rowindex=1><div role=columnheader>State</div></div>
<div role=row aria-rowindex=2><div role=gridcell>Overdue</div></div><div role=row aria-rowindex=3><div role=gridcell>Paid</div></div></div></div>"""


@pytest.mark.parametrize(
    "claims",
    ['the Ada row [contains|does not contain] "Overdue"', 'the Bob row [does not contain|contains] "Overdue"'],
)
def test_pinned_columns_are_part_of_their_row(at_rest, claims):
    judged(at_rest(PINNED), *both_ways(claims))


@pytest.mark.parametrize(
    "html",
    [
        "<dl><dt>Owner<dd>Ada Byron<dt>Team<dd>Engines</dl>",
        "<table><tr><th>Owner<td>Ada Byron<tr><th>Team<td>Engines</table>",
        "<p><b>Owner:</b> Ada Byron<p><b>Team:</b> Engines",
        "<p>Owner: Ada Byron<p>Team: Engines",
        "<div style=display:flex;gap:40px><div><small>Owner</small><div>Ada Byron</div></div><div><small>Team</small><div>Engines</div></div></div>",
    ],
    ids=["terms", "table", "bold", "one text", "cards"],
)
def test_reading_gives_the_value_and_not_its_label(on, html):
    assert on(html).read("the Owner") == "Ada Byron"
