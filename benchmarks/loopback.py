"""Starting a server on loopback and talking to it, for benchmarks in vttbridge's own Python."""

import json
import os
import secrets
import socket
import subprocess
import sys
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from typing import Any

from websockets.asyncio.client import ClientConnection, connect

HOST = "127.0.0.1"

Json = dict[str, Any]


def forget_settings() -> None:
    """The user's own settings could point vttbridge at real campaigns."""
    for name in [name for name in os.environ if name.startswith("VTTBRIDGE_")]:
        del os.environ[name]


def free_port() -> int:
    with socket.create_server((HOST, 0)) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def launched(command: list[object], log: Path, ready: str) -> Iterator[int]:
    with log.open("wb") as output:
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=output)
    try:
        while ready not in log.read_text():
            if process.poll() is not None:
                sys.exit(log.read_text())
            time.sleep(0.02)
        yield process.pid
    finally:
        process.kill()
        process.wait()


def request(kind: str, **fields: object) -> Json:
    return {"type": kind, "id": secrets.token_urlsafe(16), **fields}


@asynccontextmanager
async def greeted(port: int, hello: str, token: str) -> AsyncIterator[ClientConnection]:
    async with connect(f"ws://{HOST}:{port}/ws", proxy=None) as wire:
        await wire.send(json.dumps({"type": hello, "protocol": 1, "token": token}))
        await wire.recv()
        yield wire


async def ask(wire: ClientConnection, kind: str, **fields: object) -> Json:
    sent = request(kind, **fields)
    await wire.send(json.dumps(sent))
    while sent["id"] not in (frame := await wire.recv(decode=True)):
        pass
    answer: Json = json.loads(frame)
    if answer["type"] == "refused":
        raise RuntimeError(f"{kind} was refused: {answer['message']}")
    return answer.get("result", answer)  # type: ignore[no-any-return]
