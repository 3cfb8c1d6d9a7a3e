"""A test session on Prometheus; the steps are model-labelled."""

import json
import re
import subprocess
import time
from contextlib import contextmanager, suppress
from urllib.parse import parse_qs, urlsplit
from urllib.request import ProxyHandler, build_opener

from scenario import Absent, Act, Claim, Read, Setup, free_port, process

PACKAGES = [
    "fonts-glyphicons-halflings=1.009~3.4.1+dfsg-3+deb12u2",
    "libjs-bootstrap4=4.6.1+dfsg1-4+deb12u1",
    "libjs-d3=3.5.17-4",
    "libjs-eonasdan-bootstrap-datetimepicker=4.17.47-6",
    "libjs-jquery-hotkeys=0~20130707+git2d51e3a9+dfsg-2.1",
    "libjs-jquery=3.6.1+dfsg+~3.5.14-1",
    "libjs-moment-timezone=0.5.40+dfsg-1+2023c",
    "libjs-moment=2.29.4+ds-1",
    "libjs-mustache=3.0.1-1",
    "libjs-popper.js=1.16.1+ds-6",
    "libjs-rickshaw=1.5.1.dfsg-5",
    "prometheus=2.42.0+ds-5+deb12u1",
]
CONFIG = """
global: {scrape_interval: 2s, scrape_timeout: 2s, evaluation_interval: 1s}
rule_files: [rules.yml]
scrape_configs:
  - job_name: prometheus
    static_configs: [{targets: ["127.0.0.1:PORT"], labels: {env: production}}]
  - job_name: canary
    static_configs: [{targets: ["127.0.0.1:PORT"], labels: {env: staging}}]
  - job_name: legacy
    metrics_path: /old-metrics
    static_configs: [{targets: ["127.0.0.1:PORT"], labels: {env: archive}}]
"""
RULES = """
groups:
  - name: shop
    rules:
      - {record: shop_queue_length, expr: vector(42), labels: {queue: orders}}
      - {record: shop_queue_length, expr: vector(7), labels: {queue: refunds}}
      - {record: shop_queue_length, expr: vector(130), labels: {queue: emails}}
      - alert: QueueBacklog
        expr: shop_queue_length > 100
        for: 12h
        labels: {severity: warning}
        annotations: {summary: A queue is growing}
  - name: availability
    rules:
      - alert: TargetDown
        expr: up == 0
        labels: {severity: critical}
        annotations: {summary: A target cannot be scraped}
      - alert: ReloadFailed
        expr: prometheus_config_last_reload_successful == 0
        for: 5m
        labels: {severity: minor}
"""


def install(home):
    """Unpacks Debian's packages, so that no system service starts. (conda-forge's build lacks the web pages.)"""
    subprocess.run(["apt-get", "-o", "DPkg::Lock::Timeout=600", "update"], check=True)
    subprocess.run(["apt-get", "download", *PACKAGES], cwd=home, check=True)
    for package in home.glob("*.deb"):
        subprocess.run(["dpkg", "-x", package, home / "prefix"], check=True)
        package.unlink()


@contextmanager
def serve(home, scratch):
    port = free_port()
    address = f"http://127.0.0.1:{port}"
    (scratch / "prometheus.yml").write_text(CONFIG.replace("PORT", str(port)))
    (scratch / "rules.yml").write_text(RULES)
    flags = [f"--web.listen-address=127.0.0.1:{port}", f"--web.external-url={address}"]
    flags += [f"--web.local-assets={home}/prefix/usr/share/prometheus/web/", "--config.file=prometheus.yml"]
    flags += ["--storage.tsdb.path=data", "--storage.tsdb.retention.time=30d"]
    with process([home / "prefix/usr/bin/prometheus", *flags], port, cwd=scratch):
        for _ in range(300):  # Until the three targets are scraped and the two alerts are active.
            query = f"{address}/api/v1/query?query=%7B__name__=~%22up%7CALERTS%22%7D"
            with suppress(OSError), build_opener(ProxyHandler({})).open(query) as reply:
                if len(json.load(reply)["data"]["result"]) == 5:
                    break
            time.sleep(0.2)
        yield address


def click(selector):
    return lambda page: page.locator(selector).locator("visible=true").first.click()


def shown(selector):
    return lambda page: page.locator(selector).locator("visible=true").count() > 0


def nowhere(pattern):
    return lambda page: not re.search(pattern, page.locator("body").text_content(), re.IGNORECASE)


def at(path):
    return lambda page: urlsplit(page.url).path == f"/classic/{path}"


def text(selector):
    return lambda page: page.locator(selector).inner_text().strip()


def texts(page, selector):
    return [found.strip() for found in page.locator(selector).locator("visible=true").all_inner_texts()]


def says(selector, *expected):
    return lambda page: texts(page, selector) == list(expected)


def contains(selector, *expected):
    return lambda page: page.locator(selector).evaluate_all("all => all.map(field => field.value)") == list(expected)


def typed(sentence, selector, value):
    return Act(sentence, lambda page: page.fill(selector, value), contains(selector, value))


def jobs(*names):
    return lambda page: [heading.split()[0] for heading in texts(page, "h2")] == list(names)


def job(name):
    return f".table-container:has(#job-{name})"


def alert(name):
    return f".alert_header:has-text('{name}')"


def result(label):
    return f".console_table tr:has-text('{label}') td:last-child"


def fact(name):
    return f"tr:has(th:text-is('{name}')) td"


RANGE = "input[name=range_input]"
ROWS = ".console_table tbody tr"
STATUS = ".navbar .dropdown-toggle"
MENU = ".navbar .dropdown-menu"
STEPS = [
    Setup(lambda page: page.goto("/classic/graph")),
    Claim("The results table says there is no data", True, says(ROWS, "no data")),
    Absent('Tick "Use local time"', nowhere("local time")),
    Act("Turn on query history", click("text=Enable query history"), shown(".query-history.is-checked")),
    typed('Type "shop_queue_length > 0" into the expression box', "textarea", "shop_queue_length > 0"),
    Act("Execute the query", click(".execute_btn"), says(result("orders"), "42")),
    Claim("The query returned three series", True, lambda page: len(texts(page, ROWS)) == 3),
    Read("the value for the orders queue", text(result("orders"))),
    Claim("The refunds queue has a value of 130", False, says(result("refunds"), "130")),
    Absent("Export the results as CSV", nowhere("csv")),
    Act(
        "Switch from Console to the Graph tab next to it",
        click(".nav-tabs a:text-is('Graph')"),
        says(".nav-tabs a.active", "Graph"),
    ),
    Claim("The time range is set to 1h", True, contains(RANGE, "1h")),
    Act("Click the plus button to widen the time range", click("button[name=inc_range]"), contains(RANGE, "2h")),
    Act("Make the graph stacked", click(".stacked_btn"), contains("input[name=stacked]", "1")),
    typed("Enter 5 in the resolution field", "input[name=step_input]", "5"),
    Act("Go back to the Console tab", click(".nav-tabs a:text-is('Console')"), says(".nav-tabs a.active", "Console")),
    typed('Replace the expression with "sum(shop_queue_length"', "textarea", "sum(shop_queue_length"),
    Act(
        "Hit Enter in the expression box",
        lambda page: page.press("textarea", "Enter"),
        shown(".error:has-text('parse error')"),
    ),
    Claim(
        "An error complains about an unclosed parenthesis", True, shown(".error:has-text('unclosed left parenthesis')")
    ),
    Act("Add another graph", click("#add_graph"), contains("textarea", "sum(shop_queue_length", "")),
    Act(
        'In the second panel, pick "up" from the insert metric dropdown',
        lambda page: page.locator("select[name=insert_metric]").nth(1).select_option("up"),
        contains("textarea", "sum(shop_queue_length", "up"),
    ),
    Act(
        "Click the lower of the two Execute buttons",
        lambda page: page.locator(".execute_btn").nth(1).click(),
        says(result("canary"), "1"),
    ),
    Act("Remove the first graph", click("text=Remove Graph"), contains("textarea", "up")),
    Claim("The series for the legacy job has the value 0", True, says(result("legacy"), "0")),
    Claim("The parse error is still on screen", False, shown(".error:has-text('parse error')")),
    Act("Go to Alerts", click(".navbar a:text-is('Alerts')"), at("alerts")),
    Claim("ReloadFailed has no active alerts", True, shown(alert("ReloadFailed") + ":has-text('(0 active)')")),
    Claim("Two alerts are firing", False, shown("label:has-text('Firing (2)')")),
    Absent("Expand the InstanceDown alert", nowhere("InstanceDown")),
    Act("Expand the TargetDown alert", click(alert("TargetDown")), shown(alert("TargetDown") + " + .alert_details")),
    Read("the state of the TargetDown alert", text(alert("TargetDown") + " + .alert_details .state_indicator")),
    Act('Check "Show annotations"', click("text=Show annotations"), shown(".show-annotations.is-checked")),
    Claim(
        "TargetDown has critical severity",
        True,
        shown(alert("TargetDown") + " + tr pre:has-text('severity: critical')"),
    ),
    Absent("Click the Silence button of the TargetDown alert", nowhere("silence")),
    Act(
        "Untick the Inactive filter",
        click("label:has-text('Inactive')"),
        says(".alert_header b", "TargetDown", "QueueBacklog"),
    ),
    Claim("QueueBacklog is no longer listed", False, lambda page: not shown(alert("QueueBacklog"))(page)),
    Act("Open the Status menu", click(STATUS), shown(MENU)),
    Absent('Choose "TSDB Status" from the menu', nowhere("tsdb")),
    Act("Choose Targets", click(f"{MENU} a:text-is('Targets')"), at("targets")),
    Read("the error reported for the legacy target", text(job("legacy") + " td.errors")),
    Claim("All targets are up", False, says("td.state", "UP", "UP", "UP")),
    Claim(
        'The canary target carries the label env="staging"', True, shown(job("canary") + " .badge:has-text('staging')")
    ),
    Read("the state of the prometheus job's target", text(job("prometheus") + " td.state")),
    Act(
        'Click "show less" beside the canary job',
        click(job("canary") + " button"),
        says("h2 button", "show more", "show less", "show less"),
    ),
    Absent('Click "show less" next to the node job', lambda page: jobs("canary", "legacy", "prometheus")(page)),
    Act("Show only the unhealthy targets", click("label:has-text('Unhealthy')"), jobs("legacy")),
    Claim("Only the legacy job is left on the page", True, jobs("legacy")),
    Act(
        "Click All to bring the other jobs back",
        click("label:has(#all-targets)"),
        jobs("canary", "legacy", "prometheus"),
    ),
    Act("Click Status in the navigation bar", click(STATUS), shown(MENU)),
    Act("Select the runtime and build information entry", click(f"{MENU} a:has-text('Runtime')"), at("status")),
    Read("the storage retention period", text(fact("Storage Retention"))),
    Read("the Go version", text(fact("GoVersion"))),
    Claim("The configuration reload was successful", True, says(fact("Configuration reload"), "Successful")),
    Claim("The version under Build Information is 2.24.0+ds", False, says(fact("Version"), "2.24.0+ds")),
    Act("Drop down the Status menu again", click(STATUS), shown(MENU)),
    Act("Click Rules", click(f"{MENU} a:text-is('Rules')"), at("rules")),
    Claim("There are two rule groups, availability and shop", True, says("h2 a", "availability", "shop")),
    Claim(
        "The ReloadFailed rule is not in the OK state",
        False,
        lambda page: texts(page, "tr:has-text('ReloadFailed') td.state") != ["OK"],
    ),
    Act(
        'Follow the "up == 0" link in the TargetDown rule',
        click("a:text-is('up == 0')"),
        lambda page: parse_qs(urlsplit(page.url).query).get("g0.expr") == ["up == 0"],
    ),
    Setup(lambda page: page.locator(result("legacy")).wait_for()),
    Act("Clear the expression box", lambda page: page.fill("textarea", ""), contains("textarea", "")),
]
