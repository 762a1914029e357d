"""Starts and stops one way of sharing, starts it again if it fails, and knows its state."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import AsyncExitStack, aclosing

from vttbridge.admin.addresses import Address
from vttbridge.live import tasks
from vttbridge.model.answers import RefusedError
from vttbridge.protocol.host import Sharing, Way
from vttbridge.server.limits import Limits
from vttbridge.server.settings import Settings
from vttbridge.server.sharing import cloudflare, network, tailscale
from vttbridge.server.sharing.cloudflared_download import installed
from vttbridge.server.sharing.progress import SharingError, Step, Steps

log = logging.getLogger(__name__)

RETRY_SECONDS = (1, 5, 15, 30, 60, 120)
"""The pauses before each new start of what once worked. After the last, it has failed."""
_STEADY_SECONDS = 300


class Supervisor:
    serve_at: network.ServeAt

    def __init__(self, settings: Settings, address: Address, limits: Limits) -> None:
        self._settings, self._address, self._limits = settings, address, limits
        self.status: Sharing | None = None
        self.on_status: Callable[[Sharing], None] = lambda status: None
        self._task: asyncio.Task[None] | None = None
        self._wanted: tuple[Way, str] | None = None
        self._lock = asyncio.Lock()

    async def start(self, way: Way, *, download: bool = False, ip: str = "") -> None:
        """Returns at once. Asking again for what is already under way changes nothing."""
        self._address.refuse_if_fixed()
        if self._settings.workers > 1:
            message = "A server with --workers cannot share itself. Give it a --public-url."
            raise RefusedError("cannot_share", message)
        if way == "cloudflare" and not (download or installed(self._settings.storage.data_dir)):
            raise RefusedError("needs_download", "cloudflared must be downloaded first.")
        async with self._lock:
            if self._task and not self._task.done() and self._wanted == (way, ip):
                return
            await self._end()
            self._wanted, self.status = (way, ip), Sharing(way, "starting", "Starting to share.")
            self._task = tasks.spawn(self._supervise(way, ip, download))

    async def stop(self) -> None:
        async with self._lock:
            await self._end()

    async def _end(self) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])
        self._task = self.status = None
        await self._address.share(None)

    def _steps(self, way: Way, ip: str, download: bool) -> Steps:
        port, data_dir = self._settings.port, self._settings.storage.data_dir
        if way == "cloudflare":
            return cloudflare.share(data_dir, port, may_download=download)
        return (
            tailscale.share(port) if way == "tailscale" else network.share(self.serve_at, port, ip)
        )

    async def _supervise(self, way: Way, ip: str, download: bool) -> None:
        pauses: list[int] | None = None
        while True:
            began = time.monotonic()
            error, worked = await self._run(way, self._steps(way, ip, download and pauses is None))
            if worked and (pauses is None or time.monotonic() - began > _STEADY_SECONDS):
                pauses = list(RETRY_SECONDS)
            self._show(
                way, Step("reconnecting" if pauses else "failed", str(error), link=error.link)
            )
            await self._address.share(None)
            if not pauses:
                return
            await asyncio.sleep(pauses.pop(0))

    async def _run(self, way: Way, steps: Steps) -> tuple[SharingError, bool]:
        """Why it ended, and whether it was ever on."""
        worked = False
        try:
            async with AsyncExitStack() as stack:
                if way != "network":
                    stack.enter_context(self._limits.behind_a_tunnel())
                    await stack.enter_async_context(self.serve_at("127.0.0.1"))
                async for step in await stack.enter_async_context(aclosing(steps)):
                    if step.address:
                        worked = True
                        await self._address.share(step.address)
                    self._show(way, step)
        except SharingError as error:
            return error, worked
        except OSError as error:
            return SharingError(f"Sharing failed: {error.strerror}."), worked
        except Exception:
            log.exception("Sharing failed")
        return SharingError("Sharing failed. The host's log says why."), worked

    def _show(self, way: Way, step: Step) -> None:
        status = Sharing(way, step.state, step.message, step.link, step.other_ips)
        if status != self.status:
            self.status = status
            self.on_status(status)
