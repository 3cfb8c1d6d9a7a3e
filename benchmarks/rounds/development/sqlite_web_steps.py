"""A test session on sqlite-web; the steps are model-labelled."""

import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager

from scenario import Absent, Act, Claim, Read, Setup, free_port, process

PACKAGES = ["sqlite-web==0.8.2", "Flask==3.1.3", "peewee==4.5.6", "Pygments==2.21.1", "Werkzeug==3.1.9"]
SEED = """
CREATE TABLE authors (id INTEGER PRIMARY KEY, name TEXT NOT NULL, country TEXT, born INTEGER);
CREATE TABLE books (
    id INTEGER PRIMARY KEY, title TEXT NOT NULL, author_id INTEGER REFERENCES authors (id), year INTEGER, shelf TEXT
);
CREATE TABLE members (id INTEGER PRIMARY KEY, name TEXT NOT NULL, email TEXT);
CREATE TABLE loans (id INTEGER PRIMARY KEY, book_id INTEGER, member_id INTEGER, days INTEGER);
CREATE INDEX books_year ON books (year);
CREATE UNIQUE INDEX members_email ON members (email);
INSERT INTO authors VALUES (1, 'Jane Austen', 'England', 1775), (2, 'Jules Verne', 'France', 1828),
    (3, 'Leo Tolstoy', 'Russia', 1828), (4, 'Mary Shelley', 'England', 1797), (5, 'Mark Twain', 'USA', 1835);
INSERT INTO books VALUES (1, 'Emma', 1, 1815, 'A1'), (2, 'Persuasion', 1, 1817, 'A2'),
    (3, 'The Mysterious Island', 2, 1875, 'C4'), (4, 'War and Peace', 3, 1869, 'B7'),
    (5, 'Anna Karenina', 3, 1878, 'B8'), (6, 'Frankenstein', 4, 1818, 'D2'), (7, 'Roughing It', 5, 1872, NULL);
INSERT INTO members VALUES (1, 'Ida Berg', 'ida@example.com'), (2, 'Sam Okoro', 'sam@example.com'),
    (3, 'Lena Ruiz', 'lena@example.com');
WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 130)
    INSERT INTO loans SELECT i, i % 7 + 1, i % 3 + 1, i * 5 % 28 + 1 FROM n;
"""


def install(home):
    subprocess.run([sys.executable, "-m", "venv", home / "venv"], check=True)
    subprocess.run([home / "venv/bin/pip", "install", "-q", *PACKAGES], check=True)


@contextmanager
def serve(home, scratch):
    with closing(sqlite3.connect(scratch / "library.db")) as database:
        database.executescript(SEED)
    port = free_port()
    command = [home / "venv/bin/sqlite_web", "-x", "-H", "127.0.0.1", "-p", port, "library.db"]
    with process(command, port, cwd=scratch):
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


def row(words):
    return f"#content tbody tr:has-text('{words}')"


def cell(words, column):
    return f"{row(words)} td:nth-child({column})"


def at(ending):
    return lambda page: page.url.endswith(ending)


def settled(page):
    page.wait_for_function("!jQuery('.modal.show').data('bs.modal')?._isTransitioning")


SQL = "SELECT title, year FROM books WHERE year < 1820"
STEPS = [
    Setup(lambda page: page.goto("/")),
    Claim(
        "The overview says the database has 4 tables and 2 indexes",
        True,
        shown("tr:has-text('4 tables'):has-text('2 indexes')"),
    ),
    Absent("Open the publishers table", gone("text=publishers")),
    Act("In the sidebar, click books", click("#sidebar a[title=books]"), at("/books/")),
    Read("the destination of the foreign key", text("#foreign-keys + table td:last-child")),
    Claim(
        "The title column allows null",
        False,
        shown("tr:has(td:first-child code:text-is('title')) td:nth-child(3):has-text('✓')"),
    ),
    Absent("Click Rename for the isbn column", gone("text=isbn")),
    Act(
        "Under Indexes, click the SQL link of books_year",
        click("a.view-sql"),
        shown(".modal.show:has-text('books_year')"),
    ),
    Claim("A popup shows a CREATE INDEX statement", True, shown(".modal.show:has-text('CREATE INDEX')")),
    Setup(settled),
    Act("Dismiss the popup with the cross", click(".modal.show .close"), gone(".modal.show")),
    Act('Click "+ Add column"', click("text=+ Add column"), at("/books/add-column/")),
    typing("Name the column pages", "#content input[name=name]", "pages"),
    choosing("for the column type choose INTEGER", "#content select", "INTEGER"),
    Act(
        "Submit the form with the blue button", click("#content button[type=submit]"), shown("td code:text-is('pages')")
    ),
    Claim(
        "pages is listed among the columns with data type TEXT",
        False,
        shown("tr:has(code:text-is('pages')):has-text('TEXT')"),
    ),
    Act("Switch to the Content tab", click(".nav-tabs >> text=Content"), at("/books/content/")),
    Read("the year of Frankenstein", text(cell("Frankenstein", 5))),
    Claim("War and Peace is on shelf B8", False, texts(cell("War and Peace", 6), "B8")),
    Act("Click the year column header to sort the books", click("th[data-col=year] a"), at("ordering=4")),
    Claim(
        "Anna Karenina is the last row", True, texts("#content tbody tr:last-child td:nth-child(3)", "Anna Karenina")
    ),
    Absent("Click the eye icon for Pride and Prejudice", gone(row("Pride"))),
    Act(
        "Click the pencil in the Roughing It row",
        click(f"{row('Roughing It')} a[title=Edit]"),
        shown("h3:has-text('Update row 7')"),
    ),
    Claim(
        '"include all columns" is unchecked',
        True,
        lambda page: not page.get_by_label("include all columns").is_checked(),
    ),
    Act(
        "Tick the checkbox next to shelf to unlock the field",
        click(".form-group:has([name=shelf]) input[type=checkbox]"),
        lambda page: shown("[name=shelf]:enabled")(page) and page.locator("#content input:checked").count() == 1,
    ),
    typing("Change shelf to E5", "[name=shelf]", "E5"),
    Act("press Update", click("#content button[type=submit]"), shown(".alert-success:has-text('updated')")),
    Setup(lambda page: page.goto("/books/content/")),
    Claim("Roughing It now has E5 in the shelf column", True, texts(cell("Roughing It", 6), "E5")),
    Act(
        "Click the bin icon of the second row, Persuasion",
        click(f"{row('Persuasion')} a[title=Delete]"),
        shown("h3:has-text('Delete row 2')"),
    ),
    Read("the heading of the confirmation page", text("#content h3")),
    Act("Confirm the deletion", click("#content button[type=submit]"), shown(".alert-success:has-text('deleted')")),
    Claim("Persuasion is gone from the table", True, gone(row("Persuasion"))),
    Act(
        "tick the row for Emma",
        click(f"{row('Emma')} input"),
        texts("tbody tr:has(input:checked) td:nth-child(3)", "Emma"),
    ),
    Claim("The Bulk Delete button is disabled", False, shown(".bulk-action:disabled")),
    Act("Click the Query tab between Content and Insert", click(".nav-tabs >> text=Query"), at("/books/query/")),
    typing(f'Replace the text in the SQL box with "{SQL}"', "#table-sql", SQL),
    Act(
        "Press Ctrl+Enter in the SQL box",
        lambda page: page.press("#table-sql", "Control+Enter"),
        shown(row("Frankenstein")),
    ),
    Claim("The query returned two rows", True, lambda page: page.locator("#content tbody tr").count() == 2),
    Claim("Frankenstein is not among the results", False, gone(row("Frankenstein"))),
    Absent("Click the XML button to export the results", gone("button:has-text('XML')")),
    Act("Click the plus sign right of Bookmarks", click("#add-bookmark"), shown("#bookmark-modal.show")),
    Setup(settled),
    typing('Enter "early novels" as the bookmark name', "#bookmark-name", "early novels"),
    Act("Save", click("#save-bookmark"), lambda page: not gone("#bookmarks >> text=early novels")(page)),
    Act("Go to the loans table", click("#sidebar a[title=loans]"), lambda page: "/loans/" in page.url),
    Setup(lambda page: page.goto("/loans/content/")),
    Claim("The top bar says there are 130 rows", True, shown(".navbar-text:has-text('130 rows')")),
    Act(
        "Jump to the last page with the double arrow below the table", click(".pagination a:text-is('»')"), at("page=3")
    ),
    Read("the id in the first row", text("#content tbody tr:first-child td:nth-child(2)")),
    Claim("The pager reads Page 2 / 3", False, shown(".pagination:has-text('Page 2 / 3')")),
    Absent("Log out", gone("text=/log ?out/i")),
    Act('Open the "+ Table" dropdown at the top right', click("#createTableButton"), shown(".create-table-menu")),
    typing("Type reviews as the new table's name", "input[name=table_name]", "reviews"),
    Act("Click Create to add the table", click(".create-table-menu button"), shown("#sidebar a[title=reviews]")),
    Claim("The sidebar lists five tables", True, lambda page: page.locator("#sidebar .table-link").count() == 5),
    Read("the name of the last table in the sidebar", text("#sidebar .table-link >> nth=-1")),
]
