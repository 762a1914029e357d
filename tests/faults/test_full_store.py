"""The host gets out of a store that is full, and gets the tables out of one that is read-only."""

import asyncio
import json
import shutil
import subprocess
import sys
from pathlib import Path
from secrets import token_urlsafe

import pytest

from tests.server.rig import fetch, health_becomes, resend, roll, roll_many
from tests.support.redis import wait_until
from tests.support.server import Server, new_id

OLD = Path(__file__).parents[1] / "fixtures" / "format-1"


class SmallDisk:
    """A real file system of 16 MB on `folder`, which only commands run through `prefix` can see."""

    def __init__(self, folder, holder):
        self.folder = folder
        self.prefix = ["nsenter", f"-t{holder.pid}", "-U", "-m", "--preserve-credentials", "--wd=."]

    def run(self, *command, check=True):
        command = [*self.prefix, *map(str, command)]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=60)
        assert not check or done.returncode == 0, done.stderr
        return done

    def table(self, *args, **more):
        data = self.folder / "data"
        return self.run(
            sys.executable, "-m", "vttbridge", "table", *args, "--data-dir", data, **more
        )

    def fill(self):
        filling = self.run("sh", "-c", 'cat /dev/zero >> "$0"', self.folder / "film", check=False)
        assert "No space" in filling.stderr

    def server(self, directory):
        server = Server(directory, "--no-rate-limit")
        server.prefix, server.storage = self.prefix, ["--data-dir", str(self.folder / "data")]
        return server


@pytest.fixture
def disk(tmp_path):
    if not shutil.which("unshare") or subprocess.run(["unshare", "-rm", "true"]).returncode:
        pytest.skip("A disk of the test's own needs Linux's user namespaces.")
    (folder := tmp_path / "disk").mkdir()
    script = 'mount -t tmpfs -o size=16m none "$0" && echo mounted && cat'
    command = ["unshare", "-rm", "sh", "-c", script, folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline() == b"mounted\n"
        yield SmallDisk(folder, holder)


def bulk(shop):
    """A command whose event takes over 20 kB, even when it is compressed."""
    details = [[{"label": f"{n}", "value": token_urlsafe(370)} for n in range(20)] for _ in "abc"]
    wares = [{"name": token_urlsafe(9), "price": {"dc": 5}, "details": each} for each in details]
    return {"type": "stock_shop", "id": new_id(), "shop": shop, "wares": wares}


async def add_bulk(gm, count):
    """The code of the first refusal, if any."""
    answer = await resend(gm, {"type": "add_shop", "id": new_id(), "name": token_urlsafe(9)})
    shop = answer.get("created")
    for _ in range(count):
        if "seq" in answer:
            answer = await resend(gm, bulk(shop))
    return answer.get("code")


async def two_tables(server):
    large, small = [await server.create_table(name=name) for name in ("Large", "Small")]
    async with server.seat(large["tokens"]["gm"]) as gm:
        assert await add_bulk(gm, 100) is None
    return large, small


async def play_until_refused(server, table):
    async with server.seat(table["tokens"]["gm"]) as gm:
        await add_bulk(gm, 1000)
        # The room that was too little for the last of those may still hold a new table.
        while "seq" in (answer := await resend(gm, roll())):
            pass
        return answer["code"]


async def make_room(server, large, small):
    assert (await fetch(server, "/healthz")).status == 503
    async with server.host() as host, server.seat(small["tokens"]["gm"]) as gm:
        listed = await host.ask("list_tables")
        assert ("is full" in listed["outage"], len(listed["tables"])) == (True, 2)
        refusal = await host.request("create_table", name="Third", system="stardrive")
        assert (refusal["code"], refusal.get("retryable", False)) == ("store_full", False)
        assert (await host.ask("back_up_table", table=large["table"]))["size"] > 1000
        await host.ask("delete_table", table=large["table"])
        await health_becomes(server, 200)
        assert await add_bulk(gm, 20) is None
        assert (await host.ask("list_tables")).get("outage", "") == ""
    assert "Traceback" not in server.output


async def test_a_disk_that_play_fills(disk, tmp_path):
    with disk.server(tmp_path) as server:
        large, small = await two_tables(server)
        async with server.host() as host:
            # Asking can free a little, since the host's writes empty SQLite's WAL.
            while not (await host.ask("list_tables")).get("outage"):
                assert await play_until_refused(server, large) == "unavailable"
        await make_room(server, large, small)


@pytest.mark.parametrize("made_by", ["this version", "0.1.0"])
async def test_a_server_starts_on_a_full_disk(disk, tmp_path, made_by):
    if made_by == "0.1.0":
        disk.run("cp", "-r", OLD / "data", disk.folder)
        for recorded in json.loads((OLD / "facts.json").read_bytes()).values():
            disk.table("delete", recorded["table"], "--yes")
    with disk.server(tmp_path) as server:
        large, small = await two_tables(server)
        server.stop()
    disk.fill()
    with disk.server(tmp_path) as server:
        assert "is full" in server.output.partition("Nobody can play")[2]
        await make_room(server, large, small)


async def test_a_full_redis(redis, tmp_path):
    with Server(tmp_path, "--no-rate-limit", redis_url=redis.url) as server:
        large, small = await two_tables(server)
    used = int(redis.call("INFO", "memory").partition(b"used_memory:")[2].split()[0])
    redis.call("CONFIG", "SET", "maxmemory", used - 500_000)
    with Server(tmp_path, "--no-rate-limit", redis_url=redis.url) as server:
        assert "is full" in server.output.partition("Nobody can play")[2]
        await make_room(server, large, small)
        wait_until(lambda: list(tmp_path.glob("data/backups/*/*.vttbridge")), "it makes a backup")


async def test_a_disk_that_was_full_before_there_was_a_reserve(disk, tmp_path):
    table = json.loads((OLD / "facts.json").read_bytes())["potestas"]
    disk.run("cp", "-r", OLD / "data", disk.folder)
    disk.fill()
    with disk.server(tmp_path) as server:
        async with server.host() as host, server.seat(table["tokens"]["gm"]) as gm:
            assert "is full" in (await host.ask("list_tables"))["outage"]
            await host.ask("back_up_table", table=table["table"])
            assert (await host.request("delete_table", table=table["table"]))[
                "code"
            ] == "store_full"
            await asyncio.to_thread(disk.run, "rm", disk.folder / "film")
            await health_becomes(server, 200)
            await gm.do("roll", formula="1d6")
            await host.ask("ping")
            token = host.welcome["token"]
    with disk.server(tmp_path) as server:
        async with server.socket() as wire:
            await wire.send({"type": "host_hello", "protocol": 1, "token": token})
            await wire.next("host_welcome")


@pytest.mark.parametrize("ending", ["stop", "kill"])
async def test_a_read_only_data_directory_can_be_backed_up(disk, tmp_path, ending):
    with disk.server(tmp_path) as server:
        table = await server.create_table(name="Verge")
        async with server.seat(table["tokens"]["gm"]) as gm:
            last = await roll_many(gm, 3)
        getattr(server, ending)()
    disk.run("mount", "-o", "remount,ro", disk.folder)
    assert "Verge" in disk.table("list").stdout
    disk.table("backup", table["table"], tmp_path / "saved")
    assert "permissions" in disk.table("delete", table["table"], "-y", check=False).stderr
    elsewhere = Server(tmp_path / "elsewhere").cli("table", "restore", tmp_path / "saved", "--json")
    assert json.loads(elsewhere.stdout)["events"] == last["seq"] + 1
