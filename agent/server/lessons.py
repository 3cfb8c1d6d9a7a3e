"""What the user did while teaching, and the sentence that does it again."""

from dataclasses import dataclass, field

from sic.grounding.boxes import Point
from sic.grounding.language.kinds import TOGGLES, VALUED
from sic.grounding.language.tokens import quoted
from sic.grounding.scene import Identity, Node, Scene

LONGEST_ENTRY = 600


@dataclass(frozen=True)
class Deed:
    """As the probe reports it."""

    kind: str
    at: float
    document: str
    handle: int = 0
    point: Point = (0, 0)
    count: int = 1
    button: int = 0
    key: str = ""
    text: str = field(default="", repr=False)
    options: tuple[str, ...] = ()
    is_secret: bool = False
    end: Point = (0, 0)
    end_handle: int = 0

    @property
    def identity(self) -> Identity:
        return self.document, self.handle


def clicking(deed: Deed, node: Node, phrase: str) -> str:
    if deed.button or deed.count > 1:
        return f"{'right' if deed.button else 'double'}-click {phrase}"
    if node.role in TOGGLES:
        return f"{'select' if node.role == 'radio' else 'uncheck' if 'checked' in node.states else 'check'} {phrase}"
    return f"click {phrase}"


def typing(text: str, phrase: str) -> str:
    """A step is one line, so each line break is a press of Enter."""
    if len(text) > LONGEST_ENTRY or text.count("\n") > 3:
        return f"# The text in {phrase} is too long for a step, and was not recorded."
    first, *others = text.split("\n")
    steps = [f"type {quoted(first)} into {phrase}" if first else f"clear {phrase}"]
    for line in others:
        steps += ["press Enter", *[f"append {quoted(line)} to {phrase}"] * bool(line)]
    return ", then ".join(steps)


def entering(deed: Deed, phrase: str) -> str:
    options = " and ".join(map(quoted, deed.options))
    if deed.kind == "slide":
        return f"set {phrase} to {deed.text}"
    if not options:
        return f"# Emptying {phrase} was not recorded."
    return f"upload {options} to {phrase}" if deed.kind == "upload" else f"choose {options} from {phrase}"


def checking(node: Node, phrase: str | None, scene: Scene) -> str | None:
    if phrase and node.role in TOGGLES:
        return f"{phrase} is {'' if 'checked' in node.states else 'not '}checked"
    if phrase and node.role in VALUED and node.value is not None:
        if not node.value or {"secret", "private"} & set(node.states):
            return f"{phrase} is {'not ' * bool(node.value)}empty"
        return f"{phrase} has the value {quoted(node.value)}"
    words = scene.words(node)
    return f"{quoted(words)} is visible" if 0 < len(words) < 200 else phrase and f"{phrase} is visible"
