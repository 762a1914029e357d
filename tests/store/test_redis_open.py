"""Opening Redis: addresses, passwords, settings and formats."""

import asyncio
import re
import shlex
import subprocess
import traceback

import pytest

from tests.store.logs import at, log, started, until, watching
from tests.support.redis import HOST, RedisServer, free_ports
from vttbridge.store import StoreError, StoreUnavailableError
from vttbridge.store.redis.layout import FORMAT

PASSWORD = "hunter2"


async def refusal(opening):
    """The one line that the host reads. Not even a traceback may show the password."""
    with pytest.raises(StoreError) as caught:
        await opening
    assert PASSWORD not in "".join(traceback.format_exception(caught.value))
    assert "\n" not in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize(
    "url",
    [
        "",
        "{node}",
        "http://:{password}@{node}",
        "redis://",
        "redis://user:{password}",
        "redis://:{password}/x@{node}",
        "redis://:{password}#x@{node}",
        "redis://:{password}@{node}/campaigns",
        "redis://:{password}@127.0.0.1:99999",
    ],
)
async def test_a_bad_url_is_refused(connect, shared_redis, url):
    url = url.format(password=PASSWORD, node=f"{HOST}:{shared_redis.port}")
    assert "URL is not valid" in await refusal(connect(url))


async def test_an_unreachable_redis_is_named_and_sqlite_is_not_used(connect, server, tmp_path):
    server.kill()
    message = await refusal(connect(f"redis://:{PASSWORD}@{HOST}:{server.port}"))
    assert f"{HOST}:{server.port} cannot be reached" in message
    assert not (tmp_path / "data").exists()


async def test_a_port_that_is_not_redis_is_explained(connect):
    def answer(reader, writer):
        writer.write(b"HTTP/1.1 400 Bad Request\r\n\r\n")
        writer.close()

    async with await asyncio.start_server(answer, HOST, 0) as web:
        url = f"redis://{HOST}:{web.sockets[0].getsockname()[1]}"
        assert "does not answer as Redis does" in await refusal(connect(url))


async def test_passwords(connect, tmp_path, table):
    with RedisServer(tmp_path / "redis", "--requirepass", f"{PASSWORD}/@") as server:
        node = f"{HOST}:{server.port}"
        assert "needs a password" in await refusal(connect(server.url))
        assert "did not accept" in await refusal(connect(f"redis://:{PASSWORD}@{node}"))
        for user in ("", "default"):
            await (await connect(f"redis://{user}:{PASSWORD}%2F%40@{node}")).ping()
    assert not (tmp_path / "data").exists()


@pytest.fixture
def tls_server(tmp_path):
    cert, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=redis"
    files = ["-addext", f"subjectAltName=IP:{HOST}", "-out", cert, "-keyout", key]
    subprocess.run([*request.split(), *files], check=True, capture_output=True)
    [port] = free_ports(1)
    tls = ["--tls-port", port, "--tls-cert-file", cert, "--tls-key-file", key]
    with RedisServer(tmp_path / "redis", *tls, "--tls-auth-clients", "no"):
        yield f"rediss://{HOST}:{port}", cert


async def test_tls_checks_the_certificate(connect, tls_server):
    url, cert = tls_server
    assert "certificate verify failed" in await refusal(connect(url))
    assert "cannot be used" in await refusal(connect(f"{url}?ssl_ca_certs={cert}.missing"))
    await (await connect(f"{url}?ssl_ca_certs={cert}")).ping()


async def test_databases_share_neither_tables_nor_signals(connect, shared_redis, table):
    first, twin, second = [await connect(f"{shared_redis.url}/{db}") for db in (1, 1, 2)]
    await started(first, table)
    assert await second.head(table) is None
    ears = await watching(first, table)
    await second.signal(table, b"another database")
    await twin.signal(table, b"the same database")
    await until(lambda: ears.signals)
    assert ears.signals == [b"the same database"]


UNSAFE = [
    ("appendonly", "no"),
    ("appendfsync", "everysec"),
    ("no-appendfsync-on-rewrite", "yes"),
    ("maxmemory-policy", "allkeys-lru"),
]


@pytest.mark.parametrize(("name", "value"), UNSAFE)
async def test_an_unsafe_redis_is_refused_with_its_remedy(connect, tmp_path, name, value):
    with RedisServer(tmp_path / "redis", f"--{name}", value) as server:
        message = await refusal(connect(server.url))
        assert f"{name} is {value}" in message
        assert "--accept-data-loss" in message
        assert server.call("DBSIZE") == 0
        await (await connect(server.url, accept_data_loss=True)).ping()

        remedy = re.search("`(redis-cli .*)`", message)[1]
        await asyncio.to_thread(subprocess.run, shlex.split(remedy), check=True)
        store = await connect(server.url)

        server.kill()
        server.start()  # which forgets CONFIG SET
        await until(lambda: all(c.failure for c in store._nodes.commits.connections.values()))
        with pytest.raises(StoreUnavailableError, match="could lose campaigns"):
            await store.ping()


async def test_a_policy_that_spares_lasting_keys_is_safe(connect, server, caplog):
    server.call("CONFIG", "SET", "maxmemory-policy", "volatile-lru")
    await (await connect(server.url)).ping()
    assert not caplog.records


async def test_hidden_config_gives_one_warning(connect, tmp_path, caplog):
    with RedisServer(tmp_path / "redis", "--rename-command", "CONFIG", "") as server:
        store = await connect(server.url)
        store._nodes.commits.close()
        await store.ping()
    [warning] = caplog.messages
    assert "could not be checked: appendfsync always" in warning


@pytest.mark.parametrize(("name", "value"), [UNSAFE[0], UNSAFE[3]])
async def test_with_config_hidden_info_still_shows_some_risks(connect, tmp_path, name, value):
    hidden = "--rename-command", "CONFIG", ""
    with RedisServer(tmp_path / "redis", *hidden, f"--{name}", value) as server:
        assert f"{name} is {value}" in await refusal(connect(server.url))


async def test_an_older_format_is_marked_by_the_first_commit(connect, server):
    epoch = await started(await connect(server.url), "t")
    server.call("SET", "vttbridge:format", 1)
    store = await connect(server.url)
    assert await store.head("t")
    assert server.call("GET", "vttbridge:format") == b"1"
    assert await store.commit("t", at(1), epoch, log(2)[1])
    assert server.call("GET", "vttbridge:format") == b"2"


@pytest.mark.parametrize(("found", "cause"), [(FORMAT + 1, "newer vttbridge"), ("?", "damaged")])
async def test_an_unknown_format_is_refused(connect, server, found, cause):
    await connect(server.url)
    assert server.call("GETSET", "vttbridge:format", found) == b"%d" % FORMAT
    assert cause in await refusal(connect(server.url))
