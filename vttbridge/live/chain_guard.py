"""Knowing when a table's dice chains and seeds must be retired."""

from functools import lru_cache, partial
from typing import Any

from vttbridge.dice import Draw
from vttbridge.dice.fair import Chain, fair_draw, secret_seed
from vttbridge.model.context import DiceSource
from vttbridge.model.events import Event


def dice_source(secret: bytes) -> DiceSource:
    return DiceSource(lru_cache(maxsize=1)(partial(Chain, secret)), partial(secret_seed, secret))


class ChainGuard:
    """Hands out a table's dice, and remembers a link or a seed that was drawn from but not spent.

    Even the time that a roll takes can reveal its faces, so neither is ever used again.
    """

    def __init__(self, secret: bytes) -> None:
        source = dice_source(secret)
        self.dice = DiceSource(source.chain, source.seed, self._secret_draw, self._public_draw)
        self.exposed_link = ""
        self.exposed_seed = False
        """Only the oldest announced seed is ever drawn from."""
        self.trusted_epoch = ""
        """The store's epoch when the chains were last known to be new."""

    def _public_draw(self, link: bytes, nonce: str) -> Draw:
        self.exposed_link = link.hex()
        return fair_draw(link, nonce)

    def _secret_draw(self, seed: bytes, nonce: str) -> Draw:
        self.exposed_seed = True
        return fair_draw(seed, nonce)

    def follow(self, event: Event[Any]) -> None:
        if event.epoch is not None or (event.fair and event.fair.link == self.exposed_link):
            self.exposed_link = ""
        if event.seed_hashes:
            self.exposed_seed = False
