"""A test session on the Roundup issue tracker; the steps are model-labelled."""

import os
import pwd
import shutil
import subprocess
import sys
from contextlib import contextmanager

from scenario import Absent, Act, Claim, Read, Setup, free_port, process

SEED = """
import sys
from roundup import date, instance, password

db = instance.open(sys.argv[1]).open("admin")
for name, real, organisation, phone in [
    ("maria", "Maria Santos", "Harbour Books", "555-0141"),
    ("tomasz", "Tomasz Nowak", "Northwind Print", "555-0178"),
    ("priya", "Priya Raman", "Harbour Books", "555-0112"),
]:
    db.user.create(username=name, realname=real, organisation=organisation, phone=phone, roles="User",
                   address=name + "@example.test", password=password.Password(name, config=db.config))
for name in ["checkout", "search", "mobile"]:
    db.keyword.create(name=name)
db.commit()
for title, priority, status, creator, owner, keywords, note in [
    ("Payment page times out", "critical", "in-progress", "maria", "tomasz", ["checkout"], "It hangs after a minute."),
    ("Coupon is applied twice", "urgent", "chatting", "priya", "maria", ["checkout"], "Seen with the code SPRING10."),
    ("Search ignores accents", "bug", "unread", "tomasz", None, ["search"], "Zola is found, but not with his accent."),
    ("Cover images overlap on phones", "bug", "testing", "maria", "priya", ["mobile"], "Only in portrait mode."),
    ("Export orders as a spreadsheet", "feature", "deferred", "priya", "tomasz", [], "Accounting asks for it."),
    ("Add a gift wrap option", "wish", "need-eg", "tomasz", "maria", ["checkout"], "Before the holidays, please."),
    ("Typo in the footer", "bug", "resolved", "maria", "priya", [], "Copyright is misspelt."),
]:
    db.setCurrentUser(creator)
    message = db.msg.create(content=note, author=db.getuid(), date=date.Date("."))
    db.issue.create(title=title, priority=db.priority.lookup(priority), status=db.status.lookup(status),
                    assignedto=owner and db.user.lookup(owner), keyword=list(map(db.keyword.lookup, keywords)),
                    messages=[message])
    db.commit()
db.close()
"""


def install(home):
    programs, tracker = home / "venv" / "bin", home / "tracker"
    subprocess.run([sys.executable, "-m", "venv", home / "venv"], check=True)
    subprocess.run([programs / "pip", "install", "-q", "roundup==2.6.0"], check=True)
    shutil.rmtree(tracker, ignore_errors=True)
    # Mail goes to a file, and is never sent.
    options = "tracker_web=http://127.0.0.1:1/shop/,mail_domain=example.test,mail_host=127.0.0.1,mail_debug=mail.log"
    admin = [programs / "roundup-admin", "-i", tracker]
    subprocess.run([*admin, "install", "classic", "sqlite", options], check=True, cwd=home, stdout=subprocess.DEVNULL)
    subprocess.run([*admin, "initialise", "admin"], check=True, cwd=home)
    subprocess.run([programs / "python", "-c", SEED, tracker], check=True, cwd=home)


@contextmanager
def serve(home, scratch):
    port, tracker = free_port(), scratch / "tracker"
    shutil.copytree(home / "tracker", tracker)
    config = tracker / "config.ini"
    config.write_text(config.read_text().replace("127.0.0.1:1/", f"127.0.0.1:{port}/"))
    python, options = home / "venv" / "bin" / "python", {}
    if os.geteuid() == 0:
        # The server must not run as root: "nobody" runs it, with the system's Python and its own copy of the package.
        nobody = pwd.getpwnam("nobody")
        shutil.copytree(next(home.glob("venv/lib/*/site-packages/roundup")), scratch / "roundup")
        for path in [scratch, *scratch.rglob("*")]:
            os.chown(path, nobody.pw_uid, nobody.pw_gid)
        python = shutil.which("python3", path=os.defpath)
        options = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
    command = [python, "-m", "roundup.scripts.roundup_server", "-n", "127.0.0.1", "-p", port, f"shop={tracker}"]
    with process(command, port, cwd=scratch, **options):
        yield f"http://127.0.0.1:{port}"


def field(page, name):
    return page.locator(f"[name='{name}']:not([type=hidden])")


def chosen(page, name):
    return field(page, name).locator("option:checked").inner_text().strip()


def heading(page):
    return " ".join(page.locator("#body-title").inner_text().split())


def link(name):
    return lambda page: page.get_by_role("link", name=name, exact=True).first.click()


def button(name):
    return lambda page: page.get_by_role("button", name=name, exact=True).last.click()


def shows(selector, text):
    return lambda page: page.locator(selector, has_text=text).count() > 0


def no_text(text):
    return lambda page: page.get_by_text(text).count() == 0


def rows(page):
    """The rows of the list, each as a mapping from its column headings; `group` is the band that it lies under."""
    table = page.locator("table.list tr").evaluate_all("rows => rows.map(r => [...r.cells].map(c => c.innerText))")
    table = [[" ".join(cell.split()) for cell in cells] for cells in table]
    found, group = [], None
    for cells in table[1:]:
        if len(cells) == len(table[0]):
            found.append(dict(zip(table[0], cells, strict=True), group=group))
        elif cells:
            group = cells[0]
    return found


def row(page, text):
    return next((cells for cells in rows(page) if text in cells.values()), {})


def typing(sentence, name, text):
    return Act(
        sentence, lambda page: field(page, name).fill(text), lambda page: field(page, name).input_value() == text
    )


def choosing(sentence, name, label):
    return Act(
        sentence, lambda page: field(page, name).select_option(label=label), lambda page: chosen(page, name) == label
    )


def ticking(sentence, selector, on=True):
    return Act(
        sentence,
        lambda page: page.locator(selector).set_checked(on),
        lambda page: page.locator(selector).is_checked() == on,
    )


STEPS = [
    Setup(lambda page: page.goto("/shop/")),
    Absent("Click the Logout link", no_text("Logout")),
    typing("Type admin into the upper box of the Login panel", "__login_name", "admin"),
    typing('Enter "admin" as the password', "__login_password", "admin"),
    Act("Press the Login button", button("Login"), shows("nav", "Hello, admin")),
    Claim("A banner welcomes admin", True, shows(".ok-message", "Welcome admin!")),
    Read(
        "the status of the issue about cover images", lambda page: row(page, "Cover images overlap on phones")["Status"]
    ),
    Claim(
        'Nobody is assigned to "Search ignores accents"',
        True,
        lambda page: row(page, "Search ignores accents").get("Assigned To") == "",
    ),
    Claim(
        '"Payment page times out" is assigned to maria',
        False,
        lambda page: row(page, "Payment page times out").get("Assigned To") == "maria",
    ),
    Absent('Open the issue "Login page times out"', no_text("Login page times out")),
    Act("In the sidebar, click Create New under Issues", link("Create New"), lambda page: "New Issue" in heading(page)),
    typing('Give the issue the title "Invoice shows the wrong VAT"', "title", "Invoice shows the wrong VAT"),
    typing(
        'Write "Books are taxed at the full rate." in the change note', "@note", "Books are taxed at the full rate."
    ),
    Act("Submit the new entry", button("Submit New Entry"), shows(".error-message", "priority not supplied")),
    Claim("An error says that the priority is missing", True, shows(".error-message", "priority not supplied")),
    Claim("The Title field has been emptied", False, lambda page: field(page, "title").input_value() == ""),
    choosing("Set the priority to urgent", "priority", "urgent"),
    choosing("Pick priya in the Assigned To dropdown", "assignedto", "priya"),
    Absent("Enter 2030-05-01 in the Due Date field", no_text("Due Date")),
    typing("Fill in Keywords with checkout", "keyword", "checkout"),
    Act("Click Submit New Entry again", button("Submit New Entry"), shows(".ok-message", "issue 8 created")),
    Claim("The page confirms that issue 8 was created", True, shows(".ok-message", "issue 8 created")),
    Read("the contents of the Nosy List field", lambda page: field(page, "nosy").input_value()),
    Claim("The Status dropdown shows unread", True, lambda page: chosen(page, "status") == "unread"),
    Act(
        "Dismiss the green message",
        link("clear this message"),
        lambda page: heading(page) == "Issue8 Editing" and not page.locator(".ok-message").is_visible(),
    ),
    typing('Type 2 in the little box next to "Show issue:"', "@number", "2"),
    Act("Hit Enter", lambda page: page.keyboard.press("Enter"), lambda page: heading(page) == "Issue2 Editing"),
    Read("the text of message msg2", lambda page: page.locator("table.messages pre").inner_text().strip()),
    Claim("The only message on this issue was written by maria", False, shows("table.messages", "Author: maria")),
    choosing("Change the status to testing", "status", "testing"),
    Act("Save the changes to the issue", button("Submit Changes"), shows(".ok-message", "issue 2 status edited ok")),
    Claim(
        "The history records a status change from chatting to testing",
        True,
        shows("table.history", "chatting -> testing"),
    ),
    Act("Follow the Search link in the left menu", link("Search"), lambda page: heading(page) == "Issue searching"),
    Read("the page size", lambda page: field(page, "@pagesize").input_value()),
    Claim("Sort Descending is ticked", False, lambda page: field(page, "@sortdir").is_checked()),
    choosing("Filter on the keyword checkout", "keyword", "checkout"),
    ticking("Tick the Display checkbox in the Creator row", "[name='@columns'][value=creator]"),
    ticking("Uncheck Display for Activity", "[name='@columns'][value=activity]", False),
    ticking('Select the "Sort on" radio button for ID', "[name='@sort'][value=id]"),
    Absent(
        'Select the "Group on" radio button in the Title row',
        lambda page: not page.locator("[name='@group'][value=title]").count(),
    ),
    typing('Name the query "Checkout work"', "@queryname", "Checkout work"),
    Act(
        "Click the Search button at the bottom of the form",
        button("Search"),
        lambda page: heading(page) == "List of issues - Checkout work",
    ),
    Claim("Four issues are listed", True, lambda page: len(rows(page)) == 4),
    Claim("The results table has no Creator column", False, lambda page: not shows("table.list th", "Creator")(page)),
    Claim(
        "The VAT invoice issue appears in the urgent group",
        True,
        lambda page: row(page, "Invoice shows the wrong VAT").get("group") == "urgent",
    ),
    Read("the ID of the gift wrap issue", lambda page: row(page, "Add a gift wrap option")["ID"]),
    Absent('Click "Download as PDF"', no_text("PDF")),
    Act(
        'Check the Descending box on the "Group on:" line',
        lambda page: field(page, "@groupdir0").check(),
        lambda page: field(page, "@groupdir0").is_checked(),
    ),
    Act("Redisplay the list", button("Redisplay"), lambda page: [r["ID"] for r in rows(page)] == ["6", "2", "8", "1"]),
    Claim(
        "The payment page issue is at the top of the list",
        False,
        lambda page: rows(page)[0]["Title"] == "Payment page times out",
    ),
    Act("Go to the list of users", link("User List"), lambda page: heading(page) == "User listing"),
    Read("Priya Raman's phone number", lambda page: row(page, "Priya Raman")["Phone number"]),
    Claim(
        "Maria and Priya belong to the same organisation",
        True,
        lambda page: row(page, "maria")["Organisation"] == row(page, "priya")["Organisation"],
    ),
    Absent("Click retire in the row of the user marco", no_text("marco")),
    Act("Open the user who works for Northwind Print", link("tomasz"), lambda page: heading(page) == "User4 Editing"),
    typing("Replace the phone number with 555-0199", "phone", "555-0199"),
    Claim(
        "Both password fields are blank",
        True,
        lambda page: [box.input_value() for box in page.locator("[type=password]").all()] == ["", ""],
    ),
    Act("Click on Submit Changes", button("Submit Changes"), shows(".ok-message", "phone edited ok")),
    Act("Sign out", link("Logout"), lambda page: field(page, "__login_name").count() == 1),
    Claim("The Administration section is no longer in the sidebar", True, no_text("Administration")),
]
