"""Verdaccio's web UI: a small private registry, browsed first as a visitor and then as its one user."""

import base64
import hashlib
import io
import json
import re
import subprocess
import tarfile
import urllib.request
from contextlib import contextmanager

from scenario import Absent, Act, Claim, Read, Setup, free_port, process

VERSION = "6.10.4"
USER, PASSWORD = "marta", "harbour-lights-7"

# Each package: author, licence, description, keywords, versions with their days, and the rest of its manifest.
PACKAGES = {
    "@harbour/ledger": (
        "Marta Okafor",
        "UNLICENSED",
        "Berth fees and invoices, for staff only",
        ["billing", "internal"],
        {"0.9.0": "2023-02-06", "1.0.3": "2023-08-21"},
        {"dependencies": {"tide-table": "^2.0.0"}},
    ),
    "anchor-log": (
        "Ines Duarte",
        "ISC",
        "A tiny structured logger",
        ["logging", "json"],
        {"1.0.0": "2021-03-02", "1.4.2": "2022-06-14"},
        {},
    ),
    "buoy-cache": (
        "Tomas Lindqvist",
        "Apache-2.0",
        "An in-memory cache whose entries expire",
        ["cache", "memory", "ttl"],
        {"0.1.0": "2021-05-10", "0.2.0": "2021-11-03", "0.3.1": "2022-09-27"},
        {"dependencies": {"anchor-log": "^1.4.0"}},
    ),
    "knot-units": (
        "Priya Raman",
        "BSD-3-Clause",
        "Converts nautical speeds and distances",
        ["units", "conversion"],
        {"3.0.0": "2022-01-18", "3.2.5": "2023-04-04"},
        {},
    ),
    "old-sextant": (
        "Ines Duarte",
        "MIT",
        "Works out a position from the stars",
        ["navigation"],
        {"0.0.7": "2020-07-09"},
        {"deprecated": "No longer maintained, use tide-chart instead"},
    ),
    "tide-chart": (
        "Priya Raman",
        "MIT",
        "Draws tide curves as SVG",
        ["tides", "svg", "chart"],
        {"0.5.0": "2022-10-12", "0.6.0": "2023-05-30"},
        {"dependencies": {"tide-table": "^2.1.0"}},
    ),
    "tide-table": (
        "Marta Okafor",
        "MIT",
        "Predicts high and low water for a port",
        ["tides", "ocean", "forecast"],
        {"1.0.0": "2021-04-12", "1.2.0": "2021-12-01", "2.0.0": "2022-08-08", "2.1.0": "2023-03-15"},
        {
            "dependencies": {"buoy-cache": "^0.3.0", "knot-units": "~3.2.0"},
            "devDependencies": {"anchor-log": "^1.4.2"},
            "engines": {"node": ">=18"},
            "contributors": [{"name": "Ines Duarte"}, {"name": "Tomas Lindqvist"}],
        },
    ),
}
README = """# {name}

{description}.

## Usage

```js
const library = require("{name}");
```

## Support

Questions go to {author}.
"""


def install(home):
    command = ["npm", "install", "--prefix", home, "--no-audit", "--no-fund", "--ignore-scripts"]
    subprocess.run([*command, f"verdaccio@{VERSION}"], check=True, capture_output=True)


def put(url, body, token=None):
    headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {token}"} if token else {})
    request = urllib.request.Request(url, json.dumps(body).encode(), headers, method="PUT")
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=60) as response:
        return json.load(response)


def publish(address, token, manifest):
    name, version = manifest["name"], manifest["version"]
    content, packed = json.dumps(manifest).encode(), io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        entry = tarfile.TarInfo("package/package.json")
        entry.size = len(content)
        archive.addfile(entry, io.BytesIO(content))
    data, file = packed.getvalue(), f"{name}-{version}.tgz"
    dist = {"shasum": hashlib.sha1(data).hexdigest(), "tarball": f"{address}/{name}/-/{file}"}
    body = {
        "name": name,
        "dist-tags": {"latest": version},
        "versions": {version: manifest | {"_id": f"{name}@{version}", "dist": dist}},
        "readme": manifest["readme"],
        "_attachments": {file: {"data": base64.b64encode(data).decode(), "length": len(data)}},
    }
    put(f"{address}/{name.replace('/', '%2f')}", body, token)


def seed(address, storage):
    token = put(f"{address}/-/user/org.couchdb.user:{USER}", {"name": USER, "password": PASSWORD})["token"]
    for name, (author, licence, description, keywords, versions, rest) in PACKAGES.items():
        manifest = rest | {
            "name": name,
            "description": description,
            "author": {"name": author},
            "license": licence,
            "keywords": keywords,
            "readme": README.format(name=name, description=description, author=author),
        }
        for version in versions:
            publish(address, token, manifest | {"version": version})
        # Spread the releases over past years, so that the lists of versions look lived in.
        stored = storage / name / "package.json"
        record = json.loads(stored.read_text())
        times = {version: f"{day}T12:00:00.000Z" for version, day in versions.items()}
        record["time"] = {"created": min(times.values()), "modified": max(times.values())} | times
        stored.write_text(json.dumps(record))


@contextmanager
def serve(home, scratch):
    port = free_port()
    address = f"http://127.0.0.1:{port}"
    config = {
        "storage": str(scratch / "storage"),
        "auth": {"htpasswd": {"file": str(scratch / "htpasswd")}},
        "uplinks": {},
        "packages": {
            "@harbour/*": {"access": "$authenticated", "publish": "$authenticated"},
            "**": {"access": "$all", "publish": "$authenticated"},
        },
        "web": {"title": "Harbour registry", "gravatar": False},
        "log": {"type": "stdout", "level": "error"},
    }
    (scratch / "config.yaml").write_text(json.dumps(config))
    program = home / "node_modules" / "verdaccio" / "bin" / "verdaccio"
    with process(["node", program, "--config", scratch / "config.yaml", "--listen", address], port, cwd=scratch):
        seed(address, scratch / "storage")
        yield address


DOWNLOADS = []


def start(page):
    DOWNLOADS.clear()
    page.on("download", lambda download: DOWNLOADS.append(download.suggested_filename))
    page.goto("/")
    row(page, "knot-units").wait_for()


def row(page, name):
    return page.get_by_test_id("package-item-list").filter(has=page.get_by_text(name, exact=True))


def titles(page):
    return page.get_by_test_id("package-title").all_inner_texts()


def releases(page):
    return page.get_by_test_id("version-list-link").all_inner_texts()


def shows(page, name):
    title = page.get_by_test_id("sidebar").locator("h6").first
    return page.url.endswith(f"/detail/{name}") and title.is_visible() and title.inner_text().strip() == name


def detail(page, heading):
    section = page.get_by_test_id("sidebar").locator("ul").filter(has=page.get_by_text(heading, exact=True))
    return section.locator("li h6").inner_text()


def tab(page, name):
    return page.get_by_role("tab", name=name, exact=True)


def to_tab(sentence, name):
    return Act(
        sentence,
        lambda page: tab(page, name).click(),
        lambda page: tab(page, name).get_attribute("aria-selected") == "true",
    )


def typing(sentence, selector, text):
    return Act(
        sentence,
        lambda page: page.locator(selector).fill(text),
        lambda page: page.locator(selector).input_value() == text,
    )


def nowhere(words):
    return lambda page: page.get_by_text(re.compile(words, re.IGNORECASE)).count() == 0


def dialog(page):
    return page.locator("[role=dialog]")


def expanded(page, name):
    return dialog(page).get_by_role("button", name=name, exact=True).get_attribute("aria-expanded") == "true"


def submit(page):
    return page.locator("#login--dialog-button-submit")


def refusal(page):
    return dialog(page).get_by_text("Invalid username or password")


def account(page):
    return page.locator("#header--button-account")


def dark(page):
    return page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(26, 32, 44)"


STEPS = [
    # The list, as a visitor sees it.
    Setup(start),
    Claim("anchor-log comes first in the list of packages", True, lambda page: titles(page)[:1] == ["anchor-log"]),
    Read(
        "the licence shown for knot-units", lambda page: row(page, "knot-units").locator("li > span").last.inner_text()
    ),
    Claim(
        "buoy-cache is credited to Priya Raman",
        False,
        lambda page: "Priya Raman" in row(page, "buoy-cache").inner_text(),
    ),
    Absent("Open the @harbour/ledger package", nowhere("ledger")),
    Act(
        "Download buoy-cache with the little cloud at the end of its row",
        lambda page: row(page, "buoy-cache").get_by_test_id("download-tarball").click(),
        lambda page: "buoy-cache-0.3.1.tgz" in DOWNLOADS,
    ),
    typing('Type "tide" into the package search', "#search-header-suggest", "tide"),
    Setup(lambda page: page.get_by_role("option", name="tide-table").wait_for()),
    Claim(
        "The search suggests both tide-chart and tide-table",
        True,
        lambda page: all(page.get_by_role("option", name=name).is_visible() for name in ("tide-chart", "tide-table")),
    ),
    Act(
        "Pick tide-table from the suggestions",
        lambda page: page.get_by_role("option", name="tide-table").click(),
        lambda page: shows(page, "tide-table"),
    ),
    # One package: its sidebar, manifest, versions and dependencies.
    Read("the Node.js version that this package requires", lambda page: detail(page, "Node.js")),
    Absent("Switch to the Dependents tab", nowhere("dependents")),
    Act(
        "Click the small gear next to the Installation heading",
        lambda page: page.get_by_test_id("installList").locator("#basic-button").click(),
        lambda page: page.get_by_role("menuitem", name="global package").is_visible(),
    ),
    Act(
        'Choose "global package"',
        lambda page: page.get_by_role("menuitem", name="global package").click(),
        lambda page: "install -g" in page.get_by_test_id("installListItem-npm").inner_text(),
    ),
    Read(
        "the yarn command for installing it",
        lambda page: page.get_by_test_id("installListItem-yarn").inner_text().strip(),
    ),
    Act(
        "Hit the round RAW button",
        lambda page: page.get_by_test_id("raw-btn").click(),
        lambda page: page.get_by_test_id("close-raw-viewer").is_visible(),
    ),
    Claim(
        "We are looking at the manifest of tide-table",
        True,
        lambda page: dialog(page).get_by_text("Manifest of tide-table").is_visible(),
    ),
    Act(
        "Dismiss the manifest with the X in the corner",
        lambda page: page.get_by_test_id("close-raw-viewer").click(),
        lambda page: dialog(page).count() == 0 and shows(page, "tide-table"),
    ),
    to_tab("Go to the Versions tab", "Versions"),
    Read(
        "the version that the latest tag points to",
        lambda page: page.get_by_test_id("tag-latest").locator("span").last.inner_text(),
    ),
    typing('Enter "^1.0.0" in the box under Version History', "[data-testid=versions] input", "^1.0.0"),
    Setup(lambda page: page.get_by_test_id("version-2.1.0").wait_for(state="detached")),
    Claim("Only two releases are left in the version history", True, lambda page: len(releases(page)) == 2),
    Claim("2.0.0 is still listed in the history", False, lambda page: "2.0.0" in releases(page)),
    Act(
        "Open the 1.2.0 release",
        lambda page: page.get_by_test_id("version-1.2.0").get_by_role("link").click(),
        lambda page: (
            page.url.endswith("/v/1.2.0") and page.get_by_test_id("sidebar").get_by_text("v1.2.0").is_visible()
        ),
    ),
    to_tab("Have a look at its dependencies", "Dependencies"),
    Claim(
        "anchor-log is listed as a dev dependency",
        True,
        lambda page: page.get_by_test_id("devDependencies").get_by_test_id("anchor-log").is_visible(),
    ),
    Claim(
        "The package has three regular dependencies",
        False,
        lambda page: page.get_by_test_id("dependencies").get_by_role("button").count() == 3,
    ),
    Absent("Click the tide-chart chip among the dependencies", nowhere("tide-chart")),
    Act(
        "Follow the buoy-cache dependency",
        lambda page: page.get_by_test_id("buoy-cache").click(),
        lambda page: shows(page, "buoy-cache"),
    ),
    Read("the name of the package's author", lambda page: detail(page, "Author")),
    Claim(
        "The readme has a Changelog section",
        False,
        lambda page: page.get_by_role("heading", name="Changelog").count() > 0,
    ),
    Act(
        "Go back to the home page by clicking the logo at the top left",
        lambda page: page.get_by_test_id("header").get_by_test_id("default-logo").click(),
        lambda page: "anchor-log" in titles(page),
    ),
    # A deprecated package.
    Act(
        "Open old-sextant",
        lambda page: page.get_by_role("link", name="old-sextant").click(),
        lambda page: shows(page, "old-sextant"),
    ),
    Claim(
        "A warning says that the package is no longer maintained",
        True,
        lambda page: page.get_by_text("No longer maintained").is_visible(),
    ),
    to_tab("Select Uplinks, the last of the tabs", "Uplinks"),
    Absent("Copy the bun install command", nowhere(r"\bbun\b")),
    # The settings.
    Act(
        "Open the settings from the cog in the top bar",
        lambda page: page.locator("#header--button-settings").click(),
        lambda page: page.get_by_role("dialog", name="Configuration").is_visible(),
    ),
    Act(
        "Expand the yarn section",
        lambda page: dialog(page).get_by_role("button", name="yarn", exact=True).click(),
        lambda page: expanded(page, "yarn"),
    ),
    Claim("The npm section is expanded too", False, lambda page: expanded(page, "npm")),
    to_tab("Move over to Translations", "Translations"),
    Absent("Pick Dutch as the language", nowhere("dutch|nederlands")),
    Act(
        "Close the Configuration dialog",
        lambda page: dialog(page).get_by_role("button", name="Close").click(),
        lambda page: dialog(page).count() == 0,
    ),
    # Logging in from the list, with a wrong password first.
    Setup(start),
    Act(
        "Click LOGIN at the top right",
        lambda page: page.get_by_test_id("header").get_by_role("button", name="Login").click(),
        lambda page: submit(page).is_visible(),
    ),
    Claim("The login button in the form is greyed out", True, lambda page: submit(page).is_disabled()),
    Absent('Click the "Forgot password?" link', nowhere("forgot")),
    typing('Put "marta" in as the username', "#login--dialog-username", USER),
    typing('Give "low-tide-99" as the password', "#login--dialog-password", "low-tide-99"),
    Act("Submit the login form", lambda page: submit(page).click(), lambda page: refusal(page).is_visible()),
    Read("the error message in the red banner", lambda page: refusal(page).inner_text().strip()),
    typing('Replace the password with "harbour-lights-7"', "#login--dialog-password", PASSWORD),
    Act(
        "Press the green Login button to try again",
        lambda page: submit(page).click(),
        lambda page: account(page).is_visible(),
    ),
    Setup(lambda page: row(page, "@harbour/ledger").wait_for()),
    Setup(lambda page: dialog(page).wait_for(state="detached")),
    Claim("The package list now includes @harbour/ledger", True, lambda page: "@harbour/ledger" in titles(page)),
    Claim("The login dialog is still open", False, lambda page: dialog(page).is_visible()),
    # The theme, and logging out.
    Act("Turn on dark mode with the sun icon", lambda page: page.get_by_test_id("header--button--light").click(), dark),
    Claim("The page has a dark background", True, dark),
    Act(
        "Open the account menu, the person icon at the far right",
        lambda page: account(page).click(),
        lambda page: page.get_by_role("menuitem", name="Logout").is_visible(),
    ),
    Claim(
        "The menu greets marta by name", True, lambda page: page.get_by_test_id("greetings-label").inner_text() == USER
    ),
    Act(
        "Sign out",
        lambda page: page.get_by_role("menuitem", name="Logout").click(),
        lambda page: page.get_by_test_id("header").get_by_role("button", name="Login").is_visible(),
    ),
    Setup(lambda page: row(page, "old-sextant").wait_for()),
    Claim("The user is still logged in", False, lambda page: account(page).is_visible()),
]
