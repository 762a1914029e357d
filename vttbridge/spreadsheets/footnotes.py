"""The footnotes under a table, and their marks in its names."""

import re

from vttbridge.spreadsheets.marks import RAISED
from vttbridge.spreadsheets.sheet import Line, Sheet

_SYMBOL = r"\*{1,4}|[†‡§]|[¹²³⁴-⁹]"
_FOOTNOTE = re.compile(
    rf"(?:(?:{_SYMBOL}) ?[^\W\d]|[1-9][.)]? ?[A-Z]\S* \S+ \S).*(?<!\*\*)", re.DOTALL
)
_STARTS = re.compile(rf"(?:^|(?<=\.) )({_SYMBOL}|^[1-9])[.)]? ?")
_IN_NAME = re.compile(rf"(?<=[^\s*†‡§¹²³⁴-⁹])(?:{_SYMBOL}|,(?=[¹²³⁴-⁹]))+(?=$|[ ,)])")
_PASTED = re.compile(r"(?<=[a-z]{2})[1-9](?=$| \()|(?<=\))[1-9]$")
"""A raised figure becomes a plain one when it is pasted."""


class Footnotes:
    """Takes a sheet's footnotes out of its lines."""

    def __init__(self, sheet: Sheet) -> None:
        self._texts: dict[str, list[tuple[int, str]]] = {}
        self.pasted_marks: set[str] = set()
        kept = []
        for line in sheet.lines:
            if sum(map(bool, line.cells)) == 1 and _is_footnote(line.first):
                _, *parts = _STARTS.split(line.first)
                for mark, text in zip(parts[::2], parts[1::2], strict=True):
                    self.pasted_marks.update(re.findall("[1-9]", mark))
                    self._texts.setdefault(mark.translate(RAISED), []).append((line.number, text))
            else:
                kept.append(line)
        sheet.lines = kept

    def __bool__(self) -> bool:
        return bool(self._texts)

    def bare(self, name: str) -> str:
        """A name without its marks. The ² of "4 m²" is no mark, unless there is such a footnote."""
        return _IN_NAME.sub(self._unless_power, self._raised(name))

    def add_column(self, sheet: Sheet, name_place: int) -> None:
        """As a column of their own, they are the GM's until the GM says otherwise."""
        width = len(sheet.labels())
        for line in sheet.lines:
            if sum(map(bool, line.cells)) > 1 and (text := self._of(line, name_place)):
                line.cells += [*[""] * (width - len(line.cells)), text]
                sheet.headings = [*(sheet.headings + [""] * width)[:width], "Footnotes"]

    def _of(self, line: Line, name_place: int) -> str:
        """The text of the next footnote with each mark in a row."""
        cells = [self._raised(c) if n == name_place else c for n, c in enumerate(line.cells)]
        marks = dict.fromkeys(mark for cell in cells for mark in re.findall(_SYMBOL, cell))
        below = ((text for at, text in self._texts.get(m, ()) if at > line.number) for m in marks)
        return " ".join(filter(None, (next(texts, "") for texts in below)))

    def _raised(self, name: str) -> str:
        marks = self.pasted_marks
        return _PASTED.sub(lambda m: m[0].translate(RAISED) if m[0] in marks else m[0], name)

    def _unless_power(self, mark: re.Match[str]) -> str:
        after_unit = re.search(r"(?:\b|\d)(?:[ck]?m|ft|in)$", mark.string[: mark.start()])
        return mark[0] if after_unit and mark[0] in "²³" and mark[0] not in self._texts else ""


def _is_footnote(text: str) -> bool:
    """ "10 mm rounds" is not one, and nor is a bold title."""
    return bool(_FOOTNOTE.fullmatch(text)) and (
        not text[0].isascii() or text[0] == "*" or "." in text
    )
