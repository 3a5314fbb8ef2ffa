"""Everything at once, in random but seeded orders: no cent is lost, and all are told the same."""

import datetime as dt
from collections import Counter
from contextlib import suppress
from decimal import Decimal
from io import BytesIO
from random import Random

import pytest
from django.utils.timezone import now

from booking.actions.cancel import cancel
from booking.actions.change import change, propose_change
from booking.actions.check_receipt import confirm_receipt, reject_receipt
from booking.actions.close_refund import mark_refunded, retry_refund, undo_refund
from booking.actions.give_refund import give_refund
from booking.actions.join_waitlist import join_waitlist
from booking.actions.keep_refunded import keep_refunded
from booking.actions.send_receipt import choose_transfer, send_receipt
from booking.actions.stripe.checkout import checkout_url
from booking.actions.stripe.settle import open_checkout_of, settle
from booking.actors import GUEST, Actor, Channel
from booking.desk.attention import needs_attention
from booking.models import Checkout, Extra, LedgerEntry, Method, Reservation, Status, Table
from booking.ordering.inputs import parse
from booking.ordering.orders import Change
from booking.payments.account import account_of
from booking.payments.ledger import balances, left_of
from booking.payments.report import reconcile
from booking.payments.stripe.gateway import StripeUnavailable
from booking.stock.daily import DailyUse
from booking.stock.offers import uses
from deploy.standin.errors import ApiError
from festivals.refusals import Question, Refusal
from tenants.jobs.running import run_due
from tenants.models import Job
from tests.booking.payments.agreement import Witness
from tests.cms.money.conftest import photo
from tests.fixtures.bookings import (
    DESK,
    MANAGER,
    basket,
    catalog,
    edit,
    fresh,
    guest,
    hold,
    left,
    order,
    pay_cash,
    slot,
    takeaway,
)
from tests.fixtures.offers import offer
from tests.fixtures.staff import client_for
from tests.fixtures.tools import Agent

Kind = LedgerEntry.Kind

SEEDS, STEPS = range(4), 150
USES = 2  # of each offer that has a limit
SITTINGS, TABLES = ("dinner-1", "dinner-2"), 4
POON_CHOI = 5


class Season:
    """Two small sittings, and the things that guests, staff, Stripe and the clock do to them."""

    def __init__(self, seed, standin, deliver, clock):
        self.chance, self.standin, self.deliver, self.clock = Random(seed), standin, deliver, clock
        self.done = Counter()
        for sitting in SITTINGS:
            edit(slot(sitting=sitting), tables=TABLES)
        edit(catalog().festival, waitlist=True, notice_hours=24)
        edit(catalog().takeaway["poon-choi"], per_day=POON_CHOI)
        edit(catalog().profile, transfer_details="DuitNow to a made-up number")
        offer("Big party", benefit="sum", value=88, per_table=True, min_spend=2400, most_uses=USES)
        offer("Friends", code="FRIENDS", value=12, not_with=["10a"], most_uses=USES)
        offer("Card", gift="yeeSang", condition="A made-up bank's card")
        # Near the end of a refund tier, so that the clock crosses it.
        hours = self.chance.choice([168, 48]) + 8
        clock.move_to(slot().day_sitting.starts_at - dt.timedelta(hours=hours))

    def step(self):
        [action] = self.chance.choices(list(WEIGHTS), list(WEIGHTS.values()))
        with suppress(Refusal, StripeUnavailable, ApiError, NothingToActOn):
            action(self)
            self.done[action.__name__] += 1

    def one_of(self, things):
        if things := list(things):
            return self.chance.choice(things)
        raise NothingToActOn

    def reservation(self, *statuses):
        return self.one_of(Reservation.objects.filter(status__in=statuses).order_by("id"))

    def wishes(self):
        tables = self.chance.choice([1, 1, 2])
        chosen = self.chance.choice([{}, {}, {"code": "FRIENDS"}, {"offerId": "card"}])
        return chosen | {
            "sitting": self.chance.choice(SITTINGS),
            "setId": self.chance.choice(["10a", "10b"]),
            "tables": tables,
            "partySize": 10 * tables + self.chance.choice([0, 1]),
        }

    def matter(self, *kinds):
        return self.one_of(each for each in needs_attention() if each.kind in kinds).subject

    def book(self):
        held = hold(actor=self.chance.choice([None, None, None, DESK]), **self.wishes())
        checkout_url(held)

    def basket(self):
        items = {"poon-choi": self.chance.randint(0, 2), "yee-sang": self.chance.randint(1, 3)}
        return items, {"window": self.chance.choice(["14:00", "16:00"])}

    def order_takeaway(self):
        items, when = self.basket()
        checkout_url(takeaway(items, actor=self.chance.choice([None, None, DESK]), **when))

    def join_waitlist(self):
        contact = guest()
        actor = Actor(Channel.PAGE, address=contact.phone)
        join_waitlist(catalog(), order(**self.wishes()), contact=contact, actor=actor)

    def change(self):
        reservation = self.reservation(Status.HELD, Status.CONFIRMED)
        items, when = self.basket()
        wanted = basket(items, **when) if reservation.is_takeaway else self.wishes()
        wishes, before = parse(Change, wanted), going_back(reservation)
        agreed = propose_change(reservation, wishes, actor=GUEST)
        changed = change(reservation, wishes, agreed=agreed, actor=GUEST)
        assert (going_back(changed) - before, account_of(changed).due) == (
            agreed.refund,
            0 if changed.tasks.filter(kind="refunded", done_at=None) else agreed.due,
        )
        if self.chance.random() < 0.5:
            checkout_url(changed)

    def cancel(self):
        reservation = self.reservation(Status.HELD, Status.CONFIRMED)
        schedule, before = (
            self.witness.standing(reservation)["refundSchedule"],
            going_back(reservation),
        )
        cancel(reservation_id=reservation.pk, actor=GUEST)
        assert going_back(reservation) - before == Decimal(schedule[0]["refund"])

    def open_checkout(self):
        checkout_url(self.reservation(Status.HELD, Status.CONFIRMED))

    def pay(self):
        pages = self.standin.books.all("checkout.session")
        # A page whose answer was lost has an address that no guest was given.
        given = set(Checkout.objects.values_list("pk", flat=True))
        page = self.one_of(p for p in pages if p["status"] == "open" and p["id"] in given)
        outcome = self.chance.choice(["paid"] * 5 + ["declined", "processing"])
        self.standin.pay(
            page["id"], outcome, webhook=self.chance.choice(["once", "twice", "never"])
        )

    def bank_answers(self):
        page = self.one_of(
            Checkout.objects.filter(is_open=True, processing=True).order_by("reservation")
        )
        self.standin.finish_payment(page.pk, self.chance.choice(["paid", "paid", "declined"]))

    def answering(self, act):
        """Staff pick any of the answers to whatever they are asked."""
        answers = []
        while True:
            try:
                return act(answers)
            except Question as asked:
                answers.append(self.chance.choice(list(asked.answers)))

    def come_back(self):
        settle(self.one_of(Checkout.objects.order_by("reservation", "expires_at")))

    def pay_cash(self):
        pay_cash(self.reservation(Status.HELD, Status.EXPIRED), self.chance.choice([None, 100]))

    def send_receipt(self):
        held = self.reservation(Status.HELD, Status.EXPIRED)
        choose_transfer(held.pk)
        send_receipt(held, BytesIO(photo((9, 9))))

    def check_receipt(self):
        receipt = self.matter("receipt")
        if self.chance.random() < 0.6:
            self.answering(
                lambda said: confirm_receipt(
                    receipt, amount=receipt.amount, actor=DESK, answers=said
                )
            )
        else:
            reject_receipt(receipt, actor=DESK)

    def give_refund(self):
        reservation = self.reservation(Status.CONFIRMED, Status.CANCELLED)
        give_refund(reservation_id=reservation.pk, amount=Decimal("33.33"), actor=MANAGER)

    def see_to_refund(self):
        refund = self.matter("refundFailed", "refundByHand")
        if refund.failure:
            retry_refund(refund.pk)
        else:
            mark_refunded(refund.pk, method=Method.CASH, actor=DESK)

    def refund_in_dashboard(self):
        payment = self.one_of(self.standin.statement())
        self.standin.refund(payment["payment_intent"], self.chance.choice([None, 5000]))

    def keep_refunded(self):
        task = self.matter("refunded")
        self.answering(lambda said: keep_refunded(task, actor=DESK, answers=said))

    def undo_refund(self):
        made = LedgerEntry.objects.filter(kind=Kind.REFUND, method=Method.CASH)
        undo_refund(self.one_of(made), actor=DESK)

    def run_short(self):
        """Card refunds then wait, until one of them is finished."""
        self.standin.set_balance_short("acct_demo_jixing", self.chance.random() < 0.7)

    def finish_refund(self):
        refunds = self.standin.books.all("refund")
        self.standin.finish_refund(
            self.one_of(r for r in refunds if r["status"] == "pending")["id"]
        )

    def fail_refund(self):
        refunds = self.standin.books.all("refund")
        self.standin.fail_refund(self.one_of(r for r in refunds if r["status"] != "failed")["id"])

    def dispute(self):
        undecided = [
            d for d in self.standin.books.all("dispute") if d["status"] == "needs_response"
        ]
        if undecided:
            self.standin.close_dispute(undecided[0]["id"], self.chance.choice(["won", "lost"]))
        else:
            self.standin.dispute(self.one_of(self.standin.statement())["payment_intent"])

    def webhooks(self):
        """Shuffled, and one in five lost."""
        waiting = self.standin.outbox.take()
        self.deliver(self.chance.sample(waiting, len(waiting) - len(waiting) // 5))

    def trouble(self):
        self.standin.faults.change(**{self.chance.choice(["fail_next", "lose_next"]): 2})

    def work(self):
        run_due()

    def pass_time(self, minutes=None):
        minutes = minutes or self.chance.choice([1, 5, 21, 21, 130])
        self.clock.move_to(now() + dt.timedelta(minutes=minutes))

    def check_each_step(self):
        standing = Table.objects.filter(reservation__in=Reservation.objects.standing())
        used = Counter(standing.values_list("slot", flat=True))
        for sitting in SITTINGS:
            assert 0 <= TABLES - used[slot(sitting=sitting).pk] == left(sitting=sitting, staff=True)
        lines = Extra.objects.filter(kind="offer", reservation__in=Reservation.objects.standing())
        given = set(lines.values_list("reservation", "offer"))
        assert len(given) == len(dict(given)), "a booking has two offers"
        counted = Counter(pk for _, pk in given)
        assert counted == uses(catalog().offers)
        assert all(n <= (catalog().offers[pk].most_uses or n) for pk, n in counted.items())
        self.done["offer"] += bool(given)
        pots = Extra.objects.filter(key="poon-choi", reservation__in=Reservation.objects.standing())
        date, item = slot().day_sitting.day.date, catalog().takeaway["poon-choi"]
        counted = DailyUse(catalog(), [date]).portions_left(item.pk, date)
        assert 0 <= POON_CHOI - sum(each.quantity for each in pots) == counted
        payments = LedgerEntry.objects.filter(kind=Kind.PAYMENT).prefetch_related("reversals")
        for payment in payments:
            assert 0 <= left_of(payment) <= payment.amount
        for money in balances(Reservation.objects.all()).values():
            assert money.refunded + money.owed + money.forfeited <= money.paid
        self.witness.check()

    def check_at_rest(self):
        """With no more webhooks at all, the jobs alone must bring the ledger level."""
        self.standin.faults.clear()
        self.standin.set_balance_short("acct_demo_jixing", False)
        for minutes in (40, 7 * 60):
            self.pass_time(minutes)
            run_due()
            for last_word in (self.bank_answers, self.finish_refund):
                for _ in range(20):
                    with suppress(NothingToActOn, ApiError):
                        last_word()
        for minutes in (7 * 60, 7 * 60):
            self.pass_time(minutes)
            run_due()
        books, ledger = Counter(), Counter()
        for each in self.standin.statement():
            books[each["payment_intent"], "in"] = each["paid"]
            books[each["payment_intent"], "out"] = each["refunded"] + each["disputed"]
        for entry in LedgerEntry.objects.filter(method=Method.STRIPE).select_related("payment"):
            if entry.payment:
                ledger[entry.payment.stripe_id, "out"] -= entry.signed * 100
            else:
                ledger[entry.stripe_id, "in"] += entry.amount * 100
        assert ledger == books

        money = balances(everyone := Reservation.objects.all())
        for each in everyone:
            assert open_checkout_of(each) is None
            if not each.upcoming:
                assert money[each.pk].credit == 0, "money is held for a table that is gone"
            assert money[each.pk].credit <= each.total
        by_staff = [
            m.subject for m in needs_attention() if m.kind in ("refundFailed", "refundByHand")
        ]
        assert sum(each.amount for each in by_staff) == sum(each.owed for each in money.values())
        net = reconcile(dt.date(2000, 1, 1), now().date(), dt.UTC).total.columns[-1]
        assert net == sum(each.paid - each.refunded for each in money.values())
        assert not Job.objects.filter(state=Job.State.FAILED).exists()
        errors = Job.objects.exclude(error="").exclude(error__startswith="StripeUnavailable")
        assert not list(errors.values_list("error"))


def going_back(reservation):
    account = account_of(fresh(reservation))
    return account.refunded + account.owed


class NothingToActOn(Exception):
    pass


WEIGHTS = {
    Season.book: 10,
    Season.order_takeaway: 5,
    Season.join_waitlist: 3,
    Season.change: 8,
    Season.cancel: 5,
    Season.open_checkout: 4,
    Season.pay: 14,
    Season.come_back: 4,
    Season.pay_cash: 2,
    Season.bank_answers: 3,
    Season.keep_refunded: 2,
    Season.undo_refund: 2,
    Season.run_short: 2,
    Season.finish_refund: 2,
    Season.send_receipt: 4,
    Season.check_receipt: 3,
    Season.give_refund: 1,
    Season.see_to_refund: 2,
    Season.refund_in_dashboard: 2,
    Season.fail_refund: 2,
    Season.dispute: 3,
    Season.webhooks: 8,
    Season.trouble: 2,
    Season.work: 10,
    Season.pass_time: 6,
}


@pytest.mark.parametrize("seed", SEEDS)
def test_a_season_ends_with_the_ledger_equal_to_stripes_books(
    jixing, standin, deliver_webhooks, time_machine, jixing_client, mailoutbox, seed
):
    season = Season(seed, standin, deliver_webhooks, time_machine)
    # Signed in only now, as the season has moved the clock.
    season.witness = witness = Witness(jixing_client, client_for("desk"), Agent(), mailoutbox)
    for _ in range(STEPS):
        season.step()
        season.check_each_step()
    season.check_at_rest()
    season.check_each_step()
    assert all(
        season.done[name] for name in ("book", "order_takeaway", "pay", "change", "cancel", "offer")
    ), season.done
    assert witness.letters_compared
