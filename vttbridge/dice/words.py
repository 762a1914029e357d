"""The words after a formula. They are a comment only if they cannot be meant to change the roll."""

import re
from collections.abc import Iterator

from vttbridge.dice.advantage import EDGE
from vttbridge.dice.errors import Edit, FormulaError
from vttbridge.dice.parser import Parser
from vttbridge.dice.suffixes import NAMES

FOREIGN_D = "[wtknzдДкК]"
"""German, the Nordic languages, Polish and Czech, Finnish, Turkish, Russian and Ukrainian."""
DICE = rf"(?:(?<![0-9])[0-9]++|(?<!\w))(?:(?:d|{FOREIGN_D})[0-9%]|d(?:f\b|\()|(?<=[0-9])dc)"

# Not the decimal comma of `1d6*1,5+1d4`.
_SEPARATOR = re.compile(r"(?!(?<=[0-9]),[0-9]++(?![\w#]))[,;]")
_DICELESS_START = re.compile(rf"\s*+(?:[0-9]++\s*#|(?:{EDGE.pattern})\s*[-+])")
_WORDS = re.compile(r"(?:[,;:]\s*)?(?P<words>.*)", re.DOTALL)
_LIKE_A_WORD = re.compile(r"""[("'“„«¿¡]?(?:[^\W\d_]|[\u2600-\U0001faff])""")
_MODIFIERS = re.compile(
    rf"(?!m(?:in|ax)(?!\s*[0-9]))(?>(?:{NAMES})(?:\s*+[0-9]++)?(?:\s*+[<>=≤≥]++\s*+[0-9]+)?)+(?![^\W\d])"
)
_TIMES = re.compile(r"x\s*([0-9]+)?")
_KEEP = re.compile(
    r"\b(?:keep|take(?= \D)|(?P<drop>drop))(?:\s+the)?(?P<before>\s+[0-9]+)?"
    r"(?:\s+(?:(?P<high>high(?:est|er)?|best)|(?P<low>low(?:est|er)?|worst))\b(?P<after>\s+[0-9]+)?"
    r"|(?<=[0-9]))"
)
_ADDING = re.compile(r"\b(?:(?P<x>explod(?:e|ing))\b|re-?roll\s+(?:ones|(?P<face>[0-9]+)s?))")
_SPELLED = re.compile(r"\b(plus|minus|times)\s+(?=[0-9]|d[0-9])")
_SIGNS = {"plus": "+", "minus": "-", "times": "*"}
_ARITHMETIC = re.compile(r"(?:[-+*]|(?<![0-9])/)\s*[0-9]")
_LABELS = re.compile(r"(?:^|(?<=[0-9)])\s+)([^\W\d_][^-+*/]*?)(?=\s*(?:[-+*/]|$))")
_LATER_DICE = re.compile(DICE)
_LATER_EDGE = re.compile(rf"(?<![\w-])(?:{EDGE.pattern})")


def take_words(parser: Parser, start: int, *, has_dice: bool) -> str:
    """Read what follows the formula that began at `start`, up to a `#` or the next roll."""
    text = parser.text
    end = len(text.source[: text.at].rstrip())
    match = _WORDS.match(text.source, text.at, _end_of_words(text.source, text.at))
    assert match
    text.at = match.end()
    if not match["words"].strip() and (has_dice or text.peek() in ("", "#")):
        return ""
    words = _Words(parser, start, end, *match.span("words"))
    if not has_dice:
        text.at = match.start()
        text.expected("+, -, * or /", *words.as_dice())
    meanings = list(words.as_notation())
    if meanings or words.start == end or not _LIKE_A_WORD.match(match["words"]):
        raise FormulaError(
            f"{text.words(words.start, words.end)[:20]!r} could be part of the roll or a comment; "
            "join it to the roll, or put # before it",
            words.start + 1,
            (*meanings, words.as_comment()),
        )
    return text.words(words.start, words.end)


def _end_of_words(source: str, start: int) -> int:
    """At a `#`, or at the first comma that has a roll after it."""
    end = f"{source}#".index("#", start)
    last_dice = max((dice.start() for dice in _LATER_DICE.finditer(source, start, end)), default=0)
    for comma in _SEPARATOR.finditer(source, start):
        if comma.start() < end and (
            comma.start() < last_dice or _DICELESS_START.match(source, comma.end())
        ):
            return comma.start()
    return end


class _Words:
    """The edits that would make each of their meanings plain. The gap before them is left out."""

    def __init__(self, parser: Parser, first: int, gap: int, start: int, end: int) -> None:
        self.start, self.end = start, end
        self._first, self._gap, self._term_end = first, gap, parser.term_end
        self._typed, self._source = parser.text.typed, parser.text.source

    def as_comment(self) -> Edit:
        if self._source[self.end : self.end + 1] in (",", ";"):
            return Edit(self._gap, self.end, f"[{self._typed[self.start : self.end].strip()}]")
        return self._joined(" # ")

    def as_dice(self) -> Iterator[Edit]:
        """After a bare number, as in `2 d6`, `6 4d6` or `6x4d6`."""
        if times := self._at_start(re.compile(r"x\s*")):
            yield from (Edit(self._gap, times.end(), sign) for sign in "#*")
        elif self._at_start(re.compile("[0-9]")) and not self._is_in_number():
            yield from map(self._joined, "#+")
        elif self._at_start(re.compile(r"\(")):
            yield self._joined("*")
        elif self._at_start(re.compile(rf"(?:d|{FOREIGN_D})\s*[0-9%f]")):
            yield self._joined("")

    def as_notation(self) -> Iterator[Edit]:
        yield from self._leading()
        yield from self._later()

    def _leading(self) -> Iterator[Edit]:
        if (times := self._at_start(_TIMES)) and times[1]:
            yield Edit(self._gap, times.start(1), "*")
            yield Edit(
                self._first, times.end(), f"{times[1]}#{self._typed[self._first : self._gap]}"
            )
        if modifiers := self._at_start(_MODIFIERS):
            yield self._on_the_dice("".join(modifiers[0].split()), modifiers)
        if self._is_in_number():
            yield self._joined("" if self._at_start(re.compile(r"[0-9]{3}\b")) else ".")
        elif self._at_start(re.compile(rf"\(*{DICE}|[0-9]++(?![a-z])")):
            yield self._joined("+")

    def _later(self) -> Iterator[Edit]:
        if keep := self._find(_KEEP):
            highest = keep["high"] if keep["drop"] else not keep["low"]
            name = ("d" if keep["drop"] else "k") + ("h" if highest else "l")
            yield self._on_the_dice(f"{name}{int(keep['before'] or keep['after'] or 1)}", keep)
        if adding := self._find(_ADDING):
            yield self._on_the_dice("x" if adding["x"] else f"r{adding['face'] or 1}", adding)
        if spelled := self._find(_SPELLED):
            yield Edit(*spelled.span(), f"{_SIGNS[spelled[1]]} ")
        elif self._find(_ARITHMETIC) and self._at_start(_LIKE_A_WORD):
            yield Edit(
                self._gap, self.end, _LABELS.sub(r"[\1]", self._typed[self.start : self.end])
            )
        elif (dice := self._find(_LATER_DICE)) and not self._is_in_number():
            yield Edit(len(self._source[: dice.start()].rstrip()), dice.start(), ", ")
        if edge := self._find(_LATER_EDGE):
            before = self._typed[self.start : edge.start()].rstrip(" ,")
            yield Edit(self._gap, edge.end(), f" {edge[0]} {before}".rstrip())

    def _at_start(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.match(self._source, self.start, self.end)

    def _find(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.search(self._source, self.start, self.end)

    def _is_in_number(self) -> bool:
        return bool(re.fullmatch("[0-9],[0-9]", self._source[self._gap - 1 : self.start + 1]))

    def _joined(self, joint: str) -> Edit:
        return Edit(self._gap, self.start, joint)

    def _on_the_dice(self, modifier: str, words: re.Match[str]) -> Edit:
        """Turn these words into a modifier of the last dice."""
        between = self._typed[self._term_end : words.start()].rstrip(" ,")
        return Edit(self._term_end, words.end(), modifier + between)
