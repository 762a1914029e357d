"""Starting Redis and the server under test, on loopback, and reading what they use."""

import os
import resource
import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, cast

import psutil
import redis

from benchmarks.install import HERE, PYTHON, product_python
from benchmarks.works import LEAN_SOCKETIO, PYTHON_SOCKETIO, SOCKETIO, WS, Server

HOST = "127.0.0.1"
MEMORY_CAP = 2**30
PEERS: dict[Server, tuple[str, list[str | Path]]] = {
    SOCKETIO: ("socketio", ["node", HERE / "peers" / "socketio.mjs"]),
    LEAN_SOCKETIO: ("socketio", ["node", HERE / "peers" / "socketio.mjs"]),
    PYTHON_SOCKETIO: ("socketio", [PYTHON, HERE / "peers" / "python_socketio.py"]),
    WS: ("json", ["node", HERE / "peers" / "ws.mjs"]),
}


class RunFailedError(Exception):
    pass


class Program(NamedTuple):
    pid: int
    log: Path

    def _total(self, read: Callable[[psutil.Process], float]) -> float:
        first, total = psutil.Process(self.pid), 0.0
        for process in (first, *first.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                total += read(process)
        return total

    def cpu_seconds(self) -> float:
        """User and system time of all its processes, with those that have ended."""
        return self._total(lambda process: sum(process.cpu_times()[:4]))

    def resident_bytes(self) -> int:
        return int(self._total(lambda process: process.memory_info().rss))

    def wait_until(self, ready: Callable[[], object]) -> None:
        deadline = time.monotonic() + 60
        while not ready():
            ended = psutil.Process(self.pid).status() == psutil.STATUS_ZOMBIE
            if ended or time.monotonic() > deadline:
                raise RunFailedError(f"{self.log.stem} did not start:\n{self.log.read_text()}")
            time.sleep(0.02)


class Running(NamedTuple):
    server: Program
    redis: Program | None
    address: dict[str, object]
    """How the generator reaches it."""
    redis_port: int

    def redis_bytes(self) -> int:
        """The memory that its data takes, with all of Redis's own bookkeeping."""
        if not self.redis:
            return 0
        with redis.Redis(HOST, self.redis_port) as client:
            return int(cast("dict[str, int]", client.info("memory"))["used_memory_dataset"])


def _free_port() -> int:
    with socket.create_server((HOST, 0)) as listener:
        return int(listener.getsockname()[1])


def _cap_memory() -> None:
    """Only Linux enforces it."""
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))


@contextmanager
def _launched(
    command: Sequence[object], cwd: Path, log: Path, *, capped: bool = False
) -> Iterator[Program]:
    # The user's own settings could point vttbridge at real campaigns.
    env = {name: value for name, value in os.environ.items() if not name.startswith("VTTBRIDGE_")}
    env["NODE_ENV"] = "production"
    with log.open("wb") as output:
        process = subprocess.Popen(
            list(map(str, command)),
            cwd=cwd,
            env=env,
            stdout=output,
            stderr=output,
            preexec_fn=_cap_memory if capped else None,
        )
    try:
        yield Program(process.pid, log)
    finally:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(15)
        process.kill()
        process.wait()


def _answers(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


def _has_loaded(port: int) -> bool:
    with suppress(redis.ConnectionError), redis.Redis(HOST, port) as client:
        return _answers(port) and bool(client.ping())
    return False


@contextmanager
def _redis(folder: Path, port: int, *, durable: bool) -> Iterator[Program]:
    command = ["redis-server", "--bind", HOST, "--port", port, "--save", "", "--appendonly", "yes"]
    command += ["--appendfsync", "always" if durable else "no"]
    with _launched(command, folder, folder / "redis.log") as program:
        program.wait_until(lambda: _has_loaded(port))
        yield program


def _host_code(log: Path) -> str:
    return log.read_text().partition("#host=")[2].partition("\n")[0]


@contextmanager
def running(server: Server, folder: Path, *, durable: bool = True) -> Iterator[Running]:
    """A new server, and a Redis of its own, which keep their data in `folder`."""
    with ExitStack() as stack:
        redis_port, store = _free_port(), None
        if server.redis:
            store = stack.enter_context(_redis(folder, redis_port, durable=durable))
        port, url, log = _free_port(), f"redis://{HOST}:{redis_port}", folder / "server.log"
        if server.checkout:
            command = [product_python(server.checkout), "-m", "vttbridge", "serve", *server.flags]
            command += ["--port", port, "--data-dir", folder / "data"]
            command += [] if server.limited else ["--no-rate-limit"]
            command += ["--redis-url", url] if store else []
            command += [] if durable else ["--accept-data-loss"]
            program = stack.enter_context(
                _launched(command, server.checkout, log, capped=server.limited)
            )
            program.wait_until(lambda: _host_code(log))
            address = {"port": port, "framing": "json", "hostCode": _host_code(log)}
        else:
            framing, script = PEERS[server]
            program = stack.enter_context(_launched([*script, port, url, *server.flags], HERE, log))
            program.wait_until(lambda: _answers(port))
            address = {"port": port, "framing": framing}
        yield Running(program, store, address, redis_port)
