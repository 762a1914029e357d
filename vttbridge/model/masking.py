"""Rolls that are made in public but depend on a secret."""

from msgspec import Struct

from vttbridge import dice
from vttbridge.model.audience import Audience
from vttbridge.model.events import PublicRoll


class Mask(Struct, frozen=True):
    """What everyone but the `insiders` is shown of a roll. It must not depend on the secret.

    `formula` has the roll's dice in order, and only public numbers. With `hides_dice` it has
    only the first of them, and onlookers then get no later roll of the card: they check dice
    in the order drawn, and no longer know how many were.
    """

    label: str
    formula: str
    insiders: Audience
    hides_dice: bool = False

    def over(self, roll: dice.Roll, onlookers: Audience) -> PublicRoll:
        faces = (die.face + 2 * (die.sides == "F") for die in roll.dice)
        shown = dice.roll(self.formula, lambda _: next(faces))
        return PublicRoll(shown.formula, shown.total, shown.dice, self.label, audience=onlookers)
