"""Reading values, lists, tables and models."""

from datetime import date
from decimal import Decimal

import pytest
from contract.checks import BRIEF, denied, refused
from pydantic import BaseModel, Field

from sic.agent import StepError

ORDER = """<h1>Order 1043</h1><dl><dt>Customer<dd>Ada Byron<dt>Placed<dd>3 March 2031<dt>Gift<dd>Yes</dl><p>Total: $1,118.40
<p>State: <span style=text-transform:uppercase>paid</span><p>Views: 12k
<table><thead><tr><th>Product name<th>Price<th>In stock<th>Buyer<th>Seller<tbody>
<tr><td>Kettle<td>$40.00<td>4<td>ann<td>bob<tr><td>Garden hose<td>$4.00<td>40<td>bob<td>ann</table>"""
CARDS = "".join(
    f"<div class=card><h3>{name}</h3><p>Price: ${price}</p><button>Buy</button></div>"
    for name, price in (("Mug", 6), ("Pan", 31))
)


class Order(BaseModel):
    customer: str
    placed: date
    gift: bool
    amount: Decimal = Field(description="the Total")


class Line(BaseModel):
    name: str
    price: float
    in_stock: int


@pytest.mark.parametrize(
    ("phrase", "value"),
    [
        ("the Customer", "Ada Byron"),
        ("the State", "PAID"),
        ("the Price in the Kettle row", "$40.00"),
        ("Kettle's price", "$40.00"),
        ("how many of the garden hose are in stock", "40"),
        ("the buyer of the last product", "bob"),
    ],
)
def test_one_value(at_rest, phrase, value):
    assert at_rest(ORDER).read(phrase) == value


@pytest.mark.parametrize("phrase", ["the weight of the Kettle", "the Price of the Teapot", "the Price"])
def test_what_is_not_surely_one_value_is_not_read(at_rest, phrase):
    with pytest.raises(StepError):
        at_rest(ORDER).read(phrase, timeout=BRIEF)


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("Kettle has 4 in stock", "Kettle has 40 in stock"),
        ("the buyer of Kettle is ann", "the buyer of Kettle is bob"),
        ("Garden hose does not have 4 in stock", "Garden hose does not have 40 in stock"),
        ("every product has at least 4 in stock", "every product has more than 4 in stock"),
        ("only Kettle and Garden hose are listed", "only Kettle is listed"),
        ("the first row is Kettle", "the last row is Kettle"),
    ],
)
def test_a_statement_is_judged_by_its_column(at_rest, true, false):
    agent = at_rest(ORDER)
    agent.expect(true, timeout=3000)
    denied(agent, false)


def test_models(at_rest):
    agent = at_rest(ORDER)
    assert agent.extract(Order) == Order(customer="Ada Byron", placed=date(2031, 3, 3), gift=True, amount="1118.40")
    assert agent.extract(list[Line]) == [
        Line(name="Kettle", price=40, in_stock=4),
        Line(name="Garden hose", price=4, in_stock=40),
    ]
    assert agent.read_all("the product names") == ["Kettle", "Garden hose"]

    class Counted(BaseModel):
        views: int

    with pytest.raises(StepError, match='"12k" for views'):
        agent.extract(Counted)


def test_cards(on):
    class Card(BaseModel):
        title: str
        price: int

    agent = on(CARDS)
    assert (agent.read_all("the product names"), agent.read_all("the prices")) == (["Mug", "Pan"], ["$6", "$31"])
    assert agent.extract(list[Card]) == [Card(title="Mug", price=6), Card(title="Pan", price=31)]


def test_a_table_on_a_canvas(on):
    rows = [
        ["Product", "Colour", "Stock"],
        ["Kettle", "Copper", "14"],
        ["Teapot", "White", "250"],
        ["Basket", "Brown", "37"],
        ["Candle", "Green", "82"],
    ]
    agent = on(f"""<canvas id=c width=500 height=220></canvas><script>x = c.getContext('2d'); x.font = '16px sans-serif';
        {rows}.forEach((row, r) => row.forEach((text, at) => x.fillText(text, 20 + at * 150, 30 + r * 36)))</script>""")
    assert agent.table() == [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]


MENTIONED = "<ul><li><h3>Mug</h3><p>Sold out</p><li><h3>Teapot</h3><p>Goes well with the Mug</p><p>Stock: 2</p><button>Add to cart</button></ul>"
KETTLES = "<table><tr><th>Item<tr><td>Kettle<tr><td>Kettle lid</table>"


@pytest.mark.parametrize(
    ("html", "claim"),
    [
        ("<p>Status: Not paid", "the Status is Paid"),
        ("<table><tr><th>Name<th>Status<tr><td>Mug<td>Not paid</table>", "Mug is Paid"),
        ("<p>Balance: -$5.00", "the Balance is $5.00"),
        ("<p>Balance: -$5.00", '"5.00" is visible'),
        ("<p>Total: $1.5 million", "the Total is less than 100"),
        ("<dl><dt>Total<dd>$19<sup>99</sup></dl>", "the Total is greater than 100"),
        (MENTIONED, "Mug has 2 in stock"),
        ("<button>Taxes</button><p>Shared with: Ada", "Taxes is not shared with any device"),
        (KETTLES, "the second table is visible"),
        (KETTLES, "the second table has 2 rows"),
        (KETTLES, "the first row is Kettle lid"),
        (KETTLES, "only Kettle is listed"),
    ],
)
def test_part_of_a_value_does_not_pass_for_it(at_rest, html, claim):
    denied(at_rest(html), claim)


@pytest.mark.parametrize(
    ("html", "step"),
    [
        ("<button>Don't save</button>", "click Save"),
        ("<button>Don’t allow</button>", 'click "Allow"'),
        ("<button>Cancel order</button>", "click Order"),
        ("<a href=#a class=code>About the hospital</a>", "click About code hospital"),
        ("<a href=#a>Data privacy</a>", "click Data filters"),
        ("<a href=#a>Terms of use</a>", "click Terms of it"),
        ("<a href=#a>Talk to us</a>", "click Talk to viewing"),
        ("<p>You must be enrolled full-time at a law school", "open Schools"),
        ("<button>Save</button>", "click the logo and click Save"),
        ("<button>Go</button>", "go to the teapot's page"),
        ("<a href=#a>Microsoft</a>", "click queue Microsoft"),
        (MENTIONED, "add the Mug to the cart"),
        (MENTIONED, "click Add to cart in the Mug card"),
    ],
)
def test_part_of_a_name_does_not_pass_for_it(at_rest, tab, html, step):
    refused(at_rest(html), step)
    assert tab.evaluate("clicks") == []


def test_a_checkbox_is_read_and_not_its_neighbour(at_rest):
    assert (
        at_rest("<label><input type=checkbox checked> Remember me</label> <button>Log in</button>").read("Remember me")
        == "true"
    )


def test_no_column_is_lost_to_a_repeated_heading(at_rest):
    agent = at_rest(
        "<table><tr><th rowspan=2>Item<th colspan=2>2030<th colspan=2>2031<tr><th>Qty<th>Price<th>Qty<th>Price<tr><td>Mug<td>1<td>2<td>3<td>4</table>"
    )
    assert agent.table() == [{"Item": "Mug", "2030 Qty": "1", "2030 Price": "2", "2031 Qty": "3", "2031 Price": "4"}]
    assert agent.read_all("the last Qty column") == ["3"]
    with pytest.raises(StepError, match="Several"):
        agent.read_all("the Qty column", timeout=BRIEF)
