"""Shopping hours, and the wait before a failed purchase may be tried again."""

from msgspec.structs import replace

from vttbridge.model import limits
from vttbridge.model.entities import Character, Dossier
from vttbridge.model.turn import AnyTurn

DAY = 24
MONTH = 30 * DAY
QUARTER = 3 * MONTH


def hours_text(hours: int) -> str:
    return "1 hour" if hours == 1 else f"{hours:,} hours"


def _bar(turn: AnyTurn, code: str, message: str) -> None:
    # The GM controls game time, so a lack of it never stops the GM's own command.
    if turn.actor.is_gm:
        turn.approvals.note_waiver(message, turn.card.audience_for(None, private=True))
    else:
        turn.forbid(code, message)


def need_hours(turn: AnyTurn, character: Character, hours: int) -> None:
    """Refuse what may take longer than the downtime that is left."""
    budget = turn.clock.downtime
    if budget is not None and hours > (left := max(0, budget - turn.dossier(character).hours)):
        _bar(
            turn,
            "out_of_time",
            f"That may take {hours_text(hours)}, and {character.name} has "
            f"{hours_text(left)} of downtime left.",
        )


def spend_hours(turn: AnyTurn, character: Character, hours: int) -> None:
    dossier = turn.dossier(character)
    turn.draft.put(replace(dossier, hours=dossier.hours + hours))
    turn.card.hours += hours


def missed_before(turn: AnyTurn, character: Character, goods: str) -> bool:
    return goods.casefold() in turn.dossier(character).retries


def _is_live(turn: AnyTurn, hour: int | None) -> bool:
    return hour is None or hour > turn.clock.hour


def check_retry(turn: AnyTurn, character: Character, goods: str) -> None:
    """Refuse goods that cannot be retried yet, or any goods once the retry list is full."""
    retries, most = turn.dossier(character).retries, limits.RETRIES_PER_CHARACTER
    if len(retries) >= most and sum(_is_live(turn, hour) for hour in retries.values()) >= most:
        _bar(
            turn,
            "too_many_misses",
            f"{character.name} has failed {most} purchases, and must wait to try any again.",
        )
    hour = retries.get(goods.casefold(), 0)
    if hour is None:
        _bar(turn, "too_soon", f"{character.name} cannot try for {goods} again until the GM says.")
    elif hour > turn.clock.hour:
        wait = hours_text(hour - turn.clock.hour)
        _bar(turn, "too_soon", f"{character.name} can try for {goods} again in {wait}.")


def bar_retry(turn: AnyTurn, character: Character, goods: str, hours: int | None) -> None:
    """Record a failed purchase. With no `hours`, only the GM can allow a retry."""
    dossier = turn.dossier(character)
    retries = {
        **dossier.retries,
        goods.casefold(): None if hours is None else turn.clock.hour + hours,
    }
    if len(retries) > limits.RETRIES_PER_CHARACTER:
        # Drop the oldest wait that has ended. One that still applies is never dropped.
        lifted = (name for name, at in retries.items() if not _is_live(turn, at))
        retries.pop(next(lifted, ""), None)
    turn.draft.put(replace(dossier, retries=retries))


def clear_retry(turn: AnyTurn, character: Character, goods: str) -> None:
    if missed_before(turn, character, goods):
        dossier = turn.dossier(character)
        retries = {name: at for name, at in dossier.retries.items() if name != goods.casefold()}
        turn.draft.put(replace(dossier, retries=retries))


def forget_lifted_bars(turn: AnyTurn) -> None:
    """Drop waits that have ended, where they have no later effect, to keep patches small."""
    for dossier in turn.draft.all(Dossier):
        retries = {name: at for name, at in dossier.retries.items() if _is_live(turn, at)}
        turn.draft.put(replace(dossier, retries=retries))
