"""Each overlay's settings. They are in the log, so backups and every process have them."""

from typing import Annotated, Literal

import msgspec
from msgspec import UNSET, Struct, UnsetType

from vttbridge.model.answers import not_found
from vttbridge.model.audience import GM_ONLY
from vttbridge.model.commands import Command
from vttbridge.model.entities import Overlay, Seat
from vttbridge.model.fields import Input, SeatId
from vttbridge.model.state import State
from vttbridge.model.turn import AnyTurn

MAX_DELAY_SECONDS = 600
"""The longest that a stream's video is taken to lag behind the table."""

_Corner = Literal["top-left", "top", "top-right", "bottom-left", "bottom", "bottom-right"]


class OverlayOptions(Struct, frozen=True):
    """The options of docs/overlay.md. One that is left out stays, and null restores its default."""

    position: _Corner | UnsetType | None = UNSET
    bar: Literal["top", "bottom", "off"] | UnsetType | None = UNSET
    theme: Literal["dark", "light", "neon", "parchment"] | UnsetType | None = UNSET
    dice: Literal["3d", "flat"] | UnsetType | None = UNSET
    sound: Annotated[float, Input(ge=0, le=100)] | UnsetType | None = UNSET
    scale: Annotated[float, Input(ge=0.5, le=4)] | UnsetType | None = UNSET
    duration: Annotated[float, Input(ge=2, le=120)] | UnsetType | None = UNSET
    delay: Annotated[float, Input(ge=0, le=MAX_DELAY_SECONDS)] | UnsetType | None = UNSET
    cards: Annotated[int, Input(ge=1, le=8)] | UnsetType | None = UNSET
    rolls: bool | UnsetType | None = UNSET
    purchases: bool | UnsetType | None = UNSET
    wealth: bool | UnsetType | None = UNSET
    other: bool | UnsetType | None = UNSET
    motion: bool | UnsetType | None = UNSET


def last_played(state: State) -> int:
    """The `seq` of the last event that was not a change to an overlay."""
    return next((o.after for o in state.all(Overlay).values() if o.seq == state.seq), state.seq)


class SetOverlay(Command, frozen=True):
    """Change some of an overlay's settings. Its open sources follow at once."""

    seat: SeatId
    options: OverlayOptions

    def perform(self, turn: AnyTurn) -> None:
        seat, state = turn.actor.find(Seat, self.seat), turn.draft.state
        if not seat.overlay:
            raise not_found("overlay")
        old = turn.draft.get(Overlay, seat.id)
        merged = (old.options if old else {}) | msgspec.to_builtins(self.options)
        options = {name: value for name, value in merged.items() if value is not None}
        turn.draft.put(Overlay(seat.id, options, state.seq + 1, last_played(state)))
        turn.card.show(f"The settings of {seat.name} change", GM_ONLY)
