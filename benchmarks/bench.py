"""One trial: a new server, the generator's load on it, and what that cost."""

import json
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.floods import growth, nested_workbook
from benchmarks.install import HERE, note
from benchmarks.servers import RunFailedError, Running, running
from benchmarks.works import Load, Trial

Figures = dict[str, Any]
Meter = Callable[[Running, Figures], AbstractContextManager[None]]
"""Surrounds the measured part of a load, and records what it saw."""

SET_UP_SECONDS = 120
SEEDING_SECONDS = 600


@contextmanager
def usage(target: Running, figures: Figures) -> Iterator[None]:
    def read() -> dict[str, float]:
        return {
            "server_seconds": target.server.cpu_seconds(),
            "redis_seconds": target.redis.cpu_seconds() if target.redis else 0,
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


class Bench:
    def __init__(self, scratch: Path, seconds: float, warm_up: float) -> None:
        self._scratch, self._seconds, self._warm_up = scratch, seconds, warm_up
        self._seeds: dict[tuple[Path | None, int, int], tuple[Path, Figures]] = {}

    def measure(self, trial: Trial) -> Figures:
        seen = self.run(trial, usage_and_growth if trial.load.flood else usage)
        server, redis = seen["server_seconds"], seen["redis_seconds"]
        operations = seen["operations"]
        seen["cpu_us"] = 1e6 * server / operations
        seen["cpu_with_redis_us"] = 1e6 * (server + redis) / operations
        seen["redis_share"] = redis / (server + redis) if redis else 0
        seen["server_busy"] = server / seen["seconds"]
        seen["per_second"] = operations / seen["seconds"]
        if trial.load.spectators:
            seen["delivery_cpu_us"] = 1e6 * server / seen["deliveries"]
        if trial.load.kind == "idle":
            seen["memory_kib"] = seen["resident_bytes"] / 1024 / operations
        return seen

    def run(self, trial: Trial, meter: Meter) -> Figures:
        with tempfile.TemporaryDirectory(dir=self._scratch) as folder:
            tokens = None
            if trial.load.events or trial.load.flood:
                data, tokens = self._seeded(trial)
                shutil.copytree(data, folder, dirs_exist_ok=True)
            with running(trial.server, Path(folder)) as target:
                return self._generate(trial.load, target, meter, tokens)

    def _seeded(self, trial: Trial) -> tuple[Path, Figures]:
        """The data and tokens of a table with a long log. It is played once, without fsync."""
        key = (trial.server.checkout, trial.load.events, trial.load.wares)
        if key not in self._seeds:
            flood = trial.load.flood
            note("Making tables to flood" if flood else f"Playing {trial.load.events:,} events")
            folder = Path(tempfile.mkdtemp(dir=self._scratch))
            load = replace(trial.load, kind="seed_floods" if flood else "seed", play="shopping")
            server = replace(trial.server, flags=(), limited=False)
            with running(server, folder, durable=False) as target:
                self._seeds[key] = folder, self._generate(load, target, usage, None)
        return self._seeds[key]

    def _generate(
        self, load: Load, target: Running, meter: Meter, tokens: Figures | None
    ) -> Figures:
        # A server that cannot keep up with a paced load needs time to work off its backlog.
        limit = SET_UP_SECONDS + 5 * (self._warm_up + self._seconds)
        plan = {
            "server": target.address,
            "load": asdict(load),
            "seeded": tokens,
            "seconds": self._seconds,
            "warmUp": self._warm_up,
            "timeLimit": SEEDING_SECONDS if load.kind.startswith("seed") else limit,
            "workbook": nested_workbook() if load.flood == "workbooks" else None,
        }
        command = ["node", str(HERE / "generator" / "main.mjs"), json.dumps(plan)]
        figures: Figures = {}
        with (
            subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
            ) as generator,
            ExitStack() as measuring,
        ):
            go_on = partial(print, file=generator.stdin, flush=True)
            for line in generator.stdout or ():
                if line == "start\n":
                    measuring.enter_context(meter(target, figures))
                    go_on()
                elif line == "stop\n":
                    measuring.close()
                    go_on()
                else:
                    figures.update(json.loads(line))
        if generator.returncode:
            log = target.server.log.read_text()[-3000:]
            raise RunFailedError(f"{load.name} failed, as shown above. The server's log:\n{log}")
        return figures
