"""How sentences are read, with no browser."""

import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sic.grounding.errors import SicError
from sic.grounding.language import steps
from sic.grounding.language.claims import Stated
from sic.grounding.language.instruction import Instruction
from sic.grounding.language.outline import outline
from sic.grounding.language.sentences import parse, parse_claim
from sic.grounding.language.words import occurrences

TABLE = Path(__file__).with_name("parses.txt").read_text(encoding="utf-8").splitlines()


def rows(sign):
    return [line.split(f"  {sign}  ") for line in TABLE if f"  {sign}  " in line and not line.startswith("#")]


def readings(parsed):
    """Each sequence of steps that a page may choose."""
    if not parsed:
        return [[]]
    first = parsed[0]
    if isinstance(first, steps.Expect) and isinstance(first.claim, Stated) and first.claim.claim:
        first = replace(first, claim=first.claim.claim)
    is_choice = isinstance(first, steps.Either)
    starts = [s for one in first.readings for s in readings(one)] if is_choice else [[outline(first, True).rstrip("?")]]
    return [start + rest for start in starts for rest in readings(parsed[1:])]


@pytest.mark.parametrize(("sentence", "reading"), rows("=="))
def test_a_sentence_with_one_reading(sentence, reading):
    assert [", ".join(one) for one in readings(parse(sentence))] == [reading]


@pytest.mark.parametrize(("sentence", "reading"), rows("~~"))
def test_a_sentence_that_the_page_decides(sentence, reading):
    assert reading in [", ".join(one) for one in readings(parse(sentence))]


def test_an_unknown_sentence_shows_known_forms_and_not_its_value():
    with pytest.raises(SicError, match='choose "Peru"') as caught:
        parse("tpye hunter2 into Password")
    assert "hunter2" not in str(caught.value)


WORDS = """click type fill with and then into in the " ' “ ” , . ; : ( ) press + is not no or if wait for both row {x} {{ \0 x
check that choose from set to of second last button visible contains has 3 sorted by next drag upload open /a 1. - it"""
SOUP = st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=4), max_size=12).map(" ".join)


@settings(max_examples=600)
@given(SOUP)
def test_any_sentence_parses_or_fails_cleanly(sentence):
    for reader in (parse, lambda claim: (parse_claim(claim),)):
        try:
            parsed = reader(sentence)
        except SicError as error:
            assert str(error)
        else:
            assert outline(parsed)
            assert all(step.said for step in steps.every_step(parsed) if not isinstance(step, steps.Either))


def calls_to_parse(sentence):
    calls = 0

    def count(*_):
        nonlocal calls
        calls += 1
        assert calls < 20_000_000

    sys.setprofile(count)
    try:
        with suppress(SicError):
            parse.__wrapped__(sentence)
    finally:
        sys.setprofile(None)
    return calls // 2


@pytest.mark.parametrize(
    ("start", "repeated"),
    [
        ("click Save", " and click Save"),
        ("check Milk", ", Eggs and Tea"),
        ("click Edit", " in the Mug row"),
        ("click Edit", " next to A of B"),
        ("type a", " in b and c"),
        ('"A" is visible', ' and "B" is not visible or C'),
        ("choose A", " and B from C"),
        ("", "if A is visible, "),
        ("", "in the list, "),
        ("type", " ' \" “"),
    ],
)
def test_the_longest_sentences_take_bounded_work(start, repeated):
    """Counted in calls, which no other load on the machine changes. Ten million take a few seconds."""
    assert calls_to_parse(start + repeated * ((990 - len(start)) // len(repeated))) < 10_000_000


VALUE = "zq7xk"
ENTRIES = [
    "type {} into Password",
    "enter {} in the Password field",
    "fill Password with {}",
    "fill in Password with {}",
    "set Password to {}",
    "change Password to {}",
    "paste {} into Password",
    "put {} in Password",
    "write {} as Password",
    "replace the Password with {}",
    'replace "old" with {} in Password',
    "search for {}",
    "accept the prompt with {}",
    "type {}",
    "type ann into Name and {} into Password",
    "fill Name with ann and Password with {}",
    "append {} to Notes",
    "tpye {} into Password",
    "typ {} in Password",
    "fil Password with {}",
    "use {} as the password",
]
BEFORE = [
    "",
    "please ",
    "1. ",
    "When I ",
    "let's ",
    "click Log in and ",
    "click Log in, then ",
    "in the dialog, ",
    'if "Locked" is visible, ',
    "log in and ",
    '"Locked" is visible. ',
    "check Remember me and ",
]
AFTER = ["", ".", " and press Enter", " and log in", ", then click Save", " and frobnicate", " to sign in"]


@pytest.mark.parametrize("entry", ENTRIES)
@settings(max_examples=40)
@given(
    st.sampled_from(BEFORE),
    st.sampled_from([VALUE, f'"{VALUE}"', f"'{VALUE} and click'", f"{VALUE}!", f"big {VALUE}", f"{VALUE}@example.com"]),
    st.sampled_from(AFTER),
)
def test_no_typed_value_is_in_a_step_s_words_or_an_error(entry, before, value, after):
    sentence = before + entry.format(value) + after
    try:
        shown = [step.said for step in steps.every_step(parse(sentence))] + [Instruction.parse(sentence).text]
    except SicError as error:
        shown = [str(error)]
    assert VALUE not in " | ".join(shown), sentence


@pytest.mark.parametrize(
    ("wanted", "text", "count"),
    [
        ("118.40", "Total 118.49", 0),
        ("118.4", "118.49", 0),
        ("18.40", "118.40", 0),
        ("118", "118.40", 0),
        ("5", "-5", 0),
        ("5", "is -5", 0),
        ("5", "A-5", 1),
        ("500", "1,500", 0),
        ("118.40", "$118.40.", 1),
        ("successful", "unsuccessful", 0),
        ("Saved now", "Saved\u00a0 now!", 1),
        ("保存", "已保存了", 1),
        ("a+b", "a+b a+b", 2),
    ],
)
def test_text_matches_whole_words_and_numbers(wanted, text, count):
    assert occurrences(wanted, text) == count
