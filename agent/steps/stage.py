"""What an action or a claim works with, and how an action reaches its target."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from sic.agent.browsers.backend import Backend, Button
from sic.agent.browsers.page import Aim, Page
from sic.agent.errors import DialogOpen, NotYet, StepError
from sic.agent.finding.camera import Camera, Picture
from sic.agent.finding.finder import Finder, Sighting, Wanted
from sic.agent.finding.grounding import Grounding
from sic.agent.finding.looks import Look, Looks
from sic.agent.finding.pixels import Pixels, target_of
from sic.agent.finding.timer import Rest, Timer
from sic.agent.secrets import Values
from sic.agent.steps.wording import Wording
from sic.grounding.language.phrases import Reference, phrase_of
from sic.grounding.matching import needs
from sic.grounding.matching.needs import Need
from sic.grounding.policy import Candidate, Fit, Found
from sic.grounding.scene import Node
from sic.grounding.screen import Target


@dataclass(frozen=True)
class Trace:
    """What a step found, as it was before the step acted."""

    sighting: Sighting
    target: Target
    picture: Picture | None


def local_file(name: str) -> Path:
    if not (path := Path(name).expanduser()).is_file():
        raise StepError(f"There is no file {path}.")
    return path.resolve()


class Stage:
    def __init__(self, backend: Backend, grounding: Grounding, values: Values) -> None:
        self.page, self.values, self.wording = Page(backend), values, Wording(grounding.settings)
        self.looks = Looks(self.page, values)
        self.timer = Timer(backend, self.looks.forget)
        self.camera = Camera(self.page, values, grounding)
        pixels = Pixels(self.camera, self.looks, grounding, values)
        self.finder = Finder(self.page, self.looks, self.timer, pixels, grounding.settings)
        self.base_url: str | None = None
        self.files: Callable[[str], Path] = local_file
        """Gives the file that an upload names."""
        self.check_address: Callable[[str], None] = lambda _: None
        """Raises for an address that may not be opened."""
        self.takes_pictures = grounding.settings.record
        self.trace: Trace | None = None
        self.text_before = ""
        """The page's text when it was last acted on."""

    def begin(self) -> None:
        self.trace = None
        for part in (self.looks, self.timer, self.finder):
            part.begin()

    def wanted(self, reference: Reference, need: Need, frame: str = "find {}", acts: bool = True) -> Wanted:
        """`frame` is the sentence that a model is asked, with {} for the phrase."""
        meant = self.wording.meant(reference)
        is_goal = all(phrase.is_goal for phrase in meant.readings)
        sentence = ("{}" if is_goal else frame).replace("{}", meant.spoken)
        filled = meant.filled(self.values.fill)
        return Wanted(filled, need, sentence, acts, filled is not meant)

    def adopt(self, node: Node, words: str) -> Node:
        """Makes a node the target of a step that named none."""
        wanted = Wanted(phrase_of(words), needs.THING, words, is_filled=True)
        self._sighting = Sighting(wanted, self.looks.now(), Found(Candidate(node, Fit.LOOSE)))
        return node

    def find(self, wanted: Wanted, rest: Rest = Rest.LOADED) -> tuple[Candidate, Look]:
        """One try."""
        sighting = self.finder.find(wanted, rest)
        assert sighting.chosen
        self._sighting = sighting
        return sighting.chosen, sighting.look

    def act[Result](self, wanted: Wanted, action: Callable[[Candidate, Look], Result]) -> Result:
        """Finds the target and acts on it, again and again while either raises NotYet."""
        return self.timer.retry(lambda: action(*self.find(wanted)))

    def reach(self, node: Node, is_guarded: bool = False, may_be_disabled: bool = False) -> Aim:
        """Brings a node to where the pointer reaches it. The first that a step reaches is its target."""
        name = self._sighting.wanted.reference.text
        if not may_be_disabled and "disabled" in (node.control or node).states:
            raise NotYet(f'"{name}" is disabled.')
        aim = self.page.aim(node, is_guarded) if node.handle else Aim(node.point, node.box, "", False, False)
        if (aim.obstacle and not (may_be_disabled and aim.obstacle == "is disabled")) or aim.is_moving:
            self.page.release(node)
            raise NotYet(f'"{name}" {aim.obstacle or "keeps moving"}.')
        self.note(aim)
        return aim

    def note(self, aim: Aim | None = None, with_picture: bool = True) -> None:
        """Makes what was last found the step's target, unless it has one."""
        sighting, chosen = self._sighting, self._sighting.chosen
        if chosen and (not self.trace or self.trace.sighting.wanted is sighting.wanted):
            look, picture = sighting.look, None
            if self.takes_pictures and with_picture:
                picture = self.camera.picture(look.outline, has_scrolled=bool(aim and aim.has_scrolled))
            self.trace = Trace(
                sighting, target_of(chosen, look.matcher, self.values, aim.box if aim else None), picture
            )
            self.looks.it = chosen.node.identity if chosen.node.handle else None
            self.text_before = look.scene.text()

    def click(self, node: Node, button: Button = "left", count: int = 1) -> None:
        point = self.reach(node, is_guarded=True).point
        self.looks.forget()
        with suppress(DialogOpen):
            self.page.click(node, point, button, count)

    def press(self, chord: str) -> None:
        self.looks.forget()
        with suppress(DialogOpen):
            self.page.press(chord)

    def confirm(self, check: Callable[[], object], most_seconds: float | None = None) -> None:
        """Waits for an action to take effect. The action must not be done again, so a failure is final."""
        try:
            self.timer.retry(check, most_seconds)
        except DialogOpen:
            return
        except NotYet as problem:
            raise StepError(str(problem)) from None

    def states_of(self, node: Node) -> list[str] | None:
        """None once the page has replaced it."""
        with suppress(NotYet):
            return self.page.facts(node).states
        return None

    def settled(self, rest: Rest = Rest.QUIET) -> Look:
        look = self.looks.now()
        if not self.timer.is_at_rest(look.outline.pulses, rest):
            raise NotYet("The page is still loading or changing.")
        return look
