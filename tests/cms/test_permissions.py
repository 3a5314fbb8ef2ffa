"""Every admin route, with every role and with outsiders."""

import json
import re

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


def admin_routes():
    """An address for each route, and what it needs."""
    found = {}
    for route, view in walk(get_resolver().url_patterns):
        if route.startswith("admin/") and view.__name__ != "default":  # Wagtail's "not found"
            path = "/" + re.sub("<[^>]*>", "1", re.sub("<uuid:[^>]*>", UUID, route))
            path = path.replace("\\", "")
            stated = getattr(view, "permission", None)
            found.setdefault(path, stated or rule_for(path.removeprefix("/admin/")))
    return found


def test_every_admin_route_states_who_may_use_it(jixing):
    routes = admin_routes()
    assert len(routes) > 100
    unstated = [path for path, rule in routes.items() if rule is None]
    assert not unstated, "Guard these with @requires, or list them in cms.staff.routes."


@pytest.mark.parametrize("role", Role)
def test_a_role_is_refused_what_is_not_its_own(jixing, role):
    client = client_for(role)
    for path, rule in admin_routes().items():
        if rule == CLOSED:
            assert client.get(path, headers=SCRIPT).status_code == 404, path
        elif rule != PUBLIC and not client.user.has_perm(rule):
            for send in (client.get, client.post):
                assert send(path, headers=SCRIPT).status_code == 403, path


def test_outsiders_get_nowhere(jixing):
    stranger, neighbour = Client(), client_for("owner", "orchid")
    for path, rule in admin_routes().items():
        for client in (stranger, neighbour) if rule != PUBLIC else ():
            answer = client.get(path, headers=SCRIPT | {"host": "jixing.localhost"})
            assert answer.status_code == (404 if rule == CLOSED else 403), path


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
