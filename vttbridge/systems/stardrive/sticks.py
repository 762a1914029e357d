"""Making and redeeming anonymous cred sticks. Star*Drive, "Currency and Banking"."""

from typing import Annotated

from vttbridge.model.commands import Act
from vttbridge.model.entities import Item
from vttbridge.model.fields import Input, OwnCharacterId, TitleName
from vttbridge.model.hints import Hints
from vttbridge.model.inventory import check_disposable, check_room, put_item
from vttbridge.model.shopping import Secret
from vttbridge.model.wealth_check import approve_gain, with_cost, with_gain
from vttbridge.systems.stardrive.purse import purse_of, stick_of, swing
from vttbridge.systems.stardrive.rules import BANKING
from vttbridge.systems.stardrive.sheet import Play, Stick, StickId

_DC_OVER_BONUS = 11


class IssueStick(Act, frozen=True):
    """Have a bank put some of your Wealth on an anonymous cred stick."""

    hints = Hints("Get a cred stick", offered=BANKING)
    character: OwnCharacterId
    bonus: Annotated[int, Input("The stick's Wealth bonus", ge=0, le=1000)]
    name: TitleName = "Cred stick"
    secret: Secret = False

    def perform(self, turn: Play) -> None:
        """Our ruling: the buyer needs some Wealth, and the DC must be within reach of taking 20."""
        buyer = turn.own_character(self.character)
        turn.card.about(buyer, f"{buyer.name} buys a +{self.bonus} cred stick", secret=self.secret)
        check_room(turn, buyer.id)
        purse, dc = purse_of(turn, buyer), self.bonus + _DC_OVER_BONUS
        if purse.bonus == 0:
            turn.forbid("broke", f"{buyer.name} has no Wealth to put on a cred stick.", public=True)
        elif dc > purse.bonus + 20:
            most = purse.bonus + 20 - _DC_OVER_BONUS
            message = f"No bank gives {buyer.name} a stick of more than +{most}."
            turn.forbid("too_dear", message, public=True)
        loss = swing(turn.rules, dc, purse.bonus)
        turn.need_approval(
            f"Banks issue sticks to customers they know. This one costs {loss} Wealth."
        )
        if loss.most > purse.bonus:
            turn.need_approval(f"{buyer.name} has only {purse.bonus} Wealth to lose.")
        turn.card.note(f"It costs what a purchase of DC {dc} does.")
        paid = purse.pay(turn, dc)
        turn.card.created = item_id = turn.new_id()
        put_item(
            turn,
            Item(
                item_id,
                buyer.id,
                self.name,
                detail=Stick(),
                paid=paid,
                balance=self.bonus,
                secret=self.secret,
            ),
        )
        turn.card.conclude(with_cost("Issued", paid), success=True)


class DepositStick(Act, frozen=True):
    """Pay a cred stick back into your own account, which uses it up."""

    hints = Hints("Deposit")
    character: OwnCharacterId
    stick: StickId

    def perform(self, turn: Play) -> None:
        owner = turn.own_character(self.character)
        stick = stick_of(turn, owner, self.stick)
        purse, value = purse_of(turn, owner), stick.balance or 0
        turn.card.about(owner, f"{owner.name} deposits a +{value} cred stick")
        check_disposable(turn, stick)
        gain = swing(turn.rules, value, purse.bonus)
        if value and not gain:
            message = f"At Wealth +{purse.bonus} it would return nothing. Spend it instead."
            turn.forbid("no_gain", message, public=True)
        approve_gain(turn, stick, gain)
        turn.draft.remove(stick)
        turn.card.conclude(with_gain("Deposited", purse.receive(turn, value)), success=True)
