"""A person limited to one outlet reaches nothing of another, on every route."""

import io
import re
import zipfile
from itertools import product

import pytest
from django.apps import apps
from django.conf import settings
from django.db import connection, transaction
from django.db.models import Count

from booking.models import Family, LedgerEntry, Reservation, StrayPayment, Task
from cms.owner.models import FestivalPage
from cms.staff.outlets import OnlyOutlets
from festivals.catalog import catalog_of
from festivals.models import Festival, Outlet, Profile
from tenants.visibility import limited_to
from tests.fixtures.belongings import PARAMETER, Belongings
from tests.fixtures.bookings import book, catalog, edit, guest
from tests.fixtures.outlets import client_at, open_sister
from tests.fixtures.routes import routes
from tests.fixtures.staff import client_for

SECRETS = [b"jixingsecret", b"Hiddenplace", b"Hiddenfeast"]
ADMIN = [route for route in routes(settings.ROOT_URLCONF) if route.startswith("admin/")]


class Elsewhere:
    """One of everything at another outlet than `home`, and requests that ask for it."""

    def __init__(self, restaurant):
        self.home = catalog()
        self.other = other = open_sister(self.home, "Hiddenplace")
        festival = other.festival
        edit(festival, name="Hiddenfeast")
        FestivalPage.objects.filter(festival=festival).update(
            title="Hiddenfeast", draft_title="Hiddenfeast"
        )
        self.things = Belongings(restaurant, "+60123456789")
        apps.get_model("wagtailimages.Image").objects.update(title="A photo, which outlets share")
        page = FestivalPage.objects.get(festival=festival)
        self.things.fields |= dict.fromkeys(["festival", "of"], festival.pk)
        self.things.fields |= {"q": "jixings", "waiting": 1, "id": page.pk}
        self.ids = {
            "festival_id": festival.pk,
            "revision_id": page.latest_revision_id,
            "page": page.pk,
            "desk/sittings/": self.things.reservation.day_sitting_id,
            "sets/": festival.menus.first().pk,
            "menus/": festival.menus.first().pk,
            "days/": festival.days.first().pk,
            "sittings/": festival.sittings.first().pk,
            "seatings/": festival.seatings.first().pk,
            "offers/": festival.offers.first().pk,
            "windows/": next(iter(other.windows.values())).sitting_id,
            "items/": next(iter(other.takeaway.values())).pk,
            "add-ons/": festival.add_ons.first().pk,
        }
        self.rows = self._rows()

    def paths(self, route):
        def values(converter, name):
            if converter != "int" and not re.search("(id|pk)$", name):
                return self.things.values_for(route, converter, name)
            if name == "festival_id" and "<int:pk>" in route:  # its part, by way of our festival
                return [self.other.festival.pk, self.home.festival.pk]
            texts = name, PARAMETER.sub("", route)
            where = ([pk] for text in texts for key, pk in self.ids.items() if key in text)
            return next(where, None) or self.things.values_for(route, converter, name)

        template = "/" + PARAMETER.sub("{}", route.replace("\\", ""))
        choices = [values(*found) for found in PARAMETER.findall(route)]
        return [template.format(*each) for each in product(*choices)]

    def _rows(self):
        """Every booking, all its money and all that waits for staff are the other outlet's."""
        tables = ["reservation", "ledgerentry", "task", "refund", "event", "waitlistentry"]
        whole = [f"booking_{table}" for table in tables]
        whole += [f"festivals_festival WHERE id = {self.other.festival.pk}"]
        parts = ["day", "sitting", "seating", "setmenu", "addon", "offer"]
        whole += [f"festivals_{x} WHERE festival_id = {self.other.festival.pk}" for x in parts]
        with connection.cursor() as cursor:
            each = (f"SELECT (x.*)::text FROM (SELECT * FROM {rows}) x" for rows in whole)
            cursor.execute(" UNION ALL ".join(each))
            return sorted(cursor.fetchall())

    def reached(self, client, walked):
        client.raise_request_exception, cookies = False, client.cookies.output(header="")
        for path in (path for route in walked for path in self.paths(route)):
            for send in self.things.requests(client, path, "jixing.localhost"):
                client.cookies.load(cookies)
                with transaction.atomic():
                    response = send()
                    faults = [each for each in SECRETS if each in opened(b"".join(response))]
                    faults += ["crash"] * (response.status_code >= 500)
                    method = response.request["REQUEST_METHOD"]
                    if method == "POST" and not faults:
                        faults += ["rows"] * (self._rows() != self.rows)
                    transaction.set_rollback(True)
                if faults:
                    yield method, path, faults


def opened(body):
    if not body.startswith(b"PK"):
        return body
    with zipfile.ZipFile(io.BytesIO(body)) as book:
        return b"".join(map(book.read, book.namelist()))


@pytest.fixture
def elsewhere(jixing, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    return Elsewhere(jixing)


def test_a_limited_manager_reaches_nothing_of_another_outlet(elsewhere):
    client = client_at(elsewhere.home.outlet)
    assert list(elsewhere.reached(client, ADMIN)) == []
    elsewhere.things.fields["download"] = ""
    assert list(elsewhere.reached(client, ["admin/money/report/"])) == []


def test_the_same_requests_open_it_to_its_own_manager(elsewhere):
    """Otherwise the walk could pass by asking for nothing real."""
    client = client_at(elsewhere.other.outlet)
    elsewhere.things.fields["download"] = ""
    for route in [
        "admin/",
        "admin/desk/reservations/",
        "admin/desk/reservations/<int:pk>/",
        "admin/desk/sittings/<int:pk>/",
        "admin/desk/waitlist/",
        "admin/money/attention/",
        "admin/money/report/",
        "admin/money/receipts/<int:pk>/",
        "admin/money/tasks/<int:pk>/done/",
        "admin/festivals/<int:festival_id>/days/<int:pk>/",
        "admin/pages/<int:page_id>/edit/",
    ]:
        found = [faults for *_, faults in elsewhere.reached(client, [route])]
        assert found and not any("crash" in faults for faults in found), route


def test_every_kind_of_query_is_limited(elsewhere):
    StrayPayment.objects.create(payment_intent="pi", amount=1, paid_at="2027-01-01T00:00Z")
    with limited_to(OnlyOutlets((elsewhere.home.outlet.pk,))):
        assert Reservation._base_manager.count() == 0
        assert not LedgerEntry.objects.exists()
        assert not elsewhere.things.reservation.events.all()
        assert Task.objects.update(note="") == 0
        assert Task.objects.all().delete()[0] == 0
        assert list(Outlet.objects.annotate(n=Count("festivals")).values_list("n")) == [(1,)]
        assert not StrayPayment.objects.exists()  # of no outlet, and so hidden
        assert Profile.objects.count() == 1
        with pytest.raises(Festival.DoesNotExist):
            catalog_of(elsewhere.other.festival.pk)
    assert Task.objects.exclude(note="").exists()


def test_a_limited_manager_copies_a_festival_past_names_they_cannot_see(jixing):
    home = catalog()
    sister = open_sister(home)
    edit(sister.festival, slug=f"cny-{max(home.days).year + 1}")
    year = max(home.days).year + 1
    client_at(home.outlet).post(f"/admin/festivals/{home.festival.pk}/copy/", {"year": year})
    assert (catalog().festival.slug, catalog().outlet) == (f"cny-{year}-2", home.outlet)


def test_an_owner_limits_someone_and_lifts_the_limit(owner_client):
    home = catalog()
    open_sister(home)
    theirs, desk = f"/admin/desk/reservations/{book().pk}/", client_for("desk")
    person = f"/admin/staff/{desk.user.pk}/"
    owner_client.post(person, {"action": "role", "role": "desk", "outlets": home.outlet.pk})
    assert desk.get(theirs).status_code == 404
    refused = owner_client.post(
        person, {"action": "role", "role": "owner", "outlets": home.outlet.pk}
    )
    assert "An owner sees every outlet" in refused.text
    assert desk.get(theirs).status_code == 404
    owner_client.post(person, {"action": "role", "role": "desk"})
    assert desk.get(theirs).status_code == 200


def test_a_family_comes_into_sight_once_it_books_at_their_outlet(jixing):
    home, contact = catalog(), guest()
    book(contact=contact)
    sister = open_sister(home)
    with limited_to(OnlyOutlets((sister.outlet.pk,))):
        assert not Family.objects.exists()
        book(contact=contact)
        assert Family.objects.get().visits.count() == 1
    assert Family.objects.get().visits.count() == 2
