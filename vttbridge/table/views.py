"""The one filter between what is stored and what a seat is sent."""

from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import Any, TypeVar, cast

from msgspec.structs import replace

from vttbridge.model.answers import not_found
from vttbridge.model.audience import GM_ONLY, admits
from vttbridge.model.draft import Draft, onlookers
from vttbridge.model.entities import SERVER_ONLY, Character, Entity, Item, OffStream, Portrait, Seat
from vttbridge.model.events import Event, Part, Patch, Rolled
from vttbridge.model.state import State

P = TypeVar("P", bound=Part)

ONLOOKER = Seat("", "", "spectator")
"""Sees the public record."""
_parts_of = attrgetter("rolls", "seeds", "modifiers", "notes", "changes", "called", "goods")


def visible_parts(parts: list[P], seat: Seat) -> list[P]:
    visible = []
    for part in parts:
        if part.audience is None:
            visible.append(part)
        elif admits(part.audience, seat):
            visible.append(replace(part, audience=None))
    return visible


def _some(parts: list[P] | None, seat: Seat) -> list[P] | None:
    """An empty list would show that something was left out."""
    return visible_parts(parts, seat) or None if parts else None


def _visible_rolls(rolls: list[Rolled], seat: Seat) -> list[Rolled]:
    visible = []
    for roll in rolls:
        if roll.audience is None and roll.public is None:
            visible.append(roll)
        elif admits(roll.audience, seat):
            visible.append(replace(roll, audience=None, public=None))
        elif (public := roll.public) and admits(public.audience, seat):
            shown = public.formula, public.total, public.dice, public.label
            visible.append(Rolled(*shown, roll.entered, roll.secret))
    return visible


def _visible_patches(patches: list[Patch[Any]], seat: Seat) -> list[Patch[Any]] | None:
    visible: list[Patch[Any]] = []
    for patch in patches:
        if patch.kind in SERVER_ONLY:
            continue
        if patch.after and admits(patch.audience, seat):
            after = patch.after if admits(patch.lien_for, seat) else replace(patch.after, lien=None)
            visible.append(Patch(patch.kind, patch.id, after=after))
        elif patch.before and admits(patch.former, seat):
            visible.append(Patch(patch.kind, patch.id))
    return visible or None


def view(event: Event[Any], seat: Seat) -> Event[Any]:
    """The event as this seat may know it, live, replayed or exported."""
    patches = _visible_patches(event.patches, seat) if event.patches else None
    changes = _some(event.changes, seat)
    access = event.access and admits(event.access_for, seat)
    if not admits(event.audience, seat):
        return Event(
            event.seq,
            event.id,
            "hidden",
            event.at,
            event.command,
            changes=changes,
            patches=patches,
            fair=event.fair,
            anchors=event.anchors,
            seed_hashes=event.seed_hashes,
            off_stream=event.off_stream,
            access=access,
        )
    rolls, judged = _visible_rolls(event.rolls or [], seat), event.success is not None
    seen = replace(
        event,
        rolls=rolls if judged else rolls or None,
        changes=changes or [] if judged else changes,
        patches=patches,
        secret=event.audience is not None,
        access=access,
        audience=None,
        insiders=None,
        public_outcome=None,
        access_for=None,
        digest=None,
        terms=None,
        format=1,
        system_format=1,
    )
    if not admits(event.insiders, seat):
        seen.outcome, seen.hours = event.public_outcome or event.outcome, 0
    if event.modifiers or event.notes or event.called or event.goods or event.seeds:
        seen.modifiers, seen.notes = _some(event.modifiers, seat), _some(event.notes, seat)
        seen.called, seen.goods = _some(event.called, seat), _some(event.goods, seat)
        seen.seeds = _some(event.seeds, seat)
    return seen


def as_aired(event: Event[Any], state: State) -> Event[Any]:
    """A past event, to `view` for a spectator's link. An export keeps what is off the stream."""
    marks = state.all(OffStream)
    if marks and (str(event.seq) in marks or str(event.undoes) in marks):
        return replace(event, audience=GM_ONLY, off_stream=event.audience is None)
    return event


def restricted_audiences(event: Event[Any]) -> set[tuple[str, ...]]:
    """Every audience in the event but "everyone". Seats in the same ones get the same view."""
    audiences = {event.audience, event.insiders, event.access_for}
    for roll in event.rolls or ():
        if roll.public:
            audiences.add(roll.public.audience)
    for parts in filter(None, _parts_of(event)):
        for part in parts:
            audiences.add(part.audience)
    for patch in event.patches or ():
        if patch.kind not in SERVER_ONLY:
            audiences.add(patch.audience if patch.after else None)
            audiences.add(patch.former if patch.before else None)
            audiences.add(patch.lien_for)
    audiences.discard(None)
    return cast("set[tuple[str, ...]]", audiences)


def visible_entities(
    state: State, seat: Seat, among: Iterable[Entity] | None = None
) -> Iterator[Entity]:
    draft = Draft(state)
    for entity in state.entities() if among is None else among:
        if entity.kind in SERVER_ONLY or not admits(draft.audience_of(entity), seat):
            continue
        if isinstance(entity, Item) and entity.lien:
            shown = admits(draft.audience_of_lien(entity), seat)
            yield entity if shown else replace(entity, lien=None)
        else:
            yield entity


def visible_portrait(state: State, seat: Seat, portrait_id: str) -> Portrait:
    """A hidden character's gets the same refusal as one that never was."""
    portrait = state.all(Portrait).get(portrait_id)
    character = state.all(Character).get(portrait.character) if portrait else None
    if not (portrait and character and admits(onlookers(character), seat)):
        raise not_found("portrait")
    return portrait
