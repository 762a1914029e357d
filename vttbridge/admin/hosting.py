"""What the host does to tables, from the host page or the command line."""

import secrets
from collections.abc import Callable, Sequence
from typing import Any

import msgspec

from vttbridge.admin import table_index, tokens
from vttbridge.admin.addresses import seat_link
from vttbridge.live import damage, discord_channel
from vttbridge.live.access_record import AccessRecord
from vttbridge.live.chain_guard import dice_source
from vttbridge.live.chat_lease import LEASES
from vttbridge.live.join_link import JOIN_STATE, change_join_link
from vttbridge.live.last_seen import LAST_SEEN
from vttbridge.live.pauses import PAUSES
from vttbridge.live.table_log import (
    NoSuchTableError,
    TableLog,
    entry_of,
    epoch_name,
    is_table_id,
    new_context,
    new_table_id,
)
from vttbridge.model.answers import Refusal, RefusedError, not_found
from vttbridge.model.commands import Command
from vttbridge.model.entities import Key, Seat
from vttbridge.model.fields import Role
from vttbridge.model.state import State
from vttbridge.model.system import AnySystem
from vttbridge.model.validation import checked
from vttbridge.protocol.decoding import error_text
from vttbridge.protocol.host import CreateTable, NewTable, SeatLink, SeatLinks
from vttbridge.protocol.messages import Link
from vttbridge.store import Store
from vttbridge.systems import SYSTEMS, defined
from vttbridge.table.commands.campaign import Configure
from vttbridge.table.commands.seats import HOST, Reissue, ReplaceLinks
from vttbridge.table.creation import FIRST_SEATS, creation_event


def new_command_id() -> str:
    return secrets.token_urlsafe(16)


async def open_table(store: Store, table: str) -> TableLog:
    try:
        if is_table_id(table):
            return await TableLog.load(store, table)
    except NoSuchTableError:
        pass
    raise not_found("table")


def _checked(value: Any, kind: Any) -> Any:
    try:
        return checked(value, kind)
    except msgspec.ValidationError as error:
        raise RefusedError("bad_message", error_text(error)) from None


def _system(wanted: CreateTable) -> AnySystem:
    if wanted.system in SYSTEMS and wanted.definition is None:
        return SYSTEMS[wanted.system]
    if wanted.system or wanted.definition is None:
        message = f"Give either a game's definition or one of these systems: {', '.join(SYSTEMS)}."
        raise RefusedError("bad_request", message)
    try:
        return defined.system_from(defined.read_definition(wanted.definition))
    except defined.DefinitionError as error:
        raise RefusedError("bad_definition", str(error)) from None


async def create_table(store: Store, address: str, wanted: CreateTable) -> NewTable:
    _checked(msgspec.to_builtins(wanted), CreateTable)
    system = _system(wanted)
    table, secret = new_table_id(), secrets.token_bytes(32)
    roles = [role for role in FIRST_SEATS if role == "gm" or not wanted.gm_only]
    issued: dict[Role, str] = {role: tokens.new_token(table) for role in roles}
    event = creation_event(
        system,
        wanted.name,
        {role: tokens.hashed(token) for role, token in issued.items()},
        new_context(dice_source(secret)),
        epoch_name(await store.epoch(table)),
        rules=_checked(wanted.rules or {}, system.rules),
        trusting=wanted.trusting,
        starter_shop=wanted.starter_shop,
    )
    if not await store.create(table, [entry_of(event)], secret):
        return await create_table(store, address, wanted)
    seats = [patch.after for patch in event.patches or () if isinstance(patch.after, Seat)]
    links = {
        "overlay" if seat.overlay else seat.role: seat_link(address, seat, issued[seat.role])
        for seat in seats
    }
    return NewTable(table, {str(role): token for role, token in issued.items()}, links)


async def _as_host(log: TableLog, command: Command, **given: Any) -> None:
    if isinstance(result := await log.execute(HOST, command, **given), Refusal):
        raise RefusedError(result.code, result.message)


async def rename_table(store: Store, table: str, name: str) -> None:
    await _as_host(await open_table(store, table), Configure(id=new_command_id(), name=name))


async def gm_link(
    store: Store, address: str, table: str, *, keep: bool, known: Sequence[str] = ()
) -> Link:
    """A link to the first GM seat. With `keep` it may be a `known` one; without, old ones end."""
    log, token = await open_table(store, table), tokens.new_token(table)
    seat = next(seat for seat in log.state.all(Seat).values() if seat.role == "gm")
    for old in known if keep else ():
        key = log.state.all(Key).get(tokens.hashed(old))
        if key and key.seat == seat.id and key.expires is None:
            return Link(seat.id, old, seat_link(address, seat, old))
    command = Reissue(seat.id, keep, id=new_command_id())
    await _as_host(log, command, token_hash=tokens.hashed(token))
    return Link(seat.id, token, seat_link(address, seat, token))


def new_links(address: str, table: str, state: State) -> tuple[list[SeatLink], ReplaceLinks]:
    """A link for each seat, and the command that makes them the only ones."""
    links = []
    for seat in state.all(Seat).values():
        token = tokens.new_token(table)
        links.append(
            SeatLink(seat.id, seat.name, seat.role, token, seat_link(address, seat, token))
        )
    hashes = {link.seat: tokens.hashed(link.token) for link in links}
    return links, ReplaceLinks(hashes, id=new_command_id())


async def replace_links(store: Store, address: str, table: str) -> SeatLinks:
    log = await open_table(store, table)
    links, command = new_links(address, table, log.state)
    await _as_host(log, command)
    await AccessRecord(store, table).revoke_all_but(command.token_hashes)
    await change_join_link(store, table, "replace")
    return SeatLinks(links)


async def delete_table(
    store: Store, table: str, check_cancelled: Callable[[], None] = lambda: None
) -> None:
    if table not in await store.tables():
        raise not_found("table")
    await AccessRecord(store, table).save_and_delete_log(check_cancelled)
    await damage.forget(store, table)
    await table_index.forget(store, table)
    await LEASES.forget(store, table)
    await LAST_SEEN.forget(store, table)
    await PAUSES.forget(store, table)
    await discord_channel.disconnect(store, table)
    # The link itself stays, so that one that was closed is still closed after a restore.
    await JOIN_STATE.edit(store, table, lambda state: state.guests.clear())
