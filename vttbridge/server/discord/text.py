"""The words of a post. All that people typed is escaped, so it shows as they typed it."""

import re
from collections.abc import Iterable
from typing import Any

from vttbridge.model.economy import AnyEconomy
from vttbridge.model.entities import Seat
from vttbridge.model.events import Event
from vttbridge.protocol.messages import NightRecap
from vttbridge.table.card_text import details, heading

MAX_UNITS = 4000
"""Discord takes 4,096 characters in an embed."""
MAX_MENTIONS = 50
_CARD_UNITS, _LINE_CHARACTERS = 3000, 400
# Marks of formatting, mentions, links and emoji, and the full stop of a numbered list.
_MARKUP = re.compile(r"[\\*_~`|<>#\-\[\]@:/]|(?<=\d)\.(?= )")

Message = dict[str, Any]


def units(text: str) -> int:
    """Its length where an emoji counts as two, which is the most that Discord could count."""
    return len(text.encode("utf-16-le")) // 2


def plain(text: str) -> str:
    line = " ".join(text.split())
    line = line if len(line) <= _LINE_CHARACTERS else f"{line[:_LINE_CHARACTERS]}…"
    return _MARKUP.sub(r"\\\g<0>", line)


def bold(text: str) -> str:
    return f"**{plain(text)}**"


def message(text: str, users: Iterable[str] = ()) -> Message:
    """The text goes in an embed, where Discord pings nobody and previews no link."""
    pinged = list(dict.fromkeys(users))[:MAX_MENTIONS]
    return {
        "content": " ".join(f"<@{user}>" for user in pinged),
        "embeds": [{"description": text}],
        "allowed_mentions": {"parse": [], "users": pinged},
    }


def paged(lines: Iterable[str], size: int = MAX_UNITS) -> list[str]:
    pages: list[str] = []
    for line in lines:
        if pages and units(pages[-1]) + units(line) < size:
            pages[-1] += f"\n{line}"
        else:
            pages.append(line)
    return pages


def _first_page(lines: Iterable[str], size: int) -> str:
    first, *rest = paged(lines, size)
    return f"{first}\n…" if rest else first


def card(seen: Event[Any], system: AnyEconomy) -> str:
    lines = filter(None, map(plain, details(seen, system.scores, "→")))
    return _first_page([bold(heading(seen)), *lines], _CARD_UNITS)


def results(cards: Iterable[str]) -> Message:
    return message("\n\n".join(cards))


def recap(night: NightRecap) -> list[Message]:
    headings = {night.title, *(section.heading for section in night.sections)}
    lines = (bold(line) if line in headings else plain(line) for line in night.text.split("\n"))
    return [message(page) for page in paged(lines)]


def mention(table: str, seats: list[Seat], users: dict[str, str]) -> Message:
    lines = (f"Something waits for {bold(seat.name)} at {plain(table)}." for seat in seats)
    pinged = (users[seat.id] for seat in seats if seat.id in users)
    return message(_first_page(lines, MAX_UNITS), pinged)


def address(table: str, link: str) -> Message:
    return message(f"Join {bold(table) if table else 'the table'} here: <{link}>")


def test() -> Message:
    return message("This is a test. vttbridge can post here.")
