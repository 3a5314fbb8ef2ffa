"""What strangers can make without end is deleted: with age, or when there is too much of it."""

import datetime as dt
from collections import Counter

from django.utils.timezone import now

from booking.models import Attempt, Review, VerificationCode
from tenants.jobs.kinds import Lane, job
from tenants.jobs.queue import enqueue
from tenants.versions import per_version

_KEPT = dt.timedelta(days=1)
MOST_REVIEWS, MOST_REVIEWS_AT_AN_ADDRESS = 4000, 1000
TRIM_EVERY = 100


def plan_tidying() -> None:
    _plan_once(now().replace(minute=0, second=0, microsecond=0))


@per_version
def _plan_once(hour: dt.datetime) -> bool:
    # Cached, so a process plans this once an hour and an idle restaurant never does.
    enqueue(tidy, due=hour + _KEPT + dt.timedelta(hours=2))
    return True


@job("reviews.tidy", Lane.LONG, seconds=900)
def tidy() -> None:
    """Old reviews may hold a guest's details, so they go within two days."""
    Review.objects.filter(expires_at__lt=now() - _KEPT).delete()
    VerificationCode.objects.filter(sent_at__lt=now() - _KEPT).delete()
    Attempt.objects.filter(at__lt=now() - _KEPT).delete()


def make_room_for(review: Review) -> None:
    """Nobody is refused a review. The oldest go, of whichever addresses have the most."""
    if review.pk % TRIM_EVERY:
        return
    seen: Counter[str] = Counter()
    ranked = []
    for pk, ip_hash in Review.objects.order_by("-pk").values_list("pk", "ip_hash"):
        seen[ip_hash] += 1
        ranked.append((seen[ip_hash], -pk))
    surplus = [
        -newness
        for place, (rank, newness) in enumerate(sorted(ranked))
        if rank > MOST_REVIEWS_AT_AN_ADDRESS or place >= MOST_REVIEWS
    ]
    Review.objects.filter(pk__in=surplus).delete()
