"""The table's settings and its clock."""

from typing import Annotated, Generic

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from vttbridge.model.audience import EVERYONE
from vttbridge.model.commands import Command
from vttbridge.model.downtime import DAY, hours_text
from vttbridge.model.entities import Character, Dossier
from vttbridge.model.fields import Input, Name, RulesT
from vttbridge.model.hints import Hints
from vttbridge.model.inventory import put_item
from vttbridge.model.system import TableTurn
from vttbridge.model.turn import AnyTurn
from vttbridge.table.commands.edits import EXPECTED, differences, edited

Trusting = Annotated[
    bool,
    Input(
        "Trust the players",
        "Sales, transfers and loans go ahead without the GM. Figures that a player types wait.",
    ),
]
_CENTURY = 100 * 360 * DAY


def reword_conditions(turn: AnyTurn) -> None:
    """A character's condition, such as "Poor", follows the house rules, as does what is due."""
    for character in turn.draft.all(Character):
        turn.set_sheet(character, turn.sheet(character))
    for item in turn.draft.holdings():
        if item.due:
            put_item(turn, item)


class ExpectedSettings(Struct, Generic[RulesT], frozen=True):
    rules: RulesT | UnsetType = UNSET


class Configure(Command, Generic[RulesT], frozen=True):
    """Change the table's name, approvals or house rules."""

    hints = Hints("House rules")
    name: Name | UnsetType = UNSET
    trusting: Trusting | UnsetType = UNSET
    rules: Annotated[RulesT | UnsetType, Input("House rules")] = UNSET
    expected: Annotated[ExpectedSettings[RulesT] | None, EXPECTED] = None

    def perform(self, turn: TableTurn) -> None:
        old = turn.campaign
        new = edited(old, self)
        turn.draft.put(new)
        if new.rules != old.rules:
            reword_conditions(turn)
        turn.card.show("The table's settings change", EVERYONE)
        turn.card.conclude(f"Changed: {differences(old, new)}")


class AdvanceClock(Command, frozen=True):
    """Let game time pass. Everyone's shopping hours start again from zero."""

    hints = Hints("Pass time")
    hours: Annotated[int, Input("Hours", ge=0, le=_CENTURY)]
    downtime: Annotated[
        Annotated[int, Input(ge=0, le=_CENTURY)] | None,
        Input("Hours each may now spend shopping", "Leave it empty for no limit."),
    ] = None

    def perform(self, turn: TableTurn) -> None:
        since = turn.clock.hour
        turn.draft.put(replace(turn.clock, hour=since + self.hours, downtime=self.downtime))
        for dossier in turn.draft.all(Dossier):
            turn.draft.put(replace(dossier, hours=0))
        day, hour = divmod(turn.clock.hour, DAY)
        turn.card.show("Time passes", EVERYONE)
        turn.card.hours = self.hours
        turn.card.conclude(f"Day {day + 1:,}, {hour:02}:00")
        if self.downtime is not None:
            turn.card.note(f"Everyone has {hours_text(self.downtime)} of downtime.")
        turn.system.clock_advanced(turn, since)
