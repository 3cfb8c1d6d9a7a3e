"""Sentences beside the same test in Playwright's locators, on pages that are hard for one or the other.

python benchmarks/locators.py [RUNS]
"""

import sys

import numpy as np
from common import reported, seconds
from playwright.sync_api import expect, sync_playwright
from support import Site

from sic.recorder.harvest.chromium import launch

FORM = """<form onsubmit='event.preventDefault(); o.textContent = "Saved"'><p><label>Name <input></label><p><label>Email <input></label>
<p><label>Country <select><option>Chile<option>Peru</select></label><p><label><input type=checkbox> Newsletter</label>
<p><button>Save</button></form><p id=o>"""
FINISH = "<button onclick='o.textContent = `Saved`'>Finish</button><p id=o>"


def table(rows):
    cells = "".join(f"<tr><td>Order {n}<td>{'Paid' if n % 3 else 'Open'}<td>{n * 7}.50" for n in range(rows))
    return f"<table><thead><tr><th>Name<th>State<th>Total<tbody>{cells}</table>"


def fill_form(page):
    page.get_by_label("Name").fill("Ada")
    page.get_by_label("Email").fill("ada@example.com")
    page.get_by_label("Country").select_option("Peru")
    page.get_by_label("Newsletter").check()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved")).to_be_visible()


def finish(page):
    page.get_by_role("button", name="Finish").click()
    expect(page.get_by_text("Saved")).to_be_visible()


def check_rows(page):
    expect(page.get_by_text("Order 9001", exact=True)).to_be_visible()
    expect(page.locator("tr", has_text="Order 9002")).to_contain_text("Paid")
    expect(page.locator("tbody tr")).to_have_count(10_000)
    expect(page.get_by_text("Refunded")).to_be_hidden()


def doing(*sentences):
    return lambda agent: [agent.do(sentence) for sentence in sentences]


def cases(site):
    frames = "".join(f"<iframe src={site.add(f'Advert {n}')} height=60 width=150></iframe>" for n in range(20))
    finishing = doing("click Finish", '"Saved" is visible')
    return {
        "A bare form of six steps": (FORM, fill_form, doing(
            "type Ada into Name", "type ada@example.com into Email", "choose Peru from Country", "check Newsletter",
            "click Save", '"Saved" is visible')),
        "A button below 1,000 rows": (table(1000) + FINISH, finish, finishing),
        "A page with 20 frames": (frames + FINISH, finish, finishing),
        "Assertions on 10,000 rows": (table(10_000), check_rows, doing(
            '"Order 9001" is visible', 'the "Order 9002" row contains "Paid"', "the table has 10000 rows",
            '"Refunded" is not visible')),
        "Reading 1,000 rows": (table(1000), lambda page: page.locator("tbody td").all_inner_texts(), lambda agent: agent.table()),
    }  # fmt: skip


def main(runs):
    def in_sentences(page, test):
        with reported(page) as agent:
            test(agent)

    with sync_playwright() as playwright, Site() as site:
        browser = launch(playwright)
        for name, (html, locators, sentences) in cases(site).items():
            url, times = site.add(html), ([], [])
            for _ in range(runs):
                for own, test in zip(
                    times, (locators, lambda page, test=sentences: in_sentences(page, test)), strict=True
                ):
                    with browser.new_page() as page:
                        page.goto(url)
                        own.append(seconds(test, page))
            theirs, ours = map(np.median, times)
            print(
                f"{name}: {ours * 1000:.0f} ms against {theirs * 1000:.0f} ms, {ours / theirs:.1f} times as long",
                flush=True,
            )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 9)
