"""A process that hangs is killed, and no other is."""

import os
import signal
import sys

import psutil
import pytest

from deploy.runtime import pulse
from deploy.runtime.services.processes import Process
from deploy.runtime.stack import CODE
from tests.fixtures.live import eventually

# It forks once. Both then wait, as an idle server does.
SERVER = "import os, time; os.fork(); time.sleep(100)"


@pytest.fixture
def server(tmp_path):
    (tmp_path / "server.py").write_text(SERVER)
    (pulses := tmp_path / "pulses").mkdir()
    env = {pulse.VARIABLE: str(pulses), "PYTHONPATH": f"{CODE}:{tmp_path}"}
    with Process(
        "server", [sys.executable, "-m", "deploy.runtime.pulse", "server"], log=None, env=env
    ) as run:
        eventually(lambda: len(list(pulses.iterdir())) == 2)
        yield run, psutil.Process(run.pid).children()[0], pulse.Pulses(pulses, patience=2)


def test_a_frozen_child_is_killed_while_its_idle_parent_is_left(server):
    parent, child, pulses = server
    child.send_signal(signal.SIGSTOP)
    beating = pulses.directory / str(parent.pid)
    killed = pulses.kill_hung([parent.pid]) + pulses.kill_hung([parent.pid])
    last = beating.stat().st_mtime_ns
    eventually(lambda: beating.stat().st_mtime_ns != last)
    assert (killed, pulses.kill_hung([parent.pid])) == ([], [parent.pid])
    eventually(lambda: child.status() == psutil.STATUS_ZOMBIE)
    assert parent.running


def test_an_id_that_has_passed_to_another_program_is_left_alone(server):
    parent, child, pulses = server
    os.killpg(parent.pid, signal.SIGSTOP)
    assert [pulses.kill_hung([]) for _ in range(3)] == [[], [], []]
    assert not list(pulses.directory.iterdir())
    assert parent.running and child.status() != psutil.STATUS_ZOMBIE
    os.killpg(parent.pid, signal.SIGCONT)
