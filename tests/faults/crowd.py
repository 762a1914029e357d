"""Clients that never give up, a relay that loses replies, and the audit of what they saw."""

import asyncio
import json
from collections import Counter
from contextlib import suppress
from itertools import pairwise

from websockets import ConnectionClosed, InvalidHandshake

from tests.server.rig import roll
from tests.support.redis import HOST, free_ports
from tests.support.server import new_id


def fingerprint(event):
    """A long run sees millions of events, which are too many to keep whole."""
    return hash(repr([event.get(field) for field in ("id", "command", "rolls", "changes", "fair")]))


class Client:
    """Sends one command after another, each with the same id until its event arrives."""

    def __init__(self, servers, token, character, chance):
        self.servers, self.token, self.character, self.chance = servers, token, character, chance
        self.playing = character is not None
        self.wire = self.cursor = self.pending = None
        self.seq = 0
        self.seen = []
        self.acknowledged = set()
        self.tally = Counter()

    async def run(self):
        while True:
            with suppress(OSError, ConnectionClosed, InvalidHandshake):
                async with self.chance.choice(self.servers).socket(close_timeout=0) as self.wire:
                    resume = {"resume": self.cursor} if self.cursor else {}
                    await self.wire.send(
                        {"type": "hello", "protocol": 1, "token": self.token, **resume}
                    )
                    while True:
                        await self._take(json.loads(await self.wire.socket.recv()))
            await asyncio.sleep(0.05)

    def cut(self):
        if self.wire:
            self.wire.socket.transport.abort()

    async def _take(self, message):
        match message:
            case {"type": "welcome"}:
                if message.get("snapshot"):
                    self.seq, self.cursor = message["head"], message["cursor"]
                    self.tally["snapshots"] += 1
                await self._send()
            case {"type": "events"}:
                for event in message["events"]:
                    await self._see(event)
                self.cursor = message["cursor"]
            case {"type": "refused"}:
                assert message["retryable"], message
                self.tally["unavailable"] += 1
                await asyncio.sleep(0.05)
                if self.pending and message["command"] == self.pending["id"]:
                    await self._send()
        if self.playing and not self.pending and self.cursor:
            self.pending = self._next_command()
            await self._send()
            if self.chance.random() < 0.03:
                self.tally["dropped replies"] += 1
                self.cut()
                raise ConnectionAbortedError

    async def _see(self, event):
        if event["seq"] > self.seq:
            assert event["seq"] == self.seq + 1, f"Event {event['seq']} came after {self.seq}"
            self.seq = event["seq"]
        else:
            # Only the answer to a command of its own may be an event that it has passed.
            awaited = self.pending and self.pending["id"]
            assert event["command"] == awaited or event["command"] in self.acknowledged
            self.tally["repeats"] += 1
        self.seen.append((event["seq"], fingerprint(event)))
        if self.pending and event.get("command") == self.pending["id"]:
            self.acknowledged.add(event["command"])
            self.pending = None

    async def _send(self):
        if self.pending:
            await self.wire.send(self.pending)

    def _next_command(self):
        kind = self.chance.choice(["roll", "buy", "award"])
        if kind == "roll":
            return roll("3d6")
        if kind == "award":
            return {"type": kind, "id": new_id(), "to": [self.character], "amount": 1}
        dc = self.chance.randint(10, 22)
        item = {"name": f"Crate {dc}", "price": {"dc": dc}}
        # Goods that are counted out join a stack, so a long run reaches no limit on items.
        order = {"character": self.character, "item": item, "quantity": 1}
        return {"type": kind, "id": new_id(), **order, "ruling": {"waive": True}}


def audit(log, clients):
    """Check one table's log against all that its clients saw."""
    assert [event["seq"] for event in log] == list(range(1, len(log) + 1))
    times = Counter(event["command"] for event in log if "command" in event)
    assert [command for command, count in times.items() if count > 1] == [], "Applied twice"
    stored = [fingerprint(event) for event in log]
    for client in clients:
        assert client.acknowledged <= times.keys(), "Acknowledged, but lost"
        assert all(seen == stored[seq - 1] for seq, seen in client.seen), "Seen, but changed"
    links = [event["fair"]["link"] for event in log if "fair" in event]
    assert len(links) == len(set(links)), "A dice link served twice"
    wealth = [c for event in log for c in event.get("changes", ()) if c["field"] == "wealth"]
    assert all(old["after"] == new["before"] for old, new in pairwise(wealth)), "A stale decision"


class Relay:
    """Passes a server's traffic to Redis, and can lose the reply to a commit that has run."""

    def __init__(self, redis):
        self._redis = redis
        [self._port] = free_ports(1)
        self.url = f"redis://{HOST}:{self._port}"
        self.replies_to_lose = self.lost = 0

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._relay, HOST, self._port)
        return self

    async def __aexit__(self, *exc_info):
        self._server.close()

    async def _relay(self, reader, writer):
        doomed = False

        async def forward():
            nonlocal doomed
            with suppress(OSError):
                while data := await reader.read(2**16):
                    if self.replies_to_lose and b"EVALSHA" in data and not doomed:
                        self.replies_to_lose -= 1
                        self.lost += 1
                        doomed = True
                    to_redis.write(data)
            to_redis.close()

        with suppress(OSError, asyncio.CancelledError):
            from_redis, to_redis = await asyncio.open_connection(HOST, self._redis.port)
            forwarding = asyncio.create_task(forward())
            while (data := await from_redis.read(2**16)) and not doomed:
                writer.write(data)
            writer.close()
            await forwarding
        writer.close()
