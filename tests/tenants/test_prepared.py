"""Prepared statements, of which each restaurant has its own."""

import pytest
from django.db import DatabaseError, connection, transaction

from festivals.models import Profile
from tenants.backend import statements
from tenants.context import entered
from tenants.prepared import objects, rows

SHARE = "SELECT reference_prefix, 1 / %s FROM festivals_profile"


def prefix_at(restaurant):
    """By a prepared statement, which the ORM must agree with."""
    with entered(restaurant):
        [profile] = objects(Profile, "id = %s", 1)
        assert profile.reference_prefix == Profile.objects.get().reference_prefix
        return profile.reference_prefix


def prepared(pattern):
    with connection.cursor() as cursor:
        cursor.execute("SELECT name FROM pg_prepared_statements WHERE name ~ %s", [pattern])
        return {name for (name,) in cursor}


def test_each_restaurant_keeps_its_own_through_a_rollback(committed, orchid, jixing):
    seen = [prefix_at(each) for each in (jixing, orchid)]
    names = prepared("festivals_profile")
    assert seen[0] == "JX" != seen[1] and len(names) == 2
    with transaction.atomic():
        prefix_at(jixing)
        transaction.set_rollback(True)
    assert [prefix_at(each) for each in [jixing, orchid] * 3] == seen * 3
    assert prepared("festivals_profile") == names


def test_one_that_fails_does_not_leave_the_last_restaurant_in_place(committed, orchid, jixing):
    """Its error undoes the change of restaurant that was sent with it."""
    for after in (lambda: Profile.objects.get().reference_prefix, lambda: rows(SHARE, [1])[0][0]):
        prefix_at(orchid)
        with pytest.raises(DatabaseError, match="division by zero"):
            rows(SHARE, [0])
        assert after() == "JX"


def test_the_least_used_make_room(committed, jixing, monkeypatch):
    monkeypatch.setattr(statements, "MOST", 3)
    connection.close()
    for n in [1, 2, 1, 3, 1, 4, 1, 5, 2]:
        assert rows(f"SELECT {n} + %s", [10]) == [(n + 10,)]
    assert prepared(".") == {"statement_0", "statement_4", "statement_5"}


@pytest.mark.parametrize("text", ["'); DROP TABLE x; --", "\\' $1 %s %(a)s %", "$$ 团圆\n"])
def test_text_stays_text(jixing, text):
    assert rows("SELECT %s::text, %s::text[]", [text, [text]]) == [(text, [text])]
    named = "SELECT %(a)s::text, %(b)s::int, %(a)s::text"
    assert rows(named, {"b": -1, "a": text}) == [(text, -1, text)]
