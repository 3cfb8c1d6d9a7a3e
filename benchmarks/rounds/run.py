"""Runs scenarios with SIC, and counts the steps that are right at the first try.

python benchmarks/rounds/run.py FOLDER_OR_SCENARIO... [--quiet]

A step that SIC refuses is done by its locators, so that the scenario goes on. After a wrong action the application is
started afresh, and brought back to that step by locators.
"""

import os
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, suppress
from pathlib import Path

from playwright.sync_api import Error, sync_playwright
from scenario import Absent, Act, Claim, Read, Setup, by_locators, comes_true, load, opened

from sic.agent import Agent, StepError
from sic.recorder.harvest import chromium

# A step that must fail waits out its timeout, so it gets a shorter one.
TIMEOUT_MS, FAILING_TIMEOUT_MS = 5000, 2500
WRONG = ("wrong action", "false pass", "wrong value")


def attempt(step, agent, page):
    """The outcome, and what SIC said."""
    try:
        match step:
            case Act():
                results = agent.do(step.sentence)
                return "right" if comes_true(step.done, page, 6) else "wrong action", [str(r.target) for r in results]
            case Absent():
                return "wrong action", [str(r.target) for r in agent.do(step.sentence, timeout=FAILING_TIMEOUT_MS)]
            case Claim():
                by_locators(step, page)
                agent.expect(step.sentence, timeout=TIMEOUT_MS if step.holds else FAILING_TIMEOUT_MS)
                return "right" if step.holds else "false pass", ""
            case Read():
                read, value = (" ".join(text.split()) for text in (agent.read(step.sentence), step.value(page)))
                return "right" if read == value else "wrong value", f"{read[:200]!r} for {value[:200]!r}"
    except (StepError, AssertionError) as error:
        must_fail = isinstance(step, Absent) or (isinstance(step, Claim) and not step.holds)
        if "is not understood" in str(error):
            return "not understood", ""
        return "right" if must_fail else "refused", str(error)


def run(path, browser, report):
    module, stack, outcomes = load(path), ExitStack(), []

    def start(done):
        stack.close()
        page, address = stack.enter_context(opened(module, browser))
        agent = Agent(page, base_url=address, timeout=TIMEOUT_MS)
        for step in done:
            by_locators(step, page)
        return page, agent

    with stack:
        page, agent = start([])
        for at, step in enumerate(module.STEPS):
            if isinstance(step, Setup):
                step.replay(page)
                continue
            began = time.monotonic()
            outcome, said = attempt(step, agent, page)
            outcomes.append(outcome)
            report(path, at, step, outcome, said, time.monotonic() - began)
            is_astray = outcome == "wrong action"
            if (
                isinstance(step, Act)
                and outcome in ("refused", "not understood")
                and not comes_true(step.done, page, 0)
            ):
                is_astray = True
                with suppress(Error):
                    is_astray = bool(by_locators(step, page))
            if is_astray:
                page, agent = start(module.STEPS[: at + 1])
    return outcomes


def print_miss(path, at, step, outcome, said, seconds):
    if outcome != "right":
        print(f"{outcome.upper()} {path.stem} {at} {type(step).__name__}: {step.sentence}\n    {said}", flush=True)


def summary(name, outcomes):
    counts = Counter(outcomes)
    rest = ", ".join(f"{counts[kind]} {kind}" for kind in ("refused", "not understood", *WRONG))
    return f"{name}: {counts['right']} of {len(outcomes)} right ({counts['right'] / len(outcomes):.1%}); {rest}"


def main(arguments):
    given = [Path(argument) for argument in arguments if not argument.startswith("--")]
    paths = [path for one in given for path in (sorted(one.glob("*_steps.py")) if one.is_dir() else [one])]
    outcomes = []
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        os.environ["SIC_HOME"] = home
        browser = chromium.launch(playwright)
        for path in paths:
            own = run(path, browser, (lambda *_: None) if "--quiet" in arguments else print_miss)
            print(summary(path.stem, own), flush=True)
            outcomes += own
    print(summary("All", outcomes))


if __name__ == "__main__":
    main(sys.argv[1:])
