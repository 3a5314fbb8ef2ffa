"""The embedded Valkey: on loopback, behind a password. It holds only nudges, and saves none."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from deploy.runtime.installation import Installation, write_private
from deploy.runtime.services.processes import LOOPBACK, Process, free_port, listens
from deploy.runtime.services.programs import program


@dataclass
class Valkey:
    process: Process
    url: str


@contextmanager
def valkey(installation: Installation) -> Iterator[Valkey]:
    password, port = installation.secret("valkey"), free_port()
    config = installation.directory("valkey") / "valkey.conf"
    write_private(config, f'bind {LOOPBACK}\nport {port}\nrequirepass {password}\nsave ""\n')
    log = installation.directory("logs") / "valkey.log"
    command = [program("valkey-server"), config]
    with Process("Valkey", command, log=log, cwd=config.parent) as process:
        process.wait_until(lambda: listens(port))
        yield Valkey(process, f"redis://:{password}@{LOOPBACK}:{port}/0")
