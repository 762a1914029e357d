"""Checking an export's dice, with nothing but the export."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any, TypeVar

import msgspec

from vttbridge import dice
from vttbridge.archive.export import FORMAT, Count, Header, is_drawn
from vttbridge.dice.fair import CHAIN_LENGTH, fair_draw, follows
from vttbridge.dice.formula import face_range
from vttbridge.model.events import Anchor, Event, Fair, Rolled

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
    """`entered` rolls and whatever `hidden` events rolled are what cannot be checked."""

    table: str = ""
    events: int = 0
    checked: int = 0
    void: int = 0
    entered: int = 0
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
    if count.drawn != report.checked:
        raise VerifyError(
            f"A roll was removed or relabelled: {report.checked} come from the chain, "
            f"and the last line says {count.drawn}."
        )
    return report


def _named(event: _Event, roll: Rolled | None = None) -> str:
    roll = roll or next(iter(event.rolls or ()), None)
    what = ", ".join(filter(None, (event.title, roll.formula if roll else "")))[:100]
    by = f" by {(event.asked_by or event.by)}" if event.by else ""
    return f"Event {event.seq}" + (f" ({what}{by[:100]})" if what else "")


class _Checker:
    def __init__(self, report: Report) -> None:
        self.report = report
        self._live: list[Announced] = []
        self._seen: set[str] = set()
        self._last_drawn = 0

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
        self._check_rolls(event, link)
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

    def _check_rolls(self, event: _Event, link: bytes | None) -> None:
        rolls, nonce = event.rolls or [], event.asked or event.command
        drawn = any(roll.dice for roll in rolls if is_drawn(roll))
        # A spectator is never sent a secret roll, so one that is here has been relabelled.
        if any(roll.secret for roll in rolls) or (link and not drawn):
            raise _FaultError(f"{_named(event)} had a public roll that was removed or relabelled.")
        if drawn and not (link and nonce):
            raise _FaultError(f"{_named(event)} has a public roll with no link or command id.")
        stream = fair_draw(link, nonce) if link and nonce else _faces([])
        for earlier, roll in zip([None, *rolls], rolls, strict=False):
            if not roll.entered:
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
