"""Opens SQLite or PostgreSQL, at the current schema."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import create_engine, inspect, make_url, text
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlmodel import Session

from sic.grounding.errors import SicError
from sic.grounding.settings import Settings
from sic.recorder.store import sqlite
from sic.recorder.store.home import private_file

REVISIONS = ("1", "2")
WRITE_LOCK = 0x534943
LOCK_WAIT_SECONDS = 60


class DiskFull(SicError):
    pass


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
            except ArgumentError, ValueError:
                raise SicError("bad_setting", "`database` must be a postgresql:// URL.") from None
            except ImportError:
                raise SicError("bad_setting", "PostgreSQL needs the extra [postgres].") from None
            self.name = url.set(query={}).render_as_string(hide_password=True)
        else:
            path = private_file(settings.home, "records.sqlite")
            sqlite.leave_write_ahead_log(path, REVISIONS)
            self.name, self._engine = str(path), sqlite.engine_for(path)
        self._is_sqlite = not settings.database
        self._migrate()

    @contextmanager
    def reading(self, wait_seconds: float = LOCK_WAIT_SECONDS) -> Iterator[Session]:
        """Writers to SQLite wait while a result is being read, so keep each one short."""
        limit = "PRAGMA busy_timeout" if self._is_sqlite else "SET LOCAL lock_timeout"
        try:
            with Session(self._engine, expire_on_commit=False) as session:
                session.connection().execute(text(f"{limit} = {round(wait_seconds * 1000)}"))
                yield session
        except DBAPIError as error:
            cause = sqlite.cause_of(error.orig, Path(self.name)) if self._is_sqlite else error.orig
            kind = DiskFull if sqlite.is_full(error.orig) else SicError
            raise kind("storage", f"The records in {self.name} cannot be used: {cause}") from error

    @contextmanager
    def writing(self, wait_seconds: float = LOCK_WAIT_SECONDS) -> Iterator[Session]:
        """One transaction. Writers take turns, so that looking for a repeat and adding are one act."""
        with self.reading(wait_seconds) as session:
            self._take_turn(session)
            yield session
            session.commit()

    def write_even_if_full[Result](self, change: Callable[[Session], Result]) -> Result:
        """Where the journal does not fit on the disk it is kept in memory, which a crash would not survive."""
        try:
            with self.writing() as session:
                return change(session)
        except DiskFull:
            pass
        try:
            with self.reading() as session:
                session.connection().execute(text("PRAGMA journal_mode = MEMORY"))
                self._take_turn(session)
                result = change(session)
                session.commit()
                return result
        finally:
            self.close()  # so that no later write gets that connection

    def close(self) -> None:
        self._engine.dispose()

    def _take_turn(self, session: Session) -> None:
        lock = "BEGIN IMMEDIATE" if self._is_sqlite else f"SELECT pg_advisory_xact_lock({WRITE_LOCK})"
        session.connection().execute(text(lock))

    def _migrate(self) -> None:
        with self.reading() as session:
            connection = session.connection()
            exists = inspect(connection).has_table("sic_version")
            found = connection.scalar(text("SELECT version_num FROM sic_version")) if exists else None
            if self._is_sqlite and not exists:
                connection.execute(text("PRAGMA auto_vacuum = FULL"))
        if found and found not in REVISIONS:
            raise SicError("storage", f"{self.name} was written by a newer release of SIC. Upgrade to open it.")
        if found != REVISIONS[-1]:
            self.write_even_if_full(_upgrade)


def _upgrade(session: Session) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": session.connection()})
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    command.upgrade(config, "head")
