"""Refuse dice that could be rolled, but not as whoever typed them can have meant.

`1d20d4` is valid in Foundry: it drops the four lowest of one die, and always gives 0.
"""

from vttbridge.dice.errors import FormulaError
from vttbridge.dice.formula import MAX_DICE, Dice, Modifier, face_range


def refuse_mistakes(dice: Dice) -> None:
    """Raise FormulaError for a modifier that does not fit the dice that it follows."""
    fewest = most = dice.count  # how many dice count, without and with explosions
    for modifier in dice.modifiers:
        number = modifier.number
        match modifier.name:
            case "kh" | "kl":
                if number > most:
                    reason = f"this keeps {number} of only {most}; roll more dice or keep fewer"
                    raise FormulaError(reason, modifier.position)
                fewest, most = min(fewest, number), number
            case "dh" | "dl":
                if number >= fewest:
                    raise FormulaError(
                        f"d drops dice, and dropping {number} of {fewest} would leave none; "
                        "drop fewer, or add dice with +, as in 1d20+1d4",
                        modifier.position,
                    )
                fewest, most = fewest - number, most - number
            case "min" | "max":
                _check_bound(dice, modifier)
            case _:
                _check_condition(dice, modifier)
                most += _most_explosions(modifier, most)


def _most_explosions(modifier: Modifier, dice: int) -> int:
    added = {"x": MAX_DICE, "xo": dice}.get(modifier.name, 0)
    return min(added, modifier.cap or added)


def _check_bound(dice: Dice, modifier: Modifier) -> None:
    bottom, top = face_range(dice.sides)
    if modifier.number > top or (modifier.name == "max" and modifier.number < bottom):
        raise FormulaError(
            f"{modifier.name} limits each die and not the total; "
            f"give it a face from {bottom} to {top}",
            modifier.position,
        )


def _check_condition(dice: Dice, modifier: Modifier) -> None:
    if modifier.cap == 0:
        raise FormulaError("a cap of 0 allows nothing; leave the 0 out", modifier.position)
    bottom, top = face_range(dice.sides)
    number, comparison = modifier.number, modifier.comparison
    # A macro may well ask for 1d20cs>=25, and that can mean only one thing.
    if comparison in ("<=", ">=") or any(map(modifier.matches, (bottom, top))):
        return
    never = f"a d{dice.sides} never shows"
    if comparison != "=":
        # In Roll20, > and < take in the number itself.
        side, face = ("more", top) if comparison == ">" else ("less", bottom)
        reason = f"{never} {side} than {number}; to include {face}, write {comparison}={face}"
    elif bottom < number < top:
        return
    elif modifier.name in ("x", "xo"):
        # Whoever types 3d6x10 for starting money wants a product.
        reason = f"x explodes dice, and {never} {number}; multiply with *"
    else:
        reason = f"{never} {number}; give {modifier.name} a face from {bottom} to {top}"
    raise FormulaError(reason, modifier.position)
