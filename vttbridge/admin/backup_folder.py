"""The folder of automatic backups: one folder for each table, and one file for each backup."""

import re
import time
from collections.abc import Container
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from vttbridge.admin.backups import SUFFIX
from vttbridge.archive.backup import BackupReader
from vttbridge.live.table_log import is_table_id
from vttbridge.model.answers import RefusedError, not_found
from vttbridge.protocol.host import BackupInfo

KEEP_LATEST = 6
KEEP_DAYS = 14

_TIME = "%Y-%m-%d-%H%M%S"
_NAME = re.compile(rf"(\d{{4}}-\d\d-\d\d-\d{{6}})-([0-9a-f]{{16}}){re.escape(SUFFIX)}")
_DAMAGED = ".damaged"
_ABANDONED_SECONDS = 3600


class BackupFile(NamedTuple):
    path: Path
    made: int
    """Milliseconds since 1970."""
    last_event: str

    def describe(self) -> BackupInfo:
        name, events = "", None
        with suppress(RefusedError, OSError), self.path.open("rb") as file:
            header = BackupReader(file).header
            name, events = header.name, header.events or None
        return BackupInfo(self.path.parent.name, name, self.made, events, self.path.name)

    def set_aside(self) -> None:
        """It is no longer listed, nor counted among those that are kept."""
        self.path.replace(self.path.with_name(self.path.name + _DAMAGED))


class BackupFolder:
    """Every method waits for the disk. Files with other names are the host's, and left alone."""

    def __init__(self, data_dir: Path) -> None:
        self._path = data_dir / "backups"

    def tables(self) -> list[str]:
        return sorted(path.name for path in self._path.glob("*") if is_table_id(path.name))

    def files(self, table: str) -> list[BackupFile]:
        """The newest first."""
        found = []
        with suppress(OSError):
            for path in (self._path / table).iterdir() if is_table_id(table) else ():
                with suppress(ValueError):
                    if name := _NAME.fullmatch(path.name):
                        made = datetime.fromisoformat(name[1]).replace(tzinfo=UTC)
                        found.append(BackupFile(path, int(made.timestamp() * 1000), name[2]))
        return sorted(found, reverse=True)

    def latest(self, table: str) -> BackupFile | None:
        return next(iter(self.files(table)), None)

    def named(self, table: str, name: str) -> BackupFile:
        for file in self.files(table):
            if file.path.name == name:
                return file
        raise not_found("backup")

    def of_other_tables(self, tables: Container[str], after: str, limit: int) -> list[BackupInfo]:
        """The latest of each, in the order of their ids."""
        found: list[BackupInfo] = []
        for table in self.tables():
            wanted = table > after and table not in tables and len(found) < limit
            if wanted and (latest := self.latest(table)):
                found.append(latest.describe())
        return found

    def make_folder(self, table: str) -> Path:
        self._path.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder := self._path / table).mkdir(mode=0o700, exist_ok=True)
        for left in folder.glob(".*.unfinished"):
            if left.stat().st_mtime < time.time() - _ABANDONED_SECONDS:
                left.unlink(missing_ok=True)
        return folder

    def path_for(self, table: str, now: datetime, last_event: str) -> Path:
        return self._path / table / f"{now:{_TIME}}-{last_event}{SUFFIX}"

    def prune(self, table: str, good: Path) -> None:
        """Keep the latest few, and the last of each of the latest days with any play.

        `good` has just been checked. It is not the last by name if the clock has been put back.
        """
        paths = [file.path for file in reversed(self.files(table))]
        daily = list({path.name[:10]: path for path in paths}.values())
        for path in set(paths) - {good, *paths[-KEEP_LATEST:], *daily[-KEEP_DAYS:]}:
            path.unlink(missing_ok=True)

    def delete(self, table: str) -> None:
        if not (files := self.files(table)):
            raise not_found("backup")
        folder = self._path / table
        for path in [*(file.path for file in files), *folder.glob(f"*{SUFFIX}{_DAMAGED}")]:
            path.unlink(missing_ok=True)
        with suppress(OSError):
            folder.rmdir()
