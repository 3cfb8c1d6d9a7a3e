"""The Django admin example, many times over, beside the same test written with locators.

python benchmarks/django_scenario.py [RUNS]
"""

import sys

import numpy as np
from common import reported, seconds
from playwright.sync_api import expect, sync_playwright
from support import ROOT, django_admin

from sic.agent import StepError
from sic.agent.runners.scenarios import read_scenarios
from sic.recorder.harvest.chromium import launch

PASSWORD = "correct-horse-42"
(SCENARIO,) = read_scenarios(ROOT / "examples/django_admin/products.txt")


def with_sentences(page, url):
    with reported(page, {"password": PASSWORD}, base_url=url) as agent:
        for line in SCENARIO.steps:
            agent.do(line.sentence)


def with_locators(page, url):
    rows, save = page.locator("#result_list tbody tr"), page.get_by_role("button", name="Save", exact=True)
    page.goto(f"{url}/admin/")
    page.get_by_label("Username").fill("maria")
    page.get_by_label("Password").first.fill(PASSWORD)
    page.get_by_role("button", name="Log in").click()
    expect(page.get_by_text("Site administration")).to_be_visible()
    page.locator(".model-product .addlink").click()
    page.get_by_label("Name").fill("Copper kettle")
    page.get_by_label("Price").fill("118.40")
    page.get_by_label("Department").select_option("Kitchen")
    page.get_by_label("In stock").check()
    page.get_by_label("Notes").fill("Keep dry")
    save.click()
    expect(page.get_by_text("was added successfully")).to_be_visible()
    expect(rows.filter(has_text="Copper kettle")).to_contain_text("118.40")
    page.locator("#searchbar").fill("kettle")
    page.get_by_role("button", name="Search").click()
    expect(rows).to_have_count(1)
    page.goto(f"{url}/admin/shop/product/")
    page.get_by_role("link", name="Kitchen").click()
    expect(rows).to_have_count(2)
    page.get_by_role("link", name="Copper kettle").click()
    expect(page.get_by_label("In stock")).to_be_checked()
    page.get_by_label("Price").fill("99.95")
    save.click()
    expect(rows.filter(has_text="Copper kettle")).to_contain_text("99.95")
    page.get_by_role("link", name="Teapot").click()
    page.locator("a.deletelink").click()
    page.locator("input[type=submit]").click()
    expect(page.get_by_text("was deleted successfully")).to_be_visible()
    expect(rows).to_have_count(1)


def main(runs):
    times = {with_sentences: [], with_locators: []}
    with sync_playwright() as playwright:
        browser = launch(playwright)
        for test in [with_locators, with_sentences] * runs:
            with django_admin() as url, browser.new_page() as page:
                try:
                    times[test].append(seconds(test, page, url))
                except StepError as error:
                    print(error, flush=True)
    ours, theirs = (np.median(measured) for measured in times.values())
    print(f"{len(times[with_sentences])} of {runs} runs of {len(SCENARIO.steps)} steps passed")
    print(f"{ours:.1f} s against {theirs:.1f} s with locators: {ours / theirs:.2f} times as long")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10)
