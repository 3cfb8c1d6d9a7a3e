"""Step 2 of SICocr: the target's type and role, from the instruction alone.

A label may hold verbs, type words or prepositions ("Select all", "Sign in"), so a sentence has
several readings. The screen decides between them.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from sic.grounding.categories import FIELDS, TOGGLES
from sic.grounding.language.words import words_of
from sic.grounding.language.tokens import PLACEHOLDER
from sic.grounding.language.instruction import Instruction
from sic.grounding.language.instruction import hide_quotations
from sic.grounding.language.tokens import quotations

PRESSED = ("button", "link", "tab", "icon")
TYPED = ("text_field", "text_area")
POLITE = re.compile(
    r"^(?:(?:please|now|then|next,|kindly|just|let's|(?:can|could|would) you|go ahead and|try to"
    r"|i(?: want| need|'d like| would like) to)\s+)+|\s+(?:please|for me|on (?:this|the) (?:page|screen))$|[.!?]+$",
    re.IGNORECASE,
)
VERBS: dict[str, tuple[str, ...]] = {
    r"(?:type|enter|write|fill|input)(?: in| into| out)?": FIELDS,
    r"(?:focus|click (?:in|into|inside))(?: on)?": FIELDS,
    r"(?:un)?(?:check|tick)|toggle|enable|disable|(?:turn|switch) (?:on|off)|deselect|mark": TOGGLES,
    r"go to|navigate to|visit|follow|switch to|jump to|take me to": (*PRESSED, "radio"),
    r"press|push|hit": PRESSED,
    r"(?:(?:double|right)[- ]?)?(?:click|tap)(?: on)?|hover(?: over)?|select|choose|pick|open|expand"
    r"|find|locate|use|activate|show(?: me)?|view|see|read|change|set|clear|edit|where is": (),
}
TYPE_WORDS: dict[str, tuple[str, ...]] = {
    r"check ?box|tick box|toggle|switch": ("checkbox",),
    r"radio(?: button| option)?": ("radio",),
    r"(?:drop-? ?down|select|combo)(?: list| menu| box)?|selector|picker|list": ("list",),
    r"text ?area|editor": TYPED[::-1],
    r"(?:text ?|input )(?:field|box)|input": TYPED,
    r"field": FIELDS,
    r"box|bar": (*FIELDS, "checkbox"),
    r"icon(?: button)?|symbol": ("icon", "button"),
    r"button|btn": ("button", "icon", "tab", "link"),
    r"(?:hyper|nav )?link": ("link", "tab", "button"),
    r"tab|menu (?:item|entry)|page|section|view": ("tab", "link", "button"),
    r"menu|filter": ("tab", "list", "button", "link", "checkbox"),
    r"option|choice|setting": ("radio", "checkbox", "tab", "link", "button"),
    r"item|entry|result|one|control": (*PRESSED, *TOGGLES),
    r"text|heading|label|title": ("text",),
    r"image|picture|photo|logo": ("image", "icon"),
}
RELATIONS = {
    r"(?:to the |on the )?left of|before": "left",
    r"(?:to the |on the )?right of|after|following": "right",
    r"above|over": "above",
    r"below|under|underneath|beneath": "below",
    r"next to|beside|near": "beside",
    r"for|of|in|on|from|within|at|to|as|belonging to": "with",
}
ORDINALS = {
    **{word: rank for rank, word in enumerate("first second third fourth fifth sixth seventh".split())},
    **{word: rank for rank, word in enumerate("1st 2nd 3rd 4th 5th 6th 7th".split())},
    **dict.fromkeys(("top", "topmost", "upper", "leftmost"), 0),
    **dict.fromkeys(("last", "final", "bottom", "lowest", "lower", "rightmost"), -1),
}
PLACES = {
    "top": "top", "upper": "top", "header": "top", "navbar": "top", "toolbar": "top",
    "bottom": "bottom", "lower": "bottom", "footer": "bottom", "left": "left", "sidebar": "left",
    "right": "right", "dialog": "dialog", "popup": "dialog", "modal": "dialog",
    "middle": "middle", "centre": "middle", "center": "middle", "body": "middle",
}  # fmt: skip
CONTAINERS = frozenset(
    "row line column section panel form group card heading list table results page screen corner side"
    " bar menu navigation nav area main content item entry of with for containing".split()
)
ARTICLES = frozenset("the a an my your this our".split())
SMALL_WORDS = ARTICLES | set("of to for and or in on at by with me i is s".split())


@dataclass(frozen=True)
class Request:
    role: tuple[str, ...]
    """The words that name the target."""
    types: tuple[str, ...] = ()
    """The categories that it may have, likeliest first. Empty for any."""
    relation: str = ""
    anchor: tuple[str, ...] = ()
    places: frozenset[str] = frozenset()
    rank: int | None = None
    weight: float = 1.0


def readings(instruction: Instruction) -> list[Request]:
    sentence = POLITE.sub("", instruction.query)
    found = [r for phrase, types, weight in _objects(sentence, instruction) for r in _qualified(phrase, types, weight)]
    return list(dict.fromkeys(found))[:80]


def names_in(instruction: Instruction) -> set[str]:
    capitalised = [word for word in words_of(instruction.query)[1:] if word[0].isupper()]
    quoted = [word for quotation in quotations(instruction.query) for word in words_of(quotation)]
    return {word.lower() for word in (*capitalised, *quoted)} - SMALL_WORDS


def _objects(sentence: str, instruction: Instruction) -> Iterator[tuple[str, tuple[str, ...], float]]:
    """What the verb might be applied to, and the types that the verb implies."""
    if instruction.target:
        yield instruction.target, (*FIELDS, "checkbox"), 1
        if PLACEHOLDER in sentence:
            return
    if re.match(r"search for ", sentence, re.IGNORECASE):
        yield "search", TYPED, 0.95
    yield sentence, (), 1
    if fronted := re.match(
        r"((?:in|under|for|on) .+?),? (?:click|tick|check|select|choose|pick) (.+)", sentence, re.IGNORECASE
    ):
        yield f"{fronted[2]} {fronted[1]}", (), 1
        yield fronted[1].partition(" ")[2], ("list",), 0.95
    for verbs, types in VERBS.items():
        if verb := re.match(rf"(?:{verbs})\s+", sentence, re.IGNORECASE):
            rest = sentence[verb.end() :]
            yield rest, types, 1
            break
    if option := re.match(r"(?:select|choose|pick) .+? (?:from|in|as|for) ", hide_quotations(sentence), re.IGNORECASE):
        yield sentence[option.end() :], ("list",), 0.95
    if setting := re.match(r"(?:set|change) (.+) to (.+)", sentence, re.IGNORECASE):
        yield f"{setting[2]} for {setting[1]}", ("radio",), 1
    action, _, subject = sentence.partition(" ")
    if (subject and not verb) or action.lower() in ("edit", "view", "open", "select"):
        yield f"{action} for {subject}", PRESSED, 0.85


def _qualified(phrase: str, types: tuple[str, ...], weight: float) -> Iterator[Request]:
    for request in _named(phrase, types):
        yield replace(request, weight=request.weight * weight)
    for pattern, relation in RELATIONS.items():
        for link in re.finditer(rf"\s(?:just |directly )?(?:{pattern})\s", hide_quotations(phrase), re.IGNORECASE):
            rest = _plain(phrase[link.end() :])
            for request in _named(phrase[: link.start()], types):
                for qualified in _anchored(request, relation, rest):
                    yield replace(qualified, weight=qualified.weight * weight * 0.97)


def _anchored(request: Request, relation: str, words: tuple[str, ...]) -> Iterator[Request]:
    core = tuple(word for word in words if word not in CONTAINERS)
    if len(core) == 1 and core[0] in ORDINALS and {"row", "item", "entry", "line"} & set(words):
        yield replace(request, rank=ORDINALS[core[0]], relation="row")
    elif all(word in PLACES for word in core):
        places = {PLACES[word] for word in core}
        yield replace(request, places=frozenset(places - {"left"} if "right" in places else places))
    if core:
        bare = re.sub(rf" (?:{'|'.join(TYPE_WORDS)})$", "", " ".join(core))
        for anchor in dict.fromkeys([words, core, tuple(bare.split())]):
            yield replace(request, relation=relation, anchor=anchor)


def _named(phrase: str, verb_types: tuple[str, ...]) -> Iterator[Request]:
    words = _plain(phrase)
    ranked = [(words, None), *([(words[1:], ORDINALS[words[0]])] if words and words[0] in ORDINALS else [])]
    for rest, rank in ranked:
        if rest:
            yield Request(rest, verb_types, rank=rank)
        text = " ".join(rest)
        for nouns, types in TYPE_WORDS.items():
            noun = rf"(?:^| )(?:{nouns})$|^(?:{nouns}) (?:(?:labell?ed|named|called|for|that says|showing|with) )?"
            role, found = re.subn(noun, "", text, count=1)
            if found:
                agreed = tuple(t for t in types if t in verb_types) or types
                yield Request(tuple(role.split()), agreed, rank=rank)
                break


def _plain(phrase: str) -> tuple[str, ...]:
    words = [word.lower() for word in words_of(phrase)]
    return tuple(word for word in words if word not in ARTICLES) or tuple(words)
