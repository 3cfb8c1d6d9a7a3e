"""What is particular to a SQLite file.

It has a rollback journal. A write-ahead log fails on network drives, and cannot be emptied on a full disk.
"""

import os
import sqlite3
from collections.abc import Collection
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Engine, create_engine, event

NO_ROOM = ("SQLITE_FULL", "SQLITE_IOERR_WRITE")
NO_LOCKS = ("SQLITE_IOERR_LOCK", "SQLITE_IOERR_RDLOCK", "SQLITE_IOERR_CHECKRESERVEDLOCK")
ON_SHARES = "If its drive has no file locks, as on some network shares, set `home` to a local folder."


def engine_for(path: Path) -> Engine:
    engine = create_engine(
        URL.create("sqlite", database=str(path)),
        hide_parameters=True,
        max_overflow=-1,
        connect_args={"isolation_level": None},
    )
    event.listen(engine, "connect", _tune)
    return engine


def _tune(connection: Any, _: object) -> None:
    for pragma in ("foreign_keys = ON", "secure_delete = ON", "temp_store = MEMORY"):
        connection.execute(f"PRAGMA {pragma}")


def leave_write_ahead_log(path: Path, revisions: Collection[str]) -> None:
    """Converts a file of ours that has one. While another process has it open, it works as it is."""
    with suppress(sqlite3.Error), closing(sqlite3.connect(path, timeout=0)) as connection:
        # Alone, SQLite needs no shared-memory file, for which there may be no room.
        connection.execute("PRAGMA locking_mode = EXCLUSIVE")
        if any(found in revisions for (found,) in connection.execute("SELECT version_num FROM sic_version").fetchall()):
            connection.execute("PRAGMA journal_mode = MEMORY")


def is_full(error: BaseException | None) -> bool:
    return getattr(error, "sqlite_errorname", None) in NO_ROOM


def cause_of(error: BaseException | None, path: Path) -> str:
    name = getattr(error, "sqlite_errorname", "")
    if not os.access(path.parent, os.W_OK):
        return "the folder is read-only."
    if name in NO_ROOM:
        return "the disk is full, or takes no more writes. `sic data delete` makes room."
    if name in NO_LOCKS:
        return f"the file cannot be locked. {ON_SHARES}"
    return f"another program keeps the database locked. {ON_SHARES}" if name.startswith("SQLITE_BUSY") else str(error)
