"""The demo's two restaurants. Everything here is made up."""

from deploy.demos.data.festival import load
from deploy.demos.data.samples import add_sample_bookings

__all__ = ["add_sample_bookings", "load"]
