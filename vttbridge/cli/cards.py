"""An event in words, for a terminal."""

from datetime import datetime
from typing import Any

from vttbridge.model.events import Event
from vttbridge.table.card_text import details, heading


def card(event: Event[Any]) -> list[str]:
    """A heading, and then its details, indented."""
    top = f"{datetime.fromtimestamp(event.at / 1000):%H:%M} #{event.seq} {heading(event)}"
    return [top, *(f"    {detail}" for detail in details(event, {}, "->") if detail)]
