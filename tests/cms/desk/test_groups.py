"""A restaurant with several outlets."""

import datetime as dt
import re
from decimal import Decimal
from html import unescape

import pytest
from django.utils.timezone import localdate

from booking.desk.outlets import standings
from cms.owner.copying import copy_festival
from festivals.calendar import anchor
from festivals.catalog import catalog_of
from tenants.jobs.running import run_due
from tests.cms.owner.screens import submit
from tests.fixtures.bookings import book, catalog, day, edit, slot, wishes
from tests.fixtures.outlets import open_sister


def eve_dinner(at):
    return at.sittings_on(dt.date.fromisoformat(day()))["dinner-1"]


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
