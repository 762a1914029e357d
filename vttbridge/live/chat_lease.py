"""The lease that lets exactly one connection post a table's results to a world's chat."""

import time

from msgspec import Struct, field

from vttbridge.live.shared_settings import TableSetting
from vttbridge.protocol.messages import ClaimPoster, Lease
from vttbridge.store import Store

LEASE_SECONDS = 15
_MAX_WORLDS = 20


class _World(Struct):
    posted: int
    holder: str = ""
    rank: int = 0
    expires: float = 0
    successor: str = field(default="", name="heir")


_Worlds = dict[str, _World]
LEASES = TableSetting("poster", _Worlds)


async def claim(
    store: Store, table: str, head: int, connection: str, gm: bool, asked: ClaimPoster
) -> Lease:
    rank = gm + (gm and asked.preferred)

    def settle(worlds: _Worlds) -> Lease:
        if asked.world not in worlds and len(worlds) >= _MAX_WORLDS:
            del worlds[min(worlds, key=lambda name: worlds[name].expires)]
        # A new world starts from now, and a restored log may be shorter than what was posted.
        world = worlds.setdefault(asked.world, _World(head))
        now = time.time()
        if world.holder == connection:
            world.posted = max(world.posted, asked.posted or 0)
            # The lease moves only when its holder claims, since it is not posting then.
            if world.successor:
                world.holder, world.successor = world.successor, ""
            else:
                world.rank = rank
            world.expires = now + LEASE_SECONDS
        elif world.expires < now:
            world.holder, world.successor, world.rank = connection, "", rank
            world.expires = now + LEASE_SECONDS
        elif rank > world.rank:
            world.successor, world.rank = connection, rank
        world.posted = min(world.posted, head)
        return Lease(world.holder == connection, world.posted, LEASE_SECONDS)

    return await LEASES.edit(store, table, settle)


async def release(store: Store, table: str, connection: str) -> None:
    def leave(worlds: _Worlds) -> None:
        for world in worlds.values():
            if world.holder == connection:
                world.holder, world.expires = "", 0
            elif world.successor == connection:
                world.successor = ""

    await LEASES.edit(store, table, leave)
