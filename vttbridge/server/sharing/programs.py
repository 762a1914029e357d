"""Running another program, and keeping the end of what it prints."""

import asyncio
import sys
from asyncio.subprocess import PIPE, STDOUT, Process
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from vttbridge.server.sharing import guard

_KEPT_BYTES = 64 * 1024
_QUOTED_CHARACTERS = 300


class Program:
    def __init__(self, process: Process, kept_bytes: int) -> None:
        self._output = b""
        self.exit = asyncio.create_task(self._read(process, kept_bytes))
        """Gives the exit status, once all the output has been read."""

    async def _read(self, process: Process, kept_bytes: int) -> int:
        assert process.stdout
        while piece := await process.stdout.read(_KEPT_BYTES):
            self._output = (self._output + piece)[-kept_bytes:]
        return await process.wait()

    @property
    def output(self) -> str:
        return self._output.decode(errors="replace")

    @property
    def last_words(self) -> str:
        """A sentence to add to a message, if it printed anything."""
        last = self.output.strip().rpartition("\n")[2].strip()[:_QUOTED_CHARACTERS]
        return f" Its last message was: {last}" if last else ""

    async def runs_for(self, seconds: float) -> bool:
        await asyncio.wait([self.exit], timeout=seconds)
        return not self.exit.done()


@asynccontextmanager
async def running(
    *command: str | Path, env: dict[str, str] | None = None, kept_bytes: int = _KEPT_BYTES
) -> AsyncIterator[Program]:
    """The program has ended by the time that the block has."""
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-I", guard.__file__, *command,
        stdin=PIPE, stdout=PIPE, stderr=STDOUT, env=env,
    )  # fmt: skip
    program = Program(process, kept_bytes)
    try:
        yield program
    finally:
        assert process.stdin
        process.stdin.close()
        await program.runs_for(guard.GRACE_SECONDS + 1)
