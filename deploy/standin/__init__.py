"""A local server that plays Stripe's part for the demo and the tests. It moves no money."""

from deploy.standin.accounts import demo_account_id
from deploy.standin.server import StandIn

__all__ = ["StandIn", "demo_account_id"]
