"""Managing tables, whether or not the server is running."""

import asyncio
import shutil
import tempfile
from datetime import datetime
from pathlib import Path
from typing import IO, TYPE_CHECKING, BinaryIO

import click
from msgspec.structs import asdict

from vttbridge.cli.console import json_option, printable, progress, say, say_json, write_json_lines
from vttbridge.cli.options import (
    link_address,
    option,
    public_url_option,
    storage_options,
    with_store,
)
from vttbridge.cli.systems import chosen_system, system_file_option, system_option
from vttbridge.model.answers import RefusedError
from vttbridge.store import Storage, Store

if TYPE_CHECKING:
    from vttbridge.admin.backup_folder import BackupFolder
    from vttbridge.protocol.host import SeatLink

table_argument = click.argument("table_id", metavar="ID")


def _backup_folder() -> "BackupFolder":
    from vttbridge.admin.backup_folder import BackupFolder

    return BackupFolder(click.get_current_context().params["data_dir"])


def _say_links(links: "list[SeatLink]") -> None:
    say("Every old link has stopped working. Anyone with one of these links has that seat:")
    for link in links:
        say(f"  {link.name} ({link.role}): {link.url}")


@click.group()
def table() -> None:
    """Create and manage tables."""


@table.command()
@click.argument("name")
@system_option
@system_file_option
@option("--starter-shop", is_flag=True, help="Open with a shop of everyday goods.")
@public_url_option
@json_option
@with_store
async def create(
    store: Store,
    name: str,
    system: str | None,
    system_file: BinaryIO | None,
    starter_shop: bool,
    public_url: str | None,
    as_json: bool,
) -> None:
    """Make a table with one seat of each role, and print their links."""
    from vttbridge.admin import hosting
    from vttbridge.protocol.host import CreateTable

    if not name.strip() or len(name) > 100:
        raise click.ClickException("A table's name has from 1 to 100 characters.")
    game = chosen_system(system, system_file)
    definition = game.definition if system_file else None
    wanted = CreateTable(
        name, system, starter_shop=starter_shop, definition=definition, id=hosting.new_command_id()
    )
    made = await hosting.create_table(store, await link_address(store, public_url), wanted)
    if as_json:
        say_json(asdict(made))
        return
    say(f"Made table {made.table}. Anyone with one of these links has that seat:")
    for seat, url in made.links.items():
        say(f"  {seat:8}{url}")


@table.command("list")
@json_option
@with_store
async def list_tables(store: Store, as_json: bool) -> None:
    """Print each table's id, system, number of events and name."""
    from vttbridge.admin.table_list import all_tables

    tables = await all_tables(store, _backup_folder())
    if as_json:
        say_json([asdict(info) for info in tables])
    elif tables:
        say(f"{'ID':14}{'SYSTEM':15}{'EVENTS':>9}  NAME")
        for info in tables:
            say(f"{info.table:14}{info.system:15}{info.events:9,}  {info.name}")
    else:
        say("There are no tables here. Make one with: vttbridge table create")
    for info in tables:
        if info.damaged:
            say(f'"{info.name}" is damaged. Run: vttbridge table repair {info.table}', err=True)
        if info.backup_failure:
            say(f'"{info.name}" could not be backed up: {info.backup_failure}.', err=True)


@table.command("backups")
@table_argument
@json_option
@storage_options
def list_backups(_storage: Storage, table_id: str, as_json: bool) -> None:
    """Print the files of a table's automatic backups, the newest first."""

    paths = [str(file.path) for file in _backup_folder().files(table_id)]
    if as_json:
        say_json(paths)
    else:
        for line in paths or ["That table has no automatic backups here."]:
            say(line, err=not paths)


@table.command()
@table_argument
@with_store
async def export(store: Store, table_id: str) -> None:
    """Print the public record, which `vttbridge verify` checks."""
    from vttbridge.admin import backups

    with progress("Exporting") as report:
        async for lines in backups.export(store, table_id, report):
            write_json_lines(lines)


@table.command()
@table_argument
@click.argument("file", type=click.Path(path_type=Path), required=False)
@click.option("--overwrite", is_flag=True, help="Replace the file if there is one.")
@with_store
async def backup(store: Store, table_id: str, file: Path | None, overwrite: bool) -> None:
    """Save a whole table, secrets included, to a file or into a folder."""
    from vttbridge.admin import backups

    path = file or Path()
    if await asyncio.to_thread(path.is_dir):
        path /= f"{table_id}-{datetime.now():%Y-%m-%d-%H%M%S}{backups.SUFFIX}"
    try:
        with progress("Backing up") as report, backups.unfinished_file(path.parent) as unfinished:
            await backups.back_up(store, table_id, unfinished, report)
            if not overwrite and await asyncio.to_thread(path.exists):
                raise click.ClickException(f"{path} exists. Add --overwrite to replace it.")
            backups.keep(unfinished, path)
    except OSError as error:
        raise click.ClickException(f"Cannot write {path}: {error.strerror}.") from None
    say(f"Saved {path}")


@table.command()
@click.argument("file", type=click.File("rb"))
@click.option("--replace", is_flag=True, help="Overwrite the table if it is here already.")
@click.option("--new-links", is_flag=True, help="Give each seat a new link. No old one ever works.")
@public_url_option
@json_option
@with_store
async def restore(
    store: Store,
    file: IO[bytes],
    replace: bool,
    new_links: bool,
    public_url: str | None,
    as_json: bool,
) -> None:
    """Bring a table back from a backup, into either store."""
    from vttbridge.admin import restoring

    if not file.seekable():
        piped, file = file, tempfile.TemporaryFile()  # noqa: SIM115
        click.get_current_context().call_on_close(file.close)
        shutil.copyfileobj(piped, file)
    address = await link_address(store, public_url) if new_links else None
    try:
        with progress("Restoring") as report:
            info = await restoring.restore(
                store, file, replace=replace, new_links_at=address, progress=report
            )
    except RefusedError as refused:
        if refused.refusal.code != "table_exists":
            raise
        raise click.ClickException(f"{refused} To do that, add --replace.") from None
    if as_json:
        unchecked = [{"seat": s.id, "name": s.name, "role": s.role} for s in info.unchecked]
        links = [asdict(link) for link in info.links]
        say_json({**asdict(info), "unchecked": unchecked, "links": links})
        return
    say(f'Restored "{info.name}" as table {info.table}, with {info.events:,} events.')
    if info.links:
        _say_links(info.links)
    elif info.unchecked:
        say("Links in the backup open these seats. This server cannot tell if any was revoked:")
        for seat in info.unchecked:
            say(f"  {seat.name} ({seat.role})")
        say(f"To replace every link, run: vttbridge table replace-links {info.table}")
    else:
        say("Links that were replaced or revoked still do not work.")


@table.command()
@table_argument
@with_store
async def repair(store: Store, table_id: str) -> None:
    """Repair a damaged table from its last automatic backup, keeping all play since."""
    from vttbridge.admin import restoring

    with progress("Repairing") as report:
        info = await restoring.repair(store, _backup_folder(), table_id, report)
    say(f'Repaired "{info.name}". Nothing was lost.')


@table.command()
@table_argument
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
@with_store
async def delete(store: Store, table_id: str, yes: bool) -> None:
    """Delete a table and its log."""
    from vttbridge.admin import hosting, losses

    if not yes:
        found = await losses.of_deleting(store, _backup_folder(), table_id)
        say(losses.deleting_text(found), err=True)
        click.confirm(printable(f'Delete "{found.name}" and its whole log?'), abort=True, err=True)
        await losses.refuse_if_grown(store, table_id, found.events)
    await hosting.delete_table(store, table_id)
    say(f"Deleted table {table_id}.")


@table.command()
@table_argument
@click.option("--keep", is_flag=True, help="Let the GM's old links go on working.")
@public_url_option
@json_option
@with_store
async def link(
    store: Store, table_id: str, keep: bool, public_url: str | None, as_json: bool
) -> None:
    """Print a new link for the GM. The GM's old links stop working."""
    from vttbridge.admin import hosting

    made = await hosting.gm_link(store, await link_address(store, public_url), table_id, keep=keep)
    if as_json:
        say_json(asdict(made))
    else:
        say(made.url)


@table.command("replace-links")
@table_argument
@public_url_option
@json_option
@with_store
async def replace_links(store: Store, table_id: str, public_url: str | None, as_json: bool) -> None:
    """Print a new link for every seat. All the old links stop working."""
    from vttbridge.admin import hosting

    made = await hosting.replace_links(store, await link_address(store, public_url), table_id)
    if as_json:
        say_json([asdict(link) for link in made.links])
    else:
        _say_links(made.links)
