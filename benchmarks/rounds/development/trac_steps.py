"""A test session on Trac; the steps are model-labelled."""

import shutil
import subprocess
import sys
from contextlib import contextmanager

from scenario import Absent, Act, Claim, Read, Setup, free_port, process

PACKAGES = ["Trac==1.6", "Jinja2==3.1.6", "MarkupSafe==3.0.4", "setuptools==79.0.1"]
SEED = """
import sys
from datetime import datetime, timedelta, timezone
from trac.env import Environment
from trac.ticket.model import Ticket

env = Environment(sys.argv[1])
fields = "summary type priority component milestone owner reporter status".split()
rows = [
    "Checkout hangs on slow connections|defect|blocker|component1|milestone1|alice|bob|assigned",
    "Export orders as CSV|enhancement|major|component2|milestone2|bob|carol|new",
    "Typo on the welcome page|defect|trivial|component1|milestone1|carol|alice|closed",
    "Upgrade the payment library|task|critical|component2|milestone1|alice|dave|accepted",
    "Search ignores accents|defect|minor|component1|milestone2|dave|bob|new",
    "Export invoices as PDF|enhancement|minor|component2|milestone3|bob|alice|new",
    "Password reset mail arrives twice|defect|major|component1|milestone2|carol|dave|assigned",
    "Write the release notes|task|major|component2|milestone2|dave|carol|closed",
]
for number, row in enumerate(rows):
    ticket = Ticket(env)
    ticket.populate(dict(zip(fields, row.split("|"))))
    ticket["description"] = "Raised during the weekly review of the shop."
    if ticket["status"] == "closed":
        ticket["resolution"] = "fixed"
    ticket.insert(datetime.now(timezone.utc) - timedelta(days=20 - number))
"""


def install(home):
    subprocess.run([sys.executable, "-m", "venv", home / "venv"], check=True)
    scripts, project = home / "venv/bin", home / "shop"
    subprocess.run([scripts / "pip", "install", "-q", *PACKAGES], check=True)
    # Trac 1.6 reads a number that Python 3.14 has dropped.
    (packages,) = home.glob("venv/lib/python*/site-packages")
    (packages / "trac_sqlite.pth").write_text("import sqlite3; sqlite3.version_info = (2, 6, 0)\n")
    shutil.rmtree(project, ignore_errors=True)
    for arguments in (["initenv", "Web Shop", "sqlite:db/trac.db"], ["permission", "add", "anonymous", "TRAC_ADMIN"]):
        subprocess.run([scripts / "trac-admin", project, *arguments], check=True, stdout=subprocess.DEVNULL)
    subprocess.run([scripts / "python", "-c", SEED, project], check=True)


@contextmanager
def serve(home, scratch):
    shutil.copytree(home / "shop", scratch / "shop")
    port = free_port()
    with process([home / "venv/bin/tracd", "-s", "-b", "127.0.0.1", "-p", port, scratch / "shop"], port):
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


def choosing(sentence, selector, label):
    return Act(
        sentence,
        lambda page: page.select_option(selector, label=label),
        shown(f"{selector}:has(option:checked:text-is('{label}'))"),
    )


def ticket(number):
    return f"table.tickets tbody tr:has(a:text-is('#{number}'))"


STEPS = [
    Setup(lambda page: page.goto("/")),
    Act("Go to View Tickets", click("#mainnav >> text=View Tickets"), shown("h1:has-text('Available Reports')")),
    Absent('Open the report "Active Tickets by Sprint"', gone("text=by Sprint")),
    Act(
        "open the first report, Active Tickets",
        click("h3 a[href='/report/1']"),
        shown("h1:has-text('{1} Active Tickets')"),
    ),
    Claim("The report has 6 matches", True, shown("h1:has-text('(6 matches)')")),
    Read('the owner of "Upgrade the payment library"', text(f"{ticket(4)} td.owner")),
    Claim("Ticket #7 is owned by dave", False, texts(f"{ticket(7)} td.owner", "dave")),
    Absent('Click the ticket "Export orders as PDF"', gone("text=Export orders as PDF")),
    Act(
        "Open the ticket about accents being ignored in search",
        click(f"{ticket(5)} td.summary a"),
        lambda page: page.url.endswith("/ticket/5"),
    ),
    Read("the name next to Reported by", text("#ticket td[headers=h_reporter]")),
    Act("Expand the Modify Ticket section", click("a:text-is('Modify Ticket')"), shown("#field-summary")),
    choosing("Raise the priority to critical", "#field-priority", "critical"),
    Act('Under Action, pick the "resolve as" radio button', click("#action_resolve"), shown("#action_resolve:checked")),
    choosing(
        'choose worksforme in the dropdown beside "resolve as"', "#action_resolve_resolve_resolution", "worksforme"
    ),
    typing('Write "Cannot reproduce on staging" in the big comment box', "#comment", "Cannot reproduce on staging"),
    Act("Submit the changes", click("input[value='Submit changes']"), lambda page: "#comment:1" in page.url),
    Claim(
        "The ticket is now closed with the resolution worksforme",
        True,
        shown("#ticket h2:has-text('closed'):has-text('worksforme')"),
    ),
    Claim("the ticket's priority is still minor", False, texts("#ticket td[headers=h_priority]", "minor")),
    Claim(
        'Change History contains the comment "Cannot reproduce on staging"',
        True,
        shown("#changelog .comment:has-text('Cannot reproduce on staging')"),
    ),
    Act(
        "In the main menu click NEW TICKET to report another problem",
        click("#mainnav >> text=New Ticket"),
        shown("h1:has-text('Create New Ticket')"),
    ),
    typing(
        'Fill in Summary with "Basket total is off by one cent"', "#field-summary", "Basket total is off by one cent"
    ),
    Act(
        "Click the B icon above the description",
        click(".wikitoolbar .trac-wikitoolbar-strong"),
        holds("#field-description", "****"),
    ),
    Absent("Set Severity to high", gone("#field-severity")),
    choosing("Select milestone3 from the Milestone list.", "#field-milestone", "milestone3"),
    Claim(
        "Type is set to defect and the Keywords field is empty",
        True,
        lambda page: holds("#field-type", "defect")(page) and holds("#field-keywords", "")(page),
    ),
    Act(
        'Press the "Create ticket" button at the bottom of the form',
        click("input[value='Create ticket']"),
        lambda page: "/ticket/9" in page.url,
    ),
    Read("the title of the new ticket", text("#ticket .summary")),
    Setup(lambda page: page.goto("/query?status=!closed")),
    Claim(
        "In the Status filter, closed is the only box that is not ticked",
        True,
        lambda page: (
            page.locator("input[name='0_status']:not(:checked)").evaluate_all("boxes => boxes.map(box => box.value)")
            == ["closed"]
        ),
    ),
    Act(
        "untick new",
        click("input[name='0_status'][value=new]"),
        shown("input[name='0_status'][value=new]:not(:checked)"),
    ),
    Act(
        'Choose Owner in the dropdown next to "And"',
        lambda page: page.select_option("select[name=add_filter_0]", label="Owner"),
        shown("input[name='0_owner']"),
    ),
    typing("Enter alice as the value of the Owner filter", "input[name='0_owner']", "alice"),
    Act(
        "Hit Update",
        click("input[name=update]"),
        lambda page: "alice" in page.url and shown("h1:has-text('(2 matches)')")(page),
    ),
    Claim("Only tickets #1 and #4 are listed", True, texts("table.tickets td.id", "#1", "#4")),
    Claim("None of the listed tickets is a blocker", False, gone("table.tickets td.priority:has-text('blocker')")),
    Act(
        "Tick the checkbox at the start of the payment library row",
        click(f"{ticket(4)} input"),
        lambda page: shown(f"{ticket(4)} input:checked")(page) and gone(f"{ticket(1)} input:checked")(page),
    ),
    Act(
        "Click the little minus button to the left of the Owner filter to remove it",
        click("#filters tr.owner input[type=button]"),
        lambda page: gone("input[name='0_owner']")(page) and shown("input[name='0_status']")(page),
    ),
    Act("roadmap tab", click("#mainnav >> text=Roadmap"), lambda page: page.url.endswith("/roadmap")),
    Read("the percentage shown for milestone2", text(".milestone:has(h2:has-text('milestone2')) .percent")),
    Claim(
        "milestone1 has 3 tickets in total",
        True,
        shown(".milestone:has(h2:has-text('milestone1')) .legend:has-text('tickets: 3')"),
    ),
    Claim('"Show completed milestones" is checked', False, shown("#showcompleted:checked")),
    Absent("Click Export to Gantt chart", gone("text=Gantt")),
    Act("Open the Admin area", click("#mainnav >> text=Admin"), shown("h1:has-text('Administration')")),
    Act(
        "In the left panel, under Ticket System, click Components",
        click("#tabs >> text=Components"),
        shown("h2:has-text('Manage Components')"),
    ),
    Claim('The "Remove selected items" button is greyed out', True, shown("input[name=remove]:disabled")),
    typing("Type 'checkout' as the name of the new component", "#addcomponent input[name=name]", "checkout"),
    Act("Click Add", click("input[name=add]"), shown("table.listing a:text-is('checkout')")),
    Claim("A message confirms that the component was added", True, shown("#notice:has-text('has been added')")),
    Claim(
        "The table lists just two components", False, lambda page: page.locator("table.listing tbody tr").count() == 2
    ),
    Act(
        "Select the Default radio button for component2",
        click("input[name=default][value=component2]"),
        shown("input[name=default][value=component2]:checked"),
    ),
    Absent("Tick the box in front of component3", gone("text=component3")),
    Read("the owner of component1", text("table.listing tr:has-text('component1') td.owner")),
    Claim("There is no Login link at the top of the page", False, gone("#metanav >> text=Login")),
]
