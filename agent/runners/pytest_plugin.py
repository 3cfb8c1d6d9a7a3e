"""The `sic` fixture. Nothing heavy is imported until a test asks for it."""

from collections.abc import Generator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from playwright.sync_api import Page

    from sic.agent.agents import Agent

RESULT = pytest.StashKey[Any]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("sic").addoption(
        "--sic-report",
        default="sic-report.html",
        metavar="PATH",
        help="Where the report of SIC's steps goes. Empty for none.",
    )


def pytest_configure(config: pytest.Config) -> None:
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(_Collector(config.getoption("sic_report")))


@pytest.fixture
def sic_secrets() -> dict[str, str]:
    """Values for {name} in steps: SIC_SECRET_NAME from the environment. Override to give others."""
    from sic.agent.secrets import from_environment

    return from_environment()


@pytest.fixture
def sic(page: "Page", sic_secrets: dict[str, str], base_url: str | None, request: pytest.FixtureRequest) -> "Agent":
    """An Agent on pytest-playwright's page."""
    __tracebackhide__ = True
    from sic.agent.agents import Agent
    from sic.agent.reports.report import step_entry

    steps: list[dict[str, Any]] = []
    on_step = (lambda done: steps.append(step_entry(done))) if request.config.getoption("sic_report") else None
    agent = Agent(page, sic_secrets, base_url=base_url, on_step=on_step)
    request.node.stash[RESULT] = {"name": request.node.nodeid, "model": agent.model, "steps": steps}
    return agent


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, Any, Any]:
    report = yield
    if RESULT in item.stash and (report.when == "call" or (report.when == "setup" and report.failed)):
        report.sic_result = item.stash[RESULT] | {"passed": not report.failed}
    return report


class _Collector:
    def __init__(self, path: str) -> None:
        self._path = Path(path).resolve() if path else None
        self._tests: list[Any] = []

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if result := getattr(report, "sic_result", None):
            self._tests.append(result)

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self._path and self._tests:
            from sic.agent.reports.report import write_html

            write_html(self._path, self._tests)
            terminalreporter.write_line(f"SIC report: {self._path}")
