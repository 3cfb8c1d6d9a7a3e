"""The controls and texts that a name and a noun may mean, wherever they are."""

from collections.abc import Iterator
from dataclasses import replace

from sic.grounding.language import lexicon
from sic.grounding.language.kinds import KINDS, PRESSED, TOGGLES, VALUED, WRITTEN, Kind
from sic.grounding.language.phrases import Name, Phrase
from sic.grounding.language.words import keys_of, root, words_of
from sic.grounding.matching import needs
from sic.grounding.matching.names import Likeness, Names
from sic.grounding.matching.needs import Need
from sic.grounding.matching.structure import Structure, is_opener
from sic.grounding.matching.values import is_figure, value_beside, value_within
from sic.grounding.policy import Candidate, Fit
from sic.grounding.scene import Node

_COUNTING = ("number of", "count of", "total number of", "how many", "amount of")
# Kinds whose noun says what holds a value, and not what its label is.
_HOLDERS = ("field", "cell", "number", "text", "tag", "control", "column heading", "heading")
_CONTROL_NOUNS = frozenset("button link checkbox field dropdown tab icon switch slider radio".split())


class Heads:
    def __init__(self, names: Names, structure: Structure) -> None:
        self._names, self._structure, self._scene = names, structure, structure.scene
        self._alike: dict[tuple[Name, bool], list[tuple[Node, list[Likeness]]]] = {}

    def named(self, phrase: Phrase, need: Need) -> list[Candidate]:
        if not phrase.name:
            return list(self._unnamed(phrase.kind, need)) if phrase.kind else []
        found = []
        for candidate in self.worded(phrase):
            node = candidate.node
            kind_cost, role_cost = self.kind_cost(node, phrase.kind), need.cost_of(node)
            if kind_cost is None or role_cost is None:
                if candidate.fit == Fit.EXACT and not candidate.objection:
                    lack = need.lack if role_cost is None else f"is not a {phrase.kind and phrase.kind.name}"
                    found.append(replace(candidate, objection=lack or "is of another kind", cost=candidate.cost + 1))
            elif (
                candidate.fit == Fit.PARTIAL
                and phrase.kind
                and not (phrase.is_definite or phrase.name.quotation or need.region_cost == 0)
            ):
                # With no article, the noun of "Data filters" is likelier part of a label, which is not "Data privacy".
                found.append(replace(candidate, objection="has other words"))
            elif (
                candidate.fit == Fit.PARTIAL and need in (needs.CLICK, needs.SELECT) and self._is_prose(node, phrase)
            ) or (candidate.fit == Fit.PARTIAL and self._is_in_a_hint(node, phrase)):
                found.append(replace(candidate, objection="only mentions those words"))
            elif not need.wants_value or not self._is_label(candidate, phrase):
                found.append(
                    candidate.dearer(
                        kind_cost
                        + role_cost
                        + 0.9 * (need.wants_value and not phrase.kind and node.role not in VALUED | TOGGLES)
                    )
                )
        if phrase.kind and phrase.kind.name in ("checkbox", "radio", "switch", "field", "dropdown", "slider", "editor"):
            found += self._by_surroundings(phrase, need, {c.node for c in found if not c.objection})
        if need is needs.SELECT and (not phrase.kind or phrase.kind.name == "entry"):
            found += self._lists_offering(phrase.name)
        if need.wants_value or (phrase.kind and phrase.kind.name in ("cell", "number") and "cell" in need.costs):
            is_number = bool(phrase.kind and phrase.kind.name == "number")
            values = ((c, c.text or c.node.value or self._scene.words(c.node)) for c in self._values(phrase, need))
            found += (c for c, text in values if not is_number or any(map(str.isdigit, text)))
        return found

    def _is_prose(self, node: Node, phrase: Phrase) -> bool:
        is_long = len(keys_of(self._scene.words(node))) > 2 * len(phrase.name.keys) + 3
        return is_long and not node.control and not phrase.name.quotation and not node.enclosing("row", "heading")

    def _is_in_a_hint(self, node: Node, phrase: Phrase) -> bool:
        """A tooltip that is a whole sentence names many things that its control is not."""
        if phrase.is_goal and phrase.name.text in ("open", "show", "view", "go", "start"):
            return True  # nor is "open drawer" the way to open anything else
        bearing = [c for c in self._names.of(node) if phrase.name.telling & set(keys_of(c.text))]
        return all(not c.is_shown and len(keys_of(c.text)) > 2 * len(phrase.name.keys) + 6 for c in bearing)

    def _lists_offering(self, name: Name) -> Iterator[Candidate]:
        for node in self._scene.controls:
            if offered := [option for option in node.options if keys_of(option) == name.keys]:
                yield Candidate(node, Fit.EXACT, 0.2, text=min(offered, key=lambda option: option != name.text))

    def worded(self, phrase: Phrase) -> Iterator[Candidate]:
        """Whatever has the name, of any kind."""
        key = phrase.name, phrase.kind is not None and phrase.kind.name == "icon"
        if key not in self._alike:
            pairs = ((node, self._names.likenesses(phrase, node)) for node in self._names.bearers(phrase.name))
            self._alike[key] = [(node, likenesses) for node, likenesses in pairs if likenesses]
        for node, likenesses in self._alike[key]:
            judged = (self._accounted(phrase, node, likeness) for likeness in likenesses)
            best = min(judged, key=lambda c: (bool(c.objection), c.cost))
            yield replace(best, is_short_of_words=True) if all(one.missing for one in likenesses) else best

    def _accounted(self, phrase: Phrase, node: Node, likeness: Likeness) -> Candidate:
        """A word that describes is no contradiction. A word that differs is."""
        fit, cost, missing = likeness.fit, likeness.cost, likeness.missing
        if fit == Fit.CONTRARY:
            return Candidate(node, fit, cost, "says the opposite")
        if not missing:
            return Candidate(node, fit, cost)
        name, roots = phrase.name, {root(key) for key in missing}
        is_whole = not likeness.unsaid or likeness.unsaid <= lexicon.THINGS
        is_quoted = bool(missing & set(keys_of(name.quotation)))
        is_shown = not self._names.is_wordless(node) and node.role not in VALUED
        # "Click the logo and click Save" is two steps, and no description of Save.
        is_two = "and" in name.keys and "and" not in self._names.own_keys(node)
        lacks_head = is_two or name.head <= missing or (phrase.is_goal and name.keys[0] in missing & lexicon.COMMANDS)
        if lacks_head and not roots <= {root(key) for key in self._names.own_keys(node)}:
            return Candidate(node, Fit.CONTRARY, cost + len(missing), f'lacks "{" ".join(sorted(missing))}"')
        if not is_quoted and (is_whole or not is_shown):
            own = {root(key) for key in self._names.own_keys(node)}
            if roots <= own:
                return Candidate(node, fit, cost + 0.1)
        # A word in the midst of a label is part of another label.
        said = [key in missing for key in name.keys if key not in lexicon.SMALL_WORDS]
        is_split = is_shown and not phrase.is_goal and any(said) and not said[0] and not said[-1]
        if not is_quoted and is_whole and not is_split:
            if missing & _CONTROL_NOUNS - name.marked:
                return Candidate(node, Fit.CONTRARY, cost + 2, f'lacks "{" ".join(sorted(missing))}"')
            is_placed = (
                phrase.is_definite or phrase.kind or phrase.is_goal or not is_shown or self._structure.item_of(node)
            )
            if is_placed and roots <= self._names.keys_around(node, is_near=True):
                return Candidate(node, fit, cost + 0.4)
            if self._describes(phrase, missing, node):
                return Candidate(node, fit, cost + 0.45)
            numbers = {key for key in missing if key[0].isdigit()}
            if not numbers and roots - {root(word) for word in lexicon.THINGS} <= self._names.keys_around(node, False):
                is_label = name.keys[0] in lexicon.COMMANDS and not phrase.is_goal and bool(name.marked)
                is_label |= is_shown and bool(name.marked) and not (phrase.is_definite or phrase.kind or phrase.is_goal)
                if not is_label:
                    return Candidate(node, min(fit, Fit.LOOSE) if is_shown and not phrase.kind else fit, cost + 0.7)
        if self._is_own_noun(phrase, missing, node):
            return Candidate(node, min(fit, Fit.PARTIAL), cost + 0.3)
        return Candidate(node, Fit.CONTRARY, cost + len(missing), f'lacks "{" ".join(sorted(missing))}"')

    def _is_own_noun(self, phrase: Phrase, missing: frozenset[str], node: Node) -> bool:
        """As "issue" is in "the VAT invoice issue", on a page of issues that has one with the other words."""
        name = phrase.name
        is_noun = missing == {name.keys[-1]} and not missing & (name.marked | _CONTROL_NOUNS) and len(name.telling) > 2
        known = self._names.page_keys | {root(word) for word in lexicon.THINGS}
        return is_noun and phrase.is_definite and root(name.keys[-1]) in known and bool(self._structure.item_of(node))

    def _describes(self, phrase: Phrase, missing: frozenset[str], node: Node) -> bool:
        """Whether these words are only a noun for the thing, as in "the Kettle product" and "ticket 7"."""
        name = phrase.name
        if missing & name.marked or missing & lexicon.NEGATORS:
            return False
        if name.quotation:
            return True
        kept = [key for key in name.keys if key not in missing and key not in lexicon.SMALL_WORDS]
        if phrase.is_goal:
            return missing <= lexicon.THINGS
        if (
            not kept
            or not name.marked.issuperset(kept[:1])
            or len(missing) > 2
            or missing & lexicon.COMMANDS - {"order", "post", "report", "comment"}
        ):
            return False
        is_after = name.keys[-1] in missing
        if is_after and (phrase.kind or not phrase.is_definite or kept[0] in lexicon.COMMANDS):
            return False
        # Without an article, a noun is known by a number after it, or from what the page is about.
        is_copied = set(words_of(name.text)) >= set(words_of(self._names.shown(node)))
        is_known = is_copied and {root(key) for key in missing} <= self._names.page_keys
        is_noun = phrase.is_definite or kept[0][0].isdigit() or is_known
        return is_after or (
            not phrase.kind and is_noun and bool(node.control or kept[0][0].isdigit() or phrase.is_definite)
        )

    def kind_cost(self, node: Node, kind: Kind | None) -> float | None:
        if kind is None or "painted" in node.states:
            return 0
        role = "text" if node.role == "box" else node.role
        if kind.name == "icon":
            if role in PRESSED | {"icon", "image"} and self._names.is_wordless(node):
                return 0 if role != "image" else 0.2
            return 0.4 if role in kind.tolerated and self._names.has_picture(node) else None
        if kind.name == "number":
            return 0 if role not in TOGGLES and is_figure(self._scene.words(node) or node.value or "") else None
        if role in kind.roles:
            return 0
        if kind.name == "heading":
            if node.enclosing("heading"):
                return 0.05
            is_plain = role in WRITTEN and not node.enclosing("row")
            return 0.25 if is_plain and (self._structure.is_title(node) or kind.hints & node.hint_keys) else None
        if kind.name == "column heading" and node.enclosing("columnheader"):
            return 0.1
        if kind.hints and any(kind.hints & outer.hint_keys for outer in (node, node.parent or node)):
            if role in kind.tolerated or not kind.tolerated:
                return 0.05
        if not node.handle and role == "text" and kind.roles & PRESSED:
            return 0.5  # the detector often takes a link or a tab for text
        if kind.name == "dropdown" and (role in ("button", "clickable", "field") or is_opener(node)):
            return 0.1 if is_opener(node) else 0.5
        return (0.6 if role == "text" else 0.3) if role in kind.tolerated else None

    def _unnamed(self, kind: Kind, need: Need) -> Iterator[Candidate]:
        nodes = self._scene.with_role("cell", "rowheader") if kind.name == "cell" else self._names.things
        if kind.name in ("chart", "spinner", "tag"):
            nodes = [node for node, cost in self._structure.of_kind(kind) if cost < 0.3]
            yield from (Candidate(node, Fit.EXACT, 0.1) for node in nodes if need.region_cost is not None)
            return
        if kind.name == "heading":
            yield from self._headings(need)
            return
        if kind.name == "text" and need.wants_value:
            nodes = [node for node in nodes if not node.enclosing("columnheader", "heading", "label", "term")]
        if kind.name == "number":
            figures = [n for n in nodes if self.kind_cost(n, kind) is not None and need.cost_of(n) is not None]
            yield from (Candidate(n, Fit.EXACT, 0.3 - min(n.size, 60) / 100) for n in figures)
            return
        for node in nodes:
            kind_cost, role_cost = self.kind_cost(node, kind), need.cost_of(node)
            if (
                kind_cost is not None
                and role_cost is not None
                and (kind_cost < 0.5 or (need is needs.CHOOSE and node.role != "field"))
            ):
                yield Candidate(node, Fit.EXACT if kind_cost < 0.3 else Fit.LOOSE, kind_cost * 1.5 + role_cost)

    def _headings(self, need: Need) -> Iterator[Candidate]:
        """The largest type is the likeliest, and a site's banner less so than the page's own heading."""
        titles = [n for n in self._names.things if n.role in WRITTEN | {"box"} and not is_figure(self._scene.words(n))]
        costs = {n: cost for n in titles if (cost := self.kind_cost(n, KINDS["heading"])) is not None}
        sizes = {n: max(inner.size for inner in self._scene.within(n)) for n in costs}
        order = sorted(set(sizes.values()), reverse=True)
        for node, cost in costs.items() if need.cost_of(Node("heading", self._scene.view)) is not None else ():
            is_chrome = bool(node.enclosing("navigation", "sidebar", "footer")) or self._is_banner(node)
            yield Candidate(node, Fit.EXACT, cost + 0.11 * min(order.index(sizes[node]), 6) + 0.5 * is_chrome)

    def _is_banner(self, node: Node) -> bool:
        header = node.enclosing("header")
        return bool(header and not header.enclosing("main", "dialog", "section") and header.box[1] < 20)

    def _by_surroundings(self, phrase: Phrase, need: Need, known: set[Node]) -> Iterator[Candidate]:
        """As "the Kettle checkbox" is the one in the Kettle's row."""
        words = {root(key) for key in phrase.name.telling}
        if not any(self._names.is_on_page(key) for key in phrase.name.telling):
            return
        for node in self._scene.controls:
            kind_cost, role_cost = self.kind_cost(node, phrase.kind), need.cost_of(node)
            if kind_cost is None or kind_cost > 0.2 or role_cost is None or node in known:
                continue
            is_named = any(called.is_shown and called.fit == Fit.EXACT for called in self._names.of(node))
            if words <= self._names.keys_around(node, is_near=True) and (not is_named or node.enclosing("row")):
                yield Candidate(node, Fit.LOOSE, 1.3 + role_cost)
            elif (not is_named or node.role not in TOGGLES) and (title := self._title_over(node, phrase.name)):
                yield Candidate(node, Fit.LOOSE, 1.6 + role_cost + 0.3 * is_named, title=title)

    def _title_over(self, node: Node, name: Name) -> Node | None:
        headings = self._structure.headings_over(node)[-1:]
        return next((h for h in headings if set(keys_of(self._scene.words(h))) == name.telling), None)

    def _is_label(self, candidate: Candidate, phrase: Phrase) -> bool:
        """Reading "the Owner" must never give "Owner"."""
        node = candidate.node
        is_asked_for = phrase.kind is not None and phrase.kind.name not in ("field", "cell", "number")
        return node.role in WRITTEN | {"box"} and candidate.fit != Fit.PARTIAL and not is_asked_for

    def _values(self, phrase: Phrase, need: Need) -> Iterator[Candidate]:
        if phrase.kind and phrase.kind.name not in _HOLDERS:
            return
        text = phrase.name.text.lower()
        names = [phrase.name]
        names += [_shorter(phrase.name, phrase.name.text[len(lead) :]) for lead in _COUNTING if text.startswith(lead)]
        first, _, last = phrase.name.text.rpartition(" ")
        if first and last.lower() in lexicon.CONTENTS | {"count", "number", "total", "name"}:
            names.append(_shorter(phrase.name, first))
        for doubt, name in enumerate(filter(None, names)):
            for label in self.worded(replace(phrase, name=name, kind=None)):
                if not label.objection and label.node.role not in VALUED | TOGGLES:
                    is_own_kind = phrase.kind and phrase.kind.name in ("heading", "tag", "text", "column heading")
                    extra = 0.2 * bool(doubt) + 0.7 * bool(is_own_kind)
                    yield from (value.dearer(extra) for value in self._values_of(label, name))
        if need.wants_value and not phrase.name.marked:
            yield from self._by_code(phrase.name)

    def _values_of(self, label: Candidate, name: Name) -> Iterator[Candidate]:
        node, structure = label.node, self._structure
        header = node.enclosing("columnheader")
        if header and (cells := structure.column_of(header)):
            yield from (replace(label, node=cell, title=header, cost=label.cost + 0.1) for cell in cells)
        elif label.fit == Fit.PARTIAL and (inner := value_within(name, self._scene.words(node))):
            yield replace(label, fit=Fit.EXACT, cost=0.35, text=inner)
        elif label.fit != Fit.PARTIAL or len(keys_of(self._scene.words(node))) < len(name.keys) + 3:
            if inner := value_within(name, self._scene.words(node)):
                yield replace(label, text=inner, cost=label.cost + 0.1)
            elif beside := value_beside(node, structure):
                is_marked = self._scene.words(node).endswith(":") or node.enclosing("term", "rowheader", "label")
                yield replace(
                    label, node=beside[0], text=beside[1], title=node, cost=label.cost + (0.1 if is_marked else 0.3)
                )

    def _by_code(self, name: Name) -> Iterator[Candidate]:
        """As "the price" is the text that the page's code calls so."""
        for node in self._scene.nodes:
            if node.hints and name.telling <= node.hint_keys and node.end - node.index < 10 and node.role not in VALUED:
                words = self._scene.words(node)
                if words and not name.telling <= set(keys_of(words)) and not node.enclosing("columnheader"):
                    yield Candidate(node, Fit.LOOSE, 1.0)


def _shorter(name: Name, text: str) -> Name:
    return replace(name, text=text.strip())
