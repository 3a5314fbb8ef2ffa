import pytest

from cms.staff import roles
from tests.fixtures.staff import client_for


@pytest.mark.parametrize(
    ("role", "highest", "beyond"),
    [
        ("kitchen", roles.VIEW_KITCHEN, roles.WORK_DESK),
        ("desk", roles.WORK_DESK, roles.OVERRIDE_RULES),
        ("manager", roles.EDIT_FESTIVALS, roles.MANAGE_RESTAURANT),
        ("owner", roles.MANAGE_RESTAURANT, "auth.change_user"),
    ],
)
def test_each_role_adds_to_the_one_before(jixing, role, highest, beyond):
    client = client_for(role)
    assert client.user.has_perms([roles.VIEW_KITCHEN, highest])
    assert not client.user.has_perm(beyond)
    assert client.get("/admin/", follow=True).wsgi_request.user == client.user
