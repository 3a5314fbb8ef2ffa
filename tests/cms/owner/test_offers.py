"""Published offers, entered in the admin and bought by page and by agent."""

import datetime as dt
from decimal import Decimal as D

import pytest
from django.utils.timezone import now

from booking.models import Reservation
from festivals.calendar import anchor
from festivals.models import Offer
from tests.cms.guest import reading
from tests.cms.owner.screens import (
    PUBLISH,
    edit_page,
    form_values,
    saved,
    set_url,
    soup,
    submit,
    upload,
    url,
    words,
)
from tests.fixtures.bookings import basket, catalog, day, guest, hold, wishes
from tests.fixtures.offers import a_la_carte, huat8, offer
from tests.fixtures.staff import client_for
from tests.fixtures.tools import Agent

NAMED = {"name": "Early bird", "name_zh": "早鸟优惠"}


def day_id(offset):
    return catalog().days[dt.date.fromisoformat(day(offset))].pk


def errors(response):
    return [" ".join(each.text.split()) for each in soup(response).select(".error-message")]


def by_page(client, address, **typed):
    """Without JavaScript. Gives the review's words, and the booking."""
    form = client.get(reading.path(address))
    review = reading.submit(client, form, intent="review", **typed)
    reading.submit(client, review, **reading.AGREED | vars(guest()))
    return reading.words(review), Reservation.objects.latest("id")


def by_agent(tool, **arguments):
    agent = Agent()
    review = agent(tool, **arguments)
    assert agent.confirm(review)["total"] == review["total"]
    return review


def test_f_a_buffet_for_adults_and_children_at_one_table(manager_client, jixing_client):
    buffet = {"name": "Buffet", "name_zh": "自助餐", "price": "RM 218", "basis": "nett", "size": 1}
    child = {"child_price": "109", "child_up_to": 12}
    add = f"/admin/festivals/sets/add/{catalog().festival.pk}/"
    refused = submit(manager_client, add, PUBLISH, **buffet | child)
    assert errors(refused) == ["Only a set priced by the guest has a child's price."]
    saved(submit(manager_client, add, PUBLISH, per_head="on", **buffet | child))

    card = reading.words(jixing_client.get(reading.path()), "#set-head")
    assert "RM 218 nett" in card and "A child up to 12: RM 109 nett" in card
    link = f"book/?setId=head&date={day()}&sitting=dinner-1"
    review, party = by_page(jixing_client, link, partySize="5", children="2")
    assert (party.total, party.deposit, party.table_count) == (872, 436, 1)
    assert "2 × Buffet, child" in review
    assert Agent()("getSetMenuDetails", setId="head")["childPrice"] == "109.00"
    booked = by_agent("reserveTable", **wishes(setId="head", partySize=5, children=2))
    assert (booked["total"], booked["tables"]) == ("872.00", 1)
    change = jixing_client.get(reading.path(f"r/{party.token}/change/"))
    assert reading.fields(change)["children"] == ["2"]


def test_h_an_early_bird_on_takeaway_and_a_banks_card(manager_client, jixing_client, time_machine):
    zone, add = catalog().outlet.zone, url("offers/add/")
    last_day = now().astimezone(zone).date() + dt.timedelta(days=1)
    saved(submit(manager_client, add, NAMED, value="15%", goods="takeaway", book_by=last_day))
    card = {
        "name": "Bank card",
        "name_zh": "银行卡优惠",
        "condition": "Pay with a Contoh Bank card",
    }
    both = {"goods": ["sets", "takeaway"], "excluded_days": day_id(-1)}
    saved(submit(manager_client, add, card | both, value="10"))

    def poon_choi():
        return reading.words(jixing_client.get(reading.path()), "#takeaway .price")

    assert "RM 588 nett RM 499.80 nett" in poon_choi()
    assert ", 23:59." in reading.words(jixing_client.get(reading.path()), "#offers")
    items = {"item.poon-choi": "1", "item.yee-sang": "2"}
    review, order = by_page(jixing_client, "takeaway/", when=f"{day()}/11:00", **items)
    assert order.total == D("676.40") and "Early bird 早鸟优惠−RM 117.60" in review
    assert Agent()("searchTakeaway")["items"][0]["total"] == "499.80"
    assert by_agent("orderTakeaway", **basket())["discount"] == "117.60"

    midnight = dt.datetime.combine(last_day + dt.timedelta(days=1), dt.time(), zone)
    time_machine.move_to(midnight - dt.timedelta(seconds=1), tick=False)
    assert "RM 499.80" in poon_choi()
    time_machine.move_to(midnight)
    assert poon_choi() == "RM 588 nett"

    [listed] = Agent()("getRestaurantInfo")["offers"]
    chosen = {"offerId": listed["offerId"]}
    assert Agent()("orderTakeaway", **basket(date=day(-2)))["total"] == "795.76"
    assert Agent().error("orderTakeaway", **basket(**chosen))["code"] == "OFFER_NOT_VALID"
    # 588 nett and 196+ become 529.20 and 176.40, which bears 10.58 of tax.
    assert by_agent("orderTakeaway", **basket(date=day(-2), **chosen))["total"] == "716.18"
    review, party = by_page(jixing_client, f"book/?setId=10b&date={day(1)}&sitting=lunch", **chosen)
    assert party.total == D("1344.67") and "staff will check: Pay with a Contoh Bank card" in review
    change = jixing_client.get(reading.path(f"r/{party.token}/change/"))
    assert reading.fields(change)["offerId"] == ["bank-card"]


def test_i_a_la_carte_with_a_deposit_a_head_from_six(orchid, orchid_client):
    owner = client_for("manager", "orchid")
    dates = {"first": "2040-03-01", "last": "2040-03-02"}
    saved(submit(owner, "/admin/festivals/new/", kind="plain", tables=5, **dates))
    terms = {"deposit_kind": "perGuest", "deposit_value": "S$25", "deposit_from": 6}
    days = [each.pk for each in catalog().days.values()]
    saved(submit(owner, url("a-la-carte/"), terms, days=days))
    saved(edit_page(owner))

    home = reading.words(orchid_client.get(reading.path()))
    assert "1 Mar to 2 Mar. Deposit: S$25.00 a guest. None for fewer than 6 guests." in home
    assert "% of the total" not in home
    review, party = by_page(orchid_client, "book/?date=2040-03-01&sitting=dinner", partySize="6")
    assert (party.a_la_carte, party.deposit, party.status) == (True, 150, "held")
    assert "S$150.00" in review and "S$0.00" not in review

    agent, when = Agent(), {"date": "2040-03-02", "sitting": "dinner", "partySize": 5}
    [sitting] = agent("checkAvailability", **when)["sittings"]
    assert (sitting["alaCarte"], sitting["fitsParty"]) == (True, ["mainHall"])
    wanted = when | {"seatingType": "mainHall", "alaCarte": True}
    assert agent("reserveTable", **wanted | {"partySize": 8})["deposit"] == "200.00"
    booked = agent.confirm(agent("reserveTable", **wanted), phone="+6581234567")
    found = agent("getReservation", reference=booked["reference"], phone="+6581234567")
    assert (found["status"], found["alaCarte"], "setId" in found) == ("confirmed", True, False)


def test_a_code_is_typed_on_the_page_and_is_never_shown(jixing, jixing_client):
    link = f"book/?setId=10b&date={day(1)}&sitting=lunch"
    form = jixing_client.get(reading.path(link))
    told = [form.text, jixing_client.get(reading.path()).text, Agent().pages("getRestaurantInfo")]
    assert "huat" not in str(told).lower()
    refused = reading.submit(jixing_client, form, intent="review", code="HUAT9")
    assert (reading.faulty(refused), reading.fields(refused)["code"]) == (["code"], ["HUAT9"])
    party = by_page(jixing_client, f"{link}&code=huat8")[1]
    assert party.total == D("1374.56")
    change = jixing_client.get(reading.path(f"r/{party.token}/change/"))
    review = reading.submit(jixing_client, change, intent="review", when=f"{day()}/dinner-1")
    assert "With this change you lose Huat 8% off." in reading.words(review)


def test_every_price_that_a_guest_is_quoted_is_the_one_that_they_pay(jixing, jixing_client):
    offer(not_on=[-1])
    card = reading.words(jixing_client.get(reading.path()), "#set-10b")
    assert "RM 1,288++ RM 1,159.20++" in card and "RM 1,344.67 in all" in card
    for view in ("", "?set=10b", "book/"):
        assert "Not on Reunion Eve." in reading.words(jixing_client.get(reading.path(view)))
    agent = Agent()
    for date in (day(), day(1)):
        for option in agent("planBanquet", partySize=23, date=date)["options"]:
            total = option.pop("total")
            assert agent("reserveTable", partySize=23, **option)["total"] == total
        found = agent("searchSetMenus", query="10b", partySize=10, date=date)["menus"][0]
        paid = agent("reserveTable", **wishes(setId="10b", date=date))
        assert (found["total"], found.get("discount")) == (paid["total"], paid.get("discount"))
        assert agent("getSetMenuDetails", setId="10b", date=date)["total"] == paid["total"]


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ({"value": ""}, "Give a figure above 0."),
        ({"value": "RM 10"}, "This is a sum. Choose “A sum off”."),
        ({"value": "10%", "benefit": "sum"}, "This is a percentage. Choose “A percentage off”."),
        ({"value": "150"}, "An offer cannot take off more than 100%."),
        ({"benefit": "addOn"}, "Choose the add-on. If it is not here, add it first."),
        ({"code": "huat 8"}, "Another offer of this festival has this code."),
        ({"code": "发财"}, "Use only letters and digits, such as HUAT8."),
        ({"book_by_time": "12:00"}, "Give the day as well as the time."),
    ],
)
def test_a_mistyped_offer_is_refused(manager_client, typed, why):
    assert errors(submit(manager_client, url("offers/add/"), NAMED | {"value": "8"} | typed)) == [
        why
    ]


@pytest.mark.parametrize("typed", [{"value": "80"}, {"value": "880", "benefit": "sum"}])
def test_a_figure_with_a_digit_too_many_is_questioned_once(manager_client, typed):
    asked = submit(manager_client, url("offers/add/"), NAMED | typed)
    assert "If you mean it, save again." in errors(asked)[0] and Offer.objects.count() == 1
    saved(manager_client.post(url("offers/add/"), form_values(asked)))
    saved(submit(manager_client, url(f"offers/{Offer.objects.last().pk}/"), name="Half price"))


def test_an_offer_in_use_is_neither_deleted_nor_cut_below_its_uses(manager_client):
    for _ in range(2):
        hold(code="HUAT8", date=day(1))
    address = url(f"offers/{huat8().pk}/")
    assert "2 of 10" in words(manager_client.get(url("offers/")))
    assert "2 bookings have it" in words(submit(manager_client, address, most_uses=1))
    assert "cannot be deleted" in words(manager_client.post(f"{address}delete/"))
    gift = offer("Free yee sang", gift="yeeSang").gift
    assert "gives it away" in words(manager_client.post(url(f"add-ons/{gift.pk}/delete/")))


def test_allergens_are_listed_or_said_to_be_unrecorded(manager_client, jixing_client):
    def told():
        said = Agent()("getSetMenuDetails", setId="10b")["allergens"]
        assert said in reading.words(jixing_client.get(reading.path("?set=10b")))
        return said

    assert told().startswith("Allergens are not recorded")
    saved(submit(manager_client, set_url("10b"), PUBLISH, allergens=["sesame", "fish"]))
    assert told() == "Allergens: fish; sesame."
    for clash in ({"allergens": ["fish", "none"]}, {"dietary": "vegetarian"}):
        assert errors(submit(manager_client, set_url("10b"), PUBLISH | clash))
    saved(submit(manager_client, set_url("10b"), PUBLISH, allergens="none"))
    saved(submit(manager_client, set_url("10b"), PUBLISH, price="1300"))
    assert "found none of the 14" in told()


def test_rooms_and_add_ons_are_pictured_where_they_are_chosen(manager_client, jixing_client):
    room, pig = catalog().seatings["vipRoom"], catalog().add_ons["sucklingPig"]
    photo = upload(manager_client, "Room").pk
    saved(
        submit(manager_client, url(f"seatings/{room.pk}/"), photo=photo, description="<By> a pond")
    )
    saved(submit(manager_client, url(f"add-ons/{pig.pk}/"), photo=photo, per_day=1))
    form = jixing_client.get(reading.path("book/"))
    assert "<By> a pond" in reading.words(form, "#seatingType")
    assert len(soup(form).select("#seatingType img, #addOns img")) == 2
    one = [{"id": "sucklingPig", "quantity": 1}]
    hold(addOns=one), hold(addOns=one, date=day(1))
    assert (
        "on Reunion Eve is sold out"
        in Agent().error("reserveTable", **wishes(addOns=one))["message"]
    )


def test_a_copy_carries_it_all_to_the_same_lunar_days(manager_client):
    eve = dt.date.fromisoformat(day())
    offer("Gift", gift="yeeSang", not_on=[-1], not_with=["6a"], book_by=eve - dt.timedelta(days=20))
    a_la_carte(2, sitting="lunch"), hold(code="HUAT8", date=day(1))
    per_head = {"per_head": "on", "child_price": "50", "allergens": "fish"}
    saved(submit(manager_client, set_url("6b"), PUBLISH | per_head))
    saved(submit(manager_client, url("copy/")))
    new, new_eve = catalog(), anchor("cny", eve.year + 1) - dt.timedelta(days=1)
    code, gift = new.offer_rules
    assert (code.code, code.excluded_dates, gift.excluded_dates) == (
        "HUAT8",
        (new_eve,),
        (new_eve,),
    )
    assert (gift.gift_id, gift.excluded_sets) == (new.add_ons["yeeSang"].pk, (new.menus["6a"].pk,))
    assert gift.last_minute.date() == new_eve - dt.timedelta(days=20)
    [plain] = [each for each in new.day_sittings.values() if new.served_at("à-la-carte", each)]
    assert (plain.day.date.isoformat(), plain.sitting.key) == (day(2), "lunch")
    assert (new.served("6b").child_price, new.menus["6b"].allergens) == (50, ["fish"])
    assert new.seatings["vipRoom"].description and "0 of 10" in words(
        manager_client.get(url("offers/"))
    )
    saved(manager_client.post(url("delete/")))
