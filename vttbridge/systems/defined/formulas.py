"""Formulas and texts with formulas in them, compiled to functions.

Python's parser reads them, and only the constructs handled here become anything. Nothing is
ever passed to `eval`, and there are no loops, so a formula's length bounds its work.
"""

import ast
import math
import operator
import re
from collections.abc import Callable, Mapping
from difflib import get_close_matches
from fractions import Fraction
from typing import Any, NamedTuple

from vttbridge.systems.defined.definition import MAX_NUMBER, Table
from vttbridge.systems.defined.fields import FieldType
from vttbridge.systems.defined.money import Currency
from vttbridge.systems.defined.problems import MistakeError

Exact = int | Fraction
Compute = Callable[[Any], Exact]
"""Given the facts of one action. True is 1 and false is 0."""
Write = Callable[[Any], str]

MAX_DEPTH = 60
TOO_DEEP = f"This is over {MAX_DEPTH} steps deep, counting the values that it uses."
_FINEST = 10**9
_LARGEST = MAX_NUMBER * 1000


class Term(NamedTuple):
    """A name in a formula. A field's has its `kind`, and `raw` gives its value as stored.

    A name for another formula has that one's `depth`, and says whether it reads `dice`.
    """

    number: Compute
    kind: FieldType | None = None
    raw: Callable[[Any], Any] | None = None
    depth: int = 0
    dice: bool = False


def bounded(number: Exact) -> Exact:
    """Named values can feed each other, and would otherwise grow without limit."""
    if not isinstance(number, int):
        number = number.limit_denominator(_FINEST)
    return number if -_LARGEST < number < _LARGEST else max(-_LARGEST, min(_LARGEST, number))


def _divided(top: Exact, bottom: Exact) -> Exact:
    return Fraction(top, bottom) if bottom else 0


_ARITHMETIC: Mapping[type, Callable[[Any, Any], Exact]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: _divided,
    ast.Mod: lambda top, bottom: top % bottom if bottom else 0,
}
_COMPARISONS: Mapping[type, Callable[[Any, Any], bool]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_OF_ONE: Mapping[str, Callable[[Any], Exact]] = {
    "floor": math.floor,
    "ceil": math.ceil,
    "round": lambda number: math.floor(number + Fraction(1, 2)),
    "abs": abs,
}
_OF_MANY: Mapping[str, Callable[[Any], Exact]] = {"min": min, "max": max}
FUNCTIONS = ("if", "money", *_OF_ONE, *_OF_MANY)
_SIGNS = str.maketrans({"−": "-", "–": "-", "×": "*", "÷": "/", "“": '"', "”": '"', "\n": " "})


def parse(formula: str | int) -> ast.expr:
    text = str(int(formula)) if isinstance(formula, int) else formula.translate(_SIGNS).strip()
    if not text:
        raise MistakeError("Write a number or a formula here.")
    if found := re.search(r'(?<![\w."])\d*d\d+\b', text):
        raise MistakeError(
            f"A formula cannot roll {found[0]}. For a die's size, write just the number. "
            "For its result, add a roll and use its id."
        )
    if re.search(r"=[<>]", text):
        raise MistakeError("Put the = last, as in >= and <=.")
    if re.search(r"\d%(?! ?[\w(])", text):
        raise MistakeError("Write a percentage as a division, such as 50 / 100.")
    # As spreadsheets and other languages spell them.
    text = re.sub(r"\b(AND|OR|NOT|IF|MIN|MAX|TRUE|FALSE)\b", lambda word: word[0].lower(), text)
    text = text.removeprefix("=").replace("<>", "!=").replace("&&", " and ").replace("||", " or ")
    text = re.sub(r"(?<![=<>!])=(?!=)", "==", text).replace("≥", ">=").replace("≤", "<=")
    # Python would only warn of a stray backslash, or of a number that runs into a word.
    if not re.search(r"\\|#|\b\d+[A-Za-z_]", text):
        try:
            return ast.parse(re.sub(r"\bif\s*\(", "If(", text), mode="eval").body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            pass
    raise MistakeError(
        "This cannot be read. Check its brackets, and that each sign has something "
        "on both sides. To multiply, use *."
    )


class Compiler:
    """`resolve` finds a name's term or raises `MistakeError`.

    It notes the `size` and `depth` of all that it has compiled, and whether any of it reads `dice`.
    """

    def __init__(
        self, resolve: Callable[[str], Term], tables: Mapping[str, Table], currency: Currency
    ) -> None:
        self._resolve, self._tables, self._currency = resolve, tables, currency
        self.size = self.depth = 0
        self.dice = False

    def number(self, formula: str | int) -> Compute:
        return self._number(parse(formula), 0)

    def value_for(self, kind: FieldType, formula: str | int) -> Callable[[Any], Any]:
        """What to set a field to. A choice also takes an option's id, or another choice."""
        if formula in kind.options:
            return lambda _: formula
        return self._value_for(kind, parse(formula), 0)

    def text(self, template: str) -> Write:
        """Each `{formula}` becomes its number, or a field's value in words."""
        pieces = re.split(r"\{([^{}]*)\}", template)
        if re.search("[{}]", "".join(pieces[::2])):
            raise MistakeError("Each { needs a } after its formula.")
        writers = [self._written(parse(formula)) for formula in pieces[1::2]]
        rest = list(zip(writers, pieces[2::2], strict=True))

        def written(facts: Any) -> str:
            text = pieces[0]
            for write, after in rest:
                text += write(facts) + after
            return text

        return written

    def _written(self, node: ast.expr) -> Write:
        if (term := self._term(node)) and (kind := term.kind) and (raw := term.raw):
            return lambda facts: kind.text(raw(facts))
        number = self._number(node, 0)
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "money":
            return lambda facts: self._currency.text(math.floor(number(facts)))
        return lambda facts: _numeral(bounded(number(facts)))

    def _term(self, node: ast.expr) -> Term | None:
        match node:
            case ast.Name(name):
                term = self._resolve(name)
            case ast.Attribute(ast.Name(group), name):
                term = self._resolve(f"{group}.{name}")
            case _:
                return None
        self.dice |= term.dice
        return term

    def _value_for(self, kind: FieldType, node: ast.expr, depth: int) -> Callable[[Any], Any]:
        match node:
            case ast.Constant(str(option)):
                _check_option(kind, option)
                return lambda _: option
            case ast.Call(ast.Name("If"), [test, yes, no], []) if depth < MAX_DEPTH:
                holds = self._number(test, depth + 1)
                first, second = (self._value_for(kind, n, depth + 1) for n in (yes, no))
                return lambda facts: first(facts) if holds(facts) else second(facts)
        term = self._term(node) if kind.options else None
        if term and term.kind and term.raw and term.kind.options.keys() == kind.options.keys():
            return term.raw
        number = self._number(node, depth)
        return lambda facts: kind.of_number(math.floor(number(facts)))

    def _number(self, node: ast.expr, depth: int) -> Compute:
        self.size += 1
        term = self._term(node)
        self.depth = max(self.depth, depth + (term.depth if term else 0))
        if self.depth > MAX_DEPTH:
            raise MistakeError(TOO_DEEP)
        if term:
            return term.number
        depth += 1
        _check_meant(node)
        match node:
            case ast.Constant(int() | float() as written) if abs(written) <= MAX_NUMBER:
                constant = int(written) if written == int(written) else Fraction(str(written))
                return lambda _: constant
            case ast.UnaryOp(ast.USub() | ast.UAdd() | ast.Not() as sign, operand):
                inner = self._number(operand, depth)
                if isinstance(sign, ast.Not):
                    return lambda facts: not inner(facts)
                return inner if isinstance(sign, ast.UAdd) else lambda facts: -inner(facts)
            case ast.BinOp(left, sign, right) if type(sign) in _ARITHMETIC:
                return self._pair(_ARITHMETIC[type(sign)], left, right, depth)
            case ast.BoolOp(word, operands):
                parts = [self._number(operand, depth) for operand in operands]
                return _joined(parts, decided_by=isinstance(word, ast.Or))
            case ast.Compare(left, signs, rights) if all(type(s) in _COMPARISONS for s in signs):
                pairs = zip([left, *rights], signs, rights, strict=False)
                tests = [self._comparison(*pair, depth) for pair in pairs]
                return tests[0] if len(tests) == 1 else _joined(tests, decided_by=False)
            case ast.Call(ast.Name(name), arguments, []):
                return self._call(name, arguments, depth)
        raise MistakeError(_unusable(node))

    def _comparison(self, left: ast.expr, sign: ast.cmpop, right: ast.expr, depth: int) -> Compute:
        compare = _COMPARISONS[type(sign)]
        term = self._term(left)
        if isinstance(right, ast.Constant) and isinstance(option := right.value, str):
            if not (term and term.kind and term.raw):
                raise MistakeError(_unusable(right))
            _check_option(term.kind, option)
            raw, number, worth = term.raw, term.number, term.kind.options[option]
            if isinstance(sign, (ast.Eq, ast.NotEq)):
                return lambda facts: compare(raw(facts), option)
            return lambda facts: compare(number(facts), worth)
        return self._pair(compare, left, right, depth)

    def _pair(
        self, apply: Callable[[Any, Any], Exact], left: ast.expr, right: ast.expr, depth: int
    ) -> Compute:
        first, second = self._number(left, depth), self._number(right, depth)
        if isinstance(right, ast.Constant):
            constant = second(None)
            return lambda facts: apply(first(facts), constant)
        return lambda facts: apply(first(facts), second(facts))

    def _call(self, name: str, arguments: list[ast.expr], depth: int) -> Compute:
        if name in self._tables and len(arguments) == 1:
            return self._look_up(self._tables[name], arguments[0], depth)
        parts = [self._number(argument, depth) for argument in arguments]
        match name, parts:
            case "If", [holds, yes, no]:
                return lambda facts: yes(facts) if holds(facts) else no(facts)
            case "If", _:
                raise MistakeError("Write if(condition, value if it holds, value if not).")
            case "money", [amount]:
                return amount
            case _, [only] if name in _OF_ONE:
                apply = _OF_ONE[name]
                return lambda facts: apply(only(facts))
            case _, [_, _, *_] if name in _OF_MANY:
                pick = _OF_MANY[name]
                return lambda facts: pick([part(facts) for part in parts])
        if name in (*FUNCTIONS, *self._tables):
            count = "two or more values" if name in _OF_MANY else "one value"
            raise MistakeError(f"{name}(…) takes {count}.")
        raise unknown("function or table", name, [*FUNCTIONS, *self._tables])

    def _look_up(self, table: Table, argument: ast.expr, depth: int) -> Compute:
        self.size += len(table.rows) // 4
        term = self._term(argument)
        if keyed := {row.key: row.value for row in reversed(table.rows) if row.key}:
            if not (term and term.kind and term.kind.options and (raw := term.raw)):
                raise MistakeError(f"The table {table.id} has keys, so give it a choice field.")
            return lambda facts: keyed.get(raw(facts), table.otherwise)
        number = self._number(argument, depth)

        def look_up(facts: Any) -> int:
            sought = number(facts)
            for row in table.rows:
                above = row.at_least is None or sought >= row.at_least
                if above and (row.at_most is None or sought <= row.at_most):
                    return row.value
            return table.otherwise

        return look_up


def _joined(parts: list[Compute], *, decided_by: bool) -> Compute:
    """The first part that is true decides an `or`, and the first that is false an `and`."""

    def holds(facts: Any) -> bool:
        for part in parts:
            if bool(part(facts)) is decided_by:
                return decided_by
        return not decided_by

    return holds


def unknown(what: str, name: str, known: list[str]) -> MistakeError:
    same_end = [other for other in known if other.endswith(f".{name.lower()}")]
    close = same_end or get_close_matches(name.lower(), known, 1)
    hint = f" Did you mean {close[0]}?" if close else ""
    return MistakeError(f"There is no {what} called “{name[:40]}” here.{hint}")


def _check_meant(node: ast.expr) -> None:
    """These can be worked out, but never to what their author meant."""
    match node:
        case ast.BoolOp(_, parts) if any(type(getattr(p, "value", None)) is int for p in parts):
            raise MistakeError("Write each comparison in full, as in total = 7 or total = 8.")
        case ast.Compare(_, [ast.Eq()], [ast.BinOp(ast.Constant(), ast.Sub(), ast.Constant())]):
            raise MistakeError("Write a range with two signs, as in 7 <= total <= 9.")


def _check_option(kind: FieldType, option: str) -> None:
    if option not in kind.options:
        raise MistakeError(f"{kind.label} is {kind.allowed()}, and never “{option[:40]}”.")


def _unusable(node: ast.expr) -> str:
    match node:
        case ast.Constant(str()):
            return 'Words in quotes name an option, as in sheet.shade = "black".'
        case ast.Constant(int() | float()):
            return f"A number can be at most {MAX_NUMBER:,}."
        case ast.Tuple():
            return "Leave out the commas: write 1500, not 1,500."
    return "A formula can use + - * / %, comparisons, and, or, not, and functions such as min."


def _numeral(number: Exact) -> str:
    return f"{int(number):,}" if number == int(number) else f"{float(number):,.2f}".rstrip("0.")
