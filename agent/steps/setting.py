"""The step whose work depends on the kind of control: "set X to Y"."""

from sic.agent.finding.looks import Look
from sic.agent.steps import choosing, pointing, sliders, typing
from sic.agent.steps.stage import Stage
from sic.grounding.language import steps
from sic.grounding.language.dates import date_of
from sic.grounding.language.kinds import TOGGLES
from sic.grounding.language.lexicon import Relation
from sic.grounding.language.phrases import Qualifier, named, phrase_of
from sic.grounding.matching import needs
from sic.grounding.policy import Candidate

SWITCHED = dict.fromkeys(("on", "true", "yes", "checked", "enabled"), True)
SWITCHED |= dict.fromkeys(("off", "false", "no", "unchecked", "disabled"), False)


def set_(stage: Stage, step: steps.Set) -> None:
    text = stage.values.fill(step.value.text)
    wanted = stage.wanted(step.target, needs.SET, "change {}")
    option = phrase_of(text) if step.value.may_describe and text.strip() else named(text)

    def by_kind(found: Candidate, _: Look) -> bool:
        node = found.node
        if node.role == "slider":
            sliders.slide(stage, node, text)
        elif node.role in TOGGLES and text.lower() in SWITCHED:
            pointing.set_state(stage, node, SWITCHED[text.lower()])
        elif node.role in ("field", "textarea") or not node.handle or (date_of(text) and "native" not in node.states):
            typing.fill(stage, node, text)
        else:
            return False
        return True

    def attempt() -> bool:
        if not stage.finder.glance(wanted).is_exact:
            radio = stage.wanted(option.qualified(Qualifier(Relation.OF, step.target)), needs.SELECT)
            if (shown := stage.finder.glance(radio)).is_exact and shown.best and shown.best.node.control:
                return False
        return by_kind(*stage.find(wanted))

    if not stage.timer.retry(attempt):
        choosing.choose_from(stage, step.target, ((option,),))
