"""Cancelling: the tables are freed, the record is kept, and the terms say what goes back."""

from decimal import Decimal

from django.db import transaction
from django.utils.timezone import now

from booking.actions.offer_tables import offer_free_tables
from booking.actions.staleness import require_as_agreed, require_revision
from booking.actions.stripe.settle import review_checkout
from booking.actors import Actor
from booking.messages.notices import tell_guest
from booking.messages.wording import Notice
from booking.models import Reservation, Status
from booking.ordering.inputs import invalid
from booking.ordering.quotes import Proposal
from booking.payments.account import Account, account_of
from booking.payments.refunds import owe_refund
from booking.payments.wording import if_dispute_is_won
from booking.stock.claims import release
from booking.stock.locking import lock_with_stock
from booking.stock.purchases import bought
from festivals.prices import percent_of
from festivals.refusals import Code, Refusal
from festivals.text import Text


def propose_cancellation(
    reservation: Reservation, *, actor: Actor, refund: Decimal | None = None
) -> Proposal:
    """A manager who gives a reason may name the `refund`."""
    catalog = reservation.catalog
    if not reservation.upcoming:
        raise reservation.refuse_as_it_stands()
    if not actor.staff and now() >= reservation.when.starts_at:
        message = Text("The sitting has begun. Please call {phone}.", "已经开席，请致电 {phone}。")
        if reservation.is_takeaway:
            message = Text(
                "The order is due. Please call {phone}.", "已到取餐时间，请致电 {phone}。"
            )
        raise Refusal(Code.TOO_LATE, message.fill(phone=catalog.phone))
    account = account_of(reservation)
    credit, in_dispute = account.credit, _disputed_refund(account, refund)
    if refund is None:
        refund = percent_of(credit, reservation.refund_percent())
    elif not actor.override:
        raise invalid("reason", "Give a reason for this refund.", "请说明退款原因。")
    elif not 0 <= refund <= credit:
        raise invalid("refund", "Refund at most {n}.", "最多可退{n}。", n=catalog.money(credit))
    warnings = []
    if account.incoming:
        coming = Text(
            "Your payment of {sum} is still being checked. Once it is verified, all of it comes "
            "back to you.",
            "您{sum}的付款仍在核对中，核实后将全额退还。",
        )
        warnings.append(coming.fill(sum=catalog.money(account.incoming)))
    if account.disputed:
        warnings.append(if_dispute_is_won(account, in_dispute))
    return Proposal(
        bought(reservation),
        refund=refund,
        forfeit=credit - refund,
        warnings=tuple(warnings),
        refund_waits=bool(warnings),
    )


def _disputed_refund(account: Account, named: Decimal | None) -> Decimal:
    """Disputed money follows the terms, unless a manager refunds everything."""
    percent = 100 if named == account.credit else account.reservation.refund_percent()
    return percent_of(account.returns_if_won, percent)


@transaction.atomic
def cancel(
    *,
    reservation_id: int,
    actor: Actor,
    agreed: Proposal | None = None,
    revision: int | None = None,
    refund: Decimal | None = None,
    note: Text | None = None,
) -> Reservation:
    """Free the tables and refund what the guest's terms allow. The guest is sent the `note`."""
    reservation = lock_with_stock(reservation_id)
    proposal = propose_cancellation(reservation, actor=actor, refund=refund)
    require_revision(reservation, revision)
    require_as_agreed(reservation.catalog, proposal, agreed or proposal)
    account = account_of(reservation)
    reservation.revision += 1
    reservation.forfeit_in_dispute += account.returns_if_won - _disputed_refund(account, refund)
    reservation.forfeited_before_cancelling = reservation.forfeited
    reservation.forfeited += proposal.forfeit
    reservation.move_to(Status.CANCELLED, by=actor, note=str(note or ""))
    freed = release(reservation)
    owe_refund(reservation, proposal.refund)
    review_checkout(reservation)
    tell_guest(reservation, Notice.CANCELLED, note=note)
    offer_free_tables(reservation.catalog, freed)
    return reservation
