"""Sharing, asked for on the host's socket or with --share."""

import asyncio
import hashlib
import io
import os
import signal
import socket
import tarfile
from ipaddress import IPv4Network
from types import SimpleNamespace

import pytest
from websockets.asyncio.client import connect

from tests.server.rig import fetch, until
from tests.support.server import Server, Wire, cli
from vttbridge.server import limits
from vttbridge.server.sharing import (
    cloudflare,
    cloudflared_download,
    network,
    supervisor,
    tailscale,
)


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    for way in (cloudflare, tailscale, network):
        monkeypatch.setattr(way, "CHECK_SECONDS", 0.1)
    monkeypatch.setattr(supervisor, "RETRY_SECONDS", (0, 0))


@pytest.fixture
async def server(tunnels, start):
    return await start()


@pytest.fixture
async def host(server, stack):
    return await stack.enter_async_context(server.host())


async def reaches(host, state, address=None):
    async with asyncio.timeout(30):
        while True:
            now = await host.ask("get_addresses")
            if now["sharing"]["state"] == state and address in (None, now["address"]):
                return now
            assert now["sharing"]["state"] != "failed", now
            await asyncio.sleep(0.02)


async def test_a_quick_tunnel_from_start_to_stop(server, host, tunnels):
    heard = []
    server.services.address.on_change(lambda: heard.append(server.services.address.public))
    assert "sharing" not in host.welcome["addresses"]
    for _ in range(2):
        await host.ask("share", way="cloudflare")
    await reaches(host, "on", "https://1.tunnel.test")
    [run] = tunnels.runs
    assert run["arguments"][-2:] == ["--url", server.url]
    assert (await server.create_table())["links"]["gm"].startswith("https://1.tunnel.test/#")

    tunnels.set(mode="offline")
    await reaches(host, "reconnecting", "https://1.tunnel.test")
    tunnels.set(mode="work")
    await reaches(host, "on", "https://1.tunnel.test")
    os.kill(run["pid"], signal.SIGKILL)
    await reaches(host, "on", "https://2.tunnel.test")

    stopped = await host.ask("stop_sharing")
    assert (stopped["address"], stopped.get("sharing"), tunnels.alive) == (server.url, None, [])
    assert heard == ["https://1.tunnel.test", None, "https://2.tunnel.test", None]


async def test_a_new_name_is_in_no_link_until_it_has_had_time(server, host, tunnels):
    tunnels.set(name="new.trycloudflare.com")
    await host.ask("share", way="cloudflare")
    await until(lambda: "20 seconds" in server.services.sharing.status.message)
    assert (await host.ask("get_addresses"))["address"] == server.url
    # The tunnel is open already.
    assert (await fetch(server, "/metrics")).status == 403


async def test_a_tunnel_that_keeps_failing_is_given_up(server, host, tunnels):
    await host.ask("share", way="cloudflare")
    await reaches(host, "on")
    tunnels.set(mode="refuse")
    os.kill(tunnels.alive[0], signal.SIGKILL)
    await reaches(host, "failed", server.url)
    assert len(tunnels.runs) == 3


@pytest.mark.parametrize(
    ("way", "mode", "words", "link"),
    [
        ("cloudflare", "refuse", "wait a few minutes", ""),
        ("cloudflare", "fail", "failed to request quick Tunnel", ""),
        ("cloudflare", "hang", "cannot connect", ""),
        ("cloudflare", "offline", "cannot connect", ""),
        ("tailscale", "no daemon", "not connected", ""),
        ("tailscale", "status hangs", "does not answer", ""),
        ("tailscale", "signed out", "Sign in", "https://login.tailscale.test/a/1"),
        ("tailscale", "refuse", "already sharing", ""),
        ("tailscale", "hang", "in time", ""),
        (
            "tailscale",
            "approve, but exit",
            "Allow",
            "https://login.tailscale.test/f/funnel?node=n1",
        ),
    ],
)
async def test_a_failure_is_explained(server, host, tunnels, monkeypatch, way, mode, words, link):
    if "hang" in mode or mode == "offline":
        monkeypatch.setattr(cloudflare, "START_SECONDS", 1)
        monkeypatch.setattr(tailscale, "ANSWER_SECONDS", 3 if mode == "hang" else 1)
    tunnels.set(mode=mode)
    await host.ask("share", way=way)
    sharing = (await reaches(host, "failed", server.url))["sharing"]
    assert words in sharing["message"]
    assert sharing.get("link", "") == link
    await until(lambda: not tunnels.alive)


async def test_funnel_waits_for_approval_and_replaces_another_way(server, host, tunnels):
    await host.ask("share", way="cloudflare")
    await reaches(host, "on")
    tunnels.set(mode="approve")
    await host.ask("share", way="tailscale")
    waiting = await reaches(host, "waiting", server.url)
    assert waiting["sharing"]["link"] == "https://login.tailscale.test/f/funnel?node=n1"
    for mode, state in (("work", "on"), ("offline", "reconnecting"), ("work", "on")):
        tunnels.set(mode=mode)
        await reaches(host, state, "https://box.tunnel.test")
    assert tunnels.runs[1]["arguments"] == ["funnel", str(server.port)]
    assert tunnels.alive == [tunnels.runs[1]["pid"]]


async def test_players_behind_a_tunnel_have_their_own_limits(server, host, tunnels):
    async def status(player):
        return (await fetch(server, "/nothing", {"X-Forwarded-For": player})).status

    await host.ask("share", way="tailscale")
    await reaches(host, "on")
    server.services.limits.requests = limits.Buckets(0.001, 0.5, enforced=True)
    players = ["192.0.2.1", "192.0.2.1", "192.0.2.9, 192.0.2.1", "192.0.2.2"]
    assert [await status(player) for player in players] == [404, 429, 429, 404]
    await host.ask("stop_sharing")
    assert [await status(player) for player in ("192.0.2.3", "192.0.2.4")] == [404, 429]


async def test_only_the_host_shares_and_not_over_a_fixed_address(server, start, tunnels):
    async with server.seat((await server.create_table())["tokens"]["gm"]) as gm:
        assert (await gm.request("share", way="cloudflare"))["code"] == "unknown_type"
    async with (await start(public_url="https://fixed.test")).host() as host:
        assert (await host.request("share", way="cloudflare"))["code"] == "fixed_address"
    assert tunnels.runs == []


def adapters(monkeypatch, addresses, down=()):
    entries = {
        name: [SimpleNamespace(family=socket.AF_INET, address=ip)] for name, ip in addresses.items()
    }
    stats = {name: SimpleNamespace(isup=name not in down) for name in addresses}
    monkeypatch.setattr(network.psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(network.psutil, "net_if_stats", lambda: stats)


def test_the_home_network_is_found_among_others(monkeypatch):
    found = {
        "Loopback": "127.0.0.1",
        "vEthernet (WSL)": "172.20.0.1",
        "Ethernet 2": "192.168.56.1",
        "Ethernet": "192.168.1.9",
        "Wi-Fi": "10.0.0.23",
        "Tailscale": "100.64.0.7",
        "Modem": "203.0.113.5",
        "Bluetooth": "169.254.3.3",
    }
    adapters(monkeypatch, found, down=["Ethernet"])
    assert network.own_addresses() == ["10.0.0.23", "192.168.56.1", "172.20.0.1"]


async def test_this_network_is_let_in_only_while_shared(server, host, monkeypatch):
    monkeypatch.setattr(network, "PRIVATE", [IPv4Network("127.0.0.0/8")])
    token = (await server.create_table())["tokens"]["player"]

    async def gets_in(ip):
        try:
            async with connect(f"ws://{ip}:{server.port}/ws", proxy=None) as opened:
                return bool(await Wire(opened).hello(token))
        except ConnectionRefusedError:
            return False

    adapters(monkeypatch, {})
    await host.ask("share", way="network")
    assert "no home network" in (await reaches(host, "failed"))["sharing"]["message"]
    adapters(monkeypatch, {"Wi-Fi": "127.0.0.2", "VPN": "127.0.0.3"})
    assert not await gets_in("127.0.0.2")
    await host.ask("share", way="network")
    shared = await reaches(host, "on", f"http://127.0.0.2:{server.port}")
    assert shared["sharing"]["other_ips"] == ["127.0.0.3"]
    assert (await gets_in("127.0.0.2"), await gets_in("127.0.0.3")) == (True, False)
    await host.ask("share", way="network", ip="127.0.0.3")
    await reaches(host, "on", f"http://127.0.0.3:{server.port}")
    assert (await gets_in("127.0.0.2"), await gets_in("127.0.0.3")) == (False, True)
    adapters(monkeypatch, {"Wi-Fi": "127.0.0.4"})
    await reaches(host, "on", f"http://127.0.0.4:{server.port}")
    await host.ask("stop_sharing")
    assert not await gets_in("127.0.0.4")


def downloaded(server):
    return [file.name for file in (server.directory / "data" / "programs").glob("*")]


@pytest.mark.parametrize("packed", [False, True])
async def test_cloudflared_is_downloaded_once_with_consent(
    server, host, release, monkeypatch, packed
):
    if packed:
        with tarfile.open(fileobj=(archive := io.BytesIO()), mode="w:gz") as tar:
            (member := tarfile.TarInfo("cloudflared")).size = len(release.content)
            tar.addfile(member, io.BytesIO(release.content))
        release.content = archive.getvalue()
        digest = hashlib.sha256(release.content).hexdigest()
        monkeypatch.setattr(cloudflared_download.platform, "system", lambda: "Darwin")
        monkeypatch.setitem(cloudflared_download.SHA256, "darwin-amd64.tgz", digest)
    assert (await host.request("share", way="cloudflare"))["code"] == "needs_download"
    assert release.asked == []
    for download in (True, False):
        await host.ask("share", way="cloudflare", download=download)
        await reaches(host, "on")
        await host.ask("stop_sharing")
    assert release.asked == [f"/cloudflared-{'darwin-amd64.tgz' if packed else 'linux-amd64'}"]
    assert downloaded(server) == ["cloudflared-2026.8.2"]


@pytest.mark.parametrize(
    ("mode", "words"),
    [
        ("refuse", "403"),
        ("cut", "download failed"),
        ("hang", "download failed"),
        ("change", "not the expected file"),
        ("no hash", "no checked download"),
    ],
)
async def test_a_bad_download_is_never_kept(server, host, release, monkeypatch, mode, words):
    release.mode = mode
    if mode == "hang":
        monkeypatch.setattr(cloudflared_download, "STALLED_SECONDS", 1)
    if mode == "no hash":
        monkeypatch.setattr(cloudflared_download.platform, "machine", lambda: "riscv64")
    await host.ask("share", way="cloudflare", download=True)
    assert words in (await reaches(host, "failed"))["sharing"]["message"]
    assert downloaded(server) == []


async def test_a_download_can_be_stopped(server, host, release):
    release.mode = "hang"
    await host.ask("share", way="cloudflare", download=True)
    await reaches(host, "downloading")
    await host.ask("stop_sharing")
    assert downloaded(server) == []


@pytest.mark.parametrize(("way", "end"), [("cloudflare", "stop"), ("tailscale", "kill")])
async def test_the_flag_shares_until_the_server_ends(tmp_path, tunnels, way, end):
    with Server(tmp_path, "--share", way) as server:
        await until(lambda: "Shared at https://" in server.output)
        assert ".tunnel.test/#host=" in server.cli("host", "link").stdout
        getattr(server, end)()
        await until(lambda: not tunnels.alive)
        assert "Traceback" not in server.output
        server.flags = []
        server.start()
        assert server.cli("host", "link").stdout.startswith(server.url)
    assert len(tunnels.runs) == 1


@pytest.mark.parametrize(
    ("flags", "words"), [([], "not on PATH"), (["--public-url", "a.test"], "cannot be used with")]
)
def test_the_flag_says_why_it_cannot_share(tmp_path, release, flags, words):
    done = cli("serve", "--share", "cloudflare", "--data-dir", tmp_path, *flags, check=False)
    assert done.returncode == 1
    assert words in done.stderr
