"""Gathers pytest's own verdicts into SIC's report, in the process that pytest was started in."""

import os
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import pytest

from sic.agent.reports.results import UNFINISHED, VERDICTS, Attempt, Failure, Outcome, Run, Shot, Verdict

_STOPS = {
    pytest.ExitCode.INTERRUPTED: "The run was interrupted.",
    pytest.ExitCode.INTERNAL_ERROR: "The run stopped at an internal error of pytest's.",
    pytest.ExitCode.USAGE_ERROR: "The run stopped, because pytest could not use its arguments.",
}


def report_path(option: str) -> Path | None:
    path = Path(option).resolve() if option else None
    if path and (path.is_dir() or path.suffix == ".py"):
        kind = "a folder" if path.is_dir() else "Python code"
        raise pytest.UsageError(f"--sic-report takes the name of an HTML file, and {option} is {kind}.")
    return path


def message_of(report: Any) -> str:
    crash = getattr(report.longrepr, "reprcrash", None)
    return str(crash.message if crash else report.longreprtext).removeprefix("sic.agent.errors.StepError: ")


class Collector:
    def __init__(self, path: Path | None) -> None:
        self._path, self._run = path, Run()
        self._is_used = False
        self._said = ""
        self._tests: dict[tuple[str, str], tuple[tuple[str, int, str], Outcome]] = {}
        self._awaiting_rerun: set[tuple[str, str]] = set()
        self._public_names: dict[str, str] = {}

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        if any("sic" in getattr(item, "fixturenames", ()) for item in session.items):
            self._begin()

    def _begin(self) -> None:
        """Whatever happens from now on, the last run's report is not taken for this one's."""
        if not self._is_used:
            self._is_used = True
            self.write(UNFINISHED)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if not report.passed:
            self._note(self._outcome(report, (report.nodeid, "")), report, {})

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if hasattr(report, "sic"):
            self._begin()
        ours = vars(report).pop("sic", {})  # pytest keeps its reports, and other plugins write them out
        if ours.get("public_name", report.nodeid) != report.nodeid:
            self._public_names[report.nodeid] = ours["public_name"]
        if not self._path:
            return
        worker = report.node.gateway.id if hasattr(report, "node") else ""
        outcome = self._outcome(report, key := (report.nodeid, worker))
        if report.when == "setup" and key in self._awaiting_rerun:
            self._awaiting_rerun.remove(key)
            outcome.verdict = "interrupted"
            outcome.attempts.append(Attempt())
        if str(report.outcome) == "rerun":  # pytest-rerunfailures
            self._awaiting_rerun.add(key)
        outcome.name = ours.get("name", outcome.name)
        outcome.seconds += report.duration
        outcome.attempts[-1].steps += ours.get("steps", [])
        self._run.shots |= ours.get("shots", {})
        self._run.models |= {ours["model"]} if "model" in ours else set()
        self._note(outcome, report, ours)

    def _outcome(self, report: Any, key: tuple[str, str]) -> Outcome:
        if key not in self._tests:
            line = report.location[1] if isinstance(report, pytest.TestReport) else 0
            order = report.nodeid.partition("::")[0], line or 0, report.nodeid
            self._tests[key] = order, Outcome(report.nodeid, attempts=[Attempt()])
        return self._tests[key][1]

    def _note(self, outcome: Outcome, report: Any, ours: dict[str, Any]) -> None:
        verdict = _verdict(report)
        if verdict == "passed" and len(outcome.attempts) > 1:
            verdict = "flaky"
        if verdict and (outcome.verdict == "interrupted" or VERDICTS.index(verdict) < VERDICTS.index(outcome.verdict)):
            outcome.verdict = verdict
        if verdict == "skipped":
            outcome.reason = report.longrepr[2].removeprefix("Skipped: ")
        elif report.longrepr and not report.passed:
            outcome.attempts[-1].failures.append(_failure(report, ours))
        outcome.reason = getattr(report, "wasxfail", outcome.reason)

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        self._run.shots |= getattr(node, "workeroutput", {}).get("sic_shots", {})

    def finish(self, session: pytest.Session, shots: dict[str, Shot]) -> None:
        """A run without SIC's tests writes nothing, unless it failed and would leave an earlier report standing."""
        went_well = session.exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED)
        if not self._path or not (self._is_used or (self._path.exists() and not went_well)):
            return
        self._run.shots |= shots
        self._run.outcomes = [outcome for _, outcome in sorted(self._tests.values(), key=lambda entry: entry[0])]
        _scrub(self._run.outcomes)
        left = session.testscollected - sum("::" in name for name in {name for name, _ in self._tests})
        stop = next((words for code, words in _STOPS.items() if code == session.exitstatus), "")
        if left > 0 and not session.config.getoption("setuponly", False):
            stop = f"{stop or 'The run stopped early.'} {left} of its {session.testscollected} tests did not run."
        self.write(stop)

    def write(self, stopped: str) -> None:
        if not self._path:
            return
        from sic.agent.reports.report import write_html

        self._run.stopped = stopped
        try:
            write_html(self._path, self._run)
            self._said = f"SIC report: {self._path}"
        except OSError as error:
            self._said = f"SIC's report could not be written: {error}"

    def hide_names(self, config: pytest.Config) -> None:
        """Of tests whose parameters hold what `sic_secrets` gave, which nothing knew when they were named."""
        if not self._public_names:
            return
        terminal = config.pluginmanager.get_plugin("terminalreporter")
        for report in (report for reports in terminal.stats.values() for report in reports) if terminal else ():
            if public := self._public_names.get(getattr(report, "nodeid", "")):
                report.nodeid = public
                if isinstance(report, pytest.TestReport):
                    report.location = *report.location[:2], _renamed(report.location[2], public)
        if option := config.getoption("xmlpath", None):
            path = config.invocation_params.dir / Path(os.path.expandvars(option)).expanduser()
            by_parameters = {name.partition("[")[2]: public for name, public in self._public_names.items()}
            tree = ElementTree.parse(path)
            for case in tree.iter("testcase"):
                if public := by_parameters.get(case.attrib.get("name", "").partition("[")[2]):
                    case.set("name", _renamed(case.attrib["name"], public))
            tree.write(path, encoding="utf-8", xml_declaration=True)

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self._said:
            terminalreporter.write_line(self._said)


def _renamed(name: str, public: str) -> str:
    return f"{name.partition('[')[0]}[{public.partition('[')[2]}"


def _verdict(report: Any) -> Verdict | None:
    """None for a phase that decides nothing, such as a setup that went well, or a subtest that did not fail."""
    if report.failed:
        return "error" if report.when in ("collect", "setup", "teardown") else "failed"
    if hasattr(report, "context"):
        return None
    if hasattr(report, "wasxfail"):
        return "xfailed" if report.skipped else "xpassed"
    return "skipped" if report.skipped else "passed" if report.passed and report.when == "call" else None


def _failure(report: Any, ours: dict[str, Any]) -> Failure:
    crash = getattr(report.longrepr, "reprcrash", None)
    place = ours.get("place") or (f"{Path(crash.path).name}, line {crash.lineno}" if crash else report.fspath)
    phase = {"setup": ", in setup", "teardown": ", in teardown", "collect": ", while it was loaded"}
    return Failure(
        place=place + phase.get(report.when, ""),
        message=message_of(report),
        details=report.longreprtext if crash else "",
        step=ours.get("failed_step"),
    )


def _scrub(outcomes: list[Outcome]) -> None:
    """The run's other tests had no agent to take the environment's secrets out."""
    from sic.agent.runners.pytest_secrets import scrubber

    scrub = scrubber({})
    for outcome in outcomes:
        outcome.name, outcome.reason = scrub(outcome.name), scrub(outcome.reason)
        for failure in (failure for attempt in outcome.attempts for failure in attempt.failures):
            failure["message"], failure["details"] = scrub(failure["message"]), scrub(failure["details"])
