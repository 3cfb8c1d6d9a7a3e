"""The report of a run: one HTML file, and JUnit XML."""

import base64
import hashlib
import re
from pathlib import Path
from xml.etree import ElementTree

from sic.agent.reports import pages
from sic.agent.reports.results import Failure, Outcome, Run

HEADINGS = {
    "failed": "Failed",
    "error": "Error",
    "interrupted": "Interrupted",
    "flaky": "Flaky",
    "xpassed": "Passed unexpectedly",
    "xfailed": "Failed as expected",
    "skipped": "Skipped",
    "passed": "Passed",
}


def write_html(path: Path, run: Run) -> None:
    # Tests often show the same page, which is then embedded once.
    distinct = {shot["url"]: shot for shot in run.shots.values()}
    numbers = {url: number for number, url in enumerate(distinct)}
    script = (pages.TEMPLATES / "filter.js").read_text(encoding="utf-8")
    pages.write_page(
        path,
        "report.html",
        title="SIC report",
        run=run,
        headings=HEADINGS,
        shots=list(distinct.values()),
        number_of={name: numbers[shot["url"]] for name, shot in run.shots.items()},
        colours={"found": pages.FOUND, "candidate": pages.CANDIDATE},
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def write_junit(path: Path, run: Run) -> None:
    suites = ElementTree.Element("testsuites")
    suite = _add(suites, "testsuite", name="sic", timestamp=run.started.isoformat(timespec="seconds"))
    for outcome in run.outcomes:
        _add_case(suite, outcome)
    if run.stopped:
        _add(_add(suite, "testcase", classname="sic", name="sic run", time="0"), "error", message=run.stopped)
    suite.set("tests", str(len(suite)))
    for total, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        suite.set(total, str(len(suite.findall(f"*/{tag}"))))
    suite.set("time", f"{sum(outcome.seconds for outcome in run.outcomes):.3f}")
    path.parent.mkdir(parents=True, exist_ok=True)
    ElementTree.ElementTree(suites).write(path, encoding="utf-8", xml_declaration=True)


def _add_case(suite: ElementTree.Element, outcome: Outcome) -> None:
    case = _add(suite, "testcase", classname="sic", name=outcome.name, time=f"{outcome.seconds:.3f}")
    failures = [failure for attempt in outcome.attempts for failure in attempt.failures]
    if outcome.verdict in ("failed", "error"):
        _add_failure(case, "failure" if outcome.verdict == "failed" else "error", failures.pop())
    elif outcome.verdict == "interrupted":
        _add(case, "error", message="Interrupted.")
    elif outcome.verdict == "skipped":
        _add(case, "skipped", message=outcome.reason)
    # These two are Maven Surefire's, which CI services read.
    for failure in failures:
        _add_failure(case, "flakyFailure" if outcome.verdict == "flaky" else "rerunFailure", failure)


def _add_failure(case: ElementTree.Element, tag: str, failure: Failure) -> None:
    text = f"{failure['place']}: {failure['message']}"
    url = failure["step"]["url"] if failure["step"] else ""
    address = "" if url in text else f"\nThe page: {url}"
    _add(case, tag, message=text.splitlines()[0]).text = _xml_safe(text + address)


def _add(parent: ElementTree.Element, tag: str, **attributes: str) -> ElementTree.Element:
    return ElementTree.SubElement(parent, tag, {name: _xml_safe(value) for name, value in attributes.items()})


def _xml_safe(text: str) -> str:
    return re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]", "", text)
