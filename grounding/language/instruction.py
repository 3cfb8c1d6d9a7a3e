"""Parts the value to be typed from the rest of an instruction."""

import re
from dataclasses import dataclass, field

from sic.grounding.errors import SicError

PLACEHOLDER = "{value}"
MAX_LENGTH = 1000

QUOTED = re.compile(r"""(?<!\w)(?:"[^"]*"|“[^”]*”|„[^“”]*[“”]|«[^»]*»|`[^`]*`|['‘].*?['’])(?!\w)""")
_HIDDEN = "\0"
_OPENING = r"(?:^\W*|[,;.:] |\b(?:and|then|please|now|kindly|to|you|i|we|let's|just|first|next|also) )"
_TYPES = r"(?:(?:re-?)?(?:type|enter)|input|write|paste|key|fill)(?: in| out)?"
_PUTS = r"(?:put|insert|add|use|give|provide|supply|specify|set)(?: in)?"
_FIELD_WORD = r"\b(?:fields?|box|input|textbox|textarea|area|bar|editor|password|passcode|pin)\b"
_INTO = r"(?:into|in|inside|within|as|for|under|on|to|at)"
_LITERAL = rf"(?:the (?:text|value|words?|number) )?(?P<value>{_HIDDEN}+|\{{\w+\}})"
_UNLESS_TARGET = r"(?!(?:in|into|inside) )(?!(?<=in )(?:the|a) )"


def _forms(*patterns: str) -> list[re.Pattern[str]]:
    return [re.compile(pattern, re.IGNORECASE | re.DOTALL) for pattern in patterns]


# Tried in order, on the sentence with its quotations hidden.
_SURELY_TYPED = _forms(
    rf"{_OPENING}(?:fill|populate|complete)(?: in| out)? (?P<target>.+?) with (?P<value>.+)",
    rf"{_OPENING}(?:{_TYPES}|{_PUTS}(?= .*{_FIELD_WORD})) {_LITERAL} {_INTO} (?P<target>.+)",
    rf"^(?:in|into|under|for) (?P<target>.+?)[,:]? {_TYPES} (?P<value>.+)",
    rf"{_OPENING}(?:type|enter|write) (?:in|into) (?P<target>.+?)(?:: ?| (?={_HIDDEN}+$))(?P<value>.+)",
    rf"{_OPENING}{_TYPES} {_UNLESS_TARGET}(?P<value>.+) into (?P<target>.+)",
    # A value may itself hold "in": the target starts at the last one before a word like "field".
    *(
        rf"{_OPENING}(?:{_TYPES}|put|insert) {_UNLESS_TARGET}(?P<value>.+?) {into} "
        rf"(?P<target>{article}(?:(?! in {article}).)*?{_FIELD_WORD}.*)"
        for into, article in (("(?:in|inside|into)", "the "), ("(?:in|inside|into)", ""))
    ),
    rf"{_OPENING}{_TYPES} {_UNLESS_TARGET}(?P<value>.+?) (?:in|inside) (?P<target>the .+)",
    rf"{_OPENING}{_TYPES} {_UNLESS_TARGET}(?P<value>.+) (?:in|inside) (?P<target>.+)",
    rf"{_OPENING}{_TYPES} {_UNLESS_TARGET}(?P<value>.+?) as (?P<target>.+)",
)
# These words may as well name the target: "set the theme to Dark", "enter your postcode".
_PERHAPS_TYPED = _forms(
    rf"{_OPENING}(?:set|change|update) (?P<target>.+?) to (?P<value>.+)",
    rf"{_OPENING}{_PUTS} (?P<value>.+?) {_INTO} (?P<target>.*{_FIELD_WORD}.*)",
    rf"{_OPENING}{_TYPES} {_UNLESS_TARGET}(?P<value>.+?) (?:for|under) (?P<target>.+)",
    rf"{_OPENING}search for (?P<value>.+?)(?: (?:in|using|with) (?P<target>.*{_FIELD_WORD}.*))?$",
    rf"{_OPENING}(?:type|enter|input|write|paste)(?: in)? {_UNLESS_TARGET}(?P<value>.+)",
    r"\b(?P<target>password|passcode|pin|token|secret)(?: is |: ?| ?= ?)(?P<value>.+)",
    rf"^(?P<target>[^:={_HIDDEN}]{{1,60}}?)(?:: | = )(?P<value>.+)",
    r"^(?!click|press|tap|open|select|choose|tick|check)"
    rf"\w+ (?P<target>the .+?) with (?P<value>{_HIDDEN}+|\S*\d\S*)\W*$",
    r"\b(?:with|using) (?:the )?(?P<target>password|passcode|pin|token) (?P<value>.+)",
)
_DESCRIBES = re.compile(r"(a|an|the|my|your|some|our) ", re.IGNORECASE)


@dataclass(frozen=True)
class Instruction:
    text: str
    """With the value replaced by a placeholder: the only form to log, record or send on."""
    query: str = field(repr=False)
    """What local grounders see. It keeps a value that may be a description of the target."""
    value: str | None = field(default=None, repr=False)
    target: str | None = None
    """The words that name the field, where the sentence has a value."""

    @classmethod
    def parse(cls, sentence: str) -> "Instruction":
        if len(sentence) > MAX_LENGTH:
            raise SicError("bad_instruction", f"The instruction is over {MAX_LENGTH} characters long.")
        sentence = tidy(sentence)
        if not re.search(r"[^\s\u200b-\u200f\ufeff]", sentence):
            raise SicError("bad_instruction", "The instruction is blank.")
        hidden = hide_quotations(sentence)
        for form in (*_SURELY_TYPED, *_PERHAPS_TYPED):
            if match := form.search(hidden):
                start, end = match.span("value")
                value = sentence[start:end]
                text = sentence[:start] + PLACEHOLDER + sentence[end:]
                is_sure = form in _SURELY_TYPED and not _DESCRIBES.match(value)
                target = sentence[slice(*match.span("target"))] if match.groupdict().get("target") else None
                if target:
                    # The rest may type something too, as in "type ann in Name and hunter2 in PIN".
                    text = _hide_later_values(text)
                return cls(text, text if is_sure else sentence, unquote(value), target)
        return cls(sentence, sentence)


def _hide_later_values(text: str) -> str:
    later = (
        rf"(?:,| and| then){{1,3}} (?:{_TYPES} (.+?)(?= (?:into|in|as) |$)"
        r"|(?!(?:click|press|tick|check|select|choose)\b)(.+?)(?= (?:into|in) )"
        r"|.+? with (.+?)(?=,| and |$))"
    )
    start = text.index(PLACEHOLDER)
    for match in reversed(list(re.compile(later, re.IGNORECASE).finditer(hide_quotations(text), start))):
        first, last = match.span(match.lastindex or 0)
        text = text[:first] + PLACEHOLDER + text[last:]
    return text


def tidy(sentence: str) -> str:
    """Single spaces outside quotations, and nothing that UTF-8 cannot hold."""
    sentence = sentence.encode(errors="replace").decode().replace(_HIDDEN, " ").strip()
    return re.sub(rf"({QUOTED.pattern})|\s+", lambda match: match[1] or " ", sentence)


def hide_quotations(sentence: str) -> str:
    """The sentence at the same length, with quotations blanked so that no rule fires inside."""
    return QUOTED.sub(lambda match: _HIDDEN * len(match[0]), sentence)


def quotations(sentence: str) -> list[str]:
    return [match[0][1:-1] for match in QUOTED.finditer(sentence)]


def unquote(text: str) -> str:
    match = QUOTED.fullmatch(text) or QUOTED.fullmatch(text.removesuffix("."))
    return match[0][1:-1] if match else text
