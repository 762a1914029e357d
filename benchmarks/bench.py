"""Trials: for each, a new server, the generator's load on it, and what that cost."""

import json
import shutil
import subprocess
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.floods import growth, nested_workbook
from benchmarks.install import HERE, note
from benchmarks.servers import RunFailedError, Running, running
from benchmarks.works import Load, Trial

Figures = dict[str, Any]
Meter = Callable[[Running, Figures], AbstractContextManager[None]]
"""Surrounds a measured turn, and records what it saw."""
TakeTurn = Callable[[Meter], Figures]

SET_UP_SECONDS = 600
_ADDED = (
    "operations",
    "deliveries",
    "seconds",
    "server_seconds",
    "redis_seconds",
    "redis_bytes",
    "generator_seconds",
)


@contextmanager
def usage(target: Running, figures: Figures) -> Iterator[None]:
    def read() -> dict[str, float]:
        return {
            "server_seconds": target.server.cpu_seconds(),
            "redis_seconds": target.redis.cpu_seconds() if target.redis else 0,
            "redis_bytes": target.redis_bytes(),
            "resident_bytes": target.server.resident_bytes(),
        }

    before = read()
    yield
    figures.update({name: after - before[name] for name, after in read().items()})


@contextmanager
def usage_and_growth(target: Running, figures: Figures) -> Iterator[None]:
    with usage(target, figures), growth(target.server) as samples:
        yield
    figures["growth_mb"] = (max(samples) - samples[0]) / 1e6


def _summed(load: Load, turns: list[Figures]) -> Figures:
    """A percentile is the median of the turns', so that one stall of the machine cannot set it."""
    seen = {name: median(t[name] for t in turns) for name in turns[0] if name != "mix"}
    seen |= {name: sum(turn[name] for turn in turns) for name in _ADDED if name in seen}
    if "mix" in turns[0]:
        seen["mix"] = sum((Counter(turn["mix"]) for turn in turns), Counter[str]())
        seen["max_ms"] = max(turn["max_ms"] for turn in turns)
    server, redis, operations = seen["server_seconds"], seen["redis_seconds"], seen["operations"]
    seen["cpu_us"] = 1e6 * server / operations
    seen["cpu_with_redis_us"] = 1e6 * (server + redis) / operations
    seen["redis_share"] = redis / (server + redis) if redis else 0
    seen["stored_bytes"] = seen["redis_bytes"] / operations
    seen["server_busy"] = server / seen["seconds"]
    seen["generator_busy"] = seen["generator_seconds"] / seen["seconds"]
    seen["per_second"] = operations / seen["seconds"]
    if load.spectators:
        seen["delivery_cpu_us"] = 1e6 * server / seen["deliveries"]
    if load.kind == "idle":
        seen["memory_kib"] = seen["resident_bytes"] / 1024 / operations
    return seen


class Bench:
    def __init__(self, scratch: Path, seconds: int, warm_up: int) -> None:
        self._scratch, self._seconds, self._warm_up = scratch, seconds, warm_up
        self._seeds: dict[tuple[Path | None, int, int], tuple[Path, Figures]] = {}

    def measure(self, trials: Sequence[Trial]) -> dict[Trial, Figures]:
        """The trials take turns of a second, so that a noisy minute slows them all alike."""
        seen: dict[Trial, list[Figures]] = {trial: [] for trial in trials}
        with ExitStack() as stack:
            takers = [(trial, stack.enter_context(self.ready(trial))[1]) for trial in trials]
            for _ in range(self.turns_of(trials[0].load)):
                for trial, take_turn in takers:
                    seen[trial].append(take_turn(usage_and_growth if trial.load.flood else usage))
                takers.reverse()
        return {trial: _summed(trial.load, turns) for trial, turns in seen.items()}

    def turns_of(self, load: Load) -> int:
        return self._seconds if load.kind in ("commands", "joins", "cold_loads") else 1

    @contextmanager
    def ready(self, trial: Trial) -> Iterator[tuple[Running, TakeTurn]]:
        """A new server that has been set up and warmed."""
        with tempfile.TemporaryDirectory(dir=self._scratch) as folder:
            tokens = None
            if trial.load.events or trial.load.flood:
                data, tokens = self._seeded(trial)
                shutil.copytree(data, folder, dirs_exist_ok=True)
            with (
                running(trial.server, Path(folder)) as target,
                self._generating(trial.load, target, tokens) as take_turn,
            ):
                yield target, take_turn

    def _seeded(self, trial: Trial) -> tuple[Path, Figures]:
        """The data and tokens of a table with a long log. It is played once, without fsync."""
        key = (trial.server.checkout, trial.load.events, trial.load.wares)
        if key not in self._seeds:
            flood = trial.load.flood
            note("Making tables to flood" if flood else f"Playing {trial.load.events:,} events")
            folder = Path(tempfile.mkdtemp(dir=self._scratch))
            load = replace(trial.load, kind="seed_floods" if flood else "seed", play="shopping")
            server = replace(trial.server, flags=(), limited=False)
            with (
                running(server, folder, durable=False) as target,
                self._generating(load, target, None) as take_turn,
            ):
                self._seeds[key] = folder, take_turn(usage)["tokens"]
        return self._seeds[key]

    @contextmanager
    def _generating(
        self, load: Load, target: Running, tokens: Figures | None
    ) -> Iterator[TakeTurn]:
        turns = self.turns_of(load)
        plan = {
            "server": target.address,
            "load": asdict(load),
            "seeded": tokens,
            "turns": turns,
            "seconds": self._seconds / turns,
            "warmUp": self._warm_up,
            # Most of it passes while other trials are set up and take their turns.
            "timeLimit": SET_UP_SECONDS + 50 * self._seconds,
            "workbook": nested_workbook() if load.flood == "workbooks" else None,
        }
        command = ["node", str(HERE / "generator" / "main.mjs"), json.dumps(plan)]
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        ) as generator:

            def wait() -> str:
                """For its next line. It prints none when it ends."""
                line = generator.stdout.readline() if generator.stdout else ""
                if not line and generator.wait():
                    log = target.server.log.read_text()[-1000:]
                    raise RunFailedError(f"{load.name} failed, as shown above. Its log:\n{log}")
                return line

            def take_turn(meter: Meter) -> Figures:
                figures: Figures = {}
                with meter(target, figures):
                    print(file=generator.stdin, flush=True)
                    wait()
                print(file=generator.stdin, flush=True)
                figures.update(json.loads(wait()))
                wait()
                return figures

            wait()
            yield take_turn
