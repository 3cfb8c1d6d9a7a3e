"""Instructions in which a row, a section, a neighbour, a place or a look decides."""

import colorsys
from collections.abc import Callable

import numpy as np

from sic.grounding.categories import FIELDS, TOGGLES
from sic.recorder.harvest.expressions.named import called
from sic.recorder.harvest.expressions.scene import Scene, Thing, key
from sic.recorder.harvest.expressions.sentences import ORDINALS, PLACES, ROW_LINKS, SECTION_LINKS, SIDES, Sentences

OPPOSITE = {"left": "right", "right": "left", "above": "below", "below": "above"}
ROW_JOINTS, ROW_NOUNS = ["in", "of", "for", "on"], ["row", "row", "item", "entry", "line", "result"]
HUES = [
    (0.04, "red"),
    (0.11, "orange"),
    (0.18, "yellow"),
    (0.45, "green"),
    (0.52, "teal"),
    (0.69, "blue"),
    (0.8, "purple"),
    (0.94, "pink"),
    (1, "red"),
]


def _alone(thing: Thing, peers: list[Thing], trait: Callable[[Thing], object]) -> bool:
    return sum(trait(peer) == trait(thing) for peer in peers) == 1


def row_key(scene: Scene, say: Sentences, thing: Thing) -> str | None:
    keys = [cell for cell in thing.item.row if scene.shows_once(cell) and key(cell) != key(thing.name)]
    return (keys[0] if say.chance(0.8) else say.rng.choice(keys)) if keys else None


def in_row(scene: Scene, say: Sentences, thing: Thing, anchor: str | None = None) -> str | None:
    anchor = anchor or row_key(scene, say, thing)
    if not anchor or (thing.category == "icon" and not thing.concept):
        return None
    item, category = thing.item, thing.category
    mates = [c for c in scene.of_category(thing) if c.item.row == item.row]
    name = called(scene, say, thing)
    if len(scene.twins(thing)) == 1 or not name:
        name = say.written(item.column) if scene.shows(item.column) and (len(mates) > 1 or say.chance(0.6)) else ""
        if len(mates) > 1 and not (name and _alone(thing, mates, lambda t: t.item.column)):
            return None
    anchor = say.written(anchor)
    if say.chance(0.3):
        first = next((c.item.column for c in scene.controls if c.item.row == item.row and c.item.column), "")
        kind = say.rng.choice([first.lower() or "item", "order", "user", "item", "product", "file", "record"])
        anchor = f"{kind} {anchor}" if any(map(str.isdigit, anchor)) or say.chance(0.3) else anchor
    if say.chance(0.25):
        if category in TOGGLES and not name:
            return say.step(category, say.rng.choice(["{}", "the {} row", "the row for {}"]).format(anchor))
        if thing.concept:
            return say.finish(f"{thing.concept.functions[0].split()[0]} {anchor}")
        if key(thing.name) and name and category not in FIELDS + TOGGLES:
            return say.finish(f"{name} {anchor}")
    phrase, link = say.phrase(category, name), say.rng.choice(ROW_LINKS).format(anchor)
    if say.chance(0.1):
        return say.step(category, f"{anchor}'s {name} {say.noun(category)}")
    if say.chance(0.08):
        return f"{link}, {say.step(category, phrase).lower()}"
    return say.step(category, f"{phrase} {link}")


def in_section(scene: Scene, say: Sentences, thing: Thing) -> str | None:
    section, category = thing.item.section.strip(" :*"), thing.category
    name = called(scene, say, thing)
    peers = scene.twins(thing) if name else scene.of_category(thing)
    if not scene.shows_once(section) or key(section) == key(thing.name):
        return None
    if not _alone(thing, peers, lambda t: t.item.section):
        return None
    section = say.written(section)
    if category == "radio" and say.chance(0.5):
        forms = [
            "set {s} to {n}",
            "choose {n} for {s}",
            "answer {n} to {s}",
            "select {n} as the {s}",
            "for {s}, pick {n}",
            "{s}: {n}",
            "pick the {n} {s}",
        ]
        return say.finish(say.rng.choice(forms).format(s=section, n=name))
    if say.chance(0.15):
        return say.step(category, say.phrase(category, name, before=section))
    return say.step(category, f"{say.phrase(category, name)} {say.rng.choice(SECTION_LINKS).format(section)}")


def by_neighbour(scene: Scene, say: Sentences, thing: Thing) -> str | None:
    side = say.rng.choice(["left", "right", "right", "above", "below", "below"])
    distances = scene.geometry.distances(OPPOSITE[side])[thing.index]
    anchor = scene.things[int(distances.argmin())]
    if distances.min() > (25 if side in ("left", "right") else 4) or len(anchor.name) > 40:
        return None
    if not (scene.shows_once(anchor.name) or (anchor.concept and len(scene.twins(anchor)) == 1)):
        return None
    name = called(scene, say, thing) if len(scene.twins(thing)) > 1 or say.chance(0.25) else ""
    peers = scene.twins(thing) if name else scene.of_category(thing)
    link = say.rng.choice(SIDES[side])
    sides = ("left", "right") if link.startswith(("next", "beside")) else (side,)
    outward = np.minimum.reduce([scene.geometry.distances(way)[anchor.index] for way in sides])
    if any(outward[peer.index] < outward[thing.index] + 1 for peer in peers if peer is not thing):
        return None
    landmark = called(scene, say, anchor)
    if anchor.category != "text":
        landmark = say.phrase(anchor.category, landmark)
    return say.step(thing.category, f"{say.phrase(thing.category, name, plain=not name)} {link.format(landmark)}")


def by_order(scene: Scene, say: Sentences, thing: Thing) -> str | None:
    g, item, category = scene.geometry, thing.item, thing.category
    name, after, peers = called(scene, say, thing), "", scene.twins(thing)
    if len(peers) < 2 or not name:
        name, peers = "", scene.of_category(thing)
        if scene.shows_once(item.column):
            peers = [peer for peer in peers if peer.item.column == item.column]
            name = say.written(item.column)
            if say.chance(0.4):
                name, after = "", say.rng.choice([f"in the {name} column", f"under {name}"])
        elif scene.shows_once(item.section.strip(" :*")) and say.chance(0.6):
            peers = [peer for peer in peers if peer.item.section == item.section]
            after = say.rng.choice(SECTION_LINKS).format(say.written(item.section.strip(" :*")))
        elif places := sorted(scene.places(thing) & {"top", "left", "dialog"}):
            peers = [peer for peer in peers if places[0] in scene.places(peer)]
            after = say.rng.choice(PLACES[places[0]])
        elif item.row and category == "link":
            peers = [p for p in peers if p.item.row and g.indent[thing.index, p.index] < 0.3]
            after = say.rng.choice(["in the list", "in the results", "in the table"])
    across = all(g.same_row[thing.index, peer.index] for peer in peers)
    down = sum(g.same_row[a.index, b.index] for a in peers for b in peers) == len(peers)
    if len(peers) < 2 or not (across or down) or (name and category == "icon" and not thing.concept):
        return None
    if category == "checkbox" and down and item.row and not name and say.chance(0.7):
        after = "row"
        peers = [peer for peer in peers if peer.item.row != [] and not _is_heading_row(scene, peer)]
    if thing not in peers:
        return None
    peers.sort(key=lambda peer: (g.x if across else g.y)[peer.index])
    rank = peers.index(thing)
    words = [*ORDINALS[rank], ORDINALS[rank][0]] * 2 if rank < len(ORDINALS) else []
    first, last = (
        (["leftmost", "left"], ["rightmost", "right"])
        if across
        else (["top", "topmost", "upper"], ["bottom", "lowest", "lower"])
    )
    words += first * (rank == 0) + [*last, "last", "last", "last", "last", "final"] * (rank == len(peers) - 1)
    if not words:
        return None
    word = say.rng.choice(words)
    if after == "row" or (down and item.row and name and not after and say.chance(0.4)):
        return say.step(
            category,
            f"{say.phrase(category, name)} {say.rng.choice(ROW_JOINTS)} the {word} {say.rng.choice(ROW_NOUNS)}",
        )
    if after and not name and category in ("link", "tab", "radio") and say.chance(0.5):
        return say.step(category, f"the {word} {say.rng.choice(['item', 'entry', 'option', 'result', 'one'])} {after}")
    return say.step(category, f"{say.phrase(category, name, before=word, plain=not name)} {after}")


def _is_heading_row(scene: Scene, thing: Thing) -> bool:
    return any(c.item.column and c.item.column in thing.item.row for c in scene.controls)


def select_all(scene: Scene, say: Sentences, thing: Thing) -> str | None:
    if thing.category != "checkbox" or thing.name or not _is_heading_row(scene, thing):
        return None
    return say.finish(say.rng.choice([
        "select all rows", "tick the checkbox in the table header", "check the select all box",
        "select every item in the table", "click the header checkbox", "select all",
    ]))  # fmt: skip


def by_place(scene: Scene, say: Sentences, thing: Thing) -> str | None:
    place = say.rng.choice(sorted(scene.places(thing)))
    name = called(scene, say, thing) if say.chance(0.85) else ""
    peers = scene.twins(thing) if name else scene.of_category(thing)
    if sum(place in scene.places(peer) for peer in peers) > 1:
        return None
    return say.step(
        thing.category, f"{say.phrase(thing.category, name, plain=not name)} {say.rng.choice(PLACES[place])}"
    )


def _colour(thing: Thing) -> str | None:
    if not thing.item.colour:
        return None
    hue, saturation, value = colorsys.rgb_to_hsv(*(part / 255 for part in thing.item.colour))
    return next(name for limit, name in HUES if hue <= limit) if saturation > 0.45 and value > 0.4 else None


def by_look(scene: Scene, say: Sentences, thing: Thing) -> str | None:
    name = called(scene, say, thing) if say.chance(0.4) else ""
    peers = scene.twins(thing) if name else scene.of_category(thing)
    if thing.category == "button" and (colour := _colour(thing)) and _alone(thing, peers, _colour):
        look = colour
    elif thing.category in TOGGLES and _alone(thing, peers, lambda t: t.item.checked):
        look = say.rng.choice(
            ["checked", "ticked", "selected"] if thing.item.checked else ["unchecked", "unticked", "empty"]
        )
    elif peers == [thing] and not name:
        look = ""
    else:
        return None
    return say.step(thing.category, say.phrase(thing.category, name, before=look, plain=True))
