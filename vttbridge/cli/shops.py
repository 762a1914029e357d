"""Checking a shop file before it is imported."""

from typing import BinaryIO

import click

from vttbridge.cli.console import json_option, say, say_json
from vttbridge.cli.systems import chosen_system, system_file_option, system_option


@click.group()
def shop() -> None:
    """Work with shop files."""


def _by_name(_: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    if not all("=" in each for each in given):
        raise click.BadParameter(f"Write it as {option.metavar}.")
    return {name.strip(): value.strip() for name, _, value in (e.rpartition("=") for e in given)}


@shop.command()
@click.argument("file", type=click.File("rb"))
@system_option
@system_file_option
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="HEADING=ROLE",
    callback=_by_name,
    help="Say what a column is, such as Gun=name, Cost=price.dc, Notes=detail or Page=skip.",
)
@click.option("--leave-out", multiple=True, metavar="NAME", help="Leave out the row of this name.")
@json_option
def check(
    file: BinaryIO,
    system: str | None,
    system_file: BinaryIO | None,
    columns: dict[str, str],
    leave_out: tuple[str, ...],
    as_json: bool,
) -> None:
    """Read a spreadsheet or a copied table as an import would, and print its wares."""
    from vttbridge.spreadsheets import MAX_BYTES, Choices, read_isolated

    game, choices = chosen_system(system, system_file), Choices(columns, leave_out=leave_out)
    found = read_isolated(file.read(MAX_BYTES), getattr(file, "name", ""), game, choices=choices)
    for message in (*found.remarks, *found.problems):
        say(message, err=True)
    if found.problems:
        raise SystemExit(1)
    if as_json:
        say_json(found.listings)
        return
    for ware in found.listings:
        stock = "" if ware.stock is None else f"{ware.stock:,} in stock"
        weight = f"{ware.weight.amount:g} {ware.weight.unit}".strip() if ware.weight else ""
        facts = [game.price_text(ware.price), stock, "hidden" * ware.hidden, ware.note]
        facts += [ware.category and f"in {ware.category}", weight]
        facts += [f"{fact.label} {fact.value}" for fact in ware.details]
        facts += [f"{fact.label} (GM only) {fact.value}" for fact in ware.gm_details]
        say(f"{ware.name}: {'; '.join(filter(None, facts))}")
    say(f"Wares ready to import: {len(found.listings):,}")
