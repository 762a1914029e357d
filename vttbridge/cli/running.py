"""Finding the server that is running with a data directory, so that a launcher can open it."""

import json
import os
from contextlib import suppress
from pathlib import Path

import psutil

_FILE = "running.json"


def record(data_dir: Path, address: str, port: int) -> None:
    """A data directory that cannot be used is for the store to report."""
    with suppress(OSError):
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        (data_dir / _FILE).write_text(json.dumps([os.getpid(), address, port]))


def address_of(data_dir: Path) -> str | None:
    """Only while that process has the port: another program there must get no host link."""
    with suppress(OSError, ValueError, TypeError, psutil.Error):
        pid, address, port = json.loads((data_dir / _FILE).read_text())
        sockets = psutil.Process(pid).net_connections("tcp")
        if any(one.status == psutil.CONN_LISTEN and one.laddr.port == port for one in sockets):
            return str(address)
    return None
