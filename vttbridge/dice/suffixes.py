"""Read the modifiers that follow dice or a pool, writing their canonical form on the way."""

import re

from vttbridge.dice.errors import Edit, FormulaError
from vttbridge.dice.formula import MAX_MODIFIERS, Node, Special
from vttbridge.dice.modifiers import ADDING, KEEPING, Modifier
from vttbridge.dice.scanner import Scanner, whole_number

# `xodd` is x and odd, and `dis` is no modifier at all.
NAMES = r"rr?|x(?:o(?!dd))?|!|k[hl]?|d(?!is)[hlf]?|min|max|c[sf]|even|odd|sf|ms"
_MODIFIER = re.compile(rf"({NAMES}|c(?=[0-9]))([0-9]*)")
_COMPARISON = re.compile(r"([<>]=?|[=≤≥])([0-9]*)")
_FOREIGN_COMPARISON = re.compile(r"\s*(!=|<>|≠|==|=>|=<)")
_CANONICAL = {"!": "x", "k": "kh", "d": "dl", "≤": "<=", "≥": ">="}
_OUR_COMPARISON = {"==": "=", "=>": ">=", "=<": "<="}
_COUNTS = ("cs", "cf", "even", "odd", "c", "df", "sf")


class Suffixes:
    """Reads all that follow dice with these `sides`, or a pool if they are None."""

    def __init__(self, text: Scanner, sides: Node | Special | None) -> None:
        self._text, self._sides = text, sides
        self.modifiers: list[Modifier] = []
        self.margin: Modifier | None = None
        self.canonical = ""
        while match := self._next():
            modifier = self._modifier(match)
            if modifier.name == "ms":
                self.margin = modifier
            else:
                self.modifiers.append(modifier)
        self.end = end = text.at
        if text.peek().isalpha() and text.at == end:
            text.expected("a modifier such as kh, dl, r, x, min or cs")
        if text.sees(_COMPARISON):
            reason = "a comparison belongs to a modifier, as in 5d10cs>=8"
            rest = re.sub(r"^([<>=≤≥]+)\s*", r"\1", text.typed[text.at :])
            edit = Edit(end, len(text.typed), ("" if self._wants_face() else "cs") + rest)
            raise FormulaError(reason, text.at + 1, (edit,))

    def _wants_face(self) -> bool:
        return any(modifier.bare for modifier in self.modifiers[-1:])

    def _next(self) -> re.Match[str] | None:
        self._refuse_foreign_comparison()
        return self._text.take(_MODIFIER)

    def _refuse_foreign_comparison(self) -> None:
        """Left alone, `r!=4` would read as `r` and then an explosion on 4."""
        if not (match := self._text.sees(_FOREIGN_COMPARISON)):
            return
        if ours := _OUR_COMPARISON.get(match[1]):
            edit = Edit(*match.span(), ours)
            raise FormulaError(f"write {ours} in place of {match[1]}", match.start(1) + 1, (edit,))
        raise FormulaError(
            "there is no 'not equal'; use <, > or =, as in r<4, or x=4 to explode on 4",
            match.start(1) + 1,
        )

    def _modifier(self, match: re.Match[str]) -> Modifier:
        name = _CANONICAL.get(match[1], match[1])
        position = match.start() + 1
        number = whole_number(match[2], match.start(2) + 1) if match[2] else None
        if reason := self._misfit(name, number, match.start()):
            raise FormulaError(reason, position)
        if name in ("even", "odd"):
            self.canonical += name
            return Modifier(name, int(name == "odd"), position, "parity")
        if name not in ("min", "max", "c", *KEEPING):
            return self._conditional(name, number, position)
        if number is None and name not in KEEPING:
            self._text.expected(f"a number right after {name}")
        number = 1 if number is None else number
        self.canonical += f"{name}{number}"
        return Modifier(name, number, position)

    def _misfit(self, name: str, number: int | None, start: int) -> str | None:
        if len(self.modifiers) + bool(self.margin) == MAX_MODIFIERS:
            return f"a dice term may have at most {MAX_MODIFIERS} modifiers"
        if self._text.source.startswith("!!", start):
            # Elsewhere this means compounding dice, which is not the same as exploding twice.
            return "'!!' is not supported; explode dice with one ! or x"
        if self._sides is None and name not in ("cs", "cf", *KEEPING):
            return f"a pool takes only kh, kl, dh, dl, cs and cf; put {name} on the dice inside it"
        if name in KEEPING and number == 0:  # Foundry would read it as 1
            return "keep or drop at least one die"
        if name in ("even", "odd") and number is not None:
            return f"{name} takes no number"
        if name == "c" and (self._sides != "C" or number not in (0, 1)):
            return "c calls a coin, as in 3dcc1 for heads or 3dcc0 for tails"
        return "dice can have only one ms" if name == "ms" and self.margin else None

    def _conditional(self, name: str, number: int | None, position: int) -> Modifier:
        """Finish a modifier that takes a comparison. `number` is a cap if one follows it."""
        self.canonical += name if number is None else f"{name}{number}"
        self._refuse_foreign_comparison()
        if match := self._text.take(_COMPARISON):
            if not match[2]:
                self._text.expected("a number to compare with")
            if number is not None and name not in ADDING:
                raise FormulaError(f"{name} takes a face or a comparison, not both", position)
            comparison = _CANONICAL.get(match[1], match[1])
            target = whole_number(match[2], match.start(2) + 1)
            self.canonical += f"{comparison}{target}"
            return Modifier(name, target, position, comparison, cap=number)
        if number is None:
            self._refuse_without_default(name, position)
            return Modifier(name, 1, position, bare=True)
        return Modifier(name, number, position)

    def _refuse_without_default(self, name: str, position: int) -> None:
        if name in ("df", "sf"):
            # Foundry's manual says that ones fail then, and its code that nothing does.
            if not any(earlier.name in _COUNTS for earlier in self.modifiers):
                ones = Edit(self._text.at, self._text.at, "=1")
                raise FormulaError(f"say which faces fail, as in {name}=1", position, (ones,))
        elif name == "ms" or (name == "cs" and self._sides is None):
            raise FormulaError(f"give {name} a target, as in {name}>=10", position)
        elif self._sides == "F":
            raise FormulaError(f"say which Fate faces, as in {name}<0 or {name}>0", position)
        elif self._sides == "C":
            reason = f"say which side, as in {name}=1 for heads or {name}=0 for tails"
            raise FormulaError(reason, position)
