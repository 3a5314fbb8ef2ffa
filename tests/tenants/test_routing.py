from django.contrib.auth.models import User
from django.test import Client

from tenants.context import current_restaurant, entered
from tenants.models import Restaurant


def test_each_host_reaches_its_own_admin(jixing, jixing_client, orchid_client):
    user = User.objects.create_superuser("boss")
    jixing_client.force_login(user)
    assert jixing_client.get("/admin/", follow=True).wsgi_request.user == user
    assert "/admin/login/" in orchid_client.get("/admin/")["Location"]
    assert current_restaurant() == jixing


def test_an_unknown_host_gets_a_plain_404(database):
    response = Client(headers={"host": "nobody.localhost"}).get("/admin/login/")
    assert (response.status_code, response.content) == (404, b"Not found\n")


def test_a_restaurant_whose_schema_is_not_ready_is_not_routed(jixing_client):
    Restaurant.objects.filter(slug="jixing").update(ready=False)
    assert jixing_client.get("/admin/login/").status_code == 404


def test_users_belong_to_one_restaurant(orchid, jixing):
    User.objects.create_user("only-here")
    for elsewhere in (orchid, None):
        with entered(elsewhere):
            assert not User.objects.filter(username="only-here").exists()
