"""Writing a workbook's formatting into its cells, where it changes what they mean.

calamine gives values alone, so a 20 shown as $20 would pass for a DC, and 15² for 152.
"""

import re
from typing import NamedTuple
from xml.parsers import expat
from xml.sax.saxutils import escape, quoteattr

from vttbridge.spreadsheets.marks import RAISED, money_sign

_BUILT_IN_MONEY = dict.fromkeys(("5", "6", "7", "8", "42", "44"), "$")
"""Number formats that an xlsx file uses by id alone (ECMA-376, 18.8.30)."""

_ANY_CURRENCY = "¤"
_ABOVE_THE_LINE = re.compile(r"super|[1-9]")


def _sign_of_format(code: str) -> str:
    """What a number format adds to a positive number: a currency sign, a plus or nothing."""
    # [$-409] names only a language, and _€ is a space as wide as the sign.
    positive = re.sub(r'\[\$-[^\]]*\]|_.|["\\]', "", code[:255]).partition(";")[0]
    if currency := re.search(r"\[\$([^\]]*)", positive):
        return money_sign(currency[1]) or _ANY_CURRENCY
    return _sign_of_text(positive)


def _sign_of_text(shown: str) -> str:
    return money_sign(shown) or "+" * shown.startswith("+")


class _Element(NamedTuple):
    tag: str
    attributes: dict[str, str]
    start: int
    text: list[str]


class Formats:
    """Give it the parts of one xlsx or ods workbook, those with styles first."""

    def __init__(self) -> None:
        self._format_signs = dict(_BUILT_IN_MONEY)
        self._style_signs: list[str] | None = None
        self._raised_styles: set[str] = set()
        self._style = ""
        self._raised = False

    def written_in(self, part: bytes) -> bytes:
        self._part, self._copied, self._written = part, 0, bytearray()
        self._open: _Element | None = None
        self._text: list[str] | None = None
        self._parser = expat.ParserCreate()
        self._parser.buffer_text = True
        self._parser.StartElementHandler, self._parser.EndElementHandler = self._start, self._end
        self._parser.CharacterDataHandler = self._characters
        self._parser.Parse(part, True)
        return bytes(self._written) + part[self._copied :]

    def _characters(self, text: str) -> None:
        if self._text is not None:
            self._text.append(text)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        name = tag.rpartition(":")[2]
        if self._open:
            if name in ("v", "p"):  # not the formula beside them
                self._text = self._open.text
        elif self._may_change(name, attributes):
            self._open = _Element(tag, attributes, self._parser.CurrentByteIndex, [])
            self._text = self._open.text if name in ("t", "span") else None
        else:
            self._note_style(name, attributes)

    def _note_style(self, name: str, attributes: dict[str, str]) -> None:
        match name:
            case "numFmt" if self._style_signs is None:
                sign = _sign_of_format(attributes.get("formatCode", ""))
                self._format_signs[attributes.get("numFmtId", "")] = sign
            case "cellXfs":
                self._style_signs = []
            case "xf" if self._style_signs is not None:
                self._style_signs.append(self._format_signs.get(attributes.get("numFmtId", ""), ""))
            case "vertAlign":
                self._raised = attributes.get("val") == "superscript"
            case "style":
                self._style = attributes.get("style:name", "")
            case "text-properties":
                if _ABOVE_THE_LINE.match(attributes.get("style:text-position", "")):
                    self._raised_styles.add(self._style)

    def _may_change(self, name: str, attributes: dict[str, str]) -> bool:
        match name:
            case "c":
                return attributes.get("t", "n") == "n" and bool(self._style_sign(attributes))
            case "table-cell":
                return "office:value" in attributes
            case "span":
                return attributes.get("text:style-name") in self._raised_styles
        return name == "t" and self._raised

    def _style_sign(self, cell: dict[str, str]) -> str:
        style = int(cell.get("s") or 0)
        return "".join((self._style_signs or [])[style : style + 1])

    def _end(self, tag: str) -> None:
        name = tag.rpartition(":")[2]
        if name in ("r", "font"):
            self._raised = False
        elif name in ("v", "p"):
            self._text = None
        elif name == "annotation" and self._open:  # a comment, which comes before the cell's text
            self._open.text.clear()
        if not self._open or tag != self._open.tag:
            return
        element, self._open, self._text = self._open, None, None
        text = "".join(element.text)
        if name in ("t", "span"):
            self._replace(element, element.attributes, escape(text.translate(RAISED)))
        elif name == "c":
            self._xlsx_number(element, text)
        else:
            self._ods_number(element, text)

    def _xlsx_number(self, cell: _Element, value: str) -> None:
        if typed := _signed(self._style_sign(cell.attributes), value):
            self._replace(cell, {**cell.attributes, "t": "str"}, f"<v>{typed}</v>")

    def _ods_number(self, cell: _Element, shown: str) -> None:
        is_money = cell.attributes.get("office:value-type") == "currency"
        sign = _sign_of_text(shown) or _ANY_CURRENCY * is_money
        if typed := _signed(sign, cell.attributes["office:value"]):
            kept = {key: text for key, text in cell.attributes.items() if "value" not in key}
            kept["office:value-type"] = "string"
            self._replace(cell, kept, f"<text:p>{typed}</text:p>")

    def _replace(self, element: _Element, attributes: dict[str, str], content: str) -> None:
        """Swap the element that has just ended for one with the same tag."""
        end, closing = self._parser.CurrentByteIndex, f"</{element.tag}".encode()
        listed = "".join(f" {key}={quoteattr(text)}" for key, text in attributes.items())
        self._written += self._part[self._copied : element.start]
        self._written += f"<{element.tag}{listed}>{content}".encode()
        if not self._part.startswith(closing, end):  # it was written as <tag/>
            self._written += closing + b">"
        self._copied = end


def _signed(sign: str, value: str) -> str:
    """The number as someone would type it with that sign, or "" if the sign adds nothing."""
    if not (sign and value.strip()):
        return ""
    if sign == "+":
        return f"{float(value):+.15g}"
    return f"{sign}{' ' * sign.isalpha()}{float(value):.15g}"
