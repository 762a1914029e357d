"""The GM's edits of the party, and of the game itself in mid-campaign."""

from collections import Counter
from fractions import Fraction
from typing import Annotated, Any, ClassVar

import msgspec
from msgspec.structs import replace

from vttbridge.model.answers import RefusedError
from vttbridge.model.audience import EVERYONE, GM_ONLY
from vttbridge.model.commands import Act, Command
from vttbridge.model.entities import ONLY, Character, Dossier, Item, Party, Pending, Rulebook, Ware
from vttbridge.model.fields import Input, Role
from vttbridge.model.hints import Hints
from vttbridge.model.turn import AnyTurn
from vttbridge.systems.defined.commands import game_of
from vttbridge.systems.defined.fields import FieldSet, Values, words_for
from vttbridge.systems.defined.game import Game, is_required
from vttbridge.systems.defined.interpreter import party_of, put_party
from vttbridge.systems.defined.problems import DefinitionError
from vttbridge.systems.defined.reading import plain, read_definition


class PartyEdit(Command, frozen=True, kw_only=True):
    sheet: Any
    expected: Any = None

    def perform(self, turn: AnyTurn) -> None:
        words = game_of(turn).words
        now = party_of(turn, words)
        if self.expected is not None and words.party.complete(self.expected) != now:
            raise RefusedError("stale", "The party's figures changed while you edited.")
        put_party(turn, words, words.party.complete(now | self.sheet))
        turn.card.show("The GM changes the party's figures", EVERYONE)


def edit_party(sheet: Any) -> Any:
    fields: list[Any] = [
        ("sheet", Annotated[sheet, Input("The party")]),
        ("expected", Annotated[sheet | None, Input(hidden=True)], None),
    ]
    namespace = {
        "__doc__": "Change what the party shares.",
        "hints": Hints("Edit the party", "party"),
    }
    return msgspec.defstruct(
        "EditParty", fields, bases=(PartyEdit,), namespace=namespace, kw_only=True
    )


class _Migration:
    """Carries stored values over from one game to its edit. A field is known by its id."""

    def __init__(self, old: Game, new: Game) -> None:
        self._old, self._new = old, new
        self.losses: Counter[str] = Counter()
        coins = {coin.id: coin.value for coin in new.definition.coins}
        kept = (c for c in old.words.currency.coins if c.id in coins)
        # Sums are in the smallest coin, so they follow when a smaller one comes or goes.
        self._rate = next((Fraction(coins[coin.id], coin.value) for coin in kept), Fraction(1))

    def values(self, group: str, stored: Values, where: str) -> Values:
        old: FieldSet = getattr(self._old.words, group)
        new: FieldSet = getattr(self._new.words, group)
        known = {coin.id for coin in self._old.definition.coins if group == "sheet"}
        before = old.complete(stored)
        for name, kind in old.items():
            if kind.kind == "money" and name in new and new[name].kind == "money":
                before[name] = round(before[name] * self._rate)
            elif name in new and kind.kind != new[name].kind:
                before[name] = new[name].of_number(kind.number(before[name]))
        after = new.complete(before)
        for name, kind in old.items():
            if name not in new and name not in known and before[name] != kind.default:
                self.losses[f"{kind.label} is dropped from {where}"] += 1
            elif name in new and after[name] != before[name]:
                self.losses[f"{kind.label} no longer fits, and changes on {where}"] += 1
        return after

    def sheet(self, stored: Values) -> Values:
        sheet, currency = self.values("sheet", stored, "sheets"), self._new.words.currency
        kept = {coin.id for coin in currency.coins}
        gone = [coin for coin in self._old.definition.coins if coin.id not in kept]
        worth = sum(stored.get(coin.id, 0) * coin.value for coin in gone)
        currency.move(sheet, round(worth * self._rate))
        if worth and not kept:
            self.losses["Coins are dropped from sheets"] += 1
        return sheet

    def price(self, stored: Values | None) -> Values | None:
        """Prices stay as short as they were typed, so that a large shop is not rewritten."""
        if stored is None:
            return None
        fields = self._new.words.price
        return {
            name: value
            for name, value in self.values("price", stored, "prices").items()
            if name in stored or value != fields[name].default or is_required(fields[name])
        }


class EditGame(Act, frozen=True):
    """Change the game's rules. Sheets, prices and items are carried over."""

    role: ClassVar[Role] = "gm"
    hints: ClassVar[Hints] = Hints("Edit the game", "editor")
    definition: dict[str, Any]
    edition: Annotated[int, Input(ge=0, le=10**9)] | None = None

    def perform(self, turn: AnyTurn) -> None:
        campaign, draft = turn.campaign, turn.draft
        if self.edition not in (None, campaign.edition):
            raise RefusedError("stale", "Another GM has changed the game while you edited.")
        try:
            new = Game(read_definition(self.definition))
        except DefinitionError as error:
            raise RefusedError("bad_definition", str(error)) from None
        move = _Migration(game_of(turn), new)
        rules = move.values("rules", campaign.rules, "the house rules")
        draft.put(replace(campaign, rules=rules, edition=campaign.edition + 1))
        draft.put(Rulebook(ONLY, plain(new.definition)))
        party = draft.get(Party, ONLY)
        put_party(turn, new.words, move.values("party", party.sheet if party else {}, "the party"))
        for character in draft.all(Character):
            dossier = draft.stored(Dossier, character.id)
            sheet = move.sheet(dossier.sheet)
            draft.put(replace(dossier, sheet=sheet))
            scores, condition = new.scores_of(sheet), new.condition(sheet, rules)
            words = words_for(new.scores, scores)
            draft.put(replace(character, scores=scores, words=words, condition=condition))
        for item in draft.all(Item):
            if (price := move.price(item.price)) is not None:
                draft.put(replace(item, price=price, summary=new.price_text(price)))
        for ware in draft.all(Ware):
            draft.put(replace(ware, price=move.price(ware.price)))
        turn.card.show("The game's rules change", EVERYONE)
        _carry_requests(turn, new, move)
        for loss, count in move.losses.items():
            turn.card.private_note(f"{loss} ({count:,}).", GM_ONLY)


def _carry_requests(turn: AnyTurn, new: Game, move: _Migration) -> None:
    """A request for a price carries over. What was already judged under the old rules ends."""
    for pending in turn.draft.all(Pending):
        if pending.stage in ("request", "offer"):
            price = move.price(pending.price)
            text = new.price_text(price) if price is not None and pending.text else pending.text
            asked = {k: v for k, v in (pending.command or {}).items() if k != "options"}
            turn.draft.put(replace(pending, price=price, text=text, command=asked))
        else:
            turn.draft.remove(pending)
            text = f"“{pending.title}” no longer waits, since the rules have changed."
            turn.card.private_note(text, turn.draft.audience_of(pending))
