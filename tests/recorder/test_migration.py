"""A released database, brought up to date on SQLite and on PostgreSQL."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext
from PIL import ExifTags, Image
from postgres_server import postgres
from sqlalchemy import MetaData, create_engine, select, text
from sqlmodel import SQLModel
from support import ROOT, encoded, stored, stored_images

from sic.grounding.errors import SicError
from sic.grounding.settings import Settings
from sic.recorder.store.records import Capture, Store, known
from sic.recorder.store.tables import Record, Screenshot, Status

BOX = (10, 10, 60, 30)


@pytest.fixture(params=["sqlite", "postgresql"])
def version_1(request, home, monkeypatch):
    """An engine on the released database, which the settings name."""
    home.mkdir()
    file = create_engine(
        f"sqlite:///{shutil.copy(Path(__file__).with_name('version-1.sqlite'), home / 'records.sqlite')}"
    )
    if request.param == "sqlite":
        yield file
        return
    with postgres() as url:
        server, tables = create_engine(url.replace("postgresql", "postgresql+psycopg")), MetaData()
        with file.connect() as source, server.begin() as target:
            config = Config(attributes={"connection": target})
            config.set_main_option("script_location", str(ROOT / "recorder/store/migrations"))
            command.upgrade(config, "1")
            tables.reflect(source, only=["sic_screenshot", "sic_record"])
            for table in tables.sorted_tables:
                target.execute(table.insert(), source.execute(select(table)).mappings().all())
            target.execute(text("SELECT setval('sic_record_id_seq', 2)"))
        monkeypatch.setenv("SIC_DATABASE", url)
        yield server
        server.dispose()


def test_it_opens_whole_and_works_as_a_new_one_does(version_1, home):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    with version_1.begin() as connection:
        connection.execute(
            text("INSERT INTO sic_screenshot VALUES ('turned', 80, 20, 'jpeg', 1, NULL, :data)"),
            {"data": encoded(Image.new("RGB", (80, 20)), "JPEG", exif=exif)},
        )
    version_1.dispose()
    assert [(r.id, r.instruction, r.bbox, r.status) for r in stored(home)] == [
        (1, "click Save", BOX, "confirmed"),
        (2, "click Löschen", None, "corrected"),
    ]
    assert {(s.format, s.width, s.height) for s in stored(home, Screenshot)} == {("png", 200, 100), ("jpeg", 20, 80)}
    store = Store(Settings.load())
    with store.database.reading() as session:
        context = MigrationContext.configure(session.connection(), opts={"version_table": "sic_version"})
        assert compare_metadata(context, SQLModel.metadata) == []

    (png,) = (image for image in stored_images(home) if image.startswith(b"\x89PNG"))
    capture = Capture(png, "harvest", "https://example.com/")
    store.judge(1, Status.CORRECTED, instruction="click Keep")
    assert store.add(capture, [known(f"click {w}", BOX, None, Status.HARVESTED) for w in ("Save", "Löschen")]) == 0
    assert store.add_prediction(capture, known("click New", BOX, None, Status.VERIFIED)) == 3
    store.judge(3, Status.CORRECTED, (100, 50, 150, 70))
    assert store.knows(capture.url, (200, 100), "click New", BOX) == 3
    with store.database.writing(), pytest.raises(SicError, match="lock"), store.database.writing(0.1):
        pass
    assert store.delete(Record.id > 0) == 3
    store.database.close()


def test_a_write_ahead_log_is_given_up_once_nothing_else_has_the_file(home):
    home.mkdir()
    path = shutil.copy(Path(__file__).with_name("version-1.sqlite"), home / "records.sqlite")
    with closing(sqlite3.connect(path)) as older_process:
        older_process.execute("PRAGMA journal_mode = WAL")
        with older_process:
            older_process.execute("UPDATE sic_record SET category = 'link'")
        assert [record.category for record in stored(home)] == ["link", "link"]
    assert [record.category for record in stored(home)] == ["link", "link"]
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("PRAGMA journal_mode").fetchone() == ("delete",)
