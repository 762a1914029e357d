"""The interface that each Wealth system implements."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, ClassVar, Generic

from vttbridge.model.answers import RefusedError
from vttbridge.model.commands import Command
from vttbridge.model.economy import Economy
from vttbridge.model.entities import Character, Item, Party, Pending
from vttbridge.model.fields import ChoiceT, DetailT, OptionsT, PriceT, RulesT, SheetT
from vttbridge.model.shopping import Order
from vttbridge.model.turn import Turn


class System(
    Economy[SheetT, PriceT, OptionsT, RulesT, DetailT],
    Generic[SheetT, PriceT, OptionsT, RulesT, DetailT, ChoiceT],
):
    """One game's Wealth rules: an `Economy`, and what it does on a turn. It holds no state."""

    commands: ClassVar[Sequence[type[Command]]] = ()

    @abstractmethod
    def buy(
        self,
        turn: Turn[SheetT, PriceT, RulesT, DetailT, ChoiceT],
        order: Order[PriceT],
        options: OptionsT,
    ) -> None:
        """Resolve a purchase: end with `turn.card.conclude`, and `deliver` the order on success."""

    def shopping_order(
        self,
        turn: Turn[SheetT, PriceT, RulesT, DetailT, ChoiceT],
        buyer: Character,
        options: OptionsT,
    ) -> Callable[[PriceT], int]:
        """Ranks one list's prices, for a game in which the options change what pays or is paid."""
        return partial(self.shopping_rank, turn.sheet(buyer))

    def sell_lot(
        self,
        turn: Turn[SheetT, PriceT, RulesT, DetailT, ChoiceT],
        seller: Character,
        items: Sequence[Item[PriceT, DetailT]],
        sharers: Sequence[Character],
    ) -> None:
        """Sell the party's goods together with `hand_in_loot`, and share out the proceeds."""
        message = "This game puts no price on a lot. Say what it fetches, for the GM to agree to."
        raise RefusedError("bad_request", message)

    def check_parting(
        self, turn: Turn[SheetT, PriceT, RulesT, DetailT, ChoiceT], item: Item[PriceT, DetailT]
    ) -> None:
        """Forbid using up, splitting, stacking or handing over what the rules have bound."""

    def transferred(
        self,
        turn: Turn[SheetT, PriceT, RulesT, DetailT, ChoiceT],
        item: Item[PriceT, DetailT],
        to: Character | None,
    ) -> None:
        """Forbid handing an item to a character, or to the party, where the rules do."""

    def retries_allowed(
        self, turn: Turn[SheetT, PriceT, RulesT, DetailT, ChoiceT], character: Character
    ) -> None:
        """Lift whatever else stops a character from buying after a failure."""

    def dismissed(
        self,
        turn: Turn[SheetT, PriceT, RulesT, DetailT, ChoiceT],
        choice: Pending[PriceT, ChoiceT],
    ) -> None:
        """Apply what follows when a choice is taken away unanswered."""

    def founded(self, turn: Turn[SheetT, PriceT, RulesT, DetailT, ChoiceT]) -> None:
        """Add what a new table starts with."""

    def party_refunded(
        self, turn: Turn[SheetT, PriceT, RulesT, DetailT, ChoiceT], before: Party, after: Party
    ) -> None:
        """Take back what a refunded purchase did to the party."""

    def clock_advanced(
        self, turn: Turn[SheetT, PriceT, RulesT, DetailT, ChoiceT], since: int
    ) -> None:
        """Apply whatever is due after hour `since`, up to and including `turn.clock.hour`."""


AnySystem = System[Any, Any, Any, Any, Any, Any]


class TableTurn(Turn[Any, Any, Any, Any, Any]):
    """A turn as the table's own commands see it: they call on the system's rules."""

    system: AnySystem
