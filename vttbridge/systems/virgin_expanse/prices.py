"""From a price to its modifiers and its wording. The Virgin Expanse, "Modifiers"."""

from typing import Any

from msgspec.structs import replace

from vttbridge.systems.virgin_expanse.rules import RARITY, Rules, modifier_for
from vttbridge.systems.virgin_expanse.structs import Price

SIZES: dict[Any, int] = {
    "single": 1,
    "squad": 10,
    "platoon": 40,
    "company": 150,
    "battalion": 600,
    "brigade": 3_000,
    "regiment": 10_000,
}
"""The most that each Quantity stands for. The text gives no numbers, so these are ours."""


def lot_price(price: Price, count: int) -> Price:
    """Several of a thing, as the smallest Quantity that holds them all, or else the largest."""
    heads = SIZES[price.quantity] * count
    lot: Any = next((name for name, size in SIZES.items() if size >= heads), "regiment")
    return replace(price, quantity=lot)


def divide_up(amount: int, by: int) -> int:
    return -(-amount // by)


def hull_terms(sp: int, *, rebuilt: bool) -> tuple[int, int]:
    """A hull's test penalty, and the Wealth that it costs for good.

    The Virgin Expanse, "Acquiring Entire Ships". Rounding up is our ruling.
    """
    share = 4 if rebuilt else 2
    penalty = divide_up(sp, share)
    return penalty, divide_up(penalty, share)


def priceless(price: Price) -> bool:
    """Unique goods that the GM has given no modifier."""
    return price.rarity == "unique" and price.unique_modifier is None and not price.hull_sp


def _words(word: str) -> str:
    return word.replace("_", " ").title()


def _counts_as(price: Price) -> str:
    """Archeotech is at least Extremely Rare. The Virgin Expanse, "Components"."""
    if not price.archeotech or priceless(price):
        return price.rarity
    unique = price.rarity == "unique"
    value = price.unique_modifier or 0 if unique else modifier_for(RARITY, price.rarity)
    return "extremely_rare" if value > modifier_for(RARITY, "extremely_rare") else price.rarity


def _rarity(price: Price, rules: Rules) -> tuple[str, int]:
    """The Virgin Expanse, "Rarity"."""
    if (rarity := _counts_as(price)) != "unique":
        return _words(rarity), modifier_for(rules.rarity, rarity)
    if price.unique_modifier is None:
        return "Unique", modifier_for(rules.rarity, "near_unique")
    return "Unique", price.unique_modifier


def _quantity(price: Price, rules: Rules) -> tuple[str, int]:
    """The Virgin Expanse, "Quantity", "Craftsmanship" and "Components".

    Read literally, the multiplier makes one masterpiece easier to get than one plain item, so the
    GM picks a reading with `bulk_craft`.
    """
    if price.component:
        return f"{_words(price.component)} component", modifier_for(
            rules.components, price.component
        )
    plain, single = (modifier_for(rules.quantity, lot) for lot in (price.quantity, "single"))
    factor = next(row.bulk for row in rules.craftsmanship if row.name == price.craftsmanship)
    value = {
        "penalty_only": min(plain, plain * factor),
        "from_single": single + factor * (plain - single),
        "literal": plain * factor,
    }[rules.bulk_craft]
    name = _words(price.quantity)
    return name if value == plain else f"{name} of {price.craftsmanship} goods", value


def modifiers(price: Price, rules: Rules, *, rebuilt: bool) -> list[tuple[str, int]]:
    """What the goods add to a Wealth test, by name."""
    if price.hull_sp:
        name = f"{'Hulk' if rebuilt else 'Hull'} of {price.hull_sp} SP"
        parts = [(name, -hull_terms(price.hull_sp, rebuilt=rebuilt)[0])]
    else:
        made = modifier_for(rules.craftsmanship, price.craftsmanship)
        craft = f"{_words(price.craftsmanship)} craftsmanship", made
        parts = [_rarity(price, rules), _quantity(price, rules), craft]
    return [*parts, ("Market", price.adjustment)]


def price_text(price: Price) -> str:
    if price.hull_sp:
        parts = [f"Hull of {price.hull_sp} SP"]
    else:
        rarity = _words(_counts_as(price))
        if rarity == "Unique" and not priceless(price):
            rarity = f"Unique ({price.unique_modifier:+})"
        lot = f"{price.component} component" if price.component else price.quantity
        parts = [rarity, *["archeotech"] * price.archeotech, lot, f"{price.craftsmanship} make"]
    if price.adjustment:
        parts.append(f"market {price.adjustment:+}")
    return ", ".join(parts)


def flaw(price: Price) -> str:
    """What bad craftsmanship does to a ship component. The Virgin Expanse, "Components"."""
    flaws = {"poor": "works as if damaged", "dreadful": "counts as destroyed, only scrap"}
    return flaws.get(price.craftsmanship, "") if price.component else ""
