"""Writes instructions for an annotated screen. They are model-labelled: see docs/model-card.md."""

import random
from collections import Counter
from collections.abc import Callable, Iterator

from sic.grounding.annotated import AnnotatedScreen
from sic.grounding.categories import FIELDS
from sic.grounding.labelled import Row
from sic.recorder.expressions import absent, loose, named, related
from sic.recorder.expressions.scene import Scene, Thing, key
from sic.recorder.expressions.sentences import Sentences

ROWS_PER_SCREEN, LONGEST = 72, 200
Writer = Callable[[Scene, Sentences, Thing], str | None]


def _ambiguous(scene: Scene, say: Sentences, thing: Thing) -> str | None:
    twins = scene.twins(thing)
    name = named.called(scene, say, thing)
    # Two of them may be the lines of one wrapped link.
    if not name or len(twins) < 2 + (thing.category == "link") or {t.category for t in twins} != {thing.category}:
        return None
    return say.step(thing.category, say.phrase(thing.category, name))


# Each with its kind, and how often it is tried. Many tries come to nothing.
WRITERS: list[tuple[str, Writer, float]] = [
    ("label", named.by_label, 30),
    ("paraphrase", named.by_meaning, 32),
    ("icon", named.by_icon, 50),
    ("relation", related.in_row, 30),
    ("relation", related.in_section, 8),
    ("relation", related.by_neighbour, 12),
    ("relation", related.by_order, 11),
    ("relation", related.by_place, 4),
    ("relation", related.by_look, 5),
    ("relation", related.select_all, 12),
    ("absent", absent.unrelated, 6),
    ("absent", absent.missing_icon, 1.2),
    ("absent", absent.near_name, 7),
    ("absent", absent.near_row, 6),
    ("absent", absent.past_the_end, 2),
    ("absent", absent.wrong_kind, 1),
    ("ambiguous", _ambiguous, 7),
]

LOOSE_WRITERS: list[tuple[str, Writer, float]] = [
    ("label", loose.present, 14),
    ("absent", loose.missing, 5),
    ("absent", loose.longer_name, 2),
    ("absent", loose.other_answer, 4),
]

WORDY_WRITERS: list[tuple[str, Writer, float]] = [
    ("label", named.by_label, 4),
    ("label", loose.present, 4),
    ("paraphrase", named.by_meaning, 3),
    ("relation", related.in_row, 2),
    ("absent", loose.missing, 1),
]


def write_rows(screen: AnnotatedScreen, image: str, every_control: bool = False) -> list[Row]:
    """A sample of instructions, and if asked one for each control. A screen always gets the same."""
    scene = Scene(screen)
    rng = random.Random(screen.model_dump_json())
    say = Sentences(rng, [line for line in scene.lines if len(line) < 25 and '"' not in line])
    rows = {row.instruction: row for row in _plain_targets(scene, say, image)}

    def add(kind: str, write: Writer, thing: Thing) -> bool:
        if sentence := write(scene, say, thing):
            rows[sentence] = Row.model_construct(
                image=image,
                instruction=sentence,
                bbox=None if kind in ("absent", "ambiguous") else thing.item.box,
                category=None if kind == "absent" else thing.category,
                kind=kind,
                equals=[twin.item.box for twin in scene.twins(thing)] if kind == "ambiguous" else [],
            )
        return bool(sentence)

    counts = Counter(thing.category for thing in scene.controls)
    weights = [counts[thing.category] ** -0.5 for thing in scene.controls]
    wanted = min(ROWS_PER_SCREEN, 6 * len(scene.controls))
    for kind, write, _ in rng.choices(WRITERS, [odds for *_, odds in WRITERS], k=wanted * 6):
        if len(rows) < wanted:
            add(kind, write, rng.choices(scene.controls, weights)[0])
    for kind, write, _ in rng.choices(LOOSE_WRITERS, [odds for *_, odds in LOOSE_WRITERS], k=wanted // 3):
        add(kind, write, rng.choices(scene.controls, weights)[0])
    say.wordy = True
    fields = [thing for thing in scene.controls if thing.category in FIELDS]
    for kind, write, _ in rng.choices(WORDY_WRITERS, [odds for *_, odds in WORDY_WRITERS], k=min(3 * len(fields), 9)):
        add(kind, write, rng.choice(fields))
    for thing in scene.controls if every_control else []:
        any(add(kind, write, thing) for kind, write, _ in WRITERS if kind in ("label", "icon", "relation"))
    return [row for row in rows.values() if len(row.instruction) < LONGEST]


def _plain_targets(scene: Scene, say: Sentences, image: str) -> Iterator[Row]:
    texts = [t for t in scene.things if t.category == "text" and t.item.name_shown and scene.shows_once(t.name)]
    texts = [t for t in texts if scene.identities.count(key(t.name)) == 1]
    for thing in say.rng.sample(texts, min(len(texts), 2)):
        sentence = say.step("text", say.phrase("text", say.written(thing.name)))
        yield Row(image=image, instruction=sentence, bbox=thing.item.box, category="text", kind="label")
    logos = [item for item in scene.images if "logo" in item.name.lower()]
    for pictures, phrase in ((logos, "the logo"), (scene.images, f"the {say.noun('image')}")):
        if len(pictures) == 1:
            sentence = say.step("image", phrase)
            yield Row(image=image, instruction=sentence, bbox=pictures[0].box, category="image", kind="icon")
