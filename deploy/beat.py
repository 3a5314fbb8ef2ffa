"""Celery's beat, started as `deploy.worker` is."""

from tenants.worker import app

if __name__ == "__main__":
    app.Beat(quiet=True).run()
