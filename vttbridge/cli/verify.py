"""Checking an export's dice."""

import io
import json
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import click

from vttbridge.cli.console import json_option, progress, say, say_json


def _lines(file: Any, report: Callable[[int, int], None]) -> Iterator[str]:
    size, buffered = 0, io.BufferedReader(file)
    with suppress(OSError):
        size = os.fstat(file.fileno()).st_size if file.seekable() else 0
    # Windows PowerShell's > saves UTF-16.
    encoding = json.detect_encoding(buffered.peek(4))
    for number, line in enumerate(io.TextIOWrapper(buffered, encoding, "replace"), 1):
        yield line
        if size and number % 500 == 0:
            report(buffered.tell(), size)


@click.command()
@click.argument("file", type=click.File("rb"))
@json_option
def verify(file: Any, as_json: bool) -> None:
    """Check every public roll in an export. It needs no server."""
    from vttbridge.archive import verify as checking

    try:
        with progress("Checking") as report:
            found = checking.verify(_lines(file, report))
    except checking.VerifyError as error:
        raise click.ClickException(str(error)) from None
    if as_json:
        say_json(found)
        return
    say("Anchors. Compare them with those that you saw during play:")
    for chain in found.chains:
        retired = f", retired at event {chain.retired}" if chain.retired else ""
        say(f"  {chain.anchor}  event {chain.seq}, links used: {chain.used:,}{retired}")
    say(f"Events: {found.events:,}")
    say(f"Public rolls checked: {found.checked:,} (void: {found.void:,})")
    say(f"Not checked: rolls entered by the GM: {found.entered:,}")
    if found.unproven:
        say(f"Not checked: revealed rolls from before secret dice had seeds: {found.unproven:,}")
    say(f"Not checked: hidden events, which may hold secret rolls: {found.hidden:,}")
    say("Every public roll checks out.")
