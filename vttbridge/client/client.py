"""What a program does at a table."""

import asyncio
import re
import secrets
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Self, TypeVar
from weakref import WeakSet

from vttbridge.client.errors import ClientError, ClosedError, RefusedError
from vttbridge.client.links import socket_url, split_link
from vttbridge.client.reconnecting_socket import ReconnectingSocket, Request
from vttbridge.client.replica import Gap
from vttbridge.model.answers import Quote
from vttbridge.model.audience import most_secret
from vttbridge.model.entities import Entity, SavedRoll, Seat
from vttbridge.model.events import Event
from vttbridge.model.fields import RollVisibility
from vttbridge.protocol.codec import encode
from vttbridge.protocol.messages import HistoryPage, Quoted

E = TypeVar("E", bound=Entity)
Feed = asyncio.Queue[Event[Any] | Gap | None]

_FRAME_BYTES = 256 * 1024
_PIECE_BYTES = 150_000
_CLOSED = "closed"


def _new_id() -> str:
    return secrets.token_urlsafe(16)


class Client:
    """One seat at a table. Use it with `async with`, which returns once the state has loaded.

    Requests wait through any outage. Put `asyncio.timeout` around one to stop waiting.
    """

    def __init__(self, address: str, token: str) -> None:
        self._socket = ReconnectingSocket(socket_url(address), token, self._publish)
        self._feeds: WeakSet[Feed] = WeakSet()
        self._task: asyncio.Task[None] | None = None
        self._uploading = asyncio.Lock()
        self._closed: ClosedError | None = None

    @classmethod
    def from_link(cls, link: str) -> Self:
        return cls(*split_link(link))

    async def __aenter__(self) -> Self:
        if self._task:
            raise RuntimeError("A client is opened once. Make another.")
        self._task = asyncio.create_task(self._run())
        seated = asyncio.create_task(self._socket.connected.wait())
        try:
            await asyncio.wait([self._task, seated], return_when=asyncio.FIRST_COMPLETED)
            if self._closed:
                raise self._closed
        except BaseException:
            await self.close()
            raise
        finally:
            seated.cancel()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])

    async def _run(self) -> None:
        closed = ClosedError(_CLOSED, "The client is closed.")
        try:
            await self._socket.run()
        except ClosedError as error:
            closed = error
        except Exception as error:
            closed = ClosedError("failed", f"The client failed: {error!r}")
            closed.__cause__ = error
        finally:
            self._closed = closed
            self._socket.connected.clear()
            for request in self._socket.requests.values():
                if not request.answer.done():
                    request.answer.set_exception(closed)
            self._publish(None)

    # The table, as this seat sees it

    @property
    def table(self) -> str:
        return self._socket.replica.welcome.table

    @property
    def system(self) -> str:
        return self._socket.replica.welcome.system

    @property
    def seat(self) -> Seat:
        seat = self._socket.replica.welcome.seat
        return self.all(Seat).get(seat.id, seat)

    @property
    def seq(self) -> int:
        """The number of the last event that the state includes."""
        return self._socket.replica.seq

    @property
    def present(self) -> list[str]:
        """The ids of the seats that are connected."""
        return self._socket.present

    @property
    def paused(self) -> bool:
        """Whether the GM has paused the stream, which holds new events back from spectators."""
        return self._socket.paused

    @property
    def connected(self) -> bool:
        return self._socket.connected.is_set()

    def on_connection(self, listener: Callable[[bool], None]) -> None:
        """Call `listener` each time that the connection is lost (False) or is back (True)."""
        self._socket.on_connection = listener

    def all(self, kind: type[E]) -> Mapping[str, E]:
        """The entities of one kind, such as `Character`, by id, as they are now."""
        return dict(self._socket.replica.kinds[kind.kind])

    # Events

    def events(self) -> AsyncIterator[Event[Any]]:
        """Each event from this call on, once and in order. It ends when the client is closed."""
        feed: Feed = asyncio.Queue()
        self._feeds.add(feed)
        if self._closed:
            feed.put_nowait(None)
        return self._follow(feed)

    def _publish(self, news: Event[Any] | Gap | None) -> None:
        for feed in self._feeds:
            feed.put_nowait(news)

    async def _follow(self, feed: Feed) -> AsyncIterator[Event[Any]]:
        try:
            while (news := await feed.get()) is not None:
                for event in await self._missed(news) if isinstance(news, Gap) else [news]:
                    yield event
        except ClosedError:
            pass
        if self._closed and self._closed.code != _CLOSED:
            raise self._closed

    async def _missed(self, gap: Gap) -> list[Event[Any]]:
        """Nothing, if the table has been restored to a log that the last event is not in."""
        events: list[Event[Any]] = []
        before: int | None = gap.head + 1
        while before and before > gap.seq:
            page = await self.history(before=before, limit=min(500, before - gap.seq))
            events += page.events
            before = page.before
        if not events or gap.event_id not in ("", events[-1].id):
            return []
        return [event for event in reversed(events) if event.seq > gap.seq]

    # Requests

    @contextmanager
    def _sending(self, kind: str, fields: dict[str, Any]) -> Iterator[Request]:
        if self._closed or not self._task:
            raise self._closed or RuntimeError("Open the client first, with `async with`.")
        command = fields.get("id") or _new_id()
        if not re.fullmatch(r"[\w-]{16,64}", command, re.ASCII) or command in self._socket.requests:
            raise ValueError("An id is 16 to 64 URL-safe characters, and not one that is waiting.")
        request = Request(encode({**fields, "type": kind, "id": command}))
        if len(request.frame) > _FRAME_BYTES:
            raise ValueError("A request is at most 256 kB. Send it in parts.")
        self._socket.send(command, request)
        try:
            yield request
        finally:
            del self._socket.requests[command]

    async def do(self, command: str, /, **fields: Any) -> Event[Any]:
        """Send a command, which happens at most once, and return its event."""
        with self._sending(command, fields) as request:
            event = await request.answer
        if not isinstance(event, Event):
            raise TypeError(f"{command} makes no event. Use ask().")
        return event

    async def ask(self, query: str, /, **fields: Any) -> Any:
        """The result of a query, or the `Link` of a command that makes one."""
        with self._sending(query, fields) as request:
            await request.answer
            if request.reply is None:
                # A socket's requests are answered in order, so a link comes before this or never.
                await self.ask("ping")
        if request.reply is None:
            text = f"{query} happened, but no reply came. If it made a link, reissue that."
            raise ClientError("no_reply", text)
        return request.reply.result

    async def roll(
        self, formula: str, visibility: RollVisibility = "public", *, character: str | None = None
    ) -> Event[Any]:
        return await self.do("roll", formula=formula, visibility=visibility, character=character)

    async def roll_saved(
        self, saved: SavedRoll, visibility: RollVisibility = "public"
    ) -> Event[Any]:
        """Roll it for its owner. One that was saved as secret stays secret."""
        return await self.do(
            "roll",
            formula=saved.formula,
            title=saved.name,
            visibility=most_secret(visibility, saved.visibility),
            # Not looked up: a character that has just gone must not leave the roll to the seat.
            character=None if saved.owner in self.all(Seat) else saved.owner,
        )

    async def set_portrait(self, character: str, picture: bytes) -> Event[Any]:
        """Upload a PNG, JPEG, WebP or GIF as the character's portrait."""
        # A socket holds one file at a time, and loses it if the connection drops.
        async with self._uploading:
            while True:
                try:
                    for offset in range(0, len(picture), _PIECE_BYTES) or [0]:
                        piece = picture[offset : offset + _PIECE_BYTES]
                        await self.ask("upload", offset=offset, data=piece)
                    return await self.do("set_look", character=character, portrait="uploaded")
                except RefusedError as refused:
                    if refused.code != "no_file":
                        raise

    async def quote(self, command: str, /, **fields: Any) -> Quote:
        """The exact odds of a command, which is not performed."""
        asked = {**fields, "type": command, "id": _new_id()}
        quoted: Quoted = await self.ask("quote", command=asked)
        return quoted.quote

    async def history(self, *, before: int | None = None, limit: int = 50) -> HistoryPage[Any]:
        """Older events, newest first and without their patches."""
        page: HistoryPage[Any] = await self.ask("history", before=before, limit=limit)
        return page

    async def search(self, words: str = "", **filters: Any) -> AsyncIterator[Event[Any]]:
        """Every match in the log, newest first. `filters` are `kind`, `seat` and `character`."""
        before: int | None = self.seq + 1
        while before:
            page = await self.ask("history", before=before, search=words, **filters)
            for event in page.events:
                yield event
            before = page.before
