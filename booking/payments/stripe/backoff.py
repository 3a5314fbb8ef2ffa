"""How a job waits for Stripe: for as long as it takes, and without holding up other jobs."""

from collections.abc import Callable
from functools import partial
from time import monotonic
from typing import Any

from booking.payments.stripe.gateway import CONNECT_SECONDS, StripeUnavailable
from tenants.jobs.kinds import Kind, Lane, job
from tenants.jobs.queue import enqueue
from tenants.jobs.running import is_last_attempt

REST_SECONDS = 20

_resting_until = 0.0


def stripe_job(name: str, lane: Lane, *, seconds: float) -> Callable[[Callable[..., None]], Kind]:
    """Declare a job that an outage of any length cannot make fail for good."""
    return lambda function: job(name, lane, seconds=seconds)(partial(_patiently, name, function))


def _patiently(name: str, function: Callable[..., None], /, **arguments: Any) -> None:
    global _resting_until
    started = monotonic()
    try:
        if started < _resting_until:
            raise StripeUnavailable("Stripe has just timed out for another job.")
        function(**arguments)
    except StripeUnavailable:
        # Or a queue of jobs would each wait out the timeout, with the lane's others behind them.
        if monotonic() - started >= CONNECT_SECONDS:
            _resting_until = monotonic() + REST_SECONDS
        if not is_last_attempt():
            raise
        enqueue(name, **arguments)
