"""The half of a system that needs no turn: its types, its words and its arithmetic."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Generic

from msgspec.structs import astuple, replace

from vttbridge.model.entities import Due, Item, Wording
from vttbridge.model.events import Grade
from vttbridge.model.example import Example
from vttbridge.model.fields import DetailT, OptionsT, PriceT, RulesT, SheetT
from vttbridge.model.formats import Migration


def _raised(sheet: SheetT, field: str, amount: int) -> SheetT:
    return replace(sheet, **{field: getattr(sheet, field) + amount})  # type: ignore[type-var]


class Economy(ABC, Generic[SheetT, PriceT, OptionsT, RulesT, DetailT]):
    """Its types are frozen structs. `options` and `rules` must build with no arguments.

    `detail` (its own holdings) and `choice` (its pending choices) are a `Tagged` struct,
    a union of them, or None.
    """

    id: ClassVar[str]
    name: ClassVar[str]
    blurb: ClassVar[str]

    sheet: type[SheetT]
    price: type[PriceT]
    options: type[OptionsT]
    rules: type[RulesT]
    detail: ClassVar[Any] = None
    choice: ClassVar[Any] = None

    scores: ClassVar[Mapping[str, str]]
    """The sheet fields that onlookers see, with their labels. The main one comes first."""
    period: ClassVar[str] = ""
    """What the clock's `period` counts, such as "Season"."""
    first_period: ClassVar[int] = 1
    """The number of the one that a table starts in. 0 where the GM must begin the first."""
    shift_unit: ClassVar[str]
    """What one step of a shop's price shift does, such as "+1 DC"."""
    max_helpers: ClassVar[int] = 0
    buys_several: ClassVar[bool] = False
    """Whether `buy` prices an order's `quantity`. If not, goods are bought one at a time."""
    sells_lots: ClassVar[bool] = False
    """Whether it has a `sell_lot`."""
    loan: ClassVar[str] = ""
    """The type of the detail that an item can secure."""
    award_unit: ClassVar[str] = ""
    """What an award is counted in, if not the main score."""
    lost_on_failure: ClassVar[bool] = False
    """A score drops when a purchase fails, so a shop says "Risks" and not "Costs"."""
    natural_20: ClassVar[Grade | None] = None
    natural_1: ClassVar[Grade | None] = None
    """What those faces mean on a plain roll of a d20. The overlay makes much of them."""
    dismissals: ClassVar[Mapping[str, str]] = {}
    """By a choice's type, a warning for a GM who dismisses it.

    "{FIELD}" stands for the name of the item or character whose id the choice has there.
    """
    definition: ClassVar[dict[str, Any] | None] = None
    """What a game that is data was made from."""
    extras: ClassVar[Mapping[str, Any]] = {}
    """More facts for pages, which its schema publishes."""
    max_award: ClassVar[int] = 1000
    example: ClassVar[Example | None] = None
    refusals: ClassVar[Mapping[str, str]] = {}
    """The codes of its own refusals, each with its meaning."""
    migrations: ClassVar[Sequence[Migration]] = ()
    """One for each change to what it stores, oldest first. Each is given every stored entity."""

    @abstractmethod
    def condition(self, sheet: SheetT, rules: RulesT) -> str:
        """The character's means in words, from its scores alone: onlookers see this."""

    @abstractmethod
    def price_text(self, price: PriceT) -> str:
        """A price as a player would say it."""

    @abstractmethod
    def shifted(self, price: PriceT, steps: int) -> PriceT:
        """The price raised by a shop's shift, or lowered by a negative one."""

    @abstractmethod
    def starter_shop(self) -> Sequence[tuple[str, PriceT]]:
        """Names and prices for a new table's first shop."""

    def completed(self, sheet: SheetT) -> SheetT:
        """The sheet as it is stored, with anything filled in that follows from the rest."""
        return sheet

    def scores_of(self, sheet: SheetT) -> dict[str, int]:
        return {field: getattr(sheet, field) for field in self.scores}

    def words_for(self, scores: Mapping[str, int]) -> dict[str, Wording]:
        """For scores that a client with no schema could not name or show."""
        return {}

    def item_summary(self, item: Item[PriceT, DetailT]) -> str:
        """One line for an inventory. Raise `RefusedError` for an item that makes no sense."""
        return "" if item.price is None else self.price_text(item.price)

    def price_rank(self, price: PriceT) -> int:
        """Higher is dearer, for sorting and filtering a shop. By default, the first field."""
        first = astuple(price)[0]  # type: ignore[arg-type]
        return first if isinstance(first, int) else 0

    def is_debt(self, item: Item[PriceT, DetailT]) -> bool:
        """A game night's recap lists these with their summaries."""
        return False

    def item_due(self, item: Item[PriceT, DetailT], rules: RulesT, hour: int) -> Due | None:
        """What must next be paid on it."""
        return None

    def is_goods(self, item: Item[PriceT, DetailT]) -> bool:
        """Whether its holder may simply be rid of it, as of no loan, licence or fund."""
        return item.balance is None and (item.detail is None or item.price is not None)

    def stacks(self, item: Item[PriceT, DetailT]) -> bool:
        """Whether several can be one item."""
        return item.balance is None and item.detail is None

    def shopping_rank(self, sheet: SheetT, price: PriceT) -> int:
        """A shopping list is bought from the lowest rank up."""
        return 0

    def awarded(self, sheet: SheetT, amount: int) -> SheetT:
        """The sheet after a share of an award."""
        return _raised(sheet, next(iter(self.scores)), amount)

    def gain(self, before: SheetT, after: SheetT) -> int:
        """What an award came to, which is less than its amount where a score is capped."""
        return sum(self.scores_of(after).values()) - sum(self.scores_of(before).values())

    def award_text(self, gain: int) -> str:
        return f"+{gain}"

    def refunded(self, sheet: SheetT, field: str, amount: int) -> SheetT:
        """The sheet once a score's loss is returned. Leave out what has recovered by itself."""
        return _raised(sheet, field, amount)

    def unburdened(self, sheet: SheetT, before: SheetT, after: SheetT) -> SheetT:
        """The sheet without a refunded purchase's penalties, given the sheets before and after."""
        return sheet

    def bind(self, generic: Any) -> Any:
        """A generic struct with this system's types filled in."""
        types = {
            "SheetT": self.sheet,
            "PriceT": self.price,
            "OptionsT": self.options,
            "RulesT": self.rules,
            "DetailT": self.detail,
            "ChoiceT": self.choice,
        }
        parameters = getattr(generic, "__parameters__", ())
        return generic[tuple(types[p.__name__] for p in parameters)] if parameters else generic


AnyEconomy = Economy[Any, Any, Any, Any, Any]
