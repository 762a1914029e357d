"""Makes each table's requests to Discord, one at a time among all processes. No command waits.

Progress is stored before a post is sent, and taken back only if Discord surely did not post it.
So a crash can lose one message, which the GM is told, but never repeats one.
"""

import asyncio
import secrets
import time
from contextlib import suppress

from msgspec.structs import replace

from vttbridge.live import tasks
from vttbridge.live.discord_channel import CHANNELS, Channel, Claim, Posted, connected_tables
from vttbridge.live.join_link import join_url
from vttbridge.live.pauses import PAUSES
from vttbridge.live.runner import Runner
from vttbridge.live.table_log import NoSuchTableError
from vttbridge.live.time_slices import CpuTimer
from vttbridge.model.answers import RefusedError
from vttbridge.model.entities import ONLY, Campaign
from vttbridge.server.discord import backlog, text, webhook
from vttbridge.server.discord.backlog import Step
from vttbridge.server.services import Services
from vttbridge.store import StoreUnavailableError

EVERY_SECONDS = 2.0
"""What happens in this time shares a message. A channel takes about 30 a minute."""
CLAIM_SECONDS = 20.0
"""Longer than a request can take."""
RETRY_SECONDS = (2.0, 5.0, 15.0, 30.0, 60.0)
MAX_TABLES_AT_ONCE = 50
_UNCONFIRMED = "Discord did not confirm a post. It may be missing, and is not sent twice."


class Poster:
    def __init__(self, services: Services) -> None:
        self._services, self._store, self._address = services, services.store, services.address
        self._visits: dict[str, asyncio.Task[None]] = {}
        self._room = asyncio.Semaphore(MAX_TABLES_AT_ONCE)
        self._idle: set[str] = set()
        """Tables with nothing to post, which need no visit until someone opens them."""
        self._announced: set[tuple[str, int]] = set()
        """Tables, with their channel's `since`. Processes can differ on the address, so each
        posts its own only once."""
        self._address.on_change(self._address_changed)

    def _address_changed(self) -> None:
        self._idle.clear()
        self._announced.clear()

    async def keep_posting(self) -> None:
        while True:
            await asyncio.sleep(EVERY_SECONDS)
            with suppress(StoreUnavailableError):
                tables = await connected_tables(self._store)
                for table in tables - self._visits.keys():
                    if table in self._services.runners or table not in self._idle:
                        self._visits[table] = tasks.spawn(self._visit(table))

    async def stop(self) -> None:
        """A post that is under way gets a moment to be confirmed."""
        if visits := list(self._visits.values()):
            await asyncio.wait(visits, timeout=2)
        for visit in visits:
            visit.cancel()

    async def _visit(self, table: str) -> None:
        address = self._address.public
        self._idle.discard(table)
        try:
            async with self._room:
                if not await self._advance(table) and address == self._address.public:
                    self._idle.add(table)
        except (NoSuchTableError, RefusedError):
            # It was deleted, or cannot be opened, which whoever tries is told.
            self._idle.add(table)
        finally:
            del self._visits[table]

    async def _advance(self, table: str) -> bool:
        """Take one step. False if there is nothing to do."""
        channel, now = await CHANNELS.read(self._store, table), time.time()
        if channel.webhook is None or channel.stopped:
            return False
        if channel.not_before > now or (channel.claim and channel.claim.expires > now):
            return True
        if channel.claim:
            step: Step | None = Step(channel.progress, loss=_UNCONFIRMED * channel.claim.posts)
        elif channel.name is None or channel.unsure:
            # Asking posts nothing, so an outage cannot swallow one message after another.
            step = Step(channel.progress, "GET")
        else:
            step = await self._notice(table, channel) or await self._from_log(table, channel)
        if step is None and channel.failures:
            step = Step(channel.progress, "GET")
        if step is None:
            return False
        if (
            await self._take(table, channel, step)
            and step.progress.address != channel.progress.address
        ):
            self._note_announced(table, channel, step.progress.address)
        return True

    def _note_announced(self, table: str, channel: Channel, address: str) -> None:
        if address == self._address.public:
            self._announced.add((table, channel.since))

    async def _runner(self, table: str) -> Runner:
        # Loading counts as use, which would keep a table in memory for ever.
        return self._services.runners.get(table) or await self._services.runner(table)

    async def _notice(self, table: str, channel: Channel) -> Step | None:
        progress, address = channel.progress, self._address.public
        if channel.test != progress.test:
            return Step(replace(progress, test=channel.test), "POST", text.test())
        self._note_announced(table, channel, progress.address)
        if (
            not address
            or "address" not in channel.posts
            or (table, channel.since) in self._announced
        ):
            return None
        name = (await self._runner(table)).log.state.all(Campaign)[ONLY].name
        paused = (await PAUSES.read(self._store, table)).current
        await self._address.refresh()
        link = await join_url(self._store, address, table)
        if not link or address != self._address.public:
            return None
        post = text.address("" if paused else name, link)
        return Step(replace(progress, address=address), "POST", post)

    async def _from_log(self, table: str, channel: Channel) -> Step | None:
        progress, stored = channel.progress, await self._store.head(table)
        owed = progress.awaited or progress.recap
        if not stored or (stored.position == progress.position and not owed):
            return None
        runner, timer = await self._runner(table), CpuTimer(self._services.limits.slices)
        await runner.sync()
        log, head = runner.log, runner.log.position
        # The pause is read after the head, so that no event up to there can follow an unseen one.
        paused = (await PAUSES.read(self._store, table)).current
        step = await backlog.new_start(log, progress, timer)
        if step := step or await backlog.retraction(log, progress):
            return step
        return None if paused else await backlog.next_post(log, channel, head, timer)

    async def _take(self, table: str, seen: Channel, step: Step) -> bool:
        """True if its request was made, and will not be made again."""
        claim = Claim(secrets.token_hex(8), time.time() + CLAIM_SECONDS, step.method == "POST")

        def begin(channel: Channel) -> bool:
            # Otherwise another process was first, or the GM has changed something.
            if unchanged := channel == seen:
                channel.claim = claim if step.method else None
                # An edit can safely be repeated, so it counts only once it is confirmed.
                channel.progress = seen.progress if step.message else step.progress
                if step.loss:
                    channel.note_loss(step.loss)
            return unchanged

        if not (await CHANNELS.edit(self._store, table, begin) and step.method and seen.webhook):
            return False
        answer = await webhook.request(seen.webhook, step.method, step.body, step.message)

        def end(channel: Channel) -> None:
            if channel.claim == claim:
                _note_progress(channel, seen, step, answer)
                _note_state(channel, step, answer)

        await CHANNELS.edit(self._store, table, end)
        return answer.result != "later"


def _note_progress(channel: Channel, before: Channel, step: Step, answer: webhook.Answer) -> None:
    posting = step.method == "POST"
    if answer.result == "later":
        channel.progress = before.progress
    elif answer.result == "unknown" and posting:
        channel.note_loss(_UNCONFIRMED)
    elif answer.result == "refused" and step.method != "GET":
        channel.progress = step.progress
        channel.note_loss(answer.problem if posting else "Discord refused to change a post.")
    elif answer.result == "done":
        new = [Posted(answer.id, step.events)] if step.events and answer.id else []
        kept = (*step.progress.posted, *new)[-backlog.KEPT_POSTS :]
        channel.progress = replace(step.progress, posted=kept)
        channel.last_post = time.time() if posting else channel.last_post


def _note_state(channel: Channel, step: Step, answer: webhook.Answer) -> None:
    asking, wait = step.method == "GET", answer.wait
    channel.claim, channel.stopped = None, answer.result == "gone"
    if answer.result in ("done", "unknown"):
        channel.unsure = answer.result == "unknown"
    if answer.result == "done" and asking:
        channel.name = answer.name
    if answer.result == "done" or (answer.result == "refused" and not asking):
        channel.problem, channel.failures = "", 0
    else:
        wait = wait or RETRY_SECONDS[min(channel.failures, len(RETRY_SECONDS) - 1)]
        channel.problem, channel.failures = answer.problem, channel.failures + 1
    channel.not_before = time.time() + wait
