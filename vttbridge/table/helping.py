"""What a helper is asked to agree to, and what is left of a request when one will not."""

from collections.abc import Collection
from typing import Any

from msgspec.structs import replace

from vttbridge.model.entities import Character, Pending
from vttbridge.model.turn import AnyTurn


def terms_of_help(tried: AnyTurn) -> str:
    """The price, and what the rules say that helping may cost."""
    needs = tried.approvals
    again = any(helper.id in needs.granted.consented for helper in needs.awaited)
    prices = [
        f"{order.goods}: {tried.system.price_text(order.price)}{' each' * (order.quantity > 1)}."
        for order in tried.card.orders
    ]
    said = ["This has changed since you were asked."] * again + prices + needs.costs_of_help
    return " ".join(dict.fromkeys(said))


def helpers_in(request: Pending[Any, Any]) -> list[str]:
    """A command names its helpers in `helpers`, or its one in `helper`."""
    command = request.command or {}
    return list(filter(None, [*command.get("helpers", ()), command.get("helper")]))


def without(request: Pending[Any, Any], leaving: Collection[str]) -> Pending[Any, Any]:
    command = dict(request.command or {})
    left = [helper for helper in helpers_in(request) if helper not in leaving]
    if command.pop("helpers", None) is None:
        del command["helper"]
    elif left:
        command["helpers"] = left
    return replace(
        request,
        command=command,
        text=request.text if left else "Nothing is rolled. Go on alone, or ask someone else.",
        waiting=tuple(helper for helper in request.waiting if helper in left),
        consented=tuple(helper for helper in request.consented if helper in left),
    )


def will_not_help(helpers: Collection[Character]) -> str:
    """One may have been hidden since they were asked."""
    names = (helper.name if helper.visibility == "public" else "A helper" for helper in helpers)
    return f"{' and '.join(dict.fromkeys(names))} will not help"
