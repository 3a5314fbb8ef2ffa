"""Mail, through a Postfix of the check's own. It listens on loopback, and relays nowhere."""

import email
import email.policy
import os
import pwd
import shutil
from dataclasses import replace

import pytest

from booking.desk.attention import needs_attention
from deploy.runtime.services.processes import LOOPBACK, Process, free_port, listens
from tenants.jobs.running import run_due
from tests.fixtures.bookings import book, guest
from tests.fixtures.live import eventually
from tests.outside.programs import found, open_directory, run

MAIN = """
compatibility_level = 3.6
queue_directory = {home}/queue
data_directory = {home}/data
maillog_file = /dev/stdout
myhostname = mail.reunion.example
inet_interfaces = {loopback}
inet_protocols = ipv4
mynetworks = {loopback}/32
mydestination =
alias_maps =
smtpd_peername_lookup = no
default_transport = error:this server delivers nowhere else
relay_transport = $default_transport
local_transport = $default_transport
strict_rfc821_envelopes = yes
strict_7bit_headers = yes
virtual_mailbox_domains = example.com jixing.example
virtual_mailbox_base = {home}/boxes
virtual_mailbox_maps = inline:{{ mei@example.com=mei/, tables@jixing.example=tables/ }}
virtual_uid_maps = static:{user.pw_uid}
virtual_gid_maps = static:{user.pw_gid}
"""
MASTER = """
{loopback}:{port} inet n - n - - smtpd
cleanup unix n - n - 0 cleanup
qmgr unix n - n 300 1 qmgr
rewrite unix - - n - - trivial-rewrite
bounce unix - - n - 0 bounce
defer unix - - n - 0 bounce
trace unix - - n - 0 bounce
error unix - - n - - error
retry unix - - n - - error
anvil unix - - n - 1 anvil
proxymap unix - - n - - proxymap
virtual unix - n n - - virtual
postlog unix-dgram n - n - 1 postlogd
"""


@pytest.fixture
def mailboxes(settings):
    assert os.geteuid() == 0, "Postfix starts only as root."
    port, user = free_port(), pwd.getpwnam("nobody")
    with open_directory() as home:
        for name in ("queue", "boxes"):
            (home / name).mkdir()
        shutil.chown(home / "boxes", user.pw_uid)
        for name, text in {"main.cf": MAIN, "master.cf": MASTER}.items():
            (home / name).write_text(
                text.format(home=home, loopback=LOOPBACK, port=port, user=user)
            )
        command = [found("postfix"), "-c", home, "start-fg"]
        with Process("Postfix", command, log=home / "log") as server:
            server.wait_until(lambda: listens(port), seconds=30)
            smtp = "django.core.mail.backends.smtp.EmailBackend"
            options = {"host": LOOPBACK, "port": port, "timeout": 15}
            settings.MAILERS = {"default": {"BACKEND": smtp, "OPTIONS": options}}
            settings.DEFAULT_FROM_EMAIL = "bookings@reunion.example"
            yield home / "boxes"
            run("postfix", "-c", home, "stop")
            print((home / "log").read_text())


def test_postfix_delivers_a_confirmation_whole(jixing, mailboxes):
    notes = "长" * 900 + "\n.\nthe end"
    reservation = book(
        contact=replace(guest(), name="陈美玲", email="mei@example.com"), notes=notes
    )
    run_due()
    [file] = eventually(lambda: list(mailboxes.glob("mei/new/*")))

    message = email.message_from_bytes(file.read_bytes(), policy=email.policy.default)
    assert not [defect for part in message.walk() for defect in part.defects]
    assert message["Return-Path"] == "<bookings@reunion.example>"
    assert message["From"].addresses[0].display_name == "Ji Xing 吉星饭厅"
    assert message["Subject"] == f"Your table is confirmed 订位成功 · {reservation.reference}"
    text = message.get_body(["plain"]).get_content()
    assert "陈美玲" in text and "长" * 900 in text and "the end" in text
    assert "text/calendar" in [part.get_content_type() for part in message.walk()]


def test_the_desk_hears_of_an_address_that_postfix_refuses(jixing, mailboxes):
    reservation = book(contact=replace(guest(), email="mie@example.com"))
    run_due()
    assert [each.kind for each in needs_attention(reservation)] == ["mail"]
    assert [each.state for each in reservation.messages.all()] == ["failed"]
