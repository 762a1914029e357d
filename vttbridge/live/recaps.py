"""Reading a game night back from the log, as a spectator would."""

from msgspec.structs import replace

from vttbridge.live.replay import pages_before
from vttbridge.live.table_log import TableLog
from vttbridge.live.time_slices import CpuTimer
from vttbridge.model.answers import not_found
from vttbridge.model.entities import ONLY, Campaign, Night
from vttbridge.protocol.messages import NightRecap
from vttbridge.store import Entry
from vttbridge.table.ledger import public_debts
from vttbridge.table.recap import Recap, as_text
from vttbridge.table.steps import Steps, one_step
from vttbridge.table.views import ONLOOKER, as_aired, view

MAX_SECONDS = 1
"""Of CPU, which is tens of thousands of events."""


def _take(log: TableLog, recap: Recap, entries: list[Entry]) -> Steps[None]:
    for entry in entries:
        event = as_aired(replace(log.decode(entry), patches=None), log.state)
        recap.add(view(event, ONLOOKER))
        yield


async def recap_of(log: TableLog, night_id: str, timer: CpuTimer) -> NightRecap:
    """One that is still under way is summed up so far."""
    system, state = log.codec.system, log.state
    if (night := state.all(Night).get(night_id)) is None:
        raise not_found("game night")
    recap, reached = Recap(system), (night.last or state.seq) + 1
    if night.last is None:
        recap.add_debts(await timer.run(one_step(public_debts, system, state)))
    async for entries in pages_before(log, reached, night.first):
        await timer.run(_take(log, recap, entries))
        reached = entries[-1].seq
        if timer.spent > MAX_SECONDS:
            break
    title, whole = f"{state.all(Campaign)[ONLY].name}: {night.name}", reached == night.first
    sections = await timer.run(one_step(recap.sections))
    return NightRecap(title, sections, as_text(title, sections, whole=whole), whole)
