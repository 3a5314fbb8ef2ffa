"""What Stripe says, cut down to what Reunion needs."""

import re
from dataclasses import astuple, dataclass
from datetime import datetime
from decimal import Decimal


@dataclass(frozen=True)
class AccountState:
    id: str
    name: str
    approved: bool  # Stripe lets it charge
    methods: list[str]  # those that Checkout offers, of which the owner may have turned some off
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
    amount: Decimal
    expires_at: datetime
    # Whether money may still come through this page.
    pending: bool
    charge: Charge | None

    @property
    def processing(self) -> bool:
        """The guest has finished on the page, and their bank has not yet answered."""
        return self.pending and not self.url


@dataclass(frozen=True)
class ListedCheckout:
    id: str
    reference: str
    payment_intent: str
    opened_at: datetime


@dataclass(frozen=True)
class RefundState:
    id: str
    payment_intent: str
    # The UUID of Reunion's own refund; empty for one made in Stripe's dashboard.
    key: str
    amount: Decimal
    failed: bool
    reason: str
    # Why Stripe has not yet paid it out; empty once it has succeeded or failed.
    pending: str


@dataclass(frozen=True)
class DisputeState:
    id: str
    payment_intent: str
    amount: Decimal
    status: str

    @property
    def took_money(self) -> bool:
        """An inquiry, whose status is a `warning_…`, takes none."""
        stage = self.status.removeprefix("appeal_")
        return stage in ("needs_response", "under_review", "won", "lost")


@dataclass(frozen=True)
class Hint:
    """A webhook says where to look. It is never believed about what is there."""

    event_id: str
    type: str
    account: str
    session_id: str
    payment_intent: str
    reference: str

    def __post_init__(self) -> None:
        if not all(re.fullmatch(r"[\w.\[\]-]{0,255}", field, re.ASCII) for field in astuple(self)):
            raise ValueError("An id has characters that Stripe's never do.")
