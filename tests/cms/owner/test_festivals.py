"""Starting, naming and copying a festival; its terms; sharing it; the restaurant's settings."""

import datetime as dt
from decimal import Decimal

import pytest
import time_machine
from django.db import connection
from django.test.utils import CaptureQueriesContext

from booking.messages.reminders import replan_reminders
from cms.owner.models import FestivalPage
from festivals.calendar import anchor
from festivals.catalog import catalog_of
from festivals.copy import Copy
from festivals.models import Festival, Outlet
from festivals.refusals import Code
from tenants.jobs.queue import jobs_of
from tenants.models import StripeAccount
from tenants.versions import change_restaurant
from tests.cms.owner.screens import (
    PUBLISH,
    count_edit,
    edit_page,
    festival_page,
    form_values,
    saved,
    sections,
    set_url,
    soup,
    submit,
    upload,
    url,
    words,
)
from tests.fixtures.bookings import book, catalog, day, edit, fresh, hold, later, refusal
from tests.fixtures.large import large_festival
from tests.fixtures.staff import client_for

START = "/admin/festivals/new/"


def names():
    return [each.name_zh for each in catalog().days.values()]


@pytest.mark.parametrize(
    ("kind", "first", "last", "slug", "feast"),
    [
        ("cny", "2040-02-11", "2040-02-13", "cny-2040", "除夕"),
        ("midAutumn", "2040-09-19", "2040-09-21", "mid-autumn-2040", "中秋"),
        ("winterSolstice", "2040-12-20", "2040-12-21", "winter-solstice-2040", "冬至"),
        ("plain", "2040-05-12", "2040-05-13", "banquet-2040", "星期日"),
    ],
)
def test_a_new_festival_has_days_sittings_and_words(manager_client, kind, first, last, slug, feast):
    answer = saved(submit(manager_client, START, kind=kind, first=first, last=last, tables=7))
    assert answer.url == url("tables/")
    assert catalog().festival.slug == slug and feast in names()
    assert len(catalog().slots) == len(catalog().days) * len(catalog().sittings)
    assert {each.tables for each in catalog().slots.values()} == {7}
    assert all(festival_page().as_copy().headline) and not catalog().festival.published


def test_the_checklist_says_what_stops_publishing(manager_client, jixing_client):
    saved(submit(manager_client, START))
    assert "Before you can publish" in words(manager_client.get(url()))
    assert "Publish a set menu." in words(edit_page(manager_client))
    assert not catalog().festival.published
    add = manager_client.get(url("menus/")).url
    saved(submit(manager_client, add, PUBLISH, name="Joy", name_zh="喜", price="888"))
    assert "Ready to publish" in words(manager_client.get(url()))
    assert saved(edit_page(manager_client)).url == url("share/")
    assert "Joy 喜" in words(jixing_client.get(f"/{catalog().festival.slug}/"))


def test_a_festival_with_no_reservations_can_be_deleted(manager_client):
    saved(manager_client.post(url("delete/")))
    assert not Festival.objects.exists() and not FestivalPage.objects.exists()
    assert "Put your first festival on sale" in words(manager_client.get("/admin/"))


@pytest.mark.parametrize("slug", ["admin", "Media", "static", "privacy", "新年"])
def test_a_web_address_cannot_shadow_another_route(manager_client, slug):
    assert soup(submit(manager_client, url("name/"), slug=slug)).select(".error-message")


def test_a_web_address_is_tidied_and_is_fixed_once_booked(manager_client, jixing_client):
    saved(submit(manager_client, url("name/"), slug="New Year Feast", code="ny1"))
    assert jixing_client.get("/new-year-feast/").status_code == 200
    assert "-NY1-" in book().reference
    saved(submit(manager_client, url("name/"), slug="other"))
    assert catalog().festival.slug == "new-year-feast"


def test_next_year_is_copied_by_lunar_day(manager_client, jixing_client):
    eve = catalog().days[dt.date.fromisoformat(day())]
    saved(
        submit(manager_client, url(f"days/{eve.pk}/"), deposit_kind="percent", deposit_value="100")
    )
    saved(submit(manager_client, set_url("10a"), PUBLISH | {f"sold_on-{eve.pk}-price": "1388"}))
    book()
    old, old_names = catalog(), names()
    saved(submit(manager_client, url("copy/")))
    new, year = catalog(), eve.date.year + 1
    new_eve = anchor("cny", year) - dt.timedelta(days=1)
    assert names() == old_names and new.days[new_eve].name_zh == "除夕"
    assert (new.festival.slug, new.festival.published) == (f"cny-{year}", False)
    assert sum(each.tables for each in new.slots.values()) == 480
    assert new.sittings_on(new_eve)["lunch"].closed
    assert (new.served("10a", new_eve).price, new.terms(new_eve).deposit_value) == (1388, 100)
    assert new.served("10b").courses == old.served("10b").courses
    assert new.seatings["vipRoom"].only_sets == ["10b"] and list(new.add_ons) == list(old.add_ons)
    assert festival_page().as_copy().questions == old.copy.questions
    assert not new.festival.reservations.exists()
    assert catalog_of(old.festival.pk).served("10a", eve.date) == old.served("10a", eve.date)
    assert jixing_client.get("/").url == f"/{old.festival.slug}/"
    saved(edit_page(manager_client))
    with time_machine.travel(max(old.days) + dt.timedelta(days=2)):
        assert jixing_client.get("/").url == f"/cny-{year}/"


def test_a_festival_is_copied_while_its_page_is_an_unfinished_draft(manager_client):
    story = dict.fromkeys(["heading", "heading_zh", "body", "image"], "") | {"body_zh": "始于1962"}
    saved(edit_page(manager_client, sections(("story", story)), headline="", headline_zh="团圆"))
    saved(submit(manager_client, url("copy/")))
    draft = festival_page().get_latest_revision_as_object().as_copy()
    assert (draft.headline, draft.blocks[0].body) == (("", "团圆"), ("", "始于1962"))


def test_a_festival_is_copied_to_another_outlet(owner_client):
    year = min(catalog().days).year
    assert "another year, or another outlet" in words(submit(owner_client, url("copy/"), year=year))
    place = {
        "name": "Penang",
        "name_zh": "槟城",
        "address": "1 Example Road",
        "phone": "04-226 1234",
    }
    saved(submit(owner_client, "/admin/restaurant/outlets/add/", **place))
    dates, penang = list(catalog().days), Outlet.objects.last()
    saved(submit(owner_client, url("copy/"), year=year, outlet=penang.pk))
    assert (catalog().festival.slug, catalog().outlet.phone) == (
        f"cny-{year}-penang",
        "+6042261234",
    )
    assert list(catalog().days) == dates


def test_the_example_follows_what_is_typed_and_saves_nothing(owner_client):
    assert "Total RM 1,494.08 Deposit, on booking RM 747.04" in words(
        owner_client.get(url("terms/"))
    )
    typed = form_values(owner_client.get(url("terms/")))
    typed |= {"tax_rate": "8%", "deposit_kind": "perTable", "deposit_value": "RM300"}
    example = words(owner_client.post(url("terms/?example"), typed))
    assert "Total RM 1,519.84 Deposit, on booking RM 300.00" in example and "RM 150.00" in example
    assert hold(setId="10b").total == Decimal("1494.08")


def test_new_terms_bind_only_new_reservations(owner_client):
    old = book(setId="10b")
    tiers = {"refund_tiers-0-count": "14", "refund_tiers-1-percent": "", "refund_tiers-1-count": ""}
    saved(
        submit(
            owner_client,
            url("terms/"),
            tiers,
            tax_rate="8",
            deposit_value="30",
            cutoff_hours="1.5",
        )
    )
    new = hold(setId="10b")
    assert (new.total, new.deposit) == (Decimal("1519.84"), Decimal("455.95"))
    assert new.terms.refund_text().en == "Cancelling: full refund until 14 days before; then none."
    assert new.terms.cutoff_minutes == 90
    assert (fresh(old).total, fresh(old).terms) == (old.total, old.terms)


def test_the_eve_may_have_its_own_terms(manager_client):
    eve = url(f"days/{catalog().days[dt.date.fromisoformat(day())].pk}/")
    none = {f"refund_tiers-{n}-{part}": "" for n in (0, 1) for part in ("percent", "count")}
    saved(
        submit(
            manager_client,
            eve,
            none,
            own_refunds="on",
            deposit_kind="perTable",
            deposit_value="500",
        )
    )
    assert (hold().deposit, hold().refund_percent()) == (500, 0)
    assert hold(date=day(1)).terms.refund_tiers
    saved(submit(manager_client, eve, own_refunds=None, deposit_kind=""))
    assert hold().terms == catalog().terms()


@pytest.mark.parametrize(
    ("field", "typed", "why"),
    [
        ("deposit_value", "120", "more than 100%"),
        ("deposit_value", "S$50", "not a sum in MYR"),
        ("deposit_value", "", "above 0"),
        ("deposit_value", "RM100", "This is a sum"),
        ("menu_later_deposit", "RM300++", "the figure alone"),
        ("tax_rate", "101", "less than or equal to 100"),
        ("service_rate", "NaN", "Give a number"),
        ("refund_tiers-0-percent", "25", "later cannot give more back"),
        ("refund_tiers-0-count", "2", "at the same time"),
        ("refund_tiers-0-count", "", "a whole percentage"),
        ("opens_at", "0001-01-01T00:00", "from 2020 to 2099"),
        ("max_online_tables", "0", "greater than or equal to 1"),
    ],
)
def test_bad_terms_are_named_and_kept(owner_client, field, typed, why):
    answer = submit(owner_client, url("terms/"), {field: typed})
    assert why in words(answer) and form_values(answer)[field] == [typed]


def test_a_percentage_is_not_taken_for_a_sum(manager_client):
    answer = submit(manager_client, url("terms/"), deposit_kind="perTable", deposit_value="30％")
    assert "This is a percentage" in words(answer)


def test_sharing_warns_of_a_deposit_that_cannot_be_paid(owner_client):
    assert "must call you" not in words(owner_client.get(url("share/")))
    StripeAccount.objects.all().delete()
    saved(submit(owner_client, url("terms/"), transfer_details="", transfer_details_zh=""))
    assert "must call you" in words(owner_client.get(url("share/")))


def test_staff_are_told_of_a_suspension(jixing, desk_client):
    assert "suspended" not in words(desk_client.get("/admin/"))
    change_restaurant(jixing, suspended=True)
    assert "New bookings are suspended" in words(desk_client.get("/admin/"))


def test_before_booking_opens_the_page_says_when(manager_client, jixing_client):
    opens = f"{later(days=2):%Y-%m-%d}T10:00"
    saved(submit(manager_client, url("terms/"), opens_at=opens))
    assert catalog().festival.opens_at.astimezone(dt.UTC).hour == 2
    assert form_values(manager_client.get(url("terms/")))["opens_at"] == [opens]
    assert refusal(hold).code == Code.NOT_OPEN
    assert refusal(hold).message.en in words(jixing_client.get(f"/{catalog().festival.slug}/"))


def test_sharing_gives_the_link_its_code_and_a_poster(manager_client):
    link = f"http://jixing.localhost/{catalog().festival.slug}/"
    assert soup(manager_client.get(url("share/"))).select_one("#link")["href"] == link
    assert manager_client.get(url("share/qr/")).getvalue().startswith(b"\x89PNG")
    poster = manager_client.get(url("share/poster/"))
    assert link in words(poster) and "扫码订位" in words(poster)


def test_settings_reach_the_page_and_replan_reminders(owner_client, jixing_client):
    logo = upload(owner_client, "Our logo")
    saved(submit(owner_client, "/admin/restaurant/", name="Lucky Star", logo=logo.pk))
    served = jixing_client.get(f"/{catalog().festival.slug}/")
    assert "Lucky Star 吉星饭厅" in words(served) and soup(served).select(".brand img")
    assert not jobs_of(replan_reminders).exists()
    saved(submit(owner_client, "/admin/restaurant/", reminder_hours="24，168"))
    assert catalog().profile.reminder_hours == [168, 24] and jobs_of(replan_reminders).count() == 1


def test_only_an_owner_says_where_transfers_go(manager_client):
    saved(submit(manager_client, url("terms/"), transfer_details="To me", transfer_details_zh=""))
    assert not catalog().profile.takes_transfers


def test_a_new_time_zone_tells_the_guests(owner_client):
    edit(catalog().outlet, time_zone="Asia/Bangkok")
    party = book()
    saved(
        submit(
            owner_client,
            f"/admin/restaurant/outlets/{catalog().outlet.pk}/",
            time_zone="Asia/Kuala_Lumpur",
        )
    )
    assert fresh(party).revision == party.revision + 1


def test_no_form_fails_on_nonsense(owner_client):
    eve = next(iter(catalog().days.values()))
    forms = ["name/", "copy/", "terms/", "days/add/", f"days/{eve.pk}/"]
    forms += ["sittings/add/", "seatings/add/", "add-ons/add/"]
    others = [START, "/admin/restaurant/", "/admin/restaurant/outlets/add/", set_url("10a")]
    for address in [*map(url, forms), *others]:
        fields = form_values(owner_client.get(address)).keys() - {"logo", "transfer_qr", "photo"}
        for nonsense in ("", "\0", "-1", "9" * 400):
            answer = owner_client.post(address, dict.fromkeys(fields, nonsense) | PUBLISH)
            assert answer.status_code == 200, (address, nonsense)


def test_queries_do_not_grow_with_a_festival(jixing):
    client = client_for("owner")

    def own(captured):
        """Routing rereads the restaurant's row by the clock."""
        return sum("tenants_" not in query["sql"] for query in captured)

    def queries(size, slug):
        large = large_festival(days=size, menus=size, slug=slug)
        FestivalPage.start(large.festival, Copy())
        screens = [url(rest) for rest in ("", "tables/", "menus/", "terms/", "share/")]
        counts = []
        for address in [*screens, "/admin/festivals/", set_url("set-0")]:
            client.get(address)
            with CaptureQueriesContext(connection) as captured:
                assert client.get(address).status_code == 200
            counts.append(own(captured))
        edits = {}
        for each in large.slots.values():
            when = each.day_sitting
            edits |= count_edit(21, at=(when.day_id, when.sitting_id, each.seating_id))
        with CaptureQueriesContext(connection) as captured:
            saved(client.post(url("tables/"), edits))
        return [*counts, own(captured)]

    assert queries(45, "long") == queries(2, "short")
