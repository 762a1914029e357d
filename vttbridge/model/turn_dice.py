"""One command's rolls: drawing them, or taking the GM's faces, and putting them on the card."""

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from math import lcm
from typing import ClassVar, Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from vttbridge import dice
from vttbridge.dice.odds import joint
from vttbridge.model.answers import RefusedError
from vttbridge.model.audience import EVERYONE, Audience, narrowed
from vttbridge.model.card import Card
from vttbridge.model.context import Reader, Roller
from vttbridge.model.events import Rolled
from vttbridge.model.masking import Mask

H = TypeVar("H", bound=Hashable)


@lru_cache(maxsize=128)
def _throws(formula: str) -> list[tuple[int, int, int]]:
    """Each first face and total with its weight. Whole numbers add far faster than fractions."""
    chances = joint(formula)
    common = lcm(*{chance.denominator for chance in chances.values()})
    return [(face, total, int(chance * common)) for (face, total), chance in chances.items()]


class SumReader(Struct, Generic[H]):
    """Reads a roll by the face of its first die and its total."""

    cost: ClassVar[int] = 0
    _formula: str
    _read: Callable[[int, int], H]

    def read(self, roll: dice.Roll) -> H:
        return self._read(roll.dice[0].face if roll.dice else 0, int(roll.total))

    def ways(self) -> list[tuple[H, int]]:
        return [(self._read(face, total), ways) for face, total, ways in _throws(self._formula)]


class TurnDice(Struct, eq=False):
    """`nonce` seeds the public dice. The GM's `faces` are used up before any die is drawn."""

    _roller: Roller
    _card: Card
    _nonce: str
    _faces: Sequence[int]
    drawn: bool = False
    """Whether the server has rolled, after which the command can no longer be refused."""
    _faces_used: int = 0
    _sees_later_dice: Audience = EVERYONE

    def roll(
        self,
        label: str,
        formula: str,
        reader: Reader[H],
        audience: Audience,
        mask: Mask | None,
    ) -> H:
        entered = self._faces_used < len(self._faces)
        secret = not entered and (audience is not None or self._card.audience is not None)
        record = Rolled(formula, None, [], label, entered, secret, audience=audience)
        roll: dice.Roll | None
        try:
            if entered:
                roll = dice.roll(formula, self._entered_face)
                reading = reader.read(roll)
            else:
                self.drawn = True
                reading, roll = self._roller.roll(formula, None if secret else self._nonce, reader)
        except dice.VoidRollError as void:
            self._card.rolls.append(replace(record, dice=void.dice))
            raise RefusedError("bad_formula", str(void)) from None
        if roll:
            record.formula, record.total, record.dice = roll.formula, roll.total, roll.dice
            self._card.rolls.append(self._masked(record, roll, mask))
        return reading

    def continue_from(self, *, drawn: bool) -> None:
        self.drawn = drawn

    def check_faces_used(self) -> None:
        if self._faces_used < len(self._faces):
            raise RefusedError("bad_ruling", f"Only {self._faces_used} of those dice are needed.")

    def _masked(self, record: Rolled, roll: dice.Roll, mask: Mask | None) -> Rolled:
        from_chain = not (record.secret or record.entered)
        if from_chain:
            record.audience = self._sees_later_dice
        if mask:
            record.public = mask.over(roll, record.audience)
            record.audience = narrowed(record.audience, mask.insiders)
            if mask.hides_dice and from_chain:
                self._sees_later_dice = record.audience
        return record

    def _entered_face(self, sides: int) -> int:
        if self._faces_used == len(self._faces):
            raise RefusedError("bad_ruling", f"That roll needs the face of one more d{sides}.")
        face = self._faces[self._faces_used]
        if face > sides:
            raise RefusedError("bad_ruling", f"A d{sides} cannot show {face}.")
        self._faces_used += 1
        return face
