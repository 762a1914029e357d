"""Pages, manifests, health and metrics."""

import asyncio
import gzip
import io
import json
import zipfile

import pytest

from tests.server.rig import fetch, metric
from tests.support.redis import HOST
from vttbridge.server.http import static

PUBLIC = "https://example.org/games/bridge"


@pytest.fixture
def files(tmp_path, monkeypatch):
    """Stand-ins for the built clients, beside a file that must stay private."""
    for name, text in {
        "private.json": "private",
        "static/web/index.html": "<h1>Table</h1>",
        "static/web/.hidden.js": "private",
        "static/overlay/index.html": "<h1>Overlay</h1>",
        "static/owlbear/manifest.json": '{"icon": "{{address}}/owlbear/icon.svg"}',
        "static/foundry/module.json": '{"download": "{{download}}"}',
    }.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(static, "ROOT", tmp_path / "static")
    static._built.cache_clear()
    yield
    static._built.cache_clear()


async def raw(server, request):
    reader, writer = await asyncio.open_connection(HOST, server.port)
    writer.write(request)
    response = await reader.read()
    writer.close()
    return response


async def test_a_page_is_served_with_its_guards(start, files):
    server = await start(frame_ancestors=("https://rodeo.example",))
    page = await fetch(server, "/?from=chat")
    assert page.body == b"<h1>Table</h1>"
    assert page.headers["Content-Type"] == "text/html; charset=utf-8"
    assert page.headers["X-Content-Type-Options"] == "nosniff"
    assert page.headers["Referrer-Policy"] == "no-referrer"
    assert "Server" not in page.headers
    policy = page.headers["Content-Security-Policy"].split("; ")
    assert {"default-src 'none'", "script-src 'self'", "frame-ancestors 'self'"} <= set(policy)
    embedded = (await fetch(server, "/owlbear/manifest.json")).headers["Content-Security-Policy"]
    assert embedded.endswith("https://owlbear.rodeo https://rodeo.example")
    assert (await fetch(server, "/overlay")).body == b"<h1>Overlay</h1>"


async def test_the_licences_of_bundled_packages_are_served_whole(start):
    server = await start()
    packages = static.ROOT.parents[1] / "clients" / "node_modules"
    preact, hashes, owlbear = (
        (packages / name / "LICENSE").read_bytes().strip()
        for name in ("preact", "@noble/hashes", "@owlbear-rodeo/sdk")
    )
    for folder, expected in {
        "": [preact, hashes, owlbear],
        "/owlbear": [preact, hashes, owlbear],
        "/web": [preact, hashes],
        "/overlay": [preact, hashes],
        "/sdk": [hashes],
    }.items():
        notices = await fetch(server, f"{folder}/licences.txt")
        assert notices.headers["Content-Type"] == "text/plain; charset=utf-8"
        assert [text for text in (preact, hashes, owlbear) if text in notices.body] == expected
    for name in ("three", "cannon-es"):
        text = (packages / name / "LICENSE").read_bytes().strip()
        for folder in ("", "/dice3d"):
            assert text in (await fetch(server, f"{folder}/licences.txt")).body


async def test_head_caching_and_compression(start, files):
    server = await start()
    head = await raw(server, b"HEAD / HTTP/1.1\r\nHost: x\r\n\r\n")
    assert b"Content-Length: 14\r\n" in head
    assert head.endswith(b"\r\n\r\n")
    packed = await fetch(server, "/", {"Accept-Encoding": "gzip"})
    assert gzip.decompress(packed.body) == b"<h1>Table</h1>"
    assert (await fetch(server, "/", {"If-None-Match": packed.headers["ETag"]})).status == 304
    refused = await fetch(server, "/", method="DELETE")
    assert (refused.status, refused.headers["Allow"]) == (405, "GET, HEAD")


async def test_no_path_leads_outside_the_built_files(start, files, tmp_path):
    server = await start()
    for path in [
        "/../private.json",
        "/web/../../private.json",
        "/%2e%2e/private.json",
        "/web/..%2f..%2fprivate.json",
        "/..\\private.json",
        f"/{tmp_path.as_posix()}/private.json",
        "/web/.hidden.js",
        "/web/index.html%00.js",
        "/web/index.html/x.js",
        "/web",
        "/" + "a" * 5000 + ".js",
    ]:
        assert (await fetch(server, path)).status == 404, path


async def test_what_is_not_http_disturbs_nothing(embedded):
    for request in (b"\x16\x03\x01\x02\r\n\r\n", b"GET /\r\n\r\n", b"GET /ws HTTP/1.1\r\n\r\n"):
        assert not (await raw(embedded, request)).startswith((b"HTTP/1.1 2", b"HTTP/1.1 5"))
    assert (await fetch(embedded, "/healthz")).status == 200


async def test_a_sub_path_is_in_every_link(start, files):
    server = await start(public_url=PUBLIC)
    table = await server.create_table()
    async with server.seat(table["tokens"]["gm"]) as gm, server.host() as host:
        assert gm.welcome["address"] == host.welcome["addresses"]["address"] == PUBLIC
        invited = await gm.ask("invite", name="Stream", seat_role="overlay")
        assert invited["url"] == f"{PUBLIC}/overlay#token={invited['token']}"
        again = await host.ask("gm_link", table=table["table"])
        assert (await host.request("set_address", address="http://x"))["code"] == "fixed_address"
    icon = json.loads((await fetch(server, "/owlbear/manifest.json")).body)["icon"]
    module = (await fetch(server, "/foundry/module.json")).body
    download = json.loads(module)["download"]
    for link in (*table["links"].values(), again["url"], icon, download):
        assert link.startswith(f"{PUBLIC}/")
    package = await fetch(server, download.removeprefix(PUBLIC))
    assert zipfile.ZipFile(io.BytesIO(package.body)).read("module.json") == module


async def test_a_manifest_uses_the_best_address_known(start, files):
    server = await start()

    async def address(**headers):
        manifest = await fetch(server, "/owlbear/manifest.json", headers)
        return json.loads(manifest.body)["icon"].removesuffix("/owlbear/icon.svg")

    assert await address(Host="192.0.2.7:8765") == "http://192.0.2.7:8765"
    assert await address(Host="t.example", **{"X-Forwarded-Proto": "https"}) == "https://t.example"
    assert await address(Host='x","y":"z') == server.url
    async with server.host() as host:
        assert (await host.request("set_address", address="javascript:1"))["code"] == "bad_address"
        await host.ask("set_address", address=f" {PUBLIC}/ ")
        assert await address(Host="192.0.2.7") == PUBLIC
        await host.ask("set_address", address="")
        assert await address() == server.url


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Games.example.org/bridge/", "https://Games.example.org/bridge"),
        ("box.tail.example:8443", "https://box.tail.example:8443"),
        ("home.example.org:8765", "http://home.example.org:8765"),
        (" 192.0.2.7:8765 ", "http://192.0.2.7:8765"),
        ("den.local", "http://den.local"),
        ("[2001:db8::1]:8765", "http://[2001:db8::1]:8765"),
    ],
)
async def test_an_address_needs_no_scheme_and_open_pages_hear_of_it(start, typed, meant):
    server = await start()
    table = await server.create_table()
    async with server.seat(table["tokens"]["gm"]) as gm, server.host() as host:
        assert (await host.ask("set_address", address=typed))["address"] == meant
        assert (await gm.next("new_address"))["address"] == meant
        await host.ask("set_address", address="")
        assert (await gm.next("new_address"))["address"] == server.url


async def test_metrics_count_and_name_nothing(server, table, gm):
    counted = ("commands", "events", "refusals")
    before = [await metric(server, name) for name in counted]
    await gm.do("roll", formula="1d6")
    await gm.request("roll", formula="?")
    after = [await metric(server, name) for name in counted]
    assert [new - old for old, new in zip(before, after, strict=True)] == [2, 1, 1]
    assert table["table"].encode() not in (await fetch(server, "/metrics")).body


async def test_metrics_are_closed_to_the_public(start):
    server = await start()
    assert (await fetch(server, "/metrics")).status == 200
    for headers in ({"X-Forwarded-For": "127.0.0.1"}, {"Host": "example.org:8765"}, {"Via": "1"}):
        assert (await fetch(server, "/metrics", headers)).status == 403
    # nginx, left to its defaults, sends no sign that it is there.
    assert (await fetch(await start(public_url=PUBLIC), "/metrics")).status == 403


async def test_a_token_opens_the_metrics(start):
    server = await start(public_url=PUBLIC, metrics_token="sesame")
    for given, status in (("", 403), ("Bearer sésame", 403), ("Bearer sesame", 200)):
        assert (await fetch(server, "/metrics", {"Authorization": given})).status == status
