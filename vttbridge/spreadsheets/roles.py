"""What each of a sheet's columns is: the GM's choice, or else a guess."""

import re
from itertools import islice

from vttbridge.model.description import DESCRIPTION, MAX_DETAILS
from vttbridge.spreadsheets.choices import DETAIL, GM_DETAIL, OTHER_ROLES, SKIP, Choices
from vttbridge.spreadsheets.columns import Column, claims
from vttbridge.spreadsheets.details import is_statistic
from vttbridge.spreadsheets.problems import ProblemError, listed, quoted
from vttbridge.spreadsheets.sheet import Sheet
from vttbridge.table.import_preview import ColumnRead

MAX_DETAILS_IN_FILE = 100_000
_FOR_GM = re.compile(r"GM: (?=\S)")
"""How an export heads the GM's own details."""
_FIRST_WILL_DO = ("category", "weight")
_SAMPLES = 3


def _unlikeliness(heading: str) -> int:
    """Of being the names. Among equals, the first column wins."""
    if re.fullmatch(r"(?i)(weapon|vehicle|ship|tool|service|mount|spell)s?", heading):
        return 0
    return 2 if re.search(r"(?i)note|descr|comment|remark|secret|\bGM\b", heading) else 1


class Roles:
    def __init__(self, sheet: Sheet, columns: tuple[Column, ...], choices: Choices) -> None:
        self._sheet, self._columns, self._choices = sheet, columns, choices
        self.headings = sheet.labels()
        self.labels = [_FOR_GM.sub("", heading, count=1) for heading in self.headings]
        self.known = {column.role: column.title for column in columns} | OTHER_ROLES
        self.remarks: list[str] = []
        self._used = {n for line in sheet.lines for n, cell in enumerate(line.cells) if cell}
        said = {heading.casefold(): role for heading, role in choices.columns.items()}
        self._said = {
            n: said[h.casefold()] for n, h in enumerate(self.headings) if h.casefold() in said
        }
        self.of = dict(self._said)
        self._guess_columns()
        for place in range(len(self.headings)):
            self.of.setdefault(place, self._guess_detail(place))
        self._limit_details()
        self.places = {c: at[0] for c in columns if (at := self.having(c.role))}

    def having(self, role: str) -> list[int]:
        return sorted(place for place, given in self.of.items() if given == role)

    def _guess_columns(self) -> None:
        wanted = tuple(c for c in self._columns if c.role not in self.of.values())
        free = ["" if n in self.of else text for n, text in enumerate(self._sheet.headings)]
        for column, places in claims(wanted, free).items():
            was = self._choices.earlier.get(self.labels[places[0]].casefold())
            if was == GM_DETAIL and column.role in DESCRIPTION:
                continue
            for place in places[:1] if column.role in _FIRST_WILL_DO else places:
                self.of[place] = column.role
            if column.fit(free[places[0]]) < 2:
                self._remark_on(places[0], column.title)
        if self._sheet.line and not self.having("name"):
            # A book heads the names with what they are: "Weapon", "Armor" or "Lodging".
            unclaimed = [n for n in range(len(self.headings)) if n not in self.of]
            unclaimed.sort(key=lambda n: _unlikeliness(self.headings[n]))
            if (first := next(filter(self._holds_names, unclaimed), None)) is not None:
                self.of[first] = "name"
                self._remark_on(first, "Name")

    def _holds_names(self, place: int) -> bool:
        rows = [line for line in self._sheet.lines[:50] if sum(map(bool, line.cells)) > 1]
        return (
            not rows
            or sum(bool(re.search(r"[^\W\d]{2}|[^\W\0-\x7f]", row.cell(place))) for row in rows)
            > len(rows) / 2
        )

    def _remark_on(self, place: int, title: str) -> None:
        self.remarks.append(f"Column {quoted(self.headings[place])} was taken for the {title}.")

    def _guess_detail(self, place: int) -> str:
        label = self.labels[place]
        if not "".join(self._sheet.headings[place : place + 1]):
            return SKIP
        if label != self.headings[place]:
            return GM_DETAIL
        usual = DETAIL if is_statistic(label) else GM_DETAIL
        return self._choices.earlier.get(label.casefold(), usual)

    def _limit_details(self) -> None:
        # One is kept back for a weight that is not a number.
        most = min(MAX_DETAILS - 1, MAX_DETAILS_IN_FILE // (len(self._sheet.lines) + 1))
        details = sorted(self._used & {*self.having(DETAIL), *self.having(GM_DETAIL)})
        if extra := details[most:]:
            self.of.update(dict.fromkeys(extra, SKIP))
            self.remarks.append(f"These wares can have at most {most} details each.")

    def check(self) -> None:
        """Raises if a column that is needed is missing, or two could be the same one."""
        line = self._sheet.line or 1
        for role in self._choices.columns.values():
            if role not in self.known:
                raise ProblemError(f"{quoted(role)} is not one of: {', '.join(self.known)}.")
        needed = [column for column in self._columns if column.is_needed]
        keys = ", ".join(column.key for column in needed)
        fix = f"Say which column is which, or put these headings above the wares: {keys}."
        if missing := [column.title for column in needed if column not in self.places]:
            if not self._sheet.line:
                raise ProblemError(f"Line 1: there is no row of headings. {fix}")
            seen = ", ".join(map(quoted, islice(filter(None, self._sheet.headings), 8)))
            raise ProblemError(f"Line {line}: {seen} has no {' or '.join(missing)} column. {fix}")
        for column in self.places:
            if len(places := self.having(column.role)) > 1:
                first, second = (quoted(self.headings[place]) for place in places[:2])
                raise ProblemError(
                    f"Line {line}: {first} and {second} could both be the {column.title}. "
                    "Say which it is, or rename one of them."
                )

    def report(self) -> list[str]:
        """The guesses, in words."""
        sentences = {
            DETAIL: "Everyone will see these details: {}.",
            GM_DETAIL: "Only the GM will see these details, which may be the GM's own: {}.",
            SKIP: "These columns were left out: {}.",
        }
        remarks, present = self.remarks.copy(), {heading.casefold() for heading in self.headings}
        if absent := [said for said in self._choices.columns if said.casefold() not in present]:
            remarks.append(f"There is no column {listed(absent)}.")
        for role, sentence in sentences.items():
            guessed = [
                n for n in self.having(role) if n in self._used and self._said.get(n) != role
            ]
            if guessed:
                remarks.append(sentence.format(listed(self.headings[n] for n in guessed)))
        for column in self._columns:
            if column.usual is not None and column not in self.places:
                usual = column.labels.get(str(column.usual), column.usual)
                remarks.append(f"There is no {column.title} column, so new wares get “{usual}”.")
        return remarks

    def read(self) -> list[ColumnRead]:
        rows = [line for line in self._sheet.lines[:200] if sum(map(bool, line.cells)) > 1]
        columns = []
        for place in sorted(self._used | {*self.places.values()}):
            cells = dict.fromkeys(filter(None, (row.cell(place)[:40] for row in rows)))
            sample = " · ".join(islice(cells, _SAMPLES))[:60]
            columns.append(ColumnRead(self.headings[place], self.of[place], sample))
        return columns
