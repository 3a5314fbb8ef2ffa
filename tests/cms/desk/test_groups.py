"""A restaurant with several outlets."""

import datetime as dt
import re
from decimal import Decimal
from html import unescape
from urllib.parse import urlsplit

import pytest
from django.utils.timezone import localdate

from booking.desk.outlets import standings
from booking.guests.links import manage_url
from booking.models import Claim, Reservation
from cms.owner.copying import copy_festival
from festivals.calendar import anchor
from festivals.catalog import catalog_of
from festivals.models import Outlet
from tenants.jobs.running import run_due
from tests.cms.owner.screens import submit
from tests.fixtures.bookings import book, catalog, day, edit, fresh, slot, takeaway, wishes
from tests.fixtures.outlets import client_at, open_sister

NEW = "/admin/desk/book/"


def eve_dinner(at):
    return at.sittings_on(dt.date.fromisoformat(day()))["dinner-1"]


def move(client, party, **fields):
    address = f"/admin/desk/reservations/{party.pk}/move/"
    shown = client.post(address, fields or {"to": ""}).context["shown"]
    return client.post(address, fields | {"move": shown})


def test_pages_and_messages_name_the_outlet(jixing_client, manager_client, mailoutbox):
    assert catalog().restaurant_title.en == catalog().restaurant.name
    sister = open_sister(catalog())
    party = book()
    run_due()
    title = f"{sister.restaurant.name} · Penang"
    assert title in jixing_client.get(f"/{sister.festival.slug}/").text
    assert title in manager_client.get(f"/admin/festivals/{sister.festival.pk}/share/poster/").text
    assert title in mailoutbox[-1].body and "Penang 槟城" in mailoutbox[-1].alternatives[0][0]
    for screen in (
        "reservations/",
        f"reservations/{party.pk}/",
        f"reservations/{party.pk}/cancel/",
    ):
        assert "<small>Penang</small>" in manager_client.get(f"/admin/desk/{screen}").text


def test_the_desk_tries_a_sister_with_all_that_it_typed(desk_client):
    home = catalog()
    sister = open_sister(home)
    typed = {"of": home.festival.pk, "when": eve_dinner(home).pk, "setId": "10a"}
    typed |= {"seatingType": "mainHall", "name": "Madam Ong", "notes": "By the window"}
    summary = desk_client.post(NEW, typed | {"look": 1}).json()["summary"]
    assert "Try Penang" in summary and "Tables left:" in summary
    page = desk_client.post(NEW, typed | {"sister": sister.festival.pk}).text
    assert f'name="of" value="{sister.festival.pk}"' in page
    assert f'name="when" value="{eve_dinner(sister).pk}" checked' in page
    assert "Madam Ong" in page and "By the window" in page
    assert not Reservation.objects.exists()


def test_a_booking_moves_with_its_money_and_links(desk_client, jixing_client, mailoutbox):
    party = book()
    link, sister = urlsplit(manage_url(party)).path, open_sister(catalog())
    edit(sister.menus["10a"], price=sister.menus["10a"].price + 100)
    assert move(desk_client, party).status_code == 302
    moved = fresh(party)
    assert (moved.festival, moved.status, moved.deposit) == (
        sister.festival,
        "confirmed",
        party.deposit,
    )
    assert moved.subtotal == party.subtotal + 100
    assert [each.slot for each in Claim.objects.all()] == [slot()]
    run_due()
    assert "now at Penang: 1 Jalan Penang" in mailoutbox[-1].body
    assert "1 Jalan Penang" in jixing_client.get(link, follow=True).text


def test_a_takeaway_order_moves_too(desk_client):
    order = takeaway()
    sister = open_sister(catalog())
    move(desk_client, order)
    assert (fresh(order).festival, fresh(order).total) == (sister.festival, Decimal("795.76"))


def test_nothing_moves_to_a_full_outlet_or_at_an_unseen_price(desk_client):
    party = book()
    sister = open_sister(catalog())
    address = f"/admin/desk/reservations/{party.pk}/move/"
    shown = desk_client.get(address).context["shown"]
    edit(sister.menus["10a"], price=2000)
    assert "Nothing was moved yet" in desk_client.post(address, {"move": shown}).text
    edit(slot(), tables=1, kept_back=0)
    book()
    assert "is full" in move(desk_client, party).text
    assert fresh(party).festival == party.festival


def test_limited_staff_have_no_sister_to_move_to(jixing):
    home, party = catalog(), book()
    sister = open_sister(home)
    client = client_at(home.outlet, "desk")
    client.post(f"/admin/desk/reservations/{party.pk}/move/", {"to": sister.festival.pk, "move": 1})
    assert fresh(party).festival == home.festival
    typed = {"of": home.festival.pk, "sister": sister.festival.pk}
    assert client.post(NEW, typed).status_code == 404


def test_a_limited_manager_is_not_offered_the_statements(manager_client):
    link, awaiting = 'href="/admin/money/statements/"', "/admin/money/awaiting/"
    assert link in manager_client.get(awaiting).text
    limited = client_at(catalog().outlet, "manager").get(awaiting)
    assert limited.status_code == 200 and "/admin/money/statements/" not in limited.text


def test_a_guest_is_offered_a_sister_when_theirs_is_full(jixing, jixing_client):
    home = catalog()
    edit(slot(), tables=1, kept_back=0)
    book()
    sister = open_sister(home)
    page = jixing_client.get(f"/{home.festival.slug}/book/", wishes()).text
    [link] = re.findall(rf'href="(/{sister.festival.slug}/book/[^"]+)"', page)
    there = jixing_client.get(unescape(link))
    assert there.context["form"].proposal.quote.day_sitting_id == eve_dinner(sister).pk
    edit(sister.festival, published=False)
    assert "other outlets" not in jixing_client.get(f"/{home.festival.slug}/book/", wishes()).text


def test_outlets_stand_together_against_last_year(manager_client, desk_client):
    home, _party, in_time, late = catalog(), book(), book(), book()
    year = max(home.days).year
    earlier = copy_festival(home.festival.pk, year=year - 1, outlet=home.outlet)
    then = localdate(timezone=home.outlet.zone) - (anchor("cny", year) - anchor("cny", year - 1))
    edit(in_time, festival=earlier, made_on=then)
    edit(late, festival=earlier, made_on=then + dt.timedelta(days=1))
    open_sister(home)
    book()
    rows = standings(catalog_of(home.festival.pk))
    assert [(row.sales.bookings, row.last_year and row.last_year.bookings) for row in rows] == [
        (1, 1),
        (1, None),
        (2, 1),
    ]
    assert rows[-1].received == Decimal("1262.08")
    for screen in ("/admin/", "/admin/desk/dashboard/"):
        page = manager_client.get(screen).text
        assert "All outlets" in page and "Last year: 1" in page and "RM 1,262.08" in page
    page = desk_client.get("/admin/").text
    assert "All outlets" in page and "RM 1,262.08" not in page


@pytest.mark.parametrize("abroad", [{"phone": "+65 6123 4567"}, {"time_zone": "Asia/Singapore"}])
def test_an_outlet_is_in_its_restaurants_country(owner_client, abroad):
    address = "/admin/restaurant/outlets/add/"
    assert "is in Malaysia, and charges in MYR" in owner_client.get(address).text
    typed = {"name": "Two", "name_zh": "二", "address": "1 Road", "phone": "04-229 1234"}
    assert submit(owner_client, address, **typed | abroad).status_code == 200
    assert submit(owner_client, address, **typed).status_code == 302


def test_only_an_unused_outlet_is_deleted(owner_client):
    def delete(outlet):
        return owner_client.post(f"/admin/restaurant/outlets/{outlet.pk}/delete/")

    used, spare, staffed = catalog().outlet, *(Outlet.objects.create(name=x) for x in "ab")
    client_at(staffed)
    assert "It has the festival" in delete(used).text
    assert "is limited to it" in delete(staffed).text
    delete(spare)
    assert list(Outlet.objects.all()) == [used, staffed]
