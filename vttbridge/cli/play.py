"""Watching and rolling at a table from a terminal."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

import click

from vttbridge.cli.cards import card
from vttbridge.cli.console import json_option, say, say_json
from vttbridge.cli.options import option
from vttbridge.model.entities import ONLY, Campaign, Character, SavedRoll
from vttbridge.model.events import Event
from vttbridge.model.fields import RollVisibility

if TYPE_CHECKING:
    from vttbridge.client import Client

Named = TypeVar("Named", Character, SavedRoll)

LINK_VARIABLE = "VTTBRIDGE_LINK"
"""Keeps a token out of the shell's history and the list of processes."""


def _seated(link: str, play: Callable[["Client"], Awaitable[None]]) -> None:
    from vttbridge.client import Client, ClientError

    async def run(client: Client) -> None:
        async with client:
            await play(client)

    try:
        asyncio.run(run(Client.from_link(link)))
    except (ClientError, ValueError) as error:
        raise click.ClickException(str(error)) from None


def _named(name: str, among: Iterable[Named], what: str) -> Named:
    known = list(among)
    found = [one for one in known if name.casefold() in (one.name.casefold(), one.id)]
    if len(found) != 1:
        names = ", ".join(f"{one.name} ({one.id})" if found else one.name for one in found or known)
        fault = f'More than one {what} is called "{name}"' if found else f'No {what} is "{name}"'
        raise click.ClickException(f"{fault}. Choose from: {names or 'none yet'}.")
    return found[0]


def _show(event: Event[Any], as_json: bool) -> None:
    if as_json:
        say_json(event)
    else:
        for line in card(event):
            say(line)


@click.command()
@click.argument("link", envvar=LINK_VARIABLE)
@json_option
def watch(link: str, as_json: bool) -> None:
    """Follow a table as LINK's seat sees it, until Ctrl+C.

    VTTBRIDGE_LINK can hold the link instead.
    """

    async def follow(client: "Client") -> None:
        events = client.events()
        client.on_connection(lambda back: say("Back." if back else "Reconnecting...", err=True))
        say(f'Watching "{client.all(Campaign)[ONLY].name}" as {client.seat.name}.', err=True)
        async for event in events:
            _show(event, as_json)

    with suppress(KeyboardInterrupt):
        _seated(link, follow)


@click.command()
@click.argument("words", nargs=-1, required=True, metavar="LINK FORMULA")
@option(
    "--visibility",
    type=click.Choice(["public", "gm", "blind"]),
    default="public",
    show_default=True,
    help="gm: you and the GM see it. blind: only the GM does.",
)
@click.option("--character", metavar="NAME", help="Roll for this character.")
@click.option("--saved", is_flag=True, help="FORMULA is the name of a saved roll.")
@option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    default=30,
    show_default=True,
    metavar="SECONDS",
    help="How long to wait for the result.",
)
@json_option
def roll(
    words: tuple[str, ...],
    visibility: RollVisibility,
    character: str | None,
    saved: bool,
    timeout: float,
    as_json: bool,
) -> None:
    """Roll dice at a table, such as 4d6kh3.

    VTTBRIDGE_LINK can hold the link instead.
    """
    given = "://" in words[0] or "token=" in words[0]
    link, *formula = words if given else (os.environ.get(LINK_VARIABLE, ""), *words)
    if not (link and formula):
        raise click.UsageError("Give a seat's link, and then a formula such as 1d20+5.")

    def send(client: "Client") -> Awaitable[Event[Any]]:
        text = " ".join(formula)
        who = character and _named(character, client.all(Character).values(), "character").id
        if not saved:
            return client.roll(text, visibility, character=who)
        theirs = (one for one in client.all(SavedRoll).values() if who in (None, one.owner))
        return client.roll_saved(_named(text, theirs, "saved roll"), visibility)

    async def throw(client: "Client") -> None:
        try:
            async with asyncio.timeout(timeout):
                _show(await send(client), as_json)
        except TimeoutError:
            text = "No answer came. The dice may have been rolled: look at the table's log."
            raise click.ClickException(text) from None

    _seated(link, throw)
