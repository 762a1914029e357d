"""Credit Points for goods, and between characters.

Solar Blades has no rule for either, so both are our own.
"""

from typing import Annotated

from msgspec.structs import replace

from vttbridge.model.answers import RefusedError, at_most
from vttbridge.model.commands import Act
from vttbridge.model.entities import Character
from vttbridge.model.fields import CharacterId, Input, ItemId, OwnCharacterId
from vttbridge.model.inventory import (
    SomeOrAll,
    check_disposable,
    item_of,
    named,
    part_of,
    take_away,
)
from vttbridge.systems.solar_blades.structs import MAX_POINTS, SolarTurn, points_text

Points = Annotated[int, Input("Credit Points", ge=1, le=MAX_POINTS)]


def _add_points(turn: SolarTurn, character: Character, points: int) -> None:
    sheet = turn.sheet(character)
    at_most(MAX_POINTS, sheet.credit_points + points, "Credit Points for one character")
    turn.set_sheet(character, replace(sheet, credit_points=sheet.credit_points + points))


class Sell(Act, frozen=True):
    """Trade an item for Credit Points."""

    character: OwnCharacterId
    item: ItemId
    points: Annotated[Points, Input("Credit Points", "For the lot. The GM must agree.")]
    quantity: SomeOrAll = None

    def perform(self, turn: SolarTurn) -> None:
        seller = turn.own_character(self.character)
        item = part_of(item_of(turn, seller, self.item), self.quantity)
        turn.card.about(seller, f"{seller.name} sells {named(item)}")
        check_disposable(turn, item)
        # Goods bought with no stake cost nothing, so reselling them could earn points without end.
        cost = "was not bought here" if item.paid is None else f"cost {points_text(item.paid)}"
        turn.ask_gm(f"{named(item)} {cost}, and would return {points_text(self.points)}.")
        take_away(turn, item)
        _add_points(turn, seller, self.points)
        turn.card.conclude(f"Sold for {points_text(self.points)}", success=True)


class GivePoints(Act, frozen=True):
    """Hand some of your Credit Points to another character."""

    character: OwnCharacterId
    to: Annotated[CharacterId, Input("To")]
    points: Points

    def perform(self, turn: SolarTurn) -> None:
        giver, receiver = turn.own_character(self.character), turn.actor.find(Character, self.to)
        if giver.id == receiver.id:
            raise RefusedError("bad_request", "The points must go to someone else.")
        if self.points > (held := turn.sheet(giver).credit_points):
            raise RefusedError("not_enough_points", f"{giver.name} has only {points_text(held)}.")
        turn.card.about(giver, f"{giver.name} hands {points_text(self.points)} to {receiver.name}")
        turn.card.restrict(turn.draft.audience_of(receiver))
        turn.need_approval("Handing over Credit Points could avoid the loss between adventures.")
        _add_points(turn, giver, -self.points)
        _add_points(turn, receiver, self.points)
