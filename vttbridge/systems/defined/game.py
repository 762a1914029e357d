"""A whole definition, checked and compiled."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from vttbridge.systems.defined import definition as d
from vttbridge.systems.defined.facts import Facts
from vttbridge.systems.defined.fields import FieldSet, FieldType, Values, check_fields
from vttbridge.systems.defined.names import PURSE, Scope, Vocabulary, check_names
from vttbridge.systems.defined.procedure import Procedure

MAX_SCORES = 6
_SHOP_COLUMNS = ("name", "stock", "hidden", "note")


def wire_name(action: str) -> str:
    """The prefix keeps an author's ids apart from our commands. `sell` is left to each game."""
    return action if action == "sell" else f"do_{action}"


class Game:
    """Raises `DefinitionError` with every mistake that it finds."""

    def __init__(self, definition: d.Definition) -> None:
        self.definition = definition
        self.words = words = Vocabulary(definition)
        self._problems = words.problems
        self._check_fields()
        # Formulas over faulty fields would only repeat those mistakes.
        self._problems.raise_any()

        public = [field for field in definition.sheet if field.public]
        self.scores: dict[str, FieldType] = {PURSE: words.purse} if definition.coins else {}
        self.scores |= {field.id: words.sheet[field.id] for field in public}
        awarded = definition.award or next(iter(self.scores), "")
        self.awarded: FieldType | None = self.scores.get(awarded) or words.sheet.get(awarded)
        self.buying = Procedure(words, definition.buy, "buy") if definition.buy else None
        self.actions = {
            action.id: Procedure(words, action, f"actions[{n}]")
            for n, action in enumerate(definition.actions)
        }
        for procedure in filter(None, (self.buying, *self.actions.values())):
            self._link(procedure)
        scores = Scope(words, {"sheet": FieldSet(public, words.currency), "rules": words.rules})
        self._conditions = [
            (scores.number(f"conditions[{n}].when", condition.when), condition.label)
            for n, condition in enumerate(definition.conditions)
        ]
        self._price_text = Scope(words, {"price": words.price}).text(
            "price_text", definition.price_text
        )
        # One purchase words its price several times, and a shop has few different ones.
        self._worded = lru_cache(maxsize=128)(self._price_in_words)
        self._check_references()
        self._problems.raise_any()

    def scores_of(self, sheet: Values) -> dict[str, int]:
        return {name: self._score(kind, sheet) for name, kind in self.scores.items()}

    def main_score(self, sheet: Values) -> int:
        kind = next(iter(self.scores.values()), None)
        return self._score(kind, sheet) if kind else 0

    def _score(self, kind: FieldType, sheet: Values) -> int:
        words = self.words
        return words.currency.worth(sheet) if kind is words.purse else kind.number(sheet[kind.id])

    def condition(self, sheet: Values, rules: Values) -> str:
        facts = Facts({"sheet": sheet, "rules": self.words.rules.complete(rules)})
        for holds, label in self._conditions:
            if holds(facts):
                return label
        return ""

    def price_text(self, given: Values) -> str:
        return self._worded(*self.words.price.complete(given).values())

    def _price_in_words(self, *values: Any) -> str:
        """The author's wording, and then each field that it leaves out and that is not usual."""
        price, template = (
            dict(zip(self.words.price, values, strict=True)),
            self.definition.price_text,
        )
        parts = [self._price_text(Facts({"price": price}))] if template else []
        for name, kind in self.words.price.items():
            usual = price[name] == kind.default and not is_required(kind)
            if usual or f"price.{name}" in template:
                continue
            words = kind.text(price[name])
            labelled = {"yes_no": kind.label, "number": f"{kind.label} {words}"}
            parts.append(
                labelled.get(kind.kind, words) if price[name] is not False else f"Not {kind.label}"
            )
        return ", ".join(filter(None, parts))[:200]

    def raised(self, sheet: Values, score: str, amount: int) -> Values:
        sheet = self.words.sheet.complete(sheet)
        if score not in self.words.sheet:
            self.words.currency.move(sheet, amount)
        else:
            sheet[score] = self.words.sheet[score].moved(sheet[score], amount)
        return sheet

    def taken_back(self, now: Values, before: Values, after: Values) -> Values:
        """Coins come back as a sum, since the change that was given may have been spent."""
        currency, sheet = self.words.currency, self.words.sheet.complete(now)
        coins = {coin.id: sheet[coin.id] for coin in currency.coins}
        sheet = self.words.sheet.taken_back(sheet, before, after) | coins
        currency.move(sheet, currency.worth(before) - currency.worth(after))
        return sheet

    def _check_fields(self) -> None:
        definition, problems = self.definition, self._problems
        for group in ("sheet", "party", "price", "rules"):
            check_fields(getattr(definition, group), group, problems)
        on_sheets = [*_ids("coins", definition.coins), *_ids("sheet", definition.sheet)]
        problems.check_distinct(on_sheets, [PURSE] * bool(definition.coins))
        problems.check_distinct(_ids("price", definition.price), _SHOP_COLUMNS)
        problems.check_distinct(_ids("actions", definition.actions))
        check_names(_ids("tables", definition.tables), (), problems)
        values = sorted(coin.value for coin in definition.coins)
        if values and (values[0] != 1 or len(set(values)) < len(values)):
            problems.add("coins", "The smallest coin must be worth 1, and no two the same.")
        if sum(field.public for field in definition.sheet) > MAX_SCORES:
            problems.add("sheet", f"At most {MAX_SCORES} fields can be public.")
        for n, table in enumerate(definition.tables):
            if len({row.key is None for row in table.rows}) > 1:
                problems.add(f"tables[{n}].rows", "Give every row a key, or none of them.")
            for m, row in enumerate(table.rows):
                if None not in (row.at_least, row.at_most) and (row.at_least or 0) > (
                    row.at_most or 0
                ):
                    problems.add(f"tables[{n}].rows[{m}].at_most", "This is below the row's start.")

    def _link(self, procedure: Procedure) -> None:
        outcomes, path, add = procedure.steps.outcomes, procedure.path, self._problems.add
        if outcomes[-1].when is not True:
            last = f"{path}.outcomes[{len(outcomes) - 1}].when"
            add(last, "The last outcome takes whatever is left, so it cannot have a condition.")
        if procedure.on == "buy" and not any(o.success or o.choices for o in outcomes):
            add(f"{path}.outcomes", "No outcome is a success, so nothing could be bought.")
        if procedure.steps.modifiers and not procedure.takes_ruling:
            add(f"{path}.modifiers", "No formula uses these. Their sum is called modifiers.")
        for n, outcome in enumerate(outcomes):
            at = f"{path}.outcomes[{n}]"
            if outcome.when is True and n < len(outcomes) - 1:
                add(f"{at}.when", "This needs a condition, or no outcome below it could happen.")
            if procedure.on == "buy" and outcome.success is None:
                add(f"{at}.success", "Say whether the buyer gets the goods.")
            self._link_choices(procedure, outcome, f"{at}.choices")
        if procedure.action:
            self._check_action(procedure.action, path)

    def _link_choices(self, procedure: Procedure, outcome: d.Outcome, at: str) -> None:
        add = self._problems.add
        for name in outcome.choices:
            choice = self.actions.get(name)
            if not (choice and choice.on == "choice" and procedure.on != "party"):
                add(at, f"“{name}” must be an action that is on a choice, for a character.")
                continue
            procedure.hand_on(choice)
            delivers = outcome.success and outcome.quantity != 0
            if delivers and any(o.quantity is not None for o in choice.steps.outcomes):
                add(at, f"A success has delivered the goods, so “{name}” cannot set how many.")

    def _check_action(self, action: d.Action, path: str) -> None:
        for key, kinds in _ONLY_ON.items():
            if getattr(action, key) != getattr(_PLAIN, key) and action.on not in kinds:
                self._problems.add(
                    f"{path}.{key}", f"This is only for actions on {' or '.join(kinds)}."
                )
        if action.on == "everyone" and action.who != "gm":
            self._problems.add(f"{path}.who", "Only the GM can act for everyone.")
        if action.every_hours and action.inputs:
            self._problems.add(f"{path}.inputs", "Nobody is asked when time brings an action due.")

    def _check_references(self) -> None:
        definition, words, problems = self.definition, self.words, self._problems
        if definition.shift and definition.shift.field not in words.price:
            problems.add("shift.field", "This must be the id of a price field.")
        if definition.award and definition.award not in (*self.scores, *words.sheet):
            problems.add("award", "This must be the id of a sheet field, or purse.")
        steps = filter(None, (definition.buy, *definition.actions))
        offered = {name for part in steps for outcome in part.outcomes for name in outcome.choices}
        for n, action in enumerate(definition.actions):
            if action.on == "choice" and action.id not in offered:
                problems.add(f"actions[{n}].on", "No outcome has this among its choices.")
        if definition.shop and not definition.buy:
            problems.add("shop", "A game with no buying has no shop.")
        for n, ware in enumerate(definition.shop):
            words.price.check_values(ware.price, f"shop[{n}].price", problems)
            for name, kind in words.price.items():
                if is_required(kind) and name not in ware.price:
                    problems.add(f"shop[{n}].price", f"{ware.name} needs a {kind.label}.")
        inputs = self.buying.inputs if self.buying else FieldSet((), words.currency)
        sampled = {"sheet": words.sheet, "party": words.party, "price": words.price}
        for part, fields in {**sampled, "options": inputs}.items():
            fields.check_values(getattr(definition.sample, part), f"sample.{part}", problems)


_PLAIN = d.Action(id="", label="")
_ONLY_ON: Mapping[str, tuple[str, ...]] = {
    "takes_item": ("item",),
    "when": ("choice",),
    "instead": ("choice",),
    "party_effects": ("everyone",),
    "every_hours": ("everyone",),
    "ends_period": ("everyone", "party"),
}


def is_required(kind: FieldType) -> bool:
    """On a price or among inputs. Sheets, the party and house rules always have a default."""
    return kind.field.default is None and kind.kind != "yes_no" and not kind.field.starts_as


def _ids(path: str, parts: tuple[Any, ...]) -> list[tuple[str, str]]:
    return [(f"{path}[{n}].id", part.id) for n, part in enumerate(parts)]
