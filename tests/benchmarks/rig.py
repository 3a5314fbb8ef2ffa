"""The demo and the floor, side by side on one PostgreSQL."""

import json
import os
import sys
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

import django
import psutil
import psycopg

from deploy.runtime.services.processes import LOOPBACK, Process, free_port, listens
from deploy.runtime.stack import granian_arguments
from tests.benchmarks.client import Client
from tests.benchmarks.meter import Meter

FLOOR_SLOTS = 1000
_FLOOR_TABLES = f"""
    CREATE TABLE floor_slot AS
        SELECT generate_series(1, {FLOOR_SLOTS})::bigint id, 20 tables, 0 sold;
    ALTER TABLE floor_slot ADD PRIMARY KEY (id);
    CREATE TABLE floor_sale (id bigserial PRIMARY KEY, slot_id bigint REFERENCES floor_slot);
    CREATE INDEX ON floor_sale (slot_id);
"""
_UNFINISHED = "SELECT 1 FROM tenants_job WHERE state = 'pending' AND due <= now() LIMIT 1"


class Rig:
    def __init__(self, reunion, demo, floor, floor_port, options, starts):
        self.options, self.starts = options, starts
        self.reunion, self.facts = reunion, facts_of(reunion)
        self.product = Meter(demo.pid, left_out=["mailpit", "deploy.standin"])
        children = psutil.Process(demo.pid).children()
        [postgres] = [each.pid for each in children if each.name() == "postgres"]
        self.web = Meter(*[each.pid for each in children if "deploy.runtime.web" in each.cmdline()])
        self.bare = Meter(floor.pid, postgres)
        self.floor = Client(f"http://{LOOPBACK}:{floor_port}/")
        self.database = psycopg.connect(self.facts["database"], autocommit=True)

    def wait_for_jobs(self):
        while self.database.execute(_UNFINISHED).fetchone():
            time.sleep(0.05)

    def megabytes(self):
        """The product's memory, less the connections that the floor and this process have."""
        ours = "SELECT pid FROM pg_stat_activity WHERE application_name = 'benchmark'"
        pids = [pid for (pid,) in self.database.execute(ours)]
        return self.product.megabytes() - Meter(*pids).megabytes()

    def mails(self):
        inbox = urlsplit(self.facts["mail"])
        with closing(HTTPConnection(inbox.hostname, inbox.port)) as connection:
            connection.request("GET", "/api/v1/info")
            return json.load(connection.getresponse())["RuntimeStats"]["SMTPAccepted"]


def facts_of(reunion):
    return json.loads((reunion.data / "demo.json").read_text())


def demo_of(reunion):
    return reunion.running("demo", "--no-bookings", f"--port={free_port()}", until="Ctrl-C")


@contextmanager
def rig_on(reunion, options):
    """Also sets Django up in this process, on the demo's data, so that it can be filled."""
    started = time.perf_counter()
    with demo_of(reunion):
        starts = [time.perf_counter() - started]
    started = time.perf_counter()
    with demo_of(reunion) as demo:
        starts.append(time.perf_counter() - started)
        url, port = facts_of(reunion)["database"], free_port()
        with psycopg.connect(url) as database:
            database.execute(_FLOOR_TABLES)
        os.environ.update(REUNION_DATA=str(reunion.data), DJANGO_SETTINGS_MODULE="deploy.settings")
        os.environ["PGAPPNAME"] = "benchmark"
        django.setup()
        server = granian_arguments("tests.benchmarks.floor:application", LOOPBACK, port, 2)
        with Process(
            "The floor",
            [sys.executable, "-m", "granian", *server],
            log=reunion.data / "logs" / "floor.log",
            env=os.environ | {"FLOOR_DATABASE": url},
        ) as floor:
            floor.wait_until(lambda: listens(port))
            yield Rig(reunion, demo, floor, port, options, starts)
