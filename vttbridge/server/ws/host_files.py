"""The backup files that pass over one host's socket."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from tempfile import SpooledTemporaryFile
from typing import IO

from vttbridge.admin.backup_folder import BackupFolder
from vttbridge.model.answers import RefusedError
from vttbridge.protocol import PAGE_BYTES
from vttbridge.protocol.host import AutomaticBackup, Piece
from vttbridge.protocol.messages import Upload
from vttbridge.server import limits

_PIECE_BYTES = PAGE_BYTES * 3 // 4
_BYTES_IN_MEMORY = 64 * 2**20
"""A file of up to this size needs no room on the disk, which may be full."""


def _discard(file: IO[bytes] | None) -> None:
    if file:
        with suppress(OSError):
            file.close()


class HostFiles:
    def __init__(self, automatic: BackupFolder) -> None:
        self._automatic = automatic
        self._download: IO[bytes] | None = None
        self._upload: IO[bytes] | None = None

    def close(self) -> None:
        _discard(self._download)
        _discard(self._upload)

    @contextmanager
    def new_download(self) -> Iterator[IO[bytes]]:
        """It can be fetched only if it is written without an error."""
        _discard(self._download)
        self._download, file = None, SpooledTemporaryFile(_BYTES_IN_MEMORY)  # noqa: SIM115
        try:
            yield file
        except BaseException:
            _discard(file)
            raise
        self._download = file

    async def piece(self, offset: int) -> Piece:
        if (file := self._download) is None:
            raise RefusedError("no_file", "The backup was interrupted. Start it again.")
        size = file.seek(0, 2)
        file.seek(min(offset, size))
        return Piece(await asyncio.to_thread(file.read, _PIECE_BYTES), size)

    async def receive(self, piece: Upload) -> None:
        if piece.offset == 0:
            _discard(self._upload)
            self._upload = SpooledTemporaryFile(_BYTES_IN_MEMORY)  # noqa: SIM115
        if self._upload is None or piece.offset != self._upload.seek(0, 2):
            raise RefusedError("no_file", "A piece of the file is missing. Choose it again.")
        if piece.offset + len(piece.data) > limits.BACKUP_BYTES:
            _discard(self._upload)
            self._upload = None
            raise RefusedError(
                "limit", f"The limit is {limits.BACKUP_BYTES // 2**20} MB for this file."
            )
        await asyncio.to_thread(self._upload.write, piece.data)

    @asynccontextmanager
    async def chosen(self, backup: AutomaticBackup | None) -> AsyncIterator[IO[bytes]]:
        """That automatic backup, or else the uploaded file."""
        if backup:
            found = await asyncio.to_thread(self._automatic.named, backup.table, backup.file)
            with await asyncio.to_thread(found.path.open, "rb") as file:
                yield file
        elif self._upload:
            yield self._upload
        else:
            raise RefusedError("no_file", "No file has been uploaded. Choose it again.")
