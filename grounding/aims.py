"""What an instruction may point at on a screenshot, where there is no page to carry out its steps."""

from sic.grounding.language import steps
from sic.grounding.language.claims import Visible
from sic.grounding.language.instruction import Instruction
from sic.grounding.language.phrases import Reference, goal, phrase_of
from sic.grounding.language.sentences import span_of


def aims_of(instruction: Instruction) -> list[tuple[steps.Step, Reference]]:
    """The target of each reading. A sentence with none, such as "reload the page", means the control that does it."""
    aims = instruction.targets
    if not aims:
        whole = goal(span_of(instruction.query))
        aims.append((steps.Click(whole), whole))
    for step in instruction.steps:
        match step:
            case steps.Type(target=None, value=steps.Value(may_describe=True, text=words)):
                field = phrase_of(words)
                aims.append((steps.Focus(field), field))
            case steps.Expect(claim=Visible(subject=subject)):
                aims.append((steps.Reveal(subject), subject))
    return aims
