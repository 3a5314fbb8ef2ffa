"""What a person waits for Stripe to do: done in their request if it is quick, or else by a job."""

import datetime as dt
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast

from django.db.models import Model, QuerySet
from django.utils.timezone import now

from booking.payments.stripe.concurrency import Gate, TooSlow
from booking.payments.stripe.gateway import StripeRefused, StripeTrouble, StripeUnavailable
from tenants.jobs.kinds import Lane, job
from tenants.jobs.queue import enqueue, jobs_of
from tenants.jobs.running import current_job
from tenants.models import Job

LONGEST_WAIT = dt.timedelta(seconds=30)

gate = Gate()


class Waiting(Exception):
    """A job has the errand. Ask again in a moment, with this ticket."""

    def __init__(self, ticket: int) -> None:
        self.ticket = ticket


class Errand[M: Model, R]:
    """A function of one row. Its other arguments and its result are JSON."""

    def __init__(self, name: str, model: type[M], function: Callable[..., R]) -> None:
        self._model, self._function = model, function
        self._key = f"{model._meta.model_name}_id"
        self._kind = job(name, Lane.ERRANDS, seconds=60)(self._run)

    def ask(self, row: M, ticket: str = "", **more: str) -> R:
        """Its result, or `Waiting`, or `StripeTrouble`. The function must be safe to repeat."""
        sent = self._find(row, ticket, more)
        if not (sent and sent.attempts):  # so that guests can pay while no worker is running
            with suppress(TooSlow), gate.passage():
                return self._function(row, **more)
        if not sent:
            raise Waiting(self.send(row, **more))
        return self._outcome(sent)

    def send(self, row: M, **more: str) -> int:
        """Leave it to a job, once however often it is asked for, and give the ticket."""
        same = self._jobs(row, more).filter(state=Job.State.PENDING, due__gt=now() - LONGEST_WAIT)
        return (same.first() or enqueue(self._kind, due=None, **{self._key: row.pk}, **more)).pk

    def collect(self, row: M, ticket: str, **more: str) -> R:
        """Like `ask`, for what was sent. It never begins anything."""
        return self._outcome(self._find(row, ticket, more))

    def _jobs(self, row: M, more: dict[str, str]) -> QuerySet[Job]:
        return jobs_of(self._kind).filter(arguments={self._key: row.pk, **more})

    def _find(self, row: M, ticket: str, more: dict[str, str]) -> Job | None:
        """An old ticket is from the browser's history, and its answer may no longer be true."""
        if not re.fullmatch(r"[0-9]{1,18}", ticket):
            return None
        return self._jobs(row, more).filter(pk=ticket, due__gt=now() - 2 * LONGEST_WAIT).first()

    def _outcome(self, sent: Job | None) -> R:
        if sent is None:
            raise StripeUnavailable("No job has that errand.")
        result = sent.result or {}
        if "answer" in result:
            return cast(R, result["answer"])
        if not (result or sent.error) and now() <= sent.due + LONGEST_WAIT:
            raise Waiting(sent.pk)
        sent.delete()  # so that reloading the page tries afresh
        trouble = StripeRefused if result.get("refused") else StripeUnavailable
        raise trouble(result.get("trouble", "No job finished the errand in time."))

    def _run(self, **arguments: Any) -> dict[str, Any] | None:
        """It is tried once: the person is told of any trouble, and can ask again."""
        if current_job().error or now() > current_job().due + LONGEST_WAIT:
            return None  # nobody is waiting any more
        row = self._model._default_manager.get(pk=arguments.pop(self._key))
        try:
            return {"answer": self._function(row, **arguments)}
        except StripeTrouble as trouble:
            return {"trouble": str(trouble), "refused": isinstance(trouble, StripeRefused)}
