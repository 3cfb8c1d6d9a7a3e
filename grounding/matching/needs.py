"""What a step needs of its target: the roles that will do, each at its cost."""

from dataclasses import dataclass

from sic.grounding.language import steps
from sic.grounding.language.kinds import CONTROLS, LISTS, PRESSED, TOGGLES, TYPED, VALUED, WRITTEN
from sic.grounding.scene import Node


@dataclass(frozen=True, eq=False)
class Need:
    lack: str
    """What is wrong with an element of another role."""
    costs: dict[str, float]
    region_cost: float | None = None
    """For a row, dialog or other thing that holds things."""
    wants_value: bool = False
    """A label stands for the value beside it, and a column's heading for its cells."""

    def cost_of(self, node: Node) -> float | None:
        cost = self.costs.get(node.role, self.costs.get("text") if node.role == "box" else None)
        if cost is None and "pressable" in self.costs and {"checked", "unchecked"} & set(node.states):
            return self.costs["pressable"]
        # Nothing says what a canvas's words are for.
        return 0.3 if "painted" in node.states and (cost is None or cost > 0.3) else cost


def _at(cost: float, roles: frozenset[str] | str) -> dict[str, float]:
    return dict.fromkeys(roles.split() if isinstance(roles, str) else roles, cost)


_PICTURES = "icon image canvas progress"
CLICK = Need(
    "cannot be clicked",
    _at(0, CONTROLS) | _at(0.3, VALUED) | _at(0.6, WRITTEN) | _at(0.5, _PICTURES) | {"columnheader": 0.4},
    0.8,
)
GOAL = Need("is not a control", _at(0, PRESSED) | _at(0.3, TOGGLES) | _at(0.6, "icon select"))
TYPE = Need("is not a field", _at(0, TYPED) | _at(0.9, "slider"))
FOCUS = Need("does not take the focus", _at(0.3, CONTROLS) | _at(0, VALUED))
TICK = Need("is not a checkbox", _at(0, TOGGLES) | _at(0.3, "pressable") | _at(0.7, "option menuitem"), 0.5)
SELECT = Need(
    "cannot be selected",
    CLICK.costs | _at(0.15, PRESSED) | _at(0, "option menuitem radio checkbox") | _at(0.7, VALUED),
    0.6,
)
CHOOSE = Need("is not a list", _at(0, LISTS) | _at(0.4, "button clickable field") | _at(0.7, "link tab menuitem"))
SET = Need("holds no value", _at(0, VALUED) | _at(0.2, "checkbox switch") | _at(0.7, "button clickable link"))
UPLOAD = Need("takes no file", CLICK.costs | _at(0.2, CONTROLS) | _at(0, "file"), 0.8)
COLUMN = Need("is not a column", _at(0, "columnheader"))
ANYTHING = Need("", _at(0, CONTROLS | WRITTEN | {"listbox"}) | _at(0.1, _PICTURES), 0)
THING = Need("", _at(0.2, WRITTEN) | _at(0, CONTROLS | {"listbox"}) | _at(0.2, _PICTURES), 0)
VALUE = Need("holds no value", _at(0.5, CONTROLS | WRITTEN) | _at(0, VALUED) | _at(0.2, TOGGLES), 0.1, True)

_BY_STEP: dict[type, Need] = {
    steps.Type: TYPE, steps.Clear: TYPE, steps.Replace: TYPE, steps.Focus: FOCUS, steps.Press: FOCUS, steps.Tick: TICK,
    steps.Select: SELECT, steps.Choose: CHOOSE, steps.Set: SET, steps.Upload: UPLOAD, steps.Sort: COLUMN,
    steps.Remember: VALUE, steps.Scroll: THING, steps.Reveal: THING, steps.Close: THING, steps.Drag: THING,
}  # fmt: skip


def need_of(step: steps.Step) -> Need:
    return _BY_STEP.get(type(step), CLICK)
