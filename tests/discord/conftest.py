from secrets import token_hex

import pytest

from tests.discord.stand_in import WEBHOOK, Discord, redirect
from tests.server.conftest import redis, stack
from tests.server.rig import in_process, until

__all__ = ["redis", "stack"]


@pytest.fixture(autouse=True)
def discord(monkeypatch):
    with Discord() as stand_in:
        redirect(stand_in.port, monkeypatch.setattr)
        yield stand_in
    assert stand_in.invalid == []


@pytest.fixture
async def server(discord, tmp_path, stack):
    return await stack.enter_async_context(in_process(tmp_path, rate_limit=False))


@pytest.fixture
async def table(server):
    return await server.create_table(name="Verge")


@pytest.fixture
async def gm(server, table, stack):
    """At a table that is connected to Discord."""
    wire = await stack.enter_async_context(server.seat(table["tokens"]["gm"]))
    await wire.ask("set_discord", webhook=WEBHOOK)
    return wire


@pytest.fixture
async def player(server, table, stack):
    return await stack.enter_async_context(server.seat(table["tokens"]["player"]))


@pytest.fixture
def caught_up(discord):
    """Waits until all that went before has been dealt with, and gives the channel's text."""

    async def wait(wire):
        # A mention follows the results that were read with it, so it takes two rolls.
        for label in (token_hex(8), token_hex(8)):
            await wire.do("roll", formula="1d4", title=label)
            await until(lambda label=label: label in discord.text)
        return discord.text

    return wait
