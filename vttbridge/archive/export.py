"""The public record: JSON Lines with a header, each event as a spectator gets it, and a count."""

from collections.abc import Sequence
from typing import Any, Literal

from msgspec import Struct

from vttbridge.model.events import Event
from vttbridge.protocol.codec import SystemCodec, codec_in, encode
from vttbridge.table.views import ONLOOKER, view

FORMAT = 1


class Header(Struct):
    vttbridge: Literal["export"]
    format: int
    table: str = ""


class Count(Struct):
    """How many events there are, and how many of their rolls the server drew."""

    count: int
    drawn: int


class Exporter:
    """Turns a stored log into the export's lines, a page at a time."""

    def __init__(self, table: str) -> None:
        self._table = table
        self._codec: SystemCodec | None = None
        self._count = Count(0, 0)

    def page(self, stored: Sequence[bytes]) -> bytes:
        lines: list[Header | Event[Any]] = []
        if self._codec is None:
            self._codec = codec_in(stored[0])
            lines.append(Header("export", FORMAT, self._table))
        for data in stored:
            lines.append(event := view(self._codec.events.decode(data), ONLOOKER))
            self._count.count += 1
            self._count.drawn += sum(not roll.entered for roll in event.rolls or ())
        return b"".join(encode(line) + b"\n" for line in lines)

    def finish(self) -> bytes:
        return encode(self._count) + b"\n"
