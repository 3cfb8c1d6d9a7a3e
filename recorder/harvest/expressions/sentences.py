"""The ways that people word a step, given what it is about."""

import random
import tomllib
from pathlib import Path

from sic.grounding.training.vocabulary import bank, random_word

_FRAMES = tomllib.loads(Path(__file__).with_name("frames.toml").read_text(encoding="utf-8"))
OPENINGS: list[str] = _FRAMES["openings"]
ENDINGS: list[str] = _FRAMES["endings"]
THINGS: list[str] = _FRAMES["things"]
ROW_LINKS: list[str] = _FRAMES["row_links"]
SECTION_LINKS: list[str] = _FRAMES["section_links"]
ORDINALS: list[list[str]] = _FRAMES["ordinals"]
NOUNS: dict[str, list[str]] = _FRAMES["nouns"]
VERBS: dict[str, list[str]] = _FRAMES["verbs"]
SIDES: dict[str, list[str]] = _FRAMES["sides"]
PLACES: dict[str, list[str]] = _FRAMES["places"]
SHAPES: dict[str, dict[str, list[str]]] = _FRAMES["shapes"]
VAGUE_NOUNS = ["one", "item", "element", "entry", "option", "control", "thing"]
# Nouns that leave no doubt about the category.
PLAIN_NOUNS = {category: nouns[0] for category, nouns in NOUNS.items()}


class Sentences:
    def __init__(self, rng: random.Random, shown_texts: list[str]) -> None:
        self.rng, self._shown = rng, shown_texts
        self.wordy = False
        """Whether values are phrases, like real options and messages."""
        self.vague = False
        """Whether a control may be called by any noun, as one is by what it stands for."""

    def chance(self, odds: float) -> bool:
        return self.rng.random() < odds

    def written(self, name: str, quotable: bool = True) -> str:
        """A name as someone might type it."""
        if quotable and self.chance(0.2):
            return self.rng.choice(['"{}"', '"{}"', "'{}'"]).format(name)
        if name.isupper() and self.chance(0.6):
            name = name.capitalize()
        if self.chance(0.04):
            name = self._misspelt(name)
        return name.lower() if self.chance(0.4) else name

    def _misspelt(self, name: str) -> str:
        at = self.rng.randrange(len(name))
        if len(name) < 6 or not name[at : at + 2].isalpha():
            return name
        pair = name[at : at + 2]
        slip = self.rng.choice([pair[::-1], pair[1:], pair[0] + pair])
        return self.rng.choice([name[:at] + slip + name[at + 2 :], name + "s", name.replace(" ", "", 1)])

    def noun(self, category: str, plain: bool = False) -> str:
        if self.vague and category in ("button", "link", "tab") and self.chance(0.2):
            return self.rng.choice([self.rng.choice(VAGUE_NOUNS), self.rng.choice(THINGS), random_word(self.rng)])
        if plain:
            return PLAIN_NOUNS[category]
        # People are loose about what is a button, a link or a tab.
        if category in ("button", "link", "tab") and self.chance(0.08):
            category = self.rng.choice(["button", "link"])
        return self.rng.choice(NOUNS[category])

    def phrase(self, category: str, name: str, before: str = "", plain: bool = False) -> str:
        """Such as: the second "Edit" button."""
        noun = self.noun(category, plain)
        if not name:
            return f"the {before} {noun}"
        forms = ["the {b} {n} {t}"] * 8 + ["{b} {n} {t}"] * 2
        forms += [
            self.rng.choice(
                [
                    "the {b} {t} labelled {n}",
                    "the {b} {t} named {n}",
                    "the {b} {t} that says {n}",
                    "the {b} {t} for {n}",
                    "the {b} {t} {n}",
                    "the {b} {t} called {n}",
                ]
            )
        ]
        if not plain:
            forms += ["the {b} {n}"] * 2 + ["{n}"] * 7 * (not before)
        return self.rng.choice(forms).format(b=before, n=name, t=noun)

    def step(self, category: str, phrase: str) -> str:
        verb = self.rng.choice(VERBS[category])
        return self.finish(verb.format(phrase, v=self.value(), o=self.value(shown=0.05)))

    def value(self, shown: float = 0.2) -> str:
        rng = self.rng
        text = rng.choice([
            random_word(rng), random_word(rng, 1).title(), str(rng.randrange(10 ** rng.randint(1, 5))),
            f"{random_word(rng)} {random_word(rng)}", f"{random_word(rng)}@example.com",
        ])  # fmt: skip
        if self.wordy:
            entry = rng.choice(bank())
            text = rng.choice([entry.label, entry.label.title(), rng.choice(entry.extra), entry.goals[0].capitalize()])
            text = text.replace("{value}", "it").replace('"', "") if text != "-" else entry.label
        if self._shown and self.chance(shown):
            text = rng.choice(self._shown)
        return f'"{text}"' if self.chance(0.35) else text

    def aside(self) -> str:
        """Words that people add though they point at nothing on the screen."""
        thing = self.rng.choice([*THINGS, *(random_word(self.rng) for _ in range(8))])
        link = self.rng.choice(["for", "of", "in", "on", "from"])
        return f"{link} {self.rng.choice(['this', 'this', 'the current', 'my', 'the'])} {thing}"

    def finish(self, sentence: str) -> str:
        if self.chance(0.12) and not sentence.startswith(("the ", "I ", "I'", "where", "what", "how")):
            sentence = self.rng.choice(OPENINGS) + sentence
        if self.chance(0.04):
            sentence += self.rng.choice(ENDINGS)
        elif self.chance(0.03):
            sentence += f" {self.aside()}"
        sentence = " ".join(sentence.split())
        return sentence[0].upper() + sentence[1:] + "." * self.chance(0.4) if self.chance(0.25) else sentence
