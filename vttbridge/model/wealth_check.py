"""What games descended from d20 Modern share: the Wealth check, aid, and Wealth loss by price."""

from collections.abc import Sequence
from functools import reduce
from typing import Annotated, Any, Literal

from msgspec import Struct

from vttbridge.model.audience import EVERYONE, Audience, narrowed
from vttbridge.model.draft import onlookers
from vttbridge.model.entities import PARTY, Character, Item
from vttbridge.model.fields import Input
from vttbridge.model.inventory import named
from vttbridge.model.masking import Mask
from vttbridge.model.shopping import Order
from vttbridge.model.turn import AnyTurn

AID_TARGET = 10
AID_BONUS = 2

Take = Annotated[
    Literal[10, 20] | None,
    Input(
        "Take 10 or 20",
        "Use that number instead of rolling. 20 takes twenty times as long.",
        up_front=True,
        blank="No, roll the die",
    ),
]
Adjustment = Annotated[
    int, Input("Adjust the sale value", "For damage or demand. The GM must agree.", ge=-50, le=50)
]


class GapRow(Struct, frozen=True):
    """How far Wealth moves when a price is at least `gap` above it."""

    gap: Annotated[int, Input("Above Wealth by at least", ge=0, le=200)]
    dice: Annotated[int, Input("Number of d6", ge=0, le=4, purpose="dice")] = 0
    points: Annotated[int, Input("Points", ge=0, le=50)] = 0


Gaps = Annotated[
    tuple[GapRow, ...],
    Input("Wealth lost and gained", min_length=1, max_length=12, sorted_by="gap"),
]


class Swing(Struct, frozen=True):
    """A loss or gain of Wealth that is not rolled yet. It is false if it must be zero."""

    dice: int = 0
    points: int = 0

    def __bool__(self) -> bool:
        return bool(self.dice or self.points)

    def __str__(self) -> str:
        return with_bonus(f"{self.dice}d6", self.points) if self.dice else str(self.points)

    @property
    def most(self) -> int:
        return 6 * self.dice + self.points

    def roll(
        self, turn: AnyTurn, label: str, who: Character | None = None, audience: Audience = None
    ) -> int:
        if not self.dice:
            return self.points
        return turn.judge(label, str(self), lambda _, total: total, who, audience=audience)


def with_bonus(dice: str, bonus: int) -> str:
    return f"{dice}{bonus:+}" if bonus else dice


def swing_for(rows: Sequence[GapRow], gap: int, extra: int) -> Swing:
    """The last row that the gap reaches, plus `extra` points."""
    for row in reversed(rows):
        if gap >= row.gap:
            return Swing(row.dice, row.points + extra)
    return Swing(0, extra)


def passes(
    turn: AnyTurn,
    label: str,
    bonus: int,
    target: int,
    take: int | None = None,
    who: Character | None = None,
    helpers: Sequence[Character] = (),
) -> bool:
    """Whether d20 + `bonus` + aid meets the target. A natural 1 or 20 has no special effect."""
    aided = bonus + AID_BONUS * len(helpers)
    if take:
        return turn.card.modifier(f"Take {take}", take, who) + aided >= target
    mask = None
    if (public := bonus + public_aid(helpers)) != aided:
        mask = Mask(label, with_bonus("1d20", public), reduce(narrowed, map(onlookers, helpers)))
    formula = with_bonus("1d20", aided)
    return turn.check(label, formula, lambda total: total >= target, who, mask=mask)


def skill_passes(turn: AnyTurn, label: str, skill: int, target: int) -> bool:
    """A check with a figure from the sheet of the card's character. Onlookers see the bare die."""
    mask = Mask(label, "1d20", turn.card.audience_for(None, private=True))
    return turn.check(label, with_bonus("1d20", skill), lambda total: total >= target, mask=mask)


def public_aid(helpers: Sequence[Character]) -> int:
    """What is added by the helpers that everyone can see."""
    return AID_BONUS * sum(onlookers(helper) is EVERYONE for helper in helpers)


def roll_aid(turn: AnyTurn, helpers: Sequence[Character]) -> list[Character]:
    """The helpers whose own Wealth checks pass. Each is worth `AID_BONUS` to the buyer."""
    passed = []
    for helper in helpers:
        label = f"{helper.name} helps: Wealth check against {AID_TARGET}"
        if passes(turn, label, turn.sheet(helper).wealth, AID_TARGET, who=helper):
            turn.card.modifier(f"Help from {helper.name}", AID_BONUS, helper)
            passed.append(helper)
    return passed


def approve_gain(turn: AnyTurn, item: Item[Any, Any], gain: Swing) -> None:
    """Buying and reselling can turn a profit for ever, so the GM sees both sides of the deal.

    Leave the GM's own modifiers out of `gain`.
    """
    if gain:
        cost = "was not bought at this table" if item.paid is None else f"cost {item.paid} Wealth"
        turn.need_approval(f"{named(item)} {cost}, and would return {gain} Wealth.", gain=gain.most)


def approve_free_goods(turn: AnyTurn, order: Order[Any], loss: Swing) -> None:
    """For a buyer with no Wealth left to lose, who could otherwise equip the party for nothing."""
    if loss and order.holder == PARTY:
        turn.need_approval("The buyer has no Wealth to lose, so the party would get this free.")


def with_cost(outcome: str, paid: int) -> str:
    return f"{outcome} for {paid} Wealth" if paid else f"{outcome} at no loss"


def with_gain(outcome: str, gained: int) -> str:
    return f"{outcome} for +{gained} Wealth" if gained else f"{outcome} for no gain"
