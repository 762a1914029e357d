"""What is measured, and the targets."""

from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Literal, NamedTuple

from benchmarks.install import ROOT


@dataclass(frozen=True)
class Server:
    """One with a `checkout` is vttbridge, and any other is a peer."""

    name: str
    checkout: Path | None = None
    flags: tuple[str, ...] = ()
    redis: bool = True
    limited: bool = False
    """Whether it has its default limits, and at most 1 GiB of memory."""


@dataclass(frozen=True)
class Load:
    """The generator's orders. Every table also has a GM."""

    name: str
    kind: Literal["commands", "idle", "seed", "joins", "cold_loads", "flood", "seed_floods"] = (
        "commands"
    )
    play: Literal["rolling", "shopping", "preset"] = "rolling"
    system: str = "stardrive"
    tables: int = 200
    players: int = 4
    spectators: int = 0
    wares: int = 0
    events: int = 0
    """The length of the log, which is made beforehand."""
    rate: int = 0
    """Commands a second, or 0 for as many as the server can take."""
    count: int = 0
    """Idle connections, or a fixed number of commands for each second that a run is given."""
    flood: str = ""
    """What a seat at another table does meanwhile. See `generator/pest.mjs`."""


class Trial(NamedTuple):
    load: Load
    server: Server

    def __str__(self) -> str:
        return f"{self.load.name}: {self.server.name}"


class Comparison(NamedTuple):
    """`limit` bounds ours ÷ theirs. A name stands for the same ratio of that figure."""

    label: str
    figure: str
    ours: Trial
    theirs: Trial | None
    limit: float | str | None = None


PRODUCT = Server("vttbridge", ROOT)
EMBEDDED = Server("vttbridge on SQLite", ROOT, redis=False)
TWO_WORKERS = Server("vttbridge, 2 workers", ROOT, ("--workers", "2"))
FORGETFUL = replace(PRODUCT, flags=("--idle-seconds", "0.1"))
LIMITED = Server("vttbridge on SQLite, with its limits", ROOT, redis=False, limited=True)
SOCKETIO = Server("Node Socket.IO")
LEAN_SOCKETIO = Server("Node Socket.IO with no adapter", flags=("alone",))
PYTHON_SOCKETIO = Server("python-socketio")
WS = Server("bare ws", redis=False)

ROLLS = Load("Rolls, 200 tables x 5 clients")
PURCHASES = Load("Purchases, 200 tables x 5 clients", play="shopping", wares=350)
SHOPPING = Trial(PURCHASES, PRODUCT)
PRESETS = ("blades", "burning-wheel", "coins", "fate", "rogue-trader", "savage-worlds")
PACED = Load("500 commands/s", rate=500)
AUDIENCE = Load("1,000 spectators, 20 events/s", tables=1, players=1, spectators=1000, rate=20)
BURST = replace(AUDIENCE, name="1,000 spectators, 200 events/s", rate=200)
IDLE = Load("10,000 idle connections", kind="idle", count=10_000)
FLOODS = {
    "none": "No flood",
    "rolls": "`1d20`",
    "large_rolls": "`1000d6`",
    "broken_json": "240 kB of broken JSON",
    "reconnects": "Reconnecting",
    "pings": "Pings",
    "long_replays": "Resuming 740 large rolls behind, without reading",
    "replays": "Resuming nearly 4 MB behind, without reading",
    "snapshots": "Joining a table of 9,000 items, without reading",
    "hiding": "Hiding and showing the holder of 9,000 items",
    "quotes": "Quotes for a cart of 8 wares",
    "stale_prices": "That cart at stale prices",
    "history": "400 history requests at once",
    "shop_pages": "Pages with odds from a shop of 10,000 wares",
    "uploads": "Uploads of 10 MB",
    "workbooks": "Previews of a workbook of four million nested tags",
}


def _against(load: Load, figure: str, limits: dict[Server, float | None]) -> list[Comparison]:
    ours = Trial(load, PRODUCT)
    return [
        Comparison(f"{load.name}, against {peer.name}", figure, ours, Trial(load, peer), limit)
        for peer, limit in limits.items()
    ]


def _against_rolls(label: str, ours: Trial, limits: dict[str, float | None]) -> list[Comparison]:
    rolls = Trial(ROLLS, PRODUCT)
    return [Comparison(label, figure, ours, rolls, limit) for figure, limit in limits.items()]


def _preset(system: str) -> Comparison:
    trial = Trial(Load(f"Purchases in {system}", play="preset", system=system), PRODUCT)
    label = f"{trial.load.name}, against Star*Drive's"
    return Comparison(label, "cpu_us", trial, SHOPPING, 1.5)


def _large_table(load: Load, figure: str, limit: float | str, server: Server) -> Comparison:
    large, small = (
        replace(load, name=f"{load.name}, {n:,} events", tables=1, events=n, wares=n // 20)
        for n in (100_000, 10_000)
    )
    label = f"{load.name}, 100,000 events and 5,000 wares against a tenth of each"
    return Comparison(label, figure, Trial(large, server), Trial(small, server), limit)


def _flood(flood: str, name: str) -> list[Comparison]:
    trial = Trial(Load(name, "flood", tables=1, players=1, rate=40, flood=flood), LIMITED)
    targets = {"p99_ms": 50, "growth_mb": 200}
    return [Comparison(name, figure, trial, None, limit) for figure, limit in targets.items()]


WORKS = {
    "rolls": [
        *_against(
            ROLLS, "cpu_us", {SOCKETIO: 0.75, LEAN_SOCKETIO: None, PYTHON_SOCKETIO: 0.2, WS: None}
        ),
        *_against(ROLLS, "cpu_with_redis_us", {SOCKETIO: None}),
    ],
    "purchases": [
        *_against_rolls("Star*Drive purchases, against rolls", SHOPPING, {"cpu_us": 1.5}),
        Comparison("Star*Drive purchases", "stored_bytes", SHOPPING, None, 1000),
    ],
    "presets": [_preset(system) for system in PRESETS],
    "latency": [
        *_against(PACED, "p50_ms", {SOCKETIO: None, PYTHON_SOCKETIO: None, WS: None}),
        *_against(PACED, "p99_ms", {SOCKETIO: 1.25, PYTHON_SOCKETIO: None, WS: None}),
    ],
    "spectators": _against(
        AUDIENCE, "delivery_cpu_us", {SOCKETIO: 0.8, PYTHON_SOCKETIO: None, WS: None}
    ),
    "burst": _against(BURST, "delivery_cpu_us", {SOCKETIO: 0.2, WS: None}),
    "idle": _against(IDLE, "memory_kib", {SOCKETIO: 1.0, PYTHON_SOCKETIO: None, WS: None}),
    "large": [
        _large_table(Load("A roll", count=600), "cpu_us", 1.2, PRODUCT),
        _large_table(Load("A purchase", play="shopping", count=600), "cpu_us", 1.2, PRODUCT),
        _large_table(Load("A cold load", "cold_loads"), "p50_ms", "visible_bytes", FORGETFUL),
        # Wares come in pages, so a join to either table is sent the same amount.
        _large_table(Load("A join", "joins"), "cpu_us", 1.2, PRODUCT),
    ],
    "embedded": _against_rolls(
        "Rolls on SQLite, against Redis",
        Trial(ROLLS, EMBEDDED),
        {"cpu_with_redis_us": None, "per_second": None},
    ),
    "workers": _against_rolls(
        "Rolls on two workers, against one",
        Trial(ROLLS, TWO_WORKERS),
        {"cpu_us": None, "per_second": None},
    ),
    "floods": [row for flood, name in FLOODS.items() for row in _flood(flood, name)],
}


def compared_together(comparisons: list[Comparison]) -> list[list[Trial]]:
    """Each trial once, in a group with all that it is compared with."""
    groups: list[list[Trial]] = []
    for row in comparisons:
        pair = [trial for trial in (row.ours, row.theirs) if trial]
        joined = [group for group in groups if set(group) & set(pair)]
        groups = [group for group in groups if group not in joined]
        groups.append(list(dict.fromkeys(chain(*joined, pair))))
    return groups


def against_checkout(comparisons: list[Comparison], other: Path) -> list[Comparison]:
    """The same figures, with another checkout in place of the peers."""
    rows = []
    for ours, figure in dict.fromkeys((row.ours, row.figure) for row in comparisons):
        server = replace(ours.server, name=f"{ours.server.name} ({other.name})", checkout=other)
        label = f"{ours}, against {other.name}"
        rows.append(Comparison(label, figure, ours, Trial(ours.load, server)))
    return rows
