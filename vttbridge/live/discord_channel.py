"""A table's Discord webhook, and how far posting has got.

Both are kept beside the log. So no event, export or backup holds the webhook, and a restore
does not post old results again.
"""

import re
import time

from msgspec import Struct, field

from vttbridge.live.shared_settings import TableSetting, edit_setting, read_setting
from vttbridge.model.answers import RefusedError, not_found
from vttbridge.model.entities import Seat
from vttbridge.model.state import State
from vttbridge.protocol.messages import DiscordPost, SetDiscord
from vttbridge.store import START, Position, Store

_INDEX = "discord_tables"
_WEBHOOK = re.compile(
    r"https://(?:ptb\.|canary\.)?discord(?:app)?\.com/api(?:/v\d{1,2})?/webhooks"
    r"/(\d{17,20})/([\w.-]{60,200})/?(?:\?(?:wait=\w+&?)?(?:thread_id=(\d{17,20}))?)?",
    re.ASCII,
)


class Webhook(Struct, frozen=True):
    """It has no host, so nothing that is pasted or stored can send a post elsewhere."""

    id: str
    token: str
    thread: str = ""

    @classmethod
    def pasted(cls, text: str) -> "Webhook":
        if not (found := _WEBHOOK.fullmatch(text.strip())):
            raise RefusedError(
                "bad_webhook",
                "That is not a Discord webhook. In Discord, choose Copy Webhook URL, and paste it.",
            )
        return cls(*found.groups(""))


class Posted(Struct, frozen=True):
    """A message of results. Each event is its `seq`, and that of what it undoes or else 0."""

    message: str
    events: tuple[tuple[int, int], ...]


class Progress(Struct, frozen=True, omit_defaults=True):
    """What has been dealt with: the log up to `position`, an event of the time `at`."""

    position: Position = START
    at: int = 0
    recap: tuple[str, int] | None = None
    """A game night that has ended, and how many pages of its recap are posted."""
    withheld: tuple[int, ...] = ()
    """Results that were undone before their turn came, so that their undoing is left out too."""
    awaited: tuple[int, ...] = ()
    """Events that left something waiting for a player, who has yet to be mentioned."""
    posted: tuple[Posted, ...] = ()
    address: str = ""
    test: str = ""


class Claim(Struct, frozen=True):
    """One process's request to Discord is under way. Times here are seconds since 1970."""

    id: str
    expires: float
    posts: bool


class Channel(Struct, omit_defaults=True):
    webhook: Webhook | None = None
    since: int = 0
    """When it was connected, in milliseconds."""
    name: str | None = None
    """The webhook's name in Discord, once it has answered."""
    posts: tuple[DiscordPost, ...] = ("results", "recaps", "address", "mentions")
    users: dict[str, str] = {}
    test: str = ""
    progress: Progress = field(default_factory=Progress)
    claim: Claim | None = None
    not_before: float = 0
    failures: int = 0
    unsure: bool = False
    """A request went unanswered, and none has succeeded since."""
    problem: str = ""
    stopped: bool = False
    last_post: float | None = None
    loss: str = ""
    loss_at: float | None = None

    def note_loss(self, text: str) -> None:
        self.loss, self.loss_at = text, time.time()

    def connect(self, webhook: Webhook, head: Position) -> None:
        """Another webhook starts from now, and keeps only the GM's choices."""
        if webhook != self.webhook or self.stopped:
            start = Progress(head, time.time_ns() // 1_000_000)
            fresh = Channel(webhook, start.at, posts=self.posts, users=self.users, progress=start)
            for name in self.__struct_fields__:
                setattr(self, name, getattr(fresh, name))


CHANNELS = TableSetting("discord", Channel)


async def connected_tables(store: Store) -> set[str]:
    return set(await read_setting(store, _INDEX, dict[str, bool]))


async def disconnect(store: Store, table: str) -> None:
    await CHANNELS.forget(store, table)
    await edit_setting(store, _INDEX, dict[str, bool], lambda tables: tables.pop(table, None))


async def configure(store: Store, table: str, state: State, asked: SetDiscord) -> None:
    webhook = None if asked.webhook is None else Webhook.pasted(asked.webhook)
    head, seats = Position(state.seq, state.event_id), state.all(Seat)
    typed = {seat: user.strip() for seat, user in (asked.users or {}).items()}
    if not typed.keys() <= seats.keys():
        raise not_found("seat")
    if not all(re.fullmatch(r"([0-9]{17,20})?", user) for user in typed.values()):
        raise RefusedError("bad_request", "A Discord user ID is a number of 17 to 20 digits.")

    def change(channel: Channel) -> None:
        if webhook:
            channel.connect(webhook, head)
        if channel.webhook is None:
            raise RefusedError("bad_request", "Paste a Discord webhook first.")
        if asked.posts is not None:
            channel.posts = tuple(dict.fromkeys(asked.posts))
        channel.users = {
            s: user for s, user in (channel.users | typed).items() if user and s in seats
        }
        if asked.test:
            channel.test = asked.id

    await CHANNELS.edit(store, table, change)
    await edit_setting(store, _INDEX, dict[str, bool], lambda tables: tables.update({table: True}))
