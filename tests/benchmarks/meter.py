"""What a piece of work costs the processes that serve it."""

import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from itertools import count

import psutil

AT_ONCE = 4


def middle(figures):
    """The mean of the middle half, which jumps less than a median between two common values."""
    quarter = len(figures) // 4
    return statistics.mean(sorted(figures)[quarter : len(figures) - quarter])


@dataclass
class Cost:
    cpu: float  # milliseconds for one piece of work
    waits: list[float]  # seconds that each took
    seconds: float  # from the first's start to the last's end

    def wait(self, percent):
        return 1000 * sorted(self.waits)[len(self.waits) * percent // 100]

    @classmethod
    def middle_of(cls, costs):
        return cls(
            middle([each.cpu for each in costs]),
            [wait for each in costs for wait in each.waits],
            middle([each.seconds for each in costs]),
        )


def _cpu_seconds(process):
    """A process's own clock counts nanoseconds, where its `cpu_times` move in steps of 10 ms."""
    try:
        own = time.clock_gettime(~process.pid << 3 | 2)  # as Linux's clock_getcpuclockid gives it
    except OSError as error:
        raise psutil.NoSuchProcess(process.pid) from error
    return own + sum(process.cpu_times()[2:4])


class Meter:
    """Watches `roots` and their descendants, but for those that `left_out` names."""

    def __init__(self, *roots, left_out=()):
        self.roots, self.left_out = [psutil.Process(pid) for pid in roots], left_out

    def _each(self, read):
        for root in self.roots:
            for process in [root, *root.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    if not any(name in " ".join(process.cmdline()) for name in self.left_out):
                        yield read(process)

    def cpu(self):
        """Seconds so far, with those of children that have ended."""
        return sum(self._each(_cpu_seconds))

    def megabytes(self):
        return sum(self._each(lambda process: process.memory_full_info().pss)) / 1e6

    def cost(self, work, *, times=None, seconds=0.4, at_once=AT_ONCE, then=lambda: None):
        """Call `work(n)` so many `times`, or for so many `seconds`. `then` is charged to it too."""
        numbers, waits = count(), []

        def keep_working(_):
            for n in numbers:
                begun = time.perf_counter()
                if n >= times if times else n >= at_once and begun > started + seconds:
                    return
                work(n)
                waits.append(time.perf_counter() - begun)

        with ThreadPoolExecutor(at_once) as threads:
            before, started = self.cpu(), time.perf_counter()
            list(threads.map(keep_working, range(at_once)))
            took = time.perf_counter() - started
        then()
        return Cost(1000 * (self.cpu() - before) / len(waits), waits, took)
