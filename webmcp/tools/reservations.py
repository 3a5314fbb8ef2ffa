"""Booking, reading, changing and cancelling. Those that write only open a review."""

import datetime as dt
from decimal import Decimal
from typing import Any

from pydantic import Field, model_validator

from booking.actions.reviews import (
    review_booking,
    review_cancellation,
    review_change,
    review_waiting,
)
from booking.guests.links import confirm_url, family_url
from booking.guests.lookup import by_reference, by_token
from booking.guests.references import reference_spellings
from booking.models import Reservation, Review, Status
from booking.ordering.amendments import order_of, takeaway_of
from booking.ordering.cautions import unmet_needs
from booking.ordering.inputs import Email, Input, Key, Name, invalid
from booking.ordering.orders import AnyOrder, Change, Order
from booking.ordering.quotes import Quote
from booking.payments.account import account_of
from booking.stock.purchases import bought
from festivals.catalog import Catalog
from festivals.sets import set_as_wish
from festivals.text import moment_text
from festivals.typed import read_phone
from webmcp.tool import Call, Output, Paged, Tool
from webmcp.tools.planning import Described

_OF_AN_OPTION = {field.alias for field in Described.model_fields.values()}


class Prefill(Input):
    name: Name | None = Field(None, description="Contact details only fill in the guest's form.")
    phone: Key | None = None
    email: Email | None = None


class Booking(Prefill, Order):
    @model_validator(mode="before")
    @classmethod
    def _may_be_an_option(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        return {name: value for name, value in data.items() if name not in _OF_AN_OPTION}


class Whose(Input):
    reference: Key | None = None
    phone: Key | None = None


class Lookup(Paged, Whose):
    pass


class Amendment(Change, Whose):
    pass


class Reviewed(Output):
    status: str = "awaitingGuest"
    confirm_url: str
    start: dt.datetime
    tables: int | None
    total: Decimal
    discount: Decimal | None  # its offer's, before service and tax
    currency: str
    deposit: Decimal | None = None
    due: Decimal | None = None
    refund: Decimal | None = None
    forfeit: Decimal | None = None
    warnings: list[str] | None = None


class RefundUntil(Output):
    until: dt.datetime
    refund: Decimal


class Standing(Output):
    reference: str
    status: str
    hold_until: dt.datetime | None
    family_url: str | None
    start: dt.datetime
    date: dt.date
    sitting: str | None = None
    party_size: int | None = None
    children: int | None = None
    set_id: str | None = None
    a_la_carte: bool | None = Field(None, alias="alaCarte")
    seating_type: str | None = None
    tables: int | None = None
    dietary: list[str] | None = None
    infants: int | None = None
    baby_chairs: int | None = None
    wheelchair: bool | None = None
    window: str | None = None
    delivery: bool | None = None
    total: Decimal
    discount: Decimal | None
    offer: str | None
    deposit: Decimal
    paid: Decimal
    refunded: Decimal
    refund_pending: Decimal | None
    forfeited: Decimal | None
    disputed: Decimal | None
    charged_back: Decimal | None
    being_checked: Decimal | None
    receipt_rejected: bool | None
    due: Decimal
    due_at_restaurant: Decimal | None  # unknown until a menu is chosen
    refund_schedule: list[RefundUntil]
    currency: str
    table_plan: list[dict[str, Any]] | None = None  # where the tables differ
    add_ons: list[dict[str, Any]] | None = None
    items: list[dict[str, Any]] | None = None
    notes: str


def _reviewed(review: Review, **sums: Decimal | None) -> Reviewed:
    quote = review.proposal.quote
    return Reviewed(
        confirm_url=confirm_url(review),
        start=quote.starts_at,
        tables=len(quote.tables) or None,
        total=quote.total,
        discount=quote.discount or None,
        currency=review.catalog.currency,
        warnings=_warnings(review) or None,
        **sums,
    )


def _warnings(review: Review) -> list[str]:
    """Each notice that the review's page shows."""
    quote, said = review.proposal.quote, [warning.en for warning in review.proposal.warnings]
    if review.kind == Review.Kind.CANCEL:
        return said
    if unmet := unmet_needs(quote):
        said.append(unmet.en)
    if not quote.menu_chosen:
        by = moment_text(quote.terms.menu_deadline(quote.starts_at), review.catalog.outlet.zone)
        said.append(f"The total has no menu in it yet. Choose your menu by {by.en}.")
    return said


def _find(call: Call, whose: Whose) -> Reservation:
    reference = whose.reference
    if call.reservation_token:
        own = by_token(call.reservation_token)
        reference = reference or own.reference
        if whose.phone is None and own.reference in reference_spellings(reference):
            return own
    if reference is None or whose.phone is None:
        raise invalid("phone" if reference else "reference", "This is needed.", "此项必填。")
    address = call.actor.address
    return by_reference(call.catalog, reference=reference, phone=whose.phone, address=address)


def _prefill(call: Call, contact: Prefill) -> dict[str, str]:
    if contact.phone:
        read_phone(contact.phone, call.catalog.restaurant.country)
    return contact.model_dump(include={"name", "phone", "email"}, exclude_none=True)


def review_order(call: Call, order: AnyOrder, contact: Prefill) -> Reviewed:
    review = review_booking(call.catalog, order, actor=call.actor, prefill=_prefill(call, contact))
    deposit = review.proposal.quote.deposit
    return _reviewed(review, deposit=deposit, due=None if isinstance(order, Order) else deposit)


def reserve_table(call: Call, booking: Booking) -> Reviewed:
    return review_order(call, booking, booking)


def join_waitlist(call: Call, party: Booking) -> Reviewed:
    review = review_waiting(call.catalog, party, actor=call.actor, prefill=_prefill(call, party))
    return _reviewed(review, deposit=review.proposal.quote.deposit)


def _choices(catalog: Catalog, quote: Quote) -> dict[str, Any]:
    """The address of a delivery is left out, as contact details are."""
    if quote.is_takeaway:
        wishes = takeaway_of(catalog, quote).as_json()
        return wishes | {"delivery": bool(wishes.pop("deliverTo"))}
    wishes = order_of(catalog, quote).as_json()
    alike = len({(table.set_id, table.seating) for table in quote.tables}) == 1
    wishes |= set_as_wish(wishes.get("setId")) | {"children": quote.needs.children or None}
    return wishes | ({"tablePlan": None} if alike else {})


def get_reservation(call: Call, lookup: Lookup) -> Standing:
    reservation = _find(call, lookup)
    catalog, quote, account = reservation.catalog, bought(reservation), account_of(reservation)
    until = reservation.hold_until if reservation.current_status == Status.HELD else None
    return Standing(
        **_choices(catalog, quote),
        reference=reservation.reference,
        status=reservation.current_status.value,
        hold_until=until.astimezone(catalog.outlet.zone).replace(microsecond=0) if until else None,
        family_url=family_url(reservation) if reservation.status == Status.CONFIRMED else None,
        start=quote.starts_at,
        total=quote.total,
        discount=quote.discount or None,
        offer=str(quote.offer.title) if quote.offer else None,
        deposit=quote.deposit,
        paid=account.paid,
        refunded=account.refunded,
        refund_pending=account.owed or None,
        forfeited=account.forfeited or None,
        disputed=account.disputed or None,
        charged_back=account.charged_back or None,
        being_checked=account.incoming or None,
        receipt_rejected=account.rejected or None,
        due=account.due,
        due_at_restaurant=account.due_at_restaurant,
        refund_schedule=[RefundUntil(**step._asdict()) for step in account.refund_schedule],
        currency=catalog.currency,
    )


def modify_reservation(call: Call, amendment: Amendment) -> Reviewed:
    review = review_change(_find(call, amendment), amendment, actor=call.actor)
    change = review.proposal
    return _reviewed(review, due=change.due, refund=change.refund, forfeit=change.forfeit or None)


def cancel_reservation(call: Call, whose: Whose) -> Reviewed:
    review = review_cancellation(_find(call, whose), actor=call.actor)
    return _reviewed(review, refund=review.proposal.refund, forfeit=review.proposal.forfeit or None)


ONLY_THE_GUEST = "Only the guest confirms, in the page or at confirmUrl."
_WHOSE = ("reference", "phone")

RESERVE = Tool(
    "reserveTable",
    "Reserve tables",
    f"Price a booking for the guest to review. Give setId, tablePlan or alaCarte. {ONLY_THE_GUEST} "
    "Nothing is held until then.",
    ("booking",),
    Booking,
    reserve_table,
    writes=True,
    sells="tables",
    required=("seatingType",),
)
WAIT = Tool(
    "joinWaitlist",
    "Join the waitlist",
    f"As reserveTable, for a seating that is full. It promises no table. {ONLY_THE_GUEST}",
    ("home", "set"),  # with its input twice, the booking view's list would be too long
    Booking,
    join_waitlist,
    writes=True,
    sells="waitlist",
    required=("seatingType",),
)
GET = Tool(
    "getReservation",
    "Read a booking",
    "A booking's status, order and money, with dated refunds. The guest owes due now and "
    "dueAtRestaurant later. Give the phone that it was booked with.",
    ("confirmation", "manage"),
    Lookup,
    get_reservation,
    public=False,
    required=_WHOSE,
    long=("tablePlan", "addOns", "items", "notes"),
)
MODIFY = Tool(
    "modifyReservation",
    "Change a booking",
    "Price a change for the guest to review. What you leave out stays; a quantity of 0 removes "
    f"an add-on or item. {ONLY_THE_GUEST}",
    ("manage",),
    Amendment,
    modify_reservation,
    writes=True,
    public=False,
    required=_WHOSE,
)
CANCEL = Tool(
    "cancelReservation",
    "Cancel a booking",
    f"Work out the refund for the guest to review. Cancelling is final. {ONLY_THE_GUEST}",
    ("manage",),
    Whose,
    cancel_reservation,
    writes=True,
    public=False,
    required=_WHOSE,
)
