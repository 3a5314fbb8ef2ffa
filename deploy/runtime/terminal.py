"""What commands say while they work."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from rich.console import Console

terminal = Console(markup=False, highlight=False, soft_wrap=True, emoji=False)


@contextmanager
def stage(doing: str) -> Iterator[None]:
    """Name a piece of work as it starts, and say how long it took if that was long."""
    terminal.print(f"{doing}…")
    started = monotonic()
    yield
    if (seconds := monotonic() - started) >= 2:
        terminal.print(f"  done in {seconds:.0f} s", style="dim")
