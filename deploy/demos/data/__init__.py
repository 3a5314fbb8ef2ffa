"""The demo's two restaurants. Everything here is made up."""

from deploy.demos.data.families import add_earlier_families
from deploy.demos.data.festival import load
from deploy.demos.data.samples import add_sample_bookings

__all__ = ["add_earlier_families", "add_sample_bookings", "load"]
