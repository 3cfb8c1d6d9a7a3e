"""Lets Playwright's pytest plugins use the machine's own browser, where Playwright's build is not installed."""

import inspect
from collections.abc import Callable
from typing import Any

import pytest

Launch = Callable[..., Any]


@pytest.fixture(scope="session")
def launch_browser(launch_browser: Launch, browser_name: str) -> Launch:
    def instead(error: Exception) -> dict[str, Any]:
        from sic.agent.runners.browsers import installed

        if "Executable doesn't exist" in str(error) and (options := installed(browser_name)):
            return options
        raise error

    def blocking(**options: Any) -> Any:
        try:
            return launch_browser(**options)
        except Exception as error:
            return launch_browser(**options | instead(error))

    async def awaited(**options: Any) -> Any:
        try:
            return await launch_browser(**options)
        except Exception as error:
            return await launch_browser(**options | instead(error))

    return awaited if inspect.iscoroutinefunction(launch_browser) else blocking
