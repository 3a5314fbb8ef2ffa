"""How often a thing may happen for one address, phone or mailbox. Counted in PostgreSQL."""

import datetime as dt
from dataclasses import dataclass

from django.utils.timezone import now

from booking.guests.tidying import plan_tidying
from booking.models import Attempt
from booking.stock.limits import fingerprint
from tenants.prepared import rows

_COUNTS = """
    SELECT key, count(*) FROM booking_attempt WHERE key = ANY(%s::text[]) AND at > %s GROUP BY key
"""


@dataclass(frozen=True)
class Ration:
    name: str
    window: dt.timedelta  # a day at most, after which attempts are tidied away
    most: dict[str, int]  # for each way of counting, such as by `phone`

    def used_up(self, **whose: str) -> set[str]:
        """The ways of counting by which these have had their share."""
        keys = self._keys(whose)
        counts = dict(rows(_COUNTS, [list(keys.values()), now() - self.window]))
        return {way for way, key in keys.items() if counts.get(key, 0) >= self.most[way]}

    def count(self, **whose: str) -> None:
        Attempt.objects.bulk_create(Attempt(key=key) for key in self._keys(whose).values())
        plan_tidying()

    def _keys(self, whose: dict[str, str]) -> dict[str, str]:
        return {way: fingerprint(f"{self.name} {way} {value}") for way, value in whose.items()}
