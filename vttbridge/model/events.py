"""An event: one shape for every result, whatever the system."""

from typing import Any, Generic, Literal, TypeVar

from msgspec import Struct

from vttbridge.dice import Die
from vttbridge.model.audience import Audience

EntityT = TypeVar("EntityT")

Mark = Literal["", "ruling", "ours", "hit", "miss"]
Grade = Literal["critical", "fumble"]


class Part(Struct, kw_only=True, omit_defaults=True, gc=False):
    """A piece of an event with an audience of its own. Clients never get `audience`."""

    audience: Audience = None


class Modifier(Part):
    name: str
    value: int


class PublicRoll(Part):
    """What onlookers get of a roll that depends on a secret: its first dice and public numbers."""

    formula: str
    total: int | float
    dice: list[Die]
    label: str


class Rolled(Part):
    """One formula, with every die drawn. `total` is null when the roll is void.

    `entered` faces were rolled at the table and typed in by the GM. Those and `secret`
    rolls do not come from the hash chain.
    """

    formula: str
    total: int | float | None
    dice: list[Die]
    label: str = ""
    entered: bool = False
    secret: bool = False
    public: PublicRoll | None = None


class Change(Part):
    """A character's score or, with `item`, that item's balance, before and after.

    A score that has `words` gives them as they were at the time, since a game can be edited.
    """

    character: str
    name: str
    field: str
    before: int
    after: int
    item: str | None = None
    label: str = ""
    before_text: str = ""
    after_text: str = ""
    burden: bool = False


class LedgerLine(Part):
    """Goods that a `holder`, named `whose`, got, lost, failed to buy, kept up or still owes.

    `price` is that of one, in words. `paid` is what they took from the buyer's main score.
    """

    result: Literal["bought", "missed", "gained", "lost", "kept", "unkept", "owed"]
    name: str
    holder: str
    whose: str
    quantity: int
    price: str
    paid: int | None = None
    debt: bool = False


class Note(Part):
    """A `ruling` is the GM's. `ours` marks a default of vttbridge's that is not in the book.

    A `hit` or a `miss` compares a roll with the GM's hidden target.
    """

    text: str
    mark: Mark = ""


class Called(Part):
    """Someone whom the GM called on to roll, and the id of the request that waits for them."""

    pending: str
    name: str
    character: str | None = None


class Patch(Part, Generic[EntityT]):
    """An entity replaced, or removed when there is no `after`.

    `former` is who could see `before`. Clients get neither. `lien_for` is who may know of the
    loan that the item secures.
    """

    kind: str
    id: str
    before: EntityT | None = None
    after: EntityT | None = None
    former: Audience = None
    lien_for: Audience = None


class Anchor(Struct, frozen=True, gc=False):
    """The hash that commits the server to a chain of dice links."""

    chain: str
    anchor: str


class Fair(Struct, frozen=True, omit_defaults=True, gc=False):
    """Link `n` of a chain, which made an event's public rolls."""

    chain: str
    n: int
    link: str


class Seed(Part):
    """What made secret dice: the `seed` that event `seq` spent, which gave that many `dice`."""

    seq: int
    seed: str
    nonce: str
    dice: int


class Restore(Struct, frozen=True, gc=False):
    """When the host restored a backup, and when that was made, in milliseconds since 1970."""

    at: int
    backup_made: int


class Event(Struct, Generic[EntityT], omit_defaults=True, gc=False):
    """A fact in the log. Outside its audience it has the type `hidden` and no card.

    `at` is milliseconds since 1970, and `hours` is game time. `asked` is the command that
    waited for this one, whose id then seeds the dice. An event with an `epoch` retires every
    dice chain but its own `anchors`. After one with `access`, a fresh snapshot follows.
    `secret` tells those who are sent the card that onlookers are not. A plain roll has its
    `formula` as typed and, if it was made for someone other than `by`, that name as `roller`.

    An event with `seed_hashes` announces them, and first spends the oldest announced seed unless
    it has an `epoch`. Its `seeds`, in turn, made its secret rolls. `reveals` is the event whose
    rolls it makes public, and `message` the tabletop's chat message that shows them already.
    Spectators get an event that the GM took `off_stream` as `hidden`.

    A call for a roll lists the `called`. An answer has its own one, and the call's `seq` as `call`.
    `grade` marks a result that the game calls exceptional. `terms` are the fields of the command
    that `public_odds` needs, and clients never get them.
    """

    seq: int
    id: str
    type: str
    at: int
    command: str | None = None
    seat: str | None = None
    by: str | None = None
    asked: str | None = None
    asked_by: str | None = None
    title: str = ""
    character: str | None = None
    created: str | None = None
    success: bool | None = None
    outcome: str = ""
    hours: int = 0
    modifiers: list[Modifier] | None = None
    rolls: list[Rolled] | None = None
    changes: list[Change] | None = None
    notes: list[Note] | None = None
    patches: list[Patch[EntityT]] | None = None
    undoes: int | None = None
    fair: Fair | None = None
    anchors: list[Anchor] | None = None
    epoch: str | None = None
    seed_hashes: list[str] | None = None
    seeds: list[Seed] | None = None
    reveals: int | None = None
    message: str | None = None
    off_stream: bool = False
    access: bool = False
    secret: bool = False
    audience: Audience = None
    # Only the `insiders` get `hours`, and the others get any `public_outcome` as the outcome.
    insiders: Audience = None
    public_outcome: str | None = None
    access_for: Audience = None
    digest: str | None = None
    restore: Restore | None = None
    roller: str | None = None
    formula: str | None = None
    call: int | None = None
    called: list[Called] | None = None
    goods: list[LedgerLine] | None = None
    grade: Grade | None = None
    terms: dict[str, Any] | None = None
    format: int = 1
    system_format: int = 1
