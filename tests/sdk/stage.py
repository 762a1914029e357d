"""One server and one browser for a module of tests, and a proxy that can misbehave between them."""

import asyncio
from contextlib import suppress

import pytest
import pytest_asyncio

from tests.support.browser import chromium
from tests.support.redis import HOST
from tests.support.server import Server

SUB_PATH = "/games/bridge"
LAN_NAME = "lan.test"
"""Leads to loopback, but a page there is not a secure context, as on a home network."""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server"), "--no-rate-limit") as running:
        yield running


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser():
    """It has no WebGL, which is slow with no GPU, so its dice are flat."""
    rules = f"--host-resolver-rules=MAP {LAN_NAME} {HOST}"
    async with chromium(rules, "--disable-3d-apis") as running:
        yield running


@pytest_asyncio.fixture(loop_scope="module")
async def page(browser):
    """Fails the test if the page throws, or breaks its Content-Security-Policy."""
    opened = await browser.new_page(viewport={"width": 800, "height": 600})
    faults = []
    opened.on("pageerror", faults.append)
    opened.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
    yield opened
    await opened.close()
    assert faults == []


@pytest_asyncio.fixture(loop_scope="module")
async def table(server):
    return await server.create_table()


@pytest_asyncio.fixture(loop_scope="module")
async def gm(server, table):
    async with server.seat(table["tokens"]["gm"]) as wire:
        yield wire


@pytest_asyncio.fixture(loop_scope="module")
async def proxy(server):
    running = Proxy(server.port)
    async with await asyncio.start_server(running.relay, HOST, 0) as listener:
        running.url = f"http://{LAN_NAME}:{listener.sockets[0].getsockname()[1]}{SUB_PATH}"
        yield running
        running.go_down()


class Proxy:
    """Serves the server under a sub-path, as raw TCP."""

    def __init__(self, port):
        self.port = port
        self.url = ""
        self.up = True
        self.sockets = 0
        self.swallowed = asyncio.Event()
        self._deaf = set()
        self._writers = set()

    def swallow_replies(self):
        """The open connections still reach the server, and hear nothing more from it."""
        self._deaf |= self._writers

    def cut(self):
        for writer in self._writers:
            writer.transport.abort()

    def go_down(self):
        self.up = False
        self.cut()

    async def relay(self, reader, writer):
        self._writers.add(writer)
        try:
            with suppress(OSError):
                line = await reader.readline()
                if self.up and f" {SUB_PATH}/".encode() in line:
                    self.sockets += b"/ws " in line
                    answers, upstream = await asyncio.open_connection(HOST, self.port)
                    upstream.write(line.replace(SUB_PATH.encode(), b"", 1))
                    await asyncio.gather(self._pipe(reader, upstream), self._pipe(answers, writer))
        finally:
            self._writers.discard(writer)
            writer.close()

    async def _pipe(self, reader, writer):
        with suppress(OSError):
            while data := await reader.read(2**16):
                if writer in self._deaf:
                    self.swallowed.set()
                elif not writer.is_closing():
                    writer.write(data)
        writer.close()
