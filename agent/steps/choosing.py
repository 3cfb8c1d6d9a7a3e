"""Choosing options: from native lists, groups of radio buttons, and lists that a script draws."""

from contextlib import suppress

from sic.agent.browsers.page import Option
from sic.agent.errors import DialogOpen, NotYet, StepError
from sic.agent.finding.finder import Sighting
from sic.agent.finding.looks import Look
from sic.agent.finding.sweeping import Sweep
from sic.agent.finding.timer import Rest
from sic.agent.steps import pointing
from sic.agent.steps.stage import Stage
from sic.grounding.language import steps
from sic.grounding.language.kinds import TOGGLES, TYPED, VALUED
from sic.grounding.language.lexicon import Relation
from sic.grounding.language.phrases import Qualifier, Reference, named
from sic.grounding.language.words import keys_of
from sic.grounding.matching import needs
from sic.grounding.matching.matcher import Matcher
from sic.grounding.matching.structure import is_opener
from sic.grounding.policy import Candidate, Fit, Found, Lookup, Undecided, decide
from sic.grounding.scene import Identity, Node, Scene

Ways = tuple[tuple[Reference, ...], ...]
LISTED_OPTIONS = 40


def select(stage: Stage, step: steps.Select) -> None:
    def take(found: Candidate, look: Look) -> None:
        if found.text and found.node.options:
            _native(stage, found.node, ((named(found.text),),))
        else:
            pointing.select(stage, found, look)

    stage.act(stage.wanted(step.target, needs.SELECT, "select {}"), take)


def choose(stage: Stage, step: steps.Choose) -> None:
    ways = tuple(tuple(option.filled(stage.values.fill) for option in way) for way in step.options)
    choose_from(stage, step.target, ways)


def choose_from(stage: Stage, target: Reference, ways: Ways) -> None:
    wanted = stage.wanted(target, needs.CHOOSE, "open {}")
    stage.looks.mind(option for way in ways for option in way)

    def attempt() -> None:
        own = stage.finder.glance(wanted)
        for way in [] if own.is_exact and own.best and own.best.node.role in VALUED else ways:
            shown = [stage.wanted(o.qualified(Qualifier(Relation.OF, target)), needs.SELECT, "select {}") for o in way]
            sightings = [stage.finder.glance(option) for option in shown]
            found = [s.chosen.node for s in sightings if s.chosen and s.is_exact]
            found = [node for node in found if not own.look.matcher.structure.is_behind(node)]
            if len(found) == len(way) and all(node.role in TOGGLES or not _is_list(own) for node in found):
                for option in shown:
                    stage.act(option, lambda found, look: pointing.select(stage, found, look))
                return
        list_, look = stage.find(wanted)
        popups = look.matcher.structure.popups
        is_in_open_menu = not target.has_marks and any(p.role != "dialog" and p.holds(list_.node) for p in popups)
        if list_.node.role not in VALUED and (is_in_open_menu or not (list_.fit == Fit.EXACT or is_opener(list_.node))):
            raise NotYet(f'"{target.text}" is no list that offers "{ways[0][0].text.strip(chr(34))}".')
        if "native" in list_.node.states:
            _native(stage, list_.node, ways)
        else:
            _Scripted(stage, list_.node.control or list_.node, look).choose(ways)

    stage.timer.retry(attempt)


def _is_list(sighting: Sighting) -> bool:
    found = sighting.chosen
    return bool(found and (found.fit == Fit.EXACT or found.node.role in VALUED or is_opener(found.node)))


def _native(stage: Stage, node: Node, ways: Ways) -> None:
    options = stage.page.options(node)
    rows = [Node("option", (0, at * 20, 200, at * 20 + 20), 1, at + 1, piece=o.label) for at, o in enumerate(options)]
    is_ranked = any(option.is_ranked for way in ways for option in way)
    rows = [row for row in rows if not (is_ranked and options[row.handle - 1].is_blank)]
    matcher = Matcher(Scene([Node("page", (0, 0, 200, len(options) * 20)), *rows], (0, 0, 200, 800)))
    lookups = [
        [_option(matcher.rank(o, needs.SELECT)) for o in way]
        for way in ways
        if not way[1:] or "multiple" in node.states
    ]
    complete = [[one.chosen for one in way if isinstance(one, Found)] for way in lookups]
    complete = [found for found, way in zip(complete, lookups, strict=True) if len(found) == len(way)]
    chosen: list[Option] = [options[c.node.handle - 1] for c in min(complete, key=_dearest, default=[])]
    if not chosen or any(option.is_disabled for option in chosen):
        is_twice = getattr(lookups[0][0], "equals", None)
        problem = "is disabled" if chosen else "fits more than one option" if is_twice else "is not in the list"
        labels = ", ".join(option.label for option in options[:LISTED_OPTIONS])
        raise NotYet(f'"{ways[0][0].text.strip(chr(34))}" {problem}. The options are: {labels}.')
    stage.reach(node)
    stage.looks.forget()
    with suppress(DialogOpen):
        stage.page.choose(node, chosen)
        stage.page.release(node)


def _dearest(found: list[Candidate]) -> float:
    return max(candidate.cost for candidate in found)


def _option(ranked: list[Candidate]) -> Lookup:
    """An option is never a synonym, and a quoted one has no other number in it."""
    return decide([candidate for candidate in ranked if candidate.fit >= Fit.PARTIAL])


class _Scripted:
    def __init__(self, stage: Stage, node: Node, look: Look) -> None:
        self._stage, self._node = stage, node
        self._before: set[tuple[Identity, str]] = {(n.identity, n.piece) for n in look.scene.nodes}
        self._is_open = node.role == "listbox" or "expanded" in node.states
        self._filter: Node | None = None
        self._held = node.value

    def choose(self, ways: Ways) -> None:
        stage = self._stage
        if not self._is_open:
            stage.click(self._node)
        stage.note()
        within, stage.looks.within = stage.looks.within, None  # a list is often drawn at the end of the page
        try:
            self._choose(ways)
        except NotYet as problem:
            self._leave()
            raise StepError(str(problem), problem.candidates) from None
        finally:
            stage.looks.within = within

    def _choose(self, ways: Ways) -> None:
        stage = self._stage
        way = ways[0]
        if ways[1:]:
            look = stage.timer.retry(stage.settled)
            listed = [way for way in ways if all(isinstance(self._lookup(o, look), Found) for o in way)]
            way = listed[0] if listed else ways[-1] if self._text_input(look) else way
        for option in way:
            if option is not way[0] and not self._shows_list(stage.timer.retry(stage.settled)):
                stage.click(self._node)
            self._filter = None
            label = stage.timer.retry(lambda option=option: self._pick(option))  # type: ignore[misc]
            stage.confirm(lambda label=label: self._check(label))  # type: ignore[misc]
        with suppress(StepError):
            if self._node.role in ("select", "combobox") and self._stays_open():
                self._leave()

    def _stays_open(self) -> bool:
        look = self._stage.looks.now()
        return self._shows_list(look) and self._shows_list(self._stage.timer.retry(self._stage.settled, 0.8))

    def _is_offered(self, node: Node, look: Look) -> bool:
        own = look.scene.by_identity(self._node.identity)
        if own and own.role == "listbox":
            return own.holds(node)
        is_new = (node.identity, node.piece) not in self._before
        is_listed = node.role in ("option", "menuitem") or bool(node.enclosing("listbox", "menu"))
        is_shown_as_chosen = bool(own and own.in_line_with(node) and own.in_column_with(node) and not is_listed)
        return (is_new or (is_listed and self._is_open)) and node.role not in VALUED and not is_shown_as_chosen

    def _lookup(self, option: Reference, look: Look) -> Lookup:
        ranked = look.matcher.rank(option, needs.SELECT)
        offered = [c for c in ranked if self._is_offered(c.node, look) or self._has_new_text(c.node, look)]
        return _option(offered)

    def _has_new_text(self, node: Node, look: Look) -> bool:
        return node.role in ("option", "clickable") and any(
            self._is_offered(n, look) for n in look.scene.within(node) if n.piece
        )

    def _shows_list(self, look: Look) -> bool:
        popups = look.matcher.structure.popups
        return any(
            n.role == "option" and self._is_offered(n, look) and any(p.holds(n) for p in popups)
            for n in look.scene.controls
        )

    def _text_input(self, look: Look) -> Node | None:
        typed = (n for n in look.scene.controls if n.role in TYPED and "readonly" not in n.states)
        return next((n for n in typed if "focused" in n.states or (n.identity, "") not in self._before), None)

    def _pick(self, option: Reference) -> str:
        stage = self._stage
        look = stage.looks.now()
        lookup = self._lookup(option, look)
        if not (isinstance(lookup, Found) and lookup.chosen.fit == Fit.EXACT and not option.is_ranked):
            if not self._filter and not option.is_ranked and (field := self._text_input(look)):
                stage.settled(Rest.LOADED)
                self._type_filter(field, option)
            look = stage.settled()
            lookup = self._lookup(option, look)
            lists = [
                s for s in stage.page.scrollers() if s.is_virtual and (s.document, s.handle) not in dict(self._before)
            ]
            for _ in Sweep(stage.page, stage.timer, lists if not isinstance(lookup, Found) else []):
                if isinstance(lookup := self._lookup(option, look := stage.looks.now()), Found):
                    break
        else:
            stage.settled(Rest.LOADED)
        if not isinstance(lookup, Found):
            offered = [leaf.piece for leaf in look.scene.leaves if self._is_offered(leaf, look)][:LISTED_OPTIONS]
            problem = "fits more than one option" if isinstance(lookup, Undecided) else "is not in the list"
            listed = f" The list shows: {', '.join(offered)}." * bool(offered)
            raise NotYet(f'"{option.text.strip(chr(34))}" {problem}.{listed}')
        node = lookup.chosen.node
        label = look.matcher.names.shown(node)
        is_chosen = "selected" in node.states and set(keys_of(label)) <= set(keys_of(self._held or ""))
        if not (is_chosen or "checked" in node.states):
            stage.click(node)
        return label

    def _type_filter(self, field: Node, option: Reference) -> None:
        page = self._stage.page
        if page.begin_entry(field, is_filter=True):
            self._filter = field
            page.backend.type(min((p.name.text for p in option.readings if p.name), key=len, default=option.text))
            raise NotYet("The list is still loading.")

    def _check(self, label: str) -> None:
        if self._node.role not in ("select", "combobox"):
            return
        try:
            value = self._stage.page.facts(self._node).value
        except NotYet:
            return  # the choice made the page replace the list
        # A list may show a choice in other words than it offers it in, so any change counts.
        if value == self._held and value is not None and not set(keys_of(label)) & set(keys_of(value)):
            raise NotYet("The option was clicked, but the list did not take it.")

    def _leave(self) -> None:
        """Closes the list, and leaves no half-typed filter in it."""
        stage = self._stage
        stage.timer.renew()
        with suppress(StepError):
            if (
                self._filter
                and stage.page.facts(self._filter).entered
                and stage.page.begin_entry(self._filter, is_filter=True)
            ):
                stage.press("Delete")
        with suppress(StepError):
            if self._shows_list(stage.looks.now()) or "expanded" in (stage.states_of(self._node) or []):
                stage.press("Escape")
