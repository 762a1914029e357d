"""Star*Drive behind the interface that every system shares."""

import sys
from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar

from msgspec.structs import replace

from vttbridge.model.answers import RefusedError
from vttbridge.model.downtime import forget_lifted_bars
from vttbridge.model.entities import Character, Due
from vttbridge.model.example import Example
from vttbridge.model.house_rules import band_of
from vttbridge.model.shopping import Order
from vttbridge.model.system import System
from vttbridge.systems.stardrive import (
    borrowing,
    buying,
    careers,
    debts,
    money,
    proceeds,
    selling,
    sticks,
)
from vttbridge.systems.stardrive.purse import purse_of, swing
from vttbridge.systems.stardrive.rules import Rules
from vttbridge.systems.stardrive.sheet import (
    MAX_DC,
    Holding,
    Licence,
    Loan,
    Options,
    Play,
    Possession,
    Price,
    Sheet,
    Stick,
)

_STARTER_SHOP = (
    ("Ration pack", Price(3, common=True)),
    ("Hand lamp", Price(4, common=True)),
    ("Work coveralls", Price(6, common=True)),
    ("Utility knife", Price(7, common=True)),
    ("Night in a dockside hostel", Price(7, common=True)),
    ("Wrist communicator", Price(9, common=True)),
    ("Field medical kit", Price(10, common=True)),
    ("Breathing mask", Price(11, common=True)),
    ("Engineer's tool roll", Price(12)),
    ("Rifle", Price(13)),
    ("Survey scanner", Price(15)),
    ("Laser sidearm", Price(16, restriction="licensed")),
    ("Vacuum suit", Price(17)),
    ("Steerage passage to the next system", Price(18)),
    ("Boarding armour", Price(20, restriction="military")),
    ("Crate of machine parts", Price(21, commodity=True)),
    ("Used hover truck", Price(27)),
    ("Small freighter", Price(44)),
)


class StarDrive(System[Sheet, Price, Options, Rules, Holding, None]):
    id: ClassVar[str] = "stardrive"
    name: ClassVar[str] = "Star*Drive d20"
    blurb: ClassVar[str] = "d20 + Wealth against a purchase DC, with cred sticks, loans and trade."

    sheet = Sheet
    price = Price
    options = Options
    rules = Rules
    detail = Holding

    scores: ClassVar[Mapping[str, str]] = {"wealth": "Wealth"}
    shift_unit = "+1 DC"
    natural_20 = "critical"
    natural_1 = "fumble"
    example = Example(
        {"wealth": 9},
        {"dc": 13},
        rules={"on_hand": True},
        holdings=(
            {"detail": {"type": "stick"}, "balance": 5},
            {"detail": {"type": "loan", "principal": 9000, "years": 5}},
        ),
    )
    refusals: ClassVar[Mapping[str, str]] = {
        "already_held": "The character has that licence",
        "bad_collateral": "The item cannot be pledged",
        "broke": "Wealth +0 does not allow it",
        "helper_broke": "The helper has no Wealth",
        "no_aid": "Nobody can help a cred stick",
        "no_gain": "The cred stick would return nothing",
        "no_licence": "The goods need a licence",
        "no_price": "The item has no purchase DC",
        "no_profit": "The contract pays too little to count",
        "nobody": "Nobody is below that level",
        "not_eligible": "No bank lends to this character",
        "not_for_sale": "Only goods can be sold",
        "not_in_rules": "The house rules leave this out",
        "outfitting": "Not until play has begun",
        "personal": "A licence cannot change hands",
        "stick_takes_ten": "A cred stick cannot take 20",
        "stolen": "Lawful dealers refuse stolen goods",
        "too_dear": "The DC is above what the rule allows",
    }
    max_helpers = 1
    buys_several = sells_lots = True
    loan = "loan"
    commands = (
        selling.Sell,
        buying.BuyLicence,
        money.BuyComposite,
        money.Convert,
        sticks.IssueStick,
        sticks.DepositStick,
        borrowing.TakeLoan,
        debts.PayLoan,
        selling.SellService,
        selling.SettleContract,
        buying.OnHand,
        careers.RollCharacter,
        careers.BeginPlay,
        careers.LevelUp,
        debts.DeclareDefault,
        proceeds.AwardCash,
    )

    def buy(self, turn: Play, order: Order[Price], options: Options) -> None:
        buying.buy(turn, order, options)

    def condition(self, sheet: Sheet, rules: Rules) -> str:
        """Star*Drive, "Your Wealth Bonus". It lists +30 twice, and we call that Rich."""
        return band_of(rules.positions, sheet.wealth)

    def price_text(self, price: Price) -> str:
        text = f"DC {price.dc}"
        if price.restriction != "none":
            text += f", {price.restriction}"
        return f"{text}, commodity" if price.commodity else text

    def shifted(self, price: Price, steps: int) -> Price:
        return replace(price, dc=max(0, min(MAX_DC, price.dc + steps)))

    def starter_shop(self) -> Sequence[tuple[str, Price]]:
        return _STARTER_SHOP

    def item_summary(self, item: Possession) -> str:
        if isinstance(item.detail, Stick):
            if item.balance is None:
                raise RefusedError("bad_request", "A cred stick needs a balance: its Wealth bonus.")
            return f"Anonymous cred stick, Wealth +{item.balance}"
        if item.balance is not None:
            raise RefusedError("bad_request", "Only a cred stick has a balance.")
        if isinstance(item.detail, Licence):
            return f"For buying and selling goods marked “{item.detail.rating}”"
        if isinstance(item.detail, Loan):
            return debts.loan_summary(item.detail)
        return super().item_summary(item)

    def is_debt(self, item: Possession) -> bool:
        return isinstance(item.detail, Loan)

    def item_due(self, item: Possession, rules: Rules, hour: int) -> Due | None:
        return debts.loan_due(item.detail, rules, hour) if isinstance(item.detail, Loan) else None

    def is_goods(self, item: Possession) -> bool:
        return item.detail is None

    def shopping_order(
        self, turn: Play, buyer: Character, options: Options
    ) -> Callable[[Price], int]:
        """Star*Drive, "Need a Lot of Stuff?": what costs no Wealth first, and then the dearest."""
        bonus = purse_of(turn, buyer, options.stick).bonus

        def rank(price: Price) -> int:
            dc = buying.terms(turn.rules, price, options)[0]
            return -dc if swing(turn.rules, dc, bonus) else -sys.maxsize

        return rank

    def sell_lot(
        self,
        turn: Play,
        seller: Character,
        items: Sequence[Possession],
        sharers: Sequence[Character],
    ) -> None:
        proceeds.sell_lot(turn, seller, items, sharers)

    def check_parting(self, turn: Play, item: Possession) -> None:
        debts.check_unpledged(turn, item)

    def transferred(self, turn: Play, item: Possession, to: Character | None) -> None:
        """Our ruling: licences stay put, and a loan moves only if the GM and its debtor agree."""
        if isinstance(item.detail, Licence):
            turn.forbid(
                "personal", "A licence is good only for whoever it was granted to.", public=True
            )
        elif isinstance(item.detail, Loan):
            turn.ask_gm("The bank must agree to a new debtor.")
            if to:
                turn.need_consent(to)
                turn.warn_helper(to, f"{to.name} would take on the debt: {item.summary}.")

    def clock_advanced(self, turn: Play, since: int) -> None:
        if turn.clock.hour > since:
            careers.end_outfitting(turn)
            careers.date_outfitting_bars(turn, since)
            debts.bring_payments_due(turn, since)
            forget_lifted_bars(turn)
