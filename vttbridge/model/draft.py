"""Changes to a state that are not made yet, and who may see each entity."""

from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from vttbridge.model.answers import not_found
from vttbridge.model.audience import GM_ONLY, Audience, covers, narrowed, widened
from vttbridge.model.entities import (
    PARTY,
    SERVER_ONLY,
    Character,
    Dossier,
    Draw,
    Entity,
    Item,
    Overlay,
    Party,
    Pending,
    SavedRoll,
    Shop,
    Undone,
)
from vttbridge.model.events import Change, Patch
from vttbridge.model.state import State, parent_of

E = TypeVar("E", bound=Entity)

_SCORED = (Character.kind, Party.kind, Item.kind)


def insiders(character: Character | None) -> tuple[str, ...]:
    """The audience of a character's secrets: its players and the GMs."""
    return GM_ONLY if character is None or character.visibility == "gm" else character.owners


def onlookers(character: Character | None) -> Audience:
    """The audience that can see a character at all."""
    return None if character and character.visibility == "public" else insiders(character)


def secrecy(item: Item[Any, Any]) -> int:
    """0 for an open item, 1 for a character's secret, and 2 for the party's, which is the GM's."""
    return item.secret * (2 if item.holder == PARTY else 1)


class Draft(Struct, eq=False):
    """Reads see earlier writes. The state itself is never touched."""

    state: State
    writes: dict[tuple[str, str], Any] = {}

    def get(self, kind: type[E], entity_id: str) -> E | None:
        name, writes = kind.kind, self.writes
        found: E | None
        if writes and (name, entity_id) in writes:
            found = writes[name, entity_id]
        else:
            found = self.state.kinds[name].get(entity_id)
        return found

    def stored(self, kind: type[E], entity_id: str) -> E:
        """An entity that the rules know of, whether or not the actor can see it."""
        if (entity := self.get(kind, entity_id)) is None:
            raise not_found(kind.kind)
        return entity

    def put(self, entity: Entity) -> None:
        self.writes[entity.kind, entity.id] = entity

    def remove(self, entity: Entity) -> None:
        self.writes[entity.kind, entity.id] = None

    def reverse(self, patch: Patch[Any]) -> None:
        self.writes[patch.kind, patch.id] = patch.before

    def rewind(self, writes: dict[tuple[str, str], Any] | None = None) -> None:
        """Go back to an earlier copy of `writes`, or to no changes at all."""
        self.writes = writes or {}

    def all(self, kind: type[E], parent: str | None = None) -> list[E]:
        """Every entity of a kind, oldest first, or only one holder's items or shop's wares."""
        stored = self.state.children.get(parent, {}) if parent else self.state.all(kind)
        return [
            entity
            for entity in self._now(kind.kind, stored)
            if isinstance(entity, kind) and (parent is None or parent_of(entity) == parent)
        ]

    def holdings(self) -> list[Item[Any, Any]]:
        """The items that have a detail, such as licences and loans, in no fixed order."""
        return [item for item in self._now(Item.kind, self.state.holdings) if item and item.detail]

    def items_named(self, holder: str, name: str) -> list[Item[Any, Any]]:
        found = self._now(Item.kind, self.state.items_named(holder, name))
        return [item for item in found if item and item.name == name and item.holder == holder]

    def _now(self, kind: str, stored: dict[str, Any]) -> Iterable[Any]:
        """These, with all that has been written of their kind. What was removed is None."""
        written = {key[1]: entity for key, entity in self.writes.items() if key[0] == kind}
        return (stored | written if written else stored).values()

    def audience_of(self, entity: Entity) -> Audience:
        if isinstance(entity, Character):
            return onlookers(entity)
        if isinstance(entity, Dossier):
            return insiders(self.get(Character, entity.id))
        if isinstance(entity, Item):
            holder = self.get(Character, entity.holder)
            if entity.secret:
                return insiders(holder)
            return None if entity.holder == PARTY else onlookers(holder)
        if isinstance(entity, Shop):
            return None if entity.open else GM_ONLY
        if isinstance(entity, Pending):
            return GM_ONLY if entity.gm_only else self._concerned_with(entity)
        if isinstance(entity, SavedRoll):
            character = self.get(Character, entity.owner)
            return insiders(character) if character else (entity.owner,)
        if isinstance(entity, Undone):
            return entity.seats
        return (
            GM_ONLY if entity.kind in SERVER_ONLY or isinstance(entity, (Draw, Overlay)) else None
        )

    def _concerned_with(self, pending: Pending[Any, Any]) -> Audience:
        # The reasons for an approval may reveal the asker's means, so helpers do not see it.
        helpers = pending.waiting + pending.consented if pending.stage == "aid" else ()
        characters = (pending.character or "", *helpers)
        seats = [s for character in characters for s in insiders(self.get(Character, character))]
        return tuple(dict.fromkeys([*seats, pending.seat] if pending.seat else seats))

    def audience_of_lien(self, item: Item[Any, Any]) -> Audience:
        """Who may know what an item secures: those who can see that loan."""
        loan = self.get(Item, item.lien) if item.lien else None
        return self.audience_of(loan) if loan else GM_ONLY

    def patches(self) -> list[Patch[Any]]:
        untouched = Draft(self.state)
        patches: list[Patch[Any]] = []
        for (kind, entity_id), after in self.writes.items():
            before = self.state.kinds[kind].get(entity_id)
            if before != after:
                audience = self.audience_of(after) if after else GM_ONLY
                former = untouched.audience_of(before) if before else GM_ONLY
                patch = Patch(kind, entity_id, before, after, former, audience=audience)
                if kind == Item.kind and after and (after.lien or (before and before.lien)):
                    self._hide_lien(patch, after, untouched)
                patches.append(patch)
        return patches

    def _hide_lien(self, patch: Patch[Any], after: Item[Any, Any], untouched: "Draft") -> None:
        knows = self.audience_of_lien(after)
        if after.lien and not covers(knows, patch.audience):
            patch.lien_for = knows
        if patch.before and replace(patch.before, lien=after.lien) == after:
            # Only the lien changed, so for everyone else nothing has.
            knew = untouched.audience_of_lien(patch.before)
            patch.former = patch.audience = narrowed(patch.audience, widened(knew, knows))


def _moved_scores(
    old: Character | Party, new: Character | Party, seen: Audience
) -> Iterator[Change]:
    who, name = (new.id, new.name) if isinstance(new, Character) else (PARTY, "The party")
    for field, score in new.scores.items():
        if (was := old.scores.get(field, score)) == score:
            continue
        change = Change(who, name, field, was, score, audience=seen)
        if (now := new.words.get(field)) and (then := old.words.get(field)):
            # A new smallest coin changes the number, and not the sum.
            if now.text and now.text == then.text:
                continue
            change.label, change.before_text, change.after_text = now.label, then.text, now.text
            change.burden = now.burden
        yield change


def changes_in(patches: Iterable[Patch[Any]]) -> list[Change]:
    """The scores and balances that these patches move."""
    changes: list[Change] = []
    for patch in patches:
        old, new = patch.before, patch.after
        if not (old and new and patch.kind in _SCORED):
            continue
        seen = narrowed(patch.audience, patch.former)
        if isinstance(old, (Character, Party)):
            changes += _moved_scores(old, new, seen)
        elif old.balance != new.balance:
            moved = (old.balance or 0, new.balance or 0)
            changes.append(Change(new.holder, new.name, "balance", *moved, new.id, audience=seen))
    return changes
