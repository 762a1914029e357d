"""The public odds of an event. They are worked out only when asked for, so no purchase waits."""

from vttbridge.live.replay import MAX_REPLAY_EVENTS, pages_before
from vttbridge.live.runner import Runner
from vttbridge.live.table_log import TableLog, new_context
from vttbridge.live.time_slices import CpuTimer, OvertimeError
from vttbridge.model.answers import not_found
from vttbridge.model.entities import Rulebook, Seat
from vttbridge.model.events import Event, Patch
from vttbridge.model.state import State
from vttbridge.server import limits
from vttbridge.store import Entry
from vttbridge.table.public_odds import PublicOdds, purchase_odds, ware_odds
from vttbridge.table.steps import Steps
from vttbridge.table.views import as_aired


async def public_odds(runner: Runner, seat: Seat, seq: int, timer: CpuTimer) -> PublicOdds:
    log = runner.log
    if seq > (await runner.state_for(seat)).seq:
        raise not_found("event")
    entries = await log.store.read(log.table, seq - 1, 1)
    event = as_aired(log.decode(entries[0]), log.state) if entries else None
    if not (event and event.terms and event.audience is None):
        return PublicOdds()
    system, context = log.codec.system, new_context(log.dice)
    try:
        if (before := await _state_before(log, entries[0], timer)) is None:
            return PublicOdds()
        if event.type == "show_ware":
            steps = ware_odds(system, before, log.state, event, context)
        else:
            steps = purchase_odds(system, before, event, context)
        return await timer.run(steps, limits.QUOTE_SECONDS)
    except OvertimeError:
        return PublicOdds()


async def _state_before(log: TableLog, entry: Entry, timer: CpuTimer) -> State | None:
    """None if that is long ago, or if the game was edited or the table restored since."""
    if log.state.seq - entry.seq >= MAX_REPLAY_EVENTS:
        return None
    with timer.counting():
        state = log.state.copy()
    head, rulebook, ids = state.event_id, dict(state.all(Rulebook)), list[str]()
    async for page in pages_before(log, state.seq + 1, entry.seq):
        ids += [read.id for read in page]
        await timer.run(_reverse(log, page, state), limits.QUOTE_SECONDS)
    whole = ids[:1] + ids[-1:] == [head, entry.id]
    return state if whole and state.all(Rulebook) == rulebook else None


def _reverse(log: TableLog, entries: list[Entry], state: State) -> Steps[None]:
    for entry in entries:
        patches = [Patch(p.kind, p.id, after=p.before) for p in log.decode(entry).patches or ()]
        state.apply(Event(entry.seq - 1, "", "", 0, patches=patches))
        yield
