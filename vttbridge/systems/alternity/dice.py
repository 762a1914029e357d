"""The skill check: a control die, a situation die, and degrees of success.

This is Alternity's core mechanic, which the variant's text assumes. Adding a d20 for each step
above +7 is our ruling.
"""

from enum import IntEnum
from fractions import Fraction
from functools import lru_cache, partial

from vttbridge.dice.odds import joint
from vttbridge.model.masking import Mask
from vttbridge.systems.alternity.structs import AlternityTurn

_SITUATION_SIDES = (4, 6, 8, 12, 20)
# At this step even the lowest total is above every score, so more dice would change nothing.
_HOPELESS_STEP = 34


class Degree(IntEnum):
    CRITICAL_FAILURE = 0
    MARGINAL = 1
    ORDINARY = 2
    GOOD = 3
    AMAZING = 4

    @property
    def text(self) -> str:
        return self.name.replace("_", " ").title()


def formula(step: int) -> str:
    if step > 5:
        return f"1d20+{min(step, _HOPELESS_STEP) - 4}d20"
    if step == 0:
        return "1d20"
    return f"1d20{'+' if step > 0 else '-'}1d{_SITUATION_SIDES[min(abs(step), 5) - 1]}"


def degree(score: int, step: int, control: int, total: int) -> Degree:
    if control == 20:
        return Degree.CRITICAL_FAILURE
    if total <= score // 4:
        return Degree.AMAZING
    if total <= score // 2:
        return Degree.GOOD
    if total <= score or (control == 1 and step < 5):
        return Degree.ORDINARY
    return Degree.MARGINAL


@lru_cache(maxsize=1024)
def chance(score: int, step: int) -> Fraction:
    """The chance of an Ordinary success or better."""
    throws = joint(formula(step)).items()
    passes = (p for throw, p in throws if degree(score, step, *throw) >= Degree.ORDINARY)
    return sum(passes, Fraction())


def skill_check(
    turn: AlternityTurn, name: str, score: int, step: int, public_label: str = "Control die"
) -> Degree:
    """Roll a check. Onlookers see only the control die.

    The size of the situation die would tell them of secret sales and purchases.
    """
    mask = Mask(public_label, "1d20", turn.card.audience_for(None, private=True), hides_dice=True)
    steps = f"{step:+} step{'s' * (abs(step) != 1)}" if step else "0 steps"
    label = f"{name} check at {steps}, against {score}/{score // 2}/{score // 4}"
    return turn.judge(label, formula(step), partial(degree, score, step), mask=mask)
