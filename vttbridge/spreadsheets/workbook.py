"""The rows of an xlsx or ods file.

calamine lays a sheet out as a full grid, and ends the process if that does not fit in memory.
So a workbook is measured first, and calamine gets only the parts that were measured.
"""

import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from typing import Any
from xml.parsers import expat

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from vttbridge.spreadsheets.formats import Formats, parser
from vttbridge.spreadsheets.problems import ProblemError
from vttbridge.spreadsheets.text import Row

MOST_UNPACKED = 30_000_000
MOST_CELLS = 2_000_000
_MOST_PARTS = 1000
_MOST_SHEETS = 50

_PASTE = "Copy the shop's rows and paste them instead."
_TOO_BIG = f"That workbook unpacks to over {MOST_UNPACKED // 10**6} MB. {_PASTE}"
_DAMAGED = "That is not an xlsx or ods workbook, or it is damaged or has a password. Save it again."


def _count(text: str) -> int:
    if (number := int(text)) < 0:
        raise ValueError(text)
    return number


class _Measure:
    """Follows the XML of either format, counting cells and text as they would be laid out."""

    def __init__(self) -> None:
        self._shared_lengths: list[int] = []
        self._shared_uses: Counter[int] = Counter()
        self._copied = self._earlier_cells = 0
        self._height = self._width = self._row = self._column = 0
        self._rows = self._columns = 1
        self._length = 0
        self._filled = self._shared = self._is_xlsx = False
        self._value = ""

    def read(self, part: bytes) -> None:
        xml = parser()
        xml.StartElementHandler, xml.EndElementHandler = self._start, self._end
        xml.CharacterDataHandler = self._text
        self._is_xlsx = False
        xml.Parse(part, True)
        self._next_sheet()

    def finish(self) -> None:
        uses = self._shared_uses
        self._copy(sum(length * uses[n] for n, length in enumerate(self._shared_lengths)))

    def _text(self, text: str) -> None:
        self._length += len(text)
        if self._shared:
            self._value += text

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        match tag.rpartition(":")[2]:
            case "c":
                self._start_cell(1, filled=False)
                self._shared, self._is_xlsx = attributes.get("t") == "s", True
                if "r" in attributes:
                    self._go_to(attributes["r"])
            case "v" | "is":
                self._filled = True
            case "row":
                self._row, self._column = _count(attributes.get("r", str(self._row + 1))), 0
            case "table-cell" | "covered-table-cell":
                repeats = _count(attributes.get("table:number-columns-repeated", "1"))
                filled = any("value" in key or "formula" in key for key in attributes)
                self._start_cell(repeats, filled=filled)
                self._length = sum(len(v) for key, v in attributes.items() if "value" in key)
            case "table-row":
                self._rows = _count(attributes.get("table:number-rows-repeated", "1"))
                self._row, self._column = self._row + self._rows, 0
            case "s":
                self._length += _count(attributes.get("text:c", "1"))
            case "si":
                self._length = 0
            case "sst":
                self._copy(_count(attributes.get("uniqueCount", "0")))

    def _next_sheet(self) -> None:
        self._earlier_cells += self._height * self._width
        self._height = self._width = self._row = 0

    def _start_cell(self, repeats: int, *, filled: bool) -> None:
        self._column, self._columns = self._column + repeats, repeats
        self._filled, self._length, self._value = filled, 0, ""

    def _go_to(self, reference: str) -> None:
        if not (match := re.fullmatch(r"([A-Z]{1,3})([1-9]\d*)", reference.upper())):
            raise ValueError(reference)
        self._row, self._column = int(match[2]), 0
        for letter in match[1]:
            self._column = self._column * 26 + ord(letter) - ord("A") + 1

    def _end(self, tag: str) -> None:
        name = tag.rpartition(":")[2]
        if name == "si":
            self._shared_lengths.append(self._length)
        elif tag == "table:table" and not self._is_xlsx:
            self._next_sheet()
        elif name in ("c", "table-cell", "covered-table-cell"):
            if self._shared and self._value.strip():
                self._shared_uses[int(self._value)] += 1
            if self._filled:
                self._fill()
            self._shared = False

    def _fill(self) -> None:
        self._height, self._width = max(self._height, self._row), max(self._width, self._column)
        if self._earlier_cells + self._height * self._width > MOST_CELLS:
            raise ProblemError(
                f"Line {self._row}: column {self._column} is filled, which spreads the workbook "
                f"over more than {MOST_CELLS:,} cells. Delete far-off cells. Or: {_PASTE}"
            )
        self._copy(self._length * self._rows * self._columns)

    def _copy(self, characters: int) -> None:
        self._copied += characters
        if self._copied > MOST_UNPACKED:
            raise ProblemError(_TOO_BIG)


def _measured(data: bytes) -> io.BytesIO:
    copy, measure, formats = io.BytesIO(), _Measure(), Formats()
    with zipfile.ZipFile(io.BytesIO(data)) as given, zipfile.ZipFile(copy, "w") as kept:
        names = dict.fromkeys(given.namelist())
        parts = [given.getinfo(n) for n in names if n.endswith((".xml", ".rels", "mimetype"))]
        if len(parts) > _MOST_PARTS or sum(part.file_size for part in parts) > MOST_UNPACKED:
            raise ProblemError(_TOO_BIG)
        for part in sorted(parts, key=lambda part: not part.filename.endswith("styles.xml")):
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise ProblemError(_DAMAGED)
            with given.open(part) as file:
                content = file.read(part.file_size)
            if content and not (part.filename == "mimetype" and len(content) < 64):
                content = formats.written_in(content)
                measure.read(content)
            kept.writestr(part.filename, content)
    measure.finish()
    copy.seek(0)
    return copy


def _typed(cell: object) -> str:
    """A cell as someone would type it."""
    if isinstance(cell, CellError):
        return cell.value
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)


def sheets(data: bytes) -> Iterator[tuple[str, list[Row]]]:
    """The name and rows of each visible sheet that has any."""
    try:
        workbook = CalamineWorkbook.from_filelike(_measured(data))
        for about in workbook.sheets_metadata[:_MOST_SHEETS]:
            if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
                sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
                grid: list[Any] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
                rows = [
                    (line, list(map(_typed, cells)))
                    for line, cells in enumerate(grid, 1)
                    if cells.count("") < len(cells)
                ]
                if rows:
                    yield about.name, rows
    except (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        expat.ExpatError,
        EOFError,
        LookupError,
        OSError,
        RuntimeError,
        ValueError,
    ):
        raise ProblemError(_DAMAGED) from None
