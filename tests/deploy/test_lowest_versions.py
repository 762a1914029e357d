"""An evening's play on the oldest release of each package that pyproject.toml allows."""

import base64
import json
import re
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

import pytest

from tests.spreadsheets.files import xlsx
from tests.support.redis import RedisServer
from tests.support.server import Server, cli

ROOT = Path(__file__).parents[2]
DEPENDENCIES = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]


def lowest(folder):
    """A Python that has those releases, and finds vttbridge in this checkout."""
    venv.create(folder)
    pins = [re.sub(r">=([^,]+).*", r"==\1", dependency) for dependency in DEPENDENCIES]
    assert all("==" in pin for pin in pins)
    subprocess.run([sys.executable, "-m", "pip", "--python", folder, "install", *pins], check=True)
    [packages] = folder.glob("lib/*/site-packages")
    (packages / "checkout.pth").write_text(str(ROOT))
    return folder / "bin" / "python"


async def play(server):
    table = await server.create_table()
    async with server.seat(table["tokens"]["gm"]) as gm:
        kay = (await gm.do("roll_character", name="Kay"))["character"]
        shop = (await gm.do("add_shop", name="Stall"))["created"]
        book = xlsx(Wares=[["Name", "DC"], ["Rifle", 15]])
        await gm.ask("upload", offset=0, data=base64.b64encode(book).decode())
        await gm.ask("preview_import", filename="shop.xlsx")
        await gm.do("import_shop", shop=shop)
        [rifle] = (await gm.ask("browse_shop", shop=shop, character=kay))["wares"]
        assert rifle["quote"]["success"]
        await gm.do("buy", character=kay, ware=rifle["id"])
        await gm.do("roll", formula="4d6kh3")
    return table["table"]


@pytest.mark.timeout(600)
async def test_play_back_up_restore_and_verify(tmp_path):
    python = lowest(tmp_path / "venv")
    with RedisServer(tmp_path) as redis:
        for store, url in ("sqlite", None), ("redis", redis.url):
            with Server(tmp_path / store, redis_url=url, python=python) as server:
                table, backup = await play(server), tmp_path / f"{store}.vttbridge"
                server.cli("table", "backup", table, backup)
                server.cli("table", "restore", backup, "--replace")
                (tmp_path / "record").write_text(server.cli("table", "export", table).stdout)
            assert "Traceback" not in server.output
            verdict = cli("verify", tmp_path / "record", "--json", python=python)
            assert json.loads(verdict.stdout)["checked"] >= 3
