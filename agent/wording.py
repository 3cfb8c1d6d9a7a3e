"""How closely the element that was found answers to the words of a step."""

import itertools
import re
from enum import IntEnum

from sic.agent.sight import Spot
from sic.grounding.encoder import words_of
from sic.grounding.language.instruction import quotations
from sic.grounding.methods.direct.features import fold
from sic.grounding.methods.ocr.request import CONTAINERS, ORDINALS, PLACES, RELATIONS, SMALL_WORDS, TYPE_WORDS
from sic.grounding.screen import Target

_NOUN = re.compile(rf"\b(?:{'|'.join(TYPE_WORDS)}|labell?ed|named|called|that says)\b")
_RELATION = re.compile(rf"\b(?:{'|'.join(RELATIONS)})\b")
_CONTROL_NOUN = re.compile(r"\b(?:button|link|checkbox|radio|field|dropdown)\b", re.IGNORECASE)
_PRESSED_NOUN = re.compile(r"\b(?:button|link)$", re.IGNORECASE)
_POINTING = CONTAINERS | set(ORDINALS) | set(PLACES)


class Fit(IntEnum):
    CONTRARY = 0
    """Says something else, as "Delete draft" does to "Delete account"."""
    LOOSE = 1
    """Has other words, which may mean the same."""
    PARTIAL = 2
    """Has the step's words, and more."""
    EXACT = 3


def _words(text: str) -> list[str]:
    return [fold(word) for word in words_of(text)]


def _among(word: str, others: list[str]) -> bool:
    """A number must be the same. A word may be a plural, or be written as two."""
    if word in others or word[0].isdigit():
        return word in others
    pairs = (first + second for first, second in itertools.pairwise(others))
    return word in pairs or any(word.removesuffix("s") == other.removesuffix("s") for other in others)


def telling_words(phrase: str) -> list[str]:
    """Without those that only give a kind of control or point the way."""
    rest = _RELATION.sub(" ", _NOUN.sub(" ", " ".join(_words(phrase))))
    return [word for word in rest.split() if word not in SMALL_WORDS and word not in _POINTING]


def name_of(spot: Spot, target: Target) -> str:
    """The DOM's name is exact, but a canvas or an unlabelled field has only what was read."""
    return str(spot["name"] or target.text)


def is_bare_name(phrase: str, name: str) -> bool:
    """Whether nothing in the phrase tells this element from another of the same name."""
    rest = _NOUN.sub(" ", " ".join(word for word in _words(phrase) if word not in _words(name)))
    return not set(rest.split()) - {"the", "a", "an"}


def names_its_kind(phrase: str, spot: Spot, loosely: bool = False) -> bool:
    """Whether the phrase's noun, such as "link", suits the element. True if it has none."""
    rest = " ".join(word for word in _words(phrase) if word not in _words(spot["name"] or ""))
    kinds = next((kinds for nouns, kinds in TYPE_WORDS.items() if re.search(rf"\b(?:{nouns})\b", rest)), None)
    is_unnamed = len(rest.split()) == len(_words(phrase)) and not telling_words(phrase)
    return (
        not kinds or spot["tag"] == "canvas" or spot["category"] in (kinds if loosely and not is_unnamed else kinds[:1])
    )


def fit_of(phrase: str, spot: Spot, target: Target) -> Fit:
    said, wanted = _words(phrase), telling_words(phrase)
    name = _words(name_of(spot, target))
    # What was read may run on into a neighbour, so it adds only to what the DOM cannot name by content.
    is_self_named = spot["name"] and spot["category"] in ("button", "link", "tab")
    own = [*name, *_words("" if is_self_named else target.text), *_words(spot["value"] or "")]
    if _PRESSED_NOUN.search(phrase) and spot["is_editable"] and not {"button", "link"} & set(name):
        return Fit.CONTRARY
    around = [
        *own,
        *_words(" ".join([*spot["row"], spot["column"] or "", spot["section"] or "", spot["nearby"] or ""])),
    ]
    missing = [word for word in wanted if not _among(word, around) and word not in "".join(name) * (len(word) > 3)]
    unsaid = [word for word in name if word.isalnum() and word not in SMALL_WORDS and not _among(word, said)]
    if (
        not (spot["is_control"] or spot["tag"] == "canvas")
        and _CONTROL_NOUN.search(phrase)
        and (unsaid or target.category in ("text", "link"))
    ):
        return Fit.CONTRARY
    if spot["category"] != "icon":  # an icon shows no words to disagree with
        quoted = [word for quotation in quotations(phrase) for word in _words(quotation)]
        if any(word[0].isdigit() or word in quoted for word in missing):
            return Fit.CONTRARY
    if missing:
        return Fit.CONTRARY if len(missing) < len(wanted) and spot["category"] != "icon" else Fit.LOOSE
    if unsaid and wanted and any(_among(word, name) for word in wanted):
        return Fit.PARTIAL
    # Words found only around it name a neighbour, unless the step says how the two are related.
    if wanted and unsaid and not any(_among(word, own) for word in wanted) and not _RELATION.search(" ".join(said)):
        return Fit.LOOSE
    return Fit.EXACT if spot["is_control"] or spot["tag"] == "canvas" else Fit.PARTIAL
