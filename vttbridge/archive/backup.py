"""The backup file: gzipped JSON Lines with a header, every stored event, and a count."""

import gzip
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Annotated, Literal

import msgspec

from vttbridge.archive.naming import Naming, naming_in
from vttbridge.model.answers import RefusedError
from vttbridge.protocol.codec import encode
from vttbridge.systems import SYSTEMS
from vttbridge.systems.defined import CUSTOM

FORMAT = 1
MAX_EVENT_BYTES = 2**27
"""Above the largest event, which replaces a full shop with another."""

_HEADER_BYTES = 4096
_BATCH_BYTES = 2**17
_FOREIGN = "That is not a vttbridge backup."
_NEWER = "That backup is from a newer vttbridge. Update this one."
_YEAR_9000 = 221_845_392_000_000


class Header(msgspec.Struct):
    """`made` is milliseconds since 1970. Version 0.1.0 wrote nothing after `table`."""

    vttbridge: Literal["backup", "export"]
    format: int
    table: str = ""
    name: str = ""
    made: Annotated[int, msgspec.Meta(ge=0, lt=_YEAR_9000)] = 0
    events: int = 0


class _Count(msgspec.Struct, forbid_unknown_fields=True):
    count: int


class BackupWriter:
    def __init__(self, file: IO[bytes], table: str, name: str, made: int, events: int) -> None:
        # Not a GzipFile, which prints a traceback if a failed backup leaves it open.
        self._file, self._gzip = file, zlib.compressobj(wbits=16 + zlib.MAX_WBITS)
        self._events = events
        self.add([encode(Header("backup", FORMAT, table, name, made, events))])

    def add(self, lines: Sequence[bytes]) -> None:
        self._file.write(self._gzip.compress(b"\n".join([*lines, b""])))

    def finish(self) -> None:
        self.add([encode(_Count(self._events))])
        self._file.write(self._gzip.flush())
        self._file.flush()


def _refused(why: str) -> RefusedError:
    return RefusedError("bad_backup", f"{why} Nothing was restored.")


def damaged_backup(seq: int = 0) -> RefusedError:
    where = f", at event {seq:,} or before" if seq else ""
    return _refused(f"That backup is cut short or damaged{where}.")


@contextmanager
def _unpacking() -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, zlib.error, ValueError, RecursionError):
        raise damaged_backup() from None


class BackupReader:
    """A backup is not known to be valid until `read` has come to its end without a refusal."""

    def __init__(self, file: IO[bytes]) -> None:
        self.size = file.seek(0, 2)
        file.seek(0)
        if not (start := file.read(100)).startswith(b"\x1f\x8b"):
            is_export = b'"vttbridge":"export"' in start.replace(b"\0", b"")
            raise _refused("That is an export, not a backup." if is_export else _FOREIGN)
        file.seek(0)
        self._packed, self._file = file, gzip.GzipFile(fileobj=file, mode="rb")
        self.header = self._read_header()
        with _unpacking():
            self._next = self._file.readline(MAX_EVENT_BYTES).removesuffix(b"\n")
        naming = naming_in(self._next) or Naming()
        if naming.system and naming.system not in (*SYSTEMS, CUSTOM):
            raise _refused(_NEWER)
        self.header.name = self.header.name or naming.name
        self._count = 0

    def _read_header(self) -> Header:
        with _unpacking():
            line = self._file.readline(_HEADER_BYTES)
        try:
            header = msgspec.json.decode(line, type=Header)
        except (ValueError, RecursionError):
            raise _refused(_FOREIGN) from None
        if header.format > FORMAT:
            raise _refused(_NEWER)
        if header.vttbridge != "backup" or not re.fullmatch("[0-9a-f]{12}", header.table):
            raise _refused(_FOREIGN)
        return header

    @property
    def bytes_read(self) -> int:
        return self._packed.tell()

    def read(self) -> list[bytes]:
        """The next few stored events, and none at the end."""
        with _unpacking():
            block = self._file.read(_BATCH_BYTES) + self._file.readline(MAX_EVENT_BYTES)
            # Reading to the very end is what checks gzip's checksum.
            if not block and msgspec.json.decode(self._next, type=_Count).count == self._count:
                return []
            if not block.endswith(b"\n"):
                raise ValueError
        # The last line is held back, since it may be the count.
        *lines, self._next = [self._next, *block.split(b"\n")[:-1]]
        self._count += len(lines)
        return lines


def check_file(file: IO[bytes]) -> None:
    """Refuses a file that has changed since it was written."""
    reader = BackupReader(file)
    while reader.read():
        pass
