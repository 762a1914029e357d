"""Entries, a recording watcher and waits for the store tests."""

import asyncio
from contextlib import suppress

from vttbridge.store import Entry, Position, StoreUnavailableError


def entry(seq, branch="main"):
    return Entry(seq, f"{branch}-event-{seq}", f"{branch}-command-{seq}", b"\x00\xff%d" % seq)


def log(length, branch="main"):
    return [entry(seq, branch) for seq in range(1, length + 1)]


async def log_then(length, action):
    """A new log, and something that happens before it is finished."""
    for one in log(length, "new"):
        yield one
    await action()


def at(seq, branch="main"):
    return Position(seq, entry(seq, branch).id)


async def started(store, table, length=1):
    """Create a table, and return its epoch."""
    assert await store.create(table, log(length), b"secret")
    return (await store.head(table)).epoch


async def append(store, table, seq, epoch):
    return await store.commit(table, at(seq - 1), epoch, entry(seq))


async def until(condition):
    async with asyncio.timeout(15):
        while not condition():  # noqa: ASYNC110 - there is no event to wait on
            await asyncio.sleep(0.005)


async def recovered(store):
    async with asyncio.timeout(15):
        while True:
            with suppress(StoreUnavailableError):
                return await store.ping()
            await asyncio.sleep(0.02)


class Ears:
    def __init__(self):
        self.changes = 0
        self.signals = []

    def log_changed(self):
        self.changes += 1

    def signalled(self, data):
        self.signals.append(data)

    async def hear_change(self):
        await until(lambda: self.changes)
        self.changes = 0


async def watching(store, table):
    ears = Ears()
    await store.watch(table, ears)
    await ears.hear_change()
    return ears
