"""What the host's socket carries: making and managing tables."""

from typing import Annotated, Any, Literal

from msgspec import Struct

from vttbridge.model.commands import Tagged
from vttbridge.model.entities import Seat
from vttbridge.model.fields import CommandId, Id, Input, Name, Role
from vttbridge.protocol.messages import CheckGame, GameCheck, Ping, Token, Upload, Version
from vttbridge.table.commands.campaign import Trusting

After = Annotated[str, Input(max_length=100)]
ExpectedEvents = Annotated[int, Input(ge=0, le=2**53)] | None
Way = Literal["network", "cloudflare", "tailscale"]
SharingState = Literal["downloading", "starting", "waiting", "on", "reconnecting", "failed"]


class HostHello(Tagged, frozen=True):
    """The first message, with the single-use code from a host link or an earlier `token`."""

    protocol: Version
    token: Token


class Operation(Tagged, frozen=True, kw_only=True):
    """Answered by a `reply` or a refusal."""

    id: CommandId


class ListTables(Operation, frozen=True):
    """The tables on this server. For a further page, give the last one's `next` as `after`."""

    after: After = ""


class CreateTable(Operation, frozen=True):
    """Open a table of a `system`, or of a game's `definition`. `rules` follows its schema.

    It has a GM's, a player's and an overlay's seat, or with `gm_only` just the first.
    """

    name: Name
    system: Id | None = None
    rules: dict[str, Any] | None = None
    trusting: Trusting = False
    starter_shop: bool = False
    definition: dict[str, Any] | None = None
    gm_only: bool = False


class RenameTable(Operation, frozen=True):
    """Give a table a new name."""

    table: Id
    name: Name


class PreviewDelete(Operation, frozen=True):
    """What deleting a table would lose."""

    table: Id


class DeleteTable(Operation, frozen=True):
    """Delete a table and its log. It is refused if the table has other than `expected_events`."""

    table: Id
    expected_events: ExpectedEvents = None


class GmLink(Operation, frozen=True):
    """Make another link to a table's first GM seat. Without `keep`, its old links stop working.

    With `keep`, a `known` token that opens that seat is given back, and no link is made.
    """

    table: Id
    keep: bool = True
    known: Annotated[tuple[Token, ...], Input(max_length=100)] = ()


class ReplaceLinks(Operation, frozen=True):
    """End every link to a table, and make a new one for each seat."""

    table: Id


class SetAddress(Operation, frozen=True):
    """Remember the address that friends use, or forget it with an empty one."""

    address: Annotated[str, Input(max_length=300)]


class GetAddresses(Operation, frozen=True):
    """The address in links, and how sharing is going."""


class Share(Operation, frozen=True):
    """Start sharing, in place of any other way. The reply does not wait for it to work.

    `download` is the host's consent to fetch cloudflared. `ip` chooses among `other_ips`.
    """

    way: Way
    download: bool = False
    ip: Annotated[str, Input(max_length=15)] = ""


class StopSharing(Operation, frozen=True):
    """End the sharing, and its program."""


class BackUpTable(Operation, frozen=True):
    """Make a backup file. The reply is its first piece; `download` fetches the rest."""

    table: Id


class Download(Operation, frozen=True):
    """A piece of the backup that this connection last made."""

    offset: Annotated[int, Input(ge=0, le=2**40)]


class ListBackups(Operation, frozen=True):
    """A table's automatic backups. Without `table`, the last of each table that is not here."""

    table: Id | None = None
    after: After = ""


class DeleteBackups(Operation, frozen=True):
    """Delete the automatic backups of a table that is not here any more."""

    table: Id


class AutomaticBackup(Struct, frozen=True):
    table: Id
    file: Annotated[str, Input(max_length=100)]


class PreviewRestore(Operation, frozen=True):
    """Check `backup`, or else the uploaded one, and say what restoring it would lose."""

    backup: AutomaticBackup | None = None


class RestoreTable(Operation, frozen=True):
    """Restore `backup`, or else the uploaded one. It overwrites a table only with `replace`.

    With `new_links`, no old link ever opens the restored table, and each seat gets a new one.
    """

    replace: bool = False
    new_links: bool = False
    backup: AutomaticBackup | None = None
    expected_events: ExpectedEvents = None


class RepairTable(Operation, frozen=True):
    """Repair a damaged log from its last automatic backup, if that can be done with no loss."""

    table: Id


class Piece(Tagged, frozen=True):
    """Part of a file of `size` bytes, in base64."""

    data: bytes
    size: int


class SystemInfo(Tagged, frozen=True):
    """An `editable` one is a preset of the game format. `group` is its heading in a list."""

    id: str
    name: str
    blurb: str
    editable: bool = False
    group: str = ""


class Sharing(Tagged, frozen=True):
    """`link` is a page where the host has something to do.

    `other_ips` are this computer's addresses on its other networks.
    """

    way: Way
    state: SharingState
    message: str = ""
    link: str = ""
    other_ips: tuple[str, ...] = ()


class Addresses(Tagged, frozen=True):
    """`address` goes in links, and is `fixed` when it came from `--public-url`.

    `listening` is the interface that the server is bound to.
    """

    address: str
    fixed: bool
    listening: str
    port: int
    sharing: Sharing | None = None


class HostWelcome(Tagged, frozen=True):
    """`token` comes once, in exchange for a code. Keep it for later visits."""

    protocol: int
    systems: list[SystemInfo]
    addresses: Addresses
    token: str | None = None


class TableInfo(Tagged, frozen=True):
    table: str
    name: str
    system: str
    events: int


class SeatLink(Tagged, frozen=True):
    """A seat's new link. It is never sent again."""

    seat: str
    name: str
    role: Role
    token: str
    url: str


class SeatLinks(Tagged, frozen=True):
    links: list[SeatLink]


class Restored(TableInfo, frozen=True, tag="table_info"):
    """`links` are the new ones, if they were asked for.

    The `unchecked` seats are opened by links in the backup that may have been revoked without
    this server seeing it.
    """

    unchecked: list[Seat]
    links: list[SeatLink]


class ListedTable(TableInfo, frozen=True, tag="table_info"):
    """`backed_up` is when its last good automatic backup was made, in milliseconds since 1970.

    `backup_failure` is why the last attempt at one failed, unless that was damage.
    """

    damaged: bool = False
    backed_up: int | None = None
    backup_failure: str = ""


class Tables(Tagged, frozen=True):
    """`outage` is why the store takes no writes just now."""

    tables: list[ListedTable]
    next: str | None = None
    outage: str = ""


class BackupInfo(Tagged, frozen=True):
    """`name` is what the table was called then. Only an automatic backup has a `file`."""

    table: str
    name: str
    made: int
    events: int | None = None
    file: str = ""


class Backups(Tagged, frozen=True):
    backups: list[BackupInfo]
    next: str | None = None


class Losses(Tagged, frozen=True):
    """The table as it is now, with no `name` if it is not here, and the `seats` that would go.

    `backup` is the one to be restored or, for a delete, the last automatic one. It lacks
    `unsaved` of the table's `events`.
    """

    table: str
    name: str | None
    events: int
    unsaved: int
    seats: list[Seat]
    backup: BackupInfo | None


class NewTable(Tagged, frozen=True):
    """`tokens` has gm, player and spectator; `links` has gm, player and overlay."""

    table: str
    tokens: dict[str, str]
    links: dict[str, str]


OPERATIONS = (
    ListTables,
    CreateTable,
    RenameTable,
    PreviewDelete,
    DeleteTable,
    GmLink,
    ReplaceLinks,
    SetAddress,
    GetAddresses,
    Share,
    StopSharing,
    BackUpTable,
    Download,
    Upload,
    ListBackups,
    DeleteBackups,
    PreviewRestore,
    RestoreTable,
    RepairTable,
    CheckGame,
    Ping,
)
RESULTS = (Tables, Restored, NewTable, SeatLinks, Addresses, Piece, Backups, Losses, GameCheck)
