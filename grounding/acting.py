"""Puts a method's candidates before the policy: a wrong click is worse than a refusal."""

from dataclasses import replace

from sic.grounding.boxes import holds
from sic.grounding.language.instruction import Instruction
from sic.grounding.matching.matcher import Matcher
from sic.grounding.matching.needs import need_of
from sic.grounding.pixel_scene import scene_of
from sic.grounding.policy import Candidate, Fit, Found, Undecided, decide
from sic.grounding.scene import Node
from sic.grounding.screen import Answer, Screen


def decided(answer: Answer, screen: Screen, instruction: Instruction) -> Answer:
    matcher = Matcher(scene_of(screen.elements, screen.size))
    worded = [c for step, target in instruction.targets for c in matcher.rank(target, need_of(step))]
    candidates = []
    for target in answer.candidates:
        unrelated = Candidate(Node(target.category, target.bbox), Fit.UNRELATED)
        same = next((c for c in worded if holds(c.node.box, target.point)), unrelated)
        candidates.append(replace(same, confidence=target.confidence))
    lookup = decide(candidates)
    if isinstance(lookup, Found) and lookup.chosen is candidates[0]:
        return replace(answer, refusal=None)
    return replace(answer, refusal="ambiguous" if isinstance(lookup, Undecided) and lookup.equals else "absent")
