"""Starts `sic serve`, sends it screenshots of a page, and clicks what comes back."""

import base64
import json
import os
import secrets
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright
from websockets.sync.client import connect

from sic.agent.reports import pages
from sic.grounding.language.instruction import Instruction
from sic.recorder.harvest.chromium import launch

INSTRUCTIONS = [
    "type john in the name field",
    "tick the box to accept the terms",
    "click Send request",
    "click Remove in the Runner bean row",
    "click Delete account",
]


def main(output: Path) -> None:
    token = secrets.token_urlsafe()
    environment = os.environ | {"SIC_HOME": str(output / "home"), "SIC_TOKEN": token}
    command = [str(Path(sys.executable).with_name("sic")), "serve", "--port", "0"]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            if not (listening := server.stdout.readline()):
                sys.exit("The server did not start.")
            show(listening.split()[-1], token, output / "boxes.png")
        finally:
            server.terminate()


def show(address: str, token: str, picture: Path) -> None:
    with connect(address, proxy=None) as socket, sync_playwright() as playwright:
        socket.send(json.dumps({"type": "hello", "token": token}))
        socket.recv()
        page = launch(playwright).new_page(viewport={"width": 1000, "height": 520})
        page.goto(Path(__file__).resolve().with_name("page.html").as_uri())
        first_screenshot, marks = page.screenshot(), []
        for number, instruction in enumerate(INSTRUCTIONS):
            image = base64.b64encode(page.screenshot()).decode()
            socket.send(json.dumps({"type": "ground", "id": number, "image": image, "instruction": instruction}))
            result = json.loads(socket.recv())
            if not result["found"]:
                print(f"{instruction}: {result['reason']}, record {result['record']}")
                continue
            print(f"{instruction}: {result['category']} at {result['point']}, record {result['record']}")
            marks.append((result["bbox"], pages.FOUND, instruction))
            page.mouse.click(*result["point"])
            page.keyboard.type(Instruction.parse(instruction).value or "")
        print("The page says:", page.inner_text("#outcome"))
    pages.draw(first_screenshot, marks).save(picture)
    print(f"The boxes are drawn in {picture}")


if __name__ == "__main__":
    main(Path(sys.argv[1] if sys.argv[1:] else "demo-output"))
