"""The portrait that a socket's upload makes."""

import asyncio
import threading

from vttbridge.portraits import portrait_from
from vttbridge.server.ws.client_socket import ClientSocket
from vttbridge.server.ws.seat_budget import SeatBudget


async def uploaded_portrait(client: ClientSocket, budget: SeatBudget) -> bytes:
    """It uses up the file. With none it is empty, since the command may be a repeat."""
    if client.file is None:
        return b""
    over = threading.Event()
    async with budget.previewing():
        picture, client.file = client.uploaded(), None
        try:
            return await asyncio.to_thread(portrait_from, picture, over)
        finally:
            over.set()
