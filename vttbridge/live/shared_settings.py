"""Small values that every process shares through the store."""

from collections.abc import Callable
from typing import TypeVar

import msgspec

from vttbridge.store import Store

T = TypeVar("T")
R = TypeVar("R")


async def put_setting(store: Store, name: str, value: bytes) -> None:
    while (old := await store.setting(name)) != value:
        await store.swap_setting(name, old, value)


async def forget_setting(store: Store, name: str) -> None:
    if await store.setting(name):
        await put_setting(store, name, b"")


async def edit_setting(store: Store, name: str, kind: type[T], edit: Callable[[T], R]) -> R:
    """Let `edit` change a JSON object in place, again if another process got there first."""
    while True:
        old = await store.setting(name)
        value = msgspec.json.decode(old or b"{}", type=kind)
        result = edit(value)
        new = msgspec.json.encode(value)
        if new == (old or b"{}") or await store.swap_setting(name, old, new):
            return result
