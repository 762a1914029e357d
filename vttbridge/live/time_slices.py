"""Running long work in short time slices, and measuring the CPU time of each request."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from vttbridge.table.steps import Steps

T = TypeVar("T")

SLICE_SECONDS = 0.003
_REST_SECONDS = 0.001


class OvertimeError(Exception):
    pass


class TimeSlices:
    """All of a process's long work shares these, and the loop rests between one and the next."""

    def __init__(self) -> None:
        self.left = SLICE_SECONDS
        self._queue = asyncio.Lock()

    async def wait_for_next(self) -> None:
        async with self._queue:
            if self.left <= 0:
                # Not sleep(0): SQLite's threads never get the GIL from a loop that only polls.
                await asyncio.sleep(_REST_SECONDS)
                self.left = SLICE_SECONDS


class CpuTimer:
    def __init__(self, slices: TimeSlices) -> None:
        self.spent = 0.0
        """Seconds of CPU."""
        self._slices = slices

    @contextmanager
    def counting(self) -> Iterator[None]:
        """For work that must not be interrupted."""
        # On Windows, thread_time is too coarse to end a slice by.
        cpu, wall = time.thread_time(), time.perf_counter()
        try:
            yield
        finally:
            self.spent += time.thread_time() - cpu
            self._slices.left -= time.perf_counter() - wall

    async def run(self, steps: Steps[T], max_seconds: float = float("inf")) -> T:
        """Raises `OvertimeError` once this timer has counted more than `max_seconds`."""
        while self.spent <= max_seconds:
            if self._slices.left <= 0:
                await self._slices.wait_for_next()
            with self.counting():
                end = time.perf_counter() + self._slices.left
                try:
                    next(steps)
                    while time.perf_counter() < end:
                        next(steps)
                except StopIteration as done:
                    result: T = done.value
                    return result
        raise OvertimeError
