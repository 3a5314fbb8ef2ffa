"""Reading requests' bodies: within a deadline, in little memory, and in a bounded share of disk."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import IO, Any

from deploy.http.front.threads import Busy

Receive = Callable[[], Awaitable[dict[str, Any]]]

IN_MEMORY_BYTES = 64_000  # any tool call, and any guest's form
ROOM_BYTES = 500_000_000  # for all the bodies that one process has
SILENT_SECONDS = 30.0
SLOWEST_BYTES_A_SECOND = 2_000  # a quarter of what a phone sends on its worst day


class Intake:
    def __init__(self, most_bytes: int) -> None:
        self.most_bytes = most_bytes
        self._sizes: dict[IO[bytes], int] = {}
        self._total = 0

    async def read(self, receive: Receive, body: IO[bytes]) -> int:
        """Fill `body` and give its length. One that is too long is read only until that shows."""
        clock = asyncio.get_running_loop().time
        began, size, more = clock(), 0, True
        self._sizes[body] = 0
        while more and size <= self.most_bytes:
            earned = began + size / SLOWEST_BYTES_A_SECOND
            async with asyncio.timeout_at(min(clock(), earned) + SILENT_SECONDS):
                message = await receive()
            if message["type"] != "http.request":
                raise ConnectionAbortedError
            chunk, more = message.get("body", b""), message.get("more_body", False)
            self._sizes[body] = size = size + len(chunk)
            self._total += len(chunk)
            # When room is short, the large give way, so that they cannot keep a receipt out.
            if self._total > ROOM_BYTES and size > ROOM_BYTES / len(self._sizes):
                raise Busy
            body.write(chunk)
        body.seek(0)
        return size

    def forget(self, body: IO[bytes]) -> None:
        self._total -= self._sizes.pop(body, 0)
