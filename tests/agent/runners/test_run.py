import json
import os
import shutil
import signal
import subprocess
import zipfile
from importlib.metadata import version
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support import ROOT, SIC, django_admin, hear_ctrl_c, sic

LOGIN = """<label>Password <input id=p type=password></label><button id=b>Log in</button><p id=hello></p>
<script>const opening = indexedDB.open('app');
opening.onupgradeneeded = () => opening.result.createObjectStore('login');
const store = () => opening.result.transaction('login', 'readwrite').objectStore('login');
const greet = () => store().get('user').onsuccess = e => hello.textContent = e.target.result == 9 ? 'Welcome <b>back' : '';
opening.onsuccess = greet; b.onclick = () => store().put(p.value.length, 'user').onsuccess = greet</script>"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SIC_SECRET_PASSWORD", "marmalade")


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(text.encode())


def cases(path="junit.xml"):
    return {case.get("name"): [child.tag for child in case] for case in ElementTree.parse(path).iter("testcase")}


def test_a_saved_login_holds_indexeddb_and_gherkin_runs_from_it(site, read_report):
    base, _, path = site.add(LOGIN).rpartition("/")
    write(
        "login.txt",
        f'\ufeff# log in\r\n1. Given I open /{path}.\r\n\r\n- type {{password}} into Password and press Log in  # slow\r\n"Welcome <b>back" is visible',
    )
    write(
        "home.feature",
        f"""Feature: Home
  Background:
    Given I open "/{path}"
  Scenario Outline: <word> with <pin> or marmalade
    When I type <pin> into Password
    Then I should see "<word>"
    Examples:
      | word    | pin  |
      | Welcome | 7312 |
      | Goodbye | 8841 |""",
    )
    first = sic("run", "login.txt", "--base-url", base, "--save-state", "logins/ann.json")
    assert first.returncode == 0, first.stdout + first.stderr
    assert Path("logins/ann.json").stat().st_mode & 0o077 == 0
    assert '"Welcome <b>back" is visible' in read_report(Path("sic-report.html")).text

    second = sic(
        "run", "home.feature", "--base-url", base, "--state=logins/ann.json", "--junit=junit.xml", "--timeout=1500"
    )
    assert second.returncode == 1
    assert cases() == {
        "home.feature:9: Welcome with <pin> or •••": [],
        "home.feature:10: Goodbye with <pin> or •••": ["failure"],
    }
    junit = Path("junit.xml").read_text()
    assert "home.feature, line 6" in junit
    everything = first.stdout + second.stdout + junit + read_report(Path("sic-report.html")).text
    assert [word for word in ("marmalade", "7312", "8841") if word in everything] == []


def test_gherkin_tables_and_doc_strings(form):
    write(
        "form.feature",
        f'''Feature: Form
  Background:
    Given I open {form}
  Scenario: Fill in
    When I fill in the form with:
      | Name       | Ada and "Bo" |
      | Password   | {{password}} |
      | Country    | Peru         |
      | Newsletter | yes          |
    And I fill Notes with:
      """
      One, then
      click "two"
      """
    And I click Save
    Then I should see "Saved 12 9 Peru true 2"
    And the Orders table shows:
      | Item   | Price |
      | Kettle | 40    |
      | Mug    | 6     |
  Scenario: A wrong cell
    Then the Orders table shows:
      | Item   | Price |
      | Kettle | 6     |
      | Mug    | 40    |''',
    )
    done = sic("run", "form.feature", "--junit=junit.xml", "--timeout=1500")
    assert cases() == {"form.feature:4: Fill in": [], "form.feature:21: A wrong cell": ["failure"]}, done.stdout
    assert "form.feature, line 22" in done.stdout


def test_folders_tags_workers_retries_a_device_and_traces(site, form, read_report):
    phone = site.add("<script>document.write(`<p>Touch ${navigator.maxTouchPoints > 0}`)</script>")
    flaky = site.add("<p>Busy")
    write("suite/a.txt", f'@smoke\nopen {flaky}\n"Ready" is visible')
    write("suite/b/phone.txt", f'@smoke\nopen {phone}\n"Touch true" is visible\nopen {form}\ntype hunter2 into Name')
    write("suite/c.feature", f"@smoke\nFeature: F\n@slow\nScenario: Slow\nGiven I open {form}")
    write("suite/d.txt", f'@smoke\nopen {phone}\n"Touch false" is visible')
    write("suite/e.txt", f"open {form}")

    class Recovering(tuple):
        def __iter__(self):
            site.pages[flaky[flaky.rindex("/") :]] = "<p>Ready", 0
            return super().__iter__()

    site.pages[flaky[flaky.rindex("/") :]] = Recovering(("<p>Busy", 0))
    options = [
        "--workers=2",
        "--retries=1",
        "--device=pixel 7",
        "--trace=traces",
        "--junit=junit.xml",
        "--timeout=1500",
    ]
    done = sic("run", "suite", "--tags", "@smoke and not @slow", *options)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (
        1,
        "1 passed, 1 failed, 1 flaky. Report: sic-report.html",
    )
    assert cases() == {
        "suite/a.txt": ["flakyFailure"],
        "suite/b/phone.txt": [],
        "suite/d.txt": ["failure", "rerunFailure"],
    }
    verdicts = read_report(Path("sic-report.html")).verdicts
    assert [*verdicts.items()] == [("suite/d.txt", "failed"), ("suite/a.txt", "flaky"), ("suite/b/phone.txt", "passed")]
    traces = sorted(path.name for path in Path("traces").iterdir())
    assert traces == ["001-a-try2.zip", "001-a.zip", "002-phone.zip", "003-d-try2.zip", "003-d.zip"]
    with zipfile.ZipFile("traces/002-phone.zip") as trace:
        events = map(json.loads, trace.read("trace.trace").splitlines())
    groups = [event["title"] for event in events if event.get("method") == "tracingGroup"]
    assert groups == [f"open {phone}", '"Touch true" is visible', f"open {form}", "type {value} into Name"]


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_words_that_the_console_cannot_hold_are_escaped(site, encoding):
    write("меню.txt", f'open {site.add("<p>Привет")}\n"Привет" is visible')
    done = sic("run", "меню.txt", env=os.environ | {"PYTHONIOENCODING": encoding})
    assert (done.returncode, r"\u041f\u0440" in done.stdout) == (0, True)


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        (["misspelt.txt"], "misspelt.txt, line 2"),
        (["gone.txt"], "There is no file or folder gone.txt"),
        (["good.txt", "--tags=@smoke"], "No scenario has such tags"),
        (["good.txt", "--device=Pixle 7"], "The nearest: Pixel 7"),
    ],
)
def test_a_run_that_cannot_start_does_nothing_and_replaces_the_last_reports(read_report, arguments, problem):
    write("misspelt.txt", "open about:blank\nclik Save\n")
    write("good.txt", "open about:blank")
    write("sic-report.html", "3 of 3 passed")
    done = sic("run", *arguments, "--junit=junit.xml")
    assert (done.returncode, done.stdout, problem in done.stderr) == (2, "", True)
    assert problem in read_report(Path("sic-report.html")).text
    assert cases()["sic run"] == ["error"]


def test_a_step_file_is_never_taken_for_the_report():
    write("a.txt", "reload")
    assert sic("run", "--report", "a.txt", "b.txt").returncode == 2
    assert Path("a.txt").read_text() == "reload"


@pytest.fixture
def waiting(form):
    """A run that has passed one file, and is in the middle of the second."""
    write("suite/a.txt", f"open {form}\nclick Save")
    write("suite/b.txt", "open about:blank\nwait 50 seconds")
    write("suite/c.txt", f"open {form}")
    with subprocess.Popen(
        [SIC, "run", "suite"], stdout=subprocess.PIPE, text=True, start_new_session=True, preexec_fn=hear_ctrl_c
    ) as process:
        next(line for line in process.stdout if "about:blank" in line)
        yield process
        process.kill()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_reports_what_it_finished(waiting, read_report, number):
    os.killpg(waiting.pid, number)
    assert waiting.wait(30) == 130
    report = read_report(Path("sic-report.html"))
    assert report.verdicts == {"suite/b.txt": "interrupted", "suite/c.txt": "skipped", "suite/a.txt": "passed"}
    assert report.pictures


def test_a_crashed_worker_is_an_error_and_the_run_goes_on(waiting, read_report):
    for child in " ".join(path.read_text() for path in Path(f"/proc/{waiting.pid}/task").glob("*/children")).split():
        os.kill(int(child), signal.SIGKILL)
    assert waiting.wait(60) == 1
    verdicts = read_report(Path("sic-report.html")).verdicts
    assert verdicts == {"suite/b.txt": "error", "suite/a.txt": "passed", "suite/c.txt": "passed"}


@pytest.mark.parametrize(("bug", "last_line"), [("", "1 passed"), ("price", 'the "{value}" row contains "{value}"')])
def test_the_django_example(bug, last_line):
    with django_admin(bug) as url:
        environment = os.environ | {"SIC_SECRET_PASSWORD": "correct-horse-42"}
        done = sic("run", ROOT / "examples/django_admin/products.txt", "--base-url", url, env=environment)
    assert done.returncode == bool(bug), done.stdout
    assert (f"FAILED {last_line}" if bug else last_line) in done.stdout
    assert ("line 31" in done.stdout) == bool(bug)
    assert Path("sic-report.html").stat().st_size < 15_000 * done.stdout.count(" s)\n")


@pytest.mark.skipif(not shutil.which("firefox-esr"), reason="needs Debian's firefox-esr")
def test_firefox(form, pytester):
    sentences = [
        f"open {form}",
        "type Ada into Name",
        "choose Peru from Country",
        "click Save",
        'wait for "Saved 3 0 Peru"',
    ]
    write("a.txt", "\n".join(sentences))
    done = sic("run", "a.txt", "--browser=firefox")
    if tuple(map(int, version("playwright").split(".")[:2])) >= (1, 65) and done.returncode == 2:
        assert "install playwright<1.65" in done.stderr
        pytest.skip("this Playwright cannot drive firefox-esr; `make test-others` installs one that can")
    assert done.returncode == 0, done.stdout + done.stderr
    pytester.makepyfile(f"def test_it(sic):\n    for sentence in {sentences!r}:\n        sic.do(sentence)")
    pytester.runpytest_subprocess("--browser=firefox").assert_outcomes(passed=1)
