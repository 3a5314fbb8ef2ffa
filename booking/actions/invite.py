"""Keeping last year's tables for the families who had them, until the owner's date.

Staff only name the families. A worker then holds each one's tables under the usual lock, so that
guests and the desk take turns with it, and other restaurants' long work does between batches.
"""

import datetime as dt
from collections.abc import Collection

from django.db import transaction
from django.db.models import Min, QuerySet
from django.utils.timezone import now

from booking.actions.expire import expire
from booking.actions.offer_tables import offer_free_tables
from booking.actions.place import drafted, place
from booking.actors import Actor, Channel
from booking.guests.families import phones_of
from booking.guests.meals import Meal, meals_of
from booking.messages.invitations import announce, reminder_time
from booking.models import Family, Invitation, Reservation, Status, Visit
from booking.ordering.inputs import invalid
from booking.ordering.orders import Contact
from booking.ordering.pricing import require_selling
from booking.planning.repeats import BOOKED_THAT_DAY, INVITER, days_booked, priced_again, uninvited
from booking.stock.locking import lock_stock
from festivals.catalog import Catalog, catalog_of
from festivals.refusals import Code, Refusal
from festivals.text import Text, date_text
from tenants.jobs.kinds import Lane, job
from tenants.jobs.queue import enqueue, enqueue_once

BATCH = 100
_END_OF_DAY = dt.time(23, 59)


@transaction.atomic
def invite(
    catalog: Catalog,
    *,
    visit_ids: Collection[int],
    deadline: dt.date,
    whatsapp_agreed: bool,
    actor: Actor,
) -> int:
    """Count those that are new, as nobody is invited twice. One that no longer fits says why."""
    require_selling(catalog, actor)
    until = _end_of(catalog, deadline)
    chosen = [meal for meal in uninvited(catalog) if meal.visit_id in visit_ids]
    if not whatsapp_agreed and (unreached := sum(not meal.email for meal in chosen)):
        raise invalid(
            "whatsapp",
            "Ticked families with no email: {n}. They can be invited only by WhatsApp, which needs "
            "the owner's word that they agreed to it.",
            "所选家庭中有{n}个没有电邮，只能用 WhatsApp 邀请，须由店主确认他们已同意。",
            n=unreached,
        )
    ids, theirs = [meal.visit_id for meal in chosen], catalog.festival.invitations
    theirs.filter(repeats__in=ids, problem__isnull=False).delete()
    shared = {"until": until, "by": actor.name, "whatsapp_agreed": whatsapp_agreed}
    first_those_who_asked = sorted(chosen, key=lambda meal: not meal.keep_table)
    Invitation.objects.bulk_create(
        (
            Invitation(festival_id=catalog.festival.pk, repeats_id=meal.visit_id, **shared)
            for meal in first_those_who_asked
        ),
        batch_size=1000,
        ignore_conflicts=True,
    )
    if chosen:
        enqueue(hold_tables, festival_id=catalog.festival.pk)
    return len(chosen)


def _end_of(catalog: Catalog, deadline: dt.date) -> dt.datetime:
    zone, last = catalog.outlet.zone, max(catalog.days, default=dt.date.min)
    if not now().astimezone(zone).date() < deadline <= last:
        raise invalid(
            "deadline",
            "Choose a day from tomorrow to the festival's last, {last}.",
            "请选择明天至节庆最后一天（{last}）之间的日期。",
            last=date_text(last),
        )
    return dt.datetime.combine(deadline, _END_OF_DAY, zone)


def waiting_their_turn(festival_id: int) -> QuerySet[Invitation]:
    unheld = Invitation.objects.filter(festival=festival_id, reservation=None, problem__isnull=True)
    return unheld.exclude(repeats__family=None).order_by("id")


@job("invitations.hold", Lane.LONG, seconds=300)
def hold_tables(*, festival_id: int) -> None:
    """Every table is held before any family is told, since the rush does not wait for mail."""
    batch = dict(waiting_their_turn(festival_id).values_list("repeats", "pk")[:BATCH])
    for meal in meals_of(Visit.objects.filter(pk__in=batch)):
        try:
            _hold(festival_id, batch[meal.visit_id], meal)
        except Refusal as refusal:
            unheld = waiting_their_turn(festival_id).filter(pk=batch[meal.visit_id])
            unheld.update(problem=refusal.message)
    if waiting_their_turn(festival_id).exists():
        enqueue_once(hold_tables, festival_id=festival_id)
    else:
        enqueue_once(announce, festival_id=festival_id)
    _plan_lapsing(festival_id)


@transaction.atomic
def _hold(festival_id: int, invitation_id: int, meal: Meal) -> None:
    catalog = catalog_of(festival_id)
    slots = priced_again(catalog, meal).slot_ids
    # Which offer is the best one left is known only under the lock, and it may bring a gift.
    gifts = [rule.gift_id for rule in catalog.offer_rules if rule.gift_id]
    catalog = lock_stock(festival_id, slots=slots, add_ons=gifts, offers=catalog.offers)
    unheld = Invitation.objects.filter(pk=invitation_id, reservation=None, problem__isnull=True)
    family = Family.objects.filter(pk=meal.family_id).first()
    if not (family and (invitation := unheld.select_for_update().first())):
        return
    offer_free_tables(catalog, slots)  # the waitlist was there first
    priced = priced_again(catalog, meal)
    if priced.slot_ids != slots or invitation.until <= now():
        raise Refusal(Code.STALE_REVIEW, Text("Invite them again.", "请重新邀请。"))
    if priced.starts_at.date() in days_booked(catalog, phones_of(family)).get(family.pk, ()):
        raise Refusal(Code.INVALID_INPUT, BOOKED_THAT_DAY)
    contact = Contact(meal.name, meal.phone, meal.email, invitation.whatsapp_agreed)
    reservation = drafted(catalog, priced, contact, INVITER)
    reservation.lapses = True
    reservation.hold_until = min(invitation.until, priced.terms.cutoff(priced.starts_at))
    place(reservation, priced, actor=Actor(Channel.INVITE, name=invitation.by))
    invitation.reservation, invitation.remind_at = reservation, reminder_time(reservation)
    invitation.save()


def _unanswered(festival_id: int) -> QuerySet[Reservation]:
    held = Reservation.objects.filter(festival=festival_id, status=Status.HELD, lapses=True)
    return held.filter(channel=Channel.INVITE)


def _plan_lapsing(festival_id: int) -> None:
    if first := _unanswered(festival_id).aggregate(first=Min("hold_until"))["first"]:
        enqueue_once(lapse, due=first, festival_id=festival_id)


@job("invitations.lapse", Lane.LONG, seconds=300)
def lapse(*, festival_id: int) -> None:
    """Thousands end at one instant, so they do not each have a job among the payments'."""
    over = _unanswered(festival_id).filter(hold_until__lte=now())
    for pk in over.values_list("pk", flat=True)[:BATCH]:
        expire(reservation_id=pk)
    _plan_lapsing(festival_id)
