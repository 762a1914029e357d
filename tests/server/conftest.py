import asyncio
from contextlib import AsyncExitStack

import pytest
import uvloop

from tests.server.rig import in_process
from tests.support.proactor import ProactorLoop
from tests.support.redis import RedisServer
from tests.support.server import Server
from vttbridge.server import limits


def pytest_asyncio_loop_factories(item):
    """The server runs on uvloop, but for the proactor on Windows."""
    if item.path.name == "test_connection.py":
        return {"uvloop": uvloop.new_event_loop, "proactor": ProactorLoop}
    return {"asyncio": asyncio.new_event_loop}


@pytest.fixture(scope="session")
def redis(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("redis")) as redis:
        yield redis


def shared_server(tmp_path_factory, redis_url):
    directory = tmp_path_factory.mktemp("server")
    with Server(directory, "--no-rate-limit", redis_url=redis_url) as server:
        yield server
    assert "Traceback" not in server.output


@pytest.fixture(scope="session")
def embedded(tmp_path_factory):
    yield from shared_server(tmp_path_factory, None)


@pytest.fixture(scope="session")
def east(tmp_path_factory, redis):
    yield from shared_server(tmp_path_factory, redis.url)


@pytest.fixture(scope="session")
def west(tmp_path_factory, redis):
    """A second process on the Redis of `east`."""
    yield from shared_server(tmp_path_factory, redis.url)


@pytest.fixture(params=["sqlite", "redis"])
def redis_url(request):
    return request.getfixturevalue("redis").url if request.param == "redis" else None


@pytest.fixture
def server(request, redis_url):
    return request.getfixturevalue("east" if redis_url else "embedded")


@pytest.fixture
def other(request, redis_url):
    """Where a second client goes: to another process, if the store has several."""
    return request.getfixturevalue("west" if redis_url else "embedded")


@pytest.fixture
async def table(server):
    return await server.create_table()


@pytest.fixture
def tokens(table):
    return table["tokens"]


@pytest.fixture
async def stack():
    async with AsyncExitStack() as stack:
        yield stack


@pytest.fixture
async def gm(server, tokens, stack):
    return await stack.enter_async_context(server.seat(tokens["gm"]))


@pytest.fixture
async def player(other, tokens, stack):
    return await stack.enter_async_context(other.seat(tokens["player"]))


@pytest.fixture
async def overlay(other, tokens, stack):
    return await stack.enter_async_context(other.seat(tokens["spectator"]))


@pytest.fixture
def frozen(monkeypatch):
    """No bucket refills until the test moves `frozen.now`."""

    class Clock:
        now = 1024.0

        def monotonic(self):
            return self.now

    monkeypatch.setattr(limits, "time", clock := Clock())
    return clock


@pytest.fixture
def start(tmp_path, stack):
    """Start a server in this process, with every limit in force."""
    return lambda **settings: stack.enter_async_context(in_process(tmp_path, **settings))
