"""What is done to a running demo. Only processes that descend from it are ever signalled."""

import time
from collections.abc import Callable
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import psutil
from django.db import connection

from tests.fixtures.live import eventually

# The ports of connections that hold a lock on stock, and are between two statements.
_LOCKERS = """
    SELECT client_port FROM pg_stat_activity JOIN pg_locks USING (pid)
    WHERE state = 'idle in transaction' AND mode = 'RowShareLock'
      AND relation = 'festivals_slot'::regclass
"""


class Demo:
    def __init__(self, pid):
        self.supervisor = psutil.Process(pid)

    def service(self, word):
        """The service whose command has this word, then its descendants."""
        [head] = [each for each in self.supervisor.children() if word in " ".join(each.cmdline())]
        return [head, *head.children(recursive=True)]

    def busy_process(self, word):
        """One of a service's processes, stopped at a moment when it holds a lock on stock."""

        def caught():
            for process in self.service(word)[1:]:
                with suppress(psutil.NoSuchProcess):  # a runner of long work comes and goes
                    process.suspend()
                    with connection.cursor() as cursor:
                        cursor.execute(_LOCKERS)
                        lockers = {port for (port,) in cursor}
                    if lockers & {each.laddr.port for each in process.net_connections("tcp")}:
                        return process
                    process.resume()
            return None

        return eventually(caught, seconds=120)


def _each(processes, signal):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            signal(process)


@contextmanager
def stalled(processes):
    _each(processes, psutil.Process.suspend)
    try:
        yield
    finally:
        _each(processes, psutil.Process.resume)


@contextmanager
def stall(demo, word):
    with stalled(demo.service(word)):
        yield


@contextmanager
def kill(demo, word):
    """The supervisor is held back meanwhile, or the outage would be over in half a second."""
    with stalled([demo.supervisor]):
        _each(demo.service(word), psutil.Process.kill)
        yield


@contextmanager
def stall_one(demo, word):
    with stalled([demo.busy_process(word)]):
        yield


@contextmanager
def hang_one(demo, word):
    """It is never let go on, so it must be replaced."""
    hung = demo.busy_process(word)
    before = set(demo.service(word))
    yield
    eventually(lambda: not hung.is_running() and set(demo.service(word)) - before, seconds=30)


@contextmanager
def kill_one(demo, word):
    demo.busy_process(word).kill()
    yield


@dataclass(frozen=True)
class Fault:
    name: str
    how: Callable
    word: str
    guests_can_book: bool = True
    seconds: float = 8

    def strike(self, demo):
        """Gives when it began and when it ended."""
        with self.how(demo, self.word):
            began = time.monotonic()
            time.sleep(self.seconds)
            return began, time.monotonic()


WEB, WORKERS, STRIPE = "deploy.http.asgi", "deploy.runtime.worker", "deploy.standin"
POSTGRES, VALKEY, MAIL = "bin/postgres", "bin/valkey-server", "bin/mailpit"
# A stall outlasts the timeouts that it is meant to try: a lock's, a lease's, SMTP's and Stripe's.
FAULTS = [
    Fault("kill a web process", kill_one, WEB),
    Fault("stall a web process", stall_one, WEB, seconds=35),
    Fault("hang a web process", hang_one, WEB, seconds=50),
    Fault("kill the web server", kill, WEB, guests_can_book=False),
    Fault("kill a worker", kill_one, WORKERS),
    Fault("stall a worker", stall_one, WORKERS, seconds=35),
    Fault("hang a worker", hang_one, WORKERS, seconds=50),
    Fault("kill all workers", kill, WORKERS),
    Fault("kill Valkey", kill, VALKEY),
    Fault("stall Valkey", stall, VALKEY),
    Fault("kill PostgreSQL", kill, POSTGRES, guests_can_book=False),
    Fault("stall PostgreSQL", stall, POSTGRES, guests_can_book=False, seconds=12),
    Fault("kill mail", kill, MAIL),
    Fault("stall mail", stall, MAIL, seconds=18),
    Fault("kill Stripe", kill, STRIPE, guests_can_book=False),
    Fault("stall Stripe", stall, STRIPE, guests_can_book=False, seconds=12),
]
