"""Celery's beat, started as `deploy.runtime.worker` is."""

from tenants.jobs.broker import app

if __name__ == "__main__":
    app.Beat(quiet=True).run()
