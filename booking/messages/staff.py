"""Telling the restaurant of its online bookings, one by one or each morning."""

import datetime as dt

from django.db import transaction
from django.utils.timezone import now

from booking.actors import Channel
from booking.messages.letter import Letter, send
from booking.models import Reservation, Status
from festivals.models import Profile
from festivals.text import Text
from tenants.jobs.kinds import Lane, job
from tenants.jobs.queue import enqueue, enqueue_once

_DIGEST_AT = dt.time(8)
_MOST_LISTED = 200


def tell_staff_of_booking(reservation: Reservation) -> None:
    catalog = reservation.catalog
    if reservation.channel in (Channel.DESK, Channel.IMPORT):
        return
    if catalog.profile.staff_mail == Profile.StaffMail.EACH:
        enqueue(send_new_bookings, reservation_ids=[reservation.pk])
    elif catalog.profile.staff_mail == Profile.StaffMail.DIGEST:
        reservation.for_digest = True
        reservation.save(update_fields=["for_digest"])
        local = now().astimezone(catalog.outlet.zone)
        morning = dt.datetime.combine(local.date(), _DIGEST_AT, local.tzinfo)
        enqueue_once(gather_digest, due=morning + dt.timedelta(days=morning <= local))


@job("digest.gather", Lane.MESSAGES, seconds=90)
@transaction.atomic
def gather_digest() -> None:
    new = Reservation.objects.filter(for_digest=True).order_by("id")
    if ids := list(
        new.select_for_update(no_key=True, skip_locked=True).values_list("id", flat=True)
    ):
        Reservation.objects.filter(pk__in=ids).update(for_digest=False)
        enqueue(send_new_bookings, reservation_ids=ids)


@job("mail.new_bookings", Lane.MESSAGES, seconds=90)
def send_new_bookings(*, reservation_ids: list[int]) -> None:
    """One that has been cancelled meanwhile is no longer news."""
    new = Reservation.objects.filter(pk__in=reservation_ids)
    new = new.exclude(status__in=(Status.CANCELLED, Status.EXPIRED)).order_by("id")
    if not (listed := list(new[:_MOST_LISTED])):
        return
    count = new.count() if len(listed) == _MOST_LISTED else len(listed)
    catalog = listed[0].catalog
    heading = Text(f"{count} new booking{'s' * (count > 1)}", f"{count}个新预订")
    line = Text("{name}, {what}. {when}. {status}.", "{name}，{what}。{when}。{status}。")
    more = Text("These are the first {n}.", "以下为前{n}个。").fill(n=_MOST_LISTED)
    letter = Letter(
        subject=f"{heading} · {listed[0].reference}" if count == 1 else str(heading),
        heading=heading,
        paragraphs=[more] if count > _MOST_LISTED else [],
        facts=[
            (
                Text(each.reference),
                line.fill(
                    name=each.name, what=_what(each), when=each.when.title, status=each.status_text
                ),
            )
            for each in listed
        ],
        buttons=[(Text("Open Reunion", "打开管理后台"), catalog.restaurant.url("/admin/"))],
    )
    send(catalog, letter, to=catalog.profile.email)


def _what(reservation: Reservation) -> Text:
    if reservation.is_takeaway:
        return Text("takeaway", "外卖")
    return Text("party of {n}", "{n}位").fill(n=reservation.party_size)
