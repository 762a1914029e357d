"""A real server process, and a bare socket that speaks the protocol to it."""

import asyncio
import json
import secrets
import signal
import subprocess
import sys
from contextlib import asynccontextmanager
from pathlib import Path

from websockets.asyncio.client import connect

from tests.support.redis import HOST, Running, free_ports, wait_until


def cli(*args, check=True, python=sys.executable, **more):
    command = [python, "-m", "vttbridge", *map(str, args)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=60, **more)
    assert not check or done.returncode == 0, done.stderr
    return done


def new_id():
    return secrets.token_urlsafe(16)


class Server(Running):
    """`vttbridge serve` on a free loopback port. It keeps its port and data when started again."""

    def __init__(self, directory, *flags, redis_url=None, python=sys.executable):
        self.python = python
        self.directory = Path(directory)
        self.flags = [str(flag) for flag in flags]
        self.storage = ["--data-dir", str(self.directory / "data")]
        self.storage += ["--redis-url", redis_url] if redis_url else []
        [self.port] = free_ports(1)
        self.url = f"http://{HOST}:{self.port}"
        self.ws = f"ws://{HOST}:{self.port}/ws"
        self.process = None
        self.prefix = []
        self._host_token = None

    @property
    def output(self):
        """All that the server has printed or logged since it last started."""
        return (self.directory / f"{self.port}.log").read_text(encoding="utf-8")

    @property
    def host_link(self):
        """The single-use link that it printed."""
        return next(word for word in self.output.split() if "#host=" in word)

    def start(self):
        self.directory.mkdir(parents=True, exist_ok=True)
        command = [self.python, "-m", "vttbridge", "serve", "--port", str(self.port)]
        with (self.directory / f"{self.port}.log").open("wb") as log:
            self.process = subprocess.Popen(
                [*self.prefix, *command, *self.storage, *self.flags], stdout=log, stderr=log
            )
        wait_until(lambda: "#host=" in self.output or self.process.poll() is not None, "it is up")
        assert self.process.poll() is None, self.output

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def stop(self):
        self.process.send_signal(signal.SIGTERM)
        return self.process.wait(30)

    def cli(self, *args, **more):
        """Run a command against this server's store."""
        return cli(*args, *self.storage, python=self.python, **more)

    @asynccontextmanager
    async def socket(self, **options):
        async with connect(self.ws, proxy=None, **options) as socket:
            yield Wire(socket)

    @asynccontextmanager
    async def seat(self, token, **hello):
        """A socket that has been welcomed."""
        async with self.socket() as wire:
            await wire.hello(token, **hello)
            yield wire

    @asynccontextmanager
    async def host(self):
        """The host's socket. The first use spends the printed link."""
        async with self.socket() as wire:
            token = self._host_token or self.host_link.partition("#host=")[2]
            await wire.send({"type": "host_hello", "protocol": 1, "token": token})
            wire.welcome = await wire.next("host_welcome")
            self._host_token = wire.welcome.get("token", token)
            yield wire

    async def create_table(self, system="stardrive", name="Test", **more):
        """As `table create --json` prints it: table, tokens and links."""
        async with self.host() as host:
            return await host.ask("create_table", name=name, system=system, **more)


class Wire:
    """Keeps every frame that it reads in `frames`, and every event in `events`."""

    def __init__(self, socket):
        self.socket = socket
        self.frames = []
        self.events = []
        self.welcome = self.cursor = None

    async def send(self, message):
        await self.socket.send(message if isinstance(message, str | bytes) else json.dumps(message))

    async def receive(self):
        async with asyncio.timeout(30):
            self.frames.append(await self.socket.recv())
        message = json.loads(self.frames[-1])
        self.events += message["events"] if message["type"] == "events" else []
        self.cursor = message.get("cursor", self.cursor)
        return message

    async def next(self, kind):
        """Read on to the next message of this type."""
        while (message := await self.receive())["type"] != kind:
            assert message["type"] != "refused", message
        return message

    async def hello(self, token, **more):
        await self.send({"type": "hello", "protocol": 1, "token": token, **more})
        self.welcome = await self.next("welcome")
        return self.welcome

    async def answer(self, command):
        """Read on to this id's event, reply or refusal."""
        while True:
            message = await self.receive()
            for found in message["events"] if message["type"] == "events" else [message]:
                if found.get("command") == command:
                    return found

    async def request(self, kind, /, **fields):
        message = {"type": kind, "id": new_id(), **fields}
        await self.send(message)
        return await self.answer(message["id"])

    async def do(self, kind, /, **fields):
        """The event of a command that must not be refused."""
        event = await self.request(kind, **fields)
        assert "seq" in event, event
        return event

    async def ask(self, kind, /, **fields):
        """The result of a query, or of a command that issues a link."""
        reply = await self.request(kind, **fields)
        if "seq" in reply:
            reply = await self.answer(reply["command"])
        assert reply["type"] == "reply", reply
        return reply["result"]

    async def event(self, seq):
        """This event, whether it has come yet or not."""
        while not (found := [event for event in self.events if event["seq"] == seq]):
            await self.receive()
        return found[0]

    async def close_code(self):
        """Read on until the server closes the socket."""
        async with asyncio.timeout(30):
            await self.socket.wait_closed()
        return self.socket.close_code
