"""Each day, a restaurant erases the guests whose time is up."""

import datetime as dt

from dateutil.relativedelta import relativedelta
from django.contrib.sessions.backends.db import SessionStore
from django.utils.timezone import now

from booking.actors import Actor, Channel
from booking.erasure import erase_before, write_down_earlier_erasures
from cms.privacy.models import Retention
from tenants.jobs.kinds import Lane, job
from tenants.jobs.queue import enqueue_once
from tenants.models import Restaurant
from tenants.onboarding import step

DAY = dt.timedelta(days=1)


@step
def start_retention(restaurant: Restaurant, owner_email: str) -> None:
    Retention.objects.get_or_create(pk=1)
    write_down_earlier_erasures()
    enqueue_once(erase_the_past, due=now() + DAY)


def first_day_kept(months: int) -> dt.date:
    return now().date() - relativedelta(months=months)


@job("privacy.erase_the_past", Lane.LONG, seconds=3600)
def erase_the_past() -> None:
    enqueue_once(erase_the_past, due=now() + DAY)  # first, so that one bad day is not the last
    erase_before(first_day_kept(Retention.objects.get().months), actor=Actor(Channel.SYSTEM))
    SessionStore.clear_expired()
