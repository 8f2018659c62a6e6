"""What a server counts, for Prometheus. No label holds anything that a client chose."""

from collections.abc import Iterator
from functools import cache

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector
from prometheus_client.core import GaugeMetricFamily

from kgfusion.query.engine import Engine
from kgfusion.service.capacity import Slots

BUCKET_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30, 300)
"""From a question to a large upload."""


class Metrics:
    def __init__(self, engine: Engine, slots: Slots) -> None:
        self._engine, self._slots = engine, slots
        self.registry = registry = CollectorRegistry()
        ended = Counter("kgfusion_requests", "Requests that ended.", ["method", "status"], registry=registry)
        seconds = Histogram(
            "kgfusion_request_seconds", "Their time.", ["method"], registry=registry, buckets=BUCKET_SECONDS
        )
        self._ended, self._seconds = cache(ended.labels), cache(seconds.labels)
        ProcessCollector(registry=registry)
        registry.register(self)

    def count(self, method: str, status: str, seconds: float) -> None:
        self._ended(method, status).inc()
        self._seconds(method).observe(seconds)

    def collect(self) -> Iterator[GaugeMetricFamily]:
        with self._engine.read() as view:
            version, sources = view.version, view.graph.snapshot.catalog.sources.values()
        for name, meaning, value in (
            ("heavy_jobs_running", "Heavy jobs that have a slot.", self._slots.running),
            ("heavy_jobs_waiting", "Heavy jobs that wait for a slot.", len(self._slots.waiting)),
            ("store_version", "The version that questions are answered from.", version),
            ("store_sources", "Sources in the store.", len(sources)),
            ("store_claims", "Claims in the store.", sum(source.claims for source in sources)),
        ):
            yield GaugeMetricFamily(f"kgfusion_{name}", meaning, value)
