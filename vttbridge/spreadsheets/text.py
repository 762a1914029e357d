"""The rows of a CSV or TSV file."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

from charset_normalizer import from_bytes

from vttbridge.spreadsheets.problems import ProblemError, quoted

Row = tuple[int, list[str]]
"""The line that a row starts on, counting from 1, and its cells."""

DELIMITERS = "\t,;|"
_MAX_LINES = 2**20
"""A spreadsheet may save all of its rows, though they are empty."""


_WORD = re.compile(r"[^\s\0-@\[-`{-~]{2,}")
_SAVE_AS_UNICODE = "save the file as CSV UTF-8 or xlsx"


def decoded(data: bytes) -> tuple[str, bool]:
    """The text, and whether its letters are certain, as only Unicode's are."""
    # A one-character sample and these thresholds turn the statistics off, which misjudge short
    # files. That leaves the byte-order mark, and then the first encoding that fits every byte.
    match = from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        steps=1,
        chunk_size=1,
        threshold=100,
        language_threshold=2,
        preemptive_behaviour=False,
    ).best()
    if match is None or "\0" in str(match):
        raise ProblemError("That is not a file of rows. Save it as xlsx, ods or CSV UTF-8.")
    text = str(match)
    if max(text.count("\n"), text.count("\r")) > _MAX_LINES:
        raise ProblemError(f"That file has over {_MAX_LINES:,} lines. Delete the empty ones.")
    return text, match.encoding != "cp1252"


def doubt_about_letters(found: Iterable[Row]) -> str | None:
    """A remark for rows read as Windows-1252, whose bytes are other letters in other countries.

    A cell that cannot be Western text is a problem.
    """
    remark = None
    for line, cells in found:
        for cell in (cell for cell in cells if not cell.isascii()):
            if _is_garbled(cell):
                raise ProblemError(
                    f"Line {line}: the letters of {quoted(cell)} cannot be read. "
                    f"To keep them, {_SAVE_AS_UNICODE}."
                )
            if not remark and len(cell) > 1:
                remark = (
                    f"Line {line}: check the letters of {quoted(cell)}, and of other names. "
                    f"If any is wrong, {_SAVE_AS_UNICODE}."
                )
    return remark


def _is_garbled(cell: str) -> bool:
    """Western words mix accented letters with plain ones. "Ìå÷", which was "Меч", has no plain."""
    unusual = "".join(word for word in _WORD.findall(cell) if not word.isascii())
    if any(map(str.isascii, unusual)):
        return False
    return len(unusual) > 3 or sum(map(str.isalpha, unusual)) > 1


def rows(text: str, delimiter: str, *, quotes: bool = True) -> Iterator[Row]:
    lines = io.StringIO(text, newline=None).readlines()
    reader = csv.reader(
        lines,
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quotes else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    line = 1
    try:
        for cells in reader:
            if any(cells):
                # The reader drops an indent, which may show that a row belongs to the one above.
                yield line, [" " * lines[line - 1].startswith(" ") + cells[0], *cells[1:]]
            line = reader.line_num + 1
    except csv.Error:
        raise ProblemError(
            f"Line {line}: a quotation mark is out of place, or a cell is far too long. "
            'Put quotes round the whole cell, and double any inside it: "12"" blade".'
        ) from None
