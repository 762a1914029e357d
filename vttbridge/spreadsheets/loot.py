"""A pasted list of things: lines such as "3 x Torch" and "Rope (2)", or a table with headings."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import msgspec

from vttbridge.model.concrete import ConcreteTypes
from vttbridge.model.entities import Ware
from vttbridge.model.system import AnySystem
from vttbridge.model.validation import located
from vttbridge.spreadsheets import markdown, text
from vttbridge.spreadsheets.cells import cleaned, is_nothing, value_of
from vttbridge.spreadsheets.columns import Column, claims, columns_of, squeezed
from vttbridge.spreadsheets.details import is_statistic, weight_of
from vttbridge.spreadsheets.marks import one_line
from vttbridge.spreadsheets.problems import ProblemError, quoted
from vttbridge.table.commands.loot import MAX_LINES, Loot
from vttbridge.table.listings import name_key
from vttbridge.table.steps import Steps

Fields = dict[str, Any]

_MAX_LINE = 1_000
_WARES_PER_STEP = 200
_COUNTS = {"qty", "quantity", "count", "amount", "number", "no", "units", "stock"}
_NUMBER = r"(?P<count>\d{1,3}(?:,\d{3})+|\d{1,9})"
_MEASURE = r"(?:ft|foot|feet|inch|in|yards?|m|mm|cm|met(?:er|re)s?|lbs?|kg|oz|gauge|cal|days?)\b"
_COUNTED = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"{_NUMBER} ?(?:x |[×*] ?)(?P<name>.+)",
        rf"(?P<name>.+?),? (?:[x×*] ?){_NUMBER}",
        rf"(?P<name>.+?) ?[(\[][x×]? ?{_NUMBER} ?[x×]?[)\]]",
        rf"{_NUMBER} (?!{_MEASURE})(?P<name>[^\W\d].*)",
    )
)
_BULLET = re.compile(r"^(?:[-*•‣◦–—] |\d{1,3}[.)] )(?:\[[ xX]\] )?")
_BEFORE_A_PRICE = re.compile(r"[,:] | [-–—@] | ?\((?=[^()]+\)$)")


class LootList(NamedTuple):
    """`amount` is the money among the lines. With any `problems`, it cannot be given."""

    items: list[Loot[Any]]
    amount: int
    problems: list[str]
    remarks: list[str]


def read_loot(pasted: str, system: AnySystem, wares: Iterable[Ware[Any]]) -> Steps[LootList]:
    """A line that names one of the `wares` gets its price and description."""
    known: dict[str, Ware[Any]] = {}
    for count, ware in enumerate(wares):
        known.setdefault(name_key(ware.name), ware)
        if count % _WARES_PER_STEP == 0:
            yield
    reader = _Reader(system, known)
    try:
        for number, cells in _rows(pasted, reader):
            reader.read(number, cells)
            if len(reader.items) + len(reader.problems) > MAX_LINES:
                raise ProblemError(f"A list holds at most {MAX_LINES} things. Give it in parts.")
            yield
    except ProblemError as problem:
        return LootList([], 0, [str(problem)], [])
    return LootList(reader.items, reader.amount, reader.problems[:20], reader.remarks[:20])


def _rows(pasted: str, reader: "_Reader") -> Iterator[text.Row]:
    """Commas part cells only under headings, since "Rope, silk" is one thing."""
    lines = [line for line in pasted.splitlines() if line.strip()]
    if len(lines) > 3 * MAX_LINES or any(len(line) > 10 * _MAX_LINE for line in lines):
        raise ProblemError(f"A list holds at most {MAX_LINES} things. Give it in parts.")
    if markdown.is_markdown(pasted):
        return markdown.rows(pasted)
    for mark in ",;" if lines and "\t" not in pasted else "":
        if reader.are_headings(lines[0].split(mark)):
            return text.rows(pasted, mark)
    if len(lines) == 1 and "\t" not in pasted:
        parts = re.split(r";" if ";" in pasted else r",(?!\d)(?![^()]{0,99}\))", lines[0])
        if len(parts) > 2 or ";" in pasted:
            return enumerate(([part.strip().removeprefix("and ")] for part in parts), 1)
    return text.rows(pasted, "\t", quotes=False)


class _Reader:
    def __init__(self, system: AnySystem, wares: Mapping[str, Ware[Any]]) -> None:
        self._wares, self._type = wares, system.bind(Loot)
        self._strict = ConcreteTypes(strict=True)(self._type)
        self._columns = tuple(c for c in columns_of(system) if c.role not in ("stock", "hidden"))
        self._prices = [column for column in self._columns if column.of_price]
        paid_in_coins = system.extras.get("award", {}).get("coins")
        self._coins = next((c for c in self._prices if c.coins and paid_in_coins), None)
        self._headings: list[str] = []
        self._roles: dict[int, Column] = {}
        self._category = ""
        self.items: list[Loot[Any]] = []
        self.amount = 0
        self.problems: list[str] = []
        self.remarks: list[str] = []

    def are_headings(self, cells: list[str]) -> bool:
        found = claims(self._columns, cells)
        others = [c for c in found if c.role != "name"] or _COUNTS & set(map(squeezed, cells))
        return len(cells) > 1 and bool(others) and not any(c.strip()[:1].isdigit() for c in cells)

    def read(self, number: int, raw: list[str]) -> None:
        cells = [one_line(cleaned(cell[:_MAX_LINE])) for cell in raw[:50]]
        filled = [cell for cell in cells if cell]
        try:
            if not filled or squeezed(filled[0]) in ("total", "totals"):
                return
            if cells == self._headings or (not self.items and self.are_headings(cells)):
                self._take_headings(cells)
            elif len(filled) == 1 and re.fullmatch(r"\*\*.*\*\*|#+ .*|.*:", filled[0]):
                self._category = filled[0].strip("*#: ")
            elif not self._is_money(" ".join(filled)):
                self._add(self._from_table(cells) if self._headings else self._from_line(filled))
        except ProblemError as problem:
            self.problems.append(f"Line {number}, {quoted(filled[0])}: {problem}")

    def _take_headings(self, cells: list[str]) -> None:
        self._headings = cells
        self._roles = {places[0]: c for c, places in claims(self._columns, cells).items()}
        if not any(column.role == "name" for column in self._roles.values()):
            free = (n for n, cell in enumerate(cells) if squeezed(cell) not in _COUNTS)
            name = next(column for column in self._columns if column.role == "name")
            self._roles[next((n for n in free if n not in self._roles), 0)] = name

    def _remark(self, remark: str) -> None:
        if remark not in self.remarks:
            self.remarks.append(remark)

    def _is_money(self, line: str) -> bool:
        line = _BULLET.sub("", line)
        if re.fullmatch(r"[$€£¥] ?[\d.,]+|[\d.,]+ ?[$€£¥]", line):
            self._remark(f"{quoted(line)} was left out. Give money as an award.")
            return True
        if self._coins and line[:1].isdigit() and re.search(r"[^\W\d]", line):
            with suppress(ProblemError):
                self.amount += int(value_of(self._coins, line))  # type: ignore[call-overload]
                return True
        return False

    def _price_in(self, words: str) -> Fields | None:
        """Only one that says what it is, as "DC 13" and "2 gp" do."""
        if self._prices and re.search(r"\d", words) and re.search(r"[^\d\s.,]", words):
            with suppress(ProblemError):
                if (value := value_of(self._prices[0], words)) is not None:
                    return {self._prices[0].key: value}
        return None

    def _from_line(self, cells: list[str]) -> Fields:
        line: Fields = {}
        words: list[str] = []
        for cell in cells:
            if len(cells) > 1 and cell.isdecimal() and "quantity" not in line:
                line["quantity"] = int(cell[:12])
            elif words and "price" not in line and (price := self._price_in(cell)):
                line["price"] = price
            else:
                words.append(cell)
        name, *rest = words or [""]
        return self._named(_BULLET.sub("", name)) | line | {"note": ", ".join(rest)}

    def _named(self, name: str) -> Fields:
        """The name, with any count and price that are written beside it."""
        line: Fields = {}
        if name_key(name) in self._wares:
            return {"name": name}
        for mark in _BEFORE_A_PRICE.finditer(name, 1, 200):
            if price := self._price_in(name[mark.end() :].rstrip(")").removesuffix(" each")):
                name, line["price"] = name[: mark.start()], price
                break
        if match := next(filter(None, (form.fullmatch(name) for form in _COUNTED)), None):
            name, line["quantity"] = match["name"], int(match["count"].replace(",", ""))
        return line | {"name": name.strip()}

    def _from_table(self, cells: list[str]) -> Fields:
        line: Fields = {"details": []}
        price: Fields = {}
        count: Fields = {}
        for place, (heading, cell) in enumerate(zip(self._headings, cells, strict=False)):
            column = self._roles.get(place)
            if not cell or (is_nothing(cell) and not (column and column.role == "name")):
                continue
            number = re.fullmatch(rf"[x×]? ?{_NUMBER}", cell)
            if (heading == "#" or squeezed(heading) in _COUNTS) and (number or not column):
                if not number:
                    raise ProblemError(f"{quoted(cell)} is not a count. Write a whole number.")
                count = {"quantity": int(number["count"].replace(",", ""))}
            elif column and column.of_price:
                price |= self._price_part(column, heading, cell)
            elif column and column.role == "name":
                line |= self._named(cell)
            elif column and column.role != "weight":
                line[column.key] = cell
            elif column and (weight := weight_of(cell, heading)):
                line["weight"] = msgspec.to_builtins(weight)
            elif column or is_statistic(heading):
                line["details"].append({"label": heading, "value": cell})
            else:
                self._remark(f"{quoted(heading)} was left out. To show it, call it “note”.")
        return line | count | ({"price": price} if price else {})

    @staticmethod
    def _price_part(column: Column, heading: str, cell: str) -> Fields:
        try:
            value = value_of(column, cell, column.coin_in(heading) if column.coins else "")
        except ProblemError as problem:
            raise ProblemError(f"{column.title} {quoted(cell)} {problem}") from None
        return {} if value is None else {column.key: value}

    def _add(self, line: Fields) -> None:
        if not (key := name_key(line.get("name", ""))):
            raise ProblemError("It has no name.")
        if not line.get("quantity", 1):
            self._remark(f"{quoted(line['name'])} was left out, since there are none.")
            return
        singulars = (key.removesuffix("s"), key.removesuffix("es")) * ("quantity" in line)
        if ware := next(filter(None, map(self._wares.get, (key, *singulars))), None):
            line |= {"name": ware.name, "ware": ware.id}
        if "price" in line:
            usual = {c.key: c.usual for c in self._prices if c.usual is not None}
            line["price"] = usual | line["price"]
        line.setdefault("category", self._category)
        try:
            msgspec.convert(line, self._strict)
        except msgspec.ValidationError as error:
            raise ProblemError(located(error)[1]) from None
        self.items.append(msgspec.convert(line, self._type))
