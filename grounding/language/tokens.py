"""Cuts a sentence into words, quotations and punctuation, each of which knows where it stands."""

import re
from dataclasses import dataclass
from functools import cached_property

from sic.grounding.errors import SicError

MAX_LENGTH = 1000
PLACEHOLDER = "{value}"
NAMED_VALUE = re.compile(r"\{\{\w+\}\}|\{([^\W\d]\w*)\}")
# Editors and chat programs curl one mark of a pair and leave the other, so any double mark closes any other.
QUOTED = re.compile(
    r"""(?<!\w)(?:["“”„][^"“”„]*["“”]|“[^”]*”|"[^"]*(?:(?<=\s)"[^"]*"[^"]*)+"|"[^"]*"|«[^»]*»|`[^`]*`"""
    r"""|['‘’].*?['’](?!\w)|["“][^"“”'’]*['’]|['‘][^"“”'’]*["”])(?!\w)""",
    re.DOTALL,
)
_TOKEN = re.compile(
    rf"(?P<quoted>{QUOTED.pattern})|(?P<helper>\b(?:is|are|was|does|do|should|must|has|have|ca|can)(?=n['’]t\b|(?<=can)not\b))"
    r"|\.{2,}|[,;:.()]|\S+?(?=[,;:.)]*(?:\s|$))",
    re.IGNORECASE | re.DOTALL,
)
_SPELT_OUT = {"n't": "not", "n’t": "not", "ca": "can"}


@dataclass(frozen=True, slots=True)
class Token:
    text: str
    word: str
    """What the grammar compares: the text in lower case, and nothing for a quotation."""
    start: int
    end: int

    @property
    def is_quoted(self) -> bool:
        return not self.word

    @property
    def is_literal(self) -> bool:
        """A quotation or a {name}: text that is never grammar."""
        return not self.word or bool(NAMED_VALUE.fullmatch(self.text))

    @property
    def bare(self) -> str:
        return self.text[1:-1] if self.is_quoted else self.text


@dataclass(frozen=True)
class Span:
    """A run of a sentence's tokens."""

    sentence: str
    tokens: tuple[Token, ...]

    @classmethod
    def of(cls, sentence: str) -> Span:
        if len(sentence) > MAX_LENGTH:
            raise SicError("bad_instruction", f"The instruction is over {MAX_LENGTH} characters long.")
        sentence = tidy(sentence)
        if not sentence:
            raise SicError("bad_instruction", "The instruction is blank.")
        tokens = []
        for match in _TOKEN.finditer(sentence):
            word = "" if match["quoted"] else match[0].lower()
            is_contraction = match["helper"] or word.startswith("n")
            tokens.append(Token(match[0], _SPELT_OUT.get(word, word) if is_contraction else word, *match.span()))
        return cls(sentence, tuple(tokens))

    def __len__(self) -> int:
        return len(self.tokens)

    def __getitem__(self, part: slice) -> Span:
        return Span(self.sentence, self.tokens[part])

    def __hash__(self) -> int:
        return hash((self.sentence, self.place))

    @cached_property
    def words(self) -> tuple[str, ...]:
        return tuple(token.word for token in self.tokens)

    @property
    def place(self) -> tuple[int, int]:
        return (self.tokens[0].start, self.tokens[-1].end) if self.tokens else (0, 0)

    @property
    def text(self) -> str:
        return self.sentence[slice(*self.place)]

    @property
    def is_literal(self) -> bool:
        return len(self) == 1 and self.tokens[0].is_literal

    @property
    def bare(self) -> str:
        """The text, less the marks of a quotation that is all of it."""
        return self.tokens[0].bare if len(self) == 1 else self.text

    def without(self, leading: frozenset[str] = frozenset(), trailing: frozenset[str] = frozenset()) -> Span:
        """Less these words at its ends, though never the last word left."""
        start, end = 0, len(self)
        while end - start > 1 and self.words[start] in leading:
            start += 1
        while end - start > 1 and self.words[end - 1] in trailing:
            end -= 1
        return self[start:end]


def tidy(sentence: str) -> str:
    """Single spaces outside quotations, and nothing invisible or that UTF-8 cannot hold."""
    sentence = sentence.encode(errors="replace").decode().replace("\0", " ")
    return re.sub(rf"({QUOTED.pattern})|[\s\u200b\u200e\u200f\ufeff]+", lambda match: match[1] or " ", sentence).strip()


def quotations(sentence: str) -> list[str]:
    return [match[0][1:-1] for match in QUOTED.finditer(sentence)]


def quoted(text: str) -> str:
    """The text as a quotation that reads back the same."""
    text = re.sub(r"\{\w+\}", r"{\g<0>}", " ".join(text.splitlines()))
    plain = not re.search('["“”„]', text)
    marks = '""' if plain else next((pair for pair in ("``", "«»") if pair[1] not in text), "“”")
    return f"{marks[0]}{text}{marks[1]}"
