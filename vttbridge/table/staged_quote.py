"""The odds of a series of checks. Paths that reach the same state go on as one."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from math import lcm
from typing import Any, NamedTuple

import msgspec

from vttbridge.model.answers import Chance, Forecast, Line, Quote, RefusedError, Spread
from vttbridge.model.audience import admits
from vttbridge.model.draft import Draft, changes_in
from vttbridge.model.entities import ONLY, PARTY, Character, Dossier, Item, Party, Seat, Ware
from vttbridge.model.events import Modifier, Note
from vttbridge.model.stages import Stage
from vttbridge.model.turn import AnyTurn
from vttbridge.table.paths import Paths, shared, spread, waits
from vttbridge.table.steps import Steps
from vttbridge.table.views import visible_parts

Writes = dict[tuple[str, str], Any]
Score = tuple[str, str, str, str | None]
"""As in a `Spread`: its character, name, field and item."""
Moves = defaultdict[Score, Counter[int]]

_encode = msgspec.json.Encoder().encode


@dataclass(slots=True)
class _Position:
    """A state between two stages, with the ways to reach it in each number of hours."""

    writes: Writes
    carried: Hashable = None
    drawn: bool = False
    waiting: bool = False
    hours: defaultdict[int, int] = field(default_factory=lambda: defaultdict(int))
    all_passed: int = 0


class _Move(NamedTuple):
    start: _Position
    ways: int
    out_of: int
    turn: AnyTurn
    carried: Hashable


def quote_stages(opened: AnyTurn, seat: Seat) -> Steps[Quote]:
    """`opened` has been played up to its stages, without dice."""
    walk, skips = _Walk(opened, seat), list[RefusedError]()
    for number, stage in enumerate(opened.stages):
        moves = []
        for move in walk.moves(stage):
            moves.append(move)
            yield
        if len(moves) == 1 and not moves[0].turn.dice.drawn:
            skips += filter(None, [moves[0].turn.card.skipped])
        walk.take(stage, moves, opened.stages[number + 1 :])
    if len(skips) == len(opened.stages):
        raise skips[0]
    return walk.quote()


class _Walk:
    """Every count of ways is out of `_out_of`, which grows with each stage."""

    def __init__(self, opened: AnyTurn, seat: Seat) -> None:
        self._opened, self._seat, self._paths = opened, seat, Paths()
        first = _Position(opened.draft.writes, waiting=opened.approvals.waits_for_gm, all_passed=1)
        first.hours[opened.card.hours] = self._out_of = 1
        self._positions = [first]
        self._modifiers, self._notes = list(opened.card.modifiers), list(opened.card.notes)
        self._waits = waits(opened)
        self._lines: list[Line] = []
        self._forecasts: list[Forecast] = []
        self._changes: dict[Score, Spread] = {}
        for c in visible_parts(changes_in(opened.draft.patches()), seat):
            moved = self._spread({c.after - c.before: 1})
            self._changes[c.character, c.name, c.field, c.item] = Spread(
                c.character, c.name, c.field, moved, c.item
            )

    def moves(self, stage: Stage) -> Iterator[_Move]:
        paths, opened = self._paths, self._opened
        for position in self._positions:
            while True:
                turn = opened.afresh(paths)
                turn.take_up(
                    opened, position.writes, drawn=position.drawn, waiting=position.waiting
                )
                carried = stage.play(turn, position.carried)
                turn.approvals.must_wait()
                paths.spend(2)
                yield _Move(position, *paths.ways, turn, carried)
                if not paths.advance():
                    break

    def take(self, stage: Stage, moves: list[_Move], later: Sequence[Stage]) -> None:
        scale = lcm(*{move.out_of for move in moves})
        self._out_of *= scale
        totals = {id(position): sum(position.hours.values()) for position in self._positions}
        factors = [move.ways * (scale // move.out_of) for move in moves]
        weights = [totals[id(m.start)] * factor for m, factor in zip(moves, factors, strict=True)]
        self._keep_what_is_certain(stage, moves)
        if stage.forecast:
            passed = sum(w for m, w in zip(moves, weights, strict=True) if m.turn.card.success)
            self._forecasts.append(Forecast(stage.forecast, self._chance(passed)))
        if stage.ware:
            self._lines.append(self._line(stage, stage.ware, moves, weights))
        going_on = bool(later) and later[0].who.id == stage.who.id
        if not going_on:
            self._settle(stage.who, moves, weights)

        key = _Key(self._opened, stage.who, later if going_on else None)
        reached: dict[Hashable, _Position] = {}
        for (start, _, _, turn, carried), factor in zip(moves, factors, strict=True):
            state = carried if going_on else None, turn.dice.drawn, turn.approvals.waits_for_gm
            found = *state, key.of(turn.draft)
            if (position := reached.get(found)) is None:
                position = reached[found] = _Position(turn.draft.writes, *state)
            taken, hours = turn.card.hours, position.hours
            for so_far, ways in start.hours.items():
                hours[so_far + taken] += ways * factor
            if turn.card.success:
                position.all_passed += start.all_passed * factor
            self._paths.spend(len(start.hours) // 50)
        self._positions = list(reached.values())

    def _keep_what_is_certain(self, stage: Stage, moves: list[_Move]) -> None:
        modifiers: list[Modifier] = moves[0].turn.card.modifiers
        notes: list[Note] = moves[0].turn.card.notes
        for move in moves:
            modifiers = shared(modifiers, move.turn.card.modifiers)
            notes = shared(notes, move.turn.card.notes)
        self._modifiers += modifiers
        # Outside a shopping list, a plain note tells a stage's result as if it had happened.
        self._notes += [n for n in notes if n not in self._notes and (stage.ware or n.mark)]
        if not self._waits:
            self._waits = next((waits(m.turn) for m in moves if m.turn.approvals.waits_for_gm), [])

    def _line(self, stage: Stage, ware: Ware[Any], moves: list[_Move], weights: list[int]) -> Line:
        passed, skipped = 0, Counter[str]()
        changes: Moves = defaultdict(Counter)
        for move, weight in zip(moves, weights, strict=True):
            card = move.turn.card
            passed += weight if card.success else 0
            if card.skipped:
                skipped[card.skipped.refusal.message] += weight
            self._count(changes, move.turn.draft, move.start.writes, stage.who, weight)
        chance = self._chance(skipped.total()) if skipped else None
        why = max(skipped, key=skipped.__getitem__, default="")
        return Line(ware.id, ware.name, self._chance(passed), self._spreads(changes), chance, why)

    def _settle(self, who: Character, moves: list[_Move], weights: list[int]) -> None:
        """No later stage moves this character's scores. The party's are counted anew each time."""
        changes: Moves = defaultdict(Counter)
        for move, weight in zip(moves, weights, strict=True):
            self._count(changes, move.turn.draft, {}, who, weight)
        self._changes = {s: c for s, c in self._changes.items() if s[0] not in (who.id, PARTY)}
        for change in self._spreads(changes):
            self._changes[change.character, change.name, change.field, change.item] = change

    def _count(
        self, changes: Moves, draft: Draft, earlier: Writes, who: Character, weight: int
    ) -> None:
        """Add how far scores and balances have moved since `earlier`."""
        for key, new in draft.writes.items():
            kind = key[0]
            if kind not in _SCORED or new is None or new is earlier.get(key):
                continue
            old = earlier.get(key) or draft.state.kinds[kind].get(key[1])
            if old is None or (kind == Character.kind and new.id != who.id):
                continue
            if not admits(draft.audience_of(new), self._seat):
                continue
            if kind != Item.kind:
                whose, called = (
                    (new.id, new.name) if kind == Character.kind else (PARTY, "The party")
                )
                for name, score in new.scores.items():
                    if moved := score - old.scores[name]:
                        changes[whose, called, name, None][moved] += weight
            elif moved := (new.balance or 0) - (old.balance or 0):
                changes[new.holder, new.name, "balance", new.id][moved] += weight

    def _spreads(self, changes: Moves) -> list[Spread]:
        return [
            Spread(who, name, score, self._spread(ways), item)
            for (who, name, score, item), ways in changes.items()
        ]

    def _spread(self, ways: dict[int, int]) -> Any:
        return spread({amount: Fraction(count, self._out_of) for amount, count in ways.items()})

    def _chance(self, ways: int) -> Chance:
        return Chance.of(Fraction(ways, self._out_of))

    def quote(self) -> Quote:
        hours: Counter[int] = Counter()
        for position in self._positions:
            hours.update(position.hours)
        all_passed = sum(position.all_passed for position in self._positions)
        return Quote(
            self._opened.card.title,
            list(self._changes.values()),
            self._spread(hours),
            visible_parts(self._modifiers, self._seat),
            visible_parts(self._notes, self._seat),
            self._forecasts,
            self._waits,
            self._chance(all_passed) if self._lines else None,
            self._opened.card.price,
            lines=self._lines,
            diceless=not any(position.drawn for position in self._positions),
        )


_SCORED = frozenset({Character.kind, Party.kind, Item.kind})


class _Key:
    """Tells apart only what a later stage may depend on. See `Stage`."""

    def __init__(self, opened: AnyTurn, who: Character, later: Sequence[Stage] | None) -> None:
        self._who = who.id if later else ""
        self._timed = opened.clock.downtime is not None
        wares = [stage.ware for stage in later or () if stage.ware]
        self._names = {ware.name.casefold() for ware in wares}
        self._stocked = list({ware.id for ware in wares if ware.stock is not None})

    def of(self, draft: Draft) -> bytes:
        items = draft.state.kinds[Item.kind]
        parts: list[Any] = [draft.get(Party, ONLY)]
        parts += sorted(
            (key[1], item and item.balance)
            for key, item in draft.writes.items()
            if (old := items.get(key[1])) and old.balance is not None
        )
        if dossier := draft.get(Dossier, self._who):
            misses = sorted(entry for entry in dossier.retries.items() if entry[0] in self._names)
            parts += dossier.sheet, self._timed and dossier.hours, misses
            parts += [draft.stored(Ware, ware).stock for ware in self._stocked]
        return _encode(parts)
