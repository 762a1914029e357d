"""Small values that every process shares through the store."""

from collections.abc import Callable
from typing import Generic, TypeVar

import msgspec

from vttbridge.store import Store

T = TypeVar("T")
R = TypeVar("R")


async def put_setting(store: Store, name: str, value: bytes) -> None:
    while (old := await store.setting(name)) != value:
        await store.swap_setting(name, old, value)


async def read_setting(store: Store, name: str, kind: type[T]) -> T:
    return msgspec.json.decode(await store.setting(name) or b"{}", type=kind)


async def edit_setting(store: Store, name: str, kind: type[T], edit: Callable[[T], R]) -> R:
    """Let `edit` change a JSON object in place, again if another process got there first."""
    while True:
        old = await store.setting(name)
        value = msgspec.json.decode(old or b"{}", type=kind)
        result = edit(value)
        new = msgspec.json.encode(value)
        if new == (old or b"{}") or await store.swap_setting(name, old, new):
            return result


class TableSetting(Generic[T]):
    """A JSON object that each table has beside its log. The prefix is part of the stored key."""

    def __init__(self, prefix: str, kind: type[T]) -> None:
        self._prefix, self._kind = f"{prefix}:", kind

    async def read(self, store: Store, table: str) -> T:
        return await read_setting(store, self._prefix + table, self._kind)

    async def edit(self, store: Store, table: str, edit: Callable[[T], R]) -> R:
        return await edit_setting(store, self._prefix + table, self._kind, edit)

    async def forget(self, store: Store, table: str) -> None:
        if await store.setting(self._prefix + table):
            await put_setting(store, self._prefix + table, b"")
