"""Reads step files and Gherkin features."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rapidfuzz.distance import OSA

from sic.agent.runners.lines import Line, is_comment, with_table, with_text, without_comment
from sic.grounding.errors import SicError

SUFFIXES = (".txt", ".feature")
# Word processors put in no-break spaces, and Gherkin would take such a line for a description and pass it over.
_AFTER_KEYWORD = re.compile(r"^([^\S\n]*(?:Given|When|Then|And|But|Scenario|\*))\u00a0", re.MULTILINE)
_TAGS = re.compile(r"(@[^\s@,]+[\s,]*)+")


@dataclass(frozen=True)
class Scenario:
    path: Path
    steps: list[Line]
    tags: frozenset[str] = frozenset()
    """Without their @."""
    line: int | None = None
    """Of a Gherkin scenario, or of its row of examples."""
    title: str = ""
    """An outline's still has its <placeholders>."""
    example: dict[str, str] = field(default_factory=dict, repr=False)

    def place(self, line: Line) -> str:
        return f"{self.path}, line {line.number}"


def files_in(paths: Iterable[Path]) -> list[Path]:
    """Each once. In a folder, whatever starts with a dot or an underscore is passed over."""
    files: dict[Path, Path] = {}
    for path in paths:
        if not path.exists():
            raise SicError("bad_file", f"There is no file or folder {path}.")
        found = list(_below(path)) if path.is_dir() else [path]
        if not found:
            raise SicError("bad_file", f"The folder {path} holds no .txt or .feature file.")
        for file in found:
            files.setdefault(file.resolve(), file)
    return list(files.values())


def _below(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "_")) or path.name == "node_modules":
            continue
        if path.is_dir():
            yield from _below(path)
        elif path.suffix.lower() in SUFFIXES:
            yield path


def read_scenarios(path: Path) -> list[Scenario]:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise SicError("bad_file", f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    scenarios = _features(path, text) if path.suffix.lower() == ".feature" else [_step_file(path, text)]
    if not scenarios or not all(scenario.steps for scenario in scenarios):
        raise SicError("bad_file", f"{path} has a scenario without steps, or none at all.")
    return scenarios


def _step_file(path: Path, text: str) -> Scenario:
    numbered = ((number, line.strip()) for number, line in enumerate(text.split("\n"), 1))
    lines = [Line(number, without_comment(line)) for number, line in numbered if line and not is_comment(line)]
    tags: set[str] = set()
    while lines and _TAGS.fullmatch(lines[0].sentence):
        tags.update(re.findall(r"[^\s@,]+", lines.pop(0).sentence))
    return Scenario(path, lines, frozenset(tags))


def _features(path: Path, text: str) -> list[Scenario]:
    from gherkin import Compiler, Parser
    from gherkin.errors import ParserError

    try:
        document = Parser().parse(_AFTER_KEYWORD.sub(r"\1 ", text))
    except ParserError as error:
        # The parser quotes the line, which may hold a typed value.
        first = getattr(error, "errors", [error])[0]
        problem = str(first).partition("): ")[2].partition(", got '")[0]
        advice = "It is not Gherkin." if problem.startswith("expected") else f"It is not Gherkin: {problem}."
        raise SicError("bad_file", f"{path}, line {first.location['line']}: {advice}") from None
    nodes = {node["id"]: node for node in _nodes(document)}
    examples = {}
    for node in nodes.values():
        if "steps" in node and any(map(_is_lost_step, node["description"].splitlines())):
            advice = "Below it is a step that Gherkin would pass over. Write Given, When and Then just so."
            raise SicError("bad_file", f"{path}, line {node['location']['line']}: {advice}")
        if "text" in node:
            node["text"] = without_comment(node["text"])
        for row in node.get("tableBody", []):
            examples[row["id"]] = dict(zip(_cells(node["tableHeader"]), _cells(row), strict=True))
    return [
        Scenario(
            path,
            [line for step in pickle["steps"] for line in _lines(path, step, nodes[step["astNodeIds"][0]])],
            frozenset(tag["name"].removeprefix("@") for tag in pickle["tags"]),
            nodes[pickle["astNodeIds"][-1]]["location"]["line"],
            nodes[pickle["astNodeIds"][0]]["name"],
            examples.get(pickle["astNodeIds"][-1], {}),
        )
        for pickle in Compiler().compile({**document, "uri": str(path)})
    ]


def _is_lost_step(line: str) -> bool:
    """Gherkin takes a step whose keyword is misspelt for a description."""
    first, _, rest = line.strip().partition(" ")
    is_slip = any(OSA.distance(first.lower(), keyword) < 2 for keyword in ("given", "when", "then"))
    return is_slip and first.lower() not in ("the", "they", "them", "than", "give", "gives", "ten") and bool(rest)


def _lines(path: Path, step: Any, written: Any) -> list[Line]:
    """`step` has an outline's values put in, and `written` knows where it stands."""
    number, argument = written["location"]["line"], step.get("argument", {})
    try:
        if len(argument) > 1:
            raise SicError("bad_file", "A step takes a doc string or a data table, and not both.")
        if "docString" in argument:
            return [with_text(number, step["text"], argument["docString"]["content"])]
        if "dataTable" in argument:
            rows = zip(written["dataTable"]["rows"], argument["dataTable"]["rows"], strict=True)
            return with_table(number, step["text"], [(at["location"]["line"], _cells(row)) for at, row in rows])
    except SicError as error:
        raise SicError("bad_file", f"{path}, line {number}: {error}") from None
    return [Line(number, step["text"])]


def _cells(row: Any) -> list[str]:
    return [cell["value"] for cell in row["cells"]]


def _nodes(node: object) -> Iterator[dict[str, Any]]:
    """Those of a Gherkin document that have an id."""
    if isinstance(node, dict) and "id" in node:
        yield node
    for child in node.values() if isinstance(node, dict) else node if isinstance(node, list) else ():
        yield from _nodes(child)
