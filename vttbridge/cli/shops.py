"""Checking a shop file before it is imported."""

from typing import BinaryIO

import click

from vttbridge.cli.console import json_option, say, say_json
from vttbridge.cli.systems import chosen_system, system_file_option, system_option


@click.group()
def shop() -> None:
    """Work with shop files."""


@shop.command()
@click.argument("file", type=click.File("rb"))
@system_option
@system_file_option
@json_option
def check(file: BinaryIO, system: str | None, system_file: BinaryIO | None, as_json: bool) -> None:
    """Read a CSV, TSV, xlsx or ods file as an import would, and print its wares."""
    from vttbridge.spreadsheets import MAX_BYTES, read_isolated

    game = chosen_system(system, system_file)
    found = read_isolated(file.read(MAX_BYTES), getattr(file, "name", ""), game)
    for message in (*found.remarks, *found.problems):
        say(message, err=True)
    if found.problems:
        raise SystemExit(1)
    if as_json:
        say_json(found.listings)
        return
    for ware in found.listings:
        stock = "" if ware.stock is None else f"{ware.stock:,} in stock"
        facts = (game.price_text(ware.price), stock, "hidden" * ware.hidden, ware.note)
        say(f"{ware.name}: {'; '.join(filter(None, facts))}")
    say(f"Wares ready to import: {len(found.listings):,}")
