"""Coins: what a purse is worth, paying from it, and sums in words."""

from collections.abc import Mapping, Sequence
from typing import Any

from vttbridge.systems.defined.definition import Coin

MAX_COINS = 10**9
"""Of one kind in one purse."""


class Currency:
    """Every sum is a whole number of the smallest coin."""

    def __init__(self, coins: Sequence[Coin]) -> None:
        self.coins = sorted(coins, key=lambda coin: coin.value)
        self._change = [coin for coin in reversed(self.coins) if coin.change or coin.value == 1]

    @property
    def published(self) -> list[dict[str, Any]]:
        """For pages and shop files, which read and write sums in these coins."""
        return [
            {
                "id": coin.id,
                "label": coin.label,
                "value": coin.value,
                "change": coin in self._change,
            }
            for coin in reversed(self.coins)
        ]

    def worth(self, sheet: Mapping[str, Any]) -> int:
        total = 0
        for coin in self.coins:
            total += sheet.get(coin.id, 0) * coin.value
        return total

    def move(self, sheet: dict[str, Any], amount: int) -> None:
        """Add a sum to the purse, or pay one: smallest coins first, and then take the change."""
        for coin in self.coins:
            if amount >= 0:
                break
            handed = min(sheet[coin.id], -(amount // coin.value))
            sheet[coin.id] -= handed
            amount += handed * coin.value
        for coin, count in self._fewest(max(0, amount)):
            sheet[coin.id] = min(MAX_COINS, sheet[coin.id] + count)

    def text(self, amount: int) -> str:
        if not self.coins:
            return f"{amount:,}"
        parts = " ".join(f"{count:,} {coin.id}" for coin, count in self._fewest(abs(amount)))
        return "−" * (amount < 0) + (parts or f"0 {self._change[0].id}")

    def _fewest(self, amount: int) -> list[tuple[Coin, int]]:
        parts = []
        for coin in self._change:
            count, amount = divmod(amount, coin.value)
            if count:
                parts.append((coin, count))
        return parts
