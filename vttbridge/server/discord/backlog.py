"""The next request that a table's log calls for. The log is the only queue."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from msgspec.structs import replace

from vttbridge.live.discord_channel import Channel, Posted, Progress
from vttbridge.live.recaps import recap_of
from vttbridge.live.replay import pages_before
from vttbridge.live.table_log import SHORT_PAGE, TableLog, pages
from vttbridge.live.time_slices import CpuTimer
from vttbridge.model.entities import ONLY, Campaign, Night, OffStream, Seat, Undone
from vttbridge.model.events import Event
from vttbridge.server.discord import text
from vttbridge.server.discord.webhook import Method
from vttbridge.store import Entry, Position
from vttbridge.table.mentions import newly_awaited
from vttbridge.table.steps import Steps
from vttbridge.table.views import ONLOOKER, as_aired, view

MAX_EVENTS = 500
"""The longest backlog. Older events are left out."""
MAX_CARDS = 15
KEPT_POSTS = 100
"""How many of the latest messages a roll can still be taken out of."""


class Step(NamedTuple):
    """A request, if any, and the progress that it makes."""

    progress: Progress
    method: Method | None = None
    body: text.Message | None = None
    message: str = ""
    events: tuple[tuple[int, int], ...] = ()
    loss: str = ""


def _seen(log: TableLog, event: Event[Any]) -> Event[Any]:
    return view(as_aired(replace(event, patches=None), log.state), ONLOOKER)


def _is_result(seen: Event[Any]) -> bool:
    shows = seen.rolls or seen.changes or seen.success is not None or seen.undoes
    return seen.type != "hidden" and bool(shows)


async def retraction(log: TableLog, progress: Progress) -> Step | None:
    """Take out of a posted message what the GM has since taken off the stream."""
    marks = log.state.all(OffStream)
    for post in progress.posted if marks else ():
        kept = tuple(pair for pair in post.events if not any(str(seq) in marks for seq in pair))
        if kept != post.events:
            events = [await log.event_at(seq) for seq, _ in kept]
            cards = [text.card(_seen(log, event), log.codec.system) for event in events if event]
            posts = (Posted(p.message, kept) if p is post else p for p in progress.posted)
            after = replace(progress, posted=tuple(p for p in posts if p.events))
            if cards:
                return Step(after, "PATCH", text.results(cards), post.message)
            return Step(after, "DELETE", None, post.message)
    return None


async def new_start(log: TableLog, progress: Progress, timer: CpuTimer) -> Step | None:
    """Where to go on from, if the log was replaced or too much of it waits."""
    position, restore, head = progress.position, log.state.restore, log.state.seq
    found = await log.store.read(log.table, position.seq - 1, 1)
    restored = restore is not None and restore.at > progress.at
    if found and found[0].id == position.id and not restored:
        if head - position.seq <= MAX_EVENTS:
            return None
        # Half, or a busy table would be past the limit again before anything was posted.
        for entry in await log.store.read(log.table, head - MAX_EVENTS // 2 - 1, 1):
            progress = replace(progress, position=entry.position)
        return Step(progress, loss="Too much was waiting, so the oldest of it was left out.")
    # Whatever a backup brings is old, even if this server has never posted it.
    at = max(progress.at, restore.at if restore else 0)
    async for page in pages_before(log, head + 1, max(1, head - MAX_EVENTS)):
        position, reached = await timer.run(_newest_until(log, page, at))
        if reached:
            break
    return Step(Progress(position, at, address=progress.address, test=progress.test))


def _newest_until(log: TableLog, page: list[Entry], at: int) -> Steps[tuple[Position, bool]]:
    for entry in page:
        if entry.data and ((event := log.decode(entry)).restore or event.at <= at):
            return entry.position, True
        yield
    return page[-1].position, False


@dataclass
class _Batch:
    """Gathers the events that go in one message of results."""

    log: TableLog
    channel: Channel
    progress: Progress
    cards: dict[tuple[int, int], str] = field(default_factory=dict)

    def read(self, page: list[Entry]) -> Steps[bool]:
        """False once the message is complete."""
        for entry in page:
            # A damaged event is passed over.
            if entry.data and not self._take(self.log.decode(entry)):
                return False
            self.progress = replace(self.progress, position=entry.position)
            if self.progress.recap:
                return False
            yield
        return True

    def _take(self, event: Event[Any]) -> bool:
        posts, state, seen = self.channel.posts, self.log.state, _seen(self.log, event)
        withheld, undone = self.progress.withheld, state.all(Undone).get(str(event.seq))
        if event.undoes in withheld:
            withheld = tuple(seq for seq in withheld if seq != event.undoes)
        elif "results" in posts and _is_result(seen):
            if undone and undone.seats is None:
                withheld = (*withheld, event.seq)[-MAX_EVENTS:]
            elif not self._add_card(seen):
                return False
        if "recaps" in posts and seen.type == "end_night":
            ended = (night for night in state.all(Night).values() if night.last == event.seq)
            self.progress = replace(self.progress, recap=next(((n.id, 0) for n in ended), None))
        at, awaited = max(self.progress.at, event.at), self.progress.awaited
        if "mentions" in posts and newly_awaited(event, state):
            awaited += (event.seq,)
        self.progress = replace(self.progress, at=at, withheld=withheld, awaited=awaited)
        return True

    def _add_card(self, seen: Event[Any]) -> bool:
        card = text.card(seen, self.log.codec.system)
        size = text.units("\n\n".join([*self.cards.values(), card]))
        if fits := len(self.cards) < MAX_CARDS and size <= text.MAX_UNITS:
            self.cards[seen.seq, seen.undoes or 0] = card
        return fits


async def next_post(log: TableLog, channel: Channel, head: Position, timer: CpuTimer) -> Step:
    if channel.progress.awaited:
        return await _mention(log, channel)
    if channel.progress.recap:
        return await _recap_page(log, channel, *channel.progress.recap, timer)
    batch = _Batch(log, channel, channel.progress)
    async for page in pages(log.store, log.table, channel.progress.position, head, SHORT_PAGE):
        if not await timer.run(batch.read(page)):
            break
    progress = batch.progress
    if batch.cards:
        return Step(progress, "POST", text.results(batch.cards.values()), "", tuple(batch.cards))
    return Step(progress)


async def _recap_page(
    log: TableLog, channel: Channel, night_id: str, page: int, timer: CpuTimer
) -> Step:
    night, left = log.state.all(Night).get(night_id), []
    # Its end may have been undone since.
    if night and night.last and "recaps" in channel.posts:
        left = text.recap(await recap_of(log, night_id, timer))[page:]
    progress = replace(channel.progress, recap=(night_id, page + 1) if left[1:] else None)
    return Step(progress, "POST", left[0]) if left else Step(progress)


async def _mention(log: TableLog, channel: Channel) -> Step:
    """One message for all who still have something to answer."""
    seats: dict[str, Seat] = {}
    for seq in channel.progress.awaited if "mentions" in channel.posts else ():
        if event := await log.event_at(seq):
            seats |= {seat.id: seat for seat in newly_awaited(event, log.state)}
    done, table = replace(channel.progress, awaited=()), log.state.all(Campaign)[ONLY].name
    if not seats:
        return Step(done)
    return Step(done, "POST", text.mention(table, list(seats.values()), channel.users))
