import base64
import io
import json
import os
import signal
import subprocess
import sys
import zipfile
from xml.etree import ElementTree

import pytest
from PIL import Image
from support import hear_ctrl_c

VERDICTS = """import os, pytest
from playwright.sync_api import expect
from sic.agent import StepError

@pytest.fixture
def sic_secrets():
    return {"password": "marma" + "lade", "other": "grüße-7" + "7"}

@pytest.fixture
def no_database():
    raise ConnectionError("no database")

@pytest.fixture
def untidy():
    yield
    raise OSError("cannot tidy up")

@pytest.fixture
def opened(sic):
    sic.do("open FORM")
    return sic

def test_passes(opened):
    with pytest.raises(StepError):
        opened.do("click Refund", timeout=100)

def test_step(opened):
    opened.do("click Register", timeout=300)

def test_wording(opened):
    opened.do("clik Save")

def test_assert(opened):
    assert opened.page.title() == "Store"

def test_expect(opened, page):
    expect(page.locator("#far")).to_have_text("Near", timeout=100)

@pytest.mark.parametrize("word", ["marma" + "lade", "grüße-7" + "7", os.environ["SIC_SECRET_PIN"]])
def test_secret(opened, word):
    opened.do("type 4111-2222 into Name and type {password} into Password")
    print(word)
    assert [word, opened.read("the Name field")] == []

def test_setup(no_database, sic): pass

def test_teardown(untidy, opened): pass

@pytest.mark.skip(reason="not today")
def test_skipped(sic): pass

@pytest.mark.xfail(reason="bug 7")
def test_xfailed(opened):
    assert False

@pytest.mark.xfail
def test_xpassed(): pass

@pytest.mark.xfail(strict=True)
def test_strict(): pass

def test_crash():
    os._exit(1)
"""


def test_the_report_has_pytests_verdicts_each_failure_and_no_secret(pytester, form, read_report, monkeypatch):
    monkeypatch.setenv("SIC_SECRET_PIN", "zebra-9120" * 30)  # so long that pytest cuts it short
    pytester.makepyfile(test_shop=VERDICTS.replace("FORM", form))
    result = pytester.runpytest_subprocess("-n", "1", "--junitxml=junit.xml", "-o", "junit_logging=all", "-ra")
    result.assert_outcomes(passed=2, failed=9, errors=2, skipped=1, xfailed=1, xpassed=1)
    report = read_report(pytester.path / "sic-report.html")
    named = {name.removeprefix("test_").partition("[")[0]: name for name in report.verdicts}
    assert [(short, report.verdicts[name]) for short, name in named.items() if short != "crash"] == [
        *((short, "failed") for short in ("step", "wording", "assert", "expect", "secret", "strict")),
        *(("setup", "error"), ("teardown", "error"), ("xpassed", "xpassed"), ("xfailed", "xfailed")),
        *(("skipped", "skipped"), ("passes", "passed")),
    ]
    assert (report.verdicts["test_crash"], "1 of 15 passed" in report.text) == ("failed", True)
    assert {report.verdicts[name] for name in report.open} == {"failed", "error"}

    source = VERDICTS.splitlines()
    for short, code, message in [
        ("step", "click Register", "Register"),
        ("wording", "clik Save", "is not understood"),
        ("assert", '"Store"', "assert 'Shop' == 'Store'"),
        ("expect", '"Near"', "Locator expected to have text"),
    ]:
        line = next(number for number, text in enumerate(source, 1) if code in text)
        text = report.texts[named[short]]
        assert all(part in text for part in (f"test_shop.py, line {line}", message, f"The page: {form}")), text
        assert text.count("✗") == 1
    for short, words in [("setup", "no database"), ("teardown", "cannot tidy up"), ("skipped", "not today")]:
        assert words in report.texts[named[short]]
    pictures = (Image.open(io.BytesIO(base64.b64decode(picture))) for picture in report.pictures)
    middles = [picture.getpixel((picture.width // 2, picture.height * 3 // 4)) for picture in pictures]
    assert sum(blue > 200 > red for red, _, blue in middles) == 1, "the failed expect's element is in view"

    everything = report.html + result.stdout.str() + (pytester.path / "junit.xml").read_text()
    assert [word for word in ("marmalade", "e-77", "zebra", "a-9120", "4111-2222") if word in everything] == []
    assert len(ElementTree.parse(pytester.path / "junit.xml").findall(".//testcase")) == 15


@pytest.mark.parametrize(
    ("files", "arguments", "words"),
    [
        ({"test_a": "import nothing_here"}, [], "No module named 'nothing_here'"),
        ({"conftest": "import nothing_here"}, [], "conftest.py could not be loaded"),
        ({}, ["test_gone.py"], "could not use its arguments"),
        ({"test_a": "def test_a(): assert 0\ndef test_b(sic): pass"}, ["-x"], "1 of its 2 tests did not run"),
        ({"test_a": "import os\ndef test_a(): os._exit(1)\ndef test_b(sic): pass"}, [], "has not finished"),
    ],
)
def test_a_run_that_fails_early_replaces_the_last_report(pytester, read_report, files, arguments, words):
    (pytester.path / "sic-report.html").write_text("3 of 3 passed")
    for name, code in files.items():
        pytester.makepyfile(**{name: code})
    assert pytester.runpytest_subprocess(*arguments).ret != 0
    text = read_report(pytester.path / "sic-report.html").text
    assert (words in text, "Started 20" in text, "3 of 3" in text) == (True, True, False)


def test_ctrl_c_keeps_the_finished_tests(pytester, form, read_report):
    pytester.makepyfile(f"""import time
def test_first(sic): sic.do("open {form} and click Save")
def test_second(sic): print("\\nwaiting", flush=True); time.sleep(60)
def test_third(sic): pass""")
    command = [sys.executable, "-m", "pytest", "-s"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, preexec_fn=hear_ctrl_c) as process:
        next(line for line in process.stdout if "waiting" in line)
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=60)
    report = read_report(pytester.path / "sic-report.html")
    assert report.verdicts == {"test_second[chromium]": "interrupted", "test_first[chromium]": "passed"}
    assert "interrupted. 1 of its 3 tests did not run" in report.text
    assert report.pictures


def test_each_call_is_a_group_in_pytest_playwrights_trace(pytester, form):
    pytester.makepyfile(f"""def test_it(sic):
    sic.do("open {form}")
    sic.do("type hunter2 into Name and click Save")
    sic.expect('the Name field has the value "hunter2"')""")
    result = pytester.runpytest_subprocess("--tracing=on", "--sic-report=")
    result.assert_outcomes(passed=1)
    assert "launch_browser" not in result.stdout.str(), "SIC's plugin causes no warning"
    with zipfile.ZipFile(next(pytester.path.glob("test-results/*/trace.zip"))) as trace:
        events = map(json.loads, trace.read("trace.trace").splitlines())
    groups = [(e["title"], e["stack"][0]["line"]) for e in events if e.get("method") == "tracingGroup"]
    assert groups == [
        (f"open {form}", 2),
        ("type {value} into Name, click Save", 3),
        ('expect the Name field has the value "{value}"', 4),
    ]
    assert not (pytester.path / "sic-report.html").exists()


def test_the_fixture_is_async_under_the_asyncio_plugin(pytester, form, read_report):
    pytest.importorskip("pytest_playwright_asyncio", reason="`make test-others` installs it, apart from its rival")
    pytester.makepyfile(f"""import pytest
from playwright.async_api import expect
pytestmark = pytest.mark.asyncio(loop_scope="session")

async def test_passes(sic, page):
    await sic.do("open {form} and type Ada into Name")
    assert await page.input_value("#n") == "Ada"

async def test_fails(sic, page):
    await sic.do("open {form}")
    await expect(page.locator("#far")).to_have_text("Near", timeout=100)""")
    pytester.runpytest_subprocess("-p", "no:playwright", "--tracing=on").assert_outcomes(passed=1, failed=1)
    report = read_report(pytester.path / "sic-report.html")
    assert report.verdicts == {"test_fails[chromium]": "failed", "test_passes[chromium]": "passed"}
    assert f"The page: {form}" in report.texts["test_fails[chromium]"]


def test_without_a_playwright_plugin_the_error_says_what_to_install(pytester):
    pytester.makepyfile("def test_it(sic): pass")
    result = pytester.runpytest_subprocess("-p", "no:playwright", "-p", "no:playwright-asyncio")
    result.stdout.fnmatch_lines(["*needs one of two plugins*"])


@pytest.mark.parametrize(("path", "kind"), [(".", "a folder"), ("test_a.py", "Python code")])
def test_the_report_must_be_a_file_of_its_own(pytester, path, kind):
    result = pytester.runpytest_subprocess("--sic-report", path)
    assert (result.ret, result.errlines[0]) == (
        4,
        f"ERROR: --sic-report takes the name of an HTML file, and {path} is {kind}.",
    )


def test_the_plugin_loads_nothing_when_unused(pytester):
    pytester.makepyfile(
        "import sys\ndef test_light():\n    assert not {'numpy', 'onnxruntime', 'sqlmodel'} & set(sys.modules)"
    )
    pytester.runpytest_subprocess("-p", "no:hypothesispytest").assert_outcomes(passed=1)
    assert not (pytester.path / "sic-report.html").exists()


@pytest.mark.parametrize(
    ("environment", "threads"),
    [({}, 0), ({"PYTEST_XDIST_WORKER_COUNT": "4"}, 2), ({"SIC_WORKERS": "16"}, 1), ({"SIC_THREADS": "3"}, 3)],
)
def test_workers_share_the_cores(monkeypatch, environment, threads):
    from sic.grounding.runtime import thread_count

    monkeypatch.setattr(os, "environ", environment)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(8)), raising=False)
    assert thread_count() == threads
