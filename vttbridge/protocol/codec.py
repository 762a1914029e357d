"""The message types of a table, with its system's own structs filled in."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any, Generic, cast

import msgspec

from vttbridge.model.concrete import union
from vttbridge.model.entities import ENTITIES, ONLY, SERVER_ONLY, Campaign, Rulebook
from vttbridge.model.events import EntityT, Event, Restore
from vttbridge.model.state import Chains, State
from vttbridge.model.system import AnySystem, System
from vttbridge.protocol import messages as m
from vttbridge.protocol.decoding import reader_of
from vttbridge.protocol.stored import StoredEvents
from vttbridge.systems import system_of
from vttbridge.table.commands.queue import QUOTABLE
from vttbridge.table.playing import command_types
from vttbridge.table.public_odds import PublicOdds

FIRST_MESSAGES = (m.Hello, m.Pair, m.AskToJoin, m.JoinByLink)
QUERIES = (
    m.Ping,
    m.DescribeSystem,
    m.CheckGame,
    m.RollOdds,
    m.GetPublicOdds,
    m.History,
    m.BrowseShop,
    m.CheckCart,
    m.RecapNight,
    m.LastSeen,
    m.GetPortrait,
    m.CueOverlay,
    m.ReportOverlay,
    m.GetJoinLink,
    m.TurnAway,
    m.Upload,
    m.PreviewImport,
    m.PreviewLoot,
    m.ClaimPoster,
    m.GetDiscord,
    m.SetDiscord,
    m.DisconnectDiscord,
)
RESULTS = (
    m.Done,
    m.SystemSchema,
    m.GzippedSchema,
    m.GameCheck,
    m.Quoted,
    m.Odds,
    PublicOdds,
    m.ShopPage,
    m.ImportPreview,
    m.CheckedCart,
    m.NightRecap,
    m.Seen,
    m.Picture,
    m.LootPreview,
    m.Lease,
    m.DiscordStatus,
    m.Drawn,
    m.Link,
    m.JoinLink,
)
NOTICES = (
    m.Refused,
    m.Presence,
    m.NewAddress,
    m.Cue,
    m.OverlaySettings,
    m.Paired,
    m.JoinRequest,
    m.Waiting,
    m.Joining,
)

encode = msgspec.json.Encoder().encode


class _AnySystem(System[Any, Any, Any, Any, Any, Any]):
    """Stands for a system that is not known here. Its sheets and prices are plain data."""

    sheet = price = options = rules = detail = choice = cast("Any", dict[str, Any])

    def _unplayable(self, *_: Any, **__: Any) -> Any:
        raise NotImplementedError

    buy = condition = price_text = shifted = starter_shop = _unplayable


ANY_SYSTEM = _AnySystem()


class _Snapshot(msgspec.Struct, Generic[EntityT]):
    formats: tuple[int, int]
    seq: int
    event_id: str
    chains: Chains
    entities: list[EntityT]
    used_anchors: dict[str, str]
    restore: Restore | None = None


def _of(generic: Any, parameter: Any) -> Any:
    return generic[parameter]


class SystemCodec:
    def __init__(self, system: AnySystem) -> None:
        self.system = system
        self.commands = list(command_types(system).values())
        quotable = union(system.bind(c) for c in self.commands if issubclass(c, QUOTABLE))
        self.requests = union(
            [*map(system.bind, (*self.commands, *QUERIES)), _of(m.GetQuote, quotable)]
        )
        self.stored_entities = union(map(system.bind, ENTITIES))

    @cached_property
    def server_messages(self) -> Any:
        sent = union(self.system.bind(e) for e in ENTITIES if e.kind not in SERVER_ONLY)
        results = union([*map(self.system.bind, RESULTS), _of(m.HistoryPage, sent)])
        carriers = [_of(message, sent) for message in (m.Welcome, m.Entities, m.Events)]
        return union([*carriers, _of(m.Reply, results), *NOTICES])

    @cached_property
    def read(self) -> Callable[[str | bytes], Any]:
        """Decodes a client's frame."""
        return reader_of(self.requests)

    @cached_property
    def events(self) -> StoredEvents:
        return StoredEvents(self.system, _of(Event, self.stored_entities))

    def encode_snapshot(self, state: State) -> bytes:
        entities = list(state.entities())
        return encode(
            _Snapshot(
                self.events.formats,
                state.seq,
                state.event_id,
                state.chains,
                entities,
                state.used_anchors,
                state.restore,
            )
        )

    def decode_snapshot(self, data: bytes) -> State:
        frozen = msgspec.json.decode(data, type=_of(_Snapshot, self.stored_entities))
        if frozen.formats != self.events.formats:
            raise msgspec.ValidationError("A snapshot is never migrated, since the log can be")
        state = State(
            frozen.seq, frozen.event_id, frozen.chains, frozen.entities, frozen.used_anchors
        )
        state.restore = frozen.restore
        return state


@lru_cache(maxsize=64)
def codec_of(system: AnySystem) -> SystemCodec:
    return SystemCodec(system)


def codec_in(first_event: bytes) -> SystemCodec:
    """The codec that a table began with. It reads every stored event, whatever was edited."""
    made = {p["kind"]: p["after"] for p in msgspec.json.decode(first_event)["patches"]}
    definition = made.get(Rulebook.kind, {}).get("definition")
    return codec_of(system_of(made[Campaign.kind]["system"], definition))


def codec_at(state: State) -> SystemCodec:
    """The codec of a table as it is now."""
    rulebook = state.all(Rulebook).get(ONLY)
    definition = rulebook.definition if rulebook else None
    return codec_of(system_of(state.all(Campaign)[ONLY].system, definition))
