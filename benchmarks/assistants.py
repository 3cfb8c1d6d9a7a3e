"""How much `sic mcp` and `@playwright/mcp` say to an assistant, for the Django example.

The other server is asked for one snapshot of each page, which is the least that an assistant needs to name an element.
python benchmarks/assistants.py
"""

import asyncio
import os
import shutil
import subprocess
import time

from common import SCRATCH
from django_scenario import PASSWORD, SCENARIO
from mcp import Client, StdioServerParameters
from support import SIC, django_admin

from sic.recorder.harvest.chromium import chosen_chromium

PEER = "@playwright/mcp@0.0.88"
SNAPSHOT = ("browser_snapshot", {})


def peers_calls(url):
    def click(target):
        return [("browser_click", {"target": target}), SNAPSHOT]

    def fill(target, text):
        return [("browser_type", {"target": target, "text": text})]

    def go(path):
        return [("browser_navigate", {"url": url + path}), SNAPSHOT]

    return [
        *go("/admin/"), *fill("#id_username", "maria"), *fill("#id_password", PASSWORD), *click("[type=submit]"),
        *click(".model-product .addlink"), *fill("#id_name", "Copper kettle"), *fill("#id_price", "118.40"),
        ("browser_select_option", {"target": "#id_department", "values": ["Kitchen"]}), click("#id_in_stock")[0],
        *fill("#id_notes", "Keep dry"), *click("[name=_save]"), *fill("#searchbar", "kettle"),
        *click("#changelist-search [type=submit]"), *go("/admin/shop/product/"), *click("a:text-is('Kitchen')"),
        *click("#result_list a:text-is('Copper kettle')"), *fill("#id_price", "99.95"), *click("[name=_save]"),
        *click("a:text-is('Teapot')"), *click("a.deletelink"), *click("input[type=submit]"),
    ]  # fmt: skip


async def characters(command, calls):
    """Of each reply, and the seconds that all of them took."""
    environment = os.environ | {"SIC_SECRET_PASSWORD": PASSWORD}
    async with Client(
        StdioServerParameters(command=command[0], args=command[1:], env=environment, cwd=SCRATCH)
    ) as client:
        start = time.perf_counter()
        replies = [await client.call_tool(*call) for call in calls]
        took = time.perf_counter() - start
    assert not any(reply.is_error for reply in replies), [reply.content for reply in replies if reply.is_error]
    return [sum(len(part.text) for part in reply.content) for reply in replies], took


def main():
    subprocess.run(
        [shutil.which("npm"), "install", "--silent", "--no-package-lock", "--prefix", SCRATCH, PEER], check=True
    )
    peer = ["node", str(SCRATCH / "node_modules/@playwright/mcp/cli.js"), "--headless", "--isolated", "--no-sandbox"]
    with django_admin() as url:
        calls = [("do", {"steps": line.sentence}) for line in SCENARIO.steps]
        ours, our_seconds = asyncio.run(characters([SIC, "mcp", "--base-url", url], calls))
    with django_admin() as url:
        calls = peers_calls(url)
        theirs, their_seconds = asyncio.run(characters([*peer, "--executable-path", chosen_chromium()], calls))
    bare = sum(size for size, call in zip(theirs, calls, strict=True) if call != SNAPSHOT)
    print(f"sic mcp: {sum(ours)} characters in {our_seconds:.1f} s")
    print(f"{PEER}: {sum(theirs)} characters in {their_seconds:.1f} s, and {bare} without its snapshots")


if __name__ == "__main__":
    main()
