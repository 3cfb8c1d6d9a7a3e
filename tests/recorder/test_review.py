"""The review page in a real browser, against its server and database."""

import os
import shutil
import subprocess
import tempfile
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import Expect
from sqlmodel import select
from support import SIC, TOKEN, free_port, plain_png, stored, stored_images

from sic.grounding.settings import Settings
from sic.recorder.review import ReviewServer
from sic.recorder.review.desk import Change, Desk
from sic.recorder.store.records import Capture, Store, known
from sic.recorder.store.tables import Record, Screenshot, Status

BOX = (10, 10, 60, 30)
MARKUP = "click <img src=x onerror=alert(1)>"
UNTOUCHED = dict.fromkeys((1, 2, 3), ("predicted", BOX))
POSTGRES = next(Path("/usr/lib/postgresql").glob("*/bin/initdb"), None)

expect = Expect()
expect.set_options(timeout=30_000)


def prediction(words, confidence, box=BOX, refusal=None):
    record = known(words, box, "button" if box else None, Status.PREDICTED)
    record.confidence, record.refusal = confidence, refusal
    return record


def add_three(store):
    """They queue as 2, 3, 1."""
    for shade, (words, confidence, host) in enumerate(
        [("click Sure", 0.9, "a"), (MARKUP, 0.2, "a"), ("click Middling", 0.5, "b")]
    ):
        store.add(Capture(plain_png(shade), "agent", f"http://{host}.test/"), [prediction(words, confidence)])


def add_many(store, count):
    """They queue in the order of their ids."""
    records = [prediction(f"click Item {number}", number / 1000) for number in range(1, count + 1)]
    store.add(Capture(plain_png(), "agent", "http://many.test/"), records)


@contextmanager
def command(port=0):
    arguments = [SIC, "review", "--no-open", "--port", str(port)]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().split()[-1]
        finally:
            process.kill()


@pytest.fixture
def address(store):
    """The command's own server in a thread, which starts far sooner than the command."""
    with ReviewServer(store, TOKEN) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/#{TOKEN}"
        server.shutdown()


@pytest.fixture(scope="module")
def context(browser):
    """One for all the tests. The page stores nothing outside its tab."""
    with browser.new_context(viewport={"width": 1000, "height": 600}) as shared:
        # With the date stopped, typing never pauses, however slowly the keys arrive.
        shared.add_init_script("window.now = 0; Date.now = () => now")
        yield shared


@pytest.fixture
def page(context):
    errors = []
    tab = context.new_page()
    tab.on("pageerror", lambda error: errors.append(error))
    yield tab
    for each in context.pages:
        each.close()
    assert not errors


@pytest.fixture
def review(store, address, page):
    add_three(store)
    page.goto(address)
    shows(page, MARKUP)
    return page


def shows(page, words):
    expect(page.get_by_label("Instruction")).to_have_value(words)
    expect(page.locator("main")).to_have_attribute("aria-busy", "false")
    expect(page.locator("#screenshot")).to_be_visible()


def says(page, title):
    expect(page.get_by_role("heading", name=title)).to_be_visible()


def press(page, keys, until=None):
    for key in keys.split():
        page.keyboard.press(key)
    if until:
        expect(page.get_by_role("status")).to_contain_text(until)


def stored_by_id(store):
    with store.database.reading() as session:
        return {record.id: record for record in session.exec(select(Record))}


def states(home):
    return {record.id: (record.status, record.bbox) for record in stored(home)}


def words(home):
    return {record.id: record.instruction for record in stored(home)}


def test_judging_from_the_keyboard_least_certain_first(review, home):
    expect(review.locator("#progress")).to_have_text("1 of 3")
    press(review, "c a r", "#1 rejected")
    says(review, "End of the queue")
    press(review, "c d")  # there is nothing here to judge again
    assert states(home) == {2: ("confirmed", BOX), 3: ("corrected", None), 1: ("rejected", BOX)}
    press(review, "u u u", "#2 restored")
    assert states(home) == UNTOUCHED


def test_redrawing_and_rewording(review, home):
    press(review, "b ArrowRight Control+ArrowDown Shift+ArrowRight Enter", "#2 corrected")
    shows(review, "click Middling")
    corner = review.locator("#screenshot").bounding_box()
    review.mouse.move(corner["x"] + 100, corner["y"] + 50)
    review.mouse.down()
    review.mouse.move(corner["x"] + 150, corner["y"] + 80)
    review.mouse.up()
    press(review, "", "#3 corrected")
    press(review, "w")
    review.keyboard.type("type hunter2 into Code")
    press(review, "Enter", "#1 corrected")
    shows(review, "type {value} into Code")
    press(review, "c u", "#1 restored")
    assert states(home)[1] == ("corrected", BOX)
    assert states(home)[2] == ("corrected", (14, 50, 68, 70))
    assert states(home)[3][1] == pytest.approx((100, 50, 150, 80), abs=1)
    assert words(home)[1] == "type {value} into Code"


def test_deleting_takes_the_screenshot_and_undo_brings_back_every_column(review, home):
    before = {record.id: record.model_dump() for record in stored(home)}
    press(review, "d", "#2 deleted")
    assert plain_png(1) not in stored_images(home)
    press(review, "u", "#2 restored")
    shows(review, MARKUP)
    assert {record.id: record.model_dump() for record in stored(home)} == before
    assert plain_png(1) in stored_images(home)


def test_text_gives_no_verdicts(review, home):
    review.get_by_label("Status").focus()
    review.keyboard.type("corrected")
    says(review, "No record fits these filters")
    expect(review.get_by_label("Status")).to_be_focused()
    press(review, "Enter")
    review.get_by_label("Status").select_option("predicted")
    shows(review, MARKUP)
    review.keyboard.type("Click the red card")  # W was forgotten
    expect(review.get_by_text("looks like text")).to_be_visible()
    review.evaluate("now += 2000")
    press(review, "u", "Nothing to undo")
    assert states(home) == UNTOUCHED


def test_words_typed_while_a_save_waits_go_to_the_record_on_show(review, store, home):
    with store.database.writing():
        press(review, "c w")
        review.keyboard.type("click the red card")
        press(review, "Enter")
    press(review, "", "#3 corrected")
    assert states(home) == {2: ("confirmed", BOX), 3: ("corrected", BOX), 1: ("predicted", BOX)}
    assert words(home)[3] == "click the red card"


def test_keys_wait_for_nothing_while_undo_fetches_another_record(review, store, home):
    press(review, "c", "#2 confirmed")
    with store.database.writing():
        press(review, "u d w")
        review.keyboard.type("red")
    press(review, "", "#2 restored")
    review.keyboard.type("card")
    press(review, "Escape u", "Nothing to undo")
    assert states(home) == UNTOUCHED


def test_a_held_key_or_a_double_click_acts_once(review, home):
    for _ in range(5):
        review.keyboard.down("d")
    review.keyboard.up("d")
    review.get_by_role("button", name="Delete").dblclick()
    press(review, "Enter Space", "#3 deleted")
    press(review, "c", "#1 confirmed")
    assert states(home) == {1: ("confirmed", BOX)}


def test_undo_has_no_limit(store, home):
    add_many(store, 101)
    desk = Desk(store)
    for id_ in range(1, 102):
        desk.change(Change(id=id_, action="delete"))
    while desk.undo():
        pass
    assert len(stored(home)) == 101


def test_a_verdict_keeps_edited_words_and_a_moved_box(review, home):
    field, confirm = review.get_by_label("Instruction"), review.get_by_role("button", name="Confirm")
    field.fill("click Both")
    review.get_by_role("button", name="Redraw").click()
    press(review, "ArrowRight j k")
    shows(review, "click Both")
    confirm.click()
    press(review, "", "#2 corrected")
    field.fill(" ")
    confirm.click()
    press(review, "", "The instruction is blank")
    field.fill("click Missing")
    review.get_by_role("button", name="Absent").click()
    press(review, "b ArrowDown c", "#1 corrected")
    assert states(home) == {
        2: ("corrected", (14, 10, 64, 30)),
        3: ("corrected", None),
        1: ("corrected", (10, 14, 60, 34)),
    }
    assert words(home) == {2: "click Both", 3: "click Missing", 1: "click Sure"}


def test_escape_drops_an_edit(review, home):
    press(review, "w x Escape b ArrowRight Escape c", "#2 confirmed")
    assert (states(home)[2], words(home)[2]) == (("confirmed", BOX), MARKUP)


def test_undo_keeps_the_whole_queue_after_a_reload_or_a_filter(store, address, page):
    add_many(store, 420)
    page.goto(address)
    shows(page, "click Item 1")
    for number in (50, 120):
        page.locator("#records").get_by_text(f"click Item {number}").click()
        shows(page, f"click Item {number}")
    press(page, "c r", "#121 rejected")
    page.reload()
    expect(page.locator("#progress")).to_have_text("1 of 418")
    press(page, "u", "#121 restored")
    expect(page.locator("#progress")).to_have_text("120 of 419")
    press(page, "k")
    shows(page, "click Item 119")
    page.get_by_label("Status").select_option("rejected")
    says(page, "No record fits these filters")
    press(page, "u", "#120 restored, outside these filters")
    page.get_by_role("button", name="Show all 420 records").click()
    expect(page.locator("#progress")).to_have_text("1 of 420")


def test_records_deleted_elsewhere_neither_jam_nor_return(review, store, home):
    press(review, "c c", "#3 confirmed")
    store.delete(Record.id != 2)
    press(review, "c", "#1 not saved")
    expect(review.get_by_role("alert")).to_contain_text("#1 was not saved. It was deleted elsewhere.")
    press(review, "u", "#3 cannot be undone. It has since been deleted.")
    press(review, "u", "#2 restored")
    expect(review.locator("#progress")).to_have_text("1 of 1")
    assert states(home) == {2: ("predicted", BOX)}


def test_a_tab_undoes_and_overwrites_nothing_of_another(review, home):
    with review.expect_popup() as opened:  # like a duplicated tab, it starts with a copy of the storage
        review.evaluate("void open(location.href + '?status=')")
    other = opened.value
    shows(other, MARKUP)
    press(review, "c", "#2 confirmed")
    press(other, "u", "Nothing to undo")
    press(other, "d", "#2 not saved")
    other.get_by_role("button", name="Show it").click()
    shows(other, MARKUP)
    press(other, "r", "#2 rejected")
    press(review, "u", "#2 cannot be undone. It has since been changed elsewhere.")
    assert states(home)[2] == ("rejected", BOX)


def test_a_stopped_command_is_named_and_the_work_goes_on_once_it_runs(store, page, home):
    add_three(store)
    port = free_port()
    with command(port) as address:
        page.goto(address)
        shows(page, MARKUP)
        page.wait_for_load_state("networkidle")
    page.get_by_label("Instruction").fill("click Kept")
    press(page, "Enter", "Not saved: #2")
    says(page, "sic review has stopped")
    expect(page.locator("#notice")).to_contain_text(f"sic review --port {port}")
    expect(page.locator("#card")).to_be_hidden()
    with command(port):
        page.get_by_role("button", name="Try again").click()
        shows(page, "click Kept")
        press(page, "c", "#2 corrected")
    assert words(home)[2] == "click Kept"


def test_words_never_lie_over_the_picture_of_another_record(store, address, page):
    add_three(store)
    held = []
    page.route(f"**/screenshot/{stored_by_id(store)[3].screenshot}", lambda route: held.append(route))
    page.goto(address)
    shows(page, MARKUP)
    press(page, "j")
    expect(page.get_by_text("Loading the screenshot")).to_be_visible()
    expect(page.locator("#screenshot")).to_have_count(0)


def test_the_right_address_works_after_a_wrong_token(store, address, page):
    add_three(store)
    page.goto(address.replace(TOKEN, "wröng%"))
    says(page, "The token is missing or wrong")
    page.goto(address)
    shows(page, MARKUP)
    assert TOKEN not in page.url


def test_an_empty_database_and_a_fresh_harvest_give_the_next_step(store, address, page):
    page.goto(address)
    says(page, "There are no records yet")
    expect(page.locator("#notice")).to_contain_text("sic harvest")
    store.add(Capture(plain_png(), "harvest", "http://a.test/"), [known("click Save", BOX, None, Status.HARVESTED)])
    page.get_by_role("button", name="Look again").click()
    says(page, "No predictions are waiting")
    page.get_by_role("button", name="Show all 1 record").click()
    shows(page, "click Save")


def test_no_box_is_called_absent_unless_several_fit(store, address, page, home):
    records = [prediction("click Gone", 0.1, None, "absent"), prediction("click Edit", 0.2, None, "ambiguous")]
    store.add(Capture(plain_png(), "agent"), records)
    page.goto(address)
    shows(page, "click Gone")
    expect(page.locator("#details")).to_contain_text("absent")
    press(page, "c", "#1 confirmed")
    press(page, "c", "no box to confirm")
    assert states(home) == {1: ("confirmed", None), 2: ("predicted", None)}
    press(page, "a", "#2 corrected")


def test_filters_reach_every_record_and_outlast_a_reload(review, store):
    expect(review.locator("#distribution tr")).to_have_text(["button3100.00"])
    expect(review.get_by_label("Status").locator("option")).to_have_text(["all", *Status])
    for shade, origin, url, name in [
        (4, "harvest", "file:///saved/my%20cart.html", "Cart"),
        (5, "harvest", "file:///saved/home.html", "Home"),
        (6, "import", None, "Imported"),
        (7, "server", None, "Unplaced"),
    ]:
        store.add(Capture(plain_png(shade), origin, url), [known(name, BOX, None, Status.HARVESTED)])
    review.get_by_label("Status").select_option("all")
    listed = review.locator("#records li")
    for site, expected in {
        "saved pages": ["1.00 Cart", "1.00 Home"],
        "imports": ["1.00 Imported"],
        "none": ["1.00 Unplaced"],
        "b.test": ["0.50 click Middling"],
        "saved/my cart.html": ["1.00 Cart"],
    }.items():
        review.get_by_label("Site").select_option(label=site)
        expect(listed).to_have_text(expected)
    review.get_by_label("Category").select_option(label="none")
    review.reload()
    expect(listed).to_have_text(["1.00 Cart"])
    expect(review.locator("#filters option:checked")).to_have_text(["saved/my cart.html", "all", "none"])


def test_the_grid_confirms_the_ticked_crops_as_one_step(store, address, page, home):
    add_many(store, 29)
    store.add(Capture(plain_png(), "agent"), [prediction("click Gone", 0, None, "absent")])
    page.goto(address)
    shows(page, "click Gone")
    page.set_viewport_size({"width": 1200, "height": 800})
    press(page, "g")
    page.get_by_role("checkbox", name="click Item 3", exact=True).uncheck()
    count = page.locator("#grid li").count()
    expect(page.locator("#grid canvas").last).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name=f"Confirm {count - 2}").dblclick()
    press(page, "", f"{count - 2} records confirmed")
    expect(page.locator("#progress")).to_contain_text(f"{count + 1}–")
    confirmed = {id_ for id_, (status, _) in states(home).items() if status == "confirmed"}
    assert confirmed == set(range(1, count)) - {3}
    press(page, "u", f"{count - 2} records restored")
    assert {status for status, _ in states(home).values()} == {"predicted"}
    expect(page.get_by_role("checkbox", name="click Item 4", exact=True)).to_be_checked()
    expect(page.get_by_role("checkbox", name="click Item 3", exact=True)).not_to_be_checked()
    page.locator("#grid li", has_text="click Item 3").get_by_role("button", name="Open").click()
    shows(page, "click Item 3")


def test_a_narrow_window_shows_the_whole_picture(store, address, page):
    url = f"http://{'long.' * 20}test/{'path' * 50}"
    store.add(Capture(plain_png(size=(1280, 720)), "agent", url), [prediction("click " + "W" * 200, 0.5)])
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(address)
    expect(page.locator("#screenshot")).to_be_in_viewport(ratio=1)
    assert page.locator("#screenshot").bounding_box()["width"] > 300
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    press(page, "g")
    expect(page.locator("#grid canvas")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_nothing_is_served_without_the_token(review, home):
    digest = stored(home)[0].screenshot
    for path in ("summary", f"screenshot/{digest}", "desk.py"):
        assert review.request.get(review.url + path).status == 401
    deletion = {"tab": "", "changes": [{"id": 1, "action": "delete"}]}
    assert review.request.post(review.url + "change", data=deletion).status == 401


@pytest.fixture
def postgres(home, monkeypatch):
    user = "postgres" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        port = free_port()

        def run(program, *arguments):
            line = [POSTGRES.with_name(program), "-D", f"{folder}/data", *arguments]
            subprocess.run(line, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "-U", "sic", "-A", "trust", "-E", "UTF8", "--no-sync")
        run("pg_ctl", "-o", f"-p {port} -k {folder} -h 127.0.0.1", "-l", f"{folder}/log", "start")
        try:
            monkeypatch.setenv("SIC_DATABASE", f"postgresql://sic@127.0.0.1:{port}/postgres")
            opened = Store(Settings.load())
            yield opened
            opened.database.close()
        finally:
            run("pg_ctl", "-m", "immediate", "stop")


@pytest.mark.skipif(not POSTGRES, reason="needs Debian's postgresql")
def test_review_on_postgresql(postgres, page):
    add_three(postgres)
    postgres.add(Capture(plain_png(9), "import"), [known("click Imported", BOX, None, Status.IMPORTED)])
    before = {id_: record.model_dump() for id_, record in stored_by_id(postgres).items()}
    with command() as address:
        page.goto(address)
        shows(page, MARKUP)
        press(page, "d b ArrowRight c g", "#3 corrected")
        page.get_by_role("button", name="Confirm 1").click()
        says(page, "End of the queue")
        press(page, "g", "#1 confirmed")
        statuses = {id_: record.status for id_, record in stored_by_id(postgres).items()}
        assert statuses == {1: "confirmed", 3: "corrected", 4: "imported"}
        page.reload()
        says(page, "No predictions are waiting")
        press(page, "u u u", "#2 restored")
        shows(page, MARKUP)
        expect(page.locator("#progress")).to_have_text("1 of 3")
        page.get_by_label("Status").select_option("all")
        page.get_by_label("Site").select_option(label="imports")
        page.get_by_label("Category").select_option(label="none")
        expect(page.locator("#records li")).to_have_text(["1.00 click Imported"])
    assert {id_: record.model_dump() for id_, record in stored_by_id(postgres).items()} == before
    with postgres.database.reading() as session:
        assert plain_png(1) in session.exec(select(Screenshot.data)).all()
