"""SurveyJS's Survey Creator with a short feedback form; the steps are model-labelled."""

import re
import subprocess
import sys
from contextlib import contextmanager

from scenario import Absent, Act, Claim, Read, Setup, free_port, process

PACKAGES = [f"{name}@2.3.0" for name in ("survey-core", "survey-js-ui", "survey-creator-core", "survey-creator-js")]
PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Survey Creator</title>
<meta http-equiv="Content-Security-Policy" content="default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:">
<link rel="stylesheet" href="lib/survey-core/survey-core.fontless.min.css">
<link rel="stylesheet" href="lib/survey-creator-core/survey-creator-core.fontless.min.css">
<body style="margin:0"><div id="root" style="height:100vh"></div>
<script src="lib/survey-core/survey.core.min.js"></script>
<script src="lib/survey-js-ui/survey-js-ui.min.js"></script>
<script src="lib/survey-creator-core/survey-creator-core.min.js"></script>
<script src="lib/survey-creator-js/survey-creator-js.min.js"></script>
<script>
window.creator = new SurveyCreator.SurveyCreator({ showLogicTab: true });
creator.JSON = { title: "Workshop feedback", pages: [
  { name: "about", title: "About you", elements: [
    { type: "text", name: "fullName", title: "Your name" },
    { type: "radiogroup", name: "track", title: "Which track did you attend?", choices: ["Design", "Data", "Security"] }] },
  { name: "opinion", title: "Your opinion", elements: [
    { type: "rating", name: "score", title: "How useful was the day?" },
    { type: "dropdown", name: "source", title: "How did you hear about us?", choices: ["Colleague", "Newsletter", "Poster"] },
    { type: "boolean", name: "again", title: "Would you come again?" }] }] };
creator.render("root");
</script>"""


def install(home):
    subprocess.run(
        ["npm", "install", "--prefix", home, "--no-audit", "--no-fund", "--ignore-scripts", *PACKAGES], check=True
    )


@contextmanager
def serve(home, scratch):
    port = free_port()
    (scratch / "index.html").write_text(PAGE)
    (scratch / "lib").symlink_to(home / "node_modules")
    with process([sys.executable, "-m", "http.server", "--bind", "127.0.0.1", port], port, cwd=scratch):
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


def state(expression):
    return lambda page: bool(page.evaluate(expression))


def designed(name, expression):
    return state(f"(q => q && {expression})(creator.survey.getQuestionByName('{name}'))")


def answered(name, value):
    return lambda page: page.evaluate(f"{PREVIEW}.getValue('{name}')") == value


def setting(name, part=""):
    return f'.svc-side-bar [data-name="{name}"] {part}'.strip()


def tab(label):
    return f'[role="tab"]:has-text("{label}")'


def item(label):
    return f'.sv-popup li:has(:text-is("{label}"))'


def choose(box, label):
    def replay(page):
        click(box)(page)
        click(item(label))(page)

    return replay


def result(title):
    return f'.svd-test-results tr:has-text("{title}") td:last-child'


PREVIEW = "creator.getPlugin('preview').model.survey"
TRACK = '.svc-question__content:has([data-name="track"])'
SELECTED = ".svc-question__content--selected"

STEPS = [
    Setup(lambda page: page.goto("/")),
    Setup(lambda page: page.wait_for_selector(setting("title", "input"))),
    Read("the value of the Survey title field", lambda page: page.input_value(setting("title", "input"))),
    Claim("The undo arrow is disabled", True, shown('button[title="Undo"]:disabled')),
    Claim('"Make the survey read-only" is ticked', False, state("creator.survey.readOnly")),
    Act(
        'In the panel on the right, enter "Takes two minutes" as the survey description',
        fill(setting("description", "textarea"), "Takes two minutes"),
        contains(setting("description", "textarea"), "Takes two minutes"),
    ),
    Absent("Open the Translations tab", gone(tab("Translation"))),
    Act(
        'Select the question "Which track did you attend?" on the design surface',
        lambda page: page.click(TRACK, position={"x": 380, "y": 40}),
        state("creator.selectedElement.name === 'track'"),
    ),
    Read("the question name shown in the settings panel", lambda page: page.input_value(setting("name", "input"))),
    Act(
        "tick Required in the right-hand panel",
        click(setting("isRequired", "label")),
        designed("track", "q.isRequired"),
    ),
    Claim("The Visible checkbox is checked", True, lambda page: page.is_checked(setting("visible", "input"))),
    Act(
        "Click the red minus next to Data",
        click(f'{TRACK} .svc-item-value-wrapper:has-text("Data") .svc-item-value-controls__remove'),
        designed("track", "q.choices.map(c => c.value).join() === 'Design,Security'"),
    ),
    Claim(
        "Data is still one of the track choices", False, designed("track", "q.choices.some(c => c.value === 'Data')")
    ),
    Act(
        "Undo that with the arrow in the top toolbar",
        click('button[title="Undo"]'),
        designed("track", "q.choices.length === 3 && q.isRequired"),
    ),
    Act(
        "Open the choice options (speech bubble with a pencil, in the icon strip at the far right)",
        click('.svc-sidebar-tabs [title="Choice Options"]'),
        shown(setting("choicesOrder")),
    ),
    Act(
        "Set Choice order to Ascending",
        choose(setting("choicesOrder", ".spg-dropdown"), "Ascending"),
        designed("track", "q.choicesOrder === 'asc'"),
    ),
    Act(
        'Enable the "None" option using its checkbox',
        click(setting("showNoneItem", "label")),
        designed("track", "q.showNoneItem"),
    ),
    Absent("Delete the Marketing row from the Choices table", nowhere("marketing")),
    Act(
        "Click the star in the toolbox on the left to add a rating question",
        click('.svc-toolbox [aria-label="Rating Scale"]'),
        designed("question1", "q.getType() === 'rating'"),
    ),
    Claim("A question named question1 has been added", True, designed("question1", "true")),
    Act(
        "Hide the settings panel with the arrow in the top right corner",
        click('[title="Hide Panel"]'),
        state("!creator.showSidebar"),
    ),
    Act(
        "delete question1",
        click(f'{SELECTED} button[title="Delete"]'),
        state("creator.survey.getAllQuestions().map(q => q.name).join() === 'fullName,track,score,source,again'"),
    ),
    Act("Preview", click(tab("Preview")), state("creator.activeTab === 'preview'")),
    Claim(
        "The description under the survey's title says Takes two minutes",
        True,
        shown('.svc-test-tab__content :text-is("Takes two minutes")'),
    ),
    Claim("Design is preselected as the track", False, answered("track", "Design")),
    Act(
        "Answer Your name with Priya Nair",
        fill('[data-name="fullName"] input', "Priya Nair"),
        contains('[data-name="fullName"] input', "Priya Nair"),
    ),
    Act(
        "Click the Next button below the questions, leaving the track unanswered",
        click(".sd-navigation__next-btn"),
        shown('[data-name="track"] .sd-error'),
    ),
    Read("the error shown on the track question", text('[data-name="track"] .sd-error')),
    Absent("Choose the DevOps track", nowhere("devops")),
    Act("choose Security", click('[data-name="track"] label:has-text("Security")'), answered("track", "Security")),
    Claim("The 'Response required' error has gone", True, gone(".sd-error")),
    Act("Continue to the second page of the survey", click(".sd-navigation__next-btn"), shown('[data-name="score"]')),
    Claim('This page is headed "Your opinion"', True, lists(".sd-page__title", "Your opinion")),
    Claim(
        "The usefulness scale goes up to 10", False, lambda page: texts(page, '[data-name="score"] label')[-1] == "10"
    ),
    Act("Rate the usefulness of the day 4", click('[data-name="score"] label:has-text("4")'), answered("score", 4)),
    Act(
        'For "How did you hear about us?" select Newsletter',
        choose('[data-name="source"] .sd-dropdown', "Newsletter"),
        answered("source", "Newsletter"),
    ),
    Act("Say Yes to coming again", click('[data-name="again"] :text-is("Yes")'), answered("again", True)),
    Absent('Type "Great coffee" in the Any other comments box', nowhere("other comments")),
    Act(
        "Finish the survey with the Complete button", click(".sd-navigation__complete-btn"), shown(".sd-completedpage")
    ),
    Claim("A thank-you message is displayed", True, shown('.sd-completedpage:has-text("Thank you")')),
    Read("the answer recorded for Your name in the results table", text(result("Your name"))),
    Claim("In the survey results, the track attended is Data", False, lists(result("Which track"), "Data")),
    Absent('Click "As CSV" above the results', nowhere("csv")),
    Act(
        "View the results as JSON",
        click('.svd-test-results :text-is("As JSON")'),
        shown(".svd-test-results :text('\"fullName\"')"),
    ),
    Act("Go to the Logic tab", click(tab("Logic")), state("creator.activeTab === 'logic'")),
    Claim("No logic rules have been defined yet", True, shown(':text-is("No logical rules")')),
    Read('the hint under "No logical rules"', text(':text("Create a rule to")')),
    Act("add a new rule", click(':text-is("Add New Rule")'), shown(':text-is("Select action...")')),
    Act(
        'Click the blue "Select..." after If', click('[data-name="questionName"] .sl-dropdown'), shown(item("fullName"))
    ),
    Claim("The list does not offer score", False, gone(item("score"))),
    Act("Pick track from the list", click(item("track")), shown(':text-is("Which track did you attend?")')),
    Act(
        'As the rule\'s action, choose "Complete survey"',
        choose('.sl-dropdown:has-text("Select action")', "Complete survey"),
        both(shown('.sl-dropdown__value:has-text("Complete survey")'), gone(item("Copy answer"))),
    ),
    Claim(
        "The condition's operator is Equals",
        True,
        shown('[data-name="operator"] .sl-dropdown__value:has-text("Equals")'),
    ),
]
