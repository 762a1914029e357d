"""Games that are data: showing a preset, and checking a file."""

from typing import BinaryIO

import click

from vttbridge.cli.console import json_option, say, say_json
from vttbridge.cli.options import option
from vttbridge.model.system import AnySystem
from vttbridge.systems import PRESETS, SYSTEMS, defined

system_option = option("--system", type=click.Choice(list(SYSTEMS)))
system_file_option = option(
    "--system-file", type=click.File("rb"), help="A game's TOML file, in place of --system."
)


def _text_of(file: BinaryIO) -> str:
    """PowerShell's > saves UTF-16, and Notepad may add a byte-order mark."""
    from charset_normalizer import from_bytes

    data = file.read(1_000_000)
    match = from_bytes(data, cp_isolation=["utf_8", "utf_16"], threshold=100).best()
    if match is None:
        raise click.ClickException("That file is not Unicode text. Save it as UTF-8.")
    return str(match)


def chosen_system(system: str | None, file: BinaryIO | None) -> AnySystem:
    if (system is None) == (file is None):
        raise click.UsageError("Give either --system or --system-file.")
    if file is None:
        return SYSTEMS[system or ""]
    try:
        return defined.system_from(defined.read_definition(defined.from_toml(_text_of(file))))
    except defined.DefinitionError as error:
        raise click.ClickException(str(error)) from None


@click.group("system")
def system_group() -> None:
    """Work with games that are defined in a file."""


@system_group.command()
@click.argument("system", type=click.Choice(PRESETS), metavar="SYSTEM")
def show(system: str) -> None:
    """Print a preset's definition, as TOML."""
    click.echo(defined.preset_text(system).encode(), nl=False)


@system_group.command()
@click.argument("file", type=click.File("rb"))
@json_option
def check(file: BinaryIO, as_json: bool) -> None:
    """List a game's mistakes or, if it has none, the odds of its sample purchase."""
    from vttbridge.protocol.game_check import check_game
    from vttbridge.protocol.messages import CheckGame
    from vttbridge.table.steps import finish

    found = finish(check_game(CheckGame(id="", toml=_text_of(file)), None))
    for problem in found.problems:
        say(str(problem), err=True)
    if as_json:
        say_json(found)
    if found.problems:
        raise SystemExit(1)
    if as_json:
        return
    say("A table can use this game.")
    if found.refusal:
        say(f"The sample purchase ({found.price_text}): {found.refusal.message}")
    elif found.quote:
        say(f"The sample purchase ({found.price_text}):")
        for way in found.quote.outcomes:
            say(f"  {way.label}: {way.chance.exact} ({way.chance.value:.1%})")
