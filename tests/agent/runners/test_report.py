import base64
import gc
import io
import random
import threading
import weakref

import pytest
from PIL import Image
from support import encoded

from sic.agent.finding.camera import Picture
from sic.agent.reports.pictures import Album
from sic.agent.reports.report import write_html
from sic.agent.reports.results import Attempt, Failure, Outcome, Run
from sic.agent.steps.results import StepResult
from sic.grounding.screen import Target
from sic.recorder.store.records import Capture

ADDRESS = "https://shop.example/orders?token=" + "a1B2" * 60
SAVE = Target((100, 50, 200, 80), 1, "button", "Save")


def picture_of(image, scale=1, hidden=list):
    return Picture(Capture(encoded(image), "agent", ADDRESS, scale), hidden)


def noise(seed):
    return Image.frombytes("RGB", (1280, 720), random.Random(seed).randbytes(1280 * 720 * 3))


def test_a_step_costs_at_most_15_kb_on_any_page(tmp_path):
    album = Album()
    errors = [None] * 9 + ["It is not there."]
    steps = [
        album.step(StepResult("click Save", 1, SAVE, e, (), ADDRESS, picture_of(noise(n))))
        for n, e in enumerate(errors)
    ]
    run = Run([Outcome("a", "failed", attempts=[Attempt(steps)])], album.take(wait=True))
    write_html(tmp_path / "report.html", run)
    assert len(run.shots) == 10
    assert (tmp_path / "report.html").stat().st_size <= 15_000 * 10


def test_a_picture_is_masked_on_another_thread_embedded_once_and_then_let_go(tmp_path, read_report):
    threads, album = [], Album()

    def hidden():
        threads.append(threading.current_thread())
        return [(0, 0, 400, 200)]

    picture = picture_of(Image.new("RGB", (800, 400), "white"), 2, hidden)
    steps = [album.step(StepResult("click Save", 1, SAVE, picture=picture)) for _ in range(3)]
    held, picture = weakref.ref(picture), None
    shots = album.take(wait=True)
    gc.collect()
    assert (held(), threads == [threading.current_thread()], len(threads)) == (None, False, 1)
    assert [(shot["width"], shot["height"]) for shot in shots.values()] == [(400, 200)]
    write_html(tmp_path / "report.html", Run([Outcome("a", "passed", attempts=[Attempt(steps)])], shots))
    report = read_report(tmp_path / "report.html")
    assert (len(report.pictures), report.html.count("<use")) == (1, 3)
    assert Image.open(io.BytesIO(base64.b64decode(report.pictures[0]))).getpixel((50, 50))[0] < 100


@pytest.fixture
def show(page, tmp_path):
    album = Album()
    red = picture_of(Image.new("RGB", (1280, 720), "red"))
    step = album.step(StepResult("click <b>Pay", 1, None, "<script>boom", [SAVE], ADDRESS, red))
    failure = Failure(place="a.txt, line 2", message="<script>boom", details="", step=step)
    outcomes = [Outcome("checkout", "passed"), Outcome("refund", "failed", attempts=[Attempt([step], [failure])])]
    write_html(tmp_path / "report.html", Run(outcomes, album.take(wait=True), stopped=""))

    def opened(headers):
        page.set_viewport_size({"width": 390, "height": 800})
        page.route("**/report", lambda route: route.fulfill(path=tmp_path / "report.html", headers=headers))
        page.goto("http://localhost/report")

    return opened


@pytest.mark.parametrize("policy", ["", "default-src 'none'; img-src data:"])
def test_a_failure_comes_first_and_fits_a_phone_with_or_without_styles_and_scripts(page, show, policy):
    show({"Content-Security-Policy": policy} if policy else {})
    assert page.locator(".name").all_inner_texts() == ["refund", "checkout"]
    assert page.locator("pre").first.inner_text() == "<script>boom"
    assert page.get_by_text(ADDRESS).first.is_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert page.get_by_label("Filter").is_visible() == (not policy)
    picture = Image.open(io.BytesIO(page.get_by_role("img").first.screenshot()))
    red, green, *_ = picture.getpixel((picture.width // 2, picture.height // 2))
    assert (picture.width > 340, red > 230, green < 30) == (True, True, True)


def test_the_filter(page, show):
    show({})
    for words, names in [("PAY failed", ["refund"]), ("check", ["checkout"]), ("", ["refund", "checkout"])]:
        page.get_by_label("Filter").fill(words)
        assert page.locator(".name:visible").all_inner_texts() == names
