"""Purchase DCs as dollars, and back. Star*Drive, "Wealth and Money".

Our rulings: a payment rounds up to a DC and income rounds down, and past the table's last row every
eight DCs multiply the cash by ten.
"""

from fractions import Fraction

from vttbridge.systems.stardrive.rules import TENFOLD, Rules

GUILDERS_PER_DOLLAR = 100
MAX_DOLLARS = 10**15
"""JavaScript's whole numbers are exact only up to about nine times this."""


def cash_of(rules: Rules, dc: int) -> int:
    rows = rules.cash
    tenfolds = max(0, -((rows[-1].dc - dc) // TENFOLD))
    place = max(0, dc - TENFOLD * tenfolds - rows[0].dc)
    return int(rows[place].dollars * 10**tenfolds)


def dc_to_pay(rules: Rules, dollars: Fraction | int) -> int:
    """The lowest DC that covers a sum."""
    dc = rules.cash[0].dc
    while cash_of(rules, dc) < dollars:
        dc += 1
    return dc


def dc_worth(rules: Rules, dollars: Fraction | int) -> int:
    """The highest DC that a sum covers, and at least the table's first."""
    dc = dc_to_pay(rules, dollars)
    return dc if cash_of(rules, dc) == dollars else max(dc - 1, rules.cash[0].dc)


def dollars_text(dollars: Fraction | int) -> str:
    whole, cents = divmod(round(dollars * 100), 100)
    return f"${whole:,}.{cents:02}" if cents else f"${whole:,}"
