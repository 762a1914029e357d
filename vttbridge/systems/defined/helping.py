"""What helping with a purchase may cost, in words that give away nothing of the buyer's."""

import math
from collections.abc import Iterator
from typing import Any, NoReturn

from vttbridge.systems.defined.facts import Facts, UnrolledError
from vttbridge.systems.defined.fields import FieldType, Values
from vttbridge.systems.defined.formulas import Compute
from vttbridge.systems.defined.game import Game
from vttbridge.systems.defined.procedure import Procedure


class _Unknown(dict[str, Any]):
    """Fields that are secret, or that other effects may have changed by then."""

    def __getitem__(self, key: str, default: object = None) -> NoReturn:
        raise KeyError(key)

    get = __getitem__


def _amounts(by: Compute, start: dict[str, Values], *, public: bool) -> set[int]:
    """Empty unless they follow from what everyone knows before the dice."""
    found = set()
    for success in (False, True):
        facts = Facts(start if public else {**start, "sheet": _Unknown()}, success=success)
        facts.now = {**start, "sheet": _Unknown(), "party": _Unknown(), "helper": _Unknown()}
        try:
            found.add(math.floor(by(facts)))
        except (KeyError, UnrolledError):
            return set()
        if facts.ever_private:
            return set()
    return found


def _change(kind: FieldType, amounts: set[int]) -> str:
    if not amounts:
        return f"your {kind.label}, by an amount that is not known in advance"
    sizes = (
        ("−" if n < 0 else "+") + (kind.text(abs(n)) if kind.kind == "money" else f"{abs(n):,}")
        for n in sorted(amounts - {0})
    )
    unit = " on its scale" if kind.kind == "choice" else ""
    return f"your {kind.label} by {' or '.join(sizes)}{unit}" if any(amounts) else ""


def _changes(
    procedure: Procedure, start: dict[str, Values] | None, *, public: bool
) -> Iterator[str]:
    """With no `start`, the procedure is a later choice, whose figures are not known yet."""
    for kind, effect, by in procedure.scope.helper_effects:
        if by is None:
            fixed = kind.accepts(effect.to)
            yield f"your {kind.label} to {kind.text(effect.to)}" if fixed else _change(kind, set())
        elif isinstance(effect.by, int):
            yield _change(kind, {effect.by})
        else:
            yield _change(kind, _amounts(by, start, public=public) if start else set())


def _later_choices(game: Game, buying: Procedure) -> list[Procedure]:
    reached = [buying]
    for procedure in reached:
        for name in dict.fromkeys(c for o in procedure.steps.outcomes for c in o.choices):
            if game.actions[name] not in reached:
                reached.append(game.actions[name])
    return reached[1:]


def cost_of_helping(game: Game, start: dict[str, Values], *, public: bool) -> str:
    """Every effect on the helper, since which of them apply may rest on the buyer's secrets."""
    assert game.buying
    said = [("Helping", _changes(game.buying, start, public=public))]
    for choice in _later_choices(game, game.buying):
        assert choice.action
        said.append((f"After that, “{choice.action.label}”", _changes(choice, None, public=public)))
    lists = [(cause, "; ".join(dict.fromkeys(filter(None, some)))) for cause, some in said]
    sentences = [f"{cause} may change {changes}." for cause, changes in lists if changes]
    return " ".join(sentences) or "Helping costs you nothing."
