from contextlib import AsyncExitStack
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest
import pytest_asyncio

from tests.owlbear.game import Game
from tests.owlbear.proxy import Proxy
from tests.owlbear.room import Room
from tests.support.browser import chromium
from tests.support.redis import HOST, free_ports
from tests.support.server import Server

# As a browser does to cross-site frames when it blocks third-party cookies.
DENY_STORAGE = """
for (const name of window === top ? [] : ["localStorage", "sessionStorage"]) {
  const get = () => { throw new DOMException("Access is denied.", "SecurityError"); };
  Object.defineProperty(window, name, { get });
}
"""


@pytest.fixture(scope="module")
def host_origin():
    """On localhost, while the extension is on 127.0.0.1, so that its frames are cross-site."""
    handler = partial(SimpleHTTPRequestHandler, directory=Path(__file__).parent)
    with ThreadingHTTPServer((HOST, 0), handler) as site:
        Thread(target=site.serve_forever, args=[0.05], daemon=True).start()
        yield f"http://localhost:{site.server_port}"
        site.shutdown()


@pytest.fixture(scope="module")
def server(tmp_path_factory, host_origin):
    [port] = free_ports(1)
    flags = ["--frame-ancestor", host_origin, "--public-url", Proxy(port, None).address]
    server = Server(tmp_path_factory.mktemp("owlbear"), *flags, "--no-rate-limit")
    server.public_port = port
    with server:
        yield server


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser():
    async with chromium() as browser:
        yield browser


@pytest_asyncio.fixture(loop_scope="module")
async def game(server, browser, host_origin):
    """A new table and an empty room. Every test ends by checking what Owlbear got to see."""
    async with AsyncExitStack() as stack:
        proxy = await stack.enter_async_context(Proxy(server.public_port, server.port))
        table = await server.create_table(name="Night Market")
        wire = await stack.enter_async_context(server.seat(table["tokens"]["gm"]))
        cheap = {"viewport": {"width": 420, "height": 700}, "reduced_motion": "reduce"}
        context = await stack.enter_async_context(await browser.new_context(**cheap))
        await context.add_init_script(DENY_STORAGE)
        room = Room(f"{host_origin}/host.html", f"{proxy.address}/owlbear/manifest.json")
        yield Game(table, wire, room, context, proxy)
        assert room.faults == []
        # Every token and pairing code starts with its table's id and a dot.
        assert [text for text in room.heard if f"{table['table']}." in text] == []
