"""The ways in which the stand-in can be told to misbehave."""

import random
import threading
import time

from pydantic import BaseModel, ConfigDict, NonNegativeFloat, NonNegativeInt

_counting = threading.Lock()


class SharedFaults(BaseModel):
    """Those that Stripe's part and WhatsApp's each have."""

    model_config = ConfigDict(extra="forbid", validate_assignment=True)

    # Every API call is answered 503, and has no effect.
    down: bool = False
    # Only the next so many are.
    fail_next: NonNegativeInt = 0
    # The next so many take effect, but the connection closes before the answer.
    lose_next: NonNegativeInt = 0
    # Seconds that each API call waits first. Lowering it lets waiting calls go.
    delay: NonNegativeFloat = 0
    # And up to so many more, at random.
    jitter: NonNegativeFloat = 0
    # How often each webhook is sent: 0 drops it, 2 repeats it.
    webhook_copies: NonNegativeInt = 1
    webhook_delay: NonNegativeFloat = 0

    def change(self, **changes: object) -> None:
        valid = self.model_validate({**self.model_dump(), **changes})
        for name in changes:
            setattr(self, name, getattr(valid, name))

    def clear(self) -> None:
        self.change(**type(self)().model_dump())

    def wait(self) -> None:
        arrived, luck = time.monotonic(), random.random()
        while time.monotonic() < arrived + self.delay + luck * self.jitter:
            time.sleep(0.01)

    def uses_up(self, counter: str) -> bool:
        with _counting:
            if left := getattr(self, counter):
                setattr(self, counter, left - 1)
        return bool(left)


class Faults(SharedFaults):
    # The next so many calls get 403, as when a key lacks a permission for a while.
    forbid_next: NonNegativeInt = 0
    # The address that Checkout's pages are given, in place of the stand-in's own.
    checkout_origin: str = ""
    # The platform may open no account in this country.
    closed_country: str = ""
