"""Read Foundry's dice notation, writing its canonical form on the way.

    formula  = sum ["#" comment]
    sum      = product {("+" | "-") product}
    product  = signed {("*" | "/" | "%") signed}
    signed   = {"+" | "-"} (dice | pool | number | brackets) ["[" label "]"]
    brackets = [function] "(" sum {"," sum} ")"
    pool     = "{" sum {"," sum} "}" {modifier}
    dice     = [count | brackets] "d" (sides | "%" | "F" | "c" | "(" sum ")") {modifier}

Spaces may stand between these parts, but never inside dice or a number.
"""

import re
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache

from vttbridge.dice.arithmetic import FUNCTIONS, Number
from vttbridge.dice.errors import Edit, FormulaError, UndefinedError
from vttbridge.dice.foresight import constant, refuse_hopeless
from vttbridge.dice.formula import (
    MAX_DEPTH,
    MAX_LENGTH,
    MAX_SIDES,
    Arithmetic,
    Call,
    ComputedDice,
    Dice,
    Formula,
    Node,
    Pool,
    Special,
    Step,
    plain_sum,
)
from vttbridge.dice.mistakes import refuse_mistakes
from vttbridge.dice.scanner import Scanner, whole_number
from vttbridge.dice.suffixes import Suffixes

_DICE = re.compile(r"([0-9]*)d")
_D = re.compile("d(?!is)")
_SIDES = re.compile(r"[0-9]+|[%fc]")
_OPENING = re.compile(r"\(")
_NUMBER = re.compile(r"[0-9]*\.[0-9]+|[0-9]+")
_BRACKET = re.compile(r"(abs|ceil|floor|round|sign|trunc|min|max|clamp|pow|)\s*\(")
_INEXACT = re.compile(r"(sqrt|cbrt|exp|log(?:2|10)?|hypot|a?(?:sin|cos|tan)h?|random)\s*\(")
_POOL = re.compile(r"\{")
_LABEL = re.compile(r"\[[^\[\]]*\]")
LIKE_DICE = re.compile(r"[0-9]d|(?<![a-z])d(?:\s*[0-9%]|f\b|\(|c\s*$)")
_REPEATS = re.compile(rf"\s*([0-9]+)\s*#(?=[^#]*?(?:{LIKE_DICE.pattern}))")
_NAMED_SIDES: dict[str, int | Special] = {"%": 100, "f": "F", "c": "C"}
# The operators that join each function's arguments, where it takes a fixed number.
_JOINS = {"clamp": ["max", "min"], "pow": ["pow"]}


@lru_cache(maxsize=512)
def parse(formula: str) -> Formula:
    """Read one roll, or raise FormulaError if it is unclear, a mistake or bound to fail."""
    parser = Parser(Scanner(formula))
    parsed = parser.whole_text()
    parser.refuse_mistakes()
    return parsed


@lru_cache(maxsize=512)
def parse_recorded(formula: str) -> Formula:
    """Read the formula of a roll that was made. A mistake in it is no fault of the dice."""
    return Parser(Scanner(formula)).whole_text()


class Parser:
    """Reads one formula from where `text` stands, and stops at whatever is not part of it."""

    def __init__(self, text: Scanner) -> None:
        self.text = text
        self.canonical = ""
        self.terms: list[Dice | ComputedDice] = []
        self.term_end = text.at
        """Where the last dice or pool ended, with its modifiers."""
        self._pools: list[Pool] = []
        self._depth = 0

    def whole_text(self) -> Formula:
        text = self.text
        if match := text.sees(_REPEATS):
            raise FormulaError("this asks for several rolls, where only one fits", match.end())
        root = self.sum()
        if text.peek() not in ("", "#"):
            text.expected("+, -, * or /")
        formula = self.formula(root, text.words(text.at + 1))
        refuse_hopeless([root])
        return formula

    def formula(self, root: Node, comment: str = "") -> Formula:
        text = self.text
        if not self.terms and LIKE_DICE.search(text.source, text.at):
            raise FormulaError(
                "no dice would fall, as # starts a comment; to roll four times, write 4#1d20",
                text.at + 1,
            )
        # Stored rolls are parsed again, so `d%` growing into `1d100` must not pass the limit.
        if len(self.canonical) > MAX_LENGTH:
            reason = f"written out in full, this has more than {MAX_LENGTH} characters"
            raise FormulaError(reason, text.at)
        return Formula(self.canonical, comment, root, plain_sum(root))

    def refuse_mistakes(self) -> None:
        for term in (*self.terms, *self._pools):
            refuse_mistakes(term)

    def sum(self) -> Node:
        return self._arithmetic(("+", "-"), self._product)

    def dice_start(self) -> re.Match[str] | None:
        """Take a count, if there is one, and the d."""
        return self.text.take(_DICE)

    def _product(self) -> Node:
        return self._arithmetic(("*", "/", "%"), self._signed)

    def _arithmetic(self, operators: tuple[str, ...], operand: Callable[[], Node]) -> Node:
        first = operand()
        steps = []
        while (operator := self.text.peek()) in operators:
            position = self.text.at = self.text.at + 1
            if operator in "+-":  # macros write a negative bonus as `+ -2`
                operator = "-" if (operator == "-") != self._negative() else "+"
            self.canonical += operator
            steps.append(Step(operator, operand(), position))
        return Arithmetic(first, tuple(steps)) if steps else first

    def _negative(self) -> bool:
        """Read any run of signs, and say whether they amount to a minus."""
        negative = False
        while (sign := self.text.peek()) in ("+", "-"):
            negative ^= sign == "-"
            self.text.at += 1
        return negative

    def _signed(self) -> Node:
        if negative := self._negative():
            self.canonical += "-"
        node = self._operand()
        self._label()
        return Call("-", node) if negative else node

    def _operand(self) -> Node:
        text, terms = self.text, len(self.terms)
        position = text.at + 1
        if match := self.dice_start():
            count = int(match[1] or 1)
            self.canonical += str(count)
            return self._dice(count, position)
        if match := text.take(_NUMBER):
            return self._number(match)
        if match := text.take(_BRACKET):
            node = self._brackets(match[1])
            return self._dice(self._folded(node, terms), position) if text.take(_D) else node
        if text.take(_POOL):
            return self._pool()
        if match := text.sees(_INEXACT):
            raise FormulaError(f"{match[1]} has no exact result, so it is not supported", position)
        return text.expected("a number or dice such as 1d20")

    def _number(self, match: re.Match[str]) -> Number:
        whole, _, decimals = match[0].partition(".")
        number = whole_number(whole or "0", match.start() + 1)
        decimals = decimals.rstrip("0")
        text = f"{number}.{decimals}" if decimals else str(number)
        self.canonical += text
        return Fraction(text) if decimals else number

    def _inside(self, opening: str, closing: str, *, several: bool) -> list[Node]:
        """Read from just after an opening bracket to just after its closing one."""
        text = self.text
        position = text.at
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise FormulaError(f"brackets may be nested at most {MAX_DEPTH} deep", position)
        self.canonical += opening
        nodes = [self.sum()]
        while text.peek() == "," and several:
            text.at += 1
            self.canonical += ","
            nodes.append(self.sum())
        if text.peek() != closing:
            text.expected(f"'{closing}' to close the bracket at position {position}")
        text.at += 1
        self._depth -= 1
        self.canonical += closing
        return nodes

    def _brackets(self, function: str) -> Node:
        position = self.text.at
        self.canonical += function
        if not function or function in FUNCTIONS:
            (inside,) = self._inside("(", ")", several=False)
            return Call(function, inside) if function else inside
        first, *others = self._inside("(", ")", several=True)
        joins = _JOINS.get(function, [function] * len(others))
        if len(joins) != len(others):
            raise FormulaError(f"{function} takes {len(joins) + 1} numbers", position)
        steps = (Step(join, node, position) for join, node in zip(joins, others, strict=True))
        return Arithmetic(first, tuple(steps)) if others else first

    def _pool(self) -> Pool:
        members = self._inside("{", "}", several=True)
        suffixes = Suffixes(self.text, None)
        self.canonical += suffixes.canonical
        self.term_end = suffixes.end
        self._pools.append(Pool(tuple(members), tuple(suffixes.modifiers)))
        return self._pools[-1]

    def _label(self) -> None:
        text = self.text
        if text.peek() != "[":
            return
        match = text.take(_LABEL)
        if not match:
            raise FormulaError("this label needs a ']' before any other '['", text.at + 1)
        if label := text.words(match.start() + 1, match.end() - 1):
            self.canonical += f"[{label}]"

    def _folded(self, node: Node, terms_before: int) -> Node:
        """A count or a size with no dice in it is just a number, and is checked as one."""
        return constant(node) if len(self.terms) == terms_before else node

    def _sides(self) -> Node | Special:
        text, terms = self.text, len(self.terms)
        if text.take(_OPENING):
            return self._folded(self._brackets(""), terms)
        if not (match := text.take(_SIDES)):
            no_space = Edit(text.at, len(text.typed), text.typed[text.at :].lstrip())
            text.expected("the number of sides, %, F or c right after the d", no_space)
        sides = _NAMED_SIDES.get(match[0]) or int(match[0])
        if isinstance(sides, int) and not 1 <= sides <= MAX_SIDES:
            raise FormulaError(f"a die has from 1 to {MAX_SIDES:,} sides", match.start() + 1)
        self.canonical += "c" if sides == "C" else str(sides)
        return sides

    def _dice(self, count: Node, position: int) -> Node:
        self.canonical += "d"
        sides = self._sides()
        suffixes = Suffixes(self.text, sides)
        self.canonical += suffixes.canonical
        self.term_end = suffixes.end
        modifiers, term = tuple(suffixes.modifiers), len(self.terms)
        written = ComputedDice(count, sides, modifiers, suffixes.margin, term, position)
        dice: Dice | ComputedDice = written
        if isinstance(count, Number) and isinstance(sides, Number | str):
            try:
                dice = written.settled(count, sides)
            except UndefinedError as error:
                raise FormulaError(str(error), position) from None
        self.terms.append(dice)
        return dice
