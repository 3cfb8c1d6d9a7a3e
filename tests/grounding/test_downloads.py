"""What SIC fetches from elsewhere, here from local files."""

import shutil
import sys
import zipfile
from importlib.util import find_spec
from pathlib import Path

import pytest

from sic.agent.cli.grounding import fetch
from sic.grounding.errors import SicError
from sic.grounding.training import npm


def test_fetch_gets_easyocrs_model_or_says_that_it_could_not(tmp_path, monkeypatch):
    from easyocr import config, easyocr

    monkeypatch.setenv("SIC_OCR", "easyocr")
    monkeypatch.setattr(easyocr, "MODULE_PATH", str(tmp_path))
    monkeypatch.setitem(config.recognition_models["gen2"]["english_g2"], "url", (tmp_path / "g2.zip").as_uri())
    with pytest.raises(SicError, match="EasyOCR's model could not be fetched"):
        fetch()
    model = Path(find_spec("easyocr_en_models").origin).with_name("models") / "english_g2.pth"
    with zipfile.ZipFile(tmp_path / "g2.zip", "w") as archive:
        archive.write(model, model.name)
    fetch()
    assert (tmp_path / "model" / model.name).read_bytes() == model.read_bytes()


def test_npm_is_run_by_the_name_that_the_system_gives_it(tmp_path, monkeypatch):
    monkeypatch.setattr(npm, "NPM_FOLDER", tmp_path / "cache")
    monkeypatch.setenv("PATH", str(tmp_path))
    name = next(iter(npm.versions()))
    with pytest.raises(SicError, match="Install Node"):
        npm.package(name)
    program = tmp_path / "npm.cmd"
    program.write_text(
        f"#!{sys.executable}\nimport tarfile\nwith tarfile.open('a.tgz', 'w:gz') as t: t.add(__file__, 'package/x')"
    )
    program.chmod(0o755)
    # Windows tries each of PATHEXT.
    which = shutil.which
    monkeypatch.setattr(shutil, "which", lambda command: which(f"{command}.cmd"))
    assert (npm.package(name) / "x").is_file()
