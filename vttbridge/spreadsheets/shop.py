"""Finding a shop in a file: its row of headings, and then its wares."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

import msgspec

from vttbridge.model.concrete import ConcreteTypes
from vttbridge.model.limits import WARES_PER_SHOP
from vttbridge.model.system import AnySystem
from vttbridge.model.validation import located
from vttbridge.spreadsheets import text, workbook
from vttbridge.spreadsheets.cells import cleaned, value_of
from vttbridge.spreadsheets.columns import (
    MAX_COLUMNS,
    MAYBE_PRIVATE,
    Column,
    claims,
    columns_of,
    squeezed,
)
from vttbridge.spreadsheets.marks import without_footnotes
from vttbridge.spreadsheets.problems import LeftOutError, ProblemError, quoted
from vttbridge.spreadsheets.text import Row
from vttbridge.table.commands.shops import Listing

MAX_BYTES = 10_000_000
MAX_MESSAGES = 20
_ROWS_ABOVE_HEADINGS = 30
_MAX_ROWS = 5 * WARES_PER_SHOP
_TOTALS = {"total", "totals", "subtotal", "grandtotal", "sum"}
_QUOTED_CELL = re.compile(r'(?:^|\t)"[^"\t]*"(?:\t|\r?$)', re.MULTILINE)
_TOO_MANY = f"A shop holds at most {WARES_PER_SHOP:,} wares. Split the file."


class ShopFile(NamedTuple):
    """With any `problems`, nothing may be imported. `remarks` tell what to look over."""

    listings: list[Listing[Any]]
    problems: list[str]
    remarks: list[str]


class _Headings(NamedTuple):
    line: int
    cells: list[str]
    claims: dict[Column, list[int]]

    @property
    def required(self) -> int:
        return sum(column.required for column in self.claims)


def read_shop(data: bytes, filename: str, system: AnySystem) -> ShopFile:
    """The content decides how a file is read, since names are often wrong."""
    try:
        if len(data) >= MAX_BYTES:
            raise ProblemError(f"A shop file must be under {MAX_BYTES // 10**6} MB.")
        if data.startswith(b"\xd0\xcf\x11\xe0") or filename.lower().endswith(".numbers"):
            raise ProblemError(
                "That is an xls or Numbers file, or has a password. Save it as plain xlsx or CSV."
            )
        read = _read_workbook if data.startswith(b"PK\x03\x04") else _read_text
        shop = read(data, system)
    except ProblemError as problem:
        return ShopFile([], [str(problem)], [])
    listings = [] if shop.problems else shop.listings
    return ShopFile(listings, _capped(shop.problems), _capped(shop.remarks))


def _capped(messages: list[str]) -> list[str]:
    more = len(messages) - MAX_MESSAGES
    return [*messages[:MAX_MESSAGES], f"And {more:,} more."] if more > 0 else messages


def _headings(rows: Iterable[Row], system: AnySystem) -> _Headings:
    """The first of the top rows that names the most of the required columns."""
    columns, best = columns_of(system), _Headings(1, [], {})
    with suppress(ProblemError):
        for line, cells in islice(rows, _ROWS_ABOVE_HEADINGS):
            found = _Headings(line, cells, claims(columns, cells))
            best = max(best, found, key=lambda headings: headings.required)
            if best.required == sum(column.required for column in columns):
                break
    return best


def _read_text(data: bytes, system: AnySystem) -> ShopFile:
    content, certain = text.decoded(data)
    found = {mark: _headings(text.rows(content, mark), system) for mark in text.DELIMITERS}
    mark = max(found, key=lambda mark: found[mark].required)
    # First, since headings in another alphabet would only be reported as missing.
    doubt = None if certain else text.doubt_about_letters(text.rows(content, mark, quotes=False))
    shop = _read_delimited(content, mark, found[mark], system)
    return shop._replace(remarks=[doubt, *shop.remarks]) if doubt else shop


def _read_delimited(content: str, mark: str, headings: _Headings, system: AnySystem) -> ShopFile:
    try:
        return _Reader(system, headings, mark).read(text.rows(content, mark))
    except ProblemError:
        if mark != "\t" or _QUOTED_CELL.search(content):
            raise
    # A spreadsheet copies a cell such as "Lucky" dice to the clipboard with no quotes round it.
    return _Reader(system, headings, mark).read(text.rows(content, mark, quotes=False))


def _read_workbook(data: bytes, system: AnySystem) -> ShopFile:
    best: tuple[str, _Headings, list[Row]] | None = None
    names = []
    for name, rows in workbook.sheets(data):
        names.append(name)
        headings = _headings(rows, system)
        if best is None or headings.required > best[1].required:
            best = name, headings, rows
    if best is None:
        raise ProblemError("That workbook is empty.")
    chosen, headings, rows = best
    shop = _Reader(system, headings).read(rows)
    if others := ", ".join([quoted(name) for name in names if name != chosen][:10]):
        shop.remarks.insert(0, f"Only the sheet {quoted(chosen)} was read, and not {others}.")
    return shop


class _Reader:
    def __init__(self, system: AnySystem, headings: _Headings, delimiter: str = "") -> None:
        self._headings, self._delimiter = headings, delimiter
        self._listing = system.bind(Listing)
        self._strict = ConcreteTypes(strict=True)(self._listing)
        self._shop = ShopFile([], [], [])
        self._places = {column: places[0] for column, places in headings.claims.items()}
        self._unread: set[int] = set()
        self._check_headings(columns_of(system))

    def _check_headings(self, columns: tuple[Column, ...]) -> None:
        line, cells, found = self._headings
        needed = [column for column in columns if column.required]
        fix = f"Put these headings above the wares: {', '.join(column.key for column in needed)}."
        if not self._headings.required:
            raise ProblemError(f"Line 1: there is no row of headings. {fix}")
        if missing := [column.title for column in needed if column not in found]:
            seen = ", ".join(map(quoted, islice(filter(None, cells), 8)))
            raise ProblemError(f"Line {line}: {seen} has no {' or '.join(missing)} column. {fix}")
        for column, places in found.items():
            if len(places) > 1:
                first, second = (quoted(cells[place]) for place in places[:2])
                raise ProblemError(
                    f"Line {line}: {first} and {second} could both be the {column.title}. "
                    "Rename or delete one of them."
                )

    def read(self, rows: Iterable[Row]) -> ShopFile:
        listings, problems, remarks = self._shop
        for line, cells in self._ware_rows(rows):
            try:
                listings.append(self._ware(line, cells))
            except LeftOutError as reason:
                remarks.append(f"Line {line}, {quoted(self._name(cells))}, was left out. {reason}")
            except ProblemError as problem:
                problems.append(f"Line {line}: {problem}")
            if len(listings) + len(problems) > WARES_PER_SHOP:
                raise ProblemError(f"Line {line}: {_TOO_MANY}")
        if not (listings or problems):
            problems.append(f"Line {self._headings.line}: there are no wares below the headings.")
        for place in sorted(self._unread - {*self._places.values()}):
            heading = "".join(self._headings.cells[place : place + 1]).strip()
            remark = f"Column {quoted(heading) if heading else place + 1} was left out."
            hint = " To show it to players, call it “note”."
            remarks.append(remark + hint * (squeezed(heading) in MAYBE_PRIVATE))
        return self._shop

    def _name(self, cells: list[str]) -> str:
        [place] = [place for column, place in self._places.items() if column.key == "name"]
        return "".join(cells[place : place + 1])

    def _ware_rows(self, rows: Iterable[Row]) -> Iterator[Row]:
        headings = [cleaned(cell) for cell in self._headings.cells[:MAX_COLUMNS]]
        for count, (line, raw) in enumerate(rows):
            if count > _MAX_ROWS:
                raise ProblemError(f"Line {line}: {_TOO_MANY}")
            cells = [cell and cleaned(cell) for cell in raw[:MAX_COLUMNS]]
            filled = [cell for cell in cells if cell]
            if not filled or cells == headings or line == self._headings.line:
                continue
            if (
                line < self._headings.line
                or (len(filled) == 1 and filled[0].startswith("# "))
                or squeezed(self._name(cells)) in _TOTALS
            ):
                self._shop.remarks.append(f"Line {line}, {quoted(filled[0])}, was left out.")
            else:
                self._unread.update(place for place, cell in enumerate(cells) if cell)
                yield line, cells

    def _check_width(self, cells: list[str]) -> None:
        """A delimiter with no quotes round it pushes the cells after it into the wrong columns."""
        width = len(self._headings.cells)
        if not self._delimiter or len(cells) <= width:
            return
        split_number = self._delimiter == "," and re.search(r"\d,\d{3}\b", ",".join(cells))
        if split_number or any(cells[width:]):
            raise ProblemError(
                f"{quoted(self._delimiter.join(cells))} has {len(cells)} cells under {width} "
                'headings. Add a heading, or put quotes round a cell such as "1,500".'
            )

    def _ware(self, line: int, cells: list[str]) -> Listing[Any]:
        self._check_width(cells)
        price: dict[str, object] = {}
        ware: dict[str, object] = {"price": price}
        for column, place in self._places.items():
            cell = cells[place] if place < len(cells) else ""
            try:
                unit = column.coin_in(self._headings.cells[place]) if column.coins else ""
                value = value_of(column, cell, unit) if cell else None
            except ProblemError as problem:
                raise type(problem)(f"{column.title} {quoted(cell)} {problem}") from None
            # A raised figure could also be a power, as in 10³.
            if type(value) is int and without_footnotes(cell) != cell:
                remark = f"Line {line}: {column.title} {quoted(cell)} was read as {value:,}."
                self._shop.remarks.append(remark)
            if value is not None:
                (price if column.of_price else ware)[column.key] = value
            elif column.required:
                row = quoted(next(filter(None, cells)))
                raise ProblemError(f"{row} has no {column.title}. Fill it in, or delete the row.")
        try:
            msgspec.convert(ware, self._strict)
            listing: Listing[Any] = msgspec.convert(ware, self._listing)
        except msgspec.ValidationError as error:
            cause = located(error)[1]
            raise ProblemError(f"{quoted(str(ware['name']))} cannot be sold. {cause}") from None
        return listing
