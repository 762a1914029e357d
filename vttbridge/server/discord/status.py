"""What the GM is told of a table's Discord channel, which never includes the webhook."""

from vttbridge.live.discord_channel import CHANNELS
from vttbridge.protocol.messages import DiscordState, DiscordStatus
from vttbridge.store import Store


def _milliseconds(seconds: float | None) -> int | None:
    return None if seconds is None else round(seconds * 1000)


async def status_of(store: Store, table: str) -> DiscordStatus:
    channel = await CHANNELS.read(store, table)
    state: DiscordState = "checking" if channel.name is None else "connected"
    if channel.webhook is None:
        state = "off"
    elif channel.problem:
        state = "stopped" if channel.stopped else "retrying"
    return DiscordStatus(
        state,
        channel.posts,
        channel.users,
        channel.name or "",
        channel.problem,
        _milliseconds(channel.last_post),
        channel.loss,
        _milliseconds(channel.loss_at),
    )
