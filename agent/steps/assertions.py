"""Judges a claim about the page. One that cannot be decided fails, and so does its negation."""

from dataclasses import replace

from sic.agent.errors import DialogOpen, NotYet
from sic.agent.finding.finder import Sighting, Unfound
from sic.agent.finding.looks import Look
from sic.agent.finding.timer import Rest
from sic.agent.steps import counting, presence, reading, sorting, statements, states
from sic.agent.steps.findings import Finding, compare
from sic.agent.steps.pointing import inside
from sic.agent.steps.stage import Stage
from sic.grounding import policy
from sic.grounding.language import claims
from sic.grounding.language.claims import Claim, Expected
from sic.grounding.language.kinds import VALUED
from sic.grounding.language.phrases import Reference
from sic.grounding.language.tokens import PLACEHOLDER
from sic.grounding.language.words import keys_of, occurrences
from sic.grounding.matching import needs
from sic.grounding.matching.needs import Need
from sic.grounding.policy import Candidate, Fit

# Where there are several of these, a claim about "the" one is about any of them.
ANY_OF = ("heading", "message", "tooltip", "tag", "text")
LONGEST_QUOTE = 300
# A subject that fits no better than this is a guess.
VAGUEST = 2.6


class Unmet(NotYet):
    def __init__(self, finding: Finding) -> None:
        super().__init__(finding.actual)
        self.sighting = finding.sighting


def expect(stage: Stage, claim: Claim) -> None:
    def attempt() -> None:
        if not (finding := judge(stage, claim)).holds:
            raise Unmet(finding)

    stage.timer.retry(attempt)


def decide(stage: Stage, claim: Claim) -> bool:
    """Whether it holds once the page is at rest."""

    def attempt() -> bool:
        finding = judge(stage, claim, may_recall=False)
        if finding.holds is None:
            raise Unmet(finding)
        if not finding.holds:
            stage.settled()
        return finding.holds

    return stage.timer.retry(attempt)


def judge(stage: Stage, claim: Claim, may_recall: bool = True) -> Finding:
    try:
        finding = _Judge(stage, is_deep=False).of(claim, may_recall)
        if finding.holds and finding.rest == Rest.NONE:
            return finding
        pulses = stage.looks.now().outline.pulses
        if finding.holds and finding.rest < Rest.QUIET and stage.timer.is_at_rest(pulses, finding.rest):
            return finding
        if not stage.timer.is_at_rest(pulses):
            restless = "The page is still loading or changing, so this cannot be decided."
            return Finding(None, restless) if finding.holds else finding
        stage.looks.ask(is_thorough=True)
        return _Judge(stage, is_deep=True).of(claim, may_recall)
    except DialogOpen as dialog:
        if _is_in_dialog(claim, dialog.text, stage):
            return Finding(True, "")
        raise


def _is_in_dialog(claim: Claim, text: str, stage: Stage) -> bool:
    """While the browser's own dialog is open, only what it says can be told."""
    match claim:
        case claims.Readings():
            return any(_is_in_dialog(one, text, stage) for one in claim.claims)
        case claims.Stated(claim=inner) if inner:
            return _is_in_dialog(inner, text, stage)
        case claims.Visible() | claims.Says():
            readings = claim.subject.filled(stage.values.fill).readings
            is_dialog = any(p.kind and p.kind.name in ("dialog", "message") and not p.name.marked for p in readings)
            if isinstance(claim, claims.Says):
                return is_dialog and bool(
                    compare(replace(claim.expected, text=stage.values.fill(claim.expected.text)), [text])
                )
            return is_dialog or any(
                occurrences(p.name.quotation or p.name.text, text) for p in readings if p.name.marked
            )
    return False


def _is_under(subject: Reference, expected: Expected, sighting: Sighting) -> bool:
    """A section that is called only by its heading contains what stands under that."""
    matcher = sighting.look.matcher
    lookup = policy.decide(matcher.anchors(subject, is_strict=True))
    heading = lookup.chosen.node.enclosing("heading") if isinstance(lookup, policy.Found) else None
    if not heading or not subject.is_marked or any(phrase.kind for phrase in subject.readings):
        return False
    area = matcher.structure.areas_of(heading)[-1]
    return bool(compare(expected, matcher.scene.texts(heading.end, area.end)))


def _is_denial(claim: Claim) -> bool:
    return isinstance(claim, claims.Not) and not isinstance(claim.claim, claims.InState)


class _Judge:
    def __init__(self, stage: Stage, is_deep: bool) -> None:
        self._stage, self._is_deep = stage, is_deep

    def of(self, claim: Claim, may_recall: bool) -> Finding:
        """`may_recall` lets text count that has appeared since the last action and gone again."""
        match claim:
            case claims.Not():
                return self.of(claim.claim, False).negated()
            case claims.Readings():
                findings = []
                for one in claim.claims:
                    findings.append(self.of(one, may_recall))
                    # A denial must hold in every sense that the words may have.
                    if findings[-1].holds is False or (findings[-1].holds and not _is_denial(one)):
                        return findings[-1]
                if held := [finding for finding in findings if finding.holds]:
                    return max(held, key=lambda finding: finding.rest)
                return next((finding for finding in findings if not finding.sighting), findings[0])
            case claims.Stated():
                return self._stated(claim, may_recall)
            case claims.Joined():
                return self._joined(claim, may_recall)
        try:
            return self._simple(claim, may_recall)
        except Unfound as problem:
            return Finding(None, str(problem), sighting=problem.sighting)
        except _Undecidable as problem:
            return Finding(None, str(problem))

    def _stated(self, claim: claims.Stated, may_recall: bool) -> Finding:
        finding = statements.judge(self._stage, claim.statement, claim.claim is not None)
        if finding.holds is None and claim.claim:
            return self.of(claim.claim, may_recall)
        return finding

    def _joined(self, claim: claims.Joined, may_recall: bool) -> Finding:
        findings = []
        for one in claim.claims:
            findings.append(self.of(one, may_recall))
            if findings[-1].holds is (not claim.needs_all):
                return findings[-1]
        undecided = next((finding for finding in findings if finding.holds is None), None)
        actual = " ".join(dict.fromkeys(finding.actual for finding in findings))
        return undecided or Finding(claim.needs_all, actual, max(finding.rest for finding in findings))

    def _simple(self, claim: Claim, may_recall: bool) -> Finding:
        match claim:
            case claims.Visible():
                return presence.visible(self._stage, claim.subject, self._is_deep, may_recall)
            case claims.Says():
                return self._says(claim.subject, self._filled(claim.expected), may_recall)
            case claims.InState():
                sighting = self._sight(claim.subject, states.NEEDS.get(claim.state, needs.THING))
                return states.state_of(self._stage, sighting, claim.state)
            case claims.Counts():
                return self._counts(claim)
            case claims.Sorted():
                return self._sorted(claim)
            case claims.Precedes():
                return self._precedes(claim)
        assert isinstance(claim, claims.PageFact)
        return self._page_fact(claim)

    def _filled(self, expected: Expected) -> Expected:
        return replace(expected, text=self._stage.values.fill(expected.text))

    def _sight(self, subject: Reference, need: Need) -> Sighting:
        """Of one element or several equals, which are surely what the words mean."""
        stage = self._stage
        wanted = stage.wanted(subject, need, acts=False)
        sighting = stage.finder.search(wanted) if self._is_deep else stage.finder.glance(wanted)
        if not sighting.best or not (sighting.is_exact or (self._is_deep and sighting.best.cost < VAGUEST)):
            raise Unfound(sighting)
        if sighting.chosen:
            stage.looks.it = sighting.chosen.node.identity
        return sighting

    def _says(self, subject: Reference, expected: Expected, may_recall: bool) -> Finding:
        stage = self._stage
        stage.looks.mind(texts=[expected.text])
        if expected.how == "tells" and stage.looks.now() and not subject.has_marks and may_recall:
            if compare(expected, [text for text in stage.page.glimpsed() if text not in stage.text_before]):
                return Finding(True, "")
        is_any = any(
            p.kind and p.kind.name in ANY_OF and not p.name.marked and p.ordinal is None for p in subject.readings
        )
        if is_any and may_recall and not occurrences(expected.text, stage.text_before, True):
            is_message = any(p.kind and p.kind.name == "message" and not p.qualifiers for p in subject.readings)
            stage.looks.now()
            if is_message and expected.is_quoted and any(compare(expected, [text]) for text in stage.page.glimpsed()):
                return Finding(True, "")
        sighting = self._sight(subject, needs.VALUE)
        assert sighting.best
        found = [sighting.chosen] if sighting.chosen else list(getattr(sighting.lookup, "equals", []))
        if is_any:
            found += [
                c
                for c in sighting.lookup.others
                if not c.objection and c.fit == Fit.EXACT and c.cost < sighting.best.cost + 0.65
            ]
        findings = [self._says_of(candidate, sighting.look, expected) for candidate in found]
        if expected.how == "holds" and not any(f.holds for f in findings) and _is_under(subject, expected, sighting):
            return Finding(True, f'"{stage.values.scrub(expected.text)}" stands under it.')
        if is_any:
            return max(findings, key=lambda finding: {True: 2, None: 1, False: 0}[finding.holds])
        if len({finding.actual for finding in findings}) > 1:
            raise Unfound(sighting)
        return findings[0]

    def _says_of(self, found: Candidate, look: Look, expected: Expected) -> Finding:
        node, values = found.node, self._stage.values
        texts = reading.texts_of(self._stage, found, look)
        is_field = node.role in VALUED and found.text is None
        if expected.how == "tells":
            lines = [look.scene.text(area.start, area.end) for area in found.areas]
            holds = compare(expected, [*lines, *texts[: not lines or len(texts[0]) < 200]])
        elif found.areas and expected.how in ("is", "holds"):
            entered = [n.value for n in inside(found, look) if n.value and "secret" not in n.states]
            holds = compare(
                replace(expected, how="holds"), [*texts, *entered, *([found.title.piece] if found.title else [])]
            )
            is_whole = not reading.is_partial(found, look) or bool(keys_of(expected.text))
            holds = holds if holds or (is_whole and not self._may_hide_more(found, look)) else None
        else:
            holds = compare(expected, texts, is_prose=not is_field)
        # A control's own label says nothing against "Taxes is shared with Ada".
        is_predicate = expected.how == "is" and not expected.is_quoted and not is_field and expected.text[:1].islower()
        if holds is False and is_predicate and (not found.title or len(keys_of(expected.text)) > 2):
            holds = None
        if not holds and is_field and expected.how == "holds" and any(compare(expected, [o]) for o in node.options):
            return Finding(None, "The list offers it, but it is not the chosen option.")
        is_hidden = is_field and "typed" in node.states and texts[0] and not values.reveals_typed
        shown = PLACEHOLDER if is_hidden else values.scrub(texts[0])[:LONGEST_QUOTE]
        actual = f'{"Its value is" if is_field else "It holds"} "{shown}".'
        is_absence = not holds and (expected.how == "holds" or bool(found.areas))
        return Finding(holds, actual, Rest.QUIET if is_absence else Rest.NONE if holds else Rest.SETTLED)

    def _may_hide_more(self, found: Candidate, look: Look) -> bool:
        """A region with a virtual list or a canvas holds more than its outline says."""
        if not self._is_deep:
            return False
        own = {node.identity for node in inside(found, look)}
        is_painted = any("raster" in node.states for node in inside(found, look))
        is_row = found.node.role == "row"
        hiding = (s for s in self._stage.page.scrollers() if (s.is_wide if is_row else s.is_virtual))
        return is_painted or any(is_row or (s.document, s.handle) in own or found.node.role == "table" for s in hiding)

    def _counts(self, claim: claims.Counts) -> Finding:
        stage, expected = self._stage, self._filled(claim.expected)
        stage.looks.now()
        try:
            number = counting.count(stage, stage.wanted(claim.subject, needs.THING).reference)
        except NotYet as problem:
            # What cannot be counted may be stated, as in "130 rows".
            nouns = {p.name.text for p in claim.subject.readings if p.name and not p.kind and not p.name.marked}
            look = stage.looks.now()
            areas = presence.areas_for(claim.subject.readings[-1], look) or []
            if expected.how == "is" and any(
                presence.count_in(f"{expected.text} {n}", areas, look, True) for n in nouns
            ):
                return Finding(True, "The page says so.", Rest.SETTLED)
            raise _Undecidable(str(problem)) from None
        holds = compare(replace(expected, is_quoted=False), [str(number)])
        # More may yet come, so only a number that has been reached is taken before the page is quiet.
        is_reached = holds and number and expected.how in ("is", ">", ">=")
        rest = Rest.LOADED if is_reached else Rest.SETTLED if number else Rest.QUIET
        return Finding(holds, f"There {'is' if number == 1 else 'are'} {number}.", rest)

    def _sorted(self, claim: claims.Sorted) -> Finding:
        sighting = self._sight(claim.column, needs.COLUMN)
        if not sighting.chosen:
            raise Unfound(sighting)
        texts = sorting.column_texts(self._stage, sighting.chosen.node, sighting.look)
        ways = sorting.directions(texts)
        holds = bool(ways) if claim.descending is None else claim.descending in ways
        listed = self._stage.values.scrub(", ".join(texts))[:LONGEST_QUOTE]
        return Finding(holds if any(texts) else None, f"The column holds: {listed}.", Rest.SETTLED)

    def _precedes(self, claim: claims.Precedes) -> Finding:
        self._stage.looks.mind(self._stage.wanted(one, needs.THING).reference for one in (claim.first, claim.second))
        first, second = (self._sight(one, needs.THING) for one in (claim.first, claim.second))
        own, others = ([s.chosen] if s.chosen else getattr(s.lookup, "equals", []) for s in (first, second))
        pairs = [(a.node, b.node) for a in own for b in others]
        answers = {a.point[0] < b.point[0] if a.in_line_with(b) else a.point[1] < b.point[1] for a, b in pairs}
        if len(answers) > 1 or first.look is not second.look or any(a is b for a, b in pairs):
            return Finding(
                None, "Their order cannot be told: one of them is there more than once, or far from the other."
            )
        return Finding(True in answers, f"It comes {'before' if True in answers else 'after'} the other.", Rest.SETTLED)

    def _page_fact(self, claim: claims.PageFact) -> Finding:
        scene, expected = self._stage.looks.now().scene, self._filled(claim.expected)
        actual = scene.title if claim.fact == "title" else scene.url
        if claim.fact == "URL" and expected.text.startswith("/"):
            actual = "/" + scene.url.partition("//")[2].partition("/")[2]
        holds = compare(expected, [actual])
        # People call a page's main heading its title too, so the two must agree to deny it.
        headings = [scene.words(h) for h in scene.with_role("heading")[:3]] if claim.fact == "title" else []
        holds = holds or any(compare(expected, [heading]) for heading in headings) or holds
        return Finding(holds, f'The {claim.fact} is "{actual}".', Rest.NONE if holds else Rest.QUIET)


class _Undecidable(NotYet):
    pass
