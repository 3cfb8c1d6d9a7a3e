"""Words to make pages and instructions from: the phrase bank, and plain English."""

import random
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from huggingface_hub import hf_hub_download

# Pages of the training split never use these kinds of application.
HELD_OUT_DOMAINS = ("marketing", "school", "restaurant", "devices")


@dataclass(frozen=True)
class Entry:
    """A line of the bank: `kind | label | synonyms | goals | extra`."""

    domain: str
    section: str
    kind: str
    label: str
    synonyms: tuple[str, ...]
    goals: tuple[str, ...]
    extra: tuple[str, ...]
    """Sample values of a field, options of a list, or the question that a radio answers."""


@cache
def bank() -> list[Entry]:
    entries = []
    for path in sorted(Path(__file__).with_name("phrases").glob("*.txt")):
        section = ""
        for line in filter(None, path.read_text(encoding="utf-8").splitlines()):
            if line.startswith("# "):
                section = line[2:]
                continue
            kind, label, *lists = line.split(" | ")
            entries.append(Entry(path.stem, section, kind, label, *(tuple(x.split("; ")) for x in lists)))
    return entries


@cache
def _words() -> list[str]:
    """The text encoder's whole words, commonest first."""
    vocabulary = Path(hf_hub_download("Xenova/all-MiniLM-L6-v2", "vocab.txt"))
    return re.findall(r"^[a-z]{2,}$", vocabulary.read_text(encoding="utf-8"), re.MULTILINE)


def random_word(rng: random.Random, rarity: float = 0.4) -> str:
    return _words()[int(rng.random() ** (1 / rarity) * len(_words()))]
