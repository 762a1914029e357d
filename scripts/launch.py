"""What a double-click on a launcher does: set up, then serve or open the running server."""

import signal
import sqlite3
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager

import serve
import toolchain

_ADVICE = """
Things to try:
  - Check your internet connection. The first start downloads what vttbridge needs.
  - Move this folder to a short path that is not in OneDrive, such as your home folder.
  - Delete the folder named .venv in it. Your tables are not kept there.
  - If Windows says that it blocked a file, install Python from python.org.
Then double-click again."""


@contextmanager
def only_set_up() -> Iterator[None]:
    """Wait for any other window's set-up. SQLite's lock is the same everywhere, and never stale."""
    with closing(sqlite3.connect(toolchain.ROOT / ".setup.lock", timeout=1)) as lock:
        if not _takes(lock):
            toolchain.say("Another window is setting vttbridge up. Waiting for it.")
            while not _takes(lock):
                pass
        yield


def _takes(lock: sqlite3.Connection) -> bool:
    """It waits only a second, so that Ctrl+C is noticed."""
    try:
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        return False
    return True


def main() -> None:
    toolchain.say("Starting vttbridge. The first time takes a few minutes.")
    try:
        with only_set_up():
            command = serve.prepare()
        toolchain.say("Keep this window open while you play. Closing it stops vttbridge.")
        # Ctrl+C reaches the server too, so wait for it to stop.
        signal.signal(signal.SIGINT, lambda *_: None)
        status = subprocess.call([*command, "--open"])
    except (toolchain.SetupError, sqlite3.Error, OSError) as error:
        sys.exit(f"\nCould not set up vttbridge. {error}\n{_ADVICE}")
    except KeyboardInterrupt:
        sys.exit("Set-up was stopped. Double-click again to carry on.")
    if status != 0:
        sys.exit("\nvttbridge has stopped, for the reason above.")


if __name__ == "__main__":
    main()
