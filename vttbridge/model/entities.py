"""The things a table is made of. Each is immutable, and replaced whole by a patch."""

from typing import Any, ClassVar, Generic, Literal

from msgspec import Struct

from vttbridge.model.commands import wire_name
from vttbridge.model.description import Fact, Weight
from vttbridge.model.fields import (
    ChoiceT,
    DetailT,
    PriceT,
    Role,
    RollVisibility,
    RulesT,
    SheetT,
    Visibility,
)

PARTY = "party"
"""The holder of what belongs to everyone."""

ONLY = "only"
"""The id of an entity that a table has exactly one of."""


class Entity(Struct, frozen=True, omit_defaults=True, tag_field="kind", tag=wire_name):
    kind: ClassVar[str]
    id: str

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.kind = wire_name(cls.__name__)


class Campaign(Entity, Generic[RulesT], frozen=True):
    """The table's name and house rules. A trusting table skips routine approvals.

    `edition` counts the edits to a game that is data. Its forms change with each.
    """

    name: str
    system: str
    rules: RulesT
    trusting: bool = False
    edition: int = 0


class Rulebook(Entity, frozen=True):
    """The definition of a game that is data, so that the table's log holds its rules."""

    definition: dict[str, Any]


class Wording(Struct, frozen=True, omit_defaults=True):
    """A score's name and, unless it is a plain number, the score in words: "2 gp 5 sp" or "d8".

    More of a `burden` is worse.
    """

    label: str
    text: str = ""
    burden: bool = False


class Party(Entity, frozen=True):
    """What everyone shares, in a game that has such fields. `scores` has each as a number."""

    sheet: dict[str, Any]
    scores: dict[str, int]
    words: dict[str, Wording] = {}


class Clock(Entity, frozen=True):
    """Game time. `period` counts a system's seasons, cycles or adventures."""

    hour: int = 0
    downtime: int | None = None
    period: int = 0
    phase: str = ""


class Seat(Entity, frozen=True):
    """One person's access. An overlay is a spectator seat whose link opens the overlay.

    `accounts` are who that person is in Foundry or Owlbear Rodeo, as the GM's client saw it.
    """

    name: str
    role: Role
    overlay: bool = False
    accounts: tuple[str, ...] = ()


class Overlay(Entity, frozen=True):
    """The `options` that a GM has chosen for the overlay whose seat has this id. Only GMs get it.

    Event `seq` last changed them. Nothing had been played since event `after`.
    """

    options: dict[str, str | float | bool]
    seq: int
    after: int


class Key(Entity, frozen=True):
    """A token's hash, as the id, and the seat that it opens. Never sent to a client.

    One that `expires` is a pairing code, good only for being traded for a token.
    """

    seat: str
    expires: int | None = None


DiceStyle = Literal["gloss", "marble", "metal", "glass", "wood"]


class Look(Struct, frozen=True, omit_defaults=True):
    """What a character's player has chosen. `colour` is "#rrggbb", and `portrait` an id."""

    colour: str | None = None
    dice: DiceStyle | None = None
    portrait: str | None = None


class Character(Entity, frozen=True):
    """What anyone who can see a character knows of it.

    In a game that is data, each of its `scores` also has `words`.
    """

    name: str
    scores: dict[str, int]
    condition: str = ""
    owners: tuple[str, ...] = ()
    visibility: Visibility = "public"
    words: dict[str, Wording] = {}
    look: Look | None = None


class Portrait(Entity, frozen=True):
    """A character's picture, as a small WebP. Clients ask for it by its id."""

    character: str
    data: bytes


class Dossier(Entity, Generic[SheetT], frozen=True):
    """The rest of a character, under the same id, for its owners and the GM.

    Shopping hours and failed attempts would give away a secret purchase. `retries` maps what
    was missed to the hour when it may be tried again, or to null when the GM must allow it.
    """

    sheet: SheetT
    hours: int = 0
    retries: dict[str, int | None] = {}


class Due(Struct, frozen=True, omit_defaults=True):
    """What must next be paid on an item, in words, and whether that is `now`."""

    text: str
    now: bool = False


class Item(Entity, Generic[PriceT, DetailT], frozen=True):
    """Goods or, with a `detail`, one of a system's own holdings, such as a licence or a loan.

    `paid` is what it cost, and stays with it when it changes hands. `balance` is a score of
    its own. `lien` is the item, such as a loan, that stops it being sold or handed over.
    `loot` is the party's, and anyone may take it. `note` is the GM's, and `memo` the players'.
    """

    holder: str
    name: str
    price: PriceT | None = None
    detail: DetailT | None = None
    summary: str = ""
    paid: int | None = None
    balance: int | None = None
    lien: str | None = None
    secret: bool = False
    stolen: bool = False
    borrowed: bool = False
    note: str = ""
    quantity: int = 1
    category: str = ""
    details: tuple[Fact, ...] = ()
    weight: Weight | None = None
    loot: bool = False
    memo: str = ""
    due: Due | None = None


class Shop(Entity, frozen=True):
    """Players see a shop only while it is open. `shift` moves all its prices."""

    name: str
    open: bool = False
    shift: int = 0
    restock_days: int | None = None
    restock_each_period: bool = False


class Ware(Entity, Generic[PriceT], frozen=True):
    """A shop's entry, with no `stock` if it never runs out. Clients read these in pages.

    Restocking brings it back to `full_stock`. Only GMs ever get that, or `gm_details`.
    """

    shop: str
    name: str
    price: PriceT
    stock: int | None = None
    hidden: bool = False
    note: str = ""
    category: str = ""
    details: tuple[Fact, ...] = ()
    weight: Weight | None = None
    gm_details: tuple[Fact, ...] = ()
    full_stock: int | None = None


class SavedRoll(Entity, frozen=True):
    """A named formula of a character's or a seat's, for its players and the GM.

    Whoever rolls it must keep it at least as secret as `visibility`.
    """

    owner: str
    name: str
    formula: str
    visibility: RollVisibility = "public"


class Call(Struct, frozen=True, omit_defaults=True):
    """The roll that the GM called for in event `seq`."""

    seq: int
    name: str
    formula: str
    visibility: RollVisibility = "public"


class CallTarget(Entity, frozen=True):
    """The total to reach, or to stay `under` or at, for the pending roll with this id.

    It is kept apart because players are sent the pending roll. This is never sent.
    """

    total: int
    under: bool = False


class Prompt(Struct, frozen=True, omit_defaults=True):
    """One answer to a pending choice: a command, less its id.

    With `form`, the person completes the command before it is sent.
    """

    label: str
    command: dict[str, Any]
    form: bool = False
    gm_only: bool = False


Stage = Literal["request", "offer", "aid", "approval", "choice", "roll"]


class Pending(Entity, Generic[PriceT, ChoiceT], frozen=True):
    """Something that waits for an answer.

    A `request` waits for the GM's price, and then is an `offer`. `aid` waits for the owners
    of the `waiting` characters, an `approval` for the GM, and a `choice` for one of its
    `prompts`. `command` is what `seat` asked for, and runs when the wait is over.
    `appealed` holds the codes of the refusals that an approval would waive, and `gain` the
    most that it would let the asker gain. A `gm_only` choice is about one of the GM's secrets.
    A `roll` waits for its `character`, or else its `seat`, to answer the GM's `call`.
    A request with a `ware` is a haggle, and its offer may add a `modifier` to the buyer's check.
    `message` is what the asker said or, in an offer, what the GM said.
    """

    stage: Stage
    title: str
    text: str = ""
    character: str | None = None
    seat: str | None = None
    command: dict[str, Any] | None = None
    goods: str = ""
    price: PriceT | None = None
    waiting: tuple[str, ...] = ()
    consented: tuple[str, ...] = ()
    choice: ChoiceT | None = None
    prompts: tuple[Prompt, ...] = ()
    appealed: tuple[str, ...] = ()
    gain: int | None = None
    gm_only: bool = False
    call: Call | None = None
    ware: str | None = None
    modifier: int = 0
    message: str = ""


class Night(Entity, frozen=True):
    """A game night, which began `at` that time: the events from `first` to any `last`."""

    name: str
    first: int
    at: int
    last: int | None = None


class Undone(Entity, frozen=True):
    """Marks the event whose `seq` is this id as undone or refunded.

    With `seats`, only they and the GMs know of it.
    """

    seats: tuple[str, ...] | None = None


class OffStream(Entity, frozen=True):
    """Marks the event whose `seq` is this id as kept from spectators."""


class Revealed(Entity, frozen=True):
    """Marks the event whose `seq` is this id as revealed."""


class Draw(Entity, frozen=True):
    """Dice that event `seq` drew for a tabletop, and no roll has used yet. Only GMs get it."""

    seq: int
    at: int
    seat: str
    by: str
    formula: str
    faces: tuple[int, ...]
    seed: str
    nonce: str


ENTITIES = (
    Campaign,
    Rulebook,
    Party,
    Clock,
    Seat,
    Key,
    Character,
    Portrait,
    Dossier,
    Item,
    Shop,
    Ware,
    Pending,
    Undone,
    OffStream,
    Revealed,
    Draw,
    SavedRoll,
    CallTarget,
    Night,
    Overlay,
)
SERVER_ONLY = frozenset({Key.kind, Ware.kind, Rulebook.kind, CallTarget.kind, Portrait.kind})
