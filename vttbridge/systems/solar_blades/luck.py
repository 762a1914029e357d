"""The Luck Roll that may save half of a lost stake. Solar Blades, "Spending Credit Points".

The text does not say how to make the roll, so a d6 under Luck is our own.
"""

from typing import Annotated, ClassVar

from msgspec.structs import replace

from vttbridge.model.commands import Act, Command
from vttbridge.model.entities import Character, Pending, Prompt
from vttbridge.model.fields import Input, PendingId, Role
from vttbridge.systems.solar_blades.structs import LostStake, SolarTurn, points_text, recovered

_PROMPTS = (
    Prompt("Try your Luck", {"type": "roll_luck"}),
    Prompt("Let them go", {"type": "decline_luck"}),
    Prompt("Lucky at the table", {"type": "enter_luck", "lucky": True}, gm_only=True),
    Prompt("Unlucky at the table", {"type": "enter_luck", "lucky": False}, gm_only=True),
)


def offer(turn: SolarTurn, buyer: Character, stake: int, *, secret: bool) -> None:
    if half := stake // 2:
        title = f"{buyer.name} may try a Luck Roll"
        text = f"It would save {half:,} of the {points_text(stake)} lost. Buying again forfeits it."
        turn.offer_choice(buyer, title, text, LostStake(half, secret), _PROMPTS)


def pass_up(turn: SolarTurn, buyer: Character) -> None:
    """Our ruling: a new purchase forfeits an untried Luck Roll, unless both are on one list."""
    for pending in turn.choices(buyer):
        if isinstance(pending.choice, LostStake) and pending.id in turn.draft.state.all(Pending):
            turn.draft.remove(pending)
            turn.card.note("This forfeits the earlier Luck Roll.", private=True)


def _take(turn: SolarTurn, pending: str) -> tuple[Character, LostStake]:
    character, stake = turn.take_choice(pending, LostStake)
    turn.card.about(character, f"{character.name}'s Luck", secret=stake.secret)
    return character, stake


def _settle(turn: SolarTurn, character: Character, stake: LostStake, *, lucky: bool) -> None:
    if lucky:
        turn.set_sheet(character, turn.system.awarded(turn.sheet(character), stake.half))
    outcome = f"Lucky: {points_text(stake.half)} saved" if lucky else "Unlucky: nothing saved"
    turn.card.conclude(outcome, success=lucky)


class RollLuck(Act, frozen=True):
    """Try your Luck to keep half of a lost stake."""

    pending: PendingId

    def perform(self, turn: SolarTurn) -> None:
        character, stake = _take(turn, self.pending)
        sheet, modifier = turn.sheet(character), turn.ruled()
        turn.card.note("This Luck Roll is vttbridge's own, not the book's.", mark="ours")
        lucky = turn.check(
            f"Luck Roll against {sheet.luck}",
            f"1d6{modifier:+}" if modifier else "1d6",
            lambda total: total <= sheet.luck,
        )
        if lucky and sheet.luck:
            base = recovered(sheet.luck, sheet.base_luck)
            turn.set_sheet(character, replace(sheet, luck=sheet.luck - 1, base_luck=base))
        _settle(turn, character, stake, lucky=lucky)


class EnterLuck(Command, frozen=True):
    """Record how a Luck Roll made at the table came out."""

    pending: PendingId
    lucky: Annotated[bool, Input("It succeeded")]

    def perform(self, turn: SolarTurn) -> None:
        character, stake = _take(turn, self.pending)
        turn.card.note("Rolled at the table and entered by the GM.", mark="ruling")
        _settle(turn, character, stake, lucky=self.lucky)


class DeclineLuck(Command, frozen=True):
    """Let a lost stake go without a Luck Roll."""

    role: ClassVar[Role] = "player"
    pending: PendingId

    def perform(self, turn: SolarTurn) -> None:
        _take(turn, self.pending)
        turn.card.conclude("Left untried")
