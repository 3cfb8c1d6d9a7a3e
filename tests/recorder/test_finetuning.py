import io
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image
from support import sic

from sic.grounding.boxes import holds
from sic.grounding.grounder import Grounder
from sic.grounding.language.instruction import Instruction
from sic.grounding.settings import Settings
from sic.recorder import finetuning
from sic.recorder.store.records import Capture, known
from sic.recorder.store.tables import Status

JARGON = "flick the wombat"


def shifted(demo, by):
    picture, file = Image.open(io.BytesIO(demo[0])), io.BytesIO()
    picture.crop((by, 0, *picture.size)).save(file, "png")
    x1, y1, x2, y2 = demo[1]["#terms"]
    return file.getvalue(), (x1 - by, y1, x2 - by, y2)


def finetune(out, steps):
    # It starts a Playwright of its own, and this thread has one already.
    with ThreadPoolExecutor() as thread:
        return thread.submit(finetuning.finetune, Settings.load(), out, steps, out.with_name("cache")).result()


@pytest.fixture
def corrected(store, demo, monkeypatch):
    """Five screens on which a team's own word means the terms checkbox."""
    monkeypatch.setattr(finetuning, "GENERAL_PAGES", range(2030, 2038))
    for image, box in (shifted(demo, by) for by in range(5)):
        store.add(Capture(image, "server"), [known(JARGON, box, "checkbox", Status.CORRECTED)])


def test_corrections_teach_a_bundle_the_teams_own_words(corrected, tmp_path, demo, grounder, monkeypatch):
    # Eight pages are too few to measure forgetting to a point or two.
    monkeypatch.setattr(finetuning, "MOST_FORGOTTEN", 0.15)
    verdict = finetune(tmp_path / "ours", 60)
    assert verdict.own == (0, 1)
    image, box = shifted(demo, 9)
    assert grounder.ground(image, Instruction.parse(JARGON)).target is None
    assert holds(
        box, Grounder(Settings(bundle=tmp_path / "ours")).ground(image, Instruction.parse(JARGON)).target.point
    )


def test_a_model_that_is_no_better_is_not_written(corrected, tmp_path):
    assert not finetune(tmp_path / "ours", 1).wins
    assert not (tmp_path / "ours").exists()


def test_a_gain_does_not_excuse_forgetting():
    assert finetuning.Verdict(own=(0.5, 0.9), general=(0.85, 0.845)).wins
    assert not finetuning.Verdict(own=(0.5, 0.9), general=(0.85, 0.8)).wins


def test_too_few_screens_are_refused(home, tmp_path):
    done = sic("finetune", "--out", tmp_path / "ours")
    assert (done.returncode, "there are 0" in done.stderr) == (2, True)
