"""One command being played: what it may read, change and roll."""

from collections.abc import Callable, Hashable, Sequence
from hashlib import blake2b
from typing import Any, Generic, TypeVar

from msgspec.structs import replace

from vttbridge import dice
from vttbridge.model import limits
from vttbridge.model.answers import RefusedError, at_most, not_found
from vttbridge.model.audience import EVERYONE, GM_ONLY, Audience, admits, narrowed
from vttbridge.model.card import Card
from vttbridge.model.commands import Command, Ruling
from vttbridge.model.context import Context, Roller
from vttbridge.model.draft import Draft, onlookers
from vttbridge.model.entities import (
    ONLY,
    PARTY,
    Campaign,
    Character,
    Clock,
    Dossier,
    Entity,
    Item,
    Pending,
    Prompt,
    Seat,
)
from vttbridge.model.events import Rolled
from vttbridge.model.fields import ChoiceT, DetailT, PriceT, RulesT, SheetT
from vttbridge.model.masking import Mask
from vttbridge.model.state import State
from vttbridge.model.system import System

E = TypeVar("E", bound=Entity)
H = TypeVar("H", bound=Hashable)

NO_RULING = Ruling()


class HeldError(Exception):
    """The command is legal, but must wait for consent or approval."""


class Turn(Draft, Generic[SheetT, PriceT, RulesT, DetailT, ChoiceT]):
    """What a rule works with. It changes nothing until its event is stored and applied.

    A rule states what it needs (`forbid`, `need_approval`, `need_consent`) as it goes. The
    command is held at its first roll or at its end, so by then it is known to be legal.
    """

    def __init__(
        self,
        system: System[SheetT, PriceT, Any, RulesT, DetailT, ChoiceT],
        state: State,
        seat: Seat,
        command: Command,
        context: Context,
        roller: Roller,
    ) -> None:
        super().__init__(state)
        self.system = system
        self.context = context
        self.card = Card(str(command.__struct_config__.tag))
        # While a held command is being finished, these are its asker and that command.
        self.seat = seat
        self.command = command
        self.resumed: Pending[PriceT, ChoiceT] | None = None
        self.approved = self.by_gm = seat.role == "gm"
        self.consented: tuple[str, ...] = ()
        self.ruling = NO_RULING
        self.appealed = False
        self.appeals: list[str] = []
        self.reasons: list[str] = []
        """All that the GM must agree to, whether or not they have."""
        self.gain: int | None = None
        self.waits_for_gm = False
        self.awaited: list[Character] = []
        self.quoting = False
        self.drawn = False
        self._roller = roller
        self._knows_helpers = self._sees_dice = EVERYONE
        self._asks_if_secret: list[str] = []
        self._ruled = False
        self._faces_used = 0
        self._ids = 0

    # The table

    @property
    def campaign(self) -> Campaign[RulesT]:
        return self.stored(Campaign, ONLY)

    @property
    def rules(self) -> RulesT:
        return self.campaign.rules

    @property
    def clock(self) -> Clock:
        return self.stored(Clock, ONLY)

    def new_id(self) -> str:
        self._ids += 1
        name = f"{self.context.event_id} {self._ids}".encode()
        return blake2b(name, key=self.context.id_key, digest_size=7).hexdigest()

    def stored(self, kind: type[E], entity_id: str) -> E:
        """An entity that the rules know of, whether or not the asker can see it."""
        if (entity := self.get(kind, entity_id)) is None:
            raise not_found(kind.kind)
        return entity

    def find(self, kind: type[E], entity_id: str) -> E:
        """An entity that the asker named."""
        entity = self.get(kind, entity_id)
        if entity is None or not self.sees(entity):
            raise not_found("request" if kind is Pending else kind.kind)
        return entity

    def sees(self, entity: Entity) -> bool:
        return self.by_gm or admits(self.audience_of(entity), self.seat)

    # Characters

    def plays(self, character: Character) -> bool:
        return self.by_gm or (self.seat.id in character.owners and character.visibility != "gm")

    def own_character(self, character_id: str) -> Character:
        character = self.find(Character, character_id)
        if not self.plays(character):
            raise RefusedError("forbidden", f"{character.name} is not your character.")
        return character

    def dossier(self, character: Character) -> Dossier[SheetT]:
        return self.stored(Dossier, character.id)

    def sheet(self, character: Character) -> SheetT:
        sheet: SheetT = self.stored(Dossier, character.id).sheet
        return sheet

    def set_sheet(self, character: Character, sheet: SheetT) -> None:
        """The scores that onlookers see follow the sheet, and so do the card's changes."""
        dossier = self.get(Dossier, character.id)
        self.put(replace(dossier, sheet=sheet) if dossier else Dossier(character.id, sheet))
        scores = {field: getattr(sheet, field) for field in self.system.scores}
        condition = self.system.condition(sheet, self.rules)
        latest = self.get(Character, character.id) or character
        self.put(replace(latest, scores=scores, condition=condition))

    # Items

    def items(self, holder: str | None = None) -> list[Item[PriceT, DetailT]]:
        """Those that the asker can see. What is kept from them has no say in their command."""
        return [item for item in self.all(Item, holder) if self.sees(item)]

    def usable_items(self, character: Character) -> list[Item[PriceT, DetailT]]:
        """Its own and the party's, less those that the GM keeps secret from the party."""
        return self.items(character.id) + [item for item in self.items(PARTY) if not item.secret]

    def item_of(self, character: Character, item_id: str) -> Item[PriceT, DetailT]:
        """An item that this character or the party holds."""
        item: Item[PriceT, DetailT] = self.find(Item, item_id)
        if item.holder not in (character.id, PARTY):
            raise RefusedError("forbidden", f"{character.name} does not hold that.")
        if item.secret:
            self.card.restrict(self.audience_of(item))
        return item

    def check_disposable(self, item: Item[PriceT, DetailT]) -> None:
        """What selling and handing over both require."""
        if item.lien and (loan := self.get(Item, item.lien)):
            self.check_pledge(item, loan)
        if item.borrowed:
            self.forbid("not_owned", f"{item.name} is only on loan or issue.", public=True)
        if item.holder == PARTY:
            self.need_approval(f"{item.name} belongs to the party.")

    def check_pledge(self, item: Item[PriceT, DetailT], loan: Item[PriceT, DetailT]) -> None:
        """A refusal would give away a loan that the asker cannot see, so only the GM is told."""
        message = f"{item.name} secures a loan that is not paid off."
        if self.sees(loan):
            self.forbid("under_lien", message, audience=self.audience_of(loan))
        else:
            self.card.private_note(f"{item.name} secures {loan.name}, which is secret.", GM_ONLY)

    def check_room(self, holder: str) -> None:
        held = len(self.state.children.get(holder, ()))
        at_most(limits.ITEMS_PER_HOLDER, held + 1, "items for one holder")
        at_most(limits.ITEMS, len(self.state.kinds[Item.kind]) + 1, "items at a table")

    def put_item(self, item: Item[PriceT, DetailT]) -> Item[PriceT, DetailT]:
        """Add or change an item, with its summary brought up to date."""
        item = replace(item, summary=self.system.item_summary(item))
        self.put(item)
        return item

    # Choices that outlast the command

    def offer_choice(
        self,
        character: Character,
        title: str,
        text: str,
        choice: ChoiceT,
        prompts: Sequence[Prompt],
        *,
        gm_only: bool = False,
    ) -> None:
        """Leave a choice pending. Each prompt's command gains its id as `pending`."""
        pending_id = self.new_id()
        filled = tuple(replace(p, command={**p.command, "pending": pending_id}) for p in prompts)
        pending: Pending[PriceT, ChoiceT] = Pending(pending_id, "choice", title, text, character.id)
        self.put(replace(pending, choice=choice, prompts=filled, gm_only=gm_only))

    def choices(self, character: Character | None = None) -> list[Pending[PriceT, ChoiceT]]:
        return [
            pending
            for pending in self.all(Pending)
            if pending.stage == "choice" and (not character or pending.character == character.id)
        ]

    def take_choice(self, pending_id: str, kind: type[H]) -> tuple[Character, H]:
        """Remove a pending choice of this kind, which must be the asker's to make."""
        pending = self.find(Pending, pending_id)
        if not isinstance(pending.choice, kind) or pending.character is None:
            raise not_found("request")
        character = self.own_character(pending.character)
        self.remove(pending)
        if pending.gm_only:
            self.card.restrict(GM_ONLY)
        return character, pending.choice

    # Who has the last word

    def forbid(
        self, code: str, message: str, *, public: bool = False, audience: Audience = EVERYONE
    ) -> None:
        """A rule says no. This returns only if the GM waives it, or will be asked to.

        A waiver is noted for the character's players, and for onlookers too if the rule is
        `public`: it reads nothing that they cannot see.
        """
        if not (self.ruling.waive or self.appealed):
            raise RefusedError(code, message, waivable=True)
        self.appeals.append(code)
        # An approval waives what the GM was shown, and nothing that has come up since.
        shown = self.resumed is None or code in self.resumed.appealed
        waived = self.ruling.waive or (self.approved and shown)
        self._put_to_gm(message, agreed=waived)
        if waived:
            self.note_waiver(message, public=public, audience=audience)

    def note_waiver(
        self, message: str, *, public: bool = False, audience: Audience = EVERYONE
    ) -> None:
        audience = narrowed(audience, self.card.audience_for(None, private=not public))
        # The message may be about a helper.
        audience = narrowed(audience, self._knows_helpers)
        self.card.private_note(f"Allowed by the GM: {message}", audience, mark="ruling")

    def ask_gm(self, reason: str, *, gain: int | None = None) -> None:
        """Wait for the GM at any table: the player has stated something only a GM may.

        An approval covers only the reasons that the GM was shown, word for word. One that says
        what the player would gain gives the most as `gain`, and may shrink while it waits.
        """
        asked = self.resumed
        shown = asked is None or asked.stage != "approval" or reason in asked.text
        if gain is not None:
            self.gain = gain
            shown = shown or (asked is not None and gain <= (asked.gain or 0))
        self._put_to_gm(reason, agreed=self.approved and shown)

    def _put_to_gm(self, reason: str, *, agreed: bool) -> None:
        # Waiting drops the dice that have fallen, which would be a free second try.
        if not agreed and self.drawn and not (self.waits_for_gm or self.awaited):
            raise RefusedError("needs_gm", f"{reason} Ask for it by itself.")
        self.reasons.append(reason)
        self.waits_for_gm |= not agreed

    def need_approval(self, reason: str, *, gain: int | None = None) -> None:
        """Wait for the GM, unless the table is trusting."""
        if not self.campaign.trusting:
            self.ask_gm(reason, gain=gain)

    def ask_gm_if_secret(self, reason: str) -> None:
        """Wait for the GM if, by the first roll, the card is not one that everyone sees."""
        self._asks_if_secret.append(reason)

    def need_consent(self, character: Character) -> None:
        """Wait for one of this character's owners, or the GM."""
        self._knows_helpers = narrowed(self._knows_helpers, onlookers(character))
        if not self.plays(character):
            self.card.share_with(character)
            if character.id not in self.consented:
                self.awaited.append(character)

    def ruled(self) -> int:
        """The GM's named modifiers, listed on the card, to be added to the main check."""
        if not self._ruled:
            self._ruled = True
            for modifier in self.ruling.modifiers:
                self.card.modifier(f"{modifier.name} (GM)", modifier.value)
        return sum(modifier.value for modifier in self.ruling.modifiers)

    def commit_to_result(self) -> None:
        """The last moment at which the command can be held or refused."""
        if self.ruling.modifiers and not self._ruled:
            raise RefusedError("bad_ruling", "This has no check for a modifier to change.")
        while self._asks_if_secret and self.card.audience is not None:
            self.ask_gm(self._asks_if_secret.pop(0))
        if (self.waits_for_gm or self.awaited) and not self.quoting:
            raise HeldError

    def finish(self) -> None:
        self.commit_to_result()
        if self._faces_used < len(self.ruling.faces):
            raise RefusedError("bad_ruling", f"Only {self._faces_used} of those dice are needed.")

    # Dice

    def roll(self, label: str, formula: str, who: Character | None = None) -> int:
        """Roll for an amount. The formula is a sum of plain dice and whole numbers."""
        return self.judge(label, formula, lambda _, total: total, who)

    def check(
        self,
        label: str,
        formula: str,
        read: Callable[[int], H],
        who: Character | None = None,
        *,
        mask: Mask | None = None,
    ) -> H:
        """Roll for what `read` makes of the total. A quote branches once for each reading."""
        return self.judge(label, formula, lambda _, total: read(total), who, mask=mask)

    def judge(
        self,
        label: str,
        formula: str,
        read: Callable[[int, int], H],
        who: Character | None = None,
        *,
        audience: Audience = None,
        mask: Mask | None = None,
    ) -> H:
        """As `check`, where the first die's own face matters too: `read(face, total)`."""
        self.commit_to_result()
        audience = narrowed(audience, self.card.audience_for(who))
        entered = self._faces_used < len(self.ruling.faces)
        secret = not entered and (audience is not None or self.card.audience is not None)
        record = Rolled(formula, None, [], label, entered, secret, audience=audience)
        roll: dice.Roll | None
        try:
            if entered:
                roll = dice.roll(formula, self._entered_face)
                reading = read(roll.dice[0].face if roll.dice else 0, int(roll.total))
            else:
                self.drawn = True
                reading, roll = self._roller.roll(
                    formula, None if secret else self.command.id, read
                )
        except dice.VoidRollError as void:
            self.card.rolls.append(replace(record, dice=void.dice))
            raise RefusedError("bad_formula", str(void)) from None
        if roll:
            record.formula, record.total, record.dice = roll.formula, roll.total, roll.dice
            self.card.rolls.append(self._masked(record, roll, mask))
        return reading

    def _masked(self, record: Rolled, roll: dice.Roll, mask: Mask | None) -> Rolled:
        from_chain = not (record.secret or record.entered)
        if from_chain:
            record.audience = self._sees_dice
        if mask:
            record.public = mask.over(roll, record.audience)
            record.audience = narrowed(record.audience, mask.insiders)
            if mask.hides_dice and from_chain:
                self._sees_dice = record.audience
        return record

    def _entered_face(self, sides: int) -> int:
        if self._faces_used == len(self.ruling.faces):
            raise RefusedError("bad_ruling", f"That roll needs the face of one more d{sides}.")
        face = self.ruling.faces[self._faces_used]
        if face > sides:
            raise RefusedError("bad_ruling", f"A d{sides} cannot show {face}.")
        self._faces_used += 1
        return face


AnyTurn = Turn[Any, Any, Any, Any, Any]
