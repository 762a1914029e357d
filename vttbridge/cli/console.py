"""Writing to a terminal or a pipe, whatever its encoding and whatever users have typed."""

import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click
import msgspec

from vttbridge.cli.options import option

QUIET_SECONDS = 1.0
"""A run that is shorter than this shows no progress."""

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_CONTROLS_IN_JSON = re.compile(rb"\x7f|\xc2[\x80-\x9f]|\xe2\x80[\xa8-\xae]|\xe2\x81[\xa6-\xa9]")

json_option = option("--json", "as_json", is_flag=True, help="Print JSON, for scripts.")


def printable(text: str) -> str:
    """One line, with nothing that could move the cursor, recolour or reorder."""
    return _CONTROLS.sub(lambda found: " " if found[0].isspace() else "?", text)


def say(text: str, *, err: bool = False) -> None:
    encoding = (sys.stderr if err else sys.stdout).encoding
    click.echo(printable(text).encode(encoding, "replace").decode(encoding), err=err)


def write_json_lines(lines: bytes) -> None:
    """UTF-8 whatever the console. JSON allows some control characters bare, so escape those."""
    escaped = _CONTROLS_IN_JSON.sub(lambda found: b"\\u%04x" % ord(found[0].decode()), lines)
    click.echo(escaped, nl=False)


def say_json(value: object) -> None:
    write_json_lines(msgspec.json.encode(value) + b"\n")


@contextmanager
def progress(doing: str) -> Iterator[Callable[[int, int], None]]:
    """On standard error: one line that is rewritten on a terminal, and a line a second in a log."""
    terminal, shown = sys.stderr.isatty(), False
    due = time.monotonic() + QUIET_SECONDS

    def report(done: int, total: int) -> None:
        nonlocal due, shown
        if time.monotonic() >= due or (shown and done == total):
            due, shown = time.monotonic() + (0.1 if terminal else 1), True
            line = f"{doing}: {100 * done // max(total, 1):3}%"
            click.echo(f"\r{line}" if terminal else line, err=True, nl=not terminal)

    try:
        yield report
    finally:
        if shown and terminal:
            click.echo(err=True)
