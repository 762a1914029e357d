"""From a price to its modifiers and its wording. The Virgin Expanse, "Modifiers"."""

from vttbridge.systems.virgin_expanse.structs import BulkCraft, Price

RARITY = {
    "ubiquitous": 15,
    "abundant": 10,
    "plentiful": 6,
    "common": 4,
    "average": 2,
    "scarce": 0,
    "rare": -2,
    "very_rare": -4,
    "extremely_rare": -6,
    "near_unique": -10,
}
QUANTITY = {
    "single": 6,
    "squad": 4,
    "platoon": 2,
    "company": 0,
    "battalion": -2,
    "brigade": -4,
    "regiment": -6,
}
CRAFTSMANSHIP = {"dreadful": 5, "poor": 2, "common": 0, "excellent": -2, "masterful": -5}
COMPONENT = {"structure": 0, "power": -2, "etheric": -4, "war": -6}
BULK_FACTOR = {"excellent": 2, "masterful": 5}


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


def _rarity(price: Price) -> tuple[str, int]:
    """The Virgin Expanse, "Rarity", and "Components" for archeotech."""
    value = RARITY.get(price.rarity, price.unique_modifier or 0)
    if priceless(price):
        value = RARITY["near_unique"]
    if price.archeotech and value > RARITY["extremely_rare"]:
        return "Extremely Rare", RARITY["extremely_rare"]
    return _words(price.rarity), value


def _quantity(price: Price, bulk_craft: BulkCraft) -> tuple[str, int]:
    """The Virgin Expanse, "Quantity", "Craftsmanship" and "Components".

    Read literally, the multiplier makes one masterpiece easier to get than one plain item, so the
    GM picks a reading with `bulk_craft`.
    """
    if price.component:
        return f"{_words(price.component)} component", COMPONENT[price.component]
    plain, factor = QUANTITY[price.quantity], BULK_FACTOR.get(price.craftsmanship, 1)
    value = {
        "penalty_only": min(plain, plain * factor),
        "from_single": QUANTITY["single"] + factor * (plain - QUANTITY["single"]),
        "literal": plain * factor,
    }[bulk_craft]
    name = _words(price.quantity)
    return name if value == plain else f"{name} of {price.craftsmanship} goods", value


def modifiers(price: Price, bulk_craft: BulkCraft, *, rebuilt: bool) -> list[tuple[str, int]]:
    """What the goods add to a Wealth test, by name."""
    if price.hull_sp:
        name = f"{'Hulk' if rebuilt else 'Hull'} of {price.hull_sp} SP"
        parts = [(name, -hull_terms(price.hull_sp, rebuilt=rebuilt)[0])]
    else:
        craft = f"{_words(price.craftsmanship)} craftsmanship", CRAFTSMANSHIP[price.craftsmanship]
        parts = [_rarity(price), _quantity(price, bulk_craft), craft]
    return [*parts, ("Market", price.adjustment)]


def price_text(price: Price) -> str:
    if price.hull_sp:
        parts = [f"Hull of {price.hull_sp} SP"]
    else:
        rarity, value = _rarity(price)
        if rarity == "Unique" and not priceless(price):
            rarity = f"Unique ({value:+})"
        lot = f"{price.component} component" if price.component else price.quantity
        parts = [rarity, *["archeotech"] * price.archeotech, lot, f"{price.craftsmanship} make"]
    if price.adjustment:
        parts.append(f"market {price.adjustment:+}")
    return ", ".join(parts)


def flaw(price: Price) -> str:
    """What bad craftsmanship does to a ship component. The Virgin Expanse, "Components"."""
    flaws = {"poor": "works as if damaged", "dreadful": "counts as destroyed, only scrap"}
    return flaws.get(price.craftsmanship, "") if price.component else ""
