"""What is wrong with a file, in words for the person who made it."""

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
