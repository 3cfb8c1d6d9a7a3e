"""Opens SQLite or PostgreSQL, at the current schema."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from sqlalchemy import URL, create_engine, event, inspect, make_url, text
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlmodel import Session

from sic.grounding.errors import SicError
from sic.grounding.settings import Settings
from sic.recorder.store.home import private_file

REVISIONS = ("1",)
WRITE_LOCK = 0x534943
LOCK_WAIT_SECONDS = 60


class Database:
    def __init__(self, settings: Settings) -> None:
        if settings.database:
            try:
                url = make_url(settings.database.get_secret_value())
                if url.get_backend_name() not in ("postgres", "postgresql"):
                    raise ArgumentError
                self._engine = create_engine(
                    url.set(drivername="postgresql+psycopg"), hide_parameters=True, pool_pre_ping=True
                )
            except (ArgumentError, ValueError):
                raise SicError("bad_setting", "`database` must be a postgresql:// URL.") from None
            except ImportError:
                raise SicError("bad_setting", "PostgreSQL needs the extra [postgres].") from None
            self.name = url.set(query={}).render_as_string(hide_password=True)
        else:
            self.name = str(private_file(settings.home, "records.sqlite"))
            self._engine = create_engine(
                URL.create("sqlite", database=self.name),
                hide_parameters=True,
                connect_args={"timeout": LOCK_WAIT_SECONDS, "isolation_level": None},
            )
            event.listen(self._engine, "connect", _tune_sqlite)
        self._is_sqlite = not settings.database
        self._migrate()

    @contextmanager
    def reading(self) -> Iterator[Session]:
        try:
            with Session(self._engine, expire_on_commit=False) as session:
                yield session
        except DBAPIError as error:
            is_locked = self._is_sqlite and not os.access(Path(self.name).parent, os.W_OK)
            cause = "the folder is read-only." if is_locked else error.orig
            raise SicError("storage", f"The records in {self.name} cannot be used: {cause}") from error

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """One transaction. Writers take turns, so that looking for a repeat and adding are one act."""
        with self.reading() as session:
            lock = "BEGIN IMMEDIATE" if self._is_sqlite else f"SELECT pg_advisory_xact_lock({WRITE_LOCK})"
            session.connection().execute(text(lock))
            yield session
            session.commit()

    @contextmanager
    def snapshot(self) -> Iterator[Session]:
        """A long read that sees none of what is written meanwhile."""
        with self.reading() as session:
            begin = "BEGIN" if self._is_sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
            session.connection().execute(text(begin))
            yield session

    def forget_deleted(self) -> None:
        """Deleted screenshots would otherwise linger in SQLite's log."""
        self._pragma("wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self._engine.dispose()

    def _pragma(self, pragma: str) -> None:
        if self._is_sqlite:
            with self.reading() as session:
                session.connection().execute(text(f"PRAGMA {pragma}"))

    def _migrate(self) -> None:
        with self.reading() as session:
            connection = session.connection()
            exists = inspect(connection).has_table("sic_version")
            found = connection.scalar(text("SELECT version_num FROM sic_version")) if exists else None
        if found == REVISIONS[-1]:
            return
        if found and found not in REVISIONS:
            raise SicError("storage", f"{self.name} was written by a newer release of SIC. Upgrade to open it.")
        from alembic import command
        from alembic.config import Config

        self._pragma("auto_vacuum = FULL")
        with self.writing() as session:
            config = Config(attributes={"connection": session.connection()})
            config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
            command.upgrade(config, "head")
        # This one fails at once if another process is busy there, which then sets it in its turn.
        with suppress(SicError):
            self._pragma("journal_mode = WAL")


def _tune_sqlite(connection: Any, _: object) -> None:
    for pragma in ("foreign_keys = ON", "synchronous = NORMAL", "secure_delete = ON"):
        connection.execute(f"PRAGMA {pragma}")
