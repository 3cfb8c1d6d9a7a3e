"""A test session on Optuna Dashboard; the steps are model-labelled."""

import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

from scenario import Absent, Act, Claim, Read, Setup, free_port, process

PACKAGES = ["optuna-dashboard==0.21.0", "optuna==5.1.0", "scikit-learn==1.9.1", "numpy==2.4.6"]
SEED = """
import optuna

optuna.logging.set_verbosity(optuna.logging.ERROR)

def study(name, *directions):
    return optuna.create_study(
        study_name=name, storage="sqlite:///seed.db", directions=directions, sampler=optuna.samplers.RandomSampler(7)
    )

def classifier(trial):
    layers = trial.suggest_int("layers", 1, 6)
    batch = trial.suggest_int("batch_size", 16, 128, step=16)
    optimizer = trial.suggest_categorical("optimizer", ["adam", "sgd", "rmsprop"])
    trial.set_user_attr("worker", f"node-{trial.number % 3}")
    if trial.number in (3, 9):
        raise optuna.TrialPruned
    if trial.number == 6:
        raise ValueError
    return (700 + 20 * layers + batch // 4 + 15 * len(optimizer) + trial.number) / 1000

images = study("image-classifier", "maximize")
images.set_user_attr("dataset", "cifar10")
images.set_user_attr("owner", "priya")
images.optimize(classifier, n_trials=12, catch=ValueError)
study("price-forecast", "minimize").optimize(lambda t: (t.suggest_int("window", 1, 30) - 12) ** 2, n_trials=8)
study("latency-vs-cost", "minimize", "minimize").optimize(
    lambda t: (120 // t.suggest_int("replicas", 1, 8), t.params["replicas"] * t.suggest_int("cores", 1, 4)), n_trials=10
)
study("old-baseline", "minimize").optimize(lambda t: t.suggest_int("depth", 1, 9), n_trials=3)
"""


def install(home):
    subprocess.run([sys.executable, "-m", "venv", home / "venv"], check=True)
    subprocess.run([home / "venv/bin/pip", "install", "-q", "--disable-pip-version-check", *PACKAGES], check=True)
    (home / "seed.db").unlink(missing_ok=True)
    subprocess.run([home / "venv/bin/python", "-c", SEED], cwd=home, check=True)


@contextmanager
def serve(home, scratch):
    port = free_port()
    shutil.copy(home / "seed.db", scratch / "studies.db")
    command = [home / "venv/bin/optuna-dashboard", "sqlite:///studies.db", "--host", "127.0.0.1", "--port", port]
    with process(command, port, cwd=scratch):
        yield f"http://127.0.0.1:{port}"


def click(selector):
    return lambda page: page.locator(selector).first.click()


def shown(selector):
    return lambda page: page.locator(selector).locator("visible=true").count() > 0


def nowhere(pattern):
    return lambda page: not re.search(pattern, page.locator("body").text_content(), re.IGNORECASE)


def at(path):
    return lambda page: page.url.rstrip("/").endswith(path)


def text(selector):
    return lambda page: page.locator(selector).inner_text().strip()


def texts(page, selector):
    return [found.strip() for found in page.locator(selector).all_text_contents()]


def says(selector, *expected):
    return lambda page: texts(page, selector) == list(expected)


def contains(selector, value):
    return lambda page: page.locator(selector).evaluate_all("all => all.map(field => field.value)") == [value]


def typed(sentence, selector, value):
    return Act(sentence, lambda page: page.fill(selector, value), contains(selector, value))


def studies(page):
    return [title.partition(". ")[2] for title in texts(page, "main a h5")]


def card(name):
    return f".MuiCard-root:has(h5:has-text('{name}'))"


def box(label):
    return f"label:has-text('{label}') input"


def ticked(selector, state=True):
    return lambda page: page.locator(selector).evaluate_all("all => all.map(box => box.checked)") == [state]


def trial(number):
    return f"main li:has(:text-is('Trial {number}'))"


def button(name):
    return f"[role=dialog] button:has-text('{name}')"


SEARCH = "input[placeholder='Search study']"
NAME = "[role=dialog] input[type=text]"
OBJECTIVES = "[role=dialog] [role=combobox]"
EDITOR = "textarea[placeholder]"
NOTE = "Rerun with more layers"
STEPS = [
    Setup(lambda page: page.goto("/")),
    Claim("Four studies are listed", True, lambda page: len(studies(page)) == 4),
    Claim(
        "The direction of image-classifier is MINIMIZE",
        False,
        shown(card("image-classifier") + ":has-text('MINIMIZE')"),
    ),
    Absent("Click the Import button", nowhere(r"import")),
    typed('Type "cost" in the study search box', SEARCH, "cost"),
    Claim("latency-vs-cost is the only study shown", True, lambda page: studies(page) == ["latency-vs-cost"]),
    Act(
        "Empty the search box",
        lambda page: page.fill(SEARCH, ""),
        lambda page: contains(SEARCH, "")(page) and len(studies(page)) == 4,
    ),
    Act(
        "Open the sort order dropdown", click("main [role=combobox]"), shown("[role=option]:has-text('Sort ascending')")
    ),
    Act(
        'Choose "Sort ascending"',
        click("[role=option]:has-text('Sort ascending')"),
        says("main [role=combobox]", "Sort ascending"),
    ),
    Claim("image-classifier comes first now", True, lambda page: studies(page)[:1] == ["image-classifier"]),
    Act("Click Create", click("main button:has-text('Create')"), shown("[role=dialog] h2:text-is('New Study')")),
    Claim("The dialog's Create button is disabled", True, shown(button("Create") + ":disabled")),
    typed("Enter churn-model as the study name", NAME, "churn-model"),
    Absent("Pick TPE in the Sampler dropdown", nowhere("sampler")),
    Act("Click the Objective 0 dropdown", click(OBJECTIVES), shown("[role=option]:has-text('Maximize')")),
    Act("Select Maximize", click("[role=option]:has-text('Maximize')"), says(OBJECTIVES, "Maximize")),
    Act("Add a second objective", click(button("Add")), says(OBJECTIVES, "Maximize", "Minimize")),
    Read("the direction selected for Objective 1", text(OBJECTIVES + " >> nth=1")),
    Claim("The Remove button is greyed out", False, shown(button("Remove") + ":disabled")),
    Act("Confirm the new study with Create", click(button("Create")), lambda page: "churn-model" in studies(page)),
    Absent("Open the price-prediction study", nowhere("price-prediction")),
    Act(
        "Click the pencil icon on the price-forecast card",
        click(card("price-forecast") + " [aria-label='rename study']"),
        shown("[role=dialog] h2:has-text('price-forecast')"),
    ),
    Claim(
        "The dialog warns that the study id will change",
        True,
        shown("[role=dialog]:has-text('study_id will be changed')"),
    ),
    typed('Give "sales-forecast" as the new name', NAME, "sales-forecast"),
    Act(
        "Cancel the renaming",
        click(button("Cancel")),
        lambda page: not shown("[role=dialog]")(page) and "price-forecast" in studies(page),
    ),
    Act(
        "Click the trash can of old-baseline",
        click(card("old-baseline") + " [aria-label='delete study']"),
        shown("[role=dialog]:has-text('delete a study (id=4)')"),
    ),
    Read("the title of the dialog", text("[role=dialog] h2:has-text('Delete')")),
    Act("Answer Yes", click(button("Yes")), lambda page: "old-baseline" not in page.request.get("/api/studies").text()),
    Setup(lambda page: page.goto("/")),  # This version shows a deleted study until the page is loaded again.
    Setup(lambda page: page.locator(card("churn-model")).wait_for()),
    Claim("old-baseline is gone from the list", True, lambda page: "old-baseline" not in studies(page)),
    Claim("There is no study called churn-model", False, lambda page: "churn-model" not in studies(page)),
    Act("Open the image-classifier study", click("main a:has-text('image-classifier')"), at("/studies/1")),
    Act("Switch on the log y scale", click(box("Log y scale")), ticked(box("Log y scale"))),
    Act('Set the X-axis to "Datetime start"', click(box("Datetime start")), ticked(box("Datetime start"))),
    Claim("The Number radio button is still selected", False, ticked(box("Number"))),
    Absent('Turn on "Include FAILED trials"', nowhere("include failed")),
    Act(
        "Expand the side menu with the hamburger icon",
        click("[aria-label='open drawer']"),
        lambda page: not shown("[aria-label='open drawer']")(page),
    ),
    Read("the value of the best trial", text(".MuiCard-root:has-text('Best Trial') h3")),
    Read("the dataset named in the study's user attributes", text("tr:has-text('dataset') td:last-child")),
    Claim("The best trial is number 4", True, shown("text=Best Trial (number=4)")),
    Act("Click Details under the best trial", click("a[href$='numbers=4']"), at("/trials?numbers=4")),
    Claim("Trial 3 was pruned", True, shown(trial(3) + ":has-text('Pruned')")),
    Claim("None of the trials failed", False, lambda page: not shown("main li :text-is('Fail')")(page)),
    Read("the status of Trial 6", text(trial(6) + " .MuiChip-label")),
    Act("Select Trial 7 in the list", click(trial(7) + " [role=button]"), at("/trials?numbers=7")),
    Claim("The selected trial used the sgd optimizer", True, shown("main p:text-is('optimizer sgd')")),
    Read("the Value shown for the selected trial", text("main p:text-is('Value') + div")),
    Absent("Click Trial 15", nowhere("Trial 15")),
    Act("Go to Smart Selection", click("a[href$='/smartSelection']"), at("/smartSelection")),
    Act(
        "Uncheck the layers parameter",
        click(box("Param layers")),
        lambda page: ticked(box("Param layers"), False)(page) and ticked(box("Param optimizer"))(page),
    ),
    Claim("Param batch_size is not ticked", False, ticked(box("Param batch_size"), False)),
    Absent("Untick Param learning_rate", nowhere("learning_rate")),
    Act("Toggle dark mode on", click("li[title='Dark Mode'] [role=button]"), ticked("li[title='Dark Mode'] input")),
    Claim("Live Update is switched off", False, ticked("li[title='Live Update'] input", False)),
    Act("Open Note from the sidebar", click("a[href$='/note']"), at("/note")),
    Act("Click the pencil to edit the note", click("main button"), shown("text=Markdown Editor")),
    typed(f'Write "{NOTE}" in the editor', EDITOR, NOTE),
    Claim("Save can be clicked now", True, shown("main button:has-text('Save'):enabled")),
    Act(
        "Save the note",
        click("main button:has-text('Save')"),
        lambda page: page.request.get("/api/studies/1").json()["note"]["body"].strip() == NOTE,
    ),
    Setup(lambda page: page.goto("/dashboard/studies/1/note")),  # This version leaves the editor open after saving.
    Claim(f'The note reads "{NOTE}"', True, shown(f"main p:text-is('{NOTE}')")),
    Act("Return to the study list with the home icon", click("header a"), shown(SEARCH)),
]
