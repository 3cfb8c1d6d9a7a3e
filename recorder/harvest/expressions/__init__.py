"""Writes instructions for an annotated screen. They are model-labelled: see docs/model-card.md."""

import math
import random
import re
from collections import Counter
from collections.abc import Callable, Iterator

from sic.grounding.categories import FIELDS
from sic.grounding.datasets.annotated import AnnotatedScreen
from sic.grounding.datasets.labelled import Row
from sic.grounding.training.vocabulary import random_word
from sic.recorder.harvest.expressions import absent, anchored, compared, loose, named, related
from sic.recorder.harvest.expressions.scene import Scene, Thing, key
from sic.recorder.harvest.expressions.sentences import Sentences

ROWS_PER_SCREEN, CONTEXT_ROWS, LONGEST = 72, 22, 200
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

CONTEXT_WRITERS: list[tuple[str, Writer, float]] = [
    ("relation", anchored.by_anchor, 26),
    ("relation", anchored.by_content, 30),
    ("relation", anchored.by_column, 10),
    ("relation", compared.by_landmark, 12),
    ("relation", compared.by_end, 10),
    ("relation", compared.by_size, 5),
    ("relation", related.by_neighbour, 7),
    ("relation", related.by_order, 2),
    ("absent", anchored.missing_anchor, 3),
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

    def sample(writers: list[tuple[str, Writer, float]], tries: int, pick: Callable[[], Thing], most: float) -> None:
        for kind, write, _ in rng.choices(writers, [odds for *_, odds in writers], k=tries):
            if len(rows) < most:
                add(kind, write, pick())

    def any_control() -> Thing:
        return rng.choices(scene.controls, weights)[0]

    counts = Counter(thing.category for thing in scene.controls)
    weights = [counts[thing.category] ** -0.5 for thing in scene.controls]
    wanted = min(ROWS_PER_SCREEN, 6 * len(scene.controls))
    sample(WRITERS, wanted * 6, any_control, wanted)
    sample(LOOSE_WRITERS, wanted // 3, any_control, math.inf)
    say.wordy = True
    fields = [thing for thing in scene.controls if thing.category in FIELDS]
    sample(WORDY_WRITERS, min(3 * len(fields), 9), lambda: rng.choice(fields), math.inf)
    say.wordy, say.vague = False, True
    weights = [
        weight * (3 if len(scene.twins(t)) > 1 else 1) for weight, t in zip(weights, scene.controls, strict=True)
    ]
    sample(CONTEXT_WRITERS, wanted * 3 // 2, any_control, len(rows) + CONTEXT_ROWS)
    rows |= {row.instruction: row for row in _logos(scene, say, image)}
    sample([("absent", absent.only_in_prose, 1)], min(wanted, 3), any_control, math.inf)
    rows |= {row.instruction: row for row in _words_in_prose(scene, say, image)}
    for thing in scene.controls if every_control else []:
        any(add(kind, write, thing) for kind, write, _ in WRITERS if kind in ("label", "icon", "relation"))
    return [row for row in rows.values() if len(row.instruction) < LONGEST]


def _plain_targets(scene: Scene, say: Sentences, image: str) -> Iterator[Row]:
    texts = [t for t in scene.things if t.category == "text" and t.item.name_shown and scene.shows_once(t.name)]
    texts = [t for t in texts if scene.identities.count(key(t.name)) == 1]
    for thing in say.rng.sample(texts, min(len(texts), 2)):
        sentence = say.step("text", say.phrase("text", say.written(thing.name)))
        yield Row(image=image, instruction=sentence, bbox=thing.item.box, category="text", kind="label")
    for pictures, phrase in ((scene.logos, "the logo"), (scene.images, f"the {say.noun('image')}")):
        if len(pictures) == 1:
            sentence = say.step("image", phrase)
            yield Row(image=image, instruction=sentence, bbox=pictures[0].box, category="image", kind="icon")


def _logos(scene: Scene, say: Sentences, image: str) -> Iterator[Row]:
    """A picture that leads a page's header is its logo, whatever its markup calls it."""
    width, height = scene.screen.size
    leading = [item for item in scene.images if item.box[3] < height * 0.25 and item.box[2] < width * 0.4]
    if len(logos := scene.logos or [item for item in leading if item.landmark == "header"]) == 1:
        for look in (random_word(say.rng), say.rng.choice(["site", "company", "main", "brand"])):
            sentence = say.step("image", f"the {look} {say.rng.choice(['logo', 'logo', 'logo', 'brand mark'])}")
            yield Row(image=image, instruction=sentence, bbox=logos[0].box, category="image", kind="icon")


def _words_in_prose(scene: Scene, say: Sentences, image: str) -> Iterator[Row]:
    """Many links look like the sentence around them, so any of its words may be one."""
    prose = [t.item for t in scene.things if t.category == "text" and t.item.name_shown and t.name.count(" ") > 2]
    for line in say.rng.sample(prose, min(len(prose), 4)):
        words = list(re.finditer(r"\S+", line.name))
        first = say.rng.randrange(len(words))
        start, end = words[first].start(), words[min(first + say.rng.randint(0, 2), len(words) - 1)].end()
        name = line.name[start:end].strip(".,:;")
        wanted = set(key(name).split()) - named.FILLERS
        if len(name) > 6 and wanted and '"' not in name and sum(wanted <= other for other in scene.line_words) == 1:
            # The DOM gave only the line's box, so the letters are taken to be evenly spread.
            x1, y1, x2, y2 = line.box
            left, right = (round(x1 + (x2 - x1) * at / len(line.name), 1) for at in (start, end))
            noun = say.rng.choice(["link", "link", "link", "text", ""])
            sentence = say.step("link", f"the {say.written(name)} {noun}" if noun else f'"{name}"')
            yield Row(image=image, instruction=sentence, bbox=(left, y1, right, y2), category="text", kind="label")
