"""What `stormplan status` says of one server, and its free disk, measured at each scrape."""

import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from stormplan.errors import StormplanError
from stormplan.folder import private_folder
from stormplan.model.deployment import SERVING, ServiceReport


class Gauges(Collector):
    def __init__(self, root: Path, reports: Callable[[], list[ServiceReport]]) -> None:
        self._root = private_folder(root / "run")
        self._reports = reports

    def collect(self) -> Iterator[GaugeMetricFamily]:
        try:
            reports = self._reports()
        except StormplanError as error:
            reports = [ServiceReport(str(error))]
        serving = all(report.state == SERVING for report in reports)
        yield GaugeMetricFamily("stormplan_serving", "Whether the status is serving", serving)
        counts = GaugeMetricFamily("stormplan_figure", "The status's figures", labels=["name"])
        for report in reports:
            for name, count in report.counts.items():
                counts.add_metric([name], count)
        yield counts
        disk = shutil.disk_usage(self._root)
        yield GaugeMetricFamily("stormplan_disk_free_bytes", "On the data's disk", disk.free)
        yield GaugeMetricFamily("stormplan_disk_size_bytes", "Of the data's disk", disk.total)
