import os

import pytest
from support import sic

from sic.agent.runners.explaining import AS_A_LABEL, explain
from sic.grounding.language import steps
from sic.grounding.language.sentences import parse

READINGS = {
    "3. Open /cart.": "Open the address /cart.",
    "go back": "Go back a page.",
    "switch to the new tab": "Switch to the new browser tab.",
    'accept the prompt with "Ada"': "Accept the dialog with a value.",
    "wait 500 ms": "Wait for 0.5 s.",
    "wait for the download": "Wait for a download.",
    "click Add in the Products row": 'Click "Add" in the row "Products".',
    "click Sign in with Google": 'Click "Sign in with Google".',
    "click Add to cart": 'Click "Add to cart".',
    "in the sidebar, double-click the second link": "Double-click the second link in the sidebar.",
    "add the Kettle to the cart": "Click the control for 'add the Kettle to the cart'.",
    "hover over Help": 'Move the mouse over "Help".',
    "focus the Name field": 'Put the cursor in the field "Name".',
    "enter hunter2": f"Type a value into the field that has the focus.|{AS_A_LABEL}",
    "type Ada into Name and click Save": f'Type a value into "Name".|Click "Save".|{AS_A_LABEL}',
    "clear the Name field": 'Empty the field "Name".',
    'replace "cat" with "dog" in Notes': 'Replace some text with a value in "Notes".',
    "set Volume to 7": 'Set "Volume" to a value.',
    "press Control+A": "Press the key Control+a.",
    "uncheck In stock": 'Turn "In stock" off.',
    "select Express": 'Select "Express".',
    "choose Peru from Country": 'Choose "Peru" from "Country".',
    "expand Billing": 'Expand "Billing".',
    "close the Help panel": 'Close the panel "Help".',
    "sort by price descending": 'Sort by "price", in descending order.',
    "scroll to the bottom": "Scroll the page to the bottom.",
    "scroll to Prices": 'Scroll to "Prices".',
    "drag Task 1 to Done": 'Drag "Task 1", and drop it on "Done".',
    "upload cv.pdf to Resume": 'Upload cv.pdf to "Resume".',
    "read the Total field into total": 'Read the field "Total", and keep it as {total}.',
    'if "Cookies" is visible, click Accept': 'Only if "Cookies" is visible:|  Click "Accept".',
    '"Saved" is visible or "Error" is not visible': 'Check that "Saved" is visible, or that "Error" is not visible.',
    'the URL does not end with "/cart"': 'Check that the page\'s URL does not end with "/cart".',
    'the "Order 17" row contains "Paid"': 'Check that the row "Order 17" contains "Paid".',
    "the Orders table has at least 3 rows": 'Check that the number of rows in the table "Orders" is at least 3.',
    "Ada comes before Bob": 'Check that "Ada" comes before "Bob".',
}


@pytest.mark.parametrize("sentence", READINGS)
def test_a_sentence_in_plain_words(sentence):
    assert "|".join(explain(parse(sentence))) == READINGS[sentence]


def test_every_kind_of_step_has_its_words():
    explained = {type(step) for sentence in READINGS for step in steps.every_step(parse(sentence))}
    assert explained == set(steps.Step.__subclasses__())


def test_check_needs_no_browser_shows_no_value_and_names_each_bad_line(tmp_path):
    (tmp_path / "pyproject.toml").write_text(
        '[tool.sic.steps]\n"log in as {user}" = ["type {user} into Username", "click Log in"]'
    )
    (tmp_path / "good.txt").write_text('log in as annie # first\n"Hello annie, marmalade" is visible')
    (tmp_path / "bad.feature").write_text("""Feature: F
Scenario: S
  When I tpye hunter2 into Password
  And I fill in the Billing form with:
    | Card | 4111 1111 |
  Then the Orders table shows:
    | Item |
    | Mug  |
  And clik Save""")
    options = {"cwd": tmp_path, "env": os.environ | {"SIC_CHROMIUM": "/none", "SIC_SECRET_WORD": "marmalade"}}
    good, both = sic("check", "good.txt", **options), sic("check", ".", **options)
    assert (good.returncode, both.returncode) == (0, 2)
    assert good.stdout.splitlines() == [
        "good.txt",
        '    1  Type a value into "Username".',
        '       Click "Log in".',
        '    2  Check that "Hello {value}, •••" is visible.',
        "Every sentence is understood.",
    ]
    assert both.stdout.splitlines()[:6] == [
        "bad.feature:2: S",
        "    3  NOT UNDERSTOOD",
        '    5  In the form "Billing":',
        '         Set "Card" to a value.',
        '    6  Check that the table "Orders" has just 1 row, with the cells that are given under "Item".',
        "    9  NOT UNDERSTOOD",
    ]
    assert all(f"bad.feature, line {line}: " in both.stderr for line in (3, 9))
    assert [word for word in ("hunter2", "4111", "annie") if word in both.stdout + both.stderr] == []
