"""Runs scenarios, each in a fresh browser context."""

import time
from collections.abc import Callable
from contextlib import suppress

from playwright.sync_api import BrowserContext, Playwright
from playwright.sync_api import Error as BrowserError

from sic.agent.agents import Agent
from sic.agent.errors import StepError
from sic.agent.reports.pictures import Album
from sic.agent.reports.results import Failure, Step
from sic.agent.runners import browsers
from sic.agent.runners.jobs import Ending, Job, Options
from sic.agent.runners.lines import Line
from sic.agent.runners.tracing import name_groups
from sic.agent.secrets import from_environment
from sic.agent.steps.results import StepResult
from sic.agent.steps.wording import Wording
from sic.grounding.errors import SicError
from sic.grounding.settings import Settings


class Runner:
    def __init__(self, playwright: Playwright, options: Options) -> None:
        self._playwright, self._options = playwright, options
        self._device = browsers.device_options(playwright, options.device)
        self._browser = browsers.launch(playwright, options.browser, options.headed)
        self.album = Album()

    def run(self, job: Job, on_step: Callable[[Step], None]) -> Ending:
        started, context = time.monotonic(), self._context()
        try:
            ending = self._run_in(context, job, on_step)
        finally:
            with suppress(BrowserError):
                context.close()
        ending.seconds = time.monotonic() - started
        return ending

    def _context(self) -> BrowserContext:
        if not self._browser.is_connected():
            self._browser = browsers.launch(self._playwright, self._options.browser, self._options.headed)
        try:
            return self._browser.new_context(storage_state=self._options.state, **self._device)
        except BrowserError as error:
            raise browsers.refusal(error) from None

    def _run_in(self, context: BrowserContext, job: Job, on_step: Callable[[Step], None]) -> Ending:
        options, scenario, ending = self._options, job.scenario, Ending()
        steps: list[Step] = []

        def note(result: StepResult) -> None:
            steps.append(self.album.step(result))
            on_step(steps[-1])

        if job.trace:
            context.tracing.start(title=job.name, screenshots=True, snapshots=True)
        page, secrets = context.new_page(), from_environment()
        agent = Agent(page, secrets, base_url=options.base_url, timeout=options.timeout, on_step=note)
        ending.model, line = agent.model, scenario.steps[0]
        if job.trace:
            name_groups(agent, Wording(Settings.load()), lambda: {"file": str(scenario.path), "line": line.number})
        for line in scenario.steps:
            try:
                _do(agent, line)
            except (StepError, AssertionError, SicError) as error:
                message = agent.scrub(str(error))
                if not steps or not steps[-1]["error"]:
                    agent.note_failure(message)
                ending.failure = Failure(place=scenario.place(line), message=message, details="", step=steps[-1])
                break
        if options.saves_state and not ending.failure:
            ending.state = context.storage_state(indexed_db=True)
        if job.trace:
            job.trace.parent.mkdir(parents=True, exist_ok=True)
            context.tracing.stop(path=job.trace)
            job.trace.chmod(0o600)
        return ending


def _do(agent: Agent, line: Line) -> None:
    if line.rows is None:
        agent.do(line.sentence, text=line.text, within=line.within)
    else:
        agent.expect_table(line.sentence, line.rows)
