"""Every form on every page, sent twice. They are found from the routes, so a new one is too."""

import re
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from functools import partial
from unittest import mock

import pytest
from django.db import connection, transaction
from django.utils.timezone import now

from cms.staff.routes import CLOSED, rule_for
from deploy.http import repeats
from festivals.models import Seating
from tenants.context import entered
from tenants.models import Submission
from tests.cms.owner.screens import form_values, picture, url
from tests.fixtures.routes import routes
from tests.fixtures.staff import client_for

# Sessions, counts of tries, and reviews, which hold nothing until they are confirmed.
PASSING = re.compile(r"session|axes_|otp_|tenants_submission|booking_(review|attempt)")
WRITES = re.compile(r'(?:INSERT INTO|UPDATE|DELETE FROM) "?([\w.]+)')
# Forms that must be seen to act the first time, or they may all be failing at the door.
ACTING = {
    "guest": ["transfer/", "receipts/", "find/"],
    "owner": ["seatings/add/", "add-ons/add/", "copy/", "payment/", "admin/staff/"],
    "operator": ["onboard/", "suspend/"],
}
TYPED = {"price": "10", "owner_email": "a@example.com"}


def rows_of(tables):
    with connection.cursor() as cursor:
        for table in sorted(tables):
            cursor.execute(f"SELECT t::text FROM {table} t ORDER BY 1")
            yield table, cursor.fetchall()


def send(visit, form, restaurant):
    """The tables whose rows it changed."""
    before = {}

    def watch(execute, sql, *arguments):
        written = WRITES.match(sql.strip())
        if written and not PASSING.search(written[1]) and written[1] not in before:
            before.update(rows_of([written[1]]))
        return execute(sql, *arguments)

    values = form.values | {name: picture() for name in form.files}
    values |= {name: typed for name, typed in TYPED.items() if values.get(name) in ("", "Plain")}
    prepared = partial(watch, connection.run_prepared)  # which no execute wrapper sees
    if "company" in values:  # or it would be saved as it stands, which changes nothing
        values["company"] = "Plain Sdn Bhd"
    with connection.execute_wrapper(watch), mock.patch.object(connection, "run_prepared", prepared):
        visit.client.post(
            form.path, values | ({"csrfmiddlewaretoken": "t" * 64} if form.signed else {})
        )
    with entered(restaurant):
        return [table for table, rows in rows_of(before) if rows != before[table]]


@pytest.mark.parametrize("who", ACTING)
def test_no_form_acts_twice(who, request, things, jixing):
    visit, restaurant = request.getfixturevalue(who), None if who == "operator" else jixing
    walked = [
        route
        for route in routes(visit.urlconf)
        if route.startswith("admin/") == (who == "owner")
        and rule_for(route.removeprefix("admin/")) != CLOSED
    ]
    forms = visit.forms(path for route in walked for path in things.paths(route))
    acted, repeated = set(), {}
    for form in (each for each in forms if each.method == "POST" and each.on_a_page):
        visit.client.cookies.load(visit.cookies)
        with entered(None), transaction.atomic():
            if send(visit, form, restaurant):
                acted.add(visit.route(form.path))
                if again := send(visit, form, restaurant):
                    repeated[form.path] = again
            transaction.set_rollback(True)
    # Wagtail's script sends each photo as it is chosen, and asks what to do about a duplicate.
    repeated.pop("/admin/images/multiple/add/", None)
    assert repeated == {}
    assert [end for end in ACTING[who] if not any(each.endswith(end) for each in acted)] == []


def new_room(client):
    address = url("seatings/add/")
    return address, form_values(client.get(address)) | {"name": "Peony Room", "name_zh": "牡丹厅"}


def rooms():
    return Seating.objects.filter(name="Peony Room").count()


def test_two_clicks_at_once_make_one_room_and_both_lead_on(committed, jixing):
    owner = client_for("owner")
    address, values = new_room(owner)

    def click(_):
        try:
            return copy(owner).post(address, values)["Location"]
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        assert set(pool.map(click, range(2))) == {url("tables/")}
    assert rooms() == 1


def test_the_same_values_from_a_fresh_page_are_no_repeat(owner_client):
    for _ in range(2):
        owner_client.post(*new_room(owner_client))
    assert rooms() == 2


def test_a_refused_form_is_judged_again(owner_client):
    address, values = new_room(owner_client)
    for _ in range(2):
        assert "Nothing was saved" in owner_client.post(address, values | {"name": ""}).text


def test_a_repeat_is_told_to_wait_until_the_first_is_given_up(owner_client, monkeypatch):
    monkeypatch.setattr(repeats, "LOOKS", 1)
    form = new_room(owner_client)
    owner_client.post(*form)
    Submission.objects.update(location="")
    assert (owner_client.post(*form).status_code, rooms()) == (409, 1)
    Submission.objects.update(at=now() - repeats.ABANDONED_AFTER)
    assert (owner_client.post(*form).status_code, rooms()) == (302, 2)
