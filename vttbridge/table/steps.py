"""Long work that its caller can interrupt."""

from collections.abc import Callable, Generator
from typing import TypeVar

T = TypeVar("T")

Steps = Generator[None, None, T]
"""Yields after each short step, and returns the result. What it reads must not change meanwhile."""


def one_step(work: Callable[..., T], *args: object) -> Steps[T]:
    """For work that cannot be divided."""
    yield
    return work(*args)


def finish(steps: Steps[T]) -> T:
    """Take every step at once."""
    try:
        while True:
            next(steps)
    except StopIteration as done:
        result: T = done.value
        return result
