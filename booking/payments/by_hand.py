"""What holds for any money that staff enter themselves."""

from decimal import Decimal

from booking.actors import Actor
from booking.models import Method, Reservation
from booking.ordering.inputs import invalid
from festivals.prices import cents

LARGEST_PAYMENT = Decimal(1_000_000)


def require_sum(reservation: Reservation, amount: Decimal, most: Decimal) -> None:
    if most <= 0:
        raise invalid("amount", "Nothing is left on this bill.", "此账单已无余额。")
    if not (amount.is_finite() and 0 < amount <= most and amount == cents(amount)):
        raise invalid(
            "amount",
            "Give a sum in whole cents, above zero and at most {most}.",
            "金额须大于零，不超过{most}，最多两位小数。",
            most=reservation.catalog.money(most),
        )


def require_by_hand(method: str) -> None:
    if method not in (Method.CASH, Method.TRANSFER):
        raise invalid("method", "Choose cash or transfer.", "请选择现金或转账。")


def require_reason(actor: Actor) -> None:
    if not actor.override:
        raise invalid("reason", "Give a reason.", "请说明原因。")
