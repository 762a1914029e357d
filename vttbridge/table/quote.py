"""Exact odds: the command's own rules, played once for every way that the dice can fall."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from typing import Any

from vttbridge.model.answers import (
    Chance,
    Forecast,
    Quote,
    Refusal,
    RefusedError,
    Spread,
)
from vttbridge.model.commands import Command
from vttbridge.model.context import Context, Roller, TooManyWaysError
from vttbridge.model.draft import changes_in
from vttbridge.model.entities import Seat
from vttbridge.model.state import State
from vttbridge.model.system import AnySystem
from vttbridge.model.turn import AnyTurn
from vttbridge.table.commands.queue import QUOTABLE
from vttbridge.table.paths import Paths, shared, spread, waits
from vttbridge.table.playing import open_turn
from vttbridge.table.staged_quote import quote_stages
from vttbridge.table.steps import Steps
from vttbridge.table.views import visible_parts

TOO_MANY_OUTCOMES = Refusal(
    "too_many_outcomes", "The odds would take too long to work out. You can still go ahead."
)


def _outcomes(turns: Callable[[Roller], AnyTurn]) -> Iterator[tuple[AnyTurn, Fraction]]:
    paths = Paths()
    while True:
        turn = turns(paths)
        turn.play()
        paths.spend(len(turn.draft.writes) + len(turn.card.modifiers))
        yield turn, paths.chance
        if not paths.advance():
            return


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
            self._modifiers = shared(self._modifiers, card.modifiers)
            self._notes = shared(self._notes, card.notes)

    def quote(self) -> Quote:
        first, success = self._first, self._success
        return Quote(
            first.card.title,
            [
                Spread(who, name, field, spread(p), item)
                for (who, name, field, item), p in self._moves.items()
            ],
            spread(self._hours),
            visible_parts(self._modifiers, self._seat),
            visible_parts(self._notes, self._seat),
            [Forecast(name, Chance.of(p / (success or 1))) for name, p in self._forecasts.items()],
            waits(first),
            None if first.card.success is None else Chance.of(success),
            first.card.price,
            [Forecast(name, Chance.of(p)) for name, p in self._outcomes.items()],
            diceless=not first.dice.drawn,
        )


def quote(
    system: AnySystem, state: State, seat: Seat, command: Command, context: Context
) -> Steps[Quote | Refusal]:
    """What this seat would see of the command's result, or the refusal that it would get."""
    if not isinstance(command, QUOTABLE):
        return Refusal("bad_request", "That command has no odds.")
    turns = partial(open_turn, system, state, seat, command, context)
    try:
        return (yield from quote_turns(turns, seat))
    except RefusedError as refused:
        return refused.refusal
    except TooManyWaysError:
        return TOO_MANY_OUTCOMES


def quote_turns(turns: Callable[[Roller], AnyTurn], seat: Seat) -> Steps[Quote]:
    """Play a fresh turn for each way that the dice can fall."""
    tally: _Tally | None = None
    for turn, chance in _outcomes(turns):
        if turn.stages:
            return (yield from quote_stages(turn, seat))
        tally = tally or _Tally(turn, seat)
        tally.add(turn, chance)
        yield
    assert tally
    return tally.quote()
