"""A blind scenario on marimo: the home page, a notebook with widgets and a table, its panels and its settings."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager

from scenario import Absent, Act, Claim, Read, Setup, free_port, process

CONFIG = """
[runtime]
auto_instantiate = true

[completion]
copilot = false
"""

ORCHARD = '''import marimo

app = marimo.App(width="medium")


@app.cell
def _():
    import marimo as mo
    import polars as pl
    return mo, pl


@app.cell(hide_code=True)
def _(mo):
    mo.md("""# Orchard harvest""")
    return


@app.cell(hide_code=True)
def _(mo):
    buyer = mo.ui.text(label="Buyer", placeholder="Who is ordering?")
    crates = mo.ui.number(start=1, stop=99, value=4, label="Crates")
    fruit = mo.ui.dropdown(["Apple", "Pear", "Plum"], value="Apple", label="Fruit")
    chilled = mo.ui.checkbox(label="Chilled")
    express = mo.ui.switch(label="Express")
    transport = mo.ui.radio(["Van", "Rail", "Barge"], value="Van", label="Transport", inline=True)
    mo.vstack([mo.hstack([buyer, crates, fruit]), mo.hstack([chilled, express, transport])])
    return buyer, chilled, crates, express, fruit, transport


@app.cell(hide_code=True)
def _(buyer, chilled, crates, express, fruit, mo):
    total = crates.value * {"Apple": 12, "Pear": 15, "Plum": 21}[fruit.value] + 7 * chilled.value + 20 * express.value
    mo.hstack([mo.stat(total, label="Order total"), mo.stat(buyer.value or "Nobody", label="Billed to")])
    return


@app.cell(hide_code=True)
def _(mo):
    mo.ui.tabs({
        "Storage": "Keep the crates at 3 degrees.",
        "Grading": "Bruised fruit goes to the press.",
        "Contacts": mo.accordion({"Packing shed": "Extension 214", "Weighbridge": "Extension 377"}),
    })
    return


@app.cell(hide_code=True)
def _(mo, pl):
    harvest = pl.DataFrame({
        "variety": ["Gala", "Bosc", "Damson", "Fuji", "Comice", "Mirabelle", "Braeburn", "Anjou"],
        "plot": ["North", "East", "South", "North", "West", "South", "East", "West"],
        "trees": [120, 64, 38, 95, 51, 27, 143, 76],
        "kilos": [4310, 2280, 940, 3675, 1820, 615, 5120, 2490],
    })
    mo.ui.table(harvest, page_size=5, show_column_summaries=False)
    return


if __name__ == "__main__":
    app.run()
'''

SMALL = """import marimo

app = marimo.App()


@app.cell
def _():
    hives = 6
    hives * 18
    return


if __name__ == "__main__":
    app.run()
"""


def install(home):
    subprocess.run([sys.executable, "-m", "venv", home], check=True)
    subprocess.run([home / "bin" / "pip", "install", "-q", "marimo==0.26.1", "polars==2.2.0"], check=True)


@contextmanager
def serve(home, scratch):
    farm = scratch / "farm"
    (farm / "archive").mkdir(parents=True)
    (farm / "orchard.py").write_text(ORCHARD)
    (farm / "beehives.py").write_text(SMALL)
    (farm / "archive" / "frost.py").write_text(SMALL)
    (farm / "prices.csv").write_text("fruit,price\nApple,12\nPear,15\nPlum,21\n")
    (scratch / ".marimo.toml").write_text(CONFIG)
    port = free_port()
    env = {"PATH": f"{home / 'bin'}{os.pathsep}{os.defpath}", "HOME": str(scratch), "MARIMO_SKIP_UPDATE_CHECK": "1"}
    command = [home / "bin" / "marimo", "edit", "--headless", "--no-token", "--host", "127.0.0.1", "--port", port]
    with process(command, port, cwd=farm, env=env):
        yield f"http://127.0.0.1:{port}"


def role(within, kind, name=None, **state):
    return within.get_by_role(kind, name=name, exact=True, **state)


def text(within, words):
    return within.get_by_text(words, exact=True).filter(visible=True)


def shows(within, words):
    return text(within, words).count() > 0


def lacks(within, word):
    return within.get_by_text(re.compile(word, re.IGNORECASE)).filter(visible=True).count() == 0


def widget(page, kind):
    return page.locator(f"marimo-{kind}").first


def stat(page, label):
    return page.locator(f"marimo-stat[data-label*='{label}']").get_attribute("data-value").strip('"')


def row(page, variety):
    return page.locator("marimo-table tbody tr").filter(has_text=variety)


def cell(page, variety, column):
    return row(page, variety).locator("td").nth(column).inner_text().strip()


def varieties(page):
    return [name.strip() for name in page.locator("marimo-table tbody td:nth-child(2)").all_inner_texts()]


def panel(page):
    return page.get_by_test_id("helper")


def open_panel(page, key):
    page.locator(f"[role=option][data-key={key}]").click(position={"x": 9, "y": 9})


def dialog(page, title):
    return role(page, "dialog").filter(has=page.get_by_role("heading", name=title))


def enter(field, value):
    field.fill(value)
    field.press("Tab")


def open_notebook(page):
    page.goto("/?file=orchard.py")
    row(page, "Gala").wait_for(timeout=60_000)


STEPS = [
    Setup(lambda page: (page.goto("/"), text(page, "orchard.py").wait_for())),
    Claim(
        "The workspace lists both beehives.py and orchard.py",
        True,
        lambda page: shows(page, "beehives.py") and shows(page, "orchard.py"),
    ),
    Act("Expand the archive folder", lambda page: text(page, "archive").click(), lambda page: shows(page, "frost.py")),
    Claim("There is a notebook called frost.py", True, lambda page: shows(page, "frost.py")),
    Act(
        'Tick "Include markdown"',
        lambda page: role(page, "checkbox").click(),
        lambda page: role(page, "checkbox").is_checked(),
    ),
    Act(
        "Type bee into the box for finding a notebook",
        lambda page: page.get_by_placeholder("Find a notebook").fill("bee"),
        lambda page: page.get_by_placeholder("Find a notebook").input_value() == "bee",
    ),
    Claim("orchard.py is still in the list", False, lambda page: shows(page, "orchard.py")),
    Absent("Go to the Shared tab", lambda page: lacks(page, "shared")),
    Act(
        "Switch to the tab of running notebooks",
        lambda page: page.get_by_role("tab", name="Running").click(),
        lambda page: page.get_by_role("tab", name="Running", selected=True).count() == 1,
    ),
    Setup(lambda page: open_notebook(page)),
    Read("the order total", lambda page: stat(page, "Order total")),
    Act(
        "Enter Marta Olsen as the buyer",
        lambda page: widget(page, "text").locator("input").fill("Marta Olsen"),
        lambda page: widget(page, "text").locator("input").input_value() == "Marta Olsen",
    ),
    Act(
        "Change the number of crates to 6",
        lambda page: enter(role(widget(page, "number"), "textbox"), "6"),
        lambda page: role(widget(page, "number"), "textbox").input_value() == "6",
    ),
    Act(
        "Choose Plum as the fruit",
        lambda page: widget(page, "dropdown").locator("select").select_option("Plum"),
        lambda page: widget(page, "dropdown").locator("select").input_value() == "Plum",
    ),
    Act(
        "Mark the order as chilled",
        lambda page: role(widget(page, "checkbox"), "checkbox").click(),
        lambda page: role(widget(page, "checkbox"), "checkbox").is_checked(),
    ),
    Claim("Express is switched on", False, lambda page: role(widget(page, "switch"), "switch").is_checked()),
    Act(
        "Flip the Express switch",
        lambda page: role(widget(page, "switch"), "switch").click(),
        lambda page: role(widget(page, "switch"), "switch").is_checked(),
    ),
    Act(
        "Send it by barge",
        lambda page: role(page, "radio").nth(2).click(),
        lambda page: role(page, "radio").nth(2).is_checked(),
    ),
    Claim("The order total has gone up to 153", True, lambda page: stat(page, "Order total") == "153"),
    Absent("Pick Ship as the transport", lambda page: lacks(widget(page, "radio"), "ship")),
    Claim("The order is billed to Nobody", False, lambda page: stat(page, "Billed to") == "Nobody"),
    Act(
        "Open the Contacts tab",
        lambda page: role(page, "tab", "Contacts").click(),
        lambda page: role(page, "tab", "Contacts", selected=True).count() == 1,
    ),
    Act(
        "Unfold the Weighbridge section",
        lambda page: role(page, "button", "Weighbridge").click(),
        lambda page: role(page, "button", "Weighbridge", expanded=True).count() == 1,
    ),
    Claim("Extension 377 is shown under Weighbridge", True, lambda page: shows(widget(page, "tabs"), "Extension 377")),
    Read("the number of trees for Damson", lambda page: cell(page, "Damson", 3)),
    Claim(
        "Gala yielded more kilos than Fuji",
        True,
        lambda page: int(cell(page, "Gala", 4).replace(",", "")) > int(cell(page, "Fuji", 4).replace(",", "")),
    ),
    Act(
        "Tick the checkbox on the Bosc row",
        lambda page: role(row(page, "Bosc"), "checkbox").click(),
        lambda page: role(row(page, "Bosc"), "checkbox").is_checked(),
    ),
    Act(
        "Go to the next page of the table",
        lambda page: page.get_by_test_id("next-page-button").click(),
        lambda page: "Braeburn" in varieties(page),
    ),
    Claim("The table is on its second page", True, lambda page: varieties(page) == ["Mirabelle", "Braeburn", "Anjou"]),
    Claim("Comice is one of the rows on display", False, lambda page: "Comice" in varieties(page)),
    Read("the plot where Braeburn grows", lambda page: cell(page, "Braeburn", 2)),
    Absent("Tick the checkbox on the Bramley row", lambda page: lacks(page, "Bramley")),
    Act(
        "Search the table for North",
        lambda page: widget(page, "table").get_by_placeholder("Search").fill("North"),
        lambda page: widget(page, "table").get_by_placeholder("Search").input_value() == "North",
    ),
    Claim("Only Gala and Fuji are left in the table", True, lambda page: varieties(page) == ["Gala", "Fuji"]),
    Act(
        "Click the file tree icon at the top of the left rail",
        lambda page: open_panel(page, "files"),
        lambda page: shows(panel(page), "prices.csv"),
    ),
    # A click on a sidebar icon can also pick it up for dragging, which Escape cancels.
    Setup(lambda page: page.keyboard.press("Escape")),
    Claim("The Files panel includes prices.csv", True, lambda page: shows(panel(page), "prices.csv")),
    Act(
        "Click the (x) icon in the left sidebar",
        lambda page: open_panel(page, "variables"),
        lambda page: panel(page).get_by_placeholder("Search tables").is_visible(),
    ),
    Setup(lambda page: page.keyboard.press("Escape")),
    Act(
        "Close the Variables panel",
        lambda page: page.get_by_test_id("close-helper-pane").click(),
        lambda page: panel(page).evaluate("panel => panel.offsetWidth") < 10,
    ),
    Act(
        "Open the hamburger menu at the top right",
        lambda page: page.get_by_test_id("notebook-menu-dropdown").click(),
        lambda page: page.get_by_role("menuitem", name="Restart kernel").is_visible(),
    ),
    Read(
        "the version number at the foot of the menu",
        lambda page: role(page, "menu").get_by_text("Version:").inner_text().split()[-1],
    ),
    Absent('Choose "Delete notebook" from the menu', lambda page: lacks(page, "delete notebook")),
    Act(
        "Pick Keyboard shortcuts",
        lambda page: page.get_by_role("menuitem", name="Keyboard shortcuts").click(),
        lambda page: dialog(page, "Shortcuts").is_visible(),
    ),
    Claim(
        "The dialog warns about duplicate shortcuts",
        True,
        lambda page: shows(dialog(page, "Shortcuts"), "Duplicate shortcuts"),
    ),
    Act(
        "Dismiss the Shortcuts dialog with its cross",
        lambda page: role(dialog(page, "Shortcuts"), "button", "Close").click(),
        lambda page: not shows(page, "Duplicate shortcuts"),
    ),
    Act(
        "Click the gear next to the red button",
        lambda page: page.get_by_test_id("app-config-button").click(),
        lambda page: shows(page, "App title"),
    ),
    Claim(
        "The notebook's width is set to full",
        False,
        lambda page: role(page, "combobox", "Width").input_value() == "full",
    ),
    Act(
        "Give the app the title Autumn orders",
        lambda page: page.get_by_label("App title").fill("Autumn orders"),
        lambda page: page.get_by_label("App title").input_value() == "Autumn orders",
    ),
    Act(
        "Follow the User settings link",
        lambda page: text(page, "User settings").click(),
        lambda page: dialog(page, "User settings").is_visible(),
    ),
    Claim("Autosave is turned on", True, lambda page: role(page, "checkbox", "Autosave").is_checked()),
    Read(
        "the line length used for formatting",
        lambda page: page.get_by_role("textbox", name="Line length").input_value(),
    ),
    Claim('"Format on save" is ticked', False, lambda page: role(page, "checkbox", "Format on save").is_checked()),
    Act(
        "Turn on formatting on save",
        lambda page: role(page, "checkbox", "Format on save").click(),
        lambda page: role(page, "checkbox", "Format on save").is_checked(),
    ),
    Absent("Open the Privacy section of the settings", lambda page: lacks(page, "privacy")),
    Act(
        "Go to the Runtime section",
        lambda page: role(page, "tab", "Runtime").click(),
        lambda page: role(page, "tab", "Runtime", selected=True).count() == 1,
    ),
    Act(
        "Close the user settings",
        lambda page: role(dialog(page, "User settings"), "button", "Close").click(),
        lambda page: dialog(page, "User settings").count() == 0,
    ),
    Setup(lambda page: page.keyboard.press("Escape")),
    Act(
        "Add a Markdown cell using the buttons under the last cell",
        lambda page: role(page, "button", "Markdown").click(),
        lambda page: page.locator(".marimo-cell").nth(6).get_by_label("Toggle f-string").count() == 1,
    ),
]
