import pytest
from hypothesis import given
from hypothesis import strategies as st

from sic.grounding.errors import SicError
from sic.grounding.language.instruction import Instruction
from sic.grounding.language.tokens import MAX_LENGTH


@pytest.mark.parametrize(
    ("sentence", "text", "value"),
    [
        ("type john in the name field", "type {value} in the name field", "john"),
        ("Please type in john in the name field", "Please type in {value} in the name field", "john"),
        ('enter "log in to win" into Slogan', "enter {value} into Slogan", "log in to win"),
        ("type Made in China in the Origin field", "type {value} in the Origin field", "Made in China"),
        ("type 5 in the Quantity field in the Apples row", "type {value} in the Quantity field in the Apples row", "5"),
        ("fill in Password with hunter 2", "fill in Password with {value}", "hunter 2"),
        ("in the PIN box, type 1234", "in the PIN box, type {value}", "1234"),
        ("type into Password: hunter2", "type into Password: {value}", "hunter2"),
        ("set Password to s3cret!", "set Password to {value}", "s3cret!"),
        ("use hunter2 as the password", "use {value} as the password", "hunter2"),
        ("log in with password hunter2", "log in with password {value}", "hunter2"),
        ("type “O'Brien” into Surname", "type {value} into Surname", "O'Brien"),
        ("type 'it's here' into Notes", "type {value} into Notes", "it's here"),
        ("type  a\u00a0b   into Notes", "type {value} into Notes", "a b"),
        ('type "ann" into Name and hunter2 into PIN', "type {value} into Name and {value} into PIN", "ann"),
        ("fill Name with ann and PIN with 1234", "fill Name with {value} and PIN with {value}", "ann"),
        ("search for red shoes", "search for {value}", "red shoes"),
        ("type hunter2", "type {value}", "hunter2"),
    ],
)
def test_the_value_is_parted_from_the_rest(sentence, text, value):
    instruction = Instruction.parse(sentence)
    assert (instruction.text, instruction.value) == (text, value)


@pytest.mark.parametrize(
    "sentence",
    ["click Sign in", "type in the search box", 'click "Enter the shop"', "press Enter", "fill in the Name field"],
)
def test_a_sentence_without_a_value_is_unchanged(sentence):
    assert Instruction.parse(sentence) == Instruction(sentence, sentence)


@given(
    st.text("abcXYZ019!#$%&*()-_=+/@ é", min_size=1, max_size=20),
    st.sampled_from(
        [
            "type {} into Password",
            'enter "{}" in the Password field',
            "fill Password with {}",
            "set the PIN to {}",
            "type {} in the password box",
        ]
    ),
)
def test_no_typed_value_reaches_the_stored_text(noise, form):
    instruction = Instruction.parse(form.format(f"qq{noise}qq"))
    assert instruction.text == form.replace('"', "").format("{value}")
    assert "qq" not in repr(instruction)


@given(st.text(min_size=1, max_size=80))
def test_stored_text_is_stable(noise):
    text = Instruction.parse(f"type {noise} x").text
    assert Instruction.parse(text).text == text


@pytest.mark.parametrize(
    ("sentence", "cause"), [("", "blank"), (" \n\u200b", "blank"), ("a" * (MAX_LENGTH + 1), "long")]
)
def test_an_unusable_instruction_names_the_cause(sentence, cause):
    with pytest.raises(SicError, match=cause):
        Instruction.parse(sentence)
