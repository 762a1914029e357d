"""Typed text, and how far it has been read."""

import re
from string import ascii_lowercase, ascii_uppercase
from typing import NoReturn

from vttbridge.dice.arithmetic import MAX_TOTAL
from vttbridge.dice.errors import Edit, FormulaError
from vttbridge.dice.formula import MAX_LENGTH

# What word processors, PDFs and East Asian keyboards put in place of ASCII. Each character
# becomes exactly one, so positions still refer to the text as typed.
_LOOKALIKES = str.maketrans(
    {
        **{chr(code + 0xFEE0): chr(code).lower() for code in range(0x21, 0x7F)},  # full width
        **dict(zip(ascii_uppercase, ascii_lowercase, strict=True)),
        **dict.fromkeys("−‐‑‒–—―﹣", "-"),
        **dict.fromkeys("\u200b\u200e\u200f\u2060\ufeff", " "),
        "×": "*",
        "÷": "/",
    }
)
_SPACES = re.compile(r"\s*")
_NOT_TEXT = re.compile(r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff]")


class Scanner:
    """Patterns match `source`, which is `typed` in lower case and plain characters."""

    def __init__(self, typed: str) -> None:
        if len(typed) > MAX_LENGTH:
            reason = f"a formula may have at most {MAX_LENGTH} characters"
            raise FormulaError(reason, MAX_LENGTH + 1)
        if control := _NOT_TEXT.search(typed):
            raise FormulaError(f"{control[0]!r} is not a printable character", control.end())
        self.typed = typed
        self.source = typed.translate(_LOOKALIKES)
        self.at = 0

    def sees(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.match(self.source, self.at)

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self.source, self.at):
            self.at = match.end()
        return match

    def peek(self) -> str:
        """Pass over spaces and return the next character, or "" at the end."""
        self.take(_SPACES)
        return self.source[self.at : self.at + 1]

    def words(self, start: int, end: int | None = None) -> str:
        """That part of the text as typed, with single spaces."""
        return " ".join(self.typed[start:end].split())

    def expected(self, what: str, *edits: Edit) -> NoReturn:
        rest = self.typed[self.at :]
        found = f"found {rest[:12]!r}" if rest else "the formula ends"
        raise FormulaError(f"expected {what}, but {found}", self.at + 1, edits)


def whole_number(digits: str, position: int) -> int:
    number = int(digits)
    if number > MAX_TOTAL:
        raise FormulaError(f"a number may be at most {MAX_TOTAL:,}", position)
    return number
