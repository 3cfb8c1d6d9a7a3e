"""Puts a method's candidates before the policy, with what the words say for and against each.

Pixels show words well, and rows, labels and roles less well. So the matcher's objection to a candidate's words
stands, while one to its place or kind only means that the method must be surer.
"""

from dataclasses import replace

from rapidfuzz import fuzz

from sic.grounding.aims import aims_of
from sic.grounding.boxes import holds
from sic.grounding.language import lexicon
from sic.grounding.language.instruction import Instruction
from sic.grounding.language.phrases import Phrase, Reference
from sic.grounding.language.words import as_read, keys_of
from sic.grounding.matching.matcher import Matcher
from sic.grounding.matching.needs import need_of
from sic.grounding.pixel_scene import scene_of
from sic.grounding.policy import Candidate, Fit, Found, Undecided, decide
from sic.grounding.scene import Node
from sic.grounding.screen import Answer, Screen, Target

# How alike, of 100, a word and its reading are where a letter was dropped or changed.
MISREAD = 85
# How far above an element its card's or section's heading may stand, in line heights.
HEADING_REACH = 12
# The matcher's cost, up to which it took no liberty with the words: for a control, and for plain text.
PLAIN_COST, TEXT_COST = 0.35, 0.8


def decided(answer: Answer, screen: Screen, instruction: Instruction, is_score: bool = False) -> Answer:
    """The answer, or a refusal of it.

    `is_score` says that its confidence is no probability, so that the words alone must single the target out.
    """
    if not answer.target:
        return answer
    evidence = Evidence(screen, instruction)
    candidates = [evidence.on(target) for target in answer.candidates]
    if is_score and not candidates[0].objection and not evidence.singles_out(answer.target):
        candidates[0] = replace(candidates[0], objection="is not singled out by the instruction's words")
    lookup = decide(candidates)
    if isinstance(lookup, Found) and lookup.chosen is candidates[0]:
        return answer
    if isinstance(lookup, Undecided) and lookup.equals:
        return replace(answer, refusal="ambiguous", doubt="has a rival that fits about as well")
    # An objection quotes the query, which may hold a value to be typed.
    objection = candidates[0].objection if instruction.query == instruction.text else ""
    return replace(answer, refusal="absent", doubt=objection or "is too doubtful")


class Evidence:
    def __init__(self, screen: Screen, instruction: Instruction) -> None:
        self._scene, self._line = scene_of(screen.elements, screen.size), screen.line_height
        self._matcher, aims = Matcher(self._scene), aims_of(instruction)
        self._references = [reference for _, reference in aims]
        self._said = keys_of(instruction.query) or ("",)
        ranked = [c for step, reference in aims for c in self._matcher.rank(reference, need_of(step))]
        self._ranked = sorted((c for c in ranked if not c.areas), key=lambda c: (bool(c.objection), c.cost))
        lookup = decide(self._ranked)
        self._chosen = lookup.chosen if isinstance(lookup, Found) else None

    def singles_out(self, target: Target) -> bool:
        """Whether the words alone lead to it. The plain text that they name may only be a control's label."""
        chosen = self._chosen
        if not chosen or not holds(chosen.node.box, target.point):
            return False
        return bool(chosen.node.control) or chosen.cost < TEXT_COST

    def on(self, target: Target) -> Candidate:
        worded = next((c for c in self._ranked if holds(c.node.box, target.point)), None)
        fit, objection = self._judged(target, worded)
        return Candidate(Node(target.category, target.bbox), fit, objection=objection, confidence=target.confidence)

    def _judged(self, target: Target, worded: Candidate | None) -> tuple[Fit, str]:
        if worded and not worded.objection:
            is_plain = worded is self._chosen and worded.cost < PLAIN_COST
            return worded.fit if is_plain else min(worded.fit, Fit.LOOSE), ""
        if unseen := min((self._unseen(reference, target) for reference in self._references), key=len):
            return Fit.CONTRARY, f'lacks "{" ".join(sorted(unseen))}"'
        is_copied = all(reference.is_marked for reference in self._references)
        if worded and worded.fit == Fit.CONTRARY and self._differs(worded.node):
            # "Add device" is not "Remove device", but "New chat" may be "a new conversation".
            return (Fit.CONTRARY, worded.objection) if is_copied else (Fit.UNRELATED, "")
        # Words that were copied from the screen are on their element, unless that shows none.
        is_elsewhere = is_copied and not worded and any(map(str.isalpha, target.text))
        return Fit.UNRELATED if is_elsewhere else Fit.LOOSE, ""

    def _differs(self, node: Node) -> bool:
        """Whether it says something else, or is only the object of a command, as Account is of "delete my account"."""
        shown = {key for key in keys_of(self._matcher.names.shown(node)) if key.isalpha()}
        is_object = bool(shown) and self._said[0] in lexicon.COMMANDS - shown and node.role != "button"
        return is_object or bool(shown - set(self._said) - lexicon.SMALL_WORDS)

    def _unseen(self, reference: Reference, target: Target) -> frozenset[str]:
        """The words that were copied from a page, but not from this one, in the reading that has fewest."""

        def of(phrase: Phrase) -> frozenset[str]:
            own = frozenset(key for key in phrase.name.marked - lexicon.SMALL_WORDS if not self._shows(key, target))
            return own.union(*(self._unseen(q.anchor, target) for q in phrase.qualifiers if not q.is_optional))

        return min(map(of, reference.readings), key=len, default=frozenset())

    def _shows(self, key: str, target: Target) -> bool:
        spot = Node(target.category, target.bbox)
        if key[0].isdigit():
            near = (leaf for leaf in self._scene.leaves if leaf.in_line_with(spot) or self._heads(leaf, spot))
            return any(key in keys_of(leaf.piece) for leaf in near)
        names = self._matcher.names
        if names.is_on_page(key) or any(key in names.own_keys(n) for n in names.things if holds(n.box, spot.point)):
            return True
        read = (as_read(other) for leaf in self._scene.leaves for other in keys_of(leaf.piece))
        return any(fuzz.ratio(as_read(key), other) >= MISREAD for other in read)

    def _heads(self, text: Node, spot: Node) -> bool:
        return not text.control and 0 < spot.box[1] - text.box[1] < self._line * HEADING_REACH
