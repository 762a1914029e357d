"""Buying or an action, compiled: from its facts and dice to its result, with no turn involved."""

import math
from collections.abc import Callable, Hashable, Sequence
from typing import Any

from msgspec import Struct

from vttbridge.model.answers import RefusedError
from vttbridge.model.entities import Item
from vttbridge.systems.defined import definition as d
from vttbridge.systems.defined.facts import Facts
from vttbridge.systems.defined.fields import FieldSet, Values, check_fields
from vttbridge.systems.defined.formulas import Compiler, Compute, Write, unknown
from vttbridge.systems.defined.names import PURSE, Named, Scope, Vocabulary, check_names
from vttbridge.systems.defined.problems import MistakeError
from vttbridge.systems.defined.rolls import CompiledRoll

Apply = Callable[[Facts], None]
CHANGEABLE = ("sheet", "party", "helper")


class Line(Struct, frozen=True):
    """Words for the card, which are `private` if anything that led to them was."""

    text: str
    private: bool
    ours: bool = False


class _Remark(Struct, frozen=True):
    when: Compute
    text: Write
    ours: bool


class _Outcome(Struct, frozen=True):
    source: d.Outcome
    when: Compute
    effects: list[Apply]
    quantity: Compute | None
    retry_after: Compute | None
    notes: list[_Remark]
    text: Write
    varies: bool
    """Whether its effects, quantity or notes use the dice."""


class Result(Struct, frozen=True):
    """`private` is whether a private field decided the outcome.

    `earlier` is for its choices, and so is `before`: the fields before the outcome's own effects.
    """

    outcome: d.Outcome
    private: bool
    before: dict[str, Values]
    now: dict[str, Values]
    quantity: int | None
    retry_after: int
    notes: list[Line]
    text: Line
    earlier: Values


def _groups(words: Vocabulary, on: str, inputs: FieldSet, *, helper: bool) -> dict[str, FieldSet]:
    groups = {"party": words.party, "rules": words.rules, "input": inputs}
    groups |= {"sheet": words.sheet} if on != "party" else {}
    groups |= {"price": words.price} if on in ("buy", "item", "choice") else {}
    return groups | ({"helper": words.sheet} if helper else {})


class Procedure:
    def __init__(self, words: Vocabulary, steps: d.Steps, path: str) -> None:
        self.steps, self.path, size = steps, path, words.size
        self.action = action = steps if isinstance(steps, d.Action) else None
        self.on = on = action.on if action else "buy"
        helper = words.has_helper and on in ("buy", "choice")
        check_fields(steps.inputs, f"{path}.inputs", words.problems)
        self.inputs = FieldSet(steps.inputs, words.currency)
        groups = _groups(words, on, self.inputs, helper=helper)
        counts = ["clock.hour", "clock.period", *["helped"] * helper]
        counts += {"buy": ["quantity"], "item": ["quantity", "paid"]}.get(on, [])
        counts += ["quantity", "earlier"] * (on == "choice")
        self.scope = scope = Scope(words, groups, counts)

        self.rolls = [CompiledRoll(scope, roll, path, n) for n, roll in enumerate(steps.rolls)]
        self._name_values()
        self.gates = [
            (scope.number(f"{at}.when", gate.when), scope.text(f"{at}.refuse", gate.refuse))
            for at, gate in self._each("gates", steps.gates)
        ]
        self.notes = self._remarks(f"{path}.notes", steps.notes)
        self._effects = [_effect(scope, *each) for each in self._each("effects", steps.effects)]
        self._effects_vary = scope.dice_formulas > 0
        self._outcomes = [self._outcome(*each) for each in self._each("outcomes", steps.outcomes)]
        self.takes_ruling = "modifiers" in scope.used
        scope.compile_named()
        self.counts_goods = bool({"quantity", "paid"} & scope.used)
        """If not, it would treat a whole stack as one thing."""

        # Whether a choice is offered is settled before its own inputs and dice exist.
        before = Scope(words, {g: fields for g, fields in groups.items() if g != "input"}, counts)
        self.offered = before.number(f"{path}.when", action.when if action else True)
        self.reads_earlier = {n for n in scope.used | before.used if n.startswith("earlier.")}
        party = Scope(words, _groups(words, "party", self.inputs, helper=False), counts[:2])
        effects = self._each("party_effects", action.party_effects if action else ())
        self.party_effects = [_effect(party, *each) for each in effects]
        self._handed_on: dict[str, dict[str, Compute]] = {}
        self.size = words.size - size
        self.branches: dict[bytes, Any] = {}
        """Kept here for quotes, so that it goes when the game does."""

    def check_priced(self, item: Item[Any, Any]) -> None:
        if item.price is None and any(name.startswith("price.") for name in self.scope.used):
            raise RefusedError("not_allowed", f"The GM must give {item.name} a price first.")

    def _each(self, key: str, parts: Sequence[Any]) -> list[tuple[str, Any]]:
        return [(f"{self.path}.{key}[{n}]", part) for n, part in enumerate(parts)]

    def _name_values(self) -> None:
        scope, values = self.scope, self._each("values", self.steps.values)
        ids = [(f"{at}.id", value.id) for at, value in values]
        ids += [each for roll in self.rolls for each in roll.ids]
        check_names(ids, scope.vocabulary.tables, scope.vocabulary.problems)
        for at, value in values:
            build = lambda compiler, formula=value.value: compiler.number(formula)  # noqa: E731
            scope.name(value.id, Named(f"{at}.value", build))
        self.modifiers: list[tuple[Write, Compute]] = []
        scope.name("modifiers", Named(f"{self.path}.modifiers", self._sum_of_modifiers))

    def _sum_of_modifiers(self, whole: Compiler) -> Compute:
        for at, modifier in self._each("modifiers", self.steps.modifiers):
            label = self.scope.text(f"{at}.label", modifier.label)
            with self.scope.vocabulary.problems.at(f"{at}.value"):
                self.modifiers.append((label, whole.number(modifier.value)))
                if whole.dice:
                    whole.dice = False
                    raise MistakeError("A modifier comes before the dice, so it cannot use a roll.")

        def total(facts: Facts) -> int:
            found: int = facts.start["counts"].get("ruling", 0)
            for _, value in self.modifiers:
                found += math.floor(value(facts))
            return found

        return total

    def _remarks(self, path: str, remarks: Sequence[d.Remark], **where: bool) -> list[_Remark]:
        return [
            _Remark(
                self.scope.number(f"{path}[{n}].when", remark.when, **where),
                self.scope.text(f"{path}[{n}].text", remark.text, **where),
                remark.ours,
            )
            for n, remark in enumerate(remarks)
        ]

    def _outcome(self, at: str, outcome: d.Outcome) -> _Outcome:
        scope, quantity = self.scope, outcome.quantity
        when = scope.number(f"{at}.when", outcome.when, dice=True)
        before = scope.dice_formulas
        effects = [_effect(scope, f"{at}.effects[{n}]", e) for n, e in enumerate(outcome.effects)]
        count = None if quantity is None else scope.number(f"{at}.quantity", quantity, dice=True)
        wait = outcome.retry_after
        hours = None if wait is None else scope.number(f"{at}.retry_after", wait, dice=True)
        notes = self._remarks(f"{at}.notes", outcome.notes, dice=True, now=True)
        varies = self._effects_vary or scope.dice_formulas > before
        text = scope.text(f"{at}.text", outcome.text or outcome.label, dice=True, now=True)
        return _Outcome(outcome, when, effects, count, hours, notes, text, varies)

    def hand_on(self, choice: "Procedure") -> None:
        """Keep, for a choice that this offers, what that reads as `earlier.NAME`."""
        assert choice.action
        problems, kept = self.scope.vocabulary.problems, {}
        for name in sorted(choice.reads_earlier):
            own = name.removeprefix("earlier.")
            own = f"input.{own}" if own in self.inputs else own
            found = len(problems.found)
            kept[name] = self.scope.number(choice.path, own, dice=True)
            if problems.found[found:]:
                offerer = self.action.label if self.action else "buying"
                del problems.found[found:]
                problems.add(
                    choice.path,
                    f"This uses {name}, but {offerer}, which offers it, "
                    "has no value, roll or input with that id.",
                )
        self._handed_on[choice.action.id] = kept

    def effect(self, facts: Facts) -> Hashable:
        """All that a quote tells apart. Raises `UnrolledError` as `settle` does."""
        outcome = self._reached(facts)
        if not outcome.varies:
            return id(outcome), facts.private
        result = self.settle(facts)
        fields = [tuple(result.now[group].values()) for group in CHANGEABLE]
        secrecy = result.private, facts.ever_private
        return id(outcome), secrecy, *fields, result.quantity, result.retry_after, *result.notes

    def _reached(self, facts: Facts) -> _Outcome:
        for outcome in self._outcomes:
            if outcome.when(facts):
                break
        return outcome

    def settle(self, facts: Facts) -> Result:
        """Raises `UnrolledError` at the first roll that it needs and lacks."""
        outcome = self._reached(facts)
        facts.now = now = facts.start.copy()
        for group in CHANGEABLE:
            now[group] = now[group].copy()
        private, facts.success = facts.private, bool(outcome.source.success)
        for apply in self._effects:
            apply(facts)
        before = {"sheet": now["sheet"].copy(), "party": now["party"].copy()}
        for apply in outcome.effects:
            apply(facts)
        quantity = math.floor(outcome.quantity(facts)) if outcome.quantity else None
        hours = math.floor(outcome.retry_after(facts)) if outcome.retry_after else 0
        notes = lines(outcome.notes, facts, private=private)
        facts.private = private
        text = Line(outcome.text(facts), facts.private)
        earlier = {}
        for choice in outcome.source.choices:
            for name, number in self._handed_on[choice].items():
                earlier[name] = math.floor(number(facts))
        earlier["earlier private"] = int(facts.ever_private)
        return Result(outcome.source, private, before, now, quantity, hours, notes, text, earlier)


def lines(remarks: Sequence[_Remark], facts: Facts, *, private: bool = False) -> list[Line]:
    found = []
    for remark in remarks:
        facts.private = private or facts.all_private
        if remark.when(facts):
            found.append(Line(remark.text(facts), facts.private, remark.ours))
    return found


def _effect(scope: Scope, at: str, effect: d.Effect) -> Apply:
    when = scope.number(f"{at}.when", effect.when, dice=True, now=True)
    change: Apply | None = None
    with scope.vocabulary.problems.at(f"{at}.field"):
        change = _change(scope, at, effect)
    if change and effect.when is True:
        return change
    return lambda facts: change(facts) if change and when(facts) else None


def _change(scope: Scope, at: str, effect: d.Effect) -> Apply | None:
    currency, (group, _, key) = scope.vocabulary.currency, effect.field.rpartition(".")
    fields = [f"{g}.{name}" for g in CHANGEABLE for name in scope.groups.get(g, ())]
    fields += [PURSE] * bool(currency.coins and "sheet" in scope.groups)
    if effect.field not in fields:
        raise scope.absent(effect.field) or unknown("field to change", effect.field, fields)
    if (effect.to is None) == (effect.by is None):
        raise MistakeError("Say either what to set this to, or how much to change it by.")
    kind = scope.vocabulary.purse if key == effect.field else scope.groups[group][key]
    if (to := effect.to) is not None:
        value = scope.compiled(f"{at}.to", lambda c: c.value_for(kind, to), dice=True, now=True)
        if value is None:
            return None
        scope.helper_effects += [(kind, effect, None)] * (group == "helper")
        if group:
            return lambda facts: facts.now[group].update({key: value(facts)})
        return lambda f: currency.move(f.now["sheet"], value(f) - currency.worth(f.now["sheet"]))
    by = scope.number(f"{at}.by", effect.by or 0, dice=True, now=True)
    scope.helper_effects += [(kind, effect, by)] * (group == "helper")
    if not group:
        return lambda facts: currency.move(facts.now["sheet"], math.floor(by(facts)))

    def move(facts: Facts) -> None:
        facts.now[group][key] = kind.moved(facts.now[group][key], math.floor(by(facts)))

    return move
