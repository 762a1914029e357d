"""From a command to its event or its refusal."""

from typing import Any

from vttbridge.model import formats
from vttbridge.model.answers import Refusal, RefusedError
from vttbridge.model.approvals import HeldError
from vttbridge.model.audience import GM_ONLY, Audience, narrowed, widened
from vttbridge.model.commands import Command
from vttbridge.model.context import Context
from vttbridge.model.draft import changes_in, insiders
from vttbridge.model.entities import Character, Item, Seat
from vttbridge.model.events import Event, Patch, Seed
from vttbridge.model.formats import current_format
from vttbridge.model.state import State
from vttbridge.model.system import AnySystem, TableTurn
from vttbridge.model.turn import AnyTurn
from vttbridge.table.cleanup import clean_up
from vttbridge.table.commands.draws import DrawDice
from vttbridge.table.commands.queue import Consent, Decline
from vttbridge.table.fair_dice import LiveRoller, announce_seeds, start_afresh
from vttbridge.table.holding import call_off, hold
from vttbridge.table.ledger import goods_of
from vttbridge.table.playing import open_turn


def decide(
    system: AnySystem, state: State, seat: Seat, command: Command, context: Context
) -> Event[Any] | Refusal:
    """Judge a command against the state, which stays as it is."""
    roller = LiveRoller(state.chains, context)
    try:
        turn = open_turn(system, state, seat, command, context, roller)
        roller.secret_nonce = turn.command.id
        turn = _played(turn, command)
    except RefusedError as refused:
        return refused.refusal
    turn.card.notes += turn.approvals.granted.notes
    clean_up(turn)
    if roller.seed:
        turn.card.seeds = [seed := _seed_of(turn, roller.seed)]
        if isinstance(command, DrawDice):
            command.keep(turn, seed)
    event = event_of(turn)
    event.command, event.seat, event.by = command.id, seat.id, seat.name
    event.fair, event.anchors = roller.fair, roller.anchors
    # Whether it rolled in secret or not, so that nobody can tell. A public roll holds no secret.
    if (roller.seed or event.audience is not None or event.type != "roll") and state.chains.seeds:
        event.seed_hashes = announce_seeds(context, 1)
    if turn.approvals.granted.request:
        event.asked, event.asked_by = turn.command.id, turn.actor.seat.name
    return event


def _seed_of(turn: AnyTurn, seed: bytes) -> Seed:
    """It opens every secret roll of the event, so it is only for those who see them all."""
    card, count = turn.card, 0
    # On a public card for several characters, getting it would show that no other had rolled.
    audience: Audience
    audience = insiders(card.character) if card.audience is None else card.audience
    for roll in card.rolls:
        if roll.secret:
            audience, count = narrowed(audience, roll.audience), count + len(roll.dice)
    return Seed(turn.draft.state.seq + 1, seed.hex(), turn.command.id, count, audience=audience)


def _played(turn: TableTurn, sent: Command) -> TableTurn:
    """The turn whose card and draft make the event."""
    try:
        turn.play()
    except HeldError as held:
        if not turn.dice.drawn:
            return hold(turn, held)
        _void(turn, "It needed an answer before the dice.")
    except RefusedError as refused:
        request = turn.approvals.granted.request
        if turn.dice.drawn:
            _void(turn, refused.refusal.message)
        elif request and isinstance(sent, (Consent, Decline)):
            return call_off(turn, request, refused.refusal.message)
        else:
            raise
    return turn


def _void(turn: TableTurn, reason: str) -> None:
    """Keep the roll, but no effect. A refusal would let a player retry until the dice suit."""
    turn.draft.rewind()
    if request := turn.approvals.granted.request:
        turn.draft.remove(request)
    turn.card.created, turn.card.hours = None, 0
    turn.card.conclude(f"Void: {reason}", success=False)


def _changes_access(turn: AnyTurn, patch: Patch[Any]) -> bool:
    old, new = patch.before, patch.after
    if isinstance(old, Item) and new:
        # Liens on other items are shown only to those who can see the loan that holds them.
        # What stacks is no loan, and whether it moved or joined a stack may be a secret.
        return patch.former != patch.audience and not turn.system.stacks(new)
    if not (isinstance(old, Character) and new):
        return False
    return bool(old.owners != new.owners or old.visibility != new.visibility)


def _who_sees(patches: list[Patch[Any]]) -> Audience:
    audience: Audience = GM_ONLY
    for patch in patches:
        audience = widened(audience, widened(patch.former, patch.audience))
    return audience


def event_of(turn: AnyTurn) -> Event[Any]:
    card, context = turn.card, turn.context
    event: Event[Any] = Event(
        turn.draft.state.seq + 1,
        context.event_id,
        card.kind,
        context.now,
        title=card.success_title if card.success and card.success_title else card.title,
        character=card.character.id if card.character else None,
        created=card.created,
        success=card.success,
        outcome=card.outcome,
        hours=card.hours,
        modifiers=card.modifiers or None,
        rolls=card.rolls or None,
        notes=card.notes or None,
        audience=card.audience,
        digest=context.digest,
        format=current_format(formats.MIGRATIONS),
        system_format=current_format(turn.system.migrations),
    )
    # Apart, because CPython passes any more keywords than those through a dictionary.
    event.roller, event.formula, event.grade = card.roller, card.formula, card.grade
    event.call, event.called, event.undoes = card.call, card.called or None, card.undoes
    event.seeds, event.reveals, event.message = card.seeds, card.reveals, card.message
    event.goods, event.terms = card.goods or None, card.terms
    if turn.draft.writes:
        event.patches = patches = turn.draft.patches()
        event.changes = changes_in(patches) or None
        if moved := [patch for patch in patches if _changes_access(turn, patch)]:
            event.access, event.access_for = True, _who_sees(moved)
    if turn.draft.writes or card.orders or card.goods:
        event.goods = goods_of(event, turn.system, turn.draft.state, card.orders)
    if card.character and (card.hours or card.public_outcome):
        event.insiders, event.public_outcome = insiders(card.character), card.public_outcome
    if card.success is not None:
        event.rolls, event.changes = card.rolls, event.changes or []
    return event


def renew_dice(state: State, context: Context, epoch: str) -> Event[Any]:
    """Retire every chain and seed, because some may have been shown in writes that were lost."""
    event: Event[Any] = Event(
        state.seq + 1,
        context.event_id,
        "new_dice",
        context.now,
        title="Fresh dice",
        format=current_format(formats.MIGRATIONS),
    )
    start_afresh(event, context, epoch)
    return event
