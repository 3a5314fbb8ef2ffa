"""Mailpit, the inbox that catches all mail in the demo and in tests."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from deploy.runtime.installation import Installation
from deploy.runtime.services.processes import LOOPBACK, Process, free_port, listens
from deploy.runtime.services.programs import program


@dataclass
class Mailpit:
    process: Process
    url: str
    smtp_url: str


@contextmanager
def mailpit(installation: Installation) -> Iterator[Mailpit]:
    web, smtp = free_port(), free_port()
    command = [str(program("mailpit")), f"--listen={LOOPBACK}:{web}", f"--smtp={LOOPBACK}:{smtp}"]
    command += [f"--database={installation.directory('mail') / 'inbox.db'}", "--max=0"]
    command += ["--disable-version-check", "--smtp-disable-rdns"]
    log = installation.directory("logs") / "mailpit.log"
    with Process("Mailpit", command, log=log) as process:
        process.wait_until(lambda: listens(web) and listens(smtp))
        yield Mailpit(process, f"http://{LOOPBACK}:{web}/", f"smtp://{LOOPBACK}:{smtp}")
