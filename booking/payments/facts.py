"""What Stripe says, cut down to what Reunion needs."""

from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal


@dataclass(frozen=True)
class AccountState:
    id: str
    name: str
    methods: list[str]
    needs_owner: bool


@dataclass(frozen=True)
class Charge:
    payment_intent: str
    amount: Decimal
    paid_at: datetime
    # For the receipt: `type`, then a card's `brand` and `last4`, or FPX's `bank` and
    # `transaction_id`.
    details: dict[str, str]


@dataclass(frozen=True)
class CheckoutState:
    id: str
    url: str
    expires_at: datetime
    # Whether money may still come through this page.
    pending: bool
    charge: Charge | None


@dataclass(frozen=True)
class RefundState:
    id: str
    # The UUID of Reunion's own refund; empty for one made in Stripe's dashboard.
    key: str
    amount: Decimal
    failed: bool
    reason: str


@dataclass(frozen=True)
class DisputeState:
    id: str
    amount: Decimal
    status: str
    reason: str


@dataclass(frozen=True)
class Hint:
    """A webhook says where to look. It is never believed about what is there."""

    event_id: str
    type: str
    account: str
    session_id: str
    payment_intent: str
    reference: str
