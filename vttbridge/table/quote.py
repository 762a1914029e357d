"""Exact odds: the command's own rules, played once for every way that the dice can fall."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, TypeVar

from msgspec.structs import astuple

from vttbridge.model.answers import (
    Chance,
    Forecast,
    Likelihood,
    Quote,
    Refusal,
    RefusedError,
    Spread,
)
from vttbridge.model.commands import Command
from vttbridge.model.context import Context, Reader, TooManyWaysError
from vttbridge.model.draft import changes_in
from vttbridge.model.entities import Seat
from vttbridge.model.events import Part
from vttbridge.model.state import State
from vttbridge.model.system import AnySystem
from vttbridge.model.turn import AnyTurn
from vttbridge.table.commands.queue import QUOTABLE
from vttbridge.table.playing import open_turn
from vttbridge.table.steps import Steps
from vttbridge.table.views import visible_parts

T = TypeVar("T")
P = TypeVar("P", bound=Part)

MAX_STEPS = 40_000
"""How many rolls, modifiers and changes one quote may play through, over all its paths."""
TOO_MANY_OUTCOMES = Refusal("too_many_outcomes", "That can go too many ways to work out the odds.")


class _Paths:
    """A roller that follows one sequence of results for a command's rolls, then the next."""

    quoting = True

    def __init__(self) -> None:
        # For each roll on the path: the results still to try, the current one last.
        self._forks: list[list[tuple[Any, Fraction]]] = []
        self._depth = 0
        self._steps = 0

    def spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > MAX_STEPS:
            raise TooManyWaysError

    @property
    def chance(self) -> Fraction:
        return self._forks[-1][-1][1] if self._forks else Fraction(1)

    def roll(self, formula: str, nonce: str | None, reader: Reader[T]) -> tuple[T, None]:
        self.spend(1)
        if self._depth == len(self._forks):
            readings: defaultdict[T, int] = defaultdict(int)
            for found, ways in reader.ways():
                readings[found] += ways
            each = self.chance / sum(readings.values())
            self._forks.append([(reading, each * ways) for reading, ways in readings.items()])
        reading: T = self._forks[self._depth][-1][0]
        self._depth += 1
        return reading, None

    def advance(self) -> bool:
        while self._forks and len(self._forks[-1]) == 1:
            self._forks.pop()
        if self._forks:
            self._forks[-1].pop()
        self._depth = 0
        return bool(self._forks)


def _outcomes(
    system: AnySystem, state: State, seat: Seat, command: Command, context: Context
) -> Iterator[tuple[AnyTurn, Fraction]]:
    paths = _Paths()
    while True:
        turn = open_turn(system, state, seat, command, context, paths)
        turn.play()
        paths.spend(len(turn.draft.writes) + len(turn.card.modifiers))
        yield turn, paths.chance
        if not paths.advance():
            return


def _spread(chances: dict[int, Fraction]) -> list[Likelihood]:
    """Whatever chance is left over is that of no change."""
    whole = {**chances, 0: 1 - sum((p for n, p in chances.items() if n), Fraction())}
    return [Likelihood(amount, Chance.of(p)) for amount, p in sorted(whole.items()) if p]


def _shared(kept: list[P], parts: list[P]) -> list[P]:
    here = set(map(astuple, parts))
    return [part for part in kept if astuple(part) in here]


class _Tally:
    """The outcomes so far. Only the first is kept whole."""

    def __init__(self, first: AnyTurn, seat: Seat) -> None:
        self._first, self._seat = first, seat
        self._modifiers, self._notes = first.card.modifiers, first.card.notes
        self._success = Fraction()
        self._hours: defaultdict[int, Fraction] = defaultdict(Fraction)
        self._forecasts: defaultdict[str, Fraction] = defaultdict(Fraction)
        self._outcomes: defaultdict[str, Fraction] = defaultdict(Fraction)
        self._moves: defaultdict[tuple[str, str, str, str | None], Any] = defaultdict(Counter)

    def add(self, turn: AnyTurn, chance: Fraction) -> None:
        card = turn.card
        self._hours[card.hours] += chance
        if card.tallied:
            self._outcomes[card.tallied] += chance
        if card.success:
            self._success += chance
        for label, later in card.forecasts.items():
            self._forecasts[label] += chance * later
        for c in visible_parts(changes_in(turn.draft.patches()), self._seat):
            self._moves[c.character, c.name, c.field, c.item][c.after - c.before] += chance
        if turn is not self._first:
            self._modifiers = _shared(self._modifiers, card.modifiers)
            self._notes = _shared(self._notes, card.notes)

    def quote(self) -> Quote:
        first, success = self._first, self._success
        return Quote(
            first.card.title,
            [
                Spread(who, name, field, _spread(p), item)
                for (who, name, field, item), p in self._moves.items()
            ],
            _spread(self._hours),
            visible_parts(self._modifiers, self._seat),
            visible_parts(self._notes, self._seat),
            [Forecast(name, Chance.of(p / (success or 1))) for name, p in self._forecasts.items()],
            [helper.name for helper in first.approvals.awaited]
            + ["the GM"] * first.approvals.waits_for_gm,
            None if first.card.success is None else Chance.of(success),
            first.card.price,
            [Forecast(name, Chance.of(p)) for name, p in self._outcomes.items()],
        )


def quote(
    system: AnySystem, state: State, seat: Seat, command: Command, context: Context
) -> Steps[Quote | Refusal]:
    """What this seat would see of the command's result, or the refusal that it would get."""
    if not isinstance(command, QUOTABLE):
        return Refusal("bad_request", "That command has no odds.")
    tally: _Tally | None = None
    try:
        for turn, chance in _outcomes(system, state, seat, command, context):
            tally = tally or _Tally(turn, seat)
            tally.add(turn, chance)
            yield
    except RefusedError as refused:
        return refused.refusal
    except TooManyWaysError:
        return TOO_MANY_OUTCOMES
    assert tally
    return tally.quote()
