"""What a page's records say to a statement or a question. Each term must be a value, a label or a place."""

import operator
import re
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from sic.grounding.language import lexicon
from sic.grounding.language.claims import Statement, Term
from sic.grounding.language.words import SCALED, keys_of, numbers_in, occurrences, root
from sic.grounding.matching.gist import DENIALS, alike
from sic.grounding.matching.matcher import Matcher
from sic.grounding.matching.records import Field, Record, Records
from sic.grounding.scene import Node

YES, NO = frozenset("true yes on ✓ ✔".split()), frozenset("false no off ✗ ✘".split())
SIGNS = {">": operator.gt, "<": operator.lt, ">=": operator.ge, "<=": operator.le, "is": operator.eq}
PLACES = frozenset(
    map(
        root,
        lexicon.THINGS
        | {"column", "cell", "card", "grid", "line", "named", "called", "total", "tag", "label", "badge"},
    )
)
# A verb such as "deleted" says what happened, so it is never idle.
DEEDS = frozenset(map(root, lexicon.COMMANDS | DENIALS | {"lack", "miss", "lose", "lost"}))


@dataclass
class Fit:
    """Which of a statement's terms a record accounts for."""

    record: Record
    values: dict[int, list[Field]] = field(default_factory=dict)
    whole: set[int] = field(default_factory=set)
    """The terms that are all of a value."""
    labels: dict[Field, set[int]] = field(default_factory=dict)
    half_said: set[Field] = field(default_factory=set)
    """Those of whose label only the last word was said."""

    def is_said(self, one: Field) -> bool:
        return any(one.text == other.text for others in self.values.values() for other in others)


class Facts:
    def __init__(self, matcher: Matcher, statement: Statement) -> None:
        self._matcher, self._statement, self._terms = matcher, statement, statement.terms
        self._keys = [(root(key), at) for at, term in enumerate(self._terms) for key in _telling(term.text)]
        self._records = Records(matcher, frozenset().union(*(alike(key) for key, _ in self._keys)))
        self._places: dict[Node, frozenset[str]] = {}

    def verdict(self) -> tuple[bool | None, Record | None]:
        """Before any denial. With the record that decides it."""
        if self._statement.quantifier:
            return self._of_all()
        verdicts = [(self._verdict(fit), fit.record) for fit in self._subjects]
        borne_out = next((pair for pair in verdicts if pair[0]), None)
        if borne_out and any(not holds and record.holder is borne_out[1].holder for holds, record in verdicts):
            return None, None  # its subject is in several rows, which differ
        is_denied = bool(verdicts) and all(holds is False for holds, _ in verdicts)
        return borne_out or (verdicts[0] if is_denied else (None, None))

    def answer(self) -> Field | None:
        """The one value whose label is asked for."""
        found = []
        for fit in self._subjects:
            asked = [one for one in fit.labels if not fit.is_said(one)]
            asked = [one for one in asked if not fit.labels[one] & self._nouns(fit)] or asked
            unknown = [self._terms[at] for at in self._unaccounted(fit)]
            is_vague = any(term.is_marked or term.text.endswith("est") for term in unknown) or len(unknown) > 2
            # The page's own details are about the page, and not about whatever else the question names.
            if fit.record.holder.role == "page":
                known = {*fit.values, *(at for own in fit.labels.values() for at in own)}
                rest = [(at, term) for at, term in enumerate(self._terms) if at not in known and term.text != "name"]
                is_vague |= any(term.is_marked or not at for at, term in rest)
            if len(asked) != 1 or is_vague or min(fit.labels[asked[0]]) > self._latest_start(fit):
                return None
            found += asked
        return found[0] if len({one.text for one in found}) == 1 else None

    def _nouns(self, fit: Fit) -> set[int]:
        """The terms that only say what sort of record it is."""
        return {at for key, at in self._keys if key in self._matcher.names.page_keys}

    def _latest_start(self, fit: Fit) -> int:
        """A question opens with its label, or with its owner, or with how it is counted."""
        return max(fit.values, default=0) + 2

    @cached_property
    def _subjects(self) -> list[Fit]:
        """The records that it is about."""
        lists, rank = list(self._records.lists()), self._statement.rank
        if rank is not None:
            lists = self._main(lists)
            return [self._fit(own[rank]) for own in lists if -len(own) <= rank < len(own)] if len(lists) == 1 else []
        is_listed = False
        for records in ([record for own in lists for record in own], list(self._records.sections())):
            fits = [fit for record in records if (fit := self._fit(record)).values and self._is_named(fit)]
            first = min((min(fit.values) for fit in fits), default=0)
            fits = [fit for fit in fits if first in fit.values]
            fits = [fit for fit in fits if first in fit.whole] or fits
            # An entry that is titled so is meant, and not another that only refers to it.
            fits = [fit for fit in fits if fit.record.fields[0] in fit.values[first]] or fits
            if any(fit.labels or len({id(one[0]) for one in fit.values.values()}) > 1 for fit in fits):
                return fits
            is_listed |= any(0 in fit.whole and self._terms[0].is_marked for fit in fits) and len(records) > 1
        if is_listed:
            return []  # the page's other details are not this entry's
        details = self._fit(self._records.details())
        return [details] if details.labels else []

    def _is_named(self, fit: Fit) -> bool:
        """Its first value is what the sentence is about, and not what is said of that."""
        first, labels = min(fit.values), {at for own in fit.labels.values() for at in own}
        earlier = [term for at, term in enumerate(self._terms[:first]) if at not in labels and term.is_marked]
        return not self._terms[first].is_predicate and all(self._is_place(term, fit.record) for term in earlier)

    def _main(self, lists: list[list[Record]]) -> list[list[Record]]:
        """Those that the words bear on most."""

        def bearing(records: list[Record]) -> tuple[int, bool]:
            fits = [self._fit(record) for record in records[:200]]
            known = {at for fit in fits for at in (*fit.values, *(a for own in fit.labels.values() for a in own))}
            known |= {at for at, term in enumerate(self._terms) if self._is_place(term, records[0], strictly=True)}
            return len(known), any(one.label for one in records[0].fields)

        bearings = list(map(bearing, lists))
        return [own for own, one in zip(lists, bearings, strict=True) if one == max(bearings)]

    def _fit(self, record: Record) -> Fit:
        fit, roots = Fit(record), [key for key, _ in self._keys]
        for one in record.fields:
            own = [root(key) for key in _telling(one.text)]
            starts = (s for s in range(len(roots) - len(own) + 1) if own and roots[s : s + len(own)] == own)
            for terms in ({at for _, at in self._keys[s : s + len(own)]} for s in starts):
                if all(_is_in(self._terms[at], one.text) or not self._terms[at].is_marked for at in terms):
                    fit.whole |= terms
                    for at in terms:
                        fit.values.setdefault(at, []).append(one)
            for s in range(len(roots) - 1):
                # Two words running are enough to know a long value by.
                pair = {at for _, at in self._keys[s : s + 2]}
                is_plain = len(pair) == 2 and not any(numbers_in(self._terms[at].text) for at in pair)
                if is_plain and len(own) > 2 and (roots[s], roots[s + 1]) in pairwise(own):
                    for at in (at for at in pair if not self._terms[at].is_marked and not self._terms[at].is_predicate):
                        fit.values.setdefault(at, []).append(one)
            for at, term in enumerate(self._terms):
                if (
                    (term.is_marked or term.may_be_name)
                    and _is_in(term, one.text)
                    and one not in fit.values.get(at, [])
                ):
                    fit.values.setdefault(at, []).append(one)
        nouns = (
            {at for at, term in enumerate(self._terms[:2]) if not term.is_marked} if self._statement.quantifier else ()
        )
        free = [(key, at) for key, at in self._keys if at not in fit.whole and at not in nouns]
        for one in record.fields:
            label = _telling(one.label.partition("(")[0])
            named = [{at for key, at in free if key in alike(word)} for word in label]
            if label and (all(named) or (named[-1] and len(label) == 2 and not DENIALS.intersection(label))):
                unit = {root(key) for key in keys_of(one.label.partition("(")[2])}
                fit.labels[one] = set().union(*named, (at for key, at in free if key in unit))
                fit.half_said |= set() if all(named) else {one}
        fullest = [one for one, own in fit.labels.items() if not any(_beats(o, one, fit) for o in fit.labels)]
        fit.labels = {one: fit.labels[one] for one in fullest}
        for at in {at for own in fit.labels.values() for at in own}:
            fit.values.pop(at, None)
        return fit

    def _is_place(self, term: Term, record: Record, strictly: bool = False) -> bool:
        if (holder := record.holder) not in self._places:
            names, headers = self._matcher.names, self._matcher.structure.headers_of(holder)
            own = {root(key) for header in headers for key in keys_of(self._matcher.scene.words(header))}
            held = () if holder.role in ("page", "heading") else keys_of(self._matcher.scene.words(holder))
            around = names.keys_around(holder, is_near=False) - set(map(root, held))
            self._places[holder] = around | names.page_keys | own | set(map(root, holder.hint_keys))
        roots = {root(key) for key in _telling(term.text)}
        return not term.is_predicate and roots <= self._places[holder] | (
            frozenset() if strictly or term.is_marked else PLACES
        )

    def _unaccounted(self, fit: Fit) -> list[int]:
        known = {*fit.values, *(at for own in fit.labels.values() for at in own)}
        rest = ((at, term) for at, term in enumerate(self._terms) if at not in known)
        return [at for at, term in rest if numbers_in(term.text) or not self._is_place(term, fit.record)]

    def _verdict(self, fit: Fit, needs_subject: bool = True) -> bool | None:
        terms = self._terms
        rest = {at for at in self._unaccounted(fit) if not _is_idle(terms[at])}
        is_ranked = self._statement.rank is not None or not needs_subject
        subject = set() if is_ranked or fit.record.holder.role == "page" else _run_from(min(fit.values), fit)
        labelled = {at for own in fit.labels.values() for at in own}
        # A word of the page's own may still be meant as a value, where it follows a label.
        after = {at + 1 for at in labelled if at + 1 < len(terms) and terms[at + 1].is_marked} - labelled - subject
        said = sorted({*rest, *fit.values, *after} - subject)
        answers: list[bool | None] = []
        for one, places in fit.labels.items():
            if any(one in fit.values.get(at, []) for at in subject):
                # "Ada is one of the developers" says only whose label she is under.
                answers += [True] * (not said and len(fit.labels) == 1 and min(places) > min(subject))
                continue
            if terms[min(places)].is_lacking:
                answers.append(one.text.strip(" -–—").lower() in ("", "none", "nobody", "unassigned", "0"))
                continue
            near = sorted(said, key=lambda at: (min(abs(at - place) for place in places), at < min(places)))[:2]
            near = [at for at in near if terms[at].is_marked or terms[at].is_predicate or at in fit.values]
            if not near and one.text.lower() not in YES | NO:
                return None
            own = next((at for at in near if one in fit.values.get(at, []) and not terms[at].how), None)
            is_nearest = own is not None and _distance(own, places) == _distance(near[0], places)
            if is_nearest and own is not None and not _is_all_of(terms[own], own in fit.whole, one):
                return None
            answers.append(
                is_nearest or (_holds(terms[near[0]], one, near[0] in fit.whole) if near else one.text.lower() in YES)
            )
            taken = _run_from(own, fit) if is_nearest and own is not None else set(near[:1])
            rest, said = rest - taken, [at for at in said if at not in taken]
        if any(term.is_lacking and at not in labelled for at, term in enumerate(terms)):
            return None
        if rest or None in answers or not (answers or said):
            return None
        if not all(answers):
            return None if fit.half_said & fit.labels.keys() else False
        return all(at in fit.values and self._is_unmistakable(at, fit) for at in said) or None

    def _is_unmistakable(self, at: int, fit: Fit) -> bool:
        """A value with no label must be the only one of its sort, as a sender is not where there is a recipient."""
        term, own = self._terms[at], fit.values[at]
        is_part = at not in fit.whole and fit.record.holder.role == "page"
        if term.how or is_part or not any(_is_all_of(term, at in fit.whole, one) for one in own):
            return False
        following = [root(key) for after in self._terms[at + 1 : at + 2] for key in keys_of(after.text)]
        if any(set(following) & set(map(root, keys_of(one.text))) for one in own) or not (sort := _sort(term.text)):
            return True
        return at in fit.whole and all(_sort(one.text) != sort or one.text == own[0].text for one in fit.record.fields)

    def _of_all(self) -> tuple[bool | None, Record | None]:
        lists = self._main(list(self._records.lists()))
        if len(lists) != 1:
            return None, None
        fits = [self._fit(record) for record in lists[0]]
        named = {at for at, term in enumerate(self._terms) if term.is_marked and not self._is_place(term, lists[0][0])}
        if self._statement.quantifier == "only" and named and not any(fit.labels.keys() - _said(fit) for fit in fits):
            rest = set.intersection(*(set(self._unaccounted(fit)) for fit in fits))
            is_count = any(self._terms[at].text.isdigit() for at in named) and len(named) == 1
            if is_count or not all(_is_idle(self._terms[at]) for at in rest):
                return None, None
            # "Kettle" is not the Kettle lid, where it is all of another row's name.
            whole = set().union(*(fit.whole for fit in fits))
            stray = next((fit for fit in fits if not named & self._own(fit) - (whole - fit.whole)), None)
            return (False, stray.record) if stray else (named <= set().union(*map(self._own, fits)) or None, None)
        verdicts = [(self._verdict(fit, needs_subject=False), fit.record) for fit in fits]
        denied = next((pair for pair in verdicts if pair[0] is False), None)
        return denied or (all(holds for holds, _ in verdicts) or None, None)

    def _own(self, fit: Fit) -> set[int]:
        """A number is a record's only as a whole value."""
        return {at for at in fit.values if at in fit.whole or not numbers_in(self._terms[at].text)}


def _telling(text: str) -> list[str]:
    keys = keys_of(text)
    return [key for key in keys if key not in lexicon.SMALL_WORDS] or list(keys)


def _is_in(term: Term, text: str) -> bool:
    if _number(term) and SCALED.search(text):
        return False
    return bool(occurrences(term.text, text, not term.is_quoted) or (numbers_in(text) == _number(term) != []))


def _is_all_of(term: Term, is_whole: bool, one: Field) -> bool:
    """ "Is Paid" is borne out by "Paid" and by "Paid, Sent", but nothing is by "Not paid"."""
    keys, said = keys_of(one.text), keys_of(term.text)
    is_entry = any(keys_of(entry) == said for entry in re.split("[,;]", one.text))
    is_denied = bool((DENIALS | lexicon.NEGATORS) & set(keys) - set(said)) and len(keys) < 6
    return is_whole or is_entry or not (is_denied or (term.is_predicate and not numbers_in(term.text)))


def _number(term: Term) -> list[float]:
    return numbers_in(term.text) if _sort(term.text) == "number" and not term.is_quoted else []


def _is_idle(term: Term) -> bool:
    return term.may_be_idle and root(keys_of(term.text)[0]) not in DEEDS and not term.text.endswith("est")


def _beats(one: Field, other: Field, fit: Fit) -> bool:
    """ "Unit price" beats "Price" where both its words are said, and loses where they are not."""
    if fit.labels[one] == fit.labels[other]:
        return len(_telling(one.label)) < len(_telling(other.label))
    return fit.labels[one] > fit.labels[other]


def _said(fit: Fit) -> set[Field]:
    return set(filter(fit.is_said, fit.labels))


def _run_from(first: int, fit: Fit) -> set[int]:
    """The terms that are part of the same value."""
    return {at for at, own in fit.values.items() if own[0] in fit.values[first]}


def _distance(at: int, places: set[int]) -> int:
    return min(abs(at - place) for place in places)


def _holds(term: Term, one: Field, is_a_value: bool) -> bool | None:
    """Of a value that the term is not simply part of."""
    own, wanted = numbers_in(one.text), _number(term)
    if len(own) == len(wanted) == 1 and SCALED.search(one.text):
        return None
    if len(own) == len(wanted) == 1:
        return bool(SIGNS[term.how or "is"](own[0], wanted[0]))
    is_other_case = occurrences(term.text, one.text, ignore_case=True)
    return None if term.how or is_other_case or not (term.is_marked or is_a_value) or not one.text else False


def _sort(text: str) -> str:
    if "@" in text:
        return "address"
    is_number = len(numbers_in(text)) == 1 and not any(map(str.isalpha, text))
    return "number" if is_number else "date" if sum(map(str.isdigit, text)) > 5 else ""
