"""Refuse dice that could be rolled, but not as whoever typed them can have meant.

`1d20d4` is valid in Foundry: it drops the four lowest of one die, and always gives 0.
"""

from vttbridge.dice.errors import Edit, FormulaError
from vttbridge.dice.formula import MAX_DICE, ComputedDice, Dice, Pool, Sides, face_range
from vttbridge.dice.modifiers import KEEPING, Modifier


def refuse_mistakes(term: Dice | ComputedDice | Pool) -> None:
    """Raise FormulaError for a modifier that does not fit what it follows."""
    count = len(term.members) if isinstance(term, Pool) else term.count
    sides = None if isinstance(term, Pool) else term.sides
    # How many dice count, without and with explosions.
    fewest = most = count if isinstance(count, int) else MAX_DICE
    for modifier in term.modifiers:
        if modifier.name in KEEPING:
            _check_keep(modifier, fewest, most)
            fewest, most = fewest - modifier.drops(fewest), most - modifier.drops(most)
        elif modifier.cap == 0:
            raise FormulaError("a cap of 0 allows nothing; leave the 0 out", modifier.position)
        elif isinstance(sides, int | str):
            check = _check_bound if modifier.name in ("min", "max") else _check_condition
            check(sides, modifier)
        most += _most_explosions(modifier, most)


def _check_keep(modifier: Modifier, fewest: int, most: int) -> None:
    number, start = modifier.number, modifier.position - 1
    if modifier.name in ("kh", "kl") and number > most:
        reason = f"this keeps {number} of only {most}; roll more dice or keep fewer"
        raise FormulaError(reason, modifier.position)
    if modifier.name in ("dh", "dl") and number >= fewest:
        raise FormulaError(
            f"d drops dice, and dropping {number} of {fewest} would leave none; "
            "drop fewer, or add dice with +, as in 1d20+1d4",
            modifier.position,
            (Edit(start, start, "+1"),),
        )


def _most_explosions(modifier: Modifier, dice: int) -> int:
    added = {"x": MAX_DICE, "xo": dice}.get(modifier.name, 0)
    return min(added, modifier.cap or added)


def _check_bound(sides: Sides, modifier: Modifier) -> None:
    bottom, top = face_range(sides)
    if modifier.number > top or (modifier.name == "max" and modifier.number < bottom):
        raise FormulaError(
            f"{modifier.name} limits each die and not the total; "
            f"give it a face from {bottom} to {top}",
            modifier.position,
        )


def _check_condition(sides: Sides, modifier: Modifier) -> None:
    bottom, top = face_range(sides)
    number, comparison = modifier.number, modifier.comparison
    # A macro may well ask for 1d20cs>=25, and that can mean only one thing.
    if comparison in ("<=", ">=", "parity") or any(map(modifier.matches, (bottom, top))):
        return
    never = "a coin never shows" if sides == "C" else f"a d{sides} never shows"
    start = modifier.position - 1
    end = start + len(modifier.name)
    edits: tuple[Edit, ...] = ()
    if comparison != "=":
        # In Roll20, > and < take in the number itself.
        side, face = ("more", top) if comparison == ">" else ("less", bottom)
        reason = f"{never} {side} than {number}; to include {face}, write {comparison}={face}"
        if modifier.cap is None:
            edits = (Edit(end + 1, end + 1, "="),)
    elif bottom < number < top:
        return
    elif modifier.name in ("x", "xo"):
        # Whoever types 3d6x10 for starting money wants a product.
        reason = f"x explodes dice, and {never} {number}; multiply with *"
        edits = (Edit(start, end, "*"),)
    else:
        reason = f"{never} {number}; give {modifier.name} a face from {bottom} to {top}"
    raise FormulaError(reason, modifier.position, edits)
