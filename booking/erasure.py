"""Erasing guests. What was sold and paid stays, under its reference, with nobody's name on it."""

import datetime as dt
from collections.abc import Collection
from functools import partial
from typing import NamedTuple

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils.timezone import now

from booking.actors import SYSTEM, Actor
from booking.desk.printings import forget_requests
from booking.guests import erased
from booking.guests.forgetting import forget_families, forget_families_before, forget_visits
from booking.guests.references import reference_spellings
from booking.messages.channels import Guest
from booking.models import (
    Checkout,
    Event,
    Extra,
    Family,
    Message,
    Refund,
    Reply,
    Reservation,
    Review,
    Statement,
    Stop,
    Task,
    TransferReceipt,
    Visit,
    WaitlistEntry,
)
from booking.models.reservation import new_token
from booking.payments.receipts import forget_papers
from booking.spreadsheets.models import ImportedRow, Upload
from booking.stock.locking import lock_rows
from festivals.refusals import Refusal
from festivals.typed import read_phone
from tenants.context import current_restaurant
from tenants.jobs.kinds import Lane

ERASED = "Erased 已删除"
BATCH = 500
_NO_VERDICT = ("", "needs_response", "under_review")


class Records(NamedTuple):
    reservations: QuerySet[Reservation]
    waitlist: QuerySet[WaitlistEntry]
    families: QuerySet[Family]


def reservations() -> QuerySet[Reservation]:
    """Those not yet erased. One is `needed` while its party may come, or its money is open."""
    theirs = Q(reservation=OuterRef("pk"))
    coming = Reservation.objects.standing().filter(day_sitting__day__date__gte=_yesterday())
    needed = Q(
        Exists(coming.filter(pk=OuterRef("pk")))
        | Exists(Refund.objects.filter(theirs, state=Refund.State.OWED))
        | Exists(TransferReceipt.objects.filter(theirs, state=TransferReceipt.State.WAITING))
        | Exists(Checkout.objects.filter(theirs, is_open=True))
        | Exists(Task.objects.filter(theirs, kind=Task.Kind.DISPUTE, note__in=_NO_VERDICT))
    )
    return Reservation.objects.exclude(_is_erased()).annotate(needed=needed)


def _is_erased() -> Q:
    return Q(Exists(Event.objects.filter(reservation=OuterRef("pk"), what="erased")), name=ERASED)


def _yesterday() -> dt.date:
    """A day later than this is not over, in one time zone or another."""
    return (now() - dt.timedelta(days=1)).date()


def records_of(typed: str) -> Records:
    """What is kept under a phone, an email or a reference, or under the contacts of any of that."""
    asked = _under(emails=[typed.strip()]) if "@" in typed else _under(phones=[_as_stored(typed)])
    named = Q(reference__in=reference_spellings(typed))
    found: list[Guest | Family | Visit] = [
        *_with_doubles(asked),
        *Visit.objects.filter(asked),
        *Reservation.objects.filter(asked | named),
        *WaitlistEntry.objects.filter(asked),
    ]
    theirs = _under(phones={each.phone for each in found}, emails={each.email for each in found})
    return Records(
        reservations().filter(theirs | named).order_by("-pk"),
        WaitlistEntry.objects.filter(theirs),
        _with_doubles(theirs).filter(merged_into=None),
    )


def _with_doubles(whose: Q) -> QuerySet[Family]:
    ids = Family.objects.filter(whose).values_list(Coalesce("merged_into", "id"), flat=True)
    return Family.objects.filter(Q(pk__in=ids) | Q(merged_into__in=ids))


def _under(*, phones: Collection[str] = (), emails: Collection[str] = ()) -> Q:
    theirs = Q(phone__in=list(filter(None, phones)))
    for email in filter(None, emails):
        theirs |= Q(email__iexact=email)
    return theirs


def _as_stored(phone: str) -> str:
    try:
        return read_phone(phone, current_restaurant().country)
    except Refusal:
        return ""


@transaction.atomic
def erase(
    *,
    reservation_ids: Collection[int],
    entry_ids: Collection[int],
    family_ids: Collection[int] = (),
    actor: Actor,
) -> int:
    """Erase those that are not still needed, and count them. The guest's links stop working."""
    entries = WaitlistEntry.objects.filter(Q(pk__in=entry_ids) | Q(reservation__in=reservation_ids))
    lock_rows("festivals_slot", entries.values_list("slot", flat=True))  # no offer is under way
    lock_rows("booking_reservation", reservation_ids)
    gone = list(reservations().filter(pk__in=reservation_ids, needed=False))  # type: ignore[misc]
    left = list(WaitlistEntry.objects.filter(Q(pk__in=entry_ids) | Q(reservation__in=gone)))
    families = list(Family.objects.filter(pk__in=family_ids))
    marks = [mark for rows in (gone, left, families) for mark in map(erased.mark_of, rows)]
    _wipe(gone, left, families, actor)
    transaction.on_commit(partial(erased.write_down, marks))
    return len(gone) + len(families) + len({each.pk for each in left} & set(entry_ids))


@transaction.atomic
def erase_again() -> int:
    """After a restore, erase whoever it brought back, though it may show them as yet to come."""
    marks = erased.written_down()
    gone = [each for each in reservations().iterator() if erased.mark_of(each) in marks]
    left = [each for each in WaitlistEntry.objects.iterator() if erased.mark_of(each) in marks]
    families = [each for each in Family.objects.iterator() if erased.mark_of(each) in marks]
    _wipe(gone, left, families, SYSTEM)
    return len(gone) + len(left) + len(families)


def write_down_earlier_erasures() -> None:
    """Those from before the list was kept, and any whose process died before adding them."""
    marks = set(map(erased.mark_of, Reservation.objects.filter(_is_erased()).only("created_at")))
    erased.write_down(marks - erased.written_down() if marks else ())


def _wipe(
    gone: list[Reservation], left: list[WaitlistEntry], families: list[Family], actor: Actor
) -> None:
    ids = [each.pk for each in gone]
    forget_families([each.pk for each in families])
    forget_visits(Visit.objects.filter(reservation__in=ids))
    _forget_reviews(ids, [*gone, *left])
    _forget_mail(ids, [each.pk for each in left])
    _forget_replies(ids, [*gone, *left])
    _forget_what_staff_wrote(ids)
    _forget_books(ids, anyone=bool(gone or families))
    forget_papers(ids)
    forget_requests([each.reference for each in gone])
    _forget_errors([*gone, *left])
    WaitlistEntry.objects.filter(pk__in=[each.pk for each in left]).delete()

    blank = {"phone": "", "email": "", "ip_hash": "", "notes": "", "dietary": []}
    Reservation.objects.filter(pk__in=ids).update(
        name=ERASED, wheelchair=False, deliver_to="", **blank
    )
    for each in gone:
        each.token = new_token()
    Reservation.objects.bulk_update(gone, ["token"])
    Event.objects.bulk_create(Event.of(each, "erased", by=actor) for each in gone)


def erase_before(date: dt.date, *, actor: Actor) -> None:
    """Erase everyone whose sitting was before `date`."""
    old = reservations().filter(day_sitting__day__date__lt=date, needed=False)  # type: ignore[misc]
    while ids := list(old.values_list("pk", flat=True)[:BATCH]):
        erase(reservation_ids=ids, entry_ids=[], actor=actor)
    Reply.objects.filter(reservation=None, at__date__lt=date).delete()
    forget_families_before(date)
    waited = WaitlistEntry.objects.filter(slot__day_sitting__day__date__lt=date)
    erase(reservation_ids=[], entry_ids=list(waited.values_list("pk", flat=True)), actor=actor)


def _forget_reviews(ids: list[int], guests: list[Guest]) -> None:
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
    Message.objects.filter(reservation__in=ids).delete()
    mail = current_restaurant().jobs.filter(
        lane__in=[Lane.MESSAGES, Lane.WHATSAPP, Lane.WHATSAPP_BULK]
    )
    mail.filter(
        Q(arguments__reservation_id__in=ids) | Q(arguments__entry_id__in=entry_ids)
    ).delete()
    mail.filter(arguments__reservation_ids__0__in=ids).exclude(error="").update(error=ERASED)


def _forget_replies(ids: list[int], guests: list[Guest]) -> None:
    """A STOP is kept, or it could not be obeyed."""
    phones = {each.phone for each in guests} - {""}
    Reply.objects.filter(Q(reservation__in=ids) | Q(reservation=None, phone__in=phones)).delete()
    Stop.objects.filter(phone__in=phones, stopped=False).delete()


def _forget_errors(guests: list[Guest]) -> None:
    """Another service's error may quote what it was sent, in a job of any kind."""
    contacts = {word.casefold() for each in guests for word in (each.phone, each.email) if word}
    jobs = current_restaurant().jobs.exclude(error="")
    errors = jobs.values_list("pk", "error") if contacts else ()
    quoting = [pk for pk, error in errors if any(word in error.casefold() for word in contacts)]
    jobs.filter(pk__in=quoting).update(error=ERASED)


def _forget_books(ids: list[int], *, anyone: bool) -> None:
    """A spreadsheet that was sent for import or matching may name anyone, and cannot be edited."""
    if anyone:
        ImportedRow.objects.filter(reservation__in=ids).delete()
        Statement.objects.all().delete()
        Upload.objects.filter(state__in=[Upload.State.CHECKED, Upload.State.IMPORTED]).delete()


def _forget_what_staff_wrote(ids: list[int]) -> None:
    events = Event.objects.filter(reservation__in=ids)
    tasks = Task.objects.filter(reservation__in=ids)
    events.update(note="")
    events.exclude(override="").update(override=ERASED)
    tasks.exclude(kind=Task.Kind.DISPUTE).update(note="")  # whose note is the bank's verdict
    Refund.objects.filter(reservation__in=ids).exclude(failure="").update(failure=ERASED)
    tasks.filter(kind=Task.Kind.TELL_GUEST, done_at=None).update(done_at=now())
    Extra.objects.filter(reservation__in=ids, add_on=None).update(name=ERASED, name_zh="")
