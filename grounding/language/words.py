"""How the words of a sentence are compared with the words of a page."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

UNSPACED = r"\u3040-\u30ff\u3400-\u9fff"  # Chinese and Japanese: each character is a word
WORD = re.compile(rf"\d+(?:[.,:]\d+)+|[{UNSPACED}]|[^\W_{UNSPACED}]+|[+×»«›‹→←<>&%]")
NUMBER = re.compile(r"(?<![\w.])[-−]?[$€£]?\d+(?:,\d{3})*(?:\.\d+)?")
# What stands by a number and changes it: a scale, or an accountant's sign.
SCALED = re.compile(r"\d\s?(?:[kKMB]|bn|mn|thousand|million|billion|trillion)\b|\d-(?!\w)|\(\D?[\d.,]+\)")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")


def words_of(text: str) -> list[str]:
    return WORD.findall(unicodedata.normalize("NFKC", text))


def fold(word: str) -> str:
    """Without case or accents."""
    if word.isascii():
        return word.lower()
    return "".join(c for c in unicodedata.normalize("NFD", word.casefold()) if not unicodedata.combining(c))


def as_read(word: str) -> str:
    """Folded, and blind to i against l: in small type the dot often touches its stem."""
    return fold(word).replace("l", "i")


def singular(word: str) -> str:
    if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us", "is")):
        return "id" if word == "ids" else word
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("xes", "sses", "ches", "shes", "tuses")) else word[:-1]


@lru_cache(50_000)
def keys_of(text: str) -> tuple[str, ...]:
    """The words in the form in which they are compared: folded, and singular."""
    return tuple("and" if word == "&" else singular(fold(word)) for word in words_of(text))


@lru_cache(20_000)
def keys_of_code(names: str) -> tuple[str, ...]:
    """The words in a programmer's names, such as `btn-deleteRow`."""
    return keys_of(_HUMP.sub(" ", names))


@lru_cache(20_000)
def root(key: str) -> str:
    """What "delete", "deleted" and "deletion" share."""
    return re.sub(r"(?<=\w{3})(?:ation|ion|ing|ure|ed|al|e)$", "", key) if key.isalpha() else key


def numbers_in(text: str) -> list[float]:
    return [float(re.sub("[,$€£]", "", number).replace("−", "-")) for number in NUMBER.findall(text)]


def appearances(wanted: str, text: str, ignore_case: bool = False) -> Iterator[re.Match[str]]:
    """Of whole words and whole numbers: 18.4 is in neither 118.4, 18.49 nor -18.4."""
    return _whole(wanted, ignore_case).finditer(text) if wanted.strip() else iter(())


def occurrences(wanted: str, text: str, ignore_case: bool = False) -> int:
    return sum(1 for _ in appearances(wanted, text, ignore_case))


@lru_cache(200)
def _whole(wanted: str, ignore_case: bool) -> re.Pattern[str]:
    words = unicodedata.normalize("NFC", wanted).split()
    spaced = rf"[^\W{UNSPACED}]"
    first, last = words[0][0], words[-1][-1]
    before = rf"(?<!{spaced})" * bool(re.match(spaced, first))
    before += r"(?<!\d[.,])(?<![-−][$€£])" * first.isdigit()
    before += r"(?<![^\w][-−])(?<!^[-−])" * bool(re.match(r"[$€£]?\d", words[0]))
    after = rf"(?!{spaced})" * bool(re.match(spaced, last)) + r"(?![.,]\d)" * last.isdigit()
    # Keyboards and pages differ in their apostrophes, quotation marks and ellipses.
    body = re.sub("['‘’]", "['‘’]", r"\s+".join(map(re.escape, words)))
    body = re.sub(r"…|\\\.\\\.\\\.", r"(?:…|\\.\\.\\.)", re.sub('["“”]', '["“”]', body))
    return re.compile(before + body + after, re.IGNORECASE if ignore_case else 0)
