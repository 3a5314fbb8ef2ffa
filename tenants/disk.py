"""Whether a disk has room. The last of it is left for the database."""

import shutil
from pathlib import Path

KEPT_FREE_BYTES = 100_000_000


def has_room(path: Path | str, *, for_bytes: int = 0) -> bool:
    """`path` need not exist yet."""
    place = next(each for each in (Path(path), *Path(path).parents) if each.exists())
    return shutil.disk_usage(place).free >= KEPT_FREE_BYTES + for_bytes
