"""A local server that plays Stripe's and WhatsApp's parts for the demo and the tests."""

from deploy.standin.accounts import demo_account_id
from deploy.standin.server import StandIn

__all__ = ["StandIn", "demo_account_id"]
