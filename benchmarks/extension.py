"""From Enter in the side panel to the click on the page, beside the grounding alone.

python benchmarks/extension.py
"""

import numpy as np
from common import SCRATCH, seconds, spread
from playwright.sync_api import expect, sync_playwright
from support import DEMO_PAGE, TOKEN, Panel, Site, ask, sic_server

SENTENCE = "click Send request"
PAGES = {"a form": "", "ten times the elements": "<p>" + "<a href=#>Another page</a> of many " * 300}


def main():
    with (
        sic_server(SCRATCH / "a") as server,
        sic_server(SCRATCH / "b") as twin,
        twin.client() as client,
        Site() as site,
        sync_playwright() as playwright,
        Panel.launched(playwright) as panel,
    ):
        panel.pair(server.url, TOKEN)
        expect(panel.status).to_have_text("Connected")
        panel.page.evaluate("addEventListener('keydown', () => window.pressed = Date.now(), true)")
        tab = panel.open("about:blank")
        # A side panel is in view. A hidden tab would hold back its messages after each key.
        panel.page.evaluate("chrome.tabs.getCurrent().then(({id}) => chrome.windows.create({tabId: id}))")
        for name, more in PAGES.items():
            tab.goto(site.add(DEMO_PAGE.read_text() + more))
            whole, grounding = [], []
            tab.evaluate("addEventListener('click', () => window.clicked = Date.now())")
            for run in range(12):
                tab.fill("#name", f"A new screen {run}")
                tab.evaluate("window.clicked = 0; document.activeElement.blur()")
                # A second server has seen the same screens, and so has the same caches.
                grounding.append(
                    seconds(ask, client, type="ground", image=tab.screenshot(), instruction=SENTENCE, record=False)
                )
                panel.do(SENTENCE)
                tab.wait_for_timeout(1000)
                whole.append(
                    (tab.wait_for_function("window.clicked").json_value() - panel.page.evaluate("pressed")) / 1000
                )
            print(
                f"{name}: {spread(whole)}; {np.median(np.subtract(whole, grounding)) * 1000:.0f} ms more than grounding"
            )


if __name__ == "__main__":
    main()
