"""Moving or cancelling the parties of a sitting together: every one of them, or none."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from django.db import transaction

from booking.actions.cancel import cancel
from booking.actions.change import change, propose_change
from booking.actors import Actor
from booking.models import Reservation, Status
from booking.models.reservation import ReservationQuerySet
from booking.ordering.choices import require_open
from booking.ordering.inputs import invalid
from booking.ordering.orders import Change
from booking.payments.ledger import balance
from booking.stock.locking import lock_sittings, lock_with_stock
from festivals.catalog import Catalog
from festivals.models import DaySitting
from festivals.refusals import Code, Refusal
from festivals.text import Text
from tenants.versions import raise_version


def expected_at(sitting: DaySitting) -> ReservationQuerySet:
    parties = Reservation.objects.standing().filter(day_sitting=sitting)
    return parties.exclude(status=Status.SEATED).order_by("id")


@transaction.atomic
def clear_sitting(
    catalog: Catalog,
    sitting: DaySitting,
    *,
    parties: Collection[int],
    move_to: DaySitting | None,
    close: bool,
    why: Text,
    actor: Actor,
) -> int:
    """Move these parties at no higher price or, with nowhere to go, cancel and refund in full.

    Each guest is sent `why`. Gives the number of parties.
    """
    catalog = lock_sittings(catalog, [sitting, move_to] if move_to else [sitting])
    if move_to == sitting:
        raise invalid("move_to", "Choose another sitting.", "请选择其他时段。")
    if move_to:
        require_open(catalog.times[move_to.pk])
    chosen = list(expected_at(sitting).filter(pk__in=parties).values_list("id", flat=True))
    if close:
        # First, so that the tables that come free are not offered to the waitlist.
        _close(sitting, leaving=chosen, why=why)
    for pk in chosen:
        reservation = lock_with_stock(pk)
        with _naming(reservation):
            if move_to:
                _move(reservation, move_to, why, actor)
            else:
                cancel(reservation_id=pk, actor=actor, refund=balance(reservation).credit, note=why)
    return len(chosen)


def _close(sitting: DaySitting, *, leaving: list[int], why: Text) -> None:
    staying = Reservation.objects.standing().filter(day_sitting=sitting).exclude(pk__in=leaving)
    if party := staying.first():
        message = Text(
            "The sitting cannot close while {name} ({reference}) is in it.",
            "{name}（{reference}）仍在此时段，无法关闭。",
        )
        raise Refusal(Code.STALE_REVIEW, message.fill(name=party.name, reference=party.reference))
    DaySitting.objects.filter(pk=sitting.pk).update(
        closed=True, closed_reason=why.en, closed_reason_zh=why.zh
    )
    raise_version()


def _move(reservation: Reservation, to: DaySitting, why: Text, actor: Actor) -> None:
    date, key = to.day.date, to.sitting.key
    wishes = Change(date=date, window=key) if to.is_window else Change(date=date, sitting=key)
    agreed = propose_change(reservation, wishes, actor=actor, forced=True)
    change(reservation, wishes, agreed=agreed, actor=actor, note=why, forced=True)


@contextmanager
def _naming(reservation: Reservation) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        message = Text(
            "Nobody was moved or cancelled, because of {name} ({reference}): {why}",
            "未更改任何预订，因为{name}（{reference}）：{why}",
        ).fill(name=reservation.name, reference=reservation.reference, why=refusal.message)
        raise Refusal(refusal.code, message) from refusal
