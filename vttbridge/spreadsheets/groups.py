"""Rows with only a title: a category, or the start of the names below, as "Torch" of "Small"."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from vttbridge.spreadsheets.cells import is_nothing
from vttbridge.spreadsheets.marks import one_line, without_footnotes
from vttbridge.spreadsheets.problems import listed
from vttbridge.spreadsheets.sheet import Line
from vttbridge.table.import_preview import GroupUse

_KINDS = (
    "fine|diminutive|tiny|small|medium|medium-size|large|huge|gargantuan|colossal|mini|compact|"
    "oversized|short|long|light|heavy|basic|standard|deluxe|advanced|professional|simple|average|"
    "good|poor|common|cheap|amazing|superior|masterwork|economy|luxury|business|casual|formal|"
    "digital|disposable|portable|single|double|wired|wireless|wooden|iron|steel|silver|gold"
)
_VARIANT = re.compile(rf"(?:very )?(?:{_KINDS})(?: quality| size)?(?: \(.*\))?", re.IGNORECASE)
_MEASURE = re.compile(r"\d{1,3}(?!\d)")
_COLLECTIVE = re.compile(
    r"\b(?:equipment|gear|weapons|arms|armou?r|ammunition|accessories|electronics|vehicles|goods|"
    r"supplies|items|tools|services|clothing|general|miscellaneous|other)$",
    re.IGNORECASE,
)
_CAPTION = re.compile(r"(?:#{2,} |table\b[\d\s.–-]*: ?)", re.IGNORECASE)
_MAX_TITLE = 60


class Placed(NamedTuple):
    """A ware's row. A title that may be a ware with no price comes as a row too."""

    line: Line
    category: str = ""
    prefix: str = ""


@dataclass
class _Group:
    line: Line | None = None
    title: str = ""
    bold: bool = False
    rows: list[Line] = field(default_factory=list)
    under_title: bool = False


def title_of(line: Line, name_place: int) -> tuple[str, bool] | None:
    """A group row's title, and whether it is marked as a heading."""
    text = line.first
    others = [cell for cell in line.cells if cell and cell != text]
    bold = text.startswith("**") and text.endswith("**")
    # Dashes may be all that a ware has for a price, but a row of them only fills a title's row.
    is_alone = not others or (len(others) > 2 and set(others) == {"-"})
    if not is_alone or text not in (line.cell(0), line.cell(name_place)) or is_nothing(text):
        return None
    text = without_footnotes(text[2:-2] if bold else text)
    title = one_line(re.sub(r"\([^()]{20,}\)$", "", _CAPTION.sub("", text))).removesuffix(":")
    is_title = re.search(r"[^\W\d]", title) and len(title) <= _MAX_TITLE and title[-1] not in ".!?"
    return (title, bold or bool(_CAPTION.match(text))) if is_title else None


def caption_of(above: Sequence[Line]) -> str:
    """The title just above the headings, if it is marked as one."""
    found = title_of(above[-1], 0) if above else None
    return found[0] if found and found[1] else ""


class Groups:
    """`uses` tells what each title was taken for."""

    def __init__(
        self, lines: Sequence[Line], name_place: int, chosen: Mapping[str, GroupUse]
    ) -> None:
        self._name_place, self._chosen = name_place, chosen
        self.uses: dict[str, GroupUse] = {}
        self._groups = groups = [_Group()]
        for line in lines:
            if title := title_of(line, name_place):
                groups.append(_Group(line, *title, under_title=groups[-1].line is not None))
                groups[-1].under_title &= not groups[-2].rows
            else:
                groups[-1].rows.append(line)
        self._names = Counter(name for g in groups for name in set(map(self._name, g.rows)))
        self._has_bold = any(group.bold and group.rows for group in groups)
        self._has_levels = any(g.under_title and not g.bold and g.rows for g in groups)
        self._has_gaps = 0 < sum(line.after_gap for line in lines[1:]) < len(lines) / 2

    def _name(self, line: Line) -> str:
        return without_footnotes(line.cell(self._name_place))

    def _is_variant(self, line: Line) -> bool:
        name = self._name(line)
        return bool(_VARIANT.fullmatch(name) or _MEASURE.match(name) or self._names[name] > 1)

    def _use(self, group: _Group) -> GroupUse:
        first = group.rows[0]
        if _VARIANT.fullmatch(self._name(first)):
            return "prefix"
        if group.bold or group.title.isupper() or _COLLECTIVE.search(group.title):
            return "category"
        if self._has_bold or self._has_levels or self._is_variant(first):
            return "prefix"
        return "category"

    def _family(self, group: _Group) -> int:
        """How many of the rows below a prefix take it. Books show that only by indenting them."""
        rows = group.rows
        if rows[0].indented:
            ends = (not row.indented for row in rows)
        else:
            by_name = not self._has_gaps or all(map(self._is_variant, rows[:2]))
            least = 1 if self._is_variant(rows[0]) and not self._has_levels else 2
            ends = (
                (n > 0 and row.after_gap and self._has_gaps)
                or (n >= least and by_name and not self._is_variant(row))
                for n, row in enumerate(rows)
            )
        return next((n for n, ended in enumerate(ends) if ended), len(rows))

    def _may_be_ware(self, group: _Group) -> bool:
        """In a list that starts with no title, a name by itself has more likely lost its price."""
        assert group.line
        marked = group.bold or group.line.after_gap or group.title.isupper()
        collective = group.title.endswith("s") or _COLLECTIVE.search(group.title)
        return bool(self._groups[0].rows) and not (marked or collective)

    def report(self) -> Iterator[str]:
        """The guesses, in words."""
        sentences = {
            "category": "These rows were taken for categories: {}.",
            "prefix": "These rows were put before the names below them: {}.",
        }
        for use, sentence in sentences.items():
            titles = [t for t, used in self.uses.items() if used == use and t not in self._chosen]
            if titles:
                yield sentence.format(listed(titles))

    def placed(self, category: str) -> Iterator[Placed]:
        for group in self._groups:
            family = 0
            if group.line:
                guess = self._use(group) if group.rows else "category"
                use = self._chosen.get(group.title, guess)
                doubtful = use == "category" and self._may_be_ware(group)
                if doubtful and group.title not in self._chosen:
                    yield Placed(group.line)
                elif use == "prefix" and group.rows:
                    self.uses[group.title] = use
                    family = self._family(group) if use == guess else len(group.rows)
                else:
                    self.uses[group.title], category = "category", group.title
            for n, row in enumerate(group.rows):
                is_prefixed = n < family or (
                    group.title in self.uses
                    and group.title not in self._chosen
                    and category == group.title
                    and _VARIANT.fullmatch(self._name(row))
                )
                yield Placed(row, category, group.title if is_prefixed else "")
