"""Correcting how much a book says was received earlier."""

from decimal import Decimal

from django.db import transaction

from booking.actions.receive_payment import receive
from booking.actions.stripe.settle import review_checkout
from booking.actions.void_payment import void_payment
from booking.actors import Actor
from booking.models import LedgerEntry, Method
from booking.stock.locking import lock_with_stock


@transaction.atomic
def correct_earlier(*, reservation_id: int, amount: Decimal, actor: Actor) -> None:
    """Make it `amount` in all. What the desk or Stripe took is left alone."""
    reservation = lock_with_stock(reservation_id)
    entries = reservation.ledger.filter(method=Method.EARLIER, kind=LedgerEntry.Kind.PAYMENT)
    standing = list(entries.exclude(reversals__kind=LedgerEntry.Kind.VOID))
    while sum(each.amount for each in standing) > amount:
        void_payment(standing.pop(), actor=actor)
    if more := amount - sum(each.amount for each in standing):
        payment = LedgerEntry(method=Method.EARLIER, amount=more)
        receive(reservation, payment, actor=actor, wanted=True)
        review_checkout(reservation)
