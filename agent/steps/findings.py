"""What a page says to a claim: yes, no, or that it cannot be decided."""

import re
from dataclasses import dataclass, replace

from sic.agent.errors import StepError
from sic.agent.finding.finder import Sighting
from sic.agent.finding.timer import Rest
from sic.grounding.language.claims import Expected
from sic.grounding.language.words import NUMBER, SCALED, numbers_in, occurrences
from sic.grounding.matching.gist import tells

_SENTENCE = re.compile(r"\n|(?<=[.!?])\s")


@dataclass(frozen=True)
class Finding:
    holds: bool | None
    actual: str
    rest: Rest = Rest.NONE
    """What the page must have come to, since one that is still loading would say the same."""
    sighting: Sighting | None = None
    """Of a subject that was not found."""

    def negated(self) -> Finding:
        return replace(self, holds=None if self.holds is None else not self.holds)


def compare(expected: Expected, texts: list[str], is_prose: bool = False) -> bool | None:
    """`texts` are one text as written and as drawn. None where only its case differs from a quotation's."""
    if expected.how == "tells":
        lines = [line for text in texts for line in _SENTENCE.split(text)]
        gists = {tells(expected.text, line) for line in lines}
        return True if True in gists else None if None in gists else False
    answers = {_compare(expected, text, not expected.is_quoted) for text in texts}
    if True in answers or None in answers:
        return True if True in answers else None
    if any(_compare(expected, text, True) for text in texts):
        return None
    # Running text may hold the value among other words, which neither bears "is" out nor denies it.
    is_among = expected.how == "is" and is_prose and any(occurrences(expected.text, text, True) for text in texts)
    return None if is_among else False


def _compare(expected: Expected, text: str, ignore_case: bool) -> bool | None:
    original = text
    wanted, text = (_plain(one.lower() if ignore_case else one) for one in (expected.text, text))
    own, numbers = numbers_in(wanted), numbers_in(text)
    is_number = len(own) == 1 and not NUMBER.sub("", wanted).strip(" %") and not SCALED.search(original)
    match expected.how:
        case "is":
            is_same_number = is_number and numbers == own and (not expected.is_quoted or len(text) > len(wanted))
            return text == wanted or (is_same_number and not expected.is_quoted) or text.rstrip(".!") == wanted
        case "holds":
            return bool(occurrences(wanted, text)) or (is_number and not expected.is_quoted and numbers == own)
        case "starts":
            return text.startswith(wanted)
        case "ends":
            return text.endswith(wanted)
        case "matches":
            return bool(_pattern(expected.text, ignore_case).search(text))
    if len(numbers) != 1 or len(own) != 1 or SCALED.search(original):
        return None
    return {">": numbers > own, "<": numbers < own, ">=": numbers >= own, "<=": numbers <= own}[expected.how]


def _plain(text: str) -> str:
    return " ".join(text.translate(str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "…": "..."})).split())


def _pattern(text: str, ignore_case: bool) -> re.Pattern[str]:
    try:
        return re.compile(text[1:-1] if re.fullmatch("/.+/", text) else text, re.IGNORECASE if ignore_case else 0)
    except re.error as error:
        raise StepError(f"The pattern is not a regular expression: {error}.") from None
