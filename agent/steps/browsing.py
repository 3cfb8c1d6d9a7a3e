"""Steps for the browser itself: addresses, tabs, dialogs and downloads."""

import re
from contextlib import suppress
from urllib.parse import urljoin

from sic.agent.errors import DialogOpen, NotYet, StepError
from sic.agent.steps import pointing
from sic.agent.steps.stage import Stage
from sic.grounding.language import steps
from sic.grounding.language.phrases import phrase_of

NAVIGATION_SECONDS = 30
_DIALOG = phrase_of("the dialog")


def open_address(stage: Stage, step: steps.Open) -> None:
    address = stage.values.fill(step.address)
    if re.match(r"localhost\b|www\.|[\w-]+(\.[\w-]+)+(:\d+)?/", address):
        address = f"{'http' if re.match(r'localhost|127[.]', address) else 'https'}://{address}"
    elif not re.match(r"\w+:", address):
        base = stage.base_url or stage.timer.retry(stage.page.address)
        address = urljoin(base, address) if re.match("https?:|file:", base) else address
    stage.check_address(address)
    _arrive(stage)
    stage.page.backend.open(address, max(stage.timer.seconds, NAVIGATION_SECONDS))


def _arrive(stage: Stage) -> None:
    """Leaving at once would cut short what the step before set off."""
    with suppress(StepError):
        if stage.text_before:
            stage.timer.retry(stage.page.require_arrived)


def travel(stage: Stage, step: steps.Travel) -> None:
    _arrive(stage)
    stage.page.backend.travel(step.way, max(stage.timer.seconds, NAVIGATION_SECONDS))


def switch_tab(stage: Stage, step: steps.SwitchTab) -> None:
    def attempt() -> None:
        if not stage.page.backend.switch_tab(step.which):
            raise NotYet("No new tab has opened." if step.which == "new" else "There is no earlier tab to return to.")

    stage.timer.retry(attempt)


def answer_dialog(stage: Stage, step: steps.AnswerDialog) -> None:
    text = stage.values.fill(step.value.text) if step.value else None
    stage.values.note_typed(text or "")

    def is_the_pages_own() -> bool:
        if stage.page.backend.answer_dialog(step.accept, text):
            return False
        with suppress(DialogOpen):
            if stage.looks.now().matcher.anchors(_DIALOG):
                return True
        raise NotYet("No dialog is open.")

    if not stage.timer.retry(is_the_pages_own):
        return
    if step.accept:
        # Only its own buttons say what they do.
        raise StepError('This dialog is part of the page. Click its button by name, as in "click OK".')
    pointing.close(stage, steps.Close(_DIALOG))


def pause(stage: Stage, step: steps.Pause) -> None:
    stage.page.backend.pause(step.seconds)


def await_download(stage: Stage, step: steps.AwaitDownload) -> None:
    name, downloads = stage.values.fill(step.name), stage.page.backend.downloads

    def attempt() -> None:
        if not (arrived := [file for file in downloads if not name or file == name]):
            others = f" These were: {', '.join(downloads)}." * bool(downloads)
            raise NotYet(f"{name or 'Nothing'} was {'not ' * bool(name)}downloaded.{others}")
        downloads.remove(arrived[0])

    stage.timer.retry(attempt)
