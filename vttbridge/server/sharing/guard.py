"""Runs a command, and ends it when standard input closes, as that does however the server ends.

A tunnel that outlived a killed server would publish the next one without the host's asking.
This is run as a script, and needs only the standard library.
"""

import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress

GRACE_SECONDS = 2


def _end_with_input(program: subprocess.Popen[bytes]) -> None:
    os.read(0, 1)
    program.terminate()
    with suppress(subprocess.TimeoutExpired):
        program.wait(GRACE_SECONDS)
    program.kill()


def main() -> None:
    # These may reach the server's whole process group, and the program must not be left behind.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: None)
    try:
        program = subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL)
    except OSError as error:
        sys.exit(f"It could not be run: {error.strerror}.")
    threading.Thread(target=_end_with_input, args=(program,), daemon=True).start()
    sys.exit(program.wait())


if __name__ == "__main__":
    main()
