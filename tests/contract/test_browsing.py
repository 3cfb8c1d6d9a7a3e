"""Addresses, tabs, downloads and the browser's own dialogs."""

import pytest
from contract.checks import denied, refused

pytestmark = pytest.mark.usefixtures("own_tab")
DIALOGS = """<button onclick='document.title=confirm("Really?")'>Delete</button>
<button onclick='document.title=prompt("Name?")'>Rename</button>
<button onclick='alert("One"); alert("Two"); document.title="told"'>Tell</button>"""


def test_a_dialog_waits_for_the_next_step(on):
    agent = on(DIALOGS)
    agent.do("click Delete")
    agent.expect('"Really?" is visible')
    agent.expect('the dialog says "Really?"')
    denied(agent, '"Really?" is not visible')
    assert "dialog is open" in refused(agent, "click Rename")
    agent.do('accept the dialog. The title is "true"')
    agent.do('click Delete and dismiss the dialog. The title is "false"')
    agent.do('click Rename and accept the prompt with "Ada". The title is "Ada"')
    agent.do('click Tell, accept the dialog and accept the dialog. The title is "told"')
    assert "No dialog" in refused(agent, "accept the dialog")


def test_a_dialog_that_opens_late_or_while_a_page_loads(on, site):
    greeting = site.add("<script>alert('Welcome')</script><button id=go>Continue</button>")
    agent = on(
        f"""<button onclick='setTimeout(() => confirm("Leave?") && (location = "{greeting}"), 300)'>Next</button>"""
    )
    agent.do('click Next and accept the dialog. The dialog says "Welcome". Accept the dialog and click Continue')


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_an_alert_in_a_popup_can_be_answered(window, on, site, host):
    if window.backend.origin == "extension":
        pytest.skip("Chrome lets no debugger answer a dialog that opened before it attached")
    popup = site.add("<script>alert('From the popup')</script><h1>Report</h1>", host=host)
    agent = on(f"""<button onclick='window.open("{popup}")'>Open report</button>""")
    agent.do('click Open report, switch to the new tab and accept the dialog. "Report" is visible')


def test_an_alert_in_a_popup_hangs_nothing(on, own_tab, site):
    popup = site.add("<script>alert('From the popup')</script>")
    agent = on(
        f"""<button onclick='window.open("{popup}", "", "noopener")'>Open report</button><button id=go>Continue</button>"""
    )
    agent.do("click Open report, wait 0.5 seconds and click Continue")
    assert own_tab.evaluate("clicks")[-1] == "go"


def test_moving_between_pages_and_tabs(window, own_tab, site):
    second = site.add("<title>Second</title><button onclick='document.title=`Done`'>Continue</button>", delay=0.3)
    first = site.add(
        f"<title>First</title><a href={second}>Next page</a><p><a href={second} target=_blank>Open report</a>"
    )
    agent = window.backend.agent(own_tab, base_url=first, timeout=15_000)
    agent.do(f"open /{first.rpartition('/')[2]} and click Next page and click Continue and go back and reload")
    agent.do('The title is "First". Go forward. "Continue" is visible. Go back')
    assert "no page to go forward" in refused(agent, "go forward and go forward", 5000)
    agent.do('go back, click Open report and switch to the new tab and click Continue. The title is "Done"')
    agent.do('switch to the previous tab. The title is "First"')
    agent.do('switch to the new tab and close the tab. The title is "First"')
    assert "No new tab" in refused(agent, "switch to the new tab")


def test_waiting_for_a_download(on):
    agent = on("""<a id=a download=orders.csv href='data:text/csv,1,2'></a>
        <button onclick='setTimeout(() => a.click(), 300)'>Export</button>""")
    assert "Nothing was downloaded" in refused(agent, "wait for the download")
    agent.do("click Export and wait for the download")
    assert "orders.csv" in refused(agent, 'click Export and wait for "orders.pdf" to download', 1500)
    agent.do('"orders.csv" is downloaded')


def test_a_page_that_is_stuck_fails_the_step(on):
    agent = on(
        "<button onclick='setTimeout(() => { for (const end = Date.now() + 2500; Date.now() < end; ); }, 100)'>Work</button>"
    )
    agent.do("click Work and wait 0.3 seconds")
    assert "does not answer" in refused(agent, "click Work")


def test_going_back_at_once_waits_for_the_link(on, site):
    agent = on(f"<h1>Start</h1><a href={site.add('Elsewhere', delay=0.4)}>Next</a>")
    agent.do('click Next and go back. "Start" is visible')
