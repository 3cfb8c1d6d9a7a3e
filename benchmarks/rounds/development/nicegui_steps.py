"""A shop's back office built with NiceGUI; the steps are model-labelled."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager

from scenario import Absent, Act, Claim, Read, Setup, free_port, process

APP = """
import sys
from nicegui import ui

CUSTOMERS = [
    ("Amara Okafor", "Lagos", "Gold", 14, "Active"), ("Bruno Keller", "Zurich", "Silver", 6, "Active"),
    ("Chen Wei", "Taipei", "Gold", 21, "Suspended"), ("Dana Whitlock", "Leeds", "Bronze", 2, "Active"),
    ("Elif Demir", "Izmir", "Silver", 9, "Invited"), ("Farid Haddad", "Amman", "Bronze", 1, "Active"),
    ("Greta Lund", "Malmo", "Gold", 17, "Active"), ("Hugo Marchal", "Lyon", "Silver", 5, "Suspended"),
]
PRODUCTS = [
    ("TE-101", "Sencha green", "Tea", 8.5, 120), ("TE-102", "Earl Grey", "Tea", 7.25, 64),
    ("CO-201", "Espresso blend", "Coffee", 13.9, 12), ("CO-202", "Decaf house", "Coffee", 11.4, 0),
    ("EQ-301", "Gooseneck kettle", "Equipment", 54, 7), ("EQ-302", "Hand grinder", "Equipment", 38, 23),
]
ACTIONS = '''<q-td :props="props">
<q-btn flat round dense icon="edit" @click="$parent.$emit('edit', props.row)" />
<q-btn flat round dense icon="delete" color="negative" @click="$parent.$emit('remove', props.row)" /></q-td>'''


@ui.page("/")
def index():
    dark = ui.dark_mode(False)
    with ui.header().classes("items-center py-2"):
        ui.button(icon="menu", on_click=lambda: drawer.toggle()).props("flat round color=white")
        ui.label("Leaf & Bean admin").classes("text-h6")
        ui.space()
        ui.button(icon="dark_mode", on_click=dark.toggle).props("flat round color=white")
        with ui.button(icon="notifications").props("flat round color=white"):
            ui.badge("2", color="red").props("floating")
            with ui.menu():
                ui.menu_item("Decaf house is out of stock")
                ui.menu_item("Refund requested for order 5512")
        with ui.button(icon="account_circle").props("flat round color=white"), ui.menu():
            ui.menu_item("My profile")
            ui.menu_item("Preferences", lambda: pages.set_value("Settings"))
            ui.menu_item("Sign out")
    with ui.left_drawer(value=True, bordered=True).props("width=210") as drawer, ui.list().classes("w-full"):
        for name, icon in [("Overview", "dashboard"), ("Customers", "people"), ("Inventory", "inventory_2"),
                           ("Settings", "settings")]:
            with ui.item(on_click=lambda name=name: pages.set_value(name)):
                with ui.item_section().props("avatar"):
                    ui.icon(icon)
                ui.item_section(name)
    with ui.tab_panels(value="Overview", animated=False).classes("w-full") as pages:
        with ui.tab_panel("Overview"):
            ui.label("This month").classes("text-h5")
            with ui.row():
                for title, value, note in [("Revenue", "$48,210", "+12% on last month"), ("Open orders", "37", "5 overdue"),
                                           ("Refunds", "4", "-2 on last month"), ("New customers", "58", "Target: 75")]:
                    with ui.card().classes("w-56 gap-1"):
                        ui.label(title).classes("text-grey-7")
                        ui.label(value).classes("text-h4")
                        ui.label(note).classes("text-caption")
            with ui.card().classes("w-96"):
                ui.label("To do").classes("text-h6")
                ui.checkbox("Reorder decaf")
                ui.checkbox("Send the newsletter", value=True)
                ui.checkbox("Approve refund 5512")
        with ui.tab_panel("Customers"):
            def edit(row=None):
                with drawer.client.content, ui.dialog(value=True) as dialog, ui.card().classes("w-96 items-stretch"):
                    ui.label("Edit customer" if row else "New customer").classes("text-h6")
                    name = ui.input("Full name", value=row["name"] if row else "",
                                    validation={"Name is required": bool})
                    city = ui.input("City", value=row["city"] if row else "")
                    tier = ui.select(["Bronze", "Silver", "Gold"], label="Tier", value=row["tier"] if row else "Bronze")

                    def save():
                        if not name.validate():
                            return
                        new = {"orders": 0, "status": "Invited", **(row or {}), "name": name.value,
                               "city": city.value, "tier": tier.value}
                        table.rows = [new if r == row else r for r in table.rows] if row else [new, *table.rows]
                        dialog.close()
                        ui.notify(f"Saved {name.value}", type="positive", timeout=0, close_button="Dismiss")

                    with ui.row().classes("justify-end"):
                        ui.button("Cancel", on_click=dialog.close).props("flat")
                        ui.button("Save", on_click=save)

            def remove(row):
                def confirm():
                    table.rows = [r for r in table.rows if r != row]
                    dialog.close()

                with drawer.client.content, ui.dialog(value=True) as dialog, ui.card():
                    ui.label(f"Delete {row['name']}? This cannot be undone.")
                    with ui.row():
                        ui.button("Keep", on_click=dialog.close).props("flat")
                        ui.button("Delete", color="negative", on_click=confirm)

            with ui.row().classes("w-full items-center"):
                ui.label("Customers").classes("text-h5")
                ui.space()
                search = ui.input(placeholder="Search customers").props("dense outlined clearable")
                ui.button(icon="add", on_click=lambda: edit()).props("round")
            keys = ["name", "city", "tier", "orders", "status"]
            columns = [{"name": k, "label": k.title(), "field": k, "sortable": True, "align": "left"} for k in keys]
            table = ui.table(columns=[*columns, {"name": "actions", "label": "", "field": "name"}], row_key="name",
                             rows=[dict(zip(keys, c)) for c in CUSTOMERS], selection="multiple", pagination=5)
            table.classes("w-full").add_slot("body-cell-actions", ACTIONS)
            table.on("edit", lambda e: edit(e.args)).on("remove", lambda e: remove(e.args))
            search.bind_value_to(table, "filter")
        with ui.tab_panel("Inventory"):
            with ui.tabs() as tabs:
                ui.tab("Stock")
                ui.tab("Categories")
            with ui.tab_panels(tabs, value="Stock", animated=False).classes("w-full"):
                with ui.tab_panel("Stock"):
                    fields = ["sku", "product", "category", "price", "units"]
                    ui.aggrid({
                        "columnDefs": [{"field": f, "headerName": "SKU" if f == "sku" else f.title(),
                                        "filter": f == "product", "floatingFilter": f == "product"} for f in fields],
                        "rowData": [dict(zip(fields, p)) for p in PRODUCTS], "rowSelection": {"mode": "multiRow"},
                    }).style("height: 400px")
                with ui.tab_panel("Categories"):
                    ui.tree([{"id": "Tea", "children": [{"id": "Green"}, {"id": "Black"}, {"id": "Herbal"}]},
                             {"id": "Coffee", "children": [{"id": "Whole beans"}, {"id": "Ground"}]},
                             {"id": "Equipment", "children": [{"id": "Kettles"}, {"id": "Grinders"}]}],
                            label_key="id", tick_strategy="leaf")
        with ui.tab_panel("Settings"):
            ui.label("Store settings").classes("text-h5")
            ui.switch("Email me about new orders", value=True)
            ui.switch("Email me about low stock")
            ui.switch("Holiday mode")
            ui.select(["US dollar", "Euro", "Swiss franc"], label="Currency", value="US dollar").classes("w-64")
            with ui.row().classes("items-center"):
                ui.label("Ships to")
                for country in ["Canada", "Germany", "Japan"]:
                    ui.chip(country, removable=True, color="blue-2")
            with ui.row().classes("items-center"):
                ui.label("Weight unit")
                ui.radio(["grams", "ounces"], value="grams").props("inline")
            with ui.expansion("Advanced", icon="tune").classes("w-96"):
                ui.number("Low stock threshold", value=10)
            ui.button("Publish changes").disable()


ui.run(host="127.0.0.1", port=int(sys.argv[1]), show=False, reload=False, title="Leaf & Bean", reconnect_timeout=120)
"""


def install(home):
    subprocess.run([sys.executable, "-m", "venv", home / "venv"], check=True)
    subprocess.run([home / "venv/bin/pip", "install", "-q", "nicegui==3.3.1"], check=True)


@contextmanager
def serve(home, scratch):
    port = free_port()
    (scratch / "app.py").write_text(APP)
    environment = {key: value for key, value in os.environ.items() if not key.startswith("PYTEST")}
    with process([home / "venv/bin/python", "app.py", port], port, cwd=scratch, env=environment):
        yield f"http://127.0.0.1:{port}"


def click(selector):
    return lambda page: page.locator(selector).locator("visible=true").first.click()


def fill(selector, value):
    return lambda page: page.locator(selector).locator("visible=true").first.fill(value)


def shown(selector):
    return lambda page: page.locator(selector).locator("visible=true").count() > 0


def gone(selector):
    return lambda page: not shown(selector)(page)


def both(*tests):
    return lambda page: all(test(page) for test in tests)


def texts(page, selector):
    return [" ".join(each.split()) for each in page.locator(selector).locator("visible=true").all_inner_texts()]


def text(selector):
    return lambda page: page.locator(selector).locator("visible=true").first.inner_text().strip()


def lists(selector, *expected):
    return lambda page: texts(page, selector) == list(expected)


def contains(selector, value):
    return lambda page: (
        shown(selector)(page) and page.locator(selector).locator("visible=true").first.input_value() == value
    )


def nowhere(pattern):
    return lambda page: (
        not re.search(pattern, page.inner_text("body") + page.locator("body").aria_snapshot(), re.IGNORECASE)
    )


def icon(name, within=""):
    return f'{within} button:has(i:text-is("{name}"))'.strip()


def row(name):
    return f'.q-table tbody tr:has-text("{name}")'


def field(label):
    return f'input[aria-label="{label}"]'


def select(label):
    return f'.q-select:has-text("{label}")'


def choose(label, option):
    def replay(page):
        page.click(select(label))
        page.get_by_role("option", name=option).click()

    return replay


def grid(page, column):
    cells = page.locator(f'.ag-center-cols-container .ag-cell[col-id="{column}"]')
    return cells.evaluate_all(
        "all => all.sort((a, b) => a.parentNode.ariaRowIndex - b.parentNode.ariaRowIndex).map(c => c.innerText)"
    )


NAMES = ".q-table tbody td:nth-child(2)"
TICKED = '.q-checkbox[aria-checked="true"]'
SWITCHED = '.q-toggle[aria-checked="true"]'
NODE = ".q-tree__node-header"

STEPS = [
    Setup(lambda page: page.goto("/")),
    Setup(lambda page: page.wait_for_function("window.did_handshake")),
    Read("the number of open orders", text('.q-card:has-text("Open orders") .text-h4')),
    Claim("Revenue for this month is $48,210", True, lists('.q-card:has-text("Revenue") .text-h4', "$48,210")),
    Claim(
        "the big number on the New customers card is 75",
        False,
        lists('.q-card:has-text("New customers") .text-h4', "75"),
    ),
    Act(
        "tick off reorder decaf in the to-do list",
        click('.q-checkbox:has-text("Reorder decaf")'),
        lists(TICKED, "Reorder decaf", "Send the newsletter"),
    ),
    Act("Click the bell to see what's new", click(icon("notifications")), shown('.q-menu:has-text("out of stock")')),
    Claim("One of the notifications is about a refund request.", True, shown('.q-menu:has-text("Refund requested")')),
    Absent('Click "Mark all as read"', nowhere("mark all")),
    Act("Hit Esc", lambda page: page.keyboard.press("Escape"), both(gone(".q-menu"), shown(':text-is("This month")'))),
    Act("In the left menu, go to Customers", click('.q-drawer .q-item:has-text("Customers")'), shown(".q-table")),
    Read("Bruno Keller's city", text(row("Bruno Keller") + " td:nth-child(3)")),
    Claim("Chen Wei's status is Active", False, shown(row("Chen Wei") + ' td:text-is("Active")')),
    Act(
        "Press the round blue plus button to add a customer",
        click(icon("add")),
        shown('.q-dialog:has-text("New customer")'),
    ),
    Act(
        "Click Save without filling anything in",
        click('.q-dialog button:has-text("Save")'),
        shown(':text-is("Name is required")'),
    ),
    Claim("the dialog complains that the name is missing", True, shown('.q-dialog :text-is("Name is required")')),
    Act(
        'Enter "Ines Porto" as the full name',
        fill(field("Full name"), "Ines Porto"),
        contains(field("Full name"), "Ines Porto"),
    ),
    Act("City: Coimbra", fill(field("City"), "Coimbra"), contains(field("City"), "Coimbra")),
    Absent("Type ines@example.com into the Email field", nowhere("e-?mail")),
    Act(
        "Change the tier to Silver",
        choose("Tier", "Silver"),
        both(shown(select("Tier") + ' :text-is("Silver")'), gone(".q-menu")),
    ),
    Act(
        "save the new customer",
        click('.q-dialog button:has-text("Save")'),
        both(shown(row("Ines Porto")), gone(".q-dialog .q-card")),
    ),
    Claim("A toast confirms that Ines Porto was saved", True, shown('.q-notification:has-text("Saved Ines Porto")')),
    Act("Dismiss the green message at the bottom", click(".q-notification button"), gone(".q-notification")),
    Act(
        "Click the red bin on Dana Whitlock's row",
        click(icon("delete", row("Dana Whitlock"))),
        shown('.q-dialog:has-text("Delete Dana Whitlock?")'),
    ),
    Act(
        "Confirm the deletion",
        click('.q-dialog button:has-text("Delete")'),
        both(gone(row("Dana Whitlock")), shown(row("Elif Demir")), gone(".q-dialog .q-card")),
    ),
    Claim("Dana Whitlock is no longer in the table", True, gone(row("Dana Whitlock"))),
    Absent("Click the pencil in Marco Keller's row", nowhere("Marco")),
    Act(
        "go to the next page of customers",
        click(icon("chevron_right", ".q-table__bottom")),
        lists(NAMES, "Farid Haddad", "Greta Lund", "Hugo Marchal"),
    ),
    Act(
        "Select the checkbox for Greta Lund",
        click(row("Greta Lund") + " .q-checkbox"),
        lists(".q-table tr.selected td:nth-child(2)", "Greta Lund"),
    ),
    Act(
        "Search the customers for suspended",
        fill('[placeholder="Search customers"]', "suspended"),
        lists(NAMES, "Chen Wei", "Hugo Marchal"),
    ),
    Claim("The table lists three customers", False, lambda page: len(texts(page, NAMES)) == 3),
    Act("Open Inventory", click('.q-drawer .q-item:has-text("Inventory")'), shown('.ag-cell:text-is("Earl Grey")')),
    Read("the SKU of the gooseneck kettle", text('.ag-row:has-text("Gooseneck") [col-id="sku"]')),
    Act(
        "Sort the grid by price by clicking that column's heading",
        click('.ag-header-cell-text:text-is("Price")'),
        lambda page: grid(page, "price") == ["7.25", "8.5", "11.4", "13.9", "38", "54"],
    ),
    Claim("Earl Grey is now the first product in the grid", True, lambda page: grid(page, "product")[0] == "Earl Grey"),
    Act(
        "tick the Decaf house row",
        click('.ag-row:has-text("Decaf house") input'),
        lists('.ag-row-selected [col-id="product"]', "Decaf house"),
    ),
    Act(
        'In the filter box under Product, type "grinder"',
        fill(".ag-floating-filter input", "grinder"),
        lambda page: grid(page, "product") == ["Hand grinder"],
    ),
    Read("how many units of the hand grinder are in stock", text('.ag-row:has-text("Hand grinder") [col-id="units"]')),
    Absent("Switch to the Suppliers tab", nowhere("supplier")),
    Act("Categories tab", click('.q-tab:has-text("Categories")'), shown(".q-tree")),
    Act(
        "Expand Coffee in the tree",
        click(f'{NODE}:has-text("Coffee") .q-tree__arrow'),
        both(shown(f'{NODE}:has-text("Ground")'), gone(f'{NODE}:has-text("Herbal")'), gone(TICKED)),
    ),
    Act(
        "Check the box beside Whole beans.",
        click(f'{NODE}:has-text("Whole beans") .q-checkbox'),
        lists(f"{NODE}:has({TICKED}) .q-tree__node-header-content", "Whole beans"),
    ),
    Claim("Ground is ticked", False, shown(f'{NODE}:has-text("Ground") {TICKED}')),
    Act(
        "Open the user menu in the top right corner",
        click(icon("account_circle")),
        shown('.q-menu:has-text("Sign out")'),
    ),
    Act(
        "pick Preferences",
        click('.q-menu .q-item:has-text("Preferences")'),
        both(shown(':text-is("Store settings")'), gone(".q-menu")),
    ),
    Act(
        "Turn on the low stock emails",
        click('.q-toggle:has-text("low stock")'),
        lists(SWITCHED, "Email me about new orders", "Email me about low stock"),
    ),
    Claim("Holiday mode is off", True, shown('.q-toggle[aria-checked="false"]:has-text("Holiday mode")')),
    Claim("Emails about new orders are not enabled", False, gone(SWITCHED + ':has-text("new orders")')),
    Read("the selected currency", text(select("Currency") + " .q-field__native span")),
    Act(
        "Remove Germany from the countries we ship to",
        click('.q-chip:has-text("Germany") .q-chip__icon--remove'),
        lists(".q-chip__content", "Canada", "Japan"),
    ),
    Absent("Click the x on the France chip", nowhere("France")),
    Claim("The Publish changes button is greyed out", True, shown('button:disabled:has-text("Publish changes")')),
    Claim("Weight unit is set to ounces", False, shown('.q-radio[aria-checked="true"]:has-text("ounces")')),
    Act("click the moon icon", click(icon("dark_mode")), shown("body.body--dark")),
    Claim("The store still ships to Canada and Japan", True, lists(".q-chip__content", "Canada", "Japan")),
]
