"""A game night in a few lines of text, made only of what everyone was shown."""

import heapq
from collections import Counter, defaultdict
from math import prod
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from vttbridge.model.economy import AnyEconomy
from vttbridge.model.events import Change, Event, LedgerLine, Rolled

MAX_LINES = 60
"""In one section."""
MAX_ROLLS = 10
_RARE = 20
"""A roll is notable if it comes up once in this many, or less often."""
_PURCHASES, _SALES, _LOOT, _DEBTS = "Purchases", "Sales", "Loot and awards", "Debts"


class Section(Struct, frozen=True):
    heading: str
    lines: list[str]


def _notable(roll: Rolled) -> tuple[int, str] | None:
    """How rare it is, and why. Whether high is good depends on the game."""
    kept = [die for die in roll.dice if not (die.dropped or die.rerolled)]
    ends = [
        (-1, 1) if die.sides == "F" else (0, 1) if die.sides == "C" else (1, int(die.sides))
        for die in kept
    ]
    ways = prod(high - low + 1 for low, high in ends)
    for end, word in enumerate(("lowest", "highest")):
        if ways >= _RARE and all(d.face == e[end] for d, e in zip(kept, ends, strict=True)):
            return ways, f"natural {kept[0].face}" if len(kept) == 1 else f"every die at its {word}"
    twenties = [die.face for die in kept if die.sides == 20]
    return (20, f"natural {twenties[0]}") if twenties in ([1], [20]) else None


def _net(first: Change, last: Change, system: AnyEconomy) -> str:
    label = last.label or system.scores.get(last.field, last.field)
    if last.after_text:
        return f"{last.name}: {label} {first.before_text or first.before} → {last.after_text}"
    return (
        f"{last.name}: {label} {first.before:,} → {last.after:,} ({last.after - first.before:+,})"
    )


def _counted(line: LedgerLine, quantity: int) -> str:
    name = line.name if quantity == 1 else f"{quantity:,} × {line.name}"
    return f"{name} ({line.price})" if line.price else name


class Recap:
    """Takes the onlooker's view of each event of the night, newest first."""

    def __init__(self, system: AnyEconomy) -> None:
        self._system = system
        self._undone: set[int] = set()
        self._goods: dict[tuple[str, str, str, str], LedgerLine] = {}
        self._quantities = Counter[tuple[str, str, str, str]]()
        self._lines: defaultdict[str, list[str]] = defaultdict(list)
        self._first: dict[object, Change] = {}
        self._last: dict[object, Change] = {}
        self._rolls: list[tuple[int, int, str]] = []

    def add(self, event: Event[Any]) -> None:
        for change in event.changes or ():
            key = change.character, change.field, change.item
            self._first[key] = change
            self._last.setdefault(key, change)
        if event.undoes:
            self._undone.add(event.undoes)
        elif event.seq not in self._undone:
            self._add_goods(event)
            self._add_rolls(event)

    def add_debts(self, lines: list[LedgerLine]) -> None:
        self._lines[_DEBTS] += (f"{d.whose}: {d.name}, {d.price}" for d in reversed(lines))

    def _add_goods(self, event: Event[Any]) -> None:
        goods = event.goods or []
        results = {line.result for line in goods}
        # What one loses and another gains has only changed hands.
        lost = {line.name for line in goods if line.result == "lost"}
        gained = {line.name for line in goods if line.result in ("gained", "bought")}
        paid = event.success or any(c.after > c.before for c in event.changes or ())
        self.add_debts([line for line in goods if line.result == "owed"])
        for line in reversed(goods):
            if line.name in lost & gained:
                continue
            if line.debt:
                self._lines[_DEBTS].append(f"{event.title}: {event.outcome}".removesuffix(": "))
            elif line.result == "bought":
                self._count(_PURCHASES, line)
            elif line.result == "gained":
                self._count(_LOOT, line)
            elif line.result == "lost" and paid and "bought" not in results:
                self._count(_SALES, line)
        if event.type in ("award", "award_cash"):
            self._lines[_LOOT].append(f"{event.title}: {event.outcome}")

    def _count(self, heading: str, line: LedgerLine) -> None:
        key = heading, line.holder, line.name, line.price
        # Its listed price is not what a sale fetched.
        self._goods.setdefault(key, replace(line, price="") if heading == _SALES else line)
        self._quantities[key] += line.quantity

    def _add_rolls(self, event: Event[Any]) -> None:
        for roll in event.rolls or ():
            if roll.total is None or not (found := _notable(roll)):
                continue
            plain = event.type in ("roll", "reveal")
            parts = [(event.roller or event.by) if plain else "", event.title, roll.label]
            what = ", ".join(dict.fromkeys(filter(None, parts)))
            entry = found[0], event.seq, f"{what}: {roll.formula[:60]} = {roll.total}, {found[1]}"
            keep = heapq.heappush if len(self._rolls) < MAX_ROLLS else heapq.heappushpop
            keep(self._rolls, entry)

    def sections(self) -> list[Section]:
        lines: defaultdict[str, list[str]] = defaultdict(list)
        for key, line in reversed(self._goods.items()):
            lines[key[0]].append(f"{line.whose}: {_counted(line, self._quantities[key])}")
        for heading, said in self._lines.items():
            lines[heading] += dict.fromkeys(said[::-1]) if heading == _DEBTS else said[::-1]
        net = f"Net {next(iter(self._system.scores.values()), 'change')}"
        ends = [(first, self._last[key]) for key, first in self._first.items()]
        lines[net] = sorted(
            _net(*pair, self._system) for pair in ends if pair[0].before != pair[1].after
        )
        lines["Notable rolls"] = [roll[2] for roll in sorted(self._rolls, key=lambda r: r[1])]
        order = _PURCHASES, _SALES, _LOOT, net, _DEBTS, "Notable rolls"
        return [Section(heading, _bounded(lines[heading])) for heading in order if lines[heading]]


def _bounded(lines: list[str]) -> list[str]:
    shown = [" ".join(line.split())[:300] for line in lines[:MAX_LINES]]
    return shown + [f"And {len(lines) - MAX_LINES:,} more"] * (len(lines) > MAX_LINES)


def as_text(title: str, sections: list[Section], *, whole: bool) -> str:
    parts = ["\n".join([s.heading, *(f"- {line}" for line in s.lines)]) for s in sections]
    cut = [] if whole else ["This night is too long to sum up whole. Only its end is here."]
    return "\n\n".join([title, *cut, *(parts or ["Nothing to report."])])
