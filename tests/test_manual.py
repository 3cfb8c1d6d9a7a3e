"""The manual's examples work, from an installed copy too."""

import os
import re
import shutil
import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler

import pytest
from support import ROOT, ThreadedServer

from sic.grounding.language import steps
from sic.grounding.language.sentences import parse

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]


def examples(page):
    rows = (line.split(" | ")[1] for line in (ROOT / "docs" / page).read_text().splitlines() if line.startswith("| "))
    return [sentence for row in rows for sentence in re.findall(r"`([^`]+)`", row)]


@pytest.mark.parametrize("page", ["steps.md", "assertions.md"])
def test_each_sentence_is_understood_as_what_it_is_given_for(page):
    assert len(examples(page)) > 30
    for sentence in examples(page):
        is_claim = isinstance(steps.first_reading(parse(sentence))[0], steps.Expect)
        assert is_claim == (page == "assertions.md" or bool(re.match('wait (for "|until)', sentence))), sentence


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_somewhere(page):
    for address, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", page.read_text()):
        target = page.parent / address if address else page
        assert target.exists(), address
        headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings], anchor


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_first_test_passes_from_an_installed_copy_with_no_model(source, tmp_path):
    def run(*command, **options):
        done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    clone, installed, pip = tmp_path / "clone", tmp_path / "installed", (sys.executable, "-m", "pip")
    for name in ("agent", "extension", "grounding", "recorder"):
        shutil.copytree(ROOT / name, clone / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, clone)
    if source == "wheel":
        run(*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, clone)
    else:
        for command in (
            ["init"],
            ["add", "."],
            ["-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "Copy"],
        ):
            run("git", *command, cwd=clone)
    run(*pip, "install", "--no-deps", "--target", installed, next(tmp_path.glob("*.whl"), f"git+{clone.as_uri()}"))

    (project := tmp_path / "project").mkdir()
    for page in ("README.md", "docs/agent.md"):
        example = re.search(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)[1]
        (project / f"test_{len(page)}.py").write_text(example)
    (project / "test_origin.py").write_text(
        f"def test_it():\n    import sic.agent\n    assert {str(installed)!r} in sic.agent.__file__"
    )
    offline = os.environ | {
        "PYTHONPATH": str(installed),
        "HF_HOME": str(tmp_path / "empty"),
        "HF_HUB_CACHE": str(tmp_path / "empty"),
        "HF_HUB_OFFLINE": "1",
    }
    with ThreadedServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=ROOT / "examples/demo")
    ) as server:
        address = f"http://127.0.0.1:{server.server_port}"
        assert "3 passed" in run(sys.executable, "-m", "pytest", "--base-url", address, cwd=project, env=offline)
