"""A definition behind the interface that every system shares."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Annotated, Any, ClassVar

import msgspec
from msgspec.structs import replace

from vttbridge.model.answers import RefusedError
from vttbridge.model.commands import Command
from vttbridge.model.downtime import hours_text
from vttbridge.model.entities import ONLY, Character, Item, Party, Rulebook, Wording
from vttbridge.model.example import Example
from vttbridge.model.fields import Input
from vttbridge.model.hints import Hints
from vttbridge.model.shopping import Order
from vttbridge.model.system import System
from vttbridge.model.turn import AnyTurn
from vttbridge.systems.defined import commands, editing, loot
from vttbridge.systems.defined.definition import MAX_NUMBER, Definition
from vttbridge.systems.defined.fields import FieldSet, Values, words_for
from vttbridge.systems.defined.game import Game, is_required, wire_name
from vttbridge.systems.defined.interpreter import party_of, put_party
from vttbridge.systems.defined.procedure import Procedure
from vttbridge.systems.defined.reading import plain
from vttbridge.systems.defined.shapes import shape

CUSTOM = "custom"
"""The id of a game that did not start as a preset."""


class DefinedSystem(System[Values, Values, Values, Values, None, commands.FollowUp]):
    """`system_from` makes a subclass for each definition."""

    game: ClassVar[Game]
    choice = commands.FollowUp
    refusals: ClassVar = {"not_allowed": "One of the game's own rules says no"}

    def founded(self, turn: AnyTurn) -> None:
        turn.draft.put(Rulebook(ONLY, self.definition or {}))
        turn.draft.put(replace(turn.campaign, rules=self.game.words.rules.complete(turn.rules)))
        put_party(turn, self.game.words, self.game.words.party.complete(None))

    def buy(self, turn: AnyTurn, order: Order[Values], options: Values) -> None:
        commands.buy(turn, order, options)

    def sell_lot(
        self,
        turn: AnyTurn,
        seller: Character,
        items: Sequence[Item[Values, None]],
        sharers: Sequence[Character],
    ) -> None:
        if sale := loot.sale_of(self.game):
            loot.sell_lot(turn, sale, seller, items, sharers)
        else:
            super().sell_lot(turn, seller, items, sharers)

    def completed(self, sheet: Values) -> Values:
        return self.game.words.sheet.complete(sheet)

    def scores_of(self, sheet: Values) -> dict[str, int]:
        return self.game.scores_of(sheet)

    def words_for(self, scores: Mapping[str, int]) -> dict[str, Wording]:
        return words_for(self.game.scores, scores)

    def condition(self, sheet: Values, rules: Values) -> str:
        return self.game.condition(sheet, rules)

    def price_text(self, price: Values) -> str:
        return self.game.price_text(price)

    def shifted(self, price: Values, steps: int) -> Values:
        if (shift := self.game.definition.shift) is None:
            return price
        kind = self.game.words.price[shift.field]
        value, by = self.game.words.price.complete(price)[shift.field], shift.by * steps
        return {
            **price,
            kind.id: kind.moved(value, kind.number(value) * by // 100 if shift.percent else by),
        }

    def price_rank(self, price: Values) -> int:
        """The field that a shop's shift moves, in the direction that it moves it."""
        fields, shift = self.game.words.price, self.game.definition.shift
        if not fields:
            return 0
        kind = fields[shift.field if shift else next(iter(fields))]
        steps = kind.steps_between(kind.default, kind.fitted(price.get(kind.id)))
        return -steps if shift and shift.by < 0 else steps

    def starter_shop(self) -> Sequence[tuple[str, Values]]:
        return [(ware.name, ware.price) for ware in self.game.definition.shop]

    def awarded(self, sheet: Values, amount: int) -> Values:
        if (kind := self.game.awarded) is None:
            raise RefusedError("not_allowed", "Characters in this game have no score to add to.")
        return self.game.raised(sheet, kind.id, amount)

    def gain(self, before: Values, after: Values) -> int:
        kind, words = self.game.awarded, self.game.words
        if kind is None or kind is words.purse:
            return words.currency.worth(after) - words.currency.worth(before)
        return kind.steps_between(self.completed(before)[kind.id], after[kind.id])

    def award_text(self, gain: int) -> str:
        kind = self.game.awarded
        if kind and kind.options:
            return f"+{gain} step{'s' * (gain != 1)}"
        return f"+{kind.text(gain) if kind and kind.kind == 'money' else gain}"

    def refunded(self, sheet: Values, field: str, amount: int) -> Values:
        """`unburdened` has taken back the whole purchase, its scores included."""
        return sheet

    def unburdened(self, sheet: Values, before: Values, after: Values) -> Values:
        return self.game.taken_back(sheet, before, after)

    def party_refunded(self, turn: AnyTurn, before: Party, after: Party) -> None:
        words = self.game.words
        put_party(
            turn, words, words.party.taken_back(party_of(turn, words), before.sheet, after.sheet)
        )

    def clock_advanced(self, turn: AnyTurn, since: int) -> None:
        due = [
            (procedure, turn.clock.hour // hours - since // hours)
            for procedure in self.game.actions.values()
            if procedure.action and (hours := procedure.action.every_hours)
        ]
        plays = sum(times for _, times in due) * max(1, len(turn.draft.all(Character)))
        if plays > commands.MAX_PLAYS:
            most = hours_text(max(1, (turn.clock.hour - since) * commands.MAX_PLAYS // plays))
            message = f"Too much would fall due at once. Let at most {most} pass at a time."
            raise RefusedError("limit", message)
        for procedure, times in due:
            for _ in range(times):
                commands.end_period(turn, procedure)
                commands.play_for_everyone(turn, procedure, None)


def _command(procedure: Procedure) -> type[Command]:
    action, currency = procedure.action, procedure.scope.vocabulary.currency
    assert action
    fields: list[Any] = []
    if procedure.inputs:
        inputs = shape(f"Inputs_{action.id}", procedure.inputs, currency, asked=True)
        options: Any = Annotated[inputs, Input("Options", up_front=True)]
        required = any(map(is_required, procedure.inputs.values()))
        fields = [("options", options) if required else ("options", options | None, None)]
    on_party = action.on == "party" and action.who == "player"
    singly = action.on == "item" and not procedure.counts_goods
    namespace = {
        "__doc__": action.help,
        "action": action.id,
        "role": action.who,
        "hints": Hints(action.label, "party" if on_party else None, hidden=("quantity",) * singly),
    }
    base = commands.BASES[action.on]
    made: Any = msgspec.defstruct(
        f"Do_{action.id}",
        fields,
        bases=(base,),
        namespace=namespace,
        tag=wire_name(action.id),
        kw_only=True,
    )
    return made  # type: ignore[no-any-return]


def _shift_unit(game: Game) -> str:
    if (shift := game.definition.shift) is None:
        return ""
    kind = game.words.price[shift.field]
    unit = "%" if shift.percent else " step of" if kind.options else ""
    return f"{shift.by:+}{unit} {kind.label}"


def _example(game: Game) -> Example:
    sample, shop = game.definition.sample, game.definition.shop
    price = sample.price or (shop[0].price if shop else {})
    needed = {name: kind.default for name, kind in game.words.price.items() if is_required(kind)}
    return Example(sample.sheet, needed | price)


def system_from(definition: Definition, system_id: str = CUSTOM) -> DefinedSystem:
    """Raises `DefinitionError`."""
    game = Game(definition)
    words, currency = game.words, game.words.currency
    options = game.buying.inputs if game.buying else FieldSet((), currency)
    own = [_command(procedure) for procedure in game.actions.values()]
    own += [commands.LeaveChoice] * any(p.on == "choice" for p in game.actions.values())
    own += [editing.edit_party(shape("PartySheet", words.party, currency))] * bool(words.party)
    awarded = game.awarded
    facts = {
        "game": game,
        "definition": plain(definition),
        "id": system_id,
        "name": definition.name,
        "blurb": definition.blurb,
        "sheet": shape("Sheet", words.sheet, currency),
        "price": shape("Price", words.price, currency, asked=True),
        "options": shape("Options", options, currency),
        "rules": shape("Rules", words.rules, currency),
        "scores": {name: kind.label for name, kind in game.scores.items()},
        "period": definition.period or "",
        "natural_20": definition.natural_20,
        "natural_1": definition.natural_1,
        "shift_unit": _shift_unit(game),
        "max_helpers": int(bool(definition.buy and definition.buy.helper)),
        "award_unit": f"{'Steps of ' * bool(awarded.options)}{awarded.label}" if awarded else "",
        "buys_several": bool(game.buying and game.buying.counts_goods),
        "sells_lots": loot.sale_of(game) is not None,
        "max_award": MAX_NUMBER,
        "example": _example(game),
        "commands": (*own, editing.EditGame),
        "extras": _extras(game),
    }
    system: DefinedSystem = type("Defined", (DefinedSystem,), facts)()
    return system


_SHOPPING = (
    *("buy", "buy_list", "offer", "give_item.paid", "edit_item.paid"),
    *("add_shop", "edit_shop", "remove_shop", "stock_shop", "import_shop"),
    *("edit_ware", "remove_ware", "show_ware"),
)


def _unused(game: Game) -> list[str]:
    """The commands that every table has, and their fields, for which this game has no use."""
    unused = ["allow_retries", "advance_clock.downtime"]
    unused += [f"{verb}_item.{field}" for verb in ("give", "edit") for field in ("balance", "lien")]
    unused += () if game.buying else _SHOPPING
    unused += () if game.definition.shift else ["edit_shop.shift"]
    unused += () if game.awarded else ["award", "sell_loot"]
    unused += () if game.words.sheet else ["edit_sheet"]
    return unused


def _extras(game: Game) -> dict[str, Any]:
    """What a page needs to know of the game besides its forms."""
    coins = game.words.currency.published

    def described(fields: Any) -> dict[str, Any]:
        return {
            name: {"coins": coins}
            if kind.kind == "money"
            else {
                "labels": {str(kind.number(v)): kind.text(v) for v in kind.options or (False, True)}
            }
            for name, kind in fields.items()
            if kind.kind != "number"
        }

    award = described({"": game.awarded}).get("", {}) if game.awarded else {}
    score = game.awarded.id if game.awarded and game.awarded.id in game.scores else None
    return {
        "editable": True,
        "credit": game.definition.credit,
        "shops": game.buying is not None,
        "diceless": not (game.buying and game.buying.rolls),
        **({"award": {"score": score, **award}} if game.awarded else {}),
        "score_formats": described(game.scores),
        "party": {name: kind.label for name, kind in game.words.party.items()},
        "party_formats": described(game.words.party),
        "unused": _unused(game),
    }


@lru_cache(maxsize=32)
def _stored(system_id: str, definition: bytes) -> DefinedSystem:
    return system_from(msgspec.json.decode(definition, type=Definition), system_id)


def stored_system(system_id: str, definition: dict[str, Any]) -> DefinedSystem:
    """For a definition in a table's log, which today's bounds on input do not judge."""
    return _stored(system_id, msgspec.json.encode(definition))
