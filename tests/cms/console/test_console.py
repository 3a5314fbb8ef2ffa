import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils.timezone import now
from django_otp.oath import totp
from django_otp.plugins.otp_totp.models import TOTPDevice

from cms.console import operators, urls
from deploy.commands.restaurant import appoint
from tenants.context import entered
from tenants.jobs.running import run_due
from tenants.models import Domain, Job, Restaurant
from tests.fixtures.bookings import book, hold, refusal

EMAIL, PASSWORD = "ops@example.com", "a long password"
NEW = {"name": "Golden Carp", "slug": "carp", "country": "SG", "owner_email": "o@example.com"}


def give_password(client):
    with entered(None):
        link = operators.invite(EMAIL)
    form = client.get(link)["Location"]
    client.post(form, {"new_password1": PASSWORD, "new_password2": PASSWORD})
    client.post("/console/sign-in/", {"username": EMAIL.upper(), "password": PASSWORD})
    return link


def give_code(client, off_by=0):
    client.get("/console/sign-in/code/")
    with entered(None):
        code = (totp(TOTPDevice.objects.get().bin_key) + off_by) % 10**6
    return client.post("/console/sign-in/code/", {"code": f"{code:06}"})


@pytest.fixture
def console(platform_client):
    give_password(platform_client)
    give_code(platform_client)
    return platform_client


def guarded_paths():
    values = {"slug": "jixing", "pk": 1}
    for route in urls.urlpatterns:
        if route.name not in ("sign_in", "second_step", "sign_out", "welcome"):
            arguments = {name: values[name] for name in route.pattern.converters}
            yield reverse(f"console:{route.name}", "deploy.http.urls.platform", kwargs=arguments)


def test_every_screen_needs_both_the_password_and_the_code(platform_client):
    def sent_to():
        asks = (platform_client.get, platform_client.post)
        return {ask(path)["Location"] for path in guarded_paths() for ask in asks}

    assert sent_to() == {"/console/sign-in/"}
    give_password(platform_client)
    assert "wrong" in give_code(platform_client, off_by=1).text
    assert sent_to() == {"/console/sign-in/code/"}


def test_the_demo_asks_for_a_code_once_one_is_set_up(platform_client, settings):
    settings.DEMO = True
    give_password(platform_client)
    assert platform_client.get("/console/").status_code == 200
    give_code(platform_client)
    platform_client.post("/console/sign-out/")
    platform_client.post("/console/sign-in/", {"username": EMAIL, "password": PASSWORD})
    assert platform_client.get("/console/")["Location"] == "/console/sign-in/code/"


def test_the_welcome_link_works_once(platform_client):
    assert "has been used" in platform_client.get(give_password(platform_client)).text


def test_a_removed_or_reset_operator_is_signed_out(console):
    assert console.get("/console/").status_code == 200
    assert operators.dismiss(EMAIL)
    assert console.get("/console/").status_code == 302
    operators.invite(EMAIL)
    assert console.get("/console/").status_code == 302


def test_a_restaurants_staff_cannot_sign_in(jixing, platform_client):
    User.objects.create_superuser(EMAIL, password=PASSWORD)
    response = platform_client.post("/console/sign-in/", {"username": EMAIL, "password": PASSWORD})
    assert response.context["form"].errors


def test_guessing_passwords_locks_that_name_at_that_address(platform_client):
    give_password(platform_client)
    platform_client.post("/console/sign-out/")

    def attempt(password, address="198.51.100.1"):
        form = {"username": EMAIL, "password": password}
        return platform_client.post("/console/sign-in/", form, REMOTE_ADDR=address).status_code

    assert [attempt("guess") for _ in range(5)] == [200, 200, 200, 200, 429]
    form = {"username": EMAIL, "password": PASSWORD}
    locked = platform_client.post("/console/sign-in/", form, REMOTE_ADDR="198.51.100.1")
    assert (locked.status_code, "Wait 15 minutes" in locked.text) == (429, True)
    assert attempt(PASSWORD, "198.51.100.2") == 302


def test_the_list_counts_each_restaurants_bookings_in_a_fixed_number_of_queries(console, jixing):
    book(), hold()
    with CaptureQueriesContext(connection) as both:
        rows = console.get("/console/").context["rows"]
    assert [(each.slug, each.can_charge, tuple(counts)) for each, counts in rows] == [
        ("jixing", True, (1, 2, 2)),
        ("orchid", True, (0, 0, 0)),
    ]
    selects = sum(query["sql"].lstrip().startswith("SELECT") for query in both)
    with CaptureQueriesContext(connection) as one:
        assert len(console.get("/console/", {"q": "吉星"}).context["rows"]) == 1
    assert sum(query["sql"].lstrip().startswith("SELECT") for query in one) == selects


def test_suspending_stops_new_bookings_until_resumed(console):
    def inside():
        return entered(Restaurant.objects.get(slug="jixing"))

    assert "Suspended" in console.post("/console/r/jixing/suspend/", follow=True).text
    with inside():
        assert refusal(hold)
    console.post("/console/r/jixing/resume/")
    with inside():
        assert hold().upcoming


def test_failed_jobs_are_shown_and_retried_for_that_restaurant_alone(console):
    ours, theirs = (
        Job.objects.create(
            restaurant=each, name="send", due=now(), finished_at=now(), state="failed", error="<b>"
        )
        for each in Restaurant.objects.all()
    )
    assert "&lt;b&gt;" in console.get("/console/r/jixing/").text
    console.post(f"/console/r/jixing/jobs/{theirs.pk}/retry/")
    console.post("/console/r/jixing/jobs/retry/")
    assert dict(Job.objects.values_list("pk", "state")) == {ours.pk: "pending", theirs.pk: "failed"}


def test_onboarding_shows_progress_and_can_be_run_again(console):
    response = console.post("/console/onboard/", NEW | {"slug": "Golden Carp "}, follow=True)
    assert response.context["progress"][0] == 0 < response.context["progress"][1]
    Job.objects.update(state="failed", error="OSError: the disk is full")
    assert "the disk is full" in console.get("/console/r/golden-carp/").text
    console.post("/console/r/golden-carp/set-up/")
    assert list(Job.objects.values_list("state", "error")) == [("pending", "")]
    assert "Setting up" in console.get("/console/").text


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("slug", "jixing"),
        ("slug", "www"),
        ("slug", "金鲤"),
        ("name", "a\nb"),
        ("country", "XX"),
        ("owner_email", "nobody"),
    ],
)
def test_a_refused_form_names_the_field_and_keeps_what_was_typed(field, value, console):
    form = console.post("/console/onboard/", NEW | {field: value}).context["form"]
    assert (list(form.errors), form[field].value()) == ([field], value)
    assert Restaurant.objects.count() == 2


def test_only_a_known_owner_is_let_back_in(console, jixing, mailoutbox):
    def send(email, **answer):
        return console.post("/console/r/jixing/owner/", {"email": email, **answer}).text

    TOTPDevice.objects.create(user=User.objects.get(username="owner@jixing.example"))
    for stranger in ("onwer@jixing.example", "manager@jixing.example"):
        assert "not an owner" in send(stranger, sure="yes")
    assert "valid email" in send("heir", sure="yes")
    assert "Send a password link?" in send("owner@jixing.example")
    assert TOTPDevice.objects.exists()
    send("Owner@jixing.example ", sure="yes")
    run_due()
    assert [mail.to for mail in mailoutbox] == [["owner@jixing.example"]]
    assert User.objects.filter(groups__name="owner").count() == 1
    assert not TOTPDevice.objects.exists()


def test_a_new_owner_is_appointed_at_the_command_line(jixing, mailoutbox):
    appoint(slug="jixing", email="Heir@example.com")
    run_due()
    assert [mail.to for mail in mailoutbox] == [["heir@example.com"]]
    assert User.objects.filter(groups__name="owner").count() == 2


def test_a_short_name_is_not_given_away_while_its_restaurant_is_set_up(console):
    console.post("/console/onboard/", NEW)
    other = NEW | {"name": "Silver Carp", "owner_email": "else@example.com"}
    assert "Golden Carp is being set up" in console.post("/console/onboard/", other).text
    assert console.post("/console/onboard/", NEW)["Location"] == "/console/r/carp/"
    kept = Restaurant.objects.get(slug="carp")
    assert (kept.name, kept.owner_email) == ("Golden Carp", "o@example.com")


def test_removing_a_domain_in_use_asks_first_and_forwards_old_links(console, jixing):
    domain = Domain.objects.create(restaurant=jixing, name="a.example", verified_at=now())
    address = f"/console/r/jixing/domains/{domain.pk}/"

    def old_link():
        answer = Client().get("/privacy/?a=1", headers={"host": "a.example"})
        certified = Client().get("/tls/allowed", {"domain": "a.example"}).status_code == 200
        return answer.status_code, answer.get("Location"), certified

    console.post(address, {"action": "primary"})
    assert "Remove a.example?" in console.post(address, {"action": "remove"}).text
    assert old_link() == (200, None, True)
    removed = console.post(address, {"action": "remove", "sure": "yes"}, follow=True)
    assert "a.example now only forwards old links" in removed.text
    assert old_link() == (307, "http://jixing.localhost/privacy/?a=1", True)
    assert "Add it again" in console.post(address, {"action": "primary"}, follow=True).text
    console.post("/console/r/jixing/domains/", {"name": "a.example"})
    assert old_link() == (200, None, True)
    console.post(address, {"action": "remove", "sure": "yes"})
    assert "Stop forwarding a.example?" in console.post(address, {"action": "forget"}).text
    forgotten = console.post(address, {"action": "forget", "sure": "yes"}, follow=True)
    assert "a.example is no longer served" in forgotten.text
    assert old_link() == (404, None, False)


def test_domains_are_added_and_removed(console):
    refused = console.post("/console/r/jixing/domains/", {"name": "not a name"})
    assert "Give a host name" in refused.text
    assert 'value="not a name"' in refused.text
    added = console.post("/console/r/jixing/domains/", {"name": "a.example"}, follow=True)
    assert "Not served yet" in added.text
    pk = Domain.objects.get().pk
    assert console.post(f"/console/r/orchid/domains/{pk}/", {"action": "remove"}).status_code == 404
    console.post(f"/console/r/jixing/domains/{pk}/", {"action": "remove"})
    assert not Domain.objects.exists()
