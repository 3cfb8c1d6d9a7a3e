import json
import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from support import DEMO_PAGE, ROOT, django_admin, sic

from sic.grounding.boxes import holds
from sic.recorder.harvest.chromium import chosen_chromium

LOGIN = """<label>Password <input id=p type=password></label>
<button onclick='localStorage.user = p.value.length; location.reload()'>Log in</button>
<script>if (localStorage.user == 9) document.write('<p>Welcome &lt;b&gt;back')</script>"""


@pytest.fixture
def picture(demo, tmp_path):
    (tmp_path / "demo.png").write_bytes(demo[0])
    return tmp_path / "demo.png"


def test_ground_needs_neither_torch_nor_a_network(picture, demo, tmp_path):
    guarded = """import sys
def guard(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo") or (event == "import" and arguments[0] == "torch"):
        sys.exit(f"forbidden: {event}")
sys.addaudithook(guard)
from sic.agent.cli import main
main()"""
    command = [
        sys.executable,
        "-c",
        guarded,
        "ground",
        picture,
        "click Send request",
        "--json",
        "--draw",
        tmp_path / "box.png",
    ]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert holds(demo[1]["form button"], json.loads(done.stdout)["point"])
    assert (tmp_path / "box.png").is_file()


def test_ground_exit_codes(picture):
    absent, not_an_image = sic("ground", picture, "click Download invoice"), sic("ground", DEMO_PAGE, "click")
    assert (absent.returncode, absent.stdout.splitlines()[0]) == (1, "Not found: absent.")
    assert (not_an_image.returncode, not_an_image.stderr) == (2, "sic: The image is not a PNG, JPEG or WebP file.\n")


def test_eval_counts_hits_misses_and_refusals(picture, demo, tmp_path):
    rows = [
        ("click Send request", demo[1]["form button"], "button", "label"),
        ("click the Email field <b>", demo[1]["#name"], "text_field", "label"),
        ("click Download invoice", None, "button", "absent"),
        ("click Export to PDF", demo[1]["#name"], "button", "label"),
    ]
    labels = tmp_path / "labels.jsonl"
    labels.write_text(
        "".join(
            json.dumps(dict(zip(("instruction", "bbox", "category", "kind"), row, strict=True), image="demo.png"))
            + "\n"
            for row in rows
        )
    )
    figures = json.loads(sic("eval", labels, "--json", "--misses", tmp_path / "misses.html").stdout)["direct"]
    assert [figures["overall"][name] for name in ("CPV", "refused", "wrong")] == pytest.approx([1 / 3, 1, 1 / 4])
    assert figures["categories"]["button"]["CPV"] == 0.5
    assert "Email field &lt;b&gt;" in (tmp_path / "misses.html").read_text()
    assert "CPV ocr" in sic("eval", labels, "--method", "ocr", "--method", "direct").stdout


def test_run_with_a_secret_a_saved_login_gherkin_and_reports(site, tmp_path):
    base, _, path = site.add(LOGIN).rpartition("/")
    (tmp_path / "login.txt").write_text(
        f'\ufeff# log in\r\nopen /{path}\r\n\r\ntype {{password}} into Password and press Log in\r\n"Welcome <b>back" is visible'
    )
    (tmp_path / "home.feature").write_text(f"""Feature: Home
  Background:
    Given I open "/{path}"
  Scenario Outline: Greeting
    Then I should see "<word>"
    Examples:
      | word    |
      | Welcome |
      | Goodbye |""")
    options = {"cwd": tmp_path, "env": os.environ | {"SIC_SECRET_PASSWORD": "marmalade"}}
    first = sic("run", "login.txt", "--base-url", base, "--save-state", "state.json", **options)
    assert first.returncode == 0, first.stdout + first.stderr
    report = (tmp_path / "sic-report.html").read_text()
    assert ("&lt;b&gt;back" in report, "data:image/jpeg" in report, "marmalade" in report + first.stdout) == (
        True,
        True,
        False,
    )
    second = sic(
        "run",
        "home.feature",
        "--base-url",
        base,
        "--state",
        "state.json",
        "--junit",
        "junit.xml",
        "--timeout",
        500,
        **options,
    )
    suite = ElementTree.parse(tmp_path / "junit.xml").find("testsuite")
    assert (second.returncode, suite.get("tests"), suite.get("failures")) == (1, "2", "1")
    assert "home.feature, line 5" in suite.find("*/failure").text


def test_run_names_a_misspelt_step_before_doing_any(tmp_path):
    (tmp_path / "steps.txt").write_text("open about:blank\nclik Save\n")
    done = sic("run", "steps.txt", cwd=tmp_path)
    assert (done.returncode, done.stdout, "steps.txt, line 2" in done.stderr) == (2, "", True)


@pytest.mark.parametrize(
    ("bug", "last_line"), [("", "1 passed"), ("price", 'the "Copper kettle" row contains "99.95"')]
)
def test_the_django_example(tmp_path, bug, last_line):
    with django_admin(bug) as url:
        environment = os.environ | {"SIC_SECRET_PASSWORD": "correct-horse-42"}
        done = sic("run", ROOT / "examples/django_admin/products.txt", "--base-url", url, cwd=tmp_path, env=environment)
    assert done.returncode == bool(bug), done.stdout
    assert (f"FAILED {last_line}" if bug else last_line) in done.stdout


def test_the_fixture_under_xdist_writes_one_report(pytester, site):
    pytester.makepyfile(f"""import pytest

@pytest.fixture(scope="session")
def browser_type_launch_args():
    return {{"executable_path": {chosen_chromium()!r}}}

@pytest.fixture
def sic_secrets():
    return {{"password": "marma" + "lade"}}

@pytest.mark.parametrize("button", ["Log in", "Register"])
def test_login(sic, button):
    sic.do("open {site.add(LOGIN)} and type {{password}} into Password")
    sic.do(f"click {{button}}", timeout=1500)
""")
    result = pytester.runpytest_subprocess("-n", "2")
    result.assert_outcomes(passed=1, failed=1)
    report = (pytester.path / "sic-report.html").read_text()
    assert "1 of 2 passed" in report
    assert "marmalade" not in report + result.stdout.str()


def test_the_plugin_loads_nothing_when_unused(pytester):
    pytester.makepyfile(
        "import sys\ndef test_light():\n    assert not {'numpy', 'onnxruntime', 'sqlmodel'} & set(sys.modules)"
    )
    pytester.runpytest_subprocess("-p", "no:hypothesispytest").assert_outcomes(passed=1)
    assert not (pytester.path / "sic-report.html").exists()
