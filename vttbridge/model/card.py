"""The result that a turn shows, as it is being written."""

from fractions import Fraction
from typing import Any

from msgspec import Struct

from vttbridge.model.answers import RefusedError
from vttbridge.model.audience import EVERYONE, GM_ONLY, Audience, narrowed, widened
from vttbridge.model.draft import insiders, onlookers
from vttbridge.model.entities import Character
from vttbridge.model.events import Called, Grade, LedgerLine, Mark, Modifier, Note, Rolled, Seed


class Card(Struct, eq=False):
    """Until `about` or `show` states its audience, a card and each part added to it are the GM's.

    A part reaches those who can see both the card and the character that the part is about.
    That is the card's own character unless the part names another with `who`. So the title
    and outcome of a card for several characters must name none of them.
    """

    kind: str
    title: str = ""
    success_title: str = ""
    """Replaces `title` if the command succeeds, as "buys" replaces "tries to buy"."""
    character: Character | None = None
    roller: str | None = None
    formula: str | None = None
    call: int | None = None
    called: list[Called] = []
    _audience: Audience = EVERYONE
    _stated: bool = False
    created: str | None = None
    success: bool | None = None
    outcome: str = ""
    public_outcome: str | None = None
    hours: int = 0
    tallied: str = ""
    skipped: RefusedError | None = None
    """Why the stage in hand was left out or, after the last, why any was."""
    undoes: int | None = None
    price: object = None
    orders: list[Any] = []
    """Each `Order` that the command tries to fill."""
    goods: list[LedgerLine] = []
    """For the ledger, those that neither an order nor a change to an item will show."""
    modifiers: list[Modifier] = []
    rolls: list[Rolled] = []
    notes: list[Note] = []
    forecasts: dict[str, Fraction] = {}
    grade: Grade | None = None
    terms: dict[str, Any] | None = None
    # For a card that shows dice which an earlier event drew.
    seeds: list[Seed] | None = None
    reveals: int | None = None
    message: str | None = None

    @property
    def audience(self) -> Audience:
        return self._audience if self._stated else GM_ONLY

    def show(self, title: str, to: Audience) -> None:
        """Name the card and its audience. Do it before any roll: it decides who sees the dice."""
        self.title, self.success_title, self._stated = title, "", True
        self.restrict(to)

    def about(self, character: Character | None, title: str, *, secret: bool = False) -> None:
        """Show the card to those who can see the character or, if `secret`, to its players."""
        self.character = character
        if secret:
            self.show(title, insiders(character))
        else:
            self.show(title, onlookers(character) if character else EVERYONE)

    def continue_from(self, other: "Card") -> None:
        self.character = other.character
        self.show(other.title, other.audience)

    def restrict(self, audience: Audience) -> None:
        self._audience = narrowed(self._audience, audience)

    def share_with(self, character: Character) -> None:
        self._audience = widened(self._audience, insiders(character))

    def audience_for(self, who: Character | None, *, private: bool = False) -> Audience:
        """A `private` part depends on the character's sheet or secrets, so is for its players."""
        subject = who or self.character
        if not self._stated:
            return GM_ONLY
        if private:
            return insiders(subject)
        return onlookers(subject) if subject else EVERYONE

    def modifier(
        self, name: str, value: int, who: Character | None = None, *, private: bool = False
    ) -> int:
        """List a modifier unless it is zero, and hand its value back for summing."""
        if value:
            audience = self.audience_for(who, private=private)
            self.modifiers.append(Modifier(name, value, audience=audience))
        return value

    def note(
        self, text: str, who: Character | None = None, *, mark: Mark = "", private: bool = False
    ) -> None:
        """Add a line, once."""
        note = Note(text, mark, audience=self.audience_for(who, private=private))
        if note not in self.notes:
            self.notes.append(note)

    def say(self, message: str) -> None:
        """Add what someone said, if anything."""
        if message.strip():
            self.note(f"“{message.strip()}”")

    def private_note(self, text: str, audience: Audience, *, mark: Mark = "") -> None:
        """Add a line for fewer people, such as one that names a secret item."""
        self.notes.append(Note(text, mark, audience=audience))

    def forecast(self, label: str, chance: Fraction) -> None:
        """A later chance, which a quote averages over the ways to succeed."""
        self.forecasts[label] = chance

    def tally(self, label: str) -> None:
        """Name this result, for a quote to give the chance of each."""
        self.tallied = label

    def conclude(
        self,
        outcome: str,
        success: bool | None = None,
        *,
        public: str = "",
        grade: Grade | None = None,
    ) -> None:
        """Give a `public` wording for onlookers if the outcome reveals the character's secrets.

        Onlookers get the `grade`, so give none that they could not tell for themselves.
        """
        self.outcome, self.success, self.public_outcome = outcome, success, public or None
        self.grade = grade
