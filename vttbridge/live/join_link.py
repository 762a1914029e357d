"""A table's join link, and who is asking through it.

Both are kept beside the log. So no backup holds the link, no restore brings back an old one, and
a stranger adds nothing to the table's record.
"""

import secrets
import time
from collections import Counter

import msgspec

from vttbridge.live.shared_settings import TableSetting
from vttbridge.model.answers import Refusal, RefusedError
from vttbridge.protocol.messages import JoinLinkAction
from vttbridge.store import Store

KEPT_SECONDS = 600
"""How long a request outlives its socket: a phone drops that on a switch to the chat."""
REQUESTS_PER_ADDRESS = 6
CROWDED = 12
"""With this many waiting, the remaining places are for addresses that have none."""
MAX_REQUESTS = 200

BAD_LINK = Refusal("bad_code", "This join link is closed or out of date. Ask the GM for a new one.")
DECLINED = Refusal("declined", "The GM did not let you in.")


class Guest(msgspec.Struct):
    """Someone who asks for a seat. `origin` is the same for all who come from one address."""

    request: str
    name: str
    number: int
    origin: str
    expires: float
    declined: bool = False


class JoinState(msgspec.Struct, omit_defaults=True):
    code: str = ""
    closed: bool = False
    guests: dict[str, Guest] = {}
    """By the hash of the token that each would get, oldest first."""

    def url(self, address: str) -> str:
        return f"{address}/#join={self.code}"

    def opens_with(self, code: str) -> bool:
        matches = secrets.compare_digest(code.encode(), self.code.encode())
        return matches and bool(self.code) and not self.closed

    def change(self, table: str, action: JoinLinkAction | None) -> "JoinState":
        """A table has no link until one is wanted."""
        if action == "replace" or not self.code:
            self.code, self.guests = f"{table}.{secrets.token_hex(10)}", {}
        if action == "close":
            self.closed, self.guests = True, {}
        elif action == "open":
            self.closed = False
        return self

    def waiting(self) -> dict[str, Guest]:
        """Each address's first request comes before any address's second."""
        now, seen, ranked = time.time(), Counter[str](), []
        for key, guest in self.guests.items():
            if guest.expires > now and not guest.declined:
                seen[guest.origin] += 1
                ranked.append((seen[guest.origin], key))
        return {key: self.guests[key] for _, key in sorted(ranked, key=lambda pair: pair[0])}

    def key_of(self, request: str) -> str:
        """Empty unless that request is waiting."""
        return next((key for key, guest in self.waiting().items() if guest.request == request), "")

    def ask(self, code: str, name: str, origin: str, earlier: str, fresh: str) -> str | Refusal:
        """Renew the request with the `earlier` key, or make one with the `fresh`. Gives its key."""
        if not self.opens_with(code):
            return BAD_LINK
        now = time.time()
        self.guests = {key: guest for key, guest in self.guests.items() if guest.expires > now}
        if guest := self.guests.get(earlier):
            if guest.declined:
                return DECLINED
            if guest.name == name:
                guest.expires = now + KEPT_SECONDS
                return earlier
            # Under another name it is another request, which the GM has yet to read.
            del self.guests[earlier]
        self._check_room(origin)
        taken = {guest.number for guest in self.guests.values()}
        number = secrets.choice([n for n in range(1000, 10_000) if n not in taken])
        self.guests[fresh] = Guest(secrets.token_hex(8), name, number, origin, now + KEPT_SECONDS)
        return fresh

    def _check_room(self, origin: str) -> None:
        # Declined requests count until they expire, or a stranger could ask again without end.
        own = sum(guest.origin == origin for guest in self.guests.values())
        share = REQUESTS_PER_ADDRESS if len(self.waiting()) < CROWDED else 1
        if own >= share or len(self.guests) >= MAX_REQUESTS:
            raise RefusedError("too_many", "Too many people are asking to join just now.")

    def decline(self, request: str) -> None:
        if key := self.key_of(request):
            self.guests[key].declined = True


JOIN_STATE = TableSetting("join", JoinState)


async def change_join_link(store: Store, table: str, action: JoinLinkAction | None) -> JoinState:
    return await JOIN_STATE.edit(store, table, lambda state: state.change(table, action))


async def join_url(store: Store, address: str, table: str) -> str | None:
    """The table's join link at this address, or None while the GM has it closed."""
    state = await change_join_link(store, table, None)
    return None if state.closed else state.url(address)
