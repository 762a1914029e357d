import secrets

import pytest

from tests.support.redis import RedisCluster, RedisServer
from vttbridge.store import Storage


@pytest.fixture(scope="session")
def shared_redis(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("redis")) as server:
        yield server


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    with RedisCluster(tmp_path_factory.mktemp("cluster")) as cluster:
        yield cluster


@pytest.fixture
def server(tmp_path):
    """A Redis that the test may break."""
    with RedisServer(tmp_path / "redis") as server:
        yield server


@pytest.fixture
async def connect(tmp_path):
    """Open a store, as another process would. With no URL it is the test's SQLite file."""
    opened = []

    async def connect(url=None, **options):
        opened.append(await Storage(tmp_path / "data", redis_url=url, **options).open())
        return opened[-1]

    yield connect
    for store in opened:
        await store.close()


@pytest.fixture
def table():
    return secrets.token_hex(6)
