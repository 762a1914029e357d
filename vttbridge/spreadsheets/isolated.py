"""Reading a shop file in a process of its own, which is ended if it takes too much.

A small workbook can ask for any amount of memory, and calamine aborts when it gets none.
"""

import threading
from functools import partial
from typing import Any

import msgspec

from vttbridge.model.context import Coverage
from vttbridge.model.system import AnySystem
from vttbridge.spreadsheets.choices import GUESS, Choices
from vttbridge.spreadsheets.problems import TOO_MUCH
from vttbridge.spreadsheets.shop import ShopFile, read_shop
from vttbridge.systems import system_of
from vttbridge.table.import_preview import Reading
from vttbridge.table.listings import Listing
from vttbridge.watched_process import read_watched

MAX_MEMORY = 150_000_000
MAX_SECONDS = 20


def read_isolated(
    data: bytes,
    filename: str,
    system: AnySystem,
    cancelled: threading.Event | None = None,
    choices: Choices = GUESS,
) -> ShopFile:
    """As `read_shop`, for any bytes at all. It blocks until that is done, or `cancelled` is set."""
    read = partial(_read, filename, system.id, system.definition, choices)
    found = read_watched(read, data, memory=MAX_MEMORY, seconds=MAX_SECONDS, cancelled=cancelled)
    return ShopFile([], [TOO_MUCH], []) if found is None else _decoded(found, system)


def _read(
    filename: str, system_id: str, definition: dict[str, Any] | None, choices: Choices, data: bytes
) -> bytes:
    return msgspec.json.encode(read_shop(data, filename, system_of(system_id, definition), choices))


def _decoded(data: bytes, system: AnySystem) -> ShopFile:
    listing: Any = system.bind(Listing)
    listings, problems, remarks, reading, coverage = msgspec.json.decode(
        data, type=tuple[list[msgspec.Raw], list[str], list[str], Reading, Coverage]
    )
    # One by one, so that the server's own thread gets to run in between.
    decode = msgspec.json.Decoder(listing).decode
    return ShopFile([decode(each) for each in listings], problems, remarks, reading, coverage)
