"""The ways that people word a step, given what it is about."""

import random

from sic.grounding.training.vocabulary import random_word

NOUNS = {
    "button": ["button"] * 6 + ["btn", "control", "option", "action"],
    "link": ["link"] * 6 + ["hyperlink", "page", "entry", "item"],
    "tab": ["tab"] * 4 + ["link", "menu", "menu item", "section", "page", "item", "entry", "option", "menu entry", "nav link", "view"],
    "text_field": ["field"] * 5 + ["box", "box", "input", "input", "text box", "textbox", "text field", "input field", "input box"],
    "text_area": ["text area", "textarea", "box", "box", "field", "field", "text box", "area", "editor"],
    "checkbox": ["checkbox"] * 5 + ["box", "box", "check box", "option", "toggle", "switch", "tick box", "setting", "filter"],
    "radio": ["radio button"] * 3 + ["radio", "option", "option", "option", "choice", "radio option"],
    "list": ["dropdown"] * 5 + ["list", "list", "drop-down", "select", "select box", "menu", "selector", "picker", "filter", "combo box", "dropdown list", "field"],
    "icon": ["icon"] * 4 + ["button", "button", "icon button", "symbol"],
    "text": ["text", "heading", "label", "title", "message", "words", "caption"],
    "image": ["image", "picture", "photo"],
}  # fmt: skip
# Nouns that leave no doubt about the category.
PLAIN_NOUNS = {category: nouns[0] for category, nouns in NOUNS.items()}

_CLICK = (
    ["click {}"] * 6
    + ["click on {}"] * 3
    + [
        "tap {}",
        "press {}",
        "select {}",
        "hit {}",
        "find {}",
        "use {}",
        "{}",
        "{}",
        "{}",
        "hover over {}",
        "double-click {}",
        "locate {}",
        "activate {}",
        "choose {}",
        "right-click {}",
        "where is {}",
    ]
)
_VISIT = (
    ["open {}"] * 4
    + ["go to {}"] * 4
    + [
        "navigate to {}",
        "visit {}",
        "view {}",
        "show {}",
        "see {}",
        "take me to {}",
        "jump to {}",
        "browse {}",
        "head to {}",
        "look at {}",
        "bring up {}",
    ]
)
_TYPE = ["type {v} in {}"] * 5 + ["type {v} into {}"] * 4 + ["enter {v} in {}"] * 4 + [
    "enter {v} into {}", "fill {} with {v}", "fill in {} with {v}", "write {v} in {}", "put {v} in {}", "set {} to {v}",
    "change {} to {v}", "enter {v} as {}", "input {v} into {}", "in {}, type {v}", "paste {v} into {}", "enter {v} for {}",
    "use {v} as {}", "fill in {}", "fill out {}", "type in {}", "click {}", "click {}", "click in {}", "click into {}", "focus {}",
    "focus on {}", "clear {}", "edit {}", "enter {}", "{}", "{}", "select {}", "put the cursor in {}", "change {}", "provide {}",
]  # fmt: skip
VERBS = {
    "button": _CLICK + ["press {}"] * 4 + ["push {}", "open {}"],
    "link": _CLICK + _VISIT + ["follow {}"] * 3 + ["read {}"],
    "tab": _CLICK + _VISIT + ["switch to {}"] * 4 + ["expand {}", "change to {}"],
    "text_field": _TYPE,
    "text_area": _TYPE + ["write {v} in {}"] * 5 + ["write in {}", "add {v} to {}"],
    "checkbox": ["check {}", "tick {}"] * 5 + ["uncheck {}", "untick {}", "enable {}", "toggle {}", "select {}", "click {}", "turn on {}"] * 2
    + ["turn off {}", "disable {}", "mark {}", "switch on {}", "switch off {}", "clear {}", "deselect {}", "{}", "{}", "turn {} on", "make sure {} is checked", "filter by {}", "activate {}"],
    "radio": ["select {}", "choose {}", "pick {}"] * 4 + ["click {}", "click {}", "check {}", "tick {}", "{}", "{}", "switch to {}", "go with {}", "opt for {}", "use {}", "mark {}", "set it to {}"],
    "list": ["open {}"] * 6 + ["select {o} from {}", "choose {o} in {}", "click {}", "change {}"] * 2
    + ["pick {o} from {}", "choose {o} from {}", "select {o} in {}", "set {} to {o}", "change {} to {o}", "expand {}", "{}", "{}", "choose {}", "select {}", "pick {}", "choose an option from {}", "pick a value in {}", "select {o} as {}", "use {}", "choose {o} for {}"],
    "icon": _CLICK,
    "text": ["click {}", "find {}", "{}", "hover over {}", "read {}", "select {}"],
    "image": _CLICK,
}  # fmt: skip
OPENINGS = [
    "please ",
    "please ",
    "now ",
    "can you ",
    "could you ",
    "I want to ",
    "I'd like to ",
    "then ",
    "next, ",
    "go ahead and ",
    "I need to ",
    "let's ",
    "kindly ",
    "try to ",
    "just ",
    "I ",
    "the user should ",
]
ENDINGS = [
    " please",
    " now",
    " for me",
    " on this page",
    " on the screen",
    " to continue",
    " again",
    " to proceed",
    " first",
]
THINGS = "page item form file document order account site app record list entry message post product user table text project report selection view".split()
ROW_LINKS = (
    ["for {}"] * 6
    + ["in the {} row"] * 3
    + [
        "of {}",
        "of {}",
        "in the row for {}",
        "next to {}",
        "next to {}",
        "in the row of {}",
        "on the {} row",
        "in row {}",
        "beside {}",
        "in the row with {}",
        "on the line for {}",
        "belonging to {}",
        "in the row containing {}",
        "on {}",
        "for the {} entry",
        "for the {} item",
    ]
)
SECTION_LINKS = (
    ["under {}"] * 3
    + ["in the {} section"] * 3
    + [
        "in {}",
        "in {}",
        "for {}",
        "for {}",
        "of {}",
        "under the {} heading",
        "in the {} panel",
        "in the {} form",
        "in the {} group",
        "within {}",
        "from {}",
        "in the {} box",
        "in the {} card",
    ]
)
SIDES = {
    "left": ["to the left of {}", "left of {}", "before {}", "just before {}", "next to {}", "beside {}"],
    "right": ["to the right of {}", "right of {}", "after {}", "just after {}", "next to {}", "next to {}", "beside {}", "following {}"],
    "above": ["above {}", "just above {}", "over {}", "directly above {}", "before {}"],
    "below": ["below {}", "under {}", "just below {}", "beneath {}", "directly under {}", "underneath {}", "after {}"],
}  # fmt: skip
ORDINALS = [
    ("first", "1st"),
    ("second", "2nd"),
    ("third", "3rd"),
    ("fourth", "4th"),
    ("fifth", "5th"),
    ("sixth", "6th"),
]
PLACES = {
    "top": ["at the top", "at the top of the page", "in the header", "in the top bar", "in the top navigation", "in the navbar", "in the top menu", "in the toolbar", "in the main menu"],
    "bottom": ["at the bottom", "at the bottom of the page", "in the footer", "near the bottom"],
    "left": ["on the left", "in the sidebar", "in the left sidebar", "in the left menu", "on the left side", "in the side navigation", "in the left panel"],
    "right": ["on the right", "on the right side", "in the right panel", "in the right sidebar"],
    "top left": ["in the top left corner", "at the top left", "in the upper left"],
    "top right": ["in the top right corner", "at the top right", "in the upper right"],
    "bottom left": ["in the bottom left corner", "at the bottom left"],
    "bottom right": ["in the bottom right corner", "at the bottom right", "in the lower right"],
    "middle": ["in the middle of the page", "in the main area", "in the page body", "in the main content", "in the centre"],
    "dialog": ["in the dialog", "in the popup", "in the modal", "on the dialog"],
}  # fmt: skip


class Sentences:
    def __init__(self, rng: random.Random, shown_texts: list[str]) -> None:
        self.rng, self._shown = rng, shown_texts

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
        if self._shown and self.chance(shown):
            text = rng.choice(self._shown)
        return f'"{text}"' if self.chance(0.35) else text

    def aside(self) -> str:
        """Words that people add though they point at nothing on the screen."""
        thing = self.rng.choice([*THINGS, *(random_word(self.rng) for _ in range(8))])
        return f"{self.rng.choice(['for', 'of', 'in', 'on', 'from'])} {self.rng.choice(['this', 'this', 'the current', 'my', 'the'])} {thing}"

    def finish(self, sentence: str) -> str:
        if self.chance(0.12) and not sentence.startswith(("the ", "I ", "I'", "where", "what", "how")):
            sentence = self.rng.choice(OPENINGS) + sentence
        if self.chance(0.04):
            sentence += self.rng.choice(ENDINGS)
        elif self.chance(0.03):
            sentence += f" {self.aside()}"
        sentence = " ".join(sentence.split())
        return sentence[0].upper() + sentence[1:] + "." * self.chance(0.4) if self.chance(0.25) else sentence
