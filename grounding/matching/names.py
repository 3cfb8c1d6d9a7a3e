"""What each node is called, and how well a phrase's words fit that."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

from rapidfuzz import fuzz

from sic.grounding.language import lexicon
from sic.grounding.language.icons import Concept, concept_called, concepts_in
from sic.grounding.language.kinds import NOUNS, TOGGLES, VALUED, WRITTEN
from sic.grounding.language.phrases import Name, Phrase
from sic.grounding.language.words import as_read, keys_of, keys_of_code, root
from sic.grounding.matching.structure import CELLS, Structure, is_opener
from sic.grounding.policy import Fit
from sic.grounding.scene import Node

LONGEST_TEXT = 400
_KIND_WORDS = frozenset(word for noun in NOUNS for word in noun)
_SHAPE_WORDS = frozenset("icon sign symbol mark arrow button can glass".split())
# What a placeholder or tooltip says around the name itself.
_PROMPTS = frozenset("enter type select choose please here click optional required all your".split())


@dataclass(frozen=True, slots=True)
class Called:
    text: str
    cost: float = 0
    fit: Fit = Fit.EXACT
    """The best that words can fit it."""
    is_shown: bool = True


@dataclass(frozen=True, slots=True)
class Likeness:
    fit: Fit
    cost: float
    missing: frozenset[str] = frozenset()
    """The phrase's words that the name lacks. Something else must account for them."""
    unsaid: frozenset[str] = frozenset()


class Names:
    def __init__(self, structure: Structure) -> None:
        self._structure, self._scene = structure, structure.scene
        self._titles_in: dict[Node, set[str]] = {}
        self._called: dict[Node, list[Called]] = {}

    @cached_property
    def things(self) -> list[Node]:
        """What can be named: controls, pictures, and texts that are no part of a control."""
        return [node for node in self._scene.nodes if node.control is node or self._stands_alone(node)]

    def _stands_alone(self, node: Node) -> bool:
        if node.role in ("icon", "image", "canvas", "progress", "listbox", "columnheader"):
            return not node.control or node.control.height > 50 or node.role == "columnheader"
        if node.control and (node.control.role in VALUED or len(self._own_leaves(node.control)) < 2):
            return False
        if node.piece:
            return True
        is_short = (node.role in WRITTEN or node.role == "box") and 1 < node.end - node.index < 14
        return is_short and (node.role == "heading" or "\n" not in self._scene.text(node.index, node.end))

    def _own_leaves(self, control: Node) -> list[Node]:
        inner = self._scene.nodes[control.index : min(control.end, control.index + 80)]
        return [node for node in inner if node.piece and node.control is control]

    def of(self, node: Node) -> list[Called]:
        if node not in self._called:
            self._called[node] = [called for called in self._find(node) if called.text]
        return self._called[node]

    def _find(self, node: Node) -> Iterator[Called]:
        scene, structure = self._scene, self._structure
        if node.control is not node:
            yield Called(scene.words(node)[:LONGEST_TEXT] if node.role != "listbox" else node.label)
        elif node.role not in VALUED:
            own = self._own_leaves(node)
            yield Called(" ".join("".join(leaf.gap + leaf.piece for leaf in own).split())[:LONGEST_TEXT])
            yield from (Called(leaf.piece.strip(), 0.12) for leaf in own[:12] if len(own) > 1 and leaf.gap)
        yield Called(node.label)
        if "submit" in node.states or self._is_its_forms_button(node):
            yield Called("submit", 1.15, Fit.LOOSE, is_shown=False)
        yield from (Called(name, 0.05, is_shown=False) for name in node.names)
        if node.role in VALUED | TOGGLES:
            if label := structure.label_of(node):
                yield Called(scene.words(label), 0.2 if node.names else 0.1)
            elif node.role == "textarea" and not (node.label or node.names):
                # An editor is known by the region that it fills.
                outer = (n for n in list(node.lineage())[1:5] if n.height < node.height + 120)
                yield from (Called(name, 0.2, is_shown=False) for n in outer for name in (n.label, *n.names))
            if node.value and "secret" not in node.states and node.role not in TOGGLES:
                yield Called(node.value[:80], 0.5 if node.role in ("select", "combobox") else 1.1, Fit.LOOSE)
        elif node.control is node and is_opener(node):
            if label := structure.label_of(node):
                yield Called(scene.words(label), 0.4)
        if node.control is node and node.parent and (header := structure.header_of(node)):
            yield Called(scene.words(header), 0.3 if node.role in VALUED | TOGGLES else 0.7, is_shown=False)

    def _is_its_forms_button(self, node: Node) -> bool:
        form = node.enclosing("form") if node.role == "button" and self._scene.words(node) else None
        return bool(
            form and [n for n in self._scene.within(form) if n.role == "button" and self._scene.words(n)] == [node]
        )

    def bearers(self, name: Name) -> list[Node]:
        """The things that may have this name. The rest are not worth comparing."""
        if "pixels" in self._scene.root.states:
            return self.things
        wordings = (name, *_synonyms(name))
        keys = {key for one in wordings for key in (*one.telling, "".join(one.keys), one.text)}
        found = {node for key in keys for node in self._by_key.get(key, ())}
        return sorted(found.union(self._pictured), key=lambda node: node.index)

    @cached_property
    def _by_key(self) -> dict[str, list[Node]]:
        index: dict[str, list[Node]] = {}
        for node in self.things:
            for called in self.of(node):
                keys = keys_of(called.text)
                for key in {*keys, "".join(keys) or called.text}:
                    index.setdefault(key, []).append(node)
        return index

    @cached_property
    def _pictured(self) -> list[Node]:
        """Those that may be known by more than their names."""
        own = [n for n in self.things if n.control is n or n.role not in WRITTEN | {"box"} or not n.handle]
        return [
            n for n in own if n.role in VALUED | TOGGLES or not n.handle or self.has_picture(n) or self.is_wordless(n)
        ]

    def is_on_page(self, key: str) -> bool:
        return key in self._by_key

    def has_picture(self, node: Node) -> bool:
        return bool(node.icons or self._pictures(node))

    def own_keys(self, node: Node) -> frozenset[str]:
        """The words of its names, its code and its icon."""
        named = (key for called in self.of(node) if called.fit == Fit.EXACT for key in keys_of(called.text))
        looks = (key for concept in self.concepts(node) for look in _concept_keys(concept)[0] for key in look)
        is_coded = self.is_wordless(node) or node.role in VALUED | TOGGLES
        return frozenset((*named, *looks, *(self.code_of(node) if is_coded else ())))

    def shown(self, node: Node) -> str:
        """What a person would call it."""
        return self.label(node) or next((called.text for called in self.of(node) if called.fit == Fit.EXACT), "")

    def label(self, node: Node) -> str:
        """Its name, which is never what a field holds."""
        return next((c.text for c in self.of(node) if c.fit == Fit.EXACT and any(map(str.isalnum, c.text))), "")

    def is_wordless(self, node: Node) -> bool:
        words = self._scene.words(node)
        return node.role not in VALUED | TOGGLES and (len(words) < 2 or sum(map(str.isalpha, words)) < 2)

    def code_of(self, node: Node) -> frozenset[str]:
        """The words in the page's own code for it and its icon."""
        return node.hint_keys.union(*(inner.hint_keys for inner in self._pictures(node)))

    def _pictures(self, node: Node) -> list[Node]:
        inner = self._scene.nodes[node.index : min(node.end, node.index + 8)]
        return [n for n in inner if n.role in ("icon", "image") and n.control is node.control]

    def concepts(self, node: Node) -> list[Concept]:
        """What its icon is a picture of: by its code, its tooltip, the character that it shows, or its pixels."""
        pictures, is_wordless = self._pictures(node), self.is_wordless(node)
        codes = [word for picture in pictures for word in picture.hints.split()]
        found = _most_specific(codes)
        symbol = lexicon.SYMBOLS.get(self._scene.words(node))
        seen = [symbol, *(name for inner in (node, *pictures) for name in inner.icons)]
        found += [concept for name in seen if name and (concept := concept_called(name))]
        if is_wordless or pictures:
            found += [c for name in node.names[:2] for c in concepts_in(" ".join(name.split()[:2]))]
        return found or (_most_specific(node.hints.split()) if is_wordless else [])

    def likenesses(self, phrase: Phrase, node: Node) -> list[Likeness]:
        name, found = phrase.name, []
        is_read = not node.handle
        for called in self.of(node):
            if likeness := _compare(name, called.text, is_read):
                fit = min(likeness.fit, called.fit)
                is_loose = likeness.fit == Fit.EXACT and not likeness.missing and (called.is_shown or phrase.is_goal)
                if called.fit == Fit.EXACT or is_loose:
                    found.append(Likeness(fit, likeness.cost + called.cost, likeness.missing, likeness.unsaid))
        if any(likeness.fit == Fit.EXACT and not likeness.missing for likeness in found):
            return found
        if node.role == "columnheader" and name.telling <= _KIND_WORDS:
            return found
        if node.control is node or node.role in ("icon", "image", "canvas", "progress", "columnheader"):
            found += self._in_other_words(phrase, node)
        elif not name.marked and not name.telling <= _KIND_WORDS:
            found += self._by_synonym(name, node)
        return found

    def _by_synonym(self, name: Name, node: Node) -> Iterator[Likeness]:
        for other in _synonyms(name):
            for called in (one for one in self.of(node) if one.is_shown or one.fit == Fit.EXACT):
                if (likeness := _compare(other, called.text, False)) and likeness.fit == Fit.EXACT:
                    if likeness.missing <= name.telling:
                        yield Likeness(Fit.LOOSE, 1.1 + called.cost, likeness.missing)

    def _in_other_words(self, phrase: Phrase, node: Node) -> Iterator[Likeness]:
        name, is_wordless = phrase.name, self.is_wordless(node)
        # Words copied from the page are never paraphrase, but an icon shows none to copy.
        if not name.marked or (is_wordless and not node.names):
            yield from self._by_synonym(name, node)
        is_pictured = is_wordless or (phrase.kind is not None and phrase.kind.name == "icon") or not name.marked
        said = frozenset(keys_of(lexicon.SYMBOLS.get(name.text, ""))) or name.telling
        for concept in self.concepts(node) if is_pictured and node.role not in VALUED | TOGGLES else []:
            looks, uses = _concept_keys(concept)
            extra = 0 if is_wordless else 0.5
            for look in looks:
                if (core := look - _SHAPE_WORDS or look) <= said:
                    yield Likeness(Fit.LOOSE, 0.7 + extra, said - look - _SHAPE_WORDS)
                elif said <= look and (said - _SHAPE_WORDS or "arrow" in said):
                    yield Likeness(Fit.LOOSE, 0.9 + extra + 0.1 * len(core - said))
            if is_wordless and not node.names and not (name.marked and len(name.keys) > 1 and not phrase.is_goal):
                for rank, use in enumerate(uses):
                    if name.keys and said <= use and name.keys[0] in use and use - said <= lexicon.THINGS:
                        yield Likeness(Fit.LOOSE, 1.2 + 0.11 * min(rank, 2))
        code = self.code_of(node)
        is_unnamed = not any(map(str.isalpha, self.shown(node)))
        if (is_unnamed or not name.marked) and (wordings := [n.telling for n in (name, *_synonyms(name))]):
            if any(words <= code and not words <= _KIND_WORDS for words in wordings) or "".join(name.keys) in code:
                if is_unnamed or is_wordless or node.role in VALUED:
                    yield Likeness(Fit.LOOSE, 1.0 if is_unnamed else 1.4)
            elif is_unnamed and (shared := (name.telling & code) - _KIND_WORDS):
                yield Likeness(Fit.LOOSE, 1.2, name.telling - shared)

    def keys_around(self, node: Node, is_near: bool) -> frozenset[str]:
        """The words that say where it is. Those of its own row, cell and label are near."""
        scene, structure = self._scene, self._structure
        keys = set(self.own_keys(node))
        if (item := structure.item_of(node)) and item.end - item.index < 80:
            own = [keys_of(n.piece) for part in structure.parts_of(item) for n in scene.within(part) if n.piece]
            # What its running text mentions may be the title of another entry.
            mentioned = {key for text in own if len(text) > 2 for key in text} - {k for t in own[:1] for k in t}
            others = (mentioned & self._titles(item)) - {key for text in own if len(text) < 3 for key in text}
            keys.update({key for text in own for key in text} - others)
        elif node.parent and node.parent.end - node.parent.index < 12 and node.parent.role != "page":
            texts = (n.piece for n in scene.within(node.parent) if n.piece and not n.control)
            keys.update(key for text in texts for key in keys_of(text))
        if node.enclosing(*CELLS) and (header := structure.header_of(node)):
            keys.update(keys_of(scene.words(header)))
        if "pixels" in scene.root.states or "painted" in node.states:
            keys.update(key for leaf in scene.leaves if leaf.in_line_with(node) for key in keys_of(leaf.piece))
        if not is_near:
            for outer in node.lineage():
                keys.update(outer.hint_keys, *map(keys_of, (outer.label, outer.role, *outer.names)))
                first = next((n for n in scene.nodes[outer.index : outer.index + 6] if n.piece), None)
                if first and outer.role != "page" and first.index < node.index and not first.control:
                    if (entry := structure.item_of(first)) and not entry.holds(node):
                        continue
                    keys.update(keys_of(first.piece[:80]))
            keys.update(key for heading in structure.headings_over(node) for key in keys_of(scene.words(heading)))
        return frozenset(map(root, keys))

    def _titles(self, item: Node) -> set[str]:
        """The words that the entries of its list begin with."""
        holder = item.parent or item
        if holder not in self._titles_in:
            firsts = (next((n.piece for n in self._scene.within(entry) if n.piece), "") for entry in holder.children)
            self._titles_in[holder] = {key for text in firsts for key in keys_of(text)}
        return self._titles_in[holder]

    @cached_property
    def page_keys(self) -> frozenset[str]:
        """What the page as a whole is about."""
        headings = [self._scene.words(heading) for heading in self._scene.with_role("heading")[:6]]
        texts = [self._scene.title, self._scene.url.partition("//")[2].partition("/")[2], *headings]
        return frozenset(root(key) for text in texts for key in keys_of_code(text))


def _most_specific(codes: list[str]) -> list[Concept]:
    return [concept for code in codes for concept in concepts_in(code) if not _is_boilerplate(code)]


@lru_cache(5000)
def _is_boilerplate(code: str) -> bool:
    """A class that only says that something is an icon, or how it is laid out."""
    plain = "icon image img button btn link svg item menu nav list tab toolbar text left right small size font row"
    return set(keys_of_code(code)) - {"menu", "list"} <= set(plain.split()) and code not in ("menu", "list")


@cache
def _concept_keys(concept: Concept) -> tuple[list[frozenset[str]], list[frozenset[str]]]:
    def keys(texts: tuple[str, ...]) -> list[frozenset[str]]:
        return [frozenset(keys_of(text)) - lexicon.SMALL_WORDS or frozenset(keys_of(text)) for text in texts]

    return keys((concept.name, *concept.looks)), keys(concept.functions)


@lru_cache(2000)
def _synonyms(name: Name) -> tuple[Name, ...]:
    text = f" {' '.join(name.keys)} "
    others = (
        text.replace(f" {word} ", f" {other} ")
        for group in lexicon.SYNONYMS
        for written in group
        if f" {(word := ' '.join(keys_of(written)))} " in text
        for other in group
        if other != written
    )
    return tuple(Name(other.strip()) for other in others)


@lru_cache(100_000)
def _compare(name: Name, text: str, is_read: bool) -> Likeness | None:
    """`is_read` says that the text was read from pixels, and may have a slip in it."""
    plain = text.strip(" :*.…")
    if name.text in (text, plain):
        return Likeness(Fit.EXACT, 0)
    said, own = name.keys, keys_of(text)
    if not said or not own:
        return None
    if is_read:
        own = tuple(next((word for word in said if _is_misread(word, key)), key) for key in own)
    if "".join(said) == "".join(own) or (is_read and as_read("".join(said)) == as_read("".join(own))):
        is_same = "".join(filter(str.isalnum, name.text)).lower() == "".join(filter(str.isalnum, text)).lower()
        is_case_meant = bool(name.marked) and name.text.lower() == plain.lower()
        return Likeness(Fit.EXACT, (0.1 if is_case_meant else 0.04) if is_same or is_read else 0.16)
    words, keys = name.telling, frozenset(own)
    if words.isdisjoint(keys):
        return None
    if len(words) > 1 and not words <= keys:
        others = sorted(words - keys - name.marked - lexicon.COMMANDS)
        keys = frozenset(next((word for word in others if _is_form_of(word, key)), key) for key in keys)
    missing, unsaid = words - keys, keys - set(said) - lexicon.SMALL_WORDS
    # "Log in" and "Log out", or "Sign in" and "Sign up", differ in a small word alone.
    particles = {"in", "on", "off", "out", "up", "down", "to", "from"}
    if said[-1] in particles | lexicon.SMALL_WORDS - {"s"} and said[-1] not in keys and len(said) > 1:
        missing |= {said[-1]}
    if own[-1] in particles and own[-1] not in said and len(own) > 1:
        unsaid |= {own[-1]}
    is_undone = own[0] in unsaid & lexicon.UNDOINGS and not text[0].islower()
    if not missing and (unsaid & lexicon.NEGATORS or is_undone) and len(own) < 6:
        return Likeness(Fit.CONTRARY, 1, missing, unsaid)
    # A count, as in "Inbox (3)", is no part of a name. The 3 of "Task 3" is.
    is_count = all(key.isdigit() for key in unsaid) and ("(" in text or text[0].isdigit() or "[" in text)
    if not unsaid or is_count or unsaid <= _PROMPTS:
        return Likeness(Fit.EXACT, 0.2 if unsaid or not missing else 0.1, missing)
    if missing:
        return Likeness(Fit.PARTIAL, 1.2 + 0.02 * min(len(unsaid), 10), missing, unsaid)
    is_run = f" {' '.join(said)} " in f" {' '.join(own)} "
    if not is_run and (name.quotation == name.text or len(own) > 6 * len(said) + 6):
        return None
    is_generic = unsaid <= lexicon.THINGS
    return Likeness(
        Fit.PARTIAL, (0.7 if is_generic else 0.9) + 0.2 * (not is_run) + 0.3 * (len(own) > 12), unsaid=unsaid
    )


def _is_form_of(word: str, key: str) -> bool:
    """As "ignored" is of "ignores", and "parameter" of "param"."""
    return word.isalpha() and (
        root(word) == root(key) or (len(key) > 3 and word.startswith(key) and len(word) > len(key) + 3)
    )


def _is_misread(word: str, key: str) -> bool:
    return not word[0].isdigit() and (as_read(word) == as_read(key) or (len(word) > 4 and fuzz.ratio(word, key) >= 85))
