"""Checking that everyone is told the same sums about each booking."""

from decimal import Decimal

from booking.messages.notices import send_notice
from booking.models import Reservation
from booking.payments.account import accounts_of
from booking.payments.wording import sums
from tenants.models import Job
from tests.cms.money.screens import page_of, sums_in, sums_on

# Each sum, as the tool names it, and the labels under which the guest and the desk see it.
LABELS = {
    "paid": ["Paid"],
    "refunded": ["Refunded"],
    "refundPending": ["Refund on its way", "Refund owed to you", "Owed to the guest"],
    "forfeited": ["Not refunded", "Kept under the terms"],
    "disputed": ["Disputed"],
    "chargedBack": ["Returned by your bank", "Lost in a dispute"],
    "beingChecked": [
        *("Deposit, being checked", "Payment, being checked", "Payment, with your bank"),
        *("Receipt to check", "With the guest's bank"),
    ],
    "due": ["Deposit to pay", "To pay"],
    "dueAtRestaurant": ["To pay at the restaurant", "To pay at the till"],
}


def named(rows):
    return {name: sum(rows.get(label, 0) for label in labels) for name, labels in LABELS.items()}


def lasting(figures, *, upcoming, counts_incoming):
    """No message says that a promised refund has left, or repeats what the guest has just sent."""
    kept = {name: figures[name] for name in ("paid", "forfeited", "disputed", "chargedBack")}
    kept["going back"] = figures["refunded"] + figures["refundPending"]
    if upcoming:
        sent = figures["beingChecked"] if counts_incoming else 0
        kept["to come"] = figures["due"] + sent + figures["dueAtRestaurant"]
    return kept


class Witness:
    def __init__(self, guest, desk, agent, outbox):
        self.guest, self.desk, self.agent, self.outbox = guest, desk, agent, outbox
        self.seen, self.figures, self.letters_compared = {}, {}, 0

    def standing(self, reservation):
        whose = {"reference": reservation.reference, "phone": reservation.phone}
        return self.agent("getReservation", **whose)

    def check(self):
        unsent = Job.objects.filter(name=send_notice.name, state=Job.State.PENDING)
        unsent = set(unsent.values_list("arguments__reservation_id", flat=True))
        last = {mail.to[0]: mail for mail in self.outbox}
        for pk, account in accounts_of(Reservation.objects.all()).items():
            reservation = account.reservation
            if self.seen.get(pk) != sums(account):
                self.seen[pk] = sums(account)
                self.figures[pk] = self._agreed(reservation)
            if pk not in unsent and reservation.email in last:
                mail = last[reservation.email]
                how = {
                    "upcoming": reservation.upcoming,
                    "counts_incoming": account.credit < reservation.deposit,
                }
                written = lasting(named(sums_in(mail.body)), **how)
                assert written == lasting(self.figures[pk], **how), (
                    mail.body,
                    self.figures[pk],
                )
                self.letters_compared += 1

    def _agreed(self, reservation):
        result = self.standing(reservation)
        figures = {name: Decimal(result.get(name, 0)) for name in LABELS}
        assert named(sums_on(page_of(self.guest, reservation))) == figures
        at_the_desk = self.desk.get(f"/admin/desk/reservations/{reservation.pk}/")
        assert named(sums_on(at_the_desk)) == figures, (sums_on(at_the_desk), figures)
        return figures
