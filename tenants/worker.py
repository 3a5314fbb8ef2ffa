"""Celery. Its messages carry nothing but "look at the job table", so losing them loses nothing."""

import gc

import django
from celery import Celery, signals
from django.db import close_old_connections

SWEEP_SECONDS = 3

# Celery's own Django support would load every app into beat, which needs none of them.
app = Celery("reunion", fixups=[])
app.config_from_object("django.conf:settings", namespace="CELERY")


@signals.worker_init.connect
def set_up_django(**_: object) -> None:
    django.setup()
    gc.freeze()  # or the collector's visits would copy every shared page into each child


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
