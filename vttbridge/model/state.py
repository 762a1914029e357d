"""The state of a table: the result of applying its log."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from vttbridge.model.entities import ENTITIES, Entity, Item, Ware
from vttbridge.model.events import Anchor, Event, Restore

E = TypeVar("E", bound=Entity)


class SeedHash(Struct, frozen=True, gc=False):
    """The hash that commits the server to a seed for secret dice."""

    name: str
    hash: str


def seed_name(event_id: str, place: int) -> str:
    """Event ids are random, so a rolled-back log cannot repeat a name."""
    return f"{event_id}{place}"


class Chains(Struct):
    """The announced dice chains, the one in use first, and its last revealed link.

    `seeds` are those announced and not yet spent, oldest first.
    """

    epoch: str = ""
    anchors: list[Anchor] = []
    used: int = 0
    last: str = ""
    seeds: tuple[SeedHash, ...] = ()


def parent_of(entity: Entity) -> str | None:
    """An item's holder or a ware's shop."""
    if isinstance(entity, Item):
        return entity.holder
    return entity.shop if isinstance(entity, Ware) else None


class State:
    """Entities by kind and id. Only `apply` changes it, in time proportional to the event."""

    def __init__(
        self,
        seq: int = 0,
        event_id: str = "",
        chains: Chains | None = None,
        entities: Iterable[Entity] = (),
        used_anchors: dict[str, str] | None = None,
    ) -> None:
        self.seq = seq
        self.event_id = event_id
        self.chains = chains or Chains()
        # By chain, for all that ever served a roll. It only grows, so it is kept out of `chains`,
        # which every client is sent on joining.
        self.used_anchors = used_anchors or {}
        self.restore: Restore | None = None
        self.kinds: dict[str, dict[str, Any]] = {entity.kind: {} for entity in ENTITIES}
        self.children: defaultdict[str, dict[str, Any]] = defaultdict(dict)
        self.holdings: dict[str, Item[Any, Any]] = {}
        """The items that have a detail. Rules look for these few among thousands."""
        self._by_name: dict[str, dict[str, dict[str, Any]]] = {}
        """The items of those holders that `items_named` has been asked about."""
        for entity in entities:
            self._put(entity.kind, entity.id, entity)

    def all(self, kind: type[E]) -> dict[str, E]:
        return self.kinds[kind.kind]

    def items_named(self, holder: str, name: str) -> dict[str, Item[Any, Any]]:
        """By id, in the order that the holder got them."""
        if holder not in self._by_name:
            by_name = self._by_name[holder] = {}
            for item in self.children.get(holder, {}).values():
                by_name.setdefault(item.name, {})[item.id] = item
        return self._by_name[holder].get(name, {})

    def entities(self) -> Iterator[Entity]:
        for entities in self.kinds.values():
            yield from entities.values()

    def copy(self) -> "State":
        """One that later events leave alone. Entities never change, so they are shared."""
        chains = replace(self.chains, anchors=self.chains.anchors.copy())
        copy = State(self.seq, self.event_id, chains, (), self.used_anchors.copy())
        copy.restore = self.restore
        copy.kinds = {kind: entities.copy() for kind, entities in self.kinds.items()}
        copy.holdings = self.holdings.copy()
        copy.children.update({parent: held.copy() for parent, held in self.children.items()})
        return copy

    def apply(self, event: Event[Any]) -> None:
        """Take in the next event. It consults no rules, so an old log always replays."""
        self.seq, self.event_id = event.seq, event.id
        for patch in event.patches or ():
            self._put(patch.kind, patch.id, patch.after)
        if event.epoch is not None:
            self.chains = Chains(event.epoch)
            self.restore = event.restore or self.restore
        chains = self.chains
        if fair := event.fair:
            if fair.chain != chains.anchors[0].chain:
                del chains.anchors[0]
            chains.used, chains.last = fair.n, fair.link
            self.used_anchors[fair.chain] = chains.anchors[0].anchor
        if event.anchors:
            chains.anchors += event.anchors
        if event.seed_hashes:
            hashes = enumerate(event.seed_hashes)
            announced = (SeedHash(seed_name(event.id, place), text) for place, text in hashes)
            chains.seeds = (*chains.seeds[1:], *announced)

    def _put(self, kind: str, entity_id: str, entity: Any) -> None:
        entities = self.kinds[kind]
        parent = parent_of(entity) if entity else None
        old = entities.get(entity_id)
        if old and (old_parent := parent_of(old)) and old_parent != parent:
            # It moves to the end of both lists, so a snapshot rebuilds the same order.
            del self.children[old_parent][entity_id], entities[entity_id]
            if not self.children[old_parent]:
                del self.children[old_parent]
        if kind == Item.kind:
            self._index(entity_id, old, entity)
        if entity is None:
            entities.pop(entity_id, None)
            return
        entities[entity_id] = entity
        if parent:
            self.children[parent][entity_id] = entity

    def _index(self, item_id: str, old: Item[Any, Any] | None, new: Item[Any, Any] | None) -> None:
        if new and new.detail:
            self.holdings[item_id] = new
        else:
            self.holdings.pop(item_id, None)
        if old and (by_name := self._by_name.get(old.holder)):
            if not new or new.holder != old.holder:
                del by_name[old.name][item_id]
                if not by_name[old.name]:
                    del by_name[old.name]
            elif new.name != old.name:
                # Only `children` knows its place among its new namesakes.
                del self._by_name[old.holder]
        if new and new.holder in self._by_name:
            self._by_name[new.holder].setdefault(new.name, {})[item_id] = new
