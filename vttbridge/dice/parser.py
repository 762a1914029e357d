"""Read Foundry's dice notation, writing its canonical form on the way.

    repeated = [count "#"] formula
    formula  = sum ["#" comment]
    sum      = product {("+" | "-") product}
    product  = signed {("*" | "/") signed}
    signed   = {"+" | "-"} (dice | number | [function] "(" sum ")") ["[" label "]"]
    dice     = [count] "d" (sides | "%" | "F") {modifier}

Spaces may stand between these parts, but never inside dice or a number.
"""

import re
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from string import ascii_lowercase, ascii_uppercase
from typing import NoReturn

from vttbridge.dice.errors import FormulaError
from vttbridge.dice.foresight import refuse_hopeless
from vttbridge.dice.formula import (
    MAX_DEPTH,
    MAX_LENGTH,
    MAX_MODIFIERS,
    MAX_REPEATS,
    MAX_SIDES,
    MAX_TOTAL,
    Arithmetic,
    Call,
    Dice,
    Formula,
    Modifier,
    Node,
    Number,
    Sides,
    Step,
    plain_sum,
)
from vttbridge.dice.mistakes import refuse_mistakes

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
_DICE = re.compile(r"([0-9]*)d([0-9]+|%|f)?")
_NUMBER = re.compile(r"[0-9]*\.[0-9]+|[0-9]+")
_BRACKET = re.compile(r"(abs|ceil|floor|round|)\s*\(")
_MODIFIER = re.compile(r"(rr?|xo?|!|k[hl]?|d[hl]?|min|max|c[sf])([0-9]*)")
_COMPARISON = re.compile(r"([<>]=?|[=≤≥])([0-9]*)")
_FOREIGN_COMPARISON = re.compile(r"\s*(!=|<>|≠|==|=>|=<)")
_LIKE_DICE = re.compile(r"[0-9]d|(?<![a-z])d(?:\s*[0-9%]|f\b)")
_REPEATS = re.compile(rf"\s*([0-9]+)\s*#(?=[^#]*?(?:{_LIKE_DICE.pattern}))")
_LABEL = re.compile(r"\[[^\[\]]*\]")
_NOT_TEXT = re.compile(r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff]")
_CANONICAL = {"!": "x", "k": "kh", "d": "dl", "≤": "<=", "≥": ">="}
_OUR_COMPARISON = {"==": "=", "=>": ">=", "=<": "<="}


@lru_cache(maxsize=512)
def parse(formula: str) -> Formula:
    """Read one roll, or raise FormulaError if it is unclear, a mistake or bound to fail."""
    return _Parser(formula).intended()


@lru_cache(maxsize=512)
def parse_repeated(formula: str) -> tuple[int, Formula]:
    """As `parse`, with how many times to roll it: 4 for `4#1d20`, and 1 for `1d20`."""
    parser = _Parser(formula)
    repeats = parser.repeats()
    return repeats, parser.intended(repeats)


@lru_cache(maxsize=512)
def parse_recorded(formula: str) -> Formula:
    """Read the formula of a roll that was made. A mistake in it is no fault of the dice."""
    return _Parser(formula).formula()


class _Parser:
    def __init__(self, typed: str) -> None:
        if len(typed) > MAX_LENGTH:
            reason = f"a formula may have at most {MAX_LENGTH} characters"
            raise FormulaError(reason, MAX_LENGTH + 1)
        if control := _NOT_TEXT.search(typed):
            raise FormulaError(f"{control[0]!r} is not a printable character", control.end())
        self.typed = typed
        self.source = typed.translate(_LOOKALIKES)
        self.at = 0
        self.depth = 0
        self.terms: list[Dice] = []
        self.canonical = ""

    def repeats(self) -> int:
        """Dice after `3#` make it a count. Otherwise it is the number 3, with a comment."""
        if not (match := self.take(_REPEATS)):
            return 1
        if not 1 <= int(match[1]) <= MAX_REPEATS:
            reason = f"a roll can be repeated from 1 to {MAX_REPEATS} times"
            raise FormulaError(reason, match.start(1) + 1)
        return int(match[1])

    def intended(self, repeats: int = 1) -> Formula:
        formula = self.formula(repeats)
        for dice in self.terms:
            refuse_mistakes(dice)
        return formula

    def formula(self, repeats: int = 1) -> Formula:
        if match := _REPEATS.match(self.source, self.at):
            raise FormulaError("this asks for several rolls, where only one fits", match.end())
        root = self.sum()
        if self.peek() not in ("", "#"):
            self.expected("+, -, * or /")
        if not self.terms and _LIKE_DICE.search(self.source, self.at):
            raise FormulaError(
                "no dice would fall, as # starts a comment; to roll four times, write 4#1d20",
                self.at + 1,
            )
        # Stored rolls are parsed again, so `d%` growing into `1d100` must not pass the limit.
        if len(self.canonical) > MAX_LENGTH:
            reason = f"written out in full, this has more than {MAX_LENGTH} characters"
            raise FormulaError(reason, self.at)
        refuse_hopeless(root, repeats)
        return Formula(self.canonical, _tidy(self.typed[self.at + 1 :]), root, plain_sum(root))

    def sum(self) -> Node:
        return self.arithmetic(("+", "-"), self.product)

    def product(self) -> Node:
        return self.arithmetic(("*", "/"), self.signed)

    def arithmetic(self, operators: tuple[str, str], operand: Callable[[], Node]) -> Node:
        first = operand()
        steps = []
        while (operator := self.peek()) in operators:
            position = self.at = self.at + 1
            if operator in "+-":  # macros write a negative bonus as `+ -2`
                operator = "-" if (operator == "-") != self.negative() else "+"
            self.canonical += operator
            steps.append(Step(operator, operand(), position))
        return Arithmetic(first, tuple(steps)) if steps else first

    def negative(self) -> bool:
        """Read any run of signs, and say whether they amount to a minus."""
        negative = False
        while (sign := self.peek()) in ("+", "-"):
            negative ^= sign == "-"
            self.at += 1
        return negative

    def signed(self) -> Node:
        if negative := self.negative():
            self.canonical += "-"
        node: Node
        if match := self.take(_DICE):
            node = self.dice(match)
        elif match := self.take(_NUMBER):
            node = self.number(match)
        elif match := self.take(_BRACKET):
            node = self.brackets(match)
        else:
            self.expected("a number or dice such as 1d20")
        self.label()
        return Call("-", node) if negative else node

    def number(self, match: re.Match[str]) -> Number:
        whole, _, decimals = match[0].partition(".")
        number = _whole(whole or "0", match.start() + 1)
        decimals = decimals.rstrip("0")
        text = f"{number}.{decimals}" if decimals else str(number)
        self.canonical += text
        return Fraction(text) if decimals else number

    def brackets(self, match: re.Match[str]) -> Node:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise FormulaError(f"brackets may be nested at most {MAX_DEPTH} deep", match.end())
        self.canonical += f"{match[1]}("
        inside = self.sum()
        if self.peek() != ")":
            self.expected(f"')' to close the bracket at position {match.end()}")
        self.at += 1
        self.depth -= 1
        self.canonical += ")"
        return Call(match[1], inside) if match[1] else inside

    def label(self) -> None:
        if self.peek() != "[":
            return
        match = self.take(_LABEL)
        if not match:
            raise FormulaError("this label needs a ']' before any other '['", self.at + 1)
        if text := _tidy(self.typed[match.start() + 1 : match.end() - 1]):
            self.canonical += f"[{text}]"

    def dice(self, match: re.Match[str]) -> Dice:
        if not match[2]:
            self.expected("the number of sides, % or F right after the d")
        count = int(match[1] or 1)
        sides: Sides = "F" if match[2] == "f" else 100 if match[2] == "%" else int(match[2])
        if sides != "F" and not 1 <= sides <= MAX_SIDES:
            raise FormulaError(f"a die has from 1 to {MAX_SIDES:,} sides", match.start(2) + 1)
        self.canonical += f"{count}d{sides}"
        modifiers: list[Modifier] = []
        while suffix := self.next_modifier():
            if len(modifiers) == MAX_MODIFIERS:
                reason = f"a dice term may have at most {MAX_MODIFIERS} modifiers"
                raise FormulaError(reason, suffix.start() + 1)
            modifiers.append(self.modifier(suffix, sides))
        if self.source[self.at : self.at + 1].isalpha():
            self.expected("a modifier such as kh, dl, r, x, min or cs")
        if _COMPARISON.match(self.peek()):
            raise FormulaError("a comparison belongs to a modifier, as in 5d10cs>=8", self.at + 1)
        self.terms.append(Dice(count, sides, tuple(modifiers), len(self.terms), match.start() + 1))
        return self.terms[-1]

    def next_modifier(self) -> re.Match[str] | None:
        self.refuse_foreign_comparison()
        return self.take(_MODIFIER)

    def refuse_foreign_comparison(self) -> None:
        """Left alone, `r!=4` would read as `r` and then an explosion on 4."""
        if not (match := _FOREIGN_COMPARISON.match(self.source, self.at)):
            return
        if ours := _OUR_COMPARISON.get(match[1]):
            reason = f"write {ours} in place of {match[1]}, as in 5d10cs{ours}8"
        else:
            reason = "there is no 'not equal'; compare with =, <, <=, > or >=, as in 2d6r<4"
            reason += ", or explode on a face with x=4" * (match[1] == "!=")
        raise FormulaError(reason, match.start(1) + 1)

    def modifier(self, match: re.Match[str], sides: Sides) -> Modifier:
        name = _CANONICAL.get(match[1], match[1])
        position = match.start() + 1
        number = _whole(match[2], match.start(2) + 1) if match[2] else None
        if self.source.startswith("!!", match.start()):
            # Elsewhere this means compounding dice, which is not the same as exploding twice.
            raise FormulaError("'!!' is not supported; explode dice with one ! or x", position)
        if name in ("min", "max"):
            if number is None:
                self.expected(f"a number right after {name}")
        elif name in ("kh", "kl", "dh", "dl"):
            if number == 0:  # Foundry would read it as 1
                raise FormulaError("keep or drop at least one die", position)
            number = number or 1
        else:
            return self.conditional(name, number, sides, position)
        self.canonical += f"{name}{number}"
        return Modifier(name, number, position)

    def conditional(self, name: str, number: int | None, sides: Sides, position: int) -> Modifier:
        """Finish a reroll, explosion or count. `number` is a cap if a comparison follows it."""
        self.canonical += name if number is None else f"{name}{number}"
        self.refuse_foreign_comparison()
        if match := self.take(_COMPARISON):
            if not match[2]:
                self.expected("a number to compare with")
            if number is not None and name in ("cs", "cf"):
                raise FormulaError(f"{name} takes a face or a comparison, not both", position)
            comparison = _CANONICAL.get(match[1], match[1])
            target = _whole(match[2], match.start(2) + 1)
            self.canonical += f"{comparison}{target}"
            return Modifier(name, target, position, comparison, cap=number)
        if number is None:
            if sides == "F":
                raise FormulaError(f"say which Fate faces, as in {name}<0 or {name}>0", position)
            number = sides if name in ("x", "xo", "cs") else 1
        return Modifier(name, number, position)

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self.source, self.at):
            self.at = match.end()
        return match

    def peek(self) -> str:
        """Pass over spaces and return the next character, or "" at the end."""
        self.take(_SPACES)
        return self.source[self.at : self.at + 1]

    def expected(self, what: str) -> NoReturn:
        rest = self.typed[self.at :]
        found = f"found {rest[:12]!r}" if rest else "the formula ends"
        raise FormulaError(f"expected {what}, but {found}", self.at + 1)


def _whole(digits: str, position: int) -> int:
    number = int(digits)
    if number > MAX_TOTAL:
        raise FormulaError(f"a number may be at most {MAX_TOTAL:,}", position)
    return number


def _tidy(text: str) -> str:
    return " ".join(text.split())
