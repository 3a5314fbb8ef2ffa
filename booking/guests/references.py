"""References such as JX-CNY27-7KQ4M, made to be read out over a phone."""

import re
import secrets
import unicodedata

from booking.models import Reservation
from festivals.catalog import Catalog
from tenants.visibility import limited_to

# No two of these look or sound alike.
_CHARACTERS = "234679CFHKMQRWY"
END_LENGTH = 5


def unused_references(catalog: Catalog, count: int, *, for_book: bool = False) -> list[str]:
    """A book's references are unseen until all of it is saved. So it draws on half of those
    that there are and other bookings on the other half, and neither can wait for the other."""
    start = f"{catalog.profile.reference_prefix}-{catalog.festival.code}-"
    found: set[str] = set()
    while (needed := count - len(found)) > 0:
        tries = [start + _random_end(odd=for_book) for _ in range(needed)]
        taken = Reservation.objects.filter(reference__in=tries)
        with limited_to(None):  # a sister outlet's references start the same way
            found |= set(tries) - set(taken.values_list("reference", flat=True))
    return list(found)


def _random_end(*, odd: bool) -> str:
    base = len(_CHARACTERS)
    number = 2 * secrets.randbelow(base**END_LENGTH // 2) + odd
    return "".join(_CHARACTERS[number // base**n % base] for n in range(END_LENGTH))


def reference_parts(typed: str) -> tuple[str, str]:
    """The start, which a festival's references share, and the random end."""
    bare = re.sub("[^A-Z0-9]", "", unicodedata.normalize("NFKC", typed).upper())
    return bare[:-END_LENGTH], bare[-END_LENGTH:]


def reference_spellings(typed: str) -> list[str]:
    """The references that this may be, whatever its case, spaces and hyphens."""
    start, end = reference_parts(typed)
    return [f"{start[:n]}-{start[n:]}-{end}" for n in range(1, 5)]
