"""One command being played, and the calls that rules make on it."""

from collections.abc import Callable, Hashable, Sequence
from hashlib import blake2b
from typing import Any, Generic, Self, TypeVar

from msgspec.structs import replace

from vttbridge.model.actor import Actor
from vttbridge.model.answers import RefusedError, not_found
from vttbridge.model.approvals import Approvals, Granted, HeldError
from vttbridge.model.audience import EVERYONE, GM_ONLY, Audience, narrowed
from vttbridge.model.card import Card
from vttbridge.model.commands import Command
from vttbridge.model.context import Context, Reader, Roller, SecretOddsError
from vttbridge.model.draft import Draft
from vttbridge.model.economy import Economy
from vttbridge.model.entities import (
    ONLY,
    Campaign,
    Character,
    Clock,
    Dossier,
    Pending,
    Prompt,
    Seat,
)
from vttbridge.model.fields import ChoiceT, DetailT, PriceT, RulesT, SheetT
from vttbridge.model.masking import Mask
from vttbridge.model.stages import Stage
from vttbridge.model.state import State
from vttbridge.model.turn_dice import SumReader, TurnDice

H = TypeVar("H", bound=Hashable)

_IDS_PER_WRITE = 10


class Turn(Generic[SheetT, PriceT, RulesT, DetailT, ChoiceT]):
    """What a rule works with. It changes nothing until its event is stored and applied.

    A rule states what it needs (`forbid`, `need_approval`, `need_consent`) as it goes. The
    command is held at its first roll or at its end, so by then it is known to be legal.
    Only each part changes its own fields, and no part is ever replaced.
    """

    _in_stage = False

    def __init__(
        self,
        system: Economy[SheetT, PriceT, Any, RulesT, DetailT],
        state: State,
        seat: Seat,
        command: Command,
        context: Context,
        roller: Roller,
        granted: Granted,
    ) -> None:
        self.system, self.command, self.context = system, command, context
        self.quoting = roller.quoting
        self.draft = Draft(state)
        self.actor = Actor(seat, self.draft)
        self.card = Card(str(command.__struct_config__.tag))
        self.dice = TurnDice(roller, self.card, command.id, granted.ruling.faces)
        appealed = getattr(command, "appeal", False)
        self.approvals = Approvals(granted, self.actor, self.card, self.dice, appealed)
        self.stages: Sequence[Stage] = ()
        self._roller, self._ids = roller, 0

    def afresh(self, roller: Roller | None = None) -> Self:
        """A new turn for the same command, for an event that says why it did not happen."""
        state, seat, granted = self.draft.state, self.actor.seat, self.approvals.granted
        return type(self)(
            self.system, state, seat, self.command, self.context, roller or self._roller, granted
        )

    def take_up(self, opened: Self, writes: dict[Any, Any], *, drawn: bool, waiting: bool) -> None:
        """For a quote: go on from where some of the stages of `opened` have led."""
        self.draft.rewind(dict(writes))
        self.card.continue_from(opened.card)
        self.dice.continue_from(drawn=drawn)
        self.approvals.continue_from(opened.approvals, waiting=waiting)
        self._ids, self._in_stage = len(writes) * _IDS_PER_WRITE, True

    # The table and its characters

    @property
    def campaign(self) -> Campaign[RulesT]:
        return self.draft.stored(Campaign, ONLY)

    @property
    def rules(self) -> RulesT:
        return self.campaign.rules

    @property
    def clock(self) -> Clock:
        return self.draft.stored(Clock, ONLY)

    def new_id(self) -> str:
        self._ids += 1
        name = f"{self.context.event_id} {self._ids}".encode()
        return blake2b(name, key=self.context.id_key, digest_size=7).hexdigest()

    def own_character(self, character_id: str) -> Character:
        character = self.actor.find(Character, character_id)
        if not self.actor.plays(character):
            raise RefusedError("forbidden", f"{character.name} is not your character.")
        return character

    def dossier(self, character: Character) -> Dossier[SheetT]:
        return self.draft.stored(Dossier, character.id)

    def sheet(self, character: Character) -> SheetT:
        return self.dossier(character).sheet

    def set_sheet(self, character: Character, sheet: SheetT) -> None:
        """The scores that onlookers see follow the sheet, and so do the card's changes."""
        draft = self.draft
        dossier, sheet = draft.get(Dossier, character.id), self.system.completed(sheet)
        draft.put(replace(dossier, sheet=sheet) if dossier else Dossier(character.id, sheet))
        scores, condition = self.system.scores_of(sheet), self.system.condition(sheet, self.rules)
        latest = draft.get(Character, character.id) or character
        words = self.system.words_for(scores)
        draft.put(replace(latest, scores=scores, words=words, condition=condition))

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
        self.draft.put(replace(pending, choice=choice, prompts=filled, gm_only=gm_only))

    def choices(self, character: Character | None = None) -> list[Pending[PriceT, ChoiceT]]:
        return [
            pending
            for pending in self.draft.all(Pending)
            if pending.stage == "choice" and (not character or pending.character == character.id)
        ]

    def take_choice(self, pending_id: str, kind: type[H]) -> tuple[Character, H]:
        """Remove a pending choice of this kind, which must be the actor's to make."""
        pending = self.actor.find(Pending, pending_id)
        if not isinstance(pending.choice, kind) or pending.character is None:
            raise not_found("request")
        character = self.own_character(pending.character)
        self.draft.remove(pending)
        if pending.gm_only:
            self.card.restrict(GM_ONLY)
        return character, pending.choice

    # The GM and helpers

    def forbid(
        self, code: str, message: str, *, public: bool = False, audience: Audience = EVERYONE
    ) -> None:
        """A rule says no. This returns only if the GM waives it, or will be asked to.

        A waiver is noted for the character's players, and for onlookers too if the rule is
        `public`: it reads nothing that they cannot see.
        """
        told = narrowed(audience, self.card.audience_for(None, private=not public))
        self.approvals.forbid(code, message, told)

    def ask_gm(self, reason: str, *, gain: int | None = None) -> None:
        """Wait for the GM at any table: the player has stated something only a GM may.

        An approval covers only the reasons that the GM was shown, word for word. One that says
        what the player would gain gives the most as `gain`, and may shrink while it waits.
        """
        self.approvals.ask_gm(reason, gain)

    def need_approval(self, reason: str, *, gain: int | None = None) -> None:
        """Wait for the GM, unless the table is trusting."""
        if not self.campaign.trusting:
            self.approvals.ask_gm(reason, gain)

    def need_consent(self, character: Character) -> None:
        """Wait for one of this character's owners, or the GM."""
        self.approvals.need_consent(character)

    def warn_helper(self, helper: Character, cost: str) -> None:
        """Say what helping may cost, and nothing secret. Their consent covers only these words."""
        self.approvals.warn_helper(helper, cost)

    def ruled(self) -> int:
        """The GM's named modifiers, listed on the card, to be added to the main check."""
        return self.approvals.ruled()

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
        """Roll for what `read` makes of the total. A quote tries each distinct result."""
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
        return self.throw(
            label, formula, SumReader(formula, read), who, audience=audience, mask=mask
        )

    def throw(
        self,
        label: str,
        formula: str,
        reader: Reader[H],
        who: Character | None = None,
        *,
        audience: Audience = None,
        mask: Mask | None = None,
    ) -> H:
        """Roll any formula, for a reader that knows its odds."""
        self._hold_if_waiting()
        audience = narrowed(audience, self.card.audience_for(who))
        if mask or audience is not None:
            self.reads_secret()
        return self.dice.roll(label, formula, reader, audience, mask)

    def reads_secret(self, *, decisive: bool = True) -> None:
        """Keep the odds from onlookers, as a masked or secret roll does by itself.

        What is not `decisive` for this check still matters to the later ones of a list.
        """
        if self.context.for_onlookers and (decisive or self._in_stage):
            raise SecretOddsError

    def play_stages(self, stages: Sequence[Stage]) -> int:
        """Returns how many succeeded. If every one is skipped, the command is refused.

        Make this the command's last change, since a quote takes the stages over from here.
        """
        if self.quoting and not self.approvals.granted.ruling.faces:
            self.stages = stages
            return 0
        card, passed, skips, carried = self.card, 0, list[RefusedError](), dict[str, Hashable]()
        for stage in stages:
            card.success = card.skipped = None
            carried[stage.who.id] = stage.play(self, carried.get(stage.who.id))
            passed += bool(card.success)
            skips += filter(None, [card.skipped])
        if skips and len(skips) == len(stages) and not self.dice.drawn:
            raise skips[0]
        card.skipped = skips[0] if skips else None
        return passed

    def play(self) -> None:
        """Perform the command. Raises `RefusedError`, or `HeldError` if it must wait."""
        self.command.perform(self)
        self._hold_if_waiting()
        self.dice.check_faces_used()

    def _hold_if_waiting(self) -> None:
        if self.approvals.must_wait() and not self.quoting:
            raise HeldError


AnyTurn = Turn[Any, Any, Any, Any, Any]
