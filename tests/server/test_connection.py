"""The WebSocket below its messages, driven by hand."""

import asyncio
import json
import socket
import struct
from contextlib import asynccontextmanager

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from websockets import ClientProtocol, CloseCode, Frame, Opcode, ServerProtocol, State
from websockets.uri import parse_uri

from tests.server.rig import fetch, hello, roll, roll_many, stall, stored_log, until
from tests.support.redis import HOST
from vttbridge.server import limits
from vttbridge.server.client_frames import least_size, lone_text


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


async def test_a_client_that_sent_far_ahead_of_a_refusal_can_answer_the_close(local, monkeypatch):
    monkeypatch.setattr(limits, "CLOSE_SECONDS", 100)
    async with peer(local) as one:
        one.send(Opcode.TEXT, json.dumps(hello("wrong")).encode())
        for _ in range(200):
            one.send(Opcode.TEXT, json.dumps(roll("1d20" + " " * 400)).encode())
        close = await one.first(Opcode.CLOSE)
        one.send(Opcode.CLOSE, close.data)
        async with asyncio.timeout(5):
            assert await one.reader.read() == b""
    await until(lambda: not local.services.limits.sockets.total)


async def test_what_came_before_the_end_is_played_and_nothing_after_a_broken_text(local):
    table = await local.create_table()
    before, after = roll(), roll()
    async with local.seat(table["tokens"]["gm"]) as gm, peer(local) as one:
        one.send(Opcode.TEXT, json.dumps(hello(table["tokens"]["player"])).encode())
        await one.first(Opcode.TEXT)
        texts = json.dumps(before).encode(), b"\xff" * 40, json.dumps(after).encode()
        one.writer.write(b"".join(Frame(Opcode.TEXT, text).serialize(mask=True) for text in texts))
        assert await one.close_code() == CloseCode.INVALID_DATA
        one.writer.close()
        await gm.answer(before["id"])
        await until(lambda: local.services.limits.connections.total == 1)
    assert (await stored_log(local, table["table"]))[-1]["command"] == before["id"]


async def test_a_client_that_half_closes_and_reads_nothing_is_cut_off(start, stack, monkeypatch):
    server = await start(rate_limit=False)
    tokens = (await server.create_table())["tokens"]
    monkeypatch.setattr(limits, "PING_SECONDS", 0.05)
    wire, transport = await stall(server, tokens["player"], stack)
    async with server.seat(tokens["gm"]) as gm:
        await roll_many(gm, 5, "1000d6")
    assert transport.get_write_buffer_size()
    wire.socket.transport.write_eof()
    await until(transport.is_closing)
    monkeypatch.setattr(limits, "PONG_SECONDS", 0.05)
    await until(lambda: not server.services.limits.sockets.total)
    wire.socket.transport.abort()


@pytest.mark.parametrize("ending", ["reset", "half-close"])
async def test_any_end_at_any_moment_leaves_nothing_behind(local, caplog, ending):
    text = Frame(Opcode.TEXT, await greeting(local)).serialize(mask=True)
    client = ClientProtocol(parse_uri(f"ws://{HOST}/ws"))
    upgrade, page = client.connect().serialize(), b"GET / HTTP/1.1\r\nHost: here\r\n\r\n"
    ping, close = (Frame(code, b"").serialize(mask=True) for code in (Opcode.PING, Opcode.CLOSE))
    stories = [page, page], [page + page], [upgrade, text, close + ping], [upgrade + text + close]
    for story in (*stories, [upgrade + ping, text * 9], [b"\x16\x03\x01\r\n"], []):
        for ticks in range(6):
            with socket.create_connection((HOST, local.port)) as bare:
                for data in story:
                    bare.sendall(data)
                    for _ in range(ticks):
                        await asyncio.sleep(0)
                if ending == "reset":
                    bare.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
                else:
                    bare.shutdown(socket.SHUT_WR)
                    await asyncio.sleep(0)
    assert (await fetch(local, "/healthz")).status == 200
    counts = local.services.limits
    await until(lambda: not (counts.sockets.total or counts.connections.total))
    assert not [record for record in caplog.records if record.levelname == "ERROR"]


async def test_two_clients_that_send_far_ahead_are_each_answered_in_order(local):
    tokens = (await local.create_table())["tokens"]

    async def send_ahead(token):
        async with local.seat(token) as wire:
            sent = [roll() for _ in range(30)]
            for message in sent:
                await wire.send(json.dumps(message) + " " * 9000)
            return [(await wire.answer(message["id"]))["seq"] for message in sent]

    first, second = await asyncio.gather(send_ahead(tokens["gm"]), send_ahead(tokens["player"]))
    assert (sorted(first), sorted(second), len({*first, *second})) == (first, second, 60)


@settings(derandomize=True, database=None, deadline=None, max_examples=1000)
@given(
    st.sampled_from(Opcode),
    st.sampled_from([0, 1, 124, 125, 126, 127, 300]).map(lambda length: b"a" * length),
    st.booleans(),
    st.dictionaries(st.integers(0, 3), st.integers(0, 255), max_size=1),
    st.sampled_from([-1, 0, 0, 0, 1]),
)
def test_a_lone_text_is_what_websockets_makes_of_those_bytes(opcode, data, masked, changes, extra):
    sent = bytearray(Frame(Opcode.TEXT, data).serialize(mask=masked) + b"\x81\x81")
    sent[0] = 0x80 | opcode
    for place, byte in changes.items():
        sent[place] = byte
    read = bytes(sent[: len(sent) - 2 + extra])
    parser = ServerProtocol(state=State.OPEN)
    parser.receive_data(read)
    frames = parser.events_received()
    if (text := lone_text(read)) is not None:
        assert frames == [Frame(Opcode.TEXT, text)]
        assert least_size(frames[0]) <= len(read)
    else:
        assert changes or extra or not masked or opcode is not Opcode.TEXT


@pytest.mark.parametrize("unfinished", ["frame", "message"])
async def test_what_looks_like_a_text_inside_another_is_not_taken_for_one(local, unfinished):
    inner = Frame(Opcode.TEXT, await greeting(local)).serialize(mask=True)
    async with peer(local) as one:
        if unfinished == "frame":
            # Its mask is zeros, so the inner frame arrives as it is.
            one.writer.write(b"\x82\xfe" + len(inner).to_bytes(2) + bytes(4))
        else:
            one.send(Opcode.TEXT, b" " * 40, fin=False)
        await fetch(local, "/healthz")
        one.writer.write(inner)
        expected = CloseCode.UNSUPPORTED_DATA if unfinished == "frame" else CloseCode.PROTOCOL_ERROR
        assert await one.close_code() == expected
