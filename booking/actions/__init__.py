"""Each change to a reservation, one to a module."""
