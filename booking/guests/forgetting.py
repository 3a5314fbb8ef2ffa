"""The part of erasure that concerns families."""

import datetime as dt
from collections.abc import Collection

from django.db.models import Q, QuerySet

from booking.models import Family, Invitation, Visit


def forget_families(ids: Collection[int]) -> None:
    """With their doubles and their rows of earlier books. Their bookings are erased apart."""
    visits = Visit.objects.filter(family__in=ids)
    Invitation.objects.filter(repeats__in=visits, reservation=None).delete()
    visits.filter(reservation=None).delete()
    visits.update(keep_table=None)
    Family.objects.filter(pk__in=ids).delete()


def forget_visits(visits: QuerySet[Visit]) -> None:
    """A family goes with its last meal, unless it is on a list that staff brought in."""
    theirs = set(visits.values_list("family", flat=True))
    Invitation.objects.filter(repeats__in=visits, reservation=None).delete()
    visits.delete()
    Family.objects.filter(pk__in=theirs, visits=None, listed_on=None).delete()


def forget_families_before(date: dt.date) -> None:
    forget_visits(Visit.objects.filter(date__lt=date))
    never_listed = Q(listed_on=None, created_at__date__lt=date)
    unused = Family.objects.filter(visits=None, merged_into=None)
    unused.filter(Q(listed_on__lt=date) | never_listed).delete()
