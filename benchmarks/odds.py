"""The CPU that the odds of a long cart, a season and upkeep take."""

import itertools
import statistics
import time
from collections.abc import Callable, Iterator
from typing import Any

import msgspec

from vttbridge.live.chain_guard import dice_source
from vttbridge.live.table_log import new_context
from vttbridge.model.answers import Quote, Refusal
from vttbridge.model.entities import Seat, Ware
from vttbridge.model.events import Event
from vttbridge.model.state import State
from vttbridge.protocol.codec import codec_of, encode
from vttbridge.systems import SYSTEMS
from vttbridge.table.creation import FIRST_SEATS, creation_event
from vttbridge.table.decide import decide
from vttbridge.table.quote import quote
from vttbridge.table.steps import finish

ROUNDS = 9
PARTY = 8
CART = 20
_DICE = dice_source(b"benchmark")


class _Table:
    def __init__(self, system: str) -> None:
        self.system, self.state = SYSTEMS[system], State()
        hashes = {role: role for role in FIRST_SEATS}
        self.state.apply(creation_event(self.system, "Odds", hashes, new_context(_DICE), ""))
        self._gm = next(iter(self.state.all(Seat).values()))

    def _read(self, kind: str, fields: dict[str, Any]) -> Any:
        return codec_of(self.system).read(encode({"type": kind, "id": "x" * 16, **fields}))

    def do(self, kind: str, **fields: Any) -> Event[Any]:
        command = self._read(kind, fields)
        event = decide(self.system, self.state, self._gm, command, new_context(_DICE))
        assert not isinstance(event, Refusal), event
        self.state.apply(event)
        return event

    def milliseconds(self, kind: str, **fields: Any) -> float:
        # Time passes first, so that nothing remembered of the last round's quote applies.
        self.do("advance_clock", hours=1)
        command, started = self._read(kind, fields), time.process_time()
        odds = finish(quote(self.system, self.state, self._gm, command, new_context(_DICE)))
        assert isinstance(odds, Quote), odds
        return 1000 * (time.process_time() - started)


def _cart(system: str, prices: list[Any]) -> Callable[[], float]:
    table = _Table(system)
    assert table.system.example
    buyer = table.do("add_character", name="Kay", sheet=table.system.example.sheet).character
    lines = zip(range(CART), itertools.cycle(msgspec.to_builtins(prices)))
    wares = [{"name": f"Ware {number}", "price": price} for number, price in lines]
    table.do("stock_shop", shop=table.do("add_shop", name="Shop").created, wares=wares)
    ids = list(table.state.all(Ware))
    return lambda: table.milliseconds("buy_list", character=buyer, wares=ids)


def _party(system: str, kind: str, sheet: dict[str, Any], items: list[Any]) -> Callable[[], float]:
    table = _Table(system)
    for number in range(PARTY):
        own = {**sheet, "wealth": sheet["wealth"] + number}
        holder = table.do("add_character", name=f"Member {number}", sheet=own).character
        for item in items:
            table.do("give_item", holder=holder, name="Holding", **item)
    return lambda: table.milliseconds(kind)


def _trials() -> Iterator[tuple[str, Callable[[], float]]]:
    for name, system in SYSTEMS.items():
        if prices := [price for _, price in system.starter_shop()]:
            yield f"Cart of {CART} starter wares, {name}", _cart(name, prices)
    yield "Cart of DC 5 to 24, stardrive", _cart("stardrive", [{"dc": dc} for dc in range(5, 25)])
    mills = [{"detail": {"type": "investment", "returns": returns}} for returns in (14, 18)]
    earner = {"wealth": 0, "employed": True, "skill": 5}
    yield "Season, a job and two investments each", _party("potestas", "new_season", earner, mills)
    asset = {"price": {"rarity": "scarce", "quantity": "company", "craftsmanship": "common"}}
    upkeep = _party("virgin-expanse", "run_upkeep", {"wealth": 10}, [asset] * 4)
    yield "Upkeep, four assets each", upkeep


def main() -> None:
    print(f"{'CPU in ms':46}{'first':>7}{'median':>8}")
    for name, trial in _trials():
        times = [trial() for _ in range(ROUNDS)]
        print(f"{name:46}{times[0]:7.1f}{statistics.median(times):8.1f}")


if __name__ == "__main__":
    main()
