"""`adv` and `dis`: roll the d20 twice, and keep the higher or the lower."""

import re

from vttbridge.dice.errors import Edit, FormulaError
from vttbridge.dice.formula import Formula
from vttbridge.dice.parser import parse
from vttbridge.dice.scanner import Scanner

_WORD = r"(?:(?:with|at)\s+)?(?:(?:dis)?adv(?:antage)?|dis)(?![^\W\d]|['’]|-[a-z])"
EDGE = re.compile(rf"\({_WORD}\)|{_WORD}")
"""A word that asks for advantage or for disadvantage."""

_TERM = re.compile(r"\[[^\]]*\]|(?P<count>\d*)d(?P<sides>\d+)(?P<modifiers>[a-z\d<>=]*)")
# After these, a second die would not be a second try.
_CHANGES_COUNT = re.compile(r"k|d[hl]|(?<!ma)x")


class EdgeScanner(Scanner):
    """Passes over `adv` and `dis` as it does over spaces, and notes them in `edges`."""

    def __init__(self, typed: str) -> None:
        super().__init__(typed)
        self.edges: list[re.Match[str]] = []

    def peek(self) -> str:
        while super().peek() and (match := self.take(EDGE)):
            self.edges.append(match)
        return super().peek()

    def next_place(self) -> int:
        """Pass over spaces alone, and say where that leads."""
        super().peek()
        return self.at


def with_edge(notation: str, edges: list[re.Match[str]], start: int, end: int) -> Formula:
    """Give canonical `notation`, which was typed from `start` to `end`, its second d20."""
    position = edges[-1].start() + 1
    if len(edges) > 1:
        raise FormulaError("a roll takes one adv or one dis", position)
    keep = "kl" if "dis" in edges[0][0] else "kh"
    terms = [term for term in _TERM.finditer(notation) if term["sides"]]
    d20s = [term for term in terms if term["sides"] == "20"]

    def rolling(term: re.Match[str], count: int, kept: int) -> str:
        dice = f"{count}d{term['sides']}{term['modifiers']}{keep}{kept}"
        return notation[: term.start()] + dice + notation[term.end() :]

    meanings = [f"{{{notation},{notation}}}{keep}1"] if terms else []
    match d20s or terms:
        case [term] if term["count"] and not _CHANGES_COUNT.search(term["modifiers"]):
            count = int(term["count"])
            if d20s and count == 1:
                return _parsed(rolling(term, 2, 1), position)
            one = rolling(term, count, 1) if d20s else rolling(term, count + 1, count)
            meanings = [one, *meanings * (count > 1)]
    edits = tuple(Edit(start, end, f"{meaning} ") for meaning in meanings)
    raise FormulaError("adv and dis need one plain d20; say which dice to keep", position, edits)


def _parsed(notation: str, position: int) -> Formula:
    try:
        return parse(notation)
    except FormulaError as error:  # its own position is in text that nobody typed
        raise FormulaError(error.reason, position) from None
