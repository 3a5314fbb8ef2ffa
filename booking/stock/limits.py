"""What stops one person from holding the whole restaurant. Counted in PostgreSQL."""

from django.utils.crypto import salted_hmac
from django.utils.timezone import now

from festivals.catalog import Catalog
from festivals.refusals import Code, Refusal
from festivals.text import Text
from tenants.context import current_restaurant
from tenants.prepared import rows

MOST_UNPAID_TABLES = 5

_TAKEN = """
    SELECT coalesce(sum(table_count) FILTER (WHERE phone = %(phone)s), 0),
           coalesce(sum(table_count) FILTER (WHERE ip_hash = %(ip_hash)s), 0)
    FROM booking_reservation
    WHERE ip_hash <> '' AND id <> %(own)s AND (phone = %(phone)s OR ip_hash = %(ip_hash)s)
      AND (status = 'held' AND (hold_until > %(now)s OR hold_until IS NOT NULL AND NOT lapses)
           OR deposit = 0 AND created_at > %(now)s - interval '1 hour' AND status <> 'cancelled')
"""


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


def require_under_limit(catalog: Catalog, *, phone: str, ip_hash: str, own: int = 0) -> None:
    """`own` is the reservation that is growing, if any."""
    take_turns(ip_hash, phone)
    taken = max(*rows(_TAKEN, {"phone": phone, "ip_hash": ip_hash, "own": own, "now": now()}))
    if taken >= MOST_UNPAID_TABLES:
        message = Text(
            "You have {n} tables with no deposit paid. Pay for those first, or call {phone}.",
            "您已有{n}桌未付订金。请先付款，或致电 {phone}。",
        )
        raise Refusal(Code.RATE_LIMITED, message.fill(n=taken, phone=catalog.phone))
