"""What stops one person from holding the whole restaurant. Counted in PostgreSQL."""

import datetime as dt
from typing import NamedTuple

from django.utils.crypto import salted_hmac
from django.utils.timezone import now

from festivals.catalog import Catalog
from festivals.refusals import Code, Refusal
from festivals.text import Text
from tenants.context import current_restaurant
from tenants.prepared import rows

MOST_AT_AN_ADDRESS = 40
ALWAYS_AT_A_SITTING = 12  # or half of the sitting, if that is more
MOST_HELD_LONG, SHORT_HOLD = 10, dt.timedelta(hours=2)
MOST_DROPPED, DROPPED_WITHIN = 200, dt.timedelta(days=1)

# A hold is unpaid whole, and so for an hour is a booking with no deposit. Of any other, only the
# tables that its guest has added and not paid for, until its day is over. Takeaway counts as one.
_UNPAID = """
    SELECT * FROM (
        SELECT id, phone, day_sitting_id,
               coalesce(hold_until > created_at + %(short)s::interval, false),
               CASE WHEN channel NOT IN ('desk', 'import', 'invite') AND (
                        status = 'held' AND hold_until IS NOT NULL
                        OR deposit = 0 AND created_at > %(now)s::timestamptz - interval '1 hour'
                    ) THEN greatest(table_count, 1)
                    WHEN added_tables > 0
                     AND (deposit > 0 OR added_at > %(now)s::timestamptz - interval '1 hour')
                     AND (SELECT date FROM festivals_day day JOIN festivals_daysitting sitting
                          ON day.id = day_id WHERE sitting.id = day_sitting_id
                         ) >= %(now)s::timestamptz::date - 1
                    THEN least(added_tables, greatest(table_count, 1))
               END AS tables
        FROM booking_reservation WHERE ip_hash <> '' AND ip_hash = %(ip_hash)s
        AND (status = 'confirmed' OR status = 'held' AND (NOT lapses OR hold_until > %(now)s))
    ) bookings WHERE tables > 0
"""

_DROPPED = """
    SELECT count(*) FROM booking_reservation booking
    WHERE ip_hash <> '' AND ip_hash = %s AND created_at > %s AND status IN ('cancelled', 'expired')
    AND NOT EXISTS (SELECT FROM booking_ledgerentry WHERE reservation_id = booking.id)
"""


class _Booking(NamedTuple):
    pk: int
    phone: str
    day_sitting_id: int
    held_long: bool
    tables: int


def fingerprint(value: str) -> str:
    """Lets a value be counted or recognised without being stored."""
    salt = f"fingerprint:{current_restaurant().slug}"
    return salted_hmac(salt, value, algorithm="sha256").hexdigest()[:32]


def take_turns(first: str, second: str) -> None:
    """Queue behind other requests that count the same things. Call it before any other lock."""
    rows(
        "SELECT pg_advisory_xact_lock(1, hashtext(%s)), pg_advisory_xact_lock(2, hashtext(%s))",
        [first, second],
    )


class Unpaid:
    """The unpaid tables of one address. Its `own` booking is the one being changed, if any."""

    def __init__(self, ip_hash: str, *, own: int = 0) -> None:
        asked = {"ip_hash": ip_hash, "now": now(), "short": SHORT_HOLD}
        found = [_Booking(*row) for row in rows(_UNPAID, asked)] if ip_hash else []
        self.is_limited = bool(ip_hash)  # staff's bookings have no address
        self.own = sum(each.tables for each in found if each.pk == own)
        self._others = [each for each in found if each.pk != own]

    def require_room(self, catalog: Catalog, tables: int, *, phone: str, sitting_id: int) -> None:
        """Refuse these tables, on top of the others."""
        if not (self.is_limited and tables):
            return
        one_booking, others = catalog.festival.max_online_tables, self._others
        theirs = sum(each.tables for each in others if each.phone == phone)
        if theirs and theirs + tables > one_booking:
            message = Text(
                "You can hold {most} tables unpaid, and have {n} already. "
                "Pay for those first, or call {phone}.",
                "未付订金的留位最多{most}桌，您已有{n}桌。请先付款，或致电 {phone}。",
            )
            if sitting_id in catalog.windows:
                message = Text(
                    "You have too much on hold unpaid. Pay for that first, or call {phone}.",
                    "您有太多未付款的预订。请先付款，或致电 {phone}。",
                )
            values = {"most": one_booking, "n": theirs, "phone": catalog.phone}
            raise Refusal(Code.RATE_LIMITED, message.fill(**values))
        there = sum(each.tables for each in others if each.day_sitting_id == sitting_id)
        most_there = max(tables_at(catalog, sitting_id) // 2, ALWAYS_AT_A_SITTING, one_booking)
        everywhere = sum(each.tables for each in others)
        most = max(MOST_AT_AN_ADDRESS, one_booking)
        if there + tables > most_there or everywhere + tables > most:
            message = Text(
                "Many bookings are on hold from your network, so we cannot hold more online just "
                "now. Please call {phone}.",
                "您所在的网络已有许多未付订金的留位，暂时无法再在网上留位。请致电 {phone}。",
            )
            raise Refusal(Code.RATE_LIMITED, message.fill(phone=catalog.phone))

    def may_hold_long(self, tables: int) -> bool:
        """Whether these tables can have the owner's hours to transfer, or only `SHORT_HOLD`."""
        held = sum(each.tables for each in self._others if each.held_long)
        return not held or held + tables <= MOST_HELD_LONG


def bookings_dropped(ip_hash: str) -> int:
    """Those that an address made lately, and that ended with nothing paid."""
    return int(rows(_DROPPED, [ip_hash, now() - DROPPED_WITHIN])[0][0])


def require_few_dropped(catalog: Catalog, dropped: int) -> None:
    """What is dropped frees its tables but stays on record, so it needs a limit of its own."""
    if dropped >= MOST_DROPPED:
        message = Text(
            "Many bookings from your network were given up today, so we cannot take more online "
            "just now. Please call {phone}.",
            "您所在的网络今天已放弃许多预订，暂时无法再在网上预订。请致电 {phone}。",
        )
        raise Refusal(Code.RATE_LIMITED, message.fill(phone=catalog.phone))


def tables_at(catalog: Catalog, sitting_id: int) -> int:
    """Or, at a window, orders."""
    when = catalog.times[sitting_id]
    return when.sitting.most_orders or sum(slot.tables for slot in catalog.slots_of(when).values())
