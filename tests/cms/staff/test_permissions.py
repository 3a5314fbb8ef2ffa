"""Every admin route, with every role and with outsiders."""

import json
import re
from fnmatch import fnmatch
from pathlib import Path

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.urls import get_resolver
from wagtail.users.models import UserProfile

from cms.staff.roles import Role, group_of
from cms.staff.routes import CLOSED, PUBLIC, rule_for
from tests.fixtures.routes import walk
from tests.fixtures.staff import client_for

SCRIPT = {"x-requested-with": "XMLHttpRequest"}  # a refusal is then a plain 403
UUID = "00000000-0000-0000-0000-000000000001"


RANKS = ["anyone", "kitchen", "desk", "manager", "owner"]
LINES = Path(__file__).with_name("who_may.txt").read_text().splitlines()
TABLE = [line.split() for line in LINES if line and not line.startswith("#")]


def admin_routes():
    """An address for each route, and the rule by which the product guards it."""
    found = {}
    for route, view in walk(get_resolver().url_patterns):
        if route.startswith("admin/") and view.__name__ != "default":  # Wagtail's "not found"
            path = "/" + re.sub("<[^>]*>", "1", re.sub("<uuid:[^>]*>", UUID, route))
            path = path.replace("\\", "")
            stated = getattr(view, "permission", None)
            found.setdefault(path, stated or rule_for(path.removeprefix("/admin/")))
    return found


def pinned(path):
    """The lowest role that the table lets in, or None."""
    short = path.removeprefix("/admin").replace(UUID, "1")
    return next((role for role, pattern in TABLE if fnmatch(short, pattern)), None)


def test_every_admin_route_is_guarded_as_the_table_says(jixing):
    users, routes = {role.value: client_for(role).user for role in Role}, admin_routes()

    def lowest(rule):
        assert rule, "Guard each route with @requires, or list it in cms.staff.routes."
        allowed = (role for role, user in users.items() if user.has_perm(rule))
        return {PUBLIC: "anyone", CLOSED: None}.get(rule, next(allowed, None))

    assert {path: lowest(rule) for path, rule in routes.items()} == {
        path: pinned(path) for path in routes
    }
    shorts = [path.removeprefix("/admin").replace(UUID, "1") for path in routes]
    assert [each for _, each in TABLE if not any(fnmatch(path, each) for path in shorts)] == []


@pytest.mark.parametrize("role", Role)
def test_a_role_is_refused_what_is_not_its_own(jixing, role):
    client = client_for(role)
    for path in admin_routes():
        if pinned(path) is None:
            assert client.get(path, headers=SCRIPT).status_code == 404, path
        elif RANKS.index(role) < RANKS.index(pinned(path)):
            for send in (client.get, client.post):
                assert send(path, headers=SCRIPT).status_code == 403, path


def test_outsiders_get_nowhere(jixing):
    stranger, neighbour = Client(), client_for("owner", "orchid")
    for path in admin_routes():
        for client in (stranger, neighbour) if pinned(path) != "anyone" else ():
            answer = client.get(path, headers=SCRIPT | {"host": "jixing.localhost"})
            assert answer.status_code == (403 if pinned(path) else 404), path


@pytest.mark.parametrize("role", Role)
def test_the_menu_offers_only_what_opens(jixing, role):
    client = client_for(role)
    home = client.get("/admin/").content.decode()
    sidebar = json.loads(re.search('id="wagtail-sidebar-props"[^>]*>(.*?)</script>', home)[1])
    links = set(re.findall('"url": "(/admin/[^"]*)"', json.dumps(sidebar))) - {"/admin/logout/"}
    assert ("/admin/staff/" in links) == (role == Role.OWNER)
    for link in links:
        assert client.get(link, headers=SCRIPT, follow=True).status_code == 200, link


def test_the_menu_follows_a_change_of_role_name_or_language_at_once(jixing):
    client = client_for(Role.DESK)
    user = User.objects.get(pk=client.session["_auth_user_id"])

    def sidebar():
        home = client.get("/admin/").text
        shown = json.loads(re.search('id="wagtail-sidebar-props"[^>]*>(.*?)</script>', home)[1])
        return json.dumps(shown, ensure_ascii=False)

    assert "/admin/staff/" not in sidebar()
    user.groups.set([group_of(Role.OWNER)])
    assert "/admin/staff/" in sidebar()
    User.objects.filter(pk=user.pk).update(first_name="Ah Ling")
    assert "Ah Ling" in sidebar()
    UserProfile.objects.filter(user=user).update(preferred_language="zh-hans")
    assert "员工" in sidebar()
