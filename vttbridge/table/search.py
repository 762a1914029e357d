"""Which events a search of the log is after."""

import re
from collections.abc import Callable, Iterator
from typing import Any, Literal

from vttbridge.model.draft import insiders
from vttbridge.model.entities import PARTY, Character, Item, Seat
from vttbridge.model.events import Event
from vttbridge.model.state import State

Kind = Literal["dice", "calls", "secret", "mine", "money", "scores"]

# Nobody need type the same apostrophe, and what is left is stored in JSON as it is.
_BETWEEN_WORDS = re.compile(r"""[\s'"\u2018\u2019\u201c\u201d\\]+""")


def _is_money(event: Event[Any]) -> bool:
    judged = event.success is not None or event.rolls
    plain = event.type in ("roll", "reveal", "draw_dice")
    return bool(event.changes or event.goods or (judged and not plain))


def _holders_of(seat: Seat, state: State) -> frozenset[str]:
    """The seat's characters, and the party."""
    played = (c.id for c in state.all(Character).values() if seat.id in insiders(c))
    return frozenset([*played, PARTY])


def _happened_to(event: Event[Any], holders: frozenset[str]) -> bool:
    """A card that onlookers do not get is one that was meant for this seat."""
    named = [event.character, *(change.character for change in event.changes or ())]
    if event.type != "hidden":
        named += [line.holder for line in event.goods or ()]
        named += [called.character for called in event.called or ()]
        named += [p.after.holder for p in event.patches or () if isinstance(p.after, Item)]
    return event.secret or not holders.isdisjoint(named)


def _sets_scores(event: Event[Any]) -> bool:
    return bool(event.changes or (event.created and event.created == event.character))


# For each kind, its test, and JSON of which a stored event must have some to pass it.
_KINDS: dict[Kind, tuple[Callable[[Event[Any]], bool], tuple[str, ...]]] = {
    "dice": (lambda event: event.type in ("roll", "reveal"), ('"type":"roll"', '"type":"reveal"')),
    "calls": (lambda event: bool(event.called), ('"called"',)),
    "secret": (lambda event: event.secret and event.type == "roll", ('"audience"',)),
    "money": (_is_money, ('"changes"', '"success"', '"rolls"', '"patches"')),
    "mine": (lambda _: True, ("",)),
    "scores": (_sets_scores, ('"changes"', '"created"')),
}


def _texts(event: Event[Any]) -> Iterator[str | None]:
    yield from (event.title, event.outcome, event.by, event.asked_by, event.roller, event.formula)
    for roll in event.rolls or ():
        yield from (roll.label, roll.formula)
    yield from (note.text for note in event.notes or ())
    for named in (event.modifiers, event.changes, event.called):
        yield from (part.name for part in named or ())


class Search:
    """An event must pass every part that is given, and hold each word of `text`."""

    def __init__(
        self,
        text: str,
        kind: Kind | None,
        person: Seat | None,
        character: str | None,
        searcher: tuple[Seat, State] | None = None,
    ) -> None:
        self._mine = (
            (searcher[0].id, _holders_of(*searcher)) if searcher and kind == "mine" else None
        )
        self._words = [word for word in _BETWEEN_WORDS.split(text.casefold()) if word]
        self._kind, self._person, self._character = kind, person, character
        self._clues: list[tuple[str, ...]] = [(word,) for word in self._words]
        if kind:
            self._clues.append(_KINDS[kind][1])
        if person:
            self._clues.append((person.id.casefold(), '"asked_by"'))
        if character:
            self._clues.append((character.casefold(),))

    def matches(self, seen: Event[Any]) -> bool:
        """`seen` is the searcher's view of an event, so nothing else of it can match."""
        if self._kind and not _KINDS[self._kind][0](seen):
            return False
        if (mine := self._mine) and (seen.seat == mine[0] or not _happened_to(seen, mine[1])):
            return False
        if (who := self._person) and seen.seat != who.id and seen.asked_by != who.name:
            return False
        if self._character:
            parts = [part.character for some in (seen.changes, seen.called) for part in some or ()]
            if self._character not in (seen.character, *parts):
                return False
        text = "\n".join(filter(None, _texts(seen))).casefold() if self._words else ""
        return all(word in text for word in self._words)

    def rules_out(self, stored: bytes, seat: Seat) -> bool:
        """Whether an event cannot match, at a tenth of the cost of decoding it."""
        if not (stored and self._clues):
            return False
        text = stored.decode(errors="replace").casefold()
        # Being quicker when a secret lacks the word would tell a stopwatch what the secret is.
        if seat.role != "gm" and (
            '"audience"' in text or '"patches"' in text or '"insiders"' in text
        ):
            return False
        for clue in self._clues:
            for part in clue:
                if part in text:
                    break
            else:
                return True
        return False
