"""Reading an untrusted file in a process of its own, which is ended if it takes too much.

The process is watched from outside, since only Linux would enforce a limit on its memory.
"""

import multiprocessing
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection

import psutil

_POLL_SECONDS = 0.005


def read_watched(
    read: Callable[[bytes], bytes],
    data: bytes,
    *,
    memory: int,
    seconds: float,
    cancelled: threading.Event | None = None,
) -> bytes | None:
    """Block until `read(data)` is done. None if it crashed, passed a limit or was cancelled."""
    spawn = multiprocessing.get_context("spawn")
    ours, theirs = spawn.Pipe()
    reader = spawn.Process(target=_serve, args=(theirs, read), daemon=True)
    with theirs:
        reader.start()
    try:
        with ours, suppress(EOFError, OSError, psutil.NoSuchProcess):
            # Until it answers, it may still be a fork of this process, and as large.
            ours.recv_bytes()
            ours.send_bytes(data)
            process, deadline = psutil.Process(reader.pid), time.monotonic() + seconds
            while process.memory_info().rss < memory and time.monotonic() < deadline:
                if cancelled and cancelled.is_set():
                    break
                if ours.poll(_POLL_SECONDS):
                    return ours.recv_bytes()
        return None
    finally:
        reader.kill()
        reader.join()


def _serve(pipe: Connection, read: Callable[[bytes], bytes]) -> None:
    pipe.send_bytes(b"ready")
    pipe.send_bytes(read(pipe.recv_bytes()))
    # Stay until the answer is taken. Only Linux can tell the memory of a process that has ended.
    with suppress(OSError):
        pipe.poll(None)
