"""Parses assertions."""

import re
from dataclasses import dataclass, field

from sic.grounding.language.instruction import PLACEHOLDER, hide_quotations, unquote

EXAMPLES = """  "Saved" is visible          "Error" is not visible          the Save button is visible
  the Name field has the value "Ada"          the Name field is empty
  Remember me is checked          the Save button is enabled, or disabled
  the "Order 17" row contains "Paid"          "Paid" appears 3 times          the table has 5 rows
  the title is "Home"          the URL ends with "/cart"          the URL contains "page=2\""""

_LEAD = re.compile(
    r"(?:(?:expect|verify|assert|ensure|make sure|check)(?: that| if)?|(?P<wait>wait (?:until|for))) ", re.IGNORECASE
)
_IS = r"(?:is|are|should|to(?= (?:not )?(?:be|become|appear|disappear)\b))(?P<no> not|n't)?(?: be| become)?"
_HOLDS = r"(?:(?:does|should)(?P<no> not|n't)? )?(?:contains?|holds?|shows?|has|have)"
_COMPARES = r"(?:(?:is|does|should)(?P<no> not|n't)?(?: be)? ?)?(?P<how>contains?|ends? with|starts? with|) ?"
_COUNT = r"(?P<expected>\d{1,6}|no|one|two|three|four|five)"
NUMBERS = {word: str(number) for number, word in enumerate("no one two three four five".split())}
OPPOSITES = ("hidden", "gone", "invisible", "disappear", "disappears", "unchecked", "unticked", "disabled")

_FORMS = [
    (kind, re.compile(pattern, re.IGNORECASE))
    for kind, pattern in [
        ("title", rf"(?:the )?(?:page )?title {_COMPARES}(?P<expected>\0+)"),
        ("url", rf"(?:the )?(?:page )?(?:url|page address) {_COMPARES}(?P<expected>\0+|\S*[/=]\S*)"),
        ("row", rf"(?:the )?row (?:with|for|containing|of) (?P<subject>.+?) {_HOLDS} (?P<expected>.+)"),
        ("row", rf"(?:the )?(?P<subject>.+?) row {_HOLDS} (?P<expected>.+)"),
        ("rows", rf"(?:the table (?:with (?P<subject>.+?) )?{_HOLDS}|there (?:is|are)) {_COUNT} rows?"),
        ("count", rf"(?P<subject>\0+) (?:(?:does|is)(?P<no> not|n't)? )?(?:appears?|shown|visible) {_COUNT} times?"),
        ("count", rf"there (?:is|are)(?P<no> not|n't)? {_COUNT} (?P<subject>\0+)(?: \w+)?"),
        ("visible", r"(?:(?:should|can|do)(?P<no> ?not|n't)? )?see (?P<subject>.+)"),
        ("visible", rf"the page {_HOLDS} (?P<subject>.+)"),
        (
            "visible",
            rf"(?P<subject>.+?) {_IS} (?P<state>visible|shown|displayed|hidden|gone|invisible|appear|disappear)",
        ),
        ("visible", r"(?P<subject>.+?) (?P<state>appears|disappears)"),
        ("checked", rf"(?P<subject>.+?) {_IS} (?P<state>(?:un)?(?:checked|ticked)|selected)"),
        ("enabled", rf"(?P<subject>.+?) {_IS} (?P<state>enabled|disabled)"),
        ("value", rf"(?P<subject>.+?) {_IS} empty"),
        ("value", rf"(?P<subject>.+?) {_HOLDS} (?:the )?value (?P<expected>.+)"),
        ("value", rf"(?:the value of )?(?P<subject>.+?) {_IS} (?P<expected>\0+|\{{\w+\}})"),
        ("holds", rf"(?P<subject>.+?) {_HOLDS} (?P<expected>\0+|\{{\w+\}})"),
    ]
]


@dataclass(frozen=True)
class Claim:
    kind: str
    subject: str
    expected: str = field(repr=False)
    negated: bool
    how: str
    """For a title or URL: "", "contain", "end" or "start"."""
    said: str


def parse_claim(sentence: str) -> Claim | None:
    sentence = re.sub(r"^I |(?<!\.)\.$", "", sentence)
    lead = _LEAD.match(sentence)
    body = sentence[lead.end() :] if lead else sentence
    hidden = hide_quotations(body).replace("’", "'")
    for kind, form in _FORMS:
        if match := form.fullmatch(hidden):
            parts = {name: body[slice(*match.span(name))] for name, found in match.groupdict().items() if found}
            expected = parts.get("expected", "")
            # What a field is expected to hold may be a password.
            said = (
                sentence.removesuffix(expected) + PLACEHOLDER if kind in ("value", "holds") and expected else sentence
            )
            return Claim(
                kind,
                parts.get("subject", ""),
                NUMBERS.get(expected.lower(), expected) if kind in ("rows", "count") else unquote(expected),
                ("no" in parts) != (parts.get("state", "").lower() in OPPOSITES),
                re.sub(r"s?( with)?$", "", parts.get("how", "").lower()),
                said,
            )
    return Claim("visible", body, "", False, "", sentence) if lead and lead["wait"] else None
