"""Looks at the page for a step: its outline, limited to the step's scope, ready to be matched."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from sic.agent.browsers.page import Outline, Page, Request
from sic.agent.errors import NotYet
from sic.agent.secrets import Values
from sic.grounding.language import lexicon
from sic.grounding.language.phrases import Reference
from sic.grounding.language.words import singular, words_of
from sic.grounding.matching.matcher import Matcher
from sic.grounding.policy import Area, Found, decide
from sic.grounding.scene import Identity, Node, Scene

# A phrase, or a function that gives the element that a locator matches.
Within = Reference | Callable[[], Identity | None] | None


@dataclass(frozen=True)
class Look:
    outline: Outline
    matcher: Matcher

    @property
    def scene(self) -> Scene:
        return self.matcher.scene


class Looks:
    def __init__(self, page: Page, values: Values) -> None:
        self._page, self._values = page, values
        self.within: Within = None
        self.it: Identity | None = None
        """What the last step was about."""
        self._request = Request()
        self._look: Look | None = None

    def begin(self) -> None:
        self._request, self._look = Request(), None
        self.mind([self.within] if isinstance(self.within, Reference) else [])

    def forget(self) -> None:
        self._look = None

    def mind(self, references: Iterable[Reference] = (), texts: Iterable[str] = ()) -> None:
        """Keeps what these may name in the outline of a long list. The page is never sent a secret."""
        references = list(references)
        texts = [*texts, *(text for reference in references for text in reference.texts)]
        said = {word.lower() for text in texts if not any(self._values.secrets_in(text)) for word in words_of(text)}
        words = {form for word in said - lexicon.SMALL_WORDS for form in (word, singular(word))}
        first = max([self._request.first, *(reference.highest_ordinal for reference in references)])
        is_secret = any(any(self._values.secrets_in(text)) for text in texts)
        known = self._request.words
        may_skim = self._request.may_skim and all(one.is_worded and not one.is_ranked for one in references)
        wanted = None if known is None or is_secret else tuple(sorted(words.union(known)))
        self.ask(words=wanted, first=first, may_skim=may_skim)

    def ask(self, **wishes: object) -> None:
        """Changes the request for the rest of the step."""
        request = replace(self._request, **wishes)  # type: ignore[arg-type]
        is_all = self._look and not any(_is_in_part(node) for node in self._look.scene.nodes)
        if request != self._request and not (is_all and request.is_thorough == self._request.is_thorough):
            self._look = None
        self._request = request

    def now(self) -> Look:
        """The same until the step waits or acts."""
        if not self._look:
            identity = self.within() if callable(self.within) else None
            self._look = self.of(self._page.outline(self._request), identity)
        return self._look

    def of(self, outline: Outline, identity: Identity | None = None) -> Look:
        scene = outline.scene
        whole = Matcher(scene, scene.by_identity(self.it) if self.it else None)
        if not self.within:
            return Look(outline, whole)
        return Look(outline, whole.limited_to(self._areas(whole, identity)))

    def _areas(self, whole: Matcher, identity: Identity | None) -> tuple[Area, ...]:
        if isinstance(self.within, Reference):
            lookup = decide(whole.anchors(self.within))
            if not isinstance(lookup, Found):
                problem = "Several things fit" if lookup.others[1:] else "Nothing on the page fits"
                raise NotYet(f'{problem} "{self.within.text}", which was given as `within`.')
            return tuple(
                replace(a, cost=0) for a in lookup.chosen.areas or whole.structure.areas_of(lookup.chosen.node)
            )
        scopes = [n for n in whole.scene.nodes if "scope" in n.states and identity in (None, n.identity)]
        if not scopes or (identity is None and callable(self.within) and not self.within()):
            raise NotYet("The locator given as `within` matches nothing that is shown.")
        return (Area(scopes[0].index, scopes[0].end),)


def _is_in_part(node: Node) -> bool:
    return "pruned" in node.states or "skimmed" in node.states or node.role == "select"
