"""Getting in without the phone, as staff and as an operator."""

import re
from dataclasses import dataclass

import pytest
import time_machine
from django.contrib.auth.models import User
from django.test import Client
from django.utils.timezone import now
from django_otp.oath import totp
from django_otp.plugins.otp_static.models import StaticToken
from django_otp.plugins.otp_totp.models import TOTPDevice

from cms import twostep
from tenants.context import entered
from tests.fixtures.bookings import later


@dataclass
class Door:
    host: str
    user: User
    home: str
    code: str
    set_up: str
    account: str
    new_phone: str

    def with_password(self):
        client = Client(headers={"host": self.host})
        client.force_login(self.user, backend="django.contrib.auth.backends.ModelBackend")
        return client

    def with_code(self, code):
        client = self.with_password()
        client.answer = client.post(self.code, {"code": code})
        return client

    def admits(self, client):
        return client.get(self.home).status_code == 200

    def enrol(self, client):
        client.get(self.set_up)
        return client.post(self.set_up, {"code": from_the_app()})


def from_the_app():
    return f"{totp(TOTPDevice.objects.get().bin_key):06}"


def codes_on(response):
    return re.findall(r"<li>(\d{4} \d{4} \d{4})</li>", response.text)


@pytest.fixture(params=["staff", "operator"])
def door(request, jixing):
    with time_machine.travel(now(), tick=False):
        if request.param == "staff":
            owner, account = User.objects.get(username="owner@jixing.example"), "/admin/two-step/"
            yield Door(
                "jixing.localhost", owner, "/admin/", "/admin/code/", account, account, "off"
            )
            return
        with entered(None):
            user = User.objects.create(username="ops@example.com", is_staff=True)
            code = "/console/sign-in/code/"
            yield Door("localhost", user, "/console/", code, code, "/console/account/", "move")


@pytest.fixture
def codes(door):
    return codes_on(door.enrol(door.with_password()))


def test_they_are_shown_once_when_the_app_is_set_up(door):
    client = door.with_password()
    shown = door.enrol(client)
    assert len(set(codes_on(shown))) == 10 and "no-store" in shown["Cache-Control"]
    assert door.admits(client)
    reloaded = client.post(door.set_up, {"code": from_the_app()}, follow=True)
    account = client.get(door.account)
    assert not codes_on(reloaded) and not codes_on(account) and "left: 10." in account.text


def test_each_signs_in_once_however_it_is_typed(door, codes):
    wide = codes[2].translate({ord(digit): 0xFF10 + int(digit) for digit in "0123456789"})
    for typed in (codes[0], codes[1].replace(" ", "-"), wide):
        client = door.with_code(typed)
        assert client.answer.url == door.account and door.admits(client)
    assert "left: 7." in client.get(door.account).text
    again = door.with_code(codes[0])
    assert "already used" in again.answer.text and not door.admits(again)


def test_they_are_no_use_to_another_person(door, codes):
    owner = door.user
    door.user = User.objects.create(username="other@example.com", is_staff=owner.is_staff)
    door.user.groups.set(owner.groups.all())
    TOTPDevice.objects.create(user=door.user)
    assert "wrong" in door.with_code(codes[0]).answer.text


def test_each_wrong_one_doubles_the_wait(door, codes):
    for seconds in (0, 1, 3):
        with time_machine.travel(later(seconds=seconds), tick=False):
            assert "wrong or" in door.with_code("0" * 12).answer.text
    with time_machine.travel(later(seconds=6), tick=False):
        assert "Too many" in door.with_code(codes[0]).answer.text
    with time_machine.travel(later(seconds=7), tick=False):
        assert door.admits(door.with_code(codes[0]))


def test_new_ones_take_a_code_and_shut_out_whoever_had_the_old(door, codes):
    finder = door.with_code(codes[0])
    with time_machine.travel(later(minutes=1), tick=False):
        own = door.with_code(from_the_app())
        assert not codes_on(own.post(door.account, {"action": "renew"}))
        new = codes_on(own.post(door.account, {"action": "renew", "code": codes[1]}))
        assert len(new) == 10 and door.admits(own) and not door.admits(finder)
        finder.post(door.code)
        assert not door.admits(finder)
        assert door.admits(door.with_code(new[0])) and not door.admits(door.with_code(codes[2]))


def test_the_last_one_is_enough_to_move_to_a_new_phone(door, codes):
    StaticToken.objects.exclude(token=codes[0].replace(" ", "")).delete()
    lost, client = twostep.device_of(door.user), door.with_code(codes[0])
    with time_machine.travel(later(minutes=16)):
        client.post(door.account, {"action": door.new_phone})
    assert twostep.device_of(door.user) == lost
    assert client.post(door.account, {"action": door.new_phone}).url == door.set_up
    assert len(codes_on(door.enrol(client))) == 10 and door.admits(client)
    assert twostep.device_of(door.user).key != lost.key


def test_they_go_when_the_second_step_is_reset(door, codes):
    twostep.turn_off(door.user)
    assert len(codes) == 10 and not StaticToken.objects.exists()
