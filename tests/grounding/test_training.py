import json

import pytest
import torch
from support import DEMO_PAGE, sic

from sic.grounding.boxes import holds
from sic.grounding.grounder import Grounder
from sic.grounding.language.instruction import Instruction
from sic.grounding.settings import Settings
from sic.grounding.training import loop


def test_a_stopped_run_resumes_to_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)

    def trained(folder, stop_at=None):
        torch.manual_seed(0)
        model = torch.nn.Linear(16, 16)

        def losses_at(step, rng):
            if step == stop_at:
                raise KeyboardInterrupt
            return {"loss": model(torch.from_numpy(rng.random((4, 16), "float32"))).square().mean()}

        loop.fit(model, losses_at, loop.Run(tmp_path / folder, 6))
        return model.weight

    with pytest.raises(KeyboardInterrupt):
        trained("broken", stop_at=3)
    assert torch.equal(trained("broken"), trained("whole"))


def test_harvested_pages_train_a_working_bundle(tmp_path, grounder, demo):
    assert sic("harvest", DEMO_PAGE, "--out", tmp_path / "pages").returncode == 0
    labels = max((tmp_path / "pages").glob("*.jsonl"), key=lambda path: path.stat().st_size)
    for part in (["detector", "--data", tmp_path / "pages"], ["direct", labels]):
        done = sic("train", *part, "--steps", 2, "--out", tmp_path / "ours")
        assert done.returncode == 0, done.stderr
    files = json.loads((tmp_path / "ours/bundle.json").read_text())["files"]
    changed = {name for name, digest in files.items() if digest != grounder.bundle.manifest.files[name]}
    assert changed == {"detector.onnx", "detector.pt", "direct.onnx", "direct.pt"}
    ours = Grounder(Settings(bundle=tmp_path / "ours"))
    assert ours.bundle.version.startswith("ours-")
    assert holds(demo[1]["#email"], ours.ground(demo[0], Instruction.parse("click the Email field")).target.point)
