"""`getReview` and `sendMyLinks`: finding out what became of a review, or of a booking."""

from decimal import Decimal
from typing import Literal

from pydantic import Field

from booking.actions.request_links import mail_links
from booking.actions.reviews import find_review
from booking.models import Review
from booking.ordering.inputs import Input, Key, Line
from booking.payments.account import account_of
from webmcp.tool import Call, Output, Tool


class Which(Input):
    confirm_url: Line


class Progress(Output):
    status: Literal["awaitingGuest", "confirmed", "expired"]
    declined: bool | None = None
    reference: str | None = None
    booking_status: str | None = Field(None, description="While held, its deposit is unpaid.")
    due: Decimal | None = None
    currency: str | None = None


def get_review(_: Call, which: Which) -> Progress:
    review = find_review(which.confirm_url.partition("?")[0].rstrip("/").rpartition("/")[2])
    if review.state == Review.State.DECLINED:
        return Progress(status="expired", declined=True)
    if review.state == Review.State.OPEN:
        return Progress(status="expired" if review.timed_out else "awaitingGuest")
    if review.reservation is None:
        return Progress(status="confirmed", booking_status=review.entry and review.entry.state)
    return Progress(
        status="confirmed",
        reference=review.reservation.reference,
        booking_status=review.reservation.current_status.value,
        due=account_of(review.reservation).due,
        currency=review.catalog.currency,
    )


class Whose(Input):
    phone: Key


class Sent(Output):
    message: str


def send_my_links(call: Call, whose: Whose) -> Sent:
    mail_links(call.catalog, phone=whose.phone, address=call.actor.address)
    return Sent(
        message="If this phone has a booking, its reference and link are on their way to the email "
        "or WhatsApp that was given with it. This answer does not say whether it has one. "
        f"If nothing comes, call {call.catalog.phone}."
    )


REVIEW = Tool(
    "getReview",
    "See whether the guest confirmed",
    "Whether the guest has confirmed a confirmUrl. It is known for a day.",
    ("confirmation",),
    Which,
    get_review,
    public=False,
)
LINKS = Tool(
    "sendMyLinks",
    "Send the guest their links",
    "For a lost reference: sends it to the booking's own email or WhatsApp.",
    ("manage",),
    Whose,
    send_my_links,
    writes=True,
    public=False,
)
