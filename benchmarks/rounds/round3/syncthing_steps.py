"""A blind scenario on Syncthing's web interface; the steps are model-labelled."""

import os
import re
import shutil
import subprocess
from contextlib import contextmanager
from xml.etree import ElementTree

from scenario import Absent, Act, Claim, Read, Setup, free_port, process

KEY = "scenario-only"
OPTIONS = {
    "globalAnnounceEnabled": "false",
    "localAnnounceEnabled": "false",
    "relaysEnabled": "false",
    "natEnabled": "false",
    "announceLANAddresses": "false",
    "stunKeepaliveStartS": "0",
    "autoUpgradeIntervalH": "0",
    "crashReportingEnabled": "false",
    "urAccepted": "-1",
    "urSeen": "3",
    "startBrowser": "false",
}
FOLDERS = {"Documents": ("docs-01", 4), "Music": ("music-02", 7), "Photos": ("photos-03", 12)}
DEVICES = ["Laptop", "Office NAS"]


def install(home):
    prefix = home / "prefix"
    subprocess.run(["micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge", "syncthing=2.0.15"], check=True)
    for name in ["Workstation", *DEVICES]:  # Only makes keys and a configuration; nothing is started.
        command = [prefix / "bin/syncthing", "generate", "--home", home / name, "--no-port-probing"]
        subprocess.run(command, check=True, capture_output=True)


def child(parent, tag, text=None, **attributes):
    element = ElementTree.SubElement(parent, tag, attributes)
    element.text = text
    return element


def configure(home, scratch, port):
    def identity(name):
        return ElementTree.parse(home / name / "config.xml").find("device").get("id")

    shutil.copytree(home / "Workstation", scratch / "config")
    tree = ElementTree.parse(scratch / "config/config.xml")
    root = tree.getroot()
    options = root.find("options")
    for tag, text in (OPTIONS | {"listenAddress": f"tcp://127.0.0.1:{free_port()}"}).items():
        for old in options.findall(tag):
            options.remove(old)
        child(options, tag, text)
    for old in options.findall("unackedNotificationID"):
        options.remove(old)
    root.find("gui/address").text = f"127.0.0.1:{port}"
    root.find("gui/apikey").text = KEY
    root.find("device").set("name", "Workstation")
    root.find("defaults/folder").set("path", "~")
    root.find("defaults/folder/minDiskFree").text = "0"
    for old in root.findall("folder"):
        root.remove(old)
    for name in DEVICES:  # With discovery off, a dynamic address is never dialled.
        child(child(root, "device", id=identity(name), name=name, compression="metadata"), "address", "dynamic")
    for label, (key, files) in FOLDERS.items():
        (scratch / label).mkdir()
        for number in range(files):
            (scratch / label / f"file{number}.txt").write_text("x" * 2048)
        folder = child(root, "folder", id=key, label=label, path=f"~/{label}", rescanIntervalS="3600")
        child(folder, "minDiskFree", "0", unit="%")
        if label != "Music":
            child(folder, "device", id=identity("Laptop"))
    tree.write(scratch / "config/config.xml")


@contextmanager
def serve(home, scratch):
    port = free_port()
    configure(home, scratch, port)
    command = [home / "prefix/bin/syncthing", "serve", "--home", scratch / "config", "--no-browser", "--no-upgrade"]
    with process(command, port, cwd=scratch, env=os.environ | {"HOME": str(scratch), "STMONITORED": "1"}):
        yield f"http://127.0.0.1:{port}"


def panel(page, name):
    return page.locator(".panel").filter(has=page.locator(".panel-heading", has_text=name))


def heading(page, name):
    return panel(page, name).locator(".panel-heading")


def expanded(page, name):
    return panel(page, name).locator(".panel-collapse.in").is_visible()


def detail(page, name, label):
    row = panel(page, name).locator("tr:visible").filter(has=page.locator("th", has_text=label))
    return " ".join(row.locator("td").inner_text(timeout=3000).split())


def control(scope, text):
    return scope.locator("a:visible, button:visible").filter(has_text=re.compile(rf"^\s*{text}\s*$"))


def dialog(page):
    return page.locator(".modal.in:visible")


def titled(page, text):
    return dialog(page).locator(".modal-title", has_text=text).is_visible()


def closed(page):
    return page.locator(".modal:visible").count() == 0


def on_tab(page, name):
    return dialog(page).locator(".nav-tabs li.active", has_text=name).is_visible()


def box(page, label):
    return dialog(page).locator("label:visible", has_text=label).locator("input[type=checkbox]")


def ticked(page):
    return [text.strip() for text in dialog(page).locator("label:visible:has(input:checked)").all_inner_texts()]


def chosen(page, selector):
    return page.locator(f"{selector} option:checked").text_content().strip()


def shows(page, text):
    return page.get_by_text(text).locator("visible=true").count() > 0


def nowhere(text):
    return lambda page: not re.search(text, page.locator("body").text_content(), re.IGNORECASE)


def tab(sentence, name):
    return Act(sentence, lambda page: control(dialog(page), name).click(), lambda page: on_tab(page, name))


def expand(sentence, name):
    return Act(sentence, lambda page: heading(page, name).click(), lambda page: expanded(page, name))


def enter(sentence, selector, text):
    return Act(
        sentence,
        lambda page: page.locator(selector).fill(text),
        lambda page: page.locator(selector).input_value() == text,
    )


def choose(sentence, selector, label):
    return Act(
        sentence,
        lambda page: page.locator(selector).select_option(label=label),
        lambda page: chosen(page, selector) == label,
    )


def save(page):
    control(dialog(page), "Save").click()


def settle(page):
    """The configuration is written up to five seconds after a change; the panels are then redrawn, collapsed."""
    page.wait_for_timeout(7000)


STEPS = [
    Setup(lambda page: page.goto("/")),
    Setup(lambda page: heading(page, "Photos").filter(has_text="Up to Date").wait_for()),
    Setup(settle),
    Claim("Music is marked as unshared", True, lambda page: "Unshared" in heading(page, "Music").inner_text()),
    Claim(
        "The Laptop device is connected", False, lambda page: "Disconnected" not in heading(page, "Laptop").inner_text()
    ),
    Absent("Expand the Videos folder", lambda page: panel(page, "Videos").count() == 0),
    expand("Expand the Photos folder", "Photos"),
    Read("the folder ID of Photos", lambda page: detail(page, "Photos", "Folder ID")),
    Claim(
        "Photos is shared with Office NAS", False, lambda page: "Office NAS" in detail(page, "Photos", "Shared With")
    ),
    Claim(
        "The local state of Photos counts 12 files",
        True,
        lambda page: detail(page, "Photos", "Local State").startswith("12 "),
    ),
    Act(
        "Pause just the Photos folder",
        lambda page: control(panel(page, "Photos"), "Pause").click(),
        lambda page: (
            "Paused" in heading(page, "Photos").inner_text() and "Paused" not in heading(page, "Music").inner_text()
        ),
    ),
    Setup(settle),
    Claim(
        "Photos is paused while Documents is still up to date",
        True,
        lambda page: (
            "Paused" in heading(page, "Photos").inner_text() and "Up to Date" in heading(page, "Documents").inner_text()
        ),
    ),
    Act(
        "Start adding a new folder",
        lambda page: control(page, "Add Folder").click(),
        lambda page: titled(page, "Add Folder"),
    ),
    Claim("The Folder Label field is empty", True, lambda page: page.locator("#folderLabel").input_value() == ""),
    enter('Type "Tax Returns" as the folder label', "#folderLabel", "Tax Returns"),
    Absent("Click the Browse button beside the folder path", lambda page: control(page, "Browse.*").count() == 0),
    tab("Switch to the Sharing tab", "Sharing"),
    Act("Tick Office NAS", lambda page: box(page, "Office NAS").check(), lambda page: ticked(page) == ["Office NAS"]),
    Absent("Tick the checkbox for Home NAS", nowhere("Home NAS")),
    tab("Go to File Versioning", "File Versioning"),
    choose("Pick Simple File Versioning from the dropdown", "#folder-versioning select", "Simple File Versioning"),
    Read("the number of versions to keep", lambda page: page.locator("#simpleKeep").input_value()),
    enter("Have old versions cleaned out after 30 days", "#folder-versioning [name=trashcanClean]:visible", "30"),
    tab("Open the Advanced tab of the dialog", "Advanced"),
    choose("Set the folder type to Send Only", "select[ng-model='currentFolder.type']", "Send Only"),
    Act(
        "Untick Watch for Changes",
        lambda page: box(page, "Watch for Changes").uncheck(),
        lambda page: not box(page, "Watch for Changes").is_checked(),
    ),
    Claim("Ignore Permissions is switched on", False, lambda page: box(page, "Ignore Permissions").is_checked()),
    Act("Save the new folder", save, lambda page: closed(page) and heading(page, "Tax Returns").is_visible()),
    Setup(settle),
    Claim("Four folders are listed now", True, lambda page: shows(page, re.compile(r"Folders\s*\(4\)"))),
    expand("Click on Tax Returns to see its details", "Tax Returns"),
    Read("the folder type shown for Tax Returns", lambda page: detail(page, "Tax Returns", "Folder Type")),
    Claim(
        "Tax Returns is not shared with any device",
        False,
        lambda page: detail(page, "Tax Returns", "Shared With") == "",
    ),
    expand("Open up Office NAS in the Remote Devices list", "Office NAS"),
    Claim("Office NAS has never been seen", True, lambda page: detail(page, "Office NAS", "Last seen") == "Never"),
    Act(
        "Click Edit for the Office NAS device",
        lambda page: control(panel(page, "Office NAS"), "Edit").click(),
        lambda page: titled(page, "Edit Device (Office NAS)"),
    ),
    enter("Rename the device to Basement NAS", "#editDevice #name", "Basement NAS"),
    tab("Select the Advanced tab", "Advanced"),
    choose('Under Compression, choose "All Data"', "select[ng-model='currentDevice.compression']", "All Data"),
    Act("Hit Save", save, lambda page: closed(page) and heading(page, "Basement NAS").is_visible()),
    Setup(settle),
    Claim(
        "Office NAS no longer appears among the remote devices",
        True,
        lambda page: panel(page, "Office NAS").count() == 0,
    ),
    expand("Show the details of the Basement NAS device", "Basement NAS"),
    Read("the compression setting of Basement NAS", lambda page: detail(page, "Basement NAS", "Compression")),
    Absent("Press Remove All under the remote devices", nowhere("Remove All")),
    Act(
        "Click Add Remote Device",
        lambda page: control(page, "Add Remote Device").click(),
        lambda page: titled(page, "Add Device"),
    ),
    tab("Go back to the General tab", "General"),
    enter("Enter ABC123 in the Device ID box", "input#deviceID", "ABC123"),
    Claim("An error says that the device ID doesn't look valid", True, lambda page: shows(page, "does not look valid")),
    Claim(
        "The new device can be saved: its Save button is enabled",
        False,
        lambda page: control(dialog(page), "Save").is_enabled(),
    ),
    Act("Close the dialog without saving", lambda page: control(dialog(page), "Close").click(), closed),
    Act(
        "Open the Actions menu",
        lambda page: control(page, "Actions").click(),
        lambda page: control(page, "Show ID").is_visible(),
    ),
    Absent("Choose Export Configuration from the menu", nowhere("Export Conf")),
    Act(
        "Choose Settings",
        lambda page: control(page, "Settings").click(),
        lambda page: page.locator("#settings.in").is_visible(),
    ),
    Read("the current API key", lambda page: page.locator("#settings input[readonly]:visible").input_value()),
    Claim("Anonymous usage reporting is disabled", True, lambda page: chosen(page, "#urVersion") == "Disabled"),
    Absent("Open the Notifications tab", lambda page: control(page, "Notifications").count() == 0),
    enter('Change the device name to "Studio PC"', "#DeviceName", "Studio PC"),
    Act("Save the settings", save, lambda page: closed(page) and heading(page, "Studio PC").is_visible()),
    Setup(settle),
    Claim(
        "The top bar still says Workstation",
        False,
        lambda page: "Workstation" in page.locator("nav.navbar-top").inner_text(),
    ),
    Claim("The name under This Device is Studio PC", True, lambda page: heading(page, "Studio PC").is_visible()),
    Act(
        "Open the Help dropdown in the top bar",
        lambda page: control(page.locator("nav"), "Help").click(),
        lambda page: control(page, "Changelog").is_visible(),
    ),
    Act(
        "Click About, at the bottom of the menu",
        lambda page: control(page, "About").click(),
        lambda page: titled(page, "About"),
    ),
    Read(
        "the Syncthing version line under the big logo",
        lambda page: re.search(r"v2\.0\.15, .*", dialog(page).inner_text())[0].strip(),
    ),
    Claim(
        "The About dialog says Syncthing is licensed under the GPL",
        False,
        lambda page: "licensed as MPL" not in dialog(page).inner_text(),
    ),
]
