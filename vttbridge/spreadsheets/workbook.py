"""The rows of an xlsx or ods file. Reading one can take any amount of memory: see `isolated`."""

import io
import zipfile
import zlib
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

from vttbridge.spreadsheets.formats import Formats
from vttbridge.spreadsheets.problems import TOO_MUCH, ProblemError
from vttbridge.spreadsheets.text import Row

MAX_UNPACKED = 30_000_000
_MAX_SHEETS = 50

_TOO_BIG = (
    f"That workbook unpacks to over {MAX_UNPACKED // 10**6} MB. "
    "Copy the shop's rows and paste them instead."
)
_DAMAGED = "That is not an xlsx or ods workbook, or it is damaged or has a password. Save it again."


def _with_formats(data: bytes) -> io.BytesIO:
    """The workbook's XML parts, with what their formatting means written into the cells."""
    copy, formats = io.BytesIO(), Formats()
    with zipfile.ZipFile(io.BytesIO(data)) as given, zipfile.ZipFile(copy, "w") as kept:
        names = dict.fromkeys(given.namelist())
        parts = [given.getinfo(n) for n in names if n.endswith((".xml", ".rels", "mimetype"))]
        if sum(part.file_size for part in parts) > MAX_UNPACKED:
            raise ProblemError(_TOO_BIG)
        for part in sorted(parts, key=lambda part: not part.filename.endswith("styles.xml")):
            content = given.read(part)
            if content and part.filename != "mimetype":
                content = formats.written_in(content)
            kept.writestr(part.filename, content)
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
        workbook = CalamineWorkbook.from_filelike(_with_formats(data))
        for about in workbook.sheets_metadata[:_MAX_SHEETS]:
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
    ) as error:
        raise ProblemError(TOO_MUCH if "limit exceeded" in str(error) else _DAMAGED) from None
