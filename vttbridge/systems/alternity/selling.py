"""Sales, whose proceeds add to the next acquisition check. Alternity, "Selling Items".

Our ruling: every miss that is not a Critical Failure counts as Marginal.
"""

from typing import Annotated

from msgspec.structs import replace

from vttbridge.model.answers import RefusedError
from vttbridge.model.commands import Act
from vttbridge.model.downtime import bar_retry, check_retry, clear_retry
from vttbridge.model.fields import Input, ItemId, OwnCharacterId
from vttbridge.model.inventory import check_disposable, item_of
from vttbridge.systems.alternity import skills
from vttbridge.systems.alternity.dice import Degree, skill_check
from vttbridge.systems.alternity.means import cost_of
from vttbridge.systems.alternity.rules import MAX_COST
from vttbridge.systems.alternity.structs import SKILL, AlternityTurn, Price, SellingSkill


def _suited(price: Price) -> list[str]:
    """Our ruling: Bargain suits every sale, and requisitioned goods are sold as shop goods."""
    market = "shop" if price.market == "requisition" else price.market
    return skills.suited([replace(price, market=market, fixed_price=False)])


class Sell(Act, frozen=True):
    """Sell an item to raise your means for the next acquisition check."""

    character: OwnCharacterId
    item: ItemId
    skill: Annotated[
        SellingSkill | None, SKILL, Input(description="By default, your best that suits.")
    ] = None
    secret: Annotated[bool, Input("Keep it secret", purpose="secrecy")] = False

    def perform(self, turn: AlternityTurn) -> None:
        seller = turn.own_character(self.character)
        item = item_of(turn, seller, self.item)
        turn.card.about(seller, f"{seller.name} tries to sell {item.name}", secret=self.secret)
        turn.card.success_title = f"{seller.name} sells {item.name}"
        if item.price is None:
            raise RefusedError("no_price", f"The GM must give {item.name} a cost first.")
        check_disposable(turn, item)
        search = f"a buyer for {item.name}"
        check_retry(turn, seller, search)
        cost = cost_of(item.price, turn.rules)
        appreciates = item.price.appreciates
        offers = {
            Degree[row.result.upper()]: cost
            * (row.appreciating if appreciates else row.usual)
            // 100
            for row in turn.rules.sales
        }
        least, most = min(offers.values()), max(offers.values())
        terms = f"{item.name} costs {cost:,} and would fetch {least:,} to {most:,}."
        turn.card.note(terms)
        turn.need_approval(terms)
        if item.price.trivial:
            # Trivial goods are free to buy, so reselling them could raise means without limit.
            turn.ask_gm("Trivial goods need no check to buy.")
        step = turn.ruled()
        training = skills.choose(turn, seller, self.skill, _suited(item.price), step)

        degree = skill_check(turn, training.name, training.score, step + training.step)
        if degree == Degree.CRITICAL_FAILURE:
            bar_retry(turn, seller, search, None)
            turn.card.conclude("Critical Failure: no buyer", success=False)
            return
        clear_retry(turn, seller, search)
        turn.draft.remove(item)
        sheet = turn.sheet(seller)
        proceeds = min(sheet.proceeds + offers[degree], MAX_COST)
        turn.set_sheet(seller, replace(sheet, proceeds=proceeds))
        outcome = f"Sold for {offers[degree]:,} ({degree.text})"
        turn.card.conclude(outcome, success=True, public="Sold")
