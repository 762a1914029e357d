"""What is wrong with a file, in words for the person who made it."""

from collections.abc import Iterable

_LISTED = 12

TOO_MUCH = (
    "That file takes too much memory or time to read. Delete other sheets and far-off cells, "
    "or copy the shop's rows and paste them instead."
)


class ProblemError(Exception):
    """The message names the cause and the fix."""


class LeftOutError(ProblemError):
    """A row is no ware, and the rest of the file can do without it."""


def quoted(text: str) -> str:
    """A cell in a message: on one line, and short whatever the cell holds."""
    line = " ".join(text[:200].split())
    return f"“{line}”" if len(line) <= 40 else f"“{line[:39]}…”"


def listed(cells: Iterable[str]) -> str:
    """The first few of them, quoted."""
    every = list(cells)
    more = f" and {len(every) - _LISTED:,} more" if len(every) > _LISTED else ""
    return ", ".join(map(quoted, every[:_LISTED])) + more
