"""What a generated page says."""

import random
from collections.abc import Callable
from dataclasses import replace

from sic.grounding.training.vocabulary import HELD_OUT_DOMAINS, Entry, bank, random_word

GIVEN_NAMES = """Ada Amir Anna Ben Carla Chen Dana Diego Elena Emma Farid Grace Hana Ivan Jack Jonas
    Kate Leo Lucia Maya Mei Nina Noah Olga Omar Paul Priya Rosa Sam Sofia Tom Uma Victor Yuki Zoe""".split()
STATUSES = [
    ["Active", "Inactive", "Pending"], ["Open", "Closed", "On hold"], ["Paid", "Overdue", "Draft"],
    ["Low", "Medium", "High"], ["Passed", "Failed", "Running"], ["Admin", "Member", "Guest"],
]  # fmt: skip
MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()
EVERYWHERE = ("common", "website", "account")
Column = tuple[str, Callable[[], str]]


class Content:
    def __init__(self, rng: random.Random, held_out: bool) -> None:
        self.rng = rng
        domains = sorted({e.domain for e in bank() if (e.domain in HELD_OUT_DOMAINS) == held_out})
        own, other = rng.choice(domains), rng.choice(domains)
        weights = {other: 0.5, **dict.fromkeys(EVERYWHERE, 0.05 if held_out else 0.5), own: 4}
        pool = [entry for entry in bank() if entry.domain in weights]
        self._unused = sorted(pool, key=lambda e: rng.expovariate(weights[e.domain]))
        self._used: set[str] = set()
        # Made-up labels keep a model matching words, where it might learn the bank by heart.
        self._made_up = rng.choice([0, 0, 0.1, 0.3, 0.7])

    def entry(self, *kinds: str) -> Entry:
        fresh = (e for e in self._unused if e.kind in kinds and e.label not in self._used)
        entry = next(fresh, None) or self.rng.choice([e for e in bank() if e.kind in kinds])
        self._used.add(entry.label)
        if self.rng.random() < self._made_up:
            kept = entry.label.split()[: self.rng.choice([0, 1, 1, 2])]
            label = " ".join([*kept, self.words(1, 2)])
            return replace(entry, label=label[0].upper() + label[1:])
        return entry

    def label(self, *kinds: str) -> str:
        return self.entry(*kinds).label

    def heading(self) -> str:
        return self.rng.choice(self._unused[:80]).section

    def question(self) -> tuple[str, list[str]]:
        """A radio group's question and its answers."""
        first = self.entry("radio")
        if self.rng.random() < 0.25:
            answers = [["Yes", "No"], ["On", "Off"], ["Yes", "No", "Maybe"], *STATUSES]
            return self.label("check"), self.rng.choice(answers)
        labels = [e.label for e in self._unused if (e.domain, e.extra) == (first.domain, first.extra)]
        self._used.update(labels)
        return first.extra[0], labels or [first.label]

    def siblings(self, kind: str) -> list[Entry]:
        """Entries that stand together in the bank, as they would on a page."""
        first = self.entry(kind)
        return [e for e in self._unused if (e.domain, e.section, e.kind) == (first.domain, first.section, kind)][:4]

    def words(self, fewest: int, most: int) -> str:
        return " ".join(random_word(self.rng) for _ in range(self.rng.randint(fewest, most)))

    def sentence(self) -> str:
        goal = self.rng.choice(self.rng.choice(bank()).goals).replace("{value}", self.words(1, 1))
        return self.rng.choice([goal, self.words(4, 12)]).capitalize() + "."

    def person(self) -> str:
        return f"{self.rng.choice(GIVEN_NAMES)} {random_word(self.rng, 1.5).title()}"

    def email(self) -> str:
        return f"{self.person().lower().replace(' ', '.')}@example.org"

    def phone(self) -> str:
        form = self.rng.choice(["###-###-####", "(###) ###-####", "+## ### ### ####", "+# ###.###.####", "0### ######"])
        return "".join(str(self.rng.randrange(10)) if mark == "#" else mark for mark in form)

    def site(self) -> str:
        return f"{self.rng.choice(['www.', 'https://'])}{self.words(1, 1)}.example"

    def title(self) -> str:
        return " ".join(random_word(self.rng, 0.8) for _ in range(self.rng.randint(1, 3))).capitalize()

    def key_column(self) -> Column:
        """A column whose values tell rows apart, often only just."""
        rng, pick = self.rng, self.rng.choice
        prefix = pick(["", "", "#", "INV-", "A", f"{self.words(1, 1)[:3].upper()}-"])
        start = rng.randrange(10 ** rng.randint(1, 5))
        numbers = iter(rng.sample(range(start, start + 60), 60))
        stem = self.title().split()[0]
        return pick([
            (pick(["ID", "Order", "Invoice", "Ticket", "Ref"]), lambda: f"{prefix}{next(numbers)}"),
            (pick(["Name", "Customer", "Owner", "User"]), self.person),
            (pick(["Title", "Item", "Product", "Project"]), self.title),
            (pick(["Name", "Plan", "Group"]), lambda: f"{stem} {self.words(1, 1)}"),
            ("File", lambda: f"{self.words(1, 2).replace(' ', pick('-_'))}.{pick(['pdf', 'csv', 'txt', 'png'])}"),
            ("Email", self.email),
        ])  # fmt: skip

    def column(self) -> Column:
        rng, pick = self.rng, self.rng.choice
        statuses, choice = pick(STATUSES), self.entry("select")
        return pick([
            self.key_column(),
            (pick(["Status", "State", "Type"]), lambda: pick(statuses)),
            (choice.label, lambda: pick(choice.extra)),
            (pick(["Total", "Price", "Amount"]), lambda: f"${rng.uniform(1, 2000):,.2f}"),
            (pick(["Qty", "Count", "Size"]), lambda: str(rng.randrange(300))),
            (pick(["Date", "Created", "Due"]), lambda: f"{pick(MONTHS)} {rng.randint(1, 28)}, {rng.randint(2015, 2030)}"),
            ("Updated", lambda: f"{rng.randint(2015, 2030)}-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}"),
        ])  # fmt: skip
