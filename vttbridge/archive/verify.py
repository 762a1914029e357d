"""Checking an export's dice, with nothing but the export."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any, TypeVar

import msgspec

from vttbridge import dice
from vttbridge.archive.export import FORMAT, Count, Header
from vttbridge.dice.fair import CHAIN_LENGTH, fair_draw, follows
from vttbridge.dice.formula import face_range
from vttbridge.model.events import Anchor, Event, Fair, Rolled, Seed

T = TypeVar("T")

_HASH = re.compile("[0-9a-f]{64}")
_Event = Event[Any]


class VerifyError(Exception):
    """The first thing in an export that does not check out."""


class _FaultError(Exception):
    """What is wrong with the event that is being checked."""


@dataclass
class Announced:
    chain: str
    anchor: str
    seq: int
    """The event that announced it."""
    used: int = 0
    last: str = ""
    retired: int | None = None
    """The event that retired it."""


@dataclass
class Report:
    """What cannot be checked: `entered` rolls, `unproven` ones, and what `hidden` events rolled.

    An unproven roll was revealed, but was made before secret rolls had seeds.
    """

    table: str = ""
    events: int = 0
    checked: int = 0
    void: int = 0
    entered: int = 0
    unproven: int = 0
    hidden: int = 0
    chains: list[Announced] = field(default_factory=list)


def verify(lines: Iterable[str]) -> Report:
    numbered = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    header = _decoded(next(numbered, (1, ""))[1], Header)
    if header is None:
        raise VerifyError("That is not an export. Make one with: vttbridge table export ID")
    if header.format > FORMAT:
        raise VerifyError("That export is from a newer vttbridge. Update this one.")
    checker = _Checker(Report(header.table))
    report = checker.report
    for number, line in numbered:
        if event := _decoded(line, _Event):
            try:
                checker.check(event)
            except _FaultError as fault:
                raise VerifyError(f"{fault} (line {number})") from None
        elif (count := _decoded(line, Count)) is None:
            raise VerifyError(f"Event {report.events + 1} is cut short or damaged. (line {number})")
        elif extra := next(numbered, None):
            raise VerifyError(f"Line {extra[0]} comes after the count, which ends an export.")
        else:
            return _counted(report, count)
    raise VerifyError(f"The export is cut short: it ends at event {report.events}, with no count.")


def _decoded(line: str, kind: type[T]) -> T | None:
    with suppress(ValueError, RecursionError):
        return msgspec.json.decode(line, type=kind)
    return None


def _counted(report: Report, count: Count) -> Report:
    if count.count > report.events or not report.events:
        raise VerifyError(f"Event {report.events + 1} is missing: the count is {count.count}.")
    if count.count < report.events:
        raise VerifyError(f"Event {count.count + 1} was added: the count is {count.count}.")
    if count.drawn != (drawn := report.checked + report.unproven):
        raise VerifyError(
            f"A roll was removed or relabelled: the server drew {drawn}, "
            f"and the last line says {count.drawn}."
        )
    return report


def _named(event: _Event, roll: Rolled | None = None) -> str:
    roll = roll or next(iter(event.rolls or ()), None)
    what = ", ".join(filter(None, (event.title, roll.formula if roll else "")))[:100]
    by = f" by {(event.asked_by or event.by)}" if event.by else ""
    return f"Event {event.seq}" + (f" ({what}{by[:100]})" if what else "")


class _Seeds:
    """Follows which seed each event spent, and checks those that are revealed."""

    def __init__(self) -> None:
        self._due: list[str] = []
        self._announced: set[str] = set()
        self._spent: dict[int, tuple[str, str | None, bool]] = {}
        """By `seq`: the seed's hash, the event's nonce, and whether the event is hidden."""
        self._hidden_commands: dict[str | None, int] = {}
        self._opened: set[int] = set()

    def follow(self, event: _Event) -> None:
        hashes, hidden = event.seed_hashes or [], event.type == "hidden"
        if event.epoch is not None:
            self._due = []
        elif hashes and self._due:
            self._spent[event.seq] = self._due.pop(0), event.asked or event.command, hidden
        if hidden:
            self._hidden_commands.setdefault(event.command, event.seq)
        for each in hashes:
            if not _HASH.fullmatch(each) or each in self._announced:
                raise _FaultError(f"{_named(event)} announces a damaged or repeated seed.")
            self._announced.add(each)
            self._due.append(each)

    def spent_none(self, seq: int, before: int) -> bool:
        return 0 < seq < before and seq not in self._spent

    def open(self, event: _Event) -> dice.Draw:
        """The draws of each of its seeds in turn."""
        streams = [(self._stream(event, seed), seed.dice) for seed in event.seeds or ()]
        in_turn = (stream for stream, count in streams for _ in range(count))
        return lambda sides: next(in_turn, _faces([]))(sides)

    def _stream(self, event: _Event, seed: Seed) -> dice.Draw:
        due, nonce, hidden = self._spent.get(seed.seq, ("", None, False))
        if not (
            _HASH.fullmatch(seed.seed) and follows(bytes.fromhex(seed.seed), bytes.fromhex(due))
        ):
            raise _FaultError(f"{_named(event)} has a seed that event {seed.seq} did not spend.")
        # A hidden event does not show that it let an earlier, waiting command go ahead.
        waited = hidden and self._hidden_commands.get(seed.nonce, seed.seq) < seed.seq
        if seed.nonce != nonce and not waited:
            raise _FaultError(f"{_named(event)} has dice that were made from another id.")
        if seed.seq in self._opened:
            raise _FaultError(f"{_named(event)} has a seed that has served already.")
        self._opened.add(seed.seq)
        return fair_draw(bytes.fromhex(seed.seed), seed.nonce)


class _Checker:
    def __init__(self, report: Report) -> None:
        self.report = report
        self._live: list[Announced] = []
        self._seen: set[str] = set()
        self._last_drawn = 0
        self._seeds = _Seeds()

    def check(self, event: _Event) -> None:
        report = self.report
        if event.seq != report.events + 1:
            raise _FaultError(
                f"Event {report.events + 1} is missing or out of order: "
                f"event {event.seq} is in its place."
            )
        if event.epoch is not None:
            for chain in self._live:
                chain.retired = event.seq
            self._live = []
        link = self._spend(event, event.fair) if event.fair else None
        if event.seeds or event.reveals:
            self._check_revealed(event, link)
        else:
            self._check_public(event, link)
        self._seeds.follow(event)
        for anchor in event.anchors or ():
            self._announce(event, anchor)
        if not self._live:
            raise _FaultError(f"{_named(event)} announces no dice chain, and it must.")
        report.events += 1
        report.hidden += event.type == "hidden"

    def _announce(self, event: _Event, anchor: Anchor) -> None:
        if not _HASH.fullmatch(anchor.anchor) or self._seen & {anchor.chain, anchor.anchor}:
            raise _FaultError(f"{_named(event)} announces a damaged or repeated anchor.")
        self._seen |= {anchor.chain, anchor.anchor}
        self._live.append(Announced(anchor.chain, anchor.anchor, event.seq))
        self.report.chains.append(self._live[-1])

    def _spend(self, event: _Event, fair: Fair) -> bytes:
        if self._live and self._live[0].used == CHAIN_LENGTH:
            del self._live[0]
        if not self._live or fair.chain != self._live[0].chain:
            raise _FaultError(f"{_named(event)} uses a chain that is retired, unknown or not due.")
        chain = self._live[0]
        if fair.n != chain.used + 1:
            raise _FaultError(
                f"{_named(event)} uses link {fair.n} where link {chain.used + 1} is due: a roll "
                f"after event {self._last_drawn or chain.seq} is missing, relabelled or moved."
            )
        previous = bytes.fromhex(chain.last or chain.anchor)
        if not (_HASH.fullmatch(fair.link) and follows(bytes.fromhex(fair.link), previous)):
            raise _FaultError(f"{_named(event)} has a link that is not the next in its chain.")
        chain.used, chain.last, self._last_drawn = fair.n, fair.link, event.seq
        return bytes.fromhex(fair.link)

    def _check_revealed(self, event: _Event, link: bytes | None) -> None:
        rolls = event.rolls or []
        if link or not rolls or not all(roll.secret != roll.entered for roll in rolls):
            raise _FaultError(f"{_named(event)} had a roll that was removed or relabelled.")
        count = sum(len(roll.dice) for roll in rolls if roll.secret)
        if count and not event.seeds and self._seeds.spent_none(event.reveals or 0, event.seq):
            self._check_rolls(event, None)
        elif count != sum(seed.dice for seed in event.seeds or ()):
            raise _FaultError(f"{_named(event)} has dice or seeds that were added or removed.")
        else:
            self._check_rolls(event, self._seeds.open(event))

    def _check_public(self, event: _Event, link: bytes | None) -> None:
        rolls, nonce = event.rolls or [], event.asked or event.command
        drawn = any(roll.dice for roll in rolls if not roll.entered)
        # A spectator gets a secret roll only once it is revealed.
        if any(roll.secret for roll in rolls) or (link and not drawn):
            raise _FaultError(f"{_named(event)} had a public roll that was removed or relabelled.")
        if drawn and not (link and nonce):
            raise _FaultError(f"{_named(event)} has a public roll with no link or command id.")
        self._check_rolls(event, fair_draw(link, nonce) if link and nonce else _faces([]))

    def _check_rolls(self, event: _Event, stream: dice.Draw | None) -> None:
        """With no stream, only the sums can be checked."""
        rolls = event.rolls or []
        for earlier, roll in zip([None, *rolls], rolls, strict=False):
            if not (roll.entered or stream):
                _compare(event, roll, _faces(roll.dice))
                self.report.unproven += 1
            elif stream and not roll.entered:
                _compare(event, roll, stream)
                self.report.checked += 1
                self.report.void += roll.total is None
            elif earlier and not earlier.entered:
                raise _FaultError(f"{_named(event, roll)} was relabelled as entered by the GM.")
            else:
                _compare(event, roll, _faces(roll.dice))
                self.report.entered += 1


def _faces(given: list[dice.Die]) -> dice.Draw:
    """The draws that gave these dice. Any that is missing or impossible comes out different."""
    draws = (die.face - face_range(die.sides)[0] + 1 for die in given)
    return lambda sides: min(sides, max(1, next(draws, 1)))


def _marks(die: dice.Die) -> dice.Die:
    """Older logs leave out the `value` of a blank Fate die that missed."""
    return msgspec.structs.replace(die, value=None) if die.value == die.face else die


def _compare(event: _Event, roll: Rolled, draw: dice.Draw) -> None:
    name, total = _named(event, roll), None
    try:
        result = dice.evaluate(dice.parse_recorded(roll.formula), draw)
        expected, total = result.dice, result.total
    except dice.VoidRollError as void:
        expected = void.dice
    except dice.FormulaError:
        raise _FaultError(f"{name} was changed: its formula cannot be rolled.") from None
    for number, (shown, due) in enumerate(zip_longest(roll.dice, expected), 1):
        if shown and due and shown.face != due.face:
            raise _FaultError(f"{name} was changed: die {number} is {shown.face}, not {due.face}.")
        if not (shown and due and _marks(shown) == _marks(due)):
            raise _FaultError(f"{name} was changed: die {number} does not fit the formula.")
    if roll.total != total:
        shown_total, due_total = ("void" if t is None else t for t in (roll.total, total))
        raise _FaultError(f"{name} was changed: its total is {shown_total}, not {due_total}.")
