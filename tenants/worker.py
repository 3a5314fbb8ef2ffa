"""Celery. Its messages carry nothing but "look at the job table", so losing them loses nothing."""

from celery import Celery
from django.db import close_old_connections

SWEEP_SECONDS = 3

app = Celery("reunion")
app.config_from_object("django.conf:settings", namespace="CELERY")


@app.task(name="run_jobs")
def run_jobs() -> None:
    from tenants import jobs  # Celery imports this module before Django is set up

    close_old_connections()
    jobs.run_due()


@app.task(name="delete_old_jobs")
def delete_old_jobs() -> None:
    from tenants import jobs

    close_old_connections()
    jobs.delete_old()


app.conf.beat_schedule = {
    "sweep": {"task": "run_jobs", "schedule": SWEEP_SECONDS, "options": {"expires": 60}},
    "tidy": {"task": "delete_old_jobs", "schedule": 3600},
}
