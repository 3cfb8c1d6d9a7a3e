"""Flower watching one Celery worker over a folder as the broker; the steps are model-labelled."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager

from scenario import Absent, Act, Claim, Read, Setup, free_port, process

APP = """
from celery import Celery

app = Celery("shop", broker="filesystem://")
app.conf.broker_transport_options = {
    "data_folder_in": "queue", "data_folder_out": "queue", "control_folder": "control", "polling_interval": 0.05}
app.conf.worker_send_task_events = True


@app.task
def add_tax(net):
    return net * 120 // 100


@app.task
def send_invoice(customer):
    return f"sent to {customer}"


@app.task
def charge_card(order):
    raise ValueError("card declined")
"""
SEED = """
import json, sys, time, urllib.request, shop


def get(path):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    return json.load(opener.open(sys.argv[1] + path))


def until(test):
    for _ in range(300):
        if test():
            return
        time.sleep(0.1)
    sys.exit("Flower did not see the worker or its tasks")


until(lambda: get("/workers?json=1")["data"])
until(lambda: len(get("/api/workers?refresh=1").get("celery@packing", ())) > 7)
for number, (task, argument) in enumerate([(shop.add_tax, 50), (shop.send_invoice, "Okafor"), (shop.charge_card, 5512),
                                          (shop.add_tax, 200), (shop.send_invoice, "Lund")], 1):
    task.apply_async([argument], task_id=f"job-10{number}")
    until(lambda: get("/api/tasks").get(f"job-10{number}", {}).get("state") in ("SUCCESS", "FAILURE"))
"""


def install(home):
    subprocess.run([sys.executable, "-m", "venv", home / "venv"], check=True)
    packages = ["flower==2.0.1", "celery==5.5.3", "kombu==5.5.4", "tornado==6.5.2"]
    subprocess.run([home / "venv/bin/pip", "install", "-q", *packages], check=True)


@contextmanager
def serve(home, scratch):
    port, python = free_port(), home / "venv/bin/python"
    address = f"http://127.0.0.1:{port}"
    (scratch / "shop.py").write_text(APP)
    (scratch / "queue").mkdir()
    celery = [python, "-m", "celery", "-A", "shop"]
    worker = [*celery, "worker", "-n", "celery@packing", "-c", "2", "--without-mingle", "--without-gossip"]
    flower = [*celery, "flower", "--address=127.0.0.1", f"--port={port}", "--inspect_timeout=1000"]
    environment = os.environ | {"FLOWER_UNAUTHENTICATED_API": "true"}
    # The worker listens on no port, so it is started once Flower's is open.
    with process(flower, port, cwd=scratch, env=environment), process(worker, port, cwd=scratch):
        subprocess.run([python, "-c", SEED, address], cwd=scratch, check=True)
        yield address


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


def at(path):
    return lambda page: page.url.endswith(path)


def nav(label):
    return click(f'nav a:text-is("{label}")')


def tab(label):
    return f'[role="tab"]:text-is("{label}")'


def opened(label):
    return shown(tab(label) + '[aria-selected="true"]')


def row(name):
    return f'tbody tr:has-text("{name}")'


def value(label):
    return f'tr:has(td:first-child:text-is("{label}")) td:nth-child(2)'


def requested(path):
    return lambda page: page.evaluate("path => performance.getEntries().some(e => e.name.endsWith(path))", path)


def alert(words):
    return shown(f'.alert:has-text("{words}")')


JOBS, SEARCH = "#tasks-table tbody td:nth-child(2)", 'input[type="search"]'
RATE = row("shop.send_invoice") + " td:nth-child(2)"
TIMEOUT = row("shop.charge_card") + " td:nth-child(3)"

STEPS = [
    Setup(lambda page: page.goto("/")),
    Setup(lambda page: page.wait_for_selector(row("celery@packing"))),
    Claim("celery@packing is online", True, shown(row("celery@packing") + ' :text-is("Online")')),
    Read("the number of tasks that succeeded on celery@packing", text(row("celery@packing") + " td:nth-child(6)")),
    Claim("The worker has no failed tasks", False, lists(row("celery@packing") + " td:nth-child(5)", "0")),
    Absent("Open the worker celery@shipping", nowhere("shipping")),
    Act("Click the worker's name to see its details", click('a:text-is("celery@packing")'), opened("Pool")),
    Read("Max concurrency", text(value("Max concurrency"))),
    Claim("The prefetch count is 4", False, lists(value("Prefetch Count"), "4")),
    Act(
        "Put 2 in the Min box of the auto scale row",
        fill('[placeholder="Min"]', "2"),
        contains('[placeholder="Min"]', "2"),
    ),
    Act("set Max to 6", fill('[placeholder="Max"]', "6"), contains('[placeholder="Max"]', "6")),
    Act("Open the green Refresh dropdown on the right", click("button.dropdown-toggle"), shown(".dropdown-menu.show")),
    Act(
        "Press the Escape key",
        lambda page: page.keyboard.press("Escape"),
        both(gone(".dropdown-menu.show"), opened("Pool")),
    ),
    Act("Queues", click(tab("Queues")), opened("Queues")),
    Claim(
        "The celery queue is durable", True, lists('#tab-queues tr:has(td:text-is("celery")) td:nth-child(3)', "True")
    ),
    Act(
        'Type "returns" in the New consumer field',
        fill("#add-consumer-name", "returns"),
        contains("#add-consumer-name", "returns"),
    ),
    Act("Hit Add", click('button:text-is("Add")'), alert("add consumer returns")),
    Claim("A green banner mentions the returns consumer", True, alert("consumer returns")),
    Act("close the banner with its X", click(".alert .btn-close"), gone(".alert")),
    Absent("Click the Purge queue button", nowhere("purge")),
    Act("Switch to the worker's Limits tab", click(tab("Limits")), opened("Limits")),
    Claim("Limits can be set for three tasks", True, lambda page: len(texts(page, "#tab-limits tbody tr")) == 3),
    Act(
        "Enter 30 as the rate limit of shop.send_invoice", fill(RATE + " input", "30"), contains(RATE + " input", "30")
    ),
    Act(
        "Click Apply in the send_invoice row",
        click(RATE + " button"),
        both(alert("rate limit set"), requested("rate-limit/shop.send_invoice")),
    ),
    Act(
        "For shop.charge_card, type 45 in the Timeouts box",
        fill(TIMEOUT + " input", "45"),
        contains(TIMEOUT + " input", "45"),
    ),
    Absent("Click Hard in the shop.refund_card row", nowhere("refund")),
    Act("Open the worker's configuration tab", click(tab("Config")), opened("Config")),
    Read("the broker_url setting", text(row("broker_url") + " td:nth-child(2)")),
    Claim(
        "worker_send_task_events is False", False, lists(row("worker_send_task_events") + " td:nth-child(2)", "False")
    ),
    Act("Click the Tasks tab between Queues and Limits", click(tab("Tasks")), opened("Tasks")),
    Act("In the top navigation bar, click Tasks", nav("Tasks"), both(at("/tasks"), shown(row("job-105")))),
    Claim("Five tasks are listed", True, lambda page: len(texts(page, JOBS)) == 5),
    Read("the result of job-104", text(row("job-104") + " td:nth-child(6)")),
    Claim("job-102 ended in FAILURE", False, shown(row("job-102") + ' :text-is("FAILURE")')),
    Act("Show 50 tasks per page", lambda page: page.select_option("select", "50"), contains("select", "50")),
    Act(
        "sort by Name",
        click('.dataTables_scrollHead th:text-is("Name")'),
        lambda page: (
            texts(page, "#tasks-table tbody td:first-child")[:3] == ["shop.add_tax", "shop.add_tax", "shop.charge_card"]
        ),
    ),
    Claim(
        "The first row is a shop.add_tax task",
        True,
        lambda page: texts(page, "#tasks-table tbody td:first-child")[0] == "shop.add_tax",
    ),
    Absent("Open job-106", nowhere("job-106")),
    Act("Search for Okafor", fill(SEARCH, "Okafor"), lists(JOBS, "job-102")),
    Claim("job-105 is not in the results", True, gone(row("job-105"))),
    Act("Empty the search box", fill(SEARCH, ""), lambda page: len(texts(page, JOBS)) == 5),
    Act(
        "Click the UUID link of the task that failed",
        click('a:text-is("job-103")'),
        both(at("/task/job-103"), shown(value("Exception"))),
    ),
    Read("the exception that was raised", text(value("Exception"))),
    Claim("The task was retried once", False, lists(value("Retries"), "1")),
    Claim("This task's arguments were [5512]", True, lists(value("args"), "[5512]")),
    Absent('Press the "Run again" button', nowhere("run again")),
    Act("Follow the link in the Worker row", click(value("Worker") + " a"), opened("Pool")),
    Act("go back to the list of workers", nav("Workers"), shown("#workers-table " + row("celery@packing"))),
    Act("In the Total row, click the number under Failed", click('tfoot a[href*="FAILURE"]'), lists(JOBS, "job-103")),
    Claim("A task with state SUCCESS is shown in the table", False, shown(row("SUCCESS"))),
]
