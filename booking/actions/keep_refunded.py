"""Keeping a booking whose deposit was refunded in Stripe's own dashboard."""

from collections.abc import Collection

from django.db import transaction
from django.utils.timezone import now

from booking.actions.holds import advance
from booking.actions.staleness import DONE_ALREADY
from booking.actors import Actor
from booking.messages.notices import tell_guest
from booking.messages.wording import Notice
from booking.models import Task
from booking.payments.ledger import balance, due
from booking.stock.locking import lock_with_stock
from festivals.refusals import Code, Question, Refusal
from festivals.text import Text


@transaction.atomic
def keep_refunded(task: Task, *, actor: Actor, answers: Collection[str] = ()) -> None:
    """Only staff know why it was refunded, so the guest is asked for nothing until they say."""
    reservation = lock_with_stock(task.reservation_id)
    short = due(reservation, balance(reservation))
    undone = Task.objects.filter(pk=task.pk, done_at=None)
    if not (short and undone.exists()):
        raise Refusal(Code.STALE_REVIEW, DONE_ALREADY)
    owed, let_off = f"owed {short}", f"not owed {short}"
    if owed not in answers and let_off not in answers:
        asked = Text(
            "The deposit is {sum} short. Is it still owed? The bill stays the same either way.",
            "订金尚差{sum}。客人是否仍须补付？无论如何，账单总额不变。",
        )
        choices = {
            let_off: Text("No: they pay it at the restaurant", "不须：到店再付"),
            owed: Text("Yes: ask the guest for it now", "须补付：现在通知客人"),
        }
        raise Question(asked.fill(sum=reservation.catalog.money(short)), choices)
    undone.update(done_at=now())
    if owed in answers:
        tell_guest(reservation, Notice.CHASER)
        return
    reservation.deposit -= short
    reservation.save(update_fields=["deposit"])
    reservation.record("waived", by=actor)
    advance(reservation, actor=actor)
