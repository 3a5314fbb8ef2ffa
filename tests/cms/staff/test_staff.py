import re
from smtplib import SMTPRecipientsRefused

import pytest
import time_machine
from django.contrib.auth.models import User
from django_otp.oath import totp
from django_otp.plugins.otp_totp.models import TOTPDevice

from cms import twostep
from cms.staff import members, roles
from tenants.jobs.running import run_due
from tests.fixtures.bookings import later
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


PASSWORD = "steamed-fish-88"


def link_in(mail):
    return re.search(r"http://jixing\.localhost(/admin/welcome/\S+)", mail.body)[1]


def choose_password(client, link, password=PASSWORD):
    form_url = client.get(link).url
    return client.post(form_url, {"new_password1": password, "new_password2": password})


def sign_in(client, username="desk@jixing.example", password=PASSWORD, **extra):
    return client.post("/admin/login/", {"username": username, "password": password}, **extra)


def is_in(client):
    return client.get("/admin/").status_code == 200


@pytest.fixture
def clerk(jixing):
    user = User.objects.get(username="desk@jixing.example")
    user.set_password(PASSWORD)
    user.save()
    return user


def code_of(device):
    return f"{totp(device.bin_key):06}"


def test_an_invitation_leads_to_a_signed_in_person_once(owner_client, jixing_client, mailoutbox):
    owner_client.post("/admin/staff/", {"email": " Mei@Example.com", "role": "kitchen"})
    run_due()
    [mail] = mailoutbox
    assert mail.to == ["mei@example.com"]
    assert "invited to Ji Xing" in mail.subject and "吉星饭厅" in mail.subject
    assert choose_password(jixing_client, link_in(mail), "12345678").status_code == 200
    assert choose_password(jixing_client, link_in(mail)).url == "/admin/"
    assert is_in(jixing_client)
    assert roles.role_of(User.objects.get(username="mei@example.com")) == "kitchen"
    assert b"used or too old" in jixing_client.get(link_in(mail)).content


def test_a_link_is_worthless_at_another_restaurant(owner_client, orchid_client, mailoutbox):
    owner_client.post(f"/admin/staff/{owner_client.user.pk}/", {"action": "link"})
    run_due()
    assert b"used or too old" in orchid_client.get(link_in(mailoutbox[0])).content


def test_inviting_someone_twice_is_refused(owner_client):
    response = owner_client.post("/admin/staff/", {"email": "DESK@jixing.example", "role": "owner"})
    assert b"already on the staff" in response.content
    assert roles.role_of(User.objects.get(username="desk@jixing.example")) == "desk"


def test_a_removed_person_is_signed_out_and_can_be_invited_back(owner_client, desk_client):
    owner_client.post(f"/admin/staff/{desk_client.user.pk}/", {"action": "remove"})
    assert not is_in(desk_client)
    assert members.invite(email="desk@jixing.example", role=roles.Role.KITCHEN) == desk_client.user
    assert not is_in(desk_client)


@pytest.mark.parametrize("post", [{"action": "remove"}, {"action": "role", "role": "desk"}])
def test_the_last_owner_stays(owner_client, clerk, post):
    own = f"/admin/staff/{owner_client.user.pk}/"
    members.invite(email="never-answers@example.com", role=roles.Role.OWNER)
    assert b"needs an owner" in owner_client.post(own, post).content
    owner_client.post(f"/admin/staff/{clerk.pk}/", {"action": "role", "role": "owner"})
    assert owner_client.post(own, post).status_code == 302
    assert owner_client.get("/admin/staff/").status_code == 302


def test_sign_in_ignores_the_case_of_the_email(clerk, jixing_client):
    sign_in(jixing_client, " Desk@JiXing.example ")
    assert is_in(jixing_client)


def test_guessing_locks_out_one_name_at_one_address_for_a_while(clerk, jixing_client):
    for spelling in ("desk", "Desk", "DESK", "dEsk", "desK"):
        sign_in(jixing_client, f"{spelling}@jixing.example", "wrong")
    locked = sign_in(jixing_client)
    assert locked.status_code == 429 and b"Wait 15 minutes" in locked.content
    assert sign_in(jixing_client, REMOTE_ADDR="192.0.2.7").status_code == 302
    jixing_client.cookies.clear()
    with time_machine.travel(later(minutes=16)):
        assert sign_in(jixing_client).status_code == 302


def test_reset_mails_are_limited_and_say_nothing_of_who_is_known(clerk, jixing_client, mailoutbox):
    answers = set()
    for email in ["nobody@example.com", *["DESK@jixing.example"] * 5]:
        answers.add(jixing_client.post("/admin/password_reset/", {"email": email}).url)
        run_due()
    assert len(answers) == 1 and len(mailoutbox) == 3
    choose_password(jixing_client, link_in(mailoutbox[-1]), "another-long-one")
    assert User.objects.get(pk=clerk.pk).check_password("another-long-one")


def test_with_two_steps_neither_a_password_nor_a_reset_gets_in(clerk, jixing_client, mailoutbox):
    own = client_for("desk")
    assert b"data:image/svg" in own.get("/admin/two-step/").content
    device = twostep.device_to_set_up(clerk)
    own.post("/admin/two-step/", {"code": code_of(device)})
    assert is_in(own)

    sign_in(jixing_client)
    for path in ("/admin/", "/admin/account/", "/admin/two-step/"):
        assert jixing_client.post(path).url.startswith("/admin/code/")
    jixing_client.post("/admin/password_reset/", {"email": clerk.email})
    run_due()
    choose_password(jixing_client, link_in(mailoutbox[0]))
    assert not is_in(jixing_client)
    assert b"wrong or already used" in jixing_client.post("/admin/code/", {"code": "0"}).content
    with time_machine.travel(later(minutes=2)):
        done = jixing_client.post("/admin/code/?next=//example.com", {"code": code_of(device)})
        assert done.url == "/admin/" and is_in(jixing_client)


def test_an_owner_lets_in_someone_who_lost_their_phone(owner_client, desk_client):
    TOTPDevice.objects.create(user=desk_client.user)
    assert not is_in(desk_client)
    owner_client.post(f"/admin/staff/{desk_client.user.pk}/", {"action": "two_step"})
    assert is_in(desk_client)


def test_an_invitation_to_no_such_mailbox_is_given_up_without_naming_it(jixing, monkeypatch):
    def refuse(message):
        raise SMTPRecipientsRefused({message.to[0]: (550, b"No such user")})

    monkeypatch.setattr("django.core.mail.EmailMessage.send", refuse)
    members.invite(email="mei@example.com", role=roles.Role.DESK)
    run_due()
    assert jixing.jobs.get(state="failed").error == (
        "GiveUp: The mail server refused the address (550)."
    )


def test_each_person_chooses_their_language(desk_client, kitchen_client):
    form = {
        "locale-preferred_language": "zh-hans",
        "theme-theme": "system",
        "theme-contrast": "system",
        "theme-density": "default",
    }
    assert desk_client.post("/admin/account/", form).status_code == 302
    assert b'<html lang="zh-hans"' in desk_client.get("/admin/").content
    assert b'<html lang="en"' in kitchen_client.get("/admin/").content
