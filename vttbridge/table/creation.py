"""A table's first event."""

from collections.abc import Mapping
from typing import Any

from vttbridge.model.audience import EVERYONE
from vttbridge.model.commands import Command
from vttbridge.model.context import Context
from vttbridge.model.entities import ONLY, Campaign, Clock, Shop
from vttbridge.model.events import Event
from vttbridge.model.fields import Role
from vttbridge.model.state import State
from vttbridge.model.system import AnySystem
from vttbridge.table.commands.seats import HOST, add_seat
from vttbridge.table.commands.shops import stock
from vttbridge.table.decide import event_of
from vttbridge.table.fair_dice import LiveRoller, start_afresh
from vttbridge.table.listings import Listing
from vttbridge.table.playing import open_turn

FIRST_SEATS: Mapping[Role, str] = {"gm": "GM", "player": "Player", "spectator": "Overlay"}


def creation_event(
    system: AnySystem,
    name: str,
    token_hashes: Mapping[Role, str],
    context: Context,
    epoch: str,
    *,
    rules: Any = None,
    trusting: bool = False,
    starter_shop: bool = False,
) -> Event[Any]:
    """Open a table with a seat for each role that has a token."""
    state = State()
    roller = LiveRoller(state.chains, context)
    turn = open_turn(system, state, HOST, Command(id=""), context, roller)
    turn.draft.put(Campaign(ONLY, name, system.id, rules or system.rules(), trusting))
    turn.draft.put(Clock(ONLY))
    system.founded(turn)
    for role, token_hash in token_hashes.items():
        add_seat(turn, FIRST_SEATS[role], role, token_hash, overlay=role == "spectator")
    if starter_shop and system.starter_shop():
        shop = Shop(turn.new_id(), "General store", open=True)
        turn.draft.put(shop)
        stock(turn, shop, [Listing(*ware) for ware in system.starter_shop()])
    turn.card.show(name, EVERYONE)
    turn.card.kind, turn.card.outcome = "create_table", system.name
    event = event_of(turn)
    start_afresh(event, context, epoch)
    return event
