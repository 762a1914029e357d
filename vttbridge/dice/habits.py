"""Read what people type into a dice box, which is more than Foundry's notation.

    typed = ["/r"] entry {"," entry} ["#" comment]
    entry = [repeats "#"] formula [words]

`adv` or `dis` may stand anywhere in a formula, and other languages' letters for its d.
"""

import re
from collections import deque
from functools import lru_cache

from msgspec import Struct

from vttbridge.dice.advantage import EDGE, EdgeScanner, with_edge
from vttbridge.dice.errors import Edit, FormulaError
from vttbridge.dice.foresight import refuse_hopeless
from vttbridge.dice.formula import MAX_ROLLS, Formula, Node
from vttbridge.dice.parser import LIKE_DICE, Parser
from vttbridge.dice.words import DICE, FOREIGN_D, take_words

MAX_SUGGESTIONS = 4
_MAX_TRIES = 12

_COMMAND = re.compile(r"\s*(?:[/!]r(?:oll)?(?![^\W\d])|r(?:oll)?\s)")
_OTHER_COMMAND = re.compile(r"\s*/[a-z]")
_REPEATS = re.compile(
    rf"\s*([0-9]+)\s*#(?=[^#]*?(?:{LIKE_DICE.pattern})|[\s({{-]*(?:{DICE}|{EDGE.pattern}))"
)
_FOREIGN_DICE = re.compile(rf"([0-9]*)({FOREIGN_D})(?=([0-9]+|%))")
_DICE_AHEAD = re.compile(rf"[^,;#]*?{DICE}|\w*[({{]")
_WORDS_FIRST = re.compile(rf"([^\W\d_][^#]*?)(?<![\s:])[\s:]++(?=[({{]*{DICE})")
_SEPARATOR = re.compile("[,;]")


class Wanted(Struct, frozen=True):
    """One roll. It has a `label` only in a list whose entries have words of their own."""

    formula: Formula
    label: str = ""


class Reading(Struct, frozen=True):
    """Every roll that was asked for, in order, with a repeat written out once for each time."""

    rolls: tuple[Wanted, ...]
    comment: str


@lru_cache(maxsize=512)
def read_rolls(typed: str) -> Reading:
    """Raises FormulaError, with `suggestions` where it can tell what may have been meant."""
    try:
        return _read(typed)
    except FormulaError as error:
        error.suggestions = _suggestions(typed, error)
        raise


def _suggestions(typed: str, error: FormulaError) -> list[str]:
    """The edits that give something to roll. One that mends a first fault is followed further."""

    def edited(text: str, edits: tuple[Edit, ...]) -> list[str]:
        return [(text[:start] + new + text[end:]).strip() for start, end, new in edits]

    waiting = deque(edited(typed, error.edits))
    found: dict[object, str] = {}
    for _ in range(_MAX_TRIES):
        if not waiting or len(found) == MAX_SUGGESTIONS:
            break
        candidate = waiting.popleft()
        try:
            reading = _read(candidate)
        except FormulaError as further:
            waiting.extendleft(edited(candidate, further.edits[:1]))
        else:
            meaning = tuple(wanted.formula.text for wanted in reading.rolls)
            found.setdefault(meaning, candidate)
    return list(found.values())


def _read(typed: str) -> Reading:
    text = EdgeScanner(typed)
    if not text.take(_COMMAND) and (match := text.sees(_OTHER_COMMAND)):
        # Dropping /gmr would make a secret roll public.
        reason = "only /r or /roll may come first; choose who sees the roll apart from its formula"
        raise FormulaError(reason, match.end() - 1)
    entries = [_entry(text, MAX_ROLLS)]
    while text.take(_SEPARATOR):
        entries.append(_entry(text, MAX_ROLLS - sum(entry.repeats for entry in entries)))
        if not (entries[-1].parser.terms or text.edges):
            raise FormulaError("each roll of a list needs dice", text.at)
    labelled = any(entry.words for entry in entries[:-1])
    rolls = tuple(
        Wanted(entry.formula, entry.words if labelled else "")
        for entry in entries
        for _ in range(entry.repeats)
    )
    refuse_hopeless(wanted.formula.root for wanted in rolls)
    for entry in entries:
        entry.parser.refuse_mistakes()
    if entries[-1].words and not labelled:  # a # among them is part of them, as in `goblin #2`
        return Reading(rolls, f"{entries[-1].words} {text.words(text.at)}".strip())
    return Reading(rolls, text.words(text.at + 1))


class _AnyLanguage(Parser):
    """Takes `3w6` for `3d6`."""

    _has_other_letter = False

    def dice_start(self) -> re.Match[str] | None:
        match = self.text.take(_FOREIGN_DICE)
        if match and match[2] == "k":
            self._refuse_keep(match)
        else:
            match = match or super().dice_start()
            self._has_other_letter |= bool(match)
        return match

    def _refuse_keep(self, match: re.Match[str]) -> None:
        """k is the Polish and Czech d. It also keeps dice, and some games write `5k3` for d10s."""
        could_keep = match[1] and match[3] != "%" and int(match[3]) <= int(match[1]) <= 10
        if could_keep or self._has_other_letter:
            edits = (Edit(*match.span(2), "d"), Edit(*match.span(2), "d10kh"))
            reason = "k could mean dice or keep here; write d for dice, or kh to keep"
            raise FormulaError(reason, match.end(), edits)


class _Entry(Struct):
    repeats: int
    formula: Formula
    words: str
    parser: Parser


def _entry(text: EdgeScanner, room: int) -> _Entry:
    """Reads up to a `#`, the comma before the next entry, or the end."""
    text.edges = []
    start = text.next_place()
    match = text.take(_REPEATS)
    repeats = int(match[1]) if match else 1
    if match and not 1 <= repeats <= MAX_ROLLS:
        raise FormulaError(f"a roll can be repeated from 1 to {MAX_ROLLS} times", start + 1)
    if repeats > room:
        raise FormulaError(f"at most {MAX_ROLLS} rolls fit on one card", start + 1)
    parser, start = _AnyLanguage(text), text.next_place()
    signed = text.peek() in ("+", "-")
    implies_d20 = bool(text.edges) and (signed or not text.sees(_DICE_AHEAD))
    root = 0 if implies_d20 and not signed else _formula(parser)
    end = text.at
    words = take_words(parser, start, has_dice=implies_d20 or bool(parser.terms))
    if not text.edges:
        return _Entry(repeats, parser.formula(root), words, parser)
    notation = f"1d20+{parser.canonical}".rstrip("+") if implies_d20 else parser.canonical
    return _Entry(repeats, with_edge(notation, text.edges, start, end), words, parser)


def _formula(parser: Parser) -> Node:
    text, start = parser.text, parser.text.at
    try:
        return parser.sum()
    except FormulaError as error:
        match = _WORDS_FIRST.match(text.source, start)
        if match and not error.edits and not parser.terms:
            moved = f"{text.typed[match.end() :].rstrip()} # {text.words(*match.span(1))}"
            error.edits = (Edit(start, len(text.typed), moved),)
        raise
