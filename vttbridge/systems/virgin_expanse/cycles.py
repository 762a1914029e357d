"""The start of a new cycle, which settles open choices and clears the running penalties.

The Virgin Expanse, "Acquisition Rules", ends strain with the cycle. The rest is our ruling.
"""

from typing import Annotated, ClassVar

from msgspec.structs import replace

from vttbridge.model.answers import RefusedError
from vttbridge.model.audience import EVERYONE
from vttbridge.model.commands import Act
from vttbridge.model.entities import Character
from vttbridge.model.fields import Input, Role
from vttbridge.model.hints import Hints
from vttbridge.systems.virgin_expanse.rescues import lose_wealth
from vttbridge.systems.virgin_expanse.structs import (
    LOGISTICS,
    ExpanseTurn,
    Mishap,
    MissedUpkeep,
    Sheet,
)
from vttbridge.systems.virgin_expanse.upkeep import lapse


def _settle_choices(turn: ExpanseTurn) -> None:
    for pending in turn.choices():
        turn.draft.remove(pending)
        if isinstance(pending.choice, MissedUpkeep):
            lapse(turn, pending.choice.item)
        elif isinstance(pending.choice, Mishap):
            character = turn.draft.stored(Character, pending.character or "")
            lose_wealth(turn, character, 1)
            text = f"A mishap costs {character.name} 1 Wealth."
            turn.card.private_note(text, turn.draft.audience_of(pending))


def take_back(sheet: Sheet, before: Sheet, after: Sheet) -> Sheet:
    """Lift the penalties that a refunded Acquisition added, if they still apply.

    In the next cycle only strain taken after upkeep is left, and after that nothing is.
    """
    carried = after.next_strain - before.next_strain
    if sheet.cycle == after.cycle + 1:
        return replace(sheet, strain=max(0, sheet.strain - carried))
    if sheet.cycle != after.cycle:
        return sheet
    return replace(
        sheet,
        acquisitions=max(0, sheet.acquisitions - (after.acquisitions - before.acquisitions)),
        strain=max(0, sheet.strain - (after.strain - before.strain)),
        next_strain=max(0, sheet.next_strain - carried),
    )


class NewCycle(Act, frozen=True):
    """Start a new cycle: penalties clear, and open mishaps and failed upkeep take effect."""

    hints = Hints("Start a new cycle", hidden=("ruling",), warning="If the cycle starts now:")
    role: ClassVar[Role] = "gm"
    skip_upkeep: Annotated[bool, Input("Go on without this cycle's upkeep")] = False

    def perform(self, turn: ExpanseTurn) -> None:
        clock = turn.clock
        if clock.phase != LOGISTICS and not self.skip_upkeep:
            raise RefusedError(
                "wrong_phase", "Run this cycle's upkeep first, or choose to skip it."
            )
        # A table starts in cycle 1, and the clock counts those that have ended.
        turn.card.show(f"Cycle {clock.period + 2} begins", EVERYONE)
        _settle_choices(turn)
        for character in turn.draft.all(Character):
            old = turn.sheet(character)
            discreet = old.discreet and old.next_strain > 0
            fresh = Sheet(old.wealth, old.commerce, strain=old.next_strain, discreet=discreet)
            turn.set_sheet(character, replace(fresh, cycle=clock.period + 1))
        turn.draft.put(replace(clock, period=clock.period + 1, phase=""))
        turn.card.conclude("Purchasing reopens")
