"""The owner connects Stripe, and the screen says how the account really stands."""

import re

import pytest
from django.utils.timezone import now

from booking.payments.stripe import accounts
from tenants.jobs.running import run_due
from tenants.versions import change_restaurant, refresh_restaurant
from tests.fixtures.bookings import catalog, hold
from tests.fixtures.stripe import ACCOUNT, pay_online

SCREEN = "/admin/money/stripe/"


@pytest.fixture
def state(standin, owner_client):
    return lambda: re.search('data-state="(.*?)"', owner_client.get(SCREEN).text)[1]


@pytest.fixture
def connect(standin, owner_client):
    """Press Connect, and wait as a browser does. Gives the redirect that follows."""

    def press():
        waiting = owner_client.post(f"{SCREEN}connect/", follow=True)
        run_due()
        return owner_client.get(waiting["Refresh"].partition("url=")[2])

    owner_client.post(f"{SCREEN}disconnect/")
    return press


def link_of(redirect):
    return redirect["Location"].rpartition("/onboarding/")[2]


def takes_cards():
    refresh_restaurant()
    return catalog().takes_cards


def test_online_payment_is_offered_only_once_stripe_is_ready(standin, owner_client, state, connect):
    assert state() == "none"
    standin.faults.down = True
    assert "not answering" in owner_client.get(connect()["Location"]).text
    standin.faults.down = False
    owner_client.post(f"{SCREEN}connect/")
    assert connect()["Location"].startswith(f"{standin.url}/onboarding/")
    assert (state(), takes_cards()) == ("unfinished", False)
    assert standin.accounts.leave_onboarding(link_of(connect()), finished=True).endswith(SCREEN)
    assert (state(), takes_cards()) == ("ready", True)
    assert "needs more details" not in owner_client.get(SCREEN).text
    pay_online(standin, hold())
    assert standin.statement()[0]["account"] == accounts.current_account().account_id
    assert len(standin.books.all("v2.core.account")) == 1


def test_an_account_under_review_is_followed_by_its_events(standin, state, connect, hear):
    standin.accounts.leave_onboarding(link_of(connect()), finished=True, approved=False)
    assert state() == "review"  # though a requirement is eventually due from the owner
    account, seen = accounts.current_account().account_id, []
    for change in (standin.set_account_ready, standin.cut_off):
        change(account)
        hear()
        seen.append(takes_cards())
    assert (seen, state()) == ([True, False], "unreachable")


def test_stripe_returns_the_owner_to_the_host_where_they_are_signed_in(jixing, standin, connect):
    jixing.domains.create(name="book.jixing.example", verified_at=now())
    change_restaurant(jixing, primary_domain="book.jixing.example")
    back = standin.accounts.leave_onboarding(link_of(connect()), finished=True)
    assert back == f"http://jixing.localhost{SCREEN}"


def test_a_country_that_the_platform_cannot_serve_is_named(standin, owner_client, connect):
    standin.faults.closed_country = "MY"
    assert "connected accounts in MY" in owner_client.get(connect()["Location"]).text


def test_an_address_alone_opens_no_account(standin, owner_client):
    owner_client.post(f"{SCREEN}disconnect/")
    assert "not answering" in owner_client.get(f"{SCREEN}?connecting=1", follow=True).text
    run_due()
    assert standin.books.all("v2.core.account") == []


def test_the_screen_lists_only_what_checkout_offers(standin, owner_client, state):
    assert "<dd>Cards, FPX</dd>" in owner_client.get(SCREEN).text
    standin.turn_off(ACCOUNT, ["fpx"])
    assert "<dd>Cards</dd>" in owner_client.get(SCREEN).text
    standin.turn_off(ACCOUNT, ["card", "fpx"])
    assert (state(), takes_cards()) == ("off", False)


def test_without_keys_the_screen_says_so(owner_client):
    assert "Stripe is not available" in owner_client.post(f"{SCREEN}connect/", follow=True).text
