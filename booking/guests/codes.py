"""The codes by which a browser without the private link shows that its user is the guest."""

import datetime as dt

from django.db.models import QuerySet
from django.utils.timezone import now

from booking.models import Reservation, VerificationCode
from booking.stock.limits import fingerprint

MINUTES, MOST_TRIES, MOST_AN_HOUR = 10, 5, 3


def digits(code: VerificationCode, reservation: Reservation) -> str:
    """They depend on the private token, so new contact details void a code."""
    return f"{int(fingerprint(f'code {code.seed} {reservation.token}'), 16) % 10**6:06}"


def live_codes(reservation: Reservation) -> QuerySet[VerificationCode]:
    """Any of them will do, since an earlier one may arrive last."""
    since = now() - dt.timedelta(minutes=MINUTES)
    return reservation.codes.filter(sent_at__gt=since, tries__lt=MOST_TRIES)
