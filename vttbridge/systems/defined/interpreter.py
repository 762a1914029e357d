"""Playing a compiled procedure on a turn.

The order is fixed, so that no definition can refuse after a roll or show a secret: audience,
gates, approval, modifiers, dice, outcome, effects, and then any choices.
"""

import math
import re
from collections.abc import Hashable, Iterator, Sequence
from typing import Any

import msgspec

from vttbridge import dice
from vttbridge.model.context import TooManyWaysError
from vttbridge.model.entities import ONLY, Character, Party
from vttbridge.model.masking import Mask
from vttbridge.model.turn import AnyTurn
from vttbridge.model.wealth_check import with_bonus
from vttbridge.systems.defined.facts import Facts, UnrolledError
from vttbridge.systems.defined.fields import Values, clamped, words_for
from vttbridge.systems.defined.formulas import Exact
from vttbridge.systems.defined.names import Vocabulary
from vttbridge.systems.defined.procedure import Line, Procedure, Result, lines
from vttbridge.systems.defined.throws import Readings, Throw, ways

_MAX_WORK = 400_000
"""A roll's different readings, times the size of the formulas that a quote tries each against."""
_REMEMBERED = 32
_MAX_BONUS = 10**9
_FORMULA = re.compile(r"\{.*?\}")


def party_of(turn: AnyTurn, words: Vocabulary) -> Values:
    party = turn.draft.get(Party, ONLY)
    return words.party.complete(party.sheet if party else None)


def put_party(turn: AnyTurn, words: Vocabulary, sheet: Values) -> None:
    if scores := words.party.numbers(sheet):
        turn.draft.put(Party(ONLY, sheet, scores, words_for(words.party, scores)))
    elif party := turn.draft.get(Party, ONLY):
        turn.draft.remove(party)


_Branch = tuple[Readings, Sequence[dice.Die]]
"""A real roll has its dice. A quote has one branch for all the readings with the same result."""


class _Reader(msgspec.Struct):
    procedure: Procedure
    facts: Facts
    index: int
    throw: Throw

    def read(self, roll: dice.Roll) -> _Branch:
        return self.throw.read(roll.dice), roll.dice

    @property
    def cost(self) -> int:
        return len(ways(self.throw)) // 4

    def ways(self) -> list[tuple[_Branch, int]]:
        """The lines of a list and the wares of a shop often ask the same thing."""
        facts, known = self.facts, self.procedure.branches
        key = msgspec.json.encode(
            [self.index, facts.start, [*facts.readings.items()], facts.all_private]
        )
        if key not in known:
            if len(known) >= _REMEMBERED:
                known.clear()
            known[key] = list(self._branches())
        found: list[tuple[_Branch, int]] = known[key]
        return found

    def _branches(self) -> Iterator[tuple[_Branch, int]]:
        every = ways(self.throw)
        if len(every) * (self.procedure.size + 50) > _MAX_WORK:
            raise TooManyWaysError
        rolled, branches = dict(self.facts.readings), dict[Hashable, list[Any]]()
        for readings, weight in every.items():
            trial = self.facts.anew()
            trial.readings, rolled[self.index] = rolled, readings
            trial.named = trial.named.copy()
            try:
                result = self.procedure.effect(trial)
            except UnrolledError:
                result = None, readings
            branches.setdefault(result, [readings, 0])[1] += weight
        for readings, weight in branches.values():
            yield (readings, ()), weight


class Play:
    """One procedure for one character, or for none. `prefix` names them on a shared card."""

    def __init__(
        self,
        turn: AnyTurn,
        procedure: Procedure,
        who: Character | None,
        inputs: Values | None,
        *,
        price: Values | None = None,
        helper: Character | None = None,
        counts: Values | None = None,
        prefix: str = "",
    ) -> None:
        self._turn, self._procedure, self._prefix = turn, procedure, prefix
        self._who, self.helper = who, helper
        self._words = words = procedure.scope.vocabulary
        clock = turn.clock
        usual = {
            "clock.hour": clock.hour,
            "clock.period": clock.period,
            "helped": int(bool(helper)),
        }
        self.facts = Facts(
            {
                "sheet": words.sheet.complete(turn.sheet(who)) if who else {},
                "helper": words.sheet.complete(turn.sheet(helper) if helper else None),
                "party": party_of(turn, words),
                "price": words.price.complete(price),
                "rules": words.rules.complete(turn.rules),
                "input": procedure.inputs.complete(inputs),
                "counts": usual | counts if counts else usual,
            }
        )

    def passes_gates(self) -> bool:
        """For an action on everyone, where a gate leaves a character out and refuses nothing."""
        facts = self.facts.anew()
        passes = not any(holds(facts) for holds, _ in self._procedure.gates)
        self.facts.all_private = facts.ever_private
        return passes

    def ask(self) -> None:
        """Refuse what a gate bars, and wait for the GM where the game says so."""
        turn, procedure = self._turn, self._procedure
        for holds, reason in procedure.gates:
            if holds(facts := self.facts.anew()):
                turn.forbid("not_allowed", reason(facts), public=not facts.private)
            if facts.private:
                turn.reads_secret(decisive=not procedure.rolls)
        stated = ["This game has the GM agree to it."]
        for name, kind in procedure.inputs.items():
            if (value := self.facts.start["input"][name]) != kind.default:
                stated.append(words := f"{kind.label}: {kind.text(value)}.")
                if kind.field.ask_gm:
                    turn.ask_gm(f"The player says {words}")
        usual = "none" if procedure.on in ("buy", "choice") else "usual"
        match procedure.steps.approval or usual:
            case "always":
                turn.ask_gm(" ".join(stated))
            case "usual":
                turn.need_approval(" ".join(stated))

    def resolve(self) -> Result:
        """List the modifiers, roll what is needed, and apply the outcome's effects."""
        turn, procedure, start = self._turn, self._procedure, self.facts.start
        for label, value in procedure.modifiers:
            facts = self.facts.anew()
            name, amount = self._prefix + label(facts), _small(value(facts))
            turn.card.modifier(name, amount, self._who, private=facts.private)
        if procedure.takes_ruling:
            start["counts"]["ruling"] = ruling = turn.ruled()
            if ruling:
                # The gates were judged without it.
                self.facts.named.clear()
        if procedure.notes:
            self.note(*lines(procedure.notes, self.facts.anew()))
        result = self._settled()
        self.note(*result.notes)
        for character, group in (self._who, "sheet"), (self.helper, "helper"):
            if character and result.now[group] != start[group]:
                turn.set_sheet(character, result.now[group])
                self._note_private_changes(character, start[group], result.now[group])
        if result.now["party"] != start["party"]:
            put_party(turn, self._words, result.now["party"])
        return result

    def _note_private_changes(self, character: Character, before: Values, after: Values) -> None:
        """A card lists the scores that moved. Its players are told here of their other figures."""
        moved = []
        for name, kind in self._words.private.items():
            if before[name] != after[name]:
                moved.append(f"{kind.label} {kind.text(before[name])} → {kind.text(after[name])}")
        if moved:
            self._turn.card.note(f"{character.name}: {', '.join(moved)}.", character, private=True)

    def note(self, *said: Line) -> None:
        for line in said:
            mark: Any = "ours" if line.ours else ""
            text = self._prefix + line.text
            self._turn.card.note(text, self._who, mark=mark, private=line.private)

    def _settled(self) -> Result:
        while True:
            facts = self.facts.anew()
            try:
                result = self._procedure.settle(facts)
            except UnrolledError as unrolled:
                self._roll(unrolled.index, facts)
                continue
            if facts.ever_private:
                self._turn.reads_secret(decisive=result.private or result.quantity is not None)
            return result

    def _roll(self, index: int, facts: Facts) -> None:
        """A roll is secret if a private field chose its dice, or led to its being made at all."""
        turn, roll = self._turn, self._procedure.rolls[index]
        try:
            throw, label = roll.throw(facts), self._prefix + roll.label(facts)
            secret = facts.ever_private
            added = _small(roll.add(facts))
        except UnrolledError as earlier:
            self._roll(earlier.index, facts)
            return
        if secret:
            facts.secret_rolls.add(index)
        if not throw.groups:
            facts.readings[index] = throw.read(())
            return
        insiders = turn.card.audience_for(self._who, private=True)
        # The card then shows the bare faces, and a note says what they come to.
        shown = added if throw.shows_its_reading else 0
        mask = Mask(label, throw.notation, insiders) if facts.ever_private and not secret else None
        reader = _Reader(self._procedure, self.facts, index, throw)
        readings, thrown = turn.throw(
            label,
            with_bonus(throw.notation, shown),
            reader,
            self._who,
            audience=insiders if secret else None,
            mask=mask,
        )
        facts.readings[index] = readings
        if not (throw.shows_its_reading or turn.quoting):
            faces, total = throw.faces_text(thrown), readings[0] + added
            text = f"{label.removeprefix(self._prefix)}: {faces}, for {total}."
            self.note(Line(text, facts.ever_private))


def _small(number: Exact) -> int:
    return clamped(math.floor(number), -_MAX_BONUS, _MAX_BONUS)


def conclude(turn: AnyTurn, result: Result, plain: tuple[str, str]) -> None:
    """`plain` words a failure and a success for onlookers, if the game's own would say too much."""
    success, public = result.outcome.success, ""
    if result.text.private:
        public = "Done" if success is None else plain[success]
        if not (result.private or "{" in result.outcome.label):
            public = result.outcome.label
    grade = None if result.private else result.outcome.grade
    turn.card.conclude(result.text.text, success, public=public, grade=grade)
    turn.card.tally(_FORMULA.sub("…", result.outcome.label))
