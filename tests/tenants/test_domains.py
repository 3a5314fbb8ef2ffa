import socket

import pytest
from django.core.exceptions import ValidationError
from django.test import Client

from tenants import domains
from tenants.models import Restaurant

NAME = "book.jixing.example"


def served():
    page = Client().get("/admin/login/", headers={"host": NAME})
    certificate = Client().get("/tls/allowed", {"domain": NAME})
    assert page.status_code == certificate.status_code
    return page.status_code == 200


def point_every_name_at(port, monkeypatch):
    """Stands in for DNS."""
    connect = socket.create_connection
    monkeypatch.setattr(socket, "create_connection", lambda _, *a: connect(("127.0.0.1", port), *a))


@pytest.mark.parametrize("typed", [NAME, " Book.JiXing.example. ", f"https://{NAME}/"])
def test_a_name_is_read_as_people_type_it(typed, jixing):
    assert domains.add_domain(jixing, typed).name == NAME


def test_a_chinese_name_is_kept_as_browsers_send_it(jixing):
    assert domains.add_domain(jixing, "吉星.example").name == "吉星.example".encode("idna").decode()


@pytest.mark.parametrize(
    "typed", ["", "one", "a b.example", "a..example", "192.0.2.1", f"{NAME}/x", "orchid.localhost"]
)
def test_what_is_not_a_restaurants_own_name_is_refused(typed, jixing):
    with pytest.raises(ValidationError):
        domains.add_domain(jixing, typed)


def test_a_name_belongs_to_one_restaurant(orchid, jixing):
    domains.add_domain(jixing, NAME)
    with pytest.raises(ValidationError, match="already belongs to Ji Xing"):
        domains.add_domain(orchid, NAME)


def test_a_domain_is_served_from_verifying_until_removing(live, jixing, monkeypatch):
    domain = domains.add_domain(jixing, NAME)
    with pytest.raises(ValidationError, match="Verify"):
        domains.make_primary(domain)
    with monkeypatch.context() as dns, pytest.raises(ValidationError, match="another server"):
        point_every_name_at(int(live.stripe_url.rpartition(":")[2]), dns)
        domains.verify(domain)
    assert not served()

    with monkeypatch.context() as dns:
        point_every_name_at(live.port, dns)
        domains.verify(domain)
    assert served()
    domain.refresh_from_db()
    domains.make_primary(domain)
    assert Restaurant.objects.get(slug="jixing").host == NAME
    domains.set_origin_trial_token(domain, "dG9rZW4=")
    assert Client().get("/", headers={"host": NAME})["Origin-Trial"] == "dG9rZW4="

    domains.remove(domain, for_good=True)
    assert not served()
    assert Restaurant.objects.get(slug="jixing").host == "jixing.localhost"


def test_certificates_are_only_for_names_that_are_served(platform_client):
    def allowed(name):
        return platform_client.get("/tls/allowed", {"domain": name}).status_code == 200

    assert all(map(allowed, ["localhost", "jixing.localhost"]))
    assert not any(map(allowed, ["", "nobody.localhost", "a.jixing.localhost", "a\0b"]))
