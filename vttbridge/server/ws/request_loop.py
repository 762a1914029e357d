"""What the host's socket and a seat's have in common: reading requests and answering each."""

import logging
from collections.abc import Awaitable, Callable
from typing import Any

from websockets import CloseCode

from vttbridge.model.answers import Refusal, RefusedError
from vttbridge.protocol.messages import PreviewImport, Refused
from vttbridge.server.metrics import counts
from vttbridge.server.services import Services
from vttbridge.server.ws.client_socket import ClientSocket
from vttbridge.server.ws.seat_budget import TOO_FAST, SeatBudget
from vttbridge.store import StoreUnavailableError
from vttbridge.table.steps import one_step

log = logging.getLogger(__name__)

UNAVAILABLE = Refusal("unavailable", "The server cannot reach its store just now.")
_LONG_FRAME = 5000

Answer = Callable[[Any], Awaitable[object]]


async def serve_requests(
    services: Services,
    client: ClientSocket,
    read: Callable[[str], Any],
    answer: Answer,
    budget: SeatBudget | None,
) -> None:
    """One request at a time, so a client that sends faster than that fills only its own socket.

    With no `budget`, there is no limit on their rate.
    """
    while True:
        frame = await client.socket.receive()
        if isinstance(frame, bytes):
            client.close(CloseCode.UNSUPPORTED_DATA, "Send JSON in text frames.")
            return
        if budget is None:
            await _respond(services, client, read(frame), answer)
            continue
        async with budget.lock:
            if len(frame) < _LONG_FRAME:
                request = read(frame)
            else:
                with budget.timed() as timer:
                    request = await timer.run(one_step(read, frame))
            if not budget.admits(len(frame)):
                invalid = isinstance(request, Refused)
                client.refuse(request.command if invalid else request.id, TOO_FAST)
                await budget.wait_after_refusal(len(frame))
                continue
            if not isinstance(request, PreviewImport):
                await _respond(services, client, request, answer)
                continue
        # It takes seconds, in another process, and the GM's other tabs need not wait for that.
        await _respond(services, client, request, answer)


async def _respond(services: Services, client: ClientSocket, request: Any, answer: Answer) -> None:
    if isinstance(request, Refused):
        client.refuse(request.command, Refusal(request.code, request.message))
    else:
        try:
            await answer(request)
        except RefusedError as refused:
            client.refuse(request.id, refused.refusal)
        except StoreUnavailableError as error:
            services.health.failed(error)
            counts["store_failures"] += 1
            client.refuse(request.id, UNAVAILABLE)
        except Exception:
            log.exception("A request failed", extra={"request": type(request).__name__})
            failed = Refusal("server_error", "That failed. The host's log says why.")
            client.refuse(request.id, failed)
