"""python-socketio on Uvicorn, with a room for each table. Arguments: a port and a Redis URL."""

import asyncio
import json
import secrets
import sys
import time
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import socketio
import uvicorn
from redis.asyncio import Redis

PORT, REDIS_URL = sys.argv[1:]
# Every table can have a commit in flight, and redis-py's pool stops at 100.
POOL = 1000

manager = socketio.AsyncRedisManager(REDIS_URL, redis_options={"max_connections": POOL})
sio = socketio.AsyncServer(async_mode="asgi", client_manager=manager, transports=["websocket"])
commit = Redis.from_url(REDIS_URL, max_connections=POOL).register_script(
    Path(__file__).with_name("commit.lua").read_text()
)


@dataclass
class Table:
    seq: int = 0
    id: str = ""
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)


tables: defaultdict[str, Table] = defaultdict(Table)
table_names: dict[str, str] = {}


def roll_event(seq: int, command: dict[str, str]) -> dict[str, Any]:
    """There are no seats and no hash chain here. Zeros keep the event as large as vttbridge's."""
    faces = [secrets.randbelow(6) + 1 for _ in range(4)]
    dice = [{"sides": 6, "face": face} for face in faces]
    return {
        "seq": seq,
        "id": secrets.token_hex(8),
        "type": "roll",
        "at": time.time_ns() // 1_000_000,
        "command": command["id"],
        "seat": "0" * 13,
        "by": "Player",
        "rolls": [{"formula": command["formula"], "total": sum(faces) + 3, "dice": dice}],
        "fair": {"chain": "0" * 17, "n": seq, "link": "0" * 64},
        "formula": command["formula"],
    }


async def connect(sid: str, _environ: object, auth: dict[str, str]) -> None:
    name = table_names[sid] = auth["token"]
    await sio.enter_room(sid, name)
    await sio.emit("welcome", {"head": tables[name].seq}, to=sid, ignore_queue=True)


async def disconnect(sid: str, _reason: str) -> None:
    del table_names[sid]


async def roll(sid: str, command: dict[str, str]) -> None:
    name = table_names[sid]
    table = tables[name]
    async with table.turn:
        event = roll_event(table.seq + 1, command)
        seq, event_id, data = event["seq"], event["id"], json.dumps(event, separators=(",", ":"))
        keys = [f"{{table:{name}}}:log", f"{{table:{name}}}:meta"]
        entry = [seq, event_id, f"{event['seat']}:{command['id']}", data]
        if not await commit(keys, [table.seq, table.id, *entry]):
            raise RuntimeError("A commit was refused.")
        table.seq, table.id = seq, event_id
        await sio.emit("events", {"cursor": f"{seq}-{event_id}", "events": [event]}, room=name)


for handler in (connect, disconnect, roll):
    sio.on(handler.__name__, handler)

uvicorn.run(socketio.ASGIApp(sio), port=int(PORT), loop="uvloop", log_level="warning")
