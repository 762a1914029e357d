"""One table's state, kept in step with its log in the store."""

import asyncio
import hashlib
import logging
import os
import re
import secrets
import time
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from typing import Any

import msgspec

from vttbridge.archive.replay import UNREADABLE, refuse_if_newer
from vttbridge.live.chain_guard import ChainGuard, dice_source
from vttbridge.live.damage import DamagedError, noting_damage
from vttbridge.live.used_ids import UsedIds
from vttbridge.model.answers import Refusal, RefusedError
from vttbridge.model.commands import AboutEvent, Command
from vttbridge.model.context import Context, DiceSource
from vttbridge.model.entities import Rulebook, Seat
from vttbridge.model.events import Event
from vttbridge.model.state import State
from vttbridge.protocol.codec import SystemCodec, codec_at, codec_in, encode
from vttbridge.store import Entry, Head, Position, Store, StoreUnavailableError
from vttbridge.table.commands.seats import HOST
from vttbridge.table.decide import decide, renew_dice

log = logging.getLogger(__name__)

PAGE = 500
PAGE_BYTES = 2**17
SHORT_PAGE = 50
"""For reading that a client asks for: other tables get their turn between pages."""
GIVE_WAY = b"give way"
"""Asks other processes to pause. One that commits without a break would win every race."""
SNAPSHOT_EVENTS = 500
_ATTEMPTS = 100
_RACES_BEFORE_SIGNAL = 8
_LARGE_EVENT = 10_000
"""Bytes. Applying and sending a smaller one takes too little time to count."""
_TOO_BUSY = "unavailable", "The table is too busy. Try again."

_canonical = msgspec.json.Encoder(order="deterministic").encode


class NoSuchTableError(Exception):
    pass


class Repeat(msgspec.Struct):
    """The event that this command made when it was first sent."""

    event: Event[Any]


class _Snapshot(msgspec.Struct):
    """One without `used_ids` is an older kind, and the log is replayed instead."""

    state: msgspec.Raw = msgspec.Raw()
    used_ids: bytes = b""


def new_table_id() -> str:
    return secrets.token_hex(6)


def is_table_id(text: str) -> bool:
    return re.fullmatch(r"[0-9a-f]{12}", text) is not None


def new_context(dice: DiceSource) -> Context:
    noise = os.urandom(24)
    return Context(noise[:8].hex(), time.time_ns() // 1_000_000, dice, id_key=noise[8:])


def command_of(event: Event[Any]) -> str:
    """Command ids belong to a seat."""
    return f"{event.seat}:{event.command}" if event.command else event.id


def entry_of(event: Event[Any]) -> Entry:
    return Entry(event.seq, event.id, command_of(event), encode(event))


def epoch_name(epoch: str) -> str:
    """Clients see this, and need not learn the store's own id."""
    return hashlib.sha256(epoch.encode()).hexdigest()[:8]


async def pages(
    store: Store, table: str, after: Position, head: Position, size: int = PAGE
) -> AsyncIterator[list[Entry]]:
    """The entries from `after` up to `head`. It stops early if the log is replaced meanwhile."""
    count = min(size, SHORT_PAGE)
    while after.seq < head.seq:
        # Pages overlap by one entry, which proves that they come from the same log.
        overlap = min(1, after.seq)
        page = await store.read(
            table, after.seq - overlap, overlap + min(count, head.seq - after.seq)
        )
        if len(page) <= overlap or (overlap and page[0].id != after.id):
            return
        yield page[overlap:]
        after = page[-1].position
        # Events differ a thousandfold in size, and a page should take a few milliseconds.
        largest = max(len(entry.data) for entry in page[overlap:])
        count = min(size, PAGE_BYTES // (largest + 1) + 1)


class TableLog:
    """Only one caller may use it at a time. `on_event` gets each event once it is applied."""

    codec: SystemCodec

    def __init__(self, store: Store, table: str, *, serving: bool = False) -> None:
        """Only a log that is `serving` players retires chains before a command asks for dice."""
        self.store = store
        self.table = table
        self.state = State()
        self.secret = b""
        self.stale = True
        self.give_way = False
        self.clock: Callable[[], float] = float
        self.spent = 0.0
        """The work that the last command took, in seconds of `clock`."""
        self.written = 0
        """The size of the last event that this process committed."""
        self.on_event: Callable[[Event[Any]], None] = lambda event: None
        self.on_replaced: Callable[[], None] = lambda: None
        self._serving = serving
        self._guard = ChainGuard(self.secret)
        self._used_ids = UsedIds()
        self._epoch = self._epoch_name = ""
        self._snapshot_seq = 0
        self._bytes_to_snapshot = 0

    @classmethod
    async def load(cls, store: Store, table: str, *, serving: bool = False) -> "TableLog":
        loaded = cls(store, table, serving=serving)
        await loaded.sync()
        return loaded

    @property
    def position(self) -> Position:
        return Position(self.state.seq, self.state.event_id)

    @property
    def dice(self) -> DiceSource:
        return self._guard.dice

    async def sync(self) -> None:
        """Catch up with the store, and start new chains if the old ones may be known."""
        await self._catch_up()
        if self._serving:
            # A full store still shows its tables. No command gets dice until this succeeds.
            with suppress(StoreUnavailableError):
                await self._retire_unsafe_chains()

    async def _retire_unsafe_chains(self) -> None:
        for _ in range(_ATTEMPTS):
            if not self._unsafe_dice():
                return
            renewal = renew_dice(self.state, new_context(self.dice), self._epoch_name)
            if not await self._commit(renewal):
                await self._catch_up()
        raise RefusedError(*_TOO_BUSY)

    def _unsafe_dice(self) -> bool:
        return bool(self._guard.exposed_link or self._guard.exposed_seed or self._outdated_dice())

    def _outdated_dice(self) -> bool:
        """Whether the store may have lost events that spent these dice, or they have no seeds."""
        # Once per epoch, or two servers on one SQLite file would retire chains in turn for ever.
        if self.state.chains.epoch == self._epoch_name:
            self._guard.trusted_epoch = self._epoch_name
        return self._guard.trusted_epoch != self._epoch_name or not self.state.chains.seeds

    async def _catch_up(self) -> bool:
        """True if there was anything new."""
        before, self.stale = self.position, True
        async with noting_damage(self.store, self.table):
            head = await self._reach_head()
        if head.secret != self.secret:
            self.secret, self._guard = head.secret, ChainGuard(head.secret)
        self._epoch, self._epoch_name = head.epoch, epoch_name(head.epoch)
        self.stale = False
        return self.position != before

    async def _reach_head(self) -> Head:
        unreached = None
        while head := await self.store.head(self.table):
            if head == unreached:
                raise DamagedError
            if self.state.seq:
                async for page in pages(self.store, self.table, self.position, head.position):
                    for entry in page:
                        self._take(self.decode(entry), entry)
            if self.position == head.position or await self._reload(head):
                return head
            unreached = head
        raise NoSuchTableError

    def decode(self, entry: Entry) -> Event[Any]:
        try:
            return self.codec.events.decode(entry.data)
        except UNREADABLE as error:
            refuse_if_newer(error)
            raise DamagedError(entry.seq) from None

    async def _reload(self, head: Head) -> bool:
        """Build the state afresh. False if the log was replaced meanwhile."""
        if not (first := await self.store.read(self.table, 0, 1)):
            return False
        try:
            codec, state, size = codec_in(first[0].data), State(), 0
        except UNREADABLE:
            raise DamagedError(1) from None
        used_ids, snapshot = UsedIds(), await self.store.load_snapshot(self.table)
        if snapshot and snapshot[0].seq <= head.position.seq:
            try:
                if (saved := msgspec.json.decode(snapshot[1], type=_Snapshot)).used_ids:
                    state, size = codec.decode_snapshot(bytes(saved.state)), len(snapshot[1])
                    used_ids = UsedIds(saved.used_ids)
            except UNREADABLE:
                log.warning("Rebuilding a damaged snapshot", extra={"table": self.table})
        start = Position(state.seq, state.event_id)
        async for page in pages(self.store, self.table, start, head.position):
            for entry in page:
                try:
                    state.apply(codec.events.decode(entry.data))
                except UNREADABLE as error:
                    refuse_if_newer(error)
                    raise DamagedError(entry.seq) from None
                used_ids.add(entry.command)
                size -= len(entry.data)
        if (state.seq, state.event_id) != head.position:
            return False
        if self.state.seq:
            # The log was rolled back. Unless its secret is new too, its links may be known.
            self._guard.exposed_link = "any"
        self.codec, self.state, self._used_ids = codec_at(state), state, used_ids
        self._snapshot_seq, self._bytes_to_snapshot = start.seq, size
        self.on_replaced()
        return True

    def _take(self, event: Event[Any], entry: Entry) -> None:
        self.state.apply(event)
        if event.patches and any(patch.kind == Rulebook.kind for patch in event.patches):
            self.codec = codec_at(self.state)
        self._used_ids.add(entry.command)
        self._guard.follow(event)
        self._bytes_to_snapshot -= len(entry.data)
        self.on_event(event)

    async def _commit(self, event: Event[Any]) -> bool:
        entry = entry_of(event)
        # If the store fails now, the write may have happened all the same.
        self.stale = True
        if not await self.store.commit(self.table, self.position, self._epoch, entry):
            return False
        self.stale = False
        self.written = len(entry.data)
        started = self.clock() if self.written > _LARGE_EVENT else 0
        self._take(event, entry)
        if started:
            self.spent += self.clock() - started
        return True

    async def event_at(self, seq: int) -> Event[Any] | None:
        entries = await self.store.read(self.table, seq - 1, 1)
        return self.decode(entries[0]) if entries else None

    async def has_played(self, seat: Seat, command: Command) -> bool:
        return await self.store.find(self.table, f"{seat.id}:{command.id}") is not None

    async def execute(
        self, seat: Seat, command: Command, *, key: str | None = None, **given: Any
    ) -> Event[Any] | Repeat | Refusal:
        """Decide, commit and apply. `key` must still be valid; `given` is added to the context."""
        self.spent = 0
        answer = await self._attempt(seat, command, key, given)
        if self._guard.exposed_link or self._guard.exposed_seed:
            # Before answering, or the sender could use the exposed link on another process.
            await self._retire_unsafe_chains()
        return answer

    async def _attempt(
        self, seat: Seat, command: Command, key: str | None, given: dict[str, Any]
    ) -> Event[Any] | Repeat | Refusal:
        digest = hashlib.blake2b(_canonical(command), digest_size=8).hexdigest()
        name = f"{seat.id}:{command.id}"
        refusals: list[Refusal] = []
        for attempt in range(_ATTEMPTS):
            await self._get_ready(attempt, rolling=seat is not HOST)
            # A used id is answered before deciding, which would draw dice that cannot be kept.
            if self._used_ids.may_hold(name) and (first := await self.store.find(self.table, name)):
                await self._catch_up()
                return self._repeat(first, digest)
            if len(refusals) > 1:
                return refusals[-1]
            if key:
                if key not in self.state.kinds["key"]:
                    return Refusal("revoked", "This link has been revoked.")
                seat = self.state.kinds["seat"][seat.id]
            context = new_context(self.dice)
            if given:
                context = msgspec.structs.replace(context, **given)
            if isinstance(command, AboutEvent):
                context.target = await self.event_at(command.seq)
            context.digest = digest
            started = self.clock()
            result = decide(self.codec.system, self.state, seat, command, context)
            self.spent += self.clock() - started
            if isinstance(result, Refusal):
                # A refusal holds only if the state is no older than the command.
                if not await self._catch_up():
                    return result
                refusals.append(result)
            elif await self._commit(result):
                return result
        raise RefusedError(*_TOO_BUSY)

    async def _get_ready(self, attempt: int, *, rolling: bool) -> None:
        if self.give_way or attempt >= _RACES_BEFORE_SIGNAL:
            await self._take_turns(attempt)
        if self.stale:
            await self._catch_up()
        # After a lost race, the same id draws the same dice again, so its link is still safe.
        if rolling and (self._outdated_dice() if attempt else self._unsafe_dice()):
            await self._retire_unsafe_chains()

    def _repeat(self, stored: Entry, digest: str) -> Repeat | Refusal:
        first = self.decode(stored)
        if first.digest == digest:
            return Repeat(first)
        return Refusal("id_reused", "That id was already used for another command.")

    async def _take_turns(self, attempt: int) -> None:
        """Ask for a turn after many lost races, and leave one to a process that has asked."""
        if attempt >= _RACES_BEFORE_SIGNAL:
            await self.store.signal(self.table, GIVE_WAY)
        else:
            await asyncio.sleep(0.005)
        self.give_way, self.stale = False, True

    def due_snapshot(self) -> tuple[Position, bytes] | None:
        """One is due when the events since the last snapshot take more bytes than it did."""
        if self._bytes_to_snapshot > 0 or self.state.seq - self._snapshot_seq < SNAPSHOT_EVENTS:
            return None
        return self.snapshot()

    def snapshot(self) -> tuple[Position, bytes]:
        frozen = msgspec.Raw(self.codec.encode_snapshot(self.state))
        data = encode(_Snapshot(frozen, bytes(self._used_ids.bits)))
        self._snapshot_seq, self._bytes_to_snapshot = self.state.seq, len(data)
        return self.position, data


def fresh_dice(state: State, secret: bytes, epoch: str) -> Event[Any]:
    """The event that starts new chains under a new secret, as a restore must."""
    return renew_dice(state, new_context(dice_source(secret)), epoch_name(epoch))
