"""Erasing guests. What was sold and paid stays, under its reference, with nobody's name on it."""

import datetime as dt
from collections.abc import Collection
from typing import NamedTuple

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.timezone import now

from booking.actors import Actor
from booking.desk.printings import forget_requests
from booking.guests.references import reference_spellings
from booking.models import Event, Extra, Refund, Reservation, Review, Task, WaitlistEntry
from booking.models.reservation import new_token
from booking.payments.receipts import forget_papers
from booking.spreadsheets.models import ImportedRow
from booking.stock.locking import lock_rows
from festivals.refusals import Refusal
from festivals.typed import read_phone
from tenants.context import current_restaurant
from tenants.jobs.kinds import Lane

ERASED = "Erased 已删除"
BATCH = 500


class Records(NamedTuple):
    reservations: QuerySet[Reservation]
    waitlist: QuerySet[WaitlistEntry]


def reservations() -> QuerySet[Reservation]:
    """Those not yet erased. One is `needed` while its party may come, or is owed money."""
    coming = Reservation.objects.standing().filter(day_sitting__day__date__gte=_yesterday())
    owed = Refund.objects.filter(reservation=OuterRef("pk"), state=Refund.State.OWED)
    needed = Exists(coming.filter(pk=OuterRef("pk"))) | Exists(owed)
    erased = Event.objects.filter(reservation=OuterRef("pk"), what="erased")
    return Reservation.objects.exclude(Exists(erased), name=ERASED).annotate(needed=needed)


def _yesterday() -> dt.date:
    """A day later than this is not over, in one time zone or another."""
    return (now() - dt.timedelta(days=1)).date()


def records_of(typed: str) -> Records:
    """What is kept under a phone or an email, or under those of a reference."""
    named = list(Reservation.objects.filter(reference__in=reference_spellings(typed)))
    phones, emails = [each.phone for each in named], [each.email for each in named]
    if "@" in typed:
        emails.append(typed.strip())
    elif not named:
        phones.append(_as_stored(typed))
    theirs = Q(phone__in=list(filter(None, phones)))
    for email in filter(None, emails):
        theirs |= Q(email__iexact=email)
    return Records(
        reservations().filter(theirs | Q(pk__in=[each.pk for each in named])).order_by("-pk"),
        WaitlistEntry.objects.filter(theirs),
    )


def _as_stored(phone: str) -> str:
    try:
        return read_phone(phone, current_restaurant().country)
    except Refusal:
        return ""


@transaction.atomic
def erase(*, reservation_ids: Collection[int], entry_ids: Collection[int], actor: Actor) -> int:
    """Erase those that are not still needed, and count them. The guest's links stop working."""
    entries = WaitlistEntry.objects.filter(Q(pk__in=entry_ids) | Q(reservation__in=reservation_ids))
    lock_rows("festivals_slot", entries.values_list("slot", flat=True))  # no offer is under way
    lock_rows("booking_reservation", reservation_ids)
    gone = list(reservations().filter(pk__in=reservation_ids, needed=False))  # type: ignore[misc]
    ids = [each.pk for each in gone]
    left = list(WaitlistEntry.objects.filter(Q(pk__in=entry_ids) | Q(reservation__in=ids)))
    _forget_reviews(ids, [*gone, *left])
    _forget_mail(ids, [each.pk for each in left])
    _forget_what_staff_wrote(ids)
    forget_papers(ids)
    forget_requests([each.reference for each in gone])
    ImportedRow.objects.filter(reservation__in=ids).delete()
    WaitlistEntry.objects.filter(pk__in=[each.pk for each in left]).delete()

    blank = {"phone": "", "email": "", "ip_hash": "", "notes": "", "dietary": []}
    Reservation.objects.filter(pk__in=ids).update(name=ERASED, wheelchair=False, **blank)
    for each in gone:
        each.token = new_token()
    Reservation.objects.bulk_update(gone, ["token"])
    Event.objects.bulk_create(Event.of(each, "erased", by=actor) for each in gone)
    return len(gone) + len({each.pk for each in left} & set(entry_ids))


def erase_before(date: dt.date, *, actor: Actor) -> None:
    """Erase everyone whose sitting was before `date`."""
    old = reservations().filter(day_sitting__day__date__lt=date, needed=False)  # type: ignore[misc]
    while ids := list(old.values_list("pk", flat=True)[:BATCH]):
        erase(reservation_ids=ids, entry_ids=[], actor=actor)
    waited = WaitlistEntry.objects.filter(slot__day_sitting__day__date__lt=date)
    erase(reservation_ids=[], entry_ids=list(waited.values_list("pk", flat=True)), actor=actor)


def _forget_reviews(ids: list[int], guests: list[Reservation | WaitlistEntry]) -> None:
    phones = {each.phone for each in guests} - {""}
    emails = {each.email.casefold() for each in guests} - {""}
    opened = [
        pk
        for pk, typed in Review.objects.exclude(prefill={}).values_list("pk", "prefill")
        if _as_stored(typed.get("phone", "")) in phones
        or typed.get("email", "").casefold() in emails
    ]
    Review.objects.filter(Q(reservation__in=ids) | Q(pk__in=opened)).delete()


def _forget_mail(ids: list[int], entry_ids: list[int]) -> None:
    """A mail's job may hold a note to the guest, and its error their address."""
    mail = current_restaurant().jobs.filter(lane=Lane.MESSAGES)
    mail.filter(
        Q(arguments__reservation_id__in=ids) | Q(arguments__entry_id__in=entry_ids)
    ).delete()
    mail.filter(arguments__reservation_ids__0__in=ids).exclude(error="").update(error=ERASED)


def _forget_what_staff_wrote(ids: list[int]) -> None:
    events = Event.objects.filter(reservation__in=ids)
    tasks = Task.objects.filter(reservation__in=ids)
    events.update(note="")
    events.exclude(override="").update(override=ERASED)
    tasks.update(note="")
    tasks.filter(kind=Task.Kind.TELL_GUEST, done_at=None).update(done_at=now())
    Extra.objects.filter(reservation__in=ids, add_on=None).update(name=ERASED, name_zh="")
