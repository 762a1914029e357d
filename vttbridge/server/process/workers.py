"""Further processes that accept from the same socket. They share tables through Redis alone."""

import asyncio
import gc
import logging
import multiprocessing
import socket
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from multiprocessing.process import BaseProcess
from typing import Any

from vttbridge.server.process import app, logs
from vttbridge.server.settings import Settings
from vttbridge.store import StoreError

log = logging.getLogger(__name__)


async def _serve(settings: Settings, listener: socket.socket) -> None:
    stop, loop = app.stop_signal(), asyncio.get_running_loop()

    def stop_with(parent: BaseProcess) -> None:
        parent.join()
        loop.call_soon_threadsafe(stop.set)

    threading.Thread(
        target=stop_with, args=(multiprocessing.parent_process(),), daemon=True
    ).start()
    async with app.serving(settings, listener, backing_up=False):
        gc.freeze()
        await stop.wait()


def _work(settings: Settings, listener: socket.socket, starting: Any) -> None:
    logs.configure(settings.log_format)
    starting.close()
    try:
        app.run(_serve(settings, listener))
    except StoreError as error:
        log.error("A worker could not start", extra={"cause": str(error)})


async def _start(settings: Settings, listener: socket.socket) -> BaseProcess:
    """Return once it has loaded its code, or died."""
    spawn = multiprocessing.get_context("spawn")
    started, starting = spawn.Pipe(duplex=False)
    worker = spawn.Process(target=_work, args=(settings, listener, starting))
    with starting:
        worker.start()
    with started, suppress(EOFError, OSError):
        await asyncio.to_thread(started.recv)
    log.info("Started a worker", extra={"pid": worker.pid})
    return worker


@asynccontextmanager
async def others(
    settings: Settings, listener: socket.socket, stop: asyncio.Event
) -> AsyncIterator[None]:
    """Keep the other workers running. They start first, or this one would accept everyone."""
    if settings.workers > 1:
        # A store that cannot be used is reported once, and not by each worker.
        await (await settings.storage.open()).close()
    workers = await asyncio.gather(
        *(_start(settings, listener) for _ in range(settings.workers - 1))
    )

    async def keep() -> None:
        while not stop.is_set():
            for number, worker in enumerate(workers):
                if not worker.is_alive():
                    log.error("A worker ended", extra={"pid": worker.pid, "code": worker.exitcode})
                    workers[number] = await _start(settings, listener)
            with suppress(TimeoutError):
                await asyncio.wait_for(stop.wait(), 1)
        for worker in workers:
            worker.terminate()
        for worker in workers:
            await asyncio.to_thread(worker.join)

    keeper = asyncio.create_task(keep())
    try:
        yield
    finally:
        stop.set()
        await keeper
