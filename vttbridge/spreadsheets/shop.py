"""Finding a shop in a file: its row of headings, and then its wares."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from vttbridge.model.context import Coverage
from vttbridge.model.limits import WARES_PER_SHOP
from vttbridge.model.system import AnySystem
from vttbridge.spreadsheets import footnotes, markdown, spaced, text, workbook
from vttbridge.spreadsheets.choices import GUESS, Choices
from vttbridge.spreadsheets.columns import Column, columns_of, squeezed
from vttbridge.spreadsheets.groups import Groups, Placed, caption_of, title_of
from vttbridge.spreadsheets.problems import LeftOutError, ProblemError, listed, quoted
from vttbridge.spreadsheets.roles import Roles
from vttbridge.spreadsheets.sheet import TOO_MANY, Headings, Line, Sheet, find_headings, read_sheet
from vttbridge.spreadsheets.text import Row
from vttbridge.spreadsheets.wares import WareReader
from vttbridge.table.import_preview import BadRow, Reading
from vttbridge.table.listings import Listing, name_key

MAX_BYTES = 10_000_000
MAX_MESSAGES = 20
_MAX_OFFERED = 100
"""Of the bad rows, and of the group rows, for the GM to choose about."""
_MAX_NAME = 100
_TOTALS = {"total", "totals", "subtotal", "grandtotal", "sum"}
_QUOTED_CELL = re.compile(r'(?:^|\t)"[^"\t]*"(?:\t|\r?$)', re.MULTILINE)


class ShopFile(NamedTuple):
    """With any `problems`, nothing may be imported. `remarks` tell what to look over."""

    listings: list[Listing[Any]]
    problems: list[str]
    remarks: list[str]
    reading: Reading = Reading()
    coverage: Coverage = Coverage()


def read_shop(data: bytes, filename: str, system: AnySystem, choices: Choices = GUESS) -> ShopFile:
    """The content decides how a file is read, since names are often wrong."""
    try:
        if len(data) >= MAX_BYTES:
            raise ProblemError(f"A shop file must be under {MAX_BYTES // 10**6} MB.")
        if data.startswith(b"\xd0\xcf\x11\xe0") or filename.lower().endswith(".numbers"):
            raise ProblemError(
                "That is an xls or Numbers file, or has a password. Save it as plain xlsx or CSV."
            )
        read = _read_workbook if data.startswith(b"PK\x03\x04") else _read_text
        sheet, remarks = read(data, columns_of(system))
        shop = _read_wares(sheet, system, choices)
    except ProblemError as problem:
        return ShopFile([], [str(problem)], [])
    return shop._replace(
        listings=[] if shop.problems else shop.listings,
        problems=_capped(shop.problems),
        remarks=_capped(remarks + shop.remarks),
    )


def _capped(messages: list[str]) -> list[str]:
    more = len(messages) - MAX_MESSAGES
    return [*messages[:MAX_MESSAGES], f"And {more:,} more."] if more > 0 else messages


def _read_text(data: bytes, columns: tuple[Column, ...]) -> tuple[Sheet, list[str]]:
    content, certain = text.decoded(data)
    found = {mark: find_headings(text.rows(content, mark), columns) for mark in text.DELIMITERS}
    mark = max(found, key=lambda mark: found[mark].score)
    # First, since headings in another alphabet would only be reported as missing.
    doubt = None if certain else text.doubt_about_letters(text.rows(content, mark, quotes=False))
    remarks = [doubt] if doubt else []
    if (mark == "|" or not found[mark].has_price) and markdown.is_markdown(content):
        headings = find_headings(markdown.rows(content), columns)
        return read_sheet(markdown.rows(content), headings, columns, "|"), remarks
    if not found[mark].has_price and (rows := spaced.rows(content, columns)):
        sheet = read_sheet(rows, find_headings(rows, columns), columns, "  ")
        return sheet, [*remarks, spaced.REMARK]
    return _read_delimited(content, mark, found[mark], columns), remarks


def _read_delimited(
    content: str, mark: str, headings: Headings, columns: tuple[Column, ...]
) -> Sheet:
    try:
        return read_sheet(text.rows(content, mark), headings, columns, mark)
    except ProblemError:
        if mark != "\t" or _QUOTED_CELL.search(content):
            raise
    # A spreadsheet copies a cell such as "Lucky" dice to the clipboard with no quotes round it.
    return read_sheet(text.rows(content, mark, quotes=False), headings, columns, mark)


def _read_workbook(data: bytes, columns: tuple[Column, ...]) -> tuple[Sheet, list[str]]:
    best: tuple[str, Headings, list[Row]] | None = None
    names = []
    for name, rows in workbook.sheets(data):
        names.append(name)
        headings = find_headings(rows, columns)
        if best is None or headings.score[:2] > best[1].score[:2]:
            best = name, headings, rows
    if best is None:
        raise ProblemError("That workbook is empty.")
    chosen, headings, rows = best
    others = listed(name for name in names if name != chosen)
    remarks = [f"Only the sheet {quoted(chosen)} was read, and not {others}."] if others else []
    return read_sheet(rows, headings, columns), remarks


def _left_out(line: Line) -> str:
    return f"Line {line.number}, {quoted(line.first.strip('*'))}, was left out."


def _read_wares(sheet: Sheet, system: AnySystem, choices: Choices) -> ShopFile:
    notes = footnotes.Footnotes(sheet)
    roles = Roles(sheet, columns_of(system), choices)
    if notes and (names := roles.having("name")):
        notes.add_column(sheet, names[0])
        roles = Roles(sheet, columns_of(system), choices)
    shop = ShopFile([], [], [], Reading(roles.read(), roles.known, {}, []))
    try:
        roles.check()
    except ProblemError as problem:
        return shop._replace(problems=[str(problem)])

    [name_place], caption = roles.having("name"), caption_of(sheet.above)
    by_line = [_left_out(line) for line in sheet.above[: -1 if caption else None]]
    groups = Groups(
        list(_without_asides(sheet.lines, name_place, by_line)), name_place, choices.groups
    )
    reader = WareReader(system, sheet, roles, notes)
    skipped = _read_rows(groups.placed(caption), reader, choices, shop)
    if not (shop.listings or shop.problems):
        shop.problems.append(f"Line {sheet.line or 1}: there are no wares below the headings.")

    shop.reading.groups.update(islice(groups.uses.items(), _MAX_OFFERED))
    shop.remarks[:0] = [*roles.report(), *groups.report(), *by_line, *reader.remarks]
    fields = {column.role for column in roles.places}
    if any(listing.category for listing in shop.listings):
        fields.add("category")
    labels = frozenset(label.casefold() for label in roles.labels)
    return shop._replace(coverage=Coverage(frozenset(fields), labels, frozenset(skipped)))


def _without_asides(lines: list[Line], name_place: int, remarks: list[str]) -> Iterator[Line]:
    """Without comments, totals, the sentences between tables, and titles over nothing."""
    last = max((line.number for line in lines if not title_of(line, name_place)), default=0)
    for line in lines:
        alone = sum(map(bool, line.cells)) == 1
        is_prose = alone and line.cell(0).count(" ") > 1 and not title_of(line, name_place)
        is_comment = alone and line.first.startswith(("# ", "```"))
        is_total = squeezed(line.cell(name_place)) in _TOTALS
        if is_prose or is_comment or is_total or line.number > last:
            remarks.append(_left_out(line))
        else:
            yield line


def _read_rows(
    rows: Iterable[Placed], reader: WareReader, choices: Choices, shop: ShopFile
) -> list[str]:
    """Returns the names of those that were left out."""
    unwanted, skipped = set(map(name_key, choices.leave_out)), []
    for row in rows:
        line = row.line
        name = (reader.name(row) or line.first)[:_MAX_NAME]
        try:
            if unwanted and name_key(name) in unwanted:
                raise LeftOutError("You chose so.")
            if spaced.UNCLEAR in line.cells:
                raise ProblemError(
                    f"{quoted(line.first)} cannot be cut into these columns. "
                    "Put two spaces between its cells, or leave it out."
                )
            shop.listings.append(reader.ware(row))
        except LeftOutError as reason:
            skipped.append(name)
            shop.remarks.append(f"Line {line.number}, {quoted(name)}, was left out. {reason}")
        except ProblemError as problem:
            shop.problems.append(message := f"Line {line.number}: {problem}")
            if len(shop.reading.bad_rows) < _MAX_OFFERED:
                shop.reading.bad_rows.append(BadRow(name, message))
        if len(shop.listings) + len(shop.problems) > WARES_PER_SHOP:
            raise ProblemError(f"Line {line.number}: {TOO_MANY}")
    return skipped
