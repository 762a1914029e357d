"""The rows of Markdown tables. A line outside a table is a row of one cell."""

import html
import re
from collections.abc import Iterator

from vttbridge.spreadsheets.marks import RAISED
from vttbridge.spreadsheets.text import Row

_RULE = re.compile(r"(?=.*\|)(?=.*-)[ \t|:-]+")
_LINK = re.compile(r"!?\[([^\]\[]*)\]\([^()]*\)|\[\[(?:[^\]\[|]*\|)?([^\]\[]*)\]\]")
_RAISED = re.compile(r"<sup>([^<]*)</sup>|\[\^(\d)\]:?|\^(\d)\^")
_TAG = re.compile(r"</?(?:b|i|em|strong|br|span|a|small|sub)\b[^<>]*>")
_EMPHASIS = re.compile(r"(?<![\w\\*])(\*{1,3}|_{1,3}|`)(?=[^\s*_])([^*_`]+)(?<![\s\\])\1(?![\w*])")
_MAX_CELL = 2000


def is_markdown(text: str) -> bool:
    """Whether it has the `|---|` line that goes under a table's headings."""
    return "|" in text and any(_RULE.fullmatch(line[:_MAX_CELL]) for line in text.splitlines())


def _plain(cell: str) -> str:
    text = _LINK.sub(lambda link: link[1] or link[2] or "", cell[:_MAX_CELL].strip())
    text = _RAISED.sub(lambda mark: "".join(filter(None, mark.groups())).translate(RAISED), text)
    text = _TAG.sub(lambda tag: " " * tag[0].startswith("<br"), _EMPHASIS.sub(r"\2", text))
    return html.unescape(re.sub(r"\\([!-/:-@\[-`{-~])", r"\1", text))


def rows(text: str) -> Iterator[Row]:
    """A title on a row of its own stays between `**`, if it is bold or a heading."""
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        if _RULE.fullmatch(line[:_MAX_CELL]):
            continue
        inner = line.strip().removeprefix(">").strip().removeprefix("|")
        raw = re.split(r"(?<!\\)\|", re.sub(r"(?<!\\)\|$", "", inner))
        cells = [_plain(cell) for cell in raw]
        is_bold = re.match(r"\s*(\*\*\w|__\w|<b>|<strong>|#+ )", raw[0])
        if is_bold and not "".join(cells[1:]).strip("-–— "):
            cells = [f"**{cells[0].lstrip('# ')}**"]
        if any(cells):
            yield number, cells
