"""One booking's money as it stands. Every screen, message and tool takes its sums from here."""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from django.utils.timezone import now

from booking.models import Reservation, Status
from booking.payments.ledger import Balance, balances, worth_asking
from festivals.prices import ZERO, percent_of
from tenants.prepared import rows

# All that the ledger's totals do not say. A waiting receipt stands only for what has not been
# recorded since it came. A rejection is news until the guest has paid or sent another receipt,
# and is of a `twin` if the transfer was recorded some other way.
_DETAILS = """
    SELECT reservation_id, what, sum(amount), max(amount) FROM (
        SELECT reservation_id, amount,
               CASE WHEN failure <> '' THEN 'failed' WHEN by_hand THEN 'byHand'
                    WHEN pending <> '' THEN 'pending' END AS what
        FROM booking_refund WHERE state = 'owed'
      UNION ALL
        SELECT reservation_id, amount, 'processing' FROM booking_checkout
        WHERE is_open AND processing
      UNION ALL
        SELECT reservation_id, amount, 'declined' FROM booking_checkout page
        WHERE processing AND NOT is_open AND NOT EXISTS (
            SELECT FROM booking_checkout
            WHERE reservation_id = page.reservation_id AND expires_at > page.expires_at)
      UNION ALL
        SELECT reservation_id, greatest(0.00, amount - (
                   SELECT coalesce(sum(amount), 0) FROM booking_ledgerentry entry
                   WHERE reservation_id = receipt.reservation_id AND at >= receipt.sent_at
                     AND kind = 'payment' AND method = 'transfer'
                     AND (receipt.repeats OR details -> 'receipt' IS NULL)
                     AND NOT EXISTS (SELECT FROM booking_ledgerentry
                                     WHERE payment_id = entry.id AND kind = 'void')
               )), CASE WHEN repeats THEN 'repeat' ELSE 'waiting' END
        FROM booking_transferreceipt receipt WHERE state = 'waiting'
      UNION ALL
        SELECT reservation_id, amount, CASE WHEN EXISTS (
                   SELECT FROM booking_ledgerentry
                   WHERE reservation_id = receipt.reservation_id AND at >= receipt.sent_at
                     AND kind = 'payment' AND method = 'transfer'
               ) THEN 'twin' ELSE 'rejected' END
        FROM booking_transferreceipt receipt WHERE state = 'rejected'
        AND NOT EXISTS (SELECT FROM booking_ledgerentry WHERE kind = 'payment'
                        AND reservation_id = receipt.reservation_id AND at > receipt.decided_at)
        AND NOT EXISTS (SELECT FROM booking_transferreceipt
                        WHERE reservation_id = receipt.reservation_id
                          AND sent_at > receipt.decided_at)
      UNION ALL
        SELECT reservation_id, CASE kind WHEN 'refund' THEN amount ELSE -amount END, method
        FROM booking_ledgerentry WHERE kind IN ('refund', 'refundFailed', 'refundUndone')
      UNION ALL
        SELECT reservation_id, amount, 'lost' FROM booking_ledgerentry entry
        WHERE kind = 'dispute' AND EXISTS (
            SELECT FROM booking_task WHERE reservation_id = entry.reservation_id
            AND kind = 'dispute' AND about = entry.stripe_id AND note = 'lost')
      UNION ALL
        SELECT reservation_id, 1, 'undecided' FROM booking_task
        WHERE kind = 'refunded' AND done_at IS NULL
    ) details
    WHERE reservation_id = ANY(%s::bigint[]) AND what IS NOT NULL GROUP BY reservation_id, what
"""


class RefundStep(NamedTuple):
    """What goes back to a guest who cancels by then."""

    until: dt.datetime
    refund: Decimal


@dataclass(frozen=True)
class Account:
    reservation: Reservation
    balance: Balance
    _details: Mapping[str, Decimal]

    def _sum(self, what: str) -> Decimal:
        return self._details.get(what, ZERO)

    # What has moved

    @property
    def paid(self) -> Decimal:
        return self.balance.paid

    @property
    def credit(self) -> Decimal:
        """What the restaurant holds toward the bill."""
        return self.balance.credit

    @property
    def forfeited(self) -> Decimal:
        return self.balance.forfeited

    @property
    def refunded(self) -> Decimal:
        """What the restaurant has sent back. A dispute is not a refund."""
        return self.balance.refunded - self.balance.disputed

    def refunded_by(self, method: str) -> Decimal:
        return self._sum(method)

    @property
    def charged_back(self) -> Decimal:
        """What the guest's bank has taken back for good."""
        return min(self._sum("lost"), self.balance.disputed)

    @property
    def awaits_answer(self) -> bool:
        """An invitation that is still open, and for which no money has come or is coming."""
        party = self.reservation
        is_open = party.is_invitation and party.upcoming and party.lapses_at is not None
        return is_open and not (self.credit or self.incoming)

    # What is in flight

    @property
    def disputed(self) -> Decimal:
        """What the guest's bank holds until it decides."""
        return self.balance.disputed - self.charged_back

    @property
    def owed(self) -> Decimal:
        """Refunds that have yet to go out. The next three are parts of it."""
        return self.balance.owed

    @property
    def failed(self) -> Decimal:
        return self._sum("failed")

    @property
    def owed_by_staff(self) -> Decimal:
        return self._sum("byHand") + self.failed

    @property
    def delayed(self) -> Decimal:
        return self._sum("pending")

    @property
    def processing(self) -> Decimal:
        """Paid online, and not yet answered by the guest's bank."""
        return self._sum("processing")

    @property
    def _has_deposit(self) -> bool:
        return self.stands and self.credit >= self.reservation.deposit

    @property
    def declined(self) -> Decimal:
        """What the bank then said no to, while that is the last word on it."""
        declined = self._sum("declined")
        return declined if declined == self.due or not self.stands else ZERO

    @property
    def receipt_waits(self) -> bool:
        return "waiting" in self._details or "repeat" in self._details

    @property
    def checking(self) -> Decimal:
        """What the waiting receipts stand for. With the deposit in, they may be of that money."""
        return ZERO if self._has_deposit else max(self._sum("waiting"), self._sum("repeat"))

    @property
    def rejected(self) -> bool:
        """Whether a receipt was rejected, and that is still the last word on the transfer."""
        if self.due:
            return "rejected" in self._details or "twin" in self._details
        return "rejected" in self._details and not self.receipt_waits

    # What is still to pay

    @property
    def stands(self) -> bool:
        return self.reservation.upcoming or self.reservation.status == Status.SEATED

    @property
    def incoming(self) -> Decimal:
        """Money that has left the guest, by their word or their bank's, and is not yet in."""
        return self.checking + self.processing

    @property
    def unsent(self) -> Decimal:
        """What the deposit lacks, even if all that is incoming arrives."""
        return max(ZERO, self.reservation.deposit - self.credit - self.incoming)

    @property
    def due(self) -> Decimal:
        """What to ask for now. After a refund in Stripe's dashboard, staff say whether to."""
        reservation = self.reservation
        if not reservation.upcoming or reservation.settled_at or "undecided" in self._details:
            return ZERO
        return worth_asking(reservation, self.unsent, credit=self.credit + self.incoming)

    @property
    def rest_of_bill(self) -> Decimal:
        """The most that can still be paid."""
        return max(ZERO, self.reservation.total - self.credit)

    @property
    def takes_more(self) -> bool:
        """Whether staff can record a payment. One for a lapsed hold brings it back."""
        reservation = self.reservation
        alive = self.stands or reservation.current_status == Status.EXPIRED
        room = bool(self.rest_of_bill) or not reservation.bill_known
        return alive and room and not reservation.settled_at

    @property
    def left_to_pay(self) -> Decimal | None:
        """Now and at the restaurant together. It is unknown without a set menu."""
        if not self.stands or self.reservation.settled_at:
            return ZERO
        if not self.reservation.bill_known:
            return None
        # What arrives on top of a paid deposit is refunded, and so pays none of the bill.
        return max(ZERO, self.rest_of_bill - (ZERO if self._has_deposit else self.incoming))

    @property
    def due_at_restaurant(self) -> Decimal | None:
        left = self.left_to_pay
        return None if left is None else max(ZERO, left - self.due)

    # What would go back

    @property
    def refund_schedule(self) -> list[RefundStep]:
        """From now until it starts, for what has been paid so far."""
        reservation, steps = self.reservation, {}
        starts_at = reservation.when.starts_at
        for tier in reservation.terms.all_tiers if reservation.upcoming else ():
            if (until := starts_at - dt.timedelta(hours=tier.hours)) >= now():
                steps[until] = percent_of(self.credit, tier.percent)
        following = [*list(steps.values())[1:], None]
        return [
            RefundStep(until, refund)
            for (until, refund), then in zip(steps.items(), following, strict=False)
            if refund != then
        ]

    @property
    def returns_if_won(self) -> Decimal:
        """The disputed money that is the guest's again if the bank finds for the restaurant."""
        return max(ZERO, self.disputed - self.reservation.forfeit_in_dispute)


def accounts_of(reservations: Collection[Reservation]) -> dict[int, Account]:
    """Each one's account by its id, in two queries."""
    money = balances(reservations)
    details: dict[int, dict[str, Decimal]] = defaultdict(dict)
    for pk, what, total, largest in rows(_DETAILS, [list(money)]):
        details[pk][what] = largest if what == "repeat" else total
    return {each.pk: Account(each, money[each.pk], details[each.pk]) for each in reservations}


def account_of(reservation: Reservation) -> Account:
    return accounts_of([reservation])[reservation.pk]
