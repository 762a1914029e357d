import pytest

from vttbridge.admin.storage import Storage


@pytest.fixture
async def store(tmp_path):
    opened = await Storage(tmp_path / "data").open()
    yield opened
    await opened.close()
