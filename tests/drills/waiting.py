"""Bad days on which visitors crawl, the bucket hangs or the disk fills. See `bad_day`."""

import errno
import socket
import ssl
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import psutil
import psycopg

from deploy.http.front.intake import SILENT_SECONDS
from deploy.runtime.services.processes import LOOPBACK, free_port
from tenants.gate import REST_SECONDS
from tests.benchmarks.meter import Meter
from tests.deploy.test_cluster import caddy
from tests.drills.bad_day import Bystanders, seconds_until
from tests.drills.faults import WEB, Demo, stalled
from tests.drills.served import Post, served
from tests.fixtures.bucket import bucket_variables, s3_server
from tests.fixtures.commands import Visitor

BYTES_A_SECOND = 30_000


@contextmanager
def _home():
    with TemporaryDirectory(prefix="reunion-drill-") as directory:
        yield Path(directory)


class BehindCaddy(Bystanders):
    def __init__(self, page, authority):
        super().__init__({"restaurants": {"orchid": {"page": page}}})
        self._authority = authority

    def _visit(self, n, arrived):
        with Visitor(self._page, self._authority) as guest:
            if n % 2:
                guest.get(self._page).raise_for_status()
            else:
                assert guest.tool("planBanquet", partySize=4)["ok"]
        return time.monotonic() - arrived


def _begin(port, authority, post):
    """A connection on which a POST has sent all but its body."""
    where, connection = urlsplit(post.url), socket.create_connection((LOOPBACK, port), timeout=60)
    if authority:
        tls = ssl.create_default_context(cafile=authority)
        connection = tls.wrap_socket(connection, server_hostname=where.hostname)
    host = f"{where.hostname}:{port}"
    headers = post.headers | {"Host": host, "Content-Length": len(post.body)}
    headers["Origin"] = f"{'https' if authority else 'http'}://{host}"
    lines = [f"POST {where.path} HTTP/1.1", *(f"{k}: {v}" for k, v in headers.items()), "", ""]
    connection.sendall("\r\n".join(lines).encode())
    return connection


def crawling(_, facts, *, proxy):
    """100 uploads come at 30 kB/s, eight of them receipts, and 100 tool calls never finish."""
    with ExitStack() as stack:
        home = stack.enter_context(_home())
        server = stack.enter_context(served(home, facts))
        port, authority, others = server.port, None, Bystanders(server.facts)
        if proxy:
            port = free_port()
            authority = stack.enter_context(caddy(home, [server.port], free_port(), port))
            page = server.pages["orchid"].replace("http:", "https:")
            others = BehindCaddy(page.replace(str(server.port), str(port)), authority)
        web = Meter(Demo(server.process.pid).service(WEB)[0].pid)
        receipts = [server.receipt() for _ in range(8)]
        posts = receipts + [receipts[0]._replace(body=bytes(5_000_000))] * 92
        tool = f"{server.pages['jixing']}tools/checkAvailability"
        tool_call = Post(tool, bytes(100), {"Content-Type": "application/json"})

        def begin(post):
            return stack.enter_context(_begin(port, authority, post))

        with others:
            before = web.megabytes()
            uploads = [(begin(post), post.body) for post in posts]
            calls = [begin(tool_call) for _ in range(100)]
            for call in calls:
                call.sendall(b"{")
            for sent in range(0, int(SILENT_SECONDS + 2) * BYTES_A_SECOND, BYTES_A_SECOND):
                for connection, body in uploads:
                    connection.sendall(body[sent : sent + BYTES_A_SECOND])
                time.sleep(1)
            grown = web.megabytes() - before
        yield "receipts lost, of 8", 8 - server.receipts_stored(), "", 0
        if not proxy:  # Caddy keeps such a caller waiting until its own time limit
            ended = sum(call.recv(12).endswith(b" 408") for call in calls)
            yield "unfinished calls not sent away, of 100", 100 - ended, "", 0
        yield "memory that the web server gained", grown, "MB", 60
        yield from others.figures()


def hung_bucket(_, facts):
    """The bucket says nothing, while 180 pictures are asked for and 20 receipts are sent."""
    s3_port, picture = free_port(), "media/jixing/images/dish.png"
    with _home() as home, s3_server(home, s3_port) as (s3, bucket):
        (bucket / "jixing/images").mkdir(parents=True)
        (bucket / "jixing/images/dish.png").write_bytes(bytes(100_000))
        with served(home, facts, **bucket_variables(s3_port)) as server:
            receipts = [server.receipt() for _ in range(20)]
            with ThreadPoolExecutor(30) as pool:
                healthy = list(pool.map(server.status, [picture] * 100))
            with (
                Bystanders(server.facts) as others,
                stalled([psutil.Process(s3.pid)]),
                ThreadPoolExecutor(200) as pool,
            ):
                began = time.monotonic()
                asked = [pool.submit(each.send) for each in receipts]
                asked += [pool.submit(server.status, picture) for _ in range(180)]
                time.sleep(2)
                page = seconds_until(
                    lambda: server.status(server.pages["jixing"]) == 200, began + 2
                )
                statuses = [each.result() for each in asked]
                answered = time.monotonic() - began
            back = seconds_until(lambda: server.status(picture) == 200, time.monotonic())
            time.sleep(REST_SECONDS)
            for each in receipts:
                each.send()
            yield "pictures refused beforehand, of 100", 100 - healthy.count(200), "", 0
            yield "not told to try again, of 200", 200 - statuses.count(503), "", 0
            yield "the last of those answers", answered, "s", 15
            yield "that restaurant's own page meanwhile", page, "s", 1
            yield "pictures are back after", back, "s", 15
            yield "receipts lost when sent again, of 20", 20 - server.receipts_stored(), "", 0
            yield from others.figures()


@contextmanager
def _small_disk():
    with _home() as home:
        mount = ["mount", "-t", "tmpfs", "-o", "size=700m,mode=700", "reunion-drill", home]
        made = subprocess.run(mount, capture_output=True, text=True)
        assert not made.returncode, f"This drill mounts a tmpfs, which takes root: {made.stderr}"
        try:
            yield home
        finally:
            subprocess.run(["umount", "--lazy", home], check=True)


def _fill(file):
    with file.open("wb", buffering=0) as filler:
        try:
            while filler.write(bytes(1 << 20)):
                pass
        except OSError as error:
            assert error.errno == errno.ENOSPC


def full_disk(_, facts):
    """The data, the logs and the temporary files are on a small disk, which is filled."""
    with _small_disk() as disk, served(disk, facts, TMPDIR=str(disk)) as server:
        receipt = server.receipt()
        web = partial(Demo(server.process.pid).service, WEB)
        before = web()
        with Bystanders(server.facts) as others:
            _fill(disk / "filler")
            ready, upload = server.status("readyz"), receipt.send()
            # Each new route and status is a new counter, and so a write to a new page.
            for path in ("privacy/", "admin/login/", "admin/", "nothing/", "llms.txt") * 20:
                server.status(path)
            time.sleep(10)
        crashed = len(set(before) - set(web()))

        with suppress(psycopg.OperationalError):  # until it has no file to write its log to
            for _ in range(100):
                server.sql("UPDATE tenants_restaurant SET name = name; SELECT pg_switch_wal()")
        stopped = time.monotonic()
        time.sleep(1)
        back = seconds_until(lambda: server.status(server.pages["orchid"]) == 200, stopped)
        still_reserved = (server.reunion.data / "reserve").exists()

        (disk / "filler").unlink()
        well = seconds_until(lambda: server.status("readyz") == 200, time.monotonic())
        receipt.send()
        yield "/readyz did not say 503", ready != 503, "", 0
        yield "a receipt was not told to try again", upload != 503, "", 0
        yield "web processes that crashed", crashed, "", 0
        yield from others.figures()
        yield "pages are back, once PostgreSQL has run out of log, after", back, "s", 15
        yield "PostgreSQL never came to need its reserve", still_reserved, "", 0
        yield "ready, once there is room, after", well, "s", 5
        yield "the receipt was lost when sent again", 1 - server.receipts_stored(), "", 0


BAD_DAYS = {
    "bad day: crawling visitors": partial(crawling, proxy=False),
    "bad day: crawling behind Caddy": partial(crawling, proxy=True),
    "bad day: hung bucket": hung_bucket,
    "bad day: full disk": full_disk,
}
