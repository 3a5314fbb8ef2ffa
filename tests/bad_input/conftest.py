import pytest
from django.conf import settings as django_settings
from django.contrib.auth.models import User
from django.test import Client
from django.utils.timezone import now

from booking.spreadsheets import uploads
from booking.spreadsheets.models import Upload
from festivals.models import Profile
from tenants import domains
from tenants.context import entered
from tenants.jobs.running import run_due
from tenants.models import Domain, Job
from tests.bad_input.visiting import Visit
from tests.fixtures.belongings import Belongings
from tests.fixtures.bookings import catalog, day, edit, hold
from tests.fixtures.staff import client_for


@pytest.fixture
def things(jixing, standin, settings, tmp_path):
    """Something real for each parameter of a route."""
    settings.MEDIA_ROOT = tmp_path
    things = Belongings(jixing, "+60123456789")
    edit(Profile.objects.get(), transfer_details="DuitNow 000")
    things.values["token"].append(hold().token)
    things.values |= {"festival": [things.festival], "slug": ["jixing"]}
    book = f"Date,Time,Name,Pax,Set\n{day()},17:30,Mdm Koh,10,Unheard of"
    uploads.begin(upload := Upload(festival=catalog().festival, content=book.encode()))
    domain = Domain.objects.create(restaurant=jixing, name="book.example.com", verified_at=now())
    things.ids |= {"books/import/": [upload.pk], "domains/": [domain.pk]}
    run_due()
    assert Job.objects.exclude(error="").get().attempts == 0  # the one that Belongings made
    return things


@pytest.fixture
def guest(things):
    return Visit(Client(headers={"host": "jixing.localhost"}), django_settings.ROOT_URLCONF)


@pytest.fixture
def owner(things):
    return Visit(client_for("owner"), django_settings.ROOT_URLCONF)


@pytest.fixture
def operator(things, platform_client, settings, monkeypatch):
    settings.DEMO = True  # which has no second step
    monkeypatch.setattr(domains, "verify", lambda domain: None)  # it would call that host
    monkeypatch.setattr("tenants.onboarding.migrate_schema", lambda name: None)  # too slow
    monkeypatch.setattr("tenants.onboarding.open_restaurant", lambda: None)
    with entered(None):
        user = User.objects.create(username="ops@example.com", is_staff=True)
        platform_client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
    return Visit(platform_client, settings.PLATFORM_URLCONF)
