from pathlib import Path

import pytest

from sic.agent.runners.lines import without_comment
from sic.agent.runners.scenarios import files_in, read_scenarios
from sic.agent.runners.tags import satisfies
from sic.grounding.errors import SicError


@pytest.fixture
def read(tmp_path):
    def steps(text, name="a.feature"):
        start = "Feature: F\nScenario: S\n" if name.endswith(".feature") else ""
        (tmp_path / name).write_bytes((start + text).encode())
        return read_scenarios(tmp_path / name)[0]

    return steps


@pytest.mark.parametrize(
    ("sentence", "comment"),
    [
        ("click Save", " # keeps the draft"),
        ("click Save", "  #keeps the draft"),
        ("click Save", "\t# 2 tries"),
        ("click Save", " // keeps the draft"),
        ("click Log in", " # slow"),
        ("press Enter", " # sends it"),
        ("click Save.", " # to be safe"),
        ("click Ada's row", " # it's the first"),
        ("click Order #1043", ' # the "newest"'),
        ('type "a # b" into Notes', " # why"),
        ('"Saved" is visible', " ## at last"),
        ("click Order #1043", ""),
        ("click Order  #1043", ""),
        ("click Order # 1043", ""),
        ("click #general", ""),
        ("open /help#keys", ""),
        ("type #ff0000 into Colour", ""),
        ("type 'a  # b' into Notes", ""),
        ("type “a // b” into Notes", ""),
        ("type # into Prefix", ""),
        ("type 5 into the Invoice # field", ""),
        ("fill Order # with 5", ""),
        ("type 5 into Order #", ""),
        ("sort by # descending", ""),
        ("click C# projects", ""),
    ],
)
def test_a_trailing_comment_goes_and_nothing_else(sentence, comment):
    assert without_comment(sentence + comment) == sentence


def test_a_feature_pasted_from_a_word_processor_loses_no_step(read):
    assert [line.sentence for line in read("Given\u00a0I open /\nThen I reload  # why").steps] == [
        "I open /",
        "I reload",
    ]


def test_a_step_file_as_windows_saves_it(read):
    text = "\ufeff# Log in\r\n@smoke @a-b  # quick\r\n\r\n  1. open /  # home\r\n#2. click Old\r\n#1043 is visible\r\n"
    scenario = read(text, "a.txt")
    assert [(line.number, line.sentence) for line in scenario.steps] == [(4, "1. open /"), (6, "#1043 is visible")]
    assert scenario.tags == {"smoke", "a-b"}


@pytest.mark.parametrize(
    "table",
    [
        "| Name | Ada in # Lima |\n| Password | {password} |\n| the second Notes field | |",
        "| Field | Value |\n| Name | Ada in # Lima |\n| Password | {password} |\n| the second Notes field | |",
        "| Name | Password | the second Notes field |\n| Ada in # Lima | {password} | |",
    ],
)
def test_a_table_of_fields_is_a_step_for_each(read, table):
    assert [line.sentence for line in read(f"When I fill in:\n{table}").steps] == [
        'set "Name" to "Ada in # Lima"',
        'set "Password" to "{password}"',
        "clear the second Notes field",
    ]


@pytest.mark.parametrize(
    ("step", "within"),
    [
        ("I fill in the following:", None),
        ("I fill in the form with", None),
        ("the user enters these details:", None),
        ("I fill out the form with the following values:", None),
        ("I fill in the Billing form with:", "the Billing form"),
        ("I enter the following into the dialog:", "the dialog"),
    ],
)
def test_ways_to_ask_for_a_form(read, step, within):
    (line,) = read(f"When {step}\n| Name | Ada |").steps
    assert (line.number, line.within) == (4, within)


@pytest.mark.parametrize(
    "step",
    [
        "the Orders table shows:",
        "the Orders table should have these rows:",
        "the Orders table contains exactly:",
        "I should see the following in the Orders table:",
    ],
)
def test_ways_to_check_a_table(read, step):
    (line,) = read(f"Then {step}\n| Item | Price |\n| Mug | 6 |").steps
    assert (line.sentence, line.rows) == ("the Orders table", [{"Item": "Mug", "Price": "6"}])


@pytest.mark.parametrize("step", ["I fill Notes with:", "I fill Notes with", "I fill Notes with {text}"])
def test_a_doc_string_is_the_text(read, step):
    (line,) = read(f'When {step}\n  """\n  Dear Ada, # hi\n    "Bye"\n  """').steps
    assert (line.sentence, line.text) == ("I fill Notes with {text}", 'Dear Ada, # hi\n  "Bye"')


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("When I click Save\n| a | hunter2 |", "line 3: A data table goes with"),
        ("Then the table does not show:\n| a |\n| hunter2 |", "line 3: A data table goes with"),
        ("When I fill in:\n| a | b | c |\n| 1 | 2 | 3 |\n| 4 | 5 | hunter2 |", "line 3: To fill in a form"),
        ("Then the table shows:\n| a | a |\n| 1 | hunter2 |", "line 3: The table's first row"),
        ('When I click Save\n"""\nhunter2\n"""', "line 3: Write {text}"),
        ("Wehn I type hunter2\nThen I click Save", "line 2: Below it is a step"),
        ("when I type hunter2\nThen I click Save", "line 2: Below it is a step"),
        ("When I click Save\ntype hunter2 into Password", "line 4: It is not Gherkin."),
        ("When I fill in:\n| a | b |\n| hunter2 |", "line 5: It is not Gherkin: inconsistent cell count"),
    ],
)
def test_a_bad_feature_names_its_line_and_no_value(read, text, problem):
    with pytest.raises(SicError) as raised:
        read(text)
    assert problem in str(raised.value)
    assert "hunter2" not in str(raised.value)


def test_folders_give_their_files_once_and_in_order(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("b.txt", "a/z.FEATURE", "a/notes.md", "_uploads/cv.txt", ".cache/x.txt"):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).touch()
    assert files_in([Path(), tmp_path / "b.txt"]) == [Path("a/z.FEATURE"), Path("b.txt")]


@pytest.mark.parametrize(
    ("expression", "chosen"),
    [
        ("@smoke", True),
        ("slow", False),
        ("slow,smoke", True),
        ("@smoke and not (@slow or @ui)", False),
        ("not x", True),
    ],
)
def test_tag_expressions(expression, chosen):
    assert satisfies(frozenset({"smoke", "ui"}), expression) is chosen


@pytest.mark.parametrize("expression", ["", "@a @b", "@a and", "@a (@b)", "()"])
def test_a_bad_tag_expression_is_refused(expression):
    with pytest.raises(SicError, match="is not an expression"):
        satisfies(frozenset(), expression)
