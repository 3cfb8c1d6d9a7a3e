"""Looks a phrase up on the live page: at once where the words are exact, and ever more widely where they are not."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from sic.agent.browsers.page import Page
from sic.agent.errors import NotYet
from sic.agent.finding import pixels
from sic.agent.finding.corrections import Corrections, site_of
from sic.agent.finding.looks import Look, Looks
from sic.agent.finding.pixels import Pixels
from sic.agent.finding.sweeping import FAR, Sweep
from sic.agent.finding.timer import Rest, Timer
from sic.grounding.language.instruction import Instruction
from sic.grounding.language.phrases import Reference, phrase_of
from sic.grounding.matching.needs import Need
from sic.grounding.policy import Absent, Candidate, Fit, Found, Lookup, Undecided, decide
from sic.grounding.scene import Identity, Node
from sic.grounding.settings import Settings

# A phrase that costs more than this is not simply its element's name, and a better one may be on its way.
PLAIN_COST = 0.55
# What is exact waits no longer than this for requests, and what is not, for the page to come to rest.
PATIENCE_SECONDS = 1.0, 3.5
HOVER_SECONDS = 0.25


@dataclass(frozen=True)
class Wanted:
    reference: Reference
    need: Need
    sentence: str
    """What a model is asked, and what is recorded."""
    acts: bool = True
    """A step may hover and take a description on trust. A claim may not."""
    is_filled: bool = False
    """Whether a value was put into its words."""


@dataclass(frozen=True)
class Sighting:
    wanted: Wanted
    look: Look
    lookup: Lookup
    is_corrected: bool = False
    """The user has said what the words mean."""

    @property
    def chosen(self) -> Candidate | None:
        return self.lookup.chosen if isinstance(self.lookup, Found) else None

    @property
    def best(self) -> Candidate | None:
        """The one that was found, or the first of several that fit equally."""
        return self.chosen or next(iter(getattr(self.lookup, "equals", ())), None)

    @property
    def is_exact(self) -> bool:
        return bool(self.best and self.best.fit == Fit.EXACT)

    @property
    def is_plain(self) -> bool:
        chosen = self.chosen
        return bool(chosen and self.is_exact and chosen.cost < PLAIN_COST and not self.wanted.reference.is_ranked)


class Unfound(NotYet):
    def __init__(self, sighting: Sighting) -> None:
        reasons = {
            "ambiguous": "Several elements fit",
            "doubtful": "Nothing on the page surely fits",
            "partial": "Part of the page could not be searched, and nothing in the rest fits",
        }
        problem = reasons.get(getattr(sighting.lookup, "reason", ""), "Nothing on the page fits")
        super().__init__(f'{problem} "{sighting.wanted.reference.text}".')
        self.sighting = sighting


class Finder:
    def __init__(self, page: Page, looks: Looks, timer: Timer, seen: Pixels, settings: Settings) -> None:
        self._page, self._looks, self._timer, self._pixels = page, looks, timer, seen
        self._sees_only_pixels = settings.sight == "pixels"
        self.corrections = Corrections(settings.home)
        self.pointed: dict[str, Identity] = {}
        """Which element the user has said that a phrase means."""
        self._searched: dict[str, tuple[str, Sighting]] = {}

    def begin(self) -> None:
        self._searched = {}

    def find(self, wanted: Wanted, rest: Rest = Rest.LOADED) -> Sighting:
        """One try. Raises NotYet unless the target is found."""
        sighting = self.glance(wanted)
        if not self.is_ready(sighting, rest):
            raise Unfound(sighting) if not sighting.chosen else NotYet("The page is still loading or changing.")
        sighting = sighting if sighting.is_plain else self.search(wanted)
        if not sighting.chosen:
            raise Unfound(sighting)
        return sighting

    def is_ready(self, sighting: Sighting, rest: Rest = Rest.LOADED) -> bool:
        """Whether waiting longer is unlikely to show a better element."""
        timer, chosen = self._timer, sighting.chosen
        is_sure = sighting.is_plain and bool(chosen and chosen.node.identity != self._looks.it)
        needed = rest if is_sure else Rest.SETTLED if chosen else Rest.QUIET
        patience = PATIENCE_SECONDS[needed > Rest.LOADED]
        return timer.is_at_rest(sighting.look.outline.pulses, needed) or timer.waited > min(
            patience, timer.seconds - 0.2
        )

    def glance(self, wanted: Wanted, look: Look | None = None, by_words: bool = False) -> Sighting:
        """By the page's own elements, as they are now."""
        corrected = self.corrections.of(wanted.reference.spoken) if wanted.acts else {}
        if not look:
            self._looks.mind([wanted.reference, *map(phrase_of, corrected.values())])
            look = self._looks.now()
        if identity := self.pointed.get(wanted.reference.text):
            node = look.scene.by_identity(identity)
            return Sighting(wanted, look, Found(Candidate(node, Fit.EXACT)) if node else Absent(), is_corrected=True)
        if meant := corrected.get(site_of(look.scene.url)):
            sighting = Sighting(wanted, look, decide(look.matcher.rank(phrase_of(meant), wanted.need)), True)
            if sighting.chosen and sighting.chosen.fit >= Fit.LOOSE:
                return sighting
        if self._sees_only_pixels and wanted.acts and not by_words:
            return self._by_pixels(wanted, look)
        lookup = decide(look.matcher.rank(wanted.reference, wanted.need, not wanted.acts), look.outline.is_whole)
        equals = [c.node for c in lookup.equals] if isinstance(lookup, Undecided) else []
        if len(equals) < 8 and 0 < len(covered := self._page.covered(equals)) < len(equals) and wanted.acts:
            lookup = decide([c.dearer(3 * (c.node in covered)) for c in lookup.others])
        return Sighting(wanted, look, lookup)

    def search(self, wanted: Wanted) -> Sighting:
        """By every means. It is done again only if the page has changed."""
        self._looks.ask(is_thorough=True)
        best = self.glance(wanted)
        if best.is_exact and not wanted.reference.is_ranked:
            return best
        moment, earlier = self._searched.get(wanted.sentence, ("", best))
        if not best.best and not earlier.chosen and moment == _moment(best.look):
            return earlier
        for sighting in self._further(wanted, best):
            if sighting.is_exact or (sighting.best and not best.best):
                return sighting
            best = sighting if sighting.look.outline is best.look.outline and not best.best else best
        best = self.glance(wanted) if best.best else best
        self._searched[wanted.sentence] = _moment(self._looks.now()), best
        return best

    def _further(self, wanted: Wanted, first: Sighting) -> Iterator[Sighting]:
        scrollers, reference = self._page.scrollers(), wanted.reference
        sweep = Sweep(self._page, self._timer, scrollers, self._sees_only_pixels)
        if reference.is_ranked and not self._sees_only_pixels:
            # Only at its ends is it known where a virtual list's entries stand in the order.
            for scroller in (s for s in scrollers if s.is_virtual):
                sweep.move(scroller, (scroller.position[0], FAR if reference.counts_from_end else 0))
            yield (first := self.glance(wanted))
        elif not (first.best and not any(s.is_virtual for s in scrollers)):
            yield from (sighting for _ in sweep if (sighting := self.glance(wanted)).is_exact or self._sees_only_pixels)
            if not sweep.is_whole and not first.best:
                raise Unfound(replace(first, lookup=Undecided("partial", first.lookup.others)))
        if self._sees_only_pixels:
            return
        if wanted.acts and self._hover_anchor(wanted, self._looks.now()):
            yield self.glance(wanted)
        if not first.best:
            yield from (self.glance(wanted, look) for look in self.painted_looks(not reference.is_worded))
            if wanted.acts and not reference.is_marked and self._timer.left > 0:
                yield self._by_model(self.glance(wanted))

    def painted_looks(self, wants_icons: bool = False) -> Iterator[Look]:
        """The view with what its pixels add, and then each canvas that was out of it."""
        look = self._looks.now()
        unseen = [n for n in pixels.canvases(look) if n.box[1] < 0 or n.box[3] > look.scene.view[3]]
        for canvas in [None, *unseen]:
            if canvas:
                self._page.aim(canvas, is_centred=True)
                self._timer.pause(0.03)
            look = self._looks.now()
            enriched = self._pixels.enriched(look, wants_icons and not canvas)
            self._timer.renew()
            if enriched is not look:
                self._looks.forget()
                yield enriched

    def _hover_anchor(self, wanted: Wanted, look: Look) -> bool:
        """Some controls show only while the pointer is on their row or card."""
        anchors = dict.fromkeys(q.anchor for phrase in wanted.reference.readings for q in phrase.qualifiers)
        lookups = (decide(look.matcher.anchors(a)) for a in anchors if a.is_marked or a.is_ranked or a.is_pronoun)
        found = [lookup.chosen for lookup in lookups if isinstance(lookup, Found) and lookup.chosen.node.handle]
        if not found:
            return False
        anchor = min(found, key=lambda candidate: candidate.cost)
        with suppress(NotYet):
            if not (aim := self._page.aim(anchor.title or anchor.node)).obstacle:
                self._page.backend.move(aim.point)
        self._timer.pause(HOVER_SECONDS)
        return True

    def _by_model(self, sighting: Sighting) -> Sighting:
        wanted, look = sighting.wanted, sighting.look
        answer, _ = self._pixels.ask(look, Instruction.parse(wanted.sentence), with_proposals=True)
        self._timer.renew()
        may_paraphrase = not wanted.reference.has_marks and not wanted.reference.is_ranked
        candidates = pixels.judged(look, answer, sighting.lookup.others, wanted.need, may_paraphrase)
        return replace(sighting, lookup=decide(candidates, look.outline.is_whole))

    def _by_pixels(self, wanted: Wanted, look: Look) -> Sighting:
        answer, _ = self._pixels.ask(look, Instruction.parse(wanted.sentence), with_proposals=False)
        self._timer.renew()
        nodes: list[tuple[Node | None, float]] = [
            (pixels.node_at(look, target, wanted.need), target.confidence) for target in answer.candidates
        ]
        candidates = [Candidate(node, Fit.EXACT, confidence=confidence) for node, confidence in nodes if node]
        if answer.target and nodes[0][0]:
            return Sighting(wanted, look, Found(candidates[0], candidates[1:]))
        if answer.refusal == "ambiguous" and candidates[1:]:
            return Sighting(wanted, look, Undecided("ambiguous", candidates, candidates[:2]))
        return Sighting(wanted, look, Absent([replace(c, objection="is too unlikely") for c in candidates]))


def _moment(look: Look) -> str:
    return f"{look.scene.url} {hash(look.scene.text())} {len(look.scene.nodes)}"
