"""What icons are called by their makers, what they look like, and what they are used for."""

from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from sic.grounding.language.words import keys_of, keys_of_code

LONGEST_NAME = 4


@dataclass(frozen=True)
class Concept:
    name: str
    icon_names: tuple[str, ...]
    looks: tuple[str, ...]
    functions: tuple[str, ...]


@cache
def written_concepts() -> list[Concept]:
    lines = Path(__file__).with_name("icons.txt").read_text(encoding="utf-8").splitlines()
    return [
        Concept(name, tuple(icons.split()), tuple(looks.split("; ")), tuple(uses.split("; ")))
        for name, icons, looks, uses in (line.split(" | ") for line in lines)
    ]


@cache
def _by_name() -> dict[tuple[str, ...], list[Concept]]:
    found: dict[tuple[str, ...], list[Concept]] = {}
    for concept in written_concepts():
        for name in {keys_of(name.rpartition(":")[2]) for name in (concept.name, *concept.icon_names)}:
            found.setdefault(name, []).append(concept)
    return found


@cache
def concept_called(name: str) -> Concept | None:
    return next((concept for concept in written_concepts() if name in (concept.name, concept.looks[0])), None)


@lru_cache(5000)
def concepts_in(code: str) -> tuple[Concept, ...]:
    """Those that a class name such as `fa-trash-can` stands for. The longest name in it counts."""
    keys = keys_of_code(code)
    for length in range(min(len(keys), LONGEST_NAME), 0, -1):
        runs = (keys[start : start + length] for start in range(len(keys) - length + 1))
        if found := [concept for run in runs for concept in _by_name().get(run, [])]:
            return tuple(found)
    return ()
