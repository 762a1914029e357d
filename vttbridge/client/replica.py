"""A seat's copy of the table, kept from what the server sends. It does no I/O."""

from collections import defaultdict
from typing import Any, NamedTuple

from vttbridge.model.entities import Entity
from vttbridge.model.events import Event
from vttbridge.protocol.messages import Entities, Events, Welcome


class Gap(NamedTuple):
    """A snapshot took the place of the events after `seq`, whose id may be known, up to `head`."""

    seq: int
    head: int
    event_id: str


class Replica:
    welcome: Welcome[Any]

    def __init__(self) -> None:
        self.kinds: defaultdict[str, dict[str, Any]] = defaultdict(dict)
        self.seq = 0
        self.cursor: str | None = None
        """None until the copy is whole, and again while a snapshot is due."""
        self._event_id = self._event_cursor = ""
        self._pages: list[Entity] = []
        self._news: list[Event[Any] | Gap] = []

    @property
    def caught_up(self) -> bool:
        """Whether it has all that had happened when the server last welcomed it."""
        return self.cursor is not None and self.seq >= self.welcome.head

    def take(self, message: Welcome[Any] | Entities[Any] | Events[Any]) -> None:
        if isinstance(message, Events):
            for event in message.events:
                if event.seq > self.seq:
                    self._apply(event, message.cursor)
            return
        if isinstance(message, Welcome):
            self.welcome = message
            if not message.snapshot:
                return
            self.cursor, self._pages = None, []
        self._pages += message.entities or ()
        if not message.more:
            self._adopt_snapshot()

    def news(self) -> list[Event[Any] | Gap]:
        """What has happened since the last call, in order."""
        news, self._news = self._news, []
        return news

    def _apply(self, event: Event[Any], cursor: str) -> None:
        for patch in event.patches or ():
            if patch.after is None:
                self.kinds[patch.kind].pop(patch.id, None)
            else:
                self.kinds[patch.kind][patch.id] = patch.after
        self.seq, self._event_id, self._event_cursor = event.seq, event.id, cursor
        self.cursor = cursor if self.cursor and not event.access else None
        self._news.append(event)

    def _adopt_snapshot(self) -> None:
        self.kinds.clear()
        for entity in self._pages:
            self.kinds[entity.kind][entity.id] = entity
        head = self.welcome.head
        if head > self.seq > 0:
            self._news.append(Gap(self.seq, head, self._event_id))
        if self.welcome.cursor != self._event_cursor:
            self._event_id = ""
        self.seq, self.cursor, self._pages = head, self.welcome.cursor, []
