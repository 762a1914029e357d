"""Watching and rolling at a table from a terminal."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Literal

import click

from vttbridge.cli.cards import card
from vttbridge.cli.console import json_option, say, say_json
from vttbridge.cli.options import option
from vttbridge.model.entities import ONLY, Campaign
from vttbridge.model.events import Event

if TYPE_CHECKING:
    from vttbridge.client import Client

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
    visibility: Literal["public", "gm", "blind"],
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

    async def throw(client: "Client") -> None:
        try:
            async with asyncio.timeout(timeout):
                _show(await client.roll(" ".join(formula), visibility), as_json)
        except TimeoutError:
            text = "No answer came. The dice may have been rolled: look at the table's log."
            raise click.ClickException(text) from None

    _seated(link, throw)
