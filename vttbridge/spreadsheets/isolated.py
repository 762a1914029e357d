"""Reading a shop file in a process of its own, which is ended if it takes too much.

A small workbook can ask for any amount of memory, and calamine aborts when it gets none.
The process is watched from outside, since only Linux would enforce a limit on its memory.
"""

import multiprocessing
import threading
import time
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

import msgspec
import psutil

from vttbridge.model.context import Coverage
from vttbridge.model.system import AnySystem
from vttbridge.spreadsheets.choices import GUESS, Choices
from vttbridge.spreadsheets.problems import TOO_MUCH
from vttbridge.spreadsheets.shop import ShopFile, read_shop
from vttbridge.systems import system_of
from vttbridge.table.import_preview import Reading
from vttbridge.table.listings import Listing

MAX_MEMORY = 150_000_000
MAX_SECONDS = 20
_POLL_SECONDS = 0.005


def read_isolated(
    data: bytes,
    filename: str,
    system: AnySystem,
    cancelled: threading.Event | None = None,
    choices: Choices = GUESS,
) -> ShopFile:
    """As `read_shop`, for any bytes at all. It blocks until that is done, or `cancelled` is set."""
    spawn = multiprocessing.get_context("spawn")
    ours, theirs = spawn.Pipe()
    reader = spawn.Process(
        target=_read, args=(theirs, filename, system.id, system.definition, choices), daemon=True
    )
    with theirs:
        reader.start()
    try:
        with ours, suppress(EOFError, OSError, psutil.NoSuchProcess):
            # Until it answers, it may still be a fork of this process, and as large.
            ours.recv_bytes()
            ours.send_bytes(data)
            process, deadline = psutil.Process(reader.pid), time.monotonic() + MAX_SECONDS
            while process.memory_info().rss < MAX_MEMORY and time.monotonic() < deadline:
                if cancelled and cancelled.is_set():
                    break
                if ours.poll(_POLL_SECONDS):
                    return _decoded(ours.recv_bytes(), system)
        return ShopFile([], [TOO_MUCH], [])
    finally:
        reader.kill()
        reader.join()


def _read(
    pipe: Connection,
    filename: str,
    system_id: str,
    definition: dict[str, Any] | None,
    choices: Choices,
) -> None:
    pipe.send_bytes(b"ready")
    found = read_shop(pipe.recv_bytes(), filename, system_of(system_id, definition), choices)
    pipe.send_bytes(msgspec.json.encode(found))


def _decoded(data: bytes, system: AnySystem) -> ShopFile:
    listing: Any = system.bind(Listing)
    listings, problems, remarks, reading, coverage = msgspec.json.decode(
        data, type=tuple[list[msgspec.Raw], list[str], list[str], Reading, Coverage]
    )
    # One by one, so that the server's own thread gets to run in between.
    decode = msgspec.json.Decoder(listing).decode
    return ShopFile([decode(each) for each in listings], problems, remarks, reading, coverage)
