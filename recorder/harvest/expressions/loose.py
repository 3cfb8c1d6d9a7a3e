"""Instructions in no set form, so that a model leans on the screen and not on our own frames."""

from sic.grounding.categories import FIELDS
from sic.grounding.training.vocabulary import bank, random_word
from sic.recorder.harvest.expressions.absent import altered
from sic.recorder.harvest.expressions.named import called
from sic.recorder.harvest.expressions.scene import Scene, Thing, key
from sic.recorder.harvest.expressions.sentences import SECTION_LINKS, THINGS, Sentences

JOINTS = ["to", "for", "with", "in", "on", "of", "from", "about", "at", "by", "using", "so I can", "and"]


def _any_verb(say: Sentences) -> str:
    return say.rng.choice(say.rng.choice(bank()).goals).split()[0].lower()


def _loosely(scene: Scene, say: Sentences, thing: Thing, name: str) -> str:
    rng = say.rng
    # Added words are plain and lower case. Capitals or quotes would claim that they are on the screen.
    nouns = [
        *THINGS,
        *(random_word(rng) for _ in range(20)),
        *(w for line in scene.lines[:40] for w in key(line).split()[:1]),
    ]
    extra = " ".join(rng.sample(nouns, rng.randint(1, 2)))
    phrase, verb, joint = say.phrase(thing.category, name), _any_verb(say), rng.choice(JOINTS)
    forms = [
        f"{verb} {phrase}",
        f"{verb} the {name} {rng.choice(THINGS)}",
        f"{verb} the {extra} {joint} {name}",
        say.step(thing.category, f"{phrase} {rng.choice(['to', 'so I can', 'and'])} {verb} the {extra}"),
        say.step(thing.category, f"{phrase} {say.aside()}"),
    ]
    if thing.category == "button":
        forms += [f"{name} {joint} the {extra}", f"{name} the {extra}"]
    if thing.category in FIELDS:
        value = say.value(shown=0.1)
        forms += [
            f"{name} {value}",
            f"{name} {value}",
            f"{verb} {phrase} {joint} {value}",
            f"{verb} {value} {joint} {name}",
        ]
        forms += [
            f"{rng.choice(['in', 'for', 'under'])} {phrase} {rng.choice(['choose', 'pick', 'select', verb])} {value}"
        ] * 2
    if scene.shows_once(section := thing.item.section.strip(" :*")):
        place = say.written(section)
        forms += [f"{rng.choice(SECTION_LINKS).format(place)} {say.step(thing.category, phrase)}", f"{place} {name}"]
    return say.finish(rng.choice(forms))


def present(scene: Scene, say: Sentences, thing: Thing) -> str | None:
    if thing.category == "icon" or len(key(thing.name)) < 3 or len(scene.twins(thing)) > 1:
        return None
    return _loosely(scene, say, thing, called(scene, say, thing))


def missing(scene: Scene, say: Sentences, thing: Thing) -> str | None:
    name = altered(scene, say, thing.name) if thing.category != "icon" else None
    return name and _loosely(scene, say, thing, say.written(name))


def longer_name(scene: Scene, say: Sentences, thing: Thing) -> str | None:
    """Another control, whose name holds this one's: "Print label" where there is only "Print"."""
    if thing.category == "icon" or not 0 < len(key(thing.name).split()) < 3:
        return None
    other = say.rng.choice(bank()).label.split()
    name = say.rng.choice([f"{thing.name} {other[-1]}", f"{other[0]} {thing.name}"])
    if any(word in scene.words for word in set(key(name).split()) - set(key(thing.name).split())):
        return None
    return say.step(thing.category, say.phrase(thing.category, f'"{name}"' if say.chance(0.5) else name.title()))


def other_answer(scene: Scene, say: Sentences, thing: Thing) -> str | None:
    """The question is there, but not this answer to it."""
    question, answer = thing.item.section.strip(" :*"), say.rng.choice([e for e in bank() if e.kind == "radio"]).label
    if (
        thing.category not in ("radio", "checkbox")
        or not scene.shows(question)
        or set(key(answer).split()) & scene.words
    ):
        return None
    link = say.rng.choice([*SECTION_LINKS, "as the {}", "for {}"]).format(say.written(question))
    return say.step(thing.category, f"{say.written(answer)} {link}")
