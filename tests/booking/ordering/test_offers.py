"""Which offer a booking gets, what it takes off, and how it follows a change."""

import datetime as dt
from decimal import Decimal as D
from functools import partial

import pytest
from django.utils.timezone import now

from booking.actions.cancel import cancel
from booking.actions.change import change, propose_change
from booking.actions.join_waitlist import join_waitlist
from booking.actions.reinstate import reinstate
from booking.actions.reserve import propose_booking
from booking.actions.reviews import review_booking
from booking.actors import GUEST, Actor, Channel
from booking.desk.kitchen import chefs_sheet
from booking.ordering.inputs import parse
from booking.ordering.orders import Change
from booking.ordering.pricing import quote
from booking.ordering.staff_lines import StaffLine
from booking.stock.purchases import bought
from tests.fixtures import bookings
from tests.fixtures.bookings import (
    DESK,
    MANAGER,
    amend,
    catalog,
    confirm,
    day,
    edit,
    fresh,
    guest,
    pay_cash,
    refusal,
    takeaway,
)
from tests.fixtures.offers import huat8, offer

pytestmark = pytest.mark.usefixtures("jixing")


def day_two(**fields):
    return {"setId": "10b", "date": day(1), "sitting": "dinner-1"} | fields


def hold(**fields):
    return bookings.hold(**day_two(**fields))


def proposed(**fields):
    return propose_booking(catalog(), bookings.order(**day_two(**fields)), actor=GUEST)


def priced(**fields):
    return proposed(**fields).quote


def changed(reservation, **fields):
    return propose_change(fresh(reservation), parse(Change, fields), actor=GUEST)


def today():
    return now().astimezone(catalog().outlet.zone).date()


@pytest.mark.parametrize(
    ("guests", "code", "sums"),
    [
        (10, "HUAT8", ("103.04", "1374.56", "687.28")),
        (20, " huat８", ("206.08", "2749.11", "1374.56")),
    ],
)
def test_huat8_takes_8_per_cent_off_sets(guests, code, sums):
    kept = bought(hold(partySize=guests, code=code))
    assert (kept.discount, kept.total, kept.deposit) == tuple(map(D, sums))
    assert (kept.lines[-1].title.en, kept.lines[-1].amount) == ("Huat 8% off", -D(sums[0]))


def test_it_leaves_add_ons_alone_and_applies_only_when_typed():
    assert priced(code="HUAT8", addOns=[{"id": "yeeSang", "quantity": 1}]).discount == D("103.04")
    assert priced().discount == 0


def test_a_code_that_does_not_apply_says_why():
    offer("Big", code="BIG", min_spend=2000)
    offer("Small", code="SMALL", not_with=["10b"])
    offer("Home", code="HOME", goods=["takeaway"])
    offer("Late", code="LATE", book_by=dt.date(2024, 1, 15))
    offer("Off", code="OFF", on_sale=False)
    reasons = {
        "BIG": "Big needs a spend of RM 2,000.00, before service and tax.",
        "SMALL": f"Small is not valid with {catalog().menus['10b'].name}.",
        "HOME": "Home is only for takeaway.",
        "LATE": "Late was for bookings made by Mon 15 Jan 2024, 23:59.",
        "OFF": "We have no offer with this code. Check its spelling.",
        "huat": "We have no offer with this code. Check its spelling.",
    }
    for code, why in reasons.items():
        refused = refusal(priced, code=code)
        assert (refused.code, refused.field, refused.message.en) == ("OFFER_NOT_VALID", "code", why)
    eve = refusal(priced, code="HUAT8", date=day())
    assert eve.message.en == "Huat 8% off is not valid on Reunion Eve."
    assert refusal(priced, offerId="huat").code == "OFFER_NOT_VALID"


def test_the_best_applies_and_they_never_add_up():
    offer("Five", value=5), offer("Hundred and ten", benefit="sum", value=110)
    offer("Card", value=20, condition="Pay with a Maybank card")
    beaten = proposed(code="HUAT8")
    assert (beaten.quote.offer.title.en, beaten.quote.discount) == ("Hundred and ten", 110)
    assert "so Huat 8% off is not used" in beaten.warnings[0].en
    assert not hold(code="HUAT8").claims.filter(offer=huat8()).exists()
    chosen = proposed(code="HUAT8", offerId="card")
    assert chosen.quote.discount == D("257.60")
    assert chosen.warnings[-1].en.endswith("staff will check: Pay with a Maybank card")


def test_a_sum_is_shared_by_price_over_lines_that_bear_different_tax():
    offer(benefit="sum", value=100, goods=["sets", "addOns"])
    found = priced(addOns=[{"id": "corkage", "quantity": 4}])
    # 1,288 of food and 120 of corkage: 91.48 and 8.52 come off.
    assert [line.price for line in found.extras[1:]] == [D("-91.48"), D("-8.52")]
    assert (found.bill.service, found.bill.tax) == (D("130.80"), D("71.79") + D("8.92"))


def test_a_sum_never_takes_off_more_than_it_is_for():
    offer(benefit="sum", value=5000)
    assert priced(addOns=[{"id": "yeeSang", "quantity": 1}]).bill.subtotal == 128


def test_a_gift_is_cooked_and_is_not_charged_for_once_it_is_lost():
    offer("Free yee sang", gift="yeeSang", per_table=True, not_on=[-1])
    party = hold(partySize=20)
    assert party.subtotal == 2576
    [cooked] = chefs_sheet(catalog(), None).add_ons.values()
    assert cooked.number == 2
    ordered = priced(partySize=20, addOns=[{"id": "yeeSang", "quantity": 3}])
    assert (ordered.bill.subtotal, ordered.quantities["yeeSang"]) == (2576 + 128, 3)
    assert bought(amend(party, date=day())).extras == ()


def test_a_gift_that_runs_out_does_not_stop_a_booking():
    offer("Free pig", gift="sucklingPig")
    edit(catalog().add_ons["sucklingPig"], per_day=1)
    first = hold()
    assert (bought(first).discount, bought(hold()).discount) == (388, 0)
    assert bought(amend(first, partySize=11)).discount == 388
    assert bought(hold(date=day(2))).discount == 388


def test_book_by_is_judged_at_the_first_booking(wait):
    early = offer(book_by=today() + dt.timedelta(days=1))
    offer("Friends", code="FRIENDS", value=12, book_by=early.book_by)
    party = pay_cash(hold())
    wait(seconds=(early.ends_at - now()).total_seconds() - 30)
    review = review_booking(catalog(), bookings.order(**day_two()), actor=GUEST)
    assert review.proposal.quote.discount == D("128.80")
    wait(seconds=31)
    stale = refusal(confirm, review)
    assert (stale.code, stale.details["total"]) == ("STALE_REVIEW", "1494.08")
    assert bought(amend(party, partySize=20)).discount == D("257.60")
    assert bought(amend(party, code="friends")).discount == D("309.12")


def test_an_owners_edits_leave_a_booking_as_it_was_sold():
    before, early = hold(), offer()
    party = hold()
    edit(early, value=50, on_sale=False)
    assert bought(amend(party, partySize=20)).discount == D("257.60")
    edit(early, on_sale=True)
    assert bought(amend(before, partySize=20)).discount == 0


def test_a_change_says_when_it_loses_the_offer_and_gives_the_use_back():
    party = pay_cash(hold(code="HUAT8"))
    losing = changed(party, date=day())
    assert losing.warnings[0].en == (
        "With this change you lose Huat 8% off. Huat 8% off is not valid on Reunion Eve."
    )
    assert (losing.quote.total, losing.due) == (D("1494.08"), D("59.76"))
    assert not amend(party, date=day()).claims.exclude(offer=None).exists()
    assert amend(party, date=day(2)).total == D("1374.56")


def test_the_restaurants_own_move_keeps_the_offer():
    party, wishes = hold(code="HUAT8"), parse(Change, {"date": day()})
    agreed = propose_change(party, wishes, actor=MANAGER, forced=True)
    change(party, wishes, agreed=agreed, actor=MANAGER, forced=True)
    assert amend(party, notes="By the window").total == D("1374.56")


def test_staff_take_it_off_for_good():
    offer()
    party = amend(hold(), actor=DESK, offerId="-")
    assert (party.subtotal, amend(party, partySize=20).subtotal) == (1288, 2576)


def test_a_managers_percentage_comes_off_what_the_offer_leaves():
    line = StaffLine(description="Late food", percent=D(10)).priced()
    wanted = bookings.order(**day_two(code="HUAT8"))
    assert quote(catalog(), wanted, actor=MANAGER, staff_lines=[line]).bill.subtotal == D("1066.46")


def test_a_row_of_a_book_gets_no_offer():
    offer()
    assert quote(catalog(), bookings.order(), actor=Actor(Channel.IMPORT)).discount == 0


def test_a_party_that_chooses_its_menu_later_holds_its_use_until_then():
    edit(catalog().festival, menu_later=True), edit(huat8(), most_uses=1)
    party = pay_cash(hold(setId=None, code="HUAT8"))
    assert refusal(hold, code="HUAT8").code == "OFFER_NOT_VALID"
    assert amend(party, setId="10b").total == D("1374.56")


def test_a_hold_uses_one_up_and_lapsing_or_cancelling_gives_it_back(wait):
    edit(huat8(), most_uses=2)
    paid, lapsing = pay_cash(hold(code="HUAT8")), hold(code="HUAT8")
    assert refusal(hold, code="HUAT8").message.en == "Huat 8% off is fully taken up."
    assert amend(paid, partySize=20).total == D("2749.11")
    wait(seconds=(lapsing.hold_until - now()).total_seconds() + 1)
    hold(code="HUAT8")
    cancel(reservation_id=paid.pk, actor=DESK)
    hold(code="HUAT8")
    assert refusal(reinstate, reservation_id=paid.pk, actor=DESK).code == "OFFER_NOT_VALID"


def test_the_next_best_applies_once_an_offer_for_everyone_is_taken_up():
    offer("First", value=20, most_uses=1), offer()
    assert [bought(hold()).offer.title.en for _ in range(2)] == ["First", "Early bird"]


def test_a_phone_holds_one_unpaid_use():
    again = partial(hold, contact=guest())
    first = again(code="HUAT8")
    assert "unpaid booking" in refusal(again, code="HUAT8").message.en
    assert "unpaid booking" in refusal(amend, again(), code="HUAT8").message.en
    pay_cash(first)
    assert again(code="HUAT8").total == D("1374.56")


def test_a_waiting_party_gets_its_table_though_its_code_has_run_out(mailoutbox, wait):
    edit(huat8(), most_uses=1)
    first, wanted = hold(seatingType="vipRoom"), day_two(seatingType="vipRoom", code="HUAT8")
    entry = join_waitlist(catalog(), bookings.order(**wanted), contact=guest(), actor=GUEST)
    hold(code="HUAT8")
    cancel(reservation_id=first.pk, actor=DESK)
    entry.refresh_from_db()
    assert entry.reservation.total == D("1494.08")
    wait(seconds=1)
    assert any("Huat 8% off is fully taken up." in mail.body for mail in mailoutbox)


def test_takeaway_has_its_own_offers_and_keeps_them_through_a_change():
    offer(value=15, goods=["takeaway"])
    order = pay_cash(takeaway())
    # 588 nett and 196+ become 499.80 and 166.60, which bears 10.00 of tax.
    assert (order.total, bought(order).discount, priced().discount) == (D("676.40"), D("117.60"), 0)
    assert amend(order, items=[{"id": "yee-sang", "quantity": 0}]).total == D("499.80")
    assert refusal(takeaway, code="HUAT8", date=day(-2)).message.en.endswith("only for set menus.")
