"""One Wealth check to pay for something: goods, a licence, or a loan's payment."""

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

Helper = Annotated[CharacterId | None, Input("Helper")]


def enlist(turn: Play, payer: Character, helper_id: str | None) -> list[Character]:
    """The helper, if one is named, who must consent."""
    if helper_id is None:
        return []
    if helper_id == payer.id:
        raise RefusedError("bad_request", "The helper must be someone else.")
    helper = turn.actor.find(Character, helper_id)
    turn.need_consent(helper)
    return [helper]


def too_broke(rules: Rules, wealth: int, dc: int) -> bool:
    return rules.broke_limits and wealth == 0 and dc >= _BEYOND_THE_BROKE


def need_time(turn: Play, character: Character, hours: int) -> None:
    if not turn.sheet(character).outfitting:
        need_hours(turn, character, hours)


def spend_time(turn: Play, character: Character, hours: int) -> None:
    """The clock does not run for a character who is still outfitting."""
    if hours and not turn.sheet(character).outfitting:
        spend_hours(turn, character, hours)


class Attempt(Struct, frozen=True):
    """`goods` is what a miss bars for a while."""

    purse: Purse
    goods: str
    dc: int
    take: int | None = None
    helpers: Sequence[Character] = ()

    def begin(self, turn: Play, hours: int, later_hours: int = 0) -> None:
        """Make every refusal, then spend the time. `later_hours` may follow a success."""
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
            if turn.sheet(helper).wealth == 0:
                turn.forbid(
                    "helper_broke", f"{helper.name} has no Wealth to help with.", public=True
                )
        # What Wealth covers by itself needs no check, so there is none to take 20 on.
        if self.take == 20 and self.dc > self.purse.bonus:
            hours *= 20
        check_retry(turn, buyer, self.goods)
        need_time(turn, buyer, hours + later_hours)
        spend_time(turn, buyer, hours)
        turn.card.modifier("Cred stick" if self.purse.stick else "Wealth", self.purse.bonus)

    def _check_broke(self, turn: Play) -> None:
        if too_broke(turn.rules, self.purse.bonus, self.dc):
            turn.forbid("broke", "Wealth +0 buys only what is under DC 10.", public=True)
        if self.take and not self.purse.stick:
            turn.forbid("broke", "At Wealth +0, a character cannot take 10 or 20.", public=True)

    def succeeds(self, turn: Play, extra: int, label: str = "Wealth check") -> bool:
        """Roll, and conclude the card if it misses."""
        bonus, backers = self.purse.bonus + extra, roll_aid(turn, self.helpers)
        for backer in backers:
            purse_of(turn, backer).move(turn, -1)
        take = self.take or (10 if self.purse.stick else None)
        # A hidden helper spares no roll, since a missing die would give them away.
        certain = bonus + public_aid(backers) >= self.dc
        label = f"{label} against DC {self.dc}"
        if certain or passes(turn, label, bonus, self.dc, take, helpers=backers):
            clear_retry(turn, self.purse.owner, self.goods)
            return True
        self.miss(turn, "Too dear for now")
        return False

    def miss(self, turn: Play, outcome: str) -> None:
        buyer = self.purse.owner
        bar_retry(turn, buyer, self.goods, None if turn.sheet(buyer).outfitting else self.dc)
        turn.card.conclude(outcome, success=False)
