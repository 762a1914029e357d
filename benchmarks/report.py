"""The results, as data and as Markdown."""

import os
import platform
import subprocess
from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import median
from typing import Any

import psutil

from benchmarks.bench import Figures
from benchmarks.works import Comparison, Trial

Rounds = dict[Trial, list[Figures]]

MEASURES = {
    "cpu_us": "µs of CPU each",
    "cpu_with_redis_us": "µs of CPU each, Redis included",
    "delivery_cpu_us": "µs of CPU per delivery",
    "p50_ms": "ms, median",
    "p99_ms": "ms, p99",
    "memory_kib": "KiB each",
    "stored_bytes": "bytes stored each",
    "growth_mb": "MB of growth",
    "per_second": "commands/s",
}
DETAILS = {
    "per_second": "Each second",
    "cpu_us": "CPU each, µs",
    "redis_share": "Redis's share of CPU",
    "p50_ms": "p50, ms",
    "p99_ms": "p99, ms",
    "max_ms": "Longest, ms",
    "event_bytes": "Event, bytes",
    "stored_bytes": "Stored, bytes",
    "server_busy": "Server, cores",
    "generator_busy": "Generator, cores",
}
LEGEND = (
    "Figures are medians of the rounds. A ratio is taken within each round, and its range is in "
    "brackets. CPU is the user and system time of the server's processes, without Redis unless "
    "it says so."
)


def machine() -> str:
    node, redis = (
        subprocess.check_output([name, "--version"], text=True).partition(" sha=")[0].strip()
        for name in ("node", "redis-server")
    )
    return (
        f"{platform.system()} on {platform.machine()}, {os.cpu_count()} cores, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB, load average {os.getloadavg()[0]:.1f} "
        f"at the start. Python {platform.python_version()}, Node {node}, {redis}."
    )


def _values(rounds: Rounds, trial: Trial, figure: str) -> list[float]:
    return [figures[figure] for figures in rounds[trial] if figure in figures]


def _ratios(rounds: Rounds, row: Comparison, figure: str) -> list[float]:
    """With nothing to compare it with, our own figure."""
    ours = _values(rounds, row.ours, figure)
    if row.theirs is None:
        return ours
    return [a / b for a, b in zip(ours, _values(rounds, row.theirs, figure), strict=True)]


def _compared(rounds: Rounds, row: Comparison) -> dict[str, Any]:
    ratios = _ratios(rounds, row, row.figure)
    limit = median(_ratios(rounds, row, row.limit)) if isinstance(row.limit, str) else row.limit
    return {
        "work": row.label,
        "measure": MEASURES[row.figure],
        "ours": median(_values(rounds, row.ours, row.figure)),
        "theirs": median(_values(rounds, row.theirs, row.figure)) if row.theirs else None,
        "result": median(ratios),
        "range": [min(ratios), max(ratios)],
        "limit": limit,
        "met": None if limit is None else median(ratios) <= limit,
    }


def results(comparisons: list[Comparison], rounds: Rounds) -> dict[str, Any]:
    return {
        "comparisons": [_compared(rounds, row) for row in comparisons],
        "trials": [{"trial": str(trial), "rounds": seen} for trial, seen in rounds.items()],
    }


def _number(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f}"


def table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (heading, ["---"] * len(heading), *rows))


def _comparison_cells(row: dict[str, Any]) -> list[str]:
    unit = "" if row["theirs"] is None else "x"
    low, high = map(_number, row["range"])
    return [
        row["work"],
        row["measure"],
        _number(row["ours"]),
        _number(row["theirs"]),
        f"{_number(row['result'])}{unit} ({low} to {high})",
        "" if row["limit"] is None else f"at most {_number(row['limit'])}{unit}",
        {None: "", True: "yes", False: "**no**"}[row["met"]],
    ]


def _trial_cells(trial: dict[str, Any]) -> list[str]:
    rounds = trial["rounds"]
    medians = (median(r[name] for r in rounds) if name in rounds[0] else None for name in DETAILS)
    return [trial["trial"], *map(_number, medians)]


def _mixes(trials: list[dict[str, Any]]) -> Iterable[str]:
    for trial in trials:
        mix: Counter[str] = Counter()
        for figures in trial["rounds"]:
            mix.update(figures.get("mix", {}))
        if len(mix) > 1 or (mix and "growth_mb" in trial["rounds"][0]):
            shares = (
                f"{count:,} {name} ({count / mix.total():.0%})" for name, count in mix.most_common()
            )
            yield f"{trial['trial']}: {', '.join(shares)}."


def markdown(report: dict[str, Any]) -> str:
    heading = ["Work", "Measure", "vttbridge", "Against", "Result", "Target", "Met"]
    parts = [
        f"{report['machine']} Rounds: {report['rounds']}, of {report['seconds']} s a trial.",
        LEGEND,
        table(heading, map(_comparison_cells, report["comparisons"])),
        table(["Trial", *DETAILS.values()], map(_trial_cells, report["trials"])),
        *_mixes(report["trials"]),
    ]
    return "\n\n".join(parts) + "\n"
