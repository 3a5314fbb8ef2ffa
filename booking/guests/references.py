"""References such as JX-CNY27-7KQ4M, made to be read out over a phone."""

import re
import secrets
import unicodedata

from festivals.catalog import Catalog
from tenants.prepared import rows

# No two of these look or sound alike.
_CHARACTERS = "234679CFHKMQRWY"
_LENGTH = 5


def unused_references(catalog: Catalog, count: int) -> list[str]:
    start = f"{catalog.profile.reference_prefix}-{catalog.festival.code}-"
    found: set[str] = set()
    while (needed := count - len(found)) > 0:
        tries = [
            start + "".join(secrets.choice(_CHARACTERS) for _ in range(_LENGTH))
            for _ in range(needed)
        ]
        taken = rows("SELECT reference FROM booking_reservation WHERE reference = ANY(%s)", [tries])
        found |= set(tries) - {reference for (reference,) in taken}
    return list(found)


def reference_parts(typed: str) -> tuple[str, str]:
    """The start, which a festival's references share, and the random end."""
    bare = re.sub("[^A-Z0-9]", "", unicodedata.normalize("NFKC", typed).upper())
    return bare[:-_LENGTH], bare[-_LENGTH:]


def reference_spellings(typed: str) -> list[str]:
    """The references that this may be, whatever its case, spaces and hyphens."""
    start, end = reference_parts(typed)
    return [f"{start[:n]}-{start[n:]}-{end}" for n in range(1, 5)]
