"""A blind scenario on Prefect: runs, deployments, variables, work pools and concurrency limits."""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from datetime import UTC, datetime
from urllib.request import Request, urlopen

from scenario import Absent, Act, Claim, Read, Setup, free_port, process

RUNS = [
    ("amber-otter", "load-orders", "COMPLETED", "All rows loaded."),
    ("brisk-heron", "load-orders", "FAILED", "The warehouse refused the connection."),
    ("calm-badger", "send-invoices", "COMPLETED", "Invoices sent."),
    ("dusty-lynx", "send-invoices", "CANCELLED", "Stopped by hand."),
    ("eager-newt", "train-forecast", "COMPLETED", "Model saved."),
]


def install(home):
    subprocess.run([sys.executable, "-m", "venv", home], check=True)
    subprocess.run([home / "bin" / "pip", "install", "-q", "prefect==3.10.0"], check=True)


def seed(address):
    def post(path, body):
        request = Request(f"{address}/api/{path}", json.dumps(body).encode(), {"Content-Type": "application/json"})
        with urlopen(request) as answer:
            return json.loads(answer.read() or "null")

    flows = {name: post("flows/", {"name": name})["id"] for name in ("load-orders", "send-invoices", "train-forecast")}
    for name, limit in ("basement", 4), ("rooftop", 9):
        post("work_pools/", {"name": name, "type": "process", "concurrency_limit": limit})
    for name, flow in ("nightly", "load-orders"), ("month-end", "send-invoices"):
        post("deployments/", {"name": name, "flow_id": flows[flow], "work_pool_name": "basement", "version": "2.4.1"})
    for name, flow, state, message in RUNS:
        body = {"name": name, "flow_id": flows[flow], "parameters": {"region": "baltic", "batch": 250}}
        run = post("flow_runs/", body | {"state": {"type": "RUNNING"}})["id"]
        final = {"type": state, "message": message}
        post(f"flow_runs/{run}/set_state", {"state": final, "force": True})
        log = {"name": "prefect.flow_runs", "flow_run_id": run, "timestamp": datetime.now(UTC).isoformat()}
        post("logs/", [log | {"level": 20, "message": "Opening the source."}, log | {"level": 30, "message": message}])
    for name, value in ("currency", "EUR"), ("max_rows", 7500), ("old_bucket", "attic"):
        post("variables/", {"name": name, "value": value})
    for name, limit in ("database", 12), ("mailer", 3):
        post("v2/concurrency_limits/", {"name": name, "limit": limit})


@contextmanager
def serve(home, scratch):
    port = free_port()
    address = f"http://127.0.0.1:{port}"
    env = {
        "PATH": f"{home / 'bin'}{os.pathsep}{os.defpath}",
        "HOME": str(scratch),
        "DO_NOT_TRACK": "1",
        "PREFECT_HOME": str(scratch),
        "PREFECT_API_URL": f"{address}/api",
        "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
        "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
        "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
        "PREFECT_SERVER_UI_STATIC_DIRECTORY": str(scratch / "ui"),
    }
    command = [home / "bin" / "prefect", "server", "start", "--host", "127.0.0.1", "--port", port, "--no-services"]
    with process(command, port, cwd=scratch, env=env):
        seed(address)
        yield address


def role(within, kind, name=None, **state):
    return within.get_by_role(kind, name=name, exact=True, **state)


def text(within, words):
    return within.get_by_text(words, exact=True).filter(visible=True)


def shows(within, words):
    return text(within, words).count() > 0


def lacks(within, word):
    return within.get_by_text(re.compile(word, re.IGNORECASE)).filter(visible=True).count() == 0


def go(page, section):
    role(page.locator("[data-sidebar=sidebar]"), "link", section).click()


def at(page, path):
    return page.url.partition("?")[0].rstrip("/").endswith(path)


def row(page, name):
    return page.locator("tbody tr").filter(has=page.get_by_text(name, exact=True))


def cell(page, name, column):
    return row(page, name).locator("td").nth(column).inner_text().strip()


def pool(page, name):
    return page.locator("[data-slot=card]").filter(has=role(page, "link", name))


def menu_is_open(page, name):
    return row(page, name).locator("[aria-haspopup=menu][aria-expanded=true]").count() == 1


def on_tab(page, name):
    return role(page, "tab", name, selected=True).count() == 1


def editor(page):
    return page.locator(".cm-content:visible")


STEPS = [
    Setup(lambda page: (page.goto("/"), text(page, "rooftop").wait_for())),
    Claim(
        "basement and rooftop both appear under Active Work Pools",
        True,
        lambda page: shows(page, "Active Work Pools") and shows(page, "basement") and shows(page, "rooftop"),
    ),
    Absent("Open Billing from the sidebar", lambda page: lacks(page, "billing")),
    Act("Go to Flows", lambda page: go(page, "Flows"), lambda page: at(page, "/flows")),
    Setup(lambda page: text(page, "dusty-lynx").wait_for()),
    Read("the last run of send-invoices", lambda page: cell(page, "send-invoices", 2)),
    Claim("train-forecast has no deployment", True, lambda page: cell(page, "train-forecast", 4) == "None"),
    Claim("There are five flows", False, lambda page: page.locator("tbody tr").count() == 5),
    Act(
        "Open the latest run of load-orders",
        lambda page: text(page, "brisk-heron").click(),
        lambda page: "/flow-run/" in page.url and shows(role(page, "navigation", "breadcrumb"), "brisk-heron"),
    ),
    Claim("This run failed", True, lambda page: shows(page, "Failed")),
    Read(
        "the message of the warning in the logs",
        lambda page: page.get_by_text("The warehouse").filter(visible=True).inner_text().strip(),
    ),
    Act(
        "Show the run's parameters",
        lambda page: role(page, "tab", "Parameters").click(),
        lambda page: on_tab(page, "Parameters"),
    ),
    Claim('The region parameter is "nordic"', False, lambda page: "nordic" in editor(page).inner_text()),
    Act(
        "Click Runs in the breadcrumb",
        lambda page: role(role(page, "navigation", "breadcrumb"), "link", "Runs").click(),
        lambda page: at(page, "/runs"),
    ),
    Act(
        "Open the State types dropdown",
        lambda page: text(page, "All state types").click(),
        lambda page: role(page, "menu", "State types").is_visible(),
    ),
    Act(
        "Tick Cancelled",
        lambda page: role(page, "menuitem", "Cancelled").click(),
        lambda page: shows(page, "dusty-lynx") and not shows(page, "eager-newt"),
    ),
    Setup(lambda page: page.keyboard.press("Escape")),
    Claim(
        "dusty-lynx is the only run listed",
        True,
        lambda page: [name for name, *_ in RUNS if shows(page, name)] == ["dusty-lynx"],
    ),
    Act("Head over to Deployments", lambda page: go(page, "Deployments"), lambda page: at(page, "/deployments")),
    Absent("Open the deployment called weekly", lambda page: shows(page, "nightly") and lacks(page, "weekly")),
    Act(
        "Click on the nightly deployment",
        lambda page: text(page, "nightly").click(),
        lambda page: "/deployment/" in page.url and shows(role(page, "navigation", "breadcrumb"), "nightly"),
    ),
    Read(
        "the deployment version",
        lambda page: text(page, "Deployment Version").locator("xpath=following-sibling::*[1]").inner_text().strip(),
    ),
    Claim("The deployment's status is Ready", False, lambda page: not shows(page, "Not Ready")),
    Act("Open Work Pools in the left menu", lambda page: go(page, "Work Pools"), lambda page: at(page, "/work-pools")),
    Read("the concurrency limit of rooftop", lambda page: pool(page, "rooftop").inner_text().split()[-1]),
    Act(
        "Switch off the rooftop pool",
        lambda page: role(pool(page, "rooftop"), "switch").click(),
        lambda page: not role(pool(page, "rooftop"), "switch").is_checked(),
    ),
    Claim(
        "The basement pool is still switched on", True, lambda page: role(pool(page, "basement"), "switch").is_checked()
    ),
    Act("Go to the Variables page", lambda page: go(page, "Variables"), lambda page: at(page, "/variables")),
    Act(
        "Click the plus beside the heading",
        lambda page: role(page, "button", "Add variable").click(),
        lambda page: role(page, "dialog", "New Variable").is_visible(),
    ),
    Claim("A dialog for a new variable is open", True, lambda page: role(page, "dialog", "New Variable").is_visible()),
    Act(
        "Name it retry_count",
        lambda page: role(page, "textbox", "Name").fill("retry_count"),
        lambda page: role(page, "textbox", "Name").input_value() == "retry_count",
    ),
    Act(
        "Put 5 in the Value editor",
        lambda page: editor(page).fill("5"),
        lambda page: editor(page).inner_text().strip() == "5",
    ),
    Absent('Fill in the Description field with "How often to retry"', lambda page: lacks(page, "description")),
    Act(
        "Hit Create",
        lambda page: role(page, "button", "Create").click(),
        lambda page: row(page, "retry_count").count() == 1,
    ),
    Claim("retry_count is in the table with the value 5", True, lambda page: cell(page, "retry_count", 1) == "5"),
    Act(
        "Open the three-dot menu on the old_bucket row",
        lambda page: role(row(page, "old_bucket"), "button", "Open menu").click(),
        lambda page: menu_is_open(page, "old_bucket"),
    ),
    Absent("Choose Duplicate", lambda page: lacks(page, "duplicate")),
    Act(
        "Choose Delete",
        lambda page: role(page, "menuitem", "Delete").click(),
        lambda page: shows(page, "Delete Variable"),
    ),
    Claim(
        "We are asked to confirm deleting old_bucket",
        True,
        lambda page: "delete old_bucket" in role(page, "alertdialog").inner_text(),
    ),
    Act(
        "Confirm the deletion",
        lambda page: role(page, "button", "Delete").click(),
        lambda page: row(page, "old_bucket").count() == 0,
    ),
    Claim("old_bucket is still listed", False, lambda page: row(page, "old_bucket").count() == 1),
    Act(
        "Search the variables for max",
        lambda page: page.get_by_placeholder("Search variables").fill("max"),
        lambda page: page.get_by_placeholder("Search variables").input_value() == "max" and not shows(page, "currency"),
    ),
    Read("the value of max_rows", lambda page: cell(page, "max_rows", 1)),
    Act("Navigate to Concurrency", lambda page: go(page, "Concurrency"), lambda page: at(page, "/concurrency-limits")),
    Claim(
        "mailer has a higher limit than database",
        False,
        lambda page: int(cell(page, "mailer", 1)) > int(cell(page, "database", 1)),
    ),
    Act(
        "Deactivate the database limit",
        lambda page: role(row(page, "database"), "switch").click(),
        lambda page: not role(row(page, "database"), "switch").is_checked(),
    ),
    Absent("Toggle the Active switch for the scheduler row", lambda page: lacks(page, "scheduler")),
    Act(
        "Open the actions menu for mailer",
        lambda page: role(row(page, "mailer"), "button", "Open menu").click(),
        lambda page: menu_is_open(page, "mailer"),
    ),
    Act("Click Edit", lambda page: role(page, "menuitem", "Edit").click(), lambda page: shows(page, "Update mailer")),
    Act(
        "Raise the concurrency limit to 8",
        lambda page: role(page, "dialog").get_by_label("Concurrency Limit").fill("8"),
        lambda page: role(page, "dialog").get_by_label("Concurrency Limit").input_value() == "8",
    ),
    Act(
        "Save the change with the Update button",
        lambda page: role(page, "button", "Update").click(),
        lambda page: cell(page, "mailer", 1) == "8",
    ),
    Claim("The limit for mailer is now 8", True, lambda page: cell(page, "mailer", 1) == "8"),
    Act(
        "Switch to the Task Run tab",
        lambda page: role(page, "tab", "Task Run").click(),
        lambda page: on_tab(page, "Task Run"),
    ),
    Act(
        "Open Settings at the bottom of the sidebar",
        lambda page: go(page, "Settings"),
        lambda page: at(page, "/settings"),
    ),
    Claim("The Light theme is selected", False, lambda page: role(page, "radio", "Light").is_checked()),
    Act(
        "Select the Dark theme",
        lambda page: text(page, "Dark").click(),
        lambda page: role(page, "radio", "Dark").is_checked(),
    ),
    Claim("The page shows version 3.10.0", True, lambda page: shows(page, "3.10.0")),
]
