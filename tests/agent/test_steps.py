import pytest
from hypothesis import given
from hypothesis import strategies as st

from sic.agent import StepError
from sic.agent.assertions import occurrences
from sic.agent.steps import items_of, parse


def brief(sentence, shows=lambda _: False):
    return [tuple(filter(None, (step.verb, step.target, step.value, step.other))) for step in parse(sentence, shows)]


@pytest.mark.parametrize(
    ("sentence", "steps"),
    [
        ("tick Remember me and click Log in", [("check", "Remember me"), ("click", "Log in")]),
        ("type {password} into Password and press Log in", [("type", "Password", "{password}"), ("click", "Log in")]),
        ("click Save and close", [("click", "Save and close")]),
        ("type fish and chips into Dish, then press Enter.", [("type", "Dish", "fish and chips"), ("press", "Enter")]),
        ("type 'stop and click here' into Note", [("type", "Note", "stop and click here")]),
        ("type Ann into Name and 42 into Age", [("type", "Name", "Ann"), ("type", "Age", "42")]),
        ("type a and b into Name and 4 into Age", [("type", "Name", "a and b"), ("type", "Age", "4")]),
        ("type made in Peru and sold into Notes", [("type", "Notes", "made in Peru and sold")]),
        ("scroll to the bottom", [("scroll", "bottom")]),
        ("fill Name with Ann and Age with 42", [("type", "Name", "Ann"), ("type", "Age", "42")]),
        (
            'enter the city "Lima" and the year "1999"',
            [("type", "the city field", "Lima"), ("type", "the year field", "1999")],
        ),
        ("type 7 into both boxes", [("type", "the first box", "7"), ("type", "the second box", "7")]),
        ("press ctrl+shift+left", [("press", "Control+Shift+ArrowLeft")]),
        ("press Delete", [("click", "Delete")]),
        ("press the Delete key in Name", [("press", "Name", "Delete")]),
        ("open https://example.com/a.b?c=1 and reload", [("open", "https://example.com/a.b?c=1"), ("reload",)]),
        ("open Settings", [("click", "Settings")]),
        ("choose Trinidad and Tobago from Country", [("choose", "Country", "Trinidad and Tobago")]),
        ("I click Delete; accept the dialog", [("click", "Delete"), ("accept",)]),
        ("drag Task 1 to Done", [("drag", "Task 1", "Done")]),
        ("read the Total field into total", [("read", "the Total field", "total")]),
        ("Please turn Dark mode off", [("uncheck", "Dark mode")]),
        ('check that "Done" is visible', [("expect",)]),
        ('"Check out" is visible', [("expect",)]),
        ("Enable alerts is checked", [("expect",)]),
        ("Open orders is not visible", [("expect",)]),
        ('Type has the value "A"', [("expect",)]),
    ],
)
def test_sentences(sentence, steps):
    assert brief(sentence) == steps


def test_what_the_page_shows_as_one_label_stays_whole():
    shows = "Save and go back | Terms and conditions".__contains__
    assert brief("click Save and go back", shows) == [("click", "Save and go back")]
    assert brief("click Save and go back") == [("click", "Save"), ("back",)]
    assert items_of("Milk, Terms and conditions and 'a, b'", shows) == ["Milk", "Terms and conditions", "'a, b'"]


def test_an_unknown_sentence_shows_known_forms_and_not_its_value():
    with pytest.raises(StepError, match='choose "Peru"') as caught:
        parse("tpye hunter2 into Password")
    assert "hunter2" not in str(caught.value)


@given(
    st.lists(
        st.sampled_from(
            [
                "click",
                "type",
                "and",
                "into",
                "in",
                "the",
                '"',
                "'",
                ",",
                ".",
                "press",
                "+",
                "is",
                "not",
                "wait for",
                "both",
                "row",
                "{x}",
                "with",
                "\0",
                "x",
            ]
        )
        | st.text(max_size=4),
        max_size=9,
    )
)
def test_any_sentence_parses_or_fails_cleanly(words):
    try:
        steps = parse(" ".join(words))
    except StepError as error:
        assert str(error)
    else:
        assert all(step.verb and step.said for step in steps)
        assert all(isinstance(items_of(step.target, bool, True), list) for step in steps if step.target)


@pytest.mark.parametrize(
    ("wanted", "text", "count"),
    [
        ("118.40", "Total 118.49", 0), ("118.4", "118.49", 0), ("18.40", "118.40", 0), ("118", "118.40", 0),
        ("5", "-5", 0), ("5", "is -5", 0), ("5", "A-5", 1), ("500", "1,500", 0), ("118.40", "$118.40.", 1),
        ("successful", "unsuccessful", 0), ("Saved now", "Saved\u00a0 now!", 1), ("保存", "已保存了", 1), ("a+b", "a+b a+b", 2),
    ],
)  # fmt: skip
def test_text_matches_whole_words_and_numbers(wanted, text, count):
    assert occurrences(wanted, text) == count
