"""granian's command, with the application loaded before it forks, so that its memory is shared."""

from granian.cli import entrypoint
from granian.server.mp import WorkerProcess

import deploy.http.wsgi  # noqa: F401

if __name__ == "__main__":
    if not hasattr(WorkerProcess, "_spawn_method"):
        raise SystemExit("granian no longer has WorkerProcess._spawn_method. Mend this file.")
    WorkerProcess._spawn_method = "fork"  # granian has no option for it
    entrypoint()
