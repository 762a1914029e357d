"""Puts the server under a sub-path, on a line that a test can cut or tamper with."""

import asyncio
from contextlib import suppress

from tests.support.redis import HOST

PREFIX = "/games/bridge"


class Proxy:
    def __init__(self, port, upstream):
        self.port, self.upstream = port, upstream
        self.address = f"http://{HOST}:{port}{PREFIX}"
        self.writers = set()
        self.up = True
        self.serves_files = False
        """While it is down, as a browser's cache may."""
        self.rewrite = bytes

    async def __aenter__(self):
        self.listener = await asyncio.start_server(self._serve, HOST, self.port)
        return self

    async def __aexit__(self, *exc_info):
        self.cut()
        self.listener.close()
        await self.listener.wait_closed()

    def cut(self):
        self.up = False
        for writer in self.writers:
            writer.close()

    async def _serve(self, reader, writer):
        self.writers.add(writer)
        with suppress(ConnectionError):
            # The server answers one request on each connection, so only this line has a path.
            before, found, after = (await reader.readline()).partition(PREFIX.encode())
            if found and (self.up or (self.serves_files and not after.startswith(b"/ws"))):
                answers, requests = await asyncio.open_connection(HOST, self.upstream)
                requests.write(before + after)
                await asyncio.gather(
                    _pipe(reader, requests, bytes),
                    _pipe(answers, writer, lambda data: self.rewrite(data)),
                )
        writer.close()
        self.writers.discard(writer)


async def _pipe(reader, writer, rewrite):
    with suppress(ConnectionError):
        while data := await reader.read(2**16):
            writer.write(rewrite(data))
    writer.close()
