"""Spending one link for each event that rolls in public, and one seed for its secret rolls."""

from hashlib import sha256
from typing import Any, TypeVar

from msgspec import Struct

from vttbridge import dice
from vttbridge.dice.fair import CHAIN_LENGTH, SEEDS_AHEAD
from vttbridge.model.context import Context, Reader
from vttbridge.model.events import Anchor, Event, Fair
from vttbridge.model.state import Chains, seed_name

T = TypeVar("T")


def announce(context: Context, count: int) -> list[Anchor]:
    """New chains, named after the random event id so that a rolled-back log cannot repeat one."""
    names = (f"{context.event_id}{n}" for n in range(count))
    return [Anchor(name, context.dice.chain(name).anchor.hex()) for name in names]


def announce_seeds(context: Context, count: int) -> list[str]:
    seed = context.dice.seed
    return [sha256(seed(seed_name(context.event_id, n))).hexdigest() for n in range(count)]


def start_afresh(event: Event[Any], context: Context, epoch: str) -> None:
    """Have the event retire every chain and seed, and announce new ones."""
    event.epoch, event.anchors = epoch, announce(context, 2)
    event.seed_hashes = announce_seeds(context, SEEDS_AHEAD)


class LiveRoller(Struct, eq=False):
    """Rolls for one event, and remembers the link and the seed that it used."""

    _chains: Chains
    _context: Context
    quoting: bool = False
    secret_nonce: str = ""
    seed: bytes | None = None
    fair: Fair | None = None
    anchors: list[Anchor] | None = None
    _nonce: str = ""
    _stream: dice.Draw | None = None
    _secret_stream: dice.Draw | None = None

    def roll(self, formula: str, nonce: str | None, reader: Reader[T]) -> tuple[T, dice.Roll]:
        if nonce is None:
            roll = dice.roll(formula, self._draw_in_secret)
        else:
            self._nonce = nonce
            roll = dice.roll(formula, self._stream or self._draw)
        return reader.read(roll), roll

    def _draw_in_secret(self, sides: int) -> int:
        if self._secret_stream is None:
            source = self._context.dice
            self.seed = source.seed(self._chains.seeds[0].name)
            self._secret_stream = source.secret_draw(self.seed, self.secret_nonce)
        return self._secret_stream(sides)

    def _draw(self, sides: int) -> int:
        # The link is taken at the first die, so that a formula with none uses no link.
        if self._stream is None:
            self._stream = self._open()
        return self._stream(sides)

    def _open(self) -> dice.Draw:
        chain, n = self._chains.anchors[0].chain, self._chains.used + 1
        if n > CHAIN_LENGTH:
            # A spare is always announced, so clients hold its anchor long before it is used.
            chain, n = self._chains.anchors[1].chain, 1
            self.anchors = announce(self._context, 1)
        link = self._context.dice.chain(chain).link(n)
        self.fair = Fair(chain, n, link.hex())
        return self._context.dice.public_draw(link, self._nonce)
