"""Reading a backup a page at a time, so that other tables get their turn in between."""

import asyncio
from collections.abc import AsyncIterator
from typing import IO, Self

from vttbridge.admin.backups import Progress, ignore_progress
from vttbridge.archive.access import AccessHistory
from vttbridge.archive.backup import BackupReader, damaged_backup
from vttbridge.archive.replay import BadLogError, Replay
from vttbridge.live.table_log import command_of
from vttbridge.model.entities import ONLY, Campaign
from vttbridge.protocol.host import BackupInfo
from vttbridge.store import Entry


class ReplayedBackup:
    """All but `table` is known only once `pages` has run to its end without a refusal."""

    def __init__(self, reader: BackupReader) -> None:
        self.table = reader.header.table
        self.replay = Replay()
        self.access = AccessHistory()
        self._reader = reader
        self._last_played = 0

    @classmethod
    async def open(cls, file: IO[bytes]) -> Self:
        return cls(await asyncio.to_thread(BackupReader, file))

    @property
    def campaign(self) -> Campaign[object]:
        return self.replay.state.all(Campaign)[ONLY]

    @property
    def info(self) -> BackupInfo:
        made = self._reader.header.made or self._last_played
        return BackupInfo(self.table, self.campaign.name, made, self.replay.state.seq)

    async def pages(self, progress: Progress = ignore_progress) -> AsyncIterator[list[Entry]]:
        reader = self._reader
        try:
            while lines := await asyncio.to_thread(reader.read):
                yield [self._take(line) for line in lines]
                progress(reader.bytes_read, reader.size)
            self.replay.finish()
        except BadLogError as error:
            raise damaged_backup(error.seq) from None

    def _take(self, stored: bytes) -> Entry:
        event = self.replay.add(stored)
        if event.patches:
            self.access.read(stored)
        self._last_played = event.at
        return Entry(event.seq, event.id, command_of(event), stored)
