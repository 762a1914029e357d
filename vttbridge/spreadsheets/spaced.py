"""The rows of a table copied from a PDF, where only spaces or line breaks part the cells."""

import re
from collections.abc import Iterator, Sequence

from vttbridge.spreadsheets.cells import can_hold, is_nothing
from vttbridge.spreadsheets.columns import Column, claims, squeezed
from vttbridge.spreadsheets.details import is_statistic, weight_of
from vttbridge.spreadsheets.sheet import TOP_ROWS, find_headings
from vttbridge.spreadsheets.text import Row

REMARK = "Only spaces or line breaks part the cells, so check that each is in the right column."
UNCLEAR = "…?"
"""In place of a row's other cells, where it could not be cut into them."""

_MAX_LINE = 1000
_LONGEST_PHRASE = 4
_GAP = re.compile(r"\S+(?: \S+)*")
_UNIT = (
    r"(?:lbs?|kg|oz|(?-i:[gm])|tons?|ft\d?|feet|km|mph|box|cyl|int|nonlethal|[pgesc]p|cr|steps?)"
)
_CARRIES_ON = re.compile(
    rf"[\d½¼¾] {_UNIT}\b|[^ ] \([-+–]?\d+\)$|[,+/] |\b(?:see|or|plus|DC) | (?:\+|or|plus)$",
    re.IGNORECASE,
)
"""Matches two words with a space between them, if both are of one cell."""
_FIGURE = re.compile(r"[-+–]?\d|[-–—]+$")
_DICE = re.compile(r" \d+d\d+")


def rows(text: str, columns: tuple[Column, ...]) -> list[Row]:
    """No rows, unless some line is plainly a row of headings."""
    numbered = enumerate(text.replace("\xa0", " ").splitlines(), 1)
    lines = [(number, line[:_MAX_LINE].rstrip()) for number, line in numbered if line.strip()]
    read: list[Row] = []
    table: _Table | None = None
    for number, line in lines:
        if not table and len(read) == TOP_ROWS:
            break
        if found := _Table.headed_by(line, columns):
            table = found
            read.append((number, table.headings))
        else:
            read.append((number, table.cells(line) if table else [line]))
    return list(_rejoined(read)) if table else list(_one_cell_a_line(lines, columns))


def _is_heading(text: str, columns: tuple[Column, ...]) -> bool:
    return is_statistic(text) or any(column.fit(text) for column in columns)


def _phrases(line: str, columns: tuple[Column, ...]) -> list[str]:
    """A line of headings, cut after each of the longest that are known."""
    words, found = re.findall(r"\S+(?: \([^()]*\))?", line), []
    while words:
        sizes = range(min(_LONGEST_PHRASE, len(words)), 1, -1)
        size = next((n for n in sizes if _is_heading(" ".join(words[:n]), columns)), 1)
        found.append(" ".join(words[:size]))
        del words[:size]
    return found


class _Table:
    def __init__(self, line: str, headings: list[str], columns: tuple[Column, ...]) -> None:
        self.headings = headings
        self._typed = {at[0]: column for column, at in claims(columns, headings).items()}
        gaps = list(_GAP.finditer(line))
        self._spans = [gap.span() for gap in gaps] if len(gaps) == len(headings) else []
        last = self._typed.get(len(headings) - 1)
        self._ends_in_prose = last.role == "note" if last else not is_statistic(headings[-1])
        self._phrases = {
            squeezed(str(word))
            for column in self._typed.values()
            for word in (*getattr(column.kind, "values", ()), *column.labels.values())
        } | {"verycommon", "veryrare"}

    @classmethod
    def headed_by(cls, line: str, columns: tuple[Column, ...]) -> "_Table | None":
        if re.search(r"\d", re.sub(r"\([^()]*\)|(?<=[^\W\d])\d", "", line)) or len(line) > 300:
            return None
        headings = _GAP.findall(line)
        if len(headings) == 1:
            headings = _phrases(line, columns)
            # The first heading says what the wares are, in as many words as it likes.
            while len(headings) > 2 and not any(_is_heading(h, columns) for h in headings[1:2]):
                headings[:2] = [" ".join(headings[:2])]
            unknown = sum(not _is_heading(heading, columns) for heading in headings[1:])
            if unknown > len(headings) / 3 or len(headings[0].split()) > _LONGEST_PHRASE:
                return None
        found = find_headings([(1, headings)], columns)
        return cls(line, headings, columns) if found.has_price else None

    def cells(self, line: str) -> list[str]:
        """A line that does not fill the columns comes as one cell."""
        indent = " " * line.startswith(" ")
        if self._spans and len(gaps := list(_GAP.finditer(line))) > 1:
            cells = self._by_position(gaps)
        else:
            cells = self._by_content(line.split())
        return [indent + cells[0], *cells[1:]]

    def _by_position(self, gaps: Sequence[re.Match[str]]) -> list[str]:
        if len(gaps) >= len(self.headings):
            return [gap[0] for gap in gaps]
        cells = [""] * len(self.headings)
        for gap in gaps:
            overlaps = [min(end, gap.end()) - max(at, gap.start()) for at, end in self._spans]
            place = overlaps.index(max(overlaps))
            cells[place] = f"{cells[place]} {gap[0]}".strip()
        return cells

    def _by_content(self, words: list[str]) -> list[str]:
        """The name is what is left once each other column has taken a cell, from the right."""
        parts: list[str] = []
        for word in words:
            pair = f"{parts[-1].rpartition(' ')[2]} {word}" if parts else ""
            is_sum = re.fullmatch(r"[pgesc]p \d+", pair) and re.search(
                rf"{pair} [esc]p", " ".join(words)
            )
            if pair and (
                _CARRIES_ON.search(pair)
                or is_sum
                or (squeezed(pair) in self._phrases and word.isalpha())
            ):
                parts[-1] += f" {word}"
            else:
                parts.append(word)
        middle, fits = len(self.headings) - 2, []
        for in_last in range(len(parts)) if self._ends_in_prose else (1, 0):
            end = len(parts) - in_last
            if end > middle:
                cells = [" ".join(parts[: end - middle]), *parts[end - middle : end]]
                if self._fits(cells := [*cells, " ".join(parts[end:])]):
                    fits.append(cells)
        if len(fits) == 1 or (fits and not self._ends_in_prose):
            return fits[0]
        # With a figure in it, it is a ware that cannot be read, and must not pass for a title.
        is_ware = sum(bool(_FIGURE.match(part)) for part in parts[1:]) > middle / 3
        is_prose = words[-1].endswith(".") and len(words[-1]) > len("int.")
        return [" ".join(words), *[UNCLEAR] * (is_ware and not is_prose)]

    def _fits(self, cells: list[str]) -> bool:
        is_whole = cells[0].count("(") == cells[0].count(")") and not _DICE.search(cells[0])
        return is_whole and _fit(self._typed, cells)


def _fit(typed: dict[int, Column], cells: list[str]) -> bool:
    for place, column in typed.items():
        cell = cells[place]
        if column.role == "weight":
            fits = is_nothing(cell) or weight_of(cell, "") or not re.search(r"\d", cell)
        else:
            fits = can_hold(column, cell) if cell else not column.is_needed
        if not fits:
            return False
    return True


def _rejoined(read: list[Row]) -> Iterator[Row]:
    """A long name runs on to another line, which then starts with a bracket or a small letter."""
    held: Row | None = None
    for number, cells in read:
        runs_on = held and re.match(r"\s*(\(|[a-z])", cells[0]) and not held[1][0].islower()
        if held and runs_on and 1 in (len(cells), len(held[1])) and number == held[0] + 1:
            held = held[0], [f"{held[1][0]} {cells[0].strip()}", *held[1][1:], *cells[1:]]
            continue
        if held:
            yield held
        held = number, cells
    if held:
        yield held


def _one_cell_a_line(lines: list[tuple[int, str]], columns: tuple[Column, ...]) -> Iterator[Row]:
    texts = [text.strip() for _, text in lines]
    known = [_is_heading(text, columns) for text in texts[: 2 * TOP_ROWS]]
    if True not in known:
        return
    first = known.index(True)
    end = next((n for n in range(first, len(known)) if not known[n]), len(known))
    typed = {c.role for c in claims(columns, texts[first:end])}
    start = (
        first if "name" in typed or texts[first].casefold() in ("armor", "armour") else first - 1
    )
    headings = texts[max(0, start) : end]
    if not find_headings([(1, headings)], columns).has_price:
        return
    places, width = {at[0]: c for c, at in claims(columns, headings).items()}, len(headings)
    yield lines[end - 1][0], headings
    at = end
    while at < len(texts):
        cells, after = texts[at : at + width], "".join(texts[at + width : at + width + 1])
        is_row = len(cells) == width and (
            (_fit(places, cells) and not re.fullmatch(r"[\d–—-]+", after))
            or cells[-2:] == headings[-2:]
        )
        is_stray = not is_row and re.fullmatch(r"[\d–—-]+", texts[at])
        yield lines[at][0], cells if is_row else [texts[at], *[UNCLEAR] * bool(is_stray)]
        at += width if is_row else 1
