"""Instructions that pick one of several alike by how it compares: its part of the page, rank or size."""

import numpy as np

from sic.recorder.harvest.expressions.named import called
from sic.recorder.harvest.expressions.scene import Scene, Thing
from sic.recorder.harvest.expressions.sentences import ORDINALS, PLACES, Sentences

# For each end of the screen: the axis, the direction that leads to it, and what the nearest one is called.
ENDS = {
    "top": ("y", -1, ["upper", "top", "higher", "topmost"]),
    "bottom": ("y", 1, ["lower", "bottom", "lowest"]),
    "left": ("x", -1, ["left", "left-hand", "leftmost"]),
    "right": ("x", 1, ["right", "right-hand", "rightmost"]),
}


def _named_twins(scene: Scene, say: Sentences, thing: Thing) -> tuple[str, list[Thing]]:
    """Its name, and the others of that name. None of them where it cannot be named."""
    name = called(scene, say, thing) if thing.category != "icon" or thing.concept else ""
    return name, [twin for twin in scene.twins(thing) if twin is not thing and name]


def by_landmark(scene: Scene, say: Sentences, thing: Thing) -> str | None:
    landmark, (name, others) = thing.item.landmark, _named_twins(scene, say, thing)
    if not (name and landmark.replace(" ", "").isalpha() and len(landmark) < 25) or (not others and say.chance(0.8)):
        return None
    if any(other.item.landmark == landmark for other in others):
        return None
    forms = [f"{say.phrase(thing.category, name)} in the {landmark}"] * 3 + [f"the {landmark} {name} link"]
    return say.step(thing.category, say.rng.choice(forms))


def by_end(scene: Scene, say: Sentences, thing: Thing) -> str | None:
    """Counted from one end of the screen."""
    name, others = _named_twins(scene, say, thing)
    end = say.rng.choice(["top", *ENDS])
    axis, direction, adjectives = ENDS[end]
    places = getattr(scene.geometry, axis) * direction
    ahead = places[[other.index for other in others]] - places[thing.index]
    if not others or np.abs(ahead).min() < (1 if axis == "y" else 4) or (rank := (ahead > 0).sum()) >= len(ORDINALS):
        return None
    category, ordinal = thing.category, say.rng.choice(ORDINALS[rank])
    forms = [f"{say.phrase(category, name, before=ordinal)} from the {end}"]
    forms += [say.phrase(category, name, before=ordinal)] * (end == "top")
    if rank == 0:
        forms += [say.phrase(category, name, before=say.rng.choice(adjectives))] * 2
        forms += [f"{say.phrase(category, name)} {say.rng.choice(['nearest', 'closest to', 'towards'])} the {end}"]
        if end in scene.places(thing):
            forms += [f"{say.phrase(category, name)} {say.rng.choice(PLACES[end][:2])}"] * 2
        if scene.places(thing) & {end} and all(end not in scene.places(other) for other in others):
            forms += [f"{say.phrase(category, name)} {say.rng.choice(PLACES[end])}"] * 8
    return say.step(category, say.rng.choice(forms))


def by_size(scene: Scene, say: Sentences, thing: Thing) -> str | None:
    name, others = _named_twins(scene, say, thing)
    if not others or thing.category not in ("button", "text_field", "icon"):
        return None
    ratios = scene.geometry.width[thing.index] / scene.geometry.width[[other.index for other in others]]
    words = ["big", "large", "wide", "bigger"] * int(ratios.min() > 1.7) + ["small", "little"] * int(ratios.max() < 0.6)
    return say.step(thing.category, say.phrase(thing.category, name, before=say.rng.choice(words))) if words else None
