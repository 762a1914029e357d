import pytest

from tests.support.redis import RedisServer
from vttbridge.store import Storage


@pytest.fixture(scope="module")
def redis(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("redis")) as server:
        yield server


@pytest.fixture
async def store(tmp_path):
    opened = await Storage(tmp_path / "data").open()
    yield opened
    await opened.close()
