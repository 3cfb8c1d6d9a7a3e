import errno
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from support import plain_png, sic, stored, stored_images

from sic.grounding.errors import SicError
from sic.grounding.language.instruction import Instruction
from sic.grounding.screen import Answer, Target
from sic.grounding.settings import Settings
from sic.recorder.store.home import token
from sic.recorder.store.records import Capture, Store, known, predicted
from sic.recorder.store.tables import Status

BOX = (10, 10, 60, 30)


def guess(sentence="click Save", box=BOX):
    return predicted(Instruction.parse(sentence), Answer("direct", [Target(box, 0.9, "button")]), "m1")


def test_a_record_keeps_no_value_query_or_credentials(store, home):
    capture = Capture(plain_png(), "agent", "https://ann:pw@shop.test:8443/cart;jsessionid=9?token=abc#x", 2)
    store.add_prediction(capture, guess("type hunter2 into Password"))
    (record,) = stored(home)
    assert (record.instruction, record.url, record.site) == (
        "type {value} into Password",
        "https://shop.test:8443/cart",
        "shop.test",
    )
    assert (record.bbox, record.status, record.model, record.viewport_width, record.scale) == (
        BOX,
        "predicted",
        "m1",
        100,
        2,
    )
    assert {path.stat().st_mode & 0o077 for path in [home, *home.iterdir()]} == {0}


def test_a_nightly_run_adds_nothing_though_the_clock_and_port_change(store, home):
    ids = {
        store.add_prediction(
            Capture(plain_png(night), "agent", f"http://localhost:{8000 + night}/a?t={night}"),
            guess(box=(10, 10, 60 + night, 30)),
        )
        for night in range(3)
    }
    assert (len(ids), len(stored(home)), len(stored_images(home))) == (1, 1, 1)
    assert (
        store.add_prediction(Capture(plain_png(), "agent", "http://localhost/a"), guess(box=(100, 50, 150, 70)))
        not in ids
    )
    assert len(stored_images(home)) == 1


def test_at_the_quota_predictions_stop_and_nothing_goes(home, caplog):
    store = Store(Settings(quota_mb=0.0001))
    assert store.add_prediction(Capture(plain_png(1), "agent"), guess())
    assert store.add_prediction(Capture(plain_png(2), "agent"), guess()) is None
    assert "quota_mb" in caplog.text
    assert store.add(Capture(plain_png(3), "import"), [known("click Save", BOX, None, Status.IMPORTED)]) == 1
    assert len(stored(home)) == 2


def test_deleting_takes_the_screenshots_that_nothing_else_needs(store, home):
    old = guess("click Old")
    old.created = datetime.now(UTC) - timedelta(40)
    store.add(Capture(plain_png(1), "agent", "http://a.test/"), [old, guess("click New")])
    store.add(Capture(plain_png(2), "agent", "http://b.test/"), [guess()])
    assert "2 screenshots" in sic("data", "usage").stdout
    assert sic("data", "delete", "--site", "b.test", input="n\n").returncode == 1
    assert "Deleted 1" in sic("data", "delete", "--older-than", 30, "--yes").stdout
    assert "Deleted 1" in sic("data", "delete", "--site", "b.test", "--status", "predicted", "--yes").stdout
    assert ([record.instruction for record in stored(home)], stored_images(home)) == (["click New"], [plain_png(1)])
    assert not any(plain_png(2) in path.read_bytes() for path in home.iterdir())


def test_several_processes_write_to_a_new_store_at_once(home):
    script = """import sys
from support import plain_png
from sic.grounding.settings import Settings
from sic.recorder.store.records import *
store = Store(Settings.load())
for n in range(20):
    store.add(Capture(plain_png(n), "agent"), [known(f"click {w}", None, None, Status.CONFIRMED) for w in (sys.argv[1], "same")])"""
    writers = [subprocess.Popen([sys.executable, "-c", script, name], cwd=Path(__file__).parents[1]) for name in "abc"]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert (len(stored(home)), len(stored_images(home))) == (80, 20)


def test_the_data_folder_needs_no_hard_link_or_shared_memory(home, monkeypatch):
    def as_on_exfat(*_, **__):
        raise OSError(errno.EPERM, "Operation not permitted")

    monkeypatch.setattr(os, "link", as_on_exfat)
    assert token(Settings.load()) == token(Settings.load())
    store = Store(Settings.load())
    assert store.add_prediction(Capture(plain_png(), "agent"), guess()) == 1
    assert sorted(path.name for path in home.iterdir()) == ["records.sqlite", "token"]


@pytest.fixture
def version_1(home):
    home.mkdir()
    return Path(shutil.copy(Path(__file__).with_name("version-1.sqlite"), home / "records.sqlite"))


def test_a_newer_database_is_refused_untouched(version_1):
    with closing(sqlite3.connect(version_1)) as connection, connection:
        connection.execute("UPDATE sic_version SET version_num = '99'")
    before = version_1.read_bytes()
    with pytest.raises(SicError, match="newer release"):
        Store(Settings.load())
    assert version_1.read_bytes() == before


def test_a_damaged_database_is_named_and_kept(version_1):
    version_1.write_text("not a database, but somebody's file")
    done = sic("data", "usage")
    assert (done.returncode, str(version_1) in done.stderr, "Traceback" in done.stderr) == (2, True, False)
    assert version_1.read_text().startswith("not a database")
