"""One Wealth check to pay for something: goods, a licence, or a loan's payment.

Star*Drive, "Using Wealth", unless a docstring names another heading.
"""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Struct

from vttbridge.model.answers import RefusedError
from vttbridge.model.downtime import bar_retry, check_retry, clear_retry, need_hours, spend_hours
from vttbridge.model.entities import Character
from vttbridge.model.fields import CharacterId, Input
from vttbridge.model.wealth_check import passes, public_aid, roll_aid
from vttbridge.systems.stardrive.purse import Purse, purse_of
from vttbridge.systems.stardrive.rules import Rules
from vttbridge.systems.stardrive.sheet import Play

_BEYOND_THE_BROKE = 10

Helper = Annotated[CharacterId | None, Input("Helper", up_front=True)]


def enlist(turn: Play, payer: Character, helper_id: str | None) -> list[Character]:
    """The helper, if one is named, whose player must consent. Star*Drive, "Aid Another"."""
    if helper_id is None:
        return []
    if helper_id == payer.id:
        raise RefusedError("bad_request", "The helper must be someone else.")
    helper = turn.actor.find(Character, helper_id)
    turn.need_consent(helper)
    return [helper]


def too_broke(rules: Rules, wealth: int, dc: int) -> bool:
    """Whether the DC is out of reach for lack of any Wealth. d20 Modern, "Wealth Bonus of +0"."""
    return rules.broke_limits and wealth == 0 and dc >= _BEYOND_THE_BROKE


def need_time(turn: Play, character: Character, hours: int) -> None:
    if not turn.sheet(character).outfitting:
        need_hours(turn, character, hours)


def spend_time(turn: Play, character: Character, hours: int) -> None:
    """Our ruling: shopping takes no time for a character who is still outfitting."""
    if hours and not turn.sheet(character).outfitting:
        spend_hours(turn, character, hours)


class Attempt(Struct, frozen=True):
    """A check in the making. After a miss, the buyer must wait to try for these `goods` again."""

    purse: Purse
    goods: str
    dc: int
    take: int | None = None
    helpers: Sequence[Character] = ()

    def begin(self, turn: Play, hours: int, later_hours: int = 0) -> None:
        """Refuse the check if the rules do, or else spend its hours. Star*Drive, "Shopping Time".

        `later_hours` is time that would follow a success, such as the wait for a licence. The buyer
        must have it to spare, but it is not spent here.
        """
        buyer = self.purse.owner
        if self.purse.stick:
            if self.take == 20:
                turn.forbid("stick_takes_ten", "A cred stick always takes 10.", public=True)
            if self.helpers:
                turn.forbid(
                    "no_aid", "Nobody can help with a purchase made by cred stick.", public=True
                )
        if turn.rules.broke_limits and self.purse.bonus == 0:
            self._check_broke(turn)
            hours = max(hours, self.dc)
        for helper in self.helpers:
            cost = "If your own check passes, helping costs you 1 Wealth, even if this one fails."
            priced = any(order.price.dc == self.dc for order in turn.card.orders)
            turn.warn_helper(helper, cost if priced else f"The check is at DC {self.dc}. {cost}")
            if turn.sheet(helper).wealth == 0:
                turn.forbid(
                    "helper_broke", f"{helper.name} has no Wealth to help with.", public=True
                )
        # Our ruling: when Wealth alone meets the DC there is no check, so taking 20 adds no time.
        if self.take == 20 and self.dc > self.purse.bonus:
            hours *= 20
        check_retry(turn, buyer, self.goods)
        need_time(turn, buyer, hours + later_hours)
        spend_time(turn, buyer, hours)
        turn.card.modifier("Cred stick" if self.purse.stick else "Wealth", self.purse.bonus)

    def _check_broke(self, turn: Play) -> None:
        """d20 Modern, "Wealth Bonus of +0"."""
        if too_broke(turn.rules, self.purse.bonus, self.dc):
            turn.forbid("broke", "Wealth +0 buys only what is under DC 10.", public=True)
        if self.take and not self.purse.stick:
            turn.forbid("broke", "At Wealth +0, a character cannot take 10 or 20.", public=True)

    def succeeds(self, turn: Play, extra: int, label: str = "Wealth check") -> bool:
        """Roll, and conclude the card if it misses.

        Star*Drive, "Aid Another". Our ruling: a helper who passes pays, even if the buyer misses.
        """
        bonus, backers = self.purse.bonus + extra, roll_aid(turn, self.helpers)
        for backer in backers:
            purse_of(turn, backer).move(turn, -1)
        take = self.take or (10 if self.purse.stick else None)
        # The roll is skipped only if the bonuses that onlookers know of meet the DC. Skipping it
        # thanks to a hidden helper would show that there is one.
        certain = bonus + public_aid(backers) >= self.dc
        label = f"{label} against DC {self.dc}"
        if certain or passes(turn, label, bonus, self.dc, take, helpers=backers):
            clear_retry(turn, self.purse.owner, self.goods)
            return True
        self.miss(turn, "Can't afford it yet")
        return False

    def miss(self, turn: Play, outcome: str) -> None:
        """Bar another try for DC hours or, before play begins, until the GM allows one."""
        buyer = self.purse.owner
        bar_retry(turn, buyer, self.goods, None if turn.sheet(buyer).outfitting else self.dc)
        turn.card.conclude(outcome, success=False)
