"""Make the stored tables that every later version must open: python -m scripts.make_fixtures DIR

Run it once for each new format, into a new folder under tests/fixtures/. Keep the old folders.
"""

import asyncio
import json
import sys
from pathlib import Path
from typing import Any

import msgspec

from vttbridge.admin import backups, hosting
from vttbridge.live.table_log import TableLog
from vttbridge.model.entities import Pending, Seat
from vttbridge.model.events import Event
from vttbridge.protocol.codec import encode
from vttbridge.protocol.host import CreateTable
from vttbridge.store import Storage, Store

Json = dict[str, Any]

_CHEAP = {"rarity": "abundant", "quantity": "single", "craftsmanship": "common"}
GAMES: dict[str, tuple[Json, Json, Json]] = {
    "stardrive": ({"wealth": 12}, {"dc": 13}, {}),
    "d20-modern": ({"wealth": 12}, {"dc": 13}, {}),
    "alternity": (
        {"wealth": 6, "skills": {"bargain": 12}},
        {"cost": 1500, "availability": 0},
        {"skill": "bargain"},
    ),
    "potestas": ({"wealth": 10}, {"value": 11}, {}),
    "virgin-expanse": ({"wealth": 40}, _CHEAP, {}),
    "solar-blades": ({"credits": 4, "credit_points": 12}, {"modifier": 1}, {}),
}
"""A sheet, a price and purchase options for each system."""

_HOLDINGS: dict[str, list[Json]] = {
    "stardrive": [
        {"detail": {"type": "licence", "rating": "military"}},
        {"detail": {"type": "stick"}, "balance": 5},
        {"detail": {"type": "loan", "principal": 20_000, "years": 5}},
    ],
    "d20-modern": [{"detail": {"type": "licence", "rating": "restricted"}}],
    "potestas": [
        {"detail": {"type": "licence", "covers": "Swords"}},
        {"detail": {"type": "investment", "returns": 2}},
    ],
    "virgin-expanse": [
        {"detail": {"type": "hulk", "sp": 30}},
        {"detail": {"type": "asset", "upkeep": "due"}, "price": _CHEAP},
    ],
}

_MISSES: dict[str, tuple[Json, list[int], Json]] = {
    "alternity": ({"cost": 1500, "availability": 0}, [19], {}),
    "virgin-expanse": (
        {**_CHEAP, "rarity": "average", "quantity": "company"},
        [14],
        {"wealth": 10},
    ),
    "solar-blades": ({"modifier": 1}, [6], {"luck": 3}),
}
"""A price, the faces that miss it so as to leave a choice, and what the sheet needs for that."""


async def play(log: TableLog, kind: str, /, by: str = "gm", **fields: Any) -> Event[Any]:
    """Do a command as the first seat with the role `by`."""
    seat = next(seat for seat in log.state.all(Seat).values() if seat.role == by)
    command = log.codec.read(encode({"type": kind, "id": hosting.new_command_id(), **fields}))
    assert hasattr(command, "perform"), command
    event = await log.execute(seat, command)
    assert isinstance(event, Event), (kind, event)
    return event


async def new_table(store: Store, system: str) -> tuple[TableLog, dict[str, str]]:
    wanted = CreateTable(f"Café {system}", system, id=hosting.new_command_id())
    made = await hosting.create_table(store, "http://127.0.0.1:8765", wanted)
    return await TableLog.load(store, made.table), made.tokens


async def campaign(store: Store, system: str) -> tuple[TableLog, dict[str, str]]:
    """A short game that leaves a little of everything."""
    (sheet, price, options), (log, tokens) = GAMES[system], await new_table(store, system)
    owners = [seat.id for seat in log.state.all(Seat).values() if seat.role == "player"]
    kay, zoe, spy = [
        (await play(log, "add_character", name=name, sheet=sheet, **more)).character
        for name, more in list[tuple[str, Json]](
            [("Kay", {"owners": owners}), ("Zoë", {}), ("Spymaster", {"visibility": "gm"})]
        )
    ]
    shop = (await play(log, "add_shop", name="Market")).created
    wares = [{"name": "Lamp", "stock": 3}, {"name": "Contraband", "hidden": True}]
    await play(log, "stock_shop", shop=shop, wares=[{**ware, "price": price} for ware in wares])
    rifle, poison = ({"name": name, "price": price} for name in ("Rifle", "Poison"))
    await play(log, "buy", character=kay, item=rifle, options=options)
    await play(log, "buy", character=zoe, item=poison, options=options, secret=True)
    await play(log, "buy", character=spy, item=rifle, options=options)
    await store.save_snapshot(log.table, *log.snapshot())
    await play(log, "roll", by="player", formula="4d6kh3 # Strength")
    await play(log, "roll", by="player", formula="1d20", visibility="blind")
    await play(log, "give_item", holder=kay, name="Letter", secret=True)
    await play(log, "give_item", holder="party", name="Wagon", price=price)
    for holding in _HOLDINGS.get(system, ()):
        await play(log, "give_item", holder=kay, name=holding["detail"]["type"], **holding)
    # A player's request waits for a price, and the second has been given one.
    for name in ("Boat", "Horse"):
        await play(log, "buy", by="player", character=kay, item={"name": name}, options=options)
    await play(log, "offer", pending=[*log.state.all(Pending)][-1], price=price)
    if system in _MISSES:
        dear, faces, more = _MISSES[system]
        item, ruling = {"name": "Yacht", "price": dear}, {"faces": faces}
        lee = (await play(log, "add_character", name="Lee", sheet={**sheet, **more})).character
        stake = {"stake": 2} if system == "solar-blades" else options
        await play(log, "buy", character=lee, item=item, options=stake, ruling=ruling)
        assert any(pending.choice for pending in log.state.all(Pending).values()), system
    return log, tokens


def facts(log: TableLog) -> Json:
    entities = {f"{e.kind}/{e.id}": msgspec.to_builtins(e) for e in log.state.entities()}
    return {"table": log.table, "events": log.state.seq, "entities": entities}


async def make(folder: Path) -> None:
    store, recorded = await Storage(folder / "data").open(), {}
    try:
        for system in GAMES:
            log, tokens = await campaign(store, system)
            with (folder / f"{system}{backups.SUFFIX}").open("x+b") as file:
                await backups.back_up(store, log.table, file)
            recorded[system] = {**facts(log), "tokens": tokens}
    finally:
        await store.close()
    text = json.dumps(recorded, indent=1, ensure_ascii=False) + "\n"
    (folder / "facts.json").write_bytes(text.encode())


if __name__ == "__main__":
    Path(sys.argv[1]).mkdir(parents=True)
    asyncio.run(make(Path(sys.argv[1])))
