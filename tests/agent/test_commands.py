import json
import subprocess
import sys

import pytest
from support import DEMO_PAGE, sic

from sic.grounding.boxes import holds


@pytest.fixture
def picture(demo, tmp_path):
    (tmp_path / "demo.png").write_bytes(demo[0])
    return tmp_path / "demo.png"


def test_ground_needs_neither_torch_nor_a_network(picture, demo, tmp_path):
    guarded = """import sys
def guard(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo") or (event == "import" and arguments[0] == "torch"):
        sys.exit(f"forbidden: {event}")
sys.addaudithook(guard)
from sic.agent.cli import main
main()"""
    command = [
        sys.executable,
        "-c",
        guarded,
        "ground",
        picture,
        "click Send request",
        "--json",
        "--draw",
        tmp_path / "box.png",
    ]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert holds(demo[1]["form button"], json.loads(done.stdout)["point"])
    assert (tmp_path / "box.png").is_file()


def test_ground_exit_codes(picture):
    absent, not_an_image = sic("ground", picture, "click Download invoice"), sic("ground", DEMO_PAGE, "click")
    assert (absent.returncode, absent.stdout.splitlines()[0]) == (1, "Not found: absent.")
    assert (not_an_image.returncode, not_an_image.stderr) == (2, "sic: The image is not a PNG, JPEG or WebP file.\n")


def test_eval_counts_hits_misses_and_refusals(picture, demo, tmp_path):
    rows = [
        ("click Send request", demo[1]["form button"], "button", "label"),
        ("click the Email field <b>", demo[1]["#name"], "text_field", "label"),
        ("click Download invoice", None, "button", "absent"),
        ("click Export to PDF", demo[1]["#name"], "button", "label"),
    ]
    labels = tmp_path / "labels.jsonl"
    labels.write_text(
        "".join(
            json.dumps(dict(zip(("instruction", "bbox", "category", "kind"), row, strict=True), image="demo.png"))
            + "\n"
            for row in rows
        )
    )
    figures = json.loads(sic("eval", labels, "--json", "--misses", tmp_path / "misses.html").stdout)["direct"]
    assert [figures["overall"][name] for name in ("CPV", "refused", "wrong")] == pytest.approx([1 / 3, 1, 1 / 4])
    assert figures["categories"]["button"]["CPV"] == 0.5
    assert "Email field &lt;b&gt;" in (tmp_path / "misses.html").read_text()
    assert "CPV ocr" in sic("eval", labels, "--method", "ocr", "--method", "direct").stdout
