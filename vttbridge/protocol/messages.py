"""What a seat's socket carries, besides the commands themselves."""

from enum import IntEnum
from typing import Annotated, Any, ClassVar, Generic, Literal, TypeVar

from msgspec import Struct, field

from vttbridge.model.answers import FormulaOdds, Problem, Quote, Refusal
from vttbridge.model.commands import Tagged
from vttbridge.model.description import Category
from vttbridge.model.entities import Seat
from vttbridge.model.events import Anchor, EntityT, Event, Restore
from vttbridge.model.fields import (
    CharacterId,
    CommandId,
    Id,
    Input,
    Name,
    OwnCharacterId,
    PriceT,
    Role,
    SeatId,
    Seq,
    ShopId,
)
from vttbridge.model.state import Chains
from vttbridge.protocol import PAGE_BYTES
from vttbridge.table.browse import PriceStep, Shelved, Sort
from vttbridge.table.cart import CartWare
from vttbridge.table.commands.loot import Loot
from vttbridge.table.commands.overlays import MAX_DELAY_SECONDS
from vttbridge.table.commands.seats import Account
from vttbridge.table.import_preview import GroupUse, Reading, ShopChanges
from vttbridge.table.recap import Section
from vttbridge.table.search import Kind

CommandT = TypeVar("CommandT")
ResultT = TypeVar("ResultT")

Version = Annotated[int, Input(ge=0, le=1_000_000)]
_Cell = Annotated[str, Input(max_length=100)]
Token = Annotated[str, Input(max_length=200)]
CueAction = Literal["test", "pause", "resume", "clear"]
JoinLinkAction = Literal["open", "close", "replace"]
DiscordPost = Literal["results", "recaps", "address", "mentions"]
DiscordState = Literal["off", "checking", "connected", "retrying", "stopped"]
_DiscordUser = Annotated[str, Input(max_length=100)]
_Short = Annotated[str, Input(max_length=20)]

MAX_LINK_OPTIONS = 24


class Close(IntEnum):
    """Why the server closed a socket. A client should not reconnect after 4000 to 4099."""

    BAD_HELLO = 4000
    BAD_TOKEN = 4001
    REVOKED = 4002
    WRONG_PROTOCOL = 4003
    TABLE_DELETED = 4004
    NO_HELLO = 4100
    TOO_MANY = 4102
    UNAVAILABLE = 4103
    CANCELLED = 4200
    """From the host's client, to stop an operation that has not taken effect yet."""


# From a client


class Hello(Tagged, frozen=True):
    """The first message. With the last `resume` cursor, the missed events follow."""

    protocol: Version
    token: Token
    resume: Annotated[str, Input(max_length=200)] | None = None


class Pair(Tagged, frozen=True):
    """Before `hello`: trade a single-use code for a token, which comes in `paired`."""

    protocol: Version
    code: Token


class AskToJoin(Tagged, frozen=True):
    """Before `hello`: get a `join_request` to show the GM, and `paired` once admitted."""

    protocol: Version
    table: Id
    account: Account


class JoinByLink(Tagged, frozen=True):
    """Before `hello`: ask for a seat with a join link's code. `waiting` follows, then `paired`.

    The `ticket` of an earlier `waiting` takes up that request again.
    """

    protocol: Version
    code: Token
    name: Name
    ticket: Token = ""


class Query(Tagged, frozen=True, kw_only=True):
    """A question, answered by a `reply` or a refusal. `role` is the lowest that may ask."""

    role: ClassVar[Role] = "gm"
    id: CommandId


class DescribeSystem(Query, frozen=True):
    """The JSON Schema of what a client may send at this table, from which forms are drawn."""

    role: ClassVar[Role] = "spectator"
    gzip: bool = False


class CheckGame(Query, frozen=True):
    """Check a game's definition and quote its sample purchase. Nothing is saved.

    It is given as data, as the text of a `toml` file, or as a `preset`'s id. With none of these,
    it is this table's own. With `export`, the answer has it as a file's text too.
    """

    definition: dict[str, Any] | None = None
    toml: Annotated[str, Input(max_length=250_000)] | None = None
    preset: Id | None = None
    export: bool = False


class Ping(Query, frozen=True):
    """Check that the connection is alive, which a browser cannot otherwise see."""

    role: ClassVar[Role] = "spectator"


class GetQuote(Query, Generic[CommandT], frozen=True, tag="quote"):
    """The exact odds of a command, which is not performed."""

    role: ClassVar[Role] = "player"
    command: CommandT


class RollOdds(Query, frozen=True):
    """The exact odds of whatever `roll` takes as its formula. Nothing is rolled."""

    role: ClassVar[Role] = "player"
    formula: Annotated[str, Input(max_length=100_000)]


class GetPublicOdds(Query, frozen=True, tag="public_odds"):
    """What everyone may know of the odds of a recent purchase, or of a ware that the GM showed."""

    role: ClassVar[Role] = "spectator"
    seq: Seq


class History(Query, frozen=True):
    """Older events, newest first and without their patches.

    With `within`, only those that spectators were sent in that many seconds, and their `ages`.
    With `search`, `kind`, `seat` or `character`, only those that pass them all. Such a page
    covers a stretch of the log, and may be empty while `before` leads on.
    """

    role: ClassVar[Role] = "spectator"
    before: Seq | None = None
    limit: Annotated[int, Input(ge=1, le=500)] = 50
    changes_only: Annotated[bool, Input("Only events that move a score")] = False
    public: Annotated[bool, Input("As a spectator sees them, for showing to everyone")] = False
    within: Annotated[int, Input(ge=1, le=MAX_DELAY_SECONDS)] | None = None
    after: Annotated[int, Input("Only events after this one", ge=0, le=2**53)] = 0
    search: Annotated[str, Input("Words that each event must show", max_length=100)] = ""
    kind: Kind | None = None
    seat: SeatId | None = None
    character: CharacterId | None = None


class BrowseShop(Query, Generic[PriceT], frozen=True):
    """A page of a shop's wares, or of every open shop's. With `character`, each has their odds."""

    role: ClassVar[Role] = "spectator"
    shop: ShopId | None = None
    search: Annotated[str, Input(max_length=100)] = ""
    offset: Annotated[int, Input(ge=0, le=1_000_000)] = 0
    limit: Annotated[int, Input(ge=1, le=500)] = 25
    character: OwnCharacterId | None = None
    category: Category | None = None
    max_price: PriceT | None = None
    min_chance: Annotated[float, Input(ge=0, le=1)] = 0
    sort: Sort = "name"
    descending: bool = False


class CheckCart(Query, frozen=True):
    """Today's id, name and price of each ware in a cart that the client has kept."""

    role: ClassVar[Role] = "player"
    wares: Annotated[tuple[CartWare, ...], Input(max_length=50)]


class RecapNight(Query, frozen=True):
    """A game night's purchases, loot, net scores, debts and notable rolls, with nothing secret."""

    role: ClassVar[Role] = "player"
    night: Annotated[Id, Input(ref="night")]


class LastSeen(Query, frozen=True):
    """The last event that this seat has been shown, on any device. `seq` moves it on."""

    role: ClassVar[Role] = "player"
    seq: Seq | None = None


class GetPortrait(Query, frozen=True):
    """The picture that a character's `look` names, for a seat that can see the character."""

    role: ClassVar[Role] = "spectator"
    portrait: Id


class CueOverlay(Query, frozen=True):
    """Pause or resume the table for every spectator, or test or clear its overlays.

    With `seat`, a test goes to that overlay alone.
    """

    action: CueAction
    seat: SeatId | None = None


class ReportOverlay(Query, frozen=True):
    """From an overlay: the options that its `link` fixes, as they are written there."""

    role: ClassVar[Role] = "spectator"
    link: Annotated[dict[_Short, _Short], Input(max_length=MAX_LINK_OPTIONS)]


class GetJoinLink(Query, frozen=True, tag="join_link"):
    """The table's join link, after any `action`. Closing or replacing it ends its requests."""

    action: JoinLinkAction | None = None


class TurnAway(Query, frozen=True):
    """Say no to someone who asks through the join link."""

    request: Token


class Upload(Query, frozen=True):
    """A piece of a file, in base64. Offset 0 starts a new one."""

    role: ClassVar[Role] = "player"
    offset: Annotated[int, Input(ge=0, le=2**31)]
    data: Annotated[bytes, Input(max_length=PAGE_BYTES)]


class PreviewImport(Query, frozen=True):
    """Read the uploaded file as a shop, ready for `import_shop`. Nothing changes."""

    filename: Annotated[str, Input(max_length=300)]
    shop: Annotated[ShopId | None, Input("The shop to compare it with")] = None
    columns: Annotated[dict[_Cell, _Cell], Input("Roles, by heading", max_length=256)] | None = None
    groups: Annotated[dict[_Cell, GroupUse], Input("Uses, by title", max_length=256)] | None = None
    leave_out: Annotated[tuple[_Cell, ...], Input("Names of rows", max_length=500)] = ()


class PreviewLoot(Query, frozen=True):
    """Read a pasted list or table as the `items` of a `give_loot`. Nothing changes."""

    text: Annotated[str, Input(max_length=30_000)]


class ClaimPoster(Query, frozen=True):
    """Ask to be, or to stay, the one connection that posts results to a world's chat.

    The holder reports in `posted` the last event that it has dealt with. A GM outranks a
    player, and a `preferred` GM outranks the others.
    """

    role: ClassVar[Role] = "player"
    world: Annotated[str, Input(min_length=1, max_length=200)]
    preferred: bool = False
    posted: Seq | None = None


class GetDiscord(Query, frozen=True):
    """How posting to the table's Discord channel is going."""


class SetDiscord(Query, frozen=True):
    """Connect a Discord `webhook`, choose its `posts`, or post a `test`. The rest stays as it is.

    `users` gives seats the Discord user id that a mention pings. An empty one removes it.
    """

    webhook: Annotated[str, Input(max_length=2000)] | None = None
    posts: Annotated[tuple[DiscordPost, ...], Input(max_length=4)] | None = None
    users: Annotated[dict[Id, _DiscordUser], Input(max_length=200)] | None = None
    test: bool = False


class DisconnectDiscord(Query, frozen=True):
    """Stop posting, and forget the webhook."""


# From the server


class Paired(Tagged, frozen=True):
    """A token of this device's own. Say `hello` with it, on this socket or another."""

    token: str


class JoinRequest(Tagged, frozen=True):
    """It is no secret: only this socket gets the token. It lapses after `seconds`."""

    request: str
    seconds: int


class Waiting(Tagged, frozen=True):
    """The GM sees the same `number`. Ask again with the secret `ticket` after `seconds`."""

    ticket: str
    number: int
    seconds: int


class Asking(Struct, frozen=True):
    """Anyone can type any `name`. Only the one who asked is shown this `number`."""

    request: str
    name: str
    number: int


class Joining(Tagged, frozen=True):
    """Sent to GMs: the join link's code, and who is asking through it."""

    code: str
    asking: list[Asking]
    closed: bool = False


class Welcome(Tagged, Generic[EntityT], frozen=True):
    """Comes after `hello`, and again whenever the client must start from a fresh `snapshot`.

    A snapshot replaces all that the client holds. While `more` is true, `entities` messages
    bring the rest of it. Otherwise events follow from `cursor`. Those up to `head` are old.
    A snapshot of a table that has been restored from a backup has the last `restore`.
    An overlay seat gets its stored settings in `overlay`, also during a pause.
    """

    protocol: int
    cursor: str
    head: int
    table: str
    system: str
    seat: Seat
    address: str
    snapshot: bool = False
    entities: list[EntityT] | None = None
    chains: Chains | None = None
    more: bool = False
    restore: Restore | None = None
    overlay: dict[str, str | float | bool] | None = None


class Entities(Tagged, Generic[EntityT], frozen=True):
    """A further page of a snapshot."""

    entities: list[EntityT]
    more: bool


class Events(Tagged, Generic[EntityT], frozen=True):
    """Events in the log's order. The answer to a repeated command may be one already seen."""

    cursor: str
    events: list[Event[EntityT]]


class Refused(Tagged, frozen=True):
    """Nothing happened, unless `code` is `unavailable`. If `retryable`, resend the same id.

    `suggestions` are whole formulas to type in place of one that was refused. `path` is the
    field at fault, such as `rules.cash[2].dc`, and `message` then starts with it.
    """

    command: str | None
    code: str
    message: str
    retryable: bool = False
    waivable: bool = False
    quote: Quote | None = None
    suggestions: list[str] | None = None
    path: str = ""


class Reply(Tagged, Generic[ResultT], frozen=True):
    command: str
    result: ResultT


class OpenOverlay(Struct, frozen=True, omit_defaults=True):
    """How many `sources` have an overlay open, and the options that any of their `link`s fix."""

    sources: int
    link: dict[str, str] = {}


class Presence(Tagged, frozen=True):
    """The seats that are connected, and whether the table is `paused` for its spectators.

    Only GMs get `overlays`, which has those that are open, by seat.
    """

    seats: list[str]
    paused: bool = False
    overlays: dict[str, OpenOverlay] = field(default_factory=dict)


class OverlaySettings(Tagged, frozen=True):
    """Sent to an overlay seat. It takes the place of the `overlay` in `welcome`."""

    options: dict[str, str | float | bool]


class NewAddress(Tagged, frozen=True):
    """It takes the place of the `address` in `welcome`."""

    address: str


class Cue(Tagged, frozen=True):
    """Sent to overlay seats."""

    action: CueAction


# Results


class Done(Tagged, frozen=True):
    """The request succeeded, and has no other result."""


class SystemSchema(Tagged, frozen=True):
    schema: dict[str, Any]


class GzippedSchema(Tagged, frozen=True):
    """The JSON of a `schema`, at about a fifth of its size."""

    data: bytes


class GameCheck(Tagged, frozen=True):
    """A table can use the game if there are no `problems`.

    `definition` is given unless it is the one that was sent. The sample purchase has a `quote`,
    or else a `refusal`.
    """

    problems: list[Problem]
    definition: dict[str, Any] | None = None
    toml: str = ""
    price_text: str = ""
    quote: Quote | None = None
    refusal: Refusal | None = None


class Quoted(Tagged, frozen=True):
    quote: Quote


class Odds(Tagged, frozen=True):
    """One entry for each different formula that was asked about, in the order typed."""

    formulas: list[FormulaOdds]


class HistoryPage(Tagged, Generic[EntityT], frozen=True):
    """Ask again with `before` for the next page. It is null at the start of the log, or at `after`.

    `anchors` are those of the dice chains that these events used.
    `ages` has the milliseconds since spectators were sent each event.
    """

    events: list[Event[EntityT]]
    before: int | None
    anchors: tuple[Anchor, ...] = ()
    ages: list[int] | None = None


class ShopPage(Tagged, Generic[PriceT], frozen=True):
    """A page may be shorter than was asked for. `total` counts every match.

    `categories` and `prices` are for filtering what the search found.
    """

    wares: list[Shelved[PriceT]]
    total: int
    categories: dict[str, int]
    prices: list[PriceStep[PriceT]]


class ImportPreview(Tagged, Generic[PriceT], frozen=True):
    """The first of a file's `total` wares. With any `problems`, it cannot be imported."""

    wares: list[Shelved[PriceT]]
    total: int
    problems: list[str]
    remarks: list[str]
    reading: Reading
    changes: ShopChanges | None = None


class CheckedCart(Tagged, frozen=True):
    """In the order asked, with null for a ware that is no longer on sale."""

    wares: list[CartWare | None]


class NightRecap(Tagged, frozen=True):
    """`text` has all of it. Unless `whole`, it covers only the night's end."""

    title: str
    sections: list[Section]
    text: str
    whole: bool


class Seen(Tagged, frozen=True):
    seq: int


class Picture(Tagged, frozen=True):
    """A square WebP, in base64."""

    data: bytes


class LootPreview(Tagged, Generic[PriceT], frozen=True):
    """`prices` has each item's in words. `amount` is the money that was listed with them."""

    items: list[Loot[PriceT]]
    prices: list[str]
    amount: int
    problems: list[str]
    remarks: list[str]


class Lease(Tagged, frozen=True):
    """Post what follows `posted` only if `held`, and claim again within `seconds`."""

    held: bool
    posted: int
    seconds: int


class DiscordStatus(Tagged, frozen=True):
    """`name` is the webhook's, in Discord. `problem` says why it is `retrying` or `stopped`.

    `loss` tells of the last time that something was not posted. Times are milliseconds since 1970.
    """

    state: DiscordState
    posts: tuple[DiscordPost, ...]
    users: dict[str, str]
    name: str = ""
    problem: str = ""
    last_post: int | None = None
    loss: str = ""
    loss_at: int | None = None


class Drawn(Tagged, frozen=True):
    """The faces of `draw_dice`, and the id that `use_draws` takes."""

    draw: str
    faces: list[int]


class JoinLink(Tagged, frozen=True):
    """Whoever opens `url` can ask the GM for a seat, unless it is `closed`."""

    url: str
    closed: bool = False


class Link(Tagged, frozen=True):
    """A seat's new token, or a pairing code, which has no `url`. It is never sent again."""

    seat: str
    token: str
    url: str = ""
