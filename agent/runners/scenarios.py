"""Reads step files and Gherkin features."""

from dataclasses import dataclass
from pathlib import Path

from sic.grounding.datasets.labelled import numbered_lines
from sic.grounding.errors import SicError


@dataclass(frozen=True)
class Scenario:
    name: str
    path: Path
    steps: list[tuple[int, str]]
    """Each with its line number."""


def read_scenarios(path: Path) -> list[Scenario]:
    lines = list(numbered_lines(path))
    if path.suffix.lower() == ".feature":
        scenarios = _features(path)
    else:
        scenarios = [Scenario(str(path), path, [(number, line) for number, line in lines if not line.startswith("#")])]
    if not scenarios or not all(scenario.steps for scenario in scenarios):
        raise SicError("bad_file", f"{path} has a scenario without steps, or none at all.")
    return scenarios


def _features(path: Path) -> list[Scenario]:
    from gherkin import Compiler, Parser
    from gherkin.errors import ParserError

    try:
        document = Parser().parse(path.read_text(encoding="utf-8-sig"))
    except ParserError as error:
        raise SicError("bad_file", f"{path}: {error}") from None
    line_of = dict(_lines(document))
    scenarios = []
    for pickle in Compiler().compile({**document, "uri": str(path)}):
        steps = [(line_of[step["astNodeIds"][0]], step["text"]) for step in pickle["steps"]]
        for (line, _), step in zip(steps, pickle["steps"], strict=True):
            if "argument" in step:
                raise SicError("bad_file", f"{path}, line {line}: steps take no data table or doc string.")
        scenarios.append(Scenario(f"{path}:{line_of[pickle['astNodeIds'][-1]]}: {pickle['name']}", path, steps))
    return scenarios


def _lines(node: object) -> list[tuple[str, int]]:
    """The line of each node of a Gherkin document, by its id."""
    if isinstance(node, dict):
        own = [(node["id"], node["location"]["line"])] if "id" in node else []
        return own + _lines(list(node.values()))
    return [pair for child in node for pair in _lines(child)] if isinstance(node, list) else []
