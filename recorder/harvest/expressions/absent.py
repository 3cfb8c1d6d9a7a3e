"""Instructions whose target is not on the screen, half of them near misses."""

import re

from rapidfuzz import fuzz, process

from sic.grounding.language.icons import written_concepts
from sic.grounding.training.vocabulary import bank, random_word
from sic.recorder.harvest.expressions.named import FILLERS, KINDS, entries_by_label, reword
from sic.recorder.harvest.expressions.related import in_row, row_key
from sic.recorder.harvest.expressions.scene import Scene, Thing, family, key
from sic.recorder.harvest.expressions.sentences import ORDINALS, PLAIN_NOUNS, Sentences


def _is_missing(scene: Scene, name: str) -> bool:
    close = process.extractOne(key(name), scene.identities, scorer=fuzz.ratio, score_cutoff=88)
    return not scene.shows(name) and (close is None or any(map(str.isdigit, name)))


def unrelated(scene: Scene, say: Sentences, thing: Thing) -> str | None:
    """Something that this kind of application has, but not here."""
    known = entries_by_label().get((key(thing.name), family(thing.category)))
    domain = say.rng.choice(known or bank()).domain
    entry = say.rng.choice([entry for entry in bank() if entry.domain == domain])
    if not all(_is_missing(scene, name) for name in (entry.label, *entry.synonyms)):
        return None
    if any(c and key(entry.label) in c.looks + c.functions for c in scene.glyphs):
        return None
    category = KINDS[entry.kind]
    if say.chance(0.22):
        return reword(say, entry, category)
    return say.step(category, say.phrase(category, say.written(entry.label)))


def missing_icon(scene: Scene, say: Sentences, _: Thing) -> str | None:
    concept = say.rng.choice(written_concepts())
    words = say.rng.choice(concept.looks + concept.functions[:2])
    unknown = any(c.category == "icon" and not c.concept for c in scene.controls)
    if unknown or scene.shows(words) or any(c and words in c.looks + c.functions for c in scene.glyphs):
        return None
    return say.step("icon", say.phrase("icon", words)) if words in concept.looks else say.finish(words)


def altered(scene: Scene, say: Sentences, name: str) -> str | None:
    if digits := list(re.finditer(r"\d", name)):
        at = say.rng.choice(digits[-2:]).start()
        altered = f"{name[:at]}{say.rng.randrange(10)}{name[at + 1 :]}"
    else:
        words = name.split()
        meaningful = [at for at, word in enumerate(words) if word.lower() not in FILLERS]
        if not 1 < len(meaningful) < 5:
            return None
        at = say.rng.choice(meaningful)
        # Best of all, a real label that shares the rest: "Delete account" beside "Delete draft".
        rest = set(key(" ".join(words[:at] + words[at + 1 :])).split()) - FILLERS
        cousins = [
            label for label, _ in entries_by_label() if rest < set(label.split()) and label.count(" ") == len(words) - 1
        ]
        other = say.rng.choice([random_word(say.rng), say.rng.choice(bank()).label.split()[-1]])
        words[at] = other.capitalize() if words[at][0].isupper() else other.lower()
        altered = say.rng.choice(cousins).capitalize() if cousins and say.chance(0.6) else " ".join(words)
    return altered if _is_missing(scene, altered) else None


def near_name(scene: Scene, say: Sentences, thing: Thing) -> str | None:
    name = altered(scene, say, thing.name) if thing.category != "icon" else None
    return name and say.step(thing.category, say.phrase(thing.category, say.written(name)))


def near_row(scene: Scene, say: Sentences, thing: Thing) -> str | None:
    anchor = row_key(scene, say, thing)
    other = anchor and (altered(scene, say, anchor) or random_word(say.rng, 1).title())
    return in_row(scene, say, thing, other) if other and _is_missing(scene, other) else None


def past_the_end(scene: Scene, say: Sentences, thing: Thing) -> str | None:
    count = len(scene.twins(thing))
    if not 1 < count < len(ORDINALS) or not thing.name or thing.category == "icon":
        return None
    ordinal = say.rng.choice(ORDINALS[count:])[0]
    return say.step(thing.category, say.phrase(thing.category, say.written(thing.name), before=ordinal))


def wrong_kind(scene: Scene, say: Sentences, thing: Thing) -> str | None:
    """A field or a checkbox, where those words are only a link's."""
    if family(thing.category) != "button" or not scene.shows_once(thing.name) or len(thing.name) > 25:
        return None
    if any(key(thing.name) in key(c.name) for c in scene.controls if family(c.category) != "button"):
        return None
    category = say.rng.choice(["text_field", "checkbox", "radio"])
    return say.step(category, say.phrase(category, say.written(thing.name), plain=True))


def only_in_prose(scene: Scene, say: Sentences, _: Thing) -> str | None:
    """A button or a field, where those words are only part of a sentence."""
    prose = [thing.name.split() for thing in scene.things if thing.category == "text" and thing.name.count(" ") > 5]
    if not prose:
        return None
    words = say.rng.choice(prose)
    start = say.rng.randrange(len(words))
    name = key(" ".join(words[start : start + say.rng.randint(1, 2)]))
    named = {word for control in scene.controls for word in key(control.name).split()}
    if len(name) < 4 or set(name.split()) & (named | FILLERS):
        return None
    category = say.rng.choice(["button", "button", "text_field", "checkbox", "tab", "list"])
    return say.step(category, f"the {say.written(name.capitalize())} {PLAIN_NOUNS[category]}")
