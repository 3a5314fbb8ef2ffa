"""Changing and cancelling, and what each does to the guest's money."""

import datetime as dt
from decimal import Decimal

import pytest

from booking.actions.cancel import cancel, propose_cancellation
from booking.actions.give_refund import give_refund
from booking.actions.waive_deposit import waive_deposit
from booking.actors import GUEST
from booking.payments.ledger import balance, due
from booking.stock.purchases import bought
from festivals.models import Course
from tests.fixtures.bookings import (
    DESK,
    MANAGER,
    amend,
    book,
    catalog,
    day,
    edit,
    fresh,
    hold,
    later,
    left,
    pay_cash,
    refusal,
    slot,
)

pytestmark = pytest.mark.usefixtures("jixing")


def before(reservation, **delta):
    return reservation.when.starts_at - dt.timedelta(**delta)


def owed(reservation):
    return str(balance(fresh(reservation)).owed)


def cancelled(reservation, actor=GUEST, **options):
    return cancel(reservation_id=reservation.pk, actor=actor, **options)


def test_a_move_keeps_the_reference_and_money_and_frees_the_old_table():
    reservation = book()
    moved = amend(reservation, date=day(1), sitting="lunch", seatingType="privateRoom")
    assert (moved.reference, moved.status) == (reservation.reference, "confirmed")
    assert balance(moved).credit == Decimal("631.04")
    assert (left(), left(date=day(1), sitting="lunch", seating="privateRoom")) == (15, 3)


def test_a_change_that_cannot_be_seated_changes_nothing():
    reservation = book(partySize=20)
    edit(slot(sitting="dinner-2"), tables=1)
    refused = refusal(amend, reservation, sitting="dinner-2", notes="By the window")
    assert refused.code == "SOLD_OUT"
    assert refused.alternatives
    assert (left(), fresh(reservation).notes, fresh(reservation).revision) == (13, "", 0)


def test_a_party_in_a_full_seating_can_still_change_its_set():
    edit(slot(), tables=1)
    assert bought(amend(book(), setId="10b")).tables[0].set_id == "10b"


def test_what_is_unchanged_on_the_same_day_keeps_its_price_and_dishes():
    reservation = book()
    courses = bought(reservation).tables[0].served.courses
    Course.objects.update(name="Instant noodles")
    edit(catalog().menus["10a"], price=2000)
    grown = bought(amend(reservation, partySize=20, sitting="dinner-2"))
    assert [table.amount for table in grown.tables] == [1088, 2000]
    assert grown.tables[0].served.courses == courses
    assert amend(reservation, date=day(1)).subtotal == 4000


def test_a_reservation_keeps_its_terms():
    reservation = book()
    edit(catalog().festival, refund_tiers=[], deposit_value=100)
    edit(catalog().profile, tax_rate=20)
    assert amend(reservation, sitting="dinner-2").deposit == Decimal("631.04")
    assert owed(cancelled(reservation)) == "631.04"


def test_a_shortfall_is_due_but_never_costs_the_table(time_machine):
    reservation = amend(book(), setId="10b")
    assert due(reservation, balance(reservation)) == Decimal("116.00")
    time_machine.move_to(later(days=3))
    assert (fresh(reservation).current_status, left()) == ("confirmed", 14)


def test_a_surplus_counts_toward_the_bill_and_beyond_it_is_refunded():
    assert owed(amend(book(), setId="6a", partySize=6)) == "0.00"
    paid_in_full = pay_cash(hold(), "1262.08")
    assert owed(amend(paid_in_full, setId="6a", partySize=6)) == "464.00"


def test_add_ons_stay_unless_named_and_zero_removes_one():
    reservation = book(addOns=[{"id": "corkage", "quantity": 2}, {"id": "yeeSang", "quantity": 1}])
    changed = amend(reservation, addOns=[{"id": "corkage", "quantity": 0}])
    assert [(extra.key, extra.quantity) for extra in bought(changed).extras] == [("yeeSang", 1)]


def test_a_change_never_extends_a_hold(time_machine):
    reservation = hold()
    time_machine.move_to(reservation.hold_until - dt.timedelta(minutes=1))
    assert amend(reservation, sitting="dinner-2").hold_until == reservation.hold_until
    time_machine.move_to(reservation.hold_until)
    assert left(sitting="dinner-2") == 15
    assert refusal(amend, reservation, partySize=11).code == "TOO_LATE"


@pytest.mark.parametrize(
    ("notice", "refund"),
    [
        ({"days": 7}, "631.04"),
        ({"days": 7, "seconds": -1}, "315.52"),
        ({"hours": 48}, "315.52"),
        ({"hours": 48, "seconds": -1}, "0.00"),
    ],
)
def test_cancelling_refunds_the_tiers_share(time_machine, notice, refund):
    reservation = book()
    time_machine.move_to(before(reservation, **notice), tick=False)
    assert (owed(cancelled(reservation)), left()) == (refund, 15)
    assert refusal(cancelled, reservation).code == "TOO_LATE"


def test_the_eve_may_have_its_own_deposit_and_tiers():
    eve = catalog().days[dt.date.fromisoformat(day())]
    edit(eve, deposit_kind="perTable", deposit_value=300, refund_tiers=[])
    on_the_eve, after = book(partySize=20), book(date=day(1))
    assert (on_the_eve.deposit, owed(cancelled(on_the_eve))) == (600, "0.00")
    assert owed(cancelled(after)) == "631.04"


@pytest.mark.parametrize(("days", "refund"), [(10, "2524.16"), (3, "1262.08"), (1, "0.00")])
def test_cutting_eight_tables_to_four_refunds_as_cancelling_them_would(time_machine, days, refund):
    reservation = book(partySize=80, tables=8)
    time_machine.move_to(before(reservation, days=days))
    cut = amend(reservation, partySize=40, tables=4)
    assert (owed(cut), balance(cut).credit, left()) == (refund, Decimal("2524.16"), 11)


def test_postponing_and_then_cancelling_gains_nothing(time_machine):
    reservation = book()
    time_machine.move_to(before(reservation, days=1))
    amend(reservation, date=day(5))
    assert owed(cancelled(reservation)) == "0.00"


def test_a_manager_who_gives_a_reason_names_the_refund(time_machine):
    reservation = book()
    time_machine.move_to(before(reservation, hours=1))
    assert refusal(cancelled, reservation, DESK, refund=Decimal(100)).field == "reason"
    assert refusal(cancelled, reservation, MANAGER, refund=Decimal(700)).field == "refund"
    assert owed(cancelled(reservation, MANAGER, refund=Decimal(600))) == "600.00"
    assert reservation.events.last().override == MANAGER.override


def test_a_guest_changes_until_the_cut_off_and_cancels_until_the_sitting(time_machine):
    reservation = book()
    time_machine.move_to(before(reservation, hours=2))
    assert refusal(amend, reservation, date=day(2)).code == "TOO_LATE"
    assert propose_cancellation(reservation, actor=GUEST).refund == 0
    assert amend(reservation, actor=DESK, partySize=11).party_size == 11
    time_machine.move_to(before(reservation, hours=0))
    assert refusal(cancelled, reservation).code == "TOO_LATE"


def test_a_paid_table_with_no_menu_never_lapses_and_choosing_confirms_it(time_machine):
    edit(catalog().festival, menu_later=True)
    reservation = book(setId=None, partySize=20)
    assert (reservation.deposit, reservation.status) == (600, "held")
    time_machine.move_to(before(reservation, days=2))
    assert (fresh(reservation).current_status, left()) == ("held", 13)
    chosen = amend(reservation, setId="10a")
    assert (chosen.status, due(chosen, balance(chosen))) == ("confirmed", Decimal("662.08"))


def test_a_waived_deposit_is_asked_again_only_for_further_tables(jixing):
    party = hold(actor=DESK)
    waive_deposit(reservation_id=party.pk, actor=MANAGER)
    for wishes in ({"babyChairs": 1}, {"setId": "10b"}):
        party = amend(party, **wishes)
        assert due(party, balance(party)) == 0
    for wishes in ({"partySize": 20}, {"notes": "By the window"}):
        party = amend(party, **wishes)
        assert due(party, balance(party)) == Decimal("747.04")


def test_a_refund_that_a_manager_gave_is_not_asked_back_by_a_change(jixing):
    party = book()
    give_refund(reservation_id=party.pk, amount=Decimal(100), actor=MANAGER)
    party = amend(party, babyChairs=1)
    assert (party.deposit, due(party, balance(party))) == (Decimal("531.04"), 0)
