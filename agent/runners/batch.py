"""A run of many scenarios: their tries, their verdicts, and what is printed meanwhile."""

import json
import re
from collections import deque
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from sic.agent.reports.results import Attempt, Outcome, Run, Step
from sic.agent.runners import workers
from sic.agent.runners.jobs import Ending, Job, Options
from sic.agent.runners.preview import Preview


@dataclass
class Batch:
    run: Run
    options: Options
    workers: int
    retries: int
    traces: Path | None
    save_state: Path | None
    _waiting: deque[Job] = field(default_factory=deque)
    _in_hand: dict[int, Attempt] = field(default_factory=dict)
    _state_from: int = -1

    def go(self, previews: list[Preview]) -> None:
        """Fills in `run` as it goes, so that it is true whenever it is cut short."""
        self._previews = previews
        self.run.outcomes = [Outcome(p.name, "skipped", reason="The run stopped before it.") for p in previews]
        self._waiting.extend(map(self._job, range(len(previews))))
        with closing(workers.results(self._waiting, self.options, self.workers)) as results:
            for job, news in results:
                self.run.shots |= news.shots
                if job.number not in self._in_hand:
                    self._begin(job)
                if isinstance(news.event, Ending):
                    self._end(job, news.event)
                elif isinstance(news.event, dict):
                    self._in_hand[job.number].steps.append(news.event)
                    if self.workers == 1:
                        _print_step(news.event)

    def _job(self, number: int) -> Job:
        outcome, scenario = self.run.outcomes[number], self._previews[number].scenario
        tries = len(outcome.attempts)
        parts = [f"{number + 1:03}", scenario.path.stem, scenario.line, tries and f"try{tries + 1}"]
        name = re.sub(r"[^\w-]", "_", "-".join(str(part) for part in parts if part))
        return Job(number, outcome.name, scenario, self.traces / f"{name}.zip" if self.traces else None)

    def _begin(self, job: Job) -> None:
        outcome = self.run.outcomes[job.number]
        outcome.verdict, outcome.reason = "interrupted", ""
        outcome.attempts.append(self._in_hand.setdefault(job.number, Attempt()))
        if self.workers == 1:
            _print_name(outcome)

    def _end(self, job: Job, ending: Ending) -> None:
        outcome, attempt = self.run.outcomes[job.number], self._in_hand.pop(job.number)
        outcome.seconds += ending.seconds
        self.run.models |= {ending.model} - {""}
        attempt.trace = str(job.trace) if job.trace and not ending.is_error else None
        if self.workers > 1:
            _print_name(outcome)
            for step in attempt.steps:
                _print_step(step)
        if failure := ending.failure:
            outcome.verdict = "error" if ending.is_error else "failed"
            attempt.failures.append(failure)
            print(f"{failure['place']}: {failure['message']}", flush=True)
            if len(outcome.attempts) <= self.retries:
                self._waiting.appendleft(self._job(job.number))
            return
        outcome.verdict = "passed" if len(outcome.attempts) == 1 else "flaky"
        if self.save_state and job.number > self._state_from:
            self._state_from = job.number
            self.save_state.parent.mkdir(parents=True, exist_ok=True)
            self.save_state.touch(0o600)
            self.save_state.write_text(json.dumps(ending.state), encoding="utf-8")


def _print_name(outcome: Outcome) -> None:
    tries = len(outcome.attempts)
    print(outcome.name if tries == 1 else f"{outcome.name} (try {tries})", flush=True)


def _print_step(step: Step) -> None:
    print(
        f"  {'FAILED' if step['error'] else 'ok':6} {step['words'] or 'a sentence'} ({step['seconds']:.2f} s)",
        flush=True,
    )
