"""What the commands share: their options, and one line in place of a traceback."""

import asyncio
import functools
import os
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click
import platformdirs

from vttbridge.admin.addresses import last_served, local_address, typed_address
from vttbridge.model.answers import RefusedError
from vttbridge.store import Storage, Store, StoreError

Callback = Callable[..., Any]


def option(flag: str, *names: str, **more: Any) -> Callable[[Callback], Callback]:
    """`--data-dir` is also VTTBRIDGE_DATA_DIR."""
    variable = "VTTBRIDGE_" + flag.removeprefix("--").replace("-", "_").upper()
    return click.option(flag, *names, envvar=variable, show_envvar=True, **more)


def _address(_context: click.Context, _parameter: click.Parameter, text: str | None) -> str | None:
    try:
        return typed_address(text) if text else None
    except RefusedError as refused:
        raise click.BadParameter(str(refused)) from None


public_url_option = option(
    "--public-url", callback=_address, metavar="URL", help="The address that goes in links."
)


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except (StoreError, RefusedError) as error:
        raise click.ClickException(str(error)) from None


def storage_options(command: Callback) -> Callback:
    """Hands the command one `storage` in place of these options."""

    @option(
        "--data-dir",
        type=click.Path(path_type=Path),
        # No shell expands the ~ of a variable, of --data-dir=~/x, or of anything on Windows.
        callback=lambda _context, _parameter, path: Path(os.path.expanduser(path)),  # noqa: PTH111
        default=platformdirs.user_data_path("vttbridge", appauthor=False),
        show_default=True,
        help="Where automatic backups and the embedded store are kept.",
    )
    @option("--redis-url", metavar="URL", help="Keep tables in this Redis instead.")
    @option("--accept-data-loss", is_flag=True, help="Use a Redis that is set to lose writes.")
    @functools.wraps(command)
    def wrapper(data_dir: Path, redis_url: str | None, accept_data_loss: bool, **rest: Any) -> Any:
        with plain_errors():
            return command(Storage(data_dir, redis_url, accept_data_loss), **rest)

    return wrapper


def with_store(command: Callable[..., Awaitable[None]]) -> Callback:
    """Runs an async command with the store open as its first argument."""

    async def run(storage: Storage, arguments: dict[str, Any]) -> None:
        store = await storage.open()
        try:
            await command(store, **arguments)
        finally:
            await store.close()

    @functools.wraps(command)
    def wrapper(storage: Storage, **arguments: Any) -> None:
        asyncio.run(run(storage, arguments))

    return storage_options(wrapper)


async def link_address(store: Store, public_url: str | None) -> str:
    return public_url or await last_served(store) or local_address()
