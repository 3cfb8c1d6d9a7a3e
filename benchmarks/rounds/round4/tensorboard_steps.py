"""A blind scenario on TensorBoard: four training runs, with their curves, notes and hyperparameters."""

import json
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.request import urlopen

from scenario import Absent, Act, Claim, Read, Setup, free_port, process

SEED = """
import math, sys
from tensorboard.compat.proto import event_pb2, summary_pb2
from tensorboard.plugins.hparams import summary_v2 as hparams
from tensorboard.plugins.text import metadata
from tensorboard.summary.writer.event_file_writer import EventFileWriter
from tensorboard.util import tensor_util

RUNS = [("baseline", "sgd", 0.1, 32), ("dropout", "adam", 0.01, 64), ("warmup", "adam", 0.003, 128),
        ("wide", "rmsprop", 0.03, 256)]
for index, (name, optimizer, rate, batch) in enumerate(RUNS):
    writer = EventFileWriter(f"{sys.argv[1]}/{name}")
    start = 1_750_000_000 + 3600 * index

    def write(summary, step=0):
        writer.add_event(event_pb2.Event(wall_time=start + 30 * step, step=step, summary=summary))

    write(hparams.hparams_pb({"optimizer": optimizer, "rate": rate, "batch": batch}, name, start))
    for step in range(41):
        left = math.exp(-step / (14 - 2 * index))
        summary = summary_pb2.Summary()
        summary.value.add(tag="eval/accuracy", simple_value=round(0.81 + 0.04 * index - 0.5 * left, 3))
        summary.value.add(tag="eval/loss", simple_value=round(0.6 - 0.1 * index + 2 * left, 3))
        summary.value.add(tag="train/loss", simple_value=round(0.4 - 0.08 * index + 2 * left, 3))
        write(summary, step)
    summary = summary_pb2.Summary()
    summary.value.add(tag="notes", metadata=metadata.create_summary_metadata("", ""),
                      tensor=tensor_util.make_tensor_proto(f"Trained on shard {11 + 3 * index} with {optimizer}."))
    write(summary)
    writer.close()
"""


def install(home):
    subprocess.run([sys.executable, "-m", "venv", home], check=True)
    subprocess.run([home / "bin" / "pip", "install", "-q", "tensorboard==2.22.0"], check=True)


@contextmanager
def serve(home, scratch):
    subprocess.run([home / "bin" / "python", "-c", SEED, scratch / "logs"], check=True)
    port = free_port()
    address = f"http://127.0.0.1:{port}"
    options = ["--logdir", "logs", "--host", "127.0.0.1", "--port", port, "--load_fast", "false"]
    env = {"HOME": str(scratch), "TMPDIR": str(scratch)}
    with process([home / "bin" / "tensorboard", *options], port, cwd=scratch, env=env):
        for _ in range(100):
            with urlopen(f"{address}/data/plugin/text/tags") as answer:
                if sum(map(bool, json.load(answer).values())) == 4:
                    break
            time.sleep(0.2)
        yield address


def role(within, kind, name=None, **state):
    return within.get_by_role(kind, name=name, exact=True, **state)


def text(within, words):
    return within.get_by_text(words, exact=True).filter(visible=True)


def shows(within, words):
    return text(within, words).count() > 0


def lacks(within, word):
    return within.get_by_text(re.compile(word, re.IGNORECASE)).filter(visible=True).count() == 0


def runs(page):
    return [name.strip() for name in page.locator("runs-data-table tb-data-table-content-row").all_inner_texts()]


def run_box(page, name):
    return page.locator(f"runs-data-table [data-id$='/{name}'] input[type=checkbox]")


def card(page, tag):
    return page.locator("metrics-card-groups scalar-card").filter(has_text=re.compile(tag.replace("/", r"\s*/")))


def pinned(page):
    return ["".join(tag.split()) for tag in page.locator("metrics-pinned-view scalar-card .tag").all_inner_texts()]


def ticked(page, name):
    return role(page, "checkbox", name).is_checked()


def on_tab(page, name):
    return role(page, "tab", name, selected=True).count() == 1


def dropdown(page, index):
    return page.locator("metrics-dashboard-settings mat-select").nth(index)


def note(page, run):
    return page.locator("tf-text-loader").filter(has=text(page, run)).locator("p").inner_text()


def trials(page):
    """The cells of the HParams table, by trial."""
    rows = page.locator("vaadin-grid tbody tr:visible").evaluate_all(
        """rows => rows.map(row => [...row.querySelectorAll('slot')].map(
            slot => slot.assignedNodes().map(node => node.textContent).join('').trim()))"""
    )
    return {cells[0]: cells for cells in rows if cells}


def metrics_box(page, trial):
    index = list(trials(page)).index(trial)
    slot = page.locator("vaadin-grid tbody tr:visible").nth(index).locator("slot").nth(1).get_attribute("name")
    return role(page.locator(f"vaadin-grid [slot='{slot}']"), "checkbox")


def close_overlay(page):
    for backdrop in page.locator(".cdk-overlay-backdrop-showing").all():
        backdrop.click(position={"x": 5, "y": 790})
    page.locator(".cdk-overlay-backdrop").wait_for(state="detached")


STEPS = [
    Setup(lambda page: (page.goto("/"), text(card(page, "eval/accuracy"), "dropout").wait_for())),
    Claim("Four runs are listed on the left", True, lambda page: len(runs(page)) == 4),
    Claim("The Histogram filter is the one selected above the cards", False, lambda page: ticked(page, "Histogram")),
    Read(
        "the Value of the dropout run on the eval/accuracy card",
        lambda page: (
            card(page, "eval/accuracy")
            .locator("tb-data-table-content-row", has_text="dropout")
            .locator(".cell")
            .nth(3)
            .inner_text()
            .strip()
        ),
    ),
    Act(
        "Untick the baseline run",
        lambda page: run_box(page, "baseline").click(),
        lambda page: not run_box(page, "baseline").is_checked(),
    ),
    Claim("The warmup run is still ticked", True, lambda page: run_box(page, "warmup").is_checked()),
    Absent("Untick the run named narrow", lambda page: lacks(page, "narrow")),
    Act(
        "Pin the eval/loss card",
        lambda page: role(card(page, "eval/loss"), "button", "Pin card").click(),
        lambda page: pinned(page) == ["eval/loss"],
    ),
    Claim("The Pinned section holds a chart of eval/loss", True, lambda page: pinned(page) == ["eval/loss"]),
    Act("Clear all the pins", lambda page: text(page, "Clear all pins").click(), lambda page: not pinned(page)),
    Act(
        "Open the three-dot menu of the eval/accuracy card",
        lambda page: card(page, "eval/accuracy").get_by_label("More line chart options").click(),
        lambda page: (
            card(page, "eval/accuracy").get_by_label("More line chart options").get_attribute("aria-expanded") == "true"
        ),
    ),
    Absent('Choose "Toggle X-axis log scale"', lambda page: lacks(page, "X-axis log")),
    Claim("The menu offers to download the data", True, lambda page: shows(role(page, "menu"), "Download data")),
    Setup(lambda page: close_overlay(page)),
    Act(
        "Collapse the eval group",
        lambda page: role(page, "button", "Expand group").first.click(),
        lambda page: card(page, "eval/loss").count() == 0 and card(page, "train/loss").count() == 1,
    ),
    Act(
        "Set the smoothing to 0.25",
        lambda page: role(page, "spinbutton", "Smoothing").fill("0.25"),
        lambda page: role(page, "spinbutton", "Smoothing").input_value() == "0.25",
    ),
    Act(
        "Stop ignoring outliers in chart scaling",
        lambda page: role(page, "checkbox", "Ignore outliers in chart scaling").click(),
        lambda page: not ticked(page, "Ignore outliers in chart scaling"),
    ),
    Claim("Range selection is enabled", False, lambda page: ticked(page, "Enable Range Selection")),
    Act(
        "Open the Horizontal Axis dropdown",
        lambda page: dropdown(page, 0).click(),
        lambda page: role(page, "option", "Wall").is_visible(),
    ),
    Act(
        "Choose Wall",
        lambda page: role(page, "option", "Wall").click(),
        lambda page: dropdown(page, 0).inner_text().strip() == "Wall",
    ),
    Read("the tooltip sorting method", lambda page: dropdown(page, 1).inner_text().strip()),
    Act(
        "Close the settings pane with the X",
        lambda page: role(page, "button", "Close side pane").click(),
        lambda page: not role(page, "button", "Close side pane").is_visible(),
    ),
    Act(
        "Type train in the tag filter",
        lambda page: role(page, "combobox", "Filter tags (regex)").fill("train"),
        lambda page: role(page, "combobox", "Filter tags (regex)").input_value() == "train",
    ),
    Act(
        'Filter the runs by "w"',
        lambda page: role(page, "textbox", "Filter runs (regex)").press_sequentially("w"),
        lambda page: runs(page) == ["warmup", "wide"],
    ),
    Claim("dropout is still in the list of runs", False, lambda page: "dropout" in runs(page)),
    Act(
        "Click the palette icon above the runs' colours",
        lambda page: role(page, "button", "Color runs by...").click(),
        lambda page: shows(page, "Color runs by"),
    ),
    Claim(
        "Runs are currently coloured by run, not by regex",
        True,
        lambda page: role(page, "menuitemradio", "Run").is_checked(),
    ),
    Setup(lambda page: close_overlay(page)),
    Act(
        "Click the gear in the orange bar",
        lambda page: page.locator("settings-button button").click(),
        lambda page: shows(page, "Reload data"),
    ),
    Read("the pagination limit", lambda page: page.get_by_label("Pagination Limit").input_value()),
    Claim("The reload period field is greyed out", True, lambda page: page.get_by_label("Reload Period").is_disabled()),
    Act(
        'Check "Reload data"',
        lambda page: role(page, "checkbox", "Reload data").click(),
        lambda page: ticked(page, "Reload data"),
    ),
    Act(
        "Make the reload period 90 seconds",
        lambda page: page.get_by_label("Reload Period").fill("90"),
        lambda page: page.get_by_label("Reload Period").input_value() == "90",
    ),
    Absent("Press the Save button in the dialog", lambda page: lacks(role(page, "dialog"), "save")),
    Setup(lambda page: close_overlay(page)),
    Act(
        "Click the light/dark icon in the header",
        lambda page: page.get_by_label("Menu for changing light or dark theme").click(),
        lambda page: shows(page, "Browser default"),
    ),
    Act(
        "Pick the dark theme",
        lambda page: text(page, "Dark").click(),
        lambda page: page.locator("body.dark-mode").count() == 1,
    ),
    Act(
        "Go to the SCALARS dashboard in the top bar",
        lambda page: role(page, "tab", "scalars").click(),
        lambda page: on_tab(page, "scalars"),
    ),
    Claim("Data download links are being shown", False, lambda page: ticked(page, "Show data download links")),
    Act(
        "Switch the horizontal axis to Relative",
        lambda page: role(page, "button", "relative").click(),
        lambda page: page.locator("tf-option-selector #relative.selected").count() == 1,
    ),
    Act(
        'Enable "Show data download links"',
        lambda page: role(page, "checkbox", "Show data download links").click(),
        lambda page: ticked(page, "Show data download links"),
    ),
    Absent("Open the GRAPHS tab in the top bar", lambda page: lacks(page, "graphs")),
    Act("Move on to the Text tab", lambda page: role(page, "tab", "text").click(), lambda page: on_tab(page, "text")),
    Claim("Markdown is enabled", True, lambda page: ticked(page, "Enable Markdown")),
    Read("the note written for the warmup run", lambda page: note(page, "warmup")),
    Claim("The wide run's note says it was trained with sgd", False, lambda page: "sgd" in note(page, "wide")),
    Act(
        "Turn Markdown off",
        lambda page: role(page, "checkbox", "Enable Markdown").click(),
        lambda page: not ticked(page, "Enable Markdown"),
    ),
    Act("Open HParams", lambda page: role(page, "tab", "hparams").click(), lambda page: on_tab(page, "hparams")),
    Setup(lambda page: text(page.locator("vaadin-grid"), "wide").wait_for()),
    Claim(
        "The wide trial has the highest eval/accuracy",
        True,
        lambda page: max(trials(page).values(), key=lambda cells: cells[5])[0] == "wide",
    ),
    Read("the optimizer of the baseline trial", lambda page: trials(page)["baseline"][3]),
    Claim("The dropout trial used a batch of 128", False, lambda page: float(trials(page)["dropout"][2]) == 128),
    Act(
        "Uncheck adam under optimizer",
        lambda page: role(page, "checkbox", "adam").click(),
        lambda page: not ticked(page, "adam"),
    ),
    Claim("The table is down to two trials", True, lambda page: list(trials(page)) == ["baseline", "wide"]),
    Act(
        "Hide the rate hyperparameter",
        lambda page: role(page, "checkbox", "rate").click(),
        lambda page: not ticked(page, "rate"),
    ),
    Setup(lambda page: page.wait_for_timeout(1500)),
    Act(
        "Tick Show Metrics for the wide trial",
        lambda page: metrics_box(page, "wide").click(),
        lambda page: metrics_box(page, "wide").is_checked(),
    ),
    Absent("Uncheck the momentum hyperparameter", lambda page: lacks(page, "momentum")),
    Act(
        "Switch to the parallel coordinates view",
        lambda page: role(page, "tab", "PARALLEL COORDINATES VIEW").click(),
        lambda page: on_tab(page, "PARALLEL COORDINATES VIEW"),
    ),
    Claim(
        "The sidebar has a Metrics section", True, lambda page: shows(page.locator("tf-hparams-query-pane"), "Metrics")
    ),
]
