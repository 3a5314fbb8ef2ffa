"""The few threads that run Django, and who may have how many of them."""

import asyncio
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

THREADS = 4  # each keeps a database connection
LONGEST_QUEUE = 512


class Busy(Exception):
    """So many wait already that one more would not be answered in time."""


class Threads:
    """No host gets them all, so whatever holds up one restaurant leaves a thread for the rest."""

    def __init__(self, on_start: Callable[[], object] | None = None) -> None:
        self._pool = ThreadPoolExecutor(THREADS, initializer=on_start)
        self._shares: dict[str, asyncio.Semaphore] = {}
        self._present: Counter[str] = Counter()

    async def run[T](self, host: str, work: Callable[[], T]) -> T:
        if self._present[host] >= LONGEST_QUEUE:
            raise Busy
        if host not in self._shares:
            self._shares[host] = asyncio.Semaphore(THREADS - 1)
        self._present[host] += 1
        try:
            async with self._shares[host]:
                return await asyncio.wrap_future(self._pool.submit(work))
        finally:
            self._present[host] -= 1
            if not self._present[host]:  # anyone can make up a host
                del self._present[host], self._shares[host]
