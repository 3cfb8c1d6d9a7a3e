"""`sic mcp`, through the SDK's own client."""

import asyncio
import base64
import os
from concurrent.futures import ThreadPoolExecutor

from mcp import Client, StdioServerParameters
from support import SIC, sic

SECRET = "correct-horse-42"
SHOP = """<h1>Shop</h1><label>Password <input type=password id=p></label> <label>Resume <input type=file></label>
<button onclick='o.textContent = `Welcome ${p.value}`'>Log in</button><p id=o></p>
<table><thead><tr><th>Name<th>Price<tbody><tr><td>Kettle<td>40</table>"""
ENVIRONMENT = {"SIC_SECRET_PASSWORD": SECRET}


def replies(folder, *calls):
    async def talk():
        server = StdioServerParameters(command=SIC, args=["mcp", "--folder", str(folder)], env=os.environ | ENVIRONMENT)
        async with Client(server) as client:
            return [await client.call_tool(name, arguments) for name, arguments in calls]

    # Playwright's sync API may have an event loop running in this thread.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, talk()).result()


def test_a_session_keeps_its_secret_and_is_saved_as_a_test_that_replays(site, tmp_path, grounder):
    *said, picture = replies(
        tmp_path,
        ("do", {"steps": f"open {site.add(SHOP)}\ntype {{password}} into Password\nclick Log in"}),
        ("expect", {"claim": '"Welcome" is visible'}),
        ("do", {"steps": "click Log out"}),
        ("read", {"phrase": "the Password field"}),
        ("table", {}),
        ("elements", {}),
        ("save", {"file": "login.txt"}),
        ("screenshot", {}),
    )
    done, held, failed, read, table, elements, saved = (reply.content[0].text for reply in said)
    assert [reply.is_error for reply in said] == [False, False, True, False, False, False, False]
    assert (done[:5], held, read, table) == ("Done.", "It holds.", "•••", '{"Name": "Kettle", "Price": "40"}')
    assert '"Log in"' in failed and 'button "Log in"' in elements and "4 steps" in saved
    seen = grounder.screen(base64.b64decode(picture.content[0].data)).elements
    assert any("Kettle" in e.text for e in seen) and not any("horse" in e.text for e in seen)
    assert sic("run", "login.txt", cwd=tmp_path, env=os.environ | ENVIRONMENT).returncode == 0


def test_it_keeps_to_its_folder_and_opens_no_file(site, tmp_path):
    (folder := tmp_path / "project").mkdir()
    for path in (tmp_path / "outside.txt", folder / "cv.txt"):
        path.write_text("Ada")
    (folder / "link.txt").symlink_to(tmp_path / "outside.txt")
    steps = [
        f"open {(folder / 'cv.txt').as_uri()}",
        f"open {site.add(SHOP)}",
        "upload ../outside.txt",
        "upload link.txt",
        "upload cv.txt",
    ]
    saves = [("save", {"file": name}) for name in ("../test_up.py", "cv.txt", "test_cv.py")]
    said = replies(folder, *(("do", {"steps": step}) for step in steps), *saves)
    assert [reply.is_error for reply in said] == [True, False, True, True, False, True, True, False]
    assert "sic.do('upload cv.txt')" in (folder / "test_cv.py").read_text()
