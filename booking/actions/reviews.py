"""Reviews: what the page and the writing tools make, and only a person confirms."""

import datetime as dt
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from django.db import transaction
from django.utils.timezone import now

from booking.actions.cancel import cancel, propose_cancellation
from booking.actions.change import change, propose_change
from booking.actions.join_waitlist import join_waitlist, propose_waiting
from booking.actions.reserve import propose_booking, reserve
from booking.actions.verify import Proof, verified
from booking.actors import Actor, Channel
from booking.guests.links import confirm_url, family_url, manage_url, payment_url, waitlist_url
from booking.guests.lookup import TOKEN
from booking.guests.tidying import make_room_for, plan_tidying
from booking.models import Reservation, Review, Status, WaitlistEntry
from booking.models.review import PROPOSAL
from booking.ordering.inputs import invalid, parse
from booking.ordering.orders import AnyOrder, Change, Contact, Order, Wanted, stored_order
from booking.ordering.quotes import Proposal
from booking.payments.account import account_of
from booking.stock.limits import fingerprint
from festivals.catalog import Catalog
from festivals.refusals import Code, Refusal
from festivals.text import Text
from tenants.prepared import insert, objects

LIFETIME = dt.timedelta(minutes=30)


def review_booking(
    catalog: Catalog, order: AnyOrder, *, actor: Actor, prefill: dict[str, str] | None = None
) -> Review:
    proposal = propose_booking(catalog, order, actor=actor)
    review = Review(kind=Review.Kind.BOOK, festival_id=catalog.festival.pk, prefill=prefill or {})
    return _opened(review, proposal, actor, order)


def review_waiting(
    catalog: Catalog, order: Order, *, actor: Actor, prefill: dict[str, str]
) -> Review:
    review = Review(kind=Review.Kind.WAIT, festival_id=catalog.festival.pk, prefill=prefill)
    return _opened(review, propose_waiting(catalog, order), actor, order)


def review_change(reservation: Reservation, wishes: Change, *, actor: Actor) -> Review:
    proposal = propose_change(reservation, wishes, actor=actor)
    return _opened(_about(reservation, Review.Kind.CHANGE), proposal, actor, wishes)


def review_cancellation(reservation: Reservation, *, actor: Actor) -> Review:
    proposal = propose_cancellation(reservation, actor=actor)
    return _opened(_about(reservation, Review.Kind.CANCEL), proposal, actor, Wanted())


def _about(reservation: Reservation, kind: Review.Kind) -> Review:
    return Review(
        kind=kind,
        festival_id=reservation.festival_id,
        reservation=reservation,
        revision=reservation.revision,
    )


def _opened(review: Review, proposal: Proposal, actor: Actor, wishes: Wanted) -> Review:
    review.channel = actor.channel
    review.wishes = wishes.as_json()
    review.kept_proposal = PROPOSAL.dump_python(proposal, mode="json")
    review.proposal = proposal
    review.expires_at = now() + LIFETIME
    review.ip_hash = fingerprint(actor.address)
    insert(review)
    make_room_for(review)
    plan_tidying()
    return review


def find_review(token: str, *, lock: bool = False) -> Review:
    where = "token = %s FOR UPDATE" if lock else "token = %s"
    for review in objects(Review, where, token) if TOKEN.fullmatch(token) else ():
        return review
    raise Refusal(
        Code.NOT_FOUND,
        Text("This review is no longer here. Please start again.", "此确认页已失效，请重新开始。"),
    )


def require_open(review: Review) -> None:
    """Refuse a review that was declined or has timed out."""
    if review.state == Review.State.DECLINED:
        raise declined()
    if review.timed_out:
        message = Text(
            "This review is over 30 minutes old. Please review it again.",
            "此确认页已超过30分钟，请重新确认。",
        )
        raise Refusal(Code.STALE_REVIEW, message)


def declined() -> Refusal:
    return Refusal(Code.DECLINED, Text("Declined. Nothing has changed.", "已放弃，未作任何更改。"))


def decline(token: str) -> None:
    """Close a review for good, unless it was confirmed already."""
    still_open = Review.objects.filter(pk=find_review(token).pk, state=Review.State.OPEN)
    still_open.update(state=Review.State.DECLINED, prefill={})


@dataclass(frozen=True)
class Outcome:
    review: Review
    reservation: Reservation
    due: Decimal
    mine: bool  # this browser confirmed it, and so may have its private links

    def as_result(self) -> dict[str, Any]:
        reservation = self.reservation
        result: dict[str, Any] = {"ok": True, "status": reservation.current_status.value}
        if not self.mine:
            return result | {"alreadyConfirmed": True}
        result |= {"reference": reservation.reference, "manageUrl": manage_url(reservation)}
        if reservation.status == Status.CONFIRMED:
            result["familyUrl"] = family_url(reservation)
        if self.due:
            result |= {"due": str(self.due), "paymentUrl": payment_url(reservation)}
        if reservation.status == Status.HELD and reservation.hold_until:
            until = reservation.hold_until.astimezone(reservation.catalog.outlet.zone)
            result["holdUntil"] = until.isoformat(timespec="seconds")
        if self.review.kind != Review.Kind.BOOK:
            result["refund"] = str(self.review.proposal.refund)
        return result | {"total": str(reservation.total), "currency": reservation.catalog.currency}


@dataclass(frozen=True)
class Queued:
    """The outcome of joining a waitlist."""

    review: Review
    entry: WaitlistEntry
    mine: bool

    def as_result(self) -> dict[str, Any]:
        own = {"waitlistUrl": waitlist_url(self.entry)} if self.mine else {"alreadyConfirmed": True}
        return {"ok": True, "status": self.entry.state} | own


def outcome(review: Review, *, browser: str) -> Outcome | Queued:
    """What came of a confirmed review."""
    mine = bool(browser) and review.browser == fingerprint(browser)
    if review.entry:
        return Queued(review, review.entry, mine)
    assert review.reservation is not None
    owing = account_of(review.reservation).due
    review.reservation.opened_privately = mine
    return Outcome(review, review.reservation, owing, mine)


def confirm(
    token: str, *, contact: Contact | None, browser: str, address: str, proof: Proof
) -> Outcome | Queued:
    """Act on a review, once. `browser` is a secret that only the confirming browser has.

    A stale review is refused with the `confirmUrl` of a fresh one, where one can be made.
    """
    with transaction.atomic():
        review = find_review(token, lock=True)
        actor = Actor(Channel(review.channel), address=address)
        try:
            if review.state != Review.State.CONFIRMED:
                require_open(review)
                with verified(review.reservation, proof):
                    _act(review, contact, actor)
                review.state, review.prefill = Review.State.CONFIRMED, {}
                review.browser = fingerprint(browser)
                review.save(update_fields=["reservation", "entry", "state", "prefill", "browser"])
            return outcome(review, browser=browser)
        except Refusal as refusal:
            refused = refusal
    if refused.code == Code.STALE_REVIEW and not review.timed_out:
        refused.details["confirmUrl"] = confirm_url(renew(review, contact, address=address))
    raise refused


def renew(review: Review, contact: Contact | None = None, *, address: str = "") -> Review:
    """The same wishes at today's prices and stock."""
    actor = Actor(Channel(review.channel), address=address)
    if review.reservation_id is None or review.kind == Review.Kind.BOOK:
        prefill = vars(contact) if contact else review.prefill
        order = stored_order(review.wishes)
        return review_booking(review.catalog, order, actor=actor, prefill=prefill)
    reservation = Reservation.objects.get(pk=review.reservation_id)
    if review.kind == Review.Kind.CHANGE:
        return review_change(reservation, parse(Change, review.wishes), actor=actor)
    return review_cancellation(reservation, actor=actor)


def _act(review: Review, contact: Contact | None, actor: Actor) -> None:
    agreed, revision, own = review.proposal, review.revision, review.reservation
    if own and review.kind == Review.Kind.CHANGE:
        wishes = parse(Change, review.wishes)
        review.reservation = change(own, wishes, agreed=agreed, revision=revision, actor=actor)
    elif own:
        review.reservation = cancel(
            reservation_id=own.pk, agreed=agreed, revision=revision, actor=actor
        )
    elif contact is None:
        raise invalid("name", "This is needed.", "此项必填。")
    elif review.kind == Review.Kind.WAIT:
        wished = parse(Order, review.wishes)
        review.entry = join_waitlist(review.catalog, wished, contact=contact, actor=actor)
    else:
        order = stored_order(review.wishes)
        review.reservation = reserve(
            review.catalog, order, agreed=agreed, contact=contact, actor=actor
        )
