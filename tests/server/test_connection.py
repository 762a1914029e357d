"""The WebSocket below its messages, driven by hand."""

import asyncio
import json
from contextlib import asynccontextmanager

import pytest
from websockets import ClientProtocol, CloseCode, Frame, Opcode
from websockets.uri import parse_uri

from tests.server.rig import fetch, hello, until
from tests.support.redis import HOST
from vttbridge.server import limits


class Peer:
    """A client that answers nothing by itself."""

    def __init__(self, reader, writer):
        self.reader, self.writer = reader, writer
        self.protocol = ClientProtocol(parse_uri(f"ws://{HOST}/ws"))

    def send(self, opcode, data, fin=True):
        self.writer.write(Frame(opcode, data, fin).serialize(mask=True))

    async def frames(self):
        while data := await self.reader.read(2**16):
            self.protocol.receive_data(data)
            for event in self.protocol.events_received():
                if isinstance(event, Frame):
                    yield event

    async def first(self, opcode):
        return await anext(frame async for frame in self.frames() if frame.opcode is opcode)

    async def close_code(self):
        return int.from_bytes((await self.first(Opcode.CLOSE)).data[:2])


@asynccontextmanager
async def peer(server):
    one = Peer(*await asyncio.open_connection(HOST, server.port))
    one.protocol.send_request(one.protocol.connect())
    one.writer.write(b"".join(one.protocol.data_to_send()))
    one.protocol.receive_data(await one.reader.readuntil(b"\r\n\r\n"))
    try:
        yield one
    finally:
        one.writer.close()


@pytest.fixture
async def local(start):
    return await start()


async def greeting(server):
    return json.dumps(hello((await server.create_table())["tokens"]["gm"])).encode()


async def test_a_message_may_come_a_byte_at_a_time_with_a_ping_between_its_fragments(local):
    text = (await greeting(local))[:-1] + ', "resume": "é"}'.encode()
    pieces = [
        Frame(Opcode.TEXT, text[:-3], fin=False),
        Frame(Opcode.PING, b"still there?"),
        Frame(Opcode.CONT, text[-3:]),
    ]
    async with peer(local) as one:
        for byte in b"".join(piece.serialize(mask=True) for piece in pieces):
            one.writer.write(bytes([byte]))
            await asyncio.sleep(0)
        frames = one.frames()
        assert await anext(frames) == Frame(Opcode.PONG, b"still there?")
        assert json.loads((await anext(frames)).data)["type"] == "welcome"


async def test_a_client_that_answers_pings_stays_and_one_that_stops_is_closed(start, monkeypatch):
    monkeypatch.setattr(limits, "PING_SECONDS", 0.01)
    server = await start()
    async with peer(server) as one:
        one.send(Opcode.TEXT, await greeting(server))
        for _ in range(3):
            one.send(Opcode.PONG, (await one.first(Opcode.PING)).data)
        monkeypatch.setattr(limits, "PONG_SECONDS", 0.02)
        assert await one.close_code() == CloseCode.INTERNAL_ERROR


async def test_a_client_that_ignores_the_close_is_cut_off(local, monkeypatch):
    monkeypatch.setattr(limits, "CLOSE_SECONDS", 0.01)
    async with peer(local) as one:
        one.send(Opcode.BINARY, bytes(2000))
        assert await one.close_code() == CloseCode.UNSUPPORTED_DATA
        await until(lambda: not local.services.limits.sockets.total)


async def test_a_connection_that_never_finishes_its_request_is_cut_off(local, monkeypatch):
    monkeypatch.setattr(limits, "REQUEST_SECONDS", 0.01)
    reader, writer = await asyncio.open_connection(HOST, local.port)
    writer.write(b"GET / HTTP/1.1\r\n")
    await until(lambda: reader.at_eof() or reader.exception())
    writer.close()
    assert not local.services.limits.sockets.total


async def test_a_request_for_the_socket_with_no_upgrade_is_told_so(local):
    assert (await fetch(local, "/ws")).status == 426
