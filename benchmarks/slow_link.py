"""A loopback proxy as slow as a phone's connection: Lighthouse's slow 4G.

Chromium's own throttling delays each request once, and charges nothing for opening a connection.
"""

import asyncio
import time
from contextlib import suppress

from benchmarks.loopback import HOST

DOWN_BITS, UP_BITS = 1_600_000, 750_000
ROUND_TRIP = 0.150
_PACKET, _HEADERS = 1448, 52


class _Direction:
    """All connections share it, and take turns a few packets at a time."""

    def __init__(self, bits: int) -> None:
        self._bits, self._free_at = bits, 0.0
        self.bytes = 0

    async def carry(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        flying: asyncio.Queue[tuple[float, bytes]] = asyncio.Queue()

        async def deliver() -> None:
            while (packet := await flying.get())[1]:
                await asyncio.sleep(packet[0] - time.monotonic())
                if not writer.is_closing():
                    writer.write(packet[1])
            writer.close()

        delivering = asyncio.create_task(deliver())
        with suppress(OSError):
            while data := await reader.read(_PACKET):
                self.bytes += len(data)
                seconds = (len(data) + _HEADERS) * 8 / self._bits
                self._free_at = max(self._free_at, time.monotonic()) + seconds
                flying.put_nowait((self._free_at + ROUND_TRIP / 2, data))
                # Early, so that a late timer does not leave the link idle.
                await asyncio.sleep(self._free_at - time.monotonic() - 0.02)
        flying.put_nowait((0, b""))
        await delivering


class SlowLink:
    def __init__(self, port: int) -> None:
        self._port = port
        self.down, self._up = _Direction(DOWN_BITS), _Direction(UP_BITS)
        self.connections: list[asyncio.Task[None]] = []

    def accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.connections.append(asyncio.create_task(self._relay(reader, writer)))

    async def _relay(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        await asyncio.sleep(ROUND_TRIP)  # TCP's handshake
        answers, server = await asyncio.open_connection(HOST, self._port)
        await asyncio.gather(self._up.carry(reader, server), self.down.carry(answers, writer))
