"""The seat that a command is played as, and what it may see and act for."""

from typing import Any, TypeVar

from vttbridge.model.answers import not_found
from vttbridge.model.audience import admits
from vttbridge.model.draft import Draft
from vttbridge.model.entities import PARTY, Character, Entity, Item, Pending, Seat

E = TypeVar("E", bound=Entity)


class Actor:
    """For a command that waited, this is the seat that asked, and not the one that answered."""

    def __init__(self, seat: Seat, draft: Draft) -> None:
        self.seat = seat
        self.is_gm = seat.role == "gm"
        self._draft = draft

    def sees(self, entity: Entity) -> bool:
        return self.is_gm or admits(self._draft.audience_of(entity), self.seat)

    def plays(self, character: Character) -> bool:
        return self.is_gm or (self.seat.id in character.owners and character.visibility != "gm")

    def find(self, kind: type[E], entity_id: str) -> E:
        """An entity that the actor named. A hidden one gets the same refusal as a missing one."""
        entity = self._draft.get(kind, entity_id)
        if entity is None or not self.sees(entity):
            raise not_found("request" if kind is Pending else kind.kind)
        return entity

    def items(self, holder: str | None = None) -> list[Item[Any, Any]]:
        """Those that the actor can see. A hidden item must not change what their command does."""
        return [item for item in self._draft.all(Item, holder) if self.sees(item)]

    def usable_holdings(self, character: Character) -> list[Item[Any, Any]]:
        """The character's and the party's, except those that the GM keeps secret from the party."""
        return [
            item
            for item in self._draft.holdings()
            if (item.holder == character.id and self.sees(item))
            or (item.holder == PARTY and not item.secret)
        ]
