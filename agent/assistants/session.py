"""One browser tab that an assistant drives, and the steps that have worked in it."""

import json
import re
from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import sync_playwright

from sic.agent.agents import Agent
from sic.agent.browsers.page import Request
from sic.agent.errors import StepError
from sic.agent.finding import advice
from sic.agent.runners import browsers
from sic.agent.secrets import from_environment
from sic.agent.server.scripts import script
from sic.agent.steps.stage import Stage
from sic.grounding.language.kinds import VALUED
from sic.grounding.language.tokens import NAMED_VALUE, PLACEHOLDER, quoted
from sic.grounding.scene import Node

LISTED, LONGEST_NAME, LONGEST_REPLY = 80, 50, 8000
SHOWN_STATES = ("checked", "selected", "expanded", "disabled")


class Session:
    """Playwright's sync API keeps to one thread, so every call must come from the same one."""

    def __init__(self, folder: Path, base_url: str | None, browser: str, headed: bool) -> None:
        self._folder, self._base_url, self._browser, self._headed = folder.resolve(), base_url, browser, headed
        self._stack = ExitStack()
        self._done: list[str] = []
        self._url = ""

    @cached_property
    def _agent(self) -> Agent:
        browser = browsers.launch(self._stack.enter_context(sync_playwright()), self._browser, self._headed)
        self._stack.callback(browser.close)
        agent = Agent(browser.new_page(), from_environment(), base_url=self._base_url)
        stage = agent._driver.loop.stage
        stage.files, stage.check_address = self._file, _require_web
        return agent

    def close(self) -> None:
        self._stack.close()

    def _inside(self, name: str) -> Path:
        if not (path := (self._folder / name).resolve()).is_relative_to(self._folder):
            raise StepError(f'"{name}" is outside the folder that `sic mcp` was given.')
        return path

    def _file(self, name: str) -> Path:
        if not (path := self._inside(name)).is_file():
            raise StepError(f'There is no file "{name}" in the folder that `sic mcp` was given.')
        return path

    def do(self, steps: str) -> str:
        lines = [line.strip() for line in steps.splitlines() if line.strip()]
        for number, line in enumerate(lines, 1):
            try:
                self._agent.do(line)
            except StepError as error:
                raise StepError(self._progress(number) + str(error)) from None
            self._done.append(line)
        url, self._url = self._url, self._agent.page.url
        return self._agent.scrub("Done." + f" Now at {self._url}" * (url != self._url))

    def _progress(self, number: int) -> str:
        """Keeps the steps of a failed line that were done, and says how far it came."""
        done = [result.words for result in self._agent._driver.loop.results if not result.error]
        self._done += [f"# Put the value in: {words}" if PLACEHOLDER in words else words for words in done]
        return f"Line {number} failed, and all before it were done. " * (
            number > 1
        ) + f"Done: {'; '.join(done)}. " * bool(done)

    def expect(self, claim: str) -> str:
        self._agent.expect(claim)
        self._done.append(f"{claim} is visible" if claim.strip() == quoted(claim.strip()[1:-1]) else claim)
        return "It holds."

    def read(self, phrase: str) -> str:
        return self._reply(self._agent.read(phrase))

    def table(self, phrase: str) -> str:
        rows = [{self._masked(k): self._masked(v) for k, v in row.items()} for row in self._agent.table(phrase)]
        return self._reply("\n".join(json.dumps(row, ensure_ascii=False) for row in rows) or "It has no rows.")

    def _masked(self, text: str) -> str:
        return self._agent._driver.loop.values.masked(text)

    def _reply(self, text: str) -> str:
        text = self._masked(text)
        return (
            text if len(text) <= LONGEST_REPLY else f"{text[:LONGEST_REPLY]}\n... cut short, of {len(text)} characters."
        )

    def _looking[Result](self, work: Callable[[Stage], Result]) -> Result:
        driver = self._agent._driver

        def begun() -> Result:
            driver.loop.stage.begin()
            return driver.loop.stage.timer.retry(lambda: work(driver.loop.stage))

        return driver.run(begun, None, None)

    def elements(self) -> str:
        def listed(stage: Stage) -> str:
            look = stage.looks.now()
            scene, matcher = look.scene, look.matcher

            def line(node: Node) -> str:
                looks = [f"({concept.looks[0]} icon)" for concept in matcher.names.concepts(node)]
                name = self._masked(matcher.names.shown(node))[:LONGEST_NAME]
                states = [state for state in SHOWN_STATES if state in node.states]
                states += [PLACEHOLDER] * bool(node.role in VALUED and node.value)
                return " ".join(
                    [advice.NOUNS.get(node.role, "button"), quoted(name) if name else "".join(looks[:1]), *states]
                )

            shown = (n for n in scene.nodes if n.control is n or n.role in ("heading", "alert"))
            nodes = sorted(
                (n for n in shown if not matcher.structure.is_behind(n)), key=lambda n: not scene.is_in_view(n)
            )
            lines = list(dict.fromkeys(line(node).strip() for node in nodes[: LISTED * 5]))
            more = ["... and more. A step can name any of them."] * (len(lines) > LISTED)
            return "\n".join([self._agent.scrub(f"{scene.title} at {scene.url}"), *lines[:LISTED], *more])

        return self._looking(listed)

    def screenshot(self) -> bytes:
        return self._looking(lambda stage: stage.camera.picture(stage.page.outline(Request()), is_fresh=True).masked())

    def save(self, name: str) -> str:
        path, values = self._inside(name), self._agent._driver.loop.values
        if path.suffix not in (".txt", ".py") or path.exists():
            raise StepError("Give the name of a new file, ending in .txt for steps or in .py for a pytest test.")
        if not self._done:
            raise StepError("No step has been done yet.")
        # A password that was written out in a step becomes a name.
        lines = [_with_names(line, values.secrets - set(from_environment().values())) for line in self._done]
        lines = [values.masked(line) if not NAMED_VALUE.search(line) else line for line in lines]
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(script(lines, "steps" if path.suffix == ".txt" else "pytest"), encoding="utf-8")
        count, self._done = len(self._done), []
        return f"Saved {count} steps to {name}."


def _with_names(line: str, secrets: frozenset[str]) -> str:
    for number, secret in enumerate(sorted(secrets), 1):
        line = re.sub(rf"""(["']?)(?<![\w{{]){re.escape(secret)}(?!\w)\1""", f"{{password_{number}}}", line)
    return line


def _require_web(address: str) -> None:
    if urlsplit(address).scheme.lower() not in ("http", "https") and address != "about:blank":
        raise StepError("`sic mcp` opens only http and https addresses. For a path, start it with --base-url.")
