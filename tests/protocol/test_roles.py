"""Every request in the schemas, from every role, over a real socket."""

import itertools
import json
import random

import pytest

from tests.invariants.moves import Inventor, requests_of
from tests.support.server import new_id
from tests.support.table import Table
from vttbridge.protocol import host
from vttbridge.protocol.codec import QUERIES
from vttbridge.protocol.messages import Refused
from vttbridge.systems import SYSTEMS

# Anything that is not listed here is the GM's alone.
SPECTATORS = {
    *("ping", "describe_system", "history", "browse_shop"),
    *("get_portrait", "report_overlay", "public_odds"),
}
PLAYERS = SPECTATORS | {
    *(
        "quote",
        "roll_odds",
        "claim_poster",
        "roll",
        "buy",
        "buy_list",
        "add_character",
        "claim_character",
        "edit_character",
    ),
    *("check_cart", "recap_night", "last_seen"),
    *("set_look", "upload"),
    *("reveal", "draw_dice", "use_draws"),
    *("save_roll", "remove_saved_roll", "answer_call"),
    *("use_item", "drop_item", "split_item", "stack_item", "annotate_item", "sell_loot"),
    *("transfer_item", "consent", "decline", "rename_seat", "pair_code"),
}
D20_PLAYERS = {
    *("sell", "buy_licence", "buy_composite", "convert", "issue_stick", "deposit_stick"),
    *("take_loan", "pay_loan", "sell_service", "settle_contract", "on_hand", "roll_character"),
}
SYSTEM_PLAYERS = {
    "stardrive": D20_PLAYERS,
    "d20-modern": D20_PLAYERS,
    "alternity": {"sell", "buy_together", "pocket_cash", "go_without"},
    "potestas": {"sell", "convert", "collect_income"},
    "virgin-expanse": {"burn_wealth", "take_strain", "accept_failure"},
    "solar-blades": {
        "sell",
        "give_points",
        "roll_luck",
        "decline_luck",
        "explain_loss",
        "roll_hook",
    },
}
TURNED_AWAY = ("Spectators only watch.", "Only the GM can do that.")


def examples(system):
    """Well-formed fields for every command and query."""
    table, chance = Table(system), random.Random(1)
    inventor = Inventor(system, table.state, table.gm, chance, itertools.repeat("word"))
    found = {"quote": {"command": {"type": "buy", "id": new_id(), "character": "missing"}}}
    for kind, definition in requests_of(system, "command", "query").items():
        while kind not in found:
            fields = inventor.command(definition)
            frame = json.dumps({"type": kind, "id": new_id(), **fields})
            if not isinstance(table.codec.read(frame), Refused):
                found[kind] = fields
    return found


def turned_away(answer):
    assert answer.get("code") not in ("bad_message", "unknown_type", "server_error"), answer
    return answer.get("code") == "forbidden" and answer["message"] in TURNED_AWAY


@pytest.mark.parametrize("role", ["gm", "player", "spectator"])
@pytest.mark.parametrize("system", SYSTEMS)
async def test_a_role_can_send_what_is_listed_and_nothing_else(live, system, role):
    requests, forms = examples(system), requests_of(system, "command", "query")
    # A system that is not listed is held to the roles that it declares.
    declared = {c.__struct_config__.tag for c in SYSTEMS[system].commands if c.role != "gm"}
    players = PLAYERS | SYSTEM_PLAYERS.get(system, declared)
    allowed = {"gm": set(requests), "player": players, "spectator": SPECTATORS}[role]
    table = await live.create_table(system)
    async with live.seat(table["tokens"][role]) as wire:
        for kind in requests.keys() - allowed:
            assert turned_away(await wire.request(kind, **requests[kind])), kind
            if "x-quotable" in forms[kind]:
                command = {"type": kind, "id": new_id(), **requests[kind]}
                assert turned_away(await wire.request("quote", command=command)), kind
        assert [event["seq"] for event in (await wire.ask("history"))["events"]] == [1]
        # Editing the game changes what the other commands take.
        for kind in sorted(allowed, key=lambda kind: (kind == "edit_game", kind)):
            assert not turned_away(await wire.request(kind, **requests[kind])), kind
    published = {"gm": ("gm", "player", "spectator"), "player": ("player", "spectator")}
    assert allowed == {k for k, f in forms.items() if f["x-role"] in published.get(role, (role,))}


async def test_no_seat_can_send_the_hosts_operations(live):
    table = await live.create_table()
    async with live.seat(table["tokens"]["gm"]) as gm:
        for operation in set(host.OPERATIONS) - set(QUERIES):
            answer = await gm.request(operation.__struct_config__.tag)
            assert answer["code"] == "unknown_type"


async def test_nothing_is_heard_before_hello(live):
    for kind, fields in examples("stardrive").items():
        async with live.socket() as wire:
            await wire.send({"type": kind, "id": new_id(), **fields})
            assert (await wire.receive())["type"] == "refused", kind
            assert await wire.close_code() == 4000
