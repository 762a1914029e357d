"""What goods cost in this campaign, and what a character can put towards them.

Relative cost, Wealth amounts and pocket cash are from the opening of Alternity's variant, before
its first heading.
"""

from collections import Counter
from typing import Annotated

from msgspec.structs import replace

from vttbridge.model.commands import Act, Command
from vttbridge.model.downtime import MONTH
from vttbridge.model.draft import insiders
from vttbridge.model.entities import Character
from vttbridge.model.fields import CharacterId, Input, OwnCharacterId
from vttbridge.model.hints import Hints
from vttbridge.systems.alternity.rules import MAX_COST, OUR_LEVELS, Rules
from vttbridge.systems.alternity.structs import (
    KEPT_PURCHASES,
    AlternityTurn,
    BigPurchase,
    Price,
    Sheet,
)

BOOK_LEVELS = (0, 6)
"""The levels whose default amounts come from the game."""
_DOLLARS_AT_PL_5 = 3


def cost_of(price: Price, rules: Rules) -> int:
    """The listed cost, halved for each Progress Level that the goods are behind the campaign."""
    if price.progress_level is None or price.full_cost:
        return price.cost
    return max(1, price.cost >> max(0, rules.progress_level - price.progress_level))


def amount_at(sheet: Sheet, rules: Rules, level: int) -> int:
    """The Wealth amount at `level`, which Authority or Fame may have raised.

    Our ruling: an amount on the sheet rises by as much as the table's does between the two levels.
    """
    listed = rules.levels[level].amount
    if sheet.amount is None:
        return listed
    return sheet.amount + listed - rules.levels[sheet.wealth].amount


def credit_table(turn: AlternityTurn, sheet: Sheet, level: int) -> None:
    """Say on the card that the amount at this level is ours, if it comes from our table."""
    used = {level} if sheet.amount is None else {level} ^ {sheet.wealth}
    for row in sorted(used.difference(BOOK_LEVELS)):
        if turn.rules.levels[row] == OUR_LEVELS[row]:
            text = f"The amount for Wealth {row} is vttbridge's own, not Table G26's."
            turn.card.note(text, mark="ours", private=True)


def expensive(cost: int, amount: int) -> bool:
    """Over a quarter of the buyer's means. Alternity, "Modifiers", leaves that figure to us."""
    return cost * 4 > amount


def recent_purchases(turn: AlternityTurn, sheet: Sheet) -> list[BigPurchase]:
    """The expensive purchases of the last month. Alternity, "Modifiers"."""
    return [bought for bought in sheet.big_purchases if turn.clock.hour - bought.hour < MONTH]


def record_purchase(turn: AlternityTurn, buyer: Character, *, secret: bool) -> None:
    sheet = turn.sheet(buyer)
    latest = (*recent_purchases(turn, sheet), BigPurchase(turn.clock.hour, secret))
    turn.set_sheet(buyer, replace(sheet, big_purchases=latest[-KEPT_PURCHASES:]))


def take_back(sheet: Sheet, before: Sheet, after: Sheet) -> Sheet:
    """Our ruling: forget a refunded purchase, and return the proceeds and checks that it used."""
    bought = Counter(after.big_purchases) - Counter(before.big_purchases)
    forgone = max(0, sheet.forgone - (after.forgone - before.forgone))
    return replace(
        sheet,
        proceeds=min(sheet.proceeds + before.proceeds - after.proceeds, MAX_COST),
        forgone=forgone,
        forgone_since=sheet.forgone_since if forgone else None,
        big_purchases=tuple((Counter(sheet.big_purchases) - bought).elements()),
    )


def checks_text(count: int) -> str:
    return "1 forgone check" if count == 1 else f"{count} forgone checks"


def _leave_forgone(turn: AlternityTurn, character: Character, left: int, since: int | None) -> None:
    sheet = turn.sheet(character)
    turn.set_sheet(character, replace(sheet, forgone=left, forgone_since=since if left else None))


def serve_forgone(turn: AlternityTurn, since: int) -> None:
    """Clear forgone checks for each whole month since they were given up. The rate is ours."""
    for character in turn.draft.all(Character):
        sheet = turn.sheet(character)
        if not sheet.forgone:
            continue
        start = since if sheet.forgone_since is None else sheet.forgone_since
        months = max(0, turn.clock.hour - start) // MONTH
        left = max(0, sheet.forgone - months * turn.rules.checks_per_month)
        _leave_forgone(turn, character, left, start + months * MONTH)
        if left < sheet.forgone:
            text = f"{character.name} has {checks_text(left)} left."
            turn.card.private_note(text, insiders(character))


class ClearForgone(Command, frozen=True):
    """Let a character off checks that it gave up."""

    hints = Hints("Clear forgone checks")
    character: CharacterId
    checks: Annotated[int, Input("How many", ge=1, le=100)] = 1

    def perform(self, turn: AlternityTurn) -> None:
        character = turn.actor.find(Character, self.character)
        sheet = turn.sheet(character)
        left = max(0, sheet.forgone - self.checks)
        _leave_forgone(turn, character, left, sheet.forgone_since)
        turn.card.about(character, f"The GM clears {character.name}'s forgone checks", secret=True)
        turn.card.conclude(f"{checks_text(left)} left")


class PocketCash(Act, frozen=True):
    """See how much cash you can lay hands on."""

    character: OwnCharacterId

    def perform(self, turn: AlternityTurn) -> None:
        character = turn.own_character(self.character)
        sheet = turn.sheet(character)
        cash = amount_at(sheet, turn.rules, sheet.wealth) // 2
        turn.card.about(character, f"{character.name}'s pocket cash", secret=True)
        credit_table(turn, sheet, sheet.wealth)
        dollars = cash * _DOLLARS_AT_PL_5
        turn.card.note(f"Cash of {cash:,} would be about ${dollars:,} in a PL 5 setting.")
        turn.card.conclude(f"{cash:,} in relative cost")
