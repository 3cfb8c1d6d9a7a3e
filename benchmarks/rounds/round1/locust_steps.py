"""A test session on Locust's web interface; the steps are model-labelled."""

import re
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from scenario import Absent, Act, Claim, Read, Setup, free_port, process

# Whatever is typed into the form, the load goes to the tiny shop below only: 37 requests in all, then none.
LOCUSTFILE = """
import os

from locust import HttpUser, constant, events, task

rounds = iter(range(12))


@events.init_command_line_parser.add_listener
def options(parser):
    parser.add_argument("--region", choices=["europe", "asia", "americas"], default="europe", help="Shop region")
    parser.add_argument("--coupon", default="NONE", help="Coupon code")
    parser.add_argument("--warm-cache", action="store_true", default=False, help="Warm the cache first")


class Shopper(HttpUser):
    wait_time = constant(0.3)

    def on_start(self):
        self.client.base_url = os.environ["SHOP"]
        self.client.trust_env = False

    @task
    def shop(self):
        number = next(rounds, None)
        if number is None:
            return
        self.client.get("/books")
        self.client.get("/books")
        if number % 2:
            self.client.get("/authors")
        if number % 3 == 0:
            self.client.get("/offers")
        if number % 4 == 0:
            self.client.post("/checkout")
        if number % 6 == 0:
            raise ValueError("The basket is empty")
"""


class Shop(BaseHTTPRequestHandler):
    def do_GET(self):
        status, size = {"/books": (200, 640), "/authors": (200, 215), "/checkout": (503, 37)}.get(self.path, (404, 18))
        self.send_response(status)
        self.send_header("Content-Length", str(size))
        self.end_headers()
        self.wfile.write(b"x" * size)

    do_POST = do_GET

    def log_message(self, *_):
        pass


def install(home):
    subprocess.run([sys.executable, "-m", "venv", home / "venv"], check=True)
    subprocess.run([home / "venv" / "bin" / "pip", "install", "-q", "locust==2.49.0"], check=True)


@contextmanager
def serve(home, scratch):
    (scratch / "bookshop.py").write_text(LOCUSTFILE)
    with ThreadingHTTPServer(("127.0.0.1", 0), Shop) as shop:
        threading.Thread(target=shop.serve_forever, daemon=True).start()
        port, target = free_port(), f"http://127.0.0.1:{shop.server_port}"
        command = [home / "venv" / "bin" / "locust", "-f", "bookshop.py", "--host", target]
        command += ["--web-host", "127.0.0.1", "--web-port", port]
        try:
            with process(command, port, cwd=scratch, env={"SHOP": target, "HOME": str(scratch)}):
                yield f"http://127.0.0.1:{port}"
        finally:
            shop.shutdown()


def box(page, label):
    return page.get_by_label(label).last


def header(page, name):
    lines = [line for line in page.locator("header").inner_text().splitlines() if line.strip()]
    return lines[lines.index(name) + 1] if name in lines else None


def columns(page):
    return [text.strip() for text in page.locator("table th").all_inner_texts()]


def rows(page):
    names, *table = page.locator("table tr").evaluate_all(
        "rows => rows.map(r => [...r.cells].map(c => c.innerText.trim()))"
    ) or [[]]
    return [dict(zip(names, cells, strict=False)) for cells in table]


def row(page, name):
    return next((cells for cells in rows(page) if cells.get("Name") == name), {})


def order(page):
    return [cells.get("Name") for cells in rows(page)]


def button(name):
    return lambda page: page.get_by_role("button", name=name).click()


def text(words):
    return lambda page: page.get_by_text(words).locator("visible=true").count() > 0


def no_text(words):
    return lambda page: page.get_by_text(words).count() == 0


def expanded(page, name):
    return page.get_by_role("button", name=name).get_attribute("aria-expanded") == "true"


def dark(page):
    return page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(18, 18, 18)"


def typing(sentence, label, value):
    return Act(
        sentence, lambda page: box(page, label).fill(value), lambda page: box(page, label).input_value() == value
    )


def tab(sentence, name):
    return Act(
        sentence,
        lambda page: page.get_by_role("tab", name=name).click(),
        lambda page: page.get_by_role("tab", name=name, selected=True).count() == 1,
    )


def hiding(sentence, column, left):
    return Act(
        sentence,
        lambda page: page.locator(".MuiPopover-root label", has_text=column).click(),
        lambda page: column not in columns(page) and len(columns(page)) == left,
    )


def escape(page):
    page.keyboard.press("Escape")


STEPS = [
    Setup(lambda page: page.goto("/")),
    Claim("The status in the top bar is READY", True, lambda page: header(page, "Status") == "READY"),
    Absent("Press the Stop button", no_text("Stop")),
    typing("Set the number of users to 3", "Number of users", "3"),
    typing("Enter 2 as the ramp up rate", "Ramp up", "2"),
    Act("Expand the advanced options", button("Advanced options"), lambda page: expanded(page, "Advanced options")),
    typing("Type 20m in the run time box", "Run time", "20m"),
    typing('Put "smoke" in the Profile field', "Profile", "smoke"),
    Act(
        "Open up the Custom parameters section",
        button("Custom parameters"),
        lambda page: expanded(page, "Custom parameters"),
    ),
    Read("the coupon code", lambda page: box(page, "Coupon").input_value()),
    Claim("The Warm Cache option is already checked", False, lambda page: box(page, "Warm Cache").is_checked()),
    typing("Overwrite the coupon with SPRING10", "Coupon", "SPRING10"),
    Act(
        "Choose asia as the shop region",
        lambda page: page.locator("select[name=region]").select_option("asia"),
        lambda page: page.locator("select[name=region]").input_value() == "asia",
    ),
    Act(
        "Tick Warm Cache",
        lambda page: box(page, "Warm Cache").check(),
        lambda page: box(page, "Warm Cache").is_checked(),
    ),
    Absent('Tick the "Verbose logging" checkbox', no_text("Verbose")),
    Act("Start the load test", button("Start"), lambda page: header(page, "Status") in ("SPAWNING", "RUNNING")),
    Setup(lambda page: page.get_by_role("row", name=re.compile(r"Aggregated 37 7 ")).wait_for()),
    Claim(
        "The header shows the test running with 3 users",
        True,
        lambda page: (header(page, "Status"), header(page, "Users")) == ("RUNNING", "3"),
    ),
    Read("the number of requests made to /books", lambda page: row(page, "/books")["# Requests"]),
    Claim(
        "Every request to /checkout failed",
        True,
        lambda page: row(page, "/checkout")["# Requests"] == row(page, "/checkout")["# Fails"],
    ),
    Claim("The /authors row shows 6 fails", False, lambda page: row(page, "/authors")["# Fails"] == "6"),
    Read("the failure percentage in the top bar", lambda page: header(page, "Failures")),
    Act(
        "Sort the table by the number of requests",
        lambda page: page.get_by_text("# Requests").click(),
        lambda page: order(page)[:4] == ["/checkout", "/offers", "/authors", "/books"],
    ),
    Claim("/checkout is now the first row of the table", True, lambda page: order(page)[0] == "/checkout"),
    Absent('Click the "90%ile" column header', no_text("90%ile")),
    Act(
        "Click the columns icon above the right end of the table",
        lambda page: page.locator("button.MuiButton-outlined").click(),
        lambda page: page.locator(".MuiPopover-root label").count() == 13,
    ),
    hiding("Switch off Median", "Median", 12),
    hiding("Turn off the toggle for Current RPS", "Current RPS", 11),
    Claim(
        "The Max switch is still on",
        True,
        lambda page: page.locator(".MuiPopover-root label", has_text="Max").locator("input").is_checked(),
    ),
    Act("Press Escape", escape, lambda page: page.locator(".MuiPopover-root").count() == 0),
    Claim("The table no longer has a Median column", True, lambda page: "Median" not in columns(page)),
    Claim("There is no Current Failures/s column", False, lambda page: "Current Failures/s" not in columns(page)),
    Read("the average size in bytes for /authors", lambda page: row(page, "/authors")["Avg size (bytes)"]),
    tab("Go to the Failures tab", "Failures"),
    Claim("/offers failed with a 404 error", True, lambda page: "404" in row(page, "/offers").get("Message", "")),
    Claim("The failing /checkout request is a GET", False, lambda page: row(page, "/checkout").get("Method") == "GET"),
    tab("Now look at the exceptions", "Exceptions"),
    Setup(lambda page: page.get_by_role("cell", name="The basket is empty", exact=True).wait_for()),
    Read("the message of the exception", lambda page: rows(page)[0]["Message"]),
    Absent("Open the Workers tab", lambda page: page.get_by_role("tab", name="Workers").count() == 0),
    tab("Select Current Ratio", "Current Ratio"),
    Claim(
        "Shopper accounts for 100% of the total ratio",
        True,
        lambda page: page.get_by_text("100.0% Shopper").count() == 2,
    ),
    tab("Switch to Download Data", "Download Data"),
    Claim("Four download links are offered", True, lambda page: page.get_by_role("link", name="Download").count() == 4),
    Absent('Click "Download logs CSV"', no_text("Download logs")),
    tab("Show the logs", "Logs"),
    Act("Click the purple Edit button", button("Edit"), text("Edit running load test")),
    Absent("Click Cancel in the dialog", no_text("Cancel")),
    typing("In the dialog, raise the number of users to 5", "Number of users", "5"),
    Act("Apply the change with Update", button("Update"), lambda page: header(page, "Users") == "5"),
    Claim("The edit dialog is still open", False, text("Edit running load test")),
    tab("Return to the statistics", "Statistics"),
    Act("Stop the test", button("Stop"), lambda page: header(page, "Status") == "STOPPED"),
    Claim(
        "The top bar has a New button and no Stop button",
        True,
        lambda page: (
            page.locator("header button", has_text="New").count() == 1
            and not page.locator("header button", has_text="Stop").count()
        ),
    ),
    Act(
        "Toggle dark mode with the icon in the top right corner",
        lambda page: page.locator("header button").last.click(),
        dark,
    ),
    Act("Click About at the bottom of the page", button("About"), text("free and open source")),
    Read(
        "the Locust version number",
        lambda page: page.get_by_role("link", name=re.compile(r"^\d+\.\d+\.\d+$")).inner_text(),
    ),
    Claim("The dialog says that Locust is released under the Apache License", False, text("Apache")),
    Act(
        "Close the About dialog with the X",
        lambda page: page.locator(".MuiModal-root button").click(),
        no_text("free and open source"),
    ),
    Act("Click New to set up another run", button("New"), text("Start new load test")),
]
