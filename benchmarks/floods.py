"""What measuring a flood needs, besides the generator."""

import base64
import io
import threading
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from benchmarks.servers import Program

SAMPLE_SECONDS = 0.02
NESTED_TAGS = 4_000_000


@contextmanager
def growth(server: Program) -> Iterator[list[int]]:
    """Samples of the memory of a server, with that of any process that it starts."""
    samples, over = [server.resident_bytes()], threading.Event()

    def sample() -> None:
        while not over.wait(SAMPLE_SECONDS):
            samples.append(server.resident_bytes())

    sampler = threading.Thread(target=sample)
    sampler.start()
    try:
        yield samples
    finally:
        over.set()
        sampler.join()


@cache
def nested_workbook() -> str:
    """About 30 kB, in base64."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/workbook.xml", b"<a>" * NESTED_TAGS + b"</a>" * NESTED_TAGS)
    return base64.b64encode(file.getvalue()).decode()
