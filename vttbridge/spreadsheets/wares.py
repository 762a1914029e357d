"""From one row of a sheet to a ware."""

from statistics import median
from typing import Any

import msgspec

from vttbridge.model.concrete import ConcreteTypes
from vttbridge.model.description import MAX_VALUE, Fact
from vttbridge.model.system import AnySystem
from vttbridge.model.validation import located
from vttbridge.spreadsheets.cells import is_error, is_nothing, value_of
from vttbridge.spreadsheets.choices import DETAIL, GM_DETAIL
from vttbridge.spreadsheets.columns import Column, columns_of
from vttbridge.spreadsheets.details import weight_of
from vttbridge.spreadsheets.footnotes import Footnotes
from vttbridge.spreadsheets.groups import Placed
from vttbridge.spreadsheets.marks import one_line, without_footnotes
from vttbridge.spreadsheets.problems import ProblemError, quoted
from vttbridge.spreadsheets.roles import Roles
from vttbridge.spreadsheets.sheet import Line, Sheet
from vttbridge.table.listings import Listing

_MAX_CATEGORY = 100
_MODEST = 40


class WareReader:
    """`remarks` collects what was read with some doubt."""

    def __init__(self, system: AnySystem, sheet: Sheet, roles: Roles, footnotes: Footnotes) -> None:
        self._roles, self._footnotes, self._sheet = roles, footnotes, sheet
        self._listing = system.bind(Listing)
        self._strict = ConcreteTypes(strict=True)(self._listing)
        self._usual = {c.key: c.usual for c in columns_of(system) if c.usual is not None}
        self._details = {"details": roles.having(DETAIL), "gm_details": roles.having(GM_DETAIL)}
        self._medians: dict[int, float] = {}
        [self._name_place] = roles.having("name")
        self.remarks: list[str] = []

    def name(self, row: Placed) -> str:
        own = self._footnotes.bare(" ".join(row.line.cell(self._name_place).split()))
        return f"{row.prefix}, {own}" if row.prefix and own else own

    def ware(self, row: Placed) -> Listing[Any]:
        line = row.line
        if line.fault:
            raise ProblemError(line.fault)
        price = self._usual.copy()
        ware: dict[str, Any] = {"price": price, "category": row.category}
        for field, places in self._details.items():
            ware[field] = [fact for place in places for fact in self._detail(line, place)]
        for column, place in self._roles.places.items():
            cell = self.name(row) if column.role == "name" else line.cell(place)
            if column.role == "weight":
                self._weigh(ware, line, place)
            elif column.role == "category":
                ware["category"] = row.category if is_nothing(cell) else one_line(cell)
            elif (value := self._value(line, column, place, cell)) is not None:
                (price if column.of_price else ware)[column.key] = value
            elif column.is_needed:
                what = quoted(line.first)
                raise ProblemError(f"{what} has no {column.title}. Fill it in, or leave it out.")
        ware["category"] = ware["category"][:_MAX_CATEGORY]
        ware = msgspec.to_builtins(ware)
        try:
            msgspec.convert(ware, self._strict)
            listing: Listing[Any] = msgspec.convert(ware, self._listing)
        except msgspec.ValidationError as error:
            cause = located(error)[1]
            raise ProblemError(f"{quoted(ware['name'])} cannot be sold. {cause}") from None
        return listing

    def _value(self, line: Line, column: Column, place: int, cell: str) -> object:
        try:
            unit = column.coin_in(self._roles.headings[place]) if column.coins else ""
            value = value_of(column, cell, unit) if cell else None
            if column.is_whole_price and not column.is_money:
                self._check_for_mark(place, cell)
        except ProblemError as problem:
            raise type(problem)(f"{column.title} {quoted(cell)} {problem}") from None
        # A raised figure could also be a power, as in 10³.
        if type(value) is int and without_footnotes(cell) != cell:
            self.remarks.append(
                f"Line {line.number}: {column.title} {quoted(cell)} was read as {value:,}."
            )
        return value

    def _check_for_mark(self, place: int, cell: str) -> None:
        """7¹ is pasted as 71, which stands out in a column of DCs."""
        if not (cell[-1:] in self._footnotes.pasted_marks and cell[:-1].isdecimal()):
            return
        if place not in self._medians:
            cells = (line.cell(place)[:9] for line in self._sheet.lines)
            self._medians[place] = median(int(text) for text in cells if text.isdecimal())
        if int(cell) > 4 * self._medians[place] and int(cell) > _MODEST:
            raise ProblemError(f"may be {cell[:-1]} with a footnote. Write it as {cell[:-1]}*.")

    def _detail(self, line: Line, place: int) -> list[Fact]:
        cell, label = line.cell(place), self._roles.labels[place]
        if is_nothing(cell) or is_error(cell) or not (text := one_line(cell)):
            return []
        if len(text) > MAX_VALUE:
            text = f"{text[: MAX_VALUE - 1]}…"
            self.remarks.append(
                f"Line {line.number}: {quoted(label)} was cut to {MAX_VALUE} characters."
            )
        return [Fact(label, text)]

    def _weigh(self, ware: dict[str, Any], line: Line, place: int) -> None:
        """One such as "varies" is kept as a detail."""
        ware["weight"] = weight_of(line.cell(place), self._roles.headings[place])
        if ware["weight"] is None:
            ware["details"] += self._detail(line, place)
