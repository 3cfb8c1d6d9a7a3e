"""A test session on Flask-Admin; the steps are model-labelled."""

import subprocess
import sys
from contextlib import contextmanager

from scenario import Absent, Act, Claim, Read, Setup, free_port, process

PACKAGES = [
    "Flask-Admin==2.2.1",
    "Flask==3.1.3",
    "Flask-SQLAlchemy==3.1.1",
    "SQLAlchemy==2.1.10",
    "WTForms==3.3.2",
    "Werkzeug==3.1.9",
]
APP = """
import sys
from flask import Flask
from flask_admin import Admin
from flask_admin.contrib.sqla import ModelView
from flask_admin.theme import Bootstrap4Theme
from flask_sqlalchemy import SQLAlchemy

app = Flask(__name__)
app.config.update(SECRET_KEY="scenario", SQLALCHEMY_DATABASE_URI="sqlite:///" + sys.argv[2])
db = SQLAlchemy(app)


class Named:
    id = db.Column(db.Integer, primary_key=True)

    def __str__(self):
        return self.name


class Supplier(Named, db.Model):
    name = db.Column(db.String(80), nullable=False)
    city = db.Column(db.String(80))
    phone = db.Column(db.String(30))


class Product(Named, db.Model):
    name = db.Column(db.String(80), nullable=False)
    sku = db.Column(db.String(20))
    price = db.Column(db.Numeric(8, 2))
    stock = db.Column(db.Integer)
    active = db.Column(db.Boolean)
    supplier_id = db.Column(db.ForeignKey("supplier.id"))
    supplier = db.relationship(Supplier)


class Customer(Named, db.Model):
    name = db.Column(db.String(80), nullable=False)
    email = db.Column(db.String(80), nullable=False)
    tier = db.Column(db.Enum("Bronze", "Silver", "Gold"))
    newsletter = db.Column(db.Boolean)


class Address(Named, db.Model):
    street = db.Column(db.String(80))
    town = db.Column(db.String(80))
    customer_id = db.Column(db.ForeignKey("customer.id"))
    customer = db.relationship(Customer, backref="addresses")


class Products(ModelView):
    column_list = form_columns = ["name", "sku", "supplier", "price", "stock", "active"]
    column_searchable_list = ["name", "sku"]
    column_filters = ["name", "price", "stock", "active"]
    column_editable_list = ["stock"]
    page_size = 10
    page_size_options = (10, 20, 50)
    can_set_page_size = can_export = can_view_details = True
    create_modal = edit_modal = details_modal = True


class Customers(ModelView):
    inline_models = [Address]
    column_searchable_list = ["name"]


class Suppliers(ModelView):
    can_delete = can_create = False


admin = Admin(app, name="Garden Shop", theme=Bootstrap4Theme())
admin.add_view(Products(Product, db, name="Products"))
admin.add_view(Customers(Customer, db, name="Customers", category="Contacts"))
admin.add_view(Suppliers(Supplier, db, name="Suppliers", category="Contacts"))
with app.app_context():
    db.create_all()
    suppliers = [
        Supplier(name="Greenfield", city="Leeds", phone="0113 496 0101"),
        Supplier(name="Ironwood", city="Bristol", phone="0117 496 0202"),
        Supplier(name="Terra Nova", city="Cardiff", phone="029 2018 0303"),
    ]
    names = (
        "Watering can,Garden hose,Hose reel,Pruning shears,Clay pot small,Clay pot large,Leaf rake,Bird feeder,"
        "Compost bin,Seed tray,Wheelbarrow,Hand trowel,Kneeling pad,Solar lantern"
    )
    for i, name in enumerate(names.split(",")):
        numbers = dict(price=4.5 + i * 37 % 50, stock=(i * 23 + 12) % 90, active=i % 4 != 2)
        db.session.add(Product(name=name, sku=f"GS-{101 + i}", supplier=suppliers[i % 3], **numbers))
    for i, name in enumerate(["Nora Quinn", "Omar Haddad", "Priya Nair", "Tom Becker"]):
        email, tier = name.split()[0].lower() + "@example.com", ["Gold", "Bronze", "Silver"][i % 3]
        addresses = [Address(street=f"{i + 3} Mill Lane", town="York")]
        db.session.add(Customer(name=name, email=email, tier=tier, newsletter=i % 2 == 0, addresses=addresses))
    db.session.commit()
app.run("127.0.0.1", int(sys.argv[1]))
"""


def install(home):
    subprocess.run([sys.executable, "-m", "venv", home / "venv"], check=True)
    subprocess.run([home / "venv/bin/pip", "install", "-q", *PACKAGES], check=True)


@contextmanager
def serve(home, scratch):
    (scratch / "shop.py").write_text(APP)
    port = free_port()
    with process([home / "venv/bin/python", scratch / "shop.py", port, scratch / "shop.db"], port):
        yield f"http://127.0.0.1:{port}"


def click(selector):
    return lambda page: page.locator(selector).click()


def shown(selector):
    return lambda page: page.locator(selector).filter(visible=True).count() > 0


def gone(selector):
    return lambda page: page.locator(selector).count() == 0


def text(selector):
    return lambda page: page.locator(selector).inner_text().strip()


def texts(selector, *expected):
    return lambda page: (
        tuple(t.strip() for t in page.locator(f"{selector} >> visible=true").all_inner_texts()) == expected
    )


def holds(selector, value):
    return lambda page: page.locator(selector).count() == 1 and page.locator(selector).input_value() == value


def typing(sentence, selector, value):
    return Act(sentence, lambda page: page.locator(selector).fill(value), holds(selector, value))


def row(name):
    return f"table.model-list tbody tr:has-text('{name}')"


def picking(field, option):
    def replay(page):
        page.locator(field).click()
        page.locator(f".select2-result-label:has-text('{option}')").click()

    return replay


NAMES = "td.col-name"
DIALOG = ".modal.show"
STEPS = [
    Setup(lambda page: page.goto("/admin/")),
    Act("Click Products in the top bar", click(".navbar >> text=Products"), shown(row("Watering can"))),
    Claim("The List tab shows a count of 14", True, shown("a:has-text('List (14)')")),
    Read("the price of the Bird feeder", text(f"{row('Bird feeder')} .col-price")),
    Claim("Leaf rake is supplied by Ironwood", False, texts(f"{row('Leaf rake')} .col-supplier", "Ironwood")),
    Claim("Hose reel is not active", True, shown(f"{row('Hose reel')} .col-active .fa-minus-circle")),
    Absent("Click the pencil for Clay pot medium", gone(row("Clay pot medium"))),
    Act(
        "Click the eye icon on the Pruning shears row",
        click(f"{row('Pruning shears')} a:has(.fa-eye)"),
        shown(f"{DIALOG}:has-text('View Record #4')"),
    ),
    Read("the Sku in the dialog", text(f"{DIALOG} tr:has-text('Sku') td:last-child")),
    Setup(lambda page: page.wait_for_function("!jQuery('.modal.show').data('bs.modal')?._isTransitioning")),
    Act("close the popup with the x in its corner", click(f"{DIALOG} .close"), gone(DIALOG)),
    Act(
        "Click on the stock figure of Garden hose to edit it in place",
        click(f"{row('Garden hose')} .col-stock a"),
        holds(".editable-input input", "35"),
    ),
    typing("Replace the number in the little popup with 44", ".editable-input input", "44"),
    Act(
        "Confirm with the blue tick button", click(".editable-submit"), texts(f"{row('Garden hose')} .col-stock", "44")
    ),
    Claim("Garden hose has 44 in stock", True, texts(f"{row('Garden hose')} .col-stock", "44")),
    Absent("Go to page 3 of the list", gone(".pagination a:text-is('3')")),
    Act(
        "Use the > arrow under the table to get to the next page",
        click(".pagination a:text-is('>')"),
        shown(row("Wheelbarrow")),
    ),
    Claim("The table shows five products on this page", False, lambda page: page.locator(NAMES).count() == 5),
    Read("the name of the last product in the table", text(f"{NAMES} >> nth=-1")),
    Act("Open the Create tab", click(".nav-tabs >> text=Create"), shown(f"{DIALOG}:has-text('Create New Record')")),
    typing('In the dialog, enter "Rain gauge" for Name', f"{DIALOG} #name", "Rain gauge"),
    Act(
        "Choose Terra Nova as the supplier",
        picking("#s2id_supplier", "Terra Nova"),
        shown("#s2id_supplier .select2-chosen:has-text('Terra Nova')"),
    ),
    typing("set price to 7.25", f"{DIALOG} #price", "7.25"),
    Absent("Type 350 into the Weight field", gone("text=Weight")),
    Claim("The Active checkbox in the form is ticked", False, shown("#active:checked")),
    Act("Save the new record", click(f"{DIALOG} input[value=Save]"), shown("a:has-text('List (15)')")),
    Claim("A green banner says the record was created", True, shown(".alert-success:has-text('successfully created')")),
    Setup(lambda page: page.goto("/admin/product/")),
    Act('Open the "Add Filter" menu', click("a:has-text('Add Filter')"), shown(".field-filters")),
    Claim("The open menu offers a filter on Supplier", False, shown(".field-filters >> text=Supplier")),
    Act("pick Stock from the menu", click(".field-filters >> text=Stock"), shown(".remove-filter:has-text('Stock')")),
    Act(
        'Change the filter condition from "equals" to "greater than"',
        picking("div.filter-op", "greater than"),
        shown("#filter_form .select2-chosen:has-text('greater than')"),
    ),
    typing("Put 70 in the empty box to the right of the condition", "#filter_form input.filter-val", "70"),
    Act(
        "Apply", click("#filter_form button[type=submit]"), texts(NAMES, "Pruning shears", "Bird feeder", "Hand trowel")
    ),
    Claim(
        "Every product listed has more than 70 in stock",
        True,
        lambda page: min(map(int, page.locator("td.col-stock").all_inner_texts()), default=0) > 70,
    ),
    Act(
        "Sort the table by Price",
        click("th a:has-text('Price')"),
        lambda page: "sort=3" in page.url and texts(NAMES, "Hand trowel", "Bird feeder", "Pruning shears")(page),
    ),
    Claim(
        "Bird feeder comes before Pruning shears", True, texts(NAMES, "Hand trowel", "Bird feeder", "Pruning shears")
    ),
    Act(
        "Select the Pruning shears row using its checkbox",
        click(f"{row('Pruning shears')} input[type=checkbox]"),
        texts(f"tr:has(input:checked) {NAMES}", "Pruning shears"),
    ),
    Absent('Click "Import"', gone("text=Import")),
    Act(
        "Expand Contacts in the navigation", click(".navbar >> text=Contacts"), shown(".navbar a:text-is('Customers')")
    ),
    Act("Click Customers", click(".navbar >> text=Customers"), shown(row("Nora Quinn"))),
    Read("Priya Nair's email address", text(f"{row('Priya Nair')} .col-email")),
    Claim("No customer has the Silver tier", False, gone("td.col-tier:has-text('Silver')")),
    Act(
        "Edit Omar Haddad with the pencil icon",
        click(f"{row('Omar Haddad')} a:has(.fa-pencil)"),
        holds("#name", "Omar Haddad"),
    ),
    Read("the street of the first address", lambda page: page.input_value("#addresses-0-street")),
    Claim("Email is marked as required with an asterisk", True, shown("label[for=email]:has-text('*')")),
    Act("Tick Newsletter so that he gets the mailings", click("#newsletter"), shown("#newsletter:checked")),
    typing("Under Addresses #1, change the town to Durham", "#addresses-0-town", "Durham"),
    Act(
        'Click the plain "Save" button, not one of the longer ones',
        click("input[value=Save]"),
        shown(f"{row('Omar Haddad')} .fa-check-circle"),
    ),
    Claim("Tom Becker is subscribed to the newsletter", False, shown(f"{row('Tom Becker')} .fa-check-circle")),
    typing("type becker in the search box", "input[name=search]", "becker"),
    Act(
        "Press Enter in the search field",
        lambda page: page.press("input[name=search]", "Enter"),
        texts(NAMES, "Tom Becker"),
    ),
    Claim("Nora Quinn is no longer in the list", True, gone(row("Nora Quinn"))),
    Setup(lambda page: page.goto("/admin/supplier/")),
    Absent("Click the trash can next to Ironwood", gone(".fa-trash")),
    Claim("Terra Nova is based in Cardiff", True, texts(f"{row('Terra Nova')} .col-city", "Cardiff")),
]
