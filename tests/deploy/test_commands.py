import re
import socket
from urllib.parse import urlsplit

import pytest
from django.conf import settings as django_settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.test import Client

from cms.staff.roles import Role, group_of
from deploy.commands import serve, upgrade
from deploy.runtime.installation import OperatorError
from deploy.runtime.services import programs
from deploy.runtime.services.processes import LOOPBACK
from tenants.context import entered
from tenants.models import Restaurant
from tenants.schemas import migration_progress, outdated_schemas
from tests.fixtures.commands import Reunion
from tests.fixtures.live import eventually

ADD = ["restaurant", "add", "golden-carp", "--name", "Golden Carp", "--owner", "Boss@example.com"]


@pytest.fixture
def reunion(committed, tmp_path, dead_port):
    """On the test's database, with no broker, worker or mail server."""
    return Reunion(
        tmp_path / "data",
        DATABASE_URL=committed.url,
        PLATFORM_URL="http://localhost",
        SECRET_KEY=django_settings.SECRET_KEY,
        EMAIL_URL=f"smtp://{LOOPBACK}:{dead_port}",
    )


@pytest.mark.live
def test_an_onboarding_that_was_killed_is_finished_by_running_it_again(reunion):
    assert "--country" in reunion(*ADD, "--country", "Malaysia", fails=True)
    client = Client(headers={"host": "golden-carp.localhost"})
    with reunion.start(*ADD, "--country", "MY") as first:
        eventually(lambda: migration_progress("golden-carp")[0] > 20, seconds=120)
        first.kill()
    assert client.get("/admin/login/").status_code == 404

    assert "is being set up" in reunion(*ADD, "--country", "sg", fails=True)
    output = reunion(*ADD, "--country", "my")
    assert Restaurant.objects.get(slug="golden-carp").currency == "MYR"
    assert "invitation is not sent yet" in output
    link = urlsplit(re.search(r"this link: (\S+)", output)[1])
    assert "new_password1" in client.get(link.path, follow=True).text


def test_an_interrupted_upgrade_takes_up_where_it_stopped(committed, monkeypatch, capsys):
    with entered(None):
        call_command("migrate_schemas", "sessions", "zero", verbosity=0, skip_checks=True)
    record, recorded = MigrationRecorder.record_applied, []

    def interrupted_between_a_migration_and_its_record(*arguments):
        recorded.append(connection.schema_name)
        if recorded == ["public", "jixing", "orchid"]:
            raise KeyboardInterrupt
        record(*arguments)

    monkeypatch.setattr(
        MigrationRecorder, "record_applied", interrupted_between_a_migration_and_its_record
    )
    with pytest.raises(KeyboardInterrupt):
        upgrade.run()
    assert outdated_schemas() == ["orchid"]
    upgrade.run()
    assert (recorded[3:], outdated_schemas()) == (["orchid"], [])
    assert "Migrating orchid (2 of 2)" in capsys.readouterr().out


def test_an_upgrade_gives_old_restaurants_the_permissions_and_jobs_they_lack(committed, jixing):
    group_of(Role.DESK).permissions.clear()
    Restaurant.objects.update(release="an older one")
    upgrade.run()
    assert group_of(Role.DESK).permissions.filter(codename="work_desk").exists()
    upgrade.run()
    assert jixing.jobs.filter(name="privacy.erase_the_past").count() == 1


@pytest.mark.live
def test_doctor_says_how_to_fix_each_fault(reunion):
    output = reunion("doctor", fails=True)
    assert "Needs attention: Valkey, workers, mail." in output
    assert all(fix in output for fix in ("check REDIS_URL", "Set EMAIL_URL", "STRIPE_SECRET_KEY"))
    with connection.cursor() as cursor:
        cursor.execute("DELETE FROM orchid.django_migrations WHERE app = 'booking'")
    assert "Run `reunion upgrade`" in reunion("doctor", fails=True)


def test_doctor_finds_a_running_installation_well_and_tries_stripe(live, tmp_path):
    output = Reunion(tmp_path / "data", **live.stack.settings)("doctor", "--stripe")
    assert all(found in output for found in ("one took a message", "made acct_", "expired a page"))


def test_a_mistyped_data_directory_is_not_made_into_an_installation(tmp_path):
    reunion = Reunion(tmp_path / "typo")
    assert "no installation" in reunion("backup", tmp_path / "backup", fails=True)
    assert not reunion.data.exists()


def test_the_demo_names_a_port_that_is_taken(tmp_path):
    with socket.create_server((LOOPBACK, 0)) as taken:
        port = taken.getsockname()[1]
        output = Reunion(tmp_path / "demo")("demo", "--port", port, fails=True)
    assert f"port {port} of 127.0.0.1: address already in use" in output


def test_a_failed_download_names_its_cause(tmp_path, monkeypatch, dead_port):
    monkeypatch.setenv("REUNION_CACHE", str(tmp_path))
    monkeypatch.setenv("RATTLER_CACHE_DIR", str(tmp_path / "rattler"))
    monkeypatch.setenv("REUNION_CONDA_CHANNEL", f"http://{LOOPBACK}:{dead_port}/conda-forge")
    with pytest.raises(OperatorError, match=rf"Could not download mailpit.*{dead_port}"):
        programs.program("mailpit")
    assert not list(tmp_path.glob("*/complete"))


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"SECRET_KEY": "changeme"}, "under 50 characters"),
        ({"PLATFORM_URL": "book.example.com"}, "an address with no path"),
        ({"PLATFORM_URL": "https://book.example.com:x"}, "an address with no path"),
        ({"PLATFORM_URL": "http://book.example.com"}, "must start with https"),
        ({"PLATFORM_URL": "https://book.example.com"}, "TRUSTED_PROXIES"),
        ({"TRUSTED_PROXIES": "10.0.0.1, caddy"}, "'caddy' does not appear to be"),
        ({"EMAIL_URL": "mailgun://?api_key=k"}, "api_key=…&webhook_signing_key=…"),
        ({"EMAIL_URL": "postmark://?server_token=t"}, "only with EMAIL_WEBHOOK_SECRET"),
        ({"DATABASE_URL": "sqlite:///db"}, "must start with postgresql://"),
    ],
)
def test_serve_refuses_unsafe_or_mistaken_settings(settings, cause):
    with pytest.raises(OperatorError, match=cause):
        serve.check(settings, apart=False)


def test_roles_that_run_apart_must_be_told_what_they_share():
    with pytest.raises(
        OperatorError, match="needs PLATFORM_URL, DATABASE_URL, REDIS_URL, SECRET_KEY"
    ):
        serve.check({}, apart=True)


def test_djangos_deployment_checks_are_clean(tmp_path):
    manage = Reunion(tmp_path / "data")
    manage.program[1:] = ["manage.py"]
    assert "no issues" in manage("check", "--deploy", "--fail-level=WARNING")
