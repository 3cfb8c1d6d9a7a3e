"""Labelled sets as SICdirect trains on them: what perception sees, and which element is meant."""

import hashlib
import pickle
import random
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from rich.progress import track

from sic.grounding.boxes import Box, Floats, pairwise_iou, stack
from sic.grounding.categories import REGIONS
from sic.grounding.datasets.labelled import Row, rows_by_image
from sic.grounding.encoder import TextEncoder
from sic.grounding.grounder import Grounder
from sic.grounding.language.instruction import Instruction
from sic.grounding.language.words import words_of
from sic.grounding.methods.direct.features import EMBEDDED_WORDS
from sic.grounding.methods.direct.matching import prompt_words
from sic.grounding.screen import Screen

PERCEPTION_FILES = ("detector.onnx", "reader.onnx", "icons.onnx")


@dataclass(frozen=True)
class Example:
    screen: Screen
    rows: list[Row]
    queries: list[str]


def load_examples(sets: list[Path], grounder: Grounder, cache: Path, most: int | None = None) -> list[Example]:
    """Perceives every image and embeds every text. Both are kept in `cache` as they are done."""
    grouped = [pair for labels in sets for pair in rows_by_image(labels).items()]
    if most and len(grouped) > most:
        grouped = random.Random(0).sample(grouped, most)
    models = "".join(grounder.bundle.manifest.files[name] for name in PERCEPTION_FILES)
    examples = []
    for image, rows in track(grouped, "Reading screens"):
        data = image.read_bytes()
        stored = cache / "screens" / hashlib.sha256(models.encode() + data).hexdigest()
        screen = _read(stored) or _write(stored, grounder.screen(data))
        assert isinstance(screen, Screen)
        if screen.elements:
            examples.append(Example(screen, rows, [Instruction.parse(row.instruction).query for row in rows]))
    texts = [prompt_words(query) for example in examples for query in example.queries]
    texts += [words_of(e.text)[:EMBEDDED_WORDS] for example in examples for e in example.screen.elements]
    embed_ahead(texts, grounder.encoder, cache)
    return examples


def embed_ahead(texts: list[list[str]], encoder: TextEncoder, cache: Path, batch: int = 4000) -> None:
    wanted = {tuple(word.lower() for word in text) for text in texts if text}
    encoder.known.capacity += len(wanted)
    for shard in sorted((cache / "texts").glob("*.pickle")):
        for text, embedded in _read(shard).items():
            if text in wanted:
                wanted.remove(text)
                encoder.known.put(text, embedded)
    missing = sorted(wanted, key=lambda text: (len(text), text))
    for start in track(range(0, len(missing), batch), "Embedding texts"):
        part = missing[start : start + batch]
        shard = cache / "texts" / f"{hashlib.sha256(repr(part).encode()).hexdigest()}.pickle"
        _write(shard, dict(zip(part, encoder.embed([list(text) for text in part]), strict=True)))


def _read(path: Path) -> Any:
    return pickle.loads(path.read_bytes()) if path.exists() else None


def _write(path: Path, value: object) -> object:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    partial.write_bytes(pickle.dumps(value))
    partial.replace(path)
    return value


def overlaps(screen: Screen, boxes: Floats, wanted: list[Box], category: str | None) -> Floats:
    """For each wanted box, the IoU of each element whose centre it holds, and 0 for the others."""
    truth = stack(wanted)
    centres = (boxes[:, :2] + boxes[:, 2:]) / 2
    hits = ((centres >= truth[:, None, :2]) & (centres <= truth[:, None, 2:])).all(2)
    eligible = [e.category not in REGIONS or e.category == category for e in screen.elements]
    return np.asarray((pairwise_iou(truth, boxes) + 1e-3) * hits * eligible, np.float32)
