"""Instructions that pick one of several alike by a few words of something near it, as people do."""

import numpy as np

from sic.grounding.categories import FIELDS, TOGGLES
from sic.grounding.methods.direct.features import TEXT_SHAPES
from sic.grounding.training.vocabulary import random_word
from sic.recorder.harvest.expressions.named import FILLERS, called
from sic.recorder.harvest.expressions.scene import Scene, Thing, key
from sic.recorder.harvest.expressions.sentences import SHAPES, Sentences

JOINTS = ["for", "for", "for", "of", "in", "on", "about", "from", "by", "near", "with", "at", "that goes with"]
JOINTS_BY_SIDE = {"row": ["next to", "beside", "alongside"], "above": ["under", "below", "after", "inside"]}
HOLDERS = ["section", "card", "item", "entry", "part", "block", "area", "one", "panel", "box", "group", "setting"]
REACH_ABOVE = 7


def mention(scene: Scene, say: Sentences, text: str) -> str | None:
    """The text, or some of its words, where no other line has them all."""
    words = text.strip(" :*?.").split()
    if len(words) > 7 or (len(words) > 1 and say.chance(0.12 * len(words))):
        start = say.rng.randrange(len(words))
        words = words[start : start + say.rng.randint(1, 4)]
        words = [word for word in words if len(words) < 3 or say.chance(0.85)]
    while words and words[-1].lower() in FILLERS:
        words.pop()
    part = " ".join(words).strip(",:;.-")
    wanted = set(key(part).split()) - FILLERS
    is_unique = len(part) > 2 and wanted and sum(wanted <= line for line in scene.line_words) == 1
    return say.written(part) if is_unique and '"' not in part else None


def _anchors(scene: Scene, thing: Thing, peers: list[Thing]) -> list[tuple[str, str]]:
    """Texts that go with this one of the peers, each with the side that it is on."""
    g, item, others = scene.geometry, thing.item, [peer for peer in peers if peer is not thing]
    found = []
    if item.section and all(other.item.section != item.section for other in others):
        found += [(item.section, "above")] * 2
    if item.row and all(other.item.row != item.row for other in others):
        found += [(cell, "") for cell in [item.row[0], *item.row[:3]]]
    indices = [other.index for other in others]
    for side, way, reach in (("row", "left", 40), ("row", "right", 6), ("above", "above", REACH_ABOVE)):
        gaps = g.distances(way)[thing.index]
        anchor = int(gaps.argmin())
        away = np.abs(g.y - g.y[anchor]) + np.abs(g.x - g.x[anchor]) / 8
        rivals = [i for i in indices if g.y[i] > g.y[anchor] - 0.5]
        if gaps[anchor] < reach and all(away[i] > away[thing.index] * 1.5 + 0.5 for i in rivals):
            found.append((scene.things[anchor].name, side))
    return [(text, side) for text, side in found if key(text) and key(text) != key(thing.name)]


def _pointing(scene: Scene, say: Sentences, thing: Thing, peers: list[Thing], absent: bool) -> tuple[str, str] | None:
    """A mention, alone and as a clause."""
    if not (anchors := _anchors(scene, thing, peers)):
        return None
    text, side = say.rng.choice(anchors)
    words = mention(scene, say, text)
    if absent:
        words = " ".join(random_word(say.rng, 1) for _ in range(say.rng.randint(1, 2)))
        words = None if scene.words & set(words.split()) else say.written(words.title())
    if not words:
        return None
    holder = say.rng.choice([*HOLDERS, *(random_word(say.rng) for _ in range(8))])
    whole = say.rng.choice([words, words, words, f"the {words}", f"the {words} {holder}"])
    return words, f"{say.rng.choice(JOINTS + JOINTS_BY_SIDE.get(side, []) * 2)} {whole}"


def by_anchor(scene: Scene, say: Sentences, thing: Thing, absent: bool = False) -> str | None:
    category, name, twins = thing.category, called(scene, say, thing), scene.twins(thing)
    if (category == "icon" and not thing.concept) or (len(twins) < 2 and (absent or say.chance(0.75))):
        return None
    if not (pointing := _pointing(scene, say, thing, twins, absent)):
        return None
    (words, clause), phrase = pointing, say.phrase(category, name)
    forms = [say.step(category, f"{phrase} {clause}")] * 5
    forms += [f"{clause}, {say.step(category, phrase)}", say.step(category, say.phrase(category, name, before=words))]
    if name and category not in FIELDS and not thing.concept:
        opening = say.rng.choice(["say", "reply", "answer", "put", "give"]) if category in TOGGLES else ""
        shorter = [f"{opening} {name} {clause}", f"{name} {words}", f"{name} the {words}", f"{name}, {words}"]
        forms += [say.finish(form) for form in [*shorter, f"{words} - {name}", f"{opening} {name} to {words}"]]
    return say.rng.choice(forms)


def missing_anchor(scene: Scene, say: Sentences, thing: Thing) -> str | None:
    return by_anchor(scene, say, thing, absent=True)


def by_content(scene: Scene, say: Sentences, thing: Thing) -> str | None:
    """A telephone number, an address or a date, called by what it is."""
    shape = next((shape for shape, form in TEXT_SHAPES.items() if form.search(thing.name)), None)
    if not shape or thing.category in FIELDS + TOGGLES:
        return None
    peers = [other for other in scene.things if TEXT_SHAPES[shape].search(other.name)]
    pointing = _pointing(scene, say, thing, peers, absent=False) if len(peers) > 1 or say.chance(0.3) else ("", "")
    if not pointing:
        return None
    (words, clause), noun, verbs = pointing, say.rng.choice(SHAPES[shape]["nouns"]), SHAPES[shape]["verbs"]
    if verbs and say.chance(0.4):
        whom = say.rng.choice(["them", f"the {random_word(say.rng)}", f"this {random_word(say.rng)}"])
        return say.finish(f"{say.rng.choice(verbs)} {words or whom}")
    return say.step("link", say.rng.choice([f"the {noun} {clause}", f"the {noun} {clause}", f"the {words} {noun}"]))


def by_column(scene: Scene, say: Sentences, thing: Thing) -> str | None:
    column, category = thing.item.column, thing.category
    if not scene.shows(column) or (thing.name and category not in FIELDS):
        return None
    peers = [peer for peer in scene.of_category(thing) if peer.item.column == column]
    pointing = _pointing(scene, say, thing, peers, absent=False) if len(peers) > 1 else ("", "")
    if not pointing:
        return None
    heading = say.written(column)
    place = say.rng.choice(["in the {} column", "under {}", "below the {} header", "for {}", "in column {}"])
    forms = [f"{say.phrase(category, '')} {place.format(heading)}", say.phrase(category, heading), f"the {heading}"]
    return say.step(category, f"{say.rng.choice(forms)} {pointing[1]}")
