"""Back up, restore and delete a long table, while another table rolls. It needs Linux.

The server has its default limits and 1 GiB of address space. Run it with vttbridge's own Python.
"""

import argparse
import asyncio
import json
import multiprocessing
import re
import resource
import subprocess
import sys
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack, suppress
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory

from websockets.asyncio.client import ClientConnection

from benchmarks.loopback import HOST, ask, forget_settings, free_port, greeted, launched, request
from vttbridge.admin import hosting
from vttbridge.live.table_log import TableLog, entry_of, new_context
from vttbridge.model.entities import Seat
from vttbridge.model.events import Event
from vttbridge.protocol.host import CreateTable
from vttbridge.store import Entry, Storage
from vttbridge.table.decide import decide

CAP_BYTES = 2**30
ROLL_GAP_SECONDS = 0.025


async def _make_tables(storage: Storage, events: int, formula: str) -> tuple[str, str]:
    """The long table's id, and a token for the other table."""
    store = await storage.open()
    wanted = CreateTable("Measured", "stardrive", id=hosting.new_command_id())
    long, other = [await hosting.create_table(store, "", wanted) for _ in range(2)]
    log = await TableLog.load(store, long.table)
    first, gm = await store.read(log.table, 0, 1), next(iter(log.state.all(Seat).values()))

    def entries() -> Iterator[Entry]:
        yield from first
        while log.state.seq < events:
            command = log.codec.read(json.dumps(request("roll", formula=formula)))
            event = decide(log.codec.system, log.state, gm, command, new_context(log.dice))
            assert isinstance(event, Event), event
            log.state.apply(event)
            yield entry_of(event)

    await store.create(log.table, entries(), log.secret, replace=True)
    await store.close()
    return log.table, other.tokens["gm"]


def _keep_rolling(port: int, token: str, pipe: Connection) -> None:
    """In a process of its own. Each message is answered with the waits since the last."""

    async def roll() -> None:
        waits = []
        async with greeted(port, "hello", token) as wire:
            while True:
                started = time.perf_counter()
                await ask(wire, "roll", formula="1d20")
                waits.append(time.perf_counter() - started)
                if pipe.poll():
                    pipe.recv()
                    pipe.send(waits)
                    waits = []
                await asyncio.sleep(ROLL_GAP_SECONDS)

    asyncio.run(roll())


def _megabytes(pid: int, field: str) -> int:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(re.findall(rf"{field}:\s+(\d+)", status)[0]) // 1024


def _steps(
    host: ClientConnection, table: str, flags: list[object], file: Path
) -> dict[str, Callable[[], Awaitable[object]]]:
    pieces: list[tuple[int, str]] = []

    async def automatic() -> None:
        while not (await ask(host, "list_backups", table=table))["backups"]:  # noqa: ASYNC110
            await asyncio.sleep(0.2)

    async def download() -> None:
        piece, offset = await ask(host, "back_up_table", table=table), 0
        while data := piece["data"]:
            pieces.append((offset, data))
            offset += len(data) * 3 // 4
            piece = await ask(host, "download", offset=offset)

    async def upload() -> None:
        for offset, data in pieces:
            await ask(host, "upload", offset=offset, data=data)
        await ask(host, "preview_restore")

    async def command(*words: object) -> None:
        line = [sys.executable, "-m", "vttbridge", "table", *map(str, [*words, *flags])]
        await asyncio.to_thread(subprocess.run, line, check=True, capture_output=True)

    return {
        "Automatic backup": automatic,
        "Nothing": lambda: asyncio.sleep(5),
        "Back up and download": download,
        "Upload and preview": upload,
        "Restore over it": lambda: ask(host, "restore_table", replace=True),
        "Delete": lambda: ask(host, "delete_table", table=table),
        "Restore": lambda: ask(host, "restore_table"),
        "`table backup`": lambda: command("backup", table, file),
        "`table restore --replace`": lambda: command("restore", file, "--replace"),
        "`table delete`": lambda: command("delete", table, "--yes"),
    }


async def _measure(folder: Path, storage: Storage, events: int, formula: str) -> None:
    table, token = await _make_tables(storage, events, formula)
    flags: list[object] = ["--data-dir", storage.data_dir]
    flags += ["--redis-url", storage.redis_url] if storage.redis_url else []
    port, log, file = free_port(), folder / "server.log", folder / "backup"
    serve = [sys.executable, "-m", "vttbridge", "serve", "--port", port, *flags]
    with launched(serve, log, "#host=") as pid:
        resource.prlimit(pid, resource.RLIMIT_AS, (CAP_BYTES, CAP_BYTES))
        pipe, theirs = multiprocessing.Pipe()
        spawn = multiprocessing.get_context("spawn")
        roller = spawn.Process(target=_keep_rolling, args=(port, token, theirs), daemon=True)
        roller.start()
        theirs.close()
        before, code = _megabytes(pid, "VmRSS"), log.read_text().split("#host=")[1].split()[0]
        print("| Step | Seconds | Other table's p99 | Its longest wait | Server's peak growth |")
        print("|---|---|---|---|---|")
        try:
            async with greeted(port, "host_hello", code) as host:
                for name, step in _steps(host, table, flags, file).items():
                    started = time.perf_counter()
                    await step()
                    seconds = time.perf_counter() - started
                    pipe.send(None)
                    waits = sorted(1000 * wait for wait in pipe.recv())
                    p99, growth = waits[len(waits) * 99 // 100], _megabytes(pid, "VmHWM") - before
                    cells = f"{seconds:.1f} | {p99:.0f} ms | {waits[-1]:.0f} ms | {growth} MB"
                    print(f"| {name} | {cells} |", flush=True)
        finally:
            roller.kill()
    print(f"\nThe backup has {file.stat().st_size / 1e6:.0f} MB.\n")


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.big_table", description=__doc__)
    parser.add_argument("--events", type=int, default=200_000, help="default: 200000")
    parser.add_argument("--formula", default="1d20+5", help="what each event rolls")
    parser.add_argument("--store", choices=["sqlite", "redis"], help="default: both")
    options = parser.parse_args()
    forget_settings()
    for store in [options.store] if options.store else ["sqlite", "redis"]:
        print(f"{options.events:,} rolls of {options.formula}, in {store}\n", flush=True)
        with ExitStack() as stack:
            folder, url = Path(stack.enter_context(TemporaryDirectory())), None
            if store == "redis":
                port = free_port()
                redis = ["redis-server", "--bind", HOST, "--port", port, "--dir", folder]
                redis += ["--save", "", "--appendonly", "yes", "--appendfsync", "always"]
                stack.enter_context(launched(redis, folder / "redis.log", "Ready to accept"))
                url = f"redis://{HOST}:{port}"
            storage = Storage(folder / "data", url)
            asyncio.run(_measure(folder, storage, options.events, options.formula))


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        main()
