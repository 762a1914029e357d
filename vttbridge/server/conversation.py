"""What the host's socket and a seat's have in common: reading requests and answering each."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import Any

from websockets import CloseCode

from vttbridge.model.answers import Refusal, RefusedError
from vttbridge.protocol.messages import PreviewImport, Refused
from vttbridge.server.allowance import TOO_FAST, Allowance
from vttbridge.server.hub import Hub
from vttbridge.server.metrics import counts
from vttbridge.server.peer import Peer
from vttbridge.store import StoreUnavailableError
from vttbridge.table.steps import one_step

log = logging.getLogger(__name__)

UNAVAILABLE = Refusal("unavailable", "The server cannot reach its store just now.")
_LONG_FRAME = 5000

Answer = Callable[[Any], Awaitable[None]]


async def converse(
    hub: Hub, peer: Peer, read: Callable[[str], Any], answer: Answer, allowance: Allowance | None
) -> None:
    """One request at a time, so a client that sends faster than that fills only its own socket.

    With no `allowance`, there is no limit on their rate.
    """
    while True:
        frame = await peer.socket.recv()
        if isinstance(frame, bytes):
            await peer.hang_up(CloseCode.UNSUPPORTED_DATA, "Send JSON in text frames.")
            return
        if allowance is None:
            await _respond(hub, peer, read(frame), answer)
            continue
        async with allowance.turn:
            if len(frame) < _LONG_FRAME:
                request = read(frame)
            else:
                with allowance.metered() as meter:
                    request = await meter.run(one_step(read, frame))
            if not allowance.admits(len(frame)):
                invalid = isinstance(request, Refused)
                peer.refuse(request.command if invalid else request.id, TOO_FAST)
                await allowance.wait_after_refusal(len(frame))
                continue
            if not isinstance(request, PreviewImport):
                await _respond(hub, peer, request, answer)
                continue
        # It takes seconds, in another process, and the GM's other tabs need not wait for that.
        await _respond(hub, peer, request, answer)


async def _respond(hub: Hub, peer: Peer, request: Any, answer: Answer) -> None:
    if isinstance(request, Refused):
        peer.refuse(request.command, Refusal(request.code, request.message))
    else:
        try:
            return await answer(request)
        except RefusedError as refused:
            peer.refuse(request.id, refused.refusal)
        except StoreUnavailableError as error:
            hub.health.failed(error)
            counts["store_failures"] += 1
            peer.refuse(request.id, UNAVAILABLE)
        except Exception:
            log.exception("A request failed", extra={"request": type(request).__name__})
            failed = Refusal("server_error", "That failed. The host's log says why.")
            peer.refuse(request.id, failed)
    # Frames that have arrived are read without a pause, which others are waiting for.
    return await asyncio.sleep(0)
