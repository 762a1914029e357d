"""A ware's other columns: which of them players may see, and what it weighs."""

import re
import unicodedata
from fractions import Fraction

from vttbridge.model.description import Weight
from vttbridge.spreadsheets.marks import without_footnotes

STATISTICS = (
    "ac", "accuracy", "acc", "actions", "ammo", "ammunition", "ap", "arcane spell failure", "armor",
    "armor check penalty", "armor class", "armor penalty", "armour", "bulk", "burst radius",
    "caliber", "calibre", "capacity", "cargo", "carrying capacity", "class", "clip", "clip size",
    "crew", "crit", "critical", "damage", "damage type", "defence", "defense", "direct hit damage",
    "dmg", "encumbrance", "equipment bonus", "handling", "hands", "hardness", "hit points", "hp",
    "init", "initiative", "length", "mag", "magazine", "maneuver", "manoeuvre", "max dex",
    "max dex bonus", "max speed", "maximum dex bonus", "min str", "mode", "nonprof bonus",
    "nonproficient bonus",
    "pass", "passengers", "pen", "penetration", "properties", "range", "range increment",
    "rate of fire", "reach", "reflex dc", "reload", "rof", "shield bonus", "shots", "size", "skill",
    "slots", "speed", "splash damage", "stealth", "strength", "top speed", "toughness", "type",
)  # fmt: skip
"""Headings that rulebooks print for all to read. Any other column may be the GM's own."""

_UNIT = r"[^\W\d]{1,12}"
_WEIGHT = re.compile(
    rf"(?P<whole>\d{{1,3}}(?:[, ]\d{{3}})+|\d{{0,9}})"
    r"(?P<decimals>[.,]\d\d?|(?<!\d)\.\d+|(?<=^0)\.\d+)?"
    rf" ?(?P<fraction>\d/[1-9]\d?)? ?(?P<unit>{_UNIT})?\.?"
)


def is_statistic(heading: str) -> bool:
    """Also with a unit or a footnote, as in "Speed (30 ft.)" or "Critical2"."""
    bare = without_footnotes(heading).casefold()
    words = re.sub(r"\((?:[\d/. ]|ft|lb|kg|m|s)*\)|\d$|\.", "", bare).split()
    return " ".join(words) in STATISTICS


def weight_of(cell: str, heading: str) -> Weight | None:
    """From "2.5 lb.", "½ lb." or a number under "Weight (kg)". None unless it is plainly one."""
    spaced = re.sub(r"(?=[¼-¾⅓-⅞])", " ", without_footnotes(cell[:40]))
    text = unicodedata.normalize("NFKC", spaced).replace("⁄", "/").strip()
    match = _WEIGHT.fullmatch(text)
    if not match or not (match["whole"] or match["decimals"] or match["fraction"]):
        return None
    digits = (re.sub("[, ]", "", match["whole"]) or "0") + (match["decimals"] or "").replace(
        ",", "."
    )
    amount = Fraction(digits) + Fraction(match["fraction"] or 0)
    named = re.search(rf"(?:[(,\[] ?| in )({_UNIT})\b", heading)
    unit = match["unit"] or (named[1] if named else "")
    return Weight(float(amount), unit) if amount <= 10**9 else None
