"""Answers to a failed Wealth test. The Virgin Expanse, "Acquisition Rules"."""

from typing import Annotated, ClassVar

from msgspec.structs import replace

from vttbridge.model.answers import RefusedError
from vttbridge.model.commands import Act, Command
from vttbridge.model.entities import PARTY, Character, Item, Pending
from vttbridge.model.fields import CharacterId, Input, PendingId, Role
from vttbridge.model.shopping import check_deliverable
from vttbridge.systems.virgin_expanse.buying import check_means, complete, with_loss
from vttbridge.systems.virgin_expanse.setbacks import burn_for, close_missed_deals
from vttbridge.systems.virgin_expanse.structs import (
    LOGISTICS,
    ExpanseTurn,
    Mishap,
    MissedDeal,
    MissedUpkeep,
)
from vttbridge.systems.virgin_expanse.upkeep import lapse

Miss = MissedDeal | MissedUpkeep


def lose_wealth(turn: ExpanseTurn, character: Character, points: int) -> None:
    sheet = turn.sheet(character)
    turn.set_sheet(character, replace(sheet, wealth=max(0, sheet.wealth - points)))


def reopen(turn: ExpanseTurn, character: Character) -> None:
    turn.set_sheet(character, replace(turn.sheet(character), stopped=False))
    close_missed_deals(turn, character)


def _take(turn: ExpanseTurn, pending: str, verb: str) -> tuple[Character, Miss]:
    if isinstance(turn.actor.find(Pending, pending).choice, MissedUpkeep):
        character, upkeep = turn.take_choice(pending, MissedUpkeep)
        item = turn.draft.get(Item, upkeep.item)
        known = item is not None and turn.actor.sees(item)
        name = item.name if item and known else "an asset"
        turn.card.about(character, f"{character.name} {verb} {name}", secret=upkeep.secret)
        if item and known:
            turn.card.restrict(turn.draft.audience_of(item))
        return character, upkeep
    character, miss = turn.take_choice(pending, MissedDeal)
    title = f"{character.name} {verb} {miss.deal.order.goods}"
    turn.card.about(character, title, secret=miss.deal.secret)
    return character, miss


def _rescue(turn: ExpanseTurn, character: Character, miss: Miss, burn: int) -> str:
    """Turn the miss into a success, and return the outcome in words.

    Our ruling: it is never a critical, and purchasing goes on.
    """
    if isinstance(miss, MissedUpkeep):
        if turn.draft.get(Item, miss.item) is None:
            raise RefusedError("not_found", "That asset is gone, so there is nothing to keep.")
        check_means(turn, character, burn)
        lose_wealth(turn, character, burn)
        return with_loss("Kept", burn)
    deal = miss.deal
    if deal.hulk:
        hulk = turn.draft.get(Item, deal.hulk)
        if hulk is None or hulk.holder not in (character.id, PARTY):
            raise RefusedError("not_found", f"{character.name} no longer has the hulk.")
    check_deliverable(turn, deal.order)
    check_means(turn, character, deal.loss + burn)
    turn.set_sheet(character, replace(turn.sheet(character), stopped=False))
    return with_loss("Acquired", complete(turn, character, deal, burn))


class BurnWealth(Act, frozen=True):
    """Give up Wealth for good to make up a failed test."""

    pending: PendingId

    def perform(self, turn: ExpanseTurn) -> None:
        character, miss = _take(turn, self.pending, "burns Wealth for")
        burn = burn_for(turn, miss.short)
        turn.card.conclude(_rescue(turn, character, miss, burn), success=True)


class TakeStrain(Act, frozen=True):
    """Take a penalty for the cycle to make up a narrow miss."""

    pending: PendingId

    def perform(self, turn: ExpanseTurn) -> None:
        character, miss = _take(turn, self.pending, "stretches for")
        if miss.short > (most := turn.rules.narrow_miss):
            turn.forbid("not_narrow", f"A miss by more than {most} takes burned Wealth.")
        result = _rescue(turn, character, miss, 0)
        sheet, strain = turn.sheet(character), miss.short * turn.rules.strain_per_point
        # Our ruling: strain taken after upkeep lasts through the next cycle, or it would be free.
        late = turn.clock.phase == LOGISTICS
        turn.set_sheet(
            character,
            replace(
                sheet,
                strain=sheet.strain + strain,
                next_strain=sheet.next_strain + strain * late,
                discreet=sheet.discreet or (isinstance(miss, MissedUpkeep) and miss.secret),
            ),
        )
        until = "the next cycle" if late else "the cycle"
        outcome = f"{result}, at -{strain} until {until} ends"
        turn.card.conclude(outcome, success=True, public=f"{result}, under strain")


class AcceptFailure(Command, frozen=True):
    """Let a failed test stand."""

    role: ClassVar[Role] = "player"
    pending: PendingId

    def perform(self, turn: ExpanseTurn) -> None:
        _, miss = _take(turn, self.pending, "gives up")
        if isinstance(miss, MissedUpkeep):
            lapse(turn, miss.item)
        turn.card.conclude("It lapses" if isinstance(miss, MissedUpkeep) else "No deal")


class SettleMishap(Command, frozen=True):
    """Decide whether a mishap costs a point of Wealth."""

    pending: PendingId
    handled: Annotated[bool, Input("It was dealt with in time")]

    def perform(self, turn: ExpanseTurn) -> None:
        character, mishap = turn.take_choice(self.pending, Mishap)
        turn.card.about(character, f"{character.name}'s mishap", secret=mishap.secret)
        if not self.handled:
            lose_wealth(turn, character, 1)
        turn.card.conclude("Dealt with" if self.handled else "It costs 1 Wealth")


class ReopenPurchasing(Command, frozen=True):
    """Allow Acquisitions again after a failed test."""

    character: Annotated[CharacterId | None, Input("Character", "Leave it empty for everyone.")] = (
        None
    )

    def perform(self, turn: ExpanseTurn) -> None:
        only = turn.actor.find(Character, self.character) if self.character else None
        for character in [only] if only else turn.draft.all(Character):
            reopen(turn, character)
        title = f"Purchasing reopens for {only.name if only else 'everyone'}"
        turn.card.about(only, title, secret=only is not None)
        turn.card.conclude("This cycle's penalties still apply")
