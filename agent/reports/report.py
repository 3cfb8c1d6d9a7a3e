"""The report of a run: one HTML file, and JUnit XML."""

import re
from pathlib import Path
from typing import Any, TypedDict
from xml.etree import ElementTree

from sic.agent.loop import Done
from sic.agent.reports import pages


class TestResult(TypedDict):
    """Plain data, so that it can travel from a pytest-xdist worker."""

    name: str
    passed: bool
    model: str
    steps: list[dict[str, Any]]


def step_entry(done: Done) -> dict[str, Any]:
    target = done.answer.target if done.answer else None
    marks = pages.marks_for(done.answer) if done.answer else []
    return {
        "text": done.text,
        "seconds": done.seconds,
        "error": done.error,
        "box": list(target.bbox) if target else None,
        "confidence": target.confidence if target else None,
        "picture": pages.data_url(pages.draw(done.image, marks)) if done.image else None,
    }


def write_html(path: Path, tests: list[TestResult]) -> None:
    pages.write_page(path, "report.html", title="SIC report", tests=tests)


def write_junit(path: Path, tests: list[TestResult]) -> None:
    failures = sum(not test["passed"] for test in tests)
    suites = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(
        suites, "testsuite", name="sic", tests=str(len(tests)), failures=str(failures), errors="0"
    )
    for test in tests:
        seconds = sum(step["seconds"] for step in test["steps"])
        case = ElementTree.SubElement(
            suite, "testcase", classname="sic", name=_xml_safe(test["name"]), time=f"{seconds:.3f}"
        )
        if not test["passed"]:
            error = _xml_safe(test["steps"][-1]["error"])
            ElementTree.SubElement(case, "failure", message=error.splitlines()[0]).text = error
    path.parent.mkdir(parents=True, exist_ok=True)
    ElementTree.ElementTree(suites).write(path, encoding="utf-8", xml_declaration=True)


def _xml_safe(text: str) -> str:
    return re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f]", "", text)
