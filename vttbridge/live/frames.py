"""Events and snapshots as one seat is sent them, in frames of a bounded size."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from msgspec import Raw
from msgspec.structs import replace
from websockets import Frame, Opcode

from vttbridge.model.entities import SERVER_ONLY, Seat
from vttbridge.model.events import Event
from vttbridge.model.state import State
from vttbridge.protocol import PAGE_BYTES
from vttbridge.protocol.codec import encode
from vttbridge.protocol.messages import Entities, Welcome
from vttbridge.store import START, Position
from vttbridge.table.steps import Steps
from vttbridge.table.views import view, visible_entities

EncodedView = tuple[Event[Any], bytes]
"""An event as a seat sees it, and that as JSON."""

SNAPSHOT_OWED = "-owed"
"""Ends the cursor of a client that is due a snapshot, so that it gets one if it reconnects."""
_ENTITIES_PER_STEP = 200


def framed(text: bytes) -> bytes:
    """A server's frames are not masked, so one serves every recipient."""
    if 126 <= len(text) < 2**16:
        # Nearly every event is this long, and RFC 6455 gives all of them this header.
        return b"\x81\x7e%b%b" % (len(text).to_bytes(2), text)
    return Frame(Opcode.TEXT, text).serialize(mask=False)


def all_framed(messages: list[bytes]) -> bytes:
    return b"".join(map(framed, messages))


def cursor_at(seq: int, event_id: str, owed: bool = False) -> str:
    return f"{seq}-{event_id}{SNAPSHOT_OWED if owed else ''}"


def position_of(cursor: str) -> Position:
    """`START` if it is no cursor of ours."""
    match = re.fullmatch(r"([1-9][0-9]{0,15})-(\w+)", cursor.removesuffix(SNAPSHOT_OWED))
    return Position(int(match[1]), match[2]) if match else START


def encoded_view(event: Event[Any], seat: Seat) -> EncodedView:
    seen = view(event, seat)
    data = encode(seen)
    if len(data) > PAGE_BYTES:
        # A snapshot comes in pages, so it takes the place of patches that overflow a frame.
        seen = replace(seen, patches=None, access=True)
        data = encode(seen)
    return seen, data


def batched(pieces: Iterable[bytes]) -> Iterator[list[bytes]]:
    """At least one batch, and none larger than a page unless a single piece is."""
    batch: list[bytes] = []
    size = 0
    for piece in pieces:
        size += len(piece) + 1
        if batch and size > PAGE_BYTES:
            yield batch
            batch, size = [], len(piece)
        batch.append(piece)
    yield batch


def events_message(cursor: str, events: bytes) -> bytes:
    """An `Events` message around events that are already encoded."""
    return b'{"type":"events","cursor":"%b","events":[%b]}' % (cursor.encode(), events)


def events_messages(run: list[EncodedView], owed: bool = False) -> list[bytes]:
    messages, sent = [], 0
    for batch in batched(data for _, data in run) if run else ():
        owed = owed or any(event.access for event, _ in run[sent : sent + len(batch)])
        sent += len(batch)
        last = run[sent - 1][0]
        messages.append(events_message(cursor_at(last.seq, last.id, owed), b",".join(batch)))
    return messages


def snapshot_messages(welcome: Welcome[Any], state: State) -> Steps[list[bytes]]:
    entities = (
        e for kind in state.kinds if kind not in SERVER_ONLY for e in state.kinds[kind].values()
    )
    pieces: list[bytes] = []
    while some := list(islice(entities, _ENTITIES_PER_STEP)):
        pieces += map(encode, visible_entities(state, welcome.seat, some))
        yield
    messages: list[bytes] = []
    welcome = replace(welcome, snapshot=True, chains=state.chains, restore=state.restore)
    left = len(pieces)
    for batch in batched(pieces):
        page: list[Any] = [Raw(piece) for piece in batch]
        more = bool(left := left - len(batch))
        opening = replace(welcome, entities=page, more=more)
        messages.append(encode(Entities(page, more) if messages else opening))
        yield
    return messages
