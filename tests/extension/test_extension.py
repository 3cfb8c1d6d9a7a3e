"""The real extension in Chromium, against the real server. The side panel is opened as a tab."""

import signal

import pytest
from extension.pages import LOGIN, TWINS, newest
from playwright.sync_api import expect
from support import TOKEN, Panel, free_port, sic_server, stored, stored_images


def test_a_sentence_changes_the_page_with_trusted_input(panel, site, server):
    tab = panel.open(site.add(LOGIN + "<script>addEventListener('click', e => document.title = e.isTrusted)</script>"))
    panel.do(
        "type ann into Username and type hunter2 into Password, choose South from Region, tick Remember me and click Log in"
    )
    expect(tab.locator("#out")).to_have_text("Hello ann 7 true South")
    expect(panel.page.locator(".passed")).to_have_count(5)
    assert (tab.title(), newest(server).origin) == ("true", "extension")
    assert "hunter2" not in panel.page.inner_text("main")


def test_preview_marks_every_target_without_acting_and_marks_are_in_no_screenshot(panel, site, server):
    tab = panel.open(site.add(TWINS))
    for count, sentence in enumerate(["click Publish", "click the first Edit button and click the Publish button"]):
        panel.do(sentence, key="Shift+Enter")
        expect(panel.page.locator(".previewed")).to_have_count(1 + count * 2)
    expect(tab.locator("sic-marks b")).to_have_text(["1", "2"])
    records = [record for record in stored(server.home) if record.url == tab.url]
    # The browser's debugging bar may shorten the window between the two.
    assert (len({r.screenshot for r in records}), {r.status for r in records}, tab.evaluate("clicks")) == (
        len({r.viewport_height for r in records}),
        {"predicted"},
        [],
    )
    panel.button("Right").nth(1).click()
    expect(panel.page.get_by_text("Confirmed")).to_be_visible()
    assert newest(server).status == "confirmed"


def test_the_panel_asks_for_secrets_and_files_and_the_server_lends_none(playwright, site, tmp_path):
    (tmp_path / "cv.txt").write_text("the tester's")
    with (
        sic_server(tmp_path / "home", SIC_SECRET_PASSWORD="the server's") as served,
        Panel.launched(playwright) as panel,
    ):
        panel.pair(served.url, TOKEN)
        expect(panel.status).to_have_text("Connected")
        tab = panel.open(site.add(LOGIN + "<label>Resume <input type=file id=f></label>"))
        panel.do(f'type {{password}} into Password and upload "{__file__}" to Resume')
        panel.page.get_by_label("The secret {password}").fill("hunter2")
        panel.button("Continue").click()
        panel.page.get_by_label("The file").set_input_files(tmp_path / "cv.txt")
        panel.button("Continue").click()
        expect(panel.page.locator(".passed")).to_have_count(2)
        assert tab.evaluate("async () => [p.value, await f.files[0].text()]") == ["hunter2", "the tester's"]


def test_a_frozen_server_gives_the_page_back_and_is_reported(panel, site, server, tmp_path):
    with sic_server(tmp_path) as served:
        try:
            panel.pair(served.url, TOKEN)
            expect(panel.status).to_have_text("Connected")
            tab = panel.open(site.add(TWINS))
            panel.button("Teach").click()
            expect(panel.page.locator("#lesson input")).to_have_count(1)
            served.process.send_signal(signal.SIGSTOP)
            panel.button("Stop teaching").click()
            expect(panel.status).to_contain_text("does not answer")
            expect(panel.button("Teach")).to_be_visible()
            tab.click("#c")
            assert tab.evaluate("clicks") == ["c"]
        finally:
            panel.pair(server.url, TOKEN)


def test_harvest_labels_every_control(panel, site, server):
    before = len(stored_images(server.home))
    panel.open(site.add(LOGIN))
    panel.button("Harvest").click()
    expect(panel.page.locator("#teach-note")).to_contain_text("Labelled 5 controls")
    assert (newest(server).status, len(stored_images(server.home)) >= before) == ("harvested", True)


def test_zoom_scrolling_frames_and_a_change_of_origin(panel, site):
    inner = site.add("<label><input type=checkbox id=k> Gift wrap</label>")
    second = site.add(f"<div style=height:900px></div><iframe src={inner}></iframe>", host="localhost", delay=0.3)
    tab = panel.open(site.add(f"<a href={second}>Checkout</a>"))
    panel.page.evaluate("import('./tab.js').then(async tabs => chrome.tabs.setZoom(await tabs.currentTab(), 1.5))")
    panel.do("click Checkout and check Gift wrap")
    expect(tab.frame_locator("iframe").locator("#k")).to_be_checked()
    panel.page.evaluate("import('./tab.js').then(async tabs => chrome.tabs.setZoom(await tabs.currentTab(), 0))")
    tab.go_back()
    panel.page.evaluate("import('./tab.js').then(async tabs => chrome.tabs.setZoom(await tabs.currentTab(), 0))")


def test_ten_quick_steps_stay_in_their_tab_without_the_worker(panel, site):
    url = site.add("<button onclick='document.title += 1'>Add one</button>")
    tab = panel.open(url)
    devtools = tab.context.new_cdp_session(tab)
    devtools.send("ServiceWorker.enable")
    devtools.send("ServiceWorker.stopAllWorkers")
    for _ in range(10):
        panel.do("click Add one")
    expect(panel.page.locator(".passed").first).to_be_visible()
    other = panel.open(url)
    expect(panel.page.locator(".passed")).to_have_count(10)
    assert (tab.title(), other.title()) == ("1" * 10, "")


def test_stop_dialogs_and_markup(panel, site):
    tab = panel.open(site.add("<button onclick='document.title = confirm(`<i>Sure?`)'>Delete</button>"))
    tab.on("dialog", lambda _: None)
    panel.do("wait 20 seconds and click Delete")
    panel.button("Stop").click()
    expect(panel.page.get_by_text("Stopped.")).to_be_visible()
    panel.do("click Delete and click Delete")
    expect(panel.page.get_by_text('A browser dialog is open: "<i>Sure?"')).to_be_visible()
    panel.do("accept the dialog")
    expect(tab).to_have_title("true")


def test_it_says_what_to_do(panel, server, site, tmp_path):
    tab = panel.open("chrome://version")
    panel.do("click Save")
    expect(panel.page.get_by_text("Switch to an ordinary web page")).to_be_visible()
    try:
        panel.pair(server.url, "wrong")
        expect(panel.status).to_contain_text("Wrong token")
        port = free_port()
        panel.pair(f"ws://127.0.0.1:{port}", TOKEN)
        expect(panel.status).to_contain_text("sic serve")
        with sic_server(tmp_path, port=port):
            expect(panel.status).to_have_text("Connected")
            tab.goto(site.add(TWINS))
            panel.do("click Publish")
            expect(panel.page.locator(".passed")).to_have_count(1)
        expect(panel.status).to_contain_text("No server")
    finally:
        panel.pair(server.url, TOKEN)


def test_a_page_that_forbids_eval_and_going_back_to_it(panel, site):
    policy = (
        "<meta http-equiv=Content-Security-Policy content=\"script-src 'none'; require-trusted-types-for 'script'\">"
    )
    tab = panel.open(
        site.add(f"<a href={site.add(TWINS)}>Checkout</a><p><label><input type=checkbox> Gift wrap</label>")
    )
    tab.evaluate("policy => document.head.insertAdjacentHTML('beforeend', policy)", policy)
    panel.do("check Gift wrap, click Checkout, click Publish, go back and uncheck Gift wrap")
    expect(panel.page.locator(".passed")).to_have_count(5)
    expect(tab.get_by_role("checkbox")).not_to_be_checked()


@pytest.mark.parametrize(
    "options",
    [
        {"flags": ["--force-device-scale-factor=2"]},
        {"no_viewport": False, "viewport": {"width": 1280, "height": 720}},
        {"no_viewport": False, "viewport": {"width": 900, "height": 600}, "device_scale_factor": 2},
    ],
    ids=["retina", "emulated", "emulated retina"],
)
def test_screens_of_any_density(playwright, server, site, options):
    with Panel.launched(playwright, **options) as panel:
        panel.pair(server.url, TOKEN)
        expect(panel.status).to_have_text("Connected")
        tab = panel.open(site.add(f"{TWINS}<button id=d style='position:fixed;right:9px;bottom:70px'>Archive</button>"))
        panel.do("click Publish and click Archive")
        expect(panel.page.locator(".passed")).to_have_count(2)
        assert tab.evaluate("clicks") == ["c", "d"]
