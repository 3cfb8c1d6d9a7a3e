"""Instructions that name their target: by its words, in other words, or by its icon."""

import re
from collections import defaultdict
from functools import cache

from sic.grounding.categories import FIELDS, TOGGLES
from sic.grounding.training.vocabulary import Entry, bank, random_word
from sic.recorder.harvest.expressions.scene import Scene, Thing, family, key
from sic.recorder.harvest.expressions.sentences import THINGS, Sentences

KINDS = {
    "button": "button", "link": "link", "tab": "tab", "field": "text_field", "area": "text_area",
    "check": "checkbox", "select": "list", "radio": "radio",
}  # fmt: skip
FILLERS = frozenset("a an the of to for and or in on at by with my your me i is this our all".split())
OBJECTS = ["item", "form", "changes", "page", "entry", "record"]
ERRANDS = [
    "I want to see {}", "show me {}", "find out about {}", "read about {}", "get to the {} information",
    "look for {}", "where can I find {}", "learn more about {}", "check out the {}", "see the list of {}",
    "manage the {}", "see their {}", "open the page about {}", "browse the available {}", "review my {}",
]  # fmt: skip


@cache
def entries_by_label() -> dict[tuple[str, str], list[Entry]]:
    found = defaultdict(list)
    for entry in bank():
        found[key(entry.label), family(KINDS[entry.kind])].append(entry)
    return dict(found)


@cache
def _word_synonyms() -> dict[str, list[str]]:
    found: dict[str, list[str]] = defaultdict(list)
    for entry in bank():
        if " " not in key(entry.label):
            found[key(entry.label)] += [word for word in entry.synonyms if " " not in word]
    return {word: others for word, others in found.items() if others}


def short_name(scene: Scene, say: Sentences, thing: Thing) -> str:
    """The name, or a part of it that no other control has."""
    words = thing.name.split()
    if len(words) < 2 or (len(words) < 7 and say.chance(0.9 - 0.08 * len(words))):
        return thing.name
    length = say.rng.randint(1 + (len(words) > 4), min(len(words) - 1, 5))
    start = say.rng.choice([0, say.rng.randint(0, len(words) - length)])
    part = " ".join(words[start : start + length]).strip(",:;.-")
    wanted = set(key(part).split()) - FILLERS
    rivals = [c for c in scene.controls if wanted <= set(scene.identities[c.index].split())]
    return part if len(part) > 3 and wanted and rivals == [thing] else " ".join(words[:12])


def called(scene: Scene, say: Sentences, thing: Thing) -> str:
    if thing.concept:
        return say.rng.choice(thing.concept.looks)
    return say.written(short_name(scene, say, thing)) if key(thing.name) else ""


def by_label(scene: Scene, say: Sentences, thing: Thing) -> str | None:
    twins = scene.twins(thing)
    alike = [other for other in twins if family(other.category) == family(thing.category)]
    if not key(thing.name) or thing.category == "icon" or len(alike) > 1:
        return None
    item, name = thing.item, called(scene, say, thing)
    if item.value and scene.shows_once(item.value) and say.chance(0.15):
        noun, link = say.noun(thing.category), say.rng.choice(["showing", "that says", "set to", "with"])
        return say.step(thing.category, f"the {noun} {link} {say.written(item.value)}")
    if thing.category == "text_field" and "search" in key(thing.name) and say.chance(0.5):
        searches = [c for c in scene.of_category(thing) if "search" in key(c.name)]
        if searches == [thing]:
            box = say.step("text_field", f"the search {say.rng.choice(['box', 'bar', 'field'])}")
            return say.rng.choice([box, say.finish(f"search for {say.value()}")])
    phrase = say.phrase(thing.category, name, plain=len(twins) > 1)
    if (entries := entries_by_label().get((key(thing.name), family(thing.category)))) and say.chance(0.05):
        goal = entries[0].goals[0]
        phrase += f" to {goal}" * ("{" not in goal and thing.category not in FIELDS)
    return say.step(thing.category, phrase)


def reword(say: Sentences, entry: Entry, category: str) -> str:
    if say.chance(0.55):
        return say.finish(say.rng.choice(entry.goals).replace("{value}", say.value()))
    return say.step(category, say.phrase(category, say.rng.choice(entry.synonyms)))


def by_meaning(scene: Scene, say: Sentences, thing: Thing) -> str | None:
    if thing.category == "icon" or len(key(thing.name)) < 3 or len(scene.twins(thing)) > 1:
        return None
    entries = entries_by_label().get((key(thing.name), family(thing.category)))
    words = key(thing.name).split()
    if entries and say.chance(0.8):
        entry = say.rng.choice(entries)
        kept = [word for word in words if word not in FILLERS]
        if len(kept) > 1 and say.chance(0.15):
            # People who put it their own way still tend to keep one of the label's words.
            return say.step(thing.category, f"the {say.rng.choice(kept)} {say.rng.choice(entry.synonyms)}")
        return reword(say, entry, thing.category)
    swappable = [at for at, word in enumerate(words) if word in _word_synonyms()]
    if swappable and 1 < len(words) < 6 and say.chance(0.7):
        at = say.rng.choice(swappable)
        words[at] = say.rng.choice(_word_synonyms()[words[at]])
        return say.step(thing.category, say.phrase(thing.category, " ".join(words)))
    name = short_name(scene, say, thing).lower()
    if thing.category == "button" and len(words) < 4:
        rest = say.rng.choice(["this", "the", "my", "a", "all the"])
        return say.finish(f"{words[0]} {rest} {' '.join(words[1:]) or say.rng.choice(OBJECTS)}")
    if thing.category not in FIELDS + TOGGLES and len(words) < 5 and say.chance(0.5):
        return say.finish(say.rng.choice(ERRANDS).format(name))
    return None


def by_icon(scene: Scene, say: Sentences, thing: Thing) -> str | None:
    if thing.category != "icon" or len(scene.twins(thing)) > 1:
        return None
    if not thing.concept:
        name = thing.name.lower()
        return say.step("icon", say.phrase("icon", name)) if 0 < len(key(name).split()) < 4 else None
    by_look = say.chance(0.45)
    words = say.rng.choice(thing.concept.looks if by_look else thing.concept.functions)
    rivals = [c.concept for c in scene.controls if c.concept and c is not thing]
    if any(words in rival.looks + rival.functions for rival in rivals):
        return None
    is_written_too = key(words) in scene.identities
    if by_look or is_written_too:
        return say.step("icon", say.phrase("icon", words, plain=is_written_too))
    frames = ["{}"] * 9 + [
        "click the icon to {}",
        "click the button to {}",
        "{} using the toolbar",
        "{} with the icon",
        "use the icon to {}",
    ]
    if " " not in words:
        frames += [
            "click the {} icon",
            "click the {} button",
            "{} this",
            "{} the selected item",
            "{} it",
            "{} the current one",
        ]
    if say.chance(0.4):
        # The same act on another object: "save the file", "save the drawing".
        subject = say.rng.choice([*THINGS, *(random_word(say.rng) for _ in range(20))])
        swapped = re.sub(
            r"\b(this|it|something|the (file|page|item|text|selection|list|dialog|panel|document))$",
            f"the {subject}",
            words,
        )
        words = (
            swapped if swapped != words else f"{words} the {subject}" if " " not in words else f"{words} {say.aside()}"
        )
        frames = ["{}"]
    return say.finish(say.rng.choice(frames).format(words))
