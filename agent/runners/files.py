"""Runs scenarios, each in a fresh browser context."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser

from sic.agent.agents import Agent
from sic.agent.errors import StepError
from sic.agent.loop import Done
from sic.agent.reports.report import TestResult, step_entry
from sic.agent.runners.scenarios import Scenario
from sic.agent.steps import parse
from sic.grounding.errors import SicError


def check_wording(scenario: Scenario) -> None:
    """A misspelt step is reported before any step has changed anything."""
    for line, sentence in scenario.steps:
        try:
            parse(sentence)
        except StepError as error:
            raise SicError("bad_file", f"{scenario.path}, line {line}: {error}") from None


@dataclass(frozen=True)
class Runner:
    browser: Browser
    secrets: Mapping[str, str]
    base_url: str | None
    timeout: float | None
    state: Any
    save_state: Path | None

    def run(self, scenario: Scenario) -> TestResult:
        steps: list[dict[str, Any]] = []

        def note(done: Done) -> None:
            steps.append(step_entry(done))
            print(f"  {'FAILED' if done.error else 'ok':6} {done.text} ({done.seconds:.2f} s)", flush=True)

        print(scenario.name, flush=True)
        with self.browser.new_context(storage_state=self.state) as context:
            agent = Agent(context.new_page(), self.secrets, base_url=self.base_url, timeout=self.timeout, on_step=note)
            for line, sentence in scenario.steps:
                try:
                    agent.do(sentence)
                except StepError as error:
                    if not steps or not steps[-1]["error"]:
                        note(Done(f"line {line}", 0, str(error), None, None, None))
                    steps[-1]["error"] = f"{scenario.path}, line {line}: {error}"
                    print(steps[-1]["error"], flush=True)
                    return TestResult(name=scenario.name, passed=False, model=agent.model, steps=steps)
            if self.save_state:
                self.save_state.touch(0o600)
                context.storage_state(path=self.save_state)
        return TestResult(name=scenario.name, passed=True, model=agent.model, steps=steps)
