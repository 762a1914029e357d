"""Prometheus metrics. They are counts alone, with no name, id or token."""

import os
from collections.abc import Iterator, Mapping

from prometheus_client import CollectorRegistry, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

_COUNTERS = {
    "commands": "Commands received",
    "command_seconds": "Time from receiving commands to answering them",
    "queries": "Queries received",
    "refusals": "Refusals sent",
    "events": "Events told to this process's clients",
    "failed_hellos": "Hellos with a bad token or code",
    "slow_readers": "Clients dropped for not reading",
    "store_failures": "Requests refused because the store was unavailable",
}
_GAUGES = {
    "connections": "Open WebSockets",
    "tables": "Tables in memory",
    "store_up": "0 from a failure of the store until it takes writes again",
}

# Plain numbers, since prometheus_client's own counters take a lock on the hot path.
counts: dict[str, float] = dict.fromkeys(_COUNTERS, 0)


def count_event() -> None:
    counts["events"] += 1


class _Readings(Collector):
    def __init__(self, gauges: Mapping[str, float]) -> None:
        self._values = {**counts, **gauges}

    def collect(self) -> Iterator[Metric]:
        for family, names in ((CounterMetricFamily, _COUNTERS), (GaugeMetricFamily, _GAUGES)):
            for name, meaning in names.items():
                metric = family(f"vttbridge_{name}", meaning, labels=["worker"])
                metric.add_metric([str(os.getpid())], self._values[name])
                yield metric


def exposition(**gauges: float) -> bytes:
    registry = CollectorRegistry()
    registry.register(_Readings(gauges))
    ProcessCollector(registry=registry)
    return generate_latest(registry)
