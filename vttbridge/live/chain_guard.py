"""Knowing when a table's dice chains must be retired."""

import random
from functools import lru_cache, partial
from typing import Any

from vttbridge.dice import Draw
from vttbridge.dice.fair import Chain, fair_draw
from vttbridge.model.context import DiceSource
from vttbridge.model.events import Event

_secret_draw = partial(random.SystemRandom().randint, 1)


def dice_source(secret: bytes) -> DiceSource:
    return DiceSource(lru_cache(maxsize=1)(partial(Chain, secret)), _secret_draw)


class ChainGuard:
    """Hands out a table's dice, and remembers a link that was drawn from but is not in the log.

    Even the time that a roll takes can reveal its faces, so such a link is never used again.
    """

    def __init__(self, secret: bytes) -> None:
        self.dice = DiceSource(dice_source(secret).chain, _secret_draw, self._public_draw)
        self.exposed_link = ""
        self.trusted_epoch = ""
        """The store's epoch when the chains were last known to be new."""

    def _public_draw(self, link: bytes, nonce: str) -> Draw:
        self.exposed_link = link.hex()
        return fair_draw(link, nonce)

    def follow(self, event: Event[Any]) -> None:
        if event.epoch is not None or (event.fair and event.fair.link == self.exposed_link):
            self.exposed_link = ""
