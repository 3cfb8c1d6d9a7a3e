"""The `sic` fixture. Nothing heavy is imported until a test asks for it."""

import os
from collections.abc import Generator
from typing import TYPE_CHECKING, Any

import pytest

from sic.agent.runners.pytest_report import Collector, report_path

if TYPE_CHECKING:
    from sic.agent.agents import Agent, AsyncAgent
    from sic.agent.reports.pictures import Album
    from sic.agent.runners.pytest_watch import Watch

ALBUM: pytest.StashKey[Album] = pytest.StashKey()
WATCH: pytest.StashKey[Watch] = pytest.StashKey()
NO_PAGE = "The `sic` fixture needs one of two plugins: `pip install pytest-playwright`, or pytest-playwright-asyncio."


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("sic").addoption(
        "--sic-report",
        default="sic-report.html",
        metavar="PATH",
        help="Where the report of SIC's steps goes. Empty for none.",
    )


@pytest.hookimpl(wrapper=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Generator[None]:
    try:
        yield
    except Exception:
        path = report_path(early_config.known_args_namespace.sic_report)
        if path and path.exists():
            Collector(path).write("The run stopped: a conftest.py could not be loaded.")
        raise


def pytest_configure(config: pytest.Config) -> None:
    # Only now, so that its fixture comes after the one that it wraps, in whatever order the plugins were loaded.
    config.pluginmanager.import_plugin("sic.agent.runners.pytest_browsers")
    if not hasattr(config, "workerinput"):
        path = None if config.getoption("collectonly") else report_path(config.getoption("sic_report"))
        config.pluginmanager.register(Collector(path), "sic-collector")


def pytest_make_parametrize_id(val: object, argname: str) -> str | None:
    """A parameter that holds a secret is called by its name."""
    if not (isinstance(val, str) and any(name.startswith("SIC_SECRET_") for name in os.environ)):
        return None
    from sic.agent.secrets import Values, from_environment

    return argname if Values(from_environment()).scrub(val) != val else None


@pytest.fixture
def sic_secrets() -> dict[str, str]:
    """Values for {name} in steps: SIC_SECRET_NAME from the environment. Override to give others."""
    from sic.agent.secrets import from_environment

    return from_environment()


@pytest.fixture
def sic(
    sic_secrets: dict[str, str], page: Any, base_url: str | None, request: pytest.FixtureRequest
) -> Agent | AsyncAgent:
    """An Agent on pytest-playwright's page, or an AsyncAgent on pytest-playwright-asyncio's."""
    __tracebackhide__ = True
    from sic.agent.reports.pictures import Album
    from sic.agent.runners.pytest_watch import Watch

    config = request.config
    album = config.stash.setdefault(ALBUM, Album()) if config.getoption("sic_report") else None
    watch = Watch(page, sic_secrets, base_url, album, is_traced=config.getoption("--tracing", "off") != "off")
    request.node.stash[WATCH] = watch
    return watch.agent


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(item: pytest.Item, call: pytest.CallInfo[None]) -> Generator[None, Any, Any]:
    report = yield
    error = call.excinfo.value if call.excinfo else None
    if watch := item.stash.get(WATCH, None):
        watch.add_to(report, item, error)
        if call.when == "teardown":
            del item.stash[WATCH]
    elif "sic" in getattr(item, "fixturenames", ()):
        report.sic = {}
        if isinstance(error, pytest.FixtureLookupError) and error.argname == "page":
            report.sections.append(("SIC", NO_PAGE))
    return report


@pytest.hookimpl(wrapper=True, trylast=True)
def pytest_sessionfinish(session: pytest.Session) -> Generator[None]:
    config = session.config
    shots = config.stash[ALBUM].take(wait=True) if ALBUM in config.stash else {}
    if hasattr(config, "workeroutput"):
        config.workeroutput["sic_shots"] = shots
        return (yield)
    collector = config.pluginmanager.get_plugin("sic-collector")
    assert isinstance(collector, Collector)
    # Before the fixtures are torn down, which can hang after Ctrl+C.
    collector.finish(session, shots)
    yield
    # After pytest has noted which tests failed, by their real names, and before it prints them.
    collector.hide_names(config)
