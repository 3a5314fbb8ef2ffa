"""The demo's two restaurants. Everything here is made up."""

from deploy.demodata.festival import load
from deploy.demodata.samples import add_sample_bookings

__all__ = ["add_sample_bookings", "load"]
