"""Running the chosen works, interleaved, and printing the outcome."""

import json
import resource
import signal
import sys
import tempfile
from argparse import Namespace
from pathlib import Path

from benchmarks import report
from benchmarks.bench import Bench
from benchmarks.install import RESULTS, note
from benchmarks.profiling import profile
from benchmarks.servers import RunFailedError
from benchmarks.works import IDLE, WORKS, Comparison, against_checkout, compared_together


def _allow_open_files(wanted: int) -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    most = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, most), hard))


def _compare(bench: Bench, comparisons: list[Comparison], options: Namespace) -> None:
    about = {"machine": report.machine(), "rounds": options.rounds, "seconds": options.seconds}
    groups = compared_together(comparisons)
    rounds: report.Rounds = {trial: [] for group in groups for trial in group}
    for number in range(options.rounds):
        for group in groups:
            note(f"Round {number + 1} of {options.rounds}. {'; '.join(map(str, group))}")
            for trial, figures in bench.measure(group[::-1] if number % 2 else group).items():
                rounds[trial].append(figures)
    results = about | report.results(comparisons, rounds)
    print(report.markdown(results))
    options.json.write_text(json.dumps(results, indent=2) + "\n")
    note(f"Every round's figures are in {options.json}")


def run(options: Namespace) -> None:
    # Leaving by an exception stops the servers.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("Stopped."))
    _allow_open_files(2 * IDLE.count)
    RESULTS.mkdir(exist_ok=True)
    comparisons = [row for work in options.works for row in WORKS[work]]
    if options.against:
        comparisons = against_checkout(comparisons, options.against)
    # Not the system's temporary folder, which is often in memory, where fsync costs nothing.
    with tempfile.TemporaryDirectory(dir=RESULTS) as scratch:
        bench = Bench(Path(scratch), options.seconds, options.warm_up)
        try:
            if options.profile:
                for trial in dict.fromkeys(row.ours for row in comparisons):
                    print(profile(bench, trial))
            else:
                _compare(bench, comparisons, options)
        except RunFailedError as error:
            sys.exit(str(error))
