"""Who is the host.

A host link holds a single-use code, not a token, because it is printed where logs are kept.
"""

import secrets
import time
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from vttbridge.admin.tokens import hashed
from vttbridge.live.shared_settings import edit_setting, put_setting, read_setting
from vttbridge.store import Store, StoreUnavailableError

T = TypeVar("T")

CODE_SECONDS = 3600
_MAX_TOKENS = 50
_SETTING = "host_keys"

Keys = dict[str, float | None]
"""Hashes, with the time at which each code expires. A token never does."""


def _add_link(address: str, keys: Keys) -> str:
    for key, expires in list(keys.items()):
        if expires is not None and expires < time.time():
            del keys[key]
    code = secrets.token_hex(16)
    keys[hashed(code)] = time.time() + CODE_SECONDS
    return f"{address}/#host={code}"


def _sign_in(presented: str, keys: Keys) -> str | None:
    expires = keys.get(hashed(presented), 0)
    if expires is None:
        return presented
    if expires < time.time():
        return None
    del keys[hashed(presented)]
    token = secrets.token_hex(24)
    keys[hashed(token)] = None
    for oldest in [key for key, until in keys.items() if until is None][:-_MAX_TOKENS]:
        del keys[oldest]
    return token


async def host_link(store: Store, address: str) -> str:
    return await edit_setting(store, _SETTING, Keys, partial(_add_link, address))


async def sign_out_everywhere(store: Store) -> None:
    await put_setting(store, _SETTING, b"{}")


class HostKeys:
    """While the store is unwritable, changes are kept in memory so that the host can sign in."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._unsaved: Keys = {}

    async def link(self, address: str) -> str:
        return await self._edit(partial(_add_link, address))

    async def sign_in(self, presented: str) -> str | None:
        """A good token back again, a new token for a good code, and otherwise None."""
        return await self._edit(partial(_sign_in, presented))

    async def save(self) -> None:
        if self._unsaved:
            await self._edit(lambda keys: None)

    async def _edit(self, change: Callable[[Keys], T]) -> T:
        def with_unsaved(keys: Keys) -> T:
            keys.update(self._unsaved)
            return change(keys)

        try:
            result = await edit_setting(self._store, _SETTING, Keys, with_unsaved)
            self._unsaved = {}
        except StoreUnavailableError:
            stored = await read_setting(self._store, _SETTING, Keys)
            result = with_unsaved(keys := dict(stored))
            # A key that has gone is kept as one that has expired.
            now = dict.fromkeys(stored, 0.0) | keys
            self._unsaved = {
                key: until for key, until in now.items() if until != stored.get(key, 0)
            }
        return result
