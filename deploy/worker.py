"""A Celery worker of so many processes. Celery's own command would load 9 MB for its shell."""

import sys

from tenants.worker import app

if __name__ == "__main__":
    alone = {"without_gossip": True, "without_mingle": True, "without_heartbeat": True}
    worker = app.Worker(concurrency=int(sys.argv[1]), quiet=True, **alone)
    worker.start()
    sys.exit(worker.exitcode)
