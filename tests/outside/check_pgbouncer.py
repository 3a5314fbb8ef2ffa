"""`reunion serve` behind PgBouncer."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

import psycopg
import pytest

from deploy.runtime.installation import Installation
from deploy.runtime.services.mailpit import mailpit
from deploy.runtime.services.processes import LOOPBACK, Process, free_port, listens
from tenants.context import entered
from tests.fixtures.bookings import book, catalog, wishes
from tests.fixtures.commands import Reunion, Visitor
from tests.fixtures.live import Inbox
from tests.outside.programs import found, not_as_root, open_directory

CONFIG = """
[databases]
* = host={server.hostname} port={server.port}
[pgbouncer]
listen_addr = {server.hostname}
listen_port = {port}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = {home}/users
pool_mode = {mode}
server_round_robin = {round_robin}
default_pool_size = 40
"""


@contextmanager
def pgbouncer(database, port, mode, *, round_robin=0):
    server = urlsplit(database.url)
    with open_directory() as home:
        (home / "users").write_text(f'"{server.username}" "{server.password}"\n')
        values = {"server": server, "port": port, "home": home, "round_robin": round_robin}
        (home / "ini").write_text(CONFIG.format(mode=mode, **values))
        command = [found("pgbouncer"), home / "ini"]
        with Process("PgBouncer", command, log=home / "log", **not_as_root()) as process:
            process.wait_until(lambda: listens(port))
            yield database.url.replace(f":{server.port}/", f":{port}/")


@pytest.mark.parametrize(
    ("mode", "round_robin"), [("transaction", 0), ("transaction", 1), ("statement", 0)]
)
def test_a_pooler_that_shares_sessions_is_refused(
    committed, broker, tmp_path, dead_port, mode, round_robin
):
    with pgbouncer(committed, free_port(), mode, round_robin=round_robin) as url:
        with ThreadPoolExecutor(3) as pool:  # so that it has several sessions to choose from
            sleep = "SELECT pg_sleep(0.3)"
            list(pool.map(lambda _: psycopg.connect(url, autocommit=True).execute(sleep), range(3)))
        shared = {"DATABASE_URL": url, "REDIS_URL": broker.url, "SECRET_KEY": "0123456789" * 5}
        shared |= {
            "PLATFORM_URL": "http://localhost",
            "EMAIL_URL": f"smtp://{LOOPBACK}:{dead_port}",
        }
        reunion = Reunion(tmp_path / "data", **shared)
        for command in (["serve", "--port", free_port()], ["serve", "--only=worker"], ["upgrade"]):
            assert "pool_mode to session" in reunion(*command, fails=True)


def test_session_mode_works_and_a_later_change_of_mode_shows_nothing(
    committed, orchid, jixing, tmp_path, localhost_names
):
    port, pooler_port, known = free_port(), free_port(), book()
    with entered(orchid):
        other_page = f"http://orchid.localhost:{port}/{catalog().festival.slug}/"
    page = f"http://jixing.localhost:{port}/{catalog().festival.slug}/"

    def look_up(at):
        with Visitor(at) as guest:
            return guest.tool("getReservation", reference=known.reference, phone=known.phone)

    url = committed.url.replace(f":{urlsplit(committed.url).port}/", f":{pooler_port}/")
    with mailpit(Installation(tmp_path / "mail")) as mail:
        reunion = Reunion(tmp_path / "data", DATABASE_URL=url, EMAIL_URL=mail.smtp_url)
        serving = reunion.running(
            "serve", "--port", port, "--web=1", "--workers=1", until="Running"
        )
        with ExitStack() as pooler, ExitStack() as server:
            pooler.enter_context(pgbouncer(committed, pooler_port, "session"))
            server.enter_context(serving)
            with ThreadPoolExecutor(8) as pool:
                answers = list(pool.map(look_up, [page, other_page] * 8))
            assert [each["ok"] for each in answers] == [True, False] * 8
            assert Visitor(page).tool("reserveTable", **wishes())["ok"]
            Inbox(mail.url).wait_for(to=known.email, subject="confirmed")
            assert "Wrote" in reunion("backup", tmp_path / "backup")

            pooler.close()
            pooler.enter_context(pgbouncer(committed, pooler_port, "transaction"))
            assert {look_up(at)["error"]["code"] for at in [page, other_page] * 4} == {
                "UNAVAILABLE"
            }
