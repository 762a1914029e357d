"""What a command needs from the GM and from helpers, and what they have granted."""

from typing import Any

from msgspec import Struct

from vttbridge.model.actor import Actor
from vttbridge.model.answers import RefusedError
from vttbridge.model.audience import EVERYONE, Audience, narrowed
from vttbridge.model.card import Card
from vttbridge.model.commands import Ruling
from vttbridge.model.draft import onlookers
from vttbridge.model.entities import Character, Pending
from vttbridge.model.events import Note
from vttbridge.model.turn_dice import TurnDice


class HeldError(Exception):
    """The command is legal, but must wait for consent or approval."""


class Granted(Struct, frozen=True):
    """What has been agreed before a command is played. If it waited, `request` held it."""

    by_gm: bool = False
    ruling: Ruling = Ruling()
    consented: tuple[str, ...] = ()
    request: Pending[Any, Any] | None = None
    notes: tuple[Note, ...] = ()
    """What the answer itself adds to the card."""


class Approvals(Struct, eq=False):
    """Collects a rule's needs as it goes, so that the GM is asked once for all of them."""

    granted: Granted
    _actor: Actor
    _card: Card
    _dice: TurnDice
    _appealed: bool
    reasons: list[str] = []
    """All that the GM must agree to, whether or not they have."""
    appeals: list[str] = []
    """The codes of the refusals among those reasons."""
    gain: int | None = None
    waits_for_gm: bool = False
    awaited: list[Character] = []
    costs_of_help: list[str] = []
    quoted: object = None
    _knows_helpers: Audience = EVERYONE
    _asks_if_secret: list[str] = []
    _ruled: bool = False
    _haggled: int = 0

    def continue_from(self, other: "Approvals", *, waiting: bool) -> None:
        self.waits_for_gm, self._ruled = waiting, other._ruled

    def forbid(self, code: str, message: str, audience: Audience) -> None:
        granted = self.granted
        if not (granted.ruling.waive or self._appealed):
            raise RefusedError(code, message, waivable=True)
        self.appeals.append(code)
        # An approval waives what the GM was shown, and nothing that has come up since.
        shown = granted.request is None or code in granted.request.appealed
        waived = granted.ruling.waive or (granted.by_gm and shown)
        self._put_to_gm(message, agreed=waived)
        if waived:
            self.note_waiver(message, audience)

    def note_waiver(self, message: str, audience: Audience) -> None:
        # The message may be about a helper.
        audience = narrowed(audience, self._knows_helpers)
        self._card.private_note(f"Allowed by the GM: {message}", audience, mark="ruling")

    def ask_gm(self, reason: str, gain: int | None = None) -> None:
        asked = self.granted.request
        shown = asked is None or asked.stage != "approval" or reason in asked.text
        if gain is not None:
            self.gain = gain
            shown = shown or (asked is not None and gain <= (asked.gain or 0))
        self._put_to_gm(reason, agreed=self.granted.by_gm and shown)

    def ask_gm_if_secret(self, reason: str) -> None:
        """Wait for the GM if, by the first roll, the card is not one that everyone sees."""
        self._asks_if_secret.append(reason)

    def need_consent(self, character: Character) -> None:
        self._knows_helpers = narrowed(self._knows_helpers, onlookers(character))
        if not self._actor.plays(character):
            self._card.share_with(character)
            if character.id not in self.granted.consented:
                self.awaited.append(character)

    def warn_helper(self, helper: Character, cost: str) -> None:
        self.costs_of_help.append(cost)
        granted, asked = self.granted, self.granted.request
        shown = asked.text if asked and asked.stage == "aid" and not granted.by_gm else ""
        if shown and cost not in shown and helper.id in granted.consented:
            self.awaited.append(helper)

    def fix_price(self, quoted: object) -> None:
        """If the command must wait, it goes ahead only at this value of its `quoted`."""
        self.quoted = quoted

    def add_haggled(self, modifier: int) -> None:
        """From the GM's offer. Unlike a ruling, it needs no check to be added to."""
        self._haggled = modifier

    def ruled(self) -> int:
        modifiers = self.granted.ruling.modifiers
        if not self._ruled:
            self._ruled = True
            for modifier in modifiers:
                self._card.modifier(f"{modifier.name} (GM)", modifier.value)
            if self._haggled:
                self._card.modifier("Haggling (GM)", self._haggled)
        return sum(modifier.value for modifier in modifiers) + self._haggled

    def must_wait(self) -> bool:
        """Ask this at the last moment when the command can still be held or refused."""
        if self.granted.ruling.modifiers and not self._ruled:
            raise RefusedError("bad_ruling", "This has no check for a modifier to change.")
        while self._asks_if_secret and self._card.audience is not None:
            self.ask_gm(self._asks_if_secret.pop(0))
        return self.waits_for_gm or bool(self.awaited)

    def _put_to_gm(self, reason: str, *, agreed: bool) -> None:
        # Waiting would discard the dice already rolled, and so give a free second try.
        if not agreed and self._dice.drawn and not (self.waits_for_gm or self.awaited):
            raise RefusedError("needs_gm", f"{reason} Ask for it by itself.")
        self.reasons.append(reason)
        self.waits_for_gm |= not agreed
