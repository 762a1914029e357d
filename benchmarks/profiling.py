"""Where vttbridge spends its time under a load, as py-spy samples it."""

import re
import signal
import subprocess
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.bench import Bench, usage
from benchmarks.install import RESULTS, VENV
from benchmarks.report import table
from benchmarks.servers import RunFailedError, Running
from benchmarks.works import Trial

TOP = 30


@contextmanager
def _sampling(stacks: Path, target: Running) -> Iterator[None]:
    command = [str(VENV / "bin" / "py-spy"), "record", "--pid", str(target.server.pid)]
    command += ["--subprocesses", "--rate=250", "--format=raw", "-o", str(stacks)]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as spy:
        try:
            yield
        finally:
            spy.send_signal(signal.SIGINT)
            output = spy.communicate()[0]
    if not stacks.exists():
        raise RunFailedError(f"py-spy recorded nothing:\n{output}")


def _costs(stacks: Path) -> str:
    """A function's own time includes the C code and system calls that it runs."""
    own: Counter[str] = Counter()
    with_callees: Counter[str] = Counter()
    for line in stacks.read_text().splitlines():
        stack, _, samples = line.rpartition(" ")
        # Everything above the event loop is on every stack, and says nothing.
        below_loop = re.sub(r"^.*;Runner\.run \(asyncio[^;]*", "the event loop", stack)
        functions = re.sub(r":\d+\)", ")", below_loop).split(";")
        own[functions[-1]] += int(samples)
        with_callees.update(dict.fromkeys(functions, int(samples)))
    total = own.total()
    tables = (
        table(
            [heading, "Own time", "With callees"],
            ([f"`{n}`", f"{own[n] / total:.1%}", f"{with_callees[n] / total:.1%}"] for n in names),
        )
        for heading, names in (
            ("By own time", [name for name, _ in own.most_common(TOP)]),
            ("With callees", [name for name, _ in with_callees.most_common(TOP)]),
        )
    )
    return "\n\n".join([f"{total:,} samples. The stacks, by line, are in {stacks}.", *tables])


def profile(bench: Bench, trial: Trial) -> str:
    stacks = RESULTS / (re.sub(r"\W+", "-", str(trial).lower()) + ".stacks")
    stacks.unlink(missing_ok=True)
    with bench.ready(trial) as (target, take_turn), _sampling(stacks, target):
        for _ in range(bench.turns_of(trial.load)):
            take_turn(usage)
    return f"## {trial}\n\n{_costs(stacks)}\n"
