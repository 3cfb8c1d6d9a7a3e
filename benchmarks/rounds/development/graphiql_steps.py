"""GraphiQL over a small library schema; the steps are model-labelled."""

import os
import re
import subprocess
from contextlib import contextmanager

from scenario import Absent, Act, Claim, Read, Setup, free_port, process

PACKAGES = ["graphiql@3.8.3", "graphql@16.10.0", "react@18.3.1", "react-dom@18.3.1"]
SERVER = """
const fs = require("fs"), http = require("http"), { buildSchema, graphql } = require("graphql");
const schema = buildSchema(`
  "Shelf on which a book is kept."
  enum Genre { FICTION HISTORY SCIENCE }
  "Somebody who wrote a book."
  type Author { name: String! country: String }
  "A title in the catalogue."
  type Book {
    id: ID!
    title: String!
    "Year of first publication."
    year: Int
    genre: Genre
    author: Author
    isbn: String @deprecated(reason: "Use id instead.")
  }
  type Query {
    "Every book, optionally of one genre."
    books(genre: Genre, limit: Int = 10): [Book!]!
    "One book by its identifier."
    book(id: ID!): Book
    "Everyone in the catalogue."
    authors: [Author!]!
  }
  type Mutation { addBook(title: String!): Book }
`);
const authors = [{ name: "Mary Shelley", country: "England" }, { name: "Rachel Carson", country: "USA" }];
const books = [
  { id: "1", title: "Frankenstein", year: 1818, genre: "FICTION", author: authors[0] },
  { id: "2", title: "Silent Spring", year: 1962, genre: "SCIENCE", author: authors[1] }];
const rootValue = {
  authors, book: ({ id }) => books.find(b => b.id === id), addBook: ({ title }) => ({ id: "3", title }),
  books: ({ genre, limit }) => books.filter(b => !genre || b.genre === genre).slice(0, limit) };
const files = {
  "/react.js": "react/umd/react.production.min.js", "/dom.js": "react-dom/umd/react-dom.production.min.js",
  "/graphiql.js": "graphiql/graphiql.min.js", "/graphiql.css": "graphiql/graphiql.min.css" };
const page = `<!doctype html><html lang="en"><meta charset="utf-8"><title>GraphiQL</title>
<link rel="stylesheet" href="/graphiql.css"><body style="margin:0"><div id="root" style="height:100vh"></div>
<script src="/react.js"></script><script src="/dom.js"></script><script src="/graphiql.js"></script><script>
ReactDOM.createRoot(document.getElementById("root")).render(React.createElement(GraphiQL, {
  fetcher: GraphiQL.createFetcher({ url: "/graphql", enableIncrementalDelivery: false }),
  defaultQuery: "",
  defaultTabs: [{ query: "query AllBooks { books { title year } } query AllAuthors { authors { name country } }" }] }));
</script>`;
http.createServer(async (request, response) => {
  if (request.method === "POST") {
    let body = "";
    for await (const chunk of request) body += chunk;
    const { query, variables, operationName } = JSON.parse(body);
    const result = await graphql({ schema, rootValue, source: query, variableValues: variables, operationName });
    response.setHeader("content-type", "application/json");
    return response.end(JSON.stringify(result));
  }
  const file = files[request.url];
  response.setHeader("content-type", !file ? "text/html" : file.endsWith("css") ? "text/css" : "text/javascript");
  response.end(file ? fs.readFileSync(process.env.NODE_PATH + "/" + file) : page);
}).listen(+process.argv[2], "127.0.0.1");
"""


def install(home):
    subprocess.run(
        ["npm", "install", "--prefix", home, "--no-audit", "--no-fund", "--ignore-scripts", *PACKAGES], check=True
    )


@contextmanager
def serve(home, scratch):
    port = free_port()
    (scratch / "server.cjs").write_text(SERVER)
    with process(
        ["node", scratch / "server.cjs", port], port, env=os.environ | {"NODE_PATH": str(home / "node_modules")}
    ):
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


def button(label):
    return f'button[aria-label^="{label}"]'


def code(page, editor):
    return (
        page.locator(f"{editor} .CodeMirror").locator("visible=true").first.evaluate("box => box.CodeMirror.getValue()")
    )


def says(editor, part):
    return lambda page: "".join(part.split()) in "".join(code(page, editor).split())


def write(editor, value):
    def replay(page):
        click(f"{editor} .CodeMirror")(page)
        page.keyboard.insert_text(value)

    return replay


def link(name):
    return f'{DOCS} a:text-is("{name}")'


def entry(name):
    return f'.graphiql-history-item:has-text("{name}")'


def entry_button(name, label):
    def replay(page):
        page.hover(entry(name))
        page.click(f"{entry(name)} {button(label)}")

    return replay


def search(page):
    page.click(".graphiql-doc-explorer-search-input")
    page.fill(SEARCH, "country")


def setting(label):
    return f'[role="dialog"] button.active:text-is("{label}")'


QUERY, RESULT, TOOLS = ".graphiql-query-editor", ".result-window", ".graphiql-editor-tool"
DOCS, TITLE = ".graphiql-doc-explorer", ".graphiql-doc-explorer-title"
SEARCH = ".graphiql-doc-explorer-search input"
RUN, LABEL = ".graphiql-execute-button", '[placeholder="Type a label"]'
ONE_BOOK = "query One($id: ID!) { book(id: $id) { title genre } }"

STEPS = [
    Setup(lambda page: page.goto("/")),
    Setup(lambda page: page.wait_for_selector(f"{QUERY} .CodeMirror")),
    Act(
        "Tidy up the query with the broom icon under the play button",
        click(button("Prettify")),
        lambda page: code(page, QUERY).count("\n") > 10,
    ),
    Claim("The editor holds a query called AllAuthors", True, says(QUERY, "query AllAuthors")),
    Act("Click the pink play button", click(RUN), shown('[role="menuitem"]:has-text("AllBooks")')),
    Absent("Choose AllGenres from the menu", nowhere("AllGenres")),
    Act(
        "choose AllBooks from the menu that popped up",
        click('[role="menuitem"]:has-text("AllBooks")'),
        says(RESULT, "Frankenstein"),
    ),
    Claim("The response includes Silent Spring", True, says(RESULT, "Silent Spring")),
    Claim("the response contains errors", False, says(RESULT, '"errors"')),
    Read("the year returned for Frankenstein", text(f"{RESULT} .cm-number")),
    Act("Open the docs with the book icon at the top left", click(button("Show Documentation")), lists(TITLE, "Docs")),
    Claim("The root types include a subscription", False, shown(f'{DOCS}:has-text("subscription")')),
    Absent("Click Publisher in the list of schema types", nowhere("publisher")),
    Act("Under Root Types, click Query", click(link("Query")), lists(TITLE, "Query")),
    Read("the default value of the limit argument", text(".graphiql-doc-explorer-default-value")),
    Read(
        "the description of the authors field",
        text('.graphiql-doc-explorer-item:has(a:text-is("authors")) .graphiql-markdown-description'),
    ),
    Act("Follow the Genre link in the arguments of books", click(link("Genre")), lists(TITLE, "Genre")),
    Claim(
        "Genre's values are FICTION, HISTORY and SCIENCE",
        True,
        lists(".graphiql-doc-explorer-enum-value", "FICTION", "HISTORY", "SCIENCE"),
    ),
    Act("go back to Query in the docs panel", click(".graphiql-doc-explorer-back"), lists(TITLE, "Query")),
    Act(
        "Click the Book type returned by book(id)",
        click('.graphiql-doc-explorer-item:has(a:text-is("book")) a:text-is("Book")'),
        lists(TITLE, "Book"),
    ),
    Claim(
        "In the docs, the year field is of type String",
        False,
        shown('.graphiql-doc-explorer-item:has(a:text-is("year")) a:text-is("String")'),
    ),
    Act("Reveal the deprecated fields", click('button:text-is("Show Deprecated Fields")'), shown(link("isbn"))),
    Claim(
        "isbn is listed as deprecated",
        True,
        shown('.graphiql-doc-explorer-item:has(a:text-is("isbn")) .graphiql-markdown-deprecation'),
    ),
    Act(
        'Search the documentation for "country"',
        search,
        both(contains(SEARCH, "country"), shown('[role="option"]:has-text("country")')),
    ),
    Act("Click the Author.country result", click('[role="option"]:has-text("country")'), lists(TITLE, "country")),
    Act(
        "Add a new tab with the + next to the GraphiQL logo",
        click(button("Add tab")),
        lambda page: len(texts(page, ".graphiql-tab")) == 2,
    ),
    Act(f'Type "{ONE_BOOK}" into the query editor', write(QUERY, ONE_BOOK), says(QUERY, ONE_BOOK)),
    Act(
        "Open Variables at the bottom",
        click('button[data-name="variables"]'),
        shown('button.active[data-name="variables"]'),
    ),
    Act("""In the variables editor enter '{"id": "2"}'""", write(TOOLS, '{"id": "2"}'), says(TOOLS, '{"id": "2"}')),
    Absent("Switch to the Cookies tab next to Headers", nowhere("cookies")),
    Act("Run the query", click(RUN), says(RESULT, '"genre": "SCIENCE"')),
    Claim("The book that came back is Frankenstein", False, says(RESULT, "Frankenstein")),
    Claim("There are two query tabs open", True, lambda page: len(texts(page, ".graphiql-tab")) == 2),
    Act(
        "Collapse the variables pane using the chevron on its right",
        click(button("Hide editor tools")),
        shown(button("Show editor tools")),
    ),
    Act("show the history (clock icon)", click(button("Show History")), shown(".graphiql-history")),
    Read("the name of the topmost history entry", text(".graphiql-history-item-label")),
    Act(
        "Star the AllBooks entry in the history",
        entry_button("AllBooks", "Add favorite"),
        lambda page: page.locator(f"{entry('AllBooks')} {button('Remove favorite')}").count() == 1,
    ),
    Act(
        "Click the pencil on the history entry named One",
        entry_button("One", "Edit label"),
        both(shown(LABEL), gone(entry("One"))),
    ),
    Act("type Single book as the label", fill(LABEL, "Single book"), contains(LABEL, "Single book")),
    Act(
        "Click Save beside the label box",
        click('.graphiql-history button:text-is("Save")'),
        shown(entry("Single book")),
    ),
    Claim('History now has an entry "Single book"', True, shown(entry("Single book"))),
    Absent("Click the Share button to get a link to this query", nowhere(r"\bshare")),
    Act(
        "Close the tab named One",
        click('.graphiql-tab:has-text("One") .graphiql-tab-close'),
        both(says(QUERY, "query AllBooks"), gone('.graphiql-tab:has-text("One")')),
    ),
    Act(
        "Click the cog in the bottom left corner",
        click(button("Open settings")),
        shown('[role="dialog"]:has-text("Persist headers")'),
    ),
    Claim("Persist headers is switched off", True, shown(setting("Off"))),
    Act("Use the dark theme", click('[role="dialog"] button:text-is("Dark")'), shown("body.graphiql-dark")),
    Claim("System is still the selected theme", False, shown(setting("System"))),
    Absent('Set the theme to "High contrast"', nowhere("contrast")),
    Act("Close the Settings dialog with the X", click(".graphiql-dialog-close"), gone('[role="dialog"]')),
    Act(
        "Bring up the keyboard shortcuts (the ⌘ icon above the cog)",
        click(button("Open short keys")),
        shown('[role="dialog"]:has-text("Short Keys")'),
    ),
    Read("the function listed for Ctrl + K", text('[role="dialog"] tr:has(code:text-is("K")) td:last-child')),
    Claim(
        "According to the table, Ctrl + Enter executes the query",
        True,
        shown('[role="dialog"] tr:has(code:text-is("Enter")):has-text("Execute query")'),
    ),
    Claim("No shortcut is listed for copying the query", False, gone('[role="dialog"] td:text-is("Copy query")')),
    Act("press escape", lambda page: page.keyboard.press("Escape"), gone('[role="dialog"]')),
    Claim("The Short Keys dialog is no longer displayed", True, gone('[role="dialog"]')),
]
