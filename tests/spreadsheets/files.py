"""Making shop files, and reading them."""

import io
import zipfile

import msgspec
import openpyxl
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P

from vttbridge.spreadsheets import Choices, read_shop
from vttbridge.systems import SYSTEMS


def read(data, system="stardrive", **choices):
    data = data.encode() if isinstance(data, str) else data
    return read_shop(data, "shop", SYSTEMS[system], Choices(**choices))


def wares(data, system="stardrive", **choices):
    shop = read(data, system, **choices)
    assert shop.problems == []
    return msgspec.json.decode(msgspec.json.encode(shop.listings))


def priced(data, system="stardrive", **choices):
    """Only the wares' names and prices."""
    return [{"name": w["name"], "price": w["price"]} for w in wares(data, system, **choices)]


def problem(data, system="stardrive"):
    shop = read(data, system)
    assert shop.listings == []
    [only] = shop.problems
    return only


def xlsx(cells=None, formats=None, **sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for place, value in (cells or {}).items():
            sheet[place] = value
        for place, code in (formats or {}).items():
            sheet[place].number_format = code
    book.save(file)
    return file.getvalue()


def nested_workbook():
    """30 kB that take a parser over 500 MB."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/workbook.xml", b"<a>" * 4_000_000 + b"</a>" * 4_000_000)
    return file.getvalue()


def ods(rows, *, last_repeats=1, styles=()):
    book, table, file = OpenDocumentSpreadsheet(), Table(name="Shop"), io.BytesIO()
    for values in rows:
        row = TableRow(numberrowsrepeated=last_repeats if values is rows[-1] else 1)
        for value in values:
            if not isinstance(value, str | int | float):
                row.addElement(value)
                continue
            typed = {"valuetype": "float", "value": value}
            cell = TableCell(**({"valuetype": "string"} if isinstance(value, str) else typed))
            cell.addElement(P(text=str(value)))
            row.addElement(cell)
        row.addElement(TableCell(numbercolumnsrepeated=16_000))
        table.addElement(row)
    for style in styles:
        book.automaticstyles.addElement(style)
    book.spreadsheet.addElement(table)
    book.write(file)
    return file.getvalue()
