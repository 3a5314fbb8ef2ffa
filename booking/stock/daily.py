"""What is capped by the day: a window's orders, and the portions of an add-on or takeaway item."""

import datetime as dt
from collections import Counter
from collections.abc import Iterable

from django.utils.timezone import now

from booking.models import Claim
from festivals.catalog import Catalog
from festivals.models import DaySitting
from tenants.prepared import rows

_USED = """
    SELECT date, window_id, add_on_id, sum(quantity) FROM booking_claim
    WHERE date = ANY(%s::date[]) AND (until IS NULL OR until > %s) GROUP BY 1, 2, 3
"""


class DailyUse:
    """What is sold or held on some days, counted in one query. A lapsed hold never counts."""

    def __init__(self, catalog: Catalog, dates: Iterable[dt.date]) -> None:
        self.catalog = catalog
        found = rows(_USED, [wanted, now()]) if (wanted := list(dates)) else []
        self._used = Counter({(date, window, thing): n for date, window, thing, n in found})

    def orders(self, window: DaySitting) -> int:
        return self._used[window.day.date, window.pk, None]

    def orders_left(self, window: DaySitting) -> int:
        return (window.sitting.most_orders or 0) - self.orders(window)

    def portions(self, add_on_id: int, date: dt.date) -> int:
        return self._used[date, None, add_on_id]

    def portions_left(self, add_on_id: int, date: dt.date) -> int | None:
        """None if it has no daily cap."""
        cap = self.catalog.daily_caps.get(add_on_id)
        return None if cap is None else cap - self.portions(add_on_id, date)

    def is_over(self, claim: Claim) -> bool:
        """Whether more is used than there is of what this claim is on."""
        if claim.window_id:
            return self.orders_left(self.catalog.windows[claim.window_id]) < 0
        left = claim.add_on_id and claim.date and self.portions_left(claim.add_on_id, claim.date)
        return (left or 0) < 0

    def count(self, claims: Iterable[Claim], sign: int) -> None:
        """Reckon with these as taken or, with -1, as given back. Nothing is written."""
        for claim in claims:
            self._used[claim.date, claim.window_id, claim.add_on_id] += sign * claim.quantity
