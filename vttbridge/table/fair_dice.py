"""Spending the hash chain: one link for each event that rolls in public."""

from typing import TypeVar

from vttbridge import dice
from vttbridge.dice.fair import CHAIN_LENGTH
from vttbridge.model.context import Context, Reader
from vttbridge.model.events import Anchor, Fair
from vttbridge.model.state import Chains

T = TypeVar("T")


def announce(context: Context, count: int) -> list[Anchor]:
    """New chains, named after the random event id so that a rolled-back log cannot repeat one."""
    names = (f"{context.event_id}{n}" for n in range(count))
    return [Anchor(name, context.dice.chain(name).anchor.hex()) for name in names]


class LiveRoller:
    """Rolls for one event, and remembers the link that it used."""

    quoting = False

    def __init__(self, chains: Chains, context: Context) -> None:
        self._chains = chains
        self._context = context
        self._stream: dice.Draw | None = None
        self._nonce = ""
        self.fair: Fair | None = None
        self.anchors: list[Anchor] | None = None

    def roll(self, formula: str, nonce: str | None, reader: Reader[T]) -> tuple[T, dice.Roll]:
        if nonce is None:
            roll = dice.roll(formula, self._context.dice.secret_draw)
        else:
            self._nonce = nonce
            roll = dice.roll(formula, self._stream or self._draw)
        return reader.read(roll), roll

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
