"""How a job waits for Stripe: for as long as it takes, and without holding up other jobs."""

from collections.abc import Callable
from functools import wraps
from time import monotonic
from typing import Any

from booking.payments.gateway import CONNECT_SECONDS, StripeUnavailable
from tenants.jobs import enqueue, is_last_attempt, job

REST_SECONDS = 20

_resting_until = 0.0


def stripe_job(function: Callable[..., None]) -> Callable[..., None]:
    """Register a job that an outage of any length cannot make fail for good."""

    @job
    @wraps(function)
    def patient(**arguments: Any) -> None:
        global _resting_until
        started = monotonic()
        try:
            if started < _resting_until:
                raise StripeUnavailable("Stripe has just timed out for another job.")
            function(**arguments)
        except StripeUnavailable:
            # Or a queue of jobs would each wait out the timeout, with guests' mail behind them.
            if monotonic() - started >= CONNECT_SECONDS:
                _resting_until = monotonic() + REST_SECONDS
            if not is_last_attempt():
                raise
            enqueue(patient, **arguments)

    return patient
