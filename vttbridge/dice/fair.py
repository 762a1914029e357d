"""Dice that anyone can check: a hash chain fixed in advance, and the faces each link gives.

The server announces a chain's anchor, then reveals one link for each event with public rolls.
A link hashes to the one before it, so the server cannot swap it and nobody else can foresee it.
A link opens all before it, so secret rolls use seeds instead, each announced by its own hash.
"""

import hmac
import struct
from hashlib import sha256
from itertools import count

from vttbridge.dice.result import Draw

CHAIN_LENGTH = 1024
SEEDS_AHEAD = 8
"""So that a seed is announced before it is asked for, even when several people roll at once."""

_LINK_BYTES = 32
_WORD_VALUES = 2**32
_words_in = struct.Struct(">8I").unpack


class Chain:
    """An anchor and its links. The last link is the seed, HMAC-SHA-256(secret, chain_id)."""

    __slots__ = ("_hashes",)

    def __init__(self, secret: bytes, chain_id: str) -> None:
        hashes = [_hmac(secret, chain_id)]
        for _ in range(CHAIN_LENGTH):
            hashes.append(sha256(hashes[-1]).digest())
        self._hashes = b"".join(reversed(hashes))

    @property
    def anchor(self) -> bytes:
        """The hash of link 1, which is safe to publish."""
        return self._hashes[:_LINK_BYTES]

    def link(self, n: int) -> bytes:
        """Link `n`, from 1 to CHAIN_LENGTH. Revealing it reveals every earlier link."""
        if not 1 <= n <= CHAIN_LENGTH:
            raise IndexError(f"A chain has links 1 to {CHAIN_LENGTH}, not {n}.")
        return self._hashes[n * _LINK_BYTES : (n + 1) * _LINK_BYTES]


def secret_seed(secret: bytes, name: str) -> bytes:
    return _hmac(secret, f"seed {name}")


def follows(link: bytes, previous: bytes) -> bool:
    """Whether `link` comes straight after `previous`, which is a link or an anchor."""
    return sha256(link).digest() == previous


def fair_draw(link: bytes, nonce: str) -> Draw:
    """The one source for all the draws of a link or a seed, for dice of up to 2**32 sides."""
    words: list[int] = []
    blocks = count()

    def draw(sides: int) -> int:
        if not 1 <= sides <= _WORD_VALUES:
            raise ValueError(f"A fair die has from 1 to {_WORD_VALUES} sides, not {sides}.")
        # Words past the last whole multiple of `sides` would favour the low faces.
        limit = _WORD_VALUES - _WORD_VALUES % sides
        while True:
            if not words:
                words.extend(_words_in(_hmac(link, f"{nonce}:{next(blocks)}")))
            if (word := words.pop(0)) < limit:
                return word % sides + 1

    return draw


def _hmac(key: bytes, message: str) -> bytes:
    # Not `hmac.digest`, for which OpenSSL 3 looks up its algorithms on every call.
    return hmac.new(key, message.encode(), "sha256").digest()
