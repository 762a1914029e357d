"""Finding the headings in a file's rows, and bringing every table below them into line."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from vttbridge.model.description import MAX_LABEL
from vttbridge.model.limits import WARES_PER_SHOP
from vttbridge.spreadsheets.cells import cleaned
from vttbridge.spreadsheets.columns import MAX_COLUMNS, Column, claims, squeezed
from vttbridge.spreadsheets.marks import one_line, without_footnotes
from vttbridge.spreadsheets.problems import ProblemError, quoted
from vttbridge.spreadsheets.text import Row

TOO_MANY = f"A shop holds at most {WARES_PER_SHOP:,} wares. Split the file."
TOP_ROWS = 30
_MAX_ROWS = 5 * WARES_PER_SHOP


class Headings(NamedTuple):
    """`line` is 0 in a table with none. The higher the `score`, the more was recognised."""

    score: tuple[bool, int, int]
    line: int
    cells: list[str]

    @property
    def has_price(self) -> bool:
        return self.score[0]


@dataclass(slots=True)
class Line:
    number: int
    cells: list[str]
    indented: bool = False
    after_gap: bool = False
    fault: str = ""

    def cell(self, place: int) -> str:
        return self.cells[place] if place < len(self.cells) else ""

    @property
    def first(self) -> str:
        return next(filter(None, self.cells), "")


@dataclass
class Sheet:
    line: int
    headings: list[str]
    above: list[Line] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    has_titles: bool = False

    def labels(self) -> list[str]:
        """A different name for each column that has a heading or a cell."""
        width = max([len(self.headings), *(len(line.cells) for line in self.lines)])
        labels: list[str] = []
        for place in range(width):
            heading = one_line(without_footnotes("".join(self.headings[place : place + 1])))
            label = heading[: MAX_LABEL - 6].strip() or f"Column {place + 1}"
            labels.append(f"{label} ({place + 1})" if label in labels else label)
        return labels


def _scored(line: int, cells: list[str], columns: tuple[Column, ...]) -> Headings:
    found, filled = claims(columns, cells), sum(map(bool, cells))
    has_price = all(column in found for column in columns if column.is_needed and column.of_price)
    needed = sum(column.is_needed for column in found)
    return Headings((has_price and filled > 1, needed, min(filled, MAX_COLUMNS)), line, cells)


def find_headings(rows: Iterable[Row], columns: tuple[Column, ...]) -> Headings:
    """The first of the top rows that names the price, or else the likeliest one."""
    best = Headings((False, 0, 0), 0, [])
    with suppress(ProblemError):
        for line, cells in islice(rows, TOP_ROWS):
            best = max(best, _scored(line, cells, columns), key=lambda found: found.score)
            if best.has_price:
                break
    is_ware = not best.score[1] and any(re.match(r"\s*[-+$]?\d", cell) for cell in best.cells)
    return best._replace(line=0, cells=[]) if is_ware else best


def read_sheet(
    rows: Iterable[Row], headings: Headings, columns: tuple[Column, ...], delimiter: str = ""
) -> Sheet:
    """A later table's cells are moved under the same headings, or under new ones at the end."""
    own = [cleaned(cell) for cell in headings.cells[:MAX_COLUMNS]]
    sheet = Sheet(headings.line, own.copy())
    found = claims(columns, own)
    price_words = {_word(own[at[0]]) for column, at in found.items() if column.is_needed}
    moves: list[int] | None = None
    width, previous = len(own), headings.line
    for count, (number, raw) in enumerate(rows):
        if count > _MAX_ROWS:
            raise ProblemError(f"Line {number}: {TOO_MANY}")
        cells = [cell and cleaned(cell) for cell in raw[:MAX_COLUMNS]]
        if not any(cells) or number == headings.line:
            continue
        line = Line(number, cells, raw[0][:1].isspace(), number > previous + 1)
        previous = number
        if number < headings.line:
            sheet.above.append(line)
        elif cells == own:
            moves, width = None, len(own)
        elif price_words & set(map(_word, cells)) and _scored(number, cells, columns).has_price:
            moves, width = _align(sheet, line, columns), len(cells)
        else:
            line.fault = _overflow(cells, width, delimiter) if own else ""
            if moves and sum(map(bool, cells)) > 1:
                moved = dict(zip(moves, cells, strict=False))
                line.cells = [moved.get(place, "") for place in range(len(sheet.headings))]
            sheet.lines.append(line)
    return sheet


def _word(cell: str) -> str:
    return cell.casefold().rstrip("*†‡¹²³⁴123456789 ")


def _align(sheet: Sheet, line: Line, columns: tuple[Column, ...]) -> list[int]:
    """The sheet's place for each of a later table's columns."""
    ours, theirs = claims(columns, sheet.headings), claims(columns, line.cells)
    name = next(column for column in columns if column.role == "name")
    kinds = [
        next((at for at, cell in enumerate(cells) if cell and [at] not in found.values()), 0)
        for cells, found in ((sheet.headings, ours), (line.cells, theirs))
    ]
    if name not in theirs and line.cell(kinds[1]):
        # "Armor" above the names says what follows, as the first table's heading did.
        if name not in ours and sheet.lines and not sheet.has_titles:
            sheet.lines.insert(0, Line(sheet.line, [f"**{sheet.headings[kinds[0]]}**"]))
        sheet.has_titles = True
        above = sheet.lines[-1].cells if sheet.lines else []
        if sum(map(bool, above)) != 1 or above[0].endswith("."):
            sheet.lines.append(Line(line.number, [f"**{line.cell(kinds[1])}**"]))
    ours.setdefault(name, kinds[:1])
    theirs.setdefault(name, kinds[1:])
    known = {at[0]: ours[column][0] for column, at in theirs.items() if column in ours}
    moves: list[int] = []
    for place, heading in enumerate(line.cells):
        same = (at for at, had in enumerate(sheet.headings) if squeezed(had) == squeezed(heading))
        free = (at for at in same if at not in moves and at not in known.values())
        moves.append(known[place] if place in known else next(free, len(sheet.headings)))
        if moves[-1] == len(sheet.headings):
            if len(sheet.headings) == MAX_COLUMNS:
                raise ProblemError(f"Line {line.number}: that is too many different columns.")
            sheet.headings.append(heading)
    return moves


def _overflow(cells: list[str], width: int, delimiter: str) -> str:
    """A delimiter with no quotes round it pushes the cells after it into the wrong columns."""
    if not delimiter or len(cells) <= width:
        return ""
    split_number = delimiter == "," and re.search(r"\d,\d{3}\b", ",".join(cells))
    if not (split_number or any(cells[width:])):
        return ""
    return (
        f"{quoted(delimiter.join(cells))} has {len(cells)} cells under {width} "
        'headings. Add a heading, or put quotes round a cell such as "1,500".'
    )
