"""granian's command, with the application loaded before it forks, so that its memory is shared."""

import resource

from granian.cli import entrypoint
from granian.server.mp import WorkerProcess

import deploy.http.asgi  # noqa: F401

if __name__ == "__main__":
    if not hasattr(WorkerProcess, "_spawn_method"):
        raise SystemExit("granian no longer has WorkerProcess._spawn_method. Mend this file.")
    WorkerProcess._spawn_method = "fork"  # granian has no option for it
    # Each visitor who is waited for takes a descriptor or two, and systemd gives 1,024.
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 65_536), most_files))
    entrypoint()
