"""The d20 test. The game's Wealth rules assume one without stating it, so this is our own."""

from functools import partial
from typing import NamedTuple

from vttbridge.model.audience import Audience
from vttbridge.model.entities import Character
from vttbridge.model.masking import Mask
from vttbridge.systems.virgin_expanse.rules import Grade, modifier_for
from vttbridge.systems.virgin_expanse.structs import ExpanseTurn


class Reading(NamedTuple):
    grade: Grade
    short: int = 0

    @property
    def passed(self) -> bool:
        return self.grade in ("critical", "success")


def read(target: int, face: int) -> Reading:
    if target >= 20:
        return Reading("critical" if face + target - 20 >= 20 else "success")
    if face == 20:
        return Reading("fumble")
    if face > target:
        return Reading("failure", face - target)
    return Reading("critical" if face == target else "success")


def _grade(target: int, face: int) -> Grade:
    return read(target, face).grade


def credit_dice(turn: ExpanseTurn) -> None:
    turn.card.note("Rolling a d20 under the score is vttbridge's own default.", mark="ours")


def commerce_roll(turn: ExpanseTurn, commerce: int) -> int:
    """The modifier that Commerce earns for one test. The Virgin Expanse, "Acquisition Rules"."""
    mask = Mask("Commerce roll", "1d20", turn.card.audience_for(None, private=True))
    label = f"Commerce roll against {commerce}"
    grade = turn.check(label, "1d20", partial(_grade, commerce), mask=mask)
    bonus = modifier_for(turn.rules.commerce, grade)
    return turn.card.modifier(f"Commerce {grade}", bonus, private=True)


def wealth_test(
    turn: ExpanseTurn, who: Character, label: str, target: int, audience: Audience = None
) -> Reading:
    """Roll a test. Onlookers are not told the target, which would show secret deals' penalties."""
    mask = Mask(label, "1d20", turn.card.audience_for(who, private=True))
    label = f"{label} against {target}"
    return turn.judge(
        label, "1d20", lambda face, _: read(target, face), who, audience=audience, mask=mask
    )
