"""Running the server, and getting into its host page."""

import asyncio
import errno
import gc
import ipaddress
import os
import re
import socket
import sys
import threading
import time
import webbrowser
from dataclasses import replace
from typing import Any

import click

from vttbridge import __version__
from vttbridge.admin import host_keys
from vttbridge.admin.addresses import local_address
from vttbridge.cli.console import printable
from vttbridge.cli.options import (
    link_address,
    option,
    public_url_option,
    storage_options,
    with_store,
)
from vttbridge.protocol.host import Sharing, Way
from vttbridge.server.settings import Settings
from vttbridge.store import Storage, Store

_PORTS_TO_TRY = 10


def _origin(text: str) -> str:
    if not re.fullmatch(r"https?://[\w.*-]+(:[\d*]+)?", text, re.ASCII):
        raise ValueError("An origin looks like https://example.org.")
    return text


def _at_a_desktop() -> bool:
    screen = sys.platform in ("win32", "darwin") or os.environ.keys() & {
        "DISPLAY",
        "WAYLAND_DISPLAY",
    }
    return bool(screen) and sys.stdout.isatty()


@click.command()
@option("--host", default=Settings.host, show_default=True, help="0.0.0.0 lets other computers in.")
@option("--port", type=click.IntRange(0, 65535), default=Settings.port, show_default=True)
@public_url_option
@option(
    "--share",
    type=click.Choice(["cloudflare", "tailscale", "network"]),
    help="Share the server from the start, as the host page's buttons do.",
)
@option(
    "--open",
    "opening",
    is_flag=True,
    help="Open the host page, of a running server if there is one. A busy port is passed over.",
)
@option("--workers", type=click.IntRange(1, 256), default=1, help="Processes to run. Needs Redis.")
@option("--no-browser", is_flag=True, help="Do not open the host page.")
@option("--no-rate-limit", is_flag=True, help="For benchmarks: no per-seat or per-address limits.")
@option(
    "--trusted-proxy",
    "trusted_proxies",
    type=ipaddress.ip_network,
    multiple=True,
    metavar="NETWORK",
    help="Believe X-Forwarded-For from this address or network.",
)
@option(
    "--frame-ancestor",
    "frame_ancestors",
    type=_origin,
    multiple=True,
    metavar="ORIGIN",
    help="Let this site embed the Owlbear extension too.",
)
@option("--metrics-token", help="Serve /metrics only to callers with this bearer token.")
@option("--log-format", type=click.Choice(["text", "json"]), default="text", show_default=True)
@option(
    "--idle-seconds",
    type=click.FloatRange(0.1),
    default=Settings.idle_seconds,
    show_default=True,
    help="How long an empty table stays in memory.",
)
@storage_options
def serve(
    storage: Storage,
    share: Way | None,
    opening: bool,
    no_browser: bool,
    no_rate_limit: bool,
    **given: Any,
) -> None:
    """Run the server."""
    # The other commands start faster without these.
    from vttbridge.cli import running
    from vttbridge.server.process import app, logs

    settings = Settings(storage, rate_limit=not no_rate_limit, **given)
    if settings.workers > 1 and sys.platform == "win32":
        # There a listening socket belongs to the first event loop that accepts from it.
        raise click.ClickException(
            "--workers does not work on Windows. Run servers on separate ports, with one Redis."
        )
    if settings.workers > 1 and not storage.redis_url:
        raise click.ClickException("--workers needs Redis. Give --redis-url too.")
    if share:
        _check_sharing(settings, share)
    browser = not no_browser and (opening or _at_a_desktop())
    listener = _listen(settings, opening=opening)
    if isinstance(listener, str):
        asyncio.run(_open_running(storage, listener, open_browser=browser))
        return
    settings = replace(settings, port=listener.getsockname()[1])
    running.record(storage.data_dir, local_address(settings.host, settings.port), settings.port)
    logs.configure(settings.log_format)
    app.run(_serve(settings, listener, share, open_browser=browser))


def _check_sharing(settings: Settings, way: Way) -> None:
    from vttbridge.server.sharing import cloudflared_download, tailscale

    if settings.public_url or settings.workers > 1:
        raise click.ClickException("--share cannot be used with --public-url or --workers.")
    if way == "cloudflare" and not cloudflared_download.installed(settings.storage.data_dir):
        raise click.ClickException(
            "cloudflared is not on PATH. Install it, or press Share online on the host page."
        )
    if way == "tailscale" and not tailscale.installed():
        raise click.ClickException("tailscale is not on PATH. Install Tailscale and sign in.")


def _listen(settings: Settings, *, opening: bool) -> socket.socket | str:
    """When `opening`, the address of a server that runs with this data already, if one does."""
    from vttbridge.cli import running
    from vttbridge.server.process.port import listen

    host, port = settings.host, settings.port
    last = min(port + _PORTS_TO_TRY - 1, 65535) if opening else port
    while not (opening and (address := running.address_of(settings.storage.data_dir))):
        try:
            listener = listen(host, port)
        except OSError as error:
            busy = error.errno == errno.EADDRINUSE
            # Windows reserves some ports, and refuses those as forbidden.
            if port == last or not (busy or error.errno == errno.EACCES):
                cause = "it is in use. Choose another with --port" if busy else error.strerror
                message = f"Cannot listen on {host} port {port}: {cause}."
                raise click.ClickException(message) from None
            # A second double-click may have taken it this instant, and not yet have said so.
            time.sleep(0.5)
            port += 1
        except (TypeError, UnicodeError):
            raise click.ClickException(f"Cannot listen on {host}: it is no address.") from None
        else:
            if port != settings.port:
                click.echo(f"Port {settings.port} is taken, so this is port {port}.")
            return listener
    return address


def _print_link(link: str) -> None:
    click.echo(
        f"Open this link to set up your tables. It works once, within an hour:\n\n  {link}\n"
    )


async def _open_running(storage: Storage, address: str, *, open_browser: bool) -> None:
    store = await storage.open()
    try:
        click.echo(f"vttbridge is already running, on {address}.")
        _print_link(await host_keys.host_link(store, address))
        if open_browser and not webbrowser.open(await host_keys.host_link(store, address)):
            raise click.ClickException("No browser could be opened. Copy the link into one.")
    finally:
        await store.close()


async def _serve(
    settings: Settings, listener: socket.socket, share: Way | None, *, open_browser: bool
) -> None:
    from vttbridge.server.process import app, workers

    def print_sharing(status: Sharing) -> None:
        if status.state == "on":
            click.echo(f"Shared at {services.address.current}")
        elif status.state != "downloading":
            line = f"Sharing, {status.state}: {status.message} {status.link}"
            click.echo(printable(line.strip()))

    stop = app.stop_signal()
    async with (
        workers.others(settings, listener, stop),
        app.serving(settings, listener) as services,
    ):
        local = services.address.local
        link = await services.host_keys.link(settings.public_url or local)
        click.echo(f"vttbridge {__version__} is listening on {local}. Ctrl+C stops it.")
        if not services.health.up:
            click.echo(f"Nobody can play until this is put right. {services.health.cause}")
        _print_link(link)
        if share:
            services.sharing.on_status = print_sharing
            await services.sharing.start(share)
        if open_browser:
            another = await services.host_keys.link(local)
            threading.Thread(target=webbrowser.open, args=(another,), daemon=True).start()
        # What start-up made lasts, and each full collection would walk through it again.
        gc.freeze()
        await stop.wait()


@click.group()
def host() -> None:
    """Get into the host page."""


@host.command()
@public_url_option
@click.option("--revoke", is_flag=True, help="First sign out every browser that is the host now.")
@with_store
async def link(store: Store, public_url: str | None, revoke: bool) -> None:
    """Print a new single-use link to the host page."""
    if revoke:
        await host_keys.sign_out_everywhere(store)
    click.echo(await host_keys.host_link(store, await link_address(store, public_url)))
