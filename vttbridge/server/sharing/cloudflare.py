"""A Cloudflare quick tunnel. Its state comes from cloudflared's metrics port, not from its log."""

import asyncio
import json
import socket
import tempfile
import time
from contextlib import aclosing, closing, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from vttbridge.admin.addresses import checked_address
from vttbridge.model.answers import RefusedError
from vttbridge.server.sharing.cloudflared_download import download, installed
from vttbridge.server.sharing.programs import Program, running
from vttbridge.server.sharing.progress import SharingError, Step, Steps

START_SECONDS = 60
CHECK_SECONDS = 2
LOST_SECONDS = 120
"""Cloudflare forgets a quick tunnel that stays away, as in sleep, and then only a new one helps."""
NEW_NAME_SECONDS = 20
"""Whoever looks up a name too soon may be told for half an hour that it does not exist."""


def _get(port: int, path: str) -> bytes | None:
    connection = HTTPConnection("127.0.0.1", port, timeout=2)
    with suppress(OSError, HTTPException), closing(connection):
        connection.request("GET", path)
        response = connection.getresponse()
        return response.read(4096) if response.status == 200 else None
    return None


def _ready_address(port: int) -> str | None:
    if _get(port, "/ready") is not None:
        with suppress(ValueError, LookupError, TypeError, RefusedError):
            name = json.loads(_get(port, "/quicktunnel") or b"")["hostname"]
            return checked_address("https://" + name)
    return None


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as free:
        return int(free.getsockname()[1])


async def share(data_dir: Path, port: int, *, may_download: bool) -> Steps:
    if may_download and not installed(data_dir):
        async with aclosing(download(data_dir)) as steps:
            async for step in steps:
                yield step
    if not (cloudflared := installed(data_dir)):
        raise SharingError("cloudflared is not there any more. An antivirus may have removed it.")
    yield Step("starting", "Asking Cloudflare for an address.")
    metrics = _free_port()
    with tempfile.TemporaryDirectory() as folder:
        # The user's own configuration could break a quick tunnel.
        (config := Path(folder, "config.yml")).write_text("{}")
        async with running(
            cloudflared, "tunnel", "--config", config, "--no-autoupdate", "--protocol", "http2",
            "--grace-period", "1s", "--metrics", f"127.0.0.1:{metrics}",
            "--url", f"http://127.0.0.1:{port}",
        ) as program:  # fmt: skip
            async for step in _follow(program, metrics):
                yield step
    if "failed to unmarshal quick Tunnel" in program.output:
        raise SharingError("Cloudflare gave no address. It may be busy: wait a few minutes.")
    raise SharingError(f"cloudflared has stopped.{program.last_words}")


async def _follow(program: Program, metrics: int) -> Steps:
    """Ends when the program does."""
    address, deadline = None, time.monotonic() + START_SECONDS
    while await program.runs_for(CHECK_SECONDS if address else 0.2):
        if ready := await asyncio.to_thread(_ready_address, metrics):
            if ready != address and ready.endswith(".trycloudflare.com"):
                yield Step("starting", f"The new address takes {NEW_NAME_SECONDS} seconds to work.")
                address = ready
                await program.runs_for(NEW_NAME_SECONDS)
            else:
                yield Step("on", address=(address := ready))
            deadline = time.monotonic() + LOST_SECONDS
        elif time.monotonic() > deadline:
            raise SharingError(
                "cloudflared cannot connect to Cloudflare. Check your internet connection, and "
                "that no firewall blocks port 7844."
            )
        elif address:
            yield Step("reconnecting", "The connection to Cloudflare was lost.")
